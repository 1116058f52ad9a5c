"""The function that probes call on the device to write a log line."""

from functools import cache
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.instrument.codegen.declarations import SIGNATURE
from spvmod.instrument.codegen.templates import INVOCATION, RECORDS, Globals, Routine
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.placement import symbols
from spvmod.ir.instruction import Instruction


def word_pointer(builder: Builder, globals: Globals, index: Any, offset: int = 0) -> Instruction:
    """To a word of the record buffer."""
    return builder.access_chain(globals(RECORDS), 0, builder.i_add(index, offset) if offset else index)


@cache
def log(words: int) -> Routine:
    """(site number, values...)"""
    return Routine(f"log{1 + words}", "w" * (1 + words), _log)


def _log(builder: Builder, globals: Globals) -> None:
    site, *values = builder.parameters
    length = 1 + layout.INVOCATION_WORDS + len(values)
    offset, capacity = (builder.load(globals(name)) for name in (symbols.LOG, symbols.capacity_of(symbols.LOG)))
    cursor = word_pointer(builder, globals, offset)
    start = builder.glsl.u_min(builder.atomic_i_add(cursor, value=length), SIGNATURE)  # so that the sum cannot wrap
    with builder.if_(builder.u_less_than_equal(builder.i_add(start, length), capacity)):
        entry = builder.i_add(builder.i_add(start, offset), layout.LOG_HEADER_WORDS)
        who = builder.load(globals(INVOCATION))
        parts = [builder.composite_extract(who, at) for at in range(layout.INVOCATION_WORDS)]
        for at, value in enumerate([*parts, *values], 1):
            builder.store(word_pointer(builder, globals, entry, at), value)
        # Last, so that an entry of a run that was stopped is whole if it has its number.
        number = builder.i_add(site, builder.load(globals(symbols.FIRST_SITE)))
        builder.store(word_pointer(builder, globals, entry), number)
    with builder.else_():
        builder.atomic_u_min(cursor, value=capacity)  # or a flood would wrap it round to the start
        builder.atomic_i_add(word_pointer(builder, globals, offset, 1), value=1)
