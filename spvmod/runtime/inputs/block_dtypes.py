"""A block's members as NumPy sees them, and whether an array's bytes suit a block."""

from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import NumberType, types_within, without_arrays
from spvmod.reflection.model.layouts import Layout, Member, levels_of
from spvmod.text import listing

Array = numpy.ndarray[Any, Any]

# A descriptor's range is a 32-bit number.
MAX_BUFFER_BYTES = (1 << 32) - 1


def element_type(member: Member) -> Type:
    """The member's type without its array levels."""
    return without_arrays(member.declaration)


def is_open(member: Member) -> bool:
    """Whether it is a runtime array."""
    return member.dims[:1] == (None,)


def dtype_of(scalar: Type) -> numpy.dtype[Any]:
    """A pointer is a uint64. A float that NumPy lacks, such as bfloat16, is an unsigned integer that holds its bits."""
    if not isinstance(scalar, NumberType):
        return numpy.dtype("<u8")
    number = scalar.format
    kind = "f" if number.floating and number.encoding is None else "i" if number.signed else "u"
    return numpy.dtype(f"<{kind}{number.width // 8}")


def holding(member: Member) -> Layout:
    """The layout of a block that has just this member."""
    stride = member.array_stride if is_open(member) else None
    return Layout(member.name, member.size, stride, (member,), member.declaration)  # type: ignore[arg-type]


def view(member: Member, data: bytearray, start: int, count: int) -> Array:
    """A member where it lies in `data`, with `count` elements if it is a runtime array.

    Numbers are indexed as the shader indexes them, whatever the padding and the matrix order. Structs are records.
    """
    if member.members is not None:
        dtype = holding(attrs.evolve(member, name="all", offset=0)).dtype(count)
        missing = start + dtype.itemsize - len(data)  # the buffer may end before the padding of its last struct does
        return numpy.ndarray((), dtype, data + bytes(missing) if missing > 0 else data, start)["all"]
    dtype = dtype_of(element_type(member).scalar_type)
    shape, strides = geometry(member, count)
    return numpy.ndarray(shape, dtype, data, start, strides) if all(shape) else numpy.empty(shape, dtype)


def geometry(member: Member, count: int) -> tuple[list[int], list[int]]:
    """The shape and strides of a member that holds no struct."""
    levels = levels_of(member)
    return [count if length is None else length for length, _ in levels], [stride or 0 for _, stride in levels]


def needs_padding(layout: Layout, array: Array) -> bool:
    """Whether the array has the shape of the block's only member but lacks its padding, as (n, 3) does for vec3[]."""
    member = layout.members[0] if len(layout.members) == 1 else None
    if member is None or member.members is not None or member.pointer_to is not None or not array.ndim:
        return False
    count = len(array) if is_open(member) else 0
    if array.nbytes == layout.size_for(count):
        return False
    return array.dtype == dtype_of(element_type(member).scalar_type) and [*array.shape] == geometry(member, count)[0]


def is_short(layout: Layout, array: Any) -> bool:
    """Whether an array or a DeviceBuffer, taken as bytes, ends before the block does."""
    is_converted = isinstance(array, numpy.ndarray) and (array.dtype.names or needs_padding(layout, array))
    return bool(array.nbytes < layout.size_for(0) and not is_converted)


def check_dtype(title: str, dtype: numpy.dtype[Any], type: Type) -> str | None:
    """Raise unless `type` holds numbers of this dtype. Returns a note where they are taken as bits."""
    given = dtype.newbyteorder("<")
    if given.kind == "V" or given == numpy.uint8:
        return None
    held = [dtype_of(item) for item in types_within(type) if isinstance(item, NumberType) or item.is_pointer]
    if any(
        given.itemsize == item.itemsize and (given == item or {given.kind, item.kind} <= {"i", "u"}) for item in held
    ):
        return None
    if given.kind == "c" and numpy.dtype(f"<f{given.itemsize // 2}") in held:
        return None
    names = listing(item.name for item in held)
    if given == numpy.uint32:
        return f"{title} holds {names}, so the uint32 values given for it are taken as bits"
    target = next((item.name for item in held if item.itemsize == given.itemsize), "uint8")
    raise UsageError(
        f"{title} holds {names}, not {dtype.name}. Convert the numbers with astype; or, if the shader reinterprets "
        f"their bits, keep those with view('{target}')"
    )


def check_size(title: str, size: int, layout: Layout, *, whole_elements: bool = True) -> None:
    fixed, stride = layout.size_for(0), layout.runtime_stride
    if size < fixed:
        raise UsageError(f"{title} takes at least {fixed:,} bytes, and was given {size:,}")
    if whole_elements and stride and (size - fixed) % stride:
        head = f"{fixed:,} bytes and then " if fixed else ""
        raise UsageError(f"{title} takes {head}whole elements of {stride:,} bytes, and was given {size:,} bytes")
