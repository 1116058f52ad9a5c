"""Semaphores, fences and events: putting the batches of all queues into an order in which signals precede waits."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from typing import NamedTuple

import attrs
from sortedcontainers import SortedDict

from spvmod.layer.channel import barriers, swapchains
from spvmod.layer.channel import signals as events
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.submission import Submission
from spvmod.layer.sync.history import Operation, Ordering, Retiring, Signal, Submitting, Waiting
from spvmod.layer.sync.scopes import ALL_COMMANDS, first_scope, second_scope
from spvmod.layer.sync.states import Gate

_MOST_VALUES = 1024  # of one timeline semaphore that the host has not seen
Payload = Sequence[Signal]


@attrs.define(eq=False)
class _Semaphore:
    """A fence and a swapchain's image are like a binary one."""

    is_timeline: bool = False
    reached: int = 0
    """The value up to which a wait orders nothing that the host has not waited for."""
    payloads: SortedDict = attrs.Factory(SortedDict)  # type: ignore[type-arg]
    is_shared: bool = False

    def is_signalled(self, value: int) -> bool:
        """Vulkan lets only a timeline semaphore be waited for before its signal is submitted."""
        is_pending = bool(self.payloads) and self.payloads.peekitem()[0] >= value
        return not self.is_timeline or self.is_shared or value <= self.reached or is_pending

    def take(self, value: int) -> Payload:
        if not self.is_timeline:
            return self.payloads.pop(0, ())  # type: ignore[no-any-return]
        first = next(self.payloads.irange(value), None)
        return () if value <= self.reached or first is None else self.payloads[first]


class _Use(NamedTuple):
    semaphore: _Semaphore
    value: int = 0
    stages: int = ALL_COMMANDS


class EventWait(NamedTuple):
    ordering: Ordering
    events: Sequence[int]


@attrs.define(eq=False)
class Work:
    """A batch, or a link between semaphores."""

    queue: int = 0
    waits: list[_Use] = attrs.Factory(list)
    steps: list[Operation | EventWait | barriers.EventSet | barriers.EventReset] = attrs.Factory(list)
    signals: list[_Use] = attrs.Factory(list)
    is_link: bool = False
    on_begin: Callable[[], None] | None = None
    on_end: Callable[[Signal], None] | None = None
    """It is called after the steps, with the signal that is about to follow all of them."""

    @property
    def is_ready(self) -> bool:
        return all(use.semaphore.is_signalled(use.value) for use in self.waits)


class Schedule(Follower):
    """Later followers add the steps to `submission.state[Work]`. `apply` gets the operations of all queues."""

    def __init__(self) -> None:
        self.apply: Callable[[Operation], None] = lambda operation: None
        self._semaphores: dict[int, _Semaphore] = {}
        self._fences: dict[int, _Semaphore] = {}
        self._images: dict[int, dict[Hashable, _Semaphore]] = {}
        self._events: dict[int, Signal] = {}
        self._backlogs: dict[int, deque[Work]] = {}
        self._next, self._times = Work(), count(1)

    def _semaphore(self, handle: int) -> _Semaphore:
        return self._semaphores.get(handle) or _Semaphore()

    def _image(self, swapchain: int, index: int) -> _Use:
        return _Use(self._images.setdefault(swapchain, {}).setdefault(index, _Semaphore()))

    def _fence(self, handle: int) -> _Use:
        self._fences[handle] = _Semaphore()
        return _Use(self._fences[handle])

    def _take_next(self, queue: int) -> Work:
        work, self._next = self._next, Work()
        work.queue = queue
        return work

    def on_semaphore_made(self, event: events.SemaphoreMade) -> None:
        self._semaphores[event.semaphore] = _Semaphore(bool(event.is_timeline), event.value)

    def on_semaphore_shared(self, event: events.SemaphoreShared) -> None:
        semaphore = self._semaphore(event.semaphore)
        semaphore.is_shared = True
        self._retire_up_to(semaphore, 1 << 64)
        self._advance()

    def on_semaphore_destroyed(self, event: events.SemaphoreDestroyed) -> None:
        self._semaphores.pop(event.semaphore, None)

    def on_semaphore_awaited(self, event: events.SemaphoreAwaited) -> None:
        self._next.waits.append(_Use(self._semaphore(event.semaphore), event.value, event.stages))

    def on_semaphore_signalled(self, event: events.SemaphoreSignalled) -> None:
        self._next.signals.append(_Use(self._semaphore(event.semaphore), event.value, event.stages))

    def on_image_presented(self, event: events.ImagePresented) -> None:
        self._next.signals.append(self._image(event.swapchain, event.index))

    def on_image_acquired(self, event: events.ImageAcquired) -> None:
        self._next.waits.append(self._image(event.swapchain, event.index))

    def on_swapchain_destroyed(self, event: swapchains.SwapchainDestroyed) -> None:
        self._images.pop(event.swapchain, None)

    def on_fence_signalled(self, event: events.FenceSignalled) -> None:
        self._next.signals.append(self._fence(event.fence))

    def on_linked(self, event: events.Linked) -> None:
        self._next.is_link = True
        self._submit(self._take_next(event.queue))

    def on_fence_submitted(self, event: events.FenceSubmitted) -> None:
        self._submit(Work(event.queue, signals=[self._fence(event.fence)]))

    def begin(self, submission: Submission) -> None:
        submission.state[Work] = work = self._take_next(submission.queue.handle)
        submission.may_run_late = bool(self._backlogs.get(work.queue)) or not work.is_ready

    def end(self, submission: Submission) -> None:
        self._submit(work_of(submission))

    def on_fence_seen(self, event: events.FenceSeen) -> None:
        if fence := self._fences.pop(event.fence, None):
            self._retire_up_to(fence, 0)

    def on_semaphore_reached(self, event: events.SemaphoreReached) -> None:
        semaphore = self._semaphore(event.semaphore)
        if not event.is_set and event.value > semaphore.reached:
            # The signal that ends a wait may have a higher value than the wait.
            self._retire_up_to(semaphore, next(semaphore.payloads.irange(event.value), event.value))
        semaphore.reached = max(semaphore.reached, event.value)
        self._advance()

    def on_idle(self, event: events.Idle) -> None:
        for queue in [event.queue] if event.queue else list(self._backlogs):
            self.apply(Retiring([self._signal(queue, ALL_COMMANDS)]))

    def on_event_reset(self, event: barriers.EventReset) -> None:
        self._events.pop(event.event, None)

    def on_event_seen(self, event: barriers.EventSeen) -> None:
        if event.event in self._events:
            self.apply(Retiring([self._events.pop(event.event)]))

    def _retire_up_to(self, semaphore: _Semaphore, value: int) -> None:
        while semaphore.payloads and semaphore.payloads.peekitem(0)[0] <= value:
            reached, payload = semaphore.payloads.popitem(0)
            semaphore.reached = max(semaphore.reached, reached)
            self.apply(Retiring(payload))

    def _signal(self, queue: int, stages: int) -> Signal:
        self.apply(signal := Signal(Gate(queue, first_scope(stages)), next(self._times)))
        return signal

    def _submit(self, work: Work) -> None:
        self._backlogs.setdefault(work.queue, deque()).append(work)
        self._advance()

    def _advance(self) -> None:
        while ready := next((items for items in self._backlogs.values() if items and items[0].is_ready), None):
            work = ready.popleft()
            payloads = [use.semaphore.take(use.value) for use in work.waits]
            if not work.is_link:
                self._run(work, payloads)
            for semaphore, value, stages in work.signals:
                payload = (
                    [x for items in payloads for x in items] if work.is_link else [self._signal(work.queue, stages)]
                )
                semaphore.payloads[value if semaphore.is_timeline else 0] = payload
                # Whoever shares it may pass the signal on unseen.
                if semaphore.is_shared or len(semaphore.payloads) > _MOST_VALUES:
                    self._retire_up_to(semaphore, semaphore.payloads.peekitem(0)[0])

    def _run(self, work: Work, payloads: Sequence[Payload]) -> None:
        if work.on_begin:
            work.on_begin()
        self.apply(Submitting(work.queue))
        for use, payload in zip(work.waits, payloads, strict=True):
            self.apply(Waiting(work.queue, second_scope(use.stages), payload))
        for step in work.steps:
            if isinstance(step, barriers.EventSet):
                self._events[step.event] = self._signal(work.queue, step.stages)
            elif isinstance(step, barriers.EventReset):
                self.on_event_reset(step)
            elif isinstance(step, EventWait):
                signals = [self._events[event] for event in step.events if event in self._events]
                self.apply(attrs.evolve(step.ordering, signals=signals))
            else:
                self.apply(step)
        if work.on_end:
            work.on_end(Signal(Gate(work.queue, first_scope(ALL_COMMANDS)), next(self._times)))


def work_of(submission: Submission) -> Work:
    work = submission.state[Work]
    assert isinstance(work, Work)
    return work
