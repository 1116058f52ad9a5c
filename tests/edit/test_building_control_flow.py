"""Functions, branches and loops that the Builder makes, by what they compute."""

import random

import pytest
import support
from edit.empty_shader import Shader
from instrument.kit import after, kernel, optimized, run, storage, u32

from spvmod import (
    Builder,
    BuiltIn,
    EditError,
    Op,
    OperandError,
    StorageClass,
)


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
    with pytest.raises(OperandError, match="another function"), Builder.new_function(shader.module) as f:
        f.i_add(inner, 1)
    with pytest.raises(EditError, match="without returning"), Builder.new_function(shader.module, word):
        pass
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
