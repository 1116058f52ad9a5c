"""The events of semaphores and fences, and of the calls by which the host learns that work has ended."""

from spvmod.layer.channel.messages import message


@message
class SemaphoreMade:
    semaphore: int
    is_timeline: int
    value: int


@message
class SemaphoreShared:
    """It has been exported or imported, so something that the layer does not see may signal it or wait for it."""

    semaphore: int


@message
class SemaphoreDestroyed:
    semaphore: int


@message
class SemaphoreAwaited:
    """It and `SemaphoreSignalled` come before their `Batch` or `Linked`."""

    semaphore: int
    value: int
    stages: int


@message
class SemaphoreSignalled:
    semaphore: int
    value: int
    stages: int


@message
class ImagePresented:
    """It comes before a `Linked` too. The image's next acquire comes after what the present waits for."""

    swapchain: int
    index: int


@message
class ImageAcquired:
    swapchain: int
    index: int


@message
class FenceSignalled:
    """It comes before a `Linked`, which it follows alone."""

    fence: int


@message
class Linked:
    """A present, an acquire or a sparse bind, which runs no commands and passes on what it waits for."""

    queue: int
    """0 for an acquire."""


@message
class FenceSubmitted:
    """It follows all that was submitted to the queue."""

    queue: int
    fence: int


@message
class FenceSeen:
    """The host has found it signalled, or has done something that it may do only then."""

    fence: int


@message
class SemaphoreReached:
    """The host has found that a timeline semaphore has at least this value, or has set it."""

    semaphore: int
    value: int
    is_set: int


@message
class Idle:
    queue: int
    """0 for the device."""
