"""split_block and guard: each thing that a split disturbs, and every legal point of real modules."""

import os
import random

import pytest
import support
from instrument.kit import KERNELS, after, assembly, assert_as_known, inputs_of, kernel, run, storage, u32

import spvmod
from spvmod import (
    Builder,
    Decoration,
    EditError,
    Op,
    can_split_before,
    guard,
    passes,
    runtime,
    source_location,
    split_block,
    why_not_guardable,
)

A = storage(a="uint")


def code_of(module):
    return [item for function in module.functions for item in function.instructions() if item.block]


def split_everywhere(module):
    points = 0
    for item in code_of(module):
        if not item.is_erased and can_split_before(item):
            split_block(item)
            points += 1
    return points


def guard_everything(module, **options):
    true, points = module.types.get_constant(module.types.get_bool(), True), 0
    for item in code_of(module):
        if not item.is_erased and why_not_guardable(item, **options) is None:
            guard(item, true, **options)
            points += 1
    return points


def some_of_outside():
    if os.environ.get("SPVMOD_FULL_CORPUS") == "1":
        return support.OUTSIDE
    small = [path for path in support.OUTSIDE if path.stat().st_size < 12_000]
    return random.Random(0).sample(small, min(25, len(small)))


@pytest.mark.parametrize("edit", [split_everywhere, guard_everything])
def test_valid_modules_stay_valid_and_keep_their_lines(edit):
    points = 0
    for path in support.SAMPLES + some_of_outside():
        module = spvmod.load(path)
        lines = {
            item: source_location(item) for item in code_of(module) if item.opcode in (Op.Load, Op.Store, Op.Return)
        }
        points += edit(module)
        try:
            module.validate()
        except spvmod.ValidationError as error:
            assert error.input_invalid, f"{path}: {error}"
        fresh = dict(zip(module.instructions(), spvmod.load(module.to_bytes()).instructions(), strict=True))
        assert {item: source_location(fresh[item]) for item in lines} == lines, path
    assert points > 1000


@pytest.mark.parametrize("name", KERNELS)
def test_kernels_keep_their_results(name):
    module = support.sample(f"kernels/{name}")
    known = support.known(f"kernels/{name}")["run"]
    edits = [split_everywhere, lambda module: guard_everything(module, uniform=True)]
    for edit in edits[:: 1 if len(name) % 2 else -1]:
        edit(module)
    steps = [getattr(passes, title)() for title in known["passes"]]
    assert_as_known(name, runtime.dispatch(module, passes=steps, **inputs_of(name)))


def test_phis_and_variables_come_first():
    module = support.sample("cases/loop-header-access")
    first, second = module.instructions(Op.Phi)[:2]
    assert not any(map(can_split_before, (first.block, first, second)))
    with pytest.raises(EditError, match="phis"):
        split_block(second)
    assert Builder.before(second).i_add(first, 1).preceding is second
    module.validate()

    for flag in ("-g", "-gVS"):
        module = kernel("uint x = 1;\nuint y = x;\na[0] = y;", A, flags=(flag,))
        variables = module.function("main").instructions(Op.Variable)
        assert not any(map(can_split_before, variables))
        builder = Builder.after(variables[0])
        with builder.if_(True):
            builder.variable(module.types.get_int(32), 5)
        module.validate()


def test_successors_phis_name_the_tail_and_the_selection_merge_moves_with_its_branch():
    body = """
        %low = OpULessThan %bool %i %c1
        OpSelectionMerge %done None
        OpBranchConditional %low %then %done
        %then = OpLabel
        OpBranch %done
        %done = OpLabel
        %x = OpPhi %uint %c5 %then %c6 %entry
        %p = OpAccessChain %pWord %a %c0 %i
        OpStore %p %x
    """
    module = assembly(body, size=2)
    (branch,), (merge,), (phi,) = (
        module.instructions(opcode) for opcode in (Op.BranchConditional, Op.SelectionMerge, Op.Phi)
    )
    tail = split_block(branch)
    assert (merge.block, branch.block, phi.incoming[1][1]) == (tail, tail, tail)
    assert after(run(module, a=u32(2)), "a") == [5, 6]


@pytest.mark.parametrize("opcode", [Op.Load, Op.LoopMerge, Op.BranchConditional], ids=lambda opcode: opcode.name)
def test_the_loop_merge_stays_in_the_header_and_a_loop_of_one_block_gets_a_continue_block(opcode):
    module = support.sample("cases/loop-header-access")
    (merge,) = module.instructions(Op.LoopMerge)
    header = merge.block
    split_block(module.instructions(opcode)[0])
    assert merge.block is header
    assert merge.continue_target is not header
    assert header in merge.continue_target.successors
    assert after(run(module, data=u32([9, 2, 3, 0, 7])), "data") == [5, 2, 3, 0, 7]


@pytest.mark.parametrize("edit", [split_everywhere, guard_everything])
def test_a_loop_header_that_branches_to_its_body_or_its_continue_block(edit):
    body = """
        OpBranch %header
        %header = OpLabel
        %k = OpPhi %uint %c0 %entry %next %continue
        %p = OpAccessChain %pWord %a %c0 %k
        %low = OpULessThan %bool %k %c2
        OpLoopMerge %done %continue None
        OpBranchConditional %low %left %continue
        %left = OpLabel
        OpStore %p %c5
        OpBranch %continue
        %continue = OpLabel
        %next = OpIAdd %uint %k %c1
        %more = OpULessThan %bool %next %c3
        OpBranchConditional %more %header %done
        %done = OpLabel
    """
    module = assembly(body)
    module.validate()
    edit(module)
    assert after(run(module, a=u32(3)), "a") == [5, 5, 0]


def test_a_sampled_image_is_made_again_in_each_block():
    module = support.sample("cases/sampled-image-shared")
    samples = module.instructions(Op.ImageSampleExplicitLod)
    assert "phi" in why_not_guardable(samples[0].sampled_image)
    split_block(samples[1])
    guard(samples[0], Builder.before(samples[0]).constant(True))
    assert all(sample.sampled_image.block is sample.block for sample in samples)
    module.validate()


def test_an_image_taken_from_a_sampled_image_is_treated_alike():
    source = """
        layout(binding = 0) uniform sampler2D s; layout(location = 0) out vec4 c;
        void main() { c = texelFetch(s, ivec2(0), 0); }
    """
    module = support.glsl(source, "frag")
    (fetch,) = module.instructions(Op.ImageFetch)
    assert why_not_guardable(fetch.image)
    guard(fetch, True)
    assert (fetch.image.opcode, fetch.image.block) == (Op.Image, fetch.block)
    module.validate()


def test_a_logical_pointer_cannot_pass_through_a_phi_but_its_access_can_be_guarded():
    module = kernel("a[i] = a[i] + 1;", A, size=4)
    load = module.instructions(Op.IAdd)[0].operand_1
    with pytest.raises(EditError, match="guard what uses it"):
        guard(load.pointer, True)
    merged = guard(load, Builder.before(load).u_less_than(load.pointer.indexes[-1], 2), 50)
    assert (merged.opcode, list(load.uses)) == (Op.Phi, [merged])
    assert after(run(module, a=u32([1, 2, 3, 4])), "a") == [2, 3, 51, 51]


def test_a_phi_or_clone_of_a_non_uniform_value_is_non_uniform():
    source = """#version 460
        #extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform texture2D t[4]; layout(binding = 1) uniform sampler s;
        layout(location = 0) flat in int n; layout(location = 0) out vec4 c;
        void main() { c = textureLod(nonuniformEXT(sampler2D(t[nonuniformEXT(n)], s)), vec2(0), 0); }
    """
    module = support.glsl(source, "frag")
    (sample,), (pair,) = module.instructions(Op.ImageSampleExplicitLod), module.instructions(Op.SampledImage)
    index = pair.image.pointer.indexes[0]
    assert guard(index, True).has_decoration(Decoration.NonUniform)
    pair.decorate(Decoration.NonUniform)
    sample.sampled_image = pair
    second = module.insert_copy(sample, after=sample)
    guard(second, True)
    assert second.sampled_image is not pair
    assert second.sampled_image.has_decoration(Decoration.NonUniform)


@pytest.mark.parametrize("flag", ["-g", "-gVS"])
def test_line_and_scope_markers_are_repeated_after_a_split(flag):
    module = kernel("a[i] = i * 3 + 1;  // here", A, flags=(flag,))
    (product,), (total,) = module.instructions(Op.IMul), module.instructions(Op.IAdd)
    guard(product, True)
    split_block(total)
    module.validate()
    fresh = spvmod.load(module.to_bytes())
    for item in (fresh[product.id], fresh[total.id]):
        assert source_location(item).text.endswith("// here")
        assert ("DebugScope" in item.block.disassemble()) == (flag == "-gVS")


FRAGMENT = """#version 460
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(binding = 0) uniform sampler2D s; layout(location = 0) in vec2 uv; layout(location = 0) out vec4 c;
    float slope() { return dFdx(uv.x); }
    float outer() { return slope(); }
    void main() { c = texture(s, uv) + subgroupAdd(uv.x) + outer() + textureQueryLod(s, uv).x; }
"""


@pytest.mark.parametrize(
    "opcode",
    [Op.DPdx, Op.ImageSampleImplicitLod, Op.ImageQueryLod, Op.GroupNonUniformFAdd, Op.FunctionCall, Op.ControlBarrier],
    ids=lambda opcode: opcode.name,
)
def test_derivatives_implicit_lod_barriers_and_subgroup_operations_are_refused_unless_uniform(opcode):
    module = kernel("barrier();") if opcode == Op.ControlBarrier else support.glsl(FRAGMENT, "frag")
    item, before = module.instructions(opcode)[0], module.to_bytes()
    with pytest.raises(EditError, match="neighbouring invocations"):
        guard(item, True)
    assert module.to_bytes() == before
    guard(item, True, uniform=True)
    module.validate()


def test_a_call_stops_being_guardable_once_its_callee_gets_a_barrier():
    module = kernel("put();", A + "void put() { a[0] = 1; }")
    (call,) = module.instructions(Op.FunctionCall)
    assert why_not_guardable(call) is None
    barrier = Builder.at_entry(call.callee).control_barrier(2, 2, 0)
    assert "ControlBarrier" in why_not_guardable(call)
    barrier.erase()
    assert why_not_guardable(call) is None


def test_otherwise_builds_the_other_side():
    module = kernel("a[i] = 7;", A, size=3)
    store = module.instructions(Op.Store)[-1]
    is_first = Builder.before(store).i_equal(store.pointer.indexes[-1], 0)
    assert guard(store, is_first, otherwise=lambda builder: builder.store(store.pointer, 9)) is None
    assert after(run(module, a=u32(3)), "a") == [7, 9, 9]


def test_wrong_conditions_and_fallbacks_change_no_code():
    module = kernel("a[i] = i * 3;", A)
    (product,), before = module.instructions(Op.IMul), module.function("main").disassemble()
    for arguments in [(product.operand_1,), (True, 1.5), (True, product), (True, product.operand_1.pointer)]:
        with pytest.raises(spvmod.SpvmodError):
            guard(product, *arguments)
    assert module.function("main").disassemble() == before


def test_a_condition_made_from_the_guarded_result_is_refused():
    module = kernel("a[i] = i * 3;", A)
    (product,) = module.instructions(Op.IMul)
    with pytest.raises(spvmod.SpvmodError, match="after"):
        guard(product, Builder.after(product).u_less_than(product, 5))


SAMPLING = """
layout(binding = 0) uniform texture2D image;
layout(binding = 1) uniform sampler how;
layout(binding = 2) buffer B { vec4 color; };
void main() { color = textureLod(sampler2D(image, how), vec2(0), 0); }"""


def test_a_long_chain_of_images_follows_its_user_into_a_new_block():
    module = support.glsl(SAMPLING)
    (sample,), (pair,) = module.instructions(Op.ImageSampleExplicitLod), module.instructions(Op.SampledImage)
    image, sampler = pair.image, pair.sampler
    for _ in range(700):
        image = module.insert(Op.Image, pair, type=image.type, before=sample)
        pair = module.insert(Op.SampledImage, image, sampler, type=pair.type, before=sample)
    sample.sampled_image = pair
    block = split_block(sample)
    assert {item.block for item in module.instructions(Op.Image, Op.SampledImage)} == {block}
    module.validate()


def test_an_image_that_is_made_from_itself_is_refused():
    module = support.glsl(SAMPLING)
    (sample,), (pair,) = module.instructions(Op.ImageSampleExplicitLod), module.instructions(Op.SampledImage)
    pair.image = pair
    with pytest.raises(spvmod.MalformedModuleError, match="in terms of itself"):
        split_block(sample)
