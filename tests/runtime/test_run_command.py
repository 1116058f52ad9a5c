"""`spvmod run`."""

import json
import shlex

import numpy
import pytest
from support import DATA, ROOT, command

from spvmod.cli.main import main

SAXPY = DATA / "kernels/saxpy.comp"


@pytest.fixture
def run(capsys):
    def run(shader, line):
        status = main(["run", str(shader), *shlex.split(line)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def shader(tmp_path):
    def shader(text):
        (path := tmp_path / "shader.comp").write_text("#version 460\n" + text)
        return path

    return shader


def values(output):
    return {name: buffer["values"] for name, buffer in json.loads(output)["buffers"].items()}


def test_the_overrun_example():
    arguments = ["-p", "check-bounds", "-b", "signal=iota:16", "-b", "smoothed=zeros:16"]
    result = command("run", "examples/overrun.comp", *arguments, cwd=ROOT)
    assert result.returncode == 1
    for part in ("examples/overrun.comp:11", "signal.samples[i + 1]", "0.5 1.5 2.5"):
        assert part in result.stdout


def test_the_nan_example(run):
    status, out, _ = run(
        ROOT / "examples/nan.comp", "-p check-arithmetic -b scores=1,2,100,3 -b weights=zeros:4 --json"
    )
    assert status == 1
    assert {(item["kind"], item["line"]) for item in json.loads(out)["findings"]} == {
        ("infinity", 12),
        ("infinity", 14),
        ("nan", 15),
    }
    assert values(out)["weights"] == [0, 0, "NaN", 0]


def test_npy_files_in_and_out(run, tmp_path):
    x = numpy.arange(512, dtype="float32").reshape(2, 256)
    numpy.save(tmp_path / "my x, 1.npy", numpy.asfortranarray(x))
    x.tofile(tmp_path / "y.bin")
    line = f"-b 'x={tmp_path}/my x, 1.npy' -b 0.1=ones:512 --push a=2 --groups 2 -o {tmp_path}/out --repeat 3"
    status, out, _ = run(SAXPY, line)
    assert status == 0
    assert numpy.array_equal(numpy.load(tmp_path / "out/x.npy"), x)
    assert numpy.array_equal(numpy.load(tmp_path / "out/0.1.npy"), 2 * x.ravel() + 1)
    assert "float32[512]     1 3 5" in out and "... " in out and "1021 1023\n" in out and "the median of 3" in out
    assert run(SAXPY, f"-b x=zeros:512 -b y={tmp_path}/y.bin --push a=0 -o {tmp_path}")[0] == 0
    assert numpy.load(tmp_path / "y.npy").tobytes() == x.tobytes()


def test_patterns_and_literals_take_the_shaders_types(run, shader):
    path = shader("""
        #extension GL_EXT_buffer_reference : require
        layout(constant_id = 1) const bool ON = false;
        struct Body { vec3 place; int id; };
        layout(buffer_reference, std430) buffer Words { uint v[]; };
        layout(binding = 0) buffer World { uint count; Body bodies[]; } world;
        layout(binding = 1) uniform Params { float weights[2]; ivec2 shift; } params;
        layout(binding = 2) buffer Bank { float v[]; } banks[2];
        layout(push_constant) uniform Push { Words words; mat2 turn; };
        void main() {
            world.count = world.bodies.length();
            if (ON) banks[1].v[0] = params.weights[1] + params.shift.y + words.v[1] + turn[1][0];
        }""")
    line = "-b world=iota:2 -b 'params={weights=[0, 0.5], \"shift\": [1,-0x10]}' -b banks=random:3,fill:inf:2"
    status, out, _ = run(path, f"{line} --push words=fill:100:2 --push turn=iota --spec ON=true --json")
    found = values(out)
    assert status == 0
    assert all(0 <= number < 1 for number in found.pop("banks[0]"))
    assert found == {
        "world.count": [2],
        "world.bodies.place": [0, 1, 2, 3, 4, 5],
        "world.bodies.id": [0, 1],
        "params.weights": [0, 0.5],
        "params.shift": [1, -16],
        "banks[1]": [86.5, "Infinity"],
        "words": [100, 100],
    }


@pytest.mark.parametrize("name", ["kernels/saxpy", "kernels/device-address", "cases/spec-constant-widths"])
def test_the_suggestion_for_missing_inputs_runs(run, name):
    status, _, error = run(DATA / f"{name}.spv", "")
    assert status == 2
    assert run(DATA / f"{name}.spv", error.partition("add: ")[2])[0] == 0


def test_text_counts_nans_and_can_show_everything(run):
    _, out, _ = run(SAXPY, "-b x=fill:nan:256 -b y=iota:256 --push a=1 --full")
    assert out.count("nan") == 512 and out.count("(256 NaN)") == 2


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("-b y", 2, "--buffer takes NAME=VALUE"),
        ("-b x=1", 2, "--buffer x is given twice"),
        ("-b y=", 2, "the value is missing"),
        ("-b y=zero:4", 2, "'zero:4' is not a number"),
        ("-b y=zeros", 2, "y ends in a runtime array, so it needs a length"),
        ("-b y=zeros:99999999999", 1, "a buffer can have at most"),
        ("-b y=fill:1e99:4", 2, "1e+99 is not a value of float32"),
        ("-b y=[1,2", 2, "[ is not closed"),
        ("-b y=1,,2", 2, "',' is out of place"),
        ("-b y={1}", 2, "'1' is out of place"),
        ("-b y=" + "[" * 5000 + "]" * 5000, 2, "y"),
        ("-b y=absent.npy", 1, "cannot read absent.npy"),
        ("-b y=ones:4 --groups 1.5", 2, "--groups takes"),
        ("-b y=ones:4 --spec 3=1", 2, "no specialization constant is 3"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_wrong_calls(run, line, status, message):
    result = run(DATA / "kernels/saxpy.spv", f"-b x=ones:256 --push a=1 {line}")
    assert result[0] == status and message in result[2]


def test_files_that_are_not_arrays(run, tmp_path):
    numpy.save(tmp_path / "objects.npy", numpy.array([{}]))
    (tmp_path / "text.npy").write_text("1, 2, 3")
    for name in ("objects", "text"):
        status, _, error = run(SAXPY, f"-b x={tmp_path}/{name}.npy")
        assert status == 1 and f"{name}.npy is not an array" in error


def test_glsl_errors_come_with_their_line(run, shader):
    status, _, error = run(shader("void main() { nope; }"), "")
    assert status == 1 and "shader.comp:2" in error and "nope" in error
