"""Where the parts of buffers and images lie, as spans.

A buffer's bytes count in its allocation, so that buffers which share memory meet. An image's space counts its
subresources. How those lie in memory is the driver's secret, so an image that shares memory also has all its bytes.
"""

from collections.abc import Hashable, Iterator
from weakref import WeakKeyDictionary, WeakSet

from spvmod.layer.channel import events
from spvmod.layer.state.objects import Buffer, Image, Memory, Objects
from spvmod.layer.state.regions import STENCIL, Bytes, Texels
from spvmod.layer.sync.pieces import Span


def space_of(buffer: Buffer) -> Hashable:
    return buffer.memory or buffer


def byte_span(buffer: Buffer, offset: int, size: int) -> Span:
    return Span(space_of(buffer), start := buffer.memory_offset + offset, start + size)


def subresource_spans(texels: Texels) -> Iterator[Span]:
    image, levels, layers = texels.image, texels.levels, texels.layers
    count = image.made.levels
    for plane in (0,) * bool(texels.aspects & ~STENCIL) + (image.made.layers,) * bool(texels.aspects & STENCIL):
        if layers and len(levels) == count:
            yield Span(image, (plane + layers.start) * count, (plane + layers.stop) * count)
        elif levels:
            firsts = ((plane + layer) * count for layer in layers)
            yield from (Span(image, first + levels.start, first + levels.stop) for first in firsts)


def subresource_at(image: Image, position: int) -> tuple[int, int]:
    """Its level and its layer."""
    layer, level = divmod(position, image.made.levels)
    return level, layer % image.made.layers


def _bytes_of(resource: Buffer | Image) -> range:
    return range(resource.memory_offset, resource.memory_offset + resource.made.size)


class Aliases:
    """The images that share memory with another resource."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._images: WeakKeyDictionary[Memory, WeakSet[Image]] = WeakKeyDictionary()
        self._aliased: WeakSet[Image] = WeakSet()
        self.changes = 0

    def note(self, event: events.MemoryBound) -> None:
        bound = self._objects.by_type[event.type].get(event.object)
        if bound is None or bound.memory is None:
            return
        images, own = self._images.setdefault(bound.memory, WeakSet()), _bytes_of(bound)
        for other in bound.memory.resources if isinstance(bound, Image) else images:
            theirs = _bytes_of(other)
            if other is not bound and not other.is_gone and max(own.start, theirs.start) < min(own.stop, theirs.stop):
                self._aliased |= {item for item in (bound, other) if isinstance(item, Image)}
                self.changes += 1
        if isinstance(bound, Image):
            images.add(bound)

    def memory_span(self, image: Image) -> Span | None:
        own = _bytes_of(image)
        return Span(image.memory, own.start, own.stop) if image in self._aliased else None

    def spans(self, region: Bytes | Texels) -> list[Span]:
        """All that an access to it may touch."""
        if isinstance(region, Bytes):
            return [byte_span(region.buffer, region.offset, region.size)] if region.size > 0 else []
        return [*subresource_spans(region), *filter(None, [self.memory_span(region.image)])]
