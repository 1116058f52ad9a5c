"""Ranges of memory that accesses have touched, kept so that those which overlap a new one are found quickly."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import takewhile
from operator import attrgetter
from typing import Any, NamedTuple
from weakref import WeakSet

import attrs
from sortedcontainers import SortedKeyList

_STOP = attrgetter("stop")


class Span(NamedTuple):
    space: Hashable
    """What the positions count in: an allocation's bytes, or an image's subresources."""
    start: int
    stop: int


class Piece(NamedTuple):
    space: Hashable
    start: int
    stop: int
    owner: Any


@attrs.define(eq=False)
class Anywhere:
    """A space that stands for too many others to list for each command: a long array of descriptors, or pointers."""

    holds: Callable[[Hashable], bool]
    has_images: bool
    met: WeakSet[Hashable] = attrs.Factory(WeakSet)
    """The spaces in which it has met an unordered access."""

    def meets(self, space: Hashable) -> bool:
        return space.has_images == self.has_images if isinstance(space, Anywhere) else self.holds(space)


@attrs.define(eq=False)
class Cluster:
    """Pieces that overlap, directly or through others."""

    start: int
    stop: int
    pieces: list[Piece]
    _taken: int = 0

    def take_new(self) -> list[Piece]:
        """At least those that no earlier call gave. So a crowd of commands on one buffer costs no more than a few."""
        new, self._taken = self.pieces[self._taken :], len(self.pieces)
        return new


class Bag:
    """Most bags are never searched, so pieces are sorted in only when one is."""

    __slots__ = "_anywhere", "_loose", "_spaces", "size"

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self._loose = list(pieces)
        self._spaces: dict[Hashable, SortedKeyList[Cluster, int]] = {}
        self._anywhere: set[Anywhere] = set()
        self.size = len(self._loose)

    def __iter__(self) -> Iterator[Piece]:
        yield from (piece for clusters in self._spaces.values() for item in clusters for piece in item.pieces)
        yield from self._loose

    def add(self, pieces: Collection[Piece]) -> None:
        self._loose += pieces
        self.size += len(pieces)

    def joined(self, other: "Bag") -> "Bag":
        """Returns the larger of the two, which now holds the pieces of both."""
        larger, smaller = (self, other) if self.size >= other.size else (other, self)
        larger._loose += smaller if smaller._spaces else smaller._loose
        larger.size += smaller.size
        return larger

    def _overlapping(self, space: Hashable, start: int, stop: int) -> list[Cluster]:
        clusters = self._spaces.get(space)
        return list(takewhile(lambda item: item.start < stop, clusters.irange_key(start + 1))) if clusters else []

    def _sort_in(self) -> None:
        for piece in self._loose:
            space, start, stop, _ = piece
            met = self._overlapping(space, start, stop)
            if space not in self._spaces:
                self._spaces[space] = SortedKeyList(key=_STOP)
                if isinstance(space, Anywhere):
                    self._anywhere.add(space)
            largest = max(met, key=lambda item: len(item.pieces)) if met else Cluster(start, stop, [])
            for item in met:
                self._spaces[space].remove(item)
                start, stop = min(start, item.start), max(stop, item.stop)
                largest.pieces += item.pieces if item is not largest else ()
            largest.start, largest.stop = start, stop
            largest.pieces.append(piece)
            self._spaces[space].add(largest)
        self._loose.clear()

    def meeting(self, piece: Piece) -> list[Cluster]:
        self._sort_in()
        space = piece.space
        if isinstance(space, Anywhere):
            return [item for other, clusters in self._spaces.items() if space.meets(other) for item in clusters]
        wide = [item for other in self._anywhere if other.holds(space) for item in self._spaces[other]]
        return self._overlapping(space, piece.start, piece.stop) + wide

    def cut(self, spans: Iterable[Span]) -> "Bag":
        """Take out what lies within the spans."""
        inside = []
        for space, start, stop in spans:
            self._sort_in()
            for cluster in self._overlapping(space, start, stop):
                self._spaces[space].remove(cluster)
                for piece in cluster.pieces:
                    if max(piece.start, start) < min(piece.stop, stop):
                        inside.append(Piece(space, max(piece.start, start), min(piece.stop, stop), piece.owner))
                    if piece.start < start:
                        self._loose.append(Piece(space, piece.start, min(piece.stop, start), piece.owner))
                    if piece.stop > stop:
                        self._loose.append(Piece(space, max(piece.start, stop), piece.stop, piece.owner))
                self.size -= len(cluster.pieces)
            self.size += len(self._loose)
        return Bag(inside)
