"""The events of pipeline barriers and of Vulkan's events. They are in a recording, unless they say otherwise."""

from spvmod.layer.channel.messages import message


@message
class MemoryBarrier:
    """It and its subclasses come before the event of their command."""

    source_stages: int
    source_accesses: int
    target_stages: int
    target_accesses: int


@message
class BufferBarrier(MemoryBarrier):
    source_family: int
    target_family: int
    buffer: int
    offset: int
    size: int


@message
class ImageBarrier(MemoryBarrier):
    source_family: int
    target_family: int
    image: int
    old_layout: int
    new_layout: int
    data: bytes
    """Its VkImageSubresourceRange."""


@message
class PipelineBarrier:
    is_second_form: int


@message
class EventsWaited:
    """The second form sends one for each of its events."""

    is_second_form: int
    data: bytes
    """The events."""


@message
class EventSet:
    """Outside a recording, the host has set it."""

    event: int
    stages: int


@message
class EventReset:
    """Outside a recording, the host has reset or destroyed it."""

    event: int


@message
class EventSeen:
    """Outside a recording: the host has found it set."""

    event: int
