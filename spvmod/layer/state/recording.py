"""Command buffers. Their events are read as they arrive, while every handle in them still means what it did."""

import struct
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import attrs

from spvmod.layer.channel import events
from spvmod.layer.channel.messages import decode, handlers_of, text_of, words_of
from spvmod.layer.state.descriptors import Bound, Descriptors, DescriptorSet
from spvmod.layer.state.objects import Objects, ObjectType
from spvmod.layer.state.pipelines import Pipeline, PipelineLayout, Slot, Variant

_NAMES = list(events.ACTIONS)
_POINTS = [[point for point in range(3) if bits >> point & 1] for bits in range(16)]


class BoundSet(NamedTuple):
    set: DescriptorSet
    dynamic_offsets: tuple[int, ...] = ()


@attrs.define(eq=False)
class Call:
    """A dispatch, draw or trace as it was recorded. Each time that it runs, it is a command."""

    name: str
    point: int
    ordinal: int
    mark: int
    arguments: bytes
    pipelines: tuple[Pipeline, ...]
    """One, or else its shader objects."""
    variants: tuple[Variant, ...]
    sets: Mapping[int, BoundSet]
    push_bytes: bytes
    stack: bytes
    is_seen: bool
    """Whether the layer knows its shaders. The device may generate a command, and a binary has no SPIR-V."""
    fetch: object = None
    """For a draw of vertices, where those are followed: its state.vertices.Fetch."""
    _held: tuple[int, Mapping[Slot, Bound | None]] = (-1, {})

    def bindings(self, objects: Objects) -> Mapping[Slot, Bound | None]:
        """What each binding of its modules holds now. None where no set with such a binding is bound."""
        if self._held[0] != objects.changes:
            slots = [slot for variant in self.variants for slot in variant.slots]
            self._held = objects.changes, {slot: self._bound(slot, objects.losses) for slot in slots}
        return self._held[1]

    def _bound(self, slot: Slot, losses: int) -> Bound | None:
        found = self.sets.get(slot[0])
        bound = found and found.set.bound(slot[1], losses)
        if not (found and bound and found.dynamic_offsets) or (first := found.set.layout.dynamic.get(slot[1])) is None:
            return bound
        pairs = zip(bound.descriptors, found.dynamic_offsets[first:], strict=False)
        return Bound([item and item._replace(offset=item.offset + offset) for item, offset in pairs])


class OpenLabel(NamedTuple):
    text: str


@attrs.define(eq=False)
class _Bindings:
    """What is bound at one bind point. A Call shares the values, so they are replaced and never changed."""

    by_stage: dict[int, Pipeline] = attrs.Factory(dict)
    pipelines: tuple[Pipeline, ...] = ()
    variants: tuple[Variant, ...] = ()
    sets: Mapping[int, BoundSet] = attrs.Factory(dict)
    push_bytes: bytes = b""

    def use(self, by_stage: dict[int, Pipeline]) -> None:
        self.by_stage, self.pipelines = by_stage, tuple(by_stage.values())
        self.variants = tuple(variant for pipeline in self.pipelines for variant in pipeline.variants)


@attrs.define(eq=False)
class Recording:
    cell: int
    steps: list[Any] = attrs.Factory(list)
    """Each is a Call, an OpenLabel, a secondary Recording, a LabelClosed or JobPoint event, or a follower's own."""
    ordinals: int = 0
    ends_in_pass: bool = False
    bindings: tuple[_Bindings, ...] = attrs.Factory(lambda: (_Bindings(), _Bindings(), _Bindings()))
    state: dict[object, Any] = attrs.Factory(dict)
    """What followers keep while they read it."""


class Recordings:
    def __init__(self, objects: Objects, descriptors: Descriptors) -> None:
        self._objects, self._descriptors = objects, descriptors
        self.by_handle: dict[int, Recording] = objects.by_type[ObjectType.COMMAND_BUFFER]
        self.layouts: dict[int, PipelineLayout] = objects.by_type[ObjectType.PIPELINE_LAYOUT]
        self._readers: dict[type, list[Callable[[Recording, Any], None]]] = {}
        self._pushed: DescriptorSet | None = None
        self._stack = b""
        self.add_reader(self)

    def add_reader(self, reader: object) -> None:
        """Its methods `in_...(recording, event)` get the events of their type, after those of earlier readers."""
        for kind, method in handlers_of(reader, "in_").items():
            self._readers.setdefault(kind, []).append(method)

    def on_recorded(self, event: events.Recorded) -> None:
        if event.is_first:
            self.by_handle[event.commands] = Recording(event.cell)
        recording, readers = self.by_handle[event.commands], self._readers
        recording.ends_in_pass = bool(event.is_in_pass)
        for item in decode(event.data):
            for method in readers.get(type(item), ()):
                method(recording, item)

    def in_pipeline_bound(self, recording: Recording, event: events.PipelineBound) -> None:
        pipeline = self._objects.by_type[ObjectType.PIPELINE].get(event.pipeline)
        recording.bindings[event.point].use({0: pipeline} if pipeline else {})

    def in_shader_bound(self, recording: Recording, event: events.ShaderBound) -> None:
        bindings, shader = (
            recording.bindings[event.point],
            self._objects.by_type[ObjectType.SHADER_OBJECT].get(event.shader),
        )
        kept = {stage: item for stage, item in bindings.by_stage.items() if stage not in (0, event.stage)}
        bindings.use(kept | {event.stage: shader} if shader else kept)

    def in_sets_bound(self, recording: Recording, event: events.SetsBound) -> None:
        numbers = struct.unpack(f"={event.count}Q{len(event.data) // 4 - 2 * event.count}I", event.data)
        offsets, bound = numbers[event.count :], {}
        for number, handle in enumerate(numbers[: event.count], event.first):
            if found := self._descriptors.sets.get(handle):
                count = found.layout.dynamic_count
                bound[number], offsets = BoundSet(found, offsets[:count]), offsets[count:]
        replaced = range(event.first, event.first + event.count)
        for point in _POINTS[event.points]:
            bindings = recording.bindings[point]
            bindings.sets = {number: item for number, item in bindings.sets.items() if number not in replaced} | bound

    def in_set_pushed(self, recording: Recording, event: events.SetPushed) -> None:
        layout, points = self.layouts.get(event.layout), _POINTS[event.points]
        self._pushed = None
        if layout and points and (set_layout := layout.sets[event.set]):
            earlier = recording.bindings[points[0]].sets.get(event.set)
            self._pushed = DescriptorSet(set_layout, earlier=earlier and earlier.set)
            for point in points:
                recording.bindings[point].sets = {**recording.bindings[point].sets, event.set: BoundSet(self._pushed)}

    def in_descriptors_written(self, recording: Recording, event: events.DescriptorsWritten) -> None:
        if self._pushed:
            self._descriptors.write(self._pushed, event)

    def in_constants_pushed(self, recording: Recording, event: events.ConstantsPushed) -> None:
        for point in _POINTS[event.points]:
            old = recording.bindings[point].push_bytes
            before, after = old[: event.offset].ljust(event.offset, b"\0"), old[event.offset + len(event.data) :]
            recording.bindings[point].push_bytes = before + event.data + after

    def in_label_opened(self, recording: Recording, event: events.LabelOpened) -> None:
        recording.steps.append(OpenLabel(text_of(event.data)))

    def in_label_closed(self, recording: Recording, event: events.LabelClosed) -> None:
        recording.steps.append(event)

    def in_job_point(self, recording: Recording, event: events.JobPoint) -> None:
        recording.steps.append(event)
        recording.ordinals = event.ordinal + (not event.is_missing)

    def in_executed(self, recording: Recording, event: events.Executed) -> None:
        recording.steps.append(self.by_handle[event.commands])

    def in_stack(self, recording: Recording, event: events.Stack) -> None:
        self._stack = event.data

    def in_action(self, recording: Recording, event: events.Action) -> None:
        bound = recording.bindings[event.point]
        is_seen = "Generated" not in _NAMES[event.name] and all(variant.shader for variant in bound.variants)
        place = _NAMES[event.name], event.point, event.ordinal, event.mark, event.data
        recording.steps.append(
            Call(*place, bound.pipelines, bound.variants, bound.sets, bound.push_bytes, self._stack, is_seen)
        )
        recording.ordinals = event.ordinal + 1


def sizes_of(call: Call) -> tuple[int, ...]:
    """vertexOffset is signed."""
    return tuple(x - (x >> 63 << 64) for x in words_of(call.arguments)[: events.ACTIONS[call.name]])
