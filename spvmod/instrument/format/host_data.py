"""What only the host knows, as words of the record buffer: address ranges, and what is bound at each binding."""

import struct
from collections import Counter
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
    """Equal for bindings of the same bytes, which then share a shadow."""
    is_undefined: bool = False
    """Whether nothing has written its contents yet."""


Descriptors = Sequence[BoundBuffer | None]
"""Those of one binding. None stands for one that was never written, or whose resource is destroyed."""
Bindings = Mapping[tuple[int, int], Descriptors]
PlaceShadow = Callable[[Shadow, Descriptors], Sequence[tuple[int, int]] | None]
"""Gives the first word and the length of each descriptor's shadow, or None if there is no room for them."""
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
    if bound is None:
        return UNKNOWN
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


def shadow_length(shadow: Shadow, buffer: BoundBuffer | None, is_aliased: bool) -> int:
    """In words. It is 0 where the check needs no shadow."""
    if (
        buffer is None
        or (shadow.undefined_only and not buffer.is_undefined)
        or (shadow.aliased_only and not is_aliased)
    ):
        return 0
    return -(-buffer.size // shadow.cell_bytes) * shadow.cell_words


class Appendix:
    """The tables and shadows of one dispatch, laid out from the word `end` on. No shadow passes the word `limit`."""

    def __init__(self, members: Sequence[Member], bindings: Bindings, end: int, limit: int) -> None:
        self.runs: list[WordRun] = []
        self.end, self._limit = end, limit
        self._placed: dict[Hashable, tuple[int, int]] = {}  # by the shadow's name and the buffer's identity
        for member in members:
            bound = [(shadow.name, item) for shadow in member.shadows for item in bindings.get(shadow.slot, ())]
            self._uses = Counter((name, item and item.identity) for name, item in bound)
            found = describe_bindings(member, bindings, self._place_shadow, self._add_table)
            self.runs += [(member.base + offset, words(word)) for offset, word in found.items()]

    def _add_table(self, table: list[int]) -> int:
        self.runs.append((self.end, words(*table)))
        self.end += len(table)
        return self.end - len(table)

    def _place_shadow(self, shadow: Shadow, bound: Descriptors) -> list[tuple[int, int]] | None:
        keys = [(shadow.name, item and item.identity) for item in bound]
        lengths = {
            key: shadow_length(shadow, item, is_aliased=self._uses[key] > 1)
            for key, item in zip(keys, bound, strict=True)
            if key not in self._placed
        }
        if self.end + sum(lengths.values()) + 1 + 2 * len(bound) > self._limit:
            return None
        for key, length in lengths.items():
            self._placed[key] = self.end, length
            self.end += length
        return [self._placed[key] for key in keys]


def shadow_contents(member: Member, shadow: Shadow, data: bytes) -> list[memoryview]:
    """After a run: the words of the shadow of each buffer at the binding. Empty if the host laid out none."""
    view = memoryview(data).cast("I")
    table = view[member.base + shadow.offset]
    places = range(table + 1, table + 1 + 2 * view[table], 2) if table != UNKNOWN else ()
    return [view[view[at] : view[at] + view[at + 1]] for at in places]
