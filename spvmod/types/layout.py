"""The layout that a type's decorations give it, and those that the std140, std430 and scalar rules would."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from spvmod.enums import AddressingModel, Decoration, Op
from spvmod.errors import LayoutError, UsageError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import (
    ArrayLikeType,
    ArrayType,
    MatrixType,
    NumberType,
    StructType,
    VectorLikeType,
    VectorType,
)
from spvmod.ir.walk import post_order
from spvmod.types.evaluate import Evaluator
from spvmod.types.layout_tree import Layout, Layouts, Size, Sizes, fixed

LayoutRule = Literal["std140", "std430", "scalar"]

_ARRAY_STRIDE = Decoration.ArrayStride


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _scalar_size(type: Type) -> int:
    if isinstance(type, NumberType):
        return (type.format.width + 7) // 8
    if type.is_pointer:
        return 4 if type.module.memory_model.addressing_model == AddressingModel.Physical32 else 8
    raise LayoutError(f"{type.spelling} has no size in memory that the module decides")


def vector_length(type: Type, evaluator: Evaluator) -> int | None:
    """None for anything but a vector. A long vector's length is a constant, which may be a specialization constant."""
    if isinstance(type, VectorType):
        return type.component_count
    return evaluator.integer(type.get_operand("component_count")) if type.opcode == Op.TypeVectorIdEXT else None


class MatrixOrder(NamedTuple):
    """What a struct says about the matrices in one of its members. It is the context of their nodes."""

    stride: int | None
    is_row_major: bool


class ExplicitLayout(Layouts):
    """Bytes, by Offset, ArrayStride and MatrixStride, in their id forms too. Remembers its results.

    A struct ends with its highest member, an array takes its stride for every element, and a matrix its stride for
    every column (or row). Specialization constants have the evaluator's values, unless `sizes` leaves them open.
    """

    def __init__(self, evaluator: Evaluator | None = None, sizes: Sizes | None = None) -> None:
        self.evaluator = evaluator or Evaluator()
        super().__init__(sizes or Sizes(self.evaluator))

    def length(self, array: ArrayLikeType) -> int | None:
        """None for a runtime array."""
        return self.evaluator.integer(array.length) if isinstance(array, ArrayType) else None

    def stride(self, type: Type) -> int:
        """The stride of an array or pointer type."""
        stride: int | None = type.get_decoration(_ARRAY_STRIDE)
        if stride is not None:
            return stride
        if constant := type.get_decoration(Decoration.ArrayStrideIdEXT):
            return fixed(self.sizes.of(constant))
        raise LayoutError(f"{type.spelling} has no ArrayStride")

    def offset(self, struct: Type, member: int) -> int:
        offset: int | None = struct.get_decoration(Decoration.Offset, member=member)
        if offset is not None:
            return offset
        if constant := struct.get_decoration(Decoration.OffsetIdEXT, member=member):
            return fixed(self.sizes.of(constant))
        raise LayoutError(f"{_member_title(struct, member)} has no Offset")

    def size(self, type: Type) -> int:
        """A matrix on its own has no stride, so it counts as packed."""
        return fixed(self.of(type).size)

    def member_size(self, struct: Type, member: int) -> int:
        """Differs from the size of its type for a matrix, whose stride and order the member decides."""
        return fixed(self._member(self.of(struct), member).size)

    def _member(self, struct: Layout, member: int) -> Layout:
        part = struct.parts[member]
        if part.type.is_matrix and _order(part).stride is None:
            raise LayoutError(f"{_member_title(struct.type, member)} has no MatrixStride")
        return part

    def context_of(self, node: Layout, part: int) -> MatrixOrder | None:
        type = node.type
        if not type.is_struct:
            is_passed_on = node.context and not ((inner := type.parts[0]).is_scalar or inner.is_struct)
            return _order(node) if is_passed_on else None
        if not ((inner := type.part(part)).is_matrix or inner.is_array):
            return None
        stride = type.get_decoration(Decoration.MatrixStride, member=part)
        if stride is None and inner.is_array:
            return None
        return MatrixOrder(stride, type.has_decoration(Decoration.RowMajor, member=part))

    def offset_of(self, node: Layout, member: int) -> int:
        return self.offset(node.type, member)

    def pointer_stride(self, pointer: Type) -> int:
        return self.stride(pointer)

    def stride_of(self, node: Layout) -> int:
        type, (stride, is_row_major) = node.type, _order(node)
        if type.is_array:
            return self.stride(type)
        if type.is_matrix == is_row_major:  # the columns of a row-major matrix, and any other vector's components
            return _scalar_size(type.scalar_type)
        if stride is None:
            raise LayoutError(f"{type.spelling} has no MatrixStride")
        return stride

    def sized_by(self, node: Layout) -> Iterable[Layout]:
        return [part for part in node.parts if part.type.is_struct] if node.type.is_struct else ()

    def size_of(self, node: Layout) -> Size:
        type = node.type
        if type.is_struct:
            ends = [self.sizes.sum(node.offset(at), self._member(node, at).size) for at in range(len(node.parts))]
            numbers = [end for end in ends if isinstance(end, int)]
            return max(numbers, default=0) if numbers == ends else ends[node.last_member]
        if isinstance(type, MatrixType):
            stride, is_row_major = _order(node)
            if stride is None:
                return type.column_count * type.row_count * _scalar_size(type.scalar_type)
            return stride * (type.row_count if is_row_major else type.column_count)
        if not node.parts:
            return _scalar_size(type)
        return self.sizes.product(length, node.stride) if (length := node.length) else 0


def _order(node: Layout) -> MatrixOrder:
    return node.context if isinstance(node.context, MatrixOrder) else MatrixOrder(None, False)


def _member_title(struct: Type, member: int) -> str:
    name = struct.member_name(member) if isinstance(struct, StructType) else None
    return f"member {name or member} of {struct.spelling}"


def missing_layout(type: Type) -> str | None:
    """What an array or struct itself lacks of an explicit layout, if anything. No value has to be known."""
    present = {(item.member, item.kind.name.removesuffix("IdEXT")) for item in type.decorations}
    if type.is_array and (None, "ArrayStride") not in present:
        return f"{type.spelling} has no ArrayStride"
    for index, member in enumerate(type.parts if type.is_struct else ()):
        for kind in ("Offset", "MatrixStride")[: 1 + member.is_matrix]:
            if (index, kind) not in present:
                return f"member {index} of {type.spelling} has no {kind}"
    return None


class Placement(NamedTuple):
    """Where a layout rule puts one type."""

    size: int
    alignment: int
    stride: int | None = None
    """Between the elements of an array, or the columns (or rows) of a matrix."""
    offsets: tuple[int, ...] = ()


# A type, and whether the matrices in it are row-major. Members decide that for themselves.
Oriented = tuple[Type, bool]


def oriented_parts(node: Oriented) -> list[Oriented]:
    type, row_major = node
    if isinstance(type, StructType):
        return [
            (part, not part.is_struct and type.has_decoration(Decoration.RowMajor, member=at))
            for at, part in enumerate(type.parts)
        ]
    return [(part, row_major and not part.is_struct) for part in type.parts] if type.is_array else []


def place(type: Type, rule: LayoutRule, evaluator: Evaluator) -> dict[Oriented, Placement]:
    """The placement of a type and of everything in it, innermost first. Offsets that it has are ignored."""
    if rule not in ("std140", "std430", "scalar"):
        raise UsageError(f"the layout rules are std140, std430 and scalar, not {rule!r}")
    placed: dict[Oriented, Placement] = {}
    for node in post_order([(type, False)], oriented_parts):
        placed[node] = _place(node, [placed[part] for part in oriented_parts(node)], rule, evaluator)
    return placed


def _place(node: Oriented, parts: list[Placement], rule: LayoutRule, evaluator: Evaluator) -> Placement:
    type, row_major = node
    match type:
        case StructType():
            return _place_struct(parts, rule)
        case ArrayLikeType():
            return _place_array(parts[0], ExplicitLayout(evaluator).length(type) or 0, rule)
        case MatrixType():
            return _place_matrix(type, row_major, rule)
        case VectorLikeType() if (count := vector_length(type, evaluator)) is not None:
            return _place_vector(_placed_size(type.component_type), count, rule)
    return Placement(size := _placed_size(type), size)


def _placed_size(type: Type) -> int:
    """No buffer can hold a bool, but in shared memory Vulkan counts one as a 32-bit integer."""
    return 4 if type.is_bool else _scalar_size(type)


def _place_vector(scalar: int, count: int, rule: LayoutRule) -> Placement:
    return Placement(scalar * count, scalar if rule == "scalar" else scalar * (count if count <= 2 else 4))


def _place_array(element: Placement, length: int, rule: LayoutRule) -> Placement:
    alignment = round_up(element.alignment, 16) if rule == "std140" else element.alignment
    stride = round_up(element.size, alignment)
    # Only the scalar rule lets the next member into the padding of the last element.
    size = stride * (length - 1) + element.size if rule == "scalar" and length else stride * length
    return Placement(size, alignment, stride)


def _place_matrix(matrix: MatrixType, row_major: bool, rule: LayoutRule) -> Placement:
    inner, outer = (matrix.column_count, matrix.row_count) if row_major else (matrix.row_count, matrix.column_count)
    return _place_array(_place_vector(_scalar_size(matrix.scalar_type), inner, rule), outer, rule)


def _place_struct(members: list[Placement], rule: LayoutRule) -> Placement:
    offsets, end = [], 0
    for member in members:
        offsets.append(round_up(end, member.alignment))
        end = offsets[-1] + member.size
    alignment = max([16 if rule == "std140" else 1, *(member.alignment for member in members)])
    return Placement(end if rule == "scalar" else round_up(end, alignment), alignment, None, tuple(offsets))


def default_matrix_stride(matrix: MatrixType, row_major: bool) -> int:
    return _place_matrix(matrix, row_major, "std430").stride or 0


def uniform_layout_feature(block: StructType) -> str | None:
    """The Vulkan feature that a uniform buffer with this explicit layout needs, if any."""
    try:
        if obeys(block, "std140"):
            return None
        return "uniformBufferStandardLayout" if obeys(block, "std430") else "scalarBlockLayout"
    except LayoutError:  # it holds something whose size only the driver knows
        return None


def obeys(root: StructType, rule: LayoutRule) -> bool:
    """Whether the offsets and strides have a rule's alignments, with the relaxation for vectors of Vulkan 1.1."""
    explicit = ExplicitLayout()
    placed = place(root, rule, explicit.evaluator)
    for (type, _), placement in placed.items():
        if type.is_array and explicit.stride(type) % placement.alignment:
            return False
        if not isinstance(type, StructType):
            continue
        members = {at: (part, placed[part, major]) for at, (part, major) in enumerate(oriented_parts((type, False)))}
        end = 0
        for offset, at in sorted((explicit.offset(type, at), at) for at in members):
            (part, member), size = members[at], explicit.member_size(type, at)
            alignment = member.alignment
            if isinstance(part, VectorLikeType):  # it must not straddle a multiple of 16 needlessly
                alignment = 16 if offset % 16 + size > 16 else _scalar_size(part.component_type)
            matrix_stride = type.get_decoration(Decoration.MatrixStride, member=at) or 0
            if offset < end or offset % alignment or matrix_stride % alignment:
                return False
            is_padded = part.is_struct or part.is_array or part.is_matrix
            end = round_up(offset + size, alignment) if is_padded else offset + size
    return True
