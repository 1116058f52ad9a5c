"""Instrumented vertex and fragment shaders in a real draw."""

import numpy
import pytest
from drawing import draw
from support import glsl

import spvmod
from spvmod import passes

VERTEX = """
layout(binding = 0) readonly buffer Corners { vec2 v[]; } corners;
layout(binding = 1) readonly buffer Shades { float v[]; } shades;
layout(location = 0) out float shade;
void main() {
    gl_Position = vec4(corners.v[gl_VertexIndex], 0, 1);
    shade = shades.v[gl_VertexIndex];
}
"""
FRAGMENT = """
layout(binding = 2) readonly buffer Columns { float v[]; } columns;
layout(binding = 3) uniform Tint { float blue; } tint;
layout(location = 0) in float shade;
layout(location = 0) out vec4 color;
void main() {
    float red = columns.v[int(gl_FragCoord.x)];
    color = vec4(red, shade, tint.blue, dFdx(red));
}
"""
STORAGE = {
    (0, 0): numpy.array([-1, -1, 3, -1, -1, 3], "float32"),  # one triangle over the whole target
    (0, 1): numpy.array([1, 2, 3], "float32"),
    (0, 2): numpy.arange(1, 9, dtype="float32") ** 2,
}
UNIFORM = {(0, 3): numpy.array([0.5], "float32")}


@pytest.fixture(autouse=True)
def validated(monkeypatch):
    monkeypatch.setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")


def draw_plain():
    return draw(glsl(VERTEX, "vert"), glsl(FRAGMENT, "frag"), storage=STORAGE, uniform=UNIFORM)


def draw_checked(storage):
    from spvmod.instrument.instrumenter import manifest_of
    from spvmod.instrument.report import decode

    modules = glsl(VERTEX, "vert"), glsl(FRAGMENT, "frag")
    for binding, module in enumerate(modules):
        spvmod.Instrumenter(module, set=1, binding=binding)
        module.apply(passes.CheckBounds())
    manifests = {(1, binding): manifest_of(module) for binding, module in enumerate(modules)}
    records = {slot: bytes(manifest.initial_contents()) for slot, manifest in manifests.items()}
    drawing = draw(*modules, storage=storage | records, uniform=UNIFORM)
    assert drawing.messages == ""
    reports = [decode(manifest, drawing.buffers[slot].tobytes()) for slot, manifest in manifests.items()]
    return drawing.pixels, [[(str(item.kind), item.line, item.count) for item in report.findings] for report in reports]


def test_a_plain_draw():
    drawing = draw_plain()
    assert drawing.messages == ""
    assert (drawing.pixels[:, :, 0] == STORAGE[0, 2]).all() and (drawing.pixels[:, :, 2] == 0.5).all()


def test_without_a_fault_the_pixels_are_the_same():
    pixels, findings = draw_checked(STORAGE)
    assert findings == [[], []]
    assert numpy.array_equal(pixels, draw_plain().pixels)


def test_each_stage_reports_its_fault():
    pixels, (vertex, fragment) = draw_checked(STORAGE | {(0, 1): STORAGE[0, 1][:2], (0, 2): STORAGE[0, 2][:6]})
    assert [finding[:2] for finding in vertex] == [("buffer-bounds", 7)]  # a device may shade a vertex twice
    assert fragment == [("buffer-bounds", 7, 2 * 8)]
    assert pixels[0, :, 0].tolist() == [1, 4, 9, 16, 25, 36, 0, 0]
