"""Shaders as people have them: source with macros and includes, other languages, and files that were rewritten."""

import json

import numpy
import pytest
from support import command

import spvmod
from spvmod.runtime.execute import shaders

KERNEL = """#version 460
#include "step.glsl"
layout(binding = 0) buffer Data { TYPE v; };
void main() { v += STEP; }
"""
HLSL = """
struct Varying { float4 position : SV_Position; float shade : SHADE; };
Varying vs(float2 corner : POSITION) { Varying o; o.position = float4(corner, 0, 1); o.shade = SHADE_OF_ALL; return o; }
float4 ps(Varying v) : SV_Target { return v.shade; }
"""
VERTEX = """#version 460
layout(binding = 0) readonly buffer Shades { float v[]; } shades;
layout(location = 0) out float shade;
void main() {
    gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0, 1);
    shade = shades.v[1];
}
"""
FRAGMENT = """#version 460
layout(binding = 1) readonly buffer Gains { float v[]; } gains;
layout(location = 0) in float shade;
layout(location = 0) out vec4 color;
void main() { color = vec4(shade * gains.v[1]); }
"""


def test_macros_and_includes_and_an_edit_to_an_included_file(device, tmp_path):
    (tmp_path / "inc").mkdir()
    (path := tmp_path / "add.comp").write_text(KERNEL)
    for step in (2, 3):
        (tmp_path / "inc/step.glsl").write_text(f"#define STEP {step}\n")
        result = device.dispatch(path, defines={"TYPE": "uint"}, include_dirs=[tmp_path / "inc"], buffers={"v": 1})
        assert result.buffers["v"] == 1 + step
    output = command("run", path, "-DTYPE=float", "-I", tmp_path / "inc", "-b", "v=0.5", "--json").stdout
    assert json.loads(output)["buffers"]["v"]["values"] == [3.5]


def test_source_text_is_compiled_once_for_each_set_of_macros(device, monkeypatch):
    text = KERNEL.replace('#include "step.glsl"', "").replace("TYPE", "int")
    assert [device.dispatch(text, defines={"STEP": step}, buffers={"v": 0}).buffers["v"] for step in (1, 2)] == [1, 2]
    monkeypatch.setattr(shaders, "load_data", None)
    assert device.dispatch(text, defines={"STEP": 1}, buffers={"v": 5}).buffers["v"] == 6


def test_one_hlsl_file_serves_two_stages(device, tmp_path):
    (path := tmp_path / "both.hlsl").write_text(HLSL)
    result = device.draw(
        path,
        vertex=path,
        entry={"vertex": "vs", "fragment": "ps"},
        defines={"SHADE_OF_ALL": 3},
        vertices={0: [[-1, -1], [3, -1], [-1, 3]]},
        size=(2, 2),
    )
    assert (result.color == 3).all()


def test_stages_that_do_not_fit_are_refused(device):
    with pytest.raises(spvmod.UsageError, match=r"the stages do not fit together: .*shade"):
        device.draw(FRAGMENT.replace("location = 0) in", "location = 1) in"), vertex=VERTEX, size=(1, 1))


@pytest.mark.slow
def test_files_that_were_rewritten_as_a_set_run_with_their_manifest(device, tmp_path):
    (tmp_path / "a.vert").write_text(VERTEX)
    (tmp_path / "a.frag").write_text(FRAGMENT)
    options = {"size": (2, 1), "buffers": {"shades": numpy.ones(1, "float32"), "gains": numpy.ones(1, "float32")}}
    for folder, flags in (("set", ["--share-records"]), ("apart", [])):
        done = command("rewrite", "a.vert", "a.frag", "-o", f"{folder}/", "-p", "check-bounds", *flags, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    result = device.draw(tmp_path / "set/a.frag.spv", vertex=tmp_path / "set/a.vert.spv", **options)
    assert sorted(item.invocation.stage for item in result.findings) == ["fragment", "vertex"]
    with pytest.raises(spvmod.UsageError, match="the stages were instrumented separately"):
        device.draw(tmp_path / "apart/a.frag.spv", vertex=tmp_path / "apart/a.vert.spv", **options)
