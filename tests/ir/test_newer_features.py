"""The grammar's newer types and execution modes, in the IR, the Builder and the rewriting passes."""

import pytest
from support import disassembled, glsl

import spvmod
from spvmod import Builder, Capability, Op, passes

HEAD = """; Version: 1.6
OpCapability Shader
{capabilities}
OpMemoryModel Logical {model}
OpEntryPoint GLCompute %main "main" {interface}
OpExecutionMode %main LocalSize 1 1 1
{annotations}
OpDecorate %n SpecId 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%three = OpConstant %uint 3
%half = OpConstant %float 0.5
%n = OpSpecConstant %uint {default}
{declarations}
%main = OpFunction %void None %signature
%entry = OpLabel
{code}
OpReturn
OpFunctionEnd
{rest}
"""


def shader(needs, declarations, code="", *, default=2, annotations="", interface="", model="GLSL450", rest=""):
    lines = [f'OpExtension "{name}"' if name.startswith("SPV_") else f"OpCapability {name}" for name in needs.split()]
    fields = {**locals(), "capabilities": "\n".join(lines)}
    return spvmod.assemble(HEAD.format(**fields).replace("|", "\n"))


def long_vector(default=2, code="%v = OpCompositeConstructReplicateEXT %long %half", declarations=""):
    needs = "LongVectorEXT ReplicatedCompositesEXT SPV_EXT_long_vector SPV_EXT_replicated_composites"
    return shader(needs, f"%long = OpTypeVectorIdEXT %float %n | {declarations}", code, default=default)


def cooperative_matrix(default=16):
    return shader(
        "CooperativeMatrixKHR VulkanMemoryModel SPV_KHR_cooperative_matrix",
        "%matrix = OpTypeCooperativeMatrixKHR %float %three %n %n %zero | %filled = OpConstantComposite %matrix %half",
        "%sum = OpFAdd %matrix %filled %filled",
        default=default,
        model="Vulkan",
    )


def tensor(default=2):
    return shader(
        "TensorsARM SPV_ARM_tensors",
        """%tensor = OpTypeTensorARM %float %n | %pointer = OpTypePointer UniformConstant %tensor
        %t = OpVariable %pointer UniformConstant""",
        "%loaded = OpLoad %tensor %t | %size = OpTensorQuerySizeARM %uint %loaded %zero",
        default=default,
        annotations="OpDecorate %t DescriptorSet 0 | OpDecorate %t Binding 0",
        interface="%t",
    )


def tensor_layout(default=2):
    needs = "TensorAddressingNV SPV_NV_tensor_addressing"
    return shader(
        needs, "%layout = OpTypeTensorLayoutNV %n %zero", "%l = OpCreateTensorLayoutNV %layout", default=default
    )


def clustered(default=2):
    needs = "GroupNonUniformClustered GroupNonUniformArithmetic"
    return shader(needs, "", "%sum = OpGroupNonUniformIAdd %uint %three ClusteredReduce %one %n", default=default)


def untyped():
    return shader(
        "UntypedPointersKHR SPV_KHR_untyped_pointers",
        """%array = OpTypeArray %float %n | %Block = OpTypeStruct %array
        %pointer = OpTypeUntypedPointerKHR StorageBuffer | %twin = OpTypeUntypedPointerKHR StorageBuffer
        %b = OpUntypedVariableKHR %pointer StorageBuffer %Block""",
        "%p = OpUntypedAccessChainKHR %twin %Block %b %zero %one | OpStore %p %half",
        annotations="""OpDecorate %array ArrayStride 4 | OpDecorate %Block Block | OpMemberDecorate %Block 0 Offset 0
        OpDecorate %b DescriptorSet 0 | OpDecorate %b Binding 0""",
        interface="%b",
    )


def fast_math():
    return shader(
        "Float64 FloatControls2 SPV_KHR_float_controls2 SPV_KHR_maximal_reconvergence",
        "%double = OpTypeFloat 64",
        "%sum = OpFAdd %float %half %half",
        annotations="""OpExecutionModeId %main FPFastMathDefault %float %zero
        OpExecutionModeId %main FPFastMathDefault %double %three | OpExecutionMode %main MaximallyReconvergesKHR""",
    )


def graph():
    return shader(
        "TensorsARM GraphARM VulkanMemoryModel SPV_ARM_tensors SPV_ARM_graph",
        """%extents = OpTypeArray %uint %one | %shape = OpConstantComposite %extents %three
        %tensor = OpTypeTensorARM %float %one %shape | %pointer = OpTypePointer UniformConstant %tensor
        %in = OpVariable %pointer UniformConstant | %out = OpVariable %pointer UniformConstant
        %weights = OpGraphConstantARM %tensor 1 | %kind = OpTypeGraphARM 1 %tensor %tensor""",
        annotations="""OpDecorate %in DescriptorSet 0 | OpDecorate %in Binding 0
        OpDecorate %out DescriptorSet 0 | OpDecorate %out Binding 1""",
        model="Vulkan",
        rest="""OpGraphEntryPointARM %graph "graph" %in %out | %graph = OpGraphARM %kind
        %input = OpGraphInputARM %tensor %zero | OpGraphSetOutputARM %input %zero | OpGraphEndARM""",
    )


def narrow_floats():
    return shader(
        "BFloat16TypeKHR Float8EXT SPV_KHR_bfloat16 SPV_EXT_float8",
        """%bf = OpTypeFloat 16 BFloat16KHR | %e4 = OpTypeFloat 8 Float8E4M3EXT | %big = OpSpecConstant %float 1000
        %a = OpSpecConstantOp %bf FConvert %big | %b = OpSpecConstantOp %e4 FConvert %big""",
        "%x = OpFConvert %float %a | %y = OpFConvert %float %b",
    )


def five_components():
    return glsl(
        """#extension GL_EXT_long_vector : require
        layout(binding = 0) buffer B { vector<float, 5> a; vector<float, 1> b; };
        void main() { a = sqrt(a); b[0] = a[4]; }"""
    )


MODULES = [
    *(long_vector, cooperative_matrix, tensor, tensor_layout, clustered),
    *(untyped, fast_math, graph, narrow_floats, five_components),
]


@pytest.mark.parametrize("make", MODULES)
def test_the_rewriting_passes_keep_it_valid(make):
    module = make()
    assert all(type.spelling for type in module.types)
    assert spvmod.load(module.disassemble()).disassemble().count("\n") == module.disassemble().count("\n")
    sets = {variable.slot[0]: 2 for variable in module.types.variables if variable.slot}
    steps = passes.InjectUserType(), passes.RemapBindings(sets=sets), passes.Specialize(), passes.Strip()
    steps += passes.DeduplicateTypes(), passes.ExtractEntryPoint(), passes.RemoveUnused(), passes.CompactIds()
    module.apply(*steps, validate=True)
    text = disassembled(module)
    assert "SpecId" not in text and "DescriptorSet 0" not in text


@pytest.mark.parametrize("make", [long_vector, cooperative_matrix, tensor, tensor_layout, clustered])
def test_a_placeholder_default_stays_open_and_cannot_be_given(make):
    module = make(default=0)
    (note,) = module.apply(passes.Specialize(), validate=True)
    assert "stays open" in note.message and "SpecId 0" in disassembled(module)
    assert module.apply(passes.Specialize({0: 4}), validate=True) == []
    assert "SpecId" not in disassembled(module)
    with pytest.raises(spvmod.EditError, match="with these values"):
        make().apply(passes.Specialize({0: 0}))


@pytest.mark.parametrize(
    "code",
    [
        "%v = OpCompositeConstruct %long %half %half %half",
        "%v = OpCompositeConstructReplicateEXT %long %half | %last = OpCompositeExtract %float %v 2",
        "%v = OpCompositeConstructReplicateEXT %long %half | %w = OpVectorShuffle %long %v %v 0 1 5",
    ],
)
def test_a_long_vector_is_not_frozen_shorter_than_its_code_needs(code):
    with pytest.raises(spvmod.EditError, match="with these values"):
        long_vector(3, code).apply(passes.Specialize({0: 2}))
    assert long_vector(3, code).apply(passes.Specialize(), validate=True) == []


def test_constants_of_a_long_vector_have_all_their_components():
    module = long_vector(3, declarations="%all = OpSpecConstantCompositeReplicateEXT %long %half")
    (constant,) = module.instructions(Op.SpecConstantCompositeReplicateEXT)
    assert module.types.evaluate(constant) == (0.5,) * 3 and module.types.evaluate(constant, {0: 6}) == (0.5,) * 6
    module.apply(passes.Specialize())
    type = module.instructions(Op.TypeVectorIdEXT)[0]
    assert type.spelling == "float32x3"
    assert module.types.get_constant(type, 2.0).value == (2.0,) * 3 and module.types.get_null(type).value == (0.0,) * 3
    module.validate()


@pytest.mark.parametrize("make", [lambda: long_vector(7), five_components])
def test_the_builder_computes_with_long_vectors(make):
    module = make()
    value = module.instructions(Op.CompositeConstructReplicateEXT, Op.ExtInst)[0]
    builder = Builder.after(value)
    bits = builder.bitcast(value, type=builder.convert_f_to_u(value).result_type)
    smaller = builder.f_ord_less_than(value, builder.f_add(value, value))
    chosen = builder.select(smaller, bits, builder.not_(bits))
    assert builder.any(smaller).result_type.is_bool and builder.dot(value, value).result_type.is_float
    assert builder.vector_shuffle(chosen, bits, 0, 1).result_type.spelling == "uint32x2"
    module.validate()


def test_a_shader_gets_long_vectors_and_not_opencl_s():
    module = glsl("void main() {}")
    with pytest.raises(spvmod.OperandError, match="LongVectorEXT"):
        module.types.get_vector(module.types.get_float(32), 5)
    for count in 8, 5:
        module.types.get_vector(module.types.get_float(32), count)
    assert module.capabilities == (Capability.Shader, Capability.LongVectorEXT)
    module.validate()
