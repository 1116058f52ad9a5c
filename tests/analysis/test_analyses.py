"""Control flow, dominators, calls and source lines: against their definitions, under edits, and at the extremes."""

import contextlib
import random

import pytest
import support
from instrument.kit import FOUR, assembly, kernel, manifest, storage

import spvmod
from spvmod import Builder, CallGraph, ControlFlow, Op, passes, source_files, source_location

A = storage(a="uint")


def reached(function, without=None):
    seen, pending = set(), [function.entry_block]
    while pending:
        if (block := pending.pop()) not in seen and block is not without:
            seen.add(block)
            pending += block.successors
    return seen


def assert_dominators_are_as_defined(function):
    """A block dominates those that cannot be reached without it."""
    flow, live = ControlFlow(function), reached(function)
    dominated = {block: live - reached(function, without=block) for block in live}
    order = flow.reverse_post_order()
    assert set(order) == live == set(filter(flow.is_reachable, function.blocks))
    for block in live:
        assert {other for other in live if flow.dominates(block, other)} == dominated[block]
        strict = [other for other in order if other is not block and block in dominated[other]]
        assert flow.immediate_dominator(block) is (strict[-1] if strict else None)
        assert all(order.index(other) < order.index(block) for other in strict)


def test_dominators_of_random_graphs_irreducible_ones_too():
    rng = random.Random(0)
    for _ in range(60):
        module = spvmod.Module()
        with Builder.new_function(module) as builder:
            blocks = [builder.new_block() for _ in range(rng.randint(1, 12))]
        for block in [builder.block, *blocks]:
            if rng.random() < 0.9:
                Builder.at_end(block).branch_conditional(True, rng.choice(blocks), rng.choice(blocks))
            assert_dominators_are_as_defined(builder.function)


def test_dominance_of_instructions():
    module = kernel("a[0] = 1;\nif (i > 0) a[1] = 2;\na[2] = 3;", A)
    flow = ControlFlow(module.function("main"))
    zeroth, first, inside, last = module.instructions(Op.Store)
    pairs = [(zeroth, first), (first, zeroth), (first, first), (first, last), (inside, last), (first.object, first)]
    assert [flow.dominates(*pair) for pair in pairs] == [True, False, True, True, False, True]


def test_a_block_of_another_function_is_an_error_of_ours():
    module = kernel("put();", A + "void put() { a[0] = 1; }")
    with pytest.raises(spvmod.SpvmodError):
        ControlFlow(module.function("main")).successors(module.function("put").entry_block)


def test_the_call_graph_and_dot():
    module = support.sample("cases/mixed-stage-shared-function")
    graph, (vs, fs, fetch) = CallGraph(module), module.functions
    assert (graph.callers(fetch), graph.callees(vs), graph.reachable(fs)) == ([vs, fs], [fetch], [fetch, fs])
    assert [entry.name for entry in graph.entry_points_of(fetch)] == ["vs", "fs"]
    assert f"n{vs.id} -> n{fetch.id};" in graph.to_dot()
    (merge,) = support.sample("cases/loop-header-access").instructions(Op.LoopMerge)
    dot = ControlFlow(merge.function).to_dot(instructions=True)
    assert f"n{merge.block.id} -> n{merge.block.id};" in dot
    assert f"n{merge.block.id} -> n{merge.merge_block.id} [style=dashed];" in dot
    assert "OpLoopMerge" in dot


@pytest.mark.parametrize("flag", ["-g", "-gVS"])
@pytest.mark.parametrize("minor", [0, 6])
def test_source_lines(flag, minor):
    module = kernel("\n\na[i] = i * 3;  // h\u00e9re", A, flags=(flag,), version=(1, minor))
    location = source_location(module.instructions(Op.IMul)[0])
    assert (location.line, location.text) == (9, "a[i] = i * 3;  // h\u00e9re")
    assert source_files(module)[location.file][1] == "#version 460"


@pytest.mark.parametrize("version", ["100", "102", "999"])
def test_any_version_of_the_debug_information_set(version):
    module = kernel("a[i] = i * 3;  // here", A, flags=("-gVS",))
    next(
        item for item in module.instructions(Op.ExtInstImport) if "DebugInfo" in item.name
    ).name = f"NonSemantic.Shader.DebugInfo.{version}"
    assert source_location(spvmod.load(module.to_bytes()).instructions(Op.IMul)[0]).text.endswith("// here")


def test_source_too_long_for_one_instruction_and_no_source_at_all():
    module = kernel("// " + "\u00e9" * 140_000 + "\na[i] = i * 3;  // here", A)
    assert module.instructions(Op.SourceContinued)
    assert source_location(module.instructions(Op.IMul)[0]).text.endswith("// here")
    assert source_location(kernel("a[i] = i * 3;", A, flags=()).instructions(Op.IMul)[0]) is None


def test_a_line_ends_with_its_block_or_with_no_line():
    module = kernel("a[i] = i * 3 + 1;", A)
    (product,), (total,) = module.instructions(Op.IMul), module.instructions(Op.IAdd)
    assert source_location(total) == source_location(product) is not None
    marker = module.insert(Op.NoLine, before=total)
    assert source_location(total) is None
    marker.erase()
    assert source_location(total) == source_location(product)
    module.insert(Op.Label, before=total)
    assert source_location(total) is None


# Under edits


def facts(module):
    """All that the indexes say, by ids and positions."""
    everything = module.instructions()
    place = {item: at for at, item in enumerate(everything)}

    def places(items):
        return sorted(place[item] for item in items)

    graph, found = CallGraph(module), {"uses": [places(item.uses) for item in everything if item.id]}
    for function in module.functions:
        flow = ControlFlow(function)
        found["calls", function.id] = [
            places(query(function))
            for query in (graph.callers, graph.callees, graph.calls_of, graph.reachable, graph.entry_points_of)
        ]
        for block in function.blocks:
            found["flow", block.id] = (
                places(flow.successors(block)),
                places(flow.predecessors(block)),
                place.get(flow.immediate_dominator(block)),
            )
            found["code", block.id] = [
                (place[item.block], source_location(item), spvmod.why_not_guardable(item) is None)
                for item in block.instructions()
            ]
    return found


def random_edit(rng, module, helpers, calls):
    item = rng.choice([item for function in module.functions for item in function.instructions() if item.block])
    kind = rng.choice(["split", "guard", "guard", "if", "loop", "function", "call", "uncall", "line"])
    builder = Builder.before(item)
    if kind == "split" and spvmod.can_split_before(item):
        spvmod.split_block(item)
    elif kind == "guard" and not spvmod.why_not_guardable(item):
        spvmod.guard(item, builder.i_equal(1, 1))
    elif kind == "if":
        with builder.if_(True) as branch:
            value = builder.i_add(1, 2)
        with builder.else_():
            pass
        builder.i_add(branch.value(value, 0), 1)
    elif kind == "loop":
        with builder.for_(3) as k, builder.if_(builder.i_equal(k, 1)):
            rng.choice([builder.break_, builder.continue_])()
    elif kind == "function":
        with Builder.new_function(module) as body:
            body.store(module.types.create_private_variable(module.types.get_int(32)), 1)
        helpers.append(body.function)
    elif kind == "call" and helpers and item.function not in CallGraph(module).reachable(callee := rng.choice(helpers)):
        calls.append(builder.call(callee))
    elif kind == "uncall" and calls:
        calls.pop(rng.randrange(len(calls))).erase()
    elif kind == "line" and (lines := item.function.instructions(Op.Line)):
        marker = rng.choice(lines)
        marker.erase() if rng.random() < 0.5 else marker.set_operand("line", rng.randint(1, 9))


SUBJECTS = [
    *("kernels/coverage", "kernels/debug-info-lines", "kernels/matmul", "kernels/spirv-1-0", "cases/switch-64-bit"),
    *("cases/loop-header-access", "cases/mixed-stage-shared-function", "cases/sampled-image-shared"),
    *("slang/two_entry_points-g2", "slang/control_flow"),
]


@pytest.mark.parametrize("name", SUBJECTS)
def test_after_random_edits_every_index_equals_one_built_afresh(name):
    rng, module, helpers, calls = random.Random(name), support.sample(name), [], []
    for _ in range(12):
        for _ in range(rng.randint(1, 5)):
            random_edit(rng, module, helpers, calls)
        assert facts(module) == facts(spvmod.load(module.to_bytes()))
    module.validate()
    for function in module.functions:
        assert_dominators_are_as_defined(function)


# Extremes


def test_control_flow_1023_deep():
    module = kernel("a[i] = 1;", A)
    store = module.instructions(Op.Store)[-1]
    builder = Builder.after(store)
    with contextlib.ExitStack() as stack:
        for depth in range(1023):
            stack.enter_context(builder.for_(1) if depth % 50 == 1 else builder.if_(True))
        deepest = builder.store(store.pointer, 2)
    flow = ControlFlow(store.function)
    assert flow.dominates(store, deepest)
    assert len(flow.reverse_post_order()) == len(store.function.blocks) > 2046
    module = spvmod.load(module.to_bytes())
    module.apply(*(step() for step in FOUR))
    assert [site.kind for site in manifest(module).sites if site.kind] == ["buffer-bounds"] * 2


def test_a_long_chain_of_calls_that_pass_a_pointer():
    length = 1500
    functions = "".join(
        f"%f{k} = OpFunction %void None %takes\n%p{k} = OpFunctionParameter %pWord\n%l{k} = OpLabel\n"
        + (f"%r{k} = OpFunctionCall %void %f{k + 1} %p{k}\n" if k + 1 < length else f"OpStore %p{k} %c1\n")
        + "OpReturn\nOpFunctionEnd\n"
        for k in range(length)
    )
    body = "%p = OpAccessChain %pWord %a %c0 %i\n%r = OpFunctionCall %void %f0 %p"
    module = assembly(body, "%takes = OpTypeFunction %void %pWord", functions, "OpCapability VariablePointers")
    assert CallGraph(module).reachable(module.entry_point()) == module.functions[::-1]
    assert spvmod.why_not_guardable(module.instructions(Op.FunctionCall)[0]) is None
    module.apply(passes.CheckBounds())
    assert [site.kind for site in manifest(module).sites] == ["buffer-bounds"]


def test_long_chains_of_arithmetic_and_of_copied_pointers():
    sums = "".join(f"%x{k + 1} = OpIAdd %uint %x{k} %c1\n" for k in range(3000))
    copies = "".join(f"%p{k + 1} = OpCopyObject %pWord %p{k}\n" for k in range(3000))
    module = assembly(
        f"%x0 = OpCopyObject %uint %i\n{sums}%p0 = OpAccessChain %pWord %a %c0 %x3000\n{copies}OpStore %p3000 %c1"
    )
    module.apply(passes.CheckBounds(), passes.CheckArithmetic(), validate=True)
    assert [site.kind for site in manifest(module).sites] == ["buffer-bounds"]
