"""Telling a workgroup a number as it starts, without taking any shared memory.

A kernel may use all the shared memory that the device has, and Workgroup blocks allow no other variable beside them. So
the number travels through one scalar of the program's own shared variables, whose contents mean nothing yet.
"""

from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.edit.words import as_word
from spvmod.enums import MemoryAccess, MemoryModel, MemorySemantics, Op, Scope, StorageClass
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.type_kinds import types_within

_BITS = 12  # of the number. A half float is exact up to 2048, which is the highest that is passed.
_SEMANTICS = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory | MemorySemantics.UniformMemory


def broadcast(builder: Builder, entry: Function, is_leader: Instruction, number: Instruction) -> Instruction:
    """The leader's number, in every invocation. A barrier has to follow before the program touches shared memory."""
    module = builder.module
    shared = [item for item in module.globals_used_by(entry) if item.storage_class == StorageClass.Workgroup]
    choices = [(*_widest_scalar(x.data_type), x) for x in shared if x.opcode == Op.Variable and x.data_type]
    bits, path, variable = max(choices, key=lambda choice: choice[0], default=(0, (), None))
    if not bits or variable is None:
        variable = module.types.create_variable(StorageClass.Workgroup, module.types.get_int(32), name="spvmod.slice")
        bits, path = _BITS, ()
    pointer = builder.access_chain(variable, *path) if path else variable

    def put(digit: Instruction) -> None:
        with builder.if_(is_leader):
            scalar = _as_scalar(builder, digit, pointer.result_type.pointee)
            builder.store(pointer, scalar, *_access(builder, MemoryAccess.MakePointerAvailable))

    found: Instruction = builder.constant(0)
    for shift in range(0, _BITS, bits):  # a narrow scalar carries the number a few bits at a time
        if shift:
            wait(builder)
        put(builder.bit_field_u_extract(number, shift, bits))
        wait(builder)
        digit = _from_scalar(builder, builder.load(pointer, *_access(builder, MemoryAccess.MakePointerVisible)))
        found = builder.bitwise_or(found, builder.shift_left_logical(digit, shift))
    if variable.initializer:
        wait(builder)
        put(builder.constant(0))
    return found


def wait(builder: Builder) -> Instruction:
    return builder.control_barrier(Scope.Workgroup, Scope.Workgroup, _SEMANTICS)


def _widest_scalar(root: Type) -> tuple[int, tuple[int, ...]]:
    """How many bits it holds, and the indexes that lead to it. Only each array's first element is taken."""
    found: dict[Type, tuple[int, tuple[int, ...]]] = {}
    for type in types_within(root):
        is_number = type.is_int or (type.is_float and not type.operands[1:])  # of the usual encoding
        parts = [(found[part][0], (at, *found[part][1])) for at, part in enumerate(type.parts)]
        found[type] = max(parts, default=(min(type.width, _BITS) if is_number else int(type.is_bool), ()))
    return found[root]


def _access(builder: Builder, flag: MemoryAccess) -> list[tuple[Any, ...]]:
    """Under the Vulkan memory model, a barrier orders only the accesses that ask for it."""
    is_vulkan = builder.module.memory_model.memory_model == MemoryModel.Vulkan
    return [(flag | MemoryAccess.NonPrivatePointer, builder.constant(Scope.Workgroup))] if is_vulkan else []


def _as_scalar(builder: Builder, word: Instruction, type: Type) -> Instruction:
    if type.is_bool:
        return builder.i_not_equal(word, 0)
    if type.is_float:
        number = builder.convert_u_to_f(word)
        return number if type.width == 32 else builder.f_convert(number, type=type)
    if type.width == 32:
        return builder.bitcast(word, type=type) if type.is_signed else word
    return builder.emit(Op.SConvert if type.is_signed else Op.UConvert, word, type=type)


def _from_scalar(builder: Builder, scalar: Instruction) -> Instruction:
    type = scalar.result_type
    if type.is_bool:
        return builder.select(scalar, 1, 0)
    if type.is_float:
        return builder.convert_f_to_u(scalar if type.width == 32 else builder.f_convert(scalar))
    return as_word(builder, scalar)
