"""Parts of buffers and images."""

import struct
from collections.abc import Iterator

import attrs

from spvmod.gpu.images import FORMATS, aspect_format, block_bytes, is_depth
from spvmod.layer.state.objects import Buffer, Image, ImageView

COLOR, DEPTH, STENCIL = 1, 2, 4
"""The aspects. The planes of an image count as its color."""
SUBRESOURCE_RANGE = struct.Struct("=5I")
_IMAGE_3D, _VIEW_3D = 2, 2
_ETC = dict(enumerate([8, 8, 8, 8, 16, 16, 8, 8, 16, 16], len(FORMATS)))
_FIRST_ASTC = len(FORMATS) + len(_ETC)
_ASTC = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12".split()  # noqa: SIM905

Box = tuple[range, range, range]


@attrs.frozen
class Bytes:
    buffer: Buffer
    offset: int
    size: int
    """From the first byte to the last."""
    repeats: tuple[tuple[int, int], ...] = ()
    """Where it has holes: the count and the pitch of its rows, and then of its slices."""
    is_exact: bool = True
    """Otherwise the command touches the first byte, and only some of the others."""

    def runs(self) -> Iterator[range]:
        starts = [self.offset]
        for count, pitch in self.repeats:
            starts = [start + at * pitch for at in range(count) for start in starts]
        length = self.offset + self.size - starts[-1]
        return (range(start, start + length) for start in starts)


@attrs.frozen
class Texels:
    image: Image
    aspects: int
    levels: range
    layers: range
    box: Box | None = None
    """In its one level. None stands for the whole of each subresource."""


def extent_of(image: Image, level: int) -> tuple[int, int, int]:
    made = image.made
    return max(1, made.width >> level), max(1, made.height >> level), max(1, made.depth >> level)


def is_volume(image: Image) -> bool:
    return image.made.type == _IMAGE_3D


def aspects_of(image: Image) -> int:
    name = FORMATS[image.made.format] if image.made.format < len(FORMATS) else ""
    return DEPTH * is_depth(name) | STENCIL * name.endswith("S8_UINT") or COLOR


def block_of(number: int, aspects: int = COLOR) -> tuple[int, int, int] | None:
    """The width, height and bytes of a block of texels of a VkFormat. None for the formats of extensions."""
    if number < len(FORMATS):
        side = 4 if FORMATS[number].startswith("BC") else 1
        return side, side, block_bytes(aspect_format(FORMATS[number], is_stencil=aspects == STENCIL))
    if number in _ETC:
        return 4, 4, _ETC[number]
    if (at := (number - _FIRST_ASTC) // 2) < len(_ASTC):
        width, height = map(int, _ASTC[at].split("x"))
        return width, height, 16
    return None


def subresources(image: Image, aspects: int, level: int, levels: int, layer: int, layers: int) -> Texels:
    """Takes the members of a VkImageSubresourceRange."""
    made = image.made
    in_levels, in_layers = range(made.levels)[level : level + levels], range(made.layers)[layer : layer + layers]
    return Texels(image, aspects & (DEPTH | STENCIL) or COLOR, in_levels, range(1) if is_volume(image) else in_layers)


def within(texels: Texels, box: Box) -> Texels:
    extent = extent_of(texels.image, texels.levels.start)
    x, y, z = (range(max(0, side.start), min(side.stop, length)) for side, length in zip(box, extent, strict=True))
    return attrs.evolve(texels, box=None if (len(x), len(y), len(z)) == extent else (x, y, z))


def viewed(view: ImageView, layers: range | None = None) -> Texels | None:
    """What a view shows, or some of its layers do. The layers of a flat view of a volume are its slices."""
    made = view.made
    if view.image is None:
        return None
    shown = range(made.layer, made.layer + made.layers)
    shown = shown if layers is None else shown[layers.start : layers.stop]
    texels = subresources(view.image, made.aspects, made.level, made.levels, shown.start, len(shown))
    if not is_volume(view.image) or made.type == _VIEW_3D:
        return texels
    return within(texels, (range(view.image.made.width), range(view.image.made.height), shown))
