"""Draws: a fragment shader alone, vertex data, attachments, depth, and the stages between."""

import numpy
import pytest
from support import glsl

import spvmod
from spvmod import passes, runtime

SHOW = "layout(location = 0) in vec4 tint; layout(location = 0) out vec4 color; void main() { color = tint; }"
PLACE = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 shade;
layout(location = 0) out vec4 tint;
void main() { gl_Position = vec4(position, 1); gl_PointSize = 1; tint = shade; }
"""
COVER = numpy.array([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], "float32")  # one triangle over the whole picture


def frag(source):
    return glsl(source, "frag")


def test_a_fragment_shader_alone_draws_each_pixel_once(validated):
    module = frag("""
        layout(binding = 0) buffer Count { uint v; } count;
        layout(binding = 1) uniform sampler2D scene;
        layout(location = 0) in vec2 uv;
        layout(location = 1) flat in ivec2 zeros[2];
        struct Inner { float x; }; struct Outer { Inner inner; };
        layout(location = 3) in Block { mat2 m; Outer nested[2]; } block;
        layout(location = 0) out vec3 color;
        void main() {
            atomicAdd(count.v, 1);
            vec2 nothing = zeros[1] + block.m[1] - vec2(block.nested[1].inner.x, block.m[0].y);
            color = vec3(uv + nothing, texture(scene, uv).r);
        }""")
    scene = numpy.arange(8, dtype="float32").reshape(2, 4)
    result = runtime.draw(module, size=(4, 2), buffers={"count": 0}, images={"scene": scene}, repeat=2)
    assert result.buffers["count"] == 8 and result.messages == "" and len(result.samples) == 2
    assert result.color.dtype == "float32" and result.color.shape == (2, 4, 4) and result.depth is None
    assert result.color[1, 0].tolist() == [0.125, 0.75, 4, 0]
    assert numpy.array_equal(result.color[:, :, 2], scene)


def test_a_finding_names_its_pixel(device):
    module = frag("""
        layout(binding = 0) readonly buffer Rows { float v[]; } rows;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(gl_FragCoord.x > 2 ? rows.v[int(gl_FragCoord.y)] : -1); }""")
    result = device.draw(module, size=(3, 2), passes=[passes.CheckBounds()], buffers={"rows": [5]})
    assert [(item.count, dict(item.invocation.coordinates)) for item in result.findings] == [
        (1, {"FragCoord.x": 2, "FragCoord.y": 1})
    ]
    assert result.color[:, :, 0].tolist() == [[-1, -1, 5], [-1, -1, 0]]


def test_every_faulty_pixel_is_marked_even_where_it_is_discarded(device):
    module = frag("""
        layout(binding = 0) readonly buffer Rows { float v[]; } rows;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(rows.v[int(gl_FragCoord.x * gl_FragCoord.y)]); if (gl_FragCoord.x > 3) discard; }""")
    options = {"size": (4, 2), "buffers": {"rows": [5]}}
    result = device.draw(module, passes=[passes.CheckBounds()], **options)
    assert result.faulty_pixels.tolist() == [[False, False, True, True], [False, True, True, True]]
    assert result.findings[0].count == 5
    assert device.draw(module, passes=[passes.Coverage()], **options).faulty_pixels is None


def test_each_stage_reports_its_own_fault(device):
    vertex = glsl(
        """
        layout(binding = 0) readonly buffer Corners { vec2 v[]; } corners;
        layout(set = 1, binding = 0) readonly buffer Shades { float v[]; } shades;
        layout(location = 0) out float shade;
        void main() { gl_Position = vec4(corners.v[gl_VertexIndex], 0, 1); shade = shades.v[gl_VertexIndex]; }""",
        "vert",
    )
    fragment = frag("""
        layout(binding = 2) readonly buffer Columns { float v[]; } columns;
        layout(location = 0) in float shade;
        layout(location = 0) out vec4 color;
        void main() { float red = columns.v[int(gl_FragCoord.x)]; color = vec4(red, shade, dFdx(red), 1); }""")
    buffers = {"corners": COVER[:, :2], "shades": [1, 2, 3], "columns": [1, 4, 9, 16]}
    options = {"size": (4, 2), "vertex": vertex, "passes": [passes.CheckBounds()]}
    clean = device.draw(fragment, buffers=buffers, **options)
    assert clean.findings == [] and not clean.faulty_pixels.any()
    assert numpy.array_equal(clean.color, device.draw(fragment, buffers=buffers, **options | {"passes": []}).color)
    faulty = device.draw(fragment, buffers=buffers | {"shades": [1, 2], "columns": [1, 4, 9]}, **options)
    assert sorted((item.invocation.stage, item.line) for item in faulty.findings) == [("fragment", 5), ("vertex", 5)]
    assert faulty.color[0, :, 0].tolist() == [1, 4, 9, 0] and faulty.faulty_pixels.sum() == 2


def test_several_attachments_of_their_own_types(device):
    module = frag("""
        layout(location = 0) out vec4 color;
        layout(location = 2) out ivec2 pixel;
        layout(location = 3) out uint ids[2];
        layout(input_attachment_index = 1, binding = 0) uniform subpassInput below;
        void main() {
            if (gl_FragCoord.x < 1) discard;
            color = subpassLoad(below); pixel = -ivec2(gl_FragCoord.xy); ids = uint[](7, 8);
        }""")
    start, below = numpy.full((1, 2, 4), 9, "uint8"), numpy.full((1, 2, 4), 0.2, "float32")
    result = device.draw(module, size=(2, 1), attachments={"color": start}, images={"below": below})
    assert {location: (item.dtype.name, item[0].tolist()) for location, item in result.attachments.items()} == {
        0: ("uint8", [[9] * 4, [51] * 4]),
        2: ("int32", [[0, 0, 0, 0], [-1, 0, 0, 0]]),
        3: ("uint32", [[0, 0, 0, 0], [7, 0, 0, 0]]),
        4: ("uint32", [[0, 0, 0, 0], [8, 0, 0, 0]]),
    }


def test_vertex_data_indices_and_depth(device):
    near, far = COVER + numpy.float32([0, 0, 0.25]), COVER + numpy.float32([0, 0, 0.5])
    shades = numpy.array([[255, 0, 0]] * 3 + [[0, 255, 0]] * 3, "uint8")
    options = {"size": (2, 2), "vertex": glsl(PLACE, "vert"), "vertices": {"position": [*near, *far], 1: shades}}
    assert device.draw(frag(SHOW), **options).color[1, 1].tolist() == [0, 1, 0, 1]
    assert device.draw(frag(SHOW), **options, indices=[3, 4, 5, 0, 1, 2]).color[1, 1].tolist() == [1, 0, 0, 1]
    tested = device.draw(frag(SHOW), **options, depth=True)
    assert tested.color[1, 1].tolist() == [1, 0, 0, 1] and tested.depth.tolist() == [[0.25] * 2] * 2
    masked = device.draw(frag(SHOW), **options, depth=numpy.array([[0, 1], [1, 0]], "float32"))
    assert masked.color[:, :, 0].tolist() == [[0, 1], [1, 0]]
    written = device.draw(frag("void main() { gl_FragDepth = gl_FragCoord.x / 2; }"), size=(2, 1))
    assert written.color is None and written.depth.tolist() == [[0.25, 0.75]]


def test_points_instances_and_vertices_on_the_device(device):
    vertex = """
        layout(location = 0) in mat2 both;
        layout(location = 2, component = 1) in int number;
        layout(location = 3) in float unused;
        layout(location = 0) out vec4 tint;
        layout(push_constant) uniform Push { float step; };
        void main() {
            gl_Position = vec4(both[0].x, gl_InstanceIndex * step - 0.5, 0, 1); gl_PointSize = 1;
            tint = vec4(both[1], number, gl_InstanceIndex);
        }"""
    fragment = SHOW.replace(
        "void main() { color =",
        "layout(push_constant) uniform P { layout(offset = 8) float gain; }; void main() { color = gain *",
    )
    both = numpy.array([[[-0.5, 0], [1, 2]], [[0.5, 0], [3, 4]]], "float32")
    for value in (both, device.buffer(both)):
        result = device.draw(
            frag(fragment),
            size=(2, 2),
            vertex=glsl(vertex, "vert"),
            vertices={"both": value, "number": [5, 6]},
            push={"step": 1, "gain": 2},
            topology="point_list",
            instances=2,
        )
        assert (result.color / 2).tolist() == [[[1, 2, 5, 0], [3, 4, 6, 0]], [[1, 2, 5, 1], [3, 4, 6, 1]]]


GEOMETRY = """
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;
layout(binding = 0) readonly buffer Shades { float v[]; } shades;
layout(location = 0) out vec4 tint;
void main() {
    for (int k = 0; k < 3; k++) {
        gl_Position = vec4((k & 1) * 4 - 1, (k & 2) * 2 - 1, 0, 1); tint = vec4(shades.v[1]); EmitVertex();
    }
}"""
CONTROL = """
layout(vertices = 1) out;
void main() { gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1); }"""
EVALUATION = """
layout(quads) in;
layout(binding = 0) readonly buffer Shades { float v[]; } shades;
layout(location = 0) out vec4 tint;
void main() { gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0, 1); tint = vec4(shades.v[1]); }"""
TASK = """
#extension GL_EXT_mesh_shader : require
layout(binding = 0) readonly buffer Shades { float v[]; } shades;
taskPayloadSharedEXT float shade;
void main() { shade = shades.v[1]; EmitMeshTasksEXT(1, 1, 1); }"""
MESH = """
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
taskPayloadSharedEXT float shade;
layout(location = 0) out vec4 tint[];
void main() {
    SetMeshOutputsEXT(3, 1);
    for (int k = 0; k < 3; k++) {
        gl_MeshVerticesEXT[k].gl_Position = vec4((k & 1) * 4 - 1, (k & 2) * 2 - 1, 0, 1); tint[k] = vec4(shade);
    }
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}"""
EMPTY = "void main() {}", "vert"
PIPELINES = {
    "geometry": {"vertex": ("void main() { gl_PointSize = 1; }", "vert"), "geometry": (GEOMETRY, "geom")},
    "tessellation_evaluation": {
        "vertex": EMPTY,
        "tessellation_control": (CONTROL, "tesc"),
        "tessellation_evaluation": (EVALUATION, "tese"),
    },
    "task": {"task": (TASK, "task"), "mesh": (MESH, "mesh")},
}


@pytest.mark.parametrize("stage", PIPELINES)
def test_the_other_stages(device, validated, stage):
    stages = {name: glsl(*source) for name, source in PIPELINES[stage].items()}
    result = runtime.draw(frag(SHOW), size=(2, 2), buffers={"shades": [1, 3]}, **stages)
    assert (result.color == 3).all() and result.messages == ""
    checked = device.draw(frag(SHOW), size=(2, 2), buffers={"shades": [1]}, passes=[passes.CheckBounds()], **stages)
    assert [(str(item.kind), item.invocation.stage) for item in checked.findings] == [("buffer-bounds", stage)]


def test_more_inputs_than_the_device_has(device):
    with pytest.raises(spvmod.DeviceError, match=r"allows 128 \(maxVertexOutputComponents\)"):
        device.draw(frag(SHOW.replace("location = 0) in", "location = 40) in")), size=(1, 1))


def test_a_picture_stays_on_the_device_for_the_next_draw(device):
    picture, depth = device.image(numpy.zeros((1, 2, 4), "float16")), device.image(numpy.ones((1, 2), "float32"))
    first = frag("""layout(location = 0) out vec4 color;
        void main() { color = gl_FragCoord.xxxx; gl_FragDepth = gl_FragCoord.x / 2; }""")
    second = frag("""
        layout(binding = 0) uniform sampler2D picture;
        layout(binding = 1) uniform sampler2DShadow shadow;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec2 color;
        void main() { color = vec2(texture(picture, 1 - uv).r, texture(shadow, vec3(uv, 0.5))); }""")
    assert device.draw(first, size=(2, 1), attachments={0: picture}, depth=depth).color is picture
    result = device.draw(second, size=(2, 1), images={"picture": picture, "shadow": depth})
    assert result.color[0, :, :2].tolist() == [[1.5, 0], [0.5, 1]]
    assert picture.read().dtype == "float16" and depth.read().tolist() == [[0.25, 0.75]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": (0, 1)}, "size takes a width and a height"),
        ({"size": 4}, "size takes a width and a height"),
        ({"vertices": 3}, r"no value was given for the vertex input position \(location 0\), shade"),
        ({"vertices": {"place": COVER}}, r"no vertex input is 'place'; there are: position \(location 0\)"),
        ({"vertices": {0: COVER, 1: COVER[:2]}}, "different numbers of vertices: 2, 3"),
        ({"vertices": {0: COVER, 1: numpy.zeros((3, 5))}}, r"takes numbers of the shape \(vertices, 4\)"),
        ({"vertices": [1, 2]}, "vertices takes a number of vertices, or"),
        ({"indices": [0, 1, 3]}, "the index 3 is past the 3 vertices"),
        ({"indices": [0, 1, -1]}, "-1 does not fit"),
        ({"topology": "quads"}, "the topologies are triangle_list"),
        ({"instances": -1}, "instances takes a whole number"),
        ({"groups": 1}, "groups is for a draw with a mesh shader"),
        ({"vertex": None}, "are for a draw with a vertex shader"),
        ({"task": b""}, "a draw with a task shader needs a mesh shader too"),
        ({"attachments": {1: COVER}}, r"has no output 1; there are: color \(location 0\)"),
        ({"attachments": {0: COVER}}, r"which is \(height, width\) = \(1, 2\), and was given \(3, 3\)"),
        ({"depth": numpy.zeros((1, 2, 4))}, "the depth attachment takes one depth for each pixel"),
        ({"entry": ["main"]}, "entry takes the name of an entry point"),
        ({"entry": {"mesh": "main"}}, "entry names the stage 'mesh', and the draw has vertex, fragment"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_wrong_draws(device, options, message):
    usual = {"size": (2, 1), "vertex": glsl(PLACE, "vert"), "vertices": {0: COVER, 1: COVER}}
    with pytest.raises(spvmod.UsageError, match=message):
        device.draw(frag(SHOW), **usual | options)


def test_colors_are_blended_into_the_attachments(device):
    two = glsl(
        """layout(location = 0) out vec4 color; layout(location = 1) out uint id;
        void main() { color = vec4(1, 0, 0, 0.25); id = 7; }""",
        "frag",
    )

    def drawn(blend):
        below = numpy.array([[[0, 1, 0, 1]]], "float32")
        result = device.draw(two, size=(1, 1), attachments={"color": below}, blend=blend, repeat=2)
        assert result.attachments[1][0, 0, 0] == 7
        return result.color[0, 0].tolist()

    assert [drawn("add"), drawn({"color": "alpha"})] == [[1, 1, 0, 1.25], [0.25, 0.75, 0, 1]]
    assert drawn(runtime.Blend("one", "one", "reverse_subtract", alpha=runtime.Blend("zero", "one"))) == [-1, 1, 0, 1]
    with pytest.raises(spvmod.UsageError, match=r"blend takes a runtime\.Blend or one of add, alpha"):
        drawn("over")
    with pytest.raises(spvmod.DeviceError, match="lacks COLOR_ATTACHMENT_BLEND"):
        drawn({"id": "add"})


@pytest.mark.parametrize(("option", "builtin"), [("layers", "gl_Layer"), ("views", "gl_ViewIndex")])
def test_each_layer_or_view_is_drawn(device, option, builtin):
    source = f"""#extension GL_EXT_multiview : require
        layout(location = 0) out int id; void main() {{ id = 10 + {builtin}; }}"""
    result = device.draw(glsl(source, "frag"), size=(2, 1), depth=True, **{option: 3})
    assert result.color[..., 0].tolist() == [[[10, 10]], [[11, 11]], [[12, 12]]] and result.depth.shape == (3, 1, 2)
    with pytest.raises(spvmod.UsageError, match=r"which is \(layers, height, width\) = \(3, 1, 2\)"):
        device.draw(glsl(source, "frag"), size=(2, 1), attachments={0: numpy.zeros((2, 1, 2, 4), "i4")}, **{option: 3})
