"""Images and samplers as the caller gives them, and as they are laid out for what a shader declares."""

import math
from typing import Any, get_args

import attrs
import numpy

from spvmod.errors import LimitError, UsageError
from spvmod.gpu.images import CompareOp, ImageView, SamplerState
from spvmod.reflection import ImageTraits
from spvmod.runtime.inputs import formats
from spvmod.runtime.inputs.block_dtypes import MAX_BUFFER_BYTES, Array
from spvmod.runtime.inputs.formats import Dtype, Format
from spvmod.runtime.inputs.member_values import Pattern
from spvmod.runtime.process.protocol import ImageInfo

_CHOICES: dict[str, tuple[str | None, ...]] = {
    "filter": ("nearest", "linear"),
    "address": ("clamp_to_edge", "repeat", "mirrored_repeat", "clamp_to_border"),
    "border": ("transparent_black", "opaque_black", "opaque_white"),
    "compare": (None, *get_args(CompareOp)),
}
# The axes of an array for each kind of image, without the layers of an arrayed one and the channels.
_AXES = {
    "buffer": ("length",),
    "1d": ("width",),
    "2d": ("height", "width"),
    "subpass_data": ("height", "width"),
    "3d": ("depth", "height", "width"),
    "cube": ("6 faces", "height", "width"),
}


@attrs.frozen
class Sampler:
    """How an image is sampled. The values are Vulkan's names, in lower case."""

    filter: str = "nearest"
    """`nearest` or `linear`, between texels and between mip levels."""
    address: str = "clamp_to_edge"
    """Outside 0 to 1: `clamp_to_edge`, `repeat`, `mirrored_repeat` or `clamp_to_border`."""
    border: str = attrs.field(default="transparent_black", kw_only=True)
    """`transparent_black`, `opaque_black` or `opaque_white`."""
    compare: str | None = attrs.field(default=None, kw_only=True)
    """For a shadow sampler, such as `less`. By default `less_or_equal`."""

    def __attrs_post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise UsageError(f"a sampler's {name} is one of {', '.join(filter(None, choices))}, not {value!r}")


def sampler_state(given: Sampler | None, *, compares: bool, is_integer: bool) -> SamplerState:
    sampler: Any = given or Sampler()
    return SamplerState(
        mag_filter=sampler.filter,
        min_filter=sampler.filter,
        mipmap_mode=sampler.filter,
        address_modes=(sampler.address,) * 3,
        compare_op=(sampler.compare or "less_or_equal") if compares else None,
        border_color=("int_" if is_integer else "float_") + sampler.border,
    )


class Image:
    """An image with mip levels, a format or a sampler of its own. Without any of those, an array will do.

    Each level is half the size of the one before, rounded down. `format` is Vulkan's name, such as `R8G8B8A8_SRGB`.
    """

    levels: tuple[Array, ...]
    format: str | None
    sampler: Sampler | None

    def __init__(self, *levels: Any, format: str | None = None, sampler: Sampler | None = None) -> None:
        if not levels:
            raise UsageError("an Image needs at least one level")
        if not isinstance(sampler, Sampler | None) or not isinstance(format, str | None):
            raise UsageError("an Image takes the name of a format, and a runtime.Sampler")
        self.levels, self.format, self.sampler = levels, format, sampler

    def __repr__(self) -> str:
        levels = ", ".join(
            f"{getattr(item, 'dtype', '')}{list(getattr(item, 'shape', None) or ())}" for item in self.levels
        )
        return f"<Image {levels}{f' as {self.format}' if self.format else ''}>"


@attrs.frozen
class ArrayForm:
    dtype: Dtype
    shape: tuple[int, ...]


@attrs.define(eq=False)
class Texture:
    """An image or texel buffer as the device holds it, with the way back to the caller's arrays."""

    info: ImageInfo
    format: Format
    forms: list[ArrayForm]
    """Of each level as it was given."""
    axes: int
    """How many axes of those come before the channels."""
    texels: list[Array]
    """Each level's contents. Empty where the image starts cleared, or is on the device already."""

    def array_from(self, level: int, data: Any) -> Array:
        """A new array like the one that was given, from a level's bytes."""
        dtype, shape = self.forms[level].dtype, self.forms[level].shape
        stored = numpy.frombuffer(data, self.format.dtype).reshape(*shape[: self.axes], self.format.channels)
        return formats.from_format(stored[..., : math.prod(shape[self.axes :])], self.format, dtype).reshape(shape)


def whole_view(traits: ImageTraits) -> ImageView:
    type: Any = ("2d" if traits.dim == "subpass_data" else traits.dim) + "_array" * traits.arrayed
    return ImageView(type=type)


def _axes(title: str, traits: ImageTraits) -> tuple[str, ...]:
    if traits.multisampled or traits.dim not in _AXES:
        kind = "multisampled" if traits.multisampled else traits.dim
        raise UsageError(f"{title} is a {kind} image, and no array can be copied into one of those")
    if traits.dim == "cube" and traits.arrayed:
        return "6 faces for each cube", "height", "width"
    return ("layers",) * traits.arrayed + _AXES[traits.dim]


def _from_pattern(title: str, pattern: Pattern, axes: tuple[str, ...], format: Format) -> Array:
    shape = pattern.shape or ()
    if len(shape) != len(axes):
        raise UsageError(
            f"{title} needs its size, as in zeros:{'x'.join(['6' if '6' in axis else '8' for axis in axes[::-1]])}"
        )
    shape = (*shape, format.channels) if format.channels > 1 else shape
    if math.prod(shape) * format.dtype.itemsize > MAX_BUFFER_BYTES:
        raise LimitError(f"{title} would take more than the {MAX_BUFFER_BYTES:,} bytes that an image can have")
    dtype = numpy.dtype("f4") if format.seen_as == "float" and not format.is_packed else format.dtype
    return pattern.make(math.prod(shape), dtype).reshape(shape) if pattern.make else numpy.zeros(shape, dtype)


def _as_array(title: str, level: Any, axes: tuple[str, ...]) -> Array:
    if not isinstance(level, numpy.ndarray) or level.dtype.kind not in "fuib":
        given = f"one of {level.dtype.name}" if isinstance(level, numpy.ndarray) else type(level).__name__
        raise UsageError(f"{title} takes a NumPy array of numbers or a runtime.Image, not {given}")
    has_channels = level.ndim == len(axes) + 1 and level.shape[-1] <= 4
    if not (level.ndim == len(axes) or has_channels) or not level.size:
        names = ", ".join(axes)
        raise UsageError(f"{title} takes the shape ({names}) or ({names}, 1 to 4 channels), not {level.shape}")
    return level


def _choose_format(traits: ImageTraits, stated: str | None, dtype: Dtype, channels: int) -> Format:
    if name := stated or traits.format:
        return formats.format_named(name)
    if traits.depth and channels == 1 and traits.dim not in ("buffer", "3d"):
        return formats.format_named("D16_UNORM" if dtype == numpy.uint16 else "D32_SFLOAT")
    return formats.format_for(dtype, channels, traits.sampled_type)


def _geometry(title: str, traits: ImageTraits, shape: tuple[int, ...]) -> tuple[int, tuple[int, int, int], int]:
    """The number of dimensions, the extent and the number of layers."""
    has_layers = traits.arrayed or traits.dim == "cube"
    layers, lengths = (shape[0], shape[1:]) if has_layers else (1, shape)
    width, height, depth = (*lengths[::-1], 1, 1)[:3]
    if traits.dim == "cube" and (width != height or layers % 6 or (layers > 6 and not traits.arrayed)):
        raise UsageError(f"{title} is a cube, so it takes six square faces, not the shape {shape}")
    return len(lengths), (width, height, depth), layers


def check_fit(title: str, texture: Texture, traits: ImageTraits) -> None:
    """Raise unless a shader with this declaration may be given the texture."""
    axes, format = _axes(title, traits), texture.format
    if traits.format not in (None, format.name):
        raise UsageError(f"{title} is declared with the format {traits.format}, and its image has {format.name}")
    if not traits.sampled_type.startswith(format.seen_as):
        raise UsageError(f"{title} holds {traits.sampled_type}, and the format {format.name} does not")
    shape = texture.forms[0].shape[: texture.axes]
    if len(axes) != texture.axes or _geometry(title, traits, shape)[0] != texture.info.dimensions:
        raise UsageError(f"{title} takes ({', '.join(axes)}), and its image was first used as one of another kind")


def lay_out(title: str, image: Image, traits: ImageTraits) -> Texture:
    """The format is the image's own, or else the declared one, or else that of the array's dtype and channels."""
    axes = _axes(title, traits)
    levels = list(image.levels)
    if isinstance(levels[0], Pattern):
        usual = numpy.dtype("u4" if "uint" in traits.sampled_type else "i4" if "int" in traits.sampled_type else "f4")
        format = _choose_format(traits, image.format, usual, 1 if traits.depth else 4)
        levels[0] = _from_pattern(title, levels[0], axes, format)
    arrays = [_as_array(title, level, axes) for level in levels]
    first = arrays[0]
    channels = math.prod(first.shape[len(axes) :])
    format = _choose_format(traits, image.format, first.dtype.newbyteorder("<"), channels)
    if channels != format.channels and (channels, format.channels) != (3, 4):
        raise UsageError(
            f"{title} has the format {format.name}, with {format.channels} channel(s), and was given {first.shape}"
        )
    dimensions, extent, layers = _geometry(title, traits, first.shape[: len(axes)])
    info = ImageInfo(
        title=title, format=format.name, dimensions=dimensions, extent=extent, layers=layers, levels=len(arrays)
    )
    if len(arrays) > (1 if traits.dim in ("buffer", "subpass_data") else max(info.extent).bit_length()):
        raise UsageError(f"{title} cannot have {len(arrays)} mip levels")
    texture = Texture(info, format, [ArrayForm(item.dtype, item.shape) for item in arrays], len(axes), [])
    check_fit(title, texture, traits)
    for level, array in enumerate(arrays):
        lengths = info.extent_of(level)[: info.dimensions][::-1]
        wanted = (*first.shape[: len(axes) - info.dimensions], *lengths, *first.shape[len(axes) :])
        if array.shape != wanted:
            raise UsageError(f"level {level} of {title} takes the shape {wanted}, and was given {array.shape}")
        texture.texels.append(_texels(formats.to_format(title, array, format), channels, format))
    return texture


def _texels(stored: Array, channels: int, format: Format) -> Array:
    if channels == format.channels:
        return numpy.ascontiguousarray(stored)
    is_fraction = format.seen_as == "float" and format.dtype.kind != "f"
    opaque = numpy.full((*stored.shape[:-1], 1), numpy.iinfo(format.dtype).max if is_fraction else 1, format.dtype)
    return numpy.ascontiguousarray(numpy.concatenate([stored, opaque], axis=-1))
