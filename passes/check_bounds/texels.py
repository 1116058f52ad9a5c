"""Comparing a texel's coordinate, layer, level and sample with what its image has."""

from functools import partial

from spvmod import Builder, Check, Decoration, Instruction, MemoryAccess, trace_pointer
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.building.emitter import point_of
from spvmod.edit.extents import texel_coordinates
from spvmod.edit.routes import Route
from spvmod.edit.words import widened
from spvmod.enums import Dim

from .bounds import TEXEL, Bound, UncheckableError
from .descriptors import is_non_uniform

_AXES = {Dim.Dim1D: 1, Dim.Dim2D: 2, Dim.Dim3D: 3, Dim.Cube: 2, Dim.Rect: 2, Dim.Buffer: 1}
_FACES = 6


def texel_bounds(
    access: MemoryAccess, route: Route, element: Instruction | None
) -> tuple[list[Bound], list[Instruction]]:
    """With the queries of the image that they need. A read is changed to take a texel that exists where one fails."""
    item, texel = access.instruction, access.texel
    assert texel is not None
    builder, image = Builder.before(item), texel.image
    if image.result_type.is_pointer:
        image = _loaded(builder, access, image)
    type = image.result_type
    if type.dim not in _AXES:  # an attachment is read at the fragment's own position
        if texel.sample and literal_index(texel.sample) != 0:
            raise UncheckableError("SPIR-V cannot ask for the number of an attachment's samples")
        return [], []
    has_levels = type.get_operand("sampled") == 1 and not type.ms and type.dim not in (Dim.Buffer, Dim.Rect)
    if texel.level and not has_levels and literal_index(texel.level) != 0:
        raise UncheckableError("SPIR-V cannot ask for the levels of a storage image")
    if texel.coordinate.result_type.scalar_type.is_float:
        raise UncheckableError("its coordinate is not an integer")

    names = {variable.display_name for variable in route.variables}
    name = (names.pop() if len(names) == 1 else None) or "its image"
    check = partial(Check, kind=TEXEL, resource=route.resource, element=element)
    checks, safe = [], {}
    for what, value, query in (
        ("level", texel.level if has_levels else None, builder.image_query_levels),
        ("sample", texel.sample if type.ms else None, builder.image_query_samples),
    ):
        if value and literal_index(value) != 0:
            wide, count = widened(builder, value, 32, signed=True), query(image)
            holds = _is_inside(builder, wide, widened(builder, count, wide.result_type.width, signed=True))
            checks.append(check(holds, label=f"a {what} is outside {name}", values={what: wide, f"{what}s": count}))
            safe[value] = builder.select(holds, value, 0)

    size = _size(builder, image, (safe.get(texel.level, texel.level) if texel.level else 0) if has_levels else None)
    parts = texel_coordinates(builder, texel, size.result_type.component_count if size.result_type.is_vector else 1)
    coordinate = builder.composite_construct(*parts) if parts[1:] else parts[0]
    if coordinate.result_type.scalar_type.width == 64:
        size = widened(builder, size, 64, signed=True)
    each = _is_inside(builder, coordinate, size)
    holds = builder.all(each) if size.result_type.is_vector else each
    checks.append(check(holds, label=f"a texel is outside {name}", values={"coordinate": coordinate, "size": size}))

    if is_clamped := access.kind == "read" and not texel.offset:
        item.coordinate = builder.select(holds, texel.coordinate, builder.zero(texel.coordinate.result_type))
    if is_clamped and safe:
        parameters = [safe.get(value, value) for value in item.get_parameters("image_operands")]
        item.set_operand("image_operands", (item.image_operands, *parameters))
    queries = [made for made in point_of(builder).made if made.opcode.name.startswith("ImageQuery")]
    return [Bound(check, has_element=is_clamped, is_further=True) for check in checks], queries


def _is_inside(builder: Builder, position: Instruction, size: Instruction) -> Instruction:
    """Only a null descriptor has the size 0. Vulkan defines every access to one, so the size wraps round and passes."""
    return builder.u_less_than_equal(position, builder.i_sub(size, 1))


def _loaded(builder: Builder, atomic: MemoryAccess, pointer: Instruction) -> Instruction:
    source = trace_pointer(atomic.operand).root
    image = builder.load(pointer, type=source.image_type if source.has_operand("image_type") else None)
    if is_non_uniform(pointer) or is_non_uniform(source):
        image.decorate(Decoration.NonUniform)
    return image


def _size(builder: Builder, image: Instruction, level: Instruction | int | None) -> Instruction:
    """A limit for each component of a coordinate. That of a cube counts faces, where its size counts whole cubes."""
    type, number = image.result_type, builder.types.get_int(32, signed=True)
    count = _AXES[type.dim] + bool(type.arrayed)
    shape = builder.types.get_vector(number, count) if count > 1 else number
    if level is None:
        size = builder.image_query_size(image, type=shape)
    else:
        size = builder.image_query_size_lod(image, level if level else builder.constant(0, number), type=shape)
    if type.dim != Dim.Cube:
        return size
    if type.arrayed:
        return builder.i_mul(size, builder.constant((1, 1, _FACES), shape))
    return builder.composite_construct(size, builder.constant(_FACES, number), type=builder.types.get_vector(number, 3))
