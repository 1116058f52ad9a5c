"""Gaps and the verdict, adding reports up, the order of findings, and what a command adds to them."""

import json

import attrs
import pytest
import support
from instrument.kit import f32, kernel, manifest, run, storage, tag, u32

import spvmod
from spvmod import Builder, Command, Gap, Instrumenter, Op, Report, Resource, passes, runtime
from spvmod.cli.main import main
from spvmod.instrument.report.commands import with_command
from spvmod.instrument.report.merging import merge

WEIGHTS = Resource(name="weights", set=0, binding=0, offset=0, size=1008, whole_size=1024)
SCALE = Command(
    number=137,
    name="vkCmdDispatch",
    sizes=(4, 1, 1),
    labels=("layer 13", "head 6"),
    pipeline="scale",
    resources=(WEIGHTS, Resource(name="other", set=0, binding=1)),
    push_constants={"factor": 6.0},
)


def checking(kind="check", severity="error", **options):
    def step(module):
        probes = Instrumenter(module)
        store = probes.instructions(Op.Store)[-1]
        resource = spvmod.trace_pointer(store.pointer).root
        probes.check(
            store,
            Builder.before(store).constant(False),
            kind,
            "it is wrong",
            {"index": 252},
            severity=severity,
            resource=resource,
            **options,
        )

    return step


def noting(**options):
    return lambda module: Instrumenter(module).note(None, "not looked at", **options)


def unplaced(report):
    """As it was before the runtime named its resources."""
    return attrs.evolve(report, findings=[attrs.evolve(item, resource=None) for item in report.findings])


@pytest.fixture(scope="module")
def found():
    return unplaced(run(kernel("a[0] = 1;", storage(a="uint"), size=4), checking(), a=u32(1)).report)


@pytest.mark.parametrize(
    ("step", "statuses", "last_line"),
    [
        (passes.CheckBounds(), (0, 0, 0), "no findings"),
        (checking(), (1, 1, 1), "1 error"),
        (checking(severity="warning"), (0, 0, 1), "1 warning"),
        (
            checking("unchecked", "warning"),
            (1, 0, 1),
            "no findings in what was checked; the run is incomplete, with 1 gap",
        ),
        (noting(incomplete=True), (1, 0, 1), "no findings in what was checked; the run is incomplete, with 1 gap"),
        (noting(), (0, 0, 1), "no findings in what was checked; 1 place could not be checked"),
    ],
    ids=["clean", "error", "warning", "out of room", "incomplete", "limit"],
)
def test_the_command_report_gives_the_verdict_on_stored_files(step, statuses, last_line, tmp_path, capsys):

    module = kernel("a[0] = 1;", storage(a="uint"))
    module.apply(step, passes.Coverage())
    module.save(tmp_path / "s.spv")
    (tmp_path / "r.bin").write_bytes(run(module, a=u32(1)).records)
    files = ["report", str(tmp_path / "s.spv"), str(tmp_path / "r.bin")]
    assert tuple(main([*files, *flags]) for flags in ([], ["--allow-incomplete"], ["--strict"])) == statuses
    assert capsys.readouterr().out.splitlines()[-1] == last_line


def test_what_the_host_withheld_makes_a_run_incomplete():
    module = support.sample("cases/runtime-descriptor-arrays")
    module.apply(passes.CheckBounds())
    stored = manifest(module)
    assert not Report.decode(stored, stored.initial_contents()).verdict().passes
    counts = {(item.set, item.binding): 1 for item in stored.descriptor_counts}
    assert Report.decode(stored, stored.initial_contents([], counts)).verdict().passes


def test_the_notes_of_an_older_manifest_are_limits(tmp_path):
    module = kernel("a[0] = 1;", storage(a="uint"))
    module.apply(noting())
    document = manifest(module).to_dict()
    del document["gaps"]
    (tmp_path / "m.json").write_text(json.dumps(document))
    assert spvmod.Manifest.load(tmp_path / "m.json").members[0].gaps == (Gap("not looked at", "limit"),)


def test_only_a_check_counts_as_having_looked():
    proven = kernel("uint x[2]; x[0] = 1;")
    assert [run(proven, step).report.is_checked for step in (passes.Coverage(), passes.CheckBounds())] == [False, True]


def test_a_finding_names_its_command_and_resource(found):
    one = attrs.evolve(found, commands={"": 1})
    later = attrs.evolve(SCALE, number=150)
    report = merge([with_command(one, SCALE), Report(commands={"": 198}), with_command(one, later)])
    assert str(report).splitlines()[2:] == [
        "      = index 252; 8 times, in 2 of 200 dispatches",
        '      = first in command 137, vkCmdDispatch(4, 1, 1) of "scale", in "layer 13" > "head 6"',
        '      = binding 0.0 is bytes 0 to 1,008 of "weights" (1,024 bytes); push constants: factor = 6',
        "      = by GlobalInvocationId (0, 0, 0) of main",
    ]
    (data,) = json.loads(json.dumps(report.to_dict()))["findings"]
    assert (
        data["command"].items()
        >= {"number": 137, "labels": ["layer 13", "head 6"], "pipeline": "scale", "frame": 0}.items()
    )
    assert data["resource"].items() >= {"name": "weights", "offset": 0, "size": 1008}.items()


def test_the_resource_is_the_element_that_the_shader_chose():
    module = kernel("a[1].v[0] = 1;", "layout(binding = 0) buffer B { uint v[]; } a[2];")
    report = run(module, checking(element=1), a=[u32(1), u32(1)]).report
    assert report.findings[0].resource.name == "a[1]"
    report = unplaced(report)
    resources = tuple(Resource(name=f"a{at}", set=0, binding=0, index=at) for at in range(2))
    (finding,) = with_command(report, attrs.evolve(SCALE, resources=resources)).findings
    assert (finding.resource.name, finding.values) == ("a1", {"index": 252})


@pytest.mark.parametrize(("address", "name"), [(4096 + 64, "low"), (1 << 20, "high"), (8, None), (1 << 19, None)])
def test_an_address_leads_to_the_buffer_that_it_overruns(found, address, name):
    buffers = tuple(Resource(name=title, address=at, whole_size=64) for title, at in (("low", 4096), ("high", 1 << 20)))
    report = Report(findings=[attrs.evolve(found.findings[0], address=address)])
    resource = with_command(report, attrs.evolve(SCALE, resources=buffers)).findings[0].resource
    assert (resource and resource.name) == name


def test_merging_keeps_the_first_details_and_the_order_of_arrival(found):
    (first,) = found.findings
    other = attrs.evolve(first, line=1, count=1)
    reports = [
        Report(findings=[first], gaps=[Gap("a")]),
        Report(findings=[other, attrs.evolve(first, values={})], gaps=[Gap("a")]),
    ]
    merged = merge(reports)
    assert (merged.findings, merged.gaps) == ([attrs.evolve(first, count=8), other], [Gap("a")])


def test_merging_sums_the_counts_of_blocks():
    module = kernel("if (a[0] == 0) a[1] = 1; else a[1] = 2;  // both\n", storage(a="uint"))
    reports = [run(module, passes.Coverage(), a=u32([which, 0])).report for which in (0, 1, 1)]
    assert [block.count for block in merge(reports).blocks] == [3, 1, 2, 3]


def test_an_origin_in_a_callee_on_a_later_line_comes_first():
    source = """#version 460
        layout(binding = 0) buffer B { float a[]; };
        float root(float x);
        void main() { a[2] = float(int(root(a[0])));  // consequence
        }
        float root(float x) { return x / x; }  // origin
        """
    result = run(support.glsl(source), passes.CheckArithmetic(), a=f32(3))
    assert list(map(tag, result.findings)) == ["origin", "consequence"]


def test_an_origin_in_an_earlier_iteration_comes_first():
    def ordered(module):
        probes = Instrumenter(module)
        for store in probes.instructions(Op.Store):
            if store.pointer.opcode == Op.AccessChain:
                holds = Builder.before(store).i_not_equal(store.object, 0)
                probes.check_all(store, [spvmod.Check(holds, is_ordered=True)])

    body = "for (uint k = 0; k < 3; k++) {\na[0] = k - 1;  // second\na[1] = k;  // first\na[2] = k - 2;  // third\n}"
    result = run(kernel(body, storage(a="uint")), ordered, a=u32(3))
    assert list(map(tag, result.findings)) == ["first", "second", "third"]


@pytest.mark.parametrize("is_early", [False, True])
def test_a_fragment_that_runs_before_the_depth_test_may_be_hidden(is_early, tmp_path):
    source = "layout(early_fragment_tests) in;" * is_early + "layout(binding = 0) readonly buffer B { vec4 a[]; };"
    module = support.glsl(source + "layout(location = 0) out vec4 color; void main() { color = a[1]; }", "frag")
    module.apply(passes.CheckBounds())
    module.save(tmp_path / "s.spv")
    records = runtime.draw(tmp_path / "s.spv", size=(1, 1), buffers={"a": f32(4)}).records
    report = Report.decode(manifest(module), records)
    assert ("may be hidden" in str(report)) == report.findings[0].may_be_hidden == (not is_early)
    assert not with_command(report, attrs.evolve(SCALE, may_hide_fragments=False)).findings[0].may_be_hidden
