"""What differs on Windows. Each test holds on the other systems too."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA, command, sample

import spvmod
from spvmod.cli.main import main
from spvmod.toolchain.c_compiler import find_c_compiler

SAXPY, MATMUL = DATA / "kernels/saxpy.spv", DATA / "kernels/matmul.spv"
IS_WINDOWS = sys.platform == "win32"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_names_that_differ_only_in_case_never_end_up_as_one_file(capsys):
    for path, source in ("a/Blur.spv", SAXPY), ("b/blur.spv", MATMUL):
        Path(path).parent.mkdir()
        shutil.copy(source, path)
    status = main(["rewrite", "a/Blur.spv", "b/blur.spv", "-o", "out"])
    if Path("a/blur.spv").exists():
        assert (status, "would both be written" in capsys.readouterr().err, Path("out").exists()) == (2, True, False)
    else:
        assert (status, sorted(os.listdir("out"))) == (0, ["Blur.spv", "blur.spv"])


def test_the_null_device_takes_several_inputs(capsys):
    assert main(["rewrite", str(SAXPY), str(MATMUL), "-p", "coverage", "-o", "NUL" if IS_WINDOWS else os.devnull]) == 0
    assert (capsys.readouterr().out, os.listdir()) == ("2 passed, 0 failed\n", [])


def test_a_pattern_that_no_shell_expanded_finds_its_files(capsys):
    os.mkdir("[new]")
    shutil.copy(SAXPY, "[new]/a.spv")
    assert main(["reflect", "--json", "[new]/*.spv"]) == 0
    assert list(map(Path, json.loads(capsys.readouterr().out))) == [Path("[new]/a.spv")]
    assert (main(["reflect", "?.frag"]), capsys.readouterr().err) == (1, "spvmod: error: no file matches ?.frag\n")


def test_redirected_output_is_utf_8():
    module = sample("kernels/saxpy")
    module.entry_point().name = "重み"
    module.save("a.spv")
    assert "Entry point 重み" in command("reflect", "a.spv", encoding="utf-8").stdout


def test_a_reader_that_goes_away_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = command("reflect", "--json", SAXPY, capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


def test_a_compiler_s_path_keeps_its_folders(monkeypatch):
    monkeypatch.setenv("SPVMOD_CC", f'"{Path("my tools/bin/cc")}" -g')
    assert list(map(Path, find_c_compiler())) == [Path("my tools/bin/cc"), Path("-g")]


def test_a_file_that_is_open_elsewhere_is_replaced_or_the_cause_is_named():
    shutil.copy(SAXPY, "a.spv")
    with open("a.spv", "rb"):
        if IS_WINDOWS:
            with pytest.raises(spvmod.FileError, match="another program has it open"):
                sample("kernels/matmul").save("a.spv")
        else:
            sample("kernels/matmul").save("a.spv")
    assert Path("a.spv").read_bytes() == (SAXPY if IS_WINDOWS else MATMUL).read_bytes()
