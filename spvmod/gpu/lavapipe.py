"""What is special about lavapipe: how its subgroup size is chosen, and two faults that crash valid shaders."""

from collections.abc import Sequence

from spvmod.edit.building.builder import Builder
from spvmod.enums import BuiltIn, Capability, Decoration, ExecutionModel, Op
from spvmod.ir.values import EntryPoint
from spvmod.module import Module

NAME = "llvmpipe"  # how the name of its device begins
SUBGROUP_SIZES = 4, 8, 16
# An input that differs between the lanes of a subgroup, in the stages that have no SubgroupLocalInvocationId there.
_VARYING = {
    ExecutionModel.Vertex: BuiltIn.VertexIndex,
    ExecutionModel.TessellationControl: BuiltIn.InvocationId,
    ExecutionModel.TessellationEvaluation: BuiltIn.PrimitiveId,
    ExecutionModel.Geometry: BuiltIn.PrimitiveId,
}


def subgroup_settings(size: int | None) -> dict[str, str]:
    """lavapipe has one subgroup size for each process: the number of 32-bit lanes in its vectors."""
    return {"LP_NATIVE_VECTOR_WIDTH": str(32 * size)} if size is not None and size in SUBGROUP_SIZES else {}


def is_lavapipe(device_name: str) -> bool:
    return device_name.startswith(NAME)


def avoid_crashes(module: Module, *entries: EntryPoint) -> bool:
    """Edit a module so that lavapipe survives it, without changing what it does. Returns whether it was edited."""
    return _mask_device_loads(module, entries) | _mark_size_queries(module)


def _mark_size_queries(module: Module) -> bool:
    """Mesa 26.1 cannot compile a query of a storage image that it takes to vary between lanes, unless that is marked.

    It takes an index such as `gl_GlobalInvocationID.x / 64` to vary, and CheckBounds asks every image for its size.
    """
    types = (variable.data_type for variable in module.types.variables)
    if not any(type and type.is_array and type.element_type.opcode == Op.TypeImage for type in types):
        return False
    queries = module.instructions(Op.ImageQuerySize, Op.ImageQuerySamples)
    for query in queries:
        query.image = Builder.before(query).copy_object(query.image)
        query.image.decorate(Decoration.NonUniform)
    return bool(queries)


def _mask_device_loads(module: Module, entries: Sequence[EntryPoint]) -> bool:
    """Keep lavapipe from reading through a device pointer in code that no invocation runs.

    Where a whole subgroup has the same address, Mesa 26.1 loads once, whether or not any invocation is active. So a
    null check does not protect the load behind it, and a loop over a linked list reads past the end. It does mask a
    load whose address varies, so each address gets a zero added that seems to.
    """
    if not module.has_capability(Capability.PhysicalStorageBufferAddresses):
        return False
    reads = [
        (item, "source" if item.opcode == Op.CopyMemory else "pointer")
        for item in module.instructions(Op.Load, Op.AtomicLoad, Op.CopyMemory)
    ]
    reads = [(item, name) for item, name in reads if item.get_operand(name).result_type.is_device_pointer]
    if not reads:
        return False
    wide = module.types.get_int(64, signed=False)
    zero = module.types.create_private_variable(wide)
    for entry in entries:
        start = Builder.at_entry(entry)
        varying = _VARYING.get(entry.execution_model, BuiltIn.SubgroupLocalInvocationId)
        lane = start.u_convert(start.load(module.types.get_builtin(varying, entry)), type=wide)
        start.store(zero, start.bitwise_and(start.i_mul(lane, start.i_add(lane, 1)), 1))
    for read, name in reads:
        builder, pointer = Builder.before(read), read.get_operand(name)
        address = builder.i_add(builder.convert_ptr_to_u(pointer, type=wide), builder.load(zero))
        read.set_operand(name, builder.convert_u_to_ptr(address, type=pointer.result_type))
    return True
