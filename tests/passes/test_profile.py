"""Profile. No time is judged, only where it is booked."""

import json
import sys

import pytest
import support
from instrument.kit import after, kernel, run, storage, u32

import spvmod
from spvmod import Command, Op, passes
from spvmod.instrument.report.findings import Count
from spvmod.passes.profile.times import EMPTY, Times, counter_labels
from spvmod.passes.profile.trace import write_trace

HELPER = """
    uint mixed(uint value) {
        for (uint k = 0; k < 3000; k++) value = value / (x[k & 3] + 1) * 0x9E3779B1u + k;  // slow
        return value;
    }
"""
BODY = "uint first = x[i];  // quick\nif (first == 9)\n first = x[1];  // never\ny[i] = mixed(first);  // call"


def shader():
    return kernel(BODY, storage(x="uint", y="uint") + HELPER, size=4)


def buffers():
    return {"x": u32([1, 2, 3, 4]), "y": u32(4)}


def test_each_line_that_runs_gets_its_time(tmp_path):
    result = run(shader(), passes.Profile(trace=str(tmp_path / "trace.json")), **buffers())
    assert after(result, "y") == after(run(shader(), **buffers()), "y")
    ((file, times),) = [item for item in result.report.line_times.items() if item[0].endswith(".comp")]
    by_tag = {result.report.sources[file][str(line)].partition("// ")[2]: ticks for line, ticks in times.items()}
    assert "never" not in by_tag and {"quick", "call"} < by_tag.keys() and by_tag["slow"] > 0
    assert any(line.endswith("// slow") for line in result.prints) and not result.counters
    slices = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert slices[-1]["ts"] * 1000 == pytest.approx(sum(result.report.command_times.values()))


def test_whole_invocations_read_the_clock_only_at_their_ends():
    module = shader()
    module.apply(profile := passes.Profile(by_line=False), validate=True)
    assert len(module.instructions(Op.ReadClockKHR)) == 5
    assert list(run(shader(), profile, **buffers()).report.line_times) == ["main"]


def test_a_device_without_a_clock_makes_the_run_incomplete():
    module = shader()
    module.target = spvmod.Target(features=frozenset())
    (note,) = module.apply(passes.Profile())
    assert note.is_incomplete and "VK_KHR_shader_clock" in note.message


def test_the_cost_of_reading_is_taken_off_and_commands_nest_in_their_labels(tmp_path):
    times = Times()
    for number, (pipeline, labels, ticks) in enumerate([("a", ("f", "g"), 700), ("b", ("f",), 300), ("a", (), 400)], 1):
        measured = {EMPTY: (20, 2), ("s.comp", 3): (ticks, 10)}
        counts = [
            Count(label=label, count=count)
            for place, pair in measured.items()
            for label, count in zip(counter_labels(place), pair, strict=True)
        ]
        times.add(Command(number=number, name="vkCmdDispatch", pipeline=pipeline, labels=labels), counts, True)
    summary = list(times.summary({}))
    assert summary[:4] == [
        "profile: 1,100 ticks in 3 commands, summed over invocations",
        "by pipeline:",
        "  81.8%  a, 2 commands",
        "  18.2%  b, 1 command",
    ]
    assert "at least 21% of the time" in summary[-1]
    write_trace(str(tmp_path / "trace.json"), times.commands)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"][1:]
    outline = [(item["ph"] + item["name"], item["ts"]) for item in events if item["cat"] == "label"]
    assert outline == [("Bf", 0), ("Bg", 0), ("Eg", 0.6), ("Ef", 0.8)]


@pytest.mark.slow
def test_a_whole_program_is_timed_by_command(tmp_path):
    program = sys.executable, support.ROOT / "examples/programs/layers.py"
    done = support.command("exec", "--lavapipe", "-p", f"profile:trace={tmp_path / 'trace.json'}", "--", *program)
    assert done.returncode == 0 and "summed over invocations" in done.stdout + done.stderr, done.stderr
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert any("vkCmdDispatch" in item["args"].get("command", "") for item in events)
