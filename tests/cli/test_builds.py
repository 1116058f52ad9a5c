"""spvmod as a step of a build: depfiles, time stamps, and the examples under the real CMake, Ninja and Make."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import DATA, ROOT, command

import spvmod
from spvmod.cli.main import main

LONG_AGO = 1_000_000_000


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/shader_build", tmp_path / "my project"))


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def started(*words):
    result = subprocess.run(words, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def inputs_in(depfile):
    head, *inputs = Path(depfile).read_text().replace(" \\\n  ", "\0").partition("\n")[0].split("\0")
    return head, inputs


def test_a_depfile_lists_sources_includes_and_all_that_a_pass_reads():
    files = {
        "own.py": "import spvmod, helper\ndef add(module):\n    open('weights.txt')\n    spvmod.link(module, 'f.glsl')",
        "helper.py": "",
        "weights.txt": "",
        "f.glsl": '#include "odd #$.glsl"\nfloat f() { return K; }',
        "odd #$.glsl": "#define K 1",
        "shaders/other.comp": "#version 460\nvoid main() {}",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    sources = ["shaders/blur.comp", "shaders/other.comp"]
    for _ in range(2):  # the second time, Python reads its compiled files, and the outputs are there to compare with
        result = command("rewrite", *sources, "-DWIDTH=1", "-o", "out", "-p", "own.py:add", "--depfile", "all.d")
        assert result.returncode == 0, result.stderr
        assert inputs_in("all.d") == (
            "out/blur.comp.spv out/other.comp.spv:",
            ["f.glsl", "helper.py", r"odd\ \#$$.glsl", "own.py", *sources, "shaders/settings.glsl", "weights.txt"],
        )


def test_reflect_writes_what_it_would_print_and_only_if_all_is_well(capsys):
    arguments = ["reflect", "shaders/blur.comp", "-DWIDTH=8", "--header"]
    for target in [], ["--depfile-target", "blur.h"]:
        assert main([*arguments, "-o", "blur.h", "--depfile", "blur.d", *target]) == 0
    assert inputs_in("blur.d") == ("blur.h:", ["shaders/blur.comp", "shaders/settings.glsl"])
    assert (capsys.readouterr().out, main(arguments)) == ("", 0)
    header = capsys.readouterr().out
    edit("shaders/settings.glsl", "float", "flaot")
    assert main([*arguments, "-o", "blur.h"]) == 1
    assert Path("blur.h").read_text() == header


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["reflect", "main.c", "--depfile", "a.d"], "needs a file for -o"),
        (["rewrite", "main.c", "-o", os.devnull, "--depfile", "a.d"], "needs a file for -o"),
        (["reflect", "main.c", "-o", "./main.c"], "would replace the input main.c"),
        (["reflect", "main.c", "-o", "a", "--depfile", "a"], "two outputs"),
    ],
)
def test_outputs_that_cannot_be_meant_are_refused(arguments, cause, capsys):
    assert (main(arguments), cause in capsys.readouterr().err) == (2, True)


def test_an_output_that_has_not_changed_keeps_its_time_stamp():
    def times(*passes):
        assert main(["rewrite", str(DATA / "kernels/saxpy.spv"), "-o", "out/", *passes]) == 0
        found = [path.stat().st_mtime == LONG_AGO for path in sorted(Path("out").iterdir())]
        for path in Path("out").iterdir():
            os.utime(path, (LONG_AGO, LONG_AGO))
        return found

    assert [times("-pcoverage"), times("-pcoverage"), times("-pcheck-bounds")] == [[False] * 2, [True] * 2, [False] * 2]


@pytest.mark.slow
def test_ninja_rebuilds_only_what_an_edit_changes():
    def steps():
        return [line.split()[3] for line in started("ninja").splitlines() if line.startswith("[")]

    assert (steps(), steps()) == (["shader", "header"], [])
    edit("shaders/settings.glsl", "0.5", "0.25")
    assert (steps(), steps()) == (["shader", "header"], [])
    assert 0.25 in [item.value for item in spvmod.load("out/blur.comp.spv").instructions(spvmod.Op.Constant)]
    edit("exact.py", "A pass", "The pass")
    assert (steps(), steps()) == (["shader"], [])


@pytest.mark.slow
@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake_rebuilds_only_what_an_edit_changes(generator):
    def steps():
        output = started("cmake", "--build", "made")
        return [name for name in ("the shader", "C object") if f"Building {name}" in output]

    started("cmake", "-B", "made", "-G", generator)
    assert (steps(), steps()) == (["the shader", "C object"], [])
    edit("shaders/settings.glsl", "0.5", "0.25")  # the header stays as it is
    assert (steps(), steps()) == (["the shader"], [])
    edit("shaders/settings.glsl", "float weight;", "float weight, bias;")
    assert (steps(), steps()) == (["the shader", "C object"], [])
    assert started("made/blur") == "64 invocations, 8 bytes of push constants\n"
