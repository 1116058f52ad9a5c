"""The vertex shader that stands in where the caller gives none."""

from spvmod.edit.building.builder import Builder
from spvmod.edit.reshape.outputs import builtin_output
from spvmod.enums import BuiltIn, Decoration, ExecutionModel, StorageClass
from spvmod.ir.instruction import Instruction
from spvmod.module import Module
from spvmod.reflection import Stage
from spvmod.runtime.graphics.vertices import Located, locations_of


def fullscreen_vertex(fragment: Stage, *, is_layered: bool) -> Module:
    """A vertex shader for one triangle that covers the picture, or with `is_layered` the layer of its instance.

    Each float input of the fragment shader gets (u, v, 0, 1), where u and v run from 0 at the top left to 1 at the
    bottom right. Other inputs get zeros.
    """
    module = Module()
    with Builder.new_function(module, name="main") as builder:
        module.add_entry_point(ExecutionModel.Vertex, builder.function, "main")
        index = builder.builtin(BuiltIn.VertexIndex)
        # The vertices 0, 1 and 2 have (u, v) at (0, 0), (2, 0) and (0, 2).
        u, v = (builder.convert_u_to_f(builder.bitwise_and(item, 2)) for item in (builder.i_add(index, index), index))
        x, y = (builder.f_sub(builder.f_add(item, item), 1.0) for item in (u, v))
        zero, one, position = builder.constant(0.0), builder.constant(1.0), builtin_output(builder, BuiltIn.Position)
        builder.store(position, builder.composite_construct(x, y, zero, one, type=position.result_type.pointee))
        if is_layered:
            layer = builtin_output(builder, BuiltIn.Layer)
            builder.store(
                layer, builder.bitcast(builder.builtin(BuiltIn.InstanceIndex), type=layer.result_type.pointee)
            )
        for located in locations_of(fragment.inputs):
            _add_output(builder, located, [u, v, zero, one][: located.format.channels])
    return module


def _add_output(builder: Builder, located: Located, floats: list[Instruction]) -> None:
    types, format, width = builder.types, located.format, 8 * located.format.dtype.itemsize
    scalar = (
        types.get_float(width) if format.seen_as == "float" else types.get_int(width, signed=format.seen_as == "int")
    )
    type = types.get_vector(scalar, format.channels) if format.channels > 1 else scalar
    output = types.create_variable(StorageClass.Output, type, entry_points=builder.module.entry_points)
    output.decorate(Decoration.Location, located.location)
    if located.component:
        output.decorate(Decoration.Component, located.component)
    if format.seen_as != "float":
        builder.store(output, builder.zero(type))
        return
    parts = [item if width == 32 else builder.f_convert(item, type=scalar) for item in floats]
    builder.store(output, builder.composite_construct(*parts, type=type) if parts[1:] else parts[0])
