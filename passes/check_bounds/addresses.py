"""Accesses through device pointers: whether they lie in a registered buffer, and are aligned as they promise."""

from spvmod import Builder, Check, Instruction, LayoutError, MemoryAccess, Op
from spvmod.analysis.layout import address_of
from spvmod.edit.words import Word, as_word
from spvmod.enums import MemoryAccess as AccessMask

from .bounds import ADDRESS, MISALIGNED, Bound
from .workspace import Workspace


def address_bounds(space: Workspace, access: MemoryAccess, size: Word | None = None) -> list[Bound]:
    """`size` is for an access whose pointer's type does not give it."""
    item, pointer = access.instruction, access.operand
    builder, name = Builder.before(item), space.name(space.routes[pointer][-1])
    if access.extent == "sized":
        size = as_word(builder, item.size)
    elif size is None:
        try:
            size = address_of(pointer, space.layouts).reach(access.type, space.layouts)
        except LayoutError as error:
            size = 1
            space.note(item, f"only the first byte at {name} is checked: {error}")
    is_registered = space.probes.is_registered(builder, pointer, size := as_word(builder, size or 1))
    checks = [
        Check(is_registered, ADDRESS, f"{name} lies in no registered buffer", {"address": pointer, "bytes": size})
    ]
    if (alignment := _promised_alignment(access)) > 1:
        is_aligned = builder.i_equal(builder.bitwise_and(low_word(builder, pointer), alignment - 1), 0)
        label = f"{name} is not aligned to the {alignment} bytes that its access promises"
        checks.append(Check(is_aligned, MISALIGNED, label, {"address": pointer, "alignment": alignment}))
    return [Bound(check, is_further=True) for check in checks]


def low_word(builder: Builder, pointer: Instruction) -> Instruction:
    return builder.composite_extract(builder.address_of(pointer), 0)


def _promised_alignment(access: MemoryAccess) -> int:
    item = access.instruction
    if access.kind == "atomic" and access.extent == "whole":  # it has no Aligned operand, and needs its own size
        type = access.type
        return item.module.types.size_of(type) if type and (type.is_int or type.is_float or type.is_vector) else 1
    names = ["memory_access", "memory_operand"]
    if item.opcode in (Op.CopyMemory, Op.CopyMemorySized) and access.kind == "read":
        names.insert(0, "memory_access_2")  # where a copy has two sets of operands, the second is for the source
    for name in names:
        if item.has_operand(name) and (mask := item.get_operand(name)) is not None:
            return item.get_parameters(name)[0] if mask & AccessMask.Aligned else 1
    return 1
