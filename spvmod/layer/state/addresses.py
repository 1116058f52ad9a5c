"""The buffers that a device pointer may reach: each from when the program asks for its address until it is freed."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from sortedcontainers import SortedKeyList

from spvmod.layer.channel import events
from spvmod.layer.state.objects import Buffer, Objects, ObjectType

_MOST_FREED = 4096
_MOST_NESTED = 64  # how many buffers below an address are tried, since a large one may hold smaller ones


def _start(buffer: Buffer) -> int:
    return buffer.address or 0


class Addresses:
    """Its handlers run before those of Objects, which forget what is destroyed."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._live: SortedKeyList[Buffer, int] = SortedKeyList(key=_start)
        self._freed: deque[Buffer] = deque(maxlen=_MOST_FREED)
        self.changes = 0

    def __iter__(self) -> Iterator[Buffer]:
        """The live ones, in order of address."""
        return iter(self._live)

    def on_buffer_address(self, event: events.BufferAddress) -> None:
        buffer = self._objects.buffers.get(event.buffer)
        if buffer and event.is_programs and not buffer.has_pointers:
            buffer.address = event.address
            self._live.add(buffer)
            self.changes = buffer.address_change = self.changes + 1

    def _remove(self, buffer: Buffer) -> None:
        if buffer.has_pointers and not buffer.is_gone:
            self._live.remove(buffer)
            self._freed.appendleft(buffer)
            self.changes += 1

    def on_destroyed(self, event: events.Destroyed) -> None:
        if event.type == ObjectType.BUFFER and (buffer := self._objects.buffers.get(event.object)):
            self._remove(buffer)

    def on_memory_freed(self, event: events.MemoryFreed) -> None:
        memory = self._objects.memories.get(event.memory)
        for resource in memory.resources if memory else ():
            if isinstance(resource, Buffer):
                self._remove(resource)

    def is_newer(self, address: int, changes: int) -> bool:
        """Whether the address lies in a buffer that has come since there had been that many changes."""
        buffer = self.buffer_at(address)
        return buffer is not None and buffer.address_change > changes and address - _start(buffer) < buffer.size

    def freed_for_good(self) -> list[Buffer]:
        """Freed ones whose addresses no live buffer, and none that was freed later, has taken."""
        return [
            item
            for item in self._freed
            if self.buffer_at(_start(item)) is item is self.buffer_at(_start(item) + item.size - 1)
        ]

    def buffer_at(self, address: int) -> Buffer | None:
        """The live buffer there; or else the one last freed there; or else one that ends shortly before it."""
        below = list(islice(self._live.irange_key(None, address, reverse=True), _MOST_NESTED))
        holders = (item for item in (*below, *self._freed) if 0 <= address - _start(item) < item.size)
        overrun = (item for item in below[:1] if address - _start(item) <= 2 * item.size)
        return next(holders, None) or next(overrun, None)
