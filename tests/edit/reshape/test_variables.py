"""Moving and replacing variables, judged by what the kernel then computes."""

import numpy
import pytest
import support
from edit.reshape.kit import built, debug, each_build, local, results

import spvmod
from spvmod import Decoration, EditError, Op, StorageClass

THROUGH_CALLS = """
layout(binding = 0) buffer B { float v[]; };
void add(inout float a[2], int at) { a[at] += 0.75; }
void twice(inout float a[2]) { add(a, 1); add(a, 1); }
void main() {
    float mine[2] = {1.0, 2.0}, other[2] = {1.0, 2.0};
    twice(mine);
    twice(other);
    v[0] = mine[1]; v[1] = other[1];
}"""
CHOSEN = """
; Version: 1.3
OpCapability Shader
OpCapability VariablePointers
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %a "a"
OpName %b "b"
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 0
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%true = OpConstantTrue %bool
%float = OpTypeFloat 32
%value = OpConstant %float 2.5
%block = OpTypeStruct %float
%block_pointer = OpTypePointer StorageBuffer %block
%shared = OpTypePointer Workgroup %float
%null = OpConstantNull %shared
%out = OpVariable %block_pointer StorageBuffer
%a = OpVariable %shared Workgroup
%b = OpVariable %shared Workgroup
%main = OpFunction %void None %fn
%entry = OpLabel
%picked = OpSelect %shared %true %a %null
OpSelectionMerge %merge None
OpBranchConditional %true %then %merge
%then = OpLabel
OpBranch %merge
%merge = OpLabel
%chosen = OpPhi %shared %picked %then %b %entry
OpStore %chosen %value
%loaded = OpLoad %float %a
%whole = OpCompositeConstruct %block %loaded
OpStore %out %whole
OpReturn
OpFunctionEnd
"""


def passed_variable(module, which=0):
    """glslang copies an argument into a variable of its own, and passes that."""
    return module.function("main").instructions(Op.FunctionCall)[which].arguments[0]


@each_build
def test_parameters_follow_and_a_function_with_other_callers_is_cloned(build):
    module = built(THROUGH_CALLS, build)
    types, variable = module.types, passed_variable(module)
    variable_id = variable.id
    spvmod.retype_variable(variable, types.get_array(types.get_int(32, signed=True), 2))
    assert (variable.id, variable.data_type.spelling, len(module.functions)) == (variable_id, "int32[2]", 4)
    assert results(module, 2) == [2, 3.5]  # only the first array loses the fraction at each store


@each_build
def test_a_hook_converts_at_loads_and_stores(build):
    module = built(THROUGH_CALLS, build)
    types = module.types

    def fixed_point(b, value, type):
        if type.is_scalar:
            return b.convert_f_to_u(b.f_mul(value, 256)) if type.is_int else b.f_div(b.convert_u_to_f(value), 256)

    both = [passed_variable(module, 0), passed_variable(module, 1), local(module, "mine")]
    spvmod.retype_variable(both, types.get_array(types.get_int(32), 2), convert=fixed_point)
    assert (results(module, 2), len(module.functions)) == ([3.5, 3.5], 3)
    for declaration in [item for item in debug(module, "DebugDeclare") if item.get_operand("variable") in both]:
        element = declaration.get_operand("local_variable").get_operand("type").get_operand("base_type")
        assert element.get_operand("name").string == "uint32"


@each_build
@pytest.mark.parametrize("storage_class", [StorageClass.Private, StorageClass.Workgroup])
def test_a_local_becomes_global_and_local_again(build, storage_class):
    module = built(THROUGH_CALLS, build)
    variables = [passed_variable(module), local(module, "mine")]
    spvmod.retype_variable(variables, storage_class=storage_class)
    assert module.types.find_variable("mine").storage_class == storage_class
    assert results(module, 2) == [3.5, 3.5]
    spvmod.retype_variable(variables, storage_class=StorageClass.Function)
    assert module.types.find_variable("mine") is None
    assert results(module, 2) == [3.5, 3.5]


@each_build
def test_a_passed_variable_moves_to_a_buffer_which_no_call_may_pass(build):
    source = "layout(binding = 0) buffer B { float v[]; }; struct S { float a; vec3 b; };\n"
    module = built(
        source + "void set(out S s) { s.b.y = 4; s.a = 1; } void main() { S s; set(s); v[0] = s.b.y; }", build
    )
    variable = passed_variable(module)
    spvmod.retype_variable(variable, storage_class=StorageClass.StorageBuffer)
    variable.slot = 0, 1
    assert module.function("set").parameters == ()
    assert [member.offset for member in spvmod.reflect(module).binding((0, 1)).layout.members] == [0, 16]
    assert results(module, 1, buffers={(0, 1): numpy.zeros(8, "float32")}) == [4]


def test_phis_and_selects_follow():
    module = spvmod.load(CHOSEN)
    types, before = module.types, module.to_bytes()
    a, b, u32 = types.find_variable("a"), types.find_variable("b"), types.get_int(32)
    before = module.to_bytes()
    with pytest.raises(EditError, match="can also choose"):
        spvmod.retype_variable(a, u32)
    with pytest.raises(EditError, match="chosen at run time"):
        spvmod.retype_variable([a, b], storage_class=StorageClass.Private)
    assert module.to_bytes() == before
    spvmod.retype_variable([a, b], u32)
    module.validate()
    assert [item.type.pointee for item in module.instructions(Op.Select, Op.Phi)] == [u32, u32]


NUMBERS = {"bool": 1, "int": -3, "uint": 3, "float": -2.5}


@pytest.mark.parametrize(
    ("name", "spelling", "expected"),
    [
        *[("bool", "uint32", 1), ("bool", "float32", 1), ("int", "int64", -3), ("int", "bool", 1)],
        *[("int", "float32", -3), ("uint", "int16", 3), ("float", "int32", -2), ("float", "float16", -2.5)],
    ],
)
def test_numbers_convert_as_constructors_do(name, spelling, expected):
    body = "".join(
        f"{type} {type}_ = {type}({value}); v[{at}] = float({type}_);"
        for at, (type, value) in enumerate(NUMBERS.items())
    )
    module = built(f"layout(binding = 0) buffer B {{ float v[]; }}; void main() {{ {body} }}", "plain")
    types = module.types
    known = [types.get_bool(), types.get_int(32), *(types.get_int(width, signed=True) for width in (16, 32, 64))]
    known += [types.get_float(16), types.get_float(32)]
    spvmod.retype_variable(local(module, f"{name}_"), next(type for type in known if type.spelling == spelling))
    assert results(module, 4)[list(NUMBERS).index(name)] == expected


def test_an_initializer_is_converted():
    module = built("layout(binding = 0) buffer B { float v[]; }; vec2 p; void main() { v[0] = p.y; }")
    types, variable = module.types, module.types.find_variable("p")
    variable.initializer = types.get_constant(variable.data_type, (1.5, -2.5))
    spvmod.retype_variable(variable, types.get_vector(types.get_int(32, signed=True), 2))
    assert variable.initializer.value == (1, -2)
    assert results(module, 1) == [-2]


def test_an_old_style_storage_buffer_moves_to_its_own_class():
    module = built("layout(binding = 0) buffer B { float v[]; }; void main() { v[0] = v.length(); }", "plain")
    (variable,) = module.types.variables
    spvmod.retype_variable(variable, storage_class=StorageClass.StorageBuffer)
    assert variable.resource_type.has_decoration(Decoration.Block)
    assert (variable.slot, results(module, 3)) == ((0, 0), [3, 0, 0])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("B", {"storage_class": StorageClass.Uniform}, "writes to it"),
        ("count", {"storage_class": StorageClass.Private}, "does not work in that storage class"),
        ("count", {"storage_class": StorageClass.StorageBuffer}, "has to hold a struct"),
        ("count", {"type": "float32"}, "needs a pointer to uint32"),
        ("p", {"type": "float32"}, "does not fit the new type"),
        ("q", {"type": "float32"}, "shapes differ"),
    ],
)
def test_what_cannot_follow_is_refused_before_any_change(name, options, message):
    source = "layout(binding = 0) buffer B { float v; }; shared uint count; vec2 p, q;\n"
    module = built(source + "void main() { v = p.x + length(q) + atomicAdd(count, 1); }")
    before = module.to_bytes()
    options = {key: module.types.get_float(32) if key == "type" else value for key, value in options.items()}
    with pytest.raises(EditError, match=message):
        spvmod.retype_variable(module.types.find_variable(name), **options)
    assert module.to_bytes() == before


@each_build
def test_hooks_replace_every_access_through_calls(build):
    module = built(THROUGH_CALLS, build)
    types, old = module.types, passed_variable(module)
    spvmod.retype_variable(old, storage_class=StorageClass.Private)
    buffer, seen = types.find_variable("B"), []

    def element(b, indexes):
        return b.access_chain(buffer, 0, b.i_add(indexes[0], 2))

    def load(b, indexes):
        seen.append(len(indexes))
        if indexes:
            return b.load(element(b, indexes))
        return b.composite_construct(*[b.load(element(b, [at])) for at in (0, 1)], type=old.data_type)

    def store(b, indexes, value):
        for at in () if indexes else (0, 1):
            b.store(element(b, [at]), b.composite_extract(value, at))
        if indexes:
            b.store(element(b, indexes), value)

    before = module.to_bytes()
    with pytest.raises(EditError, match="needs a `store` hook"):
        spvmod.replace_variable(old, load=load)
    assert module.to_bytes() == before
    spvmod.replace_variable(old, load=load, store=store)
    assert old.is_erased and seen
    assert results(module, 4) == [3.5, 3.5, 1, 3.5]


def test_a_pointer_hook_serves_atomics_and_converts():
    source = (
        "layout(binding = 0) buffer B { uint n; uint m; }; shared uint count; float f; layout(local_size_x = 8) in;"
    )
    module = built(source + "void main() { atomicAdd(count, 2); f = 7.5; }")
    types = module.types
    for member, name in enumerate(["count", "f"]):
        buffer = types.find_variable("B")
        spvmod.replace_variable(types.find_variable(name), pointer=lambda b, _: b.access_chain(buffer, member))  # noqa: B023
    assert results(module, 2, "uint32") == [16, 7]


def test_get_with_layout_keeps_block_and_qualifiers():
    module = support.glsl(
        "layout(binding = 0) readonly buffer B { float a[2]; float b; } x[2]; void main() { x[0].b; }"
    )
    array = module.types.get_with_layout(module.types.find_variable("x").data_type, "std140")
    block = array.element_type
    assert (array.array_stride, block.is_block, block.get_decoration(Decoration.Offset, member=1)) == (None, True, 32)
    assert block.has_decoration(Decoration.NonWritable, member=1)


def behind_an_address(module, **hooks):
    """Replace the buffer `data` by a device pointer in the push constants."""
    types, old = module.types, module.types.find_variable("data")
    address = types.get_pointer(StorageClass.PhysicalStorageBuffer, old.data_type)
    block = types.create_struct({"p": address}, layout="std430", block=True)
    push = types.create_variable(StorageClass.PushConstant, block)
    spvmod.replace_variable(old, pointer=lambda b, at: b.access_chain(b.load(b.access_chain(push, 0)), *at), **hooks)
    return module


@each_build
def test_accesses_through_a_device_pointer_state_their_alignment(build):
    source = """layout(binding = 0) buffer B { float v[]; };
    layout(binding = 1) buffer Data { uint n; double wide; vec2 pairs[]; } data;
    void main() { data.pairs[0] += 1; data.wide = 3;
        v[0] = data.pairs[0].y + atomicAdd(data.n, 1) + float(data.wide); }"""
    module = behind_an_address(built(source, build))
    accesses = [item for item in module.instructions(Op.Load, Op.Store) if item.pointer.type.is_device_pointer]
    assert [item.aligned for item in accesses] == [4, 4, 8, 4, 8]
    assert results(module, 1, push={"p": numpy.zeros(8, "float32")}) == [4]


def test_a_cooperative_matrix_behind_a_device_pointer_states_its_alignment():
    source = """#extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(local_size_x = 32) in; layout(binding = 0) buffer Data { float v[]; } data;
    void main() {
        coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
        coopMatLoad(m, data.v, 0, 8, 0); coopMatStore(m, data.v, 64, 8, 0);
    }"""
    module = behind_an_address(support.glsl(source, version=(1, 6)))
    module.validate()
    accesses = module.instructions(Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixStoreKHR)
    assert [item.aligned for item in accesses] == [4, 4]


def test_a_device_pointer_has_no_length():
    source = """layout(binding = 0) buffer B { float v[]; }; layout(binding = 1) buffer Data { float all[]; } data;
    void main() { data.all[0] = 2; v[0] = data.all.length() + data.all[0]; }"""
    with pytest.raises(EditError, match=r"length of an array.*`length` hook"):
        behind_an_address(module := built(source))
    given = {"push": {"p": numpy.zeros(1, "float32")}}
    assert results(module, 1, buffers={"data": numpy.zeros(5, "float32")}, **given) == [7]
    b = spvmod.Builder.at_entry(module.entry_point())
    with pytest.raises(spvmod.OperandError, match="device pointer has no length"):
        b.array_length(b.load(b.access_chain(module.types.find_push_constant(), 0)))
    assert results(behind_an_address(built(source), length=lambda b, _: 10), 1, **given) == [12]


def test_a_length_follows_to_another_buffer():
    source = """layout(binding = 0) buffer B { float first; float v[]; }; layout(binding = 1) buffer D { float all[]; };
    void main() { first = all.length(); }"""
    module = built(source)
    spvmod.replace_variable(module.types.find_variable("D"), pointer=lambda b, _: module.types.find_variable("B"))
    assert results(module, 4) == [3, 0, 0, 0]


def test_a_coherent_buffer_stays_coherent():
    module = built("layout(binding = 0) buffer Data { float v[]; } data; void main() { data.v[0] += 1; }")
    module.types.find_variable("data").decorate(Decoration.Coherent)  # as DXC writes `globallycoherent`
    (store,) = behind_an_address(module).instructions(Op.Store)
    module.validate()
    assert spvmod.trace_pointer(store.pointer).steps[0].container.has_decoration(Decoration.Coherent, member=0)


@pytest.mark.parametrize(
    ("code", "target", "message"),
    [
        ("count = 1;", "U", "read-only"),
        ("count = 1;", "P", "read-only"),
        ("atomicAdd(count, 1);", "own", "does not work in the storage class Private"),
    ],
)
def test_a_pointer_that_does_not_allow_the_access_is_refused(code, target, message):
    source = "shared uint count; struct S { uint n; } own; layout(binding = 0) uniform U { uint u; };"
    module = built(source + f"layout(push_constant) uniform P {{ uint p; }}; void main() {{ own.n = u + p; {code} }}")
    old, new = map(module.types.find_variable, ("count", target))
    with pytest.raises(EditError, match=message):
        spvmod.replace_variable(old, pointer=lambda b, _: b.access_chain(new, 0))
    module.validate()


def test_private_memory_loses_the_flags_of_the_vulkan_memory_model():
    source = """#pragma use_vulkan_memory_model
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 0) buffer B { float v[]; }; shared float common_; float own;
    void main() { own = 1; common_ = 2; v[0] = common_; }"""
    module = built(source)
    spvmod.replace_variable(module.types.find_variable("common_"), pointer=lambda *_: module.types.find_variable("own"))
    assert results(module, 1) == [2]


def test_a_replaced_load_can_be_the_index_of_another():
    source = "layout(binding = 0) buffer B { float v[]; }; layout(binding = 1) buffer T { uint next[]; };"
    module = built(source + "void main() { v[0] = next[next[next[2]]]; }")
    spvmod.replace_variable(module.types.find_variable("T"), load=lambda b, at: b.i_mul(b.constant(3), at[1]))
    assert results(module, 1) == [54]


@each_build
def test_a_load_hook_may_give_the_whole_and_use_the_variable(build):
    source = """layout(binding = 0) buffer B { float v[]; }; layout(binding = 1) uniform U { mat2 m[2]; };
    void main() { uint one = gl_NumWorkGroups.y; v[0] = gl_WorkGroupID.z; v[1] = gl_WorkGroupID[one];
        v[2] = m[one][1][one]; }"""
    module = built(source, build)
    group, block = module.types.find_builtin(spvmod.BuiltIn.WorkgroupId), module.types.find_variable("U")
    spvmod.replace_variable(group, load=lambda b, _: b.i_add(b.load(group), (1, 2, 3)))
    table = module.types.get_constant(block.data_type.part(0), numpy.arange(8.0).reshape(2, 2, 2).tolist())
    spvmod.replace_variable(block, load=lambda *_: table)
    assert block.is_erased and not group.is_erased
    assert results(module, 3) == [3, 2, 7]


def test_a_replaced_counter_takes_its_tie_to_the_buffer_along():
    source = "layout(binding = 0) buffer B { float v[]; }; layout(binding = 1) buffer C { uint n; };"
    module = built(source + "void main() { v[n] = 1; }")
    buffer, counter = map(module.types.find_variable, "BC")
    buffer.decorate(Decoration.CounterBuffer, counter)  # as DXC's -fspv-reflect writes it
    spvmod.replace_variable(counter, load=lambda *_: 1)
    assert counter.is_erased and results(module, 2) == [0, 1]
