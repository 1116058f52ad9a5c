"""DeduplicateTypes, CompactIds, and what holds for the tidying passes together."""

import re

import numpy as np
import pytest
from support import DATA, SAMPLES, disassembled, glsl, is_valid, sample

import spvmod
from spvmod import Op, runtime
from spvmod.passes import CompactIds, DeduplicateTypes, RemoveUnused, Specialize, Strip

TIDY = (Specialize(), Strip(), DeduplicateTypes(), RemoveUnused(), CompactIds())


def declared(declarations, annotations="", code=""):
    module = spvmod.assemble(f"""
        OpCapability Shader
        OpCapability PhysicalStorageBufferAddresses
        OpMemoryModel PhysicalStorageBuffer64 GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {annotations}
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32
        {declarations}
        %main = OpFunction %void None %fn
        %entry = OpLabel
        {code}
        OpReturn
        OpFunctionEnd
    """)
    module.apply(DeduplicateTypes(), validate=True)
    return disassembled(module)


def test_types_that_differ_in_name_or_layout_stay_apart():
    module = sample("cases/twin-struct-types")
    before = disassembled(module)
    module.apply(DeduplicateTypes(), validate=True)
    text = disassembled(module)
    assert [text.count(op) for op in ("OpTypeStruct", "OpTypeArray")] == [
        before.count(op) for op in ("OpTypeStruct", "OpTypeArray")
    ]
    module.apply(Strip(), DeduplicateTypes(), validate=True)
    text = disassembled(module)
    assert text.count("OpTypeStruct") == before.count("OpTypeStruct") - 1  # Wind and Rain
    assert text.count("OpTypeArray") == before.count("OpTypeArray")


def test_member_names_count():
    structs = "%a = OpTypeStruct %uint\n%b = OpTypeStruct %uint\n%c = OpTypeStruct %uint"
    names = 'OpMemberName %a 0 "x"\nOpMemberName %b 0 "y"\nOpMemberName %c 0 "x"'
    assert declared(structs, names).count("OpTypeStruct") == 2


def test_merging_carries_on_through_lengths_pointers_and_function_types():
    twice = """%n{0} = OpConstant %uint 4
        %a{0} = OpTypeArray %float %n{0}
        %p{0} = OpTypePointer Function %a{0}
        %f{0} = OpTypeFunction %void %p{0}
        """
    text = declared(twice.format(1) + twice.format(2))
    assert [text.count(op) for op in ("OpConstant", "OpTypeArray", "OpTypePointer", "OpTypeFunction")] == [1, 1, 1, 2]


def test_constants_merge_by_bits_and_specialization_constants_never():
    text = declared("""
        %a = OpConstant %float 0.0
        %b = OpConstant %float -0.0
        %c = OpConstant %float 0.0
        %d = OpSpecConstant %uint 1
        %e = OpSpecConstant %uint 1""")
    assert (text.count("OpConstant"), text.count("OpSpecConstant")) == (2, 2)


def test_equal_cycles_merge_and_unequal_ones_do_not():
    node = """OpTypeForwardPointer %p{0} PhysicalStorageBuffer
        %s{0} = OpTypeStruct %p{0} {1}
        %p{0} = OpTypePointer PhysicalStorageBuffer %s{0}
        """
    offsets = "".join(f"OpMemberDecorate %s{n} 0 Offset 0\nOpMemberDecorate %s{n} 1 Offset 8\n" for n in (1, 2, 3))
    text = declared(node.format(1, "%uint") + node.format(2, "%float") + node.format(3, "%uint"), offsets)
    assert [text.count(op) for op in ("OpTypeForwardPointer", "OpTypeStruct", "OpTypePointer")] == [2, 2, 2]


def test_a_logical_copy_between_merged_types_becomes_a_plain_one():
    text = declared(
        "%a = OpTypeStruct %uint\n%b = OpTypeStruct %uint\n%x = OpConstantNull %a", code="%y = OpCopyLogical %b %x"
    )
    assert "OpCopyObject" in text and "OpCopyLogical" not in text


def test_ids_become_dense_and_nothing_else_changes():
    module = sample("cases/switch-64-bit")
    module.types.get_float(64).erase()
    before = disassembled(module, "--raw-id", "--no-header")
    module.apply(CompactIds(), validate=True)
    text = disassembled(module, "--raw-id", "--no-header")
    assert [int(n) for n in re.findall(r"(?m)^%(\d+) =", text)] == list(range(1, module.bound))
    new_ids = dict(zip(re.findall(r"(?m)^(%\d+) =", before), re.findall(r"(?m)^(%\d+) =", text), strict=True))
    assert re.sub(r"%\d+", lambda match: new_ids[match[0]], before) == text


@pytest.mark.parametrize("step", [Specialize(), DeduplicateTypes(), RemoveUnused(), CompactIds()])
def test_an_unknown_instruction_stops_a_pass_that_must_see_every_use(step):
    module = sample("cases/local-size-id")
    module.insert(Op(0xFFF0), 1, 2)
    before = module.to_bytes()
    (note,) = module.apply(step)
    assert "did nothing" in note.message and module.to_bytes() == before


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: str(path.relative_to(DATA)))
def test_tidying_is_valid_and_deterministic_and_each_pass_idempotent(path):
    module = spvmod.load(path)
    for step in (RemoveUnused(), DeduplicateTypes(), *TIDY):
        step(module)
        again = module.copy()
        step(again)
        assert again.to_bytes() == module.to_bytes(), step
    assert is_valid(module) or not is_valid(spvmod.load(path))


def test_tidying_keeps_the_results_of_a_kernel():
    module = glsl("""
        layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const int TAPS = 2;
        layout(constant_id = 2) const float GAIN = 1.0;
        layout(binding = 0) buffer Data { float v[]; };
        layout(binding = 1) buffer Idle { float idle; };
        void main() {
            float taps[TAPS * 2 + 1], sum = 0;
            for (int i = 0; i < taps.length(); i++) taps[i] = i * GAIN;
            for (int i = 0; i < taps.length(); i++) sum += taps[i];
            v[gl_LocalInvocationIndex] = sum + gl_WorkGroupSize.x;
        }
    """)
    module.apply(Specialize({0: 3, "TAPS": 3, "GAIN": 0.5}), *TIDY, validate=True)
    result = runtime.dispatch(module, buffers={(0, 0): np.zeros(4, np.float32)}, groups=(1, 1, 1))
    assert result.buffers[0, 0].tolist() == [13.5, 13.5, 13.5, 0]


def test_the_order_of_opencl_debug_information_survives_merging():
    """A composite's members come after it and name it as their parent, which only that order allows."""
    module = spvmod.assemble("""
        OpCapability Shader
        %set = OpExtInstImport "OpenCL.DebugInfo.100"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %text = OpString "s"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %size = OpConstant %uint 32
        %again = OpConstant %uint 32
        %source = OpExtInst %void %set DebugSource %text
        %unit = OpExtInst %void %set DebugCompilationUnit 1 4 %source HLSL
        %struct = OpExtInst %void %set DebugTypeComposite %text Structure %source 1 1 %unit %text %size FlagIsPublic %x
        %basic = OpExtInst %void %set DebugTypeBasic %text %again Unsigned
        %x = OpExtInst %void %set DebugTypeMember %text %basic %source 1 1 %struct %size %size FlagIsPublic
        %main = OpFunction %void None %fn
        %m = OpLabel
        OpReturn
        OpFunctionEnd
    """)
    module.apply(DeduplicateTypes(), validate=True)
    assert disassembled(module).count("OpConstant") == 1
