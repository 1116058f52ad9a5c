"""Making a captured shader's device pointers work where its buffers have other addresses.

A buffer cannot be searched for pointers, since any integer may look like one. So no stored value is changed. The shader
keeps the captured addresses everywhere, and each is translated just as it is accessed. Pointers that are stored,
compared or computed from integers therefore behave as they did, and the checks see the program's own addresses.
"""

from collections.abc import Iterable

import numpy

from spvmod.analysis.memory.operands import memory_operands_of
from spvmod.edit.building.builder import Builder
from spvmod.instrument.placement.binding_slots import free_slot, taken_slots
from spvmod.ir.instruction import Function, Instruction
from spvmod.module import Module

TABLE_NAME = "spvmod.relocations"
SPARE_BYTES = 1 << 16
"""Of the buffer that takes every access outside the captured ones."""
# The table holds uint64: these four, and then a row for each range of addresses, in order.
_MISSES, _LAST_MISSED, _SPARE, _COUNT, _ROWS = range(5)
_START, _END, _SHIFT, _ROW_LENGTH = range(4)


def relocate_pointers(module: Module) -> None:
    """A pass, which has to come after all others."""
    accesses = [
        (item, operand.name)
        for function in module.functions
        for item in function.instructions()
        for operand in memory_operands_of(item)
        if operand.access != "query" and item.get_operand(operand.name).result_type.is_device_pointer
    ]
    if not accesses:
        return
    translate = _translator(module)
    for item, name in accesses:
        builder, pointer = Builder.before(item), item.get_operand(name)
        address = builder.call(
            translate, builder.convert_ptr_to_u(pointer, type=module.types.get_int(64, signed=False))
        )
        item.set_operand(name, builder.convert_u_to_ptr(address, type=pointer.result_type))


relocate_pointers.is_pure = True  # type: ignore[attr-defined]


def _translator(module: Module) -> Function:
    types, (set, binding) = module.types, free_slot(taken_slots(module))
    wide, word = types.get_int(64, signed=False), types.get_int(32, signed=False)
    block = types.create_struct({"values": types.get_runtime_array(wide, stride=8)}, offsets=[0], block=True)
    table = types.create_storage_buffer(block, set=set, binding=binding, name=TABLE_NAME)
    with Builder.new_function(module, wide, {"address": wide}, name="spvmod.relocate") as builder:

        def cell(row: Instruction, column: int) -> Instruction:
            index = builder.i_add(builder.i_mul(row, _ROW_LENGTH), _ROWS + column)
            return builder.load(builder.access_chain(table, 0, index))

        (address,) = builder.parameters
        low = builder.variable(word, 0)
        high = builder.variable(
            word, builder.u_convert(builder.load(builder.access_chain(table, 0, _COUNT)), type=word)
        )
        with builder.while_(lambda: builder.u_less_than(builder.load(low), builder.load(high))):
            middle = builder.shift_right_logical(builder.i_add(builder.load(low), builder.load(high)), 1)
            is_below = builder.u_less_than(address, cell(middle, _START))
            with builder.if_(
                builder.logical_and(builder.logical_not(is_below), builder.u_less_than(address, cell(middle, _END)))
            ):
                builder.return_value(builder.i_add(address, cell(middle, _SHIFT)))
            builder.store(high, builder.select(is_below, middle, builder.load(high)))
            builder.store(low, builder.select(is_below, builder.load(low), builder.i_add(middle, 1)))
        builder.store(builder.access_chain(table, 0, _MISSES), 1)
        builder.store(builder.access_chain(table, 0, _LAST_MISSED), address)
        builder.return_value(builder.load(builder.access_chain(table, 0, _SPARE)))
    return builder.function


def table_of(ranges: Iterable[tuple[int, int, int]], spare_address: int) -> bytearray:
    """From the captured address, the size and the new address of each buffer."""
    rows: list[list[int]] = []
    for start, size, moved in sorted(ranges):
        if rows and start < rows[-1][_END]:  # buffers that overlap lie in one span, and so have moved alike
            rows[-1][_END] = max(rows[-1][_END], start + size)
        else:
            rows.append([start, start + size, (moved - start) % (1 << 64)])
    return bytearray(numpy.array([0, 0, spare_address, len(rows), *(x for row in rows for x in row)], "<u8"))


def missed_address(table: bytearray) -> int | None:
    """After the run: an address that the shader accessed, and that lies in no captured buffer."""
    values = numpy.frombuffer(table, "<u8")
    return int(values[_LAST_MISSED]) if values[_MISSES] else None
