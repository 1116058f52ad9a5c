"""HLSL and Slang through the real glslang and Slang. No package has DXC for Linux, so a script takes its place."""

import os
import sys

import pytest
from support import DATA

import spvmod
from spvmod.errors import MissingToolError
from spvmod.toolchain import compilers, programs
from spvmod.toolchain.compiling import compile_shader
from spvmod.toolchain.hlsl_entry_points import entry_points_in
from spvmod.toolchain.sources import SourceOptions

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


@pytest.mark.parametrize("compiler", ["glslang", pytest.param("slang", marks=pytest.mark.slow)])
def test_registers_are_moved_apart_only_where_they_would_collide(compiler, tmp_path):
    (tmp_path / "a.hlsl").write_text("""#include "settings.hlsli"
        StructuredBuffer<float> given : register(t1); RWStructuredBuffer<float> result : register(u2);
        Texture2D picture : register(t3); SamplerState s : register(s4);
        [numthreads(1, 1, 1)] void main() { result[0] = given[0] * k + picture.SampleLevel(s, 0, 0).x; }""")
    for register, expected in ((0, [0, 1, 2, 3, 4]), (1, [1, 101, 103, 202, 304])):
        (tmp_path / "settings.hlsli").write_text(f"cbuffer C : register(b{register}) {{ float k; }};")
        module = spvmod.load(tmp_path / "a.hlsl", compiler=compiler)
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


@pytest.mark.skipif(sys.platform == "win32", reason="the script needs a shebang line")
def test_dxc_is_preferred_where_it_is_found(tmp_path, monkeypatch):
    (tmp_path / "dxc").write_text(f"""#!/usr/bin/env python3
import pathlib, shutil, sys
if "-MF" in sys.argv:
    pathlib.Path(sys.argv[-1]).write_text("a.hlsl: a.hlsl \\\\\\n ./my types.h\\n")
else:
    pathlib.Path("arguments").write_text(" ".join(sys.argv[1:-1]))
    shutil.copy({str(DATA / "kernels/saxpy.spv")!r}, sys.argv[-1])
""")
    (tmp_path / "dxc").chmod(0o755)
    (tmp_path / "my types.h").touch()
    (tmp_path / "a.hlsl").write_text('#include "my types.h"')
    monkeypatch.setenv("SPVMOD_TOOLS", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    options = SourceOptions(stage="fragment", defines={"A": True}, include_dirs=["inc"])
    compiled = compile_shader(GRAPHICS.encode(), "hlsl", options, path="a.hlsl", is_saved=True)
    assert compiled.code == (DATA / "kernels/saxpy.spv").read_bytes()
    assert compiled.includes == (str(tmp_path / "my types.h"),)
    assert (tmp_path / "arguments").read_text() == (
        "-spirv -fspv-target-env=vulkan1.2 -fspv-debug=line -E PSMain -T ps_6_6 -DA=1 -Iinc a.hlsl -Fo"
    )


def test_slang_compiles_every_marked_entry_point_unless_one_is_chosen():
    source = f'{GRAPHICS}\n[shader("compute")] void clear() {{}} [numthreads(2, 1, 1)] void f() {{}}'
    for options, expected in (({}, ["clear", "f"]), ({"entry_point": "PSMain"}, ["PSMain"])):
        module = spvmod.load(source, **options)
        module.validate()
        assert sorted(entry.name for entry in module.entry_points) == expected


def test_slang_takes_macros_imports_and_includes_and_gives_lines(tmp_path):
    (tmp_path / "my lib$").mkdir()
    (tmp_path / "my lib$/scaling.slang").write_text("// pad\n" * 9000 + "public float twice(float x) { return 2 * x; }")
    (tmp_path / "data.h").write_text("RWStructuredBuffer<TYPE> data; cbuffer C { float4x3 m; };")
    source = tmp_path / "main.slang"
    source.write_bytes(b"""\xef\xbb\xbfimport scaling;\r\n#include "data.h"\r
        [numthreads(4, 1, 1)] void run(uint3 id : SV_DispatchThreadID) {\r
            data[id.x] = twice(m[0][0]) - 1;\r\n}""")
    options = SourceOptions(defines={"TYPE": "float"}, include_dirs=[tmp_path / "my lib$"], target_env="vulkan1.3")
    compiled = compile_shader(source.read_bytes(), "slang", options, path=str(source), is_saved=True)
    assert sorted(compiled.includes) == [str(tmp_path / "data.h"), str(tmp_path / "my lib$/scaling.slang")]
    module = spvmod.load(compiled.code)
    module.validate()
    entry = spvmod.reflect(module).entry_point("run", "compute")
    assert (module.version, entry.local_size, entry.binding("data").runtime_stride) == ((1, 6), (4, 1, 1), 4)
    assert entry.binding("C").size == 48  # three columns of four; row-major would take 60 bytes
    place = spvmod.source_location(module.instructions(spvmod.Op.FSub)[0])
    assert (os.path.basename(place.file), place.line, place.text.strip()[:10]) == ("main.slang", 4, "data[id.x]")
    assert spvmod.source_location(module.instructions(spvmod.Op.FMul)[0]).text.startswith("public float twice")


@pytest.mark.slow
def test_a_string_of_slang_has_its_text_and_the_same_bytes_every_time():
    first, second = (spvmod.load(COMPUTE, defines={"TYPE": "float"}, language="slang") for _ in range(2))
    place = spvmod.source_location(first.instructions(spvmod.Op.FMul)[0])
    assert (place.file, place.text, first.to_bytes()) == ("source.slang", COMPUTE.splitlines()[1], second.to_bytes())


@pytest.mark.slow
def test_slang_optimises_on_request_and_names_its_errors():
    source = "RWStructuredBuffer<float> d; float one() { return 1; } [numthreads(1, 1, 1)] void f() { d[0] = one(); }"
    assert not spvmod.load(source, language="slang", compiler_flags=["-O2"]).instructions(spvmod.Op.FunctionCall)
    with pytest.raises(spvmod.ToolError, match=r"(?s)slang cannot compile source.slang.*undefined identifier.*two"):
        spvmod.load(source.replace("= one", "= two"), language="slang")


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
