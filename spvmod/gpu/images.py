"""Images, views and samplers as Vulkan describes them. Enumerants are Vulkan's names without their prefix.

Each Literal is in the order of Vulkan's numbers, so `get_args(Filter)[number]` gives the name.
"""

import math
import re
from typing import Literal

import attrs

Filter = Literal["nearest", "linear"]
AddressMode = Literal["repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border", "mirror_clamp_to_edge"]
CompareOp = Literal["never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal", "always"]
BorderColor = Literal[
    "float_transparent_black",
    "int_transparent_black",
    "float_opaque_black",
    "int_opaque_black",
    "float_opaque_white",
    "int_opaque_white",
]
ReductionMode = Literal["weighted_average", "min", "max"]
ViewType = Literal["1d", "2d", "3d", "cube", "1d_array", "2d_array", "cube_array"]
Swizzle = Literal["identity", "zero", "one", "r", "g", "b", "a"]


def _family(layouts: str, kinds: str, suffix: str = "") -> list[str]:
    return [f"{layout}_{kind}{suffix}" for layout in layouts.split() for kind in kinds.split()]


_FIXED_POINT = "UNORM SNORM USCALED SSCALED UINT SINT"
FORMATS = (
    "UNDEFINED",
    "R4G4_UNORM_PACK8",
    *_family("R4G4B4A4 B4G4R4A4 R5G6B5 B5G6R5 R5G5B5A1 B5G5R5A1 A1R5G5B5", "UNORM", "_PACK16"),
    *_family("R8 R8G8 R8G8B8 B8G8R8 R8G8B8A8 B8G8R8A8", f"{_FIXED_POINT} SRGB"),
    *_family("A8B8G8R8", f"{_FIXED_POINT} SRGB", "_PACK32"),
    *_family("A2R10G10B10 A2B10G10R10", _FIXED_POINT, "_PACK32"),
    *_family("R16 R16G16 R16G16B16 R16G16B16A16", f"{_FIXED_POINT} SFLOAT"),
    *_family("R32 R32G32 R32G32B32 R32G32B32A32 R64 R64G64 R64G64B64 R64G64B64A64", "UINT SINT SFLOAT"),
    *_family("B10G11R11 E5B9G9R9", "UFLOAT", "_PACK32"),
    *("D16_UNORM", "X8_D24_UNORM_PACK32", "D32_SFLOAT", "S8_UINT"),
    *_family("D16_UNORM D24_UNORM D32_SFLOAT", "S8_UINT"),
    *_family("BC1_RGB BC1_RGBA BC2 BC3", "UNORM SRGB", "_BLOCK"),
    *_family("BC4 BC5", "UNORM SNORM", "_BLOCK"),
    *_family("BC6H", "UFLOAT SFLOAT", "_BLOCK"),
    *_family("BC7", "UNORM SRGB", "_BLOCK"),
)
"""The names of VkFormat by number, up to the last of the BC formats."""
_DEPTH_ASPECTS = {"D16": "D16_UNORM", "D24": "X8_D24_UNORM_PACK32", "D32": "D32_SFLOAT"}


def is_depth(format: str) -> bool:
    return format.startswith(("D", "X8_D"))


def aspect_format(format: str, *, is_stencil: bool) -> str:
    """The format that a copy of one aspect of a depth and stencil image has. Any other format stays."""
    return "R8_UINT" if is_stencil else _DEPTH_ASPECTS.get(format[:3], format)


def block_bytes(format: str) -> int:
    """The size of a texel, or of a compressed format's block of 4 by 4."""
    if format.startswith("BC"):
        return 8 if format.startswith(("BC1", "BC4")) else 16
    packed = re.search(r"PACK(\d+)", format)
    return (int(packed[1]) if packed else sum(map(int, re.findall(r"\d+", format)))) // 8


@attrs.frozen(kw_only=True)
class ImageShape:
    """What VkImageCreateInfo says of an image with one sample for each texel."""

    format: str
    dimensions: int
    extent: tuple[int, int, int]
    layers: int = 1
    levels: int = 1

    def extent_of(self, level: int) -> tuple[int, ...]:
        return tuple(max(length >> level, 1) for length in self.extent)

    def texel_count(self, level: int) -> int:
        return math.prod(self.extent_of(level)) * self.layers

    def level_size(self, level: int) -> int:
        """The bytes of all the layers of a mip level, tightly packed."""
        width, height, depth = self.extent_of(level)
        side = 4 if self.format.startswith("BC") else 1
        return math.ceil(width / side) * math.ceil(height / side) * depth * self.layers * block_bytes(self.format)


@attrs.frozen(kw_only=True)
class ImageView:
    """A count of None takes all the remaining levels or layers."""

    type: ViewType
    format: str | None = None
    """Where it is not the image's."""
    base_level: int = 0
    levels: int | None = None
    base_layer: int = 0
    layers: int | None = None
    swizzle: tuple[Swizzle, Swizzle, Swizzle, Swizzle] = ("identity", "identity", "identity", "identity")


@attrs.frozen(kw_only=True)
class SamplerState:
    """The members of VkSamplerCreateInfo. None turns anisotropy or comparison off."""

    mag_filter: Filter = "nearest"
    min_filter: Filter = "nearest"
    mipmap_mode: Filter = "nearest"
    address_modes: tuple[AddressMode, AddressMode, AddressMode] = ("clamp_to_edge", "clamp_to_edge", "clamp_to_edge")
    mip_lod_bias: float = 0
    max_anisotropy: float | None = None
    compare_op: CompareOp | None = None
    min_lod: float = 0
    max_lod: float = 1000  # VK_LOD_CLAMP_NONE
    border_color: BorderColor = "float_transparent_black"
    unnormalized_coordinates: bool = False
    reduction_mode: ReductionMode = "weighted_average"
