"""Built-in outputs, located inputs and outputs, and the points where outputs are final."""

import pytest
import support
from edit.reshape.kit import built, described_members, device, each_build

import spvmod
from spvmod import Builder, BuiltIn, Decoration, EditError, Op
from spvmod.types.builtins import OUTPUT_STAGES

STAGES = {
    "vertex": ("vert", "void main() {}"),
    "tessellation_control": ("tesc", "layout(vertices = 3) out; void main() {}"),
    "tessellation_evaluation": ("tese", "layout(triangles) in; void main() {}"),
    "geometry": ("geom", "layout(lines) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }"),
    "fragment": ("frag", "void main() {}"),
    "mesh": (
        "mesh",
        "#extension GL_EXT_mesh_shader : require\nlayout(triangles, max_vertices = 3, max_primitives = 2) out;\n"
        "void main() { SetMeshOutputsEXT(3, 1); }",
    ),
}
POSITION = {"tessellation_control": "gl_out[gl_InvocationID].", "mesh": "gl_MeshVerticesEXT[0]."}
TRIANGLE = "void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0.5, 1); }"


def shader(stage, with_block=False):
    extension, source = STAGES[stage]
    write = f"{POSITION.get(stage, '')}gl_Position = vec4(1);" if with_block else ""
    return built(source.replace("main() {", "main() {" + write), "-gVS", extension)


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("with_block", [False, True])
def test_every_built_in_output_of_a_stage_can_be_written(stage, with_block):
    module = shader(stage, with_block and stage != "fragment")
    b = Builder.at_exits(module.entry_point())[0]
    names = [name for name, stages in OUTPUT_STAGES.items() if stage in stages]
    for name in [name for name in names if not name.startswith(("PrimitivePoint", "PrimitiveLine"))]:
        pointers = [spvmod.builtin_output(b, BuiltIn[name], *[0] * (stage == "mesh")) for _ in range(2)]
        b.store(pointers[0], b.zero(pointers[1].type.pointee))
        marks = [
            item for item in module.instructions(Op.Decorate, Op.MemberDecorate) if BuiltIn[name] is item.operands[-1]
        ]
        assert len(marks) == 1, name
    module.validate()


def test_a_missing_member_joins_gl_per_vertex_and_an_array_can_grow():
    module = built("out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };\n" + TRIANGLE, "-gVS", "vert")
    (b,), types = spvmod.at_final_outputs(module.entry_point()), module.types
    b.store(spvmod.builtin_output(b, BuiltIn.PointSize), 2.0)
    b.store(spvmod.builtin_output(b, BuiltIn.ClipDistance, 2, type=types.get_array(types.get_float(32), 3)), 1.0)
    module.validate()
    block = types.find_builtin(BuiltIn.PointSize, output=True)
    assert [part.spelling for part in block.data_type.parts] == ["float32x4", "float32[3]", "float32"]
    assert described_members(block) == ["gl_Position", "gl_ClipDistance", "gl_PointSize"]


@each_build
def test_a_new_varying_and_a_new_depth_reach_the_picture(build):
    vertex, fragment = built(TRIANGLE, build, "vert"), built("void main() {}", build, "frag")
    (b,) = spvmod.at_final_outputs(vertex.entry_point())
    b.store(spvmod.add_output(vertex.entry_point(), vertex.types.get_int(32), 2, name="level"), 3)
    entry, types = fragment.entry_point(), fragment.types
    level = spvmod.add_input(entry, types.get_int(32), 2)
    color = spvmod.add_output(entry, types.get_vector(types.get_float(32), 4))
    (b,) = spvmod.at_final_outputs(entry)
    b.store(color, b.composite_construct(b.convert_u_to_f(b.load(level)), 0.0, 0.0, 1.0))
    b.store(spvmod.builtin_output(b, BuiltIn.FragDepth), 0.25)
    result = device().draw(fragment, vertex=vertex, size=(1, 1), depth=True)
    assert (result.color[0, 0].tolist(), result.depth.item()) == ([3, 0, 0, 1], 0.25)


@pytest.mark.parametrize(
    ("stage", "spellings"),
    [
        ("tessellation_control", ["float32[32]", "float32[3]"]),
        ("tessellation_evaluation", ["float32[32]", "float32"]),
        ("geometry", ["float32[2]", "float32"]),
    ],
)
def test_a_stage_that_sees_several_vertices_gets_arrays(stage, spellings):
    module = shader(stage)
    added = [add(module.entry_point(), module.types.get_float(32)) for add in (spvmod.add_input, spvmod.add_output)]
    assert [variable.data_type.spelling for variable in added] == spellings
    module.validate()


def test_locations_do_not_collide():
    source = "layout(location = 1) out mat2 m; out Block { layout(location = 3) vec2 a; } block;\n"
    module = built(source + "void main() { m = mat2(1); block.a = vec2(1); }", "-gVS", "vert")
    entry, types = module.entry_point(), module.types
    vec2 = types.get_vector(types.get_float(32), 2)
    count = len(types.variables)
    with pytest.raises(EditError, match="location 1 is taken by 'm'"):
        spvmod.add_output(entry, types.get_array(vec2, 2), 0)
    with pytest.raises(EditError, match="only numbers"):
        spvmod.add_output(entry, types.get_bool())
    with pytest.raises(EditError, match="no such output"):
        spvmod.add_output(entry, vec2, patch=True)
    assert len(types.variables) == count
    assert spvmod.add_output(entry, vec2).get_decoration(Decoration.Location) == 4
    block = types.find_variable("block").data_type
    assert block.get_decoration(Decoration.Location, member=spvmod.add_member(block, "b", vec2)) == 5
    module.validate()


def test_code_at_final_outputs_runs_for_one_entry_point_only():
    source = STAGES["geometry"][1].replace("void main() { EmitVertex(); }", "void emit() { EmitVertex(); }")
    module = built(source + "void main() { emit(); emit(); }", "-gVS", "geom")
    first = module.entry_point()
    second = module.add_entry_point(first.execution_model, first.function, "second")
    (b,) = spvmod.at_final_outputs(second)
    b.store(spvmod.builtin_output(b, BuiltIn.Layer), 1)
    graph = spvmod.CallGraph(module)
    assert graph.entry_points_of(b.function) == [second]
    assert (len(first.interface), len(second.execution_modes)) == (0, len(first.execution_modes))
    module.validate()


def test_what_is_no_output_is_refused_with_advice():
    module = shader("fragment")
    for type in None, module.types.get_float(32):
        with pytest.raises(EditError, match=r"builtin_output\(builder, BuiltIn.FragDepth\)"):
            module.types.get_builtin(BuiltIn.FragDepth, type=type)
    with pytest.raises(EditError, match="not an output of a fragment stage"):
        spvmod.builtin_output(Builder.at_entry(module.entry_point()), BuiltIn.Position)
    with pytest.raises(EditError, match="mesh stage"):
        spvmod.at_final_outputs(shader("mesh").entry_point())
    with pytest.raises(EditError, match="has no outputs"):
        spvmod.at_final_outputs(support.sample("kernels/saxpy").entry_point())
