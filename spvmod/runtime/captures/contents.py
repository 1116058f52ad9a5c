"""The bytes that a replay leaves, as arrays by the shader's own names and types."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.gpu.capture import Capture
from spvmod.ir.instruction import Type
from spvmod.reflection.model.layouts import Layout
from spvmod.runtime.captures.inputs import CapturedInputs
from spvmod.runtime.inputs import block_arrays, block_dtypes, formats
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.images import Image, Texture
from spvmod.runtime.inputs.member_values import Pattern, member_keys
from spvmod.runtime.inputs.resources import BoundImage, Buffer
from spvmod.runtime.process.protocol import BindingKey


@attrs.frozen(kw_only=True)
class TypedRange:
    """Part of a span, as one of the shader's variables or pointers sees it."""

    name: str
    span: int
    place: range
    layout: Layout | None
    dtype: formats.Dtype = attrs.field(default=numpy.dtype(numpy.uint8))
    """Of its numbers, where it has no layout."""
    is_written: bool = True

    def members(self, data: bytearray) -> dict[str, Array]:
        """Views into the span's bytes. A member that the range is too short for is left out."""
        if self.layout is None:
            return {"": numpy.frombuffer(data, self.dtype, len(self.place) // self.dtype.itemsize, self.place.start)}
        found, members = {}, self.layout.members
        for key, member in zip(member_keys(members), members, strict=True):
            room = len(self.place) - (member.offset or 0)
            if room >= (member.size or 0):
                count = room // (member.array_stride or 1) if block_dtypes.is_open(member) else 0
                found[key if members[1:] else ""] = block_dtypes.view(member, data, self.place.stop - room, count)
        return found

    def value(self, spans: Sequence[bytearray]) -> Any:
        """The only member's array, or a dictionary by member name."""
        members = self.members(spans[self.span])
        return members.get("", members)

    def array(self, spans: Sequence[bytearray]) -> Array:
        """All its bytes: as the only member's array if that is just as long, and else as uint8."""
        only = self.members(spans[self.span]).get("")
        if only is not None and only.ndim and only.nbytes == len(self.place) and only.flags.c_contiguous:
            return only
        return numpy.frombuffer(spans[self.span], numpy.uint8, len(self.place), self.place.start)


@attrs.frozen(kw_only=True, eq=False)
class Contents:
    """All that a dispatch left in the buffers and images of a capture."""

    spans: list[bytearray]
    images: list[Sequence[Any]]
    """The bytes of each level."""

    @staticmethod
    def captured(capture: Capture) -> "Contents":
        spans = [bytearray(span.after or span.before) for span in capture.spans]
        return Contents(spans=spans, images=[image.after or image.before for image in capture.images])

    @staticmethod
    def left_in(inputs: CapturedInputs) -> "Contents":
        images = [image.after or image.levels for image in inputs.images]
        return Contents(spans=[span._read_bytes() for span in inputs.spans], images=list(images))


class Views:
    """How a replayed shader sees a capture's spans and images."""

    def __init__(self, inputs: CapturedInputs) -> None:
        self.ranges: list[TypedRange] = []
        self.textures: list[Texture] = [image.texture for image in inputs.images]
        # By each key, a range or the position of an image; or a list of those for an array of descriptors.
        self._buffers: dict[Any, Any] = {}
        self._images: dict[Any, Any] = {}
        for slot, entry in inputs.bindings.items():
            variable, contents = entry.variables[0], [item.content for item in entry.descriptors]
            is_bare = len(variable.members) == 1 and not variable.variable.name
            name = (is_bare and variable.members[0].name) or variable.name or f"{slot[0]}.{slot[1]}"
            found: list[Any]
            if any(isinstance(content, BoundImage) for content in contents):
                found = [inputs.images.index(x) if isinstance(x, BoundImage) else None for x in contents]
                self._images |= dict.fromkeys([slot, name], found if variable.dims else found[0])
            elif any(isinstance(content, Buffer) and content.resident for content in contents):
                found = [self._add_ranges(inputs, slot, index, name) for index in range(len(contents))]
                self._buffers |= dict.fromkeys([slot, name], found if variable.dims else found[0])
        for item in _pointees(inputs):
            self.ranges.append(item)
            self._buffers.setdefault(item.name, item)

    def _add_ranges(self, inputs: CapturedInputs, slot: BindingKey, index: int, name: str) -> TypedRange | None:
        """One for each variable on the binding. Returns that of a variable that is written, if there is one."""
        entry, resource = inputs.bindings[slot], inputs.resources.get((*slot, index))
        if not (place := resource and inputs.capture.locate(resource)):
            return None
        dtype = numpy.dtype(numpy.uint8)
        with suppress(UsageError):
            dtype = formats.format_named(entry.descriptors[index].format or "R8_UINT").dtype
        ranges = [
            TypedRange(
                name=f"{name}[{index}]" if item.dims else name,
                span=place[0],
                place=place[1],
                layout=item.layout,
                dtype=dtype,
                is_written=bool({"write", "atomic"} & set(item.access)),
            )
            for item in entry.variables
        ]
        self.ranges += ranges
        return max(ranges, key=lambda item: item.is_written)

    def buffers(self, contents: Contents) -> dict[Any, Any]:
        """By (set, binding) as one array, and by name as the shader's members."""

        def value(key: Any, item: TypedRange) -> Any:
            return item.value(contents.spans) if isinstance(key, str) else item.array(contents.spans)

        return _mapped(self._buffers, value)

    def images(self, contents: Contents) -> dict[Any, Any]:
        def value(_: Any, at: int) -> Any:
            levels = [self.textures[at].array_from(*item) for item in enumerate(contents.images[at])]
            return Image(*levels, format=self.textures[at].info.format) if levels[1:] else levels[0]

        return _mapped(self._images, value)


def _mapped(items: dict[Any, Any], value: Callable[[Any, Any], Any]) -> dict[Any, Any]:
    return {
        key: [None if x is None else value(key, x) for x in item] if isinstance(item, list) else value(key, item)
        for key, item in items.items()
    }


def _pointees(inputs: CapturedInputs) -> Iterator[TypedRange]:
    """What the push constants point to, by their names; and then each buffer with an address, by its own."""
    capture, stage = inputs.capture, inputs.program.stages[0]
    structs: dict[Type, Layout] = {layout.declaration: layout for layout in stage.reflection.pointees}
    buffers = [
        (item, item.address + (item.offset or 0), located)
        for item in capture.command.resources
        if item.type == "device_address" and item.address is not None and (located := capture.locate(item))
    ]
    members = stage.stage.push_constant.members if stage.stage.push_constant else ()
    for key, member in zip(member_keys(members), members, strict=True):
        if member.pointer_to is None or member.dims:
            continue
        address = int.from_bytes(capture.command.push_bytes[member.offset :][:8], "little")
        for _, start, (span, place) in [item for item in buffers if 0 <= address - item[1] < len(item[2][1])][:1]:
            layout = block_arrays.pointee_layout(member, Pattern(1), structs)
            yield TypedRange(name=key, span=span, place=place[address - start :], layout=layout)
    for resource, start, (span, place) in buffers:
        yield TypedRange(name=resource.name or f"{start:#x}", span=span, place=place, layout=None, is_written=False)
