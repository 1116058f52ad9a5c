"""Sizes and shapes that a driver takes on trust, so that one too many would crash it or go unnoticed."""

import math
from collections.abc import Sequence
from contextlib import suppress

import attrs

from spvmod.enums import Op, Scope
from spvmod.errors import DeviceError, LayoutError, UsageError
from spvmod.gpu.images import block_bytes
from spvmod.module import Module
from spvmod.reflection.model.stages import Stage
from spvmod.runtime.inputs.resources import BoundImage, BoundInputs, Buffer
from spvmod.runtime.process.discovery import START_SECONDS
from spvmod.runtime.process.protocol import Description, PipelineInfo
from spvmod.runtime.process.session import Session
from spvmod.text import listing, plain
from spvmod.types.evaluate import Evaluator
from spvmod.validation import ValidationOptions

# By VkComponentTypeKHR. Signedness is left out, since the operations decide it and not the type.
_COMPONENTS = dict(enumerate(["float16", "float32", "float64", *["int8", "int16", "int32", "int64"] * 2]))
_COMPONENTS |= {1000141000: "bfloat16", 1000491002: "float8e4m3", 1000491003: "float8e5m2"}
_USES = ("A", "B", "accumulator")
# The descriptor types that count against each limit maxPerStageDescriptor...
_COUNTED = {
    "StorageBuffers": ("storage_buffer",),
    "UniformBuffers": ("uniform_buffer",),
    "StorageImages": ("storage_image", "storage_texel_buffer"),
    "SampledImages": ("sampled_image", "combined_image_sampler", "uniform_texel_buffer"),
    "Samplers": ("sampler", "combined_image_sampler"),
    "InputAttachments": ("input_attachment",),
}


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


def check_block_layout(module: Module, session: Session, validation: ValidationOptions | None) -> None:
    """The module was validated under the scalar layout rules. A device without that feature has stricter ones."""
    if validation and validation.block_layout == "scalar" and "scalarBlockLayout" not in session.met:
        is_standard = "uniformBufferStandardLayout" in session.met
        module.validate(attrs.evolve(validation, block_layout="std430" if is_standard else "relaxed"))


def check_matrices(module: Module, stage: Stage, evaluator: Evaluator, session: Session) -> None:
    """Each cooperative matrix type has to be one that the device lists, and needs whole subgroups to hold it."""
    types = module.instructions(Op.TypeCooperativeMatrixKHR)
    size, width = session.effective_subgroup_size, (stage.local_size or (0,))[0]
    if width % size and any(evaluator.integer(type.get_operand("scope")) == Scope.Subgroup for type in types):
        raise DeviceError(
            f"the local size in x is {width}, and a shader with cooperative matrices needs a multiple of the subgroup "
            f"size, which is {size} on {plain(session.device.name)}"
        )
    if not types or "cooperativeMatrixFlexibleDimensions" in session.met:
        return
    listed = session.call("listing cooperative matrices", START_SECONDS, "matrices")
    offered = {
        (_USES[use], _COMPONENTS.get(component, ""), rows, columns, scope): None
        for use, component, rows, columns, scope in listed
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


def check_limit(device: Description, limit: str, wanted: int, what: str, axis: int | None = None) -> None:
    most = device.limits[limit] if axis is None else device.limits[limit][axis]
    if wanted > most:
        raise DeviceError(f"{what} is {wanted:,}, and {plain(device.name)} allows {most:,} ({limit})")


def check_groups(device: Description, stage: str, groups: Sequence[int]) -> None:
    """`stage` is the first of the pipeline: compute, task or mesh."""
    for axis, name in enumerate("xyz"):
        check_limit(
            device, f"max{stage.title()}WorkGroupCount", groups[axis], f"the number of workgroups in {name}", axis
        )
    if stage != "compute":
        check_limit(device, f"max{stage.title()}WorkGroupTotalCount", math.prod(groups), "the number of workgroups")


def check_picture(device: Description, size: tuple[int, int], layers: int, marks: Buffer | None) -> None:
    check_limit(device, "maxFramebufferLayers", layers, "the number of layers")
    for name, length in zip(("Width", "Height"), size, strict=True):
        check_limit(device, f"maxFramebuffer{name}", length, f"the {name.lower()} of the picture")
    if marks:
        check_limit(device, "maxStorageBufferRange", marks.size, f"the size of {marks.title}")


def check_inputs(device: Description, inputs: BoundInputs) -> None:
    check_limit(
        device, "maxMemoryAllocationCount", sum(not x.resident for x in inputs.buffers) + 2, "the number of buffers"
    )
    for binding in inputs.bindings.values():
        kind = "Texel" if "texel" in binding.type else binding.type.partition("_")[0].title()
        for descriptor in binding.descriptors if binding.type.endswith("buffer") else ():
            if not isinstance(content := descriptor.content, Buffer | BoundImage):
                continue
            if descriptor.format:
                length = content.size // block_bytes(descriptor.format)
                check_limit(device, "maxTexelBufferElements", length, f"the length of {content.title}")
            else:
                check_limit(device, f"max{kind}BufferRange", content.size, f"the size of {content.title}")
            if content.offset % (alignment := device.limits[limit := f"min{kind}BufferOffsetAlignment"]):
                raise DeviceError(
                    f"{content.title} starts at byte {content.offset:,} of its buffer, and {plain(device.name)} binds "
                    f"only at multiples of {alignment} ({limit})"
                )


def check_stage(device: Description, stage: Stage) -> None:
    kind = stage.stage.title().replace("_", "")
    for variables, side in ((stage.inputs, "Input"), (stage.outputs, "Output")):
        if (name := f"max{kind}{side}Components") in device.limits:
            ends = (item.location + (item.locations or 1) for item in variables if item.location is not None)
            what = f"the number of components up to the last location of the {stage.stage} shader"
            check_limit(device, name, 4 * max(ends, default=0), what)
    if stage.stage not in ("compute", "task", "mesh"):
        return
    local_size = stage.local_size or (1, 1, 1)
    for axis, name in enumerate("xyz"):
        check_limit(device, f"max{kind}WorkGroupSize", local_size[axis], f"the local size in {name}", axis)
    invocations = math.prod(local_size)
    check_limit(device, f"max{kind}WorkGroupInvocations", invocations, "the number of invocations in a workgroup")
    check_limit(device, f"max{kind}SharedMemorySize", stage.shared_memory_size or 0, "the size of shared memory")
    if stage.stage == "mesh":
        check_limit(device, "maxMeshOutputVertices", stage.output_vertices or 0, "the number of output vertices")
        check_limit(device, "maxMeshOutputPrimitives", stage.output_primitives or 0, "the number of output primitives")


def check_pipeline(device: Description, info: PipelineInfo) -> None:
    check_limit(device, "maxPushConstantsSize", info.push_size, "the size of the push constants")
    sets = max((item.slot[0] + 1 for item in info.layout), default=0)
    check_limit(device, "maxBoundDescriptorSets", sets, "the number of descriptor sets")
    for stage in info.stages:
        seen = [item for item in info.layout if item.stages & stage.flag]
        check_limit(device, "maxPerStageResources", sum(item.length for item in seen), "the number of descriptors")
        for name, types in _COUNTED.items():
            count = sum(item.length for item in seen if item.type in types)
            check_limit(device, f"maxPerStageDescriptor{name}", count, f"the number of {types[0].replace('_', ' ')}s")
    if graphics := info.graphics:
        check_limit(device, "maxColorAttachments", len(graphics.colors), "the number of color attachments")
        check_limit(device, "maxMultiviewViewCount", graphics.views, "the number of views")
        locations = max((item.location + 1 for item in graphics.attributes), default=0)
        check_limit(device, "maxVertexInputAttributes", locations, "the number of vertex inputs")
        check_limit(device, "maxVertexInputBindings", len(graphics.attributes), "the number of vertex inputs")
