"""Vulkan's formats for texels and vertices, and converting arrays to and from them."""

import re
from functools import cache
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.text import plain

Dtype = numpy.dtype[Any]

_KINDS = {"UNORM": "u", "SRGB": "u", "UINT": "u", "SNORM": "i", "SINT": "i", "SFLOAT": "f", "UFLOAT": "u"}


@attrs.frozen
class Format:
    name: str
    dtype: Dtype
    """Of one channel. A packed format counts as one channel of unsigned integers."""
    channels: int
    seen_as: str
    """What a shader reads from it: `float`, `int` or `uint`."""
    is_packed: bool


@cache
def format_named(name: str) -> Format:
    """From a name such as R8G8B8A8_UNORM, with or without VK_FORMAT_."""
    short = name.upper().removeprefix("VK_FORMAT_")
    parts = re.fullmatch(rf"((?:[RGBADE]\d\d?)+)_({'|'.join(_KINDS)})(?:_PACK(16|32))?", short)
    widths = re.findall(r"\d+", parts[1]) if parts else []
    if not parts or not (parts[3] or (set(widths) in ({"8"}, {"16"}, {"32"}, {"64"}) and short[-9:] != "8_SFLOAT")):
        raise UsageError(f"'{plain(name)}' is not an uncompressed Vulkan format, such as R8G8B8A8_SRGB")
    seen_as = {"UINT": "uint", "SINT": "int"}.get(parts[2], "float")
    if parts[3]:
        return Format(short, numpy.dtype(f"<u{int(parts[3]) // 8}"), 1, seen_as, True)
    return Format(short, numpy.dtype(f"<{_KINDS[parts[2]]}{int(widths[0]) // 8}"), len(widths), seen_as, False)


def plain_format(dtype: Dtype, channels: int, seen_as: str) -> Format:
    """The format whose channels, in the order RGBA, are of this dtype."""
    numeric = {"u": "UNORM", "i": "SNORM", "f": "SFLOAT"}[dtype.kind] if seen_as == "float" else f"{seen_as[0]}INT"
    channel_names = "".join(f"{channel}{8 * dtype.itemsize}" for channel in "RGBA"[:channels])
    return format_named(f"{channel_names}_{numeric.upper().replace('IINT', 'SINT')}")


def is_normalized(dtype: Dtype) -> bool:
    """Whether these integers stand for fractions where a shader sees floats: 255 in a uint8 is 1.0."""
    return dtype.kind in "ui" and dtype.itemsize <= 2


def format_for(dtype: Dtype, channels: int, scalar: str) -> Format:
    """The format that keeps an array's numbers for a shader that reads `scalar`, such as `float32` or `uint32`.

    Three channels become four, since devices seldom have images of three.
    """
    seen_as = scalar.rstrip("0123456789")
    if seen_as == "float":
        stored = dtype if is_normalized(dtype) or dtype == numpy.float16 else numpy.dtype("f4")
    else:
        size = 8 if scalar.endswith("64") else min(dtype.itemsize, 4)
        is_alike = dtype.kind == seen_as[0] or size == 8
        stored = numpy.dtype(f"{seen_as[0]}{size if is_alike else 4}")
    return plain_format(stored, 4 if channels == 3 else channels, seen_as)


def as_fractions(array: Array) -> Array:
    if array.dtype.kind == "f":
        return array
    return numpy.maximum(array / numpy.float32(numpy.iinfo(array.dtype).max), -1)


def _from_fractions(fractions: Array, dtype: Dtype) -> Array:
    if dtype.kind == "f":
        with numpy.errstate(over="ignore"):
            return fractions.astype(dtype)
    clipped = numpy.nan_to_num(fractions.astype("f4", copy=False)).clip(-(dtype.kind == "i"), 1)
    return numpy.rint(clipped * numpy.iinfo(dtype).max).astype(dtype)  # type: ignore[no-any-return]


def checked_integers(title: str, array: Array, dtype: Dtype) -> Array:
    """The array as `dtype`, which has to hold each of its numbers."""
    limits = numpy.iinfo(dtype)
    for value in (int(array.min()), int(array.max())) if array.size else ():
        if not limits.min <= value <= limits.max:
            raise UsageError(f"{title}: {value} does not fit in {dtype.name}")
    return array.astype(dtype)


def to_format(title: str, array: Array, format: Format) -> Array:
    """The array's numbers as the format stores them."""
    given = array.dtype.newbyteorder("<")
    if given == format.dtype:
        return array.astype(given, copy=False)
    if not format.is_packed and format.seen_as == "float" and (given.kind == "f" or is_normalized(given)):
        return _from_fractions(as_fractions(array), format.dtype)
    if not format.is_packed and format.seen_as != "float" and given.kind in "uib":
        return checked_integers(title, array, format.dtype)
    wanted = "its bits as " + format.dtype.name if format.is_packed else "integers"
    wanted = "floats, or fractions as uint8 or uint16" if format.seen_as == "float" and not format.is_packed else wanted
    raise UsageError(f"{title} has the format {format.name}, so it takes {wanted}, not {array.dtype.name}")


def from_format(stored: Array, format: Format, dtype: Dtype) -> Array:
    """The reverse of `to_format`, as a new array."""
    if format.seen_as == "float" and dtype.newbyteorder("<") != format.dtype:
        return _from_fractions(as_fractions(stored), dtype)
    return stored.astype(dtype)
