"""CheckUninitialized: find the places where a value that nothing wrote has an effect.

Reading such a value is no fault: compilers copy half-filled structs, and compute both sides of a choice. So, as in
MemorySanitizer, each scalar has a shadow that goes wherever the scalar goes, and is checked only at a branch, an index,
or a store that leaves the shader. The shadow is zero for a defined scalar, and otherwise names the instruction that it
came from.

1. `storage` chooses how each variable's shadow is kept.
2. `flow` walks the code and describes every shadow in a `graph`, by the rules of `operations` and `accesses`.
3. The graph is pruned to what lies between a source and a check, and only that becomes code.

Wherever a write cannot be followed, what it may write counts as defined, and a note says so. The program is taken to be
free of races: a read that races with its write sees it or not, as the schedule has it, and is CheckRaces' to report.
"""

from collections.abc import Sequence
from contextlib import suppress

import attrs

from spvmod import (
    CallGraph,
    Instrumenter,
    InstrumentingPass,
    Module,
    Note,
    NotFoundError,
    Selection,
    UsageError,
    Variable,
    paused_collector,
)
from spvmod.types.layout_tree import is_composite

from ..common.unrolling import keep_rolled
from .accesses import Accesses
from .bound_memory import BoundMemory, can_have_mirror
from .calls import Reach
from .cells import Values
from .effects import Effects
from .flow import Flow
from .graph import Graph
from .storage import Storage


@attrs.frozen(kw_only=True)
class CheckUninitialized(InstrumentingPass):
    """Find uses of memory that nothing wrote, of values from missing subgroup lanes, and unwritten outputs."""

    is_check = True

    undefined_buffers: Sequence[str | tuple[int, int]] = attrs.field(
        default=(), metadata={"help": "the buffers and images whose first contents the host may mark as undefined"}
    )
    shared_pool: int | None = attrs.field(
        default=None, metadata={"help": "bytes of the record buffer for the shadows of shared memory (default: to fit)"}
    )

    def __call__(self, module: Module) -> list[Note]:
        if self.shared_pool is not None and not 1 << 16 <= self.shared_pool <= 1 << 30:
            raise UsageError(f"shared_pool is a number of bytes from {1 << 16} to {1 << 30}, not {self.shared_pool}")
        selection = Selection(self, module)
        with paused_collector():
            self._instrument(module, selection)
            return selection.probes.notes

    def _instrument(self, module: Module, selection: Selection) -> None:
        # The options choose where to report. Values have to be followed everywhere all the same.
        roots = [entry.function for entry in module.entry_points] or selection.functions
        functions = [item for item in CallGraph(module).reachable(*roots) if item.entry_block]
        graph, buffers = Graph(), self._buffers(module, selection.probes)
        values = Values(selection.probes, graph)
        effects = Effects(values, {item for _, _, instructions in selection.blocks() for item in instructions})
        storage = Storage(values, functions)
        for group in dict.fromkeys(storage.groups.values()):
            variable, type = group.variables[0], group.variables[0].data_type
            if group.obstacle and (type is None or type.is_scalar or is_composite(type)):
                name, opcode = group.name_for(variable), group.obstacle.opcode.name
                selection.probes.note(group.obstacle, f"{name} counts as defined, since Op{opcode} is not followed")
        accesses = Accesses(values, effects, storage, BoundMemory(values, functions, buffers), self.shared_pool)
        flow = Flow(values, effects, storage, accesses, Reach(storage, functions))
        for function in functions:
            flow.follow(function)
        graph.prune()
        effects.note_gaps()
        keep_rolled(functions, graph.points)
        graph.emit()

    def _buffers(self, module: Module, probes: Instrumenter) -> list[Variable]:
        """A key that the module lacks is no mistake: one list serves all the stages of a pipeline."""
        found: list[Variable] = []
        for key in (*self.undefined_buffers, *module.target.undefined_buffers):
            with suppress(NotFoundError):
                variables = filter(probes.is_original, module.types.variables_on(key))
                if not (buffers := [item for item in variables if can_have_mirror(item)]):
                    raise UsageError(f"only a buffer or an image can be marked as undefined, and {key!r} is neither")
                found += buffers
        return list(dict.fromkeys(found))
