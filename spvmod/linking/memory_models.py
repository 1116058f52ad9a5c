"""Converting code between the GLSL450 and Vulkan memory models.

GLSL450 says on a declaration that memory is coherent or volatile, and Vulkan says so on each access. Where only part
of a buffer is marked, all of it is taken to be: that can cost speed, never correctness.
"""

from collections.abc import Callable, Iterable

import attrs

from spvmod.edit.accesses import SHARED_CLASSES, qualify
from spvmod.edit.building.conversions import split_copy
from spvmod.enums import (
    AddressingModel,
    Capability,
    Decoration,
    MemoryModel,
    MemorySemantics,
    Op,
    Scope,
)
from spvmod.errors import EditError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import PointerType
from spvmod.ir.walk import post_order
from spvmod.module import Module


@attrs.frozen
class _Operands:
    """The names of what an instruction accesses, and of its flags."""

    accessed: str
    make_coherent: str
    non_private: str = "non_private_pointer"
    volatile: str = "volatile"


_READ_TEXEL = _Operands("image", "make_texel_visible", "non_private_texel", "volatile_texel")
_ACCESSES = {
    Op.Load: _Operands("pointer", "make_pointer_visible"),
    Op.Store: _Operands("pointer", "make_pointer_available"),
    Op.ImageRead: _READ_TEXEL,
    Op.ImageSparseRead: _READ_TEXEL,
    Op.ImageWrite: attrs.evolve(_READ_TEXEL, make_coherent="make_texel_available"),
}
_ONLY_VULKAN = (
    MemorySemantics.MakeAvailable
    | MemorySemantics.MakeVisible
    | MemorySemantics.Volatile
    | MemorySemantics.OutputMemory
)


def convert_memory_model(source: Module, new: MemoryModel, theirs: AddressingModel) -> None:
    old, mine = source.memory_model.memory_model, source.memory_model.addressing_model
    if (old == MemoryModel.OpenCL) != (new == MemoryModel.OpenCL):
        raise EditError(f"code for the {old.name} memory model cannot be linked into a module with {new.name}")
    if mine != theirs and {mine, theirs} != {AddressingModel.Logical, AddressingModel.PhysicalStorageBuffer64}:
        raise EditError(f"code with {mine.name} addressing cannot be linked into a module with {theirs.name}")
    if mine == AddressingModel.PhysicalStorageBuffer64 and not any(type.is_device_pointer for type in source.types):
        source.memory_model.addressing_model = AddressingModel.Logical
        _undeclare(source, Capability.PhysicalStorageBufferAddresses)
    if (old == MemoryModel.Vulkan) != (new == MemoryModel.Vulkan):
        for copy in source.instructions(Op.CopyMemory):
            split_copy(copy)
        (_to_vulkan if new == MemoryModel.Vulkan else _from_vulkan)(source)
        source.memory_model.memory_model = new


def _undeclare(source: Module, *capabilities: Capability) -> None:
    source.erase(*(item for item in source.instructions(Op.Capability) if item.capability in capabilities))


def _is_handle(item: Instruction) -> bool:
    type = item.type
    return type is not None and (type.is_pointer or type.is_array or type.opcode in (Op.TypeImage, Op.TypeSampledImage))


def _derived(value: Instruction) -> Iterable[Instruction]:
    """The pointers and images that lead to the same memory."""
    for user in value.uses:
        if user.opcode == Op.FunctionCall:
            yield from (p for given, p in zip(user.arguments, user.callee.parameters, strict=False) if given is value)
        if _is_handle(user) and user.block is not None:
            yield user


def _marked(source: Module, kind: Decoration) -> set[Instruction]:
    """Every pointer and image that may lead to memory with the decoration, which is removed."""
    types: set[Instruction] = set()
    for type in source.types:  # in order of declaration, so a type comes after its parts
        if any(applied.kind == kind for applied in type.decorations) or not types.isdisjoint(type.parts):
            types.add(type)
    values = [item for item in source.instructions() if item.id and _is_handle(item)]
    roots = [
        item
        for item in values
        if item.has_decoration(kind) or (isinstance(item.type, PointerType) and item.type.pointee in types)
    ]
    found = set(post_order(roots, _derived, allow_cycles=True))
    for item in source.instructions():
        for applied in item.decorations if item.id else ():
            if applied.kind == kind:
                item.undecorate(kind, member=applied.member)
    return found


def _storage(item: Instruction) -> str:
    return "Image" if item.has_operand("image") else item.pointer.result_type.storage_class.name


def _to_vulkan(source: Module) -> None:
    volatile = _marked(source, Decoration.Volatile)
    coherent = _marked(source, Decoration.Coherent) | volatile
    for item in source.instructions(*_ACCESSES):
        names = _ACCESSES[item.opcode]
        accessed, storage = item.get_operand(names.accessed), _storage(item)
        if storage == "Workgroup" or (accessed in coherent and storage in SHARED_CLASSES):
            scope = Scope.Workgroup if storage == "Workgroup" else Scope.QueueFamily  # shared memory is always coherent
            item.set_operand(names.make_coherent, source.types.get_constant(source.types.get_int(32), int(scope)))
            item.set_operand(names.non_private, True)
        if accessed in volatile and storage != "UniformConstant":
            item.set_operand(names.volatile, True)

    def semantics(item: Instruction, name: str, bits: int) -> int:
        if bits & MemorySemantics.SequentiallyConsistent:  # which Vulkan has always read as the weaker order
            is_read = item.opcode == Op.AtomicLoad or name == "unequal"
            order = "Acquire" if is_read else "Release" if item.opcode == Op.AtomicStore else "AcquireRelease"
            bits = bits ^ MemorySemantics.SequentiallyConsistent | MemorySemantics[order]
        is_volatile = item.has_operand("pointer") and item.pointer in volatile
        return bits | (MemorySemantics.Volatile if is_volatile else 0)

    _rewrite_synchronization(source, {Scope.Device: Scope.QueueFamily}, semantics)


def _from_vulkan(source: Module) -> None:
    for type in source.instructions(Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV, Op.TypeVectorIdEXT):
        if type.opcode != Op.TypeVectorIdEXT or source.has_capability(Capability.CooperativeVectorNV):
            raise EditError(f"{type!r} needs the Vulkan memory model, and the module has GLSL450")
    accessed: dict[Decoration, list[Instruction]] = {Decoration.Coherent: [], Decoration.Volatile: []}
    for item in source.instructions(*_ACCESSES):
        names, storage = _ACCESSES[item.opcode], _storage(item)
        if item.get_operand(names.non_private) and storage != "Workgroup":
            accessed[Decoration.Coherent].append(item.get_operand(names.accessed))
        if item.get_operand(names.volatile) and storage not in ("Function", "Private", "Workgroup"):
            accessed[Decoration.Volatile].append(item.get_operand(names.accessed))
        for name in names.make_coherent, names.non_private, *[names.volatile] * (storage == "Image"):
            item.set_operand(name, None)

    def semantics(item: Instruction, name: str, bits: int) -> int:
        if bits & MemorySemantics.Volatile and item.has_operand("pointer"):
            accessed[Decoration.Volatile].append(item.pointer)
        return bits & ~int(_ONLY_VULKAN)

    _rewrite_synchronization(source, {Scope.QueueFamily: Scope.Device}, semantics)
    origins: dict[Instruction, list[Instruction]] = {}
    for value in source.instructions():
        for derived in _derived(value) if value.id and _is_handle(value) else ():
            if not (derived.opcode == Op.Load and derived.result_type.is_pointer):  # that leads to other memory
                origins.setdefault(derived, []).append(value)
    for kind, pointers in accessed.items():
        reached = post_order(pointers, lambda item: origins.get(item, ()), allow_cycles=True)
        for item in sorted(reached, key=lambda item: item.id):
            qualify(item, kind)
    source.memory_model.memory_model = MemoryModel.GLSL450
    _undeclare(source, Capability.VulkanMemoryModel, Capability.VulkanMemoryModelDeviceScope)


def _rewrite_synchronization(
    source: Module, scopes: dict[int, int], semantics: Callable[[Instruction, str, int], int]
) -> None:
    for item in source.instructions():
        for kind, name, _ in syntax_of(item.opcode).operands:
            if kind != "IdMemorySemantics" and (kind, name) != ("IdScope", "memory"):
                continue
            constant = item.get_operand(name)
            if constant.opcode not in (Op.Constant, Op.ConstantNull):
                raise EditError(f"cannot change the memory model of {item!r}, whose `{name}` is no plain constant")
            bits = (
                scopes.get(constant.bits, constant.bits) if kind == "IdScope" else semantics(item, name, constant.bits)
            )
            item.set_operand(name, source.types.get_constant(constant.result_type, int(bits)))
