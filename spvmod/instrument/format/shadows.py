"""The host's side of shadows: where each lies in the record buffer, given what is bound.

A shadow belongs to memory and not to a binding, so bindings that overlap share its cells. It covers only what the
shaders may write. A table has one entry for each descriptor, or for each buffer that a pointer may lead to:

    buffer    first word, length in words[, bytes at the start of the binding that the shadow leaves out, 0]
    image     first word, length in words, width, height
    pointers  the address of the first byte covered (two words), first word, length in words
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import attrs

from spvmod.instrument.format.descriptions import UNKNOWN, Member, Shadow
from spvmod.instrument.format.host_data import Bindings, BoundBuffer, Descriptors, WordRun, describe_bindings, words

WRITTEN = "written bytes"
"""The name of the shadows that mirror which bytes and texels have been written."""

_EXHAUSTED = 0  # in place of a generation
_MOST_STAMP_BITS = 26  # of one dispatch, so that at least a few dozen fit between two clearings


@attrs.frozen
class _Use:
    shadow: Shadow
    buffer: BoundBuffer

    @property
    def end(self) -> int:
        return self.buffer.offset + self.buffer.size


@attrs.frozen
class _Window:
    """The part of a shadow that one use sees."""

    first: int = 0
    length: int = 0
    skipped: int = 0


class ShadowPlacer:
    """For the modules of one command. Call it as `host_words` does, for the table of a Shadow.

    `addressed` has the buffers with device addresses. New shadows are taken from the words of the `pool`, smallest
    first. Those have to be zero, unless `generation` comes from the `Generations` of that pool.
    """

    def __init__(
        self,
        members: Sequence[Member],
        bindings: Bindings,
        pool: range,
        addressed: Sequence[BoundBuffer] = (),
        generation: int | None = None,
    ) -> None:
        self._addressed, self._generation, self._limit = addressed, generation, pool.stop
        self.end = pool.start
        """The first word of the pool that is left unused."""
        self._windows: dict[_Use, _Window | None] = {}  # None where there was no room
        groups: dict[Hashable, dict[_Use, None]] = defaultdict(dict)
        for shadow in (item for member in members for item in member.shadows if item.subject != "generation"):
            for buffer in filter(None, addressed if shadow.subject == "pointers" else bindings.get(shadow.slot, ())):
                use = _Use(shadow, buffer)
                if shadow.undefined_only and buffer.written is not None:
                    self._windows[use] = _Window(buffer.written, _words(shadow, buffer.size))
                elif (buffer.is_undefined or not shadow.undefined_only) and _suits(shadow, buffer):
                    # Cells can only be shared by bindings that agree on where they start.
                    form = shadow.name, shadow.cell_bytes, shadow.cell_words, buffer.offset % shadow.cell_bytes
                    groups[form, bool(buffer.extent), buffer.identity][use] = None
        clusters = [cluster for uses in groups.values() for cluster in _overlapping(list(uses))]
        for cluster in sorted(
            clusters, key=lambda uses: (all(x.shadow.subject == "pointers" for x in uses), len(_span(uses)))
        ):
            self._place(cluster)

    def _place(self, uses: Sequence[_Use]) -> None:
        span, shadow = _span(uses), uses[0].shadow
        if shadow.undefined_only and not any(use.shadow.is_written for use in uses):
            self._windows |= {use: _Window(0, _words(shadow, use.buffer.size)) for use in uses}
        elif span and not (shadow.undefined_only and self._generation is not None):  # a used pool is no mirror
            first = self.end + (self.end % 2 if self._generation else 0)  # so that old records' words keep their roles
            if self._generation == _EXHAUSTED or first + _words(shadow, len(span)) > self._limit:
                self._windows |= dict.fromkeys(uses)
                return
            self.end = first + _words(shadow, len(span))
            for use in uses:
                if own := range(max(use.buffer.offset, span.start), min(use.end, span.stop)):
                    start = first + _words(shadow, own.start - span.start)
                    self._windows[use] = _Window(start, _words(shadow, len(own)), own.start - use.buffer.offset)

    def __call__(self, shadow: Shadow, bound: Descriptors) -> Sequence[tuple[int, ...]] | None:
        """None if a descriptor's shadow found no room."""
        if shadow.subject == "generation":
            return [(self._generation, 1)] if self._generation else None
        if shadow.subject == "pointers":
            windows = ((x.address or 0, self._windows.get(_Use(shadow, x))) for x in self._addressed)
            entries = sorted((address + x.skipped, x.first, x.length) for address, x in windows if x)
            return [(address & UNKNOWN, address >> 32, first, length) for address, first, length in entries]
        found = []
        for buffer in bound:
            window = self._windows.get(_Use(shadow, buffer), _Window()) if buffer else _Window()
            if window is None:
                return None
            more = (buffer and buffer.extent) or (window.skipped, 0)
            found.append((window.first, window.length, *more)[: shadow.entry_words])
        return found


def _suits(shadow: Shadow, buffer: BoundBuffer) -> bool:
    return (shadow.subject == "image") == (buffer.extent is not None)


def _words(shadow: Shadow, size: int) -> int:
    return -(-size // shadow.cell_bytes) * shadow.cell_words


def _overlapping(uses: list[_Use]) -> Iterator[list[_Use]]:
    cluster: list[_Use] = []
    end = 0
    for use in sorted(uses, key=lambda use: use.buffer.offset):
        if cluster and use.buffer.offset >= end:
            yield cluster
            cluster = []
        cluster.append(use)
        end = max(end, use.end)
    yield cluster


def _span(uses: Sequence[_Use]) -> range:
    """What the shadow of some overlapping uses has to cover."""
    if uses[0].shadow.undefined_only:
        wanted = list(uses)
    else:
        wanted = [use for use in uses if not use.shadow.aliased_only or (use.shadow.is_written and uses[1:])]
    unskippable = [use for use in uses if use.shadow.subject == "image" or use.shadow.entry_words == 2]
    starts = [use.buffer.offset for use in (*wanted, *unskippable)]
    return range(min(starts), max(use.end for use in wanted)) if wanted else range(0)


class Generations:
    """Gives each dispatch stamps of its own, so that a pool of race shadows needs no clearing between dispatches.

    A generation is an odd multiple of a power of two, and stands for that many stamps from there on.
    """

    def __init__(self) -> None:
        self._next = 1

    def take(self, member: Member, groups: Sequence[int] | None) -> int:
        """`groups` is None for an indirect dispatch. Once the stamps are used up, what it returns gets no shadows."""
        wanted = [item.stamp_bits for item in member.shadows if item.subject == "generation"]
        group_bits = sum((count - 1).bit_length() for count in groups) if groups else _MOST_STAMP_BITS
        size = 1 << min(wanted[0] + group_bits, _MOST_STAMP_BITS) if wanted else 1
        first = (-(-self._next // size) | 1) * size
        if first + size > 1 << 32:
            return _EXHAUSTED
        self._next = first + size
        return first

    @property
    def is_low(self) -> bool:
        """Whether it is time to zero the pool, and to start with new Generations."""
        return self._next > 1 << 30


def is_followed(member: Member, slot: tuple[int, int] | None) -> bool:
    """Whether the module marks all that it writes at a binding, or through pointers. If not, it may write any of it."""
    return any(x.name == WRITTEN and slot == (None if x.subject == "pointers" else x.slot) for x in member.shadows)


class Appendix:
    """The shadows and then the tables of one dispatch, laid out from the word `end` on and up to the word `limit`."""

    def __init__(
        self, members: Sequence[Member], bindings: Bindings, addressed: Sequence[BoundBuffer], end: int, limit: int
    ) -> None:
        slots = [item.slot for member in members for item in member.host_words]
        table_words = sum(2 + 4 * len(bindings.get(slot, addressed)) for slot in slots)
        placer = ShadowPlacer(members, bindings, range(end, limit - table_words), addressed)
        self.runs: list[WordRun] = []
        self.end = placer.end
        for member in members:
            found = describe_bindings(member, bindings, placer, self._add_table)
            self.runs += [(member.base + offset, words(word)) for offset, word in found.items()]

    def _add_table(self, table: list[int]) -> int:
        self.runs.append((self.end, words(*table)))
        self.end += len(table)
        return self.end - len(table)


def mirrors(member: Member, shadow: Shadow, data: bytes) -> list[bytes]:
    """After a run: for each descriptor, a byte for each of its bytes or texels, which is 0 if nothing has written it.

    The list is empty if the host laid out no shadows, and an item is if its contents were defined.
    """
    view = memoryview(data).cast("I")
    table, step = view[member.base + shadow.offset], shadow.entry_words
    found = []
    for at in range(table + 1, table + 1 + step * view[table], step) if table != UNKNOWN else ():
        cells = view[view[at] : view[at] + view[at + 1]] if view[at] else memoryview(bytes(4 * view[at + 1])).cast("I")
        is_mirror = shadow.name == WRITTEN and shadow.subject == "buffer"
        found.append(
            bytes(cells)
            if is_mirror
            else bytes(bool(x) for x in cells[:: shadow.cell_words] for _ in range(shadow.cell_bytes))
        )
    return found
