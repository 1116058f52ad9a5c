import re

import pytest
from support import DATA, command, disassembled, glsl, sample

import spvmod
from spvmod import Op
from spvmod.passes import Specialize

OUT = "layout(binding = 0) buffer Out { int v[]; };"


def specialized(module, values=(), **options):
    notes = module.apply(Specialize(dict(values), **options), validate=True)
    return disassembled(module), [str(note) for note in notes]


def test_defaults_of_every_width_are_frozen_bit_for_bit():
    text, notes = specialized(sample("cases/spec-constant-widths"), {"TINY": -128})
    assert "Spec" not in text and not notes
    for constant in ("%char -128", "%short -300", "%long -5000000000", "%uint 4000000000", "%half 0x1.8p+0"):
        assert f"OpConstant {constant}" in text


def test_lengths_follow_through_operations():
    module = sample("cases/spec-op-array-length")
    text, _ = specialized(module, {4: 5, "LAYERS": 1})
    bindings = {item["name"]: item for item in spvmod.reflect(module).to_dict()["bindings"]}
    assert "Spec" not in text
    assert (bindings["kernel"]["size"], bindings["layers"]["count"], bindings["result"]["size"]) == (192, 4, 80)


def test_constants_that_share_a_spec_id_and_local_size_id():
    text, _ = specialized(sample("cases/local-size-id"), {7: 4})
    assert "OpExecutionMode %main LocalSize 16 4 3" in text and "LocalSizeId" not in text and "Spec" not in text


def test_the_workgroup_size_built_in_overrides_local_size():
    module = glsl(
        "layout(local_size_x_id = 0, local_size_y = 2) in;" + OUT + "void main() { v[0] = int(gl_WorkGroupSize.x); }"
    )
    text, _ = specialized(module, {0: 32})
    assert "LocalSize 32 2 1" in text and "OpConstantComposite %v3uint %uint_32 %uint_2 %uint_1" in text
    assert "BuiltIn WorkgroupSize" in text


def test_partial_leaves_the_rest_open():
    module = glsl(
        "layout(constant_id = 0) const int A = 1; layout(constant_id = 1) const int B = 2;"
        f"{OUT} void main() {{ v[0] = A * 3 + B; }}"
    )
    text, _ = specialized(module, {"A": 7}, partial=True)
    assert "OpSpecConstantOp %int IAdd %int_21 %B" in text and re.findall(r"SpecId \d", text) == ["SpecId 1"]


def test_an_undefined_value_is_left_with_a_note_unless_it_is_not_selected():
    module = glsl(
        f"layout(constant_id = 0) const int N = 0; const int Q = N == 0 ? 5 : 8 / N;"
        f"{OUT} void main() {{ v[0] = Q + 1; }}"
    )
    text, notes = specialized(module)
    assert re.search(r"OpStore %\d+ %int_6", text) and "SDiv %int_8 %int_0" in text
    assert len(notes) == 1 and "no defined value" in notes[0]


GROWING = """
layout(constant_id = 0) const int N = 4;
layout(binding = 0) buffer B { float first[N]; float after; };
void main() { after = first[0]; }
"""


def test_an_array_may_shrink_but_not_grow_into_the_next_member():
    assert "OpTypeArray %float %int_2" in specialized(glsl(GROWING), {0: 2})[0]
    module = glsl(GROWING)
    before = module.to_bytes()
    with pytest.raises(spvmod.EditError, match=r"member 'first' of 'B' would take 20 bytes.* leaves it 16"):
        Specialize({0: 5})(module)
    assert module.to_bytes() == before


def test_an_inner_array_may_not_outgrow_the_outer_stride():
    source = GROWING.replace("layout(binding", "struct S { float x[N]; }; layout(binding").split("B {")[0]
    with pytest.raises(spvmod.EditError, match="an element of"):
        Specialize({0: 5})(glsl(source + "B { S s[]; }; void main() { s[1].x[0] = 1; }"))


def test_a_placeholder_default_stays_open_and_such_a_given_value_is_an_error():
    source = (
        "layout(constant_id = 0) const int N = 1; shared int s[N / 2 + (N == 1 ? 0 : 1)]; void main() { s[0] = 1; }"
    )
    module = glsl(source.replace("N = 1", "N = 2"))
    module.types.find_spec_constant(0).value = 1
    text, notes = specialized(module)
    assert "OpSpecConstantOp" in text and "would have 0 elements" in notes[0]
    with pytest.raises(spvmod.EditError, match="would have 0 elements"):
        Specialize({0: 1})(glsl(source.replace("N = 1", "N = 2")))
    with pytest.raises(spvmod.EditError, match="local size would be 0"):
        Specialize({7: 0})(sample("cases/local-size-id"))


def matrix(rows, columns, use="Accumulator", scope="gl_ScopeSubgroup"):
    return f"coopmat<float, {scope}, {rows}, {columns}, gl_MatrixUse{use}>"


MATRICES = "KHR_cooperative_matrix KHR_memory_scope_semantics NV_cooperative_matrix2"
DERIVATIVES = "layout(local_size_x_id = 9, local_size_y = 2) in; layout(derivative_group_{}KHR) in;"
# By a word of the note: the extensions, the declarations and the code. N is 1 and M is 8.
PLACEHOLDERS = {
    "groups of four": ("KHR_compute_shader_derivatives", DERIVATIVES.format("linear"), ""),
    "quads": ("KHR_compute_shader_derivatives", DERIVATIVES.format("quads"), ""),
    "an index would be -1": ("", OUT, "v[N - 2] = 1;"),
    "scope would be 1": (MATRICES, "", matrix(8, 8, scope="N") + " a; a = a + a;"),
    "TransposeNV": (MATRICES, "", f"{matrix('N', 'M')} a; {matrix('N', 'M', 'B')} b; coopMatTransposeNV(b, a);"),
    "ReduceNV": (
        MATRICES,
        "float first(const in float a, const in float b) { return a; }",
        f"{matrix('M', 'M')} a; {matrix('N', 'N')} b; coopMatReduceNV(b, a, gl_CooperativeMatrixReduce2x2NV, first);",
    ),
    "MatrixMulNV": (
        "NV_cooperative_vector",
        OUT,
        "coopvecNV<float, M> a, r; coopVecMatMulNV(r, a, 1, v, 0, 1, N, M, 0, false, 16);",
    ),
}


@pytest.mark.parametrize("word", PLACEHOLDERS)
def test_a_default_that_breaks_a_rule_stays_open(word):
    extensions, declarations, code = PLACEHOLDERS[word]
    head = "".join(f"#extension GL_{name} : require\n" for name in extensions.split())
    head += "layout(constant_id = 0) const int N = 1; layout(constant_id = 1) const int M = 8;"
    _, notes = specialized(glsl(f"{head} {declarations} void main() {{ {code} }}", version=(1, 6)))
    assert word in notes[0]


def test_given_values_that_suit_a_derivative_group_are_frozen():
    source = "#extension GL_KHR_compute_shader_derivatives : require\n" + DERIVATIVES.format("linear")
    source += "void main() {}"
    text, notes = specialized(glsl(source), {9: 6})
    assert "LocalSize 6 2 1" in text and not notes
    with pytest.raises(spvmod.EditError, match="would be 3, 2, 1"):
        specialized(glsl(source), {9: 3})


def test_an_output_array_may_not_grow_into_the_next_location():
    source = "layout(constant_id = 0) const int N = 2; layout(location = 0) out vec4 a[N];"
    module = glsl(source + "layout(location = 3) out vec4 b; void main() { a[0] = b; }", "vert")
    assert not specialized(module.copy(), {0: 3})[1]
    with pytest.raises(spvmod.EditError, match="'a' and 'b' would clash at location 3"):
        specialized(module, {0: 4})


def test_cooperative_matrices_of_equal_shape_become_one_type():
    module = glsl("""
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        layout(constant_id = 0) const int A = 8; layout(constant_id = 1) const int B = 16;
        layout(local_size_x = 32) in;
        #define M(n) coopmat<float, gl_ScopeSubgroup, n, n, gl_MatrixUseAccumulator>
        void main() { M(A) a = M(A)(1.0); M(B) b = M(B)(2.0); }
    """)
    assert specialized(module.copy())[0].count("OpTypeCooperativeMatrixKHR") == 2
    assert specialized(module, {0: 16})[0].count("OpTypeCooperativeMatrixKHR") == 1


def test_operations_that_make_composites():
    module = glsl(
        f"layout(constant_id = 0) const int A = 3; const ivec2 P = ivec2(A, 2).yx * 5;"
        f"{OUT} void main() {{ v[0] = P[v[1]]; }}"
    )
    assert "OpConstantComposite %v2int %int_10 %int_15" in specialized(module)[0]


def test_clspv_reflection_says_that_the_local_size_is_now_required():
    text, notes = specialized(sample("clspv/local_args"), {0: 8})
    assert re.search(r"PropertyRequiredWorkgroupSize %\d+ %uint_8 %uint_1 %uint_1", text)
    assert "SpecConstantWorkgroupSize" not in text and "ArgumentWorkgroup" in text
    assert any("__local" in note for note in notes) and any("[0, 1, 2]" in note for note in notes)


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({99: 1}, spvmod.NotFoundError, r"is 99; there are: .*1 \('TINY'\)"),
        ({"tiny": 1}, spvmod.NotFoundError, "TINY"),
        ({"BIG": 1, 1: 300}, spvmod.UsageError, "int8 and cannot be 300"),
        ({"TINY": 1, 1: 2}, spvmod.UsageError, "twice"),
        ({"TINY": "x"}, spvmod.UsageError, "cannot be 'x'"),
    ],
)
def test_errors_change_nothing(values, error, message):
    module = sample("cases/spec-constant-widths")
    before = module.to_bytes()
    with pytest.raises(error, match=message):
        Specialize(values)(module)
    assert module.to_bytes() == before


def test_a_long_chain_of_operations():
    module = glsl(f"layout(constant_id = 0) const int A = 0; {OUT} void main() {{ v[0] = A; }}")
    value = module.types.find_spec_constant(0)
    one = module.types.get_constant(value.type, 1)
    for _ in range(3000):
        value = module.insert(Op.SpecConstantOp, Op.IAdd, value, one, type=value.type)
    module.instructions(Op.Store)[0].object = value
    assert re.search(r"OpStore %\d+ %int_3005", specialized(module, {0: 5})[0])


@pytest.mark.slow
def test_command_line(tmp_path):
    source, output = DATA / "cases/spec-constant-widths.spv", tmp_path / "o.spv"
    result = command("rewrite", source, "-o", output, "-p", "specialize:FLAG=false,2=-7,WIDE=2.5,partial")
    assert result.returncode == 0, result.stderr
    text = disassembled(spvmod.load(output))
    assert "OpConstant %short -7" in text and "OpConstant %double 2.5" in text and text.count("SpecId") == 4


def test_debug_information_describes_the_frozen_constants():
    source = """
        layout(constant_id = 0) const bool ON = true; layout(constant_id = 1) const int N = 2;
        const ivec2 PAIR = ivec2(N, 1);
        shared int s[N + 1];
        void main() { if (ON) s[0] = PAIR[s[1]]; }"""
    text, _ = specialized(glsl(source, flags=("-gV",)), {"N": 40})
    assert "SpecConstant" not in text and re.search(r"DebugTypeArray %\d+ %int_41", text)


def narrowed(value, *modes, decoration=""):
    """A module that converts a specialization constant to a half, with an entry point for each given mode."""
    entries = "".join(f'OpEntryPoint GLCompute %f{at} "f{at}"\n' for at in range(len(modes)))
    declared = "".join(
        f"OpExecutionMode %f{at} LocalSize 1 1 1\nOpExecutionMode %f{at} {mode}\n" for at, mode in enumerate(modes)
    )
    functions = "".join(
        f"%f{at} = OpFunction %void None %fn\n%l{at} = OpLabel\n%x{at} = OpFAdd %half %h %h\nOpReturn\nOpFunctionEnd\n"
        for at in range(len(modes))
    )
    capabilities = "Shader Float16 RoundingModeRTZ RoundingModeRTE DenormFlushToZero"
    return spvmod.assemble(
        "".join(f"OpCapability {name}\n" for name in capabilities.split())
        + f"""OpMemoryModel Logical GLSL450 {entries} {declared} OpDecorate %s SpecId 0 {decoration}
        %void = OpTypeVoid %fn = OpTypeFunction %void %float = OpTypeFloat 32 %half = OpTypeFloat 16
        %s = OpSpecConstant %float {value} %h = OpSpecConstantOp %half FConvert %s {functions}"""
    )


@pytest.mark.parametrize(
    ("value", "mode", "expected"),
    [
        (70000, "RoundingModeRTZ 16", 65504),
        (-70000, "RoundingModeRTZ 16", -65504),
        (2051.5, "RoundingModeRTZ 16", 2050),
        (2051.5, "RoundingModeRTE 16", 2052),
        (70000, "RoundingModeRTZ 32", float("inf")),
        (2**-20, "DenormFlushToZero 16", 0),
        (2**-20, "RoundingModeRTZ 16", 2**-20),
    ],
)
def test_a_conversion_follows_the_float_controls(value, mode, expected):
    module = narrowed(value, mode)
    assert specialized(module)[1] == []
    assert module.instructions(Op.FAdd)[0].operand_1.value == expected


@pytest.mark.parametrize(("rounding", "expected"), [("RTP", -2050), ("RTN", -2052)])
def test_a_conversion_s_own_rounding_mode_comes_first(rounding, expected):
    module = narrowed(-2050.5, "RoundingModeRTE 16", decoration=f"OpDecorate %h FPRoundingMode {rounding}")
    assert module.types.evaluate(module.instructions(Op.SpecConstantOp)[0]) == expected


def test_a_conversion_stays_where_entry_points_round_differently():
    text, notes = specialized(narrowed(70000, "RoundingModeRTZ 16", "RoundingModeRTE 16"))
    assert "OpSpecConstantOp" in text and "different float controls" in notes[0]
