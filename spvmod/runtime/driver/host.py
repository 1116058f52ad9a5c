"""The calls that the caller's process can make. A session starts with `describe` and `open`, and ends with `close`."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from spvmod.gpu.images import ImageView, SamplerState
from spvmod.runtime.driver import physical
from spvmod.runtime.driver.acceleration import AccelerationStructure
from spvmod.runtime.driver.api import NULL, constant, enumerated, free_structs, lib, new
from spvmod.runtime.driver.features import Selection
from spvmod.runtime.driver.logical import STAGING_MEMORY, LogicalDevice, Owner, barrier
from spvmod.runtime.driver.pipelines import Pipeline
from spvmod.runtime.driver.resources import GENERAL, Buffer, Image, create_sampler
from spvmod.runtime.process.protocol import (
    BufferInfo,
    Description,
    Descriptors,
    Draw,
    Element,
    Handle,
    Provision,
    Request,
    Transfer,
    Work,
)
from spvmod.runtime.process.shared_memory import SharedMemory

_KINDS: dict[str, Any] = {"buffer": Buffer, "image": Image, "pipeline": Pipeline, "triangles": AccelerationStructure}


class Host:
    """Buffers and images are in the device's own memory. A staging buffer mirrors the shared memory, byte for byte."""

    def __init__(self, shared: SharedMemory) -> None:
        self._shared = shared
        self._instance = physical.create_instance()
        self._physicals = enumerated("vkEnumeratePhysicalDevices", "VkPhysicalDevice", self._instance)
        self._descriptions = [physical.describe(item) for item in self._physicals]
        self._device: LogicalDevice
        self._objects: dict[Handle, Any] = {}
        self._samplers: dict[SamplerState, Any] = {}
        self._watched: Transfer | None = None

    def perform(self, request: Request) -> Any:
        try:
            return [getattr(self, call.method)(*call.arguments) for call in request.calls][-1]
        finally:
            for handle in request.released:
                if handle in self._objects:
                    self._objects.pop(handle).destroy()
            free_structs()

    def describe(self) -> list[Description]:
        return self._descriptions

    def survey(self, index: int, wishes: list[Sequence[Provision]]) -> frozenset[str]:
        """What `open` would return."""
        return frozenset(Selection(self._physicals[index], self._descriptions[index].version, wishes).met)

    def open(self, index: int, wishes: list[Sequence[Provision]]) -> frozenset[str]:
        """Create the logical device. Returns the names of all that is enabled or present."""
        self._device = LogicalDevice(self._physicals[index], self._descriptions[index], wishes)
        self._staging, self._sampler_owner = Buffer(self._device), Owner(self._device)
        return self._device.met

    def close(self) -> None:
        if hasattr(self, "_device"):
            for item in (*self._objects.values(), self._staging, self._sampler_owner):
                item.destroy()
            self._device.close()
        lib.vkDestroyInstance(self._instance, NULL)

    def matrices(self) -> list[tuple[int, ...]]:
        return physical.cooperative_matrices(self._instance, self._device.physical)

    def create(self, handle: Handle, kind: str, info: Any) -> None:
        # It is listed before it is complete, so that releasing it destroys the parts that a failure leaves.
        self._objects[handle] = _KINDS[kind](self._device)
        self._objects[handle].fill_in(info)

    def flush(self) -> None:
        """Does nothing, so that the calls that were queued before it are made."""

    def addresses(self, handles: list[Handle]) -> list[int]:
        return [self._objects[handle].address for handle in handles]

    def resize_shared(self, size: int) -> None:
        self._shared.resize(size)
        self._staging.destroy()
        self._staging.fill_in(BufferInfo(size), memory=STAGING_MEMORY)

    def save_watched(self) -> bool:
        """Copy out the records while `run` waits, or after it has lost the device. Returns whether there were any."""
        watched = self._watched
        if watched is None or not (mapped := self._objects[watched.resource].mapped):
            return False
        self._shared.view[watched.shared] = mapped[: watched.size]
        return True

    def run(self, work: Work) -> float:
        """Returns the seconds that the pipeline took, by the device's clock where it has one."""
        device, staging, shared = self._device, self._staging, self._shared.view
        for transfer in work.uploads:
            staging.mapped[transfer.shared] = shared[transfer.shared]
        temporary, self._watched = Owner(device), None
        try:
            with device.submission() as commands:
                for handle in work.cleared:
                    self._objects[handle].clear(commands)
                if work.cleared:
                    barrier(commands)
                for transfer in work.uploads:
                    self._objects[transfer.resource].upload(commands, staging, transfer)
                barrier(commands)
                if work.pipeline is not None:
                    self._record(commands, self._objects[work.pipeline], work, temporary)
                    barrier(commands)
                for transfer in work.downloads:
                    self._objects[transfer.resource].download(commands, staging, transfer)
                self._watched, started = work.watched, time.perf_counter()
            seconds = time.perf_counter() - started
        finally:
            temporary.destroy()
        self._watched = None
        for transfer in work.downloads:
            shared[transfer.shared] = staging.mapped[transfer.shared]
        elapsed = None if work.pipeline is None else device.elapsed()
        return seconds if elapsed is None else elapsed

    def _record(self, commands: Any, pipeline: Pipeline, work: Work, temporary: Owner) -> None:
        writes = [write[0] for item in work.descriptors for write in self._descriptor_writes(pipeline, item)]
        if writes:
            lib.vkUpdateDescriptorSets(self._device.handle, len(writes), new("VkWriteDescriptorSet[]", writes), 0, NULL)
        with self._device.timed(commands):
            if work.draw is not None:
                self._draw(commands, pipeline, work.draw, work, temporary)
            else:
                pipeline.bind(commands, work.push)
                if any(work.base_group):
                    lib.vkCmdDispatchBase(commands, *work.base_group, *work.groups or ())
                else:
                    lib.vkCmdDispatch(commands, *work.groups or ())

    def _draw(self, commands: Any, pipeline: Pipeline, draw: Draw, work: Work, temporary: Owner) -> None:
        (width, height), view = draw.size, ImageView(type="2d_array" if draw.layers else "2d")
        framebuffer = temporary.create(
            "Framebuffer",
            renderPass=pipeline.render_pass,
            attachmentCount=len(draw.attachments),
            pAttachments=[self._objects[handle].view(view) for handle in draw.attachments],
            width=width,
            height=height,
            layers=1 if pipeline.has_views else draw.layers or 1,
        )
        area = new("VkRect2D", [(0, 0), draw.size])
        begin = new(
            "VkRenderPassBeginInfo", renderPass=pipeline.render_pass, framebuffer=framebuffer, renderArea=area[0]
        )
        lib.vkCmdBeginRenderPass(commands, begin, lib.VK_SUBPASS_CONTENTS_INLINE)
        pipeline.bind(commands, work.push)  # only now, since a multiview pass starts with no state
        lib.vkCmdSetViewport(commands, 0, 1, new("VkViewport", [0, 0, width, height, 0, 1]))
        lib.vkCmdSetScissor(commands, 0, 1, area if draw.covers_pixels else new("VkRect2D"))
        if buffers := [self._objects[item.resource or 0].handle for item in draw.vertex_buffers]:
            lib.vkCmdBindVertexBuffers(
                commands, 0, len(buffers), buffers, [item.offset for item in draw.vertex_buffers]
            )
        if work.groups is not None:
            self._device.function("vkCmdDrawMeshTasksEXT")(commands, *work.groups)
        elif draw.indices is not None:
            indices = self._objects[draw.indices.resource or 0]
            lib.vkCmdBindIndexBuffer(commands, indices.handle, draw.indices.offset, lib.VK_INDEX_TYPE_UINT32)
            lib.vkCmdDrawIndexed(commands, draw.vertex_count, draw.instances, 0, 0, 0)
        else:
            lib.vkCmdDraw(commands, draw.vertex_count, draw.instances, 0, 0)
        lib.vkCmdEndRenderPass(commands)

    def _descriptor_writes(self, pipeline: Pipeline, descriptors: Descriptors) -> Iterator[Any]:
        (number, binding), type = descriptors.slot, descriptors.type
        for index, element in enumerate(descriptors.elements):
            if element.resource is not None or element.sampler is not None:
                yield new(
                    "VkWriteDescriptorSet",
                    dstSet=pipeline.sets[number],
                    dstBinding=binding,
                    dstArrayElement=index,
                    descriptorCount=1,
                    descriptorType=constant("DESCRIPTOR_TYPE", type),
                    **self._descriptor(type, element),
                )

    def _descriptor(self, type: str, element: Element) -> dict[str, Any]:
        """The member of VkWriteDescriptorSet that holds it."""
        resource: Any = self._objects.get(element.resource or 0)
        if type.endswith("texel_buffer"):
            return {"pTexelBufferView": [resource.view(element, type)]}
        if type.endswith("buffer"):  # with its exact size, so that the shader sees its exact length
            return {"pBufferInfo": new("VkDescriptorBufferInfo", [resource.handle, element.offset, element.size])}
        if type == "acceleration_structure":
            kind = "VkWriteDescriptorSetAccelerationStructureKHR"
            return {"pNext": new(kind, accelerationStructureCount=1, pAccelerationStructures=[resource.handle])}
        return {"pImageInfo": self._image_descriptor(type, resource, element)}

    def _image_descriptor(self, type: str, image: Image | None, element: Element) -> Any:
        info, sampler = new("VkDescriptorImageInfo", imageLayout=GENERAL), element.sampler
        if image is not None and element.view is not None:
            if type != "input_attachment":
                image.require("STORAGE_IMAGE" if type == "storage_image" else "SAMPLED_IMAGE", element.view)
            if sampler is not None and "linear" in (sampler.mag_filter, sampler.min_filter) and not sampler.compare_op:
                is_averaged = sampler.reduction_mode == "weighted_average"
                image.require(f"SAMPLED_IMAGE_FILTER_{'LINEAR' if is_averaged else 'MINMAX'}", element.view)
            info.imageView = image.view(element.view)
        if sampler is not None:
            if sampler not in self._samplers:  # there are only so many kinds, so they are kept
                self._samplers[sampler] = create_sampler(self._sampler_owner, sampler)
            info.sampler = self._samplers[sampler]
        return info
