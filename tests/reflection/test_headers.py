"""Headers for C and C++, judged by real compilers."""

import shutil
import struct
import subprocess

import pytest
from support import DATA, OUTSIDE, SAMPLES, glsl

import spvmod
from spvmod.cli.main import main
from spvmod.reflection import c_header

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wpadded", "-Wshadow", "-Werror")
DIALECTS = (("cc", "c", "c99"), ("cc", "c", "gnu11"), ("c++", "c++", "c++11"), ("c++", "c++", "gnu++20"))


def check_compiles(text, dialects=DIALECTS):
    for compiler, language, standard in dialects:
        arguments = [compiler, "-x", language, f"-std={standard}", *STRICT, "-fsyntax-only", "-"]
        result = subprocess.run(
            arguments, input=f"{text}\nint main(void) {{ return 0; }}", capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr[:3000]


@pytest.mark.slow
def test_every_sample_has_a_header_that_compiles():
    reflections = [spvmod.reflect(spvmod.load(path)) for path in (*SAMPLES, *OUTSIDE)]
    headers = [c_header(reflection, f"m{at}") for at, reflection in enumerate(reflections)]
    check_compiles("".join(headers), DIALECTS[1:3])
    for reflection, header in zip(reflections, headers, strict=True):
        assert header.count("_BINDING ") == len(reflection.bindings)
        for member in (member for item in reflection.bindings for member in item.members if member.size):
            assert f") == {member.offset});" in header


def test_a_program_fills_the_bytes_that_the_shader_reads(tmp_path):
    module = glsl("""
        #extension GL_EXT_scalar_block_layout : require
        struct Light { vec3 color; }; struct Wide { double d; float f; };
        layout(set = 2, binding = 5) uniform Scene {
            float gain; mat3 turn; float weights[2]; Light lights[2][2]; layout(row_major) mat2x3 rows;
        } scene;
        layout(binding = 0, scalar) buffer Packed { Wide wide; int after; vec3 points[]; } packed_data;
        layout(push_constant) uniform Push { layout(offset = 16) uint count; };
        layout(constant_id = 7) const int TAPS = 3;
        layout(local_size_x = 8, local_size_y_id = 1) in;
        void main() {}""")
    (tmp_path / "blur.h").write_text(header := c_header(module, "blur"))
    check_compiles(header + header)
    (tmp_path / "main.c").write_text("""#include "blur.h"
        #include <stdio.h>
        static blur_Scene scene;
        static blur_Packed data;
        int main(void) {
            scene.turn[2][1] = 1; scene.weights[1].value = 2; scene.lights[1][0].color[2] = 3; scene.rows[2][1] = 4;
            data.wide.f = 5; data.after = 6;
            int numbers[] = {BLUR_SCENE_SET, BLUR_SCENE_BINDING, BLUR_TAPS_SPEC_ID, BLUR_LOCAL_SIZE_X,
                BLUR_LOCAL_SIZE_Y_SPEC_ID, BLUR_PUSH_CONSTANT_OFFSET, BLUR_PUSH_CONSTANT_SIZE, sizeof(blur_Push),
                BLUR_PACKED_POINTS_OFFSET, BLUR_PACKED_POINTS_STRIDE, sizeof(blur_Packed_points_element)};
            fwrite(numbers, sizeof numbers, 1, stdout); fwrite(&data, sizeof data, 1, stdout);
            fwrite(&scene, sizeof scene, 1, stdout);
        }""")
    subprocess.run(["cc", "main.c", "-o", "main"], cwd=tmp_path, check=True)
    output = subprocess.run([tmp_path / "main"], capture_output=True, check=True).stdout
    reflection = spvmod.reflect(module)
    packed, scene = reflection.binding("packed_data").layout, reflection.binding("scene").layout
    assert struct.unpack_from("11i", output) == (2, 5, 7, 8, 1, 16, 4, 20, packed.offset_of("points"), 12, 12)
    assert struct.unpack_from("i", output, 44 + packed.offset_of("after")) == (6,)
    start = 44 + packed.size
    paths = ("turn[2][1]", "weights[1]", "lights[1][0].color[2]", "rows[1][2]")
    assert [struct.unpack_from("f", output, start + scene.offset_of(path))[0] for path in paths] == [1, 2, 3, 4]
    assert len(output) == start + scene.size


NAMES = [
    *(
        "class",
        "int",
        "NULL",
        "linux",
        "uint32_t",
        "INT8_MAX",
        "offsetof",
        "__LINE__",
        "_Bool",
        "_pad0",
        "2d",
        "",
        "größe",
    ),
    *("same", "same", "same_2", "a.b", "a_b", "x_S", "X_SPVMOD_H", "SPVMOD_STATIC_ASSERT", "*/ int injected; /*"),
    *("end\\", "??/", "new\nline", '"quoted"'),
]


def test_any_name_becomes_a_safe_identifier():
    members = " ".join(f"float m{at};" for at in range(len(NAMES)))
    buffers = " ".join(f"layout(binding = {at}) buffer B{at} {{ S s; S rest[]; }} b{at};" for at in range(len(NAMES)))
    module = glsl(f"struct S {{ {members} }}; {buffers} void main() {{}}")
    module.entry_points[0].set_operand("name", "*/ #error")
    for at, binding in enumerate(spvmod.reflect(module).bindings):
        binding.variable.name = binding.layout.declaration.name = NAMES[at]
        binding.members[0].declaration.set_member_name(at, NAMES[at])
    for prefix in ("x", "3 d.vert", "int"):
        header = c_header(module, prefix)
        assert header.isascii() and header.count("    float ") == len(NAMES)
        check_compiles(header + "\ntypedef float injected;", DIALECTS if prefix == "x" else DIALECTS[2:3])


def test_members_that_start_in_anothers_padding():
    module = glsl("layout(binding = 0) uniform U { float a[2]; float b; mat3 m; float c; }; void main() {}")
    block = spvmod.reflect(module).bindings[0].layout.declaration
    for member, offset in ((1, 20), (3, 92)):  # as DXC's -fvk-use-dx-layout places them
        block.decorate(spvmod.Decoration.Offset, offset, member=member)
    header = c_header(module)
    check_compiles(header, DIALECTS[1:2])
    assert "float a[5];" in header and "float m[11];" in header
    assert "offsetof(shader_U, b) == 20" in header and "offsetof(shader_U, c) == 92" in header


@pytest.mark.parametrize("names", [["blur.vert.spv"], ["a-b.spv", "a_b.spv", "A_B.spv"]])
def test_the_command_takes_each_prefix_from_the_files_name(names, tmp_path, capsys):
    for name in names:
        shutil.copy(DATA / "kernels/saxpy.spv", tmp_path / name)
    assert main(["reflect", "--header", str(tmp_path if len(names) > 1 else tmp_path / names[0])]) == 0
    text = capsys.readouterr().out
    guards = {line for line in text.splitlines() if line.startswith("#ifndef") and line.endswith("_H")}
    assert len(guards) == len(names) and (len(names) > 1 or guards == {"#ifndef BLUR_VERT_SPVMOD_H"})
    check_compiles(text, DIALECTS[1:2])
