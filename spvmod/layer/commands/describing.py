"""A Run as the `Command` that reports and tools get. Most commands are never described."""

from collections.abc import Callable

from cachetools import LRUCache

from spvmod.command import Command, CommandShader, Resource
from spvmod.gpu.push_constants import push_values
from spvmod.layer.commands.submission import Run
from spvmod.layer.state.descriptors import TYPES, Bound, Descriptor
from spvmod.layer.state.objects import Buffer, Image, ImageView
from spvmod.layer.state.pipelines import Slot
from spvmod.layer.state.recording import sizes_of


def resource_of(held: Buffer | Image, **fields: object) -> Resource:
    """The whole of it, unless `fields` say otherwise."""
    found: dict[str, object] = {"name": held.name, "is_destroyed": held.is_gone, "type": "storage_image"}
    if held.memory:
        found |= {"memory": held.memory.number, "memory_offset": held.memory_offset}
    if isinstance(held, Buffer):
        found |= {
            "type": "storage_buffer",
            "offset": 0,
            "size": held.size,
            "whole_size": held.size,
            "address": held.address,
        }
    return Resource(**found | fields)  # type: ignore[arg-type]


def bound_resource(slot: Slot, index: int, item: Descriptor) -> Resource:
    place = {"type": TYPES.get(item.type, "other"), "set": slot[0], "binding": slot[1], "index": index}
    if item.buffer:
        return resource_of(item.buffer, **place, offset=item.offset, size=item.size, is_destroyed=item.is_gone)
    if isinstance(item.view, ImageView) and item.view.image:
        return resource_of(
            item.view.image, **place, name=item.view.image.name or item.view.name, is_destroyed=item.is_gone
        )
    named = item.view or item.sampler
    return Resource(**place, name=named and named.name, is_destroyed=item.is_gone)  # type: ignore[arg-type]


def _resources(slot: Slot, bound: Bound) -> tuple[Resource, ...]:
    if slot not in bound.memo:
        bound.memo[slot] = tuple(bound_resource(slot, at, item) for at, item in enumerate(bound.descriptors) if item)
    return bound.memo[slot]  # type: ignore[no-any-return]


def pipeline_name(run: Run) -> str | None:
    """Shader objects have no pipeline, so the last one that has a name stands in."""
    return next((item.name for item in reversed(run.call.pipelines) if item.name), None)


class Describer:
    def __init__(self, symbolize: Callable[[bytes], tuple[str, ...]]) -> None:
        self.symbolize = symbolize
        self._recent: LRUCache[Run, Command] = LRUCache(256)

    def __call__(self, run: Run) -> Command:
        if run not in self._recent:
            self._recent[run] = self._describe(run)
        return self._recent[run]

    def _describe(self, run: Run) -> Command:
        call = run.call
        stages = [(variant, variant.shader) for variant in call.variants if variant.shader]
        values: dict[str, object] = {}
        for _, shader in stages if call.push_bytes else ():
            values |= push_values(shader.push_fields, call.push_bytes)
        return Command(
            number=run.number,
            name=call.name,
            sizes=sizes_of(call),
            labels=run.labels,
            pipeline=pipeline_name(run),
            frame=run.frame,
            shaders=tuple(
                CommandShader(
                    stage=x.stage, hash=shader.hash, entry_point=x.entry_point, specialization=x.specialization
                )
                for x, shader in stages
            ),
            resources=sum((_resources(slot, bound) for slot, bound in sorted(run.bound.items()) if bound), ()),
            push_bytes=call.push_bytes,
            push_constants=values,
            stack=self.symbolize(call.stack) if call.stack else (),
        )
