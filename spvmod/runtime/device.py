"""A Vulkan device with buffers, descriptors and a queue. For the device's process only."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, ClassVar

from spvmod.errors import DeviceError
from spvmod.runtime.api import NULL, check, enumerated, ffi, lib, new, text
from spvmod.runtime.features import Selection
from spvmod.runtime.protocol import Allocation, Description, Descriptors, Need

_KINDS = ("other", "integrated", "discrete", "virtual", "cpu")  # by VkPhysicalDeviceType
_NEWEST = 1, 4
# Unused bytes after each buffer, so that an address a little past its end does not lie in the next one.
_GAP = 4096


class Device:
    """A session calls `describe`, `open`, `allocate` and `fill`, then a subclass's methods, then `read` and `close`.

    Buffers are in the device's own memory. One staging buffer holds their first contents, until `read`.
    """

    queue_flags: ClassVar[int] = lib.VK_QUEUE_COMPUTE_BIT

    def __init__(self) -> None:
        self._destructors: list[tuple[Any, ...]] = []
        application = new(
            "VkApplicationInfo", pApplicationName=b"spvmod", apiVersion=_NEWEST[0] << 22 | _NEWEST[1] << 12
        )
        listed = enumerated("vkEnumerateInstanceExtensionProperties", "VkExtensionProperties", NULL)
        # Without it the loader hides MoltenVK.
        wanted = [item.extensionName for item in listed if text(item.extensionName) == "VK_KHR_portability_enumeration"]
        info = new(
            "VkInstanceCreateInfo",
            flags=lib.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR if wanted else 0,
            pApplicationInfo=application,
            enabledExtensionCount=len(wanted),
            ppEnabledExtensionNames=wanted,
        )
        instance = new("VkInstance")
        check("vkCreateInstance", info, NULL, instance)
        self._destructors.append(("vkDestroyInstance", instance[0]))
        self.instance = instance[0]
        self._physicals = enumerated("vkEnumeratePhysicalDevices", "VkPhysicalDevice", instance[0])

    def describe(self) -> list[Description]:
        return [_description(physical) for physical in self._physicals]

    def open(self, index: int, needs: list[Need]) -> frozenset[str]:
        """Create the logical device. Returns the features and extensions that are enabled."""
        self.physical = self._physicals[index]
        self.description = _description(self.physical)
        selection = Selection(self.physical, self.description, needs)
        families = enumerated("vkGetPhysicalDeviceQueueFamilyProperties", "VkQueueFamilyProperties", self.physical)
        able = [at for at, family in enumerate(families) if family.queueFlags & self.queue_flags]
        if not able:
            raise DeviceError(f"{self.description.name} has no queue that can run this stage")
        family = max(able, key=lambda at: families[at].timestampValidBits > 0)
        self.timestamp_bits: int = families[family].timestampValidBits
        queue = new("VkDeviceQueueCreateInfo", queueFamilyIndex=family, queueCount=1, pQueuePriorities=[1.0])
        info = new(
            "VkDeviceCreateInfo",
            pNext=selection.chain,
            queueCreateInfoCount=1,
            pQueueCreateInfos=queue,
            enabledExtensionCount=len(selection.extensions),
            ppEnabledExtensionNames=[new("char[]", name.encode()) for name in sorted(selection.extensions)],
        )
        handle, self._queue = new("VkDevice"), new("VkQueue")
        check("vkCreateDevice", self.physical, info, NULL, handle)
        self.handle = handle[0]
        self._destructors.append(("vkDestroyDevice", self.handle))
        lib.vkGetDeviceQueue(self.handle, family, 0, self._queue)
        self._pool = self.create("CommandPool", queueFamilyIndex=family)
        self._commands = new("VkCommandBuffer")
        info = new("VkCommandBufferAllocateInfo", commandPool=self._pool, commandBufferCount=1)
        check("vkAllocateCommandBuffers", self.handle, info, self._commands)
        return frozenset(selection.features | selection.extensions)

    def close(self) -> None:
        for function, *arguments in reversed(self._destructors):
            check(function, *arguments, NULL)

    # Objects

    def create(self, kind: str, **members: Any) -> Any:
        """vkCreate`kind` from the members of its create info. `close` destroys it."""
        handle = new(f"Vk{kind}")
        check(f"vkCreate{kind}", self.handle, new(f"Vk{kind}CreateInfo", **members), NULL, handle)
        self._destructors.append((f"vkDestroy{kind}", self.handle, handle[0]))
        return handle[0]

    def create_pipeline(self, kind: str, **members: Any) -> Any:
        handle, info = new("VkPipeline"), new(f"Vk{kind}PipelineCreateInfo", **members)
        check(f"vkCreate{kind}Pipelines", self.handle, NULL, 1, info, NULL, handle)
        self._destructors.append(("vkDestroyPipeline", self.handle, handle[0]))
        return handle[0]

    def create_stage(self, stage: int, code: bytes, entry: bytes, specialization: dict[int, bytes]) -> Any:
        """A VkPipelineShaderStageCreateInfo."""
        module = self.create("ShaderModule", codeSize=len(code), pCode=code)
        info = new("VkPipelineShaderStageCreateInfo", stage=stage, module=module, pName=entry)
        if specialization:
            entries = [
                new("VkSpecializationMapEntry", constantID=spec_id, offset=8 * at, size=len(value))
                for at, (spec_id, value) in enumerate(specialization.items())
            ]
            data = b"".join(value.ljust(8, b"\0") for value in specialization.values())
            info.pSpecializationInfo = new(
                "VkSpecializationInfo", mapEntryCount=len(entries), pMapEntries=entries, dataSize=len(data), pData=data
            )
        return info

    def bind_memory(self, kind: str, handle: Any, *, on_host: bool = False, is_addressed: bool = False) -> Any:
        """Give a Buffer or an Image memory of its own."""
        needed, offered = new("VkMemoryRequirements"), new("VkPhysicalDeviceMemoryProperties")
        check(f"vkGet{kind}MemoryRequirements", self.handle, handle, needed)
        lib.vkGetPhysicalDeviceMemoryProperties(self.physical, offered)
        local = lib.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
        mapped = lib.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | lib.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
        # Vulkan lists a type before any with more flags, so the first match has none that needs a feature. It also
        # promises a match for `mapped` and for `local`. Reading uncached memory is slow.
        wishes = (mapped | lib.VK_MEMORY_PROPERTY_HOST_CACHED_BIT, mapped) if on_host else (local, 0)
        index = next(
            at
            for flags in wishes
            for at in range(offered.memoryTypeCount)
            if needed.memoryTypeBits >> at & 1 and offered.memoryTypes[at].propertyFlags & flags == flags
        )
        heap = offered.memoryHeaps[offered.memoryTypes[index].heapIndex].size
        if needed.size + _GAP > heap:
            raise DeviceError(f"{needed.size:,} bytes do not fit in the {heap:,} of {self.description.name}")
        info = new("VkMemoryAllocateInfo", allocationSize=needed.size + _GAP, memoryTypeIndex=index)
        if is_addressed:
            info.pNext = new("VkMemoryAllocateFlagsInfo", flags=lib.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT)
        memory = new("VkDeviceMemory")
        check("vkAllocateMemory", self.handle, info, NULL, memory)
        self._destructors.insert(-1, ("vkFreeMemory", self.handle, memory[0]))
        check(f"vkBind{kind}Memory", self.handle, handle, memory[0], 0)
        return memory[0]

    # Buffers

    def allocate(self, allocations: list[Allocation]) -> list[int]:
        """Create the buffers. Returns their device addresses, with 0 for those that need none."""
        transfers = lib.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | lib.VK_BUFFER_USAGE_TRANSFER_DST_BIT
        self._sizes = [item.size for item in allocations]
        *self._offsets, total = accumulate(self._sizes, initial=0)
        self._staging = self.create("Buffer", size=total or 1, usage=transfers)
        memory, mapping = self.bind_memory("Buffer", self._staging, on_host=True), new("void*")
        check("vkMapMemory", self.handle, memory, 0, total or 1, 0, mapping)
        self._mapped = ffi.buffer(mapping[0], total)
        self.buffers, addresses = [], []
        for size, is_addressed in allocations:
            usage = transfers | lib.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | lib.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
            usage |= lib.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT if is_addressed else 0
            self.buffers.append(buffer := self.create("Buffer", size=size or 1, usage=usage))
            self.bind_memory("Buffer", buffer, is_addressed=is_addressed)
            info = new("VkBufferDeviceAddressInfo", buffer=buffer)
            addresses.append(lib.vkGetBufferDeviceAddress(self.handle, info) if is_addressed else 0)
        return addresses

    def fill(self, contents: list[bytes]) -> None:
        """Set what `restore` puts in the buffers."""
        for offset, data in zip(self._offsets, contents, strict=True):
            self._mapped[offset : offset + len(data)] = data

    def restore(self) -> None:
        with self.submission() as commands:
            for buffer, offset, size in zip(self.buffers, self._offsets, self._sizes, strict=True):
                if size:
                    lib.vkCmdCopyBuffer(commands, self._staging, buffer, 1, new("VkBufferCopy", [offset, 0, size]))

    def read(self) -> list[bytes]:
        with self.submission() as commands:
            for buffer, offset, size in zip(self.buffers, self._offsets, self._sizes, strict=True):
                if size:
                    lib.vkCmdCopyBuffer(commands, buffer, self._staging, 1, new("VkBufferCopy", [0, offset, size]))
        return [self._mapped[offset : offset + size] for offset, size in zip(self._offsets, self._sizes, strict=True)]

    # Descriptors

    def create_layout(self, descriptors: list[Descriptors], stages: int, push: range = range(0)) -> Any:
        """A pipeline layout, and the sets that `bind_sets` binds. Each buffer is bound with its exact size."""
        by_set: list[list[Any]] = [[] for _ in range(max((item.slot[0] + 1 for item in descriptors), default=0))]
        counts: dict[int, int] = {}
        for item in descriptors:
            kind, count = _descriptor_type(item), len(item.buffers)
            by_set[item.slot[0]].append(new("VkDescriptorSetLayoutBinding", [item.slot[1], kind, count, stages]))
            counts[kind] = counts.get(kind, 0) + count
        layouts = [self.create("DescriptorSetLayout", bindingCount=len(items), pBindings=items) for items in by_set]
        self._sets = new("VkDescriptorSet[]", len(layouts))
        if layouts:
            sizes = [new("VkDescriptorPoolSize", list(item)) for item in counts.items()]
            pool = self.create("DescriptorPool", maxSets=len(layouts), poolSizeCount=len(sizes), pPoolSizes=sizes)
            info = new(
                "VkDescriptorSetAllocateInfo", descriptorPool=pool, descriptorSetCount=len(layouts), pSetLayouts=layouts
            )
            check("vkAllocateDescriptorSets", self.handle, info, self._sets)
        for item in descriptors:
            write = new(
                "VkWriteDescriptorSet",
                dstSet=self._sets[item.slot[0]],
                dstBinding=item.slot[1],
                descriptorCount=len(item.buffers),
                descriptorType=_descriptor_type(item),
                pBufferInfo=[
                    new("VkDescriptorBufferInfo", [self.buffers[at], 0, self._sizes[at]]) for at in item.buffers
                ],
            )
            lib.vkUpdateDescriptorSets(self.handle, 1, write, 0, NULL)
        return self.create(
            "PipelineLayout",
            setLayoutCount=len(layouts),
            pSetLayouts=layouts,
            pushConstantRangeCount=int(bool(push)),
            pPushConstantRanges=new("VkPushConstantRange", [stages, push.start, len(push)]),
        )

    def bind_sets(self, commands: Any, bind_point: int, layout: Any) -> None:
        if len(self._sets):
            lib.vkCmdBindDescriptorSets(commands, bind_point, layout, 0, len(self._sets), self._sets, 0, NULL)

    # Commands

    @contextmanager
    def submission(self) -> Iterator[Any]:
        """A command buffer, which is then run to its end. Later commands and the host see all that it wrote."""
        commands = self._commands[0]
        check("vkResetCommandPool", self.handle, self._pool, 0)
        begin = new("VkCommandBufferBeginInfo", flags=lib.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
        check("vkBeginCommandBuffer", commands, begin)
        yield commands
        writes, everything = lib.VK_ACCESS_MEMORY_WRITE_BIT, lib.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        accesses = writes | lib.VK_ACCESS_MEMORY_READ_BIT | lib.VK_ACCESS_HOST_READ_BIT
        barrier = new("VkMemoryBarrier", srcAccessMask=writes, dstAccessMask=accesses)
        later = everything | lib.VK_PIPELINE_STAGE_HOST_BIT
        lib.vkCmdPipelineBarrier(commands, everything, later, 0, 1, barrier, 0, NULL, 0, NULL)
        check("vkEndCommandBuffer", commands)
        submit = new("VkSubmitInfo", commandBufferCount=1, pCommandBuffers=self._commands)
        check("vkQueueSubmit", self._queue[0], 1, submit, NULL)
        check("vkQueueWaitIdle", self._queue[0])


def _descriptor_type(item: Descriptors) -> int:
    return int(lib.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER if item.is_uniform else lib.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)


def _description(physical: Any) -> Description:
    properties = new("VkPhysicalDeviceProperties")
    lib.vkGetPhysicalDeviceProperties(physical, properties)
    limits = {name: getattr(properties.limits, name) for name in dir(properties.limits)}
    return Description(
        text(properties.deviceName),
        _KINDS[properties.deviceType],
        min((properties.apiVersion >> 22 & 0x7F, properties.apiVersion >> 12 & 0x3FF), _NEWEST),
        {name: tuple(value) if isinstance(value, ffi.CData) else value for name, value in limits.items()},
    )
