"""Buffers that the caller marks as undefined, and what the device can do for the checks."""

import numpy
import pytest
from support import glsl

import spvmod
from spvmod import ExecutionMode, Op, passes

EVEN = """
layout(local_size_x = 2) in;
layout(binding = 0) buffer Out { vec3 v[]; } points;
void main() { points.v[2 * gl_LocalInvocationIndex] = vec3(1); }
"""


def follow_writes(module):
    """As CheckUninitialized does, for this one shader: set a word of the shadow for each word that is stored."""
    probes = spvmod.Instrumenter(module)
    (store,) = probes.instructions(Op.Store)
    builder = spvmod.Builder.before(store)
    points = module.types.find_variable("points")
    start, _ = probes.shadow(builder, points, "written", cell_bytes=4, undefined_only=True)
    first = builder.i_add(start, builder.i_mul(store.pointer.indexes[1], 4))
    for at in range(3):
        builder.store(probes.word(builder, builder.i_add(first, at)), 1)


def test_unwritten_elements_come_in_the_shape_of_the_buffer(device):
    def unwritten(value):
        options = {"passes": [follow_writes], "buffers": {"points": value}, "undefined": [(0, 0)], "repeat": 2}
        return device.dispatch(glsl(EVEN), **options).unwritten[0, 0].tolist()

    assert unwritten(numpy.zeros((3, 3), "float32")) == [[False] * 3, [True] * 3, [False] * 3]
    padded = numpy.zeros(4, {"names": ["place"], "formats": [("f4", 3)], "itemsize": 16})
    assert unwritten(padded) == unwritten(device.buffer(padded)) == [False, True, False, True]
    assert sum(unwritten({"v": [[0] * 3] * 3})) == 48 - 24


def test_a_mark_that_no_check_follows_gets_a_note(device):
    options = {"buffers": {"points": bytes(48)}}
    result = device.dispatch(glsl(EVEN), undefined=["points"], **options)
    assert result.unwritten == {} and "check-uninitialized" in str(result.notes[0])
    with pytest.raises(spvmod.UsageError, match="undefined takes a list of the keys of buffers"):
        device.dispatch(glsl(EVEN), undefined="points", **options)


def test_arithmetic_checks_are_told_which_floats_keep_their_nans(device):
    modes = []
    module = glsl("layout(binding = 0) buffer Data { float v; }; void main() { v /= v; }")
    steps = [passes.CheckArithmetic(), lambda checked: modes.extend(checked.entry_point().execution_modes)]
    assert str(device.dispatch(module, passes=steps, buffers={"v": 0}).findings[0].kind) == "nan"
    assert ExecutionMode.SignedZeroInfNanPreserve in [item.mode for item in modes]


def test_a_storage_image_is_followed_by_texel(device, tmp_path):
    module = glsl("""layout(binding = 0, r32f) uniform image2D picture; layout(binding = 1) buffer Out { float v; };
        void main() { imageStore(picture, ivec2(0), vec4(1)); v = imageLoad(picture, ivec2(1, 0)).x; }""")
    options = {"images": {"picture": numpy.zeros((2, 2), "float32")}, "buffers": {"v": 0}, "capture": tmp_path}
    result = device.dispatch(module, passes=[passes.CheckUninitialized()], undefined=["picture"], **options)
    assert result.unwritten["picture"].tolist() == [[False, True], [True, True]]
    for run in result, device.replay(tmp_path, passes=[passes.CheckUninitialized()]):
        assert [(item.kind, item.resource.name) for item in run.findings] == [("uninitialized-read", "picture")]
