"""Probes that combine values into an array, such as a histogram. Its index varies, so they go straight to memory."""

from typing import Any, get_args

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.words import as_word
from spvmod.errors import OperandError
from spvmod.instrument.codegen import write_out
from spvmod.instrument.codegen.routines import word_pointer
from spvmod.instrument.codegen.templates import Globals, Routine
from spvmod.instrument.format.descriptions import COUNT_WORDS, UNCHECKED, ArraySlot, Combine
from spvmod.instrument.placement import symbols
from spvmod.instrument.probes import sites
from spvmod.instrument.probes.module_probes import Records
from spvmod.ir.instruction import Instruction


def accumulate(
    records: Records, builder: Builder, label: str, index: Any, value: Any, length: int, combine: Combine
) -> None:
    index, value = _word(builder, "index", index), _word(builder, "value", value)
    array = _array(records, label, length, combine)
    is_inside = builder.u_less_than(index, length)
    lost = f"an index is outside the array {label!r}, and its value is lost"
    check = sites.Check(is_inside, UNCHECKED, lost, {"index": index, "length": length}, "warning")
    sites.check(records, builder, point_of(builder).origin, [check])
    offset = builder.i_add(builder.i_mul(index, COUNT_WORDS) if combine == "sum" else index, array.offset)
    routine = write_out.ADD if combine == "sum" else Routine(f"array_{combine}", "ww", _raise, (combine == "or",))
    stored = builder.not_(value) if combine == "min" else value
    builder.call(records.linkage.routine(routine), offset, builder.select(is_inside, stored, 0))


def _word(builder: Builder, name: str, given: Any) -> Instruction:
    value = point_of(builder).value("accumulate", name, given)
    if not value.result_type.is_int or value.result_type.width > 32:
        raise OperandError(f"accumulate: the {name} is an integer of up to 32 bits, not a {value.result_type.spelling}")
    return as_word(builder, value)


def _array(records: Records, label: str, length: int, combine: Combine) -> ArraySlot:
    if combine not in get_args(Combine):
        raise OperandError(f"an array's values are combined by {', '.join(get_args(Combine))}, not by {combine!r}")
    if label not in records.arrays:
        size = symbols.checked_size("length", length)
        array = ArraySlot(label=label, offset=records.linkage.slot_words, length=size, combine=combine)
        records.linkage.allocate(array.words)
        records.arrays[label] = array
    array = records.arrays[label]
    if (array.length, array.combine) != (length, combine):
        raise OperandError(f"the array {label!r} has the length {array.length} and combines by {array.combine} already")
    return array


def _raise(builder: Builder, globals: Globals, is_or: bool) -> None:
    """Both operations only raise the word, so even a stale load shows when the atomic would change nothing."""
    offset, value = builder.parameters
    with builder.if_(builder.i_not_equal(value, 0)):
        pointer = word_pointer(builder, globals, builder.i_add(builder.load(globals(symbols.BASE)), offset))
        old = builder.load(pointer)
        is_new = builder.i_not_equal(builder.bitwise_or(old, value), old) if is_or else builder.u_less_than(old, value)
        with builder.if_(is_new):
            (builder.atomic_or if is_or else builder.atomic_u_max)(pointer, value=value)
