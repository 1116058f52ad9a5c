"""`spvmod run`."""

import json
import shlex

import numpy
import pytest
from PIL import Image
from support import DATA, ROOT, command, glsl

from spvmod import Decoration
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


@pytest.mark.parametrize("check", ["check-uninitialized", "sanitize"])
def test_a_buffer_that_is_marked_as_undefined_is_followed(run, shader, check):
    path = shader("layout(binding = 0) buffer Sums { float sums[]; }; void main() { sums[1] += 1; }")
    status, output, _ = run(path, f"-p {check} -b sums=zeros:3 --undefined sums --json")
    report = json.loads(output)
    assert (status, [item["kind"] for item in report["findings"]]) == (1, ["uninitialized-read"])
    assert report["unwritten"] == {"sums": [0, 2]}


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


def test_a_fragment_shader_with_pictures_in_and_out(run, tmp_path):
    (path := tmp_path / "tint.frag").write_text("""#version 460
        layout(binding = 0) uniform sampler2D scene;
        layout(binding = 1) readonly buffer Gains { float v[]; } gains;
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(texture(scene, uv).rgb * gains.v[int(gl_FragCoord.x)], 1); }""")
    photo = numpy.arange(18, dtype="uint8").reshape(2, 3, 3) * 10
    Image.fromarray(photo).save(tmp_path / "scene.png")
    saved = (tmp_path / "scene.png").read_bytes()
    status, out, _ = run(path, f"--size 3x2 -p check-bounds -i scene={tmp_path}/scene.png -b gains=1,1 -o {tmp_path}")
    assert status == 1 and "FragCoord (2, " in out and "a check failed in 2 of 6 pixels" in out
    drawn = numpy.array(Image.open(tmp_path / "color.png"))
    assert numpy.array_equal(drawn[:, :2, :3], photo[:, :2]) and not drawn[:, 2, :3].any()
    assert numpy.load(tmp_path / "color.npy").shape == (2, 3, 4) and (tmp_path / "scene.png").read_bytes() == saved
    is_marked = (numpy.array(Image.open(tmp_path / "faults.png")) == (255, 0, 255)).all(axis=2)
    assert is_marked.tolist() == [[False, False, True]] * 2
    _, _, error = run(path, "")
    assert "-i scene=zeros:256x256" in error and run(path, error.partition("add: ")[2])[0] == 0
    (tmp_path / "scene.png").write_bytes(saved[:50])
    status, _, error = run(path, f"-i scene={tmp_path}/scene.png")
    assert status == 1 and "scene.png is not a PNG or JPEG picture" in error


def test_images_with_patterns_levels_and_samplers(run, shader, tmp_path):
    path = shader("""
        layout(binding = 0) uniform texture2D source;
        layout(binding = 1) uniform sampler blend;
        layout(binding = 2, r32f) uniform image2D target;
        void main() { imageStore(target, ivec2(2, 1), textureLod(sampler2D(source, blend), vec2(0), 0.5)); }""")
    Image.fromarray(numpy.full((2, 2), 65535, "uint16")).save(tmp_path / "fine.png")
    numpy.save(tmp_path / "coarse.npy", numpy.zeros((1, 1), "uint16"))
    line = f"-i 'source={{levels=[{tmp_path}/fine.png,{tmp_path}/coarse.npy]}}' -i 'blend={{filter=linear}}'"
    status, out, _ = run(path, f"{line} -i target=zeros:3x2 --json -o {tmp_path}/out")
    images = json.loads(out)["images"]
    assert status == 0 and list(images) == ["source", "source.level1", "target"]
    assert images["target"]["shape"] == [2, 3] and images["target"]["values"] == [0] * 5 + [
        pytest.approx(0.5, abs=0.01)
    ]
    assert [item.name for item in (tmp_path / "out").glob("*.png")] == ["target.png"]
    assert "target needs its size, as in zeros:8x8" in run(path, f"{line} -i target=zeros:6")[2]
    assert "colour is out of place" in run(path, "-i 'blend={colour=1}'")[2]


def test_several_shaders_are_one_draw(run, tmp_path):
    (vertex := tmp_path / "a.vert").write_text("""#version 460
        layout(location = 0) in vec2 corner; void main() { gl_Position = vec4(corner, 0.5, 1); }""")
    (fragment := tmp_path / "a.frag").write_text(
        "#version 460\nlayout(location = 1) out int id; void main() { id = 7; }"
    )
    line = f"{fragment} --size 2x1 --vertices 'corner=[0,-3],[0,3],[-9,0]' --indices 2,1,0 --depth --json"
    status, out, _ = run(vertex, line)
    assert status == 0 and {name: item["values"] for name, item in json.loads(out)["attachments"].items()} == {
        "color1": [7, 0, 0, 0, 0, 0, 0, 0],
        "depth": [0.5, 1],
    }
    assert "there is no fragment shader to draw with; there are: main (Vertex)" in run(vertex, "")[2]
    assert "a compute shader runs alone" in run(vertex, shlex.quote(str(SAXPY)))[2]


def test_two_defaults_for_one_constant_get_a_note(run, shader):
    path = shader("""layout(constant_id = 0) const uint BLOCK = 4; layout(local_size_x_id = 0) in;
        layout(binding = 0) buffer Y { uint y[]; }; void main() { y[gl_LocalInvocationID.x] = BLOCK; }""")
    _, _, notes = run(path, "-b y=zeros:4")
    assert "id 0 have different defaults" in notes and "4 (BLOCK)" in notes and "--spec 0=VALUE" in notes
    _, out, notes = run(path, "-b y=zeros:4 --spec 0=4")
    assert notes == "" and "4 4 4 4" in out


def test_a_module_that_the_validator_rejects_can_be_run_all_the_same(run, tmp_path):
    """As naga's are: a Workgroup array with an explicit stride."""
    module = glsl("""layout(binding = 0) buffer Data { uint v; }; shared uint scratch[2];
        void main() { scratch[1] = 5; v = scratch[1]; }""")
    module.types.find_variable("scratch").data_type.decorate(Decoration.ArrayStride, 4)
    module.save(path := tmp_path / "strided.spv", validate=False)
    status, _, error = run(path, "-b v=0")
    assert status == 1 and "add --no-validate" in error
    assert values(run(path, "-b v=0 --json --no-validate")[1]) == {"v": [5]}
    assert "limit" in run(SAXPY, "--val-flag=--max-id-bound --val-flag=9")[2].replace("larger than the max", "limit")


def test_an_incomplete_run_fails_unless_that_is_allowed():
    arguments = "run", DATA / "kernels/last-set.spv", "-b", "data=zeros:64", "--undefined", "data", "-p", "check-bounds"
    done = command(*arguments)
    assert done.returncode == 1 and done.stdout.splitlines()[-1].endswith("the run is incomplete, with 1 gap")
    assert command(*arguments, "--allow-incomplete").returncode == 0
