"""Telling a long loop from an endless one, before it runs and while it runs.

A loop goes on while comparisons such as `i < n` hold. An iteration makes progress if it brings the two sides of one
nearer than they have ever been, at a pace that would close the gap within half a billion iterations. That covers any
counter, wherever it is kept and however it moves. A step of zero makes none, nor does a counter that has wrapped, nor
one that has billions to go. The gap cannot shrink for ever, so an endless loop soon runs out of progress.
"""

from collections.abc import Iterator
from functools import reduce

from spvmod import Builder, Instruction, Op
from spvmod.analysis.integers import IntegerRanges
from spvmod.analysis.loops import Comparison, Loop

_PACE_BITS = 29
_SMALL = 1 << 30  # Numbers below this do not wrap when a step is added, whether they are signed or not.
_UP = {Op.ULessThan: False, Op.ULessThanEqual: False, Op.SLessThan: True, Op.SLessThanEqual: True}  # whether signed
_DOWN = (Op.SGreaterThan, Op.SGreaterThanEqual)


def iteration_bounds(loop: Loop, ranges: IntegerRanges) -> Iterator[Instruction]:
    """Integers that the number of iterations cannot exceed by more than one, as long as they are small."""
    for counter in loop.counters:
        start, step, opcode = counter.start, counter.step, counter.test.opcode
        least, most = ranges.of(step)
        if not 0 < least <= most < 1 << 16 or step.result_type.width < 32:
            continue
        if counter.is_subtracted:
            if start and opcode in _DOWN and ranges.largest(counter.bound) < _SMALL:
                yield start
        elif opcode in _UP and (not _UP[opcode] or (start and ranges.largest(start) < _SMALL)):
            yield counter.bound


def makes_progress(loop: Loop, at_end: Builder) -> Instruction | None:
    """A bool at the end of an iteration. None if the loop compares nothing that could tell."""
    tests = [counter.test for counter in loop.counters[:1]]
    tests = tests or [test for test in loop.comparisons[::2] if test.opcode != Op.IEqual]
    answers = [_is_nearer(loop, at_end, test) for test in tests]
    return reduce(at_end.logical_or, answers) if answers else None


def _is_nearer(loop: Loop, builder: Builder, test: Comparison) -> Instruction:
    low, high = (test.right, test.left) if "Greater" in test.opcode.name else (test.left, test.right)
    width, is_float = low.result_type.width, low.result_type.is_float
    type = low.result_type if is_float else builder.types.get_int(width)
    starts = [(builder.constant(float("inf") if is_float else (1 << width) - 1, type), at) for at in loop.entries]
    nearest = Builder.before(loop.header).phi(*starts, type=type)
    if is_float:
        gap = builder.f_sub(high, low)
        is_nearer = builder.f_ord_less_than(gap, nearest)  # A float that moves at all moves fast enough.
        nearer = builder.select(is_nearer, gap, nearest)
    else:
        gap = builder.i_sub(high, low, type=type)
        if test.opcode == Op.INotEqual:  # It may count either way.
            gap = builder.glsl.u_min(gap, builder.i_sub(low, high, type=type))
        nearer = builder.glsl.u_min(gap, nearest)
        least_gain = builder.shift_right_logical(gap, _PACE_BITS) if width > _PACE_BITS else 0
        is_nearer = builder.u_greater_than(builder.i_sub(nearest, nearer), least_gain)
    nearest.incoming = [*starts, (nearer, builder.block)]
    return is_nearer
