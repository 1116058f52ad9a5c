"""CheckDivergence: barriers, derivatives and descriptor indexes at which invocations have to agree, and do not.

An analysis first proves what it can to be the same in a whole workgroup or draw, and most places need no check. At each
other workgroup barrier, the arrivals are counted. At each other derivative, a ballot shows whether the quad is whole.
At each use of another descriptor, the subgroup compares its indexes, since Vulkan asks for NonUniform only where they
differ within one.

It assumes that the device gets past a divergent barrier, as lavapipe does and GPUs mostly do. Where a device hangs at
one instead, the run ends at its time limit.
"""

import attrs

from spvmod import CallGraph, Instruction, Instrumenter, InstrumentingPass, Module, Note, Op, Selection
from spvmod.analysis.memory.pointers import literal_index
from spvmod.analysis.uniformity import Uniformity
from spvmod.enums import Scope
from spvmod.instrument.shadows.workgroup_scratch import WORKGROUP_STAGES

from .barriers import check_barriers
from .derivatives import check_derivatives, doubtful_derivatives
from .descriptors import check_index, unmarked_uses

# Vulkan promises subgroup operations only to compute shaders, but devices have them in these stages too.
_SUBGROUP_STAGES = {*WORKGROUP_STAGES, "fragment"}


@attrs.frozen(kw_only=True)
class CheckDivergence(InstrumentingPass):
    """Report barriers and derivatives that only some invocations reach, and indexes that lack NonUniform."""

    is_check = True

    every_stage: bool = attrs.field(
        default=False,
        metadata={
            "help": "compare indexes in vertex and ray stages too, even if the device is not known to allow that"
        },
    )

    def __call__(self, module: Module) -> list[Note]:
        selection, uniformity = Selection(self, module), Uniformity(module)
        probes, code = selection.probes, [item for _, _, instructions in selection.blocks() for item in instructions]
        barriers = [item for item in code if _is_workgroup_barrier(item) and uniformity.may_diverge(item)]
        uses = [use for item in code for use in unmarked_uses(item, uniformity) if probes.is_original(use.user)]
        derivatives = doubtful_derivatives(module, code, uniformity)
        if derivatives := [item for item in derivatives if self._has_subgroups(probes, item, "this derivative")]:
            check_derivatives(probes, derivatives)
        for use in uses:
            if self._has_subgroups(probes, use.user, f"the index into {use.name}"):
                check_index(probes, use)
        for barrier in barriers:
            if not _stages(barrier) <= WORKGROUP_STAGES:
                probes.note(barrier, "this barrier may diverge, and is not checked: its stage has no workgroup")
        if barriers := [item for item in barriers if _stages(item) <= WORKGROUP_STAGES]:
            check_barriers(probes, barriers)
        return probes.notes

    def _has_subgroups(self, probes: Instrumenter, item: Instruction, subject: str) -> bool:
        """Whether subgroup operations can be used there. If not, a note says so."""
        known = set(probes.module.target.subgroup_stages)
        if probes.module.version < (1, 3):
            probes.note(item, f"{subject} is not checked: that needs SPIR-V 1.3")
        elif not (self.every_stage or _stages(item) <= (known or _SUBGROUP_STAGES)):
            reason = ": the device has no subgroup operations there" if known else " without the option every_stage"
            probes.note(item, f"{subject} is not checked in this stage{reason}")
        else:
            return True
        return False


def _is_workgroup_barrier(item: Instruction) -> bool:
    """A subgroup's barrier waits only for the invocations that are active, so it cannot diverge."""
    return item.opcode == Op.ControlBarrier and literal_index(item.execution) == Scope.Workgroup


def _stages(item: Instruction) -> set[str]:
    entries = CallGraph(item.module).entry_points_of(item.function) if item.function else []
    return {entry.stage for entry in entries}
