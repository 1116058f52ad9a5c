"""The Builder: what it infers, what it adds, what it refuses, and what its code computes."""

import random
import re

import pytest
import support
from instrument.kit import after, kernel, optimized, run, storage, u32

import spvmod
from spvmod import (
    Builder,
    BuiltIn,
    Capability,
    EditError,
    ExecutionMode,
    ExecutionModel,
    Op,
    OperandError,
    StorageClass,
)
from spvmod.enums import MemoryAccess, MemoryModel, Scope


class Shader:
    """A compute shader from nothing, with a buffer `out` of uint32 and a Builder in its empty main."""

    def __init__(self, size=1, **options):
        self.module = module = spvmod.Module(**options)
        types = module.types
        block = types.create_struct(
            {"v": types.get_runtime_array(types.get_int(32), stride=4)}, offsets=[0], block=True
        )
        self.out = types.create_storage_buffer(block, set=0, binding=0, name="out")
        with Builder.new_function(module, name="main") as body:
            pass
        self.entry = module.add_entry_point(ExecutionModel.GLCompute, body.function, "main")
        module.set_execution_mode(self.entry, ExecutionMode.LocalSize, size, 1, 1)
        self.b = Builder.at_entry(self.entry)

    def at(self, index, builder=None):
        return (builder or self.b).access_chain(self.out, "v", index)

    def run(self, length=1):
        return after(run(self.module, out=u32(length)), "out")


def test_every_opcode_has_a_method_and_the_stub_lists_it():
    stub = (support.ROOT / "spvmod/edit/opcodes.pyi").read_text()
    methods = {name.replace("_", "") for name in re.findall(r"def (\w+)\(", stub) if hasattr(Builder, name)}
    missing = {opcode.name for opcode in Op if opcode.name.lower() not in methods}
    # These have methods of their own kind: constant, variable, new_function and new_block.
    assert missing == {"Constant", "Variable", "Function", "FunctionParameter", "FunctionEnd", "Label"}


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
    return {**globals(), **values, "b": b, "t": t, "m": m, "p": shader.at(0), "out": shader.out}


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


def test_functions_calls_and_early_returns():
    shader = Shader(size=4)
    word = shader.module.types.get_int(32)
    with Builder.new_function(shader.module, word, {"x": word, "limit": word}, name="capped") as f:
        x, limit = f.parameters
        with f.if_(f.u_greater_than(x, limit)):
            f.return_value(limit)
        with f.else_():
            f.return_value(f.i_mul(x, 10))
    i = shader.b.builtin(BuiltIn.LocalInvocationIndex)
    shader.b.store(shader.at(i), shader.b.call(shader.module.function("capped"), i, 2))
    assert shader.run(4) == [0, 10, 20, 2]


def test_a_value_for_a_parameter_that_glslang_made_a_pointer():
    module = kernel("a[0] = twice(1);", storage(a="uint") + "uint twice(uint v) { return v + v; }")
    store = module.function("main").instructions(Op.Store)[-1]
    store.object = Builder.before(store).call(module.function("twice"), 21)
    assert after(run(module, a=u32(1)), "a") == [42]


def test_a_branch_gives_the_value_of_the_side_that_ran():
    shader = Shader(size=3)
    b = shader.b
    i = b.builtin(BuiltIn.LocalInvocationIndex)
    with b.if_(b.i_equal(i, 0)) as outer:
        first = b.i_add(i, 5)
    with b.else_():
        with b.if_(b.i_equal(i, 1)) as inner:
            second = b.i_add(i, 10)
        rest = inner.value(second, 99)
    b.store(shader.at(i), outer.value(first, rest))
    assert shader.run(3) == [5, 11, 99]


def test_for_counts_as_range_does():
    ranges = [(3,), (0,), (2, 9, 3), (-2, 2), (3, -1, -1), (5, 0, -2), (4, 2)]
    shader = Shader()
    b = shader.b
    for at, arguments in enumerate(ranges):
        with b.for_(*arguments) as k:
            digit = b.bitcast(b.i_add(k, 3), type=b.types.get_int(32)) if k.type.is_signed else b.i_add(k, 3)
            b.store(shader.at(at), b.i_add(b.i_mul(b.load(shader.at(at)), 100), digit))
    assert shader.run(len(ranges)) == [int("0" + "".join(f"{k + 3:02}" for k in range(*item))) for item in ranges]


def test_for_counts_down_from_an_unsigned_value_without_wrapping():
    shader = Shader()
    b = shader.b
    with b.for_(b.array_length(shader.out), 0, -2):
        count = b.i_add(b.load(shader.at(0)), 1)
        b.store(shader.at(0), count)
        with b.if_(b.u_greater_than(count, 50)):
            b.break_()
    assert shader.run(5)[0] == len(range(5, 0, -2))


def test_mistakes_in_control_flow_are_named():
    shader = Shader()
    b, word = shader.b, shader.module.types.get_int(32)
    with pytest.raises(EditError, match="for_ or while_"):
        b.break_()
    with pytest.raises(EditError, match="follow an if_"), b.else_():
        pass
    with b.if_(True):
        inner = b.load(shader.at(0))
        b.return_()
        with pytest.raises(EditError, match="has ended"):
            b.i_add(1, 1)
    with pytest.raises(OperandError, match=r"branch\.value"):
        b.i_add(inner, 1)
    with pytest.raises(EditError, match="without returning"), Builder.new_function(shader.module, word) as f:
        with pytest.raises(OperandError, match="another function"):
            f.i_add(inner, 1)
    with pytest.raises(EditError, match="cut off"):
        Builder.before(inner).return_()
    shader.module.validate()
    assert len(shader.module.functions) == 1


def test_a_value_from_further_down_the_block_is_refused():
    module = kernel("a[i] = i * 3 + 1;", storage(a="uint"))
    (product,), (total,) = module.instructions(Op.IMul), module.instructions(Op.IAdd)
    with pytest.raises(OperandError, match="comes after"):
        Builder.before(product).i_add(product, 1)
    assert Builder.after(total).i_add(product, total).type is total.type


def test_a_variable_is_set_each_time_its_point_is_reached():
    shader = Shader()
    b = shader.b
    with b.for_(3) as k:
        local = b.variable(k.type, 10)
        b.store(local, b.i_add(b.load(local), k))
        b.store(shader.at(k), b.load(local))
    assert (local.storage_class, shader.run(3)) == (StorageClass.Function, [10, 11, 12])


# Random structured programs, built with the Builder and interpreted in Python.


def random_program(rng, depth=3, in_loop=False):
    program = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice(["mix", "if", "if", "else", "for", "while"] if depth else ["mix"])
        bodies = [
            random_program(rng, depth - 1, in_loop or kind in ("for", "while"))
            for _ in range({"mix": 0, "else": 2}.get(kind, 1))
        ]
        program.append((kind, rng.randint(2, 4), bodies))
    if in_loop and rng.random() < 0.3:
        program.append((rng.choice(["break", "continue"]), 0, []))
    return program


def interpret(program, state):
    for kind, number, bodies in program:
        leaving = kind if kind in ("break", "continue") else None
        if kind == "mix":
            state[0] = (state[0] * 31 + number) % 1000003
        elif kind in ("if", "else"):
            leaving = interpret([*bodies, []][state[0] % number != 0], state)
        for _ in range(number if kind in ("for", "while") else 0):
            if interpret(bodies[0], state) == "break":
                break
        if leaving:
            return leaving
    return None


def build(b, program, state):
    for kind, number, bodies in program:
        if kind == "mix":
            b.store(state, b.u_mod(b.i_add(b.i_mul(b.load(state), 31), number), 1000003))
        elif kind in ("if", "else"):
            with b.if_(b.i_equal(b.u_mod(b.load(state), number), 0)):
                build(b, bodies[0], state)
            if kind == "else":
                with b.else_():
                    build(b, bodies[1], state)
        elif kind == "for":
            with b.for_(number):
                build(b, bodies[0], state)
        elif kind == "while":
            left = b.variable(b.types.get_int(32), number)
            with b.while_(lambda left=left: b.i_not_equal(b.load(left), 0)):
                b.store(left, b.i_sub(b.load(left), 1))
                build(b, bodies[0], state)
        else:
            getattr(b, f"{kind}_")()


HOSTS = {
    "one block": lambda: (support.sample("cases/loop-header-access"), Op.INotEqual),
    "its back edge": lambda: (support.sample("cases/loop-header-access"), Op.BranchConditional),
    "header": lambda: (
        optimized(kernel("uint k = 1; while (data[k] != 0) k++;\ndata[0] = k;", storage(data="uint"))),
        Op.INotEqual,
    ),
    "continue block": lambda: (kernel("for (uint k = 0; k < 3; k++) {}", storage(data="uint")), Op.IAdd),
    "do-while": lambda: (
        kernel("uint k = 0; do { data[0] = 1; } while (++k < 3);", storage(data="uint")),
        Op.BranchConditional,
    ),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("host", HOSTS)
def test_nested_control_flow_inside_loop_headers_and_continue_blocks(host, seed):
    (module, opcode), program = HOSTS[host](), random_program(random.Random(f"{host}{seed}"))
    types = module.types
    block = types.create_struct({"v": types.get_int(32)}, offsets=[0], block=True)
    b = Builder.before(module.instructions(opcode)[0])
    build(b, program, b.access_chain(types.create_storage_buffer(block, set=1, binding=0, name="state"), "v"))
    state = [1]
    for _ in range(3):  # each host's loop goes round three times
        interpret(program, state)
    assert after(run(module, data=u32([9, 2, 3, 0]), state=u32([1])), "state") == state
