"""The device's side of tallies.py: keeping counts in an invocation, and writing them out as it ends."""

from functools import cache
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.enums import LoopControl, Op
from spvmod.errors import LimitError
from spvmod.instrument.codegen.declarations import SIGNATURE
from spvmod.instrument.codegen.routines import word_pointer
from spvmod.instrument.codegen.templates import (
    COUNTS,
    DESCRIBE_ALL,
    DETAILS,
    END,
    INVOCATION,
    PENDING,
    Globals,
    Routine,
)
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.placement import symbols
from spvmod.ir.instruction import Instruction

HAS_FAILED, HAS_COUNTED = 1, 2  # the bits of PENDING
_LENGTH_BITS = 10

# A tally's pattern has a letter for each word of its values.
CARRIED = "c"  # the site stores it
INVARIANT = "i"  # it is the same at each execution, so it is stored only when the tally is written out


def header(slot: int, length: int) -> int:
    """The word that says where a tally goes, and how many words of details its slot has after the count."""
    if slot >> 32 - _LENGTH_BITS or length >> _LENGTH_BITS:
        raise LimitError("a module's slots take at most 16 MiB, and the values of one check at most 4,000 bytes")
    return slot << _LENGTH_BITS | length


def _item(builder: Builder, array: Instruction, index: Any, offset: int = 0) -> Instruction:
    return builder.access_chain(array, builder.i_add(index, offset) if offset else index)


@cache
def check(pattern: str) -> Routine:
    """(tally, its header's place, holds, the carried values...)"""
    return Routine(f"check_{pattern}", "wwb" + "w" * pattern.count(CARRIED), _check, (pattern,))


def _check(builder: Builder, globals: Globals, pattern: str) -> None:
    tally, place, holds, *values = builder.parameters
    count = builder.load(counter := _item(builder, globals(COUNTS), tally))
    failure = builder.select(holds, 0, HAS_FAILED)
    builder.store(counter, builder.i_add(count, failure))
    builder.store(globals(PENDING), builder.bitwise_or(builder.load(globals(PENDING)), failure))
    # The values follow every execution up to and including the first that fails, and then stay.
    is_first = builder.i_equal(count, 0)
    for at, letter in enumerate(pattern, 1):
        if letter == CARRIED:
            pointer = _item(builder, globals(DETAILS), place, at)
            builder.store(pointer, builder.select(is_first, values.pop(0), builder.load(pointer)))


@cache
def immediate_check(words: int) -> Routine:
    """(the slot, holds, the words of the values...)"""
    return Routine(f"immediate_check_{words}", "wb" + "w" * words, _immediate_check)


def _immediate_check(builder: Builder, globals: Globals) -> None:
    offset, holds, *values = builder.parameters
    with builder.if_(builder.logical_not(holds)):
        slot = builder.i_add(builder.load(globals(symbols.BASE)), offset)
        with builder.if_(builder.i_equal(_add(builder, globals, slot, builder.constant(1)), 0)):
            who = builder.load(globals(INVOCATION))
            details = [*(builder.composite_extract(who, at) for at in range(layout.INVOCATION_WORDS)), *values]
            for at, word in reversed(list(enumerate(details))):  # see _write_details
                builder.store(word_pointer(builder, globals, slot, layout.COUNT_WORDS + at), word)


def _count(builder: Builder, globals: Globals, carries: bool) -> None:
    tally, amount = builder.parameters
    total = builder.i_add(builder.load(counter := _item(builder, globals(COUNTS), tally)), amount)
    builder.store(counter, total)
    if carries:
        high = _item(builder, globals(COUNTS), tally, 1)
        builder.store(high, builder.i_add(builder.load(high), builder.select(builder.u_less_than(total, amount), 1, 0)))


COUNT = Routine("count", "ww", _count, (False,))
"""(tally, amount)"""
COUNT_WITH_CARRY = Routine("count_with_carry", "ww", _count, (True,))
"""(the first of two tallies, amount)"""


@cache
def describe(pattern: str) -> Routine:
    """(the header's place, the header, the invariant values...)"""
    return Routine(f"describe_{pattern}", "ww" + "w" * pattern.count(INVARIANT), _describe, (pattern,))


def _describe(builder: Builder, globals: Globals, pattern: str) -> None:
    place, *words = builder.parameters
    for at, letter in enumerate(INVARIANT + pattern):
        if letter == INVARIANT:
            builder.store(_item(builder, globals(DETAILS), place, at), words.pop(0))


def _write_out(builder: Builder, globals: Globals) -> None:
    word, details = builder.types.get_int(32), globals(DETAILS)
    with builder.if_(builder.i_not_equal(builder.load(globals(PENDING)), 0)):
        builder.call(globals(DESCRIBE_ALL))
        end, next_place = builder.load(globals(END)), builder.variable(word, 0)
        with builder.for_(SIGNATURE) as tally:
            place = builder.load(next_place)
            with builder.if_(builder.u_greater_than_equal(place, end)):
                builder.break_()
            packed = builder.load(_item(builder, details, place))
            length = builder.bitwise_and(packed, (1 << _LENGTH_BITS) - 1)
            values = builder.select(builder.i_equal(length, 0), 0, builder.i_sub(length, layout.INVOCATION_WORDS))
            builder.store(next_place, builder.i_add(builder.i_add(place, 1), values))
            count = builder.load(_item(builder, globals(COUNTS), tally))
            with builder.if_(builder.i_not_equal(count, 0)):
                offset = builder.shift_right_logical(packed, _LENGTH_BITS)
                slot = builder.i_add(builder.load(globals(symbols.BASE)), offset)
                is_first = builder.i_equal(_add(builder, globals, slot, count), 0)
                _write_details(builder, globals, slot, place, builder.select(is_first, length, 0))
    for loop in builder.function.instructions(Op.LoopMerge):
        loop.loop_control = LoopControl.DontUnroll


WRITE_OUT = Routine("write_out", "", _write_out)


def _add(builder: Builder, globals: Globals, slot: Instruction, count: Instruction) -> Instruction:
    """Add to a 64-bit count with 32-bit atomics, which every device has. Returns the low word as it was."""
    before = builder.atomic_i_add(word_pointer(builder, globals, slot), value=count)
    with builder.if_(builder.u_less_than(builder.i_add(before, count), before)):
        builder.atomic_i_add(word_pointer(builder, globals, slot, 1), value=1)
    return before


def _write_details(builder: Builder, globals: Globals, slot: Instruction, place: Any, length: Instruction) -> None:
    """Backwards, since a host that reads during the run takes the invocation's first word to mean that all is there."""
    who = builder.load(globals(INVOCATION))
    with builder.for_(length) as turn:
        at = builder.i_sub(builder.i_sub(length, 1), turn)
        is_value = builder.u_greater_than_equal(at, layout.INVOCATION_WORDS)
        past_header = builder.select(is_value, builder.i_sub(at, layout.INVOCATION_WORDS - 1), 0)
        value = builder.load(_item(builder, globals(DETAILS), builder.i_add(place, past_header)))
        identity = builder.vector_extract_dynamic(who, builder.select(is_value, 0, at))
        pointer = word_pointer(builder, globals, builder.i_add(slot, at), layout.COUNT_WORDS)
        builder.store(pointer, builder.select(is_value, value, identity))
