"""A pipeline's stages against each other, and the layout that they share."""

import json

import pytest
from support import compiled, glsl

import spvmod
from spvmod.cli.main import main
from spvmod.reflection import check_stages

MESHES = "#extension GL_EXT_mesh_shader : require\n"
RAYS = "#extension GL_EXT_ray_tracing : require\n"
HEADS = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out;",
    "mesh": f"{MESHES}layout(points, max_vertices = 1, max_primitives = 1) out;",
    "task": MESHES,
    "rgen": RAYS,
    "rmiss": RAYS,
}
MISMATCH_VERT = """layout(binding=0) uniform U { mat4 mvp; vec4 tint; } u;
    layout(push_constant) uniform P { float t; } p;
    layout(location=0) out vec2 uv; void main() { uv = vec2(p.t); gl_Position = u.mvp * u.tint; }"""
MISMATCH_FRAG = """layout(binding=0) uniform U { vec4 tint; mat4 mvp; } u; layout(push_constant) uniform P { int t; } p;
    layout(location=0) flat in ivec3 uv; layout(location=3) in vec4 missing; layout(location=0) out vec4 o;
    void main() { o = u.tint * uv.x * missing * p.t; }"""


def stage(suffix, text):
    """`L0` stands for a location, and what follows a `|` is the body of main."""
    declarations, _, body = text.partition("|")
    for number in "0123":
        declarations = declarations.replace(f"L{number}", f"layout(location = {number})")
    return glsl(f"{HEADS.get(suffix, '')}\n{declarations}\nvoid main() {{ {body} }}", suffix)


def verdicts(**stages):
    modules = [stage(suffix, text) for suffix, text in stages.items()]
    found = check_stages(*modules)
    assert list(map(repr, check_stages(*reversed(modules)))) == list(map(repr, found))
    return [f"{item.severity} {item.kind}" for item in found]


@pytest.mark.parametrize(
    ("outputs", "inputs", "expected"),
    [
        ("L0 out vec3 a; L1 out vec4 spare;", "L0 flat in mediump vec3 other_name;", []),
        ("L0 out vec3 a;", "L1 in vec3 a;", ["error location"]),
        ("L0 out vec3 a;", "L0 in vec4 a;", ["error type"]),
        ("L0 out vec4 a;", "L0 in vec3 a;", ["warning type"]),
        ("L0 out int a;", "L0 flat in uint a;", ["error type"]),
        ("L0 out vec2 a[2];", "L0 in vec2 a[3];", ["error type"]),
        ("L0 out mat3 a;", "L0 in mat3x2 a;", ["error type"]),
        ("L0 out dvec4 a; L2 out float b;", "L0 flat in dvec4 a; L2 in float b;", []),
        (
            "L0 out vec2 a; layout(location=0, component=2) out vec2 b;",
            "layout(location=0, component=2) in vec2 b;",
            [],
        ),
        ("L0 out vec2 a;", "layout(location=0, component=2) in vec2 b;", ["error location"]),
        ("L0 out B { vec2 a; vec3 b; };", "L0 in vec2 a; L1 in vec3 b;", []),
        ("L0 out B { vec2 a; vec3 b; };", "L0 in C { vec2 x; vec4 y; };", ["error type"]),
        ("L0 out B { vec2 a; vec3 b; };", "L0 in B { vec2 a; };", ["error type"]),
        ("struct S { vec2 a; }; L0 out S s[2];", "struct T { vec2 b; }; L0 in T t[2];", []),
        ("L0 out float a;", "L0 in float a; L0 out float o; | o = a;", ["warning location"]),
    ],
)
def test_inputs_match_outputs_by_location_component_and_type(outputs, inputs, expected):
    assert verdicts(vert=outputs, frag=inputs) == expected


def test_each_stage_is_matched_with_the_one_before_it():
    stages = {
        "vert": "L0 out vec2 a; | gl_Position = vec4(1);",
        "tesc": "L0 in vec2 a[]; L0 out vec3 b[]; L1 patch out float p;"
        "| gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;",
        "tese": "L0 in vec3 b[]; L1 patch in float p; L0 out vec4 c; | gl_Position = gl_in[0].gl_Position;",
        "geom": "L0 in vec4 c[]; L0 out float d; | gl_Position = gl_in[0].gl_Position;",
        "frag": "L0 in float d;",
    }
    assert verdicts(**stages) == []
    assert verdicts(
        **stages | {"tese": "L0 in vec3 b[]; L1 in float p[]; L0 out vec4 c; | gl_Position = vec4(1);"}
    ) == ["error type"]
    redeclared = "L0 out vec2 a; out gl_PerVertex { vec4 gl_Position; }; | gl_Position = vec4(1);"
    assert verdicts(**stages | {"vert": redeclared}) == ["error built-in"]
    assert verdicts(**stages | {"vert": "L0 out vec2 a;"}) == ["warning built-in"]


def test_a_passthrough_geometry_stage_hands_on_its_inputs():
    geometry = """#extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in; layout(passthrough, location = 0) in vec2 uv[]; void main() {}"""
    assert check_stages(glsl(geometry, "geom"), stage("frag", "L0 in vec2 uv; L0 out vec2 o; | o = uv;")) == ()


def test_tessellation_stages_agree_on_their_modes():
    control, evaluation = stage("tesc", ""), stage("tese", "")
    control.insert(spvmod.Op.ExecutionMode, control.entry_points[0].function, spvmod.ExecutionMode.Quads)
    assert [item.message for item in check_stages(control, evaluation)] == [
        "the tessellation control stage asks for Quads, but the tessellation evaluation stage for Triangles"
    ]


def test_mesh_outputs_and_payloads():
    payload = "struct P {{ {} }}; taskPayloadSharedEXT P p;"
    task = payload.format("uint a; float b[2];") + "| p.a = 1; EmitMeshTasksEXT(1, 1, 1);"
    mesh = payload + "L0 perprimitiveEXT out float v[]; | v[0] = p.a;"
    per_primitive = f"\n{MESHES}L0 perprimitiveEXT in float v;"
    assert verdicts(task=task, mesh=mesh.format("uint a; float c[2];"), frag=per_primitive) == []
    assert verdicts(task=task, mesh=mesh.format("float c[2]; uint a;"), frag="L0 in float v;") == [
        "error payload",
        "error type",
    ]


def test_a_ray_payload_has_to_fit_some_caller():
    caller = "L0 rayPayloadEXT vec3 color; L1 rayPayloadEXT uint shadow; | color = vec3(0); shadow = 1;"
    assert verdicts(rgen=caller, rmiss="L0 rayPayloadInEXT uint s; | s = 0;") == []
    assert verdicts(rgen=caller, rmiss="L0 rayPayloadInEXT vec4 c; | c = vec4(0);") == ["error payload"]


def test_stages_that_are_not_one_pipeline():
    assert verdicts(vert="", mesh="") == verdicts(comp="", frag="") == verdicts(vert="", tese="") == ["error stages"]
    assert [item.kind for item in check_stages(stage("frag", ""), stage("frag", ""))] == ["stages"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("vec4 a; vec4 b;", "vec4 a;", []),
        ("vec4 a;", "vec4 renamed;", []),
        ("vec4 a;", "layout(offset = 16) vec4 a;", []),
        ("vec4 b; vec4 a[2];", "vec4 b; vec4 a[3];", []),
        ("vec4 a; vec4 b;", "vec4 b; vec4 a;", ["error"]),
        ("vec4 a;", "ivec4 a;", ["error"]),
        ("mat4 a;", "layout(row_major) mat4 a;", ["error"]),
        ("mat4 a;", "vec4 padding[4]; vec4 c;", ["warning"]),
        ("S a[2];", "T a[2];", ["error"]),
    ],
)
def test_shared_blocks_are_compared_by_their_bytes(first, second, expected):
    def text(members):
        used = "a" if " a" in members else members.split()[-1].strip(";")
        return f"""struct S {{ vec4 x; float y; }}; struct T {{ vec4 x; int y; }}; L0 out float o;
            layout(binding = 1) uniform U {{ {members} }} u; layout(push_constant) uniform P {{ {members} }} p;
            | o = float(u.{used} == u.{used}) + float(p.{used} == p.{used});"""

    kinds = ("block", "push-constant")
    assert verdicts(vert=text(first), frag=text(second)) == [f"{item} {kind}" for item in expected for kind in kinds]


def test_a_descriptor_has_one_type_and_one_kind_of_view():
    flat = "layout(binding = 0) uniform sampler2D t; | textureSize(t, 0);"
    assert verdicts(vert=flat, frag=flat) == []
    assert verdicts(vert=flat, frag=flat.replace("2D", "Cube")) == ["error descriptor"]
    assert verdicts(vert=flat, frag="layout(binding = 0) uniform U { float a; };") == ["error descriptor"]


@pytest.fixture
def mismatched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.spv").write_bytes(compiled(MISMATCH_VERT, "vert"))
    (tmp_path / "f.spv").write_bytes(compiled(MISMATCH_FRAG, "frag"))


def test_the_command_names_both_sides(mismatched, capsys):
    assert main(["reflect", "f.spv", "v.spv", "--check-stages"]) == 1
    lines = capsys.readouterr().out.replace("v.spv, f.spv: error: ", "").splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [
        "the fragment stage takes uv (int32x3) at location 0, but the vertex stage gives uv (float32x2) at location 0",
        "the fragment stage takes missing (float32x4) at location 3, but the vertex stage has no output there",
        "in set 0, binding 0, the vertex stage has U.mvp (float32 mat4x4, column stride 16) at byte 0, "
        "but the fragment stage has U.tint (float32x4) at byte 0 (and 2 more)",
        "in the push constants, the vertex stage has P.t (float32) at byte 0, "
        "but the fragment stage has P.t (int32) at byte 0",
        "the stages do not fit: 4 errors",
    ]
    assert main(["reflect", ".", "--check-stages", "--json"]) == 1
    sides = json.loads(capsys.readouterr().out)["mismatches"][0]["stages"]
    assert [(side["path"], side["stage"]) for side in sides] == [("./v.spv", "vertex"), ("./f.spv", "fragment")]
    assert main(["reflect", "v.spv", "--check-stages"]) == 0
    assert "nothing was compared" in capsys.readouterr().out


def test_two_entry_points_of_one_source_are_a_pipeline(tmp_path, capsys):
    (tmp_path / "a.hlsl").write_text(
        """struct V { float4 position : SV_Position; float2 uv : UV; };
        V vs(float2 uv : UV) { V v = { uv.xyxy, uv }; return v; }
        float4 ps(V v) : SV_Target { return v.uv.xyxy; }"""
    )
    assert main(["reflect", str(tmp_path / "a.hlsl"), "--check-stages", "--entry", "vs", "--entry", "ps"]) == 0
    assert capsys.readouterr().out == "2 stages fit together\n"


def test_a_pipeline_layout_warns_of_blocks_that_disagree(mismatched, capsys):
    assert main(["reflect", "v.spv", "f.spv", "--pipeline-layout"]) == 0
    warnings = capsys.readouterr().err.splitlines()
    assert len(warnings) == 2
    assert all("warning" in line and "vertex" in line and "fragment" in line for line in warnings)
    layout = spvmod.pipeline_layout(spvmod.load("v.spv"), spvmod.load("f.spv"))
    assert (len(layout.bindings), len(layout.push_constant_ranges), len(layout.warnings)) == (1, 1, 2)


def test_a_folder_is_reflected_without_the_other_stages(mismatched, capsys):
    assert main(["reflect", ".", "--stage", "fragment", "--json"]) == 0
    shown = capsys.readouterr()
    assert (list(json.loads(shown.out)), shown.err) == (["./f.spv"], "")
    assert main(["reflect", ".", "--entry", "other"]) == 1
    assert "no entry point of any module matches 'other'" in capsys.readouterr().err
    assert [main(["reflect", "v.spv", "--stage", name]) for name in ("fragment", "vert")] == [1, 0]


def test_a_layout_has_what_the_interface_only_lists():
    source = """layout(binding = 0) buffer B { uint v[]; } b; layout(binding = 1) buffer U { uint v[]; } unused;
        layout(push_constant) uniform P { uint a; } p; void main() { b.v[0] = 1; }"""
    reflection = spvmod.reflect(glsl(source))
    assert [item.used for item in reflection.bindings] == [True, False]
    assert [item.name for item in reflection.entry_point().listed_only] == ["unused", "p"]
    for part in (reflection, reflection.entry_point()):
        layout = spvmod.pipeline_layout(part)
        assert ([item.binding for item in layout.bindings], layout.push_constant_ranges[0][:2]) == ([0, 1], (0, 4))
    # Before SPIR-V 1.4 an interface lists only inputs and outputs, so nothing counts as static use but the code's.
    assert len(spvmod.pipeline_layout(glsl(source, version=(1, 3))).bindings) == 1
