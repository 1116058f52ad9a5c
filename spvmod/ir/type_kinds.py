"""The instructions that declare the common kinds of type."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

from spvmod.enums import Decoration, Op, StorageClass
from spvmod.errors import OperandError
from spvmod.grammar.numbers import NumberFormat, number_format
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.walk import post_order

_BLOCK, _BUFFER_BLOCK = Decoration.Block, Decoration.BufferBlock
_format_of = lru_cache(maxsize=1024)(number_format)
_name_of: Callable[[NumberFormat], str] = lru_cache(maxsize=64)(attrgetter("name"))


def _type_operand(name: str, index: int) -> Any:
    """An operand that must be a type, so that whoever walks types meets nothing else."""
    return property(lambda self: self._type_at(index), lambda self, value: self.set_operand(name, value))


def _inner(type: Type, depth: int) -> str:
    return type._spell(depth - 1) if depth else "..."


def _spelled_length(length: Instruction) -> str:
    return str(length.value) if length._opcode == Op.Constant else length.name or f"%{length.id}"


def _dimension(array: Type) -> str:
    return f"[{_spelled_length(length)}]" if (length := length_constant(array)) else "[]"


class VoidType(Type):
    """OpTypeVoid."""

    __slots__ = ()
    is_void = True


class BoolType(Type):
    """OpTypeBool."""

    __slots__ = ()
    is_bool = is_scalar = True


class NumberType(Type):
    """What integer and floating-point types share."""

    __slots__ = ()
    is_scalar = True
    width: int

    @property
    def format(self) -> NumberFormat:
        """Converts between the type's Python values and bit patterns."""
        found = _format_of(self._words)
        if found is None:
            raise self._malformed(f"{self!r} has an impossible width")
        return found

    def _spell(self, depth: int) -> str:
        return _name_of(self.format)


class IntType(NumberType):
    """OpTypeInt."""

    __slots__ = ()
    __match_args__ = ("width", "is_signed")
    is_int = True


class FloatType(NumberType):
    """OpTypeFloat."""

    __slots__ = ()
    __match_args__ = ("width",)
    is_float = True


class VectorLikeType(Type):
    """Vectors, vectors whose length is an id, and cooperative matrices: one index selects a component."""

    __slots__ = ()
    component_type: Type = _type_operand("component_type", 2)

    @property
    def scalar_type(self) -> Type:
        return self._type_at(2)

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self._type_at(2),)

    def _spell(self, depth: int) -> str:
        length = length_constant(self)
        return f"{_inner(self.component_type, depth)}x{_spelled_length(length)}" if length else super()._spell(depth)


class VectorType(VectorLikeType):
    """OpTypeVector."""

    __slots__ = ()
    __match_args__ = ("component_type", "component_count")
    is_vector = True
    component_count: int

    def _spell(self, depth: int) -> str:
        return f"{_inner(self.component_type, depth)}x{self.component_count}"


class MatrixType(Type):
    """OpTypeMatrix."""

    __slots__ = ()
    __match_args__ = ("column_type", "column_count")
    is_matrix = True
    column_type: Type = _type_operand("column_type", 2)
    column_count: int

    @property
    def row_count(self) -> int:
        if not isinstance(self.column_type, VectorType):
            raise self._malformed(f"the columns of {self!r} are not vectors")
        return self.column_type.component_count

    @property
    def scalar_type(self) -> Type:
        column = self.column_type
        return column.scalar_type if isinstance(column, VectorType) else column

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self._type_at(2),)

    def _spell(self, depth: int) -> str:
        return f"{_inner(self.scalar_type, depth)} mat{self.column_count}x{self.row_count}"


class ImageType(Type):
    """OpTypeImage, with the operands `dim`, `depth`, `arrayed`, `ms`, `sampled` and `image_format`."""

    __slots__ = ()
    __match_args__ = ("sampled_type", "dim")
    sampled_type: Type = _type_operand("sampled_type", 2)


class SamplerType(Type):
    """OpTypeSampler."""

    __slots__ = ()


class SampledImageType(Type):
    """OpTypeSampledImage: an image combined with a sampler."""

    __slots__ = ()
    __match_args__ = ("image_type",)
    image_type: Type = _type_operand("image_type", 2)


class ArrayLikeType(Type):
    """What arrays and runtime arrays share."""

    __slots__ = ()
    is_array = True
    element_type: Type = _type_operand("element_type", 2)

    @property
    def array_stride(self) -> int | None:
        """The ArrayStride decoration."""
        return self.get_decoration(Decoration.ArrayStride)  # type: ignore[no-any-return]

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self._type_at(2),)

    def _spell(self, depth: int) -> str:
        element, dimensions = self.element_type, _dimension(self)
        while isinstance(element, ArrayLikeType) and depth:
            dimensions += _dimension(element)
            element, depth = element.element_type, depth - 1
        return _inner(element, depth) + dimensions


class ArrayType(ArrayLikeType):
    """`length` is a constant, perhaps a specialization constant; `TypeManager.length_of` gives the number."""

    __slots__ = ()
    __match_args__ = ("element_type", "length")
    length: Instruction


class RuntimeArrayType(ArrayLikeType):
    """OpTypeRuntimeArray: an array whose length the bound buffer or descriptor set decides."""

    __slots__ = ()
    __match_args__ = ("element_type",)


class StructType(Type):
    """OpTypeStruct. To change its members and keep the code right, use `add_member` and its like."""

    __slots__ = ()
    __match_args__ = ("members",)
    is_struct = True

    @property
    def parts(self) -> tuple[Type, ...]:
        return tuple(map(self._type_at, range(2, len(self._words))))

    @property
    def members(self) -> tuple[Type, ...]:
        return self.parts

    @members.setter
    def members(self, value: Sequence[Type]) -> None:
        self.set_operand("members", value)

    @property
    def member_count(self) -> int:
        return len(self._words) - 2

    def part(self, index: int | None) -> Type:
        if index is None:
            raise OperandError(f"only a constant can select a member of {self.spelling}")
        if not 0 <= index < len(self._words) - 2:
            raise OperandError(f"{self.spelling} has no member {index}")
        return self._type_at(2 + index)

    @property
    def is_block(self) -> bool:
        """Whether it is decorated Block or BufferBlock."""
        return self.has_decoration(_BLOCK) or self.has_decoration(_BUFFER_BLOCK)

    def member_name(self, index: int) -> str | None:
        """The OpMemberName of a member, if it has one."""
        return self._parent.owner.names.get(self._id, index)

    def set_member_name(self, index: int, name: str | None) -> None:
        """Name a member, or with None remove its name."""
        self.part(index)
        self._parent.owner.names.set(self, index, name)

    def member_index(self, name: str) -> int:
        """The index of the member with a name. Raises OperandError if there is none."""
        names = [self.member_name(index) for index in range(self.member_count)]
        if name not in names:
            raise OperandError(f"{self.spelling} has no member {name!r}; it has {[item for item in names if item]}")
        return names.index(name)

    def _spell(self, depth: int) -> str:
        return self.name or f"struct %{self.id}"


class PointerType(Type):
    """OpTypePointer."""

    __slots__ = ()
    __match_args__ = ("storage_class", "pointee")
    is_pointer = True
    storage_class: StorageClass
    pointee: Type = _type_operand("pointee", 3)

    def _spell(self, depth: int) -> str:
        return f"pointer to {_inner(self.pointee, depth)}"


class UntypedPointerType(Type):
    """OpTypeUntypedPointerKHR, which has a storage class but no pointee."""

    __slots__ = ()
    __match_args__ = ("storage_class",)
    is_pointer = True


class FunctionType(Type):
    """OpTypeFunction, with its `return_type` and `parameter_types`."""

    __slots__ = ()
    __match_args__ = ("return_type", "parameter_types")
    return_type: Type = _type_operand("return_type", 2)


TYPE_CLASSES: dict[int, type[Type]] = {
    Op.TypeVoid: VoidType,
    Op.TypeBool: BoolType,
    Op.TypeInt: IntType,
    Op.TypeFloat: FloatType,
    Op.TypeVector: VectorType,
    Op.TypeVectorIdEXT: VectorLikeType,
    Op.TypeCooperativeMatrixKHR: VectorLikeType,
    Op.TypeCooperativeMatrixNV: VectorLikeType,
    Op.TypeMatrix: MatrixType,
    Op.TypeImage: ImageType,
    Op.TypeSampler: SamplerType,
    Op.TypeSampledImage: SampledImageType,
    Op.TypeArray: ArrayType,
    Op.TypeRuntimeArray: RuntimeArrayType,
    Op.TypeStruct: StructType,
    Op.TypePointer: PointerType,
    Op.TypeUntypedPointerKHR: UntypedPointerType,
    Op.TypeFunction: FunctionType,
}


def length_constant(type: Type) -> Instruction | None:
    """The constant that gives the number of an array's elements, or of an OpTypeVectorIdEXT's components."""
    if isinstance(type, ArrayType):
        return type.length
    return type.get_operand("component_count") if type._opcode == Op.TypeVectorIdEXT else None


def is_block(type: Type | None) -> bool:
    return isinstance(type, StructType) and type.is_block


def without_arrays(type: Type) -> Type:
    """What an array holds, below all its levels; any other type itself."""
    seen = set()
    while isinstance(type, ArrayLikeType):
        if type in seen:
            raise type._malformed(f"{type!r} is defined in terms of itself")
        seen.add(type)
        type = type.element_type
    return type


def types_within(type: Type) -> Iterator[Type]:
    """Every type that a value of `type` holds, innermost first and itself last. Pointers are not followed."""
    return post_order([type], lambda item: item.parts)
