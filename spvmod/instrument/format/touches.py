"""What a command really touched: the words in which CheckBarriers records that, and how a host reads them.

Each binding, and the memory behind device pointers, has a `RoomForm`. A shader records only where the host gives a
form a block of zeros for this command. The block has a room for each descriptor or buffer that the host cares about.
Commands that have the same things bound can share their tables and plans.

    host word   leads to the number of forms, and then for each the place of its table and of its block, or two zeros
    table       a count; then for each descriptor the place of its plan or 0, or for each buffer the two words of its
                address, the place of its plan and its size
    plan        the room's offset in the block, how many cells its bitmaps have, and the block's length less one
    block       its length less one, once a room is opened; then the rooms
    room        for each site and each of the form's axes, the complement of the lowest position and the end of the
                highest; after a site's axes, one bit for each cell
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, get_args

import attrs

from spvmod.instrument.format.descriptions import UNKNOWN, Mark, Member

TOUCHED = "touched"
"""The name of the shadow, which is the host word."""
LEVELS = 16
"""The first axis of an image counts `layer * LEVELS + level`, within the view. The others are x, y and z."""

BufferUnit = Literal["byte", "texel", "buffer"]
ImageUnit = Literal["pixel", "level", "layer", "image"]
Unit = BufferUnit | ImageUnit
"""How closely a site knows what it touches. A `texel` is one of a texel buffer, and a `pixel` one of an image."""


@attrs.frozen
class Touch:
    """One site."""

    reads: bool
    writes: bool
    is_atomic: bool
    is_coherent: bool
    unit: Unit
    mark: Mark = attrs.Factory(Mark)

    @property
    def label(self) -> str:
        """That of its mark, by which the manifest describes it."""
        words = "atomic" * self.is_atomic, "coherent" * self.is_coherent, "read" * self.reads, "write" * self.writes
        return f"{TOUCHED}: {' '.join(filter(None, words))} by {self.unit}"

    @property
    def is_of_image(self) -> bool:
        return self.unit in get_args(ImageUnit)


_TOUCHES = [
    Touch(reads, writes, is_atomic, is_coherent, unit)
    for reads, writes, is_atomic, is_coherent in product((False, True), repeat=4)
    for unit in (*get_args(BufferUnit), *get_args(ImageUnit))
]
_BY_LABEL = {touch.label: touch for touch in _TOUCHES}


def axes_of(touches: Sequence[Touch]) -> int:
    return 4 if any(touch.unit == "pixel" for touch in touches) else 1


@attrs.frozen
class Touched:
    """What one site touched in one room."""

    touch: Touch
    spans: Sequence[range]
    """On each axis, from the lowest position to the highest."""
    cells: int | None
    """A bit for each cell, if the room has bitmaps."""


@attrs.frozen(eq=False)
class RoomForm:
    host_word: int
    """Its offset. All the forms of a module share it."""
    number: int
    slot: tuple[int, int] | None
    """None for device pointers."""
    cell_bytes: int
    """Where a site counts bytes. Otherwise each position is a cell."""
    touches: tuple[Touch, ...]
    axes: int

    def room_words(self, cells: int) -> int:
        return len(self.touches) * (2 * self.axes + -(-cells // 32))

    def read(self, room: memoryview, cells: int) -> Iterator[Touched]:
        """The sites that ran."""
        length, head = self.room_words(cells) // len(self.touches), 2 * self.axes
        for at, touch in enumerate(self.touches):
            if room[at * length + 1]:
                words = room[at * length :][:length]
                spans = [range(low ^ UNKNOWN, end) for low, end in zip(words[:head:2], words[1:head:2], strict=True)]
                yield Touched(touch, spans, int.from_bytes(words[head:], "little") if cells else None)


def descriptor_table(plans: Mapping[int, int]) -> list[int]:
    """From the place of each plan, by the index of its descriptor."""
    count = max(plans, default=-1) + 1
    return [count, *(plans.get(at, 0) for at in range(count))]


def pointer_table(buffers: Sequence[tuple[int, int, int]]) -> list[int]:
    """From the address, the size and the place of the plan of each buffer, in the order of their addresses."""
    entries = ((address & UNKNOWN, address >> 32, plan, min(size, UNKNOWN)) for address, size, plan in buffers)
    return [len(buffers), *(word for entry in entries for word in entry)]


def room_forms(member: Member) -> list[RoomForm]:
    """In the order of their first sites. A module that CheckBarriers was not applied to has none."""
    by_slot: dict[tuple[int, int] | None, list[Touch]] = {}
    for mark in member.marks:
        if mark.label in _BY_LABEL:
            by_slot.setdefault(mark.descriptor, []).append(attrs.evolve(_BY_LABEL[mark.label], mark=mark))
    return [
        RoomForm(shadow.offset, number, slot, shadow.cell_bytes, tuple(touches), axes_of(touches))
        for shadow in member.shadows
        if shadow.name == TOUCHED
        for number, (slot, touches) in enumerate(by_slot.items())
    ]
