import random

import pytest
from support import glsl, sample

from spvmod import Decoration, EditError, LayoutError, StorageClass, UsageError, ValidationOptions

LEAVES = """float int uint8_t float16_t double uint64_t vec2 vec3 vec4 u8vec3 f16vec2 f16vec3 dvec2 dvec3
mat2 mat3 mat4 mat2x3 mat3x2 mat4x2 dmat3x2 f16mat3"""


def random_blocks(rule, choose):
    names, lines = LEAVES.split(), []

    def members(qualifiers):
        return " ".join(
            f"{choose.choice(qualifiers)} {choose.choice(names)} m{index}{choose.choice(['', '', '[3]', '[2][3]'])};"
            for index in range(choose.randint(1, 6))
        )

    for index in range(12):
        lines.append(f"struct S{index} {{ {members([''])} }};")
        names.append(f"S{index}")
    for index in range(60):
        lines.append(
            f"layout(binding = {index}, {rule}) buffer B{index} {{ {members(['', 'layout(row_major)'])} }} b{index};"
        )
    extensions = ("scalar_block_layout", "shader_explicit_arithmetic_types")
    return "\n".join([*(f"#extension GL_EXT_{name} : require" for name in extensions), *lines, "void main() {}"])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rule", ["std140", "std430", "scalar"])
def test_computed_layouts_are_those_of_glslang(rule, seed):
    module = glsl(random_blocks(rule, random.Random(seed)))
    types = module.types
    blocks = [item.data_type for item in types.variables]
    assert len(blocks) == 60
    for block in blocks:
        offsets = tuple(block.get_decoration(Decoration.Offset, member=at) for at in range(block.member_count))
        assert types.layout_of(block, rule).offsets == offsets
        relaid = types.get_with_layout(block, rule)
        relaid.decorate(Decoration.Block)
        assert types.is_same(relaid, block), block.name
        relaid.undecorate(Decoration.Block)  # it may be a struct that other blocks hold


def test_sizes_follow_the_explicit_layout(types):
    f32 = types.get_float(32)
    vector = types.get_vector(f32, 3)
    matrix, array = types.get_matrix(vector, 2), types.get_array(vector, 4, stride=16)
    assert [types.size_of(item) for item in (types.get_int(8), vector, matrix, array)] == [1, 12, 24, 64]
    assert types.size_of(types.get_pointer(StorageClass.PhysicalStorageBuffer, f32)) == 8
    assert types.size_of(types.get_struct([vector, f32], offsets=[32, 0])) == 44
    assert types.size_of(types.get_struct([matrix], offsets=[0])) == 32
    assert types.size_of(types.get_struct([matrix], offsets=[0], row_major=[0], matrix_strides={0: 16})) == 48
    assert types.size_of(types.get_struct([f32, types.get_runtime_array(f32, stride=4)], offsets=[0, 16])) == 16


def test_a_size_follows_specialization(types):
    u32 = types.get_int(32)
    array = types.get_array(u32, types.create_spec_constant(u32, 3, spec_id=7), stride=4)
    assert (types.size_of(array), types.size_of(array, {7: 10})) == (12, 40)
    assert types.layout_of(array, "std140", {7: 10}).size == 160


def test_a_missing_layout_is_named(types):
    f32 = types.get_float(32)
    for type, cause in (
        (types.get_array(f32, 2), "no ArrayStride"),
        (types.create_struct({"gain": f32}), "gain .* no Offset"),
        (types.get_bool(), "no size"),
        (types.get_sampler(), "no size"),
    ):
        with pytest.raises(LayoutError, match=cause):
            types.size_of(type)
    with pytest.raises(UsageError, match="std140, std430 and scalar"):
        types.layout_of(f32, "packed")


def test_layout_through_decoration_groups():
    types = sample("cases/decoration-groups").types
    assert all(types.size_of(item.resource_type) > 0 for item in types.variables if item.slot)


def test_a_struct_is_laid_out_throughout_by_a_rule(module, types):
    f32 = types.get_float(32)
    inner = types.create_struct({"weights": types.get_array(f32, 2)}, name="Inner")
    members = {"gain": f32, "inner": inner, "turn": types.get_matrix(types.get_vector(f32, 2), 3)}
    block = types.create_struct(members, layout="std140", row_major=[2], block=True, name="Outer")
    assert [block.get_decoration(Decoration.Offset, member=at) for at in range(3)] == [0, 16, 48]
    assert (types.size_of(block), block.name, block.member_index("turn")) == (80, "Outer", 2)
    assert (block.members[1].name, block.members[1].members[0].array_stride) == ("Inner", 16)
    assert inner.decorations == []
    types.create_uniform_buffer(block, set=0, binding=0)
    module.validate(ValidationOptions(target_env="vulkan1.1", block_layout="standard"))


def test_explicit_layout_is_required_in_buffers_and_rejected_elsewhere(shader):
    module = shader((1, 5))
    types = module.types
    plain = types.get_struct([types.get_array(types.get_float(32), 2)])
    laid_out = types.get_with_layout(plain, "std430")
    assert types.get_without_layout(laid_out) is plain
    for where in StorageClass.Private, StorageClass.Workgroup:
        with pytest.raises(EditError, match="get_without_layout"):
            types.create_variable(where, laid_out)
        types.create_variable(where, plain)
    for where in StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PushConstant:
        with pytest.raises(EditError, match="needs explicit layout"):
            types.create_variable(where, plain)
    with pytest.raises(EditError, match="no ArrayStride"):
        types.create_storage_buffer(types.get_struct(plain.members, offsets=[0]), set=0, binding=0)
    module.validate()


def test_a_block_in_workgroup_has_explicit_layout(shader):
    module = shader((1, 4))
    block = module.types.create_struct([module.types.get_int(32)], layout="std430", block=True)
    module.types.create_variable(StorageClass.Workgroup, block)
    module.validate()
