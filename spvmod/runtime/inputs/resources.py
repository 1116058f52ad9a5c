"""The buffers, images and acceleration structures of one run, and the descriptors that refer to them."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Protocol

import attrs
import numpy

from spvmod.command import Command
from spvmod.errors import UsageError
from spvmod.gpu.images import ImageView, SamplerState
from spvmod.reflection import Binding, ImageTraits
from spvmod.runtime.inputs import images
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.images import Image, Sampler, Texture
from spvmod.runtime.process.protocol import BindingKey
from spvmod.runtime.resident import DeviceBuffer, DeviceImage
from spvmod.text import listing, plain

# One combined image sampler serves variables of all of these.
_COMBINABLE = {"combined_image_sampler", "sampled_image", "sampler"}


class _Content:
    """What buffers and images share."""

    resident: Any
    mirrors: Mapping[int, memoryview] = MappingProxyType({})
    """From a capture, by level: what had been written of the whole buffer or image, as the checks keep that."""

    @property
    def levels(self) -> list[Any]:
        """The bytes to upload. Empty where it starts cleared, or is on the device already."""
        raise NotImplementedError

    @property
    def level_sizes(self) -> list[int]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return self.resident.nbytes if isinstance(self.resident, DeviceBuffer) else self.level_sizes[0]

    @property
    def offset(self) -> int:
        """Of a slice of a DeviceBuffer."""
        return self.resident._offset if isinstance(self.resident, DeviceBuffer) else 0

    @property
    def whole_size(self) -> int:
        return self.resident._whole.nbytes if isinstance(self.resident, DeviceBuffer) else self.size


@attrs.define(eq=False, slots=False)
class Buffer(_Content):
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
    def levels(self) -> list[Any]:
        return [self.data]

    @property
    def level_sizes(self) -> list[int]:
        return [len(self.data)]


@attrs.define(eq=False, slots=False)
class BoundImage(_Content):
    title: str
    texture: Texture
    given: Any
    is_written: bool
    is_texel_buffer: bool = False
    is_undefined: bool = False
    after: list[Any] | None = None
    """The bytes of each level after the run, if it is written."""
    resident: DeviceImage | DeviceBuffer | None = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.resident = self.given if isinstance(self.given, DeviceImage | DeviceBuffer) else None

    @property
    def levels(self) -> list[Any]:
        return self.texture.texels

    @property
    def level_sizes(self) -> list[int]:
        return list(map(self.texture.info.level_size, range(self.texture.info.levels)))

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
        return BoundImage(title, value._layout_for(title, traits), value, is_written)
    texture = images.lay_out(title, value if isinstance(value, Image) else Image(value), traits)
    return BoundImage(title, texture, value, is_written)


def bind_texel_buffer(title: str, value: Any, traits: ImageTraits, *, is_written: bool) -> BoundImage:
    if isinstance(value, DeviceImage):
        raise UsageError(f"{title} is a texel buffer, so keep it on the device with Device.buffer")
    if not isinstance(value, DeviceBuffer):
        return attrs.evolve(bind_image(title, value, traits, is_written=is_written), is_texel_buffer=True)
    # One element stands in for the contents, which say nothing of the format.
    texture = images.lay_out(title, Image(numpy.zeros((1, *value.shape[1:]), value.dtype)), traits)
    if texture.format.dtype != value.dtype or texture.info.level_size(0) * value.shape[0] != value.nbytes:
        raise UsageError(f"{title} has the format {texture.format.name}, and {value!r} is not laid out in it")
    return BoundImage(title, texture, value, is_written, is_texel_buffer=True)


@attrs.frozen(eq=False)
class Triangles:
    """The geometry of an acceleration structure."""

    value: Array
    vertices: bytes
    is_undefined = False


@attrs.frozen
class Descriptor:
    """What one descriptor refers to."""

    content: Buffer | BoundImage | Triangles | None
    format: str | None = attrs.field(default=None, kw_only=True)
    """Of a texel buffer."""
    view: ImageView | None = attrs.field(default=None, kw_only=True)
    sampler: SamplerState | None = attrs.field(default=None, kw_only=True)

    @property
    def is_unwritten(self) -> bool:
        return self.content is None and self.sampler is None


@attrs.define
class LayoutBinding:
    """One binding of the pipeline's layout."""

    variables: list[Binding] = attrs.Factory(list)
    """Those of all stages that lie on it."""
    stages: int = 0
    compares: bool = False
    """Whether it is the image or the sampler of a depth comparison."""
    descriptors: list[Descriptor] = attrs.Factory(list)
    count: int | None = None
    """How many of them a captured set had, where a variable count made that fewer."""

    @property
    def type(self) -> str:
        types = {str(item.type) for item in self.variables}
        if len(types) > 1 and not types <= _COMBINABLE:
            raise UsageError(f"{listing(map(described, self.variables))} share a binding, as {listing(sorted(types))}")
        return types.pop() if len(types) == 1 else "combined_image_sampler"


def described(binding: Binding) -> str:
    return f"{plain(binding.name or 'unnamed')} ({binding.set}, {binding.binding})"


class BoundInputs(Protocol):
    """Everything that a run binds. It comes from the caller's arrays, or from a capture."""

    bindings: dict[BindingKey, LayoutBinding]
    """Those that the shaders use, without the runtime's own."""
    buffers: list[Buffer]
    command: Command | None
    """The command that this repeats, if any."""

    @property
    def push(self) -> bytes: ...

    def link(self, addresses: Mapping[Buffer, int]) -> Mapping[Buffer, int]:
        """Take the addresses on the device. Returns each whole buffer that pointers may reach, as they address it."""

    def results(self, unwritten: Mapping[Buffer | BoundImage, Array]) -> dict[str, Any]:
        """After the run: `notes` and other attributes of a Result. `unwritten` has a flag for each byte or texel."""


def triangles_from(title: str, value: Any) -> Triangles:
    try:
        array = numpy.array(value, dtype=getattr(value, "dtype", "f4"))
        vertices = array.astype("<f4", casting="same_kind")
    except (TypeError, ValueError):
        array = vertices = numpy.zeros(0)
    if not array.size or array.shape[-1:] != (3,) or array.size % 9:
        raise UsageError(f"{title} is an acceleration structure, so it takes triangles: floats of the shape (n, 3, 3)")
    return Triangles(array, vertices.tobytes())
