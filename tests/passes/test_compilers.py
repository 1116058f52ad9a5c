"""Every stock pass on what glslang and Slang make of one kernel, with and without debug information and optimizing."""

import numpy
import pytest
import support
from instrument.kit import f32, optimized, run

from spvmod import Target, passes

# `fault` chooses one of the planted faults, so that a single pipeline shows them all.
BODY = """
    float scaled(float value, uint divisor) { return value * float(12u / divisor); }
    void add(inout float total, uint at) { total += tile[at]; }
    float window(uint first, uint count, uint step) {
        float total = 0;
        for (uint k = 0; k < count; k += step) add(total, (first + k) % 8u);
        return total;
    }
    void work(uint i, uint fault) {
        if (fault != 1u || i != 3u) tile[i] = scaled(x[fault == 2u ? i + 4u : i], fault == 3u ? 0u : uint(x[5]));
        if (fault != 4u) BARRIER;
        float sum = window(i, 3u, fault == 5u ? 0u : 1u);
        if (fault == 6u) sum = (x[0] - 1) / (x[1] - 2);
        y[i] = sum;
        if (fault == 7u && i < 4u) BARRIER;
    }
"""
GLSL = f"""#version 460
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer X {{ float x[]; }};
    layout(binding = 1) buffer Y {{ float y[]; }};
    layout(push_constant) uniform Push {{ uint fault; }} push;
    shared float tile[8];
    {BODY.replace("BARRIER", "barrier()")}
    void main() {{ work(gl_LocalInvocationIndex, push.fault); }}
"""
SLANG = f"""
    RWStructuredBuffer<float> x, y;
    groupshared float tile[8];
    {BODY.replace("BARRIER", "GroupMemoryBarrierWithGroupSync()")}
    [shader("compute")] [numthreads(8, 1, 1)]
    void main(uint i : SV_GroupIndex, uniform uint fault) {{ work(i, fault); }}
"""
# By fault: its kind, and a piece of its line.
PLANTED = {
    1: ("uninitialized-read", "y[i] = sum"),
    2: ("buffer-bounds", "scaled(x["),
    3: ("divide-by-zero", "12u / divisor"),
    4: ("shared-race", "tile["),
    5: ("endless-loop", "k < count"),
    6: ("nan", "x[0] - 1"),
    7: ("divergent-barrier", "fault == 7u"),
}
X = f32(range(1, 9))
SUMS = (2 * (X + numpy.roll(X, -1) + numpy.roll(X, -2))).tolist()
OPTIONS = {passes.Watch: {"variables": ["sum", "total"]}, passes.RemapBindings: {"sets": {0: 1}}}
UNDER_EXEC = Target(gives_shadows=True, gives_sizes=True, follows_memory=True, follows_commands=True)
GLSLANG_FLAGS = {"none": (), "light": ("-g",), "full": ("-gVS",)}
SLANG_FLAGS = {"none": "-g0", "light": "-g1", "full": "-g2"}
QUICK = ("slang", "full", "-O0")
BUILDS = pytest.mark.parametrize(
    ("compiler", "debug", "level"),
    [
        pytest.param(compiler, debug, level, marks=() if (compiler, debug, level) == QUICK else pytest.mark.slow)
        for compiler in ("glslang", "slang")
        for debug in ("none", "light", "full")
        for level in ("-O0", "-O2")
    ],
)


def built(compiler, debug, level):
    if compiler == "slang":
        return support.slang(SLANG, [SLANG_FLAGS[debug], level])
    module = support.glsl(GLSL, flags=GLSLANG_FLAGS[debug])
    return module if level == "-O0" else optimized(module)


def dispatched(module, fault):
    return run(module, push={"fault": fault}, x=X, y=f32(8))


@BUILDS
def test_every_pass_leaves_a_valid_module(compiler, debug, level):
    module = built(compiler, debug, level)
    for name in sorted(set(passes.__all__) - {"Sanitize"}):
        step, copy = getattr(passes, name), module.copy()
        copy.target = UNDER_EXEC
        notes = copy.apply(step(**OPTIONS.get(step, {})), validate=True)
        assert not [note for note in notes if note.is_incomplete], name


@BUILDS
def test_sanitize_finds_each_planted_fault_and_nothing_else(compiler, debug, level):
    module = built(compiler, debug, level)
    module.apply(passes.Specialize(), passes.DeduplicateTypes(), passes.RemoveUnused(), passes.CompactIds())
    assert module.apply(passes.Sanitize(limit=1000), validate=True) == []
    correct = dispatched(module, 0)
    assert (correct.findings, correct.buffers["y"].tolist()) == ([], SUMS)
    for fault, (kind, text) in PLANTED.items():
        found = [item for item in dispatched(module, fault).findings if item.kind == kind]
        assert found and all(item.severity == "error" for item in found), kind
        lines = (SLANG if compiler == "slang" else GLSL).split("\n")
        assert debug == "none" or all(text in lines[item.line - 1] for item in found), kind
