"""The known faults of drivers, and edits that work round them without changing what a shader does."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.enums import BuiltIn, Capability, Decoration, ExecutionModel, Op, StorageClass
from spvmod.gpu.lavapipe import is_lavapipe
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Constant, EntryPoint, Variable
from spvmod.module import Module
from spvmod.target import DriverFault, Target

# Mesa 22.3 has two more faults, and this release has neither. Those in between are assumed to have both.
_MENDED_MESA = 26, 1
# An input that differs between the lanes of a subgroup, by stage. Ray-tracing stages have LaunchIdKHR.
_VARYING = {
    ExecutionModel.Vertex: BuiltIn.VertexIndex,
    ExecutionModel.TessellationControl: BuiltIn.InvocationId,
    ExecutionModel.TessellationEvaluation: BuiltIn.PrimitiveId,
    ExecutionModel.Geometry: BuiltIn.PrimitiveId,
    ExecutionModel.Fragment: BuiltIn.FragCoord,
    ExecutionModel.GLCompute: BuiltIn.LocalInvocationIndex,
    ExecutionModel.TaskEXT: BuiltIn.LocalInvocationIndex,
    ExecutionModel.MeshEXT: BuiltIn.LocalInvocationIndex,
}


def device_target(name: str, driver_info: str, features: Iterable[str], properties: Mapping[str, Any]) -> Target:
    """The Target for a device, with its driver's known faults. `driver_info` is VkPhysicalDeviceDriverProperties'."""
    faults, loop_cap = set(), None
    if is_lavapipe(name):
        faults = {DriverFault.UNMASKED_DEVICE_LOADS, DriverFault.VARYING_SIZE_QUERIES, DriverFault.UNIFORM_ARRAY_LENGTH}
        faults.add(DriverFault.SLOW_UNROLLING)
        release = re.match(r"Mesa (\d+)\.(\d+)", driver_info)
        if release and (int(release[1]), int(release[2])) < _MENDED_MESA:
            faults.add(DriverFault.MEMORY_BARRIERS_WAIT)
            loop_cap = 65535
    elif name.startswith("SwiftShader"):
        faults = {DriverFault.UNIFORM_ARRAY_LENGTH}
    usable = frozenset(features)
    return Target(device=name, features=usable, properties=properties, faults=frozenset(faults), loop_cap=loop_cap)


def work_around_faults(module: Module) -> None:
    """Edit a module so that the driver of its target survives it."""
    if DriverFault.UNMASKED_DEVICE_LOADS in module.target.faults:
        _mask_device_loads(module)
    if DriverFault.VARYING_SIZE_QUERIES in module.target.faults:
        _mark_size_queries(module)
    if DriverFault.MEMORY_BARRIERS_WAIT in module.target.faults:
        # The driver emits no fence for them anyway. The program's own stay, so that it behaves as it does unchecked.
        for barrier in module.instructions(Op.MemoryBarrier):
            if barrier.word_offset is None:
                barrier.erase()


def _mark_size_queries(module: Module) -> None:
    """Mesa 26.1 cannot compile a query of a storage image that it takes to vary between lanes, unless that is marked.

    It takes an index such as `gl_GlobalInvocationID.x / 64` to vary, and CheckBounds asks every image for its size.
    """
    types = (variable.data_type for variable in module.types.variables)
    if not any(type and type.is_array and type.element_type.opcode == Op.TypeImage for type in types):
        return
    queries = module.instructions(Op.ImageQuerySize, Op.ImageQuerySamples)
    for query in queries:
        query.image = Builder.before(query).copy_object(query.image)
        query.image.decorate(Decoration.NonUniform)


def _mask_device_loads(module: Module) -> None:
    """Keep lavapipe from reading through a device pointer in code that no invocation runs.

    Where a whole subgroup has the same address, Mesa 26.1 loads once, whether or not any invocation is active. So a
    null check does not protect the load behind it, and a loop over a linked list reads past the end. It does mask a
    load whose address varies, so each address gets a zero added that seems to.
    """
    if not module.has_capability(Capability.PhysicalStorageBufferAddresses):
        return
    reads = [
        (item, "source" if item.opcode == Op.CopyMemory else "pointer")
        for item in module.instructions(Op.Load, Op.AtomicLoad, Op.CopyMemory)
    ]
    reads = [(item, name) for item, name in reads if item.get_operand(name).result_type.is_device_pointer]
    always_run = {entry.function.entry_block for entry in module.entry_points}
    reads = [(x, name) for x, name in reads if x.block not in always_run and not _is_safe_to_read(x.get_operand(name))]
    if not reads:
        return
    wide = module.types.get_int(64, signed=False)
    zero = module.types.create_private_variable(wide)
    for entry in module.entry_points:
        start = Builder.at_entry(entry)
        lane = start.u_convert(_varying_number(start, entry), type=wide)
        start.store(zero, start.bitwise_and(start.i_mul(lane, start.i_add(lane, 1)), 1))
    for read, name in reads:
        builder, pointer = Builder.before(read), read.get_operand(name)
        address = builder.i_add(builder.convert_ptr_to_u(pointer, type=wide), builder.load(zero))
        read.set_operand(name, builder.convert_u_to_ptr(address, type=pointer.result_type))


def _varying_number(builder: Builder, entry: EntryPoint) -> Instruction:
    module, builtin = builder.module, _VARYING.get(entry.execution_model, BuiltIn.LaunchIdKHR)
    has_subgroups = module.version >= (1, 3) or module.target.has("VK_EXT_shader_subgroup_ballot")
    if builtin == BuiltIn.LocalInvocationIndex and has_subgroups:  # the index is a constant where the local size is 1
        builtin = BuiltIn.SubgroupLocalInvocationId
    value = builder.load(module.types.get_builtin(builtin, entry))
    value = builder.composite_extract(value, 0) if value.result_type.is_vector else value
    return builder.convert_f_to_u(value) if value.result_type.is_float else value


def _is_safe_to_read(pointer: Instruction) -> bool:
    """Whether added code computes the address from what the host gave alone, so that it is valid in every lane."""
    pending, seen = [pointer], {pointer}
    while pending:
        item = pending.pop()
        if isinstance(item, Variable):
            is_symbol = (item.name or "").startswith("spvmod.") and item.name != "spvmod.invocation"
            if not is_symbol and item.storage_class != StorageClass.PushConstant:
                return False
        elif not isinstance(item, Constant):
            if item.word_offset is not None or item.opcode in (Op.Phi, Op.FunctionParameter, Op.FunctionCall):
                return False
            operands = {other for other in item.references if other.type is not None} - seen
            pending += operands
            seen |= operands
    return True
