"""Code that reads the record buffer: what the host has written there, and the memory that checks keep state in."""

from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.errors import EditError, OperandError
from spvmod.instrument.codegen import routines
from spvmod.instrument.codegen.declarations import RECORDS_NAME
from spvmod.instrument.codegen.templates import RECORDS
from spvmod.instrument.codegen.values import words_of
from spvmod.instrument.format.descriptions import UNKNOWN, DescriptorCount, Shadow
from spvmod.instrument.placement import symbols
from spvmod.instrument.placement.binding_slots import move_to_slot
from spvmod.instrument.probes.module_probes import Records
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Variable
from spvmod.linking import link
from spvmod.linking.sources import Source, read_source

_BLOCK_NAME = "SpvmodRecords"


def word(records: Records, builder: Builder, index: Any) -> Instruction:
    pointer = routines.word_pointer(builder, records.linkage.get, index)
    records.prepare(builder.function, "memory")
    return pointer


def _own_word(records: Records, builder: Builder, offset: int) -> Instruction:
    """Load a word from among the module's slots."""
    index = builder.i_add(builder.load(records.linkage.get(symbols.BASE)), offset)
    return builder.load(routines.word_pointer(builder, records.linkage.get, index))


def _slot_of(variable: Variable) -> tuple[int, int]:
    if variable.slot is None:
        raise OperandError(f"{variable!r} has no binding")
    return variable.slot


def is_registered(records: Records, builder: Builder, pointer: Instruction, size: Any) -> Instruction:
    records.linkage.add_region(symbols.ADDRESS_TABLE, records.capacities[symbols.ADDRESS_TABLE])
    routine = records.linkage.routine(routines.IS_REGISTERED)
    return builder.call(routine, *words_of(builder, builder.address_of(pointer)), size)


def descriptor_count(records: Records, builder: Builder, variable: Variable) -> Instruction:
    slot = _slot_of(variable)
    if slot not in records.descriptor_counts:
        records.descriptor_counts[slot] = DescriptorCount(*slot, records.linkage.allocate(1))
    return _own_word(records, builder, records.descriptor_counts[slot].offset)


def scratch(records: Records, builder: Builder, name: str, words: int) -> Instruction:
    region = f"{name}, {symbols.checked_size('words', words)} words"
    records.linkage.add_region(region, words)
    return builder.load(records.linkage.get(region))


def shadow(
    records: Records,
    builder: Builder,
    variable: Variable,
    name: str,
    element: Any,
    form: tuple[int, int, bool, str, bool],
) -> tuple[Instruction, Instruction]:
    """`form` has the fields of a Shadow that follow its offset."""
    slot = _slot_of(variable)
    if min(form[:2]) < 1:
        raise OperandError("a shadow's cells stand for at least one byte, and take at least one word")
    if (name, slot) not in records.shadows:
        for other in records.shadows.values():
            if other.name == name and (other.cell_bytes, other.cell_words, other.undefined_only) != form[:3]:
                raise EditError(f"the shadows called {name!r} need cells of one size, since bindings may share them")
        records.shadows[name, slot] = Shadow(name, slot[0], slot[1], records.linkage.allocate(1), *form)

    def load(index: Instruction, offset: int = 0) -> Instruction:
        return builder.load(routines.word_pointer(builder, records.linkage.get, index, offset))

    # Where there is no shadow, the buffer's header is read in place of its table, so that no branch is needed.
    table = _own_word(records, builder, records.shadows[name, slot].offset)
    is_given = builder.i_not_equal(table, UNKNOWN)
    element = builder.i_add(builder.constant(0), element) if isinstance(element, Instruction) else element
    is_given = builder.logical_and(is_given, builder.u_less_than(element, load(builder.select(is_given, table, 0))))
    entry = builder.select(is_given, builder.i_add(table, builder.i_mul(element, 2)), 0)
    return load(entry, 1), builder.select(is_given, load(entry, 2), 0)


def link_routine(records: Records, source: Source, name: str | None) -> Function:
    module = records.module
    foreign = read_source(source, module.version, module.entry_points)
    blocks = [item for item in foreign.types.variables if getattr(item.descriptor_type, "name", "") == _BLOCK_NAME]
    for variable in blocks:  # the linker shares a binding that has the same name and place
        variable.name = RECORDS_NAME
        move_to_slot(variable, records.linkage.get(RECORDS).slot)
    function = link(module, foreign, name)
    records.prepare(function, "memory")
    return function
