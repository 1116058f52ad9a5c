"""Conversions, integer operations and newer types under CheckArithmetic, by what it finds on a device."""

from math import inf, nan

import numpy
import pytest
import support
from instrument.kit import after, assembly, checked_lines, f32, faults, kernel, manifest, run, storage, u32
from ir.test_newer_features import MODULES as NEWER_FEATURES

import spvmod
from spvmod import Decoration, ExecutionMode, Op, passes

ARITHMETIC = passes.CheckArithmetic()
LOWEST = -(2**31)


def severities(result):
    return sorted((item.source_text.partition("// ")[2], str(item.kind), item.severity) for item in result.findings)


@pytest.mark.parametrize("source", ["float16_t", "float", "double"])
def test_a_float_that_does_not_fit_an_integer(source):
    dtype = {"float16_t": "float16", "float": "float32", "double": "float64"}[source]
    edges = [0, 2**7, 2**8, 2**15, 2**16, 2**31, 2**32, 2**63, 2**64]
    near = [sign * (edge + step) for edge in edges for step in (-1, -0.5, 0, 0.5, 1) for sign in (1.0, -1.0)]
    with numpy.errstate(over="ignore"):
        x = numpy.array([*near, inf, -inf, nan], dtype)
        x = numpy.concatenate([x, numpy.nextafter(x, x.dtype.type(inf)), numpy.nextafter(x, x.dtype.type(-inf))])
    targets = [f"{sign}int{width}" for sign in ("", "u") for width in (8, 16, 32, 64)]
    body = "".join(f"y[i] += uint({name}_t(x[i]));  // {name}\n" for name in targets)
    result = run(kernel(body, storage(x=source, y="uint")), ARITHMETIC, groups=len(x), x=x, y=u32(len(x)))

    def is_outside(value, limits):
        return not (numpy.isfinite(value) and limits.min <= int(value) <= limits.max)

    wanted = [(name, "conversion-range", sum(is_outside(item, numpy.iinfo(name)) for item in x)) for name in targets]
    assert faults(result) == sorted(wanted)


def test_packing_and_narrowing():
    body = """
        y[i] = packHalf2x16(vec2(1, x[i]));  // half
        y[i] += packUnorm4x8(vec4(x[i]));  // unorm
        y[i] += packSnorm2x16(vec2(x[i], 0));  // snorm
        h[i] = float16_t(x[i]);  // float
        h[i] += float16_t(n[i]);  // int
        h[i] += float16_t(int16_t(n[i]));  // short
        int exponent;
        y[i] += uint(frexp(x[i], exponent) > 0);  // frexp
        y[i] += uint(packDouble2x32(uvec2(0, floatBitsToUint(x[i]))) > 0);  // double
    """
    x, n = f32([65519, 65520, -1e9, inf, nan]), numpy.array([65519, 65520, -65520, LOWEST, -65519], "int32")
    module = kernel(body.replace("h[i] +=", "h[i] ="), storage(x="float", n="int", y="uint", h="float16_t"), size=5)
    result = run(module, ARITHMETIC, x=x, n=n, y=u32(5), h=numpy.zeros(5, "float16"))
    assert [item for item in faults(result) if item[0] != "double"] == [
        ("float", "infinity", 2),
        ("frexp", "undefined-argument", 2),
        ("half", "infinity", 2),
        ("int", "infinity", 3),
        ("snorm", "conversion-range", 1),
        ("unorm", "conversion-range", 1),
    ]
    special = run(
        module, ARITHMETIC, x=u32([0x7FF00000, 0x7FE00000, 0, 0, 0]).view("float32"), n=0 * n, y=u32(5), h=bytes(10)
    )
    assert [(item.count, item.severity) for item in special.findings if "double" in item.source_text] == [
        (1, "warning")
    ]


def test_signed_division_and_remainder():
    body = """
        y[i] = a[i] / b[i];  // divide
        y[6 + i] = a[i] % b[i];  // remainder
        y[12 + i] = (a[i] & 255) % 7;  // proved
    """
    module = kernel(body, storage(a="int", b="int", y="int"), size=6)
    a, b = numpy.array([[LOWEST, LOWEST, -7, 7, 7, -7], [-1, 1, 2, -2, 2, 0]], "int32")
    result = run(module, ARITHMETIC, a=a, b=b, y=numpy.ones(18, "int32"))
    assert faults(result) == [
        ("divide", "divide-by-zero", 1),
        ("divide", "undefined-argument", 1),
        ("remainder", "divide-by-zero", 1),
        ("remainder", "undefined-argument", 4),
    ]
    assert [item for item in severities(result) if item[2] == "warning"] == [
        ("remainder", "undefined-argument", "warning")
    ]
    assert after(result, "y")[1:6] == [LOWEST, -3, -3, 3, 0]
    assert "proved" not in checked_lines(module, ARITHMETIC)


def test_bit_fields_outside_their_integer():
    body = """
        y[i] = bitfieldExtract(y[i], offset[i], count[i]);  // extract
        y[i] = uint(bitfieldExtract(ivec2(y[i]), offset[i], 8).y);  // signed
        y[i] = bitfieldInsert(y[i], 1u, 30, count[i]);  // insert
        y[i] = bitfieldExtract(y[i], int(i & 3) * 8, 8);  // proved
    """
    module = kernel(body, storage(offset="int", count="int", y="uint"), size=6)
    offset, count = numpy.array([[0, 32, 24, 25, -1, 2], [32, 0, 8, 8, 2, -1]], "int32")
    result = run(module, ARITHMETIC, offset=offset, count=count, y=u32(6))
    assert faults(result) == [
        (tag, "undefined-argument", n) for tag, n in (("extract", 3), ("insert", 4), ("signed", 3))
    ]
    assert result.findings[0].values.keys() == {"offset", "count"}


def test_operations_that_promise_not_to_wrap():
    def exact(name, a, b):
        return {"IAdd": a + b, "ISub": a - b, "IMul": a * b, "ShiftLeftLogical": a << b % 32, "SNegate": -a}[name]

    cases = [(name, "NoSignedWrap") for name in ("IAdd", "ISub", "IMul", "ShiftLeftLogical", "SNegate")]
    cases += [(name, "NoUnsignedWrap") for name, _ in cases[:4]]
    operands = {"SNegate": "%x", "ShiftLeftLogical": "%x %small"}
    body = """
        %pa = OpAccessChain %pWord %a %c0 %i
        %pb = OpAccessChain %pWord %b %c0 %i
        %x = OpLoad %uint %pa
        %y = OpLoad %uint %pb
        %small = OpBitwiseAnd %uint %y %c31
    """ + "".join(f"%r{at} = Op{name} %uint {operands.get(name, '%x %y')}\n" for at, (name, _) in enumerate(cases))
    decorations = "".join(f"OpDecorate %r{at} {promise}\n" for at, (_, promise) in enumerate(cases))
    head = 'OpExtension "SPV_KHR_no_integer_wrap_decoration"'
    module = assembly(body, "%c31 = OpConstant %uint 31", head=head, decorations=decorations)
    # Vulkan has these decorations from SPIR-V 1.4 on, and not through the extension.
    text = support.disassembled(module).replace(head, "").replace('"main"', '"main" %a %b')
    module = spvmod.assemble(text, version=(1, 4))
    values = [0, 1, 2, 65536, 2**30, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1]
    a, b = u32([x for x in values for _ in values]), u32(values * len(values))
    result = run(module, ARITHMETIC, groups=len(a), a=a, b=b)
    wanted = []
    for name, promise in cases:
        dtype = "int32" if promise == "NoSignedWrap" else "uint32"
        pairs, limits = zip(a.view(dtype).tolist(), b.view(dtype).tolist(), strict=True), numpy.iinfo(dtype)
        count = sum(not limits.min <= exact(name, *pair) <= limits.max for pair in pairs)
        wanted.append((f"Op{name} overflows, though it is marked {promise}", count))
    assert sorted((item.label, item.count) for item in result.findings) == sorted(wanted)


def test_ballots():
    body = """
        uvec4 ballot = subgroupBallot(x[i] == 1);
        y[i] = subgroupBallotFindLSB(ballot);  // lowest
        y[i] += subgroupBallotFindMSB(ballot | uvec4(0, 0, 0, 1u << 31));  // past the subgroup
        y[i] += uint(subgroupBallotBitExtract(ballot, gl_SubgroupSize - 1 + i));  // extract
    """
    module = kernel(body, "#extension GL_KHR_shader_subgroup_ballot : require\n" + storage(x="uint", y="uint"), size=2)
    tags = {"extract": 1, "lowest": 2, "past the subgroup": 2}
    assert faults(run(module, ARITHMETIC, x=u32(2), y=u32(2))) == [
        (k, "undefined-argument", n) for k, n in tags.items()
    ]
    assert faults(run(module, ARITHMETIC, x=u32([0, 1]), y=u32(2))) == [("extract", "undefined-argument", 1)]


def test_a_false_assumption():
    head = 'OpCapability ExpectAssumeKHR\nOpExtension "SPV_KHR_expect_assume"'
    module = assembly("%small = OpULessThan %bool %i %c3\nOpAssumeTrueKHR %small", head=head, size=5)
    assert [(item.label, item.count) for item in run(module, ARITHMETIC).findings] == [("an assumption is false", 2)]


LONG = """
    vector<float, N> a = vector<float, N>(x[0]);
    vector<uint, N> n = vector<uint, N>(y[0]);
    x[1] = sqrt(a)[4];
    x[2] = (a / a)[4];
    y[1] = (n / n)[4];
    y[2] = (n << n)[4];
    y[3] = vector<uint, N>(a)[4];
"""


@pytest.mark.parametrize(
    "length", ["const uint N = 5;", "const uint N = 300;", "layout(constant_id = 0) const uint N = 5;"]
)
def test_long_vectors_are_checked(length):
    """lavapipe has no long vectors. Their loop is that of cooperative matrices, which is tested on the device."""
    declarations = f"#extension GL_EXT_long_vector : require\n{length}\n" + storage(x="float", y="uint")
    module = kernel(LONG, declarations, version=(1, 6))
    assert module.apply(ARITHMETIC, validate=True) == []
    kinds = ["undefined-argument", "nan", "infinity", "divide-by-zero", "shift-range", "conversion-range"]
    assert sorted(site.kind for site in manifest(module).sites) == sorted(kinds)


def test_the_narrow_float_formats():
    extensions = ["GL_EXT_bfloat16", "GL_EXT_float_e4m3", "GL_EXT_float_e5m2"]
    declarations = "".join(f"#extension {name} : require\n" for name in extensions)
    body = """
        a[0] = bfloat16_t(x[0]);  // bfloat16
        b[0] = floate4m3_t(x[0]);  // e4m3
        c[0] = floate5m2_t(x[0]);  // e5m2
        x[1] = float(a[1]);
        saturatedConvertEXT(b[1], x[0]);
    """
    module = kernel(
        body, declarations + storage(x="float", a="bfloat16_t", b="floate4m3_t", c="floate5m2_t"), version=(1, 6)
    )
    assert checked_lines(module.copy(), ARITHMETIC) == ["bfloat16", "e4m3", "e5m2"]
    assert not module.apply(passes.CheckArithmetic(kinds=["all"]), validate=True)


@pytest.mark.parametrize("make", NEWER_FEATURES)
def test_newer_types_and_modes_stay_valid(make):
    module = make()
    assert module.apply(passes.CheckArithmetic(kinds=["all"], preserve=[16, 32, 64]), validate=True) == []


def modes(module):
    return [(item.mode.name, *item.get_parameters("mode")) for item in module.entry_point().execution_modes][1:]


@pytest.mark.parametrize("version", [(1, 0), (1, 5)])
def test_special_values_are_preserved_in_the_widths_that_are_given_and_used(version):
    module = kernel("x[0] = x[0] / x[1];  // x", storage(x="float"), version=version)
    plain = module.copy()
    plain.apply(ARITHMETIC)
    assert modes(plain) == []
    module.apply(passes.CheckArithmetic(preserve=[16, 32]), validate=True)
    assert modes(module) == [("SignedZeroInfNanPreserve", 32)]
    assert faults(run(module, x=f32(2))) == [("x", "nan", 1)]
    with pytest.raises(spvmod.UsageError, match="16, 32 and 64"):
        plain.apply(passes.CheckArithmetic(preserve=[8]))


@pytest.mark.parametrize("preserve", [None, ()])
def test_dispatch_preserves_what_its_device_can_unless_it_is_told_otherwise(preserve):
    seen = []
    module = kernel("x[0] = x[0] * 0.0;  // folded to zero otherwise", storage(x="float"))
    result = run(module, passes.CheckArithmetic(preserve=preserve), lambda m: seen.append(manifest(m)), x=f32([inf]))
    if preserve is None:
        assert seen[0].properties == ("shaderSignedZeroInfNanPreserveFloat32",)
        assert faults(result) == [("folded to zero otherwise", "nan", 1)]
    else:
        assert seen[0].properties == ()


@pytest.mark.slow
def test_the_run_command_preserves_them_too(tmp_path):
    kernel("x[0] = x[0] * 0.0;", storage(x="float")).save(tmp_path / "fold.spv")
    done = support.command("run", tmp_path / "fold.spv", "-p", "check-arithmetic", "-b", "x=inf,1")
    assert (done.returncode, "[nan]" in done.stdout + done.stderr) == (1, True)


def test_fast_math_defaults_lose_their_assumptions_and_nothing_else():
    module = kernel("x[0] = float(float16_t(x[0]) * float16_t(x[1]));  // x", storage(x="float"))
    half, word = module.types.get_float(16), module.types.get_int(32)
    module.set_execution_mode(
        module.entry_point(), ExecutionMode.FPFastMathDefault, half, module.types.get_constant(word, 15)
    )
    (product,) = module.instructions(Op.FMul)
    product.decorate(Decoration.FPFastMathMode, spvmod.enums.FPFastMathMode(7))
    module.require_capability(spvmod.Capability.FloatControls2)
    module.apply(passes.CheckArithmetic(preserve=[16, 32]), validate=True)
    assert [(name, type, flags.value) for name, type, flags in modes(module)] == [("FPFastMathDefault", half, 12)]
    assert product.get_decoration(Decoration.FPFastMathMode) == 4
    assert faults(run(module, x=f32([300, 300]))) == [("x", "infinity", 1)]
