"""The Instrumenter, as the author of a pass uses it."""

import math

import pytest
import support
from instrument.kit import after, f32, faults, kernel, manifest, optimized, run, storage, tag, u32

import spvmod
from spvmod import Builder, Check, Instrumenter, Op, passes, runtime

A = storage(a="uint")


def test_reflect_then_instrument():
    declarations = "layout(binding = 0) buffer P { float v[]; } particles;"
    module = kernel("particles.v[i] += 1; if (i < 5) particles.v[i] = 0;", declarations, size=2)
    entry = spvmod.reflect(module).entry_point("main")
    probes = spvmod.Instrumenter(module)
    for access in entry.binding("particles").accesses(writes=True):
        probes.count(access.instruction, label="particle write")
    result = runtime.dispatch(module, buffers={"particles": f32(128)}, groups=(64, 1, 1))
    assert result.counters == {"particle write": 133}


def test_counts_by_an_amount_are_exact_past_32_bits():
    module = kernel("a[i] = i * 3;", A, size=64)
    probes, (product,) = Instrumenter(module), module.instructions(Op.IMul)
    probes.count(product, "sum", amount=product)
    probes.count(product, "large", amount=0xF0000001)
    probes.count(module.function("main"), "calls")
    assert run(module, a=u32(64)).counters == {"sum": 3 * sum(range(64)), "large": 64 * 0xF0000001, "calls": 64}


def test_a_signed_value_counts_too():
    module = kernel("a[i] = int(i) * 3;", A, size=4)
    (product,) = module.instructions(Op.IMul)
    Instrumenter(module).count(product, "sum", amount=product)
    assert run(module, a=u32(4)).counters == {"sum": 18}


@pytest.mark.parametrize("flags", [("-g",), ("-gVS",)], ids=str)
@pytest.mark.slow
def test_a_probe_goes_on_any_instruction_and_knows_its_invocation(flags):
    body = "uint s = 0; for (uint k = 0; k < a[0]; k++) s += k > 0 ? twice(k) : 1; a[1] = s;"
    module = kernel(body, A + "uint twice(uint v) { return v + v; }", flags=flags)
    module = module if flags == ("-gVS",) else optimized(module, "--ssa-rewrite")
    probes = Instrumenter(module)
    everything = [item for item in probes.instructions() if item.block or item is item.function]
    for item in everything:
        probes.count(item, f"{item.opcode.name}")
        probes.log(item, label=item.opcode.name)
    result = run(module, a=u32([3, 0]))
    assert after(result, "a") == [3, 7]
    assert [result.counters[name] for name in ("Function", "ReturnValue", "LoopMerge", "Return")] == [3, 2, 4, 1]
    assert len(result.logs) == sum(result.counters.values())
    assert [line.label for line in result.logs if line.invocation is None] == []


def test_a_probe_on_a_parameter_logs_it_at_the_start_of_its_function():
    module = kernel("a[0] = twice(4) + twice(i);", A + "uint twice(const uint v) { return v + v; }")
    probes, (parameter,) = Instrumenter(module), module.function("twice").parameters
    probes.log(parameter, parameter, label="v")
    probes.count(parameter, "calls")
    result = run(module, a=u32(1))
    assert ([line.text for line in result.logs], result.counters) == (["v: 4", "v: 0"], {"calls": 2})


def test_values_of_every_kind_come_back_decoded():
    declarations = "layout(buffer_reference) buffer R { uint v; };"
    body = """
        bool b = true; int s = -3; int8_t c = int8_t(-4); uint16_t h = uint16_t(65535); int64_t l = -5000000000l;
        float16_t f = 1.5hf; double d = 0.1lf; bvec2 bs = bvec2(false, true); u64vec2 ls = u64vec2(1, 1ul << 63);
        mat3x2 m = mat3x2(1, 2, 3, 4, 5, 6); f16mat2 hm = f16mat2(1, 2, 3, 4); R r = R(uint64_t(i) + 0x100000010ul);
    """
    module = kernel(body, declarations)
    probes = Instrumenter(module)
    for store in probes.instructions(Op.Store):
        probes.log(store, store.object, label=store.pointer.name)
    result = run(module)
    assert {line.label: line.values["0"] for line in result.logs} == {
        **{"i": 0, "b": True, "s": -3, "c": -4, "h": 65535, "l": -5_000_000_000, "f": 1.5, "d": 0.1},
        **{"bs": (False, True), "ls": (1, 1 << 63), "m": (1, 2, 3, 4, 5, 6), "hm": (1, 2, 3, 4), "r": 0x100000010},
    }
    assert result.prints == []


def test_a_log_with_a_format_prints():
    module = kernel("a[i] = i * 3;  // here", A, size=2)
    (product,) = module.instructions(Op.IMul)
    Instrumenter(module).log(product, product, 0.5, format="%02u and %.1f")
    result = run(module, a=u32(2))
    assert (sorted(result.prints), tag(result.logs[0])) == (["00 and 0.5", "03 and 0.5"], "here")


def test_a_check_reports_and_goes_on():
    module = kernel("x[i] = 2.0 - float(i);  // here", storage(x="float"), size=4)
    probes, (difference,) = Instrumenter(module), module.instructions(Op.FSub)
    builder = Builder.after(difference)
    values = {"value": difference, "limit": math.inf}
    probes.check(builder, builder.f_ord_greater_than_equal(difference, 0), "negative", "below zero", values)
    result = run(module, x=f32(4))
    assert (faults(result), after(result, "x")) == ([("here", "negative", 1)], [2, 1, 0, -1])
    assert (result.findings[0].label, result.findings[0].values) == ("below zero", {"value": -1, "limit": math.inf})
    assert result.report.to_dict()["findings"][0]["values"]["limit"] == "Infinity"


def test_a_check_of_an_instructions_own_result_goes_after_the_code_that_tests_it():
    module = kernel("a[i] = i * 3;  // here", A, size=4)
    probes, (product,) = Instrumenter(module), module.instructions(Op.IMul)
    is_small = Builder.after(product).u_less_than(product, 5)
    probes.check(product, is_small, "large", values={"product": product})
    assert faults(run(module, a=u32(4))) == [("here", "large", 2)]


def test_a_guard_reports_and_gives_the_fallback():
    module = kernel("a[i] = i * 3;  // here", A, size=6)
    (product,) = module.instructions(Op.IMul)
    builder, i = Builder.before(product), product.operand_1
    checks = [
        Check(builder.u_less_than(i, 4), "high"),
        Check(builder.u_less_than(i, 5), "high"),
        Check(builder.i_not_equal(i, 1), "one", values={"i": i}),
    ]
    Instrumenter(module).guard(product, checks, fallback=99)
    result = run(module, a=u32(6))
    assert (faults(result), after(result, "a")) == ([("here", "high", 2), ("here", "one", 1)], [0, 99, 6, 9, 99, 99])


def test_custom_probes_share_the_buffer_with_stock_passes_and_see_only_the_original():
    def count_stores(module):
        probes = Instrumenter(module)
        for store in probes.instructions(Op.Store):
            probes.count(store, "stores")
            probes.note(store, "seen")
        return probes.notes

    result = run(kernel("a[i] = 1;  // x", A, size=3), passes.CheckBounds(), count_stores, passes.Coverage(), a=u32(2))
    assert (faults(result), result.counters) == ([("x", "buffer-bounds", 1)], {"stores": 3 + 2})
    assert [str(note).rpartition(": ")[2] for note in result.notes] == ["seen"] * 2


def test_a_signed_built_in_is_reused():
    module = support.glsl("void main() { gl_Position = vec4(gl_VertexIndex); }", "vert")
    Instrumenter(module).log(module.function("main"))
    module.validate()
    kinds = [variable.builtin for variable in module.types.variables]
    assert (kinds.count(spvmod.BuiltIn.VertexIndex), kinds.count(spvmod.BuiltIn.InstanceIndex)) == (1, 1)


def test_wrong_probes_are_refused_and_leave_no_site():
    module = kernel("a[i] = i * 3;", A)
    probes, (product,), (chain,) = (
        Instrumenter(module),
        module.instructions(Op.IMul),
        module.instructions(Op.AccessChain)[-1:],
    )
    for wrong, message in [
        (lambda: probes.count("main"), "a probe goes at"),
        (lambda: probes.count(kernel("", A).function("main")), "its module"),
        (lambda: probes.count(module.types.get_int(32)), "not in a block"),
        (lambda: probes.count(product, amount=1.5), "1.5"),
        (lambda: probes.log(chain, chain), "can be recorded"),
        (lambda: probes.log(product, "text"), "text"),
        (lambda: probes.check(product, product), "bool"),
        (lambda: probes.guard(product, []), "at least one"),
        (lambda: Instrumenter(module, log_size=0), "log_size"),
    ]:
        with pytest.raises(spvmod.SpvmodError, match=message):
            wrong()
    module.validate()
    assert manifest(module).sites == ()


def test_a_label_that_is_no_string_cannot_spoil_the_manifest(tmp_path):
    module = kernel("a[i] = i * 3;", A)
    (product,) = module.instructions(Op.IMul)
    Instrumenter(module).count(product, product.opcode)
    module.save(tmp_path / "out.spv")
    assert len(spvmod.Manifest.load(tmp_path / "out.manifest.json").sites) == 1


def test_many_guards_at_once_where_one_uses_anothers_result():
    module = kernel("a[i] = i * 3 + 1;", A, size=4)
    probes, (product,), (total,) = Instrumenter(module), module.instructions(Op.IMul), module.instructions(Op.IAdd)
    first = Check(Builder.before(product).u_less_than(product.operand_1, 3), "first")
    second = Check(Builder.before(total).i_not_equal(product, 3), "second")
    probes.guard_all([spvmod.Guard(product, [first], 50), spvmod.Guard(total, [second], 99)])
    result = run(module, a=u32(4))
    assert sorted((item.kind, item.count) for item in result.findings) == [("first", 1), ("second", 1)]
    assert after(result, "a") == [1, 99, 7, 51]
