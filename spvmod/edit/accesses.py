"""The memory operands and qualifiers that an access needs, which depend on the memory that it touches."""

from spvmod.analysis.memory.operands import accesses_by
from spvmod.analysis.memory.pointers import literal_index, trace_pointer
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import NumberType, PointerType, StructType, types_within
from spvmod.ir.values import Variable

SHARED_CLASSES = ("Uniform", "StorageBuffer", "PhysicalStorageBuffer", "Workgroup", "Image")
"""The storage classes whose memory other invocations can see."""


def least_alignment(type: Type) -> int:
    """The size of the widest scalar in a type, which is the least that an access to it may state as its alignment."""
    scalars = [part for part in types_within(type) if isinstance(part, NumberType) or part.is_pointer]
    return max(map(type.module.types.size_of, scalars), default=1)


def align(item: Instruction) -> None:
    """Make an access through a device pointer state its alignment, as it has to."""
    for access in accesses_by(item) if item.has_operand("aligned") else ():
        if access.operand.result_type.is_device_pointer and item.aligned is None:
            item.aligned = least_alignment(access.type) if access.type else 1


def fit_memory_operands(item: Instruction) -> None:
    """After an instruction's pointer has moved to another storage class."""
    if not item.has_operand("non_private_pointer"):
        return
    align(item)
    classes = {access.operand.result_type.storage_class.name for access in accesses_by(item)}
    if classes.isdisjoint((*SHARED_CLASSES, "TaskPayloadWorkgroupEXT")):
        item.make_pointer_available = item.make_pointer_visible = None
        item.non_private_pointer = False


def is_qualified(pointer: Instruction, kind: Decoration) -> bool:
    """Whether a pointer's variable, or a member that it goes through, has a decoration such as Coherent."""
    path = trace_pointer(pointer)
    members = [(step.container, literal_index(step.value)) for step in path.steps if step.container.is_struct]
    return path.root.has_decoration(kind) or any(struct.has_decoration(kind, member=at) for struct, at in members)


def qualify(pointer: Instruction, kind: Decoration) -> None:
    """Make memory Coherent or Volatile. A device pointer has no variable, so its struct's members say it."""
    type = pointer.result_type
    if isinstance(pointer, Variable) and pointer.storage_class.name in (*SHARED_CLASSES, "UniformConstant", "Input"):
        pointer.decorate(kind)
    elif isinstance(type, PointerType) and type.is_device_pointer:
        structs = [part for part in types_within(type.pointee) if isinstance(part, StructType)]
        if not structs and pointer.opcode not in (Op.AccessChain, Op.InBoundsAccessChain, Op.CopyObject):
            raise EditError(f"GLSL450 cannot say that the memory behind {pointer!r} is {kind.name}, as it is no struct")
        for struct in structs[-1:]:
            for member in range(struct.member_count):
                struct.decorate(kind, member=member)
