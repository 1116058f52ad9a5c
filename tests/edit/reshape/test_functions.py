"""Cloning, inlining and changing parameters, judged by what the kernel then computes."""

import random

import pytest
import support
from edit.reshape.kit import BY_VALUE, built, debug, each_build, optimized, results

import spvmod
from spvmod import EditError, Op, OperandError

SCALED = """
layout(binding = 0) buffer B { float v[]; };
float scale(const float x, const float unused) { float y = x * 2.0; return y; }
void main() { v[0] = scale(1.0, 0.0); v[1] = scale(5.0, 0.0); }"""


def statements(choose, depth, in_loop, leave):
    """Random structured code on `x`, with returns at any depth."""
    code = []
    for _ in range(choose.randint(1, 3)):
        test, kind = f"(x + {choose.randrange(9)}) % {choose.randint(2, 5)} == 0", choose.randrange(9 if depth else 3)
        inner = [statements(choose, depth - 1, in_loop or kind in (5, 6), leave) for _ in range(2 * (kind > 2))]
        forms = [
            lambda: f"x = x * 3 + a[x % 3] + {choose.randrange(99)};",
            lambda: f"if ({test}) {leave}",  # noqa: B023
            lambda: f"if ({test}) {choose.choice(['break', 'continue']) if in_loop else 'a[x % 3] += x'};",  # noqa: B023
            *[lambda: f"if ({test}) {{ {inner[0]} }} else {{ {inner[1]} }}"] * 2,  # noqa: B023
            lambda: f"for (uint i = 0; i < 3; i++) {{ x += i; {inner[0]} }}",  # noqa: B023
            lambda: f"{{ uint n = 0; do {{ {inner[0]} }} while (++n < 2); x += n; }}",  # noqa: B023
            *[lambda: f"switch (x % 3) {{ case 0: {inner[0]} case 1: x++; break; default: {inner[1]} }}"] * 2,  # noqa: B023
        ]
        code.append(forms[kind]())
    return "\n".join(code)


def random_kernel(seed):
    choose = random.Random(seed)
    return f"""
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer B {{ uint v[]; }};
    void bump(inout uint x) {{ uint a[3] = {{1, 2, 3}}; {statements(choose, 2, False, "return;")} x += 7; }}
    uint mix_(uint x) {{ uint a[3] = {{4, 5, 6}}; bump(x); {statements(choose, 3, False, "return x ^ 5;")} return x; }}
    void main() {{
        uint x = gl_LocalInvocationIndex;
        for (uint i = 0; i < 2 + mix_(i) % 2 && i < 3; bump(x), i++) x += i;
        v[gl_LocalInvocationIndex] = mix_(x);
    }}"""


@pytest.mark.parametrize("seed", range(4))
def test_inlining_keeps_what_random_control_flow_computes(seed):
    module = built(random_kernel(seed), ["plain", "-gVS", "-g"][seed % 3])
    if seed % 2:  # values then cross loops and reach phis without passing through variables
        module = optimized(module, "--ssa-rewrite", "--eliminate-dead-code-aggressive")
    expected = results(module, dtype="uint32")
    while calls := module.function("main").instructions(Op.FunctionCall):
        spvmod.inline_call(calls[-1])
    assert results(module, dtype="uint32") == expected
    assert len(set(expected)) > 4


def test_inlined_code_keeps_its_lines_and_says_where_it_was_called():
    source = "layout(binding = 0) buffer B { float v; };\nvoid inner() { v *= 2; }\nvoid outer() { inner(); }\n"
    module = built("\n" + source + "void main() {\nouter();\nv += 1; }")
    for name in "outer", "main":
        assert spvmod.inline_call(*module.function(name).instructions(Op.FunctionCall)) is None
    module.validate()
    main = module.function("main")
    assert [spvmod.source_location(item).line for item in main.instructions(Op.FMul, Op.FAdd)] == [3, 7]
    scopes = [item for item in debug(module, "DebugScope") if item.function is main]
    site = next(item for item in scopes if item.arguments[0].get_operand("name").string == "inner").arguments[1]
    outer_site = site.get_operand("inlined")
    assert [item.get_operand("line").value for item in (site, outer_site)] == [4, 6]
    assert outer_site.get_operand("scope").get_operand("name").string == "main"
    assert [item.function for item in debug(module, "DebugFunctionDefinition")].count(main) == 1


def test_an_initializer_applies_at_each_inlined_call():
    module = built("layout(binding = 0) buffer B { float v[]; };\nfloat f() { float s; s += 1; return s; }\n"
                   "void main() { for (int i = 0; i < 3; i++) v[i] = f(); }", "plain")  # fmt: skip
    (variable,) = module.function("f").instructions(Op.Variable)
    variable.initializer = module.types.get_constant(variable.data_type, 4.0)
    spvmod.inline_call(*module.instructions(Op.FunctionCall))
    assert results(module, 3) == [5, 5, 5]


def test_a_discard_is_not_inlined_into_a_continue_construct():
    source = "layout(location = 0) in float x; void f() { if (x > 0) discard; }\n"
    module = built(source + "void main() { for (int i = 0; i < 2; i++, f()) f(); }", "plain", "frag")
    in_body, in_continue = module.instructions(Op.FunctionCall)
    before = module.to_bytes()
    with pytest.raises(EditError, match="continue construct"):
        spvmod.inline_call(in_continue)
    assert module.to_bytes() == before
    spvmod.inline_call(in_body)
    module.validate()


@each_build
def test_a_clone_changes_apart_from_its_original(build):
    module = built(SCALED, build)
    call = module.instructions(Op.FunctionCall)[1]
    call.callee = clone = spvmod.clone_function(call.callee, "triple")
    clone.instructions(Op.FMul)[0].operand_2 = module.types.get_constant(clone.return_type, 3.0)
    assert results(module, 2) == [2, 15]
    assert module.function("triple") is clone
    assert spvmod.clone_function(module.function("scale")) is module.function("scale.2")
    assert "y" in [item.name for item in clone.instructions(Op.Variable)]
    described = {item.function: item.get_operand("function") for item in debug(module, "DebugFunctionDefinition")}
    assert len(set(described.values())) == (4 if build == "-gVS" else 0)
    for declaration in debug(module, "DebugDeclare"):
        assert declaration.get_operand("local_variable").get_operand("parent") is described[declaration.function]


@each_build
def test_parameters_are_added_replaced_and_removed(build):
    module = built(SCALED, build)
    scale, u32 = module.function("scale"), module.types.get_int(32)
    numbers = iter([10, 100])
    factor = spvmod.add_parameter(scale, scale.return_type, lambda b, call: next(numbers), name="factor")
    scale.instructions(Op.FMul)[0].operand_2 = factor
    assert spvmod.replace_parameter(scale.parameters[1], []) == ()
    spvmod.replace_parameter(
        scale.parameters[0],
        {"whole": u32, "more": u32},
        lambda b, x: (b.convert_f_to_u(x), 2),
        lambda b, whole, more: b.convert_u_to_f(b.i_add(whole, more)),
    )
    assert [item.name for item in scale.parameters] == ["whole", "more", "factor"]
    assert results(module, 2) == [30, 700]


def test_the_older_debug_set_follows_too():
    module = spvmod.load(BY_VALUE)
    call = module.entry_point().function.instructions(Op.FunctionCall)[0]
    call.callee = clone = spvmod.clone_function(call.callee)
    assert [item.get_operand("function") for item in debug(module, "DebugFunction")].count(clone) == 1
    spvmod.inline_call(call)
    assert [item.get_operand("line") for item in debug(module, "DebugInlinedAt")] == [10]
    spvmod.retype_variable(module.types.find_variable("level"), module.types.get_int(32))
    assert debug(module, "DebugGlobalVariable") == []
    module.validate()


def test_a_global_argument_is_listed_in_the_interface():
    module = built(SCALED)
    variable = module.types.create_variable(spvmod.StorageClass.Private, module.types.get_int(32), entry_points=[])
    spvmod.add_parameter(module.function("scale"), variable.type, variable)
    assert variable in module.entry_point().interface
    module.validate()


def test_refusals_leave_the_signature_alone():
    module = built(SCALED)
    scale, f32 = module.function("scale"), module.types.get_float(32)
    with pytest.raises(EditError, match="entry point"):
        spvmod.add_parameter(module.function("main"), f32, 1.0)
    with pytest.raises(EditError, match="`value`"):
        spvmod.replace_parameter(scale.parameters[0], [])
    with pytest.raises(OperandError, match="2 new parameters were given 1"):
        spvmod.replace_parameter(scale.parameters[1], [f32, f32], lambda b, old: [old])
    with pytest.raises(OperandError, match="OpFunctionCall"):
        spvmod.inline_call(scale)
    assert len(scale.parameters) == 2
    assert support.is_valid(module)
