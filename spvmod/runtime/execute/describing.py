"""What is bound for a run, as a report names it and as the checks are told of it."""

from collections.abc import Iterator, Mapping

from spvmod.command import Resource
from spvmod.instrument.format.host_data import Bindings, BoundBuffer
from spvmod.runtime.execute.placement import Placement
from spvmod.runtime.execute.resources import BoundImage, BoundInputs, Buffer, Descriptor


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


def bound_buffers(inputs: BoundInputs, placement: Placement) -> Bindings:
    return {slot: [_bound(item, placement) for item in entry.descriptors] for slot, entry in inputs.bindings.items()}


def _bound(descriptor: Descriptor, placement: Placement) -> BoundBuffer | None:
    content, view = descriptor.content, descriptor.view
    if isinstance(content, Buffer):
        return bound_content(content, placement)
    if not isinstance(content, BoundImage) or view is None:
        return None if descriptor.is_unwritten else BoundBuffer(1, descriptor)
    info = content.texture.info
    width, height, depth = info.extent_of(view.base_level)
    texels, layers = width * height * depth, view.layers or info.layers - view.base_layer
    identity = placement.place(content), view.base_level
    return BoundBuffer(
        texels * layers, identity, content.is_undefined, texels * view.base_layer, extent=(width, height)
    )


def bound_content(buffer: Buffer, placement: Placement) -> BoundBuffer:
    return BoundBuffer(buffer.size, placement.place(buffer), buffer.is_undefined, buffer.offset)
