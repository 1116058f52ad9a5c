"""A logical device with its one queue, and the base of the objects that are made on it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from spvmod.errors import DeviceError
from spvmod.runtime.driver.api import NULL, check, enumerated, ffi, lib, new, raise_for
from spvmod.runtime.driver.features import Selection
from spvmod.runtime.process.protocol import Description, Provision

# Unused bytes after each buffer, so that an address a little past its end does not lie in the next one.
_GAP = 4096
_LOCAL = lib.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
_MAPPABLE = lib.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | lib.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
# The properties to look for in memory of each use, best first. Vulkan promises a memory type for the last of each.
DEVICE_MEMORY = _LOCAL, 0
STAGING_MEMORY = _MAPPABLE | lib.VK_MEMORY_PROPERTY_HOST_CACHED_BIT, _MAPPABLE  # uncached memory is slow to read
WATCHED_MEMORY = (
    _MAPPABLE | _LOCAL,
    _LOCAL,
    _MAPPABLE,
)  # atomics across the bus cost more than a look after a hang gives
_ALL_MEMORY = new(
    "VkMemoryBarrier",
    srcAccessMask=lib.VK_ACCESS_MEMORY_WRITE_BIT,
    dstAccessMask=lib.VK_ACCESS_MEMORY_WRITE_BIT | lib.VK_ACCESS_MEMORY_READ_BIT | lib.VK_ACCESS_HOST_READ_BIT,
)


class LogicalDevice:
    def __init__(self, physical: Any, description: Description, wishes: Iterable[Sequence[Provision]]) -> None:
        self.physical, self.description = physical, description
        families = enumerated("vkGetPhysicalDeviceQueueFamilyProperties", "VkQueueFamilyProperties", physical)
        able = [at for at, family in enumerate(families) if family.queueFlags & lib.VK_QUEUE_COMPUTE_BIT]
        if not able:
            raise DeviceError(f"{description.name} has no queue that can run shaders")
        graphics = lib.VK_QUEUE_GRAPHICS_BIT
        family = max(able, key=lambda at: (families[at].queueFlags & graphics, families[at].timestampValidBits > 0))
        self.can_draw = bool(families[family].queueFlags & graphics)
        self.timestamp_bits: int = families[family].timestampValidBits
        selection = Selection(physical, description.version, wishes)
        self.met = frozenset(selection.met)
        info = new(
            "VkDeviceCreateInfo",
            pNext=selection.chain,
            queueCreateInfoCount=1,
            pQueueCreateInfos=new(
                "VkDeviceQueueCreateInfo", queueFamilyIndex=family, queueCount=1, pQueuePriorities=[1.0]
            ),
            enabledExtensionCount=len(selection.extensions),
            ppEnabledExtensionNames=[new("char[]", name.encode()) for name in sorted(selection.extensions)],
        )
        handle, queue, commands = new("VkDevice"), new("VkQueue"), new("VkCommandBuffer")
        check("vkCreateDevice", physical, info, NULL, handle)
        self.handle = handle[0]
        lib.vkGetDeviceQueue(self.handle, family, 0, queue)
        self._queue = queue[0]
        self._own = Owner(self)
        self._pool = self._own.create("CommandPool", queueFamilyIndex=family)
        info = new("VkCommandBufferAllocateInfo", commandPool=self._pool, commandBufferCount=1)
        check("vkAllocateCommandBuffers", self.handle, info, commands)
        self._commands = commands[0]
        # Two are used. After a multiview pass has ended, lavapipe still writes a timestamp for each of up to 32 views.
        self._queries = self._own.create("QueryPool", queryType=lib.VK_QUERY_TYPE_TIMESTAMP, queryCount=33)
        self._memories = ffi.new("VkPhysicalDeviceMemoryProperties*")
        lib.vkGetPhysicalDeviceMemoryProperties(physical, self._memories)

    def close(self) -> None:
        self._own.destroy()
        lib.vkDestroyDevice(self.handle, NULL)

    def function(self, name: str) -> Any:
        """A function of an extension, which the loader does not export."""
        return ffi.cast(f"PFN_{name}", lib.vkGetDeviceProcAddr(self.handle, name.encode()))

    def format_properties(self, format: int) -> Any:
        found = new("VkFormatProperties")
        lib.vkGetPhysicalDeviceFormatProperties(self.physical, format, found)
        return found

    def memory_types(self, needed: Any, wishes: tuple[int, ...]) -> dict[int, bool]:
        """The best type in each heap for each wish, best first, with whether it can be mapped.

        Vulkan lists a type before any with more properties, so a first match has none that needs a feature.
        """
        found: dict[tuple[int, int], tuple[int, bool]] = {}
        for flags, at in itertools.product(wishes, range(self._memories.memoryTypeCount)):
            type = self._memories.memoryTypes[at]
            has_room = needed.size + _GAP <= self._memories.memoryHeaps[type.heapIndex].size
            if has_room and needed.memoryTypeBits >> at & 1 and type.propertyFlags & flags == flags:
                found.setdefault((flags, type.heapIndex), (at, type.propertyFlags & _MAPPABLE == _MAPPABLE))
        return dict(found.values())

    @contextmanager
    def submission(self) -> Iterator[Any]:
        """A command buffer, which is then run to its end. Later commands and the host see all that it wrote."""
        check("vkResetCommandPool", self.handle, self._pool, 0)
        begin = new("VkCommandBufferBeginInfo", flags=lib.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
        check("vkBeginCommandBuffer", self._commands, begin)
        yield self._commands
        barrier(self._commands)
        check("vkEndCommandBuffer", self._commands)
        submit = new("VkSubmitInfo", commandBufferCount=1, pCommandBuffers=[self._commands])
        check("vkQueueSubmit", self._queue, 1, submit, NULL)
        check("vkQueueWaitIdle", self._queue)

    @contextmanager
    def timed(self, commands: Any) -> Iterator[None]:
        """Put timestamps around some commands, for `elapsed`."""
        if self.timestamp_bits:
            lib.vkCmdResetQueryPool(commands, self._queries, 0, 2)
            lib.vkCmdWriteTimestamp(commands, lib.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self._queries, 0)
        yield
        if self.timestamp_bits:
            lib.vkCmdWriteTimestamp(commands, lib.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self._queries, 1)

    def elapsed(self) -> float | None:
        """The seconds that the timed commands took, or None where the queue has no clock."""
        if not self.timestamp_bits:
            return None
        ticks, flags = new("uint64_t[]", 2), lib.VK_QUERY_RESULT_64_BIT | lib.VK_QUERY_RESULT_WAIT_BIT
        check("vkGetQueryPoolResults", self.handle, self._queries, 0, 2, 16, ticks, 8, flags)
        elapsed = (ticks[1] - ticks[0]) % (1 << self.timestamp_bits)
        return float(elapsed * self.description.limits["timestampPeriod"] * 1e-9)


def barrier(commands: Any) -> None:
    """All that follows, on the device or the host, waits for all that came before and sees what it wrote."""
    everything = lib.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
    later = everything | lib.VK_PIPELINE_STAGE_HOST_BIT
    lib.vkCmdPipelineBarrier(commands, everything, later, 0, 1, _ALL_MEMORY, 0, NULL, 0, NULL)


class Owner:
    """Creates Vulkan objects, and destroys them together in the opposite order."""

    def __init__(self, device: LogicalDevice) -> None:
        self.device = device
        self._owned: list[tuple[Any, Any]] = []

    def own(self, destructor: Any, handle: Any) -> Any:
        self._owned.append((destructor, handle))
        return handle

    def create(self, kind: str, **members: Any) -> Any:
        """Call vkCreate`kind` with the members of its create info."""
        handle = new(f"Vk{kind}")
        check(f"vkCreate{kind}", self.device.handle, new(f"Vk{kind}CreateInfo", **members), NULL, handle)
        return self.own(getattr(lib, f"vkDestroy{kind}"), handle[0])

    def bind_memory(self, kind: str, handle: Any, wishes: tuple[int, ...], *, is_addressed: bool = False) -> Any:
        """Give a Buffer or an Image memory of its own, from the first heap with room. Returns it if it is mappable."""
        needed, memory = new("VkMemoryRequirements"), new("VkDeviceMemory")
        check(f"vkGet{kind}MemoryRequirements", self.device.handle, handle, needed)
        info, types = (
            new("VkMemoryAllocateInfo", allocationSize=needed.size + _GAP),
            self.device.memory_types(needed, wishes),
        )
        if is_addressed:
            info.pNext = new("VkMemoryAllocateFlagsInfo", flags=lib.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT)
        for info.memoryTypeIndex in types:
            result = lib.vkAllocateMemory(self.device.handle, info, NULL, memory)
            if result != lib.VK_ERROR_OUT_OF_DEVICE_MEMORY:
                break
        else:
            raise DeviceError(f"{needed.size:,} bytes do not fit in the memory of {self.device.description.name}")
        raise_for("vkAllocateMemory", result)
        self._owned.insert(-1, (lib.vkFreeMemory, memory[0]))  # it is freed after what is bound to it
        check(f"vkBind{kind}Memory", self.device.handle, handle, memory[0], 0)
        return memory[0] if types[info.memoryTypeIndex] else None

    def destroy(self) -> None:
        while self._owned:
            destructor, handle = self._owned.pop()
            destructor(self.device.handle, handle, NULL)
