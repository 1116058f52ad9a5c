"""C structs whose bytes lie exactly as a shader's blocks do.

Every gap is a padding member, so the compiler adds none. Vectors and matrices are arrays of scalars, which ask for no
more alignment than Vulkan's loosest layout gives. Where even that does not hold, such as in a struct of a double and
a float that takes 12 bytes, the struct is packed. Static assertions let the compiler confirm each offset and size.
"""

from collections.abc import Sequence
from math import gcd

import attrs

from spvmod.reflection.headers.identifiers import Scope, comment, identifier, words_of
from spvmod.reflection.model.layouts import Member
from spvmod.reflection.model.vocabulary import with_dims

ASSERT = "SPVMOD_STATIC_ASSERT"
# Vulkan's offsets and buffer ranges are 32-bit numbers, so nothing larger can be bound.
_MAX_SIZE = 1 << 32


@attrs.frozen
class CType:
    name: str
    size: int
    alignment: int
    dims: tuple[int, ...] = ()

    def declare(self, name: str) -> str:
        return f"{self.name} {name}" + "".join(f"[{length}]" for length in self.dims)

    def times(self, length: int) -> "CType":
        return attrs.evolve(self, size=self.size * length, dims=(length, *self.dims))


@attrs.frozen
class _Field:
    name: str
    offset: int
    type: CType
    remark: str = ""


_BYTE = CType("uint8_t", 1, 1)


class Structs:
    """Collects definitions in `lines`, each before its first use. A struct that is needed again is defined once."""

    def __init__(self, prefix: str, scope: Scope, lines: list[str]) -> None:
        self._prefix, self._scope, self._lines = prefix, scope, lines
        self._defined: dict[object, CType] = {}

    def struct(self, name: str | None, members: Sequence[Member], size: int | None = None) -> CType | None:
        """The C type of a struct, padded to `size` if that is given. None if it is empty, which C does not allow."""
        placed = sorted(
            ((member.offset, at, member) for at, member in enumerate(members) if member.offset is not None),
            key=lambda item: item[:2],
        )
        names, fields = Scope(), []
        for position, (offset, at, member) in enumerate(placed):
            if not member.size or offset + member.size > _MAX_SIZE:
                continue
            limit = placed[position + 1][0] if position + 1 < len(placed) else size
            room = member.size if limit is None else min(member.size, limit - offset)
            type, remark = self.array(member, 0), _remark(member)
            if type is None or type.size > room:
                # HLSL's and the scalar layout let the next member start in the padding of an array's last element.
                unit = _scalar(member) or _BYTE
                unit = _BYTE if room % unit.size else unit
                type, remark = (
                    unit.times(room // unit.size),
                    f"{_spelled(member)}; flat, since no C type has this layout",
                )
            if room > 0:
                fields.append(_Field(names.claim(self._member_name(member, at)), offset, type, remark))
        size = size or max((field.offset + field.type.size for field in fields), default=0)
        return self._define(words_of(name, "struct"), fields, size) if 0 < size <= _MAX_SIZE else None

    def array(self, member: Member, skipped: int) -> CType | None:
        """The C type of a member without its outermost `skipped` array levels, padded to the stride of the last."""
        levels = list(zip(member.dims, member.array_strides, strict=True))
        if any(not stride for _, stride in levels) or any(not length for length, _ in levels[skipped:]):
            return None
        if member.members is None:
            type = _numbers(member)
        else:
            type = self.struct(_struct_name(member), member.members, levels[-1][1] if levels else member.size)
        for depth, (length, stride) in reversed(list(enumerate(levels))):
            if type is None or stride is None or type.size > stride:
                return None
            if type.size < stride:
                name = words_of(with_dims(type.name.removeprefix(f"{self._prefix}_"), type.dims), "element")
                type = self._define(f"{name}_stride{stride}", [_Field("value", 0, type)], stride)
            if depth >= skipped and length:
                type = type.times(length)
        return type

    def _member_name(self, member: Member, at: int) -> str:
        name = identifier(member.name, f"member{at}")
        # The header's own types and macros never end in an underscore, so a member that does cannot hide one.
        is_like_ours = name.upper().startswith((f"{self._prefix.upper()}_", "SPVMOD_"))
        return name.rstrip("_") + "_" if is_like_ours else name

    def _define(self, name: str, fields: Sequence[_Field], size: int) -> CType:
        key = name, tuple(fields), size
        if key in self._defined:
            return self._defined[key]
        name = self._scope.claim(f"{self._prefix}_{name}")
        natural = max((field.type.alignment for field in fields), default=1)
        misplaced = [field.offset for field in fields if field.offset % field.type.alignment]
        alignment = gcd(natural, size, *misplaced)
        lines, end = [f"typedef struct {name} {{"], 0
        for field in fields:
            lines += _padding(end, field.offset)
            lines.append(f"    {field.type.declare(field.name)};" + f" {comment(field.remark)}" * bool(field.remark))
            end = field.offset + field.type.size
        lines += [*_padding(end, size), f"}} {name};"]
        if alignment < natural:
            lines = [f"#pragma pack(push, {alignment})", *lines, "#pragma pack(pop)"]
        lines.append(f"{ASSERT}(sizeof({name}) == {size});")
        lines += [f"{ASSERT}(offsetof({name}, {field.name}) == {field.offset});" for field in fields]
        self._lines += ["", *lines]
        return self._defined.setdefault(key, CType(name, size, alignment))


def _padding(start: int, end: int) -> list[str]:
    # No other member's name starts with an underscore.
    return [f"    uint8_t _pad{start}[{end - start}];"] if end > start else []


def _struct_name(member: Member) -> str | None:
    """None where the module gives no name, since reflection's stand-in holds an id, which any edit may change."""
    return None if member.type_name.startswith("struct %") else member.type_name


def _scalar(member: Member) -> CType | None:
    """A pointer is its address, and a float that C lacks is its bits."""
    if member.pointer_to is not None:
        return CType("uint64_t", 8, 8)
    size = member.scalar_size
    if size not in (1, 2, 4, 8):
        return None
    name = f"{'' if str(member.scalar).startswith('int') else 'u'}int{8 * size}_t"
    return CType({"float32": "float", "float64": "double"}.get(str(member.scalar), name), size, size)


def _numbers(member: Member) -> CType | None:
    """A scalar, vector, matrix or pointer. A matrix's columns, or rows, are as long as its stride makes them."""
    if (type := _scalar(member)) is None:
        return None
    if member.columns and member.rows:
        if not member.matrix_stride or member.matrix_stride % type.size:
            return None
        return type.times(member.matrix_stride // type.size).times(member.rows if member.row_major else member.columns)
    return type.times(member.components) if member.components else type


def _spelled(member: Member) -> str:
    strides = f", stride {member.array_stride}" if member.dims else ""
    if member.columns:
        strides += f", {'row' if member.row_major else 'column'} stride {member.matrix_stride}"
    return with_dims(member.type_name, member.dims) + strides


def _remark(member: Member) -> str:
    """What the C type does not show."""
    if member.columns:
        return f"{member.type_name}, indexed {'[row][column]' if member.row_major else '[column][row]'}"
    if member.pointer_to is not None:
        return f"device address of {member.pointer_to}"
    is_bits = "float" in str(member.scalar) and member.scalar not in ("float32", "float64")
    return f"the bits of {member.type_name}" if is_bits else ""
