"""The functions that probes call on the device. Each fills in the body of a function."""

from collections.abc import Sequence
from typing import Any

from spvmod.edit.builder import Builder
from spvmod.edit.rules.memory import widest_scope
from spvmod.enums import Op
from spvmod.instrument import manifest as layout
from spvmod.instrument.manifest import Region
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable

SLOT_WORDS = 8
_RELAXED = 0


def _pointer(builder: Builder, records: Variable, base: Any, offset: int = 0) -> Instruction:
    """Into the record buffer. Every instrumented module gets these routines, so the commonest steps go unchecked."""
    types = builder.types
    word = types.get_int(32)
    if isinstance(base, int):
        base = types.get_constant(word, base + offset)
    elif offset:
        base = builder._put(Op.IAdd, word, base.id, types.get_constant(word, offset).id)
    type = types.get_pointer(records.storage_class, word)
    return builder._put(Op.AccessChain, type, records.id, types.get_constant(word, 0).id, base.id)


def _add(builder: Builder, records: Variable, slot: Instruction, amount: Instruction | None) -> Instruction:
    """Add to a 64-bit count (by default 1) with 32-bit atomics, which every device has. Returns the old low word."""
    types, low = builder.types, _pointer(builder, records, slot)
    word = types.get_int(32)
    amount = amount or types.get_constant(word, 1)
    ordering = [types.get_constant(word, value).id for value in (int(widest_scope(builder.module)), _RELAXED)]
    before = builder._put(Op.AtomicIAdd, word, low.id, *ordering, amount.id)
    with builder.if_(builder.u_less_than(builder.i_add(before, amount), before)):
        high = _pointer(builder, records, slot, 1)
        builder._put(Op.AtomicIAdd, word, high.id, *ordering, types.get_constant(word, 1).id)
    return before


def _write_details(
    builder: Builder,
    records: Variable,
    invocation: Variable,
    base: Instruction,
    start: int,
    values: Sequence[Instruction],
) -> None:
    who = builder._put(Op.Load, invocation.data_type, invocation.id)
    word = builder.types.get_int(32)
    parts = [builder._put(Op.CompositeExtract, word, who.id, at) for at in range(layout.INVOCATION_WORDS)]
    for offset, value in enumerate([*parts, *values], start):
        builder._put(Op.Store, None, _pointer(builder, records, base, offset).id, value.id)


def count(builder: Builder, records: Variable) -> None:
    """(slot, amount)"""
    slot, amount = builder.parameters
    _add(builder, records, slot, amount)


def report(builder: Builder, records: Variable, invocation: Variable) -> None:
    """(slot / SLOT_WORDS, holds, values...). Whoever finds the count at zero writes all the details."""
    number, holds, *values = builder.parameters
    slot = builder.i_mul(number, SLOT_WORDS)
    with builder.if_(builder.logical_not(holds)), builder.if_(builder.i_equal(_add(builder, records, slot, None), 0)):
        _write_details(builder, records, invocation, slot, layout.COUNT_WORDS, values)


def log(builder: Builder, records: Variable, invocation: Variable, region: Region) -> None:
    """(site number, values...)"""
    site, *values = builder.parameters
    length = 1 + layout.INVOCATION_WORDS + len(values)
    cursor = _pointer(builder, records, region.offset)
    start = builder.atomic_i_add(cursor, value=length)
    with builder.if_(builder.u_less_than_equal(builder.i_add(start, length), region.capacity)):
        base = builder.i_add(start, region.offset + layout.LOG_HEADER_WORDS)
        builder.store(_pointer(builder, records, base), site)
        _write_details(builder, records, invocation, base, 1, values)
    with builder.else_():
        builder.atomic_u_min(cursor, value=region.capacity)  # or a flood would wrap it round to the start
        builder.atomic_i_add(_pointer(builder, records, region.offset, 1), value=1)


def _at_most(builder: Builder, a: Sequence[Instruction], b: Sequence[Instruction]) -> Instruction:
    """For 64-bit numbers given as (low, high)."""
    return builder.select(
        builder.i_equal(a[1], b[1]), builder.u_less_than_equal(a[0], b[0]), builder.u_less_than(a[1], b[1])
    )


def is_registered(builder: Builder, records: Variable, table: Region) -> None:
    """(address low, address high, size): whether those bytes lie within one range, found by bisection."""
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
