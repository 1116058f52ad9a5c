"""What is legal works, however deep or long; what expands without bound is refused."""

import json

import pytest

import spvmod
from spvmod.cli.output import reflect_tables
from spvmod.reflection import c_header, interface_changes
from spvmod.reflection.model.result import module_parts


def module_of(types="%Data = OpTypeStruct %words", decorations="OpMemberDecorate %Data 0 Offset 0", body="", more=""):
    return spvmod.load(f"""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %data
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        OpDecorate %Data Block
        OpDecorate %words ArrayStride 4
        {decorations}
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %bool = OpTypeBool
        %yes = OpConstantTrue %bool
        %takes = OpTypeFunction %void %uint
        %v0 = OpConstant %uint 0
        %two = OpConstant %uint 2
        %words = OpTypeRuntimeArray %uint
        {types}
        %block = OpTypePointer StorageBuffer %Data
        %word = OpTypePointer StorageBuffer %uint
        %data = OpVariable %block StorageBuffer
        %main = OpFunction %void None %signature
        %start = OpLabel
        {body}
        OpReturn
        OpFunctionEnd
        {more}""")


def nested(depth, width):
    names = ["%uint", *(f"%s{k}" for k in range(1, depth)), "%Data"]
    types = [f"{names[k + 1]} = OpTypeStruct {' '.join([names[k]] * width)}" for k in range(depth)]
    offsets = [f"OpMemberDecorate {name} {at} Offset {at * 4}" for name in names[1:] for at in range(width)]
    return "\n".join(types), "\n".join(offsets)


def store_at(index):
    return f"%target = OpAccessChain %word %data %v0 {index}\nOpStore %target %two"


def spans(module):
    return [(span.offset, span.size, span.stride) for span in spvmod.reflect(module).entry_point().byte_ranges]


def test_structs_255_deep():
    module = module_of(*nested(255, 1), f"%target = OpAccessChain %word %data {'%v0 ' * 255}\nOpStore %target %two")
    module.validate()
    reflection = spvmod.reflect(module)
    layout = reflection.bindings[0].layout
    assert layout.member(".".join("0" * 255)).used
    assert layout.dtype().itemsize == 4
    assert json.dumps(reflection.to_dict(), indent=1).count('"members"') == 255
    assert "(254) #0" in reflect_tables.rendered(module_parts("deep", reflection), 80)
    assert "Member" in repr(reflection)
    assert c_header(reflection).count("typedef struct") == 255
    assert interface_changes(reflection, module) == ()


@pytest.mark.parametrize(("depth", "width", "message"), [(60, 2, "250,000 members"), (2000, 1, "limit of 300")])
def test_layouts_past_the_limits_are_refused(depth, width, message):
    with pytest.raises(spvmod.LimitError, match=message):
        spvmod.reflect(module_of(*nested(depth, width)))


def test_a_struct_that_holds_itself_costs_only_its_binding():
    reflection = spvmod.reflect(module_of("%Data = OpTypeStruct %Data", body="%all = OpLoad %Data %data"))
    assert (len(reflection.entry_points), reflection.bindings) == (1, ())
    assert "in terms of itself" in reflection.problems[0]


def test_word_offsets_past_their_limit_are_left_out():
    types = "%many = OpConstant %uint 100000000\n%huge = OpTypeArray %uint %many\n%Data = OpTypeStruct %huge"
    decorations = "OpMemberDecorate %Data 0 Offset 0\nOpDecorate %huge ArrayStride 4"
    reflection = spvmod.reflect(module_of(types, decorations, "%all = OpLoad %Data %data"))
    assert reflection.bindings[0].word_offsets is None
    assert reflection.entry_point().byte_ranges[0].size == 400_000_000
    assert "word offsets" in reflection.problems[0]


def test_a_long_chain_of_arithmetic():
    adds = "\n".join(f"%v{k + 1} = OpIAdd %uint %v{k} %two" for k in range(5000))
    assert spans(module_of(body=f"{adds}\n{store_at('%v5000')}")) == [(40000, 4, 0)]


def test_a_long_chain_of_arithmetic_in_a_loop():
    adds = "\n".join(f"%w{k + 1} = OpIAdd %uint %w{k} %two" for k in range(500))
    body = f"""OpBranch %loop\n%loop = OpLabel\n%w0 = OpPhi %uint %v0 %start %w500 %loop\n{adds}\n{store_at("%w300")}
        OpLoopMerge %done %loop None\nOpBranchConditional %yes %loop %done\n%done = OpLabel"""
    found = spvmod.reflect(module_of(body=body)).entry_point().byte_ranges
    assert all(any(span.overlaps(4 * word, 4 * word + 1) for span in found) for word in (600, 1600, 2600))


def test_loops_1023_deep():
    def level(k):
        before = "%start" if k == 1 else f"%h{k - 1}"
        inner = f"%n{k + 1}" if k < 1023 else f"%v{k}"
        head = f"%h{k} = OpLabel\n%v{k} = OpPhi %uint %v{k - 1} {before} %n{k} %c{k}\nOpLoopMerge %m{k} %c{k} None"
        tail = f"%c{k} = OpLabel\n%n{k} = OpIAdd %uint {inner} %two\nOpBranchConditional %yes %h{k} %m{k}"
        after = f"OpBranch %c{k - 1}" if k > 1 else store_at("%n1")
        return f"{head}\nOpBranch {f'%h{k + 1}' if k < 1023 else f'%c{k}'}", f"{tail}\n%m{k} = OpLabel\n{after}"

    heads, tails = zip(*map(level, range(1, 1024)), strict=True)
    found = spvmod.reflect(module_of(body="\n".join(["OpBranch %h1", *heads, *tails[::-1]]))).entry_point().byte_ranges
    assert all(any(span.overlaps(4 * word, 4 * word + 1) for span in found) for word in (2046, 2048, 5000))


def calls(count, each, last):
    def function(k, body):
        return f"%f{k} = OpFunction %void None %takes\n%p{k} = OpFunctionParameter %uint\n%l{k} = OpLabel\n{body}"

    def calling(k):
        made = (f"%r{k}_{at} = OpFunctionCall %void %f{k + 1} %q{k}" for at in range(each))
        return "\n".join([f"%q{k} = OpIAdd %uint %p{k} %two", *made])

    functions = [*(function(k, calling(k)) for k in range(count)), function(count, last)]
    more = "".join(f"{text}\nOpReturn\nOpFunctionEnd\n" for text in functions)
    return module_of(body="%r = OpFunctionCall %void %f0 %v0", more=more)


def test_a_long_chain_of_calls():
    assert spans(calls(2000, 1, store_at("%p2000"))) == [(16000, 4, 0)]


def test_a_call_tree_that_doubles_at_each_level():
    assert spans(calls(60, 2, store_at("%p60"))) == [(480, 4, 0)]


def test_recursion_ends():
    assert spans(calls(2, 1, store_at("%p2") + "\n%back = OpFunctionCall %void %f0 %p2")) == [(16, 4, 16)]


@pytest.mark.parametrize(
    "value", ["OpIAdd %uint %self %self", "OpCopyObject %uint %self", "OpCompositeExtract %uint %self 0"]
)
def test_a_value_defined_in_terms_of_itself_can_be_anything(value):
    assert spans(module_of(body=f"%self = {value}\n{store_at('%self')}"))[0][1:] == (4, 4)
