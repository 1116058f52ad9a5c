"""Describing a pipeline to the device's process, and having it compiled once the device is known to suit it."""

from collections.abc import Iterator

import attrs

from spvmod.enums import Capability
from spvmod.errors import DeviceError
from spvmod.files import StrPath
from spvmod.reflection import Requirement
from spvmod.reflection.extract.requirements import feature_requirement
from spvmod.reflection.model.vocabulary import STAGE_FLAGS
from spvmod.runtime.execute import limits
from spvmod.runtime.execute.programs import PreparedStage, Program
from spvmod.runtime.inputs.resources import BoundInputs
from spvmod.runtime.process.protocol import GraphicsInfo, LayoutEntry, PipelineInfo, StageInfo
from spvmod.runtime.process.session import Session
from spvmod.text import plain


@attrs.frozen(kw_only=True)
class Launch:
    """What to run, beside the program and its inputs."""

    number: int
    """Counts the device's dispatches and draws from 1."""
    groups: tuple[int, ...] | None
    """For a compute or mesh shader."""
    base_group: tuple[int, ...] = (0, 0, 0)
    subgroup_size: int | None = None
    """The size to require, where the device was opened without one."""
    full_subgroups: bool = False
    repeat: int = 1
    capture: StrPath | None = None
    """The folder to save the dispatch in."""


def _stage_info(session: Session, item: PreparedStage, launch: Launch) -> StageInfo:
    device, size = session.device, session.subgroup_size or launch.subgroup_size
    # Where a device has only the size that was asked for, as lavapipe does, there is nothing to require of it.
    has_choice = device.limits.get("minSubgroupSize") != device.limits.get("maxSubgroupSize")
    return StageInfo(
        STAGE_FLAGS[item.stage.stage],
        item.code,
        str(item.stage.name).encode(errors="surrogateescape"),
        tuple(item.summary.specialization.items()),
        size if has_choice else None,
        _needs_full_subgroups(item, size or session.effective_subgroup_size, launch.full_subgroups),
    )


def _needs_full_subgroups(item: PreparedStage, size: int, are_wanted: bool) -> bool:
    """Cooperative matrices need them. From SPIR-V 1.6 on, a pipeline gets them without asking."""
    has_matrices = Capability.CooperativeMatrixKHR.name in item.reflection.capabilities
    if not (are_wanted or (has_matrices and item.reflection.version < (1, 6))) or not item.stage.local_size:
        return False
    return item.stage.local_size[0] % size == 0  # or else Vulkan forbids asking


def describe(
    session: Session, program: Program, inputs: BoundInputs, launch: Launch, graphics: GraphicsInfo | None
) -> PipelineInfo:
    layout = [
        LayoutEntry(slot, item.type, len(item.descriptors), item.stages, any(x.is_unwritten for x in item.descriptors))
        for slot, item in inputs.bindings.items()
    ]
    stages = tuple(_stage_info(session, item, launch) for item in program.stages)
    layout += [LayoutEntry(slot, "storage_buffer", 1, sum(item.flag for item in stages)) for slot in program.reserved]
    return PipelineInfo(stages, tuple(layout), len(inputs.push), graphics, any(launch.base_group))


def requirements(program: Program, info: PipelineInfo, *, has_addresses: bool) -> list[Requirement]:
    """Those of the modules, and those of how they are run."""
    found = [item for stage in program.stages for item in stage.requirements]
    for feature, reason, is_needed in (
        ("bufferDeviceAddress", "an array given as an address", has_addresses),
        ("descriptorBindingPartiallyBound", "an unwritten descriptor", any(item.has_holes for item in info.layout)),
        ("accelerationStructure", "an acceleration structure", _has_triangles(info)),
        ("bufferDeviceAddress", "an acceleration structure", _has_triangles(info)),
        ("subgroupSizeControl", "a chosen subgroup size", any(stage.subgroup_size for stage in info.stages)),
        ("computeFullSubgroups", "full subgroups", any(stage.needs_full_subgroups for stage in info.stages)),
        *(_graphics_needs(program, info.graphics) if info.graphics else ()),
    ):
        found += [feature_requirement(feature, reason)] if is_needed else []
    return found


def _graphics_needs(program: Program, info: GraphicsInfo) -> Iterator[tuple[str, str, bool]]:
    states = set(zip(info.write_masks, info.blends, strict=True))
    yield "independentBlend", "outputs of different sizes or blends", len(states) > 1
    factors = [item.source + item.destination for pair in info.blends for item in pair or ()]
    yield "dualSrcBlend", "a blend with the second output", any("src1" in text for text in factors)
    for stage in (item.stage.stage.partition("_")[0] for item in program.stages):
        suffix = f"{stage.title()}Shader" if stage in ("geometry", "tessellation", "mesh") else ""
        yield f"multiview{suffix}", "a draw with views", info.views > 0


def _has_triangles(info: PipelineInfo) -> bool:
    return any(item.type == "acceleration_structure" for item in info.layout)


def compile_pipeline(session: Session, program: Program, info: PipelineInfo, timeout: float | None) -> None:
    device = session.device
    for item, stage in zip(program.stages, info.stages, strict=True):
        limits.check_stage(device, item.stage)
        limits.check_block_layout(item.module, session, program.request.validation)
        limits.check_matrices(item.module, item.stage, item.evaluator, session)
        if stage.subgroup_size and not stage.flag & device.limits["requiredSubgroupSizeStages"]:
            raise DeviceError(f"{plain(device.name)} cannot choose the subgroup size of a {item.stage.stage} shader")
    limits.check_pipeline(device, info)
    handle = session.create("pipeline", info)
    try:
        session.call("compiling the shader", timeout, "flush")
    except DeviceError:
        session.release(handle)
        raise
    session.keep_pipeline(info, handle)
