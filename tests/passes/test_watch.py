"""Watch: the values of variables and lines, by invocation."""

import numpy
import pytest
import support
from instrument.kit import after, f32, kernel, optimized, run, storage

import spvmod
from spvmod import passes

DECLARATIONS = (
    storage(a="float") + "struct Pair { int n; vec2 v; };\nfloat half_of(float x) { return x / 2; }  // half\n"
)
BODY = """
    float sum = 0;
    for (uint k = 0; k < 3; k++)
        sum += float(i + k);  // add
    Pair pair = Pair(-int(i), vec2(i, 1));
    if (i > 2)  // test
        pair.n = 7;
    a[i] = half_of(sum) + pair.n;
"""


def shader(**options):
    return kernel(BODY, DECLARATIONS, size=4, **options)


def line_of(tag):
    (lines,) = spvmod.source_files(shader()).values()
    return next(number for number, text in lines.items() if text.endswith(f"// {tag}"))


def as_lists(result):
    watched = result.report.watched
    return {name: {who[0]: array.tolist() for who, array in rows.items()} for name, rows in watched.items()}


def test_variables_come_as_arrays_by_invocation_and_the_results_stay():
    result = run(shader(), passes.Watch(variables=["sum", "pair", "a"], invocations=[1, (3, 0, 0)]), a=f32(4))
    assert as_lists(result) == {
        "sum": {1: [0, 1, 3, 6], 3: [0, 3, 7, 12]},
        "pair.n": {1: [-1], 3: [-3, 7]},
        "pair.v": {1: [[1, 1]], 3: [[3, 1]]},
        "a[]": {1: [2], 3: [13]},
    }
    watched = result.report.watched
    assert (watched["sum"][1, 0, 0].dtype, watched["pair.n"][1, 0, 0].dtype) == (numpy.float32, numpy.int32)
    assert after(result, "a") == [1.5, 2, 2.5, 13]


def test_lines_give_their_stores_returns_and_conditions():
    watch = passes.Watch(lines=[line_of(tag) for tag in ("add", "half", "test")], invocations=[range(2, 4)])
    assert as_lists(run(shader(), watch, a=f32(4))) == {
        "sum": {2: [2, 5, 9], 3: [3, 7, 12]},
        "return": {2: [4.5], 3: [6]},
        "condition": {2: [False], 3: [True]},
    }


def test_optimised_code_is_watched_through_its_debug_information():
    module = optimized(shader(flags=("-gVS",)))
    assert not any(item.name == "sum" for item in module.instructions(spvmod.Op.Variable))
    values = as_lists(run(module, passes.Watch(variables=["sum"], invocations=[1]), a=f32(4)))["sum"][1]
    assert list(dict.fromkeys(values)) == [0, 1, 3, 6]


@pytest.mark.parametrize("flags", [["-g1"], ["-g2"], ["-g2", "-O2"]], ids=" ".join)
def test_each_assignment_in_slang_is_seen_once(flags):
    source = """
        RWStructuredBuffer<float> h;
        [shader("compute")] [numthreads(1, 1, 1)] void main() {
            float v = h[0], gate = 1 / (1 + v), sum = 0;
            for (uint k = 0; k < 3; k++) sum += k * gate;
            h[0] = sum * gate * v;
        }"""
    result = run(support.slang(source, flags), passes.Watch(variables=["gate", "sum"]), h=f32([1]))
    assert as_lists(result) == {"gate": {0: [0.5]}, "sum": {0: [0, 0, 0.5, 1.5]}}


def test_what_is_not_there_gets_a_note_that_lists_what_is():
    (note,) = shader().apply(passes.Watch(variables=["total"]), validate=True)
    assert "'total'" in note.message and "pair, sum" in note.message
    (note,) = shader().apply(passes.Watch(lines=[900]))
    assert "lines given" in note.message


@pytest.mark.parametrize(
    "options", [{}, {"variables": ["sum"], "invocations": [-1]}, {"lines": 3, "invocations": ["x"]}]
)
def test_wrong_options_are_refused(options):
    with pytest.raises(spvmod.UsageError):
        shader().apply(passes.Watch(**options))


def test_the_command_prints_values_beside_the_source(tmp_path):
    shader().save(tmp_path / "in.spv")
    option = f"watch:variables=sum,lines={line_of('add')},invocations=[1,2.0]"
    done = support.command("run", tmp_path / "in.spv", "-p", option, "-b", "a=zeros:4")
    assert done.returncode == 0, done.stderr
    assert (
        "sum += float(i + k);  // add\n"
        "      = sum: 1, 3, 6  [GlobalInvocationId (1, 0, 0) of main]\n"
        "      = sum: 2, 5, 9  [GlobalInvocationId (2, 0, 0) of main]\n"
    ) in done.stdout


def test_every_sample_stays_valid_with_all_its_named_values_watched():
    for path in support.SAMPLES[::12]:
        module = spvmod.load(path)
        if support.is_valid(module) and module.has_capability(spvmod.Capability.Shader):
            names = [item.name for item in module.instructions() if item.id and item.name]
            module.apply(passes.Watch(variables=names or ["none"], invocations=[0]))
            module.validate()
