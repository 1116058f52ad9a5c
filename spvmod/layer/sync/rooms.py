"""Giving shaders room to record what they touch, and turning what comes back into footprints."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from spvmod.instrument.format import touches
from spvmod.instrument.format.touches import LEVELS, RoomForm, Touched
from spvmod.layer.commands.submission import OutOfRoom, Submission
from spvmod.layer.state import regions
from spvmod.layer.state.addresses import Addresses
from spvmod.layer.state.objects import BufferView
from spvmod.layer.state.regions import Bytes, Texels
from spvmod.layer.sync.bindings import Binding, Reach, Target
from spvmod.layer.sync.footprints import Bitmap, DescriptorPlace, Doubt, Footprint, ShaderPlace, pieces_of
from spvmod.layer.sync.pieces import Anywhere, Piece, Span
from spvmod.layer.sync.places import Aliases, byte_span

_MOST_TARGETS = 256  # beyond these, only the targets that have met something get rooms
_NO_BITMAP = Doubt("the buffer is too large to follow each byte, so only the first and the last are known")
_SOME_BYTES = Doubt("it is not known which of the buffer's bytes a tensor or vector access touches")
_SOME_LEVEL = Doubt("it is not known which mip level or cube face was sampled")


class _Room(NamedTuple):
    target: Target
    offset: int
    cells: int


class _Layout(NamedTuple):
    """Of a block."""

    table: int
    rooms: Sequence[_Room]
    length: int
    is_whole: bool
    """Whether every target has a room."""


def _texel_bytes(target: Target) -> int | None:
    """Of a texel buffer."""
    view = target.descriptor and target.descriptor.view
    block = regions.block_of(view.format) if isinstance(view, BufferView) else None
    return block[2] if block else None


def _cells(target: Target, form: RoomForm) -> int:
    if isinstance(target.region, Texels):
        return LEVELS * len(target.region.layers)
    return -(-target.region.size // (_texel_bytes(target) or form.cell_bytes))


def _worth_a_room(targets: Sequence[Target], reach: Reach) -> Sequence[Target]:
    met = set(reach.anywhere.met if reach.anywhere else ())
    if len(targets) <= _MOST_TARGETS or any(isinstance(space, Anywhere) for space in met):
        return targets
    return [target for target in targets if any(span.space in met for span in target.spans)]


class Rooms:
    """Those of one submission. Their blocks lie in a region that is all zeros between submissions."""

    def __init__(self, submission: Submission, addresses: Addresses, aliases: Aliases) -> None:
        self._submission, self._addresses, self._aliases = submission, addresses, aliases
        self.free = submission.region(touches.TOUCHED, submission.records.words // 16) or range(0)
        self._layouts: dict[tuple[RoomForm, Reach, int], _Layout] = {}
        self._given: list[tuple[Binding, _Layout, int]] = []

    def give(self, binding: Binding, bitmap_words: int) -> bool:
        """Returns whether there was room. Buffers get bitmaps while `bitmap_words` last, the smallest first."""
        submission, key = self._submission, (binding.form, binding.reach, bitmap_words)
        try:
            layout = self._layouts.get(key) or self._layouts.setdefault(key, self._lay_out(*key))
        except OutOfRoom:
            return False
        if layout.length > len(self.free):
            return False
        binding.is_recorded = layout.is_whole
        if layout.rooms:
            submission.set_word(binding.place, layout.table)
            submission.set_word(binding.place + 1, self.free.start)
            self._given.append((binding, layout, submission.drain(self.free.start, layout.length - 1)))
            self.free = self.free[layout.length :]
        return True

    def _addressed(self) -> list[Target]:
        wholes = (Bytes(buffer, 0, buffer.size) for buffer in self._addresses)
        return [Target(whole, self._aliases.spans(whole)) for whole in wholes]

    def _lay_out(self, form: RoomForm, reach: Reach, bitmap_words: int) -> _Layout:
        targets, rooms, length = reach.targets if form.slot else self._addressed(), [], 1
        for target in sorted(_worth_a_room(targets, reach), key=lambda target: _cells(target, form)):
            cells = _cells(target, form)
            if isinstance(target.region, Bytes):
                bitmap_words -= form.room_words(cells) - form.room_words(0)
                cells *= bitmap_words >= 0
            rooms.append(_Room(target, length, cells))
            length += form.room_words(cells)
        first = self._submission.add_words(word for room in rooms for word in (room.offset, room.cells, length - 1))
        plans = [(room.target, first + 3 * at) for at, room in enumerate(rooms)]
        if form.slot:
            table = touches.descriptor_table({target.element: plan for target, plan in plans})
        else:
            buffers = [(target.region.buffer, plan) for target, plan in plans if isinstance(target.region, Bytes)]
            table = touches.pointer_table(sorted((item.address or 0, item.size, plan) for item, plan in buffers))
        return _Layout(self._submission.add_words(table), rooms, length, is_whole=len(rooms) == len(targets))

    def read(self) -> None:
        """Give the accesses their footprints, once the submission has finished."""
        for binding, layout, part in self._given:
            block, form = self._submission.returned[part], binding.form
            for target, offset, cells in layout.rooms if len(block) == layout.length - 1 else ():
                for touched in form.read(block[offset - 1 :], cells):
                    self._add_footprints(binding, target, touched)

    def _add_footprints(self, binding: Binding, target: Target, touched: Touched) -> None:
        region, slot = target.region, binding.form.slot
        if touched.touch.is_of_image != isinstance(region, Texels):
            return
        access = binding.accesses[binding.kind_of(touched.touch, self._submission.queue.handle)]
        like = Footprint(
            access,
            region.buffer if isinstance(region, Bytes) else region.image,
            ShaderPlace(binding.variant, touched.touch.mark),
            DescriptorPlace(slot, target.element, target.descriptor) if slot and target.descriptor else None,
        )
        if isinstance(region, Bytes):
            access.footprints += _byte_pieces(target, region, touched, like, binding.form.cell_bytes)
        else:
            for part, doubt in _image_parts(region, touched):
                access.footprints += pieces_of(part, like, self._aliases, doubt)


def _byte_pieces(target: Target, region: Bytes, touched: Touched, like: Footprint, cell_bytes: int) -> list[Piece]:
    whole, positions = byte_span(region.buffer, region.offset, region.size), touched.spans[0]
    unit = _texel_bytes(target) if touched.touch.unit == "texel" else 1
    if touched.touch.unit == "buffer" or unit is None:
        return [like.doubtful(whole, _SOME_BYTES)]
    cell_bytes = unit if touched.touch.unit == "texel" else cell_bytes
    space, start, stop = whole.space, whole.start + unit * positions.start, whole.start + unit * positions.stop
    span = Span(space, start, min(stop, whole.stop))
    if span.start >= span.stop:
        return []
    if touched.cells is None:
        ends = [Span(space, start, start + 1)] + [Span(space, stop - 1, stop)] * (stop == span.stop)
        return [*map(like.piece, ends), like.doubtful(span, _NO_BITMAP)]
    if touched.cells.bit_count() * cell_bytes < span.stop - start:
        like.bitmap = Bitmap(whole.start, cell_bytes, touched.cells)
    return [like.piece(span)]


def _image_parts(viewed: Texels, touched: Touched) -> Iterator[tuple[Texels, Doubt | None]]:
    unit, cells, levels = touched.touch.unit, touched.cells or 0, viewed.levels
    if unit == "image":
        yield viewed, _SOME_LEVEL if len(levels) * len(viewed.layers) > 1 else None
        return
    box = viewed.box
    if unit == "pixel":
        _, x, y, z = touched.spans
        box = x, y, viewed.box[2] if viewed.box else z
    for position in (at for at, bit in enumerate(reversed(f"{cells:b}")) if bit == "1"):
        layer, level = divmod(position, LEVELS)
        level = min(level, len(levels) - 1)  # as a sampler does
        part = attrs.evolve(viewed, layers=viewed.layers[layer : layer + 1], box=box)
        if unit == "layer":
            yield part, _SOME_LEVEL if len(levels) > 1 else None
        else:
            yield attrs.evolve(part, levels=levels[level : level + 1]), None
