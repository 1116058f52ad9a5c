"""What is bound for a run, as a report names it and as the checks are told of it."""

from collections.abc import Iterator, Mapping

from spvmod.command import Resource
from spvmod.instrument.format.host_data import BoundBuffer, WordRun
from spvmod.runtime.execute.placement import Placement
from spvmod.runtime.inputs.resources import BoundImage, BoundInputs, Buffer, Descriptor


def resources_of(inputs: BoundInputs, placement: Placement, pointees: Mapping[Buffer, int]) -> Iterator[Resource]:
    """Each buffer is an allocation of its own, so its handle stands for its memory."""
    for (set, binding), entry in inputs.bindings.items():
        for index, content in enumerate(item.content for item in entry.descriptors):
            if isinstance(content, Buffer | BoundImage):
                is_buffer = isinstance(content, Buffer) or content.is_texel_buffer
                yield Resource(
                    name=content.title,
                    type=entry.type,
                    set=set,
                    binding=binding,
                    index=index,
                    offset=content.offset if is_buffer else None,
                    size=content.size if is_buffer else None,
                    whole_size=content.whole_size if is_buffer else None,
                    memory=placement.place(content),
                )
    for buffer, address in pointees.items():
        size, memory = buffer.size, placement.place(buffer)
        yield Resource(
            name=buffer.title,
            type="device_address",
            offset=0,
            size=size,
            whole_size=size,
            address=address,
            memory=memory,
        )


class BoundTables:
    """What the checks are told. Any mirrors of what was written go into the record buffer, from the word `end` on."""

    def __init__(self, inputs: BoundInputs, placement: Placement, pointees: Mapping[Buffer, int], end: int) -> None:
        self._placement, self.end = placement, end
        self._mirrors: dict[tuple[int, int], WordRun] = {}
        self.bindings = {
            slot: list(map(self._bound, entry.descriptors[: entry.count])) for slot, entry in inputs.bindings.items()
        }
        self.addressed = [self._buffer(buffer)._replace(address=address) for buffer, address in pointees.items()]
        self.runs = list(self._mirrors.values())

    def _bound(self, descriptor: Descriptor) -> BoundBuffer | None:
        content, view = descriptor.content, descriptor.view
        if isinstance(content, Buffer):
            return self._buffer(content)
        if not isinstance(content, BoundImage) or view is None:
            return None if descriptor.is_unwritten else BoundBuffer(1, descriptor)
        info, level = content.texture.info, view.base_level
        width, height, depth = info.extent_of(level)
        layers = view.layers or info.layers - view.base_layer
        size, offset = width * height * depth * layers, width * height * depth * view.base_layer
        identity, written = (self._placement.place(content), level), self._mirror(content, level, offset)
        return BoundBuffer(size, identity, content.is_undefined, offset, written=written, extent=(width, height))

    def _buffer(self, buffer: Buffer) -> BoundBuffer:
        written = None if buffer.offset % 4 else self._mirror(buffer, 0, buffer.offset // 4)
        return BoundBuffer(
            buffer.size, self._placement.place(buffer), buffer.is_undefined, buffer.offset, written=written
        )

    def _mirror(self, content: Buffer | BoundImage, level: int, word: int) -> int | None:
        if (mirror := content.mirrors.get(level)) is None:
            return None
        if (key := (self._placement.place(content), level)) not in self._mirrors:
            self._mirrors[key] = self.end, bytes(mirror) + bytes(-len(mirror) % 4)
            self.end += -(-len(mirror) // 4)
        return self._mirrors[key][0] + word
