"""The steps of pipeline barriers and of Vulkan's events."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from spvmod.layer.channel import barriers as events
from spvmod.layer.channel.messages import words_of
from spvmod.layer.state import regions
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.recording import Recording
from spvmod.layer.state.regions import Bytes, Texels

UNDEFINED_LAYOUT = 0


class Masks(NamedTuple):
    source_stages: int
    source_accesses: int
    target_stages: int
    target_accesses: int


@attrs.frozen
class Dependency:
    masks: Masks
    region: Bytes | Texels | None = None
    """None for all memory."""
    old_layout: int = 0
    new_layout: int = 0
    source_family: int = 0
    target_family: int = 0

    @property
    def changes_layout(self) -> bool:
        return self.old_layout != self.new_layout

    @property
    def discards(self) -> bool:
        return self.changes_layout and self.old_layout == UNDEFINED_LAYOUT


@attrs.define(eq=False)
class Barrier:
    """A pipeline barrier, or a wait for events."""

    name: str
    dependencies: Sequence[Dependency]
    events: Sequence[int] = ()
    memo: dict[object, Any] = attrs.Factory(dict)
    """For what others work out from it, since it may be submitted many times."""


class Barriers:
    """Adds a Barrier to the recording for each, and the events EventSet and EventReset as they are."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._dependencies: list[Dependency] = []

    def _add(self, event: events.MemoryBarrier, region: Bytes | Texels | None, **fields: int) -> None:
        masks = Masks(event.source_stages, event.source_accesses, event.target_stages, event.target_accesses)
        if region is None and fields:  # of a resource that is not known, which leaves its execution dependency
            masks, fields = masks._replace(source_accesses=0, target_accesses=0), {}
        self._dependencies.append(Dependency(masks, region, **fields))

    def in_memory_barrier(self, recording: Recording, event: events.MemoryBarrier) -> None:
        self._add(event, None)

    def in_buffer_barrier(self, recording: Recording, event: events.BufferBarrier) -> None:
        buffer = self._objects.buffers.get(event.buffer)
        region = Bytes(buffer, event.offset, buffer.size_from(event.offset, event.size)) if buffer else None
        self._add(event, region, source_family=event.source_family, target_family=event.target_family)

    def in_image_barrier(self, recording: Recording, event: events.ImageBarrier) -> None:
        image = self._objects.images.get(event.image)
        self._add(
            event,
            regions.subresources(image, *regions.SUBRESOURCE_RANGE.unpack(event.data)) if image else None,
            old_layout=event.old_layout,
            new_layout=event.new_layout,
            source_family=event.source_family,
            target_family=event.target_family,
        )

    def _end(self, recording: Recording, name: str, waited: Sequence[int] = ()) -> None:
        recording.steps.append(Barrier(name, self._dependencies, waited))
        self._dependencies = []

    def in_pipeline_barrier(self, recording: Recording, event: events.PipelineBarrier) -> None:
        self._end(recording, "vkCmdPipelineBarrier" + "2" * event.is_second_form)

    def in_events_waited(self, recording: Recording, event: events.EventsWaited) -> None:
        self._end(recording, "vkCmdWaitEvents" + "2" * event.is_second_form, words_of(event.data))

    def in_event_set(self, recording: Recording, event: events.EventSet) -> None:
        recording.steps.append(event)

    def in_event_reset(self, recording: Recording, event: events.EventReset) -> None:
        recording.steps.append(event)
