"""The buffers, images and acceleration structures of one run, and the descriptors that refer to them."""

from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.gpu.images import ImageView, SamplerState
from spvmod.reflection import ImageTraits
from spvmod.runtime.inputs import images
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.images import Image, Sampler, Texture
from spvmod.runtime.resident import DeviceBuffer, DeviceImage


@attrs.define(eq=False)
class Buffer:
    title: str
    data: bytearray
    is_addressed: bool = False
    value: Any = None
    """What the caller gets back, once `Packer.unpack` has run."""
    resident: DeviceBuffer | None = None
    """Where this is set, the contents are on the device already and `data` is empty."""
    is_undefined: bool = False
    """Whether the caller has said that the shader must not rely on its first contents."""
    view: Array | None = None
    """Where `value` lies in `data`, if that is one array."""

    @property
    def size(self) -> int:
        return self.resident.nbytes if self.resident else len(self.data)


@attrs.define(eq=False)
class BoundImage:
    texture: Texture
    given: Any
    is_written: bool
    is_texel_buffer: bool = False
    after: list[Any] | None = None
    """The bytes of each level after the run, if it is written."""

    @property
    def resident(self) -> DeviceImage | DeviceBuffer | None:
        return self.given if isinstance(self.given, DeviceImage | DeviceBuffer) else None

    @property
    def sampler(self) -> Sampler | None:
        return self.given.sampler if isinstance(self.given, Image | DeviceImage) else None

    @property
    def value(self) -> Any:
        """What the caller gets back, in the form that it gave."""
        if self.resident:
            return self.resident
        levels = [self.texture.array_from(*item) for item in enumerate(self.after or self.texture.texels)]
        if isinstance(self.given, Image):
            return Image(*levels, format=self.given.format, sampler=self.given.sampler)
        return levels[0]


def bind_image(title: str, value: Any, traits: ImageTraits, *, is_written: bool) -> BoundImage:
    if isinstance(value, DeviceImage):
        return BoundImage(value._layout_for(title, traits), value, is_written)
    texture = images.lay_out(title, value if isinstance(value, Image) else Image(value), traits)
    return BoundImage(texture, value, is_written)


def bind_texel_buffer(title: str, value: Any, traits: ImageTraits, *, is_written: bool) -> BoundImage:
    if isinstance(value, DeviceImage):
        raise UsageError(f"{title} is a texel buffer, so keep it on the device with Device.buffer")
    if not isinstance(value, DeviceBuffer):
        return attrs.evolve(bind_image(title, value, traits, is_written=is_written), is_texel_buffer=True)
    # One element stands in for the contents, which say nothing of the format.
    texture = images.lay_out(title, Image(numpy.zeros((1, *value.shape[1:]), value.dtype)), traits)
    if texture.format.dtype != value.dtype or texture.info.level_size(0) * value.shape[0] != value.nbytes:
        raise UsageError(f"{title} has the format {texture.format.name}, and {value!r} is not laid out in it")
    return BoundImage(texture, value, is_written, is_texel_buffer=True)


@attrs.frozen
class Triangles:
    """The geometry of an acceleration structure."""

    value: Array
    vertices: bytes


@attrs.frozen
class Descriptor:
    """What one descriptor refers to."""

    content: Buffer | BoundImage | Triangles | None
    format: str | None = attrs.field(default=None, kw_only=True)
    """Of a texel buffer."""
    view: ImageView | None = attrs.field(default=None, kw_only=True)
    sampler: SamplerState | None = attrs.field(default=None, kw_only=True)


def triangles_from(title: str, value: Any) -> Triangles:
    try:
        array = numpy.array(value, dtype=getattr(value, "dtype", "f4"))
        vertices = array.astype("<f4", casting="same_kind")
    except (TypeError, ValueError):
        array = vertices = numpy.zeros(0)
    if not array.size or array.shape[-1:] != (3,) or array.size % 9:
        raise UsageError(f"{title} is an acceleration structure, so it takes triangles: floats of the shape (n, 3, 3)")
    return Triangles(array, vertices.tobytes())
