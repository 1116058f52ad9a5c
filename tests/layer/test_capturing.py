"""From a command of a program to a capture that replays, and giving a program another shader."""

import sys

import pytest
from layer.conftest import HEADER, HERE

from spvmod import passes, runtime

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("captures")]


@pytest.fixture
def run(scenes):
    """The commands are 1 to 200, an indirect dispatch, and twelve draws."""
    wanted = [f"--capture={number}" for number in ("failing", 4, 201, 202, 999)]
    return scenes("command_scenes.py short_range indirect draws", *wanted)


def test_the_first_dispatch_that_fails_has_the_buffers_of_its_moment(run):
    assert run.report["captures"] == ["captures/4", "captures/137", "captures/201"]
    result = runtime.replay(run.folder / "captures/137", passes=[passes.CheckBounds()])
    assert [(item.kind, item.count, item.resource.name) for item in result.findings] == [
        ("buffer-bounds", 4, "weights")
    ]
    assert result.buffers[0, 1].view("float32")[:3].tolist() == [6, 12, 18]
    assert "to run it again: spvmod replay captures/137 -p check-bounds" in run.text


def test_an_indirect_dispatch_has_the_counts_that_the_device_read(run):
    result = runtime.replay(run.folder / "captures/201", passes=[passes.CheckBounds()])
    assert [item.count for item in result.findings] == [64]


def test_what_was_not_captured_makes_the_run_incomplete(run):
    assert run.report["warnings"] == [
        "command 202 was not captured: it is a vkCmdDraw, and only dispatches can be captured yet",
        "command 999 was not captured: it never ran to its end",
    ]


def test_images_overlapping_bindings_and_pointers(scenes):
    chosen = "ok_image_painted bindings_overlap pointers_collide freed_and_replaced"
    run = scenes(
        f"memory_scenes.py {chosen}", *(f"--capture={number}" for number in range(1, 6)), VK_LAYER_VALIDATE_SYNC="1"
    )
    painting, measuring, overlap, pointers, freed = (run.folder / path for path in run.report["captures"])
    for capture in painting, measuring:
        runtime.replay(capture).assert_matches()
    assert runtime.replay(measuring).buffers[0, 1].view("float32")[:3].tolist() == [2, 4, 6]
    for capture, kind in (overlap, "buffer-race"), (pointers, "buffer-race"), (freed, "device-address"):
        assert {item.kind for item in runtime.replay(capture, passes=[passes.Sanitize()]).report.errors} == {kind}


@pytest.mark.parametrize("program", ["wgpu_program.py", "slangpy_program.py"])
def test_a_dispatch_of_a_real_program_replays_to_the_same_bytes(plain, program):
    run = plain([f"--capture={number}" for number in (1, 2)], [sys.executable, HERE / program])
    assert run.report["captures"]
    for path in run.report["captures"]:
        runtime.replay(plain.folder / path).assert_matches()


def test_a_module_is_replaced_by_a_source_that_fits_its_layout(plain, host):
    first, second = (plain.shader(f"words[0] = words[index] + {number};") for number in (1, 2))
    (plain.folder / "fixed.comp").write_text(HEADER + "void main() { words[0] = words[min(index, 15)]; }")
    (plain.folder / "other.comp").write_text(
        HEADER.replace("binding = 0", "binding = 5") + "void main() { words[0] = 1; }"
    )
    options = [
        f"--replace={first.hash[:6]}=fixed.comp",
        f"--replace={second.hash}=other.comp",
        "--replace=ffffffff=fixed.comp",
    ]
    run = plain(options, [host, "device", "index=16", f"module={first}", "run", f"inline={second}", "run"])
    assert (run.results, run.counts) == ([115, 2], {(second.hash, "buffer-bounds"): 1})
    assert [item["replaces"] for item in run.report["modules"] if item["in_pipeline"]] == [first.hash, None]
    refused, unused = run.report["warnings"]
    assert "it was not replaced" in refused and "at 0.5" in refused and "nothing was replaced for ffffffff" in unused


def test_a_read_of_undefined_memory_replays(scenes):
    run = scenes(
        "memory_scenes.py tail_unwritten image_partly_painted",
        "-p",
        "check-uninitialized",
        "--capture=2",
        "--capture=4",
    )
    for path in run.report["captures"]:
        result = runtime.replay(run.folder / path, passes=[passes.CheckUninitialized()])
        assert [(item.kind, item.count) for item in result.findings] == [("uninitialized-read", 64)]
    assert len(run.report["captures"]) == 2
