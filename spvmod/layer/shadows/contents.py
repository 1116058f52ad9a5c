"""Which bytes of one allocation, or texels of one mip level, have been written.

Python knows that for whatever the host and the transfers write. Only a shader's writes are unknown, so only a range
that is partly undefined and that a shader uses gets a mirror on the device: a byte for each byte, or a word for each
texel, which is 0 until it is written. All places and lengths here count bytes of the mirror.
"""

from collections.abc import Iterator
from enum import Enum, auto

import attrs
from sortedcontainers import SortedDict

from spvmod.layer.commands import jobs
from spvmod.layer.commands.jobs import Job
from spvmod.layer.commands.memory import UNKNOWN_WORDS, RecordBuffer


class State(Enum):
    DEFINED = auto()
    UNDEFINED = auto()
    MIRRORED = auto()
    """Only the mirror knows. Nothing else of a mirror is kept up to date."""


@attrs.define
class Mirrors:
    """The memory of a device's mirrors, and the jobs that they are waiting for."""

    records: RecordBuffer
    room: int
    """How many more words they may take."""
    jobs: list[Job] = attrs.Factory(list)
    retired: list[range] = attrs.Factory(list)
    """Words that work in flight may still use."""

    def allocate(self, size: int) -> range | None:
        found = self.records.allocate(size // 4) if size // 4 <= self.room else None
        self.room -= len(found or ())
        return found

    def free(self, words: range) -> None:
        self.records.free(words)
        self.room += len(words)

    def fill(self, address: int, size: int, is_defined: bool) -> None:
        """Parts of words are copied from constant ones."""
        constant = self.records.address_of(UNKNOWN_WORDS * is_defined)
        head = min(size, -address % 4)
        words, tail = divmod(size - head, 4)
        parts = [
            Job(jobs.COPY_BYTES, head, constant, address),
            Job(jobs.FILL, words, 0, address + head, 0xFFFFFFFF * is_defined),
            Job(jobs.COPY_BYTES, tail, constant, address + size - tail),
        ]
        self.jobs += [job for job in parts if job.count]

    def copy(self, source: int, target: int, size: int) -> None:
        is_aligned = (source | target | size) % 4 == 0
        self.jobs.append(
            Job(jobs.COPY, size // 4, source, target) if is_aligned else Job(jobs.COPY_BYTES, size, source, target)
        )


class Contents:
    def __init__(self, size: int, state: State, mirrors: Mirrors) -> None:
        self.size, self._mirrors = size, mirrors
        self._states: SortedDict[int, State] = SortedDict({0: state})
        """Each holds from its byte up to the next one's."""
        self._words: SortedDict[int, range] = SortedDict()
        """The words of the record buffer that mirror the bytes from each one on."""

    def pieces(self, span: range) -> Iterator[tuple[range, State]]:
        states = self._states
        starts = [span.start, *states.irange(span.start, span.stop, inclusive=(False, False))]
        state = states.peekitem(states.bisect_right(span.start) - 1)[1]
        for start, stop in zip(starts, [*starts[1:], span.stop], strict=True):
            yield range(start, stop), states.get(start, state)

    def state_of(self, span: range) -> State | None:
        """None if it has several."""
        states = self._states
        at = states.bisect_right(span.start)
        return states.peekitem(at - 1)[1] if at == len(states) or states.peekitem(at)[0] >= span.stop else None

    def set(self, span: range, state: State) -> None:
        if not span or self.state_of(span) is state:
            return
        states = self._states
        after = states.peekitem(states.bisect_right(span.stop) - 1)[1]
        for start in list(states.irange(span.start, span.stop)):
            del states[start]
        if not span.start or states.peekitem(states.bisect_right(span.start) - 1)[1] is not state:
            states[span.start] = state
        if after is not state and span.stop < self.size:
            states[span.stop] = after

    def _mirror_of(self, span: range) -> int | None:
        """The device address of its first byte's mirror, if one mirror covers it all."""
        if not (at := self._words.bisect_right(span.start)):
            return None
        start, words = self._words.peekitem(at - 1)
        return (
            self._mirrors.records.address_of(words.start) + span.start - start
            if span.stop <= start + 4 * len(words)
            else None
        )

    def make_room(self, span: range) -> int | None:
        """As `mirror`, but only what was mirrored already is up to date. Mirrors that overlap the span become one."""
        if (address := self._mirror_of(span)) is not None:
            return address
        mirrors, at = self._mirrors, max(0, self._words.bisect_right(span.start) - 1)
        near = [(start, self._words[start]) for start in self._words.islice(at, self._words.bisect_left(span.stop))]
        old = [(start, words) for start, words in near if start + 4 * len(words) > span.start]
        first = min([span.start & ~3, *(start for start, _ in old)])
        end = max([span.stop + 3 & ~3, *(start + 4 * len(words) for start, words in old)])
        if (made := mirrors.allocate(end - first)) is None:
            return None
        for start, words in old:
            source, target = map(mirrors.records.address_of, (words.start, made.start + (start - first) // 4))
            mirrors.copy(source, target, 4 * len(words))
            mirrors.retired.append(self._words.pop(start))
        self._words[first] = made
        return self._mirror_of(span)

    def mirror(self, span: range) -> int | None:
        """The device address of a mirror that is in charge of the span from now on. None if there is no room."""
        address = self.make_room(span)
        if address is not None and self.state_of(span) is not State.MIRRORED:
            for piece, state in self.pieces(span):
                if state is not State.MIRRORED:
                    self._mirrors.fill(address + piece.start - span.start, len(piece), state is State.DEFINED)
            self.set(span, State.MIRRORED)
        return address

    def retire(self) -> None:
        """Everything counts as defined from here on."""
        self.set(range(self.size), State.DEFINED)
        self._mirrors.retired += self._words.values()
        self._words.clear()
