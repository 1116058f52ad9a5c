"""Which tallies are written out together, and where.

A tally takes registers from its first site until it is written out. If all waited for the exit, a large shader would
run with few waves, or spill. So wherever a stretch of code has gathered enough of them, they are written out there.
The choice affects only speed: a batch that some path can carry past that point is written out at the exits too.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import filterfalse
from typing import TypeVar

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.edit.blocks import code_point
from spvmod.edit.building.builder import Builder
from spvmod.enums import LoopControl, Op
from spvmod.ir.accessors import next_of
from spvmod.ir.instruction import Block, Function, Instruction
from spvmod.ir.sections import RETURNS

T = TypeVar("T")

_MOST_TALLIES = 32  # in one batch, since the time to write it out grows with the square of their number
_REGISTERS = 24  # that a stretch gathers before it writes them out; twice as many where the driver will copy the code
_FEWEST_REGISTERS = 12  # the same where other tallies take up that many already


@attrs.define(eq=False)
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
        """Its count, and its words in DETAILS."""
        return 1 + sum(isinstance(word, int) for word in self.words or ())


@attrs.frozen
class Span:
    """The part of a function in which some tallies are counted."""

    start: Instruction | None
    """They are reset before this. None for code that runs only once, where they are still as they began."""
    end: Instruction
    """They are written out before this."""
    sites: tuple[Instruction, ...]
    """Their sites, or the calls that lead to those."""

    def is_closed(self, stops: Collection[Instruction]) -> bool:
        """Whether every path from a site reaches the end before the start, a return or one of `stops`."""
        searched = {item.block for item in (self.start, self.end, *stops) if item}  # others are passed whole
        pending, seen = list(self.sites), set(self.sites)
        while pending:
            block, item = (first := pending.pop()).block, None
            if block in searched:
                item = first.following
                while item is not None and item is not self.end and item not in seen:
                    if item is self.start or item in stops:
                        return False
                    item = item.following
            if item is None and block:
                if not (successors := block.successors) and block.terminator and block.terminator.opcode in RETURNS:
                    return False
                pending += filterfalse(seen.__contains__, successors)
                seen.update(successors)
        return True


Batch = tuple[Sequence[Tally], Span | None]
"""Without a span, the tallies wait for the exit."""


@attrs.define
class _Step:
    """A site, a call, or a construct with the stretches inside it."""

    start: Instruction
    end: Instruction
    inner: Sequence[_Stretch] | None = None


@attrs.define
class _Stretch:
    """Code that runs from its start to its end: a function's body, an arm of a selection, or a loop's body."""

    is_repeated: bool
    is_unrolled: bool
    steps: list[_Step] = attrs.Factory(list)
    waiting: list[Instruction] = attrs.Factory(list)
    """The sites and calls whose tallies have not been written out at its end."""


def batches_of(tallies: Sequence[Tally], held: int) -> Iterator[Batch]:
    """`held` is how many registers the tallies of earlier passes keep until the exit."""
    counters = [item for item in tallies if item.words is None]
    checks = [item for item in tallies if item.words is not None and item.only_if is None]
    late = [item for item in tallies if item.only_if]  # whether they count is known only at the exit
    budget = max(_REGISTERS - held - sum(item.registers for item in late), _FEWEST_REGISTERS)
    for batch, span in (*_planned(counters, _REGISTERS), *_planned(checks, budget), (late, None)):
        yield from ((part, span) for part in split(batch))


def split(items: Sequence[T]) -> list[Sequence[T]]:
    """Into equal parts that are each small enough for a batch."""
    parts = -(-len(items) // _MOST_TALLIES)
    return [items[len(items) * at // parts : len(items) * (at + 1) // parts] for at in range(parts)]


def _planned(tallies: Sequence[Tally], budget: int) -> Iterator[Batch]:
    """Callees first. A function with one call hands what it leaves waiting to its caller."""
    if sum(item.registers for item in tallies) < budget:
        yield tallies, None
        return
    counted_at: dict[Instruction, list[Tally]] = defaultdict(list)
    at_exit: list[Tally] = []
    for item in tallies:
        (at_exit if item.site.is_erased else counted_at[item.site]).append(item)
    module = tallies[0].site.module
    graph, functions = CallGraph(module), {site.function for site in counted_at}
    for function in graph.reachable(*module.functions):
        if function in functions:
            calls = graph.calls_of(function)
            stretches = _stretches(function, counted_at, _Stretch(bool(calls), len(calls) > 1))
            for stretch in reversed(stretches):
                yield from _gather(stretch, counted_at, budget) if stretch.steps else ()
            left = [item for site in stretches[0].waiting for item in counted_at[site]]
            if len(calls) == 1 and left:
                counted_at[calls[0]] += left
                functions.add(calls[0].function)
            else:
                at_exit += left
    yield at_exit, None


def _gather(stretch: _Stretch, counted_at: dict[Instruction, list[Tally]], budget: int) -> Iterator[Batch]:
    tallies: list[Tally] = []
    registers = 0
    for step in stretch.steps:
        sites = [step.start] if step.inner is None else [site for inner in step.inner for site in inner.waiting]
        if not sites:
            continue
        if not tallies:
            start = step.start
        new = [item for site in sites for item in counted_at[site]]
        stretch.waiting += sites
        tallies += new
        registers += sum(item.registers for item in new)
        is_full = registers >= (2 * budget if stretch.is_unrolled else budget)
        # A check writes only after a failure, but a counter always does, and so must not in each iteration.
        if is_full and not (stretch.is_repeated and tallies[0].words is None):
            reset_at = code_point(start) if stretch.is_repeated else None
            yield tallies, Span(reset_at, code_point(step.end), tuple(stretch.waiting))
            stretch.waiting, tallies, registers = [], [], 0


def _stretches(function: Function, sites: Collection[Instruction], body: _Stretch) -> list[_Stretch]:
    """The function's body first, and each stretch before those inside it."""
    found, holding = [body], {site.block for site in sites}
    pending = [(block, body) for block in filter(None, [function.entry_block])]
    came_from = {block: block for block, _ in pending}

    def follow(successors: Sequence[Block], stretch: _Stretch) -> None:
        for successor in successors:
            if successor not in came_from:
                came_from[successor] = block
                pending.append((successor, stretch))

    while pending:
        block, stretch = pending.pop()
        steps = [_Step(x, next_of(x)) for x in block.instructions() if x in sites] if block in holding else []
        if (merge := block.merge) is None:
            stretch.steps += steps
            follow(block.successors, stretch)
            continue
        follow([merge.merge_block], stretch)
        if merge.opcode == Op.LoopMerge:
            is_unrolled = stretch.is_unrolled or bool(merge.loop_control & LoopControl.Unroll)
            inner = [_Stretch(True, is_unrolled, steps), _Stretch(True, is_unrolled)]
            follow([merge.continue_target], inner[1])
            follow(block.successors, inner[0])
            start, steps = came_from[block].terminator or merge, []
        else:
            arms = [successor for successor in block.successors if successor not in came_from]
            start, inner = merge, [_Stretch(stretch.is_repeated, stretch.is_unrolled) for _ in arms]
            for arm, successor in zip(inner, arms, strict=True):
                follow([successor], arm)
        stretch.steps += [*steps, _Step(start, merge.merge_block, inner)]
        found += inner
    return found
