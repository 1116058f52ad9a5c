"""SPV_EXT_descriptor_heap and SPV_KHR_untyped_pointers, in modules written from their specifications."""

import pytest
from support import glsl, sample

import spvmod


def heap_module(body, types="", decorations="", variables=""):
    module = spvmod.load(f"""
        OpCapability Shader
        OpCapability ImageQuery
        OpCapability UntypedPointersKHR
        OpCapability DescriptorHeapEXT
        OpExtension "SPV_KHR_untyped_pointers"
        OpExtension "SPV_EXT_descriptor_heap"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %heap %push {variables}
        OpExecutionMode %main LocalSize 1 1 1
        OpName %heap "heap"
        OpName %push "push"
        OpMemberName %Push 1 "slot"
        OpName %Data "Data"
        OpMemberName %Data 0 "count"
        OpMemberName %Data 1 "spare"
        OpMemberName %Data 2 "items"
        {decorations}
        OpDecorate %heap BuiltIn ResourceHeapEXT
        OpDecorateId %buffers ArrayStrideIdEXT %buffer_size
        OpDecorateId %images ArrayStrideIdEXT %stride
        OpDecorate %stride SpecId 0
        OpDecorate %Push Block
        OpMemberDecorate %Push 0 Offset 0
        OpMemberDecorate %Push 1 Offset 4
        OpDecorate %Data Block
        OpMemberDecorate %Data 0 Offset 0
        OpMemberDecorate %Data 1 Offset 4
        OpMemberDecorate %Data 2 Offset 16
        OpDecorate %words ArrayStride 4
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %pair = OpTypeVector %uint 2
        %u0 = OpConstant %uint 0
        %u1 = OpConstant %uint 1
        %u2 = OpConstant %uint 2
        %u7 = OpConstant %uint 7
        %u64 = OpConstant %uint 64
        %stride = OpSpecConstant %uint 32
        %in_heap = OpTypeUntypedPointerKHR UniformConstant
        %in_buffer = OpTypeUntypedPointerKHR StorageBuffer
        %in_uniform = OpTypeUntypedPointerKHR Uniform
        %in_image = OpTypeUntypedPointerKHR Image
        %buffer = OpTypeBufferEXT StorageBuffer
        %uniform = OpTypeBufferEXT Uniform
        %image = OpTypeImage %uint 2D 0 0 0 2 R32ui
        %buffer_size = OpConstantSizeOfEXT %uint %buffer
        %buffers = OpTypeRuntimeArray %buffer
        %images = OpTypeRuntimeArray %image
        %words = OpTypeRuntimeArray %uint
        %Data = OpTypeStruct %uint %uint %words
        %Push = OpTypeStruct %uint %uint
        %to_push = OpTypePointer PushConstant %Push
        %to_pushed = OpTypePointer PushConstant %uint
        %push = OpVariable %to_push PushConstant
        %heap = OpUntypedVariableKHR %in_heap UniformConstant
        {types}
        %main = OpFunction %void None %signature
        %start = OpLabel
        %pushed = OpAccessChain %to_pushed %push %u1
        %slot = OpLoad %uint %pushed
        {body}
        OpReturn
        OpFunctionEnd""")
    module.validate()
    return module


def accesses(*parts, spec=None):
    reflection = spvmod.reflect(heap_module(*parts), spec)
    assert reflection.problems == ()
    return reflection.entry_point().resource_heap_accesses


BUFFER = """
    %descriptor = OpUntypedAccessChainKHR %in_heap %buffers %heap %u7
    %data = OpBufferPointerEXT %in_buffer %descriptor
"""


def test_use_and_ranges_through_untyped_access_chains():
    (access,) = accesses(f"""{BUFFER}
        %count = OpUntypedAccessChainKHR %in_buffer %Data %data %u0
        %old = OpAtomicIAdd %uint %count %u1 %u0 %u1
        %twice = OpIMul %uint %old %u2
        %item = OpUntypedAccessChainKHR %in_buffer %Data %data %u2 %twice
        OpStore %item %old""")
    assert (access.heap_name, access.type, access.stride, access.indices) == ("heap", "storage_buffer", None, (7,))
    assert access.access == ("atomic", "write")
    (layout,) = access.layouts
    assert (layout.name, layout.size, layout.runtime_stride) == ("Data", 16, 4)
    assert [member.used for member in layout.members] == [True, False, True]
    assert [(x.access, x.offset, x.size, x.stride, x.element) for x in access.byte_ranges] == [
        ("atomic", 0, 4, 0, 7),
        ("write", 16, 4, 8, 7),
    ]


def test_an_untyped_load_is_as_wide_as_its_result():
    (access,) = accesses(f"""{BUFFER}
        %count = OpUntypedAccessChainKHR %in_buffer %Data %data %u0
        %both = OpLoad %pair %count""")
    assert [(span.access, span.offset, span.size) for span in access.byte_ranges] == [("read", 0, 8)]
    assert [member.used for member in access.layouts[0].members] == [True, True, False]


def test_the_length_of_an_untyped_array_is_a_query():
    (access,) = accesses(BUFFER + "%length = OpUntypedArrayLengthKHR %uint %Data %data 2")
    assert (access.access, access.byte_ranges) == (("query",), ())
    assert access.layouts[0].member("items").used


def test_the_storage_class_of_the_buffer_type_tells_uniform_from_storage():
    body = """%other = OpUntypedAccessChainKHR %in_heap %uniforms %heap %u1
        %constants = OpBufferPointerEXT %in_uniform %other"""
    found = accesses(BUFFER + body, "%uniforms = OpTypeRuntimeArray %uniform", "OpDecorate %uniforms ArrayStride 48")
    assert sorted((item.type, item.stride, item.access) for item in found) == [
        ("storage_buffer", None, ()),
        ("uniform_buffer", 48, ()),
    ]


@pytest.mark.parametrize(("spec", "stride"), [(None, 32), ({0: 128}, 128)])
def test_texel_pointers_computed_indices_and_strides_by_id(spec, stride):
    body = """%index = OpIAdd %uint %slot %u2
        %descriptor = OpUntypedAccessChainKHR %in_heap %images %heap %index
        %where = OpCompositeConstruct %pair %u0 %u0
        %texel = OpUntypedImageTexelPointerEXT %in_image %image %descriptor %where %u0
        %old = OpAtomicIAdd %uint %texel %u1 %u0 %u1"""
    (access,) = accesses(body, spec=spec)
    assert (access.type, access.stride, access.access) == ("storage_image", stride, ("atomic",))
    assert (access.indices, access.dynamically_indexed, access.image.format) == ((), True, "R32_UINT")
    assert [(source.name, source.member, source.offset) for source in access.index_sources] == [("push", "slot", 4)]


def test_an_index_loaded_from_another_buffer_of_the_heap():
    found = accesses(f"""{BUFFER}
        %spare = OpUntypedAccessChainKHR %in_buffer %Data %data %u1
        %index = OpLoad %uint %spare
        %picture = OpUntypedAccessChainKHR %in_heap %images %heap %index""")
    assert [(source.name, source.member, source.offset) for source in found[1].index_sources] == [("heap", "spare", 4)]


def test_a_heap_viewed_as_a_struct_with_offsets_by_id():
    decorations = """OpMemberName %Table 0 "first"
        OpMemberName %Table 1 "data"
        OpMemberName %Table 2 "rest"
        OpDecorate %Table Block
        OpMemberDecorate %Table 0 Offset 0
        OpMemberDecorateIdEXT %Table 1 OffsetIdEXT %u64
        OpMemberDecorateIdEXT %Table 2 OffsetIdEXT %after"""
    types = "%after = OpSpecConstantOp %uint IAdd %u64 %buffer_size\n%Table = OpTypeStruct %image %buffer %images"
    body = """%descriptor = OpUntypedAccessChainKHR %in_heap %Table %heap %u1
        %data = OpBufferPointerEXT %in_buffer %descriptor
        OpStore %data %u0
        %other = OpUntypedAccessChainKHR %in_heap %Table %heap %u2 %u7
        %picture = OpLoad %image %other
        %size = OpImageQuerySize %pair %picture"""
    data, rest = accesses(body, types, decorations)
    assert (data.member, data.offset, data.runtime_array_type_id, data.access) == ("data", 64, None, ("write",))
    assert (rest.member, rest.offset, rest.stride, rest.indices, rest.access) == ("rest", None, 32, (7,), ("query",))


def test_there_is_no_limit_on_heaps():
    names = [f"%heap{k}" for k in range(40)]
    found = accesses(
        "\n".join(f"{name}p = OpUntypedAccessChainKHR %in_heap %images {name} %u1" for name in names),
        "\n".join(f"{name} = OpUntypedVariableKHR %in_heap UniformConstant" for name in names),
        "\n".join(f"OpDecorate {name} BuiltIn ResourceHeapEXT" for name in names),
        " ".join(names),
    )
    assert len({access.variable for access in found}) == len(found) == 40


def test_an_untyped_variable_carries_its_data_type_as_an_operand():
    module = heap_module(
        "%word = OpUntypedAccessChainKHR %in_buffer %words %bound %u1\nOpStore %word %u0",
        "%bound = OpUntypedVariableKHR %in_buffer StorageBuffer %Data",
        "OpDecorate %bound DescriptorSet 1\nOpDecorate %bound Binding 2",
        "%bound",
    )
    binding = spvmod.reflect(module).binding((1, 2))
    assert (binding.name, binding.type, binding.size, binding.word_offsets) == ("Data", "storage_buffer", 16, (1,))
    assert [member.used for member in binding.members] == [False, True, False]


def test_each_entry_point_has_its_own_accesses():
    reflection = spvmod.reflect(sample("slang/heap_two_entry_points"))
    kinds = {entry.name: {item.type for item in entry.resource_heap_accesses} for entry in reflection.entry_points}
    assert kinds.pop("images") >= {"storage_image", "uniform_texel_buffer", "storage_texel_buffer"}
    assert "storage_image" not in kinds.popitem()[1]


def test_indices_through_glslangs_calls_and_variables():
    source = """
        #extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_nonuniform_qualifier : require
        layout(descriptor_heap) buffer Sink { uint value; } sinks[];
        struct Material { uint albedo; uint target; };
        layout(push_constant) uniform Push { Material materials[2]; } push;
        void put(uint index) { sinks[index].value = 1; }
        void main() { Material material = push.materials[1]; put(material.target + 1); put(4); }"""
    (access,) = spvmod.reflect(glsl(source, version=(1, 6))).entry_point().resource_heap_accesses
    assert access.indices == (4,)
    assert [(source.name, source.member, source.offset) for source in access.index_sources] == [
        ("push", "materials.target", 12)
    ]
