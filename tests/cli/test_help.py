"""What a new user sees first, and the slips that they make."""

import pytest
from support import DATA

import spvmod
from spvmod import passes
from spvmod.cli.main import COMMANDS, main


def test_no_arguments_list_the_commands(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    shown = capsys.readouterr().err
    assert all(name in shown for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_fits_a_narrow_terminal(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    lines = capsys.readouterr().out.partition("\n\n")[2].splitlines()
    assert 0 < max(map(len, lines)) <= 80


def test_the_list_of_passes_is_wrapped(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "90")
    assert main(["passes"]) == 0
    shown = capsys.readouterr().out
    assert max(map(len, shown.splitlines())) < 90
    assert "address-ranges=N how many buffers the host can register for device addresses" in " ".join(shown.split())


def test_report_finds_the_manifest_of_a_module_and_refuses_lcov_on_standard_output(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = spvmod.load(DATA / "kernels/saxpy.spv")
    module.apply(passes.CheckBounds())
    module.save("checked.spv")
    (tmp_path / "records.bin").write_bytes(spvmod.Manifest.load("checked.manifest.json").initial_contents())
    assert (main(["report", "checked.spv", "records.bin"]), capsys.readouterr().out) == (0, "no findings\n")
    assert main(["report", "checked.spv", "records.bin", "--lcov", "-"]) == 2
    assert not (tmp_path / "-").exists()
