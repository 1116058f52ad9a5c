"""The accesses that the host has not yet waited for, and what each operation of the queues does to them.

Accesses are kept by their state, so a barrier costs as much as there are states, and not accesses. An access is held
only against the states that are not ordered before it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import attrs

from spvmod.layer.sync import states
from spvmod.layer.sync.pieces import Bag, Piece, Span
from spvmod.layer.sync.scopes import Scope
from spvmod.layer.sync.states import Gate, Kind, State


class HasKind(Protocol):
    @property
    def kind(self) -> Kind: ...


Access = TypeVar("Access", bound=HasKind)


class Signal(NamedTuple):
    """Of a semaphore, an event or a fence. It comes after all that an earlier one at its gate came after."""

    gate: Gate
    time: int


@attrs.define
class Touching:
    """The accesses of one command, which are not held against each other."""

    checked: Sequence[Any]
    kept: Sequence[Any]
    """What later commands are held against."""


class Transition(NamedTuple):
    access: Any
    replaced: Sequence[Span]
    """What happened there before needs no further thought, since all later work has to wait for the transition."""
    scopes: tuple[Scope, ...]


@attrs.define
class Ordering:
    """A pipeline barrier, a wait for events, or the dependencies at the start or the end of a subpass."""

    queue: int
    scopes: tuple[Scope, ...]
    ranged: Mapping[Scope, Sequence[Span]] = attrs.Factory(dict)
    transitions: Sequence[Transition] = ()
    signals: Sequence[Signal] | None = None
    """Those of the events, if it waits for events."""


class Submitting(NamedTuple):
    """The start of a batch."""

    queue: int


class Waiting(NamedTuple):
    """For a semaphore."""

    queue: int
    stages: int
    signals: Sequence[Signal]


class Retiring(NamedTuple):
    """The host has seen the signals, so all that is submitted from now on comes after them."""

    signals: Sequence[Signal]


Operation = Touching | Ordering | Signal | Submitting | Waiting | Retiring
_Bags = dict[tuple[Signal, ...], Bag]
"""By the first signal at each gate that came after their pieces."""


def _is_before(first: Sequence[Signal], signals: Sequence[Signal] | None) -> bool:
    return signals is None or any(x.gate == y.gate and x.time <= y.time for x in first for y in signals)


class History(Generic[Access]):
    def __init__(
        self, pieces_of: Callable[[Access], Sequence[Piece]], meet: Callable[[Access, Sequence[Bag], bool], None]
    ) -> None:
        """`meet` gets each access with the bags of the earlier ones that are not ordered before it.

        It also gets whether those `may_be_visible` all the same.
        """
        self._pieces_of, self._meet = pieces_of, meet
        self._by_state: dict[State, _Bags] = {}

    @property
    def size(self) -> int:
        return sum(bag.size for bags in self._by_state.values() for bag in bags.values())

    def apply(self, operation: Operation) -> None:
        match operation:
            case Touching():
                self._touch(operation)
            case Ordering():
                self._order(operation)
            case Signal(gate):
                for _, after, bags in self._take(lambda state: states.after_signal(state, gate), None):
                    self._put(after, {(*first, operation): bag for first, bag in bags.items()})
            case Submitting(queue):
                for _, after, bags in self._take(lambda state: states.after_submission(state, queue), None):
                    self._put(after, bags)
            case Waiting(queue, stages, signals):
                for _, after, bags in self._take(lambda x: states.after_semaphore(x, queue, stages), signals):
                    self._put(after, bags)
            case Retiring(signals):
                for state in list(self._by_state):
                    self._split_off(state, signals)

    def unsettled(self, kinds: Collection[Kind], last: Signal | None) -> Iterator[Piece]:
        """The pieces since the end of the `last` batch that a later access of one of the kinds could meet."""
        for state, bags in self._by_state.items():
            if not all(states.is_ordered(state, kind) for kind in kinds):
                for first, bag in bags.items():
                    yield from () if last and first and first[0].time <= last.time else bag

    def _put(self, state: State, bags: _Bags) -> None:
        others = self._by_state.get(state) or {}
        if len(bags) > len(others):
            bags, others = others, bags
        for first, bag in bags.items():
            others[first] = others[first].joined(bag) if first in others else bag
        if others:
            self._by_state[state] = others

    def _split_off(self, state: State, signals: Sequence[Signal] | None) -> _Bags:
        """Take out the bags that come before one of the signals, or all of them."""
        bags = self._by_state.pop(state)
        if signals is None:
            return bags
        taken = {first: bags.pop(first) for first in list(bags) if _is_before(first, signals)}
        self._put(state, bags)
        return taken

    def _take(
        self, step: Callable[[State], State], signals: Sequence[Signal] | None
    ) -> list[tuple[State, State, _Bags]]:
        changing = [(state, after) for state in self._by_state if (after := step(state)) is not state]
        return [(state, after, self._split_off(state, signals)) for state, after in changing]

    def _keep(self, access: Access, scopes: tuple[Scope, ...] = ()) -> None:
        if pieces := self._pieces_of(access):
            bags = self._by_state.setdefault(states.fresh(access.kind, scopes), {})
            (bags.get(()) or bags.setdefault((), Bag())).add(pieces)

    def _touch(self, touching: Touching) -> None:
        is_ordered, by_state = states.is_ordered, self._by_state
        for access in touching.checked if by_state else ():
            kind = access.kind
            unordered: dict[bool, list[Bag]] = {}
            for state, bags in by_state.items():
                if not is_ordered(state, kind):
                    unordered.setdefault(states.may_be_visible(state, kind), []).extend(bags.values())
            for may_be_visible, met in unordered.items():
                self._meet(access, met, may_be_visible)
        for access in touching.kept:
            self._keep(access)

    def _order(self, ordering: Ordering) -> None:
        queue, scopes, ranged = ordering.queue, ordering.scopes, ordering.ranged
        for transition in ordering.transitions:
            self._check_transition(transition, ordering)
        if ordering.transitions:
            self._forget([span for transition in ordering.transitions for span in transition.replaced])
        every = (*scopes, *ranged)
        for state, most, bags in self._take(lambda x: states.after_barrier(x, queue, every), ordering.signals):
            if not ranged or most is states.after_barrier(state, queue, scopes):
                self._put(most, bags)
                continue
            for first, bag in bags.items():
                parts = {scopes: bag}
                for scope, spans in ranged.items():
                    parts |= {(*held, scope): part.cut(spans) for held, part in parts.items() if part.size}
                for held, part in parts.items():
                    if part.size:
                        self._put(states.after_barrier(state, queue, held), {first: part})
        for access, _, own in ordering.transitions:
            self._keep(access, own)

    def _check_transition(self, transition: Transition, ordering: Ordering) -> None:
        unordered = [
            bag
            for state, bags in self._by_state.items()
            for first, bag in bags.items()
            if not states.is_ordered_before_transition(
                state, ordering.queue, transition.scopes if _is_before(first, ordering.signals) else ()
            )
        ]
        if unordered:
            self._meet(transition.access, unordered, False)

    def _forget(self, spans: Sequence[Span]) -> None:
        for state in list(self._by_state):
            bags = self._by_state.pop(state)
            for bag in bags.values():
                bag.cut(spans)
            self._put(state, {first: bag for first, bag in bags.items() if bag.size})
