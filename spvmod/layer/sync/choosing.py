"""Choosing the bindings through which shaders record what they touch, since recording slows them down.

A binding has to record if all that it may touch overlaps that of an unordered access. The other access may come in a
later batch, when it is too late, so the bindings that are still open to one at the end of their batch record too.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from spvmod.instrument.format.descriptions import Gap
from spvmod.layer.state.pipelines import Variant
from spvmod.layer.sync.bindings import STORAGE_READ, Binding
from spvmod.layer.sync.footprints import Access
from spvmod.layer.sync.history import History, Operation, Signal, Touching
from spvmod.layer.sync.pieces import Anywhere, Bag
from spvmod.layer.sync.scopes import accesses, stages
from spvmod.layer.sync.states import Kind, kind_of

_MOST_GUESSES = 128  # of one batch, apart from those of shaders that a later batch has met before
_FIRST_GUESSES = 128  # a device's first bindings all record, since nothing is known of its later batches yet
_TOO_LATE = Gap(
    "a command may meet one of an earlier submission that did not record its accesses; it does from then on",
    "limit",
)


class Choice(NamedTuple):
    met: Sequence[Binding]
    guesses: Sequence[Binding]
    """The most urgent first."""


def _urgency(binding: Binding) -> tuple[bool, int, int]:
    return any(kind.write for kind in binding.accesses), binding.run.number, binding.place


class Chooser:
    def __init__(self, gaps: dict[Gap, None]) -> None:
        self.history, self._gaps = History[Access](attrgetter("pieces"), self._mark), gaps
        self._kinds: set[Kind] = set()
        """Of the accesses that later batches are likely to have."""
        self._met_later: set[Variant] = set()
        self._binding_count = 0

    def apply(self, operation: Operation) -> None:
        if isinstance(operation, Touching):
            self._kinds.update([access.kind for access in operation.checked])
        self.history.apply(operation)

    def _mark(self, access: Access, bags: Sequence[Bag], may_be_visible: bool) -> None:
        for piece in access.pieces:
            for cluster in (cluster for bag in bags for cluster in bag.meeting(piece)):
                access.is_met, space = True, cluster.pieces[0].space
                if isinstance(piece.space, Anywhere):
                    piece.space.met.add(space)
                if isinstance(space, Anywhere):
                    space.met.add(piece.space)
                for other in cluster.take_new():
                    other.owner.is_met = True
                    if (binding := other.owner.shader) and binding.is_recorded is False:
                        self._met_later.add(binding.variant)
                        self._gaps[_TOO_LATE] = None

    def still_open(self, queue: int, last: Signal | None) -> set[Binding]:
        """At the end of a batch, and `last` is that of the one before."""
        self._kinds.add(kind_of(queue, stages("COMPUTE_SHADER"), STORAGE_READ, 0))
        self._kinds.add(kind_of(queue, stages("COPY"), accesses("TRANSFER_READ"), accesses("TRANSFER_WRITE")))
        return {piece.owner.shader for piece in self.history.unsettled(self._kinds, last)} - {None}

    def choose(self, bindings: Sequence[Binding], still_open: Iterable[Binding] | None) -> Choice:
        """`still_open` is None for a batch that waits for a later one. What that meets is not known yet."""
        met = [x for x in bindings if still_open is None or any(item.is_met for item in x.accesses.values())]
        first = bindings[: max(0, _FIRST_GUESSES - self._binding_count)]
        self._binding_count += len(bindings)
        guesses = sorted({*first, *(still_open or ())}.difference(met), key=_urgency, reverse=True)
        guesses[_MOST_GUESSES:] = [binding for binding in guesses[_MOST_GUESSES:] if binding.variant in self._met_later]
        for binding in bindings:
            binding.is_recorded = False
        return Choice(met, guesses)
