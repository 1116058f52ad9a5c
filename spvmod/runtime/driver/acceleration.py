"""An acceleration structure for ray queries: one instance of one list of opaque triangles."""

import struct
from typing import Any

from spvmod.runtime.driver.api import NULL, ffi, lib, new, raise_for
from spvmod.runtime.driver.logical import STAGING_MEMORY, Owner
from spvmod.runtime.driver.resources import Buffer
from spvmod.runtime.process.protocol import BufferInfo

_VERTEX_BYTES = 12
_IDENTITY = 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0


class AccelerationStructure(Owner):
    def fill_in(self, vertices: bytes) -> "AccelerationStructure":
        """`vertices` holds three floats for each vertex, and three vertices for each triangle."""
        count = len(vertices) // _VERTEX_BYTES
        triangles = new(
            "VkAccelerationStructureGeometryTrianglesDataKHR",
            vertexFormat=lib.VK_FORMAT_R32G32B32_SFLOAT,
            vertexData={"deviceAddress": self._input(vertices)},
            vertexStride=_VERTEX_BYTES,
            maxVertex=max(count - 1, 0),
            indexType=lib.VK_INDEX_TYPE_NONE_KHR,
        )
        bottom = self._build(lib.VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, "triangles", triangles, count // 3)
        info = new("VkAccelerationStructureDeviceAddressInfoKHR", accelerationStructure=bottom)
        address = self.device.function("vkGetAccelerationStructureDeviceAddressKHR")(self.device.handle, info)
        # A VkAccelerationStructureInstanceKHR. The top byte of the word after the transform is its visibility mask.
        instance = struct.pack("<12fIIQ", *_IDENTITY, 0xFF << 24, 0, address)
        instances = new(
            "VkAccelerationStructureGeometryInstancesDataKHR", data={"deviceAddress": self._input(instance)}
        )
        self.handle = self._build(lib.VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, "instances", instances, 1)
        return self

    def _buffer(self, size: int, usage: int, memory: tuple[int, ...] | None = None) -> Buffer:
        buffer = self.own(lambda _, part, __: part.destroy(), Buffer(self.device))
        return Buffer.fill_in(buffer, BufferInfo(size, is_addressed=True), usage, memory)

    def _input(self, data: bytes) -> int:
        usage = lib.VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR
        buffer = self._buffer(len(data), usage, STAGING_MEMORY)
        buffer.mapped[:] = data
        return buffer.address

    def _build(self, level: int, kind: str, data: Any, primitives: int) -> Any:
        device, function = self.device, self.device.function
        geometry = new(
            "VkAccelerationStructureGeometryKHR",
            geometryType=getattr(lib, f"VK_GEOMETRY_TYPE_{kind.upper()}_KHR"),
            geometry={kind: data[0]},
            flags=lib.VK_GEOMETRY_OPAQUE_BIT_KHR,
        )
        build = new("VkAccelerationStructureBuildGeometryInfoKHR", type=level, geometryCount=1, pGeometries=geometry)
        sizes, on_device = (
            new("VkAccelerationStructureBuildSizesInfoKHR"),
            lib.VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
        )
        function("vkGetAccelerationStructureBuildSizesKHR")(
            device.handle, on_device, build, new("uint32_t", primitives), sizes
        )
        size, handle = sizes.accelerationStructureSize, new("VkAccelerationStructureKHR")
        storage = self._buffer(size, lib.VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
        info = new("VkAccelerationStructureCreateInfoKHR", buffer=storage.handle, size=size, type=level)
        create = "vkCreateAccelerationStructureKHR"
        raise_for(create, function(create)(device.handle, info, NULL, handle))
        build.dstAccelerationStructure = self.own(function("vkDestroyAccelerationStructureKHR"), handle[0])
        alignment = device.description.limits["minAccelerationStructureScratchOffsetAlignment"]
        scratch = self._buffer(sizes.buildScratchSize + alignment, 0).address
        build.scratchData.deviceAddress = scratch + -scratch % alignment
        ranges = new("VkAccelerationStructureBuildRangeInfoKHR", primitiveCount=primitives)
        with device.submission() as commands:
            pointers = ffi.new("VkAccelerationStructureBuildRangeInfoKHR*[]", [ranges])
            function("vkCmdBuildAccelerationStructuresKHR")(commands, 1, build, pointers)
        return handle[0]
