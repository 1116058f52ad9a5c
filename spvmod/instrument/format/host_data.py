"""What only the host knows, as words of the record buffer: address ranges, descriptor counts and shadows."""

import struct
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from spvmod.errors import LimitError, UsageError
from spvmod.instrument.format.descriptions import UNKNOWN, Member, Shadow

WordRun = tuple[int, bytes]
"""An offset in words, and what to write from there on."""


class BoundBuffer(NamedTuple):
    """A buffer as it is bound for one dispatch."""

    size: int
    identity: Hashable
    """Equal for bindings of the same bytes, which then share a shadow."""
    is_undefined: bool = False
    """Whether nothing has written its contents yet."""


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


def descriptor_words(members: Iterable[Member], counts: Mapping[tuple[int, int], int]) -> Iterator[WordRun]:
    for member in members:
        for item in member.descriptor_counts:
            count = counts.get((item.set, item.binding), UNKNOWN)
            if not 0 <= count <= UNKNOWN:
                raise UsageError(f"{count} is not a number of descriptors")
            yield member.base + item.offset, words(count)


def lay_out_shadows(
    members: Iterable[Member], buffers: Mapping[tuple[int, int], Sequence[BoundBuffer]], start: int, limit: int
) -> tuple[list[WordRun], int]:
    """Place shadows from the word `start` on. Returns what to write, and where the last one ends.

    A binding whose shadows would pass the word `limit` gets none, and the report then says so.
    """
    runs: list[WordRun] = []
    placed: dict[Hashable, tuple[int, int]] = {}  # start and length, by the shadow's name and the buffer's identity
    for member in members:
        bindings = Counter(
            (shadow.name, item.identity)
            for shadow in member.shadows
            for item in buffers.get((shadow.set, shadow.binding), ())
        )
        for shadow in member.shadows:
            bound = buffers.get((shadow.set, shadow.binding), ())
            keys = [(shadow.name, item.identity) for item in bound]
            new = {
                key: _length(shadow, item, is_aliased=bindings[key] > 1)
                for key, item in zip(keys, bound, strict=True)
                if key not in placed
            }
            table = start + sum(new.values())
            if not bound or table + 1 + 2 * len(bound) > limit:
                continue
            for key, length in new.items():
                placed[key] = start, length
                start += length
            runs.append((table, words(len(bound), *(number for key in keys for number in placed[key]))))
            runs.append((member.base + shadow.offset, words(table)))
            start = table + 1 + 2 * len(bound)
    return runs, start


def _length(shadow: Shadow, buffer: BoundBuffer, is_aliased: bool) -> int:
    is_wanted = (buffer.is_undefined or not shadow.undefined_only) and (is_aliased or not shadow.aliased_only)
    return -(-buffer.size // shadow.cell_bytes) * shadow.cell_words if is_wanted else 0


def shadow_contents(member: Member, shadow: Shadow, data: bytes) -> list[memoryview]:
    """After a run: the words of the shadow of each buffer at the binding. Empty if the host laid out none."""
    view = memoryview(data).cast("I")
    table = view[member.base + shadow.offset]
    places = range(table + 1, table + 1 + 2 * view[table], 2) if table != UNKNOWN else ()
    return [view[view[at] : view[at] + view[at + 1]] for at in places]
