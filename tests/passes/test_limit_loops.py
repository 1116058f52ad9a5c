"""LimitLoops, on a device."""

import pytest
import support
from instrument.kit import after, assembly, checked_lines, faults, kernel, optimized, run, storage, u32

import spvmod
from spvmod import Op, passes
from spvmod.passes import LimitLoops

WORDS = storage(x="uint", y="uint")
LIMIT = LimitLoops(limit=100)
BUILDS = pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimized"])


def test_the_default_limit_ends_a_hang():
    body = "uint left = x[i], turns = 0;\nwhile (left != 0) { left -= 2; turns++; }  // odd\ny[i] = turns;"
    result = run(kernel(body, WORDS, size=4), LimitLoops(), x=u32([6, 7, 6 << 20, 1]), y=u32(4))
    assert faults(result) == [("odd", "endless-loop", 2)]
    assert after(result, "y") == [3, 2**20 + 5, 3 << 20, 2**20 + 2]


# Each goes round two million times, given x = [2000000, 1].
LONG = [
    "for (uint k = 0; k < x[0]; k++) turns++;",
    "for (int k = int(x[0]); k > 0; k -= int(x[1])) turns++;",
    "for (uint k = 0; k != 2000000; k++) turns += x[1];",
    "for (uint k = 0; k < 2000 * x[0]; k += 2000) turns++;",
    "for (uint64_t k = 0; k < uint64_t(x[0]) << 20; k += 1ul << 20) turns++;",
    "for (float t = 0; t < float(x[0]); t += float(x[1])) turns++;",
    "for (uint a = 0, b = 0; a < x[0] / 2 && b <= x[0] / 2; turns++) if (a < b) a++; else b++;",
]
ENDLESS = {
    "no step": "for (uint k = 0; k < x[0]; k += x[1] - 1) turns++;",
    "wrap": "for (uint k = 5; k >= x[1] - 1; k--) turns++;",
    "narrow wrap": "for (uint8_t k = uint8_t(0); k < 300 * x[1]; k++) turns++;",
    "billions": "for (uint k = 0; k < 1000 * x[0]; k++) turns += k;",
    "float that stalls": "for (float t = 16777200; t < 1e8; t += float(x[1])) turns++;",
    "bound that moves": "for (uint k = 0, n = 9; k < n; k++) { n += x[1]; turns++; }",
}


@BUILDS
def test_by_default_a_loop_that_nears_its_bound_runs_to_its_end_and_no_other(prepare):
    loops = [*LONG, *(f"{loop}  // {name}" for name, loop in ENDLESS.items())]
    body = "uint turns;\n" + "".join(f"turns = 0; {loop}\ny[{at}] = turns;\n" for at, loop in enumerate(loops))
    result = run(prepare(kernel(body, WORDS)), LimitLoops(), x=u32([2_000_000, 1]), y=u32(len(loops)))
    assert faults(result) == sorted((name, "endless-loop", 1) for name in ENDLESS)
    assert after(result, "y")[: len(LONG)] == [2_000_000] * len(LONG)


@pytest.mark.parametrize(("turns", "is_incomplete"), [(200, False), (300, True)])
def test_loops_that_near_a_drivers_cap_make_the_run_incomplete(turns, is_incomplete):
    module = kernel("for (uint a = 0; a < x[0]; a++) for (uint b = 0; b < 9; b++) y[0]++;", WORDS)
    module.target = spvmod.Target(loop_cap=5000)
    module.apply(LimitLoops())
    result = run(module, x=u32([turns]), y=u32(1))
    assert [str(item.kind) for item in result.findings] == ["unchecked"] * is_incomplete


def test_the_limit_is_no_bound_for_a_driver_to_unroll_to():
    body = "[[unroll]] for (uint k = i; k < x[0]; k += 64) y[k] *= 2;\n[[unroll]] for (uint k = 0; k < N; k++) y[k]++;"
    head = "#extension GL_EXT_control_flow_attributes : require\nlayout(constant_id = 0) const uint N = 4;\n"
    module = kernel(body, head + WORDS)
    module.apply(LIMIT, validate=True)
    assert [item.loop_control.name for item in module.instructions(Op.LoopMerge)][:2] == ["DontUnroll", "Unroll"]


# Each goes round `n` times, and leaves that number in `k`.
SHAPES = {
    "for": "for (k = 0; k < n; k++) {}",
    "do": "do { k++; } while (k != n);",
    "break": "while (true) { if (++k == n) break; }",
    "code before break": "while (true) { if (++k == n) { y[i] = k * 3; last = y[i] + k; break; } }",
    "break on one path": "for (;;) { k++; if (k % 2 == 0) { if (k == n) break; } }",
    "continue": "for (;; k++) { if (k != n) continue; last = k; break; }",
    "switch": "for (bool done = false; !done;) { switch (++k == n ? 1 : 0) { case 1: done = true; break; } }",
    "return": "k = search(n);",
}
SEARCH = "uint search(uint n) {\nfor (uint k = 1;; k++) {  // return\nif (k == n) return k; } }\n"


@BUILDS
def test_every_shape_of_loop_is_left_and_short_ones_are_unchanged(prepare):
    body = "uint n = x[i], k, last = 0;\n" + "".join(
        f"k = 0; {loop}  // {name}\ny[{4 * at + 4} + i] = k;\n" for at, (name, loop) in enumerate(SHAPES.items())
    )
    module = prepare(kernel(body + "y[i] = last;", WORDS + SEARCH, size=4))
    result = run(module, LIMIT, x=u32([2, 100, 1 << 31, 500]), y=u32(4 * len(SHAPES) + 4))
    assert faults(result) == sorted((name, "endless-loop", 2) for name in SHAPES)
    rows = result.buffers["y"].reshape(-1, 4)
    assert rows[:, :2].tolist() == [[2, 100]] * len(rows)
    assert rows[:, 2:].max() <= 102


@BUILDS
def test_a_hang_inside_another_loop_is_counted_once_and_is_short_afterwards(prepare):
    body = """
        uint turns = 0;
        for (uint outer = 0; outer < x[2]; outer++) {  // outer
            for (uint k = 0; k != x[i]; k += 2) turns++;  // inner
        }
        y[i] = turns;
    """
    result = run(prepare(kernel(body, WORDS, size=2)), LIMIT, x=u32([100, 1, 50]), y=u32(2))
    assert (faults(result), after(result, "y")) == ([("inner", "endless-loop", 1)], [2500, 101 + 49 * 17])


@BUILDS
def test_a_loop_with_barriers_is_left_together(prepare):
    body = """
        total = 0;
        barrier();
        for (uint k = 0; k != x[0]; k += 2) {  // uniform
            barrier();
            if ((i + k) % 3 == 0) continue;
            atomicAdd(total, 1);
        }
        barrier();
        y[i] = total;
    """
    result = run(prepare(kernel(body, WORDS + "shared uint total;", size=48)), LIMIT, x=u32([1]), y=u32(48))
    assert (faults(result), after(result, "y")) == ([("uniform", "endless-loop", 48)], [101 * 32] * 48)


@BUILDS
def test_new_ways_out_of_loops_that_lie_on_each_others_way_out(prepare):
    body = """
        uint found;
        for (uint a = 0;; a++) {  // outer
            if (a != x[i]) continue;
            for (uint b = 0;; b++) if (b == x[3 + i]) { found = a * b; y[3] = found; break; }  // inner
            y[4] = found;
            break;
        }
        y[i] = found;
    """
    result = run(prepare(kernel(body, WORDS, size=3)), LIMIT, x=u32([5, 999, 5, 7, 7, 999]), y=u32(5))
    assert faults(result) == [("inner", "endless-loop", 1), ("outer", "endless-loop", 1)]
    assert after(result, "y")[0] == 35


def test_values_and_pointers_of_a_skipped_way_out_stay_defined():
    body = """
        OpBranch %header
        %header = OpLabel
        %k = OpPhi %uint %c0 %entry %next %again
        %pn = OpAccessChain %pWord %a %c0 %i
        %n = OpLoad %uint %pn
        OpLoopMerge %after %again None
        OpBranch %test
        %test = OpLabel
        %is_found = OpIEqual %bool %k %n
        OpBranchConditional %is_found %found %again
        %found = OpLabel
        %at = OpIAdd %uint %i %c1
        %target = OpAccessChain %pWord %b %c0 %at
        %twice = OpIAdd %uint %k %k
        OpBranch %after
        %again = OpLabel
        %next = OpIAdd %uint %k %c1
        OpBranch %header
        %after = OpLabel
        %merged = OpPhi %uint %twice %found
        %sum = OpIAdd %uint %merged %twice
        %marked = OpIAdd %uint %sum %c7
        OpStore %target %marked
    """
    result = run(assembly(body, size=2), LIMIT, a=u32([5, 999]), b=u32(3))
    assert ([item.count for item in result.findings], after(result, "b")) == ([1], [7, 27, 0])


def test_a_loop_of_one_block():
    body = """
        OpBranch %loop
        %loop = OpLabel
        %k = OpPhi %uint %c0 %entry %next %loop
        %next = OpIAdd %uint %k %c2
        %goes_on = OpINotEqual %bool %k %i
        OpLoopMerge %after %loop None
        OpBranchConditional %goes_on %loop %after
        %after = OpLabel
        %target = OpAccessChain %pWord %b %c0 %i
        OpStore %target %k
    """
    result = run(assembly(body, size=3), LIMIT, passes.CheckBounds(), b=u32(3))
    assert ([item.count for item in result.findings], after(result, "b")) == ([1], [0, 202, 2])


@BUILDS
def test_a_loop_that_counts_to_a_small_constant_is_left_alone(prepare):
    body = """
        for (uint k = i; k < 100; k += 4) y[0] += x[k];
        for (int k = 0; k < 100; k++) y[0] += x[k];
        for (int k = 99; k >= 0; k--) y[0] += x[k];
        for (uint k = 0; k < 101; k++) y[0] += x[k];  // too long
        for (int k = int(x[0]); k < 9; k++) y[0]++;  // may start far below
        for (uint k = 0; k < 9; k++) { k -= x[k]; y[0]++; }  // changed inside
        for (uint k = 0; k < 9; k += x[0]) y[0]++;  // may not advance
        for (uint k = 0; k < N; k++) y[0] += x[0];  // specialized
    """
    module = prepare(kernel(body, WORDS + "layout(constant_id = 0) const uint N = 4;"))
    wanted = ["changed inside", "may not advance", "may start far below", "specialized", "too long"]
    assert checked_lines(module, LIMIT) == wanted
    result = run(module, spec={0: 200}, x=u32([1] * 101), y=u32(1))
    assert [item[0] for item in faults(result)] == ["changed inside", "specialized", "too long"]


def test_it_combines_with_checks_that_split_its_blocks():
    body = "for (uint k = 0; x[k] != 7; k++) { y[k % 4] = 1 / x[k]; }  // scan"
    for steps in ([LIMIT, passes.CheckBounds(), passes.Coverage()], [passes.Coverage(), passes.CheckBounds(), LIMIT]):
        result = run(kernel(body, WORDS, flags=("-gVS",)), *steps, passes.CheckArithmetic(), x=u32([1] * 4), y=u32(4))
        assert {kind for _, kind, _ in faults(result)} == {"endless-loop", "buffer-bounds", "divide-by-zero"}


def test_a_descriptor_that_is_loaded_on_the_way_out_is_loaded_again():
    source = """
        layout(binding = 0) uniform sampler2D pictures[4];
        layout(location = 0) flat in int n;
        layout(location = 0) out vec4 color;
        void main() { for (int k = 0;; k++) if (k == n) { color = texture(pictures[k], vec2(0)); break; } }
    """
    module = optimized(support.glsl(source, "frag"))
    (sample,), (merge,) = module.instructions(Op.ImageSampleImplicitLod), module.instructions(Op.LoopMerge)
    for item in (sample, *sample.uses):
        module.move(item, before=merge.merge_block.terminator)
    module.apply(LIMIT, validate=True)
    assert sample.sampled_image.block is sample.block


@pytest.mark.parametrize("limit", [0, -1, 1 << 32])
def test_an_impossible_limit(limit):
    with pytest.raises(spvmod.UsageError, match="limit"):
        kernel("").apply(LimitLoops(limit=limit))
