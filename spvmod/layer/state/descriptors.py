"""Descriptor sets and their layouts."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from spvmod.layer.channel import events
from spvmod.layer.channel.messages import words_of
from spvmod.layer.state.objects import Buffer, BufferView, ImageView, Objects, ObjectType, Sampler

TYPES = {
    **dict(enumerate(["sampler", "combined_image_sampler", "sampled_image", "storage_image"])),
    **{4: "uniform_texel_buffer", 5: "storage_texel_buffer", 6: "uniform_buffer", 7: "storage_buffer"},
    **{8: "uniform_buffer", 9: "storage_buffer", 10: "input_attachment", 1000138000: "uniform_buffer"},
    **{1000150000: "acceleration_structure", 1000165000: "acceleration_structure"},
}
"""Reflection's name for each VkDescriptorType."""
_SAMPLER, _COMBINED, _INLINE = 0, 1, 1000138000
_IMAGES, _TEXEL_BUFFERS, _BUFFERS, _DYNAMIC = (1, 2, 3, 10), (4, 5), (6, 7, 8, 9), (8, 9)
_VARIABLE_COUNT = 8  # VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT
_IN_DESCRIPTOR_BUFFER = 0x10  # VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT
_THREE_NUMBERS = struct.Struct("=3Q")


class Descriptor(NamedTuple):
    """One that was written. A null descriptor has a type and nothing else, and so has one of a type not followed."""

    type: int
    buffer: Buffer | None = None
    offset: int = 0
    size: int = 0
    view: ImageView | BufferView | None = None
    layout: int = 0
    sampler: Sampler | None = None
    contents: bytes | None = None
    """Of an inline uniform block."""

    @property
    def is_gone(self) -> bool:
        """Whether something that it refers to has been destroyed."""
        image = self.view.image if isinstance(self.view, ImageView) else None
        held = self.buffer or image
        return any(item and item.is_destroyed for item in (self.view, self.sampler)) or bool(held and held.is_gone)


@attrs.define(eq=False)
class Bound:
    """What one binding held at one moment. None stands for a descriptor that was never written."""

    descriptors: Sequence[Descriptor | None]
    memo: dict[object, Any] = attrs.Factory(dict)
    """For what others work out from it, since a binding may have a million descriptors and seldom changes."""


@attrs.define(eq=False)
class SetLayout:
    bindings: dict[int, events.LayoutBinding]
    """In order."""
    immutable_samplers: dict[int, list[Sampler | None]]
    is_followed: bool
    dynamic: dict[int, int]
    """For each binding with dynamic offsets, the position of its first among those of the set."""
    dynamic_count: int

    def places(self, binding: int, element: int) -> Iterator[tuple[int, int]]:
        """The descriptors from one on. A write that passes the end of a binding goes on in the next."""
        for number, item in self.bindings.items():
            if number >= binding:
                yield from ((number, at) for at in range(element, item.count))
                element = max(0, element - item.count)


class DescriptorSet:
    __slots__ = "_bound", "_written", "layout", "variable_count"

    def __init__(self, layout: SetLayout, variable_count: int = 0, earlier: "DescriptorSet | None" = None) -> None:
        """Descriptors that are pushed add to those pushed `earlier`."""
        self.layout, self.variable_count = layout, variable_count
        self._written: dict[int, dict[int, Descriptor | None]] = {}
        self._bound: dict[int, tuple[int, Bound]] = {}
        if earlier and earlier.layout.bindings.keys() == layout.bindings.keys():
            self._written = {binding: dict(items) for binding, items in earlier._written.items()}

    def put(self, binding: int, element: int, descriptors: Sequence[Descriptor | None]) -> None:
        for (number, at), item in zip(self.layout.places(binding, element), descriptors, strict=False):
            self._written.setdefault(number, {})[at] = item
            self._bound.pop(number, None)

    def get(self, binding: int, element: int, count: int) -> list[Descriptor | None]:
        places = zip(range(count), self.layout.places(binding, element), strict=False)
        return [self._written.get(number, {}).get(at) for _, (number, at) in places]

    def inline_bytes(self, binding: int) -> bytes:
        written = self._written.get(binding, {}).get(0)
        return written.contents or b"" if written else bytes(self._count(binding))

    def put_inline(self, binding: int, offset: int, data: bytes) -> None:
        contents = self.inline_bytes(binding)
        contents = contents[:offset] + data + contents[offset + len(data) :]
        self.put(binding, 0, [Descriptor(_INLINE, size=len(contents), contents=contents)])

    def _count(self, binding: int) -> int:
        item = self.layout.bindings[binding]
        return self.variable_count if item.flags & _VARIABLE_COUNT else item.count

    def bound(self, binding: int, losses: int) -> Bound | None:
        """None if the layout lacks the binding. It is a new Bound after each write, and after each of the `losses`."""
        when, found = self._bound.get(binding, (-1, None))
        if when != losses and binding in self.layout.bindings:
            self._bound[binding] = losses, (found := Bound(self._descriptors(binding)))
        return found

    def _descriptors(self, binding: int) -> list[Descriptor | None]:
        type = self.layout.bindings[binding].type
        if type == _INLINE:  # its count is one of bytes
            return [Descriptor(type, size=self._count(binding), contents=self.inline_bytes(binding))]
        found = list(map(self._written.get(binding, {}).get, range(self._count(binding))))
        if samplers := self.layout.immutable_samplers.get(binding):
            found = [Descriptor(type) for _ in found] if type == _SAMPLER else found
            found = [x and x._replace(sampler=sampler) for x, sampler in zip(found, samplers, strict=False)]
        return found


class Descriptors:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self.layouts: dict[int, SetLayout] = objects.by_type[ObjectType.SET_LAYOUT]
        self.sets: dict[int, DescriptorSet] = objects.by_type[ObjectType.DESCRIPTOR_SET]
        self._pools: dict[int, dict[int, DescriptorSet]] = {}
        self._pool_of: dict[int, int] = {}
        self._bindings: list[events.LayoutBinding] = []

    def on_layout_binding(self, event: events.LayoutBinding) -> None:
        self._bindings.append(event)

    def on_set_layout_made(self, event: events.SetLayoutMade) -> None:
        bindings = {item.binding: item for item in sorted(self._bindings, key=lambda item: item.binding) if item.count}
        self._bindings, dynamic, count = [], {}, 0
        for number, item in bindings.items():
            if item.type in _DYNAMIC:
                dynamic[number], count = count, count + item.count
        # A program may destroy an immutable sampler that its layouts still use, so these are copies that stay.
        known = self._objects.samplers
        samplers = {
            number: [attrs.evolve(known[handle]) if handle in known else None for handle in words_of(item.data)]
            for number, item in bindings.items()
        }
        is_followed = not event.flags & _IN_DESCRIPTOR_BUFFER
        self.layouts[event.layout] = SetLayout(bindings, samplers, is_followed, dynamic, count)

    def on_set_made(self, event: events.SetMade) -> None:
        self.sets[event.set] = made = DescriptorSet(self.layouts[event.layout], event.variable_count)
        self._pools.setdefault(event.pool, {})[event.set] = made
        self._pool_of[event.set] = event.pool

    def on_destroyed(self, event: events.Destroyed) -> None:
        if event.type == ObjectType.DESCRIPTOR_SET and event.object in self._pool_of:
            del self._pools[self._pool_of.pop(event.object)][event.object]

    def on_pool_reset(self, event: events.PoolReset) -> None:
        for handle in self._pools.pop(event.pool, ()):
            del self.sets[handle], self._pool_of[handle]

    def on_descriptors_written(self, event: events.DescriptorsWritten) -> None:
        if found := self.sets.get(event.set):
            self._objects.changes += 1
            self.write(found, event)

    def write(self, target: DescriptorSet, event: events.DescriptorsWritten) -> None:
        if event.type == _INLINE:
            target.put_inline(event.binding, event.element, event.data)
        else:
            written = [self._descriptor(event.type, *numbers) for numbers in _THREE_NUMBERS.iter_unpack(event.data)]
            target.put(event.binding, event.element, written)

    def _descriptor(self, type: int, first: int, second: int, third: int) -> Descriptor:
        objects = self._objects
        if type in _BUFFERS and (buffer := objects.buffers.get(first)):
            return Descriptor(type, buffer, second, buffer.size_from(second, third))
        if type in _TEXEL_BUFFERS and (view := objects.buffer_views.get(first)):
            return Descriptor(type, view.buffer, view.offset, view.size, view)
        sampler = objects.samplers.get(first) if type in (_SAMPLER, _COMBINED) else None
        if type in _IMAGES:
            return Descriptor(type, view=objects.image_views.get(second), layout=third, sampler=sampler)
        return Descriptor(type, sampler=sampler)

    def on_descriptors_copied(self, event: events.DescriptorsCopied) -> None:
        source, target = self.sets.get(event.source), self.sets.get(event.set)
        if not (source and target and event.source_binding in source.layout.bindings):
            return
        self._objects.changes += 1
        if source.layout.bindings[event.source_binding].type == _INLINE:
            data = source.inline_bytes(event.source_binding)[event.source_element :][: event.count]
            target.put_inline(event.binding, event.element, data)
        else:
            target.put(
                event.binding, event.element, source.get(event.source_binding, event.source_element, event.count)
            )
