"""Code that reads the record buffer: what the host has written there, and the memory that checks keep state in."""

from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.edit.words import as_word
from spvmod.errors import OperandError
from spvmod.instrument.codegen import address_lookup, routines
from spvmod.instrument.codegen.templates import RANGES, RECORDS
from spvmod.instrument.codegen.values import words_of
from spvmod.instrument.format.descriptions import UNKNOWN, BoundSizes, DescriptorCount
from spvmod.instrument.placement import symbols
from spvmod.instrument.probes.module_probes import Records
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Variable
from spvmod.linking.linker import link_function
from spvmod.linking.sources import Source

_BLOCK_NAME = "SpvmodRecords"


def word(records: Records, builder: Builder, index: Any) -> Instruction:
    pointer = routines.word_pointer(builder, records.linkage.get, index)
    records.prepare(builder.function, "memory")
    return pointer


def _host_word(records: Records, builder: Builder, offset: int) -> Instruction:
    word = _load(records, builder, start := builder.load(records.linkage.get(symbols.HOST)), offset)
    records.tallies.invariants.host_loads |= {start, word}
    return word


def _load(records: Records, builder: Builder, index: Instruction, offset: int = 0) -> Instruction:
    return builder.load(routines.word_pointer(builder, records.linkage.get, index, offset))


def _slot_of(variable: Variable) -> tuple[int, int]:
    if variable.slot is None:
        raise OperandError(f"{variable!r} has no binding")
    return variable.slot


def is_registered(records: Records, builder: Builder, pointer: Instruction, size: Any) -> Instruction:
    records.linkage.add_region(symbols.ADDRESS_TABLE, records.capacities[symbols.ADDRESS_TABLE])
    if (origin := address_lookup.origin_of(pointer)) not in records.remembered_ranges:
        records.remembered_ranges[origin] = records.linkage.extend(RANGES, address_lookup.REMEMBERED_WORDS)
    routine, place = records.linkage.routine(address_lookup.IS_REGISTERED), records.remembered_ranges[origin]
    return builder.call(routine, place, *words_of(builder, builder.address_of(pointer)), size)


def descriptor_count(records: Records, builder: Builder, variable: Variable) -> Instruction:
    slot = _slot_of(variable)
    if slot not in records.descriptor_counts:
        offset = records.linkage.allocate_host_word()
        records.descriptor_counts[slot] = DescriptorCount(set=slot[0], binding=slot[1], offset=offset)
    return _host_word(records, builder, records.descriptor_counts[slot].offset)


def _sizes_word(records: Records, builder: Builder, variable: Variable) -> tuple[Instruction, bool]:
    """The host's word about a binding's sizes, and whether it leads to a table."""
    slot, is_array = _slot_of(variable), variable.data_type is not None and variable.data_type.is_array
    if (key := (slot, is_array)) not in records.bound_sizes:
        offset = records.linkage.allocate_host_word()
        records.bound_sizes[key] = BoundSizes(set=slot[0], binding=slot[1], offset=offset, is_array=is_array)
    return _host_word(records, builder, records.bound_sizes[key].offset), is_array


def written_element(records: Records, builder: Builder, variable: Variable) -> Instruction:
    table, is_array = _sizes_word(records, builder, variable)
    if not is_array:
        return builder.select(builder.i_equal(table, 0), UNKNOWN, 0)
    is_given = builder.i_not_equal(table, UNKNOWN)
    return builder.select(is_given, _load(records, builder, builder.select(is_given, table, 0), 1), 0)


def bound_size(records: Records, builder: Builder, variable: Variable, element: Any) -> Instruction:
    found, is_array = _sizes_word(records, builder, variable)
    if not is_array:
        return found
    # Where there is no such entry, the buffer's first words are read in its place, so that no branch is needed.
    is_given, element = builder.i_not_equal(found, UNKNOWN), as_word(builder, element)
    table = builder.select(is_given, found, 0)
    is_inside = builder.logical_and(is_given, builder.u_less_than(element, _load(records, builder, table)))
    size = _load(records, builder, builder.i_add(table, builder.select(is_inside, element, 0)), 2)
    return builder.select(is_inside, size, builder.select(is_given, 0, UNKNOWN))


def scratch(records: Records, builder: Builder, name: str, words: int) -> Instruction:
    region = f"{name}, {symbols.checked_size('words', words)} words"
    records.linkage.add_region(region, words)
    return builder.load(records.linkage.get(region))


def link_routine(records: Records, source: Source, name: str | None, *, is_trusted: bool = True) -> Function:
    module, blocks = records.module, {_BLOCK_NAME: records.linkage.get(RECORDS)}
    function = link_function(module, source, name, module.entry_points, blocks, is_trusted=is_trusted)
    records.prepare(function, "memory")
    return function
