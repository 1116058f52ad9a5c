"""A logical device in the other process, from its opening to its closing or its crash."""

import itertools
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from spvmod.errors import DeviceError, UsageError
from spvmod.gpu import lavapipe
from spvmod.gpu.quirks import device_target
from spvmod.grammar.generated import vulkan
from spvmod.reflection import Requirement
from spvmod.runtime.process.discovery import START_SECONDS, find_device
from spvmod.runtime.process.protocol import BufferInfo, Call, Handle, PipelineInfo, Provision, Request
from spvmod.target import Target
from spvmod.text import listing, plain

_KEPT_PIPELINES = 128
_LEAST_SHARED_BYTES = 1 << 20
# Shared memory of up to this size stays, however little of it the next job needs.
_KEPT_SHARED_BYTES = 32 << 20
# An open device leaves these off. They are provisional, or may not be enabled together with others that are commoner.
_EXCLUSIVE = {"VK_AMDX_shader_enqueue", "VK_NV_shading_rate_image", "VK_EXT_fragment_density_map"}


def every_wish() -> list[Sequence[Provision]]:
    """All that any module can require. A device that stays open cannot know which modules are to come."""
    tables = vulkan.CAPABILITIES, vulkan.EXTENSIONS, vulkan.FEATURES
    return [[way for way in ways if way[0] not in _EXCLUSIVE] for table in tables for ways in table.values()]


class Session:
    """Calls that return nothing are queued, and travel with the next one that does. Hold `lock` to make any."""

    def __init__(self, name: str | None, subgroup_size: int | None, lock: "threading.RLock") -> None:
        self.child, self._index, self.device = find_device(name, lavapipe.subgroup_settings(subgroup_size))
        self.subgroup_size, self.lock = subgroup_size, lock
        self.met: frozenset[str] = frozenset()
        """The versions, extensions, features and properties that shaders can rely on. Empty until `open`."""
        self.pipelines: LRUCache[PipelineInfo, Handle] = LRUCache(_KEPT_PIPELINES)
        self.addressed: WeakValueDictionary[Handle, Any] = WeakValueDictionary()
        """Each DeviceBuffer whose address is known, and so may be in any pointer."""
        self.is_closed = False
        self._handles = itertools.count(1)
        self._queued: list[Call] = []
        self._released: list[Handle] = []
        self._record_buffer: tuple[Handle, int] | None = None
        self._shared_size = 0

    @property
    def is_alive(self) -> bool:
        return not self.is_closed and self.child.is_alive

    @property
    def effective_subgroup_size(self) -> int:
        return self.subgroup_size or int(self.device.limits["subgroupSize"])

    @cached_property
    def target(self) -> Target:
        """The device, with all that it offers. One that is opened later gets just what the passes have used."""
        offered = self.met or self.call("looking at the device", START_SECONDS, "survey", self._index, every_wish())
        return device_target(self.device.name, self.device.driver, offered, self.device.limits)

    def open(self, wishes: list[Sequence[Provision]]) -> None:
        """Create the logical device, with the first provision of each wish that it has."""
        self.met = self.call("opening the device", START_SECONDS, "open", self._index, wishes)
        self.check_subgroup_size(self.subgroup_size)

    def check_subgroup_size(self, size: int | None) -> None:
        limits = self.device.limits
        least, most = (limits.get(f"{end}SubgroupSize", limits["subgroupSize"]) for end in ("min", "max"))
        if size is not None and not least <= size <= most:
            sizes = [1 << bit for bit in range(least.bit_length() - 1, most.bit_length())]
            offered = listing(lavapipe.SUBGROUP_SIZES if lavapipe.is_lavapipe(self.device.name) else sizes)
            raise DeviceError(f"{plain(self.device.name)} has no subgroups of {size}; its sizes are: {offered}")

    def require(self, requirements: Sequence[Requirement]) -> None:
        """Raise unless the device meets them. One that is not open yet is opened with just these."""
        if unknown := [item.reason for item in requirements if not item.provisions and not item.optional]:
            raise DeviceError(f"no Vulkan extension that spvmod knows allows {listing(unknown)}")
        if not self.met:
            self.open([[(way[0], way[1], way[2]) for way in item.provisions] for item in requirements])
        unmet = [item for item in requirements if not item.optional and not any(map(self._has, item.provisions))]
        if unmet:
            raise DeviceError(f"{self.device.name} lacks {'; '.join(dict.fromkeys(map(str, unmet)))}")

    def _has(self, provision: Provision) -> bool:
        provider, _, members = provision
        return provider in self.met and (not members or not self.met.isdisjoint(members))

    def create(self, kind: str, info: Any) -> Handle:
        """Queue the creation of a `buffer`, `image`, `pipeline` or acceleration structure of `triangles`."""
        self._queued.append(Call("create", (handle := next(self._handles), kind, info)))
        return handle

    def release(self, *handles: Handle) -> None:
        """They are destroyed at the end of the next call. A finalizer may call this, from any thread."""
        self._released.extend(handles)

    def call(self, activity: str, timeout: float | None, method: str, *arguments: Any) -> Any:
        """Call a method of the host. `activity` says in an error what was going on."""
        if self.is_closed:
            raise UsageError("the device has been closed")
        calls, self._queued = [*self._queued, Call(method, arguments)], []
        released = [self._released.pop() for _ in range(len(self._released))]
        try:
            return self.child.call(Request(calls, released), activity, timeout)
        except DeviceError:
            self._forget_kept()
            raise

    def _forget_kept(self) -> None:
        """A failure skips the calls that were queued behind it, so what they were to make may not exist."""
        if self._record_buffer is not None:
            self.release(self._record_buffer[0])
        self._record_buffer, self._shared_size = None, 0

    def shared_memory(self, size: int) -> memoryview:
        """At least `size` bytes that the other process sees too. What it held before is lost."""
        if not max(size, 1) <= self._shared_size <= max(4 * size, _KEPT_SHARED_BYTES):
            rounded = -(-(size + size // 8 + 1) // _LEAST_SHARED_BYTES) * _LEAST_SHARED_BYTES
            self.child.shared.resize(rounded)
            self._queued.append(Call("resize_shared", (rounded,)))
            self._shared_size = rounded
        return self.child.shared.view

    def keep_pipeline(self, info: PipelineInfo, handle: Handle) -> None:
        if len(self.pipelines) == _KEPT_PIPELINES:
            self.release(self.pipelines.popitem()[1])
        self.pipelines[info] = handle

    def record_buffer(self, size: int) -> Handle:
        """The last one is kept, since the first touch of each page of new memory takes longer than a small dispatch."""
        if self._record_buffer is not None and self._record_buffer[1] != size:
            self.release(self._record_buffer[0])
            self._record_buffer = None
        if self._record_buffer is None:
            self._record_buffer = self.create("buffer", BufferInfo(size, is_watched=True)), size
        return self._record_buffer[0]

    def close(self) -> str:
        """Returns what the loader, layers and driver wrote last."""
        was_alive, self.is_closed = self.is_alive, True
        return self.child.finish(START_SECONDS) if was_alive else ""

    def abandon(self) -> None:
        """End the process without asking it."""
        if not self.is_closed:
            self.is_closed = True
            self.child.stop()
