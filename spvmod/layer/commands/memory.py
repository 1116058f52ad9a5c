"""The record buffer of one device: its fixed head, and who has the rest. All sizes and places count words."""

from collections.abc import Hashable

import attrs
from sortedcontainers import SortedDict

from spvmod.instrument.format.descriptions import UNKNOWN
from spvmod.instrument.format.host_data import words
from spvmod.layer.channel import orders
from spvmod.layer.rewrite.lookup import SINK_RECORD, Record, Shared

# The sink is where a shader records when it finds no record of its own, as after Python has died. It checks nothing
# that needs the host, and nobody reads its slots, apart from the word that says that they were used.
_MOST_REGIONS = 64
_SINK_SHARED = SINK_RECORD + len(Record)
_SINK_POOL = _SINK_SHARED + len(Shared) + 2 * _MOST_REGIONS
UNKNOWN_WORDS = _SINK_POOL + 2
"""A run of host words that say nothing."""
MOST_HOST_WORDS = 1 << 14
SINK_REGION = UNKNOWN_WORDS + MOST_HOST_WORDS
SINK = SINK_REGION + 1024
_MOST_SLOT_WORDS = 1 << 22


def reset_orders() -> list[object]:
    """They set the head up, and leave every shader with the sink."""
    record = [0, 0, 0, UNKNOWN_WORDS, 0, _SINK_SHARED]
    shared = [1, _SINK_POOL, 0, SINK, UNKNOWN_WORDS, 0, *[SINK_REGION, 0] * (_MOST_REGIONS - 1)]
    return [
        orders.Barrier(),
        orders.Fill(0, 4 * SINK_RECORD, 0),
        orders.Write(4 * SINK_RECORD, words(*record, *shared, 0, 0)),
        orders.Fill(4 * UNKNOWN_WORDS, 4 * MOST_HOST_WORDS, UNKNOWN),
        orders.Fill(4 * SINK_REGION, 4 * (SINK + 1 - SINK_REGION), 0),
        orders.Barrier(),
    ]


class RecordBuffer:
    def __init__(self, address: int, size: int) -> None:
        """`size` is in bytes."""
        self.address, self.words = address, size // 4
        self.most_slot_words = min(_MOST_SLOT_WORDS, self.words // 32)
        """Of one module."""
        start = SINK + 1 + self.most_slot_words
        self._free: SortedDict[int, int] = SortedDict({start: self.words - start})
        """The length of each free run, by its start."""

    def address_of(self, word: int) -> int:
        return self.address + 4 * word

    @property
    def largest_free(self) -> int:
        return max(self._free.values(), default=0)

    def allocate(self, length: int) -> range | None:
        """The first free run that is long enough. Its contents are undefined."""
        start = next((start for start, free in self._free.items() if free >= length), None)
        if start is None:
            return None
        if rest := self._free.pop(start) - length:
            self._free[start + length] = rest
        return range(start, start + length)

    def free(self, run: range) -> None:
        start, stop = run.start, run.stop + self._free.pop(run.stop, 0)
        before = next(self._free.irange(None, start, reverse=True), None)
        if before is not None and before + self._free[before] == start:
            start = before
        if stop > start:
            self._free[start] = stop - start


@attrs.define(eq=False)
class Queue:
    """The layer's barriers keep a queue's submissions apart, so they all use the same parts of the record buffer."""

    handle: int
    flags: int
    labels: list[str] = attrs.Factory(list)
    regions: dict[Hashable, range] = attrs.Factory(dict)
    address_changes: int = -1
    """How many changes its address table has seen."""

    @property
    def can_compute(self) -> bool:
        return bool(self.flags & 2)
