"""Sizes and shapes that a driver takes on trust, so that one too many would crash it or go unnoticed."""

import math
from contextlib import suppress

import attrs

from spvmod.enums import Op
from spvmod.errors import DeviceError, LayoutError, UsageError
from spvmod.module import Module
from spvmod.reflection.stages import Stage
from spvmod.runtime.packing import Buffer
from spvmod.runtime.protocol import Description, Descriptors
from spvmod.runtime.session import Session
from spvmod.runtime.shaders import VULKAN
from spvmod.text import listing, plain
from spvmod.types.evaluate import Evaluator

# By VkComponentTypeKHR. Signedness is left out, since the operations decide it and not the type.
_COMPONENTS = dict(enumerate(["float16", "float32", "float64", *["int8", "int16", "int32", "int64"] * 2]))
_COMPONENTS |= {1000141000: "bfloat16", 1000491002: "float8e4m3", 1000491003: "float8e5m2"}
_USES = ("A", "B", "accumulator")


def check_sizes(module: Module, stage: Stage, evaluator: Evaluator) -> None:
    """spirv-val does not see what specialization makes of a module."""
    if min(stage.local_size or (1,)) < 1:
        raise UsageError(f"the local size is {stage.local_size}, and must be at least 1 in each dimension")
    for array in module.instructions(Op.TypeArray):
        with suppress(LayoutError):  # a length that only the driver knows
            if (length := evaluator.value(array.length)) < 1:
                raise UsageError(
                    f"with these specialization constants, {plain(array.spelling)} has a length of {length}"
                )


def check_block_layout(module: Module, session: Session) -> None:
    """The module has been judged by the loosest rules, which are a feature."""
    if "scalarBlockLayout" not in session.features:
        is_standard = "uniformBufferStandardLayout" in session.features
        module.validate(attrs.evolve(VULKAN, block_layout="std430" if is_standard else "relaxed"))


def check_matrices(module: Module, evaluator: Evaluator, session: Session) -> None:
    """Each cooperative matrix type has to be among those that the device lists."""
    types = module.instructions(Op.TypeCooperativeMatrixKHR)
    if not types or "cooperativeMatrixFlexibleDimensions" in session.features:
        return
    offered = {
        (_USES[use], _COMPONENTS.get(component, ""), rows, columns, scope): None
        for use, component, rows, columns, scope in session.call("listing cooperative matrices", "matrices")
    }
    for type in types:
        use, *shape = (evaluator.integer(type.get_operand(name)) for name in ("use", "rows", "columns", "scope"))
        wanted = (_USES[min(use, 2)], type.component_type.spelling.removeprefix("u"), *shape)
        if wanted not in offered:
            others = listing(f"{item[1]} {item[2]}x{item[3]}" for item in offered if item[0] == wanted[0])
            raise DeviceError(
                f"{session.device.name} has no cooperative matrix {wanted[0]} of {wanted[1]} {shape[0]}x{shape[1]} "
                f"in the shader's scope; it has: {others}"
            )


def check_limits(
    device: Description,
    stage: Stage,
    groups: tuple[int, ...],
    descriptors: list[Descriptors],
    buffers: list[Buffer],
    push_end: int,
) -> None:
    def check(limit: str, wanted: int, what: str, axis: int | None = None) -> None:
        most = device.limits[limit] if axis is None else device.limits[limit][axis]
        if wanted > most:
            raise DeviceError(f"{what} is {wanted:,}, and {plain(device.name)} allows {most:,} ({limit})")

    local_size = stage.local_size or (1, 1, 1)
    for axis, name in enumerate("xyz"):
        check("maxComputeWorkGroupCount", groups[axis], f"the number of workgroups in {name}", axis)
        check("maxComputeWorkGroupSize", local_size[axis], f"the local size in {name}", axis)
    check("maxComputeWorkGroupInvocations", math.prod(local_size), "the number of invocations in a workgroup")
    check("maxComputeSharedMemorySize", stage.shared_memory_size or 0, "the size of shared memory")
    check("maxPushConstantsSize", push_end, "the size of the push constants")
    check("maxMemoryAllocationCount", len(buffers) + 1, "the number of buffers")
    check("maxPerStageResources", sum(len(item.buffers) for item in descriptors), "the number of descriptors")
    for kind in ("Storage", "Uniform"):
        chosen = [item for item in descriptors if item.is_uniform == (kind == "Uniform")]
        bound = [buffers[at] for item in chosen for at in item.buffers]
        check(f"maxPerStageDescriptor{kind}Buffers", len(bound), f"the number of {kind.lower()} buffers")
        for buffer in bound:
            check(f"max{kind}BufferRange", len(buffer.data), f"the size of {buffer.title}")
    sets = max((item.slot[0] + 1 for item in descriptors), default=0)
    check("maxBoundDescriptorSets", sets, "the number of descriptor sets")
