"""How far the dependencies since an access have ordered it, by the rules of Vulkan's memory model.

A write after a read needs an execution dependency. A write after a write needs the first to be made available, and a
read after a write needs it to be made visible as well. A program has few distinct states, so each step is cached.
"""

from functools import lru_cache
from typing import NamedTuple

import attrs

from spvmod.layer.sync.scopes import BOTTOM, TOP, Scope, accesses, pairs

_cached = lru_cache(1 << 14)
_NO_SCOPE = Scope(TOP, 0, 0, 0)


@attrs.frozen(eq=False)
class Kind:
    """Of an access. `read` and `write` are access types, or 0."""

    queue: int
    stage: int
    read: int
    write: int
    is_atomic: bool
    is_coherent: bool
    """Whether the shader does what a barrier's access masks would."""

    @property
    def is_transition(self) -> bool:
        return self.stage == BOTTOM


@_cached
def kind_of(queue: int, stage: int, read: int, write: int, is_atomic: bool = False, is_coherent: bool = False) -> Kind:
    return Kind(queue, stage, read, write, is_atomic, is_coherent)


def transition_on(queue: int) -> Kind:
    """A change of layout writes its image. It is in no stage, so only a wait for all commands waits for it."""
    return kind_of(queue, BOTTOM, 0, accesses("MEMORY_WRITE"))


class Chain(NamedTuple):
    """The stages of one queue's later commands that come after something."""

    executed: int = 0
    available: int = 0
    flushed: int = 0
    """After a semaphore, which makes the write visible to every access."""
    visible: int = 0
    """As `pairs`."""
    submitted: int = 0
    """`available` as it was when the latest batch was submitted."""


class Gate(NamedTuple):
    """The first synchronization scope of a signal."""

    queue: int
    stages: int


@attrs.frozen(eq=False)
class State:
    kind: Kind
    chains: dict[int, Chain]
    """By queue."""
    gates: frozenset[Gate]
    """Those at which a signal has come after it."""

    def chain(self, queue: int) -> Chain:
        return self.chains.get(queue) or Chain()

    def is_within(self, queue: int, stages: int) -> bool:
        """Whether it is in a first synchronization scope, itself or through a chain."""
        return bool((self.chain(queue).executed | self.kind.stage * (self.kind.queue == queue)) & stages)

    def is_made_available(self, queue: int, scope: Scope) -> bool:
        is_named = self.kind.queue == queue and pairs(self.kind.stage, self.kind.write) & scope.makes_available
        return bool(is_named or self.chain(queue).available & scope.before)

    def with_chain(self, queue: int, chain: Chain) -> "State":
        chain = chain if self.kind.write else Chain(chain.executed)
        if chain == self.chain(queue):
            return self
        return _state(self.kind, frozenset({**self.chains, queue: chain}.items()), self.gates)


@_cached
def _state(kind: Kind, chains: frozenset[tuple[int, Chain]], gates: frozenset[Gate]) -> State:
    """Equal states are one object, so that the accesses in them are kept together."""
    return State(kind, dict(chains), gates)


@_cached
def fresh(kind: Kind, scopes: tuple[Scope, ...]) -> State:
    """A transition has the scopes of its dependencies, in which it is available at once."""
    after = visible = 0
    for scope in scopes:
        after, visible = after | scope.after, visible | scope.makes_visible
    return _state(kind, frozenset(), frozenset()).with_chain(kind.queue, Chain(after, after, 0, visible))


@_cached
def after_barrier(state: State, queue: int, scopes: tuple[Scope, ...]) -> State:
    """The dependencies of one command form no chain with each other."""
    executed, available, flushed, visible, submitted = old = state.chain(queue)
    for scope in scopes:
        if state.is_within(queue, scope.before):
            executed |= scope.after
        if state.is_made_available(queue, scope):
            available, visible = available | scope.after, visible | scope.makes_visible
        if old.flushed & scope.before:
            flushed |= scope.after
    return state.with_chain(queue, Chain(executed, available, flushed, visible, submitted))


@_cached
def after_signal(state: State, gate: Gate) -> State:
    if not state.is_within(*gate) or gate in state.gates:
        return state
    return _state(state.kind, frozenset(state.chains.items()), state.gates | {gate})


@_cached
def after_semaphore(state: State, queue: int, stages: int) -> State:
    old = state.chain(queue)
    return state.with_chain(
        queue, Chain(old.executed | stages, old.available | stages, old.flushed | stages, old.visible, old.submitted)
    )


@_cached
def after_submission(state: State, queue: int) -> State:
    old = state.chain(queue)
    return state.with_chain(queue, old._replace(submitted=old.available))


def may_be_visible(state: State, later: Kind) -> bool:
    """vkQueueSubmit makes all available writes visible. Vulkan does not say whether that follows an earlier barrier."""
    return bool(state.chain(later.queue).submitted & later.stage)


@_cached
def is_ordered(state: State, later: Kind) -> bool:
    """Whether a later access to the same memory is safe."""
    earlier, chain = state.kind, state.chain(later.queue)
    if not (earlier.write or later.write) or (earlier.is_atomic and later.is_atomic):
        return True
    if not earlier.write or (earlier.is_coherent and later.is_coherent):
        return bool(chain.executed & later.stage)
    is_visible = chain.flushed & later.stage or chain.visible & pairs(later.stage, later.read)
    return bool(chain.available & later.stage and (is_visible or not later.read))


@_cached
def is_ordered_before_transition(state: State, queue: int, scopes: tuple[Scope, ...]) -> bool:
    """The transitions of one queue happen in the order of submission."""
    if state.kind.is_transition and state.kind.queue == queue:
        return True
    if state.kind.write:
        return any(state.is_made_available(queue, scope) for scope in (*scopes, _NO_SCOPE))
    return any(state.is_within(queue, scope.before) for scope in (*scopes, _NO_SCOPE))
