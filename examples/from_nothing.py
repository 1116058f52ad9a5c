"""Build a compute shader from nothing, and run it: how many Collatz steps take each number down to 1."""

import numpy

import spvmod
from spvmod import Builder, BuiltIn, ExecutionMode, ExecutionModel, runtime


def build() -> spvmod.Module:
    module = spvmod.Module(version=(1, 3))
    types = module.types
    u32 = types.get_int(32, signed=False)
    block = types.create_struct({"values": types.get_runtime_array(u32, stride=4)}, offsets=[0], block=True)
    numbers = types.create_storage_buffer(block, set=0, binding=0, name="numbers")

    with Builder.new_function(module, u32, {"start": u32}, name="steps_from") as b:
        n, steps = b.variable(u32, b.parameters[0]), b.variable(u32, 0)
        with b.while_(lambda: b.u_greater_than(b.load(n), 1)):
            now = b.load(n)
            with b.if_(b.i_equal(b.u_mod(now, 2), 0)):
                b.store(n, b.u_div(now, 2))
            with b.else_():
                b.store(n, b.i_add(b.i_mul(now, 3), 1))
            b.store(steps, b.i_add(b.load(steps), 1))
        b.return_value(b.load(steps))
    steps_from = b.function

    with Builder.new_function(module, name="main") as b:
        i = b.composite_extract(b.builtin(BuiltIn.GlobalInvocationId), 0)
        with b.if_(b.u_less_than(i, b.array_length(numbers))):
            slot = b.access_chain(numbers, "values", i)
            b.store(slot, b.call(steps_from, b.load(slot)))

    entry = module.add_entry_point(ExecutionModel.GLCompute, b.function, "main")
    module.set_execution_mode(entry, ExecutionMode.LocalSize, 64, 1, 1)
    return module


if __name__ == "__main__":
    module = build()
    module.validate()
    print(module.disassemble())
    result = runtime.dispatch(module, buffers={"numbers": numpy.array([1, 6, 7, 27], "uint32")})
    print("steps:", result.buffers["numbers"].tolist())
