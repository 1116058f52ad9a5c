"""Getting round a fault of lavapipe that crashes valid shaders."""

from spvmod.edit.builder import Builder
from spvmod.enums import BuiltIn, Op
from spvmod.ir.values import EntryPoint
from spvmod.module import Module
from spvmod.runtime.protocol import Description


def is_lavapipe(device: Description) -> bool:
    return device.name.startswith("llvmpipe")


def mask_device_loads(module: Module, entry: EntryPoint) -> None:
    """Keep lavapipe from reading through a device pointer in code that no invocation runs.

    Where a whole subgroup has the same address, Mesa 26.1 loads once, whether or not any invocation is active. So a
    null check does not protect the load behind it, and a loop over a linked list reads past the end. It does mask a
    load whose address varies, so each address gets a zero added that seems to.
    """
    reads = [
        (item, "pointer" if item.opcode == Op.Load else "source")
        for item in module.instructions(Op.Load, Op.CopyMemory)
    ]
    reads = [(item, name) for item, name in reads if item.get_operand(name).result_type.is_device_pointer]
    if not reads:
        return
    wide = module.types.get_int(64, signed=False)
    zero = module.types.create_private_variable(wide)
    start = Builder.at_entry(entry)
    lane = start.u_convert(start.load(module.types.get_builtin(BuiltIn.SubgroupLocalInvocationId, entry)), type=wide)
    start.store(zero, start.bitwise_and(start.i_mul(lane, start.i_add(lane, 1)), 1))
    for read, name in reads:
        builder, pointer = Builder.before(read), read.get_operand(name)
        address = builder.i_add(builder.convert_ptr_to_u(pointer, type=wide), builder.load(zero))
        read.set_operand(name, builder.convert_u_to_ptr(address, type=pointer.result_type))
