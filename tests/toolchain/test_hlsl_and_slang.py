"""HLSL through the real glslang. DXC and slangc are not among the project's tools, so scripts take their place."""

import sys

import pytest
from support import DATA

import spvmod
from spvmod.errors import MissingToolError
from spvmod.toolchain import compilers, programs
from spvmod.toolchain.hlsl_entry_points import entry_points_in

COMPUTE = """RWStructuredBuffer<TYPE> data; cbuffer Settings { float scale; };
[numthreads(8, 1, 1)] void CSMain(uint3 id : SV_DispatchThreadID) { data[id.x] *= scale; }"""
GRAPHICS = """struct Varyings { float4 position : SV_Position; float2 uv : TEXCOORD0; };
Varyings make(float2 uv) { Varyings v; v.position = float4(uv, 0, 1); v.uv = uv; return v; }
Varyings VSMain(float2 uv : POSITION) { return make(uv); }
float4 PSMain(Varyings v) : SV_Target { return v.uv.xyxy; }"""


def test_the_entry_point_and_its_stage_are_found():
    module = spvmod.load(COMPUTE, defines={"TYPE": "float2"}, compiler="glslang")
    module.validate()
    entry = spvmod.reflect(module).entry_point("CSMain", "compute")
    assert (entry.local_size, entry.binding("data").runtime_stride) == ((8, 1, 1), 8)
    assert len({item.binding for item in entry.bindings}) == 2


def test_one_of_several_entry_points_is_chosen_by_name_or_stage():
    for options, expected in (({"stage": "fragment"}, "PSMain"), ({"entry_point": "VSMain"}, "VSMain")):
        assert spvmod.load(GRAPHICS, compiler="glslang", **options).entry_points[0].name == expected
    with pytest.raises(spvmod.ToolError, match=r"choose one .*VSMain \(vertex\), PSMain \(fragment\)"):
        spvmod.load(GRAPHICS)
    with pytest.raises(spvmod.NotFoundError, match="'Main'; there are: VSMain"):
        spvmod.load(GRAPHICS, entry_point="Main")


def test_registers_are_moved_apart_only_where_they_would_collide():
    source = """cbuffer C : register(b0) { float k; }; StructuredBuffer<float> given : register(t%d);
        RWStructuredBuffer<float> result : register(u2); Texture2D picture : register(t3);
        SamplerState s : register(s4);
        [numthreads(1, 1, 1)] void main() { result[0] = given[0] * k + picture.SampleLevel(s, 0, 0).x; }"""
    for register, expected in ((1, [0, 1, 2, 3, 4]), (0, [0, 100, 103, 202, 304])):
        module = spvmod.load(source % register, compiler="glslang")
        assert [item.binding for item in spvmod.reflect(module).bindings] == expected


def test_a_missing_entry_point_is_not_an_empty_shader():
    with pytest.raises(spvmod.ToolError, match="Entry point not found"):
        spvmod.load("float4 helper() { return 1; }", stage="fragment", compiler="glslang")


@pytest.mark.parametrize(
    ("code", "stage"),
    [
        ('[shader("closesthit")] void f(inout P p) {}', "closest_hit"),
        ('[domain("tri")] [patchconstantfunc("c")] V f(InputPatch<V, 3> p) { return p[0]; }', "tessellation_control"),
        ('[domain("tri")] float4 f(float3 w : SV_DomainLocation) : SV_Position {}', "tessellation_evaluation"),
        ("[maxvertexcount(3)] void f(triangle V v[3], inout TriangleStream<V> s) {}", "geometry"),
        ('[outputtopology("triangle")] [numthreads(1, 1, 1)] void f(out vertices V v[3]) {}', "mesh"),
        ("[NumThreads(1, 1, 1)] void f() { DispatchMesh(1, 1, 1, p); }", "task"),
        ("#define A(x) { x }\nvoid f(float4 p : SV_Position, out float4 c : SV_TARGET1) {}", "fragment"),
        ("struct O { float4 p : SV_POSITION; }; void f([[vk::location(0)]] float4 a : A, out O o) {}", "vertex"),
    ],
)
def test_each_stage_is_recognised(code, stage):
    assert entry_points_in(code) == {"f": stage}


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Installs a script under a compiler's name. It notes its arguments, and writes a module to the last."""

    def install(name):
        notes = tmp_path / "arguments"
        (tmp_path / name).write_text(
            "#!/usr/bin/env python3\nimport pathlib, shutil, sys\n"
            f"pathlib.Path({str(notes)!r}).write_text(' '.join(sys.argv[1:-1]))\n"
            f"shutil.copy({str(DATA / 'kernels/saxpy.spv')!r}, sys.argv[-1])\n"
        )
        (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("SPVMOD_TOOLS", str(tmp_path))
        return notes

    return install


def test_dxc_is_preferred_where_it_is_found(stand_in, tmp_path):
    notes = stand_in("dxc")
    (tmp_path / "a.hlsl").write_text(GRAPHICS)
    module = spvmod.load(tmp_path / "a.hlsl", stage="fragment", defines={"A": True}, include_dirs=["inc"])
    assert module.to_bytes() == (DATA / "kernels/saxpy.spv").read_bytes()
    assert notes.read_text() == (
        f"-spirv -fspv-target-env=vulkan1.2 -fspv-debug=line -E PSMain -T ps_6_6 -DA=1 -Iinc {tmp_path}/a.hlsl -Fo"
    )


def test_slang_compiles_every_marked_entry_point_unless_one_is_chosen(stand_in):
    notes = stand_in("slangc")
    source = f'import common;\n{GRAPHICS}\n[shader("compute")] void clear() {{}}'
    spvmod.load(source)
    assert notes.read_text().endswith(" source.slang -o")
    spvmod.load(source, entry_point="PSMain")
    assert notes.read_text().endswith(" source.slang -entry PSMain -stage fragment -o")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"language": "slang"}, "slangc is not .* `pip install slangpy`"),
        ({"compiler": "dxc"}, "dxc is not .* Vulkan SDK"),
        ({}, "glslang is not .* `spvmod setup`"),
    ],
)
def test_a_missing_compiler_is_named_with_how_to_get_it(options, advice, tmp_path, monkeypatch):
    for variable in ("SPVMOD_TOOLS", "PATH", "VULKAN_SDK", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr(compilers, "find_spec", lambda name: None)
    with pytest.raises(MissingToolError, match=advice):
        spvmod.load(COMPUTE, **options)


def test_windows_does_not_find_a_program_in_the_current_folder(tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "tools"):
        folder.mkdir(exist_ok=True)
        (folder / "spirv-val.exe").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPVMOD_TOOLS", str(tmp_path / "tools"))
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        found = programs.find_program("spirv-val")
    assert found == str(tmp_path / "tools/spirv-val.exe")
