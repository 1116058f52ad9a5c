"""One batch of command buffers: its commands, what the device is to do around them, and what comes back."""

from array import array
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

import attrs

from spvmod.instrument.format.descriptions import Gap
from spvmod.layer.channel import orders
from spvmod.layer.commands import jobs
from spvmod.layer.commands.jobs import Job
from spvmod.layer.commands.memory import Queue, RecordBuffer
from spvmod.layer.state.descriptors import Bound
from spvmod.layer.state.pipelines import Slot, Variant
from spvmod.layer.state.recording import Call

MORE_ROOM = "make room with --records-size"
# The words that open a submission's tables.
OUTBOX_ADDRESS, NUMBER = 0, 2


class OutOfRoom(Exception):
    """The tables are full."""


@attrs.define(eq=False)
class Run:
    """One run of a Call, which is one command."""

    call: Call
    number: int
    labels: tuple[str, ...]
    frame: int
    serial: int
    """Of this run of its command buffer. Its mark holds this once the device has come that far."""
    bound: Mapping[Slot, Bound | None]
    """What each binding of its modules held at submission."""
    is_chosen: bool = True
    row: int = 0
    """Where its records are, once all followers have seen it."""
    slots: dict[Variant, memoryview] | None = None
    """Once it has finished: the words of each module that recorded anything."""


class Submission:
    def __init__(self, number: int, queue: Queue, records: RecordBuffer) -> None:
        self.number, self.queue, self.records = number, queue, records
        self.runs: list[Run] = []
        self.gaps: list[Gap] = []
        self.orders: dict[int, list[object]] = {0: []}
        """By the position of the command buffer that they precede. Those of one position must not overlap."""
        self.jobs: list[Job] = []
        """Those of the latest job point. The first are done before any command buffer."""
        self.may_run_late = False
        """Whether it may wait for work that has not been submitted yet."""
        self.has_job_point = False
        """Whether `jobs` are done just before the command at hand, or before its render pass."""
        self.job_lists: list[tuple[int | None, list[Job]]] = [(None, self.jobs)]
        """Each with the place in `words` that has to lead to it."""
        self.last_jobs: list[Job] = []
        """They are done after all command buffers."""
        self.parts: list[int] = []
        self.outbox_size = 8
        self.returned: list[memoryview] = []
        self.is_finished = False
        self.state: dict[object, object] = {}
        """What followers keep until it has finished."""
        self.words = array("I", [0, 0, number & 0xFFFFFFFF])
        self._share = 0.75

    def region(self, name: Hashable, length: int, *, is_zeroed: bool = True) -> range | None:
        """A part of the record buffer that stays with the queue. It is zeroed once, and None if there is no room."""
        found = self.queue.regions.get(name)
        if found is None and (found := self.records.allocate(length)) is not None:
            self.queue.regions[name] = found
            if is_zeroed:
                self.orders[0].append(orders.Fill(4 * found.start, 4 * length, 0))
        return found

    @cached_property
    def room(self) -> range:
        """Where `words` go."""
        return self.region("tables", self.records.words // 16, is_zeroed=False) or range(0)

    def add_words(self, words: Iterable[int]) -> int:
        """Returns their place in the record buffer."""
        before = len(self.words)
        self.words.extend(words)
        if len(self.words) > len(self.room) * self._share:
            del self.words[before:]
            raise OutOfRoom
        return self.room.start + before

    def use_reserve(self) -> None:
        """A quarter of the room is kept for the lists of jobs, without which no result would come back."""
        self._share = 1

    def set_word(self, place: int, word: int) -> None:
        self.words[place - self.room.start] = word

    def reserve(self, count: int) -> tuple[int, int]:
        """A part of the outbox for a count and then as many words. Gives its position in `returned`, and its offset."""
        self.parts.append(self.outbox_size)
        self.outbox_size += 4 * (1 + count)
        return len(self.parts) - 1, self.parts[-1]

    def drain(self, counter: int, most: int, extra: int = 0) -> int:
        """Have the words behind a counter of the record buffer returned at the end, and zeroed."""
        part, offset = self.reserve(most + extra)
        self.last_jobs.append(Job(jobs.DRAIN, most, self.records.address_of(counter), offset, extra, True))
        return part
