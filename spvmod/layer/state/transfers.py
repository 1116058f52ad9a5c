"""The steps of commands that move or set memory without a shader."""

import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from spvmod.layer.channel import transfers as events
from spvmod.layer.channel.messages import text_of
from spvmod.layer.state import regions
from spvmod.layer.state.objects import WHOLE_SIZE, Buffer, Image, Objects
from spvmod.layer.state.recording import Recording
from spvmod.layer.state.regions import Bytes, Texels

COPY, RESOLVE, BLIT, CLEAR = (1 << bit for bit in range(32, 36))
"""The pipeline stages."""
_BUFFER_COPY = struct.Struct("=3Q")
_BUFFER_IMAGE_COPY = struct.Struct("=Q2I4I3i3I")
_IMAGE_COPY = struct.Struct("=4I3i4I3i3I")
_IMAGE_BLIT = struct.Struct("=4I6i4I6i")
_IMAGE_PART = struct.Struct("=4I3i3I")
_QUERY_64_BIT = 1


class Move(NamedTuple):
    """A side is None where the command has none, or where it is an image that the layer does not know."""

    source: Bytes | Texels | None
    target: Bytes | Texels | None


@attrs.define(eq=False)
class Transfer:
    name: str
    stage: int
    moves: Sequence[Move]


def _texels(image: Image | None, place: Sequence[int], extent: Sequence[int]) -> Texels | None:
    """`place` is a VkImageSubresourceLayers and then a VkOffset3D."""
    if image is None:
        return None
    aspects, level, layer, layers, x, y, z = place
    depth = extent[2] if regions.is_volume(image) else 1
    box = range(x, x + extent[0]), range(y, y + extent[1]), range(z, z + depth)
    return regions.within(regions.subresources(image, aspects, level, 1, layer, layers), box)


def _between_corners(image: Image | None, place: Sequence[int]) -> Texels | None:
    sides = list(zip(place[4:7], place[7:], strict=True))
    return _texels(image, [*place[:4], *map(min, sides)], [abs(one - other) for one, other in sides])


def _buffer_and_texels(buffer: Buffer | None, image: Image | None, region: Sequence[int]) -> Move:
    """`region` is a VkBufferImageCopy."""
    (offset, row_length, image_height), (width, height, depth) = region[:3], region[10:]
    texels = _texels(image, region[3:10], region[10:])
    block = texels and regions.block_of(texels.image.made.format, texels.aspects)
    if buffer is None:
        return Move(None, texels)
    if not (texels and block):
        return Move(Bytes(buffer, offset, buffer.size_from(offset, WHOLE_SIZE), is_exact=False), texels)
    size, pitch = (-(-length // block[0]) * block[2] for length in (width, row_length or width))
    rows, slice_rows = (-(-length // block[1]) for length in (height, image_height or height))
    repeats: list[tuple[int, int]] = []
    for count, step in (rows, pitch), (depth * len(texels.layers), slice_rows * pitch):
        if count > 1 and (repeats or step != size):
            repeats.append((count, step))
        size += (count - 1) * step
    return Move(Bytes(buffer, offset, size, tuple(repeats)), texels)


def _scaled(extent: Sequence[int], source: Image | None, target: Image | None) -> Sequence[int]:
    """A copy's extent counts the texels of its source, whose blocks may have another size than the target's."""
    before, after = (image and regions.block_of(image.made.format) for image in (source, target))
    if not (before and after):
        return extent
    return -(-extent[0] // before[0]) * after[0], -(-extent[1] // before[1]) * after[1], extent[2]


def written_by_host(objects: Objects, event: events.HostWroteImage) -> Texels | None:
    part = _IMAGE_PART.unpack(event.data)
    return _texels(objects.images.get(event.image), part[:7], part[7:])


def _add_copy(recording: Recording, event: events.Copied, name: str, stage: int, moves: Iterable[Move]) -> None:
    recording.steps.append(Transfer(name + "2" * event.is_second_form, stage, list(moves)))


class Transfers:
    """Adds a Transfer to the recording for each, and the Unfollowed events as they are."""

    def __init__(self, objects: Objects) -> None:
        self._buffers, self._images = objects.buffers, objects.images

    def _bytes(self, handle: int, offset: int, size: int) -> Bytes | None:
        buffer = self._buffers.get(handle)
        return Bytes(buffer, offset, buffer.size_from(offset, size)) if buffer else None

    def in_buffer_copied(self, recording: Recording, event: events.BufferCopied) -> None:
        moves = (
            Move(self._bytes(event.source, source, size), self._bytes(event.target, target, size))
            for source, target, size in _BUFFER_COPY.iter_unpack(event.data)
        )
        _add_copy(recording, event, "vkCmdCopyBuffer", COPY, moves)

    def in_buffer_copied_to_image(self, recording: Recording, event: events.BufferCopiedToImage) -> None:
        buffer, image = self._buffers.get(event.source), self._images.get(event.target)
        moves = (_buffer_and_texels(buffer, image, region) for region in _BUFFER_IMAGE_COPY.iter_unpack(event.data))
        _add_copy(recording, event, "vkCmdCopyBufferToImage", COPY, moves)

    def in_image_copied_to_buffer(self, recording: Recording, event: events.ImageCopiedToBuffer) -> None:
        buffer, image = self._buffers.get(event.target), self._images.get(event.source)
        moves = (_buffer_and_texels(buffer, image, region) for region in _BUFFER_IMAGE_COPY.iter_unpack(event.data))
        _add_copy(recording, event, "vkCmdCopyImageToBuffer", COPY, (Move(x.target, x.source) for x in moves))

    def _image_moves(self, event: events.Copied) -> Iterable[Move]:
        source, target = self._images.get(event.source), self._images.get(event.target)
        for region in _IMAGE_COPY.iter_unpack(event.data):
            extent = region[14:]
            written = _texels(target, region[7:14], _scaled(extent, source, target))
            yield Move(_texels(source, region[:7], extent), written)

    def in_image_copied(self, recording: Recording, event: events.ImageCopied) -> None:
        _add_copy(recording, event, "vkCmdCopyImage", COPY, self._image_moves(event))

    def in_image_resolved(self, recording: Recording, event: events.ImageResolved) -> None:
        _add_copy(recording, event, "vkCmdResolveImage", RESOLVE, self._image_moves(event))

    def in_image_blitted(self, recording: Recording, event: events.ImageBlitted) -> None:
        source, target = self._images.get(event.source), self._images.get(event.target)
        moves = (
            Move(_between_corners(source, region[:10]), _between_corners(target, region[10:]))
            for region in _IMAGE_BLIT.iter_unpack(event.data)
        )
        _add_copy(recording, event, "vkCmdBlitImage", BLIT, moves)

    def in_buffer_set(self, recording: Recording, event: events.BufferSet) -> None:
        target = self._bytes(event.buffer, event.offset, event.size)
        target = target and attrs.evolve(target, size=target.size & ~3)  # a fill to the end leaves a part of a word
        recording.steps.append(Transfer(text_of(event.data), event.stage, [Move(None, target)]))

    def in_queries_copied(self, recording: Recording, event: events.QueriesCopied) -> None:
        """How many numbers a query has depends on its pool, which is not followed."""
        size = event.count * event.stride if event.count > 1 else WHOLE_SIZE
        target = self._bytes(event.buffer, event.offset, size)
        is_exact = event.count > 1 and event.stride == (8 if event.flags & _QUERY_64_BIT else 4)
        target = target and attrs.evolve(target, is_exact=is_exact)
        if event.count:
            recording.steps.append(Transfer("vkCmdCopyQueryPoolResults", COPY, [Move(None, target)]))

    def in_image_cleared(self, recording: Recording, event: events.ImageCleared) -> None:
        if image := self._images.get(event.image):
            parts = regions.SUBRESOURCE_RANGE.iter_unpack(event.data)
            moves = [Move(None, regions.subresources(image, *part)) for part in parts]
            name = "vkCmdClearColorImage" if event.is_color else "vkCmdClearDepthStencilImage"
            recording.steps.append(Transfer(name, CLEAR, moves))

    def in_unfollowed(self, recording: Recording, event: events.Unfollowed) -> None:
        recording.steps.append(event)
