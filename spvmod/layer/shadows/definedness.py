"""Following what has been written through maps, transfers, layout changes and render passes.

Where it cannot be followed exactly, memory counts as written. That can hide a fault, and never invents one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from spvmod.layer.commands import jobs
from spvmod.layer.commands.jobs import Job
from spvmod.layer.shadows.contents import Contents, Mirrors, State
from spvmod.layer.state import regions
from spvmod.layer.state.objects import Buffer, Image, Memory
from spvmod.layer.state.regions import Bytes, Texels
from spvmod.layer.state.transfers import Move

TEXEL = 4
"""The bytes of a texel's mirror."""
_FOLLOWED_USAGE = 0x203FF  # transfers, descriptors, draws, conditions and addresses
_FOLLOWED_USAGE |= 0x80400  # shader binding tables, and the inputs of acceleration structures
_ZEROED_MEMORY = 0x8  # VK_MEMORY_ALLOCATE_ZERO_INITIALIZE_BIT_EXT
_SPARSE_OR_ALIASED = 0x7 | 0x400
_UNFOLLOWED_IMAGE_USAGE = 0xFC00  # video
_MOST_RUNS = 1 << 12


class Span(NamedTuple):
    contents: Contents
    bytes: range


class Definedness:
    def __init__(self, mirrors: Mirrors) -> None:
        self._mirrors = mirrors
        self._memories: dict[Memory, Contents] = {}
        self._mapped: dict[Memory, list[range]] = {}
        self._images: dict[Image, list[Contents]] = {}
        self.is_out_of_room = False

    def add_memory(self, memory: Memory) -> None:
        if not (memory.made.is_external or memory.made.flags & _ZEROED_MEMORY):
            self._memories[memory] = Contents(memory.made.size, State.UNDEFINED, self._mirrors)

    def add_image(self, image: Image) -> None:
        """Its texels lie in its memory in a way that only the driver knows, so they are followed apart from that."""
        made = image.made
        self.keep_defined(image.memory, range(image.memory_offset, image.memory_offset + made.size), for_good=False)
        is_plain = not (
            made.tiling or made.layout or made.flags & _SPARSE_OR_ALIASED or made.usage & _UNFOLLOWED_IMAGE_USAGE
        )
        if is_plain and image.memory in self._memories:
            extents = (regions.extent_of(image, level) for level in range(made.levels))
            sizes = (TEXEL * width * height * depth * made.layers for width, height, depth in extents)
            self._images[image] = [Contents(size, State.UNDEFINED, self._mirrors) for size in sizes]

    def add_buffer(self, buffer: Buffer) -> None:
        if buffer.made.usage & ~_FOLLOWED_USAGE:  # it can be written in ways that the layer does not see
            self.keep_defined(buffer.memory, range(buffer.memory_offset, buffer.memory_offset + buffer.size))

    def keep_defined(self, memory: Memory | None, span: range, for_good: bool = True) -> None:
        """For memory that the host may write at any time."""
        if memory and (contents := self._memories.get(memory)):
            span = range(span.start, min(span.stop, contents.size))
            contents.set(span, State.DEFINED)
            kept = self._mapped.setdefault(memory, [])
            if for_good and not any(other.start <= span.start and span.stop <= other.stop for other in kept):
                kept.append(span)

    def forget(self, held: Memory | Image) -> None:
        if isinstance(held, Image):
            gone = self._images.pop(held, [])
        else:
            self._mapped.pop(held, None)
            gone = [self._memories.pop(held)] if held in self._memories else []
        for contents in gone:
            contents.retire()

    def define_all(self) -> None:
        for contents in (*self._memories.values(), *(level for levels in self._images.values() for level in levels)):
            contents.retire()

    def of_buffer(self, buffer: Buffer, offset: int, size: int) -> Span | None:
        contents = self._memories.get(buffer.memory) if buffer.memory else None
        start = buffer.memory_offset + offset
        return Span(contents, range(start, start + size)) if contents and size > 0 else None

    def spans(self, region: Bytes | Texels | None) -> Iterator[Span]:
        """In the order in which a copy goes through them. There are none for what is not followed."""
        if isinstance(region, Bytes):
            yield from filter(None, (self.of_buffer(region.buffer, run.start, len(run)) for run in region.runs()))
        elif region and (levels := self._images.get(region.image)):
            for level in region.levels:
                yield from (Span(levels[level], run) for run in _texel_runs(region, level))

    def define(self, region: Bytes | Texels | None) -> None:
        spans = list(self.spans(region))
        if len(spans) > _MOST_RUNS and spans[0].contents is spans[-1].contents:
            spans = [Span(spans[0].contents, range(spans[0].bytes.start, spans[-1].bytes.stop))]
        for contents, span in spans:
            contents.set(span, State.DEFINED)

    def undefine(self, region: Texels) -> None:
        """The depth and the stencil of an image share a mirror, so one of them alone cannot become undefined."""
        if region.aspects == regions.aspects_of(region.image):
            for contents, span in self.spans(region):
                contents.set(span, State.UNDEFINED)

    def move(self, move: Move, is_exact: bool, has_jobs: bool) -> None:
        """A blit is not exact, as each texel that it writes may come from several."""
        sources, targets = list(self.spans(move.source)), list(self.spans(move.target))
        states = {contents.state_of(span) for contents, span in sources}
        is_whole = not isinstance(move.target, Texels) or move.target.aspects == regions.aspects_of(move.target.image)
        is_known = (
            all(x.is_exact for x in move if isinstance(x, Bytes)) and is_whole and not self._is_mapped(move.target)
        )
        units = _units(move) if is_exact and len(sources) + len(targets) <= _MOST_RUNS else None
        if is_known and states == {State.UNDEFINED}:
            for contents, span in targets:
                contents.set(span, State.UNDEFINED)
        elif is_known and units and sources and states != {State.DEFINED}:
            for source, target in _paired(sources, targets, *units):
                self._copy(source, target, *units, has_jobs)
        else:
            self.define(move.target)

    def _is_mapped(self, region: Bytes | Texels | None) -> bool:
        if not isinstance(region, Bytes) or region.buffer.memory is None:
            return False
        start = region.buffer.memory_offset + region.offset
        return any(x.start < start + region.size and start < x.stop for x in self._mapped.get(region.buffer.memory, ()))

    def _copy(self, source: Span, target: Span, source_unit: int, target_unit: int, has_jobs: bool) -> None:
        """A unit is the bytes of one texel's mirror on that side, or 1 between buffers."""
        for piece, state in list(source.contents.pieces(source.bytes)):
            # A texel that is split between two pieces goes by the second.
            first, last = ((end - source.bytes.start) // source_unit for end in (piece.start, piece.stop))
            span = target.bytes[first * target_unit : last * target_unit]
            to = target.contents.make_room(span) if span and state is State.MIRRORED and has_jobs else None
            origin = source.contents.make_room(piece) if to else None
            self.is_out_of_room |= bool(span and state is State.MIRRORED and has_jobs and not origin)
            is_aligned = (piece.start | span.start | source_unit | target_unit) % 4 == 0
            if to and origin and source_unit == target_unit and len(piece) == len(span):
                self._mirrors.copy(origin, target.contents.make_room(span) or to, len(span))
            elif to and origin and is_aligned and (piece.start - source.bytes.start) % source_unit == 0:
                self._mirrors.jobs.append(
                    Job(jobs.RESAMPLE, len(span) // 4, origin, to, target_unit // 4 << 16 | source_unit // 4)
                )
            elif state is State.MIRRORED:
                state = State.DEFINED
            target.contents.set(span, state)


def _texel_runs(region: Texels, level: int) -> Iterator[range]:
    width, height, depth = regions.extent_of(region.image, level)
    columns, rows, slices = region.box or (range(width), range(height), range(depth))
    planes = slices if regions.is_volume(region.image) else region.layers
    row, plane = TEXEL * width, TEXEL * width * height
    if (len(columns), len(rows)) == (width, height):
        yield range(plane * planes.start, plane * planes.stop)
    elif len(columns) == width:
        yield from (range(plane * z + row * rows.start, plane * z + row * rows.stop) for z in planes)
    elif columns:
        starts = (plane * z + row * y + TEXEL * columns.start for z in planes for y in rows)
        yield from (range(start, start + TEXEL * len(columns)) for start in starts)


def _units(move: Move) -> tuple[int, int] | None:
    """None for a compressed image, whose blocks do not go texel by texel."""
    blocks = [regions.block_of(side.image.made.format, side.aspects) for side in move if isinstance(side, Texels)]
    if not all(block and block[:2] == (1, 1) for block in blocks):
        return None
    size = blocks[0][2] if blocks and blocks[0] else 1
    source, target = (TEXEL if isinstance(side, Texels) else size for side in move)
    return source, target


def _paired(
    sources: list[Span], targets: list[Span], source_unit: int, target_unit: int
) -> Iterator[tuple[Span, Span]]:
    """Cut both sides where either has a gap, so that each pair has as many units."""
    sources, targets = sources[::-1], targets[::-1]
    while sources and targets:
        count = min(len(sources[-1].bytes) // source_unit, len(targets[-1].bytes) // target_unit)
        pair = []
        for spans, unit in (sources, source_unit), (targets, target_unit):
            contents, span = spans.pop()
            pair.append(Span(contents, span[: count * unit]))
            spans += [Span(contents, span[count * unit :])] * (len(span) >= (count + 1) * unit)
        yield pair[0], pair[1]
