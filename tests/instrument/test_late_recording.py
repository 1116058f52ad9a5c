"""Sites count within an invocation, and every way out of it writes the counts to the record buffer."""

import pytest
import support
from instrument.kit import FOUR, after, faults, kernel, manifest, optimized, run, storage, tag, u32

import spvmod
from spvmod import Builder, Instrumenter, Op, passes
from spvmod.instrument.codegen.exits import ABANDONING

LOOP = "for (uint k = 0; k < 6; k++) b[i] += a[i + 2 * k];  // read"
BUFFERS = storage(a="uint", b="uint")


def calls_before(module, *opcodes):
    exits = [item for item in module.instructions(*opcodes) if item.word_offset is not None]
    return [item.preceding.callee.name if item.preceding.opcode == Op.FunctionCall else None for item in exits]


@pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimised"])
def test_a_finding_has_its_exact_count_and_the_values_of_its_first_failure(prepare):
    result = run(prepare(kernel(LOOP, BUFFERS)), passes.CheckBounds(), a=u32(5), b=u32(1))
    assert [(item.count, item.values) for item in result.findings] == [(3, {"index": 6, "length": 5})]


def test_a_site_has_no_atomic_store_or_branch_of_its_own():
    def costly(count):
        module = kernel("b[0] = " + " + ".join(f"a[i + {k}]" for k in range(count)) + ";", BUFFERS)
        module.apply(passes.CheckBounds(), passes.Coverage(), validate=True)
        main = module.function("main")
        return len(module.instructions(Op.AtomicIAdd)), len(main.instructions(Op.Store, Op.BranchConditional))

    assert costly(40) == costly(4)


@pytest.mark.slow
def test_hundreds_of_sites_each_keep_their_own_count_and_values():
    body = "\n".join(f"if (i <= {k % 4}) b[0] += a[{k} + i / 4];  // {k}" for k in range(150))
    result = run(kernel(body, BUFFERS, size=4), passes.CheckBounds(), a=u32(20), b=u32(1))
    assert faults(result) == sorted((str(k), "buffer-bounds", k % 4 + 1) for k in range(20, 150))
    assert [item.values["index"] for item in result.findings] == list(range(20, 150))


@pytest.mark.parametrize("hint", ["", "[[unroll]]"])
def test_each_site_of_a_loop_keeps_its_first_values_though_they_are_written_out_early(hint):
    reads = "\n".join(f"sum += a[k + {at}];  // {at}" for at in range(40))
    loop = f"{hint} for (uint k = 0; k < 4; k++) {{\n{reads}\nif (k == b[0]) continue;\nsum *= 2; }}"
    body = f"uint sum = 0;\n{loop} b[0] = sum;"
    head = "#extension GL_EXT_control_flow_attributes : require\n"
    result = run(kernel(body, head + BUFFERS), passes.CheckBounds(), a=u32(8), b=u32([1]))
    found = {int(tag(item)): (item.count, item.values["index"]) for item in result.findings}
    assert found == {at: (min(at - 4, 4), max(at, 8)) for at in range(5, 40)}


@pytest.mark.parametrize("escape", ["if (b[1] == 0) return;", "if (b[1] == 0) continue;", "b[1] = 0;"])
def test_a_path_that_skips_the_early_write_out_loses_nothing(escape):
    """The last case gets its return from a later pass."""
    reads = [f"sum += a[k + {at}];  // {at}" for at in range(30)]
    body = "\n".join(["uint sum = 0; for (uint k = 0; k < 2; k++) {", *reads[:3], escape, *reads[3:], "a[0] += 0; }"])

    def leave(module):
        store = next(
            item for item in Instrumenter(module).instructions(Op.Store) if spvmod.source_location(item).text == escape
        )
        builder = Builder.before(store)
        with builder.if_(builder.constant(True)):
            builder.return_()

    steps = [passes.CheckBounds(), *([leave] * (escape == "b[1] = 0;"))]
    result = run(kernel(body, BUFFERS), *steps, a=u32(1), b=u32(2))
    turns = 2 if "continue" in escape else 1
    assert {tag(item): item.count for item in result.findings} == {"1": turns, "2": turns} | (
        {"0": 1} if turns > 1 else {}
    )


def test_checks_at_once_are_recorded_where_they_stand():
    def now(module):
        probes = Instrumenter(module)
        stores = probes.instructions(Op.Store)[1:]
        builder = Builder.before(stores[0])
        x = builder.composite_extract(probes.invocation(builder), 0)
        checks = [[spvmod.Check(builder.u_less_than(x, 3 - at), values={"x": x})] for at in range(2)]
        probes.check_at_once(builder, zip(stores, checks, strict=True))

    module = kernel("a[0] = 1;  // 0\na[1] = 1;  // 1", BUFFERS, size=4)
    module.apply(now)
    assert calls_before(module, Op.Return) == [None]
    result = run(module, a=u32(2))
    assert (faults(result), result.findings[0].values) == ([("0", "check", 1), ("1", "check", 2)], {"x": 3})


def test_a_failure_counts_only_if_the_invocation_ends_as_its_check_asks():
    def odd_ones(module):
        probes, flag = Instrumenter(module), module.types.create_private_variable(module.types.get_bool())
        builder = Builder.at_entry(module.entry_point())
        x = builder.composite_extract(probes.invocation(builder), 0)
        probes.check_all(
            builder, [spvmod.Check(builder.constant(False), values={"x": x}, only_if=lambda at: at.load(flag))]
        )
        builder.store(flag, builder.i_equal(x, 2))

    result = run(kernel("a[i] = 1;", BUFFERS, size=4), odd_ones, a=u32(4))
    assert [(item.count, item.values) for item in result.findings] == [(1, {"x": 2})]


def test_one_copy_of_code_records_whichever_site_has_failed():
    def by_number(module):
        probes = Instrumenter(module)
        stores = probes.instructions(Op.Store)[1:]
        builder = Builder.before(stores[0])
        x = builder.composite_extract(probes.invocation(builder), 0)
        check = spvmod.Check(builder.constant(False), values={"x": x})
        probes.fail_one_of(builder, builder.select(builder.i_equal(x, 3), 2, 0), [(item, check) for item in stores])

    result = run(kernel("a[0] = 1;  // 0\na[1] = 1;  // 1\na[2] = 1;  // 2", BUFFERS, size=4), by_number, a=u32(4))
    assert (faults(result), result.findings[1].values) == ([("0", "check", 3), ("2", "check", 1)], {"x": 3})


def test_every_return_records():
    body = "b[i] = a[i + 9];  // read\nif (i == 0) return;\nif (i == 1) { b[i] = 5; return; }\nb[i] = 6;"
    assert faults(run(kernel(body, BUFFERS, size=3), passes.CheckBounds(), a=u32(1), b=u32(3))) == [
        ("read", "buffer-bounds", 3)
    ]


@pytest.mark.parametrize(
    ("stage", "extension", "ending"),
    [
        ("frag", "GL_EXT_demote_to_helper_invocation", "discard"),
        ("frag", "GL_EXT_demote_to_helper_invocation", "demote"),
        ("frag", "GL_EXT_terminate_invocation", "terminateInvocation"),
        ("rahit", "GL_EXT_ray_tracing", "ignoreIntersectionEXT"),
        ("rahit", "GL_EXT_ray_tracing", "terminateRayEXT"),
        ("rint", "GL_EXT_ray_tracing", "reportIntersectionEXT(1.0, 0)"),
        ("task", "GL_EXT_mesh_shader", "EmitMeshTasksEXT(1, 1, 1)"),
    ],
)
def test_every_other_way_out_records_even_in_a_callee(stage, extension, ending):
    source = f"""#version 460
        #extension {extension} : require
        {BUFFERS}
        void leave() {{ if (a[b[0]] == 0) {ending}; }}
        void main() {{ leave(); }}"""
    module = support.glsl(source, stage)
    module.apply(passes.CheckBounds(), validate=True)
    assert calls_before(module, *ABANDONING) == ["spvmod.write_out"]


def test_a_probe_at_an_exit_is_recorded():
    def at_exits(module):
        probes = Instrumenter(module)
        for builder in Builder.at_exits(module.entry_point()):
            probes.count(builder, "ends")
            with builder.if_(builder.constant(True)):
                probes.check(builder, builder.constant(False), "late")

    result = run(kernel(LOOP, BUFFERS, size=2), passes.CheckBounds(), at_exits, a=u32(99), b=u32(2))
    assert (result.counters, [(item.kind, item.count) for item in result.findings]) == ({"ends": 2}, [("late", 2)])


def return_early(module):
    builder = Builder.before(module.function("main").instructions(Op.Store)[-1])
    with builder.if_(builder.constant(True)):
        builder.return_()


def test_an_exit_that_a_later_pass_adds_records_too():
    module = kernel("uint x = a[9];  // read\nb[0] = x + 1;", BUFFERS)
    result = run(module, passes.CheckBounds(), return_early, a=u32(1), b=u32(1))
    assert (faults(result), after(result, "b")) == ([("read", "buffer-bounds", 1)], [0])


def test_an_exit_that_is_added_outside_a_pass_records_too():
    module = kernel("uint x = a[9];  // read\nb[0] = x + 1;", BUFFERS)
    passes.CheckBounds()(module)
    return_early(module)
    assert faults(run(module, a=u32(1), b=u32(1))) == [("read", "buffer-bounds", 1)]


def test_probes_can_follow_a_clean_up_and_a_copy():
    tidy = passes.Specialize(), passes.DeduplicateTypes(), passes.RemoveUnused(), passes.CompactIds()
    module = kernel(LOOP, BUFFERS)
    module.apply(passes.Coverage(), *tidy, validate=True)
    result = run(module, passes.CheckBounds(), passes.LowerPrintf(), a=u32(5), b=u32(1))
    assert faults(result) == [("read", "buffer-bounds", 3)]
    assert max(block.count for block in result.report.blocks) == 7


def test_counters_are_summed_across_the_subgroup_only_where_the_device_is_known_to_allow_it():
    sums = []

    def look(module):
        sums.append(len(module.instructions(Op.GroupNonUniformIAdd)))

    source = "if (i % 3 == 0) a[i] = 1;"
    result = run(kernel(source, BUFFERS, size=37), passes.Coverage(), look, a=u32(37))
    kernel(source, BUFFERS).apply(passes.Coverage(), look)
    assert ([block.count for block in result.report.blocks], sums) == ([37, 13, 37], [1, 0])


def test_no_private_array_is_indexed_by_a_variable():
    """One such index would move the whole array to scratch memory on a GPU."""
    module = kernel(LOOP, BUFFERS)
    module.apply(passes.CheckBounds(), passes.Coverage())
    chains = optimized(
        module, "--inline-entry-points-exhaustive", "--simplify-instructions", "--eliminate-dead-functions"
    ).instructions(Op.AccessChain)
    private = [item for item in chains if item.result_type.storage_class == spvmod.StorageClass.Private]
    assert private and all(item.indexes[0].opcode == Op.Constant for item in private)


def test_blocks_that_run_equally_often_share_a_counter():
    module = kernel("if (i < 3) a[i] = 1;\n" + LOOP, BUFFERS)
    module.apply(passes.Coverage())
    sites = manifest(module).sites
    assert (len(sites), len({site.offset for site in sites})) == (8, 4)


@pytest.mark.parametrize("kind", FOUR)
def test_a_stripped_module_is_still_known_to_be_instrumented(kind):
    module = kernel('debugPrintfEXT("%u", b[0] / a[i]);', BUFFERS)
    module.apply(kind(), passes.Strip(), passes.RemoveUnused(), passes.CompactIds())
    stripped = optimized(module, "--strip-debug", "--eliminate-dead-code-aggressive")
    with pytest.raises(spvmod.EditError, match="instrumented already"):
        stripped.apply(passes.CheckBounds())


def test_line_zero_is_no_line(tmp_path):
    text = """; Version: 1.3
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %f = OpString "k.cl"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %first = OpLabel
        OpLine %f 0 0
        OpBranch %second
        %second = OpLabel
        OpLine %f 3 0
        OpReturn
        OpFunctionEnd
        """
    lcov = run(spvmod.load(text), passes.Coverage()).report.to_lcov()
    assert [line for line in lcov.splitlines() if line.startswith("DA:")] == ["DA:3,1"]


def test_findings_and_reports_read_as_the_command_prints_them():
    def warn(module):
        probes = Instrumenter(module)
        first, *_, last = probes.instructions(Op.Store)
        builder = Builder.before(last)
        related = spvmod.Related(probes.mark(first), "it was set here", builder.constant((7, 8, 9)))
        probes.check(
            builder, builder.constant(False), "odd", "it is odd", {"x": 1.5}, severity="warning", related=related
        )

    result = run(kernel("a[i] = 1;", storage(a="uint")), warn, a=u32(1))
    (finding,) = result.findings
    assert (finding.severity, result.report.errors, finding.values) == ("warning", [], {"x": 1.5})
    assert str(result.report) == str(finding)
    assert str(finding).replace(finding.file, "F").splitlines() == [
        "F:7: warning: it is odd [odd]",
        "    7 | a[i] = 1;",
        "      = x 1.5",
        "      = once, in GlobalInvocationId (0, 0, 0) of main",
        "F:6: note: it was set here",
        "    6 | uint i = gl_GlobalInvocationID.x;",
        "      = in GlobalInvocationId (7, 8, 9) of main",
    ]
    assert str(spvmod.Report()) == "no findings"
