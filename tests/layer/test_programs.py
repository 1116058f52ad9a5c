import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
PROGRAM = [sys.executable, Path(__file__).with_name("wgpu_program.py")]


def test_a_correct_program_is_clean_and_computes_what_it_does_unchecked(plain):
    checked = plain(["-p", "check-bounds", "-p", "check-arithmetic", "--strict"], PROGRAM)
    unchecked = plain(["--entry", "nothing"], PROGRAM)
    assert (checked.status, checked.report["findings"], checked.report["warnings"]) == (0, [], [])
    assert checked.output == unchecked.output and "filtered 32767.5\n" in checked.output
    assert checked.text.endswith("spvmod: no findings\n")
    assert unchecked.status == 1 and "nothing was checked: no module was chosen" in unchecked.text
    entry_points = {entry["name"] for module in checked.report["modules"] for entry in module["entry_points"]}
    assert entry_points >= {"blur", "corner", "shade"}


def test_overruns_that_robust_access_hides_are_found_in_compute_and_graphics(plain):
    run = plain([], [*PROGRAM, "faulty"])
    found = {item["invocation"]["stage"]: item for item in run.report["findings"]}
    assert run.status == 1
    assert {stage: (item["kind"], item["count"]) for stage, item in found.items()} == {
        "compute": ("buffer-bounds", 1),
        "vertex": ("buffer-bounds", 1),
        "fragment": ("buffer-bounds", 8),
    }
    assert found["compute"]["invocation"]["coordinates"]["GlobalInvocationId.x"] == 255
    assert [found[stage]["command"]["name"] for stage in ("compute", "fragment")] == ["vkCmdDispatch", "vkCmdDraw"]
    # naga writes no lines, so the report shows the instruction among its neighbours.
    assert " = OpLoad " in found["compute"]["instruction"]
    assert f"    > | {found['compute']['instruction']}\n      | " in run.text
    assert run.text.endswith("spvmod: 3 errors\n")


def test_slangpy_is_followed_from_command_to_command(plain):
    run = plain(["-p", "sanitize"], [sys.executable, Path(__file__).with_name("slangpy_program.py"), "faulty"])
    (finding,) = run.report["findings"]
    assert (finding["kind"], finding["command"]["number"], finding["resource"]["size"]) == ("buffer-bounds", 2, 256)
    assert (run.output, run.report["warnings"]) == ("sum 4032.0\n", [])
