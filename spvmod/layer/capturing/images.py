"""The images and samplers of a dispatch.

A job can read only buffers. So each dispatch is recorded between copies of its images into the record buffer, and a job
takes them on from there if that run turns out to be the one to capture.
"""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

import attrs

from spvmod.gpu import images
from spvmod.gpu.capture import CapturedImage, Contents, TexelDescriptor
from spvmod.layer.channel import orders
from spvmod.layer.state.descriptors import TYPES, Descriptor
from spvmod.layer.state.objects import BufferView, Image, ImageView, Sampler
from spvmod.layer.state.pipelines import Slot

_COLOR, _DEPTH, _STENCIL = 1, 2, 4
_TRANSFER_SOURCE = 1
_THREE_D = 2
_ALIGNMENT = 96  # a copy starts at a multiple of its texel's size, and this is one of all of them
Source = tuple[Image, int]
"""An image and one of its aspects."""


class Refusal(Exception):
    """Why a dispatch cannot be captured."""


@attrs.frozen
class Piece:
    """Some layers of one level."""

    source: Source
    level: int
    layers: range
    layout: int
    is_written: bool = attrs.field(eq=False)

    @property
    def size(self) -> int:
        shape = shape_of(self.source)
        return shape.level_size(self.level) // shape.layers * len(self.layers)


def _format(number: int) -> str:
    if not 0 < number < len(images.FORMATS):
        raise Refusal(f"it uses the format {number}, which captures cannot hold yet")
    return images.FORMATS[number]


def shape_of(source: Source) -> images.ImageShape:
    made, aspect = source[0].made, source[1]
    format = images.aspect_format(_format(made.format), is_stencil=aspect == _STENCIL)
    extent = made.width, made.height, made.depth
    return images.ImageShape(
        format=format, dimensions=made.type + 1, extent=extent, layers=made.layers, levels=made.levels
    )


def _source(view: ImageView) -> Source:
    if view.image is None or not view.image.made.usage & _TRANSFER_SOURCE:
        raise Refusal("it uses an image of a swapchain or of another API, which the layer cannot copy")
    if view.image.made.samples > 1:
        raise Refusal("it uses a multisampled image, which captures cannot hold yet")
    return view.image, view.made.aspects


def pieces_of(descriptors: Iterable[Descriptor]) -> list[Piece]:
    """Only what the views cover is known to be in the descriptors' layouts."""
    found: dict[Piece, Piece] = {}
    for item in descriptors:
        if isinstance(view := item.view, ImageView):
            source, made = _source(view), view.made
            layers = range(1) if source[0].made.type == _THREE_D else range(made.layer, made.layer + made.layers)
            for level in range(made.level, made.level + made.levels):
                piece = Piece(source, level, layers, item.layout, TYPES[item.type] == "storage_image")
                found[piece] = piece if piece.is_written else found.get(piece, piece)
    return list(found.values())


def laid_out(pieces: Iterable[Piece], scratch: range) -> dict[Piece, int]:
    """The byte at which each lies in the record buffer. `scratch` counts words."""
    places, end = {}, 4 * scratch.start
    for piece in pieces:
        places[piece] = end + -end % _ALIGNMENT
        end = places[piece] + piece.size
    if end > 4 * scratch.stop:
        raise Refusal("its images do not fit; make room with --records-size")
    return places


def copy_orders(places: Mapping[Piece, int]) -> Iterator[object]:
    for piece, offset in places.items():
        (image, aspect), name = piece.source, images.FORMATS[piece.source[0].made.format]
        aspects = _DEPTH * images.is_depth(name) | _STENCIL * name.endswith("S8_UINT") or _COLOR
        subresource = aspects, aspect, piece.level, piece.layers.start, len(piece.layers)
        yield orders.Barrier()
        width, height, depth = shape_of(piece.source).extent_of(piece.level)
        yield orders.CopyImage(image.made.image, piece.layout, *subresource, width, height, depth, offset)


def captured_image(
    source: Source, before: Mapping[Piece, memoryview], after: Mapping[Piece, memoryview]
) -> CapturedImage:
    """What no view covers is zero."""
    shape = shape_of(source)

    def levels(pieces: Iterable[tuple[Piece, memoryview]]) -> tuple[Contents, ...]:
        whole = [bytearray(shape.level_size(level)) for level in range(shape.levels)]
        for piece, data in pieces:
            if piece.source == source:
                start = piece.size // len(piece.layers) * piece.layers.start
                whole[piece.level][start : start + piece.size] = data
        return tuple(Contents(memoryview(level)) for level in whole)

    return CapturedImage(shape=shape, before=levels(before.items()), after=levels([*before.items(), *after.items()]))


def _named(kind: object, number: int) -> object:
    names = get_args(kind)
    if number >= len(names):
        raise Refusal("it uses a sampler with a filter or border of an extension, which captures cannot hold yet")
    return names[number]


def _sampler_state(sampler: Sampler) -> images.SamplerState:
    info = sampler.info
    modes = info.address_mode_u, info.address_mode_v, info.address_mode_w
    fields = {
        "mag_filter": _named(images.Filter, info.mag_filter),
        "min_filter": _named(images.Filter, info.min_filter),
        "mipmap_mode": _named(images.Filter, info.mipmap_mode),
        "address_modes": tuple(_named(images.AddressMode, mode) for mode in modes),
        "compare_op": _named(images.CompareOp, info.compare_op) if info.compares else None,
        "border_color": _named(images.BorderColor, info.border_color if 3 in modes else 0),  # 3 clamps to the border
        "reduction_mode": _named(images.ReductionMode, sampler.made.reduction_mode),
    }
    return images.SamplerState(
        **fields,  # type: ignore[arg-type]
        mip_lod_bias=info.mip_lod_bias,
        max_anisotropy=info.max_anisotropy if info.is_anisotropic else None,
        min_lod=info.min_lod,
        max_lod=info.max_lod,
        unnormalized_coordinates=bool(info.is_unnormalized),
    )


def _view(view: ImageView) -> images.ImageView:
    made, (image, _) = view.made, _source(view)
    red, green, blue, alpha = (get_args(images.Swizzle)[number] for number in struct.unpack("=4I", made.data))
    return images.ImageView(
        type=get_args(images.ViewType)[made.type],
        format=None if made.format == image.made.format else _format(made.format),
        base_level=made.level,
        levels=made.levels,
        base_layer=made.layer,
        layers=made.layers,
        swizzle=(red, green, blue, alpha),
    )


def texel_descriptor(slot: Slot, index: int, item: Descriptor, sources: Sequence[Source]) -> TexelDescriptor | None:
    """None for a plain buffer."""
    view = item.view if isinstance(item.view, ImageView) else None
    if not (item.view or item.sampler):
        return None
    return TexelDescriptor(
        set=slot[0],
        binding=slot[1],
        index=index,
        image=sources.index(_source(view)) if view else None,
        view=_view(view) if view else None,
        sampler=_sampler_state(item.sampler) if item.sampler else None,
        format=_format(item.view.format) if isinstance(item.view, BufferView) else None,
    )
