"""Byte ranges, word offsets and use, for each way in which an address or a pointer can travel."""

import pytest
from support import glsl, sample

import spvmod

EXTENSIONS = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
"""
WORDS = "layout(binding = 0) buffer Words { uint words[]; }; layout(push_constant) uniform Push { uint x; uint y; };"


def entry(body, declarations=WORDS, spec=None):
    module = glsl(f"{EXTENSIONS}{declarations}\nvoid main() {{ {body} }}", version=(1, 6))
    return spvmod.reflect(module, spec).entry_point()


def spans(stage, access="write", binding=0):
    return [
        (span.offset, span.size, span.stride)
        for span in stage.byte_ranges
        if (span.binding, span.access) == (binding, access)
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("words[(x + 16) >> 2] = 1;", [(16, 4, 4)]),
        ("words[(x * 24 + 16) / 4] = 1;", [(16, 4, 24)]),
        ("words[(x * 6 + 16) / 4] = 1;", [(16, 4, 4)]),
        ("words[(x << 3) | 1] = 1;", [(4, 4, 32)]),
        ("words[(x * 12 + 7) & ~3u] = 1;", [(16, 4, 48)]),
        ("words[x & 0xF0] = 1;", [(0, 4, 64)]),
        ("words[x * 4 % 16 + 1] = 1;", [(4, 4, 16)]),
        ("words[uint(uint64_t(x) * 3 + 2)] = 1;", [(8, 4, 12)]),
        ("words[x * 3 - 1] = 1;", [(8, 4, 12)]),
        ("words[x > 0 ? 3 : 9] = 1;", [(12, 4, 0), (36, 4, 0)]),
        ("for (uint i = 2; i < x; i += 4) words[i] = 1;", [(8, 4, 16)]),
        ("for (int i = 40; i > 0; i -= 8) words[i] = 1;", [(160, 4, 32)]),
        ("uint at = 2; words[at] = 1; at += 5; words[at] = 1;", [(8, 4, 0), (28, 4, 0)]),
        ("uvec2 v = uvec2(x, 5); words[v.y] = 1;", [(20, 4, 0)]),
        ("uint at[2] = uint[](3, 7); words[at[x]] = 1;", [(12, 4, 0), (28, 4, 0)]),
        ("uint at[2] = uint[](3, 7); at[x] = 9; words[at[1]] = 1;", [(28, 4, 0), (36, 4, 0)]),
        ("int e = 3; frexp(float(x), e); words[e] = 1;", [(0, 4, 4)]),
        ("uint never; words[never] = 1;", [(0, 4, 4)]),
    ],
)
def test_addresses(body, expected):
    assert spans(entry(body)) == expected


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        ("big + 5", (16, 4, 0)),
        ("x * 2654435761u", (0, 4, 4)),
        ("uint(uint8_t(x) * uint8_t(6))", (0, 4, 8)),
        ("x * 6 % 9", (0, 4, 4)),
    ],
)
def test_arithmetic_that_wraps(index, expected):
    assert spans(entry(f"uint big = 0xFFFFFFFFu; words[{index}] = 1;")) == [expected]


def test_arguments_stay_with_their_call_site():
    helpers = "void put(uint base, uint step) { words[base + step] = 1; } void next(inout uint at) { at = 9; }"
    assert spans(entry("put(0, 1); put(20, 4);", WORDS + helpers)) == [(4, 4, 0), (96, 4, 0)]
    assert (36, 4, 0) in spans(entry("uint at = 1; next(at); words[at] = 1;", WORDS + helpers))


def test_a_private_variable_is_written_in_another_function():
    stage = entry("move(); words[at] = 1;", WORDS + "uint at = 1; void move() { at = 6; }")
    assert spans(stage) == [(4, 4, 0), (24, 4, 0)]


def test_specialization_constants_have_the_given_values():
    declarations = WORDS + "layout(constant_id = 3) const uint STEP = 2;"
    assert spans(entry("words[x * (STEP + 1)] = 1;", declarations)) == [(0, 4, 12)]
    assert spans(entry("words[x * (STEP + 1)] = 1;", declarations, {3: 4})) == [(0, 4, 20)]


def test_a_column_of_a_row_major_matrix_is_scattered():
    block = "layout(binding = 0, std140) buffer B { float pad; layout(row_major) mat2x3 m; mat2x3 c; };"
    assert spans(entry("m[1] = vec3(0);", block)) == [(20, 4, 0), (36, 4, 0), (52, 4, 0)]
    assert spans(entry("m[1][2] = 0;", block)) == [(52, 4, 0)]
    assert spans(entry("m = mat2x3(0);", block)) == [(16, 8, 0), (32, 8, 0), (48, 8, 0)]
    assert spans(entry("c = mat2x3(0);", block)) == [(64, 12, 0), (80, 12, 0)]


def test_a_computed_index_stays_within_its_array():
    stage = entry(
        "a[gl_LocalInvocationIndex].y = 0;", "layout(binding = 0) buffer B { vec4 head; vec2 a[4]; float z; };"
    )
    (span,) = stage.byte_ranges
    assert (span.offset, span.size, span.stride, span.start, span.end) == (20, 4, 8, 16, 48)
    assert [byte for byte in range(0, 64, 4) if span.overlaps(byte, byte + 4)] == [20, 28, 36, 44]
    assert [member.used for member in stage.binding("B").members] == [False, True, False]


def test_a_cooperative_matrix_goes_on_from_its_pointer():
    body = """coopmat<uint, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> m;
        coopMatLoad(m, words, 8, x, gl_CooperativeMatrixLayoutRowMajor);"""
    (span,) = [span for span in entry(body).byte_ranges if span.binding == 0]
    assert (span.access, span.offset) == ("read", 32)
    assert all(span.overlaps(byte, byte + 1) for byte in range(32, 2000))


def test_arrays_of_buffers_give_the_element():
    declarations = (
        "layout(binding = 0) buffer B { uint a; uint b; } grid[2][3]; layout(push_constant) uniform P { uint x; };"
    )
    stage = entry("grid[1][2].b = 0; grid[0][x].a = 0;", declarations)
    assert [(span.element, span.offset) for span in stage.byte_ranges if span.binding == 0] == [(None, 0), (5, 4)]
    binding = stage.binding("grid")
    assert (binding.count, binding.dims, binding.indices, binding.dynamically_indexed) == (6, (2, 3), (5,), True)


def test_word_offsets_and_push_constants():
    stage = entry("words[(y + 16) >> 2] = words[1] + words[2];")
    assert stage.binding("Words").word_offsets == (1, 2, 4)
    assert spans(stage, "read", binding=None) == [(4, 4, 0)]
    assert (stage.push_constant.word_offsets, stage.push_constant.used_offset) == ((1,), 4)


def test_slangs_variables_on_one_binding_report_together():
    reflection = spvmod.reflect(sample("slang/struct_members"))
    parts = [item for item in reflection.bindings if item.binding == 0]
    assert len(parts) == 3
    assert {(item.aliased, item.word_offsets) for item in parts} == {(True, (20, 21, 25, 27))}
    assert len(reflection.binding("src").accesses(reads=True)) == 3


def test_members_behind_device_pointers():
    declarations = """
        struct Inner { uint a; uint b; };
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { Node next; Inner inner; uint spare; };
        layout(push_constant) uniform P { Node head; };
        void mark(Node node) { node.inner.b = 1; }"""
    module = glsl(f"{EXTENSIONS}{declarations} void main() {{ for (Node n = head;; n = n.next) mark(n); }}")
    node = spvmod.reflect(module).pointee("Node")
    used = {path: node.member(path).used for path in ("next", "inner", "inner.a", "inner.b", "spare")}
    assert used == {"next": True, "inner": True, "inner.a": False, "inner.b": True, "spare": False}


def assembled(body, more=""):
    return spvmod.load(f"""
        OpCapability Shader
        OpCapability VariablePointers
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %a %b
        OpExecutionMode %main LocalSize 1 1 1
        OpName %a "a"
        OpName %b "b"
        OpDecorate %a DescriptorSet 0
        OpDecorate %a Binding 0
        OpDecorate %b DescriptorSet 0
        OpDecorate %b Binding 1
        OpDecorate %Block Block
        OpDecorate %array ArrayStride 4
        OpDecorate %word ArrayStride 4
        OpMemberDecorate %Block 0 Offset 0
        OpMemberDecorate %Block 1 Offset 16
        %void = OpTypeVoid
        %uint = OpTypeInt 32 0
        %bool = OpTypeBool
        %yes = OpConstantTrue %bool
        %u0 = OpConstant %uint 0
        %u1 = OpConstant %uint 1
        %u2 = OpConstant %uint 2
        %u8 = OpConstant %uint 8
        %array = OpTypeArray %uint %u8
        %Block = OpTypeStruct %uint %array
        %block = OpTypePointer StorageBuffer %Block
        %word = OpTypePointer StorageBuffer %uint
        %holder = OpTypePointer Function %word
        %signature = OpTypeFunction %void
        %a = OpVariable %block StorageBuffer
        %b = OpVariable %block StorageBuffer
        {more}
        %main = OpFunction %void None %signature
        %start = OpLabel
        {body}
        OpReturn
        OpFunctionEnd""")


def test_copy_memory_reads_and_writes_whole_blocks_without_their_padding():
    module = assembled("OpCopyMemory %a %b")
    module.validate()
    stage = spvmod.reflect(module).entry_point()
    assert spans(stage, "write", 0) == spans(stage, "read", 1) == [(0, 4, 0), (16, 32, 0)]
    assert (stage.binding("a").access, stage.binding("b").access) == (("write",), ("read",))


def test_a_pointer_that_steps_through_a_loop():
    module = assembled("""
        %first = OpAccessChain %word %a %u1 %u1
        OpBranch %loop
        %loop = OpLabel
        %at = OpPhi %word %first %start %next %loop
        OpStore %at %u0
        %next = OpPtrAccessChain %word %at %u2
        OpLoopMerge %done %loop None
        OpBranchConditional %yes %loop %done
        %done = OpLabel""")
    module.validate()
    assert spans(spvmod.reflect(module).entry_point()) == [(20, 4, 8)]


def test_a_pointer_kept_in_a_local_variable():
    module = assembled("""
        %kept = OpVariable %holder Function
        %first = OpAccessChain %word %b %u0
        OpStore %kept %first
        OpBranch %later
        %later = OpLabel
        %again = OpLoad %word %kept
        OpStore %again %u0""")
    module.validate()
    reflection = spvmod.reflect(module)
    assert spans(reflection.entry_point(), binding=1) == [(0, 4, 0)]
    assert not reflection.binding("a").used


def test_a_pointer_that_cannot_be_traced_counts_for_every_buffer_in_use():
    more = "%shared = OpTypePointer Workgroup %word\n%kept = OpVariable %shared Workgroup"
    body = "%first = OpAccessChain %word %b %u0\nOpStore %kept %first\n%p = OpLoad %word %kept\nOpStore %p %u0"
    reflection = spvmod.reflect(assembled(body, more))
    assert spans(reflection.entry_point(), binding=1) == [(0, 4, 4)]
    assert all(member.used for member in reflection.binding("b").members)
    assert "cannot tell what" in reflection.problems[0]


def test_an_opcode_newer_than_the_grammar_may_touch_anything_through_its_pointer():
    module = assembled("%first = OpAccessChain %word %a %u1 %u2\n%old = OpLoad %uint %first")
    at = 4 * module.instructions(spvmod.Op.Load)[0].word_offset
    binary = module.to_bytes()
    reflection = spvmod.reflect(spvmod.load(binary[:at] + (30000).to_bytes(2, "little") + binary[at + 2 :]))
    assert reflection.binding("a").access == ("read", "write")
    assert spans(reflection.entry_point()) == [(24, 4, 4)]
    assert "OpUnknown30000" in reflection.problems[0]
