"""CheckBounds on descriptor arrays, and on pointers that travel before they are used."""

import pytest
import support
from instrument.kit import after, assembly, checked_lines, f32, faults, kernel, manifest, run, storage, u32

from spvmod import ControlFlow, Decoration, Op, passes, runtime

BOUNDS = passes.CheckBounds()


# Descriptor arrays


@pytest.mark.parametrize("length", ["2", ""], ids=["bounded", "unbounded"])
def test_descriptor_arrays_of_buffers(length):
    declarations = f"layout(binding = 1) buffer Bank {{ uint v[]; }} banks[{length}];\n" + storage(b="uint")
    body = """
        for (uint k = 0; k < 4; k++) {
            uint which = k + b[8];
            b[k] = banks[nonuniformEXT(which)].v[2] + 10;  // read
            banks[nonuniformEXT(which)].v[0] = 7 + k;  // write
            b[4 + k] = banks[nonuniformEXT(which)].v.length();  // length
        }
    """
    result = run(kernel(body, declarations), BOUNDS, banks=[u32([1, 2]), u32([3, 4, 5])], b=u32(9))
    assert faults(result) == [
        ("length", "descriptor-index", 2),
        ("read", "buffer-bounds", 1),
        ("read", "descriptor-index", 2),
        ("write", "descriptor-index", 2),
    ]
    assert after(result, "banks") == [[7, 2], [8, 4, 5]]
    assert after(result, "b") == [10, 15, 10, 10, 2, 3, 0, 0, 0]


IMAGES = """
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D sheets[4];
layout(binding = 1, r32ui) uniform uimage2D marks[];
layout(binding = 2) uniform texture2D plain[3];
layout(binding = 3) uniform sampler filters[2];
layout(location = 0) flat in int n;
layout(location = 0) out vec4 color;
vec4 through(sampler2D sheet) { return textureLod(sheet, vec2(0), 0); }  // parameter
void main() {
    color = texture(sheets[nonuniformEXT(n)], vec2(0));  // implicit
    color += texelFetch(sheets[nonuniformEXT(n)], ivec2(0), 0);  // fetch
    color.xy += textureSize(sheets[n], 0);  // query
    imageStore(marks[nonuniformEXT(n)], ivec2(0), uvec4(1));  // store
    imageAtomicAdd(marks[nonuniformEXT(n)], ivec2(0), 1);  // atomic
    color += textureLod(sampler2D(plain[n], filters[n]), vec2(0), 0);  // pair
    color += through(sheets[n]);
}
"""


def test_every_use_of_an_image_from_an_array_is_checked():
    module = support.glsl(IMAGES, "frag")
    wanted = [*["atomic"] * 2, *["fetch"] * 2, "implicit", "pair", "pair", "parameter", "query", *["store"] * 2]
    assert checked_lines(module, BOUNDS) == wanted
    assert {site.kind for site in manifest(module).sites} == {"descriptor-index", "texel-bounds"}
    assert [(item.set, item.binding) for item in manifest(module).descriptor_counts] == [(0, 1)]


def test_implicit_lod_sampling_is_clamped_and_not_made_conditional():
    module = support.glsl(IMAGES, "frag")
    (sample,), (fetch,) = module.instructions(Op.ImageSampleImplicitLod), module.instructions(Op.ImageFetch)
    chain = sample.sampled_image.pointer
    module.apply(BOUNDS)
    flow, (end,) = ControlFlow(sample.function), sample.function.instructions(Op.Return)
    assert flow.dominates(sample, end)
    assert not flow.dominates(module.instructions(Op.ImageWrite)[0], end)
    assert chain.indexes[0].opcode == Op.Select
    assert chain.indexes[0].has_decoration(Decoration.NonUniform)
    assert fetch.image.has_decoration(Decoration.NonUniform)


# Pointers that travel

VARIABLE_POINTERS = "OpCapability VariablePointers"


def test_a_pointer_passed_through_two_calls():
    functions = """
        %outer = OpFunction %void None %takes
        %p1 = OpFunctionParameter %pWord
        %l1 = OpLabel
        %r1 = OpFunctionCall %void %inner %p1
        OpReturn
        OpFunctionEnd
        %inner = OpFunction %void None %takes
        %p2 = OpFunctionParameter %pWord
        %l2 = OpLabel
        %old = OpLoad %uint %p2
        %new = OpIAdd %uint %old %c1
        OpStore %p2 %new
        OpReturn
        OpFunctionEnd
    """
    body = """
        %p = OpAccessChain %pWord %a %c0 %i
        %x = OpFunctionCall %void %outer %p
        %q = OpAccessChain %pWord %b %c0 %i
        %y = OpFunctionCall %void %inner %q
    """
    module = assembly(body, "%takes = OpTypeFunction %void %pWord", functions, VARIABLE_POINTERS, size=3)
    result = run(module, BOUNDS, a=u32([5, 6]), b=u32([1, 2, 3]))
    assert [(item.count, item.values) for item in result.findings] == [(1, {"index": 2, "length": 2})] * 2
    assert (after(result, "a"), after(result, "b")) == ([6, 7], [2, 3, 4])


def test_an_array_parameter_that_the_callee_indexes():
    declarations = storage(a="uint") + "void put(inout uint v[2], uint k) {\nv[k] = 9;  // callee\n}"
    result = run(
        kernel("uint v[2] = uint[](1, 2); put(v, i); a[i] = v[0] + v[1];", declarations, size=3), BOUNDS, a=u32(3)
    )
    assert (faults(result), after(result, "a")) == ([("callee", "array-bounds", 1)], [11, 10, 3])


def test_a_whole_buffer_as_a_parameter():
    functions = """
        %put = OpFunction %void None %takes
        %block = OpFunctionParameter %pBlock
        %k = OpFunctionParameter %uint
        %l1 = OpLabel
        %p = OpAccessChain %pWord %block %c0 %k
        OpStore %p %c7
        OpReturn
        OpFunctionEnd
    """
    body = "%x = OpFunctionCall %void %put %a %i\n%y = OpFunctionCall %void %put %b %i"
    module = assembly(body, "%takes = OpTypeFunction %void %pBlock %uint", functions, VARIABLE_POINTERS, size=4)
    result = run(module, BOUNDS, a=u32(1), b=u32(3))
    assert (faults(result), after(result, "a"), after(result, "b")) == ([("", "buffer-bounds", 4)], [7], [7, 7, 7])


CHOICES = {
    "select": "%chosen = OpSelect %pWord %low %p %q",
    "phi": """
        OpSelectionMerge %done None
        OpBranchConditional %low %then %done
        %then = OpLabel
        OpBranch %done
        %done = OpLabel
        %chosen = OpPhi %pWord %p %then %q %entry
    """,
}


@pytest.mark.parametrize("choice", CHOICES)
def test_of_two_variable_pointers_only_the_chosen_one_counts_and_its_write_is_dropped(choice):
    body = f"""
        %p = OpAccessChain %pWord %a %c0 %i
        %q = OpAccessChain %pWord %b %c0 %i
        %low = OpULessThan %bool %i %c2
        {CHOICES[choice]}
        OpStore %chosen %c7
    """
    result = run(assembly(body, head=VARIABLE_POINTERS, size=4), BOUNDS, a=u32(2), b=u32(3))
    assert (after(result, "a"), after(result, "b")) == ([7, 7], [0, 0, 7])
    assert faults(result) == [("", "buffer-bounds", 1)]


def test_a_variable_pointer_that_goes_round_a_loop():
    body = """
        %first = OpAccessChain %pWord %b %c0 %c0
        OpBranch %loop
        %loop = OpLabel
        %k = OpPhi %uint %c0 %entry %next %loop
        %p = OpPhi %pWord %first %entry %q %loop
        %next = OpIAdd %uint %k %c1
        OpStore %p %next
        %q = OpAccessChain %pWord %a %c0 %k
        %more = OpULessThan %bool %next %c5
        OpLoopMerge %done %loop None
        OpBranchConditional %more %loop %done
        %done = OpLabel
    """
    result = run(assembly(body, head=VARIABLE_POINTERS), BOUNDS, a=u32(2), b=u32(1))
    assert (after(result, "a"), after(result, "b")) == ([2, 3], [1])
    assert [(item.count, item.values) for item in result.findings] == [(2, {"index": 2, "length": 2})]


def test_a_chosen_pointer_that_is_indexed_further_and_passed_on():
    functions = """
        %put = OpFunction %void None %takes
        %to = OpFunctionParameter %pWord
        %l1 = OpLabel
        OpStore %to %c7
        OpReturn
        OpFunctionEnd
    """
    body = """
        %low = OpULessThan %bool %i %c2
        %block = OpSelect %pBlock %low %a %b
        %p = OpAccessChain %pWord %block %c0 %i
        %safe = OpAccessChain %pWord %b %c0 %c0
        %last = OpIEqual %bool %i %c4
        %chosen = OpSelect %pWord %last %safe %p
        %r = OpFunctionCall %void %put %chosen
    """
    module = assembly(body, "%takes = OpTypeFunction %void %pWord", functions, VARIABLE_POINTERS, size=5)
    result = run(module, BOUNDS, a=u32(1), b=u32(3))
    assert (faults(result), after(result, "a"), after(result, "b")) == ([("", "buffer-bounds", 2)], [7], [7, 0, 7])


def test_a_copy_between_two_buffers_needs_both_in_range():
    body = "%p = OpAccessChain %pWord %a %c0 %i\n%q = OpAccessChain %pWord %b %c0 %i\nOpCopyMemory %p %q"
    result = run(assembly(body, size=4), BOUNDS, a=u32([7, 7, 7]), b=u32([1, 2]))
    assert faults(result) == [("", "buffer-bounds", 1), ("", "buffer-bounds", 2)]  # the write, and the read
    assert after(result, "a") == [1, 2, 0]  # the read gives zero, and that write is in range


def test_a_chain_on_a_chain_and_a_constant_index_past_the_end():
    declarations = """
        %Row = OpTypeArray %uint %c2
        %Grid = OpTypeArray %Row %c2
        %pGrid = OpTypePointer Private %Grid
        %pRow = OpTypePointer Private %Row
        %pCell = OpTypePointer Private %uint
        %grid = OpVariable %pGrid Private
    """
    body = """
        %row = OpAccessChain %pRow %grid %i
        %copy = OpCopyObject %pRow %row
        %cell = OpInBoundsAccessChain %pCell %copy %c1
        OpStore %cell %c5
        %past = OpAccessChain %pCell %grid %c0 %c2
        OpStore %past %c9
        %value = OpLoad %uint %cell
        %out = OpAccessChain %pWord %a %c0 %i
        OpStore %out %value
    """
    result = run(assembly(body, declarations, size=3), BOUNDS, a=u32([1, 1, 1]))
    assert ([item.count for item in result.findings], after(result, "a")) == ([1, 3, 1], [5, 5, 0])


def test_a_pointer_that_is_returned_is_reported_and_stays_inside_its_buffer():
    functions = """
        %at = OpFunction %pWord None %gives
        %k = OpFunctionParameter %uint
        %l1 = OpLabel
        %p = OpAccessChain %pWord %a %c0 %k
        OpReturnValue %p
        OpFunctionEnd
    """
    body = "%q = OpFunctionCall %pWord %at %i\n%v = OpLoad %uint %q\n%r = OpAccessChain %pWord %b %c0 %i\nOpStore %r %v"
    module = assembly(body, "%gives = OpTypeFunction %pWord %uint", functions, VARIABLE_POINTERS, size=3)
    result = run(module, BOUNDS, a=u32([5, 6]), b=u32(3))
    assert faults(result) == [("", "buffer-bounds", 1)]
    assert after(result, "b") in ([5, 6, 0], [5, 6, 5])


def test_an_out_parameter_of_a_library_function_keeps_its_result():
    module = kernel("a[4 + i] = modf(a[3], a[i * 9]);  // x", storage(a="float"), size=2)
    result = run(module, BOUNDS, a=f32([0, 0, 0, 2.5, 0, 0]))
    assert (faults(result), after(result, "a")) == ([("x", "buffer-bounds", 1)], [2, 0, 0, 2.5, 0.5, 0.5])


@pytest.mark.parametrize("minor", [0, 5])
def test_a_descriptor_array_of_uniform_buffers(minor):
    declarations = "layout(binding = 1) uniform U { uint x; } many[2];\n" + storage(a="uint")
    module = kernel("for (uint k = 0; k < 3; k++) a[k] = many[k].x + 1;  // x", declarations, version=(1, minor))
    result = run(module, BOUNDS, a=u32(3), many=[u32([4]), u32([6])])
    assert (faults(result), after(result, "a")) == ([("x", "descriptor-index", 1)], [5, 7, 1])


def test_a_copy_of_whole_blocks_may_be_the_first_instruction():
    declarations = """
        %Pair = OpTypeStruct %uint %uint
        %pPair = OpTypePointer StorageBuffer %Pair
        %from = OpVariable %pPair StorageBuffer
        %to = OpVariable %pPair StorageBuffer
    """
    decorations = "OpDecorate %Pair Block\nOpMemberDecorate %Pair 0 Offset 0\nOpMemberDecorate %Pair 1 Offset 4\n"
    for binding, name in enumerate(("from", "to"), 2):
        decorations += f"OpDecorate %{name} DescriptorSet 0\nOpDecorate %{name} Binding {binding}\n"
    module = assembly("OpCopyMemory %to %from", declarations, decorations=decorations)
    for unused in list(module.instructions(Op.Load, Op.CompositeExtract))[::-1]:
        unused.erase()
    buffers = {(0, 2): u32([1, 2]), (0, 3): u32(2)}
    result = runtime.dispatch(module, passes=[BOUNDS], buffers=buffers)
    assert (result.findings, result.buffers[0, 3].tolist()) == ([], [1, 2])
