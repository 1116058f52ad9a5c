"""Pictures for `spvmod run` and for notebooks, read and written through Pillow."""

import io
from typing import Any

import numpy

from spvmod.errors import FileError, MissingToolError
from spvmod.runtime.inputs.block_dtypes import Array

SUFFIXES = (".png", ".jpg", ".jpeg")
_MARK = 255, 0, 255


def _pillow() -> Any:
    try:
        from PIL import Image
    except ImportError:
        raise MissingToolError("pictures need Pillow: install spvmod with its `run` extra, as spvmod[run]") from None
    return Image


def decode(path: str, data: bytes) -> Array:
    """Gray becomes (height, width), and anything else (height, width, 4). The top row comes first."""
    pillow = _pillow()
    try:
        with pillow.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as picture:
            if picture.mode.startswith("I"):  # 16-bit gray
                return numpy.array(picture).astype("uint16")
            is_gray = picture.mode in ("1", "L") and "transparency" not in picture.info
            return numpy.array(picture.convert("L" if is_gray else "RGBA"))
    except Exception as error:  # Pillow lets through whatever its decoders raise
        reason = "" if isinstance(error, pillow.UnidentifiedImageError) else f": {error}"
        raise FileError(f"{path} is not a PNG or JPEG picture that can be read{reason}") from None


def is_picture(array: Array) -> bool:
    is_flat = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    return is_flat and (array.dtype.kind == "f" or array.dtype.name in ("uint8", "uint16"))


def _as_bytes(array: Array) -> Array:
    """(height, width, channels) of uint8, where 255 is 1.0. A NaN shows as 0."""
    fractions = array if array.dtype.kind == "f" else array / numpy.iinfo(array.dtype).max
    rounded: Array = numpy.rint(numpy.nan_to_num(fractions.astype("f4")).clip(0, 1) * 255).astype("uint8")
    return rounded.reshape(*array.shape[:2], -1)


def _png(pixels: Array) -> bytes:
    _pillow().fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def encode(array: Array) -> bytes:
    """As a PNG. An alpha that is zero everywhere is left out, since nothing could be seen."""
    pixels = _as_bytes(array)
    if pixels.shape[2] == 1:
        return _png(pixels[:, :, 0])
    if pixels.shape[2] == 2:
        pixels = numpy.pad(pixels, ((0, 0), (0, 0), (0, 1)))
    return _png(pixels if pixels[:, :, 3:].any() else pixels[:, :, :3])


def encode_faults(faulty: Array, color: Any) -> bytes:
    """A PNG with the faulty pixels in magenta, over the picture in dim gray."""
    pixels = numpy.zeros((*faulty.shape, 3), "uint8")
    if color is not None and is_picture(color):
        pixels[...] = _as_bytes(color)[:, :, :3].mean(axis=2, keepdims=True) // 2
    pixels[faulty] = _MARK
    return _png(pixels)
