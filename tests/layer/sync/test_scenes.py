"""Missing barriers under `exec`, on the real driver with the validation layer beneath."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from layer.sync import sequences

from spvmod.gpu.lavapipe import with_lavapipe

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("barrier scenes")]
PATH = {"PYTHONPATH": str(Path(__file__).parents[2])}
DISPATCH, SHADERS = "vkCmdDispatch", "a barrier from COMPUTE_SHADER (SHADER_WRITE) to COMPUTE_SHADER (SHADER_READ)"
AFTER_TRANSFER = "a barrier from TRANSFER (TRANSFER_WRITE) to COMPUTE_SHADER (SHADER_READ)"
BEFORE_LAYOUT = "COMPUTE_SHADER in the source of the dependency that changes the layout"
EXPECTED = {
    **dict.fromkeys(
        ["secondary", "atomics", "event", "fence", "semaphore", "many_buffers"], (DISPATCH, DISPATCH, {"byte": 0})
    ),
    "interleaved": (DISPATCH, DISPATCH, {"byte": 16, "needs": SHADERS}),
    "one_field": (DISPATCH, DISPATCH, {"byte": 4}),
    "branch_not_taken": (DISPATCH, DISPATCH, {"byte": 16}),
    "unused_component": (DISPATCH, DISPATCH, {"byte": 8}),
    "large_buffer": (DISPATCH, DISPATCH, {"byte": 28}),
    "write_after_read": (DISPATCH, "vkCmdFillBuffer", {"needs": "a barrier from COMPUTE_SHADER to TRANSFER"}),
    "barrier_range": (DISPATCH, DISPATCH, {"byte": 28}),
    "access_mask": (DISPATCH, DISPATCH, {"needs": SHADERS.replace("SHADER_READ", "UNIFORM_READ")}),
    "coherent": (DISPATCH, DISPATCH, {"needs": SHADERS}),
    "dynamic_offset": ("vkCmdFillBuffer", DISPATCH, {"byte": 64, "needs": AFTER_TRANSFER}),
    "indirect": (DISPATCH, "vkCmdDispatchIndirect", {"byte": 0}),
    "descriptor_array": ("vkCmdCopyBuffer", DISPATCH, {}),
    "pointers": (DISPATCH, "vkCmdCopyBuffer", {"byte": 60}),
    "aliased_buffers": ("vkCmdFillBuffer", DISPATCH, {}),
    "aliased_images": ("vkCmdClearColorImage", "vkCmdPipelineBarrier", {}),
    "submissions": (DISPATCH, DISPATCH, {"byte": 8}),
    "texels": (DISPATCH, DISPATCH, {"level": 0, "layer": 1}),
    "sampled": ("vkCmdClearColorImage", DISPATCH, {"level": 1, "layer": 2}),
    "upload": (DISPATCH, "vkCmdCopyBufferToImage2", {"layer": 1}),
    "transition": (DISPATCH, "vkCmdPipelineBarrier", {"needs": BEFORE_LAYOUT}),
    "wait_before_signal": (DISPATCH, DISPATCH, {"byte": 16}),
    "image_copies": ("vkCmdBlitImage", "vkCmdCopyImageToBuffer", {"level": 1, "layer": 0}),
    "timeline": (DISPATCH, DISPATCH, {"byte": 64}),
    "swapchain": ("vkCmdPipelineBarrier", "vkCmdClearColorImage", {}),
    "depth_again": ("vkCmdEndRenderPass", "vkCmdBeginRenderPass", {}),
    "draw": (DISPATCH, "vkCmdDraw", {}),
    "indexes": ("vkCmdFillBuffer", "vkCmdDrawIndexed", {"byte": 8}),
    "vertices": ("vkCmdFillBuffer", "vkCmdDraw", {"byte": 16}),
    "attachment": ("vkCmdEndRendering", DISPATCH, {}),
    "after_render_pass": ("vkCmdEndRenderPass", DISPATCH, {}),
    "before_render_pass": (DISPATCH, "vkCmdBeginRenderPass", {"needs": BEFORE_LAYOUT}),
}


@pytest.fixture
def run(scenes):
    return scenes("sync/scenes.py", "-p", "check-barriers", **PATH)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_fault_is_found_and_its_correct_twin_is_silent(run, name):
    assert run.found(f"ok {name}") == []
    (finding,) = run.found(name)
    earlier, later, values = EXPECTED[name]
    assert (finding["kind"], finding["severity"], finding["resource"]["name"]) == ("missing-barrier", "error", name)
    assert (finding["related"]["command"]["name"], finding["command"]["name"]) == (earlier, later)
    assert finding["values"].items() >= values.items()


def test_a_write_that_only_a_submission_may_make_visible_is_a_warning(run):
    assert run.found("ok wrong_mask_before_a_submission") == []
    (finding,) = run.found("wrong_mask_before_a_submission")
    assert (finding["kind"], finding["severity"], finding["values"]["needs"]) == ("missing-barrier", "warning", SHADERS)


def test_all_was_looked_at_and_each_fault_stands_on_its_line(run):
    assert (run.status, run.report["gaps"], len(run.report["findings"])) == (1, [], len(EXPECTED) + 1)
    assert run.found("one_field")[0]["source_text"].strip() == "b[2 * I + 1] = a[2 * I + 1]; }"
    assert (run.found("draw")[0]["count"], run.found("pointers")[0]["command"]["number"]) == (2, None)


def test_sanitize_has_the_check(scenes):
    run = scenes("sync/scenes.py unused_component pointers", "-p", "sanitize", "--stacks", **PATH)
    found = [(item["kind"], item["resource"]["name"]) for item in run.report["findings"]]
    assert found == [("missing-barrier", "pointers"), ("missing-barrier", "unused_component")]
    assert any("ffi" in call for call in run.found("pointers")[0]["command"]["stack"])


def test_a_command_that_is_not_followed_gets_a_note(scenes):
    run = scenes("sync/scenes.py condition", "-p", "check-barriers", **PATH)
    assert (run.status, run.report["findings"]) == (0, [])
    assert "missing barriers are not looked for at vkCmdBeginConditionalRenderingEXT" in run.text


def hazards(seed):
    return sequences.hazards(sequences.playable(seed))


def test_generated_sequences_have_the_hazards_of_the_model(scenes):
    """Findings of one line are added up, so what can be compared is how many commands of each name are at fault."""
    seeds, expected = range(80), Counter()
    for seed in seeds:
        for later in (sequences.playable(seed)[at] for at in {second for _, second in hazards(seed)}):
            expected[
                DISPATCH if later.stage == "COMPUTE" else "vkCmdCopyBuffer" if later.source else "vkCmdFillBuffer"
            ] += 1
    run, found = scenes(f"sync/generated.py {' '.join(map(str, seeds))}", "-p", "check-barriers", **PATH), Counter()
    for item in run.report["findings"]:
        found[item["command"]["name"]] += item["count"]
    assert (found, run.report["gaps"]) == (expected, [])
    assert min(expected.values()) > 10


def test_the_model_agrees_with_the_validation_layer(variables, tmp_path):
    """That layer takes a dispatch to touch its whole binding, so it judges the sequences that have only transfers."""
    seeds = [seed for seed in range(0, 3000, 2) if sequences.suits_the_validation_layer(sequences.playable(seed))]
    command = [sys.executable, "-m", "layer.sync.generated", *map(str, seeds)]
    settings = {
        "VK_VALIDATION_VALIDATE_SYNC": "1",
        "VK_LAYER_ENABLE_MESSAGE_LIMIT": "0",
        **PATH,
    }
    output = subprocess.run(
        command, env=with_lavapipe(variables | settings, tmp_path), capture_output=True, text=True, check=True
    ).stdout
    parts = re.split(r"(?m)^seed \d+$", output)[1:]
    assert "VUID" not in output
    assert min(Counter(bool(hazards(seed)) for seed in seeds)[verdict] for verdict in (False, True)) > 15
    assert {seed: "SYNC-HAZARD" in part for seed, part in zip(seeds, parts, strict=True)} == {
        seed: bool(hazards(seed)) for seed in seeds
    }
