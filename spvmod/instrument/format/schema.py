"""Reading JSON into attrs classes by their annotations, with errors that say where a file is wrong."""

import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

import attrs

ADDED_LATER = {"optional": True}
"""The metadata of a field that files from earlier releases lack."""


@cache
def _field_types(kind: type) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    return {field.name: hints[field.name] for field in attrs.fields(kind)}


def read(data: Any, kind: Any, place: str) -> Any:
    """`data` as the annotation `kind`, or a ValueError. Unknown keys are ignored, so that a release may add some."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return None if data is None else read(data, arguments[0], place)
    if attrs.has(kind) and isinstance(data, dict):
        for field in attrs.fields(kind):
            if field.name not in data and field.metadata != ADDED_LATER:
                raise ValueError(f"{place} lacks `{field.name}`")
        present = {name: item for name, item in _field_types(kind).items() if name in data}
        return kind(**{name: read(data[name], item, f"{place}.{name}") for name, item in present.items()})
    if origin is tuple and isinstance(data, list) and (arguments[-1] is ... or len(data) == len(arguments)):
        kinds = [arguments[0]] * len(data) if arguments[-1] is ... else arguments
        return tuple(read(item, kinds[at], f"{place}[{at}]") for at, item in enumerate(data))
    if origin is Mapping and isinstance(data, dict):
        return {key: read(item, arguments[1], f"{place}.{key}") for key, item in data.items()}
    if (origin is Literal and data in arguments) or (type(data) is kind and (kind is not int or 0 <= data < 1 << 32)):
        return data
    raise ValueError(f"{place} cannot be {str(data)[:40]!r}")
