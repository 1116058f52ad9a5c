"""Reading a command's push constants by member name, without NumPy or the module."""

import itertools
import struct
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from spvmod.reflection.model.layouts import Member, levels_of

_CODES = {"int8": "b", "int16": "h", "int32": "i", "int64": "q", "float16": "e", "float32": "f", "float64": "d"}
_UNSIGNED = {1: "B", 2: "H", 4: "I", None: "Q", 8: "Q"}  # also for pointers, and the bits of other floats


@attrs.frozen
class PushField:
    """A number, vector, matrix or array of numbers in a block of push constants."""

    name: str
    """Its path, such as `lights[1].color`."""
    code: str
    """Of one number, for the `struct` module."""
    shape: tuple[int, ...]
    offsets: tuple[int, ...]
    """Of each number."""


def push_fields(members: Sequence[Member]) -> tuple[PushField, ...]:
    """Those of a block's members that the shader uses."""
    fields = []
    pending = [(member.name or str(at), member, 0) for at, member in enumerate(members)][::-1]
    while pending:
        name, member, base = pending.pop()
        if not member.used:
            continue
        levels = [(length or 0, stride or 0) for length, stride in levels_of(member)]
        offsets = {
            index: base + (member.offset or 0) + sum(at * stride for at, (_, stride) in zip(index, levels, strict=True))
            for index in itertools.product(*(range(length) for length, _ in levels))
        }
        if member.members is None:
            code = _CODES.get(member.scalar or "") or _UNSIGNED[member.scalar_size]
            fields.append(PushField(name, code, tuple(length for length, _ in levels), tuple(offsets.values())))
            continue
        pending += [
            (f"{name}{''.join(f'[{i}]' for i in index)}.{part.name or at}", part, offset)
            for index, offset in offsets.items()
            for at, part in enumerate(member.members)
        ][::-1]
    return tuple(fields)


def push_values(fields: Iterable[PushField], data: bytes) -> dict[str, Any]:
    """Numbers, and tuples of them. A field that `data` is too short for is left out."""
    values = {}
    for field in fields:
        if field.offsets and max(field.offsets) + struct.calcsize(f"<{field.code}") <= len(data):
            items: list[Any] = [struct.unpack_from(f"<{field.code}", data, offset)[0] for offset in field.offsets]
            for length in reversed(field.shape):
                items = [tuple(items[at : at + length]) for at in range(0, len(items), length)]
            values[field.name] = items[0]
    return values
