"""The layout of a struct in memory, and the questions that a host asks of it."""

import re
from typing import Any

import attrs

from spvmod.errors import LayoutError, NotFoundError, UsageError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import StructType
from spvmod.text import listing


@attrs.frozen
class Member:
    """A member of a struct. An offset, size or stride that the module does not decide is None."""

    name: str | None
    offset: int | None
    """From the start of the struct that holds it."""
    size: int | None
    """0 for a runtime array."""
    used: bool
    type_name: str
    """For people, without the array levels: `float32x4`, `Light`, `pointer to Node`."""
    scalar: str | None
    """What it is made of, such as `float16`. None for structs, pointers and descriptors."""
    components: int | None
    """Of a vector."""
    dims: tuple[int | None, ...]
    """Array lengths, outermost first. None is unbounded."""
    array_strides: tuple[int | None, ...]
    columns: int | None
    rows: int | None
    matrix_stride: int | None
    row_major: bool | None
    pointer_to: str | None
    """The name of a pointee; or a description, where it points to anything but a struct."""
    pointer_stride: int | None
    qualifiers: tuple[str, ...]
    declaration: Type
    members: "tuple[Member, ...] | None"
    """Of a struct, or an array of them."""

    @property
    def array_stride(self) -> int | None:
        """The outermost stride."""
        return self.array_strides[0] if self.array_strides else None

    @property
    def scalar_size(self) -> int | None:
        """The bytes of one `scalar`."""
        width = re.search("[0-9]+", self.scalar or "")
        return (int(width[0]) + 7) // 8 if width else None

    def __repr__(self) -> str:
        dims = "".join(f"[{length or ''}]" for length in self.dims)
        return f"<Member {self.name!r}: {self.type_name + dims!r} at {self.offset}, size {self.size}, used={self.used}>"


@attrs.frozen
class Layout:
    """A struct with explicit offsets: a buffer's block, a push-constant block, or what a device pointer points to."""

    name: str | None
    size: int | None
    """The end of the highest member, not rounded up, with no elements in a trailing runtime array."""
    runtime_stride: int | None
    members: tuple[Member, ...]
    declaration: StructType

    def member(self, path: str) -> Member:
        """The member that a path such as `lights[3].color` ends in. An unnamed member answers to its number."""
        return _follow(self, path)[-1][0]

    def offset_of(self, path: str) -> int:
        """Where a path starts, in bytes. It may index arrays, then a matrix's column, then a vector's component."""
        offset = 0
        steps = _follow(self, path)
        for position, (member, indices) in enumerate(steps, 1):
            if position < len(steps) and len(indices) != len(member.dims):
                raise NotFoundError(f"in {path!r}, {member.name} takes {len(member.dims)} indices")
            levels = levels_of(member)
            if len(indices) > len(levels):
                raise NotFoundError(f"in {path!r}, {member.name} takes at most {len(levels)} indices")
            offset += _known(member.offset, member)
            for index, (length, stride) in zip(indices, levels, strict=False):
                if length is not None and index >= length:
                    raise NotFoundError(f"in {path!r}, the index {index} is past the length of {length}")
                offset += index * _known(stride, member)
        return offset

    def size_for(self, count: int) -> int:
        """The bytes that hold the struct with `count` elements in its trailing runtime array."""
        if count < 0 or (count and self.runtime_stride is None):
            raise UsageError(f"{self.name or 'the struct'} has no runtime array that can hold {count} elements")
        return _known(self.size, self) + count * (self.runtime_stride or 0)

    def dtype(self, count: int = 0) -> Any:
        """The structured NumPy dtype, with `count` elements in a trailing runtime array.

        An array element or matrix vector that has padding after it is a record with the one field `value`. Matrices
        are indexed as they lie in memory. Pointers are uint64, and floats that NumPy lacks are their bits.
        """
        try:
            import numpy
        except ImportError:
            raise UsageError("a dtype needs NumPy: pip install numpy") from None
        try:
            return _struct_dtype(numpy, self.members, self.size_for(count), count)
        except (ValueError, TypeError, OverflowError) as error:
            raise LayoutError(f"NumPy cannot describe {self.name or 'the struct'}: {error}") from None


def _known(value: int | None, owner: Member | Layout) -> int:
    if value is None:
        raise LayoutError(f"the module does not decide the layout of {owner.name or owner.declaration.spelling}")
    return value


def _follow(layout: Layout, path: str) -> list[tuple[Member, list[int]]]:
    steps = []
    members = layout.members
    rest = path
    while True:
        names = [member.name or str(at) for at, member in enumerate(members)]
        # A name may hold dots itself, so take the longest one that fits.
        fitting = [
            name for name in names if rest.startswith(name) and rest[len(name) : len(name) + 1] in ("", ".", "[")
        ]
        name = max(fitting, key=len, default="")
        parts = re.fullmatch(r"(?s)((?:\[[0-9]{1,20}\])*)(?:\.(.+))?", rest[len(name) :])
        if not name or parts is None:
            raise NotFoundError(f"no member answers to {rest!r}; there are: {listing(names)}")
        member = members[names.index(name)]
        steps.append((member, [int(index) for index in re.findall("[0-9]+", parts[1])]))
        if parts[2] is None:
            return steps
        members, rest = member.members or (), parts[2]


def levels_of(member: Member) -> list[tuple[int | None, int | None]]:
    """The length and stride of everything that an index can select."""
    levels = list(zip(member.dims, member.array_strides, strict=True))
    scalar = member.scalar_size
    if member.columns:
        column, row = (scalar, member.matrix_stride) if member.row_major else (member.matrix_stride, scalar)
        return [*levels, (member.columns, column), (member.rows, row)]
    return [*levels, (member.components, scalar)] if member.components else levels


def _struct_dtype(numpy: Any, members: tuple[Member, ...], size: int, count: int) -> Any:
    fields: dict[str, Any] = {}
    offsets = []
    for at, member in enumerate(members):
        levels = list(zip(member.dims, member.array_strides, strict=True))
        if member.members is not None:
            element = _struct_dtype(numpy, member.members, (levels[-1][1] or 0) if levels else 0, count)
        else:
            element = numpy.dtype(_scalar_code(member))
        if member.columns:
            outer, inner = (member.rows, member.columns) if member.row_major else (member.columns, member.rows)
            element = numpy.dtype((element, (inner,)))
            levels.append((outer, member.matrix_stride))
        elif member.components:
            element = numpy.dtype((element, (member.components,)))
        for length, stride in reversed(levels):
            if _known(stride, member) != element.itemsize:
                element = numpy.dtype({"names": ["value"], "formats": [element], "itemsize": stride})
            element = numpy.dtype((element.base, (count if length is None else length, *element.shape)))
        fields[member.name if member.name and member.name not in fields else str(at)] = element
        offsets.append(_known(member.offset, member))
        size = max(size, offsets[-1] + element.itemsize)
    return numpy.dtype({"names": list(fields), "formats": list(fields.values()), "offsets": offsets, "itemsize": size})


def _scalar_code(member: Member) -> str:
    if member.pointer_to is not None:
        return "<u8"
    size = _known(member.scalar_size, member)
    if member.scalar in ("float16", "float32", "float64"):
        return f"<f{size}"
    return f"<{'i' if str(member.scalar).startswith('int') else 'u'}{size}"
