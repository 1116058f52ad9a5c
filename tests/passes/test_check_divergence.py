"""CheckDivergence: barriers that only some invocations reach, and descriptor indexes that lack NonUniform."""

import numpy
import pytest
import support
from instrument.kit import after, device, faults, kernel, manifest, optimized, storage, tag, u32

from spvmod import passes

WAIT = "void wait() { barrier(); }  // wait\n"
SHARED = "shared uint flag;\n"
FAULTY = {
    "early return": ("if (i >= 40) return;\nbarrier();  // here", {"here"}),
    "one lane short": ("if (i != 5) barrier();  // here", {"here"}),
    "both branches": ("if (i < 32) {\nbarrier();  // one\n} else {\na[i] = 1; barrier();  // two\n}", {"one", "two"}),
    "one helper from both branches": ("if (i < 32) wait(); else { a[i] = 1; wait(); }", {"wait"}),
    "turns differ": ("for (uint k = 0; k < 1 + i / 32; k++) barrier();  // here", {"here"}),
    "different turns": ("for (uint k = 0; k < a[0] + 2; k++) if (k == i / 32) barrier();  // here", {"here"}),
    "break": ("for (uint k = 0; k < 3; k++) { if (k > i) break;\nbarrier();  // here\n}", {"here"}),
    "through a variable": ("bool late = false; if (i > 7) late = true; if (late) wait();", {"wait"}),
    "through an out parameter": ("uint carry; uaddCarry(i, 0xFFFFFFF0u, carry); if (carry == 0) wait();", {"wait"}),
}
# They depend on what the analysis cannot know, so they are checked on the device.
CORRECT = {
    "shared flag": "if (i % 64 == 0) flag = 3; barrier(); for (uint k = 0; k < flag; k++) { wait(); a[i]++; wait(); }",
    "by chance": "if (i < 999) wait(); for (uint k = 0; k < 5 + i / 999; k++) { barrier(); if (k <= i) a[i]++; }",
}
PROVED = {
    "reduction": "for (uint s = 32; s > 0; s /= 2) { if (i < s) a[i] += a[i + s]; barrier(); }",
    "uniform return": "if (gl_WorkGroupID.x >= a.length()) return; wait();",
    "divergent loop before": "for (uint k = i; k < 99; k += 64) { if (k == 70) break; a[i]++; } barrier();",
    "divergent continue after": "for (uint k = 0; k < 4; k++) { barrier(); if (k > i) continue; a[i]++; }",
}
FORMS = pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimised"])


def shader(body):
    return kernel(body, storage(a="uint") + SHARED + WAIT, size=64)


@FORMS
@pytest.mark.parametrize("name", FAULTY)
def test_a_barrier_that_not_all_reach_together_is_found(name, prepare):
    body, places = FAULTY[name]
    result = device().dispatch(
        prepare(shader("a[i] = 0;\n" + body)), passes=[passes.CheckDivergence()], buffers={"a": u32(64)}
    )
    assert {fault[:2] for fault in faults(result)} == {(place, "divergent-barrier") for place in places}


@pytest.mark.parametrize("check", [passes.CheckDivergence(), passes.Sanitize()], ids=["alone", "sanitize"])
def test_a_barrier_is_reported_though_the_device_drops_the_invocations_later(check):
    module = shader("if (i >= 32) return;\nbarrier();  // here\nfor (uint k = 0; k < a[0] + 6; k++) barrier();")
    result = device().dispatch(module, passes=[check], buffers={"a": u32(64)})
    assert ("here", "divergent-barrier", 32) in faults(result)


def test_a_finding_says_how_many_arrived():
    module = shader(FAULTY["early return"][0])
    (finding,) = device().dispatch(module, passes=[passes.CheckDivergence()]).findings
    assert (finding.count, finding.values) == (40, {"arrived": 40, "of": 64})


@FORMS
@pytest.mark.parametrize("name", CORRECT)
def test_barriers_that_all_reach_are_silent(name, prepare):
    module = prepare(shader(CORRECT[name]))
    plain, checked = (
        device().dispatch(module, passes=steps, buffers={"a": u32(64 * 9)}, groups=9)
        for steps in ([], [passes.CheckDivergence()])
    )
    assert (checked.findings, after(checked, "a")) == ([], after(plain, "a"))
    assert checked.records


@FORMS
@pytest.mark.parametrize("name", PROVED)
def test_barriers_that_are_provably_uniform_cost_nothing(name, prepare):
    module = prepare(shader(PROVED[name]))
    before = module.to_bytes()
    assert (module.apply(passes.CheckDivergence()), module.to_bytes()) == ([], before)


BANKS = "layout(binding = 0) buffer Bank { uint x; } banks[2];\nlayout(binding = 1) buffer B { uint b[]; };\n"


@FORMS
def test_only_an_unmarked_index_that_differs_within_a_subgroup_is_found(prepare):
    body = """
        b[i] = banks[i % 2].x;  // bare
        b[i] += banks[nonuniformEXT(i % 2)].x;
        b[i] += banks[i / 64].x;
        if (i % 2 == 1) b[i] += banks[i % 2].x;
        uint lost = nonuniformEXT(i % 2);
        b[i] += banks[lost ^ 1].x;  // lost"""
    buffers = {"banks": [u32(1), u32(1)], "b": u32(4)}
    result = device().dispatch(prepare(kernel(body, BANKS, size=4)), passes=[passes.CheckDivergence()], buffers=buffers)
    assert faults(result) == [("bare", "divergent-index", 4), ("lost", "divergent-index", 4)]


@pytest.mark.parametrize(("index", "kinds"), [("x", ["divergent-index"]), ("nonuniformEXT(x)", [])])
def test_a_texture_chosen_by_the_pixel(index, kinds):
    source = f"""#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D maps[2];
        layout(location = 0) out vec4 color;
        void main() {{ int x = int(gl_FragCoord.x) % 2; color = texture(maps[{index}], vec2(0.5)); }}"""
    images = {"maps": [numpy.ones((1, 1, 4), "float32")] * 2}
    result = device().draw(support.glsl(source, "frag"), size=(2, 2), images=images, passes=[passes.CheckDivergence()])
    assert [item.kind for item in result.findings] == kinds


QUADS = {
    "after a return": ("if (x < 3) return;", True),
    "after a return of whole quads": ("if (x < 2) return;", False),
    "after a branch has ended": ("if (x < 3) color.a = 1;", False),
    "after a demotion": ("if (x < 3) demote;\nif (x == 99) return;", False),
    "in a loop's last iteration": ("for (int k = 0; k < x; k++)", True),
}


@pytest.mark.parametrize("use", ["color.r = fwidth(gl_FragCoord.x);", "color = texture(map, gl_FragCoord.xy);"])
@pytest.mark.parametrize("name", QUADS)
def test_a_derivative_needs_its_whole_quad(name, use):
    before, is_faulty = QUADS[name]
    source = f"""#extension GL_EXT_demote_to_helper_invocation : require
        layout(binding = 0) uniform sampler2D map;
        layout(location = 0) out vec4 color;
        void main() {{ int x = int(gl_FragCoord.x); color = texture(map, vec2(0));
            {before}
            {use} // use
        }}"""
    images = {"map": numpy.ones((1, 1, 4), "float32")}
    # The odd size leaves helper invocations in the last quads.
    result = device().draw(support.glsl(source, "frag"), size=(5, 3), images=images, passes=[passes.CheckDivergence()])
    found = [(tag(item), item.kind, item.severity) for item in result.findings]
    assert found == [("use", "divergent-derivative", "warning")] * is_faulty


def test_what_cannot_be_checked_gets_a_note():
    vertex = BANKS + "void main() { gl_Position = vec4(banks[gl_VertexIndex].x); }"
    control = "layout(vertices = 3) out; void main() { gl_TessLevelOuter[gl_InvocationID] = 1; }"
    for module, reason in (
        (kernel("b[i] = banks[i].x;", BANKS, version=(1, 0)), "SPIR-V 1.3"),
        (support.glsl(vertex, "vert"), "every_stage"),
    ):
        (note,) = module.apply(passes.CheckDivergence(), validate=True)
        assert reason in note.message
    module = support.glsl(vertex, "vert")
    assert module.apply(passes.CheckDivergence(every_stage=True), validate=True) == []
    assert [site.kind for site in manifest(module).sites] == ["divergent-index"]
    assert support.glsl(control, "tesc").apply(passes.CheckDivergence()) == []
