"""Capturing a dispatch, running it again, and comparing."""

import json

import numpy
import pytest
from support import command, glsl

import spvmod
from spvmod import passes, runtime
from spvmod.gpu import capture_files
from spvmod.gpu.capture import Capture, CapturedImage, MemorySpan, TexelDescriptor
from spvmod.gpu.images import ImageShape, ImageView, SamplerState

SCALE = """#version 460
layout(local_size_x = 8) in;
layout(constant_id = 2) const float BIAS = 0;
layout(binding = 0) buffer Source { float v[]; } source;
layout(binding = 1) buffer Target { uint count; float v[]; } target;
layout(push_constant) uniform Push { float factor; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    float scaled = source.v[i] * factor;
    float shifted = scaled + BIAS;
    target.v[i] = shifted;
}
"""
SUM = """#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint v[]; };
void main() {
    uint own = v[gl_GlobalInvocationID.x];
    uint sum = subgroupAdd(own);
    v[gl_GlobalInvocationID.x] = sum + 1;
}
"""
LIST = """#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, std430) buffer Node { Node next; uint value; Node previous; };
    layout(push_constant) uniform Push { Node head; uint steps; };
    void main() {
        Node at = head;
        for (uint k = 0; k < steps; k++) { at.next.previous = at; at.next.value += at.value; at = at.next; }
    }"""


@pytest.fixture(scope="module")
def scaled(device, tmp_path_factory):
    """Its two bindings are ranges of one buffer, and the source is too short."""
    folder, data = tmp_path_factory.mktemp("capture"), device.buffer(numpy.arange(48, dtype="float32"))
    buffers = {"source": data[:14], "target": data[16:33]}
    options = {"push": {"factor": 3}, "spec": {"BIAS": 0.5}, "groups": 2, "passes": [passes.CheckBounds()]}
    device.dispatch(SCALE, buffers=buffers, capture=folder, **options)
    return folder


def test_a_replay_gives_the_finding_and_the_buffers_by_slot_and_by_name(device, scaled):
    result = device.replay(scaled, passes=[passes.Sanitize()], repeat=2)
    ((kind, count, name),) = [(item.kind, item.count, item.resource.name) for item in result.findings]
    assert (kind, count, name) == ("buffer-bounds", 2, "source")
    assert result.buffers[0, 0].tolist() == list(range(14)) and result.buffers[0, 1].dtype == numpy.uint8
    assert result.buffers["target"]["v"][[0, 1, 15]].tolist() == [0.5, 3.5, 0.5] and result.differences() == []
    with pytest.raises(AssertionError, match="buffer-bounds"):
        result.assert_matches()


def test_an_edited_shader_is_compared_within_a_tolerance(device, scaled):
    edited = SCALE.replace("source.v[i] *", "(i < 14 ? source.v[i] : 0) * 1.001 *")
    result = device.replay(scaled, shader=edited, passes=[passes.CheckBounds()])
    result.assert_matches(rtol=0.01)
    with pytest.raises(
        AssertionError, match=r"target\.v\[1\] is 3\.503\d*, and the capture has 3\.5; 13 of 16 numbers"
    ):
        result.assert_matches()
    with pytest.raises(spvmod.UsageError, match=r"does not fit the layout: it uses target at 0\.5"):
        device.replay(scaled, shader=SCALE.replace("binding = 1", "binding = 5"))


def test_bindings_that_overlap_still_do(device, tmp_path):
    module = glsl("""layout(binding = 0) coherent buffer A { uint a[]; };
        layout(binding = 1) coherent buffer B { uint b[]; };
        void main() { a[16] = 7; memoryBarrierBuffer(); b[1] = b[0]; }""")
    data = device.buffer(numpy.zeros(32, "uint32"))
    device.dispatch(module, buffers={"a": data, "b": data[16:]}, capture=tmp_path)
    result = device.replay(tmp_path)
    result.assert_matches()
    assert result.buffers["a"][16:18].tolist() == result.buffers["b"][:2].tolist() == [7, 7]


def test_pointers_work_wherever_they_are_stored_and_keep_their_values(device, tmp_path):
    head = {"value": 1, "next": {"value": 2, "next": {"value": 4, "next": None}}}
    device.dispatch(glsl(LIST), push={"head": head, "steps": 2}, capture=tmp_path)
    for checks in [], [passes.Sanitize()]:
        result = device.replay(tmp_path, passes=checks)
        result.assert_matches()
    assert result.buffers["head"]["value"] == 1 and result.buffers["head.next.next"].view("uint32")[2] == 7
    further = glsl(LIST.replace("k < steps", "k <= steps"))
    assert "in no captured buffer" in device.replay(tmp_path, shader=further).report.warnings[0]
    result = device.replay(tmp_path, shader=further, passes=[passes.CheckBounds()])
    assert {item.kind for item in result.findings} == {"device-address"} and not result.report.warnings


def test_images_samplers_texel_buffers_and_holes(device, tmp_path):
    module = glsl("""
        layout(binding = 0) uniform sampler2D maps[2];
        layout(binding = 1, r32f) uniform imageBuffer texels;
        layout(binding = 2, rgba8) uniform image2D picture;
        void main() {
            vec4 color = textureLod(maps[1], vec2(1.5, 0.5), 0.5);
            imageStore(texels, 1, color + imageLoad(texels, 0));
            imageStore(picture, ivec2(0), color);
        }""")
    levels = numpy.array([[0, 1]], "float32"), numpy.array([[0.1]], "float32")
    images = {"maps": [None, runtime.Image(*levels, sampler=runtime.Sampler("linear", "repeat"))]}
    images |= {"texels": device.buffer(numpy.ones(2, "float32")), "picture": device.image(numpy.zeros((1, 2, 4), "u1"))}
    device.dispatch(module, images=images, capture=tmp_path)
    result = device.replay(tmp_path)
    result.assert_matches()
    assert result.buffers["texels"][1] == pytest.approx(1.3, abs=0.01) and result.images[0, 2][0, 0, 0] in (76, 77)
    brighter = glsl("layout(binding = 2, rgba8) uniform image2D p; void main() { imageStore(p, ivec2(0), vec4(1)); }")
    assert [item.name for item in device.replay(tmp_path, shader=brighter).differences()][-1] == "picture"


def test_what_was_undefined_still_is(device, tmp_path):
    module = glsl("layout(binding = 0) buffer Data { uint v[]; }; void main() { v[0] = 1; v[1] = v[0] + v[2]; }")
    device.dispatch(module, buffers={"v": [0] * 3}, undefined=["v"], capture=tmp_path)
    (finding,) = device.replay(tmp_path, passes=[passes.CheckUninitialized()]).findings
    assert (finding.kind, finding.count) == ("uninitialized-read", 1)


def test_the_first_line_that_differs_between_two_sources(device, scaled):
    first = device.replay(scaled, passes=[passes.CheckBounds()])
    edited = SCALE.replace("void main", "// A line more.\nvoid main").replace("scaled + BIAS", "scaled + BIAS + i / 11")
    found = runtime.first_difference(first, device.replay(scaled, shader=edited, passes=[passes.CheckBounds()]))
    assert (found.line, found.values, [item.line for item in found.later]) == (10, (33.5, 34.5), [11])
    assert "shifted is 33.5, against 34.5" in str(found) and "GlobalInvocationId (11, 0, 0)" in str(found)
    assert runtime.first_difference(first, first) is None


@pytest.mark.slow
@pytest.mark.parametrize("strip", [False, True])
def test_the_command_finds_the_line_that_depends_on_the_subgroup_size(tmp_path, strip):
    module = spvmod.load(SUM)
    module.apply(*[passes.Strip()] * strip)
    runtime.dispatch(module, buffers={(0, 0): [0] * 12 + [5] * 4}, groups=2, subgroup_size=8, capture=tmp_path)
    done = command("replay", tmp_path, "--subgroup-size", "4", "--against", "capture", "--json")
    found = json.loads(done.stdout)
    first, (difference,) = found["first_difference"], found["differences"]
    assert (done.returncode, difference["index"], difference["actual"], difference["expected"]) == (1, [8], 1, 21)
    assert (first["first"]["line"], first["values"]) == (None if strip else 7, [0, 20])


@pytest.mark.slow
def test_a_dispatch_that_crashes_is_captured_and_can_be_checked(tmp_path):
    module = glsl("""#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Word { uint v; }; layout(push_constant) uniform Push { Word p; };
        void main() { p.v = 1; }""")
    with pytest.raises(runtime.DeviceLostError):
        runtime.dispatch(module, push={"p": 4096}, capture=tmp_path, device="cpu")
    done = command("replay", tmp_path, "-p", "check-bounds")
    assert done.returncode == 1 and "[device-address]" in done.stdout and "never finished" in done.stdout


def test_views_samplers_and_a_base_group_as_only_a_program_has_them(device, tmp_path):
    module = glsl("""
        layout(binding = 0) uniform sampler2D blocks; layout(binding = 1) uniform sampler2D colors;
        layout(binding = 2, r32ui) uniform uimage2D words; layout(binding = 3) buffer Out { vec4 v[]; };
        void main() {
            v[0] = textureLod(blocks, vec2(0), 0); v[1] = textureLod(colors, vec2(0.75), 0);
            v[2] = vec4(imageLoad(words, ivec2(1, 0)).x, gl_WorkGroupID.x, 0, 0);
        }""")
    red_block, layers = memoryview(b"\0\xf8" + bytes(6)), memoryview(bytes([*[9] * 8, 255, 0, 0, 0, 7, 0, 0, 0]))
    second = {"type": "2d", "base_layer": 1, "layers": 1}
    least = SamplerState(reduction_mode="min")
    capture = Capture(
        command=spvmod.Command(
            number=1,
            name="vkCmdDispatchBase",
            shaders=(spvmod.CommandShader(stage="compute", hash="", entry_point="main", specialization={9: bytes(4)}),),
            resources=(spvmod.Resource(set=0, binding=3, offset=0, size=48),),
        ),
        code=module.to_bytes(),
        device="",
        groups=(1, 1, 1),
        base_group=(5, 0, 0),
        spans=(MemorySpan(memory=0, offset=0, before=memoryview(bytes(48))),),
        images=(
            CapturedImage(
                shape=ImageShape(format="BC1_RGB_UNORM_BLOCK", dimensions=2, extent=(4, 4, 1)), before=(red_block,)
            ),
            CapturedImage(
                shape=ImageShape(format="R8G8B8A8_UNORM", dimensions=2, extent=(2, 1, 1), layers=2), before=(layers,)
            ),
        ),
        texel_descriptors=(
            TexelDescriptor(
                set=0, binding=0, image=0, view=ImageView(type="2d"), sampler=SamplerState(max_anisotropy=2)
            ),
            TexelDescriptor(
                set=0, binding=1, image=1, view=ImageView(**second, swizzle=("one", "r", "zero", "zero")), sampler=least
            ),
            TexelDescriptor(set=0, binding=2, image=1, view=ImageView(**second, format="R32_UINT")),
        ),
    )
    capture_files.save(capture, tmp_path)
    expected = [[1, 0, 0, 1], [1, 7 / 255, 0, 0], [7, 5, 0, 0]]
    numpy.testing.assert_allclose(device.replay(tmp_path).buffers["v"], expected, atol=1e-3)
