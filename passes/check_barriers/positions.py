"""Which positions of its resource an access touches: bytes, texels of a texel buffer, or parts of an image."""

from typing import NamedTuple

from spvmod import Builder, Instruction, Instrumenter, LayoutError, MemoryAccess, Op, Type
from spvmod.analysis.layout import address_of, scalar_count
from spvmod.analysis.memory.locations import coalesced
from spvmod.edit.extents import is_laid_out, matrix_lines, texel_coordinates
from spvmod.edit.words import Word, apply, as_word
from spvmod.enums import Dim
from spvmod.instrument.format.touches import LEVELS, Unit
from spvmod.instrument.shadows.bound import image_type
from spvmod.ir.type_kinds import NumberType, types_within
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import fixed

from ..common.loads import scalars_used

_MOST_SCALARS, _MOST_RUNS = 256, 8  # beyond these, all of a type counts as touched
_AXES = {Dim.Dim1D: 1, Dim.Dim2D: 2, Dim.Rect: 2, Dim.Cube: 2, Dim.Dim3D: 3}


class ByteRun(NamedTuple):
    start: Word
    """From the pointer."""
    size: Word
    repeats: Word = 1
    stride: Word = 0


def image_type_of(access: MemoryAccess) -> Type | None:
    """None unless the access reads or writes an image."""
    type = image_type(texel.image if (texel := access.texel) else access.operand)
    return type if type.opcode == Op.TypeImage else None


def unit_of(access: MemoryAccess, layouts: ExplicitLayout) -> Unit:
    if image := image_type_of(access):
        return _image_unit(access, image)
    if access.extent == "sized" or is_laid_out(access):
        return "byte"
    try:
        layout = access.extent == "whole" and address_of(access.operand, layouts).layout_of(access.type, layouts)
        return "byte" if layout and layout.end else "buffer"
    except LayoutError:
        return "buffer"


def _image_unit(access: MemoryAccess, image: Type) -> Unit:
    item, texel = access.instruction, access.texel
    if image.dim == Dim.Buffer:
        return "texel" if texel else "buffer"
    if image.dim not in _AXES:
        return "image"
    if texel:
        return "image" if texel.coordinate.result_type.scalar_type.is_float else "pixel"
    is_sample = item.has_operand("lod") and any(part in Op(item.opcode).name for part in ("Sample", "Gather"))
    if image.dim == Dim.Cube or not is_sample:
        return "image"
    return "level" if item.lod or ("Gather" in Op(item.opcode).name and not item.bias) else "layer"


def narrowest_scalar(access: MemoryAccess) -> int:
    """In bytes, up to 4. Whatever the access touches is a multiple of it."""
    if access.extent == "sized":
        return 1
    types = types_within(access.type) if access.operand.result_type.is_pointer and access.type else ()
    return min([4, *(type.width // 8 for type in types if isinstance(type, NumberType))])


def _nearest(builder: Builder, value: Instruction) -> Word:
    """As a sampler chooses a layer or a level. A negative value gives 0."""
    types = builder.module.types
    whole = builder.convert(builder.glsl.round_even(value), types.get_int(32, signed=True))
    return as_word(builder, builder.glsl.s_max(whole, 0))


def texel_position(builder: Builder, access: MemoryAccess, unit: Unit) -> list[Word]:
    """For any unit but `byte`: its position on each of the four axes."""
    texel, image, item = access.texel, image_type_of(access), access.instruction
    if image is None or unit in ("buffer", "image"):
        return [0] * 4
    axes = _AXES.get(image.dim, 1)
    place: list[Word] = []
    if texel:
        has_layer = image.dim == Dim.Cube or bool(image.arrayed)
        place += (as_word(builder, part) for part in texel_coordinates(builder, texel, axes + has_layer))
        layer, level = place.pop() if has_layer else 0, as_word(builder, texel.level) if texel.level else 0
    else:
        layer = _nearest(builder, builder.composite_extract(item.coordinate, axes)) if image.arrayed else 0
        level = _nearest(builder, item.lod) if item.lod else 0
    if unit != "texel":
        level = apply(builder, Op.Select, apply(builder, Op.ULessThan, level, LEVELS), level, LEVELS - 1)
        place.insert(0, apply(builder, Op.IAdd, apply(builder, Op.IMul, layer, LEVELS), level))
    return [*place, 0, 0, 0][:4]


def runs_of(probes: Instrumenter, builder: Builder, access: MemoryAccess, layouts: ExplicitLayout) -> list[ByteRun]:
    """For the unit `byte`."""
    if access.extent == "sized":
        return [ByteRun(0, as_word(builder, access.instruction.size))]
    if access.extent == "matrix" and access.type and (shape := matrix_lines(builder, access)):
        lines, line_bytes, stride = shape
        return [ByteRun(0, line_bytes, lines, apply(builder, Op.IMul, stride, layouts.size(access.type)))]
    layout = address_of(access.operand, layouts).layout_of(access.type, layouts)
    assert layout is not None
    if (scalar_count(layout.type) or _MOST_SCALARS + 1) <= _MOST_SCALARS:
        scalars, item = list(layout.scalars()), access.instruction
        used = [scalars[at] for at in scalars_used(probes, item)] if item.opcode == Op.Load else scalars
        runs = coalesced((offset, fixed(scalar.size)) for offset, scalar in used)
        if len(runs) <= _MOST_RUNS:
            return [ByteRun(offset, size) for offset, size in runs]
    if layout.type.is_array and layout.length:
        return [ByteRun(0, layout.parts[0].end, layout.length, layout.stride)]
    return [ByteRun(0, layout.end)]
