"""Reading the values that a caller gives for a block's members."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.reflection.model.layouts import Member
from spvmod.runtime.inputs import block_dtypes
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.text import listing


@attrs.frozen
class Pattern:
    """A value such as the command line's `iota:16`, which takes the type and shape of whatever it is given for."""

    length: int | None
    """How many elements a runtime array gets."""
    make: Callable[[int, numpy.dtype[Any]], Array] | None = None
    """Makes the numbers, given how many are wanted and their dtype. Without it they are zeros."""
    shape: tuple[int, ...] | None = None
    """For an image: the shape of its array, without the channels."""


OMITTED = Pattern(0)


def member_keys(parts: tuple[Member, ...]) -> list[str]:
    """The key by which a caller gives each member: its name, or its number if it has no name or shares one."""
    keys: dict[str, None] = {}
    for at, member in enumerate(parts):
        keys[member.name if member.name and member.name not in keys else str(at)] = None
    return list(keys)


def member_names(parts: tuple[Member, ...]) -> str:
    return listing(member_keys(parts))


def by_member(title: str, values: Any, parts: tuple[Member, ...], is_strict: bool) -> list[Any]:
    """A value for each member, in order."""
    if isinstance(values, Pattern):
        closed = attrs.evolve(values, length=None)
        return [OMITTED if item.pointer_to else values if block_dtypes.is_open(item) else closed for item in parts]
    if not isinstance(values, Mapping):
        raise UsageError(f"{title} takes values by member name: {member_names(parts)}")
    keys = dict(zip(member_keys(parts), parts, strict=True))
    given = {str(key): value for key, value in values.items()}
    if unknown := [key for key in given if key not in keys]:
        raise UsageError(f"there is no member {listing(unknown)} in {title}; there are: {member_names(parts)}")
    missing = [
        key
        for key, item in keys.items()
        if key not in given and item.used and (is_strict or block_dtypes.is_open(item))
    ]
    if missing:
        described = listing(f"{key} ({keys[key].type_name}{'[]' * len(keys[key].dims)})" for key in missing)
        raise UsageError(f"the shader uses {described} in {title}, and no value was given")
    return [given.get(key, OMITTED) for key in keys]


def element_count(title: str, member: Member, value: Any) -> int:
    """How many elements a value gives a runtime array."""
    if isinstance(value, Pattern):
        if value.length is None:
            raise UsageError(f"{title} ends in a runtime array, so it needs a length")
        return value.length
    if member.members is not None and isinstance(value, numpy.ndarray) and value.dtype.names:
        return value.size // math.prod(length or 1 for length in member.dims[1:])
    if member.members is not None and isinstance(value, numpy.ndarray):
        return value.nbytes // (member.array_stride or 1)
    if member.members is not None or member.pointer_to is not None:
        return len(value) if isinstance(value, list | tuple) else 0
    numbers = value if isinstance(value, numpy.ndarray) else as_numbers(title, value)
    return -(-numbers.size // math.prod(block_dtypes.geometry(member, 1)[0]))


def as_numbers(title: str, value: Any) -> Array:
    """An array of Python objects, because converting to floats would round large integers."""
    try:
        numbers = numpy.array(value, dtype=object)
    except (ValueError, RuntimeError):
        numbers = None
    if numbers is None or any(isinstance(item, list | tuple | Mapping | Pattern) for item in numbers.ravel()):
        raise UsageError(f"{title} takes numbers, in rows of equal length")
    return numbers


def check_plain(title: str, array: Array) -> None:
    if array.dtype.hasobject or array.dtype.kind not in "fiucV":
        raise UsageError(f"{title} cannot hold an array of {array.dtype.name}")
