"""The functions that probes call on the device to write a log line, and to look an address up."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.enums import MemoryModel, MemorySemantics, Scope
from spvmod.instrument.codegen.declarations import SIGNATURE
from spvmod.instrument.codegen.templates import INVOCATION, RECORDS, Globals, Routine
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.placement import symbols
from spvmod.ir.instruction import Instruction


def word_pointer(builder: Builder, globals: Globals, index: Any, offset: int = 0) -> Instruction:
    """To a word of the record buffer."""
    return builder.access_chain(globals(RECORDS), 0, builder.i_add(index, offset) if offset else index)


def _region(builder: Builder, globals: Globals, name: str) -> tuple[Instruction, Instruction]:
    """Its offset and its capacity."""
    return builder.load(globals(name)), builder.load(globals(symbols.capacity_of(name)))


@cache
def log(words: int) -> Routine:
    """(site number, values...)"""
    return Routine(f"log{1 + words}", "w" * (1 + words), _log)


def _log(builder: Builder, globals: Globals) -> None:
    site, *values = builder.parameters
    length = 1 + layout.INVOCATION_WORDS + len(values)
    offset, capacity = _region(builder, globals, symbols.LOG)
    cursor = word_pointer(builder, globals, offset)
    start = builder.glsl.u_min(builder.atomic_i_add(cursor, value=length), SIGNATURE)  # so that the sum cannot wrap
    with builder.if_(builder.u_less_than_equal(builder.i_add(start, length), capacity)):
        entry = builder.i_add(builder.i_add(start, offset), layout.LOG_HEADER_WORDS)
        who = builder.load(globals(INVOCATION))
        parts = [builder.composite_extract(who, at) for at in range(layout.INVOCATION_WORDS)]
        for at, value in enumerate([*parts, *values], 1):
            builder.store(word_pointer(builder, globals, entry, at), value)
        # Last, since a host that reads during the run takes it as the sign of a whole entry.
        number = builder.i_add(site, builder.load(globals(symbols.FIRST_SITE)))
        builder.store(word_pointer(builder, globals, entry), number)
    with builder.else_():
        builder.atomic_u_min(cursor, value=capacity)  # or a flood would wrap it round to the start
        builder.atomic_i_add(word_pointer(builder, globals, offset, 1), value=1)


def _is_registered(builder: Builder, globals: Globals) -> None:
    """Version 2 has two lists and a generation that chooses one, so that a host can change them during a run.

    A host that switches twice may rewrite the list under a search. So a miss counts only if the generation has stayed.
    """
    *start, size = builder.parameters
    table, capacity = _region(builder, globals, symbols.ADDRESS_TABLE)
    has_two = builder.i_not_equal(builder.load(globals(symbols.VERSION)), 1)
    half_words = builder.i_add(builder.i_mul(capacity, layout.RANGE_WORDS), 1)
    verdict = builder.variable(builder.types.get_bool(), False)
    with builder.while_():
        generation = builder.atomic_load(word_pointer(builder, globals, table))
        chosen = builder.i_add(builder.i_mul(builder.bitwise_and(generation, 1), half_words), 1)
        count_at = builder.i_add(table, builder.select(has_two, chosen, 0))
        found = _search(builder, globals, count_at, capacity, start, size)
        builder.store(verdict, found)
        with builder.if_(builder.logical_or(found, builder.logical_not(has_two))):
            builder.break_()
        # Without this, a driver may read the generation before the list, or take it for the same load as the first.
        is_vulkan = builder.module.memory_model.memory_model == MemoryModel.Vulkan
        semantics = MemorySemantics.AcquireRelease | MemorySemantics.UniformMemory
        builder.memory_barrier(Scope.QueueFamily if is_vulkan else Scope.Device, semantics)
        with builder.if_(builder.i_equal(builder.atomic_load(word_pointer(builder, globals, table)), generation)):
            builder.break_()
    builder.return_value(builder.load(verdict))


IS_REGISTERED = Routine("is_registered3", "www", _is_registered, gives_bool=True)
"""(address low, address high, size): whether those bytes lie within one range."""


def _at_most(builder: Builder, a: Sequence[Instruction], b: Sequence[Instruction]) -> Instruction:
    """For 64-bit numbers given as (low, high)."""
    return builder.select(
        builder.i_equal(a[1], b[1]), builder.u_less_than_equal(a[0], b[0]), builder.u_less_than(a[1], b[1])
    )


def _search(
    builder: Builder,
    globals: Globals,
    count_at: Instruction,
    capacity: Instruction,
    start: Sequence[Instruction],
    size: Instruction,
) -> Instruction:
    """Bisect one sorted list for the last range that starts at or before the address."""
    word = builder.types.get_int(32)

    def bound(index: Instruction, which: int) -> list[Instruction]:
        at = builder.i_add(builder.i_mul(index, layout.RANGE_WORDS), count_at)
        return [builder.atomic_load(word_pointer(builder, globals, at, 1 + 2 * which + half)) for half in (0, 1)]

    ranges = builder.atomic_load(word_pointer(builder, globals, count_at))
    low = builder.variable(word, 0)
    high = builder.variable(word, builder.select(builder.u_less_than_equal(ranges, capacity), ranges, 0))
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
    return builder.logical_or(builder.i_equal(ranges, layout.UNKNOWN), builder.logical_and(has_candidate, is_inside))
