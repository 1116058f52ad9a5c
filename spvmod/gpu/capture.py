"""One dispatch with all that it needs to run again. capture_files.py stores it, and docs/replay.md has the format."""

from collections.abc import Iterable
from functools import cached_property
from typing import NewType

import attrs

from spvmod.command import Command, Resource
from spvmod.gpu.images import ImageShape, ImageView, SamplerState

Contents = NewType("Contents", memoryview)
"""The bytes of some memory or of a mip level. Each is stored as a .npy file."""


@attrs.frozen(kw_only=True, eq=False)
class MemorySpan:
    """A run of bytes in one allocation. Resources that overlap lie in the same span."""

    memory: int
    """As `Resource.memory`."""
    offset: int
    """In that allocation."""
    before: Contents
    after: Contents | None = None
    """None where the dispatch changed nothing."""
    written: Contents | None = None
    """If some bytes were undefined before the dispatch: a byte for each byte, which is 0 for those and else 255."""


@attrs.frozen(kw_only=True, eq=False)
class CapturedImage:
    shape: ImageShape
    before: tuple[Contents, ...]
    """For each mip level: all its layers, tightly packed, as vkCmdCopyImageToBuffer gives them."""
    after: tuple[Contents, ...] | None = None
    """None where the dispatch changed nothing."""
    written: tuple[Contents | None, ...] = ()
    """By level, where some texels were undefined before the dispatch: a word for each, which is 0 for those."""


@attrs.frozen(kw_only=True)
class TexelDescriptor:
    """What a Resource does not say about the descriptor of an image, a sampler or a texel buffer."""

    set: int
    binding: int
    index: int = 0
    image: int | None = None
    """Its position in `Capture.images`. Views of one image share it."""
    view: ImageView | None = None
    sampler: SamplerState | None = None
    format: str | None = None
    """Of a texel buffer."""


@attrs.frozen(kw_only=True)
class DescriptorCount:
    """The length of an array of descriptors in the set that was bound."""

    set: int
    binding: int
    count: int


@attrs.frozen(kw_only=True, eq=False)
class Capture:
    """A descriptor that has no resource in `command` and no entry in `texel_descriptors` was never written."""

    command: Command
    """Its resources include each buffer that a pointer may lead to, with the type `device_address`."""
    code: bytes = attrs.field(repr=False)
    """The program's own module, before any pass."""
    device: str
    groups: tuple[int, int, int]
    """For an indirect dispatch, as they were read."""
    base_group: tuple[int, int, int] = (0, 0, 0)
    subgroup_size: int | None = None
    """The size that the pipeline required, if it required one."""
    full_subgroups: bool = False
    """Whether it required full subgroups."""
    robust_access: bool = False
    """Whether the device had robustBufferAccess on, which defines what an access out of bounds does."""
    is_finished: bool = True
    """False if the program or the device died first, so that what the dispatch left is not known."""
    spans: tuple[MemorySpan, ...] = ()
    images: tuple[CapturedImage, ...] = ()
    texel_descriptors: tuple[TexelDescriptor, ...] = ()
    descriptor_counts: tuple[DescriptorCount, ...] = ()

    @cached_property
    def _spans_by_memory(self) -> dict[int, list[tuple[int, MemorySpan]]]:
        found: dict[int, list[tuple[int, MemorySpan]]] = {}
        for at, span in enumerate(self.spans):
            found.setdefault(span.memory, []).append((at, span))
        return found

    def locate(self, resource: Resource) -> tuple[int, range] | None:
        """The position of the span that holds a buffer's range, and the range within it."""
        if (wanted := bytes_of(resource)) is not None:
            for at, span in self._spans_by_memory.get(resource.memory, ()):
                start, stop = wanted.start - span.offset, wanted.stop - span.offset
                if start >= 0 and stop <= len(span.before):
                    return at, range(start, stop)
        return None


def bytes_of(resource: Resource) -> range | None:
    """Where a buffer's range lies in its allocation. None for an image, a null descriptor or a destroyed buffer."""
    if not resource.size or resource.is_destroyed:
        return None
    start = resource.memory_offset + (resource.offset or 0)
    return range(start, start + resource.size)


def spans_for(resources: Iterable[Resource]) -> list[tuple[int, range]]:
    """The allocation and the bytes of each span that a capture of these resources needs."""
    spans: list[tuple[int, range]] = []
    ranges = [(item.memory, found) for item in resources if (found := bytes_of(item))]
    for memory, wanted in sorted(ranges, key=lambda item: (item[0], item[1].start)):
        if spans and spans[-1][0] == memory and wanted.start < (last := spans[-1][1]).stop:
            spans[-1] = memory, range(last.start, max(last.stop, wanted.stop))
        else:
            spans.append((memory, wanted))
    return spans
