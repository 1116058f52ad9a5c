"""Converting code between the GLSL450 and Vulkan memory models.

GLSL450 says on a declaration that memory is coherent or volatile, and Vulkan says so on each access. Where only part
of a buffer is marked, all of it is taken to be: that can cost speed, never correctness.
"""

from collections.abc import Callable, Iterable
from typing import Any

from spvmod.edit.building.conversions import split_copy
from spvmod.enums import (
    AddressingModel,
    Capability,
    Decoration,
    ImageOperands,
    MemoryAccess,
    MemoryModel,
    MemorySemantics,
    Op,
    Scope,
)
from spvmod.errors import EditError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import PointerType, StructType, types_within
from spvmod.ir.values import Variable
from spvmod.ir.walk import post_order
from spvmod.linking.versions import flags_of, set_flags
from spvmod.module import Module

# By opcode: the operand that is accessed, the mask operand, and the flag that makes the access coherent.
_ACCESSES = {
    Op.Load: ("pointer", "memory_access", "MakePointerVisible"),
    Op.Store: ("pointer", "memory_access", "MakePointerAvailable"),
    Op.ImageRead: ("image", "image_operands", "MakeTexelVisible"),
    Op.ImageSparseRead: ("image", "image_operands", "MakeTexelVisible"),
    Op.ImageWrite: ("image", "image_operands", "MakeTexelAvailable"),
}
# By mask operand: its enumeration, and its flags for memory that others see and for volatile memory.
_MASKS: dict[str, tuple[Any, str, str]] = {
    "memory_access": (MemoryAccess, "NonPrivatePointer", "Volatile"),
    "image_operands": (ImageOperands, "NonPrivateTexel", "VolatileTexel"),
}
_SHARED = ("Uniform", "StorageBuffer", "PhysicalStorageBuffer", "Workgroup", "Image")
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


def _storage(item: Instruction, operand: str) -> str:
    return "Image" if operand == "image" else str(item.pointer.result_type.storage_class.name)


def _to_vulkan(source: Module) -> None:
    volatile = _marked(source, Decoration.Volatile)
    coherent = _marked(source, Decoration.Coherent) | volatile
    for item in source.instructions(*_ACCESSES):
        operand, mask_operand, make = _ACCESSES[item.opcode]
        mask, non_private, volatile_flag = _MASKS[mask_operand]
        accessed, storage = item.get_operand(operand), _storage(item, operand)
        flags = before = flags_of(item, mask_operand, mask.__name__)
        if storage == "Workgroup" or (accessed in coherent and storage in _SHARED):  # shared memory is always coherent
            scope = Scope.Workgroup if storage == "Workgroup" else Scope.QueueFamily
            flags = flags | {make: (source.types.get_constant(source.types.get_int(32), int(scope)),), non_private: ()}
        if accessed in volatile and storage != "UniformConstant":
            flags = flags | {volatile_flag: ()}
        if flags != before:
            set_flags(item, mask_operand, mask, flags)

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
        operand, mask_operand, make = _ACCESSES[item.opcode]
        mask, non_private, volatile_flag = _MASKS[mask_operand]
        flags = flags_of(item, mask_operand, mask.__name__)
        if non_private in flags and _storage(item, operand) != "Workgroup":
            accessed[Decoration.Coherent].append(item.get_operand(operand))
        if volatile_flag in flags and _storage(item, operand) not in ("Function", "Private", "Workgroup"):
            accessed[Decoration.Volatile].append(item.get_operand(operand))
        kept = {name: value for name, value in flags.items() if name not in (make, non_private, "VolatileTexel")}
        if kept != flags:
            set_flags(item, mask_operand, mask, kept)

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
            _mark(item, kind)
    source.memory_model.memory_model = MemoryModel.GLSL450
    _undeclare(source, Capability.VulkanMemoryModel, Capability.VulkanMemoryModelDeviceScope)


def _mark(pointer: Instruction, kind: Decoration) -> None:
    """Memory behind a device pointer has no variable, so its struct's members carry the decoration."""
    type = pointer.result_type
    if isinstance(pointer, Variable) and pointer.storage_class.name in (*_SHARED, "UniformConstant", "Input"):
        pointer.decorate(kind)
    elif isinstance(type, PointerType) and type.is_device_pointer:
        structs = [part for part in types_within(type.pointee) if isinstance(part, StructType)]
        if not structs and pointer.opcode not in (Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject):
            raise EditError(f"GLSL450 cannot say that the memory behind {pointer!r} is {kind.name}, as it is no struct")
        for struct in structs[-1:]:
            for member in range(struct.member_count):
                struct.decorate(kind, member=member)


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
