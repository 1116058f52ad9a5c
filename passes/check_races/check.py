"""CheckRaces: two invocations touch the same bytes, one of them writes, and no barrier orders them.

Each invocation counts the barriers that it has passed, and stamps its accesses with that count and with who it is. A
shadow of the memory keeps enough stamps to show any access that is unordered with a new one, so the verdict does not
depend on the order in which they ran. The shadow of shared memory is lent to the workgroup from the record buffer, and
the host lays out those of buffers and images. An access to shared memory that can only meet harmless ones before the
next barrier gets no probe.

It assumes that all of a workgroup's invocations pass the same workgroup barriers, which CheckDivergence checks. The
counts cannot follow a hand-off through atomic flags, so where the code could hold one, a race is only a warning.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import attrs

from spvmod import CallGraph, Instrumenter, InstrumentingPass, Module, Note, Selection, paused_collector
from spvmod.instrument.shadows.routines import records_of
from spvmod.instrument.shadows.workgroup_scratch import WORKGROUP_STAGES

from ..common.neighbours import stretches_of
from ..common.unrolling import keep_rolled
from .accesses import Access, Space, find_accesses
from .clocks import Clock
from .ordering import Ordering
from .probing import Prober
from .rivals import racing_regions
from .shadows import RaceShadow, shadow_of_bound, shadows_of_shared

_CLAMPED = ("buffer-bounds", "array-bounds", "descriptor-index", "texel-bounds")


@attrs.frozen
class _Plan:
    """What is to be probed in one space."""

    space: Space
    regions: list[list[Access]]
    clock: Clock


@attrs.frozen(kw_only=True)
class CheckRaces(InstrumentingPass):
    """Report races between invocations, in shared memory, buffers and storage images."""

    is_check = True

    buffer_races: bool = attrs.field(
        default=True, metadata={"help": "look at buffers and images too; the host has to lay out their shadows"}
    )
    shared_pool: int | None = attrs.field(
        default=None, metadata={"help": "bytes of the record buffer for the shadows of shared memory (default: to fit)"}
    )

    def __call__(self, module: Module) -> list[Note]:
        selection = Selection(self, module)
        with paused_collector():
            if plans := list(self._plans(selection)):
                self._add_probes(selection.probes, plans)
            return selection.probes.notes

    def _plans(self, selection: Selection) -> Iterator[_Plan]:
        probes, graph = selection.probes, CallGraph(selection.probes.module)
        stages = {item: {entry.stage for entry in graph.entry_points_of(item)} for item in probes.functions()}
        functions = [item for item, found in stages.items() if found & WORKGROUP_STAGES]
        found = find_accesses(selection, {item for item in functions if stages[item] <= WORKGROUP_STAGES})
        for space in Space:
            accesses = [access for access in found if access.space is space]
            write = next((access.instruction for access in accesses if access.kind.writes), None)
            if write and space is not Space.SHARED and not self.buffer_races:
                probes.note(write, "races in buffers and images are not looked for, since buffer-races is off")
            elif write:
                ordering = Ordering(probes, functions, space, accesses)
                if regions := racing_regions(accesses, ordering):
                    yield _Plan(space, regions, Clock(probes, ordering, list(chain(*regions))))

    def _add_probes(self, probes: Instrumenter, plans: Sequence[_Plan]) -> None:
        if any(site.fields.get("kind") in _CLAMPED for site in records_of(probes.module).sites):
            probes.note(None, "CheckRaces ran after CheckBounds, so it sees a wrong index as the one that replaces it")
        probed = {access.instruction for plan in plans for access in chain(*plan.regions)}
        keep_rolled(probes.functions(), probed)
        stretches = [stretch for function in probes.functions() for stretch in stretches_of(probes, function, probed)]
        for plan in plans:
            prober = Prober(probes, plan.clock, self._shadows(probes, plan))
            for stretch in stretches:
                prober.probe(stretch)
        stamp_bits = max((plan.clock.stamp_bits for plan in plans if plan.space is not Space.SHARED), default=0)
        for plan in plans:  # last, so that a clock starts before any probe, and ticks before those after its barrier
            plan.clock.add_code(stamp_bits)

    def _shadows(self, probes: Instrumenter, plan: _Plan) -> dict[Access, RaceShadow]:
        if plan.space is Space.SHARED:
            shadows = shadows_of_shared(probes, plan.regions, plan.clock.depth, self.shared_pool)
        else:
            shadows = [shadow_of_bound(probes, region, plan.clock.depth) for region in plan.regions]
        return {access: shadow for region, shadow in zip(plan.regions, shadows, strict=True) for access in region}
