"""What an access really touched, as pieces whose owner is a Footprint, and whether two of those have met."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

import attrs

from spvmod.instrument.format.descriptions import Mark
from spvmod.layer.commands.submission import Run
from spvmod.layer.state.descriptors import Descriptor
from spvmod.layer.state.objects import Buffer, Image
from spvmod.layer.state.pipelines import Slot, Variant
from spvmod.layer.state.regions import Box, Bytes, Texels, aspects_of
from spvmod.layer.sync.pieces import Piece, Span
from spvmod.layer.sync.places import Aliases, byte_span, subresource_spans
from spvmod.layer.sync.states import Kind


@attrs.define(eq=False)
class Unnumbered:
    """One run of a command that has no shaders."""

    name: str
    labels: tuple[str, ...] = ()
    frame: int = 0
    stack: bytes = b""
    number: None = None


@attrs.define(eq=False)
class Access:
    """What one command does in one way. Its `pieces` are all that it may touch, and it is their owner."""

    kind: Kind
    command: Run | Unnumbered
    pieces: list[Piece] = attrs.Factory(list)
    footprints: list[Piece] = attrs.Factory(list)
    """Those of a shader come when it has run."""
    shader: Any = None
    """The Binding through which a shader makes it."""
    is_met: bool = False
    """Whether its pieces overlap those of an unordered access."""


class Doubt(NamedTuple):
    """Why it is not known which part of a piece was touched."""

    reason: str
    is_worth_warning: bool = True
    """Otherwise most programs that get here are right."""


class ShaderPlace(NamedTuple):
    variant: Variant
    mark: Mark


class DescriptorPlace(NamedTuple):
    slot: Slot
    element: int
    descriptor: Descriptor


@cache
def _widened(cell_bytes: int) -> list[bytes]:
    """For each byte of a bitmap, the same with each bit repeated."""
    ones = (1 << cell_bytes) - 1
    return [
        sum(ones << cell_bytes * bit for bit in range(8) if byte >> bit & 1).to_bytes(cell_bytes, "little")
        for byte in range(256)
    ]


@attrs.frozen(eq=False, slots=False)
class Bitmap:
    start: int
    cell_bytes: int
    cells: int

    @cached_property
    def _bytes(self) -> int:
        data = self.cells.to_bytes(-(-self.cells.bit_length() // 8), "little")
        return int.from_bytes(b"".join(map(_widened(self.cell_bytes).__getitem__, data)), "little")

    def bits(self, start: int, stop: int) -> int:
        """One for each byte."""
        return self._bytes >> start - self.start & (1 << stop - start) - 1


class Strided(NamedTuple):
    """As a Bitmap, of single bytes that lie a stride apart."""

    start: int
    stride: int

    def bits(self, start: int, stop: int) -> int:
        first = (self.start - start) % self.stride
        return int("0" + "1".zfill(self.stride) * len(range(start + first, stop, self.stride)), 2) << first


@attrs.define(eq=False)
class Footprint:
    access: Access
    held: Buffer | Image
    site: ShaderPlace | None = None
    bound: DescriptorPlace | None = None
    box: Box | None = None
    bitmap: Bitmap | Strided | None = None
    doubt: Doubt | None = None
    one_of: Span | None = None
    """Where there is doubt: a span of which something was surely touched."""

    def piece(self, span: Span) -> Piece:
        return Piece(*span, self)

    def doubtful(self, span: Span, doubt: Doubt, is_touched: bool = True) -> Piece:
        return attrs.evolve(self, doubt=doubt, one_of=span if is_touched else None).piece(span)


_IN_MEMORY = Doubt("only the driver knows which of an aliased image's bytes hold which texels")


def pieces_of(region: Bytes | Texels, like: Footprint, aliases: Aliases, doubt: Doubt | None = None) -> Iterator[Piece]:
    """Of an access that touches the whole region, or with a `doubt` some part of it."""
    if isinstance(region, Bytes):
        runs = region.runs() if region.is_exact else [range(region.offset, region.offset + 1)]
        spans = [byte_span(region.buffer, run.start, len(run)) for run in runs if run]
    else:
        spans, like = list(subresource_spans(region)), attrs.evolve(like, box=region.box)
    yield from (like.doubtful(span, doubt, len(spans) == 1) if doubt else like.piece(span) for span in spans)
    if isinstance(region, Texels) and (span := aliases.memory_span(region.image)):
        made, like = region.image.made, attrs.evolve(like, box=None)
        whole = Texels(region.image, aspects_of(region.image), range(made.levels), range(made.layers))
        yield like.piece(span) if region == whole and not doubt else like.doubtful(span, _IN_MEMORY)


def fixed_access(
    kind: Kind, command: Run | Unnumbered, regions: list[Bytes | Texels], aliases: Aliases, doubt: Doubt | None = None
) -> Access:
    """One whose footprint follows from its command's arguments."""
    access = Access(kind, command)
    for region in regions:
        like = Footprint(access, region.buffer if isinstance(region, Bytes) else region.image)
        access.footprints += pieces_of(region, like, aliases, doubt)
    access.pieces = [Piece(*piece[:3], access) for piece in access.footprints]
    return access


class Meeting(NamedTuple):
    earlier: Footprint
    later: Footprint
    position: int
    """The first that both touched, in their space."""
    doubt: Doubt | None


def _is_within(span: Span | None, piece: Piece) -> bool:
    other: Footprint = piece.owner
    is_solid = not (other.doubt or other.bitmap)
    return span is not None and is_solid and piece.start <= span.start and span.stop <= piece.stop


def meeting(first: Piece, second: Piece) -> Meeting | None:
    earlier: Footprint = first.owner
    later: Footprint = second.owner
    start, stop = max(first.start, second.start), min(first.stop, second.stop)
    if start >= stop or (
        earlier.held is later.held and first.space is not later.held and isinstance(later.held, Image)
    ):
        return None
    sides = zip(earlier.box or (), later.box or (), strict=False)
    if any(max(one.start, other.start) >= min(one.stop, other.stop) for one, other in sides):
        return None
    if bitmaps := [item.bitmap for item in (earlier, later) if item.bitmap]:
        if not (bits := bitmaps[0].bits(start, stop) & bitmaps[-1].bits(start, stop)):
            return None
        start += (bits & -bits).bit_length() - 1
    is_sure = _is_within(earlier.one_of, second) or _is_within(later.one_of, first)
    doubts = [item.doubt for item in (earlier, later) if item.doubt and not is_sure]
    return Meeting(earlier, later, start, min(doubts, key=lambda item: item.is_worth_warning, default=None))
