"""The one table of which operands touch memory or texels, and how far."""

from functools import cache
from typing import Literal, NamedTuple

from spvmod.analysis.memory.pointers import TEXEL_POINTERS, role_of, trace_pointer
from spvmod.enums import ImageOperands, Op
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import PointerType
from spvmod.ir.values import ExtendedInstruction

Access = Literal["read", "write", "atomic", "query"]
Extent = Literal["whole", "sized", "matrix", "open", "texel", "handle"]
"""`whole`: exactly what the pointer points to. `sized`: as many bytes as the operand `size` says. `matrix`: a
cooperative matrix, by the operand `stride`. `open`: the pointer is only where it starts. `texel`: one texel, by integer
coordinates. `handle`: any other use of an image or another handle, such as sampling it."""

HANDLES = frozenset(
    {Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage, Op.TypeAccelerationStructureKHR, Op.TypeTensorARM}
)


class MemoryOperand(NamedTuple):
    name: str
    access: Access
    extent: Extent = "whole"

    @property
    def is_whole(self) -> bool:
        return self.extent == "whole"


class Texel(NamedTuple):
    """The operands that select one texel. The layer is the coordinate's last component."""

    image: Instruction
    """The image, or for an atomic the pointer to it."""
    coordinate: Instruction
    level: Instruction | None = None
    sample: Instruction | None = None
    offset: Instruction | None = None


class MemoryAccess(NamedTuple):
    """What one instruction does through one operand."""

    instruction: Instruction
    operand: Instruction
    """The pointer or handle."""
    kind: Access
    extent: Extent

    @property
    def type(self) -> Type | None:
        """What a `whole` access touches, through an untyped pointer too."""
        pointer = self.operand.result_type
        return pointer.pointee if isinstance(pointer, PointerType) else accessed_type(self.instruction)

    @property
    def texel(self) -> Texel | None:
        """For a `texel` access; and for an atomic on an image, whose texel pointer is made in the same function."""
        item = self.instruction
        if self.extent != "texel":
            root = trace_pointer(self.operand).root
            return Texel(root.image, root.coordinate, sample=root.sample) if root.opcode in TEXEL_POINTERS else None
        # The parameters come in the order of their bits, and those up to Sample that a texel access allows take one.
        mask = item.get_operand("image_operands") or 0
        bits = [bit for bit in _TEXEL_OPERANDS if mask & bit]
        given = dict(zip(bits, item.get_parameters("image_operands") if mask else (), strict=False))
        level, constant_offset, offset, sample = map(given.get, _TEXEL_OPERANDS)
        return Texel(item.image, item.coordinate, level, sample, constant_offset or offset)


_TEXEL_OPERANDS = (ImageOperands.Lod, ImageOperands.ConstOffset, ImageOperands.Offset, ImageOperands.Sample)
_TEXEL_ACCESSES = frozenset({Op.ImageRead, Op.ImageWrite, Op.ImageFetch, Op.ImageSparseRead, Op.ImageSparseFetch})
_MOVING = (Op.ReturnValue, Op.CompositeInsert, Op.Bitcast)  # they may take a handle, and do not use it
_ASYNC_COPY = MemoryOperand("destination", "write", "open"), MemoryOperand("source", "read", "open")
_MATRIX = MemoryOperand("matrix", "read", "open")
_OPERANDS: dict[int, tuple[MemoryOperand, ...]] = {
    Op.Load: (MemoryOperand("pointer", "read"),),
    Op.Store: (MemoryOperand("pointer", "write"),),
    Op.CopyMemory: (MemoryOperand("target", "write"), MemoryOperand("source", "read")),
    Op.CopyMemorySized: (MemoryOperand("target", "write", "sized"), MemoryOperand("source", "read", "sized")),
    Op.ArrayLength: (MemoryOperand("structure", "query"),),
    Op.UntypedArrayLengthKHR: (MemoryOperand("pointer", "query"),),
    Op.CooperativeVectorMatrixMulNV: (_MATRIX,),
    Op.CooperativeVectorMatrixMulAddNV: (_MATRIX, MemoryOperand("bias", "read", "open")),
    Op.CooperativeVectorOuterProductAccumulateNV: (MemoryOperand("pointer", "atomic", "open"),),
    Op.CooperativeVectorReduceSumAccumulateNV: (MemoryOperand("pointer", "atomic", "open"),),
    Op.GroupAsyncCopy: _ASYNC_COPY,
    Op.UntypedGroupAsyncCopyKHR: _ASYNC_COPY,
    Op.SubgroupBlockReadINTEL: (MemoryOperand("ptr", "read", "open"),),
    Op.SubgroupBlockWriteINTEL: (MemoryOperand("ptr", "write", "open"),),
}
_GLSL_OPERANDS = {
    "Modf": (MemoryOperand("i", "write"),),
    "Frexp": (MemoryOperand("exp", "write"),),
    **{f"InterpolateAt{where}": (MemoryOperand("interpolant", "read"),) for where in ("Centroid", "Sample", "Offset")},
}


@cache
def memory_operands(opcode: int) -> tuple[MemoryOperand, ...]:
    """The pointers through which a core instruction touches memory."""
    name = syntax_of(opcode).name
    if name.startswith("Atomic"):
        return (MemoryOperand("pointer", "atomic"),)
    if name.startswith("Cooperative") and ("Load" in name or "Store" in name):
        extent: Extent = "matrix" if "Matrix" in name and "Tensor" not in name else "open"
        return (MemoryOperand("pointer", "read" if "Load" in name else "write", extent),)
    return _OPERANDS.get(opcode, ())


def memory_operands_of(instruction: Instruction) -> tuple[MemoryOperand, ...]:
    """As `memory_operands`, with the GLSL.std.450 instructions that take a pointer."""
    if isinstance(instruction, ExtendedInstruction):
        return _GLSL_OPERANDS.get(instruction.extended_name, ()) if instruction.set_family == "GLSL.std" else ()
    return memory_operands(instruction.opcode)


def handle_accesses(opcode: int) -> tuple[Access, ...]:
    """What an instruction does to the images and other handles that it uses."""
    name = syntax_of(opcode).name
    if name.startswith("Unknown"):
        return "read", "write"
    if name.startswith(("ImageQuery", "TensorQuery")):
        return ("query",)
    return ("write",) if "Write" in name else ("read",)


def accesses_by(item: Instruction) -> list[MemoryAccess]:
    """What an instruction does to memory and images. Loading a handle counts as a read of its variable."""
    if operands := memory_operands_of(item):
        return [MemoryAccess(item, getattr(item, name), access, extent) for name, access, extent in operands]
    if role_of(item.opcode) != "use" or item.opcode in _MOVING or isinstance(item, ExtendedInstruction):
        return []
    return [
        MemoryAccess(item, value, access, "texel" if item.opcode in _TEXEL_ACCESSES else "handle")
        for value in dict.fromkeys(item.references)
        if value.type and value.type.opcode in HANDLES
        for access in handle_accesses(item.opcode)
    ]


def accessed_type(instruction: Instruction) -> Type | None:
    """What an instruction reads or writes through an untyped pointer."""
    if instruction.opcode == Op.CopyMemory:
        typed = [side.result_type for side in (instruction.target, instruction.source)]
        return next((type.pointee for type in typed if isinstance(type, PointerType)), None)
    if instruction.opcode == Op.Store:
        return instruction.object.result_type
    if instruction.opcode == Op.AtomicStore:
        return instruction.value.result_type  # type: ignore[no-any-return]
    return None if instruction.opcode == Op.ExtInst else instruction.type
