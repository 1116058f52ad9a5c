"""What the parent knows of one Vulkan device: its records, the modules placed in them, and the program's handles."""

import mmap
import os
import struct
from collections.abc import Sequence
from typing import TypeVar

import attrs

from spvmod.errors import LimitError
from spvmod.gpu import lavapipe
from spvmod.instrument.format.descriptions import UNKNOWN, Member
from spvmod.instrument.format.manifest import members_of
from spvmod.instrument.placement.record_set import PartSet
from spvmod.instrument.report.findings import BlockCount, Finding, LogLine
from spvmod.instrument.report.live import LiveRecords
from spvmod.layer.protocol import Reply, Request
from spvmod.layer.rewriting import Driver
from spvmod.layer.shaders import Shader

ADDRESS_RANGES = 1 << 16
_OBJECT_TYPE_PIPELINE = 19

Item = TypeVar("Item", bound=Finding | LogLine | BlockCount)
SetLayout = dict[int, int]
"""The number of descriptors, by binding."""


class Device:
    """The parent only reads the records, since it may see a copy. What has to be written goes to the layer."""

    def __init__(self, request: Request) -> None:
        self.name, _, features = request.text.rpartition("\n")
        self.features = set(features.split())
        widths = [width for width in (16, 32, 64) if f"shaderSignedZeroInfNanPreserveFloat{width}" in self.features]
        self.driver = Driver(self.name.startswith(lavapipe.NAME), tuple(widths))
        self.token = int.from_bytes(os.urandom(8)) | 1
        self.process = request.process
        self.needs_last_copy = bool(request.detail)
        self.placed: list[Shader] = []
        """The modules that have records here, in the order of the set's members."""
        self.set_layouts: dict[int, SetLayout] = {}
        self.pipeline_layouts: dict[int, list[SetLayout]] = {}
        self.shaders: dict[int, Shader] = {}
        """By VkShaderModule or VkShaderEXT."""
        self.pipelines: dict[int, list[Shader]] = {}
        self._code: dict[Shader, bytes] = {}
        self._members: dict[Shader, Member] = {}
        self._descriptor_counts: dict[int, int] = {}
        self._writes: list[tuple[int, int]] = []
        self.records: PartSet | None = None
        self.live: LiveRecords | None = None
        if request.file is not None:
            memory = mmap.mmap(request.file, 0, prot=mmap.PROT_READ)
            os.close(request.file)
            self.records = PartSet(address=request.handle, max_size=len(memory), address_ranges=ADDRESS_RANGES)
            self.live = LiveRecords(self.records, memoryview(memory))

    def code_for(self, shader: Shader) -> bytes:
        """What the driver gets. Where that is the original, `shader.reason` says why."""
        if shader not in self._code:
            self._code[shader] = self._place(shader) or shader.code
        return self._code[shader]

    def _place(self, shader: Shader) -> bytes | None:
        part = shader.parts.get(self.driver)
        if part is None or part.needs.address is None:  # the passes added no probes
            return part.code if part else None
        if self.records is None:
            shader.reason = f"{self.name} has no memory for records; that needs Vulkan 1.2 and bufferDeviceAddress"
        elif missing := sorted({*part.features, *part.needs.properties} - self.features):
            shader.reason = f"its checks need {', '.join(missing)}, which the layer cannot get from {self.name}"
        else:
            try:
                code = self.records.place(part, shader.hash)
            except LimitError:
                shader.reason = "its records do not fit; make room with --records-size"
                return None
            self.placed.append(shader)
            self._members[shader] = member = members_of(self.records.manifest())[-1]
            self._writes += [(member.base + item.offset, UNKNOWN) for item in member.host_words]
            return code
        return None

    def use(self, shader: Shader, sets: Sequence[SetLayout]) -> None:
        """An unbounded descriptor array gets the largest count of the layouts that its module is used with."""
        shader.is_in_pipeline = True
        if (member := self._members.get(shader)) is None:
            return
        for array in member.descriptor_counts:
            # Without layouts the pipeline uses descriptor heaps. A missing binding belongs to another entry point.
            count = sets[array.set].get(array.binding) if array.set < len(sets) else None if sets else UNKNOWN
            offset = member.base + array.offset
            if count is not None and count > self._descriptor_counts.get(offset, -1):
                self._descriptor_counts[offset] = count
                self._writes.append((offset, count))

    def traced(self, item: Item) -> tuple[Shader, Item]:
        """The module that recorded something, and that with the best name for its function."""
        shader = self.placed[item.module or 0]
        return shader, attrs.evolve(item, function=shader.function_name(item.function))

    def named(self, handle: int, object_type: int) -> list[Shader]:
        if object_type == _OBJECT_TYPE_PIPELINE:
            return self.pipelines.get(handle, [])
        return [self.shaders[handle]] if handle in self.shaders else []

    def reply(self) -> Reply:
        """Hands over the writes that have gathered since the last reply."""
        if self.records is None:
            return Reply(self.token)
        payload = b"".join(struct.pack("=II", *write) for write in self._writes)
        self._writes = []
        manifest = self.records.manifest()
        table = manifest.address_table
        assert table
        return Reply(self.token, 0, manifest.size, table.offset, table.capacity, payload)
