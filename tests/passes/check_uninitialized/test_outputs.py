"""Outputs that a stage leaves unwritten, and buffers whose first contents are undefined."""

import numpy
from instrument.kit import faults, kernel, storage, u32
from support import glsl

import spvmod
from spvmod import Builder, Op
from spvmod.passes import CheckUninitialized, Sanitize

READ = "uninitialized-read"
FRAGMENT = "layout(location = 0) out vec4 color;\nvoid main() {{ uint x = uint(gl_FragCoord.x);\n{} }}"


def drawn(device, fragment, **options):
    module = glsl(FRAGMENT.format(fragment), "frag") if isinstance(fragment, str) else fragment
    result = device.draw(module, size=(4, 1), passes=[CheckUninitialized()], **options)
    return sorted((item.severity, item.label.split(",")[0], item.count) for item in result.findings)


def test_a_fragment_that_is_discarded_needs_no_outputs(spvmod_device):
    assert not drawn(
        spvmod_device, "if (x == 0) discard; color.rg = vec2(1); for (uint k = 2; k < 4; k++) color[k] = 1;"
    )


def test_an_unwritten_color_is_a_warning_and_an_unwritten_depth_an_error(spvmod_device):
    found = drawn(
        spvmod_device, "if (x > 0) color.a = 1; color.rgb = vec3(1); if (x > 1) gl_FragDepth = 0.5;", depth=True
    )
    assert found == [
        ("error", "the output `gl_FragDepth` is left unwritten", 2),
        ("warning", "the output `color` is left unwritten", 1),
    ]


def test_adding_to_an_unwritten_output_is_an_error(spvmod_device):
    assert drawn(spvmod_device, "color += 1;") == [("error", "an uninitialized value is stored in an output", 4)]


def test_a_swizzle_that_stores_the_other_components_back_is_no_fault(spvmod_device):
    module = glsl(FRAGMENT.format("color = vec4(1); if (x > 0) color = vec4(2);"), "frag")
    for store, components in zip(module.instructions(Op.Store)[-2:], [(4, 5, 2, 3), (0, 1, 6, 7)], strict=True):
        builder = Builder.before(store)
        store.object = builder.vector_shuffle(builder.load(store.pointer), store.object, *components)
    found = drawn(spvmod_device, spvmod.load(module.to_bytes()))
    assert found == [("warning", "the output `color` is left unwritten", 1)]


def test_each_emitted_vertex_needs_its_outputs_anew(spvmod_device):
    vertex = """layout(location = 0) out float unused;
        void main() {
            gl_Position = vec4(gl_VertexIndex % 2, gl_VertexIndex / 2, 0, 1);
            if (gl_VertexIndex > 0) unused = 1;
        }"""
    geometry = """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) out float shade;
        void emit(int k) { gl_Position = gl_in[k].gl_Position; EmitVertex(); }
        void main() { shade = 1; for (int k = 0; k < 3; k++) emit(k); }"""
    stages = {"vertex": glsl(vertex, "vert"), "geometry": glsl(geometry, "geom"), "vertices": 3}
    assert drawn(spvmod_device, "color = vec4(1);", **stages) == [
        ("warning", "the output `shade` is left unwritten", 2),
        ("warning", "the output `unused` is left unwritten", 1),
    ]


def test_task_and_mesh_workgroups_have_shadows_too(spvmod_device):
    head = "#extension GL_EXT_mesh_shader : require\n#define i gl_LocalInvocationIndex\nlayout(local_size_x = 3) in;"
    task = """shared uint counts[3];
        void main() { if (i < 2) counts[i] = 1; barrier(); EmitMeshTasksEXT(counts[0], counts[1], 1); }"""
    mesh = """layout(triangles, max_vertices = 3, max_primitives = 1) out; shared vec4 corners[3];
        void main() {
            SetMeshOutputsEXT(3, 1);
            if (i < 2) corners[i] = vec4(i, 0, 0, 1);
            barrier();
            gl_MeshVerticesEXT[i].gl_Position = corners[i];
            gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        }"""
    stages = {"task": glsl(head + task, "task"), "mesh": glsl(head + mesh, "mesh"), "groups": 40}
    found = drawn(spvmod_device, "color = vec4(1);", **stages)
    assert found == [("error", "an uninitialized value is stored in an output", 40)]


def test_an_undefined_buffer_may_be_read_only_where_it_has_been_written(spvmod_device):
    body = """if (i < 3) sums[2 * i] = i;
        barrier();
        given[i] = sums[2 * i]; // read
        atomicAdd(sums[7], given[4]); // count"""
    module, buffers = kernel(body, storage(sums="uint", given="uint"), 4), {"sums": u32(8), "given": u32(5)}
    result = spvmod_device.dispatch(module, passes=[CheckUninitialized()], buffers=buffers, undefined=["sums"])
    assert faults(result) == [("count", READ, 4), ("read", READ, 1)]
    assert numpy.flatnonzero(~result.unwritten["sums"]).tolist() == [0, 2, 4]
    assert not spvmod_device.dispatch(module, passes=[CheckUninitialized()], buffers=buffers).findings


def test_a_buffer_that_is_bound_twice_or_never_accessed(spvmod_device):
    module = kernel("other[1] = idle.length(); sums[2] = sums[1];", storage(sums="uint", other="uint", idle="uint"))
    twice = spvmod_device.buffer(u32(3))
    buffers = {"sums": twice, "other": twice, "idle": u32(2)}
    result = spvmod_device.dispatch(module, passes=[Sanitize()], buffers=buffers, undefined=["sums", "idle"])
    assert not result.findings
    assert [mask.tolist() for mask in result.unwritten.values()] == [[True, False, False], [True, True]]


def test_unwritten_elements_follow_the_layout(spvmod_device):
    declarations = """layout(binding = 0, row_major) buffer A { mat2 m; uint16_t halves[4]; uvec3 rest[]; } a[2];"""
    module = kernel("a[1].m[0] = vec2(1); a[1].halves[i + 1] = uint16_t(1); a[0].rest[1] = uvec3(1);", declarations)
    buffers = {"a": [numpy.zeros(32, "uint16"), numpy.zeros(32, "uint16")]}
    result = spvmod_device.dispatch(module, passes=[CheckUninitialized()], buffers=buffers, undefined=["a"])
    written = [numpy.flatnonzero(~mask).tolist() for mask in result.unwritten["a"]]
    assert written == [list(range(24, 30)), [0, 1, 4, 5, 9]]
