"""What passes between the caller's process and the device's. Names of kinds and formats are Vulkan's."""

from typing import Any

import attrs

from spvmod.gpu.images import ImageShape, ImageView, SamplerState

BindingKey = tuple[int, int]
"""Where a descriptor is: the number of its set, and its binding."""
Handle = int
"""The number by which both processes know a buffer, image, sampler or pipeline. The caller's process chooses it."""
Provision = tuple[str, str, tuple[str, ...]]
"""As `reflection.Provision`. The device's process starts faster without importing reflection."""

# The status with which the device's process leaves, unasked, after saving the record buffer to shared memory.
RECORDS_SAVED = 4
# The arguments of the first call of a session are for the process itself, and the last call ends it.
START, CLOSE = "start", "close"


@attrs.frozen
class Call:
    """A method of `driver.host.Host`."""

    method: str
    arguments: tuple[Any, ...] = ()


@attrs.frozen
class Request:
    """Calls to make in order. The reply is the result of the last."""

    calls: list[Call]
    released: list[Handle]
    """What to destroy afterwards, even if a call fails."""


@attrs.frozen
class Failure:
    """The reply where a call fails."""

    message: str
    is_fatal: bool
    """Whether the device cannot be used any more."""
    is_lost: bool = False
    are_records_saved: bool = False


@attrs.frozen
class Description:
    """One physical device."""

    name: str
    kind: str
    """`discrete`, `integrated`, `virtual`, `other` or `cpu`."""
    driver: str
    """Its version, in the driver's own words."""
    version: tuple[int, int]
    limits: dict[str, Any]
    """The members of VkPhysicalDeviceLimits, and of the structs of properties that the runtime looks at."""


@attrs.frozen
class BufferInfo:
    size: int
    is_addressed: bool = False
    is_watched: bool = False
    """Whether the host would like to read it while a shader hangs, or after the device is lost."""


@attrs.frozen(kw_only=True)
class ImageInfo(ImageShape):
    title: str
    is_mutable: bool = False
    """Whether a view gives it another format."""


@attrs.frozen(kw_only=True)
class Element:
    """One descriptor."""

    resource: Handle | None
    """None for a sampler by itself, and for a descriptor that stays unwritten."""
    offset: int = 0
    size: int = 0
    format: str | None = None
    """Of a texel buffer."""
    view: ImageView | None = None
    sampler: SamplerState | None = None


@attrs.frozen
class Descriptors:
    """What fills one binding."""

    slot: BindingKey
    type: str
    """Such as `storage_buffer`."""
    elements: tuple[Element, ...]


@attrs.frozen
class LayoutEntry:
    slot: BindingKey
    type: str
    length: int
    stages: int
    """As VkShaderStageFlags."""
    has_holes: bool = False
    """Whether some of its descriptors stay unwritten."""


@attrs.frozen
class StageInfo:
    flag: int
    """As VkShaderStageFlagBits."""
    code: bytes
    entry: bytes
    specialization: tuple[tuple[int, bytes], ...]
    subgroup_size: int | None = None
    needs_full_subgroups: bool = False


@attrs.frozen
class Attribute:
    """One location of a vertex shader's inputs. Each has a vertex buffer binding of its own."""

    location: int
    format: str
    stride: int
    offset: int


@attrs.frozen
class BlendEquation:
    source: str
    destination: str
    op: str


@attrs.frozen(kw_only=True)
class GraphicsInfo:
    attributes: tuple[Attribute, ...]
    topology: str
    patch_size: int
    colors: tuple[str | None, ...]
    """The format of the attachment at each location, or None where there is none."""
    write_masks: tuple[int, ...]
    """For each location, a bit for each channel that the shader has an output for."""
    blends: tuple[tuple[BlendEquation, BlendEquation] | None, ...]
    """For each location, those of the color and of the alpha."""
    depth: str | None
    inputs: tuple[str | None, ...]
    """The format of each input attachment."""
    views: int
    """0 without multiview."""


@attrs.frozen
class PipelineInfo:
    stages: tuple[StageInfo, ...]
    layout: tuple[LayoutEntry, ...]
    push_size: int
    graphics: GraphicsInfo | None = None
    has_base_group: bool = False


@attrs.frozen
class Transfer:
    """Bytes of shared memory that go to, or come from, part of a buffer or one level of an image."""

    resource: Handle
    shared_offset: int
    size: int
    buffer_offset: int = 0
    level: int = 0

    @property
    def shared(self) -> slice:
        return slice(self.shared_offset, self.shared_offset + self.size)


@attrs.frozen
class Draw:
    size: tuple[int, int]
    attachments: tuple[Handle, ...]
    """The colors in the order of their locations, then the depth, then the inputs."""
    vertex_buffers: tuple[Element, ...]
    """One for each attribute."""
    indices: Element | None
    vertex_count: int
    instances: int
    layers: int | None
    """Of the attachments, if they are layered."""
    covers_pixels: bool = True
    """False for an empty scissor rectangle."""


@attrs.frozen
class Work:
    """One submission: clear, upload, run the pipeline if there is one, download."""

    cleared: tuple[Handle, ...] = ()
    """These become zeros; a depth image becomes ones."""
    uploads: tuple[Transfer, ...] = ()
    downloads: tuple[Transfer, ...] = ()
    pipeline: Handle | None = None
    descriptors: tuple[Descriptors, ...] = ()
    push: bytes = b""
    groups: tuple[int, ...] | None = None
    """For a compute or mesh shader."""
    base_group: tuple[int, ...] = (0, 0, 0)
    draw: Draw | None = None
    watched: Transfer | None = None
    """The download to make if the caller gives up on this work."""
