"""What only the host knows, as words of the record buffer: address ranges, and what is bound at each binding."""

import struct
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from spvmod.errors import LimitError, UsageError
from spvmod.instrument.format.descriptions import UNKNOWN, BoundSizes, Gap, HostWord, Member, Shadow

WordRun = tuple[int, bytes]
"""An offset in words, and what to write from there on."""


class BoundBuffer(NamedTuple):
    """A buffer as it is bound for one dispatch. An image or a sampler is given as one of any size above 0."""

    size: int
    identity: Hashable
    """Equal for bindings of the same memory, or of one level of an image. Where they overlap, they share shadows."""
    is_undefined: bool = False
    """Whether nothing has written its contents yet."""
    offset: int = 0
    """Within that memory."""
    address: int | None = None
    """Of its first byte, for a buffer that pointers may lead to."""
    written: int | None = None
    """Where the host keeps a mirror of what has been written: the word of the record buffer for its first byte."""
    extent: tuple[int, int] | None = None
    """The width and height of an image that can have shadows. `size` and `offset` then count texels."""


Descriptors = Sequence[BoundBuffer | None]
"""Those of one binding. None stands for one that was never written, or whose resource is destroyed."""
Bindings = Mapping[tuple[int, int], Descriptors]
PlaceShadow = Callable[[Shadow, Descriptors], Sequence[tuple[int, ...]] | None]
"""Gives the entries of a shadow's table, or None if there is no room for them."""
AddTable = Callable[[list[int]], int]
"""Stores a table in the record buffer, and returns where."""


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def range_list(ranges: Iterable[tuple[int, int]], capacity: int) -> bytes:
    """Sorted, with overlaps merged. Neighbours stay apart, so that an access across two is a fault."""
    spans: list[list[int]] = []
    for start, size in sorted((int(address), int(size)) for address, size in ranges):
        if start < 0 or size < 0 or start + size >= 1 << 64:
            raise UsageError(f"({start}, {size}) is not an address and a size")
        if spans and start < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], start + size)
        elif size:
            spans.append([start, start + size])
    if len(spans) > capacity:
        raise LimitError(
            f"{len(spans)} address ranges do not fit in a table of {capacity}; "
            f"instrument with check-bounds:address-ranges={len(spans)}"
        )
    return struct.pack(f"<I{2 * len(spans)}Q", len(spans), *(address for span in spans for address in span))


def host_word(item: HostWord, bound: Descriptors | None, place_shadow: PlaceShadow, add_table: AddTable) -> int:
    """The value of one host word, given what is bound at its binding."""
    if bound is None and item.set != UNKNOWN:  # some shadows have no binding
        return UNKNOWN
    bound = bound or ()
    if isinstance(item, BoundSizes):
        sizes = [min(buffer.size, UNKNOWN - 1) if buffer else 0 for buffer in bound]
        written = next((at for at, size in enumerate(sizes) if size), UNKNOWN)
        return add_table([len(sizes), written, *sizes]) if item.is_array else next(iter(sizes), 0)
    if isinstance(item, Shadow):
        places = place_shadow(item, bound)
        return UNKNOWN if places is None else add_table([len(places), *(word for place in places for word in place)])
    return len(bound)


def describe_bindings(
    member: Member, bindings: Bindings, place_shadow: PlaceShadow, add_table: AddTable
) -> dict[int, int]:
    """The value of each of a module's host words, by offset."""
    return {
        item.offset: host_word(item, bindings.get(item.slot), place_shadow, add_table) for item in member.host_words
    }


def withheld(member: Member, found: Mapping[int, int] | Sequence[int]) -> list[Gap]:
    """What went unchecked for lack of host words. `found` gives their values by offset."""
    missed = [item.warning for item in member.host_words if found[item.offset] == UNKNOWN and item.warning]
    return [Gap(text, module_name=member.name or None) for text in dict.fromkeys(missed)]
