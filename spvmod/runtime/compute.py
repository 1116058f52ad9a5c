"""A compute pipeline and its timed dispatches. For the device's process only."""

import time
from typing import Any

from spvmod.runtime.api import NULL, check, ffi, lib, new
from spvmod.runtime.device import Device
from spvmod.runtime.protocol import Program


class ComputeDevice(Device):
    def matrices(self) -> list[tuple[int, ...]]:
        """The use, component type, rows, columns and scope of each cooperative matrix that the device has."""
        name = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"
        query, count = ffi.cast(f"PFN_{name}", lib.vkGetInstanceProcAddr(self.instance, name.encode())), new("uint32_t")
        query(self.physical, count, NULL)
        items = new("VkCooperativeMatrixPropertiesKHR[]", [new("VkCooperativeMatrixPropertiesKHR")[0]] * count[0])
        query(self.physical, count, items)
        return [
            (*matrix, item.scope)
            for item in items
            for matrix in (
                (0, item.AType, item.MSize, item.KSize),
                (1, item.BType, item.KSize, item.NSize),
                (2, item.CType, item.MSize, item.NSize),
                (2, item.ResultType, item.MSize, item.NSize),
            )
        ]

    def compile(self, program: Program) -> None:
        self._program = program
        compute = lib.VK_SHADER_STAGE_COMPUTE_BIT
        push = range(program.push_offset, program.push_offset + len(program.push))
        self._layout = self.create_layout(program.descriptors, compute, push)
        stage = self.create_stage(compute, program.code, program.entry, program.specialization)
        self._pipeline = self.create_pipeline("Compute", stage=stage[0], layout=self._layout)
        if self.timestamp_bits:
            self._queries = self.create("QueryPool", queryType=lib.VK_QUERY_TYPE_TIMESTAMP, queryCount=2)
        # lavapipe compiles at the first dispatch. One of no workgroups keeps that out of the timings.
        with self.submission() as commands:
            self._bind(commands)
            lib.vkCmdDispatch(commands, 0, 0, 0)

    def _bind(self, commands: Any) -> None:
        lib.vkCmdBindPipeline(commands, lib.VK_PIPELINE_BIND_POINT_COMPUTE, self._pipeline)
        self.bind_sets(commands, lib.VK_PIPELINE_BIND_POINT_COMPUTE, self._layout)
        if push := self._program.push:
            offset = self._program.push_offset
            lib.vkCmdPushConstants(commands, self._layout, lib.VK_SHADER_STAGE_COMPUTE_BIT, offset, len(push), push)

    def run(self) -> float:
        """Dispatch once on the buffers' first contents. Returns seconds, by the device's clock where it has one."""
        self.restore()
        with self.submission() as commands:
            self._bind(commands)
            if self.timestamp_bits:
                lib.vkCmdResetQueryPool(commands, self._queries, 0, 2)
                lib.vkCmdWriteTimestamp(commands, lib.VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, self._queries, 0)
            lib.vkCmdDispatch(commands, *self._program.groups)
            if self.timestamp_bits:
                lib.vkCmdWriteTimestamp(commands, lib.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self._queries, 1)
            start = time.perf_counter()
        if not self.timestamp_bits:
            return time.perf_counter() - start
        ticks, flags = new("uint64_t[]", 2), lib.VK_QUERY_RESULT_64_BIT | lib.VK_QUERY_RESULT_WAIT_BIT
        check("vkGetQueryPoolResults", self.handle, self._queries, 0, 2, 16, ticks, 8, flags)
        elapsed = (ticks[1] - ticks[0]) % (1 << self.timestamp_bits)
        return float(elapsed * self.description.limits["timestampPeriod"] * 1e-9)
