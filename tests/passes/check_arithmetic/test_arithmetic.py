"""CheckArithmetic, by what it finds on a device."""

from math import inf, isnan, nan

import numpy
import pytest
from instrument.kit import after, checked_lines, f32, faults, kernel, optimized, run, storage, tag, u32

import spvmod
from spvmod import Op, passes
from spvmod.target import DriverFault

ARITHMETIC = passes.CheckArithmetic()
FLOATS = storage(x="float", y="float")


@pytest.mark.parametrize(
    ("type", "vector", "matrix", "dtype"),
    [
        ("float16_t", "f16vec3", "f16mat2", "float16"),
        ("float", "vec3", "mat2", "float32"),
        ("double", "dvec3", "dmat2", "float64"),
    ],
)
def test_where_a_nan_or_infinity_is_born_and_nowhere_downstream(type, vector, matrix, dtype):
    body = f"""
        {type} zero = x[0], one = x[1], most = x[2], given_inf = x[3], given_nan = x[4];
        {type} n = zero / zero;  // 0/0
        {type} big = most + most;  // overflow
        y[0] = n * one + one;  // nan downstream
        y[1] = big * most + one;  // infinity downstream
        y[2] = -one / zero;  // -1/0
        y[3] = given_inf - x[5];  // inf-inf
        y[4] = given_nan + given_inf;  // given
        y[5] = most * one;  // the largest finite number
        y[6] = ({vector}(one, one, most) * most).z;  // vector
        y[7] = ({vector}(one, zero, one) / {vector}(one, zero, one)).y;  // vector nan
        y[8] = ({matrix}(one, one, one, most) * {matrix}(one, one, one, most))[1][1];  // matrix
        y[9] = dot({vector}(most), {vector}(one));  // dot
        y[10] = ({matrix}(one, one, one, given_nan) * one)[1][1];  // matrix given
    """
    x = numpy.array([0, 1, numpy.finfo(dtype).max, inf, nan, inf], dtype)
    result = run(kernel(body, storage(x=type, y=type)), ARITHMETIC, x=x, y=numpy.zeros(11, dtype))
    born = {"0/0": "nan", "inf-inf": "nan", "vector nan": "nan"}
    born |= dict.fromkeys(["overflow", "-1/0", "vector", "matrix", "dot"], "infinity")
    assert faults(result) == sorted((name, kind, 1) for name, kind in born.items())
    wanted = [nan, inf, -inf, nan, nan, x[2], inf, nan, inf, inf, nan]
    assert numpy.array_equal(result.buffers["y"], numpy.array(wanted, dtype), equal_nan=True)
    overflow = next(item for item in result.findings if item.source_text.endswith("overflow"))
    assert list(overflow.values.values()) == [x[2], x[2]]


def test_each_origin_in_a_chain_has_its_own_count_and_values():
    body = """
        float a = x[3 * i], b = x[3 * i + 1], c = x[3 * i + 2];
        float product = a * b;  // product
        float sum = -product + c;  // sum
        y[i] = sum * a;  // scaled
    """
    x = f32([[1, 2, 3], [1e30, 1e20, inf], [1e30, 1e20, 0], [1e30, 1, 3], [nan, 1e30, 1e30], [0, 1, inf]])
    module = optimized(kernel(body, FLOATS, size=6))
    result = run(module, ARITHMETIC, x=x, y=f32(6))
    wanted = [("product", "infinity", 2), ("scaled", "infinity", 1), ("scaled", "nan", 1), ("sum", "nan", 1)]
    assert faults(result) == wanted
    values = {(tag(item), str(item.kind)): list(item.values.values()) for item in result.findings}
    assert (values["product", "infinity"], values["scaled", "nan"]) == (x[1, :2].tolist(), [inf, 0])


def test_neighbouring_chains_share_a_branch_and_keep_their_own_counts_and_values():
    body = """
        float a = x[3 * i], b = x[3 * i + 1], c = x[3 * i + 2];
        y[2 * i] = (a * b + a) * b;  // first
        y[2 * i + 1] = (c * b + c) * b;  // second
    """
    x = f32([[1, 2, 3], [1e30, 1e20, 0], [0, 1e20, 1e25], [0, 1e20, 1e25]])
    module = optimized(kernel(body, FLOATS, size=4))
    result = run(module.copy(), ARITHMETIC, x=x, y=f32(8))
    assert faults(result) == [("first", "infinity", 1), ("second", "infinity", 2)]
    values = {tag(item): sorted(item.values.values()) for item in result.findings}
    assert values == {"first": sorted(x[1, :2]), "second": sorted(x[2, 1:])}
    module.apply(ARITHMETIC)
    assert len(list(module.entry_point().function.instructions(Op.LoopMerge))) == 1  # the one that records


def test_a_chain_is_listed_before_a_fault_that_it_causes_between_two_chains():
    body = """
        float a = x[0], b = x[1];
        float low = -(a * b + a) * b;  // origin
        y[0] = sqrt(low);  // consequence
        y[1] = (a + a + b) * a;  // last
    """
    result = run(optimized(kernel(body, FLOATS)), ARITHMETIC, x=f32([1e30, 1e20]), y=f32(2))
    assert [tag(item) for item in result.findings] == ["origin", "consequence", "last"]


def test_an_origin_is_listed_before_its_consequence_on_an_earlier_line():
    body = """
        float carried = 1;
        for (uint k = 0; k < 2; k++) {
            y[k] = carried - carried * x[2];  // consequence
            carried = x[0] / x[1];  // origin
        }
    """
    result = run(kernel(body, FLOATS), ARITHMETIC, x=f32([1, 0, 1]), y=f32(2))
    assert [tag(item) for item in result.findings] == ["origin", "consequence"]


def test_a_checked_loop_stays_rolled_unless_it_counts_for_a_local_array():
    body = """
        float sums[4] = float[](0, 0, 0, 0);
        [[unroll]] for (uint k = 0; k < 16; k++) {
            [[unroll]] for (uint j = 0; j < 2; j++) sums[twice(j)] += x[4 * k + j];
        }
        [[unroll]] for (uint k = 0; k < 9; k++) y[k] = sums[2];
    """
    head = "#extension GL_EXT_control_flow_attributes : require\nuint twice(uint n) { return 2 * n; }\n"

    def controls(module):
        merges = list(module.entry_point().function.instructions(Op.LoopMerge))
        module.apply(ARITHMETIC, validate=True)
        return [item.loop_control.name for item in merges]

    for module in (kernel(body, head + FLOATS), optimized(kernel(body, head + FLOATS), "--ssa-rewrite")):
        assert controls(module) == ["DontUnroll", "Unroll", "Unroll"]
    module = kernel(body, head + FLOATS)
    module.target = spvmod.Target(faults=frozenset({DriverFault.SLOW_UNROLLING}))
    assert controls(module) == ["DontUnroll", "DontUnroll", "Unroll"]


def test_the_pipelines_specialization_proves_checks_needless():
    head = "layout(constant_id = 0) const uint N = 0; layout(constant_id = 1) const float SCALE = 2;\n"
    module = kernel("a[0] = a[0] / N + (a[1] >> N);\nx[0] *= SCALE;", head + storage(a="uint", x="float"))
    assert len(checked_lines(module.copy(), ARITHMETIC)) == 4
    module.target = spvmod.Target(specialization={0: u32([3]).tobytes(), 1: f32([0.5]).tobytes()})
    assert checked_lines(module, ARITHMETIC) == []


def test_code_that_the_specialization_switches_off_gets_no_check():
    head = "layout(constant_id = 0) const bool DIVIDES = true;\n"
    module = kernel("if (DIVIDES)\nx[0] /= x[1];  // on\nelse\nx[0] *= x[1];  // off", head + FLOATS)
    assert set(checked_lines(module.copy(), ARITHMETIC)) == {"on", "off"}
    module.target = spvmod.Target(specialization={0: u32([0]).tobytes()})
    assert set(checked_lines(module, ARITHMETIC)) == {"off"}


def test_a_vector_can_give_birth_to_both_at_once():
    result = run(
        kernel("vec2 v = vec2(x[0], x[1]) / vec2(x[0]);  // both\ny[0] = v.x; y[1] = v.y;", FLOATS),
        ARITHMETIC,
        x=f32([0, 1]),
        y=f32(2),
    )
    assert faults(result) == [("both", "infinity", 1), ("both", "nan", 1)]


def test_conversions_and_library_functions():
    body = """
        h[0] = float16_t(x[0]);  // to half
        y[1] = float(double(x[1]) * double(x[1]));  // from double
        h[1] = float16_t(uint(x[0]));  // from integer
        y[3] = exp(x[0]);  // exp
        y[4] = normalize(vec2(x[2])).x;  // normalize
        y[5] = mod(x[0], x[2]);  // mod
        y[6] = max(y[3], x[0]) + floor(y[1]);  // only passed on
        y[7] = fma(x[1], x[1], x[0]);  // fma
    """
    module = kernel(body, storage(x="float", y="float", h="float16_t"))
    result = run(module, ARITHMETIC, x=f32([1e5, 1e30, 0]), y=f32(8), h=numpy.zeros(2, "float16"))
    born = dict.fromkeys(["to half", "from double", "from integer", "exp", "fma"], "infinity")
    born |= {"normalize": "nan", "mod": "nan"}
    assert faults(result) == sorted((name, kind, 1) for name, kind in born.items())


def test_nans_are_found_by_their_bits_since_a_driver_may_fold_is_nan():
    module = kernel("y[0] = x[0] / x[1];  // x", FLOATS)
    assert checked_lines(module, ARITHMETIC) == ["x", "x"]
    assert not module.instructions(Op.IsNan, Op.IsInf, Op.FUnordNotEqual, Op.FOrdEqual)


@pytest.mark.parametrize("type", ["int", "uint", "int64_t", "uint16_t", "int8_t"])
def test_integer_division_by_zero_gives_zero(type):
    dtype = type.removesuffix("_t") if "_" in type else type + "32"
    body = "y[i] = x[3] / x[i];  // divide\ny[3 + i] = x[3] % x[i];  // remainder"
    result = run(
        kernel(body, storage(x=type, y=type), size=3),
        ARITHMETIC,
        x=numpy.array([0, 4, 0, 11], dtype),
        y=numpy.ones(6, dtype),
    )
    assert faults(result) == [("divide", "divide-by-zero", 2), ("remainder", "divide-by-zero", 2)]
    assert after(result, "y") == [0, 2, 0, 0, 3, 0]


@pytest.mark.parametrize("version", [(1, 0), (1, 6)])
def test_only_the_component_that_is_divided_by_zero_becomes_zero(version):
    module = kernel("y[0] = uvec4(12) / x[0];  // x\ny[1] = y[0] / 2;", storage(x="uvec4", y="uvec4"), version=version)
    result = run(module, ARITHMETIC, x=u32([1, 0, 3, 0]), y=u32(8))
    assert (faults(result), after(result, "y")) == ([("x", "divide-by-zero", 1)], [12, 0, 4, 0, 6, 0, 2, 0])


def test_constant_operands_need_no_check_but_specialization_constants_do():
    body = """
        a[0] = a[0] / 3 + a[0] % 5 + (a[0] << 31);
        a[1] = a[0] / N;  // divisor
        a[2] = a[0] >> N;  // shift
    """
    module = kernel(body, storage(a="uint") + "layout(constant_id = 0) const uint N = 2;")
    assert checked_lines(module, ARITHMETIC) == ["divisor", "shift"]
    assert faults(run(module, spec={0: 0}, a=u32(3))) == [("divisor", "divide-by-zero", 1)]


def test_shifts_by_the_width_or_more_go_on_unchanged():
    body = """
        uint n = x[i];
        y[i] = 1u << n;  // left
        y[6 + i] = uint(-8 >> int(n));  // arithmetic
        y[12 + i] = uint(1ul << n);  // 64 bits
        y[18 + i] = uint(uint16_t(1) << uint16_t(n));  // 16 bits
        y[24 + i] = (uvec2(4) >> uvec2(1, n)).y;  // vector
    """
    module, buffers = (
        kernel(body, storage(x="uint", y="uint"), size=6),
        {"x": u32([15, 16, 31, 32, 64, 2**32 - 1]), "y": u32(30)},
    )
    result = run(module, ARITHMETIC, **buffers)
    wanted = {"16 bits": 5, "64 bits": 2, "arithmetic": 3, "left": 3, "vector": 3}
    assert faults(result) == [(name, "shift-range", count) for name, count in wanted.items()]
    assert after(result, "y") == after(run(module, **buffers), "y")


ARGUMENTS = [-2, -1, -0.0, 0, 0.5, 1, 2, nan]
# Each call on `v`, with where GLSL.std.450 leaves it undefined.
DOMAINS = {
    "asin(v)": lambda v: abs(v) > 1,
    "acos(v)": lambda v: abs(v) > 1,
    "acosh(v)": lambda v: v < 1,
    "atanh(v)": lambda v: abs(v) >= 1,
    "atan(v, v * 2)": lambda v: v == 0,
    "atan(v, 1.0)": lambda v: False,
    "pow(v, 1.5)": lambda v: v < 0,
    "pow(v, -1.5)": lambda v: v <= 0,
    "pow(v - v, v)": lambda v: v <= 0,
    "log(v)": lambda v: v <= 0,
    "log2(v)": lambda v: v <= 0,
    "sqrt(v)": lambda v: v < 0,
    "sqrt(vec3(1, v, v)).z": lambda v: v < 0,
    "float(sqrt(double(v)))": lambda v: v < 0,
    "float(sqrt(float16_t(v)))": lambda v: v < 0,
    "inversesqrt(v)": lambda v: v <= 0,
    "clamp(0.0, v, 0.5)": lambda v: not v <= 0.5,
    "max(v, 0.25)": isnan,
    "min(vec2(1, v), 0.5).y": isnan,
    "clamp(0, int(i) - 3, 1)": lambda v: not v < 1,
    "clamp(0u, i - 3, 1u)": lambda v: v is not ARGUMENTS[3] and v != 0.5,
    "smoothstep(v, 1.0, 0.7)": lambda v: v >= 1,
    "ldexp(0.0, 124 + int(i))": lambda v: not v < 1,
    "inverse(mat2(v, 0, 0, 1))[0][0]": lambda v: v == 0,
}


def test_each_domain_rule_and_that_its_result_is_not_reported_again():
    body = "float v = x[i];\n" + "".join(
        f"y[{8 * at} + i] = {call} + 1.0;  // {call}\n" for at, call in enumerate(DOMAINS)
    )
    module, buffers = kernel(body, FLOATS, size=8), {"x": f32(ARGUMENTS), "y": f32(8 * len(DOMAINS))}
    result = run(module, ARITHMETIC, **buffers)
    counts = {call: sum(map(is_undefined, ARGUMENTS)) for call, is_undefined in DOMAINS.items()}
    assert faults(result) == sorted((call, "undefined-argument", count) for call, count in counts.items() if count)
    assert numpy.array_equal(result.buffers["y"], run(module, **buffers).buffers["y"], equal_nan=True)


def test_a_nan_given_to_max_is_a_warning_where_the_result_is_used():
    body = "float lit = max(x[i], 0.25);  // max\nif (i < 2) y[i] = lit < 0.5 ? 1 : 2;"
    result = run(kernel(body, FLOATS, size=3), ARITHMETIC, x=f32([1, nan, nan]), y=f32(2))
    assert (faults(result), result.report.errors) == ([("max", "undefined-argument", 1)], [])


def test_kinds_limits_what_is_looked_for():
    module = kernel("y[0] = sqrt(x[0]);  // root\ny[1] = x[0] / x[1];  // quotient", FLOATS)
    result = run(module, passes.CheckArithmetic(kinds=["nan"]), x=f32([-1, 0]), y=f32(2))
    assert faults(result) == [("root", "nan", 1)]
    assert isnan(after(result, "y")[0])
    with pytest.raises(spvmod.UsageError, match="shift-range"):
        module.apply(passes.CheckArithmetic(kinds=["nans"]))
