"""Each finding, log line and count names its command, by whatever way that reached the device."""

import re
import sys

import pytest
from layer.conftest import HERE

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("command scenes")]


@pytest.fixture
def run(scenes):
    return scenes("command_scenes.py", "-p", "check-bounds", "-p", "lower-printf", "--html=page.html")


def only(run, scene):
    (finding,) = run.found(scene)
    return finding, finding["command"], finding["resource"]


def test_one_dispatch_of_two_hundred(run):
    assert (
        "scale.comp:8: error: an index is outside source [buffer-bounds]\n"
        "    8 |     target[i] = source[i] * factor;\n"
        "      = index 252, length 252; 4 times, in 1 of 200 dispatches\n"
        '      = first in command 137, vkCmdDispatch(4, 1, 1) of "scale", in "short_range" > "layer 13" > "head 6"\n'
        '      = binding 0.0 is bytes 0 to 1,008 of "weights" (1,024 bytes); push constants: factor = 6\n'
    ) in run.text
    assert run.left_by("short_range") == [9, 18, 27, 36]
    assert re.search(r"to capture command 137: spvmod exec -p check-bounds .* --capture 137 -- ", run.text)
    assert "head 6" in (run.folder / "page.html").read_text()


def test_findings_come_in_the_order_in_which_they_first_happened(run):
    numbers = [item["command"]["number"] for item in run.report["findings"] if item["command"]]
    assert len(numbers) > 10 and numbers == sorted(numbers)
    assert run.report["warnings"] == []


@pytest.mark.parametrize("route", ["push", "dynamic", "template", "copy"])
def test_every_way_to_give_a_descriptor(run, route):
    finding, command, resource = only(run, route)
    assert (finding["count"], command["labels"], command["pipeline"]) == (8, [route, "part 1"], route)
    assert (resource["name"], resource["offset"], resource["size"]) == ("arena", 1024, 992)
    assert run.left_by(route) == [2, 4, 6, 8]


def test_a_descriptor_that_is_written_after_its_recording(run):
    finding, _, resource = only(run, "updated_after_bind")
    assert (finding["commands"], resource["name"], resource["size"]) == ({"failed": 1, "total": 2}, "short", 992)


def test_a_recording_counts_each_time_that_it_runs(run):
    found = [
        only(run, scene)
        for scene in ("updated_after_bind", "submitted_again", "twice_in_one_batch", "secondary_many_times")
    ]
    first = found[0][1]["number"]
    assert [command["number"] - first for _, command, _ in found] == [0, 3, 7, 11]
    assert [finding["commands"] for finding, _, _ in found[1:]] == [{"failed": 2, "total": 4}] * 3
    assert found[3][1]["labels"] == ["secondary_many_times", "turn 2"]


@pytest.mark.parametrize("scene", ["draws", "library"])
def test_draws_of_one_render_pass_are_told_apart(run, scene):
    finding, command, resource = only(run, scene)
    assert (command["name"], command["sizes"], command["labels"]) == ("vkCmdDraw", [3, 1, 0, 0], [scene, "light 5"])
    assert (finding["count"], finding["commands"], resource["name"]) == (8, {"failed": 2, "total": 12}, "table")
    assert (command["pipeline"], command["push_constants"]) == (scene, {"index": 8})


def test_an_indirect_dispatch(run):
    finding, command, _ = only(run, "indirect")
    assert (finding["count"], command["name"]) == (64, "vkCmdDispatchIndirect")


def test_the_programs_push_constants_stay_its_own(run):
    assert run.left_by("constants_of_two_bind_points") == [3, 6, 9, 12]
    assert (run.left_by("roomy"), run.left_by("crowded")) == ([2, 4, 6, 8], [64, 128, 192, 256])
    assert only(run, "roomy")[2]["name"] == "short"
    (unplaced,) = [item for item in run.report["findings"] if not item["command"]]
    assert (unplaced["file"], unplaced["count"]) == ("crowded.comp", 1)
    assert "all the push constants, so its findings name no command or resource" in run.text


def test_labels_and_frames(run):
    assert only(run, "labels_across_buffers")[1]["labels"] == ["labels_across_buffers", "earlier"]
    assert (only(run, "labels_across_buffers")[1]["frame"], only(run, "third_frame")[1]["frame"]) == (0, 2)


def test_printed_lines_know_their_command(run):
    assert [(line["text"], line["command"]["labels"][1]) for line in run.report["logs"]] == [
        (f"turn {n}",) * 2 for n in range(3)
    ]


def test_a_module_that_no_pipeline_uses_is_never_rewritten(run):
    (unused,) = [item for item in run.report["modules"] if not item["in_pipeline"]]
    assert (unused["instrumented"], unused["sites"]) == (False, 0)
    assert all(item["instrumented"] for item in run.report["modules"] if item["in_pipeline"])


def test_the_layers_own_commands_pass_synchronization_validation(scenes):
    run = scenes(
        "command_scenes.py secondary_many_times draws", "-p", "sanitize", "--copy-records", VK_LAYER_VALIDATE_SYNC="1"
    )
    assert [item["kind"] for item in run.report["findings"]] == ["buffer-bounds"] * 2


@pytest.mark.parametrize(
    ("options", "kinds", "lines"),
    [
        (["--label=light [0-5]", "--label=turn 1"], {"draws.frag": 4}, ["turn 1"]),
        (["--command=10-", "--pipeline=draws"], {"draws.frag": 4}, []),
        (["--command=1,000"], {}, []),
    ],
)
def test_commands_are_chosen_by_number_label_and_pipeline(scenes, options, kinds, lines):
    run = scenes("command_scenes.py draws printing", "-p", "check-bounds", "-p", "lower-printf", *options)
    assert ({item["file"]: item["count"] for item in run.report["findings"]}, run.report["prints"]) == (kinds, lines)
    assert run.status == 1 and ("no command was chosen" in run.text) == (not kinds)


def test_the_program_is_stopped_after_the_submission_with_the_first_error(scenes):
    run = scenes("command_scenes.py short_range", "--stop-on-error")
    assert (run.status, run.output, only(run, "short_range")[0]["commands"]) == (1, "", {"failed": 1, "total": 140})
    assert "stopped after the submission that had the first error" in run.text


def test_a_finding_shows_the_calls_that_recorded_its_command(plain, host):
    run = plain(["--stacks"], [host, "device", f"module={plain.shader('words[index] = 1;')}", "index=16", "run"])
    stack = run.report["findings"][0]["command"]["stack"]
    assert [call.split()[0] for call in stack[:4]] == ["record_work", "run", "step", "main"]
    assert re.search(r"= recorded in record_work at .*host\.c:\d+\n +=", run.text)


def test_the_log_is_emptied_as_the_program_runs(scenes):
    """The log is a quarter of the records, and so smaller than all the lines together."""
    run = scenes("command_scenes.py flood", "-p", "lower-printf:log-size=80000", "--records-size=8", "--json=/dev/null")
    assert (run.status, len(re.findall(r"(?m)^line \d+,", run.text))) == (0, 16_000)


def test_a_lost_device_names_the_command_that_was_running(scenes, odd_driver):
    run = scenes("command_scenes.py stuck", "--copy-records", **odd_driver("loses-device"))
    assert (run.status, only(run, "stuck")[1]["number"]) == (3, 1)
    assert 'was lost while it ran command 3, vkCmdDispatch(7, 1, 1) of "stuck", in "stuck" > "7 groups"' in run.text
    assert "commands 2 to 4 were not checked to the end" in run.text


def test_a_pipeline_that_the_driver_refuses_gets_the_original_shader(plain, host, odd_driver):
    plain.variables |= odd_driver("refuses")
    first, second = (plain.shader(f"words[0] = words[index] + {number};") for number in (1, 2))
    run = plain([], [host, "device", "index=3", f"module={first}", "run", f"module={second}", "index=16", "run"])
    assert (run.status, run.results, run.counts) == (1, [104, 2], {(second.hash, "buffer-bounds"): 1})
    assert "the driver refused the checked code, with VkResult -13" in run.report["modules"][0]["reason"]


def test_a_driver_that_imports_no_memory_loses_nothing_to_a_kill(plain, host, odd_driver):
    plain.variables |= odd_driver("imports-nothing")
    shader = plain.shader("words[0] = words[index];")
    run = plain([], [host, "device", f"module={shader}", "index=16", "run", "signal=9"])
    assert (run.counts, run.report["warnings"]) == ({(shader.hash, "buffer-bounds"): 1}, [])


def test_a_device_that_lacks_what_the_checks_need_makes_the_run_incomplete(scenes, odd_driver):
    run = scenes("command_scenes.py draws", **odd_driver("lacks-features"))
    assert (run.status, run.report["findings"]) == (1, [])
    assert "it ran unchanged: its checks need fragmentStoresAndAtomics" in run.text


def test_a_shader_that_crashes_a_software_driver_is_named(plain, host):
    wild = plain.shader(
        """#version 460
        #extension GL_EXT_buffer_reference_uvec2 : require
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Words { uint at[]; };
        void main() { Words wild = Words(uvec2(16 + gl_WorkGroupID.x, 0)); wild.at[0] = 1; }"""
    )
    plain.variables["ASAN_OPTIONS"] += ":handle_segv=0"
    run = plain(["-p", "coverage"], [host, "device", f"module={wild}", "run"])
    assert run.status == 128 + 11 and "the program ended while it ran command 1, vkCmdDispatch(1, 1, 1)" in run.text


def test_memory_stays_level_however_long_the_program_runs(plain):
    """From frame 270 on, since CheckBarriers remembers 256 submissions."""
    (plain.folder / "census.py").write_text(
        "import gc\n"
        "class Census:\n"
        "    def __call__(self, module): pass\n"
        "    def on_command(self, command, recorded):\n"
        "        if command.number in (2700, 4000):\n"
        "            gc.collect()\n"
        "            recorded.count(f'objects at {command.number}', len(gc.get_objects()))\n"
    )
    del plain.variables["VK_INSTANCE_LAYERS"]
    run = plain(
        ["-p", "sanitize", "-p", "census.py:Census"], [sys.executable, "-B", HERE / "command_scenes.py", "frames"]
    )
    assert run.report["findings"][0]["commands"] == {"failed": 400, "total": 4000}
    assert abs(run.report["counters"]["objects at 4000"] - run.report["counters"]["objects at 2700"]) < 100


def test_the_older_extension_for_addresses_is_used_alone_and_protected_queues_are_left_alone(plain, host, odd_driver):
    plain.variables |= odd_driver("older-addresses")
    shader = plain.shader("words[0] = words[index];", version=(1, 0))
    steps = ["device=older-addresses", f"module={shader}", "index=16", "run", "device=protected", f"module={shader}"]
    run = plain([], [host, *steps])
    assert (run.output, run.counts) == ("older addresses\nresult 0\n", {(shader.hash, "buffer-bounds"): 1})
    assert "has no memory for records, since it has a protected queue" in run.text
