"""Vulkan's names for what SPIR-V declares."""

import re
from collections.abc import Sequence

from spvmod.enums import Op, StorageClass
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import ImageType, NumberType, SampledImageType
from spvmod.reflection.model.resources import ImageTraits

# VkShaderStageFlagBits
STAGE_FLAGS = {
    name: 1 << bit
    for bit, name in enumerate(
        """vertex tessellation_control tessellation_evaluation geometry fragment compute task mesh
        raygen any_hit closest_hit miss intersection callable""".split()  # noqa: SIM905
    )
}
# The tool ids in Khronos's registry, spir-v.xml, of those that are met most.
_GENERATORS = {
    6: "LLVM/SPIR-V Translator",
    7: "SPIR-V Tools Assembler",
    8: "glslang",
    13: "Shaderc",
    14: "DXC",
    15: "rspirv",
    17: "SPIR-V Tools Linker",
    18: "vkd3d",
    21: "clspv",
    22: "MLIR",
    23: "Tint",
    24: "ANGLE",
    27: "Rust GPU",
    28: "Naga",
    31: "Skia SkSL",
    36: "Taichi",
    40: "Slang",
    41: "Zig",
    43: "LLVM SPIR-V Backend",
}
_PACKED_FORMATS = {
    "R11fG11fB10f": "B10G11R11_UFLOAT_PACK32",
    "Rgb10A2": "A2B10G10R10_UNORM_PACK32",
    "Rgb10a2ui": "A2B10G10R10_UINT_PACK32",
}
_NUMERIC_FORMATS = {"": "UNORM", "Snorm": "SNORM", "f": "SFLOAT", "i": "SINT", "ui": "UINT"}
_BUFFER_TYPES = {StorageClass.Uniform: "uniform_buffer", StorageClass.StorageBuffer: "storage_buffer"}
_DESCRIPTOR_TYPES = {
    Op.TypeSampler: "sampler",
    Op.TypeAccelerationStructureKHR: "acceleration_structure",
    Op.TypeTensorARM: "tensor",
}


def snake_case(name: str) -> str:
    """An enumerant's name in lower case, without its vendor."""
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", re.sub("(KHR|EXT|NV|AMDX?|QCOM|ARM)$", "", name)).lower()


def generator_name(word: int) -> str:
    return _GENERATORS.get(word >> 16, f"tool {word >> 16}")


def joined(*parts: object) -> str:
    """A list for people, without the parts that are empty or false."""
    return ", ".join(str(part) for part in parts if part)


def with_dims(name: str, dims: Sequence[int | None]) -> str:
    return name + "".join(f"[{'' if length is None else length}]" for length in dims)


def view_of(image: ImageTraits) -> str:
    """The kind of image view that a descriptor has to hold, such as `2d array`."""
    return image.dim + " array" * image.arrayed + " multisampled" * image.multisampled


def spelling_of(type: Type, length: int | None) -> str:
    """`length` is the type's `vector_length`, so that every vector is spelled like `float32x8`."""
    return type.spelling if length is None else f"{type.scalar_type.spelling}x{length}"


def _channels(count: int, width: object) -> str:
    return "".join(f"{channel}{width}" for channel in "RGBA"[:count])


def attribute_format(scalar: Type, count: int) -> str | None:
    """The VkFormat that holds `count` such scalars, if there is one."""
    if not isinstance(scalar, NumberType) or (number := scalar.format).encoding is not None or not 1 <= count <= 4:
        return None
    return f"{_channels(count, number.width)}_{'SFLOAT' if number.floating else 'SINT' if number.signed else 'UINT'}"


def _image_of(type: Type | None) -> ImageType | None:
    inner = type.image_type if isinstance(type, SampledImageType) else type
    return inner if isinstance(inner, ImageType) else None


def image_traits(type: Type | None) -> ImageTraits | None:
    image = _image_of(type)
    if image is None:
        return None
    name = image.image_format.name
    format = _PACKED_FORMATS.get(name)
    if parts := re.fullmatch("(R|Rg|Rgba)([0-9]+)(|Snorm|f|i|ui)", name):
        format = f"{_channels(len(parts[1]), parts[2])}_{_NUMERIC_FORMATS[parts[3]]}"
    dim = snake_case(image.dim.name.removeprefix("Dim"))
    depth = {0: False, 1: True}.get(image.depth)
    return ImageTraits(dim, bool(image.arrayed), bool(image.ms), depth, format, image.sampled_type.spelling)


def buffer_type(storage: StorageClass, is_buffer_block: bool = False) -> str | None:
    return "storage_buffer" if is_buffer_block and storage in _BUFFER_TYPES else _BUFFER_TYPES.get(storage)


def handle_type(type: Type) -> str | None:
    """The descriptor type of an opaque type."""
    if image := _image_of(type):
        dim, is_storage = image.dim.name, image.sampled == 2
        if dim == "SubpassData":
            return "input_attachment"
        if dim == "Buffer":
            return "storage_texel_buffer" if is_storage else "uniform_texel_buffer"
        return "combined_image_sampler" if image is not type else "storage_image" if is_storage else "sampled_image"
    if type.opcode == Op.TypeBufferEXT or type.is_pointer:
        return buffer_type(type.storage_class)
    return _DESCRIPTOR_TYPES.get(type.opcode)
