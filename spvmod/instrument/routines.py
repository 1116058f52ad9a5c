"""The functions that probes call on the device."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from spvmod.edit.builder import Builder
from spvmod.instrument import manifest as layout
from spvmod.instrument.manifest import Region
from spvmod.instrument.templates import Routine, Variables
from spvmod.ir.instruction import Instruction

SLOT_WORDS = 8


def _pointer(builder: Builder, records: Variables, base: Any, offset: int = 0) -> Instruction:
    """To a word of the record buffer."""
    index = base + offset if isinstance(base, int) else builder.i_add(base, offset) if offset else base
    return builder.access_chain(records.variable, 0, index)


def _add(builder: Builder, records: Variables, slot: Instruction, amount: Any) -> Instruction:
    """Add to a 64-bit count with 32-bit atomics, which every device has. Returns the low word as it was."""
    before = builder.atomic_i_add(_pointer(builder, records, slot), value=amount)
    with builder.if_(builder.u_less_than(builder.i_add(before, amount), before)):
        builder.atomic_i_add(_pointer(builder, records, slot, 1), value=1)
    return before


def _write_details(
    builder: Builder, records: Variables, base: Instruction, start: int, values: Sequence[Instruction]
) -> None:
    who = builder.load(records.invocation)
    parts = [builder.composite_extract(who, at) for at in range(layout.INVOCATION_WORDS)]
    for offset, value in enumerate([*parts, *values], start):
        builder.store(_pointer(builder, records, base, offset), value)


def _count(builder: Builder, records: Variables) -> None:
    slot, amount = builder.parameters
    _add(builder, records, slot, amount)


COUNT = Routine("count2", "ww", _count)
"""(slot, amount)"""


@cache
def report(words: int) -> Routine:
    """(slot / SLOT_WORDS, holds, values...). Whoever finds the count at zero writes all the details."""
    return Routine(f"report{words}", "wb" + "w" * words, _report)


def _report(builder: Builder, records: Variables) -> None:
    number, holds, *values = builder.parameters
    slot = builder.i_mul(number, SLOT_WORDS)
    with builder.if_(builder.logical_not(holds)), builder.if_(builder.i_equal(_add(builder, records, slot, 1), 0)):
        _write_details(builder, records, slot, layout.COUNT_WORDS, values)


def log(words: int, region: Region) -> Routine:
    """(site number, values...)"""
    return Routine(f"log{1 + words}", "w" * (1 + words), _log, (region,))


def _log(builder: Builder, records: Variables, region: Region) -> None:
    site, *values = builder.parameters
    length = 1 + layout.INVOCATION_WORDS + len(values)
    cursor = _pointer(builder, records, region.offset)
    start = builder.atomic_i_add(cursor, value=length)
    with builder.if_(builder.u_less_than_equal(builder.i_add(start, length), region.capacity)):
        base = builder.i_add(start, region.offset + layout.LOG_HEADER_WORDS)
        builder.store(_pointer(builder, records, base), site)
        _write_details(builder, records, base, 1, values)
    with builder.else_():
        builder.atomic_u_min(cursor, value=region.capacity)  # or a flood would wrap it round to the start
        builder.atomic_i_add(_pointer(builder, records, region.offset, 1), value=1)


def _at_most(builder: Builder, a: Sequence[Instruction], b: Sequence[Instruction]) -> Instruction:
    """For 64-bit numbers given as (low, high)."""
    return builder.select(
        builder.i_equal(a[1], b[1]), builder.u_less_than_equal(a[0], b[0]), builder.u_less_than(a[1], b[1])
    )


def is_registered(table: Region) -> Routine:
    """(address low, address high, size): whether those bytes lie within one range, found by bisection."""
    return Routine("is_registered3", "www", _is_registered, (table,), gives_bool=True)


def _is_registered(builder: Builder, records: Variables, table: Region) -> None:
    *start, size = builder.parameters
    word = builder.types.get_int(32)

    def bound(index: Instruction, which: int) -> list[Instruction]:
        base = builder.i_add(builder.i_mul(index, layout.RANGE_WORDS), table.offset + 1 + 2 * which)
        return [builder.load(_pointer(builder, records, base, half)) for half in (0, 1)]

    ranges = builder.load(_pointer(builder, records, table.offset))
    is_unknown = builder.i_equal(ranges, layout.UNKNOWN)
    low = builder.variable(word, 0)
    high = builder.variable(word, builder.select(builder.u_less_than_equal(ranges, table.capacity), ranges, 0))
    with builder.while_(lambda: builder.u_less_than(builder.load(low), builder.load(high))):
        middle = builder.shift_right_logical(builder.i_add(builder.load(low), builder.load(high)), 1)
        is_past = _at_most(builder, bound(middle, 0), start)
        builder.store(low, builder.select(is_past, builder.i_add(middle, 1), builder.load(low)))
        builder.store(high, builder.select(is_past, builder.load(high), middle))
    has_candidate = builder.i_not_equal(builder.load(low), 0)
    limit = bound(builder.select(has_candidate, builder.i_sub(builder.load(low), 1), 0), 1)
    end_low = builder.i_add(start[0], size)
    end = [end_low, builder.i_add(start[1], builder.select(builder.u_less_than(end_low, size), 1, 0))]
    # The start is compared too, since the end may have wrapped past 2**64.
    is_inside = builder.logical_and(_at_most(builder, start, limit), _at_most(builder, end, limit))
    builder.return_value(builder.logical_or(is_unknown, builder.logical_and(has_candidate, is_inside)))
