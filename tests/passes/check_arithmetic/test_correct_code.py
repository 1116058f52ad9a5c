"""What CheckArithmetic leaves alone: results that are dropped, infinities that are meant, and what is proved."""

from math import inf

import numpy
import pytest
from instrument.kit import checked_lines, f32, faults, kernel, optimized, run, storage, tag, u32

from spvmod import passes

ARITHMETIC = passes.CheckArithmetic()


@pytest.mark.parametrize("version", [(1, 0), (1, 5)])
@pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimized"])
def test_a_result_counts_only_where_a_select_picks_it(prepare, version):
    body = """
        float v = x[i];
        y[i] = mix(0.0, 2.0 + 1.0 / v, v != 0);  // guarded
        float root = sqrt(v - 1);  // through a variable
        y[4 + i] = v < 1 ? 0.0 : root;
        y[8 + i] = mix(0.0, log(v), v < 1);  // wrong guard
        vec2 w = vec2(v, x[3 - i]);
        vec2 r = mix(vec2(0), 3.0 / w, notEqual(w, vec2(0)));  // by component
        vec2 s = mix(vec2(0), 5.0 / w, bvec2(v != 0, true));  // one component unguarded
        y[12 + i] = r.x - r.y; y[16 + i] = s.x; y[20 + i] = s.y;
        float both = 7.0 / v;  // also used elsewhere
        y[24 + i] = v != 0 ? both : 0.0; y[28 + i] = both;
        n[i] = mix(0u, 12u / n[i], v != 0);  // integer
    """
    module = prepare(kernel(body, storage(x="float", y="float", n="uint"), size=4, version=version))
    result = run(module, ARITHMETIC, x=f32([0, -1, 2, 4]), y=f32(32), n=u32([0, 1, 2, 3]))
    assert faults(result) == [
        ("also used elsewhere", "infinity", 1),
        ("one component unguarded", "infinity", 1),
        ("wrong guard", "undefined-argument", 2),
    ]


HELPERS = """
    float direction(float apart) { return apart / abs(apart); }  // helper
    void invert(inout float v) { v = 1.0 / v; }  // inout
    struct Hit { float t; uint id; };
    float kept;
"""
# Each goes wrong where v and n are 0, and uses the result only where `ok` is true.
GUARDED = {
    "branch": ("nan", "float q = v / abs(v); if (ok) y[0] = q;"),
    "replaced": ("nan", "vec2 u = normalize(vec2(v)); if (!ok) u = vec2(0, 1); y[1] = u.x;"),
    "helper": ("nan", "{ float q = direction(v + x[1]);\nif (ok) y[2] = q; }"),
    "inout": ("infinity", "{ float q = v; invert(q);\nif (ok) y[3] = q; }"),
    "loop": ("infinity", "float sum = 0; for (uint k = n; k < x[0] + 1; k++) sum += 2.0 / v; if (ok) y[4] = sum;"),
    "array": ("infinity", "float a[2] = float[](0, 0); a[n & 1] = 3.0 / v; y[5] = a[(n & 1) ^ (ok ? 0 : 1)];"),
    "struct": ("infinity", "Hit hit = Hit(4.0 / v, n); if (ok) y[6] = hit.t;"),
    "global": ("undefined-argument", "kept = log(v); if (!ok) kept = 0; y[7] = kept;"),
    "compared": ("nan", "bool is_far = (v + v) / v > 3; if (ok) { if (is_far) y[8] = 1; }"),
    "and": ("nan", "float t = (v + v + v) / v; if (ok && !(t > 3)) y[8] = 2;"),
    "power": ("undefined-argument", "float p = exp2(2.0 * log2(v - 1)); if (ok) y[9] = p;"),
    "clamped": ("nan", "float lit = floor(v / (v * 0.5)); if (ok) y[9] = lit;"),
    "integer": ("divide-by-zero", "uint d = 12u / n; if (!ok) d = 0; m[1] = d + 1;"),
    "index": ("conversion-range", "uint at = uint(v - 2.0) & 1; if (ok) m[2 + at] = 1;"),
    "shift": ("shift-range", "uint s = 1u << (32 - n); for (uint k = 0; k < m[0] + 1; k++) s += k; if (ok) m[4] = s;"),
}


@pytest.mark.parametrize(
    "build",
    [
        kernel,
        lambda *text: optimized(kernel(*text)),
        pytest.param(lambda *text: kernel(*text, flags=("-gVS",)), marks=pytest.mark.slow),
    ],
    ids=["plain", "optimized", "debug"],
)
def test_a_fault_counts_only_where_the_invocation_goes_on_to_use_the_result(build):
    lines = "".join(f"{{ {code} }}  // {name}\n" for name, (_, code) in GUARDED.items())
    body = "float v = x[0]; uint n = m[0]; bool ok = i < x[2];\n" + lines
    module = build(body, storage(x="float", y="float", m="uint") + HELPERS, 5)
    module.apply(ARITHMETIC, validate=True)
    assert faults(run(module, x=f32([0, 0, 0]), y=f32(10), m=u32(5))) == []
    used = run(module, x=f32([0, 0, 2]), y=f32(10), m=u32(5))
    assert faults(used) == sorted((name, kind, 2) for name, (kind, _) in GUARDED.items())
    assert all(item.severity == "error" for item in used.findings)


def test_asking_whether_a_result_is_a_nan_is_no_use_of_it():
    body = """
        float q = x[0] / x[1], r = x[1] / x[0];
        if (isnan(q) || isinf(q)) q = 0;
        if (r != r) r = 0;
        y[0] = q + r;
        y[1] = x[0] / x[0];  // another
    """
    result = run(kernel(body, storage(x="float", y="float")), ARITHMETIC, x=f32(2), y=f32(2))
    assert faults(result) == [("another", "nan", 1)]


@pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimized"])
def test_an_infinity_that_is_absorbed_is_a_warning(prepare):
    body = """
        float big = x[0], zero = x[1];
        y[0] = big / (1.0 + exp(big));  // sigmoid
        float inverse = 1.0 / zero;  // slab test
        y[1] = float(inverse * x[2] < big);
        y[2] = clamp(big * big, 0.0, 1.0);  // clamped
        y[3] = exp(x[3] - x[4]);  // masked softmax
        y[4] = exp(x[5] - big);  // mask of infinity
        y[5] = max(x[4] * big, 0.0);  // stored
        float shared_ = 2.0 / zero;  // clamped and stored
        y[6] = min(shared_, 1.0); y[7] = shared_;
    """
    module = prepare(kernel(body, storage(x="float", y="float")))
    result = run(module, ARITHMETIC, x=f32([1e30, 0, 1, -3e38, 3e38, -inf]), y=f32(8))
    wanted = dict.fromkeys(["sigmoid", "slab test", "clamped", "masked softmax"], "warning")
    wanted |= dict.fromkeys(["stored", "clamped and stored"], "error")
    assert {tag(item): item.severity for item in result.findings} == wanted


def test_the_logarithm_of_zero_in_a_spelled_out_power_is_a_warning():
    body = """
        y[0] = exp2(2.0 * uintBitsToFloat(floatBitsToUint(log2(x[0]))));  // power of zero
        y[1] = exp2(3.0 * log2(x[i]));  // power of a negative number too
        y[2] = log(x[0]);  // stored
    """
    result = run(kernel(body, storage(x="float", y="float"), size=3), ARITHMETIC, x=f32([0, -1, 2]), y=f32(3))
    assert {tag(item): (item.kind, item.severity, item.count) for item in result.findings} == {
        "power of zero": ("undefined-argument", "warning", 3),
        "power of a negative number too": ("undefined-argument", "error", 2),
        "stored": ("undefined-argument", "error", 3),
    }


def test_what_cannot_go_wrong_gets_no_check():
    body = """
        y[0] = x[0] * 0.5 + 1.0;
        y[1] = x[1] / 3.0 - float(n[0] & 255u) * 0.25;
        y[2] = clamp(float(n[2]), 0.0, 1.0) + dot(unpackUnorm4x8(n[1]), vec4(2));
        n[2] = (n[2] << (n[3] & 31u)) / 3u;
        y[3] = x[3] * 2.0;  // may overflow
        y[4] = x[4] * unpackUnorm4x8(n[1]).x;  // infinity times zero, or rounding up
        y[5] = unpackHalf2x16(n[0]).x * float(n[1]);  // infinity times zero
        y[6] = fma(unpackHalf2x16(n[0]).y, float(n[1] & 15u), x[5]);  // fused
    """
    wanted = ["fused", "infinity times zero", *["infinity times zero, or rounding up"] * 2, "may overflow"]
    assert checked_lines(kernel(body, storage(x="float", y="float", n="uint")), ARITHMETIC) == wanted


@pytest.mark.parametrize(("type", "dtype"), [("float16_t", "float16"), ("float", "float32")])
def test_proofs_hide_no_birth(type, dtype):
    """Every operation with a constant, on every special value, against NumPy."""
    limits = numpy.finfo(dtype)
    x = numpy.array([0, 1, -1, limits.max, -limits.max, limits.tiny, inf, -inf, numpy.nan], dtype)
    constants = numpy.array([0.5, 2, 15, 16, limits.max], dtype)
    forms = [(f"v {sign} c", constant) for sign in "+*/" for constant in constants] + [("c / v", constants[1])]
    body = f"{type} v = x[i];\n" + "".join(
        f"y[{at * len(x)} + i] = {form.replace('c', f'{type}({float(c)!r})')};  // {at:02}\n"
        for at, (form, c) in enumerate(forms)
    )
    module = kernel(body, storage(x=type, y=type), size=len(x))
    result = run(module, ARITHMETIC, x=x, y=numpy.zeros(len(x) * len(forms), dtype))
    wanted = []
    for at, (form, c) in enumerate(forms):
        with numpy.errstate(all="ignore"):
            y = eval(form, {"v": x, "c": c})
        born = {"infinity": numpy.isinf(y) & numpy.isfinite(x), "nan": numpy.isnan(y) & ~numpy.isnan(x)}
        wanted += [(f"{at:02}", kind, int(mask.sum())) for kind, mask in born.items() if mask.any()]
    assert faults(result) == wanted


def test_what_a_function_gives_a_matrix_operation_counts_as_used():
    extensions = "KHR_cooperative_matrix KHR_memory_scope_semantics NV_cooperative_matrix2 EXT_buffer_reference"
    head = "".join(f"#extension GL_{name} : require\n" for name in extensions.split()) + storage(x="float")
    head += """layout(buffer_reference) buffer Packed { float value; };
    float decode(const in Packed block, const in uint place[2], const in uint within[2]) {
        return 1 / block.value;  // decode
    }"""
    body = """tensorLayoutNV<2> shape = createTensorLayoutNV(2);
    coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> matrix;
    coopMatLoadTensorNV(matrix, x, 0, shape, decode);
    coopMatStoreTensorNV(matrix, x, 0, shape);"""
    assert set(checked_lines(kernel(body, head, size=32, version=(1, 6)), ARITHMETIC)) == {"decode"}
