import pytest
from support import disassembled, glsl, is_valid, sample

import spvmod
from spvmod import Capability, Decoration, EditError, Op, OperandError, StorageClass, TypeManager
from spvmod.enums import Dim, FPEncoding, ImageFormat

VERSIONS = [(1, minor) for minor in range(7)]
DEVICE = StorageClass.PhysicalStorageBuffer


def kinds(types):
    """The name, operands and options of one type of each kind."""
    u32, f32 = types.get_int(32), types.get_float(32)
    yield from [("bool", (), {}), ("sampler", (), {}), ("ray_query", (), {}), ("acceleration_structure", (), {})]
    yield from (("int", (width, True), {}) for width in (8, 16, 32, 64))
    yield from (("float", (width,), {}) for width in (16, 64))
    yield "float", (16, FPEncoding.BFloat16KHR), {}
    yield "float", (8, FPEncoding.Float8E4M3EXT), {}
    yield "vector", (f32, 3), {}
    yield "matrix", (types.get_vector(f32, 3), 2), {}
    yield from (("image", (f32, dim), {"sampled": use}) for dim in (Dim.Dim1D, Dim.Dim2D, Dim.Buffer) for use in (1, 2))
    yield "image", (f32, Dim.Cube), {"arrayed": True, "sampled": 2, "format": ImageFormat.Rg16f}
    yield "image", (f32, Dim.Dim2D), {"arrayed": True, "multisampled": True, "sampled": 2}
    yield "image", (f32, Dim.SubpassData), {"sampled": 2}
    yield "image", (types.get_int(64), Dim.Dim2D), {"sampled": 2}
    yield "sampled_image", (types.get_image(f32, Dim.Dim2D),), {}
    yield from (("array", (u32, 16), {"stride": stride}) for stride in (None, 4, 16))
    yield "runtime_array", (u32,), {"stride": 4}
    yield "struct", ([u32, f32],), {}
    yield "struct", ([u32, f32],), {"offsets": [0, 4]}
    yield "struct", ([u32, f32],), {"offsets": [0, 4], "block": True}
    yield from (("pointer", (where, u32), {}) for where in (StorageClass.Private, StorageClass.StorageBuffer, DEVICE))
    yield "pointer", (DEVICE, u32), {"stride": 4}
    yield "function", (u32, [f32, u32]), {}
    yield "untyped_pointer", (StorageClass.StorageBuffer,), {}
    yield "buffer", (StorageClass.Uniform,), {}
    yield "type", (Op.TypeVector, u32, 2), {}


@pytest.mark.parametrize("version", VERSIONS)
def test_find_searches_and_get_creates_once_with_what_the_type_needs(shader, version):
    module, made = shader(version), []
    for kind, operands, options in kinds(module.types):
        find, get = getattr(module.types, f"find_{kind}"), getattr(module.types, f"get_{kind}")
        before = module.to_bytes()
        assert find(*operands, **options) is None, kind
        assert module.to_bytes() == before
        made.append(get(*operands, **options))
        assert find(*operands, **options) is get(*operands, **options) is made[-1]
        assert module.types.find_type_by_id(made[-1].id) is made[-1]
    module.validate()
    assert module.version == version
    again = spvmod.load(module.to_bytes())
    found = [getattr(again.types, f"get_{kind}")(*given, **options) for kind, given, options in kinds(again.types)]
    assert [item.id for item in found] == [item.id for item in made]


def test_each_kind_brings_its_own_requirements(shader):
    """Alone in a module, since another type's capability can hide a missing one."""
    for index in range(len(list(kinds(shader().types)))):
        module = shader((1, 0))
        kind, operands, options = next(item for at, item in enumerate(kinds(module.types)) if at == index)
        getattr(module.types, f"get_{kind}")(*operands, **options)
        module.validate()


def test_the_general_form_declares_any_other_type(shader):
    module = shader((1, 6))
    types = module.types
    module.memory_model.memory_model = spvmod.enums.MemoryModel.Vulkan
    scope, size, use = (types.get_constant(types.get_int(32), value) for value in (3, 16, 0))
    matrix = types.get_type(Op.TypeCooperativeMatrixKHR, types.get_float(16), scope, size, size, use)
    assert (matrix.scalar_type.width, types.get_constant(matrix, 1.0).value) == (16, (1.0,))
    module.validate()
    with pytest.raises(OperandError, match="declares no type"):
        types.get_type(Op.IAdd)


def test_only_aggregates_and_pointers_may_be_declared_twice(module, types):
    u32 = types.get_int(32)
    for kind, operands in [
        ("struct", ([u32],)),
        ("array", (u32, 2)),
        ("runtime_array", (u32,)),
        ("pointer", (StorageClass.Private, u32)),
        ("untyped_pointer", (StorageClass.StorageBuffer,)),
    ]:
        create, find, get = (getattr(types, f"{verb}_{kind}") for verb in ("create", "find", "get"))
        first, second = create(*operands), create(*operands)
        assert find(*operands) is None, "what create_* made is its caller's own"
        assert len({first, second, get(*operands)}) == 3
    module.validate()
    with pytest.raises(EditError, match="forbids a second"):
        types.create_type(Op.TypeFunction, types.get_void())


def test_what_create_made_stays_private_after_renumbering(module, types):
    own = types.create_struct([types.get_int(32)])
    module.renumber()
    assert types.get_struct([types.get_int(32)]) is not own


def test_structs_with_equal_members_are_different_types_and_the_first_wins(written):
    module = written("%2 = OpTypeStruct %uint\n%1 = OpTypeStruct %uint")
    assert module.types.find_struct([module.types.get_int(32)]) is module[2]
    assert module.types.is_same(module[1], module[2])
    module[2].erase()
    assert module.types.find_struct([module.types.get_int(32)]) is module[1]


def test_decorating_a_type_changes_its_key_and_naming_it_does_not(types):
    u32 = types.get_int(32)
    array = types.get_array(u32, 4)
    array.name = "named"
    assert types.find_array(u32, 4) is array
    array.decorate(Decoration.ArrayStride, 8)
    assert (types.find_array(u32, 4), types.find_array(u32, 4, stride=8)) == (None, array)
    array.undecorate(Decoration.ArrayStride)
    assert types.find_array(u32, 4) is array


def test_an_array_is_found_whatever_the_signedness_of_its_length(written):
    module = written("%n = OpConstant %int 4\n%1 = OpTypeArray %float %n")
    assert module.types.get_array(module.types.get_float(32), 4) is module[1]


def test_look_ups_do_not_walk_the_module(module, types, monkeypatch):
    u32 = types.get_int(32)
    shared, zero = types.get_struct([u32]), types.get_constant(u32, 0)
    types.find_variable("a"), types.find_spec_constant(0)
    monkeypatch.setattr(module, "section", None)
    for index in range(20):
        types.create_storage_buffer(types.create_struct([u32]), set=0, binding=index, name=f"b{index}")
        types.create_constant(u32, 0), types.create_spec_constant(u32, 0, spec_id=index)
        assert (types.get_struct([u32]), types.get_constant(u32, 0)) == (shared, zero)
        assert types.find_variable(f"b{index}").slot == (0, index)


def test_predicates_and_matching(types):
    i32, f32 = types.get_int(32, signed=True), types.get_float(32)
    vector, array = types.get_vector(i32, 3), types.get_array(f32, 8)
    assert (vector.is_vector, vector.is_vector_of(3), vector.is_vector_of(4), i32.is_vector) == (
        True,
        True,
        False,
        False,
    )
    assert (vector.is_signed, types.get_int(32).is_signed, f32.is_signed) == (True, False, False)
    assert (array.is_array, types.get_runtime_array(f32).is_array, vector.is_array) == (True, True, False)
    assert (types.length_of(array), types.get_array(array, 2).spelling) == (8, "float32[2][8]")
    assert types.type_of(array.length) is types.type_of(array.length.id) is types.get_int(32)
    assert types.find_type_by_id(array.length.id) is types.find_type_by_id(9999) is None
    match vector:
        case spvmod.VectorType(spvmod.IntType(width, signed), count):
            assert (width, signed, count) == (32, True, 3)
        case _:
            pytest.fail("no match")


@pytest.mark.parametrize(
    "request_",
    [
        lambda types: types.get_int(24),
        lambda types: types.get_float(8),
        lambda types: types.get_vector(types.get_float(32), 5),
        lambda types: types.get_matrix(types.get_float(32), 2),
        lambda types: types.get_array(types.get_void(), 2),
        lambda types: types.get_array(types.get_float(32), 0),
        lambda types: types.get_array(spvmod.Module().types.get_int(32), 2),
        lambda types: types.get_struct([types.get_float(32)], offsets=[0, 4]),
        lambda types: types.create_struct([types.get_float(32)], row_major=[0]),
        lambda types: types.get_pointer(types.get_float(32), StorageClass.Private),
    ],
)
def test_impossible_types_fail_at_the_call(module, request_):
    with pytest.raises(OperandError):
        request_(module.types)
    assert not any(item.is_array or item.is_struct or item.is_pointer for item in module.types)


def linked_list(types, *, stride=16):
    pointer = types.create_forward_pointer()
    pointer.pointee = types.create_struct({"value": types.get_int(32), "next": pointer}, offsets=[0, stride])
    return pointer


@pytest.mark.parametrize("version", VERSIONS)
def test_a_forward_pointer_closes_a_cycle(shader, version):
    module = shader(version)
    pointer = linked_list(module.types)
    assert pointer.pointee.members[1] is pointer
    assert (module.types.size_of(pointer.pointee), len(pointer.spelling) < 100) == (24, True)
    module.validate()
    assert disassembled(module).count("OpTypeForwardPointer") == 1


def test_comparing_cyclic_types_stops(shader):
    a, b, c = (linked_list(shader().types, stride=stride) for stride in (8, 8, 16))
    assert (TypeManager.is_same(a, b), TypeManager.is_same(a, c)) == (True, False)
    assert TypeManager.is_same(a, c, decorations=False)
    b.pointee.set_member_name(0, "other")
    assert (TypeManager.is_same(a, b), TypeManager.is_same(a, b, names=True)) == (True, False)


@pytest.mark.parametrize(
    "name",
    [
        "cases/buffer-reference-cycle",
        "cases/decoration-groups",
        "cases/spec-op-array-length",
        "cases/slang-pointer-to-scalar",
        "cases/printf-wide-arguments",
        "cases/descriptor-heap",
        "slang/linked_list",
    ],
)
def test_imported_types_are_the_same_and_come_only_once(shader, name):
    source = sample(name)
    module = shader(source.version)
    imported = [module.types.import_type(item) for item in source.types]
    assert all(map(TypeManager.is_same, source.types, imported))
    module.validate()
    before = module.to_bytes()
    assert [module.types.import_type(item) for item in sample(name).types] == imported
    assert module.to_bytes() == before


def test_an_import_brings_names_and_capabilities(module):
    source = glsl("layout(binding = 0) buffer B { dvec2 wide; } b; void main() { b.wide.x = 1; }")
    imported = module.types.import_type(source.types.find_variable("b").data_type)
    assert (imported.name, imported.member_name(0), imported.is_block) == ("B", "wide", True)
    assert module.has_capability(Capability.Float64)
    assert is_valid(module)


def test_an_import_refuses_a_buffer_block_from_1_4(shader):
    source = glsl("layout(binding = 0) buffer B { uint n; } b; void main() {}", version=(1, 0))
    with pytest.raises(EditError, match="BufferBlock"):
        shader((1, 4)).types.import_type(source.types.find_variable("b").data_type)


def test_an_import_refuses_a_spec_id_that_means_something_else(module, shader):
    other = shader().types
    module.types.create_spec_constant(module.types.get_float(32), 1.0, spec_id=3)
    with pytest.raises(EditError, match="SpecId 3"):
        module.types.import_constant(other.create_spec_constant(other.get_int(32), 1, spec_id=3))


def test_structs_nest_255_deep(module, types, shader):
    type, value = types.get_float(32), 1.5
    for _ in range(255):
        type, value = types.get_struct([type]), (value,)
    constant = types.get_constant(type, value)
    assert constant.value == types.evaluate(constant) == value
    assert types.find_constant(type, value) is constant
    assert types.size_of(types.get_with_layout(type, "std430")) == 4
    assert types.is_same(shader().types.import_constant(constant), constant)
    module.validate()


def test_an_array_that_holds_itself_is_refused_as_a_member_and_as_a_buffer():
    types = spvmod.Module().types
    array = types.create_array(types.get_float(32), 2, stride=4)
    array.element_type = array
    with pytest.raises(spvmod.MalformedModuleError, match="in terms of itself"):
        types.create_struct([array], offsets=[0])
    with pytest.raises(spvmod.MalformedModuleError, match="in terms of itself"):
        types.create_variable(spvmod.StorageClass.StorageBuffer, array)


def test_only_a_pointer_into_physical_storage_is_a_device_pointer():
    types = spvmod.Module((1, 5)).types
    word = types.get_int(32)
    assert types.get_pointer(spvmod.StorageClass.PhysicalStorageBuffer, word).is_device_pointer
    assert not (word.is_device_pointer or types.get_pointer(spvmod.StorageClass.StorageBuffer, word).is_device_pointer)
