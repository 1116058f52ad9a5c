"""What a tool of one's own is made of: arrays, byte offsets, traces and a host side."""

import json
import sys
from pathlib import Path

import numpy
import pytest
import support
from instrument.kit import kernel, manifest, run, storage, u32

import spvmod
from spvmod import Builder, Command, Instrumenter, Op, RecordSet, Report, StorageClass
from spvmod.instrument.report.commands import finish, with_command
from spvmod.instrument.report.merging import merge

COMMAND = Command(number=7, name="vkCmdDispatch")
VALUES = [0xF0000001, 0xF0000002, 0, 5, 8]


def combining(combine, length=3):
    def step(module):
        probes = Instrumenter(module)
        store = probes.instructions(Op.Store)[-1]
        builder = Builder.before(store)
        index = builder.u_div(builder.composite_extract(probes.invocation(builder), 0), 2)
        probes.accumulate(builder, "bins", index, store.object, length=length, combine=combine)

    return step


def combined(step):
    return run(kernel("b[i] = a[i];", storage(a="uint", b="uint"), size=5), step, a=u32(VALUES), b=u32(5)).report


@pytest.mark.parametrize(
    ("combine", "once", "twice"),
    [
        ("sum", [0x1E0000003, 5, 8, 0], [0x3C0000006, 10, 16, 0]),
        ("min", [0xF0000001, 0, 8, 0xFFFFFFFF], None),
        ("max", [0xF0000002, 5, 8, 0], None),
        ("or", [0xF0000003, 5, 8, 0], None),
    ],
)
def test_values_are_combined_by_index_on_the_device_and_between_reports(combine, once, twice):
    report = combined(combining(combine, length=4))
    assert report.arrays["bins"].tolist() == report.to_dict()["arrays"]["bins"] == once
    assert merge([report, report]).arrays["bins"].tolist() == (twice or once)
    assert str(report).startswith("bins: [0] ") and report.verdict(strict=True).passes and not report.is_checked


def test_an_index_outside_the_array_makes_the_run_incomplete():
    report = combined(combining("sum", length=2))
    assert (report.arrays["bins"][1], report.findings[0].values) == (5, {"index": 2, "length": 2})
    assert not report.verdict().passes


@pytest.mark.parametrize("steps", [[combining("mean")], [combining("sum", 0)], [combining("sum"), combining("max")]])
def test_an_array_has_one_possible_form(steps):
    with pytest.raises(spvmod.SpvmodError):
        kernel("a[i] = i;", storage(a="uint")).apply(*steps)


class Offsets:
    def __call__(self, module):
        probes = Instrumenter(module)
        for store in probes.instructions(Op.Store):
            if store.pointer.result_type.storage_class != StorageClass.Function:
                builder = Builder.before(store)
                probes.trace(builder, "stores", offset=probes.byte_offset(builder, store.pointer))
                probes.count(builder, "stores")

    def on_command(self, command, recorded):
        rows = recorded.logs["stores"]
        self.seen = command, recorded.counters, rows[rows["invocation"][:, 0] == 1]["offset"].tolist()
        recorded.add_finding(recorded.sites[rows["site"][0]], "odd", "it is odd", {"most": rows["offset"].max()})
        recorded.count("commands")

    def on_finish(self, recorded):
        recorded.print(f"{recorded.counters['commands']} commands")


def test_a_host_side_gets_each_command_with_its_offsets_and_adds_to_the_report():
    head = """struct Item { vec3 a; float b[2]; };
        layout(binding = 0) buffer B { uint count; layout(row_major) mat2 m; Item items[]; } data;
        shared Item tile[4];"""
    body = "data.items[i].b[1] = 1;\ndata.m[i][0] = 1;\ntile[i + 1].b[i] = 1;"
    module, tool = kernel(body, head, size=2), Offsets()
    module.apply(tool)
    report = with_command(run(module, data=u32(32)).report, COMMAND, [tool])
    assert tool.seen == (COMMAND, {"stores": 6}, [32 + 32 + 16, 8 + 4, 2 * 20 + 12 + 4])
    report = finish(merge([report, report]), [tool])
    assert (report.prints, len(report.logs)) == (["2 commands"], 1)
    (finding,) = report.findings
    assert (finding.source_text, finding.count, finding.command) == (body.split("\n")[0], 2, COMMAND)
    assert json.loads(json.dumps(report.to_dict()))["findings"][0]["values"] == {"most": 80}


def test_a_host_side_that_fails_makes_the_run_incomplete():
    report = with_command(Report(), COMMAND, [Offsets()])
    assert report.warnings == ["Offsets.on_command failed: KeyError: 'stores'"]


def test_the_counters_of_different_modules_stay_apart():
    records = RecordSet()
    for name in ("first", "second"):
        module = kernel("a[i] = 1;", storage(a="uint"))
        module.apply(Offsets(), lambda module, name=name: Instrumenter(module).count(module.function("main"), name))
        records.add(module, name)
    stored = records.manifest()
    assert list(Report.decode(stored, stored.initial_contents()).counters) == [
        "first: stores",
        "first",
        "second: stores",
        "second",
    ]


def test_a_manifest_with_an_array_is_stored_whole(tmp_path):
    module = kernel("a[i] = i;", storage(a="uint"))
    module.apply(combining("sum"))
    module.save(tmp_path / "s.spv")
    assert spvmod.Manifest.load(tmp_path / "s.manifest.json") == manifest(module)


@pytest.mark.slow
def test_the_examples_on_a_real_program(tmp_path):
    tools = {"memory_trace": "MemoryTrace", "bank_conflicts": "BankConflicts", "texture_feedback": "TextureFeedback"}
    specs = [f"-p{support.ROOT}/examples/tools/{file}.py:{name}" for file, name in tools.items()]
    program = sys.executable, Path(__file__).with_name("tools_program.py")
    done = support.command(
        "exec", "--lavapipe", "--no-cache", "--json=report.json", *specs, "--", *program, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    report = json.loads((tmp_path / "report.json").read_text())
    trace = numpy.load(tmp_path / "trace-1.npy")
    assert sorted(trace[~trace["writes"]]["offset"]) == list(range(0, 256, 4))
    assert "command 2: 96 accesses, 32 of them writes" in done.stderr
    assert [(item["kind"], item["values"], item["command"]["number"]) for item in report["findings"]] == [
        ("bank-conflict", {"ways": 32}, 1)
    ]
    assert "command 3 needs 0.0 from level 2 on" in done.stderr
    assert report["arrays"] == {"levels of 0.0": [0, 0, 64] + [0] * 13}
