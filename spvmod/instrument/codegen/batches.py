"""Which tallies are written out together, and where.

A tally takes registers from its first site until it is written out. If all waited for the exit, a large shader would
run with few waves, or spill. So wherever a stretch of code has gathered enough of them, they are written out and reset.
Every batch is written out at the exits too, so the choice affects only speed: where no path can skip the early point,
a driver sees that the counts are zero at the exit, and removes that copy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.edit.blocks import code_point
from spvmod.edit.building.builder import Builder
from spvmod.enums import LoopControl, Op
from spvmod.ir.accessors import next_of
from spvmod.ir.instruction import Block, Function, Instruction

_MOST_TALLIES = 32  # in one batch, since the time to write it out grows with the square of their number
_REGISTERS = 24  # that a stretch gathers before it writes them out
_UNROLLED_REGISTERS = 48  # the same where the driver will copy the code


@attrs.frozen(eq=False)
class Tally:
    """What one invocation has counted for one slot."""

    site: Instruction
    slot: int
    index: int
    """In COUNTS."""
    words: tuple[int | Instruction, ...] | None = None
    """For a check: each is an index in DETAILS, or a value that is the same at each execution. None for a counter."""
    only_if: Callable[[Builder], Instruction] | None = None

    @property
    def registers(self) -> int:
        return 1 + sum(isinstance(word, int) for word in self.words or ())


Batch = tuple[Sequence[Tally], Instruction | None]
"""Tallies, and the instruction before which they are written out early, if any."""


@attrs.define
class _Stretch:
    """Code that runs from its start to its end: a function's body, an arm of a selection, or a loop's body."""

    is_repeated: bool
    is_unrolled: bool
    steps: list[tuple[Instruction, list["_Stretch"]]] = attrs.Factory(list)
    """Each site or call, or the merge block of each construct with the stretches inside it."""
    waiting: list[Tally] = attrs.Factory(list)
    """The tallies that have not been written out at its end."""


def batches_of(tallies: Sequence[Tally]) -> Iterator[Batch]:
    counters = [item for item in tallies if item.words is None]
    checks = [item for item in tallies if item.words is not None and item.only_if is None]
    late = [item for item in tallies if item.only_if]  # whether they count is known only at the exit
    for batch, point in (*_planned(counters), *_planned(checks), (late, None)):
        parts = -(-len(batch) // _MOST_TALLIES)
        yield from ((batch[len(batch) * at // parts : len(batch) * (at + 1) // parts], point) for at in range(parts))


def _planned(tallies: Sequence[Tally]) -> Iterator[Batch]:
    """Callees first. What a function leaves waiting is taken up by its last call."""
    waiting_after: dict[Instruction, list[Tally]] = defaultdict(list)
    at_exit = [item for item in tallies if item.site.is_erased]
    if sum(item.registers for item in tallies) < _REGISTERS:
        yield tallies, None
        return
    for item in tallies:
        waiting_after[item.site] += [] if item.site.is_erased else [item]
    module = tallies[0].site.module
    graph, functions = CallGraph(module), {site.function for site in waiting_after if not site.is_erased}
    for function in graph.reachable(*module.functions):
        if function in functions:
            calls = graph.calls_of(function)
            stretches = _stretches(function, waiting_after, is_called=bool(calls), is_copied=len(calls) > 1)
            for stretch in reversed(stretches):
                yield from _gather(stretch, waiting_after)
            if last := max(calls, key=lambda call: call.word_offset or 0, default=None):
                waiting_after[last] += stretches[0].waiting
                functions.add(last.function)
            else:
                at_exit += stretches[0].waiting
    yield at_exit, None


def _gather(stretch: _Stretch, waiting_after: dict[Instruction, list[Tally]]) -> Iterator[Batch]:
    registers = 0
    for step, inner in stretch.steps:
        new = [item for other in inner for item in other.waiting] if isinstance(step, Block) else waiting_after[step]
        stretch.waiting += new
        registers += sum(item.registers for item in new)
        is_full = registers >= (_UNROLLED_REGISTERS if stretch.is_unrolled else _REGISTERS)
        # A check writes only after a failure, but a counter always does, and so must not in each iteration.
        if is_full and not (stretch.is_repeated and stretch.waiting[0].words is None):
            yield stretch.waiting, code_point(step) if isinstance(step, Block) else next_of(step)
            stretch.waiting, registers = [], 0


def _stretches(
    function: Function, steps: dict[Instruction, list[Tally]], is_called: bool, is_copied: bool
) -> list[_Stretch]:
    """The function's body first, and each stretch before those inside it."""
    found = [_Stretch(is_called, is_copied)]
    pending = [(block, found[0]) for block in function.blocks[:1]]
    seen = {block for block, _ in pending}
    while pending:
        block, stretch = pending.pop()
        stretch.steps += [(item, []) for item in block.instructions() if item in steps]
        successors = list(block.successors)
        if merge := block.merge:
            is_loop = merge.opcode == Op.LoopMerge
            is_unrolled = stretch.is_unrolled or bool(is_loop and merge.loop_control & LoopControl.Unroll)
            starts = [*successors, *([merge.continue_target] if is_loop else ())]
            arms = {
                start: _Stretch(stretch.is_repeated or is_loop, is_unrolled)
                for start in starts
                if start not in seen and start is not merge.merge_block
            }
            stretch.steps.append((merge.merge_block, list(arms.values())))
            found += arms.values()
            pending += arms.items()
            seen.update(arms)
            successors = [merge.merge_block]
        pending += [(other, stretch) for other in successors if other not in seen]
        seen.update(successors)
    return found
