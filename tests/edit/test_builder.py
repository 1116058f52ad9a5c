"""The Builder: what it infers, what it adds, what it refuses, and where its code goes."""

import pydoc
import re

import pytest
import support
from edit.empty_shader import Shader
from instrument.kit import after, kernel, run, storage, u32

import spvmod
from spvmod import (
    Builder,
    BuiltIn,
    Capability,
    EditError,
    Op,
)
from spvmod.enums import MemoryAccess, MemoryModel, Scope


def test_every_opcode_has_a_method_and_the_stub_lists_it():
    stub = (support.ROOT / "spvmod/edit/building/opcodes.pyi").read_text()
    methods = {name.replace("_", "") for name in re.findall(r"def (\w+)\(", stub) if hasattr(Builder, name)}
    missing = {opcode.name for opcode in Op if opcode.name.lower() not in methods}
    # These have methods of their own kind: constant, variable, new_function and new_block.
    assert missing == {"Constant", "Variable", "Function", "FunctionParameter", "FunctionEnd", "Label"}


def test_help_shows_the_operands_of_a_method():
    builder = Builder.at_entry(support.sample("kernels/saxpy").function("main"))
    assert "i_add(self, operand_1, operand_2, *, type=None)" in pydoc.plaintext.document(Builder)
    assert "store(pointer, object, memory_access=None)" in pydoc.plaintext.document(builder.store)
    assert "f_clamp(x, min_val, max_val, *, type=None)" in pydoc.plaintext.document(builder.glsl.f_clamp)
    assert "(...)" not in pydoc.plaintext.document(type(builder.glsl))


def test_dir_lists_only_an_instructions_own_operands():
    module = support.sample("kernels/saxpy")
    names = set(dir(module.instructions(Op.Store)[0]))
    assert {"pointer", "object", "memory_access", "erase", "uses"} <= names
    assert not {"callee", "operand_1", "pointee"} & names
    assert len([name for name in names if not name.startswith("_")]) < 40
    one = module.types.get_constant(module.types.get_float(32), 1.0)
    assert "min_val" in dir(Builder.at_entry(module.function("main")).glsl.f_clamp(one, one, one))


INFERRED = {
    "b.i_add(s, 1)": "int32",
    "b.i_add(1, u)": "uint32",
    "b.i_add(u, s)": "uint32",
    "b.i_mul(2, -3)": "int32",
    "b.f_mul(v, 2)": "float32x3",
    "b.f_add(v, (1, 2, 3))": "float32x3",
    "b.f_add(1, 2)": "float32",
    "b.f_sub(d, 0.1)": "float64",
    "b.f_ord_less_than(v, 0)": "boolx3",
    "b.any(b.is_nan(v))": "bool",
    "b.select(True, v, 0)": "float32x3",
    "b.select(b.i_equal(u, 0), 1.5, 2)": "float32",
    "b.select(b.i_equal(u, 0), 1, -1)": "int32",
    "b.select(b.is_nan(v), 0.0, 1.0)": "float32x3",
    "b.convert_u_to_f(u)": "float32",
    "b.convert_f_to_s(v)": "int32x3",
    "b.f_convert(d)": "float32",
    "b.u_convert(u, type=t.get_int(8))": "uint8",
    "b.shift_left_logical(s, 3)": "int32",
    "b.bit_field_u_extract(u, 4, 8)": "uint32",
    "b.dot(v, v)": "float32",
    "b.vector_times_scalar(v, 2)": "float32x3",
    "b.matrix_times_vector(m, (1, 2))": "float32x3",
    "b.vector_times_matrix(v, m)": "float32x2",
    "b.composite_extract(b.transpose(m), 2)": "float32x2",
    "b.composite_extract(b.matrix_times_matrix(m, b.transpose(m)), 2)": "float32x3",
    "b.composite_extract(b.outer_product(v, v), 0, 1)": "float32",
    "b.composite_construct(v, 1)": "float32x4",
    "b.composite_construct(1, 2.5)": "float32x2",
    "b.composite_insert(1, v, 2)": "float32x3",
    "b.vector_shuffle(v, v, 0, 4)": "float32x2",
    "b.vector_extract_dynamic(v, u)": "float32",
    "b.load(p)": "uint32",
    "b.atomic_i_add(p, value=1)": "uint32",
    "b.atomic_compare_exchange(p, value=1, comparator=0)": "uint32",
    "b.array_length(out)": "uint32",
    "b.group_non_uniform_elect(Scope.Subgroup)": "bool",
    "b.group_non_uniform_f_add(Scope.Subgroup, spvmod.enums.GroupOperation.Reduce, f)": "float32",
    "b.glsl.f_clamp(v, 0, 1)": "float32x3",
    "b.glsl.length(v)": "float32",
    "b.glsl.s_max(s, -1)": "int32",
    "b.glsl.ldexp(v, 2)": "float32x3",
    "b.glsl.unpack_half2x16(u)": "float32x2",
    "b.glsl.pack_half2x16((1, 2))": "uint32",
    "b.emit(Op.Not, u)": "uint32",
}


def names(shader):
    b, t = shader.b, shader.module.types
    v = b.constant((1.0, 2.0, 3.0))
    values = {
        "u": b.constant(1),
        "s": b.constant(-1),
        "f": b.constant(1.0),
        "d": b.constant(1, t.get_float(64)),
        "v": v,
    }
    m = b.composite_construct(v, v, type=t.get_matrix(v.type, 2))
    return {**globals(), "spvmod": spvmod, **values, "b": b, "t": t, "m": m, "p": shader.at(0), "out": shader.out}


@pytest.mark.parametrize("code", INFERRED)
def test_result_types_are_inferred(code):
    shader = Shader()
    assert eval(code, names(shader)).type.spelling == INFERRED[code]
    shader.module.validate()


WRONG = {
    "b.i_add(u, f)": "`operand_2` has to be uint32.*float32",
    "b.f_add(u, u)": "floating-point",
    "b.f_add(v, f)": "float32x3",
    "b.i_add(u, 1.5)": "1.5",
    "b.i_add(u, 1 << 40)": "operand_2",
    "b.i_add(p, 1)": "load it first",
    "b.i_add(u)": "`operand_2` is missing",
    "b.i_add(u, u, u)": "3 operands",
    "b.i_add(u, right=u)": "`right` is unknown",
    "b.i_add(u, 'one')": "one",
    "b.i_add(u, t.get_int(32))": "takes a value",
    "b.i_add(u, u, type=t.get_float(32))": "float32",
    "b.u_div(s, 2)": "unsigned",
    "b.load(u)": "has to be a pointer",
    "b.store(p, f)": "uint32",
    "b.store(b.builtin(BuiltIn.LocalInvocationIndex).pointer, 1)": "cannot be written",
    "b.access_chain(out, 'w')": "'w'",
    "b.access_chain(out, 3)": "3",
    "b.access_chain(out, 0, f)": "integer",
    "b.composite_extract(v, 3)": "no part 3",
    "b.composite_extract(v, u)": "composite_extract",
    "b.vector_shuffle(v, v, 0, 6)": "6",
    "b.bitcast(u)": "type=",
    "b.bitcast(d, type=t.get_int(32))": "size",
    "b.select(u, 1, 2)": "boolean",
    "b.select(b.is_nan(v), u, u)": "select",
    "b.matrix_times_matrix(m, m)": "multiplied",
    "b.glsl.sqrt(u)": "glsl.sqrt",
    "b.glsl.cross(f, f)": "cross",
    "b.glsl.determinant(m)": "determinant",
    "b.atomic_i_add(p, Scope.QueueFamily, 0, 1)": "Vulkan memory model",
    "b.call(b.function)": "recursively",
    "b.kill()": "Fragment",
    "b.return_value(u)": "returns void",
    "b.i_add(u, Shader().b.constant(1))": "module",
}


@pytest.mark.parametrize("code", WRONG)
def test_wrong_operands_fail_at_the_call_and_leave_the_module_valid(code):
    shader = Shader()
    with pytest.raises(spvmod.SpvmodError, match=WRONG[code]):
        eval(code, names(shader))
    shader.module.validate()


def test_capabilities_extensions_imports_and_interface_entries_are_added():
    shader = Shader(version=(1, 4))
    b, module = shader.b, shader.module
    private = module.types.create_private_variable(module.types.get_int(64))
    with Builder.new_function(module, name="helper") as helper:
        helper.store(private, helper.glsl.u_max(helper.load(private), 1))
    b.call(helper.function)
    b.store(shader.at(0), b.builtin(BuiltIn.SubgroupSize))
    b.read_clock_khr(Scope.Subgroup, type=module.types.get_int(64))
    module.validate()
    assert {Capability.Int64, Capability.GroupNonUniform, Capability.ShaderClockKHR} <= set(module.capabilities)
    assert (module.extensions, module.version) == (("SPV_KHR_shader_clock",), (1, 4))
    assert {private, shader.out} < set(shader.entry.interface)


def test_accesses_through_physical_pointers_get_aligned():
    declarations = "layout(buffer_reference) buffer R { double d; uint u; }; layout(push_constant) uniform P { R r; };"
    module = kernel("r.u = 1;", declarations)
    store = module.instructions(Op.Store)[-1]
    b = Builder.after(store)
    load = b.load(b.access_chain(store.pointer.base, "d"))
    written = b.store(store.pointer, b.convert_f_to_u(load))
    assert [(item.memory_access, item.get_parameters("memory_access")) for item in (load, written)] == [
        (MemoryAccess.Aligned, (8,)),
        (MemoryAccess.Aligned, (4,)),
    ]
    assert run(module, push={"r": {"d": 7.5}}).buffers["r"]["u"] == 7
    assert MemoryAccess.Aligned in b.load(store.pointer, MemoryAccess.Volatile).memory_access
    module.validate()


def test_device_scope_under_the_vulkan_memory_model_gets_its_capability_only_when_asked_for():
    shader = Shader(size=5, version=(1, 5), memory_model=MemoryModel.Vulkan)
    assert shader.b.atomic_i_add(shader.at(0), value=1).memory.value == Scope.QueueFamily
    assert not shader.module.has_capability(Capability.VulkanMemoryModelDeviceScope)
    shader.b.atomic_i_add(shader.at(0), Scope.Device, 0, 10)
    assert shader.module.has_capability(Capability.VulkanMemoryModelDeviceScope)
    assert shader.run() == [55]


def test_a_function_that_serves_several_stages_cannot_read_a_built_in():
    module = support.sample("cases/mixed-stage-shared-function")
    with pytest.raises(EditError, match="Vertex, Fragment"):
        Builder.at_entry(module.function("fetch")).builtin(BuiltIn.FragCoord)
    variable = Builder.at_entry(module.entry_point("fs")).builtin(BuiltIn.FragCoord).pointer
    assert [entry.name for entry in module.entry_points if variable in entry.interface] == ["fs"]
    module.validate()


def test_a_signed_built_in_is_reused_as_it_is():
    module = support.glsl("void main() { gl_Position = vec4(gl_VertexIndex); }", "vert")
    variables = module.types.variables
    index = Builder.at_entry(module.entry_point()).builtin(BuiltIn.VertexIndex)
    assert (index.type.spelling, module.types.variables) == ("int32", variables)


def test_insertion_points():
    module = kernel("a[0] = 5;\nif (i == 0) return;\na[1] = 6;", storage(a="uint"), size=2)
    buffer, main, store = (
        module.types.find_variable(binding=0),
        module.function("main"),
        module.instructions(Op.Store)[-1],
    )

    def mark(builder, slot):
        builder.atomic_i_add(
            builder.access_chain(buffer, 0, slot),
            value=builder.i_add(builder.load(builder.access_chain(buffer, 0, 1)), 1),
        )

    mark(Builder.at_entry(main), 2)
    mark(Builder.before(store), 3)
    mark(Builder.after(store), 4)
    for builder in Builder.at_exits(main):
        builder.atomic_i_add(builder.access_chain(buffer, 0, 5), value=1)
    assert after(run(module, a=u32(6)), "a") == [5, 6, 2, 1, 7, 2]


def test_exits_that_abandon_the_invocation():
    module = support.glsl("void main() { if (gl_FragCoord.x > 1) discard; }", "frag")
    assert [len(Builder.at_exits(module.entry_point(), abandoning=flag)) for flag in (False, True)] == [1, 2]
