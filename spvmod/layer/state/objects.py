"""Memory, buffers, images, views and samplers. A destroyed object stays whole for whatever still refers to it."""

import struct
from collections import deque
from enum import IntEnum
from typing import Any, NamedTuple

import attrs

from spvmod.layer.channel import events
from spvmod.layer.channel.messages import text_of
from spvmod.layer.channel.orders import Free

WHOLE_SIZE = (1 << 64) - 1
_REMAINING = (1 << 32) - 1
HELD_BYTES, HELD_COUNT = 256 << 20, 256
"""How much freed memory is held back. Drivers allow as few as 4,096 allocations."""


class ObjectType(IntEnum):
    COMMAND_BUFFER = 6
    MEMORY = 8
    BUFFER = 9
    IMAGE = 10
    BUFFER_VIEW = 13
    IMAGE_VIEW = 14
    SHADER_MODULE = 15
    PIPELINE_LAYOUT = 17
    PIPELINE = 19
    SET_LAYOUT = 20
    SAMPLER = 21
    DESCRIPTOR_SET = 23
    SHADER_OBJECT = 1000482000


@attrs.define(eq=False, kw_only=True)
class Object:
    name: str | None = None
    is_destroyed: bool = False


@attrs.define(eq=False)
class Memory(Object):
    made: events.MemoryMade
    number: int
    resources: dict["Buffer | Image", None] = attrs.Factory(dict)
    """Those that are bound to it and not destroyed."""
    has_pointers: bool = False
    """Whether the program has asked for the address of a buffer in it."""


@attrs.define(eq=False, kw_only=True)
class InMemory(Object):
    memory: Memory | None = None
    """None for a sparse resource, and for one whose memory is the driver's."""
    memory_offset: int = 0

    @property
    def is_gone(self) -> bool:
        return self.is_destroyed or (self.memory is not None and self.memory.is_destroyed)


@attrs.define(eq=False)
class Buffer(InMemory):
    made: events.BufferMade
    size: int
    address: int | None = None
    has_pointers: bool = False
    address_change: int = 0
    """The count of `Addresses.changes` with which it came to have pointers."""

    def size_from(self, offset: int, size: int) -> int:
        return max(0, min(size, self.size - offset))


@attrs.define(eq=False)
class Image(InMemory):
    made: events.ImageMade


@attrs.define(eq=False)
class BufferView(Object):
    buffer: Buffer
    format: int
    offset: int
    size: int


@attrs.define(eq=False)
class ImageView(Object):
    image: Image | None
    """None for a swapchain's."""
    made: events.ImageViewMade
    """With its counts of levels and layers spelled out, where the image is known."""


class SamplerInfo(NamedTuple):
    """A VkSamplerCreateInfo, from `flags` on."""

    flags: int
    mag_filter: int
    min_filter: int
    mipmap_mode: int
    address_mode_u: int
    address_mode_v: int
    address_mode_w: int
    mip_lod_bias: float
    is_anisotropic: int
    max_anisotropy: float
    compares: int
    compare_op: int
    min_lod: float
    max_lod: float
    border_color: int
    is_unnormalized: int


@attrs.define(eq=False)
class Sampler(Object):
    made: events.SamplerMade

    @property
    def info(self) -> SamplerInfo:
        return SamplerInfo(*struct.unpack("=7IfIf2I2f2I", self.made.data))


class Objects:
    """Those of one device, by type and handle."""

    def __init__(self) -> None:
        self.by_type: dict[int, dict[int, Any]] = {kind: {} for kind in ObjectType}
        self.memories: dict[int, Memory] = self.by_type[ObjectType.MEMORY]
        self.buffers: dict[int, Buffer] = self.by_type[ObjectType.BUFFER]
        self.images: dict[int, Image] = self.by_type[ObjectType.IMAGE]
        self.buffer_views: dict[int, BufferView] = self.by_type[ObjectType.BUFFER_VIEW]
        self.image_views: dict[int, ImageView] = self.by_type[ObjectType.IMAGE_VIEW]
        self.samplers: dict[int, Sampler] = self.by_type[ObjectType.SAMPLER]
        self.losses = 0
        """Counts the times that something which a descriptor may refer to has gone."""
        self.changes = 0
        """Counts those times, and the writes to descriptors."""
        self._memory_count = 0
        self._held: deque[events.MemoryMade] = deque()

    def on_named(self, event: events.Named) -> None:
        if isinstance(found := self.by_type.get(event.type, {}).get(event.object), Object):
            found.name = text_of(event.data) or None

    def on_destroyed(self, event: events.Destroyed) -> None:
        found = self.by_type[event.type].pop(event.object, None)
        if isinstance(found, InMemory | BufferView | ImageView | Sampler):
            found.is_destroyed = True
            self.losses += 1
            self.changes += 1
        if isinstance(found, Buffer | Image) and found.memory:
            found.memory.resources.pop(found, None)

    def on_memory_made(self, event: events.MemoryMade) -> None:
        self._memory_count += 1
        self.memories[event.memory] = Memory(event, self._memory_count)

    def on_memory_freed(self, event: events.MemoryFreed) -> list[Free]:
        """A driver tends to give a freed address to the very next buffer, and a stale pointer would then look good."""
        memory = self.memories.pop(event.memory, None)
        if memory is None:
            return [Free(event.memory)]
        memory.is_destroyed = True
        self.losses += 1
        self.changes += 1
        if not (event.may_hold and memory.has_pointers) or memory.made.is_external or memory.made.size > HELD_BYTES:
            return [Free(event.memory)]
        self._held.append(memory.made)
        orders = []
        while len(self._held) > HELD_COUNT or sum(item.size for item in self._held) > HELD_BYTES:
            orders.append(Free(self._held.popleft().memory))
        return orders

    def on_memory_short(self, event: events.MemoryShort) -> list[Free]:
        return [Free(self._held.popleft().memory) for _ in range(len(self._held))]

    def on_buffer_made(self, event: events.BufferMade) -> None:
        self.buffers[event.buffer] = Buffer(event, event.size)

    def on_image_made(self, event: events.ImageMade) -> None:
        self.images[event.image] = Image(event)

    def on_memory_bound(self, event: events.MemoryBound) -> None:
        resource, memory = self.by_type[event.type].get(event.object), self.memories.get(event.memory)
        if resource and memory:
            resource.memory, resource.memory_offset = memory, event.offset
            memory.resources[resource] = None

    def on_buffer_address(self, event: events.BufferAddress) -> None:
        if buffer := self.buffers.get(event.buffer):
            buffer.address = event.address
            buffer.has_pointers |= bool(event.is_programs)
            if buffer.memory:
                buffer.memory.has_pointers |= buffer.has_pointers

    def on_buffer_view_made(self, event: events.BufferViewMade) -> None:
        if buffer := self.buffers.get(event.buffer):
            size = buffer.size_from(event.offset, event.size)
            self.buffer_views[event.view] = BufferView(buffer, event.format, event.offset, size)

    def on_image_view_made(self, event: events.ImageViewMade) -> None:
        image = self.images.get(event.image)
        if image and event.levels == _REMAINING:
            event.levels = image.made.levels - event.level
        if image and event.layers == _REMAINING:
            event.layers = max(1, image.made.layers - event.layer)
        self.image_views[event.view] = ImageView(image, event)

    def on_sampler_made(self, event: events.SamplerMade) -> None:
        self.samplers[event.sampler] = Sampler(event)
