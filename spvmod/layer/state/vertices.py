"""The index and vertex buffers of each draw."""

from collections.abc import Mapping, Sequence

import attrs

from spvmod.layer.channel import events as common
from spvmod.layer.channel import vertices as events
from spvmod.layer.channel.messages import words_of
from spvmod.layer.state.objects import Objects, ObjectType
from spvmod.layer.state.pipelines import Pipeline
from spvmod.layer.state.recording import Call, Recording
from spvmod.layer.state.regions import Bytes

_INDEX_BYTES = {0: 2, 1: 4, 1000265000: 1}


@attrs.define(eq=False)
class VertexInput:
    made: events.VertexInput
    bindings: Mapping[int, events.VertexBinding]
    attributes: Sequence[events.VertexAttribute]


@attrs.frozen(eq=False, slots=False)
class Fetching:
    """The state by which draws fetch. Draws in a row share it."""

    input: VertexInput | None = None
    buffers: Mapping[int, Bytes | None] = attrs.Factory(dict)
    strides: Mapping[int, int] = attrs.Factory(dict)
    indexes: Bytes | None = None
    index_bytes: int = 0
    restarts: bool = False
    memo: dict[object, object] = attrs.field(factory=dict, init=False)


@attrs.frozen
class Fetch:
    """What one draw fetches. `indirect` holds its arguments, and `count` how many of those to use."""

    state: Fetching
    indirect: Bytes | None = None
    count: Bytes | None = None
    multi_draws: bytes = b""


class Vertices:
    """Gives each Call that fetches vertices its `fetch`."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._bindings: dict[int, events.VertexBinding] = {}
        self._attributes: list[events.VertexAttribute] = []
        self._made: VertexInput | None = None
        self._multi_draws = b""

    def on_vertex_binding(self, event: events.VertexBinding) -> None:
        self._bindings[event.binding] = event

    def on_vertex_attribute(self, event: events.VertexAttribute) -> None:
        self._attributes.append(event)

    def on_vertex_input(self, event: events.VertexInput) -> None:
        self._made, self._bindings, self._attributes = VertexInput(event, self._bindings, self._attributes), {}, []

    def on_library(self, event: common.Library) -> None:
        library = self._objects.by_type[ObjectType.PIPELINE].get(event.pipeline)
        self._made = self._made or (library and library.vertex_input)

    def on_pipeline_made(self, event: common.PipelineMade) -> None:
        if pipeline := self._objects.by_type[event.type].get(event.pipeline):
            pipeline.vertex_input = self._made
        self._made = None

    def _change(self, recording: Recording, **changes: object) -> None:
        recording.state[Fetching] = attrs.evolve(_state(recording), **changes)  # type: ignore[arg-type]

    def _bytes(self, handle: int, offset: int, size: int) -> Bytes | None:
        buffer = self._objects.buffers.get(handle)
        return Bytes(buffer, offset, buffer.size_from(offset, size)) if buffer else None

    def in_vertex_binding(self, recording: Recording, event: events.VertexBinding) -> None:
        self.on_vertex_binding(event)

    def in_vertex_attribute(self, recording: Recording, event: events.VertexAttribute) -> None:
        self.on_vertex_attribute(event)

    def in_vertex_input(self, recording: Recording, event: events.VertexInput) -> None:
        self.on_vertex_input(event)
        made, self._made = self._made, None
        assert made
        self._change(recording, input=made, strides={**_state(recording).strides, **_strides(made)})

    def in_pipeline_bound(self, recording: Recording, event: common.PipelineBound) -> None:
        pipeline: Pipeline | None = self._objects.by_type[ObjectType.PIPELINE].get(event.pipeline)
        if pipeline and isinstance(input := pipeline.vertex_input, VertexInput):
            if not input.made.has_dynamic_input:
                strides = _state(recording).strides if input.made.has_dynamic_strides else _strides(input)
                self._change(recording, input=input, strides=strides)
            if not input.made.has_dynamic_restart:
                self._change(recording, restarts=bool(input.made.restarts))

    def in_restart_set(self, recording: Recording, event: events.RestartSet) -> None:
        self._change(recording, restarts=bool(event.restarts))

    def in_vertex_buffer_bound(self, recording: Recording, event: events.VertexBufferBound) -> None:
        state = _state(recording)
        strides = {**state.strides, event.binding: event.stride} if event.has_stride else state.strides
        buffers = {**state.buffers, event.binding: self._bytes(event.buffer, event.offset, event.size)}
        self._change(recording, buffers=buffers, strides=strides)

    def in_index_buffer_bound(self, recording: Recording, event: events.IndexBufferBound) -> None:
        indexes = self._bytes(event.buffer, event.offset, event.size)
        self._change(recording, indexes=indexes, index_bytes=_INDEX_BYTES.get(event.type, 4))

    def in_multi_draws(self, recording: Recording, event: events.MultiDraws) -> None:
        self._multi_draws = event.data

    def in_action(self, recording: Recording, event: common.Action) -> None:
        call = next(step for step in reversed(recording.steps) if type(step) is Call)
        if not call.name.startswith("vkCmdDraw") or "Mesh" in call.name or "ByteCount" in call.name:
            return
        indirect = count = None
        if "Indirect" in call.name:
            buffer, offset, draws, stride, *counter = words_of(call.arguments)
            size = (draws - 1) * stride + 4 * (4 + ("Indexed" in call.name))
            indirect, count = (
                self._bytes(buffer, offset, size),
                self._bytes(counter[0], counter[1], 4) if counter else None,
            )
        call.fetch, self._multi_draws = Fetch(_state(recording), indirect, count, self._multi_draws), b""


def _state(recording: Recording) -> Fetching:
    return recording.state.get(Fetching) or Fetching()


def _strides(input: VertexInput) -> dict[int, int]:
    return {number: binding.stride for number, binding in input.bindings.items()}
