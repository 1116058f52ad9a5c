"""`spvmod reflect`, as a user runs it."""

import json
import re
import shutil

import pytest
from support import DATA, SAMPLES, command, sample

import spvmod
from spvmod.cli.main import main
from spvmod.cli.output import reflect_tables
from spvmod.reflection.model.result import module_parts

CASES = DATA / "cases"


def printed(capsys, *arguments, status=0):
    assert main(["reflect", *map(str, arguments)]) == status
    return capsys.readouterr()


def tables(module, width=None):
    return reflect_tables.rendered(module_parts("shader", spvmod.reflect(module)), width)


def test_json_is_to_dict(capsys):
    found = json.loads(printed(capsys, "--json", CASES / "spec-op-array-length.spv", "--spec", "4=0x5").out)
    assert found == spvmod.reflect(sample("cases/spec-op-array-length"), {4: 5}).to_dict()


def test_standard_input():
    result = command("reflect", "--json", "-", input=(CASES / "mesh-stage.spv").read_bytes(), text=False)
    assert json.loads(result.stdout)["entry_points"][0]["stage"] == "mesh"


def test_a_bad_file_does_not_stop_a_folder(tmp_path):
    for name in ("mesh-stage", "big-endian"):
        shutil.copy(CASES / f"{name}.spv", tmp_path)
    (tmp_path / "a.spv").write_bytes(b"")
    result = command("reflect", "--json", tmp_path)
    assert list(json.loads(result.stdout)) == [str(tmp_path / "big-endian.spv"), str(tmp_path / "mesh-stage.spv")]
    assert (result.returncode, "a.spv: error" in result.stderr) == (1, True)


def test_choosing_entry_points(capsys):
    path = CASES / "multi-entry-resources.spv"
    found = json.loads(printed(capsys, path, "--json", "--entry", "fill", "--stage", "vertex").out)
    assert [(entry["name"], entry["stage"]) for entry in found["entry_points"]] == [("fill", "vertex")]
    assert "scale (compute)" in printed(capsys, path, "--entry", "nope", status=1).err


@pytest.mark.parametrize("value", ["4", "TAPS=1", "4=many", "4=0.5"])
def test_a_wrong_specialization_value_is_a_wrong_call(value):
    assert command("reflect", CASES / "spec-op-array-length.spv", "--spec", value).returncode == 2


def test_pipeline_layout(capsys):
    paths = CASES / "hlsl-matrix-flip.spv", CASES / "push-constant-offset.spv"
    layout = json.loads(printed(capsys, "--pipeline-layout", "--json", *paths).out)
    assert layout["push_constant_ranges"] == [{"offset": 64, "size": 28, "stages": ["fragment"], "stage_flags": 16}]
    assert re.search(r"0 +0 +uniform_buffer +1 +vertex +0x1 +View", printed(capsys, "--pipeline-layout", *paths).out)
    assert "set 0, binding 0" in printed(capsys, "--pipeline-layout", paths[0], CASES / "mesh-stage.spv", status=1).err


def test_tables_show_padding_unused_members_and_maps():
    text = tables(sample("cases/storage-block-size"))
    assert re.search(r"0 +4 +lo +int32 +unused\n +4 +4 +hi +int32\n +8 +8 +\(padding\)\n +96 +16 +total", text)
    assert "0 R...rrr.rrr 44+ (4 bytes each)\n    read 0..4, 16..28 + 16k" in text


@pytest.mark.slow
def test_every_sample_fits_a_terminal():
    for path in SAMPLES[::3]:
        text = re.sub("\x1b\\[[0-9;]*m", "", tables(spvmod.load(path), 80))
        assert max(map(len, text.splitlines())) <= 80, path
        assert "…" not in text, path


def test_names_stay_plain_text():
    module = sample("cases/storage-block-size")
    for item in module.instructions(spvmod.Op.Name, spvmod.Op.MemberName, spvmod.Op.EntryPoint):
        item.name = f"[red]:smile:\x1b[2J\n{item.name}"
    text = tables(module)
    assert "\x1b" not in text
    assert r"[red]:smile:\x1b[2J\nfixedBuf" in text


def test_json_stays_valid_for_nan():
    module = sample("cases/spec-constant-widths")
    spvmod.reflect(module).spec_constants[5].constant.value = float("nan")
    found = json.loads(json.dumps(spvmod.reflect(module, {5: float("-inf")}).to_dict(), allow_nan=False))
    assert [found["spec_constants"][5][key] for key in ("default", "value")] == ["NaN", "-Infinity"]
