"""Layouts, descriptors, interfaces and pipeline layouts, as a script uses them."""

import attrs
import numpy
import pytest
from support import glsl, sample

import spvmod
from spvmod import Decoration, Op
from spvmod.reflection import SamplerPair

SCENE = """
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
struct Light { vec3 position; f16vec2 cone; vec3 color; };
layout(binding = 0, %s) buffer Scene {
    uint8_t flag; layout(row_major) mat2x3 m; float weights[3]; int64_t big; Light lights[4]; vec3 points[];
} scene;
void main() { scene.lights[3].color = vec3(scene.flag); }"""


def scene(rule):
    return spvmod.reflect(glsl(SCENE % rule)).binding("scene").layout


@pytest.mark.parametrize(
    ("rule", "offsets", "sizes"),
    [("std140", [16, 52, 96, 240, 244, 288], (256, 416)), ("scalar", [4, 24, 36, 148, 152, 184], (160, 280))],
)
def test_paths_and_sizes(rule, offsets, sizes):
    layout = scene(rule)
    paths = ["m", "m[1][2]", "weights[2]", "lights[3].color", "lights[3].color[1]", "points[2]"]
    assert [layout.offset_of(path) for path in paths] == offsets
    assert (layout.size_for(0), layout.size_for(10)) == sizes


@pytest.mark.parametrize("path", ["", "light", "lights[4].color", "lights.color", "flag[0]", "flag.x", "m[-1]", "m."])
def test_a_wrong_path_is_refused(path):
    with pytest.raises(spvmod.NotFoundError):
        scene("scalar").offset_of(path)


@pytest.mark.parametrize("rule", ["std140", "std430", "scalar"])
def test_the_dtype_puts_values_where_the_paths_say(rule):
    def unpadded(field):
        return field["value"] if field.dtype.names == ("value",) else field

    layout = scene(rule)
    data = numpy.zeros((), layout.dtype(3))
    assert data.nbytes == layout.size_for(3)
    data["lights"]["color"][3, 1] = 1
    unpadded(data["weights"])[2] = 2
    unpadded(data["m"])[2, 1] = 3
    unpadded(data["points"])[2, 0] = 4
    floats = numpy.frombuffer(data.tobytes(), "<f4")
    paths = ["lights[3].color[1]", "weights[2]", "m[1][2]", "points[2]"]
    assert [floats[layout.offset_of(path) // 4] for path in paths] == [1, 2, 3, 4]
    assert (data["flag"].dtype, data["big"].dtype, data["lights"]["cone"].dtype) == ("uint8", "int64", "float16")


def test_every_descriptor_type():
    source = """
        layout(binding = 0) uniform samplerBuffer texels;
        layout(binding = 1, r32ui) uniform uimageBuffer writable;
        layout(binding = 2, input_attachment_index = 3) uniform subpassInputMS previous;
        layout(binding = 3) uniform samplerCubeArrayShadow shadows[2];
        layout(binding = 4, r11f_g11f_b10f) coherent writeonly uniform image3D volume;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(texture(shadows[1], vec4(0), 0.5), textureSize(texels), 0, 0); }"""
    reflection = spvmod.reflect(glsl(source, "frag"))
    assert [(item.type, item.access, *attrs.astuple(item.image)) for item in reflection.bindings] == [
        ("uniform_texel_buffer", ("query",), "buffer", False, False, False, None, "float32"),
        ("storage_texel_buffer", (), "buffer", False, False, False, "R32_UINT", "uint32"),
        ("input_attachment", (), "subpass_data", False, True, False, None, "float32"),
        ("combined_image_sampler", ("read",), "cube", True, False, True, None, "float32"),
        ("storage_image", (), "3d", False, False, False, "B10G11R11_UFLOAT_PACK32", "float32"),
    ]
    assert reflection.binding("previous").input_attachment_index == 3
    assert reflection.binding("volume").qualifiers == ("coherent", "non_readable")
    shadows = reflection.binding("shadows").variable
    assert reflection.entry_point().sampler_pairs == (SamplerPair(shadows, shadows, comparison=True),)


def test_user_types_are_parsed():
    seeds = spvmod.reflect(sample("cases/slang-counter-buffer")).binding("seeds")
    assert seeds.hlsl_type == spvmod.UserType("StructuredBuffer", "vector<float,4>")
    assert spvmod.reflect(sample("slang/buffer_arrays-reflect")).binding("pool").hlsl_type.kind == "ByteAddressBuffer"


def test_a_counter_is_found_by_its_name_where_nothing_decorates_it():
    source = "AppendStructuredBuffer<uint> queue; [numthreads(1, 1, 1)] void main() { queue.Append(1); }"
    reflection = spvmod.reflect(glsl(source, flags=("-D", "-e", "main", "--auto-map-bindings")))
    counter = reflection.binding("queue@count")
    assert (reflection.binding("queue").counter, counter.is_counter) == (counter.variable, True)


def test_accesses_lead_back_to_instructions():
    source = """layout(binding = 0) buffer P { uint n; uint v[]; } particles;
        void main() { particles.v[atomicAdd(particles.n, 1)] = particles.v[0] + particles.v.length(); }"""
    binding = spvmod.reflect(glsl(source)).entry_point("main").binding("particles")

    def opcodes(**kinds):
        return {access.instruction.opcode for access in binding.accesses(**kinds)}

    assert opcodes(writes=True) == {Op.Store, Op.AtomicIAdd}
    assert opcodes(reads=True) == {Op.Load, Op.AtomicIAdd}
    assert opcodes(atomics=True, queries=True) == {Op.AtomicIAdd, Op.ArrayLength}
    assert len(opcodes()) == 4


def test_look_ups_list_what_exists():
    reflection = spvmod.reflect(sample("cases/multi-entry-resources"))
    with pytest.raises(spvmod.NotFoundError, match=r"fill \(compute\), fill \(vertex\)"):
        reflection.entry_point("fill")
    with pytest.raises(spvmod.NotFoundError, match=r"uses: bufA \(0, 0\)$"):
        reflection.entry_point("fill", "compute").binding("bufB")
    assert list(reflection.sets) == [0]
    chosen = spvmod.reflect(sample("cases/multi-entry-resources"), entry_point="fill")
    assert [item.used for item in chosen.bindings] == [True, False]


def test_wide_inputs_take_two_locations():
    source = """layout(location = 1) in dvec3 a; layout(location = 3) in dmat2x4 b; layout(location = 7) in ivec2 c[2];
        void main() { gl_Position = vec4(a, c[0].x); }"""
    entry = spvmod.reflect(glsl(source, "vert")).entry_point()
    assert [(item.name, item.locations, item.format, item.used) for item in entry.inputs if not item.builtin] == [
        ("a", 2, "R64G64B64_SFLOAT", True),
        ("b", 4, "R64G64B64A64_SFLOAT", False),
        ("c", 2, "R32G32_SINT", True),
    ]
    assert (entry.outputs[0].location, entry.outputs[0].members[0].builtin) == (None, "Position")


def test_semantics_and_execution_modes():
    source = "float4 main(float2 uv : TEXCOORD3) : SV_Target1 { return uv.xyxy; }"
    entry = spvmod.reflect(glsl(source, "frag", flags=("-D", "-e", "main", "-fhlsl_functionality1"))).entry_point()
    assert [item.semantic for item in (*entry.inputs, *entry.outputs)] == ["TEXCOORD3", "SV_TARGET1"]
    source = "layout(triangles, invocations = 2) in; layout(line_strip, max_vertices = 6) out; void main() {}"
    entry = spvmod.reflect(glsl(source, "geom")).entry_point()
    assert (entry.execution_modes["Invocations"], entry.output_vertices, entry.output_topology) == (
        (2,),
        6,
        "line_strip",
    )


def test_the_workgroup_size_built_in_overrides_local_size():
    source = """layout(local_size_x_id = 1, local_size_y = 2) in;
        shared vec3 tile[gl_WorkGroupSize.x]; shared bool done; shared float never[100];
        void main() { tile[0] = vec3(0); done = true; }"""
    entry = spvmod.reflect(glsl(source, version=(1, 3)), {1: 8}).entry_point()
    assert entry.execution_modes["LocalSize"] == (1, 2, 1)
    assert (entry.local_size, entry.local_size_spec_ids, entry.shared_memory_size) == ((8, 2, 1), (1, None, None), 132)


def test_specialization_values_are_checked():
    module = sample("cases/spec-constant-widths")
    assert [item.value for item in spvmod.reflect(module, {0: False, 3: 2}).spec_constants][:4] == [False, -5, -300, 2]
    assert "SpecId 99" in spvmod.reflect(module, {99: 1}).problems[0]
    for spec in ({1: 300}, {1: 0.5}, {"TINY": 1}):
        with pytest.raises(spvmod.UsageError):
            spvmod.reflect(module, spec)


def test_pointees_have_unique_names():
    module = sample("cases/buffer-reference-cycle")
    leaf = spvmod.reflect(module).pointee("Leaf").declaration
    leaf.name = "Branch"
    reflection = spvmod.reflect(module)
    assert [item.name for item in reflection.pointees] == ["Branch", f"Branch#{leaf.id}"]
    assert reflection.pointee(reflection.push_constants[0].layout.member("tail").pointer_to).declaration is leaf


def test_an_invalid_module_reflects_as_far_as_it_can():
    module = sample("cases/storage-block-size")
    before = spvmod.reflect(module)
    before.binding("openBuf").layout.declaration.undecorate(Decoration.Offset, member=1)
    before.binding("fixedBuf").variable.undecorate(Decoration.Binding)
    reflection = spvmod.reflect(module)
    (binding,) = reflection.bindings
    assert (binding.size, [member.offset for member in binding.members]) == (None, [0, None])
    assert ["no Binding" in reflection.problems[0], "has no Offset" in reflection.problems[1]] == [True, True]
    with pytest.raises(spvmod.LayoutError):
        binding.layout.offset_of("points[1]")


VERTEX = """layout(binding = 0) uniform Camera { mat4 view; }; layout(set = 2, binding = 1) uniform sampler2D maps[2];
    layout(binding = 5) uniform Spare { float spare; }; layout(push_constant) uniform P { vec2 shift; };
    void main() { gl_Position = view * textureLod(maps[0], shift, 0); }"""
FRAGMENT = """layout(set = 2, binding = 1) uniform %s maps[4]; layout(location = 0) out vec4 color;
    layout(push_constant) uniform P { layout(offset = 16) vec4 tint; };
    void main() { color = tint * %s(maps[1]%s).x; }"""


def test_pipeline_layout():
    vertex = glsl(VERTEX, "vert", version=(1, 3))  # whose interface does not list Spare
    fragment = glsl(FRAGMENT % ("sampler2D", "textureSize", ", 0"), "frag")
    layout = spvmod.pipeline_layout(vertex, spvmod.reflect(fragment).entry_point())
    assert layout.bindings == (
        (0, 0, "uniform_buffer", 1, ("vertex",), 0x1, ("Camera",)),
        (2, 1, "combined_image_sampler", 4, ("vertex", "fragment"), 0x11, ("maps",)),
    )
    assert layout.push_constant_ranges == ((0, 8, ("vertex",), 0x1), (16, 16, ("fragment",), 0x10))
    assert [len(bindings) for bindings in layout.sets] == [1, 0, 1]
    assert [item.binding for item in spvmod.pipeline_layout(vertex, unused=True).sets[0]] == [0, 5]


def test_stages_that_disagree_are_both_named():
    fragment = glsl(FRAGMENT % ("writeonly image2D", "imageSize", ""), "frag")
    message = r"set 2, binding 1 is maps \(combined_image_sampler\) in the vertex .* \(storage_image\) in the fragment"
    with pytest.raises(spvmod.LayoutError, match=message):
        spvmod.pipeline_layout(glsl(VERTEX, "vert"), fragment)
