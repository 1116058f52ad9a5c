"""The form of a message, and reading and writing a run of them.

A message is a header of two 32-bit numbers, its kind and the length of its data; then a 64-bit number for each field;
then the data, padded to 8 bytes. tools/generate_layer.py makes a C struct of each class that `message` marks.
"""

import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar, dataclass_transform, get_type_hints

import attrs

Class = TypeVar("Class", bound=type)
_HEADER = struct.Struct("=II")


class Form(NamedTuple):
    kind: int
    type: type
    fields: tuple[str, ...]
    numbers: struct.Struct
    has_data: bool


FORMS: dict[int, Form] = {}
_BY_TYPE: dict[type, Form] = {}


@dataclass_transform()
def message(plain: Class) -> Class:
    """Marks a class of unsigned numbers, whose last field may be `data: bytes`."""
    made = attrs.define(plain, eq=False)
    names = [field.name for field in attrs.fields(made)]
    fields = tuple(name for name in names if name != "data")
    kind = zlib.crc32(made.__name__.encode()) >> 1  # so that the order of imports does not matter
    assert kind not in FORMS
    FORMS[kind] = _BY_TYPE[made] = Form(kind, made, fields, struct.Struct(f"={len(fields)}Q"), "data" in names)
    return made


def encode(messages: Iterable[Any]) -> bytes:
    parts = []
    for item in messages:
        form = _BY_TYPE[type(item)]
        data = item.data if form.has_data else b""
        numbers = form.numbers.pack(*[getattr(item, name) for name in form.fields])
        parts += [_HEADER.pack(form.kind, len(data)), numbers, data, bytes(-len(data) % 8)]
    return b"".join(parts)


def decode(block: bytes) -> Iterator[Any]:
    at = 0
    while at < len(block):
        kind, length = _HEADER.unpack_from(block, at)
        _, made, _, numbers, has_data = FORMS[kind]
        start = at + _HEADER.size + numbers.size
        fields = numbers.unpack_from(block, at + _HEADER.size)
        yield made(*fields, block[start : start + length]) if has_data else made(*fields)
        at = start + (length + 7 & -8)


def words_of(data: bytes) -> list[int]:
    """The data of a message that holds 64-bit numbers, such as handles."""
    return memoryview(data).cast("Q").tolist()


def text_of(data: bytes) -> str:
    return data.decode(errors="replace")


def handlers_of(owner: object, prefix: str) -> dict[type, Callable[..., Any]]:
    """Its methods whose names begin with `prefix`, by the annotated type of their parameter `event`."""
    methods = (getattr(owner, name) for name in dir(type(owner)) if name.startswith(prefix))
    return {get_type_hints(method)["event"]: method for method in methods}
