"""Binding what a capture holds, in place of a caller's arrays."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy

from spvmod.command import Command, Resource
from spvmod.errors import UsageError
from spvmod.gpu.capture import Capture, CapturedImage
from spvmod.gpu.images import block_bytes
from spvmod.pipeline import Note
from spvmod.reflection.model.vocabulary import STAGE_FLAGS
from spvmod.runtime.captures import relocation
from spvmod.runtime.execute.programs import Program
from spvmod.runtime.inputs import formats
from spvmod.runtime.inputs.images import ArrayForm, Texture
from spvmod.runtime.inputs.matching import used_bindings
from spvmod.runtime.inputs.resources import BoundImage, Buffer, Descriptor, LayoutBinding, described
from spvmod.runtime.process.protocol import BindingKey, ImageInfo
from spvmod.runtime.process.session import Session
from spvmod.runtime.resident import DeviceBuffer
from spvmod.text import plain


class CapturedInputs:
    """Each span becomes a DeviceBuffer, and each range a slice of it, so what overlapped still does."""

    def __init__(self, capture: Capture, program: Program, session: Session) -> None:
        self.capture, self.program = capture, program
        self.command: Command | None = capture.command
        self.buffers: list[Buffer] = []
        self.spans = [DeviceBuffer(session, numpy.frombuffer(span.before, numpy.uint8)) for span in capture.spans]
        self.images = [_bound_image(capture, at, image) for at, image in enumerate(capture.images)]
        self.resources = {(x.set, x.binding, x.index): x for x in capture.command.resources if not x.is_destroyed}
        self._texels = {(x.set, x.binding, x.index): x for x in capture.texel_descriptors}
        self._notes: list[Note] = []
        self.bindings = used_bindings(program)
        counts = {(item.set, item.binding): item.count for item in capture.descriptor_counts}
        for slot, entry in self.bindings.items():
            entry.count = counts.get(slot)
            entry.descriptors = [self._descriptor(slot, index, entry) for index in range(self._length(slot, entry))]
        self._pointees = {
            self._range(item): item.address + (item.offset or 0)
            for item in capture.command.resources
            if item.type == "device_address" and item.address is not None and capture.locate(item)
        }
        self._table: Buffer | None = None
        for variable in program.stages[0].stage.bindings:
            if variable.name == relocation.TABLE_NAME:
                self._spare = DeviceBuffer(session, bytes(relocation.SPARE_BYTES))
                moves = [(start, x.size, x.resident.address) for x, start in self._pointees.items() if x.resident]
                self._table = Buffer("the table of addresses", relocation.table_of(moves, self._spare.address))
                entry = LayoutBinding([variable], STAGE_FLAGS["compute"], descriptors=[Descriptor(self._table)])
                self.bindings[variable.set, variable.binding] = entry

    def _length(self, slot: BindingKey, entry: LayoutBinding) -> int:
        """Of the binding in the layout, which has to cover all that the shader declares."""
        if all(lengths := [item.count or 0 for item in entry.variables]):
            return max(lengths)
        written = [key[2] + 1 for key in (*self.resources, *self._texels) if key[:2] == slot]
        return max(*lengths, *written, entry.count or 1)

    def _descriptor(self, slot: BindingKey, index: int, entry: LayoutBinding) -> Descriptor:
        resource, texels = self.resources.get((*slot, index)), self._texels.get((*slot, index))
        title = described(entry.variables[0])
        if entry.type == "acceleration_structure":
            raise UsageError(f"{title} is an acceleration structure, which a capture cannot hold")
        if resource and resource.size == 0:
            self._notes.append(Note(f"{title} had a null descriptor, which a replay leaves unwritten"))
        if entry.type.endswith("buffer"):
            if resource is None or self.capture.locate(resource) is None:
                return Descriptor(None)
            return Descriptor(self._range(resource), format=texels.format if texels else None)
        if entry.type == "sampler":
            return Descriptor(None, sampler=texels.sampler if texels else None)
        if texels is None or texels.image is None:
            return Descriptor(None)
        image = self.images[texels.image]
        image.is_written |= entry.type == "storage_image"
        return Descriptor(image, view=texels.view, sampler=texels.sampler if "sampler" in entry.type else None)

    def _range(self, resource: Resource) -> Buffer:
        at, place = self.capture.locate(resource) or (0, range(0))
        buffer = Buffer(
            plain(resource.name or resource.type), bytearray(), resident=self.spans[at][place.start : place.stop]
        )
        if (mirror := self.capture.spans[at].written) is not None:
            buffer.mirrors = {0: mirror}
        self.buffers.append(buffer)
        return buffer

    @property
    def push(self) -> bytes:
        size = max((-(-block.layout.size_for(0) // 4) * 4 for block in self.program.push_blocks), default=0)
        return self.capture.command.push_bytes[:size].ljust(size, b"\0")

    def link(self, addresses: Mapping[Buffer, int]) -> Mapping[Buffer, int]:
        return self._pointees

    def results(self, unwritten: Mapping[Any, Any]) -> dict[str, Any]:
        """The caller reads the buffers and images, once the run has let go of the memory that carries them."""
        notes = list(dict.fromkeys(self._notes))
        if self._table and (address := relocation.missed_address(self._table.data)) is not None:
            text = f"the shader accessed the address {address:#x}, in no captured buffer; check-bounds finds where"
            notes.append(Note(text, is_incomplete=True))
        return {"buffers": {}, "notes": notes}


def _bound_image(capture: Capture, position: int, image: CapturedImage) -> BoundImage:
    """It gets the format of its views, if they agree on one."""
    users = [item for item in capture.texel_descriptors if item.image == position and item.view]
    named = (capture.command.resource(item.set, item.binding, item.index) for item in users)
    title = plain(next((item.name for item in named if item and item.name), f"image {position}"))
    shape, viewed = image.shape, {item.view.format or image.shape.format for item in users if item.view}
    if len(viewed) == 1 and attrs.evolve(shape, format=min(viewed)).level_size(0) == shape.level_size(0):
        shape = attrs.evolve(shape, format=min(viewed))
    info = ImageInfo(title=title, is_mutable=bool(viewed - {shape.format}), **attrs.asdict(shape, recurse=False))
    try:
        format = formats.format_named(shape.format)
    except UsageError:  # NumPy has no type for it, so each texel or block comes back as its bytes
        format = formats.Format(shape.format, numpy.dtype(numpy.uint8), block_bytes(shape.format), "uint", True)
    side, forms = 4 if shape.format.startswith("BC") else 1, []
    for level in range(shape.levels):
        width, height, depth = shape.extent_of(level)
        lengths = (depth, -(-height // side), -(-width // side))[-shape.dimensions :]
        forms.append(ArrayForm(format.dtype, (*[shape.layers] * (shape.layers > 1), *lengths, format.channels)))
    texture = Texture(
        info, format, forms, len(forms[0].shape) - 1, [numpy.frombuffer(x, numpy.uint8) for x in image.before]
    )
    bound = BoundImage(title, texture, None, is_written=False)
    bound.mirrors = {level: mirror for level, mirror in enumerate(image.written) if mirror is not None}
    return bound
