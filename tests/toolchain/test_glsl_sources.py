"""GLSL as a build has it: with macros, included files and no wrapper, as a file or a string."""

import json

import pytest
from support import DATA, command

import spvmod
from spvmod.cli.main import main

# Built the way llama.cpp's kernels are: glslc's #include without the extension, and types that come from -D.
KERNEL = """#version 450
#extension GL_EXT_shader_16bit_storage : require
#include "parts/head.glsl"
#include <limits.glsl>
layout(local_size_x = THREADS) in;
void main() {
    [[unroll]] for (uint i = 0; i < 2; i++) result[i] = TO_RESULT(data[i]);
#ifdef SECOND
    result[2] = 1.0;
#endif
}
"""
FILES = {
    "kernel.comp": KERNEL,
    "parts/head.glsl": '#include "buffers.glsl"\n#extension GL_EXT_control_flow_attributes : require\n',
    "parts/buffers.glsl": """layout(binding = 0) readonly buffer A { A_TYPE data[]; };
        layout(binding = 1) buffer D { float result[]; };""",
    "common/limits.glsl": "const uint THREADS = 2 * WIDTH;",
}
DEFINES = {"A_TYPE": "float16_t", "WIDTH": 16, "TO_RESULT(x)": "float(x) * 2"}
FLAGS = ["-DA_TYPE=float16_t", "-D", "WIDTH=16", "-DTO_RESULT(x)=float(x) * 2", "-I", "common"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def facts(module):
    entry = spvmod.reflect(module).entry_point()
    return entry.local_size[0], entry.binding((0, 0)).runtime_stride, 2 in entry.binding((0, 1)).word_offsets


def test_a_file_and_a_string_take_macros_and_includes():
    for source in ("kernel.comp", KERNEL):
        assert facts(spvmod.load(source, defines=DEFINES, include_dirs=["common"])) == (32, 2, False)
    second = spvmod.load("kernel.comp", defines=DEFINES | {"SECOND": None}, include_dirs=["common"])
    assert facts(second) == (32, 2, True)
    second.validate()


def test_lines_lead_to_the_file_that_they_are_in(project):
    (project / "helper.glsl").write_text("\n\nfloat twice(float x) { return x * 2; }")
    module = spvmod.load('#version 450\n#include "helper.glsl"\nvoid main() { float y = twice(1) + 3; }')
    places = [spvmod.source_location(item) for item in module.instructions(spvmod.Op.FMul, spvmod.Op.FAdd)]
    assert {(place.file.rpartition("/")[2], place.line) for place in places} == {("helper.glsl", 3), ("source.comp", 3)}


def test_a_string_gives_the_same_bytes_every_time():
    assert spvmod.load("void main() {}").to_bytes() == spvmod.load("void main() {}").to_bytes()


def test_a_file_as_windows_saves_it_gives_the_same_reflection(project):
    (project / "saved.comp").write_bytes(b"\xef\xbb\xbf" + KERNEL.replace("\n", "\r\n").encode())
    assert facts(spvmod.load("saved.comp", defines=DEFINES, include_dirs=["common"])) == (32, 2, False)


@pytest.mark.parametrize("name", ["a.comp", "a.hlsl", "a.slang", "a.spvasm", "a"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_a_source_in_a_wide_encoding_is_named(project, name, encoding):
    (project / name).write_text(KERNEL, encoding=encoding)
    with pytest.raises(spvmod.MalformedModuleError, match=f"text in {encoding[:6].upper()}; save .* as UTF-8"):
        spvmod.load(name)


def test_linked_code_in_utf_16_is_named(project):
    (project / "wide.glsl").write_text("float twice(float x) { return 2 * x; }", encoding="utf-16")
    with pytest.raises(spvmod.MalformedModuleError, match="text in UTF-16"):
        spvmod.link(spvmod.load("void main() {}"), "wide.glsl")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_encoding_of_an_included_file_is_named(project, encoding):
    (project / "marked.glsl").write_text("const int A = 1;", encoding=encoding)
    with pytest.raises(spvmod.ToolError, match=r"(?s)marked.glsl:1.*UTF-16 or has a byte-order mark"):
        spvmod.load('#include "marked.glsl"\nvoid main() {}')


COLOR = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"


@pytest.mark.parametrize(
    ("name", "text", "given", "stage"),
    [
        ("a.vert", COLOR, "fragment", "vertex"),
        ("a.frag.glsl", "void main() {}", None, "fragment"),
        ("a.glsl", "#pragma shader_stage(vertex)\nvoid main() {}", "fragment", "vertex"),
        ("a.glsl", "// #pragma shader_stage(vertex)\nvoid main() {}", None, "compute"),
        ("a.glsl", COLOR, "vert", "vertex"),
        ("a.fs", COLOR, None, "fragment"),
        ("a.txt", "layout(location = 0) out vec4 c; void main() { gl_Position = c = vec4(1); }", None, "vertex"),
    ],
)
def test_the_stage_comes_from_the_source_then_the_caller_then_a_guess(project, name, text, given, stage):
    (project / name).write_text(f"#version 450\n{text}")
    assert spvmod.load(name, stage=given).entry_points[0].stage == stage


def test_the_contents_decide_over_the_suffix(project):
    binary = (DATA / "kernels/saxpy.spv").read_bytes()
    (project / "compiled.comp").write_bytes(binary)
    assert spvmod.load("compiled.comp").to_bytes() == binary
    assert spvmod.load(b"void main() {}", language="glsl").entry_points[0].stage == "compute"


def test_the_target_sets_the_version():
    versions = [
        spvmod.load("void main() {}", target_env=name).version for name in (None, "vulkan1.1spv1.4", "vulkan1.3")
    ]
    assert versions == [(1, 5), (1, 4), (1, 6)]


@pytest.mark.parametrize(
    ("source", "options", "error", "cause"),
    [
        ("kernel.comp", {"defines": DEFINES}, spvmod.ToolError, r"(?s)compile kernel.comp.*kernel.comp:4.*limits.glsl"),
        (
            "void main() { x = 1; }",
            {},
            spvmod.ToolError,
            r":1: 'x' .*\n.*terminated\nIt was taken for a compute shader",
        ),
        ("void main() {}", {"stage": "pixels"}, spvmod.UsageError, "the stages are vertex, "),
        ("void main() {}", {"defines": ["A"]}, spvmod.UsageError, "values by name"),
        ("void main() {}", {"defines": {"": 1}}, spvmod.UsageError, "name of a macro"),
        ("void main() {}", {"include_dirs": "common"}, spvmod.UsageError, "takes a list"),
        ("void main() {}", {"target_env": "opengl4.5"}, spvmod.UsageError, "such as vulkan1.3"),
        ("void main() {}", {"compiler": "dxc"}, spvmod.UsageError, "GLSL is compiled by glslang"),
        (DATA / "kernels/saxpy.spv", {"defines": {"A": 1}}, spvmod.UsageError, "SPIR-V already"),
    ],
)
def test_a_failure_names_its_cause(source, options, error, cause):
    with pytest.raises(error, match=cause):
        spvmod.load(source, **options)


def test_linked_code_can_include_files(project):
    (project / "parts/scale.glsl").write_text("const float SCALE = 7.0;")
    (project / "parts/helper.frag").write_text('#include "scale.glsl"\nfloat scaled(float x) { return SCALE * x; }')
    module = spvmod.load("void main() {}")
    function = spvmod.link(module, "parts/helper.frag")
    assert 7.0 in [
        item.value
        for item in next(iter(function.instructions(spvmod.Op.FMul))).references
        if item.opcode == spvmod.Op.Constant
    ]


def test_the_commands_take_sources_among_modules(capsys):
    assert main(["validate", "kernel.comp", *FLAGS]) == 0
    capsys.readouterr()
    result = command("reflect", "--json", "-", DATA / "kernels/saxpy.spv", *FLAGS, input=KERNEL)
    assert json.loads(result.stdout)["-"]["entry_points"][0]["local_size"] == [32, 1, 1]
    assert main(["reflect", str(DATA / "kernels/saxpy.spv"), "-DA"]) == 2


def test_rewrite_compiles_for_its_target_and_leaves_the_source(project):
    assert main(["rewrite", "kernel.comp", "-o", ".", "-p", "check-bounds", "--target-env", "vulkan1.1", *FLAGS]) == 0
    assert spvmod.load("kernel.comp.spv").version == (1, 3)
    assert (project / "kernel.comp").read_text() == KERNEL


def test_rewrite_does_not_put_the_binary_in_place_of_its_source(project, capsys):
    assert main(["rewrite", "kernel.comp", "-o", "./kernel.comp", *FLAGS]) == 2
    assert "would replace the input kernel.comp" in capsys.readouterr().err
    assert (project / "kernel.comp").read_text() == KERNEL
