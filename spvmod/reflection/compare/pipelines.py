"""The pipeline layout that several entry points need together."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import attrs

from spvmod.enums import StorageClass
from spvmod.errors import LayoutError, UsageError
from spvmod.module import Module
from spvmod.reflection.compare.shared_blocks import Needs, block_mismatches
from spvmod.reflection.extract.reflector import reflection_of
from spvmod.reflection.model.resources import Binding
from spvmod.reflection.model.result import Reflection
from spvmod.reflection.model.stages import Stage, declared_blocks
from spvmod.reflection.model.vocabulary import STAGE_FLAGS
from spvmod.reflection.output import serialize
from spvmod.text import plain

# The variables on one binding, each with the stage that needs it.
Users = list[tuple[Stage, Binding]]

# One combined image sampler serves variables of all of these.
_COMBINABLE = {"combined_image_sampler", "sampled_image", "sampler"}


class LayoutBinding(NamedTuple):
    """A VkDescriptorSetLayoutBinding, with its set."""

    set: int
    binding: int
    type: str | None
    count: int | None  # type: ignore[assignment]
    """The most that any stage declares; None is unbounded."""
    stages: tuple[str, ...]
    stage_flags: int
    """As VkShaderStageFlags."""
    names: tuple[str, ...]


class PushConstantRange(NamedTuple):
    """A VkPushConstantRange."""

    offset: int
    size: int
    stages: tuple[str, ...]
    stage_flags: int


@attrs.frozen
class PipelineLayout:
    """The descriptor bindings and push-constant ranges of a VkPipelineLayout."""

    bindings: tuple[LayoutBinding, ...]
    push_constant_ranges: tuple[PushConstantRange, ...]
    warnings: tuple[str, ...] = ()
    """Where stages share a buffer or the push constants but disagree on the members."""

    @property
    def sets(self) -> tuple[tuple[LayoutBinding, ...], ...]:
        """By set number, as VkPipelineLayoutCreateInfo wants them: a set that is skipped is empty."""
        count = self.bindings[-1].set + 1 if self.bindings else 0
        if count > 1024:
            raise LayoutError(f"no device has a descriptor set {count - 1}")
        return tuple(tuple(item for item in self.bindings if item.set == number) for number in range(count))

    def to_dict(self) -> dict[str, Any]:
        return {
            "bindings": [serialize.fields(item) for item in self.bindings],
            "push_constant_ranges": [serialize.fields(item) for item in self.push_constant_ranges],
            "warnings": list(self.warnings),
        }


def pipeline_layout(*parts: Module | Reflection | Stage, unused: bool = False) -> PipelineLayout:
    """Merge what the entry points of some modules or reflections, or single entry points, need.

    That is what Vulkan calls their static use: whatever their code refers to or their interface lists. With `unused`,
    a module's stages also get the bindings and push constants that it only declares. Raises LayoutError where no one
    descriptor can serve the variables on a binding.
    """
    needs = needs_of(parts, unused)
    extents: dict[str, tuple[int, int]] = {}
    for stage, block in ((item.stage, block) for item in needs for block in item.push_constants):
        if block.offset is None or block.size is None:
            raise LayoutError(f"the layout of the push constants of {plain(stage.name)} is not known")
        # Vulkan counts in words, and lets a stage appear in one range only.
        start, end = block.offset & ~3, block.offset + block.size + 3 & ~3
        low, high = extents.get(stage.stage, (start, end))
        extents[stage.stage] = min(low, start), max(high, end)
    return PipelineLayout(
        tuple(_merged(slot, users) for slot, users in users_by_slot(needs).items()),
        tuple(
            PushConstantRange(start, end - start, *_flags(stage for stage in extents if extents[stage] == (start, end)))
            for start, end in sorted(set(extents.values()))
            if end > start
        ),
        tuple(plain(mismatch.message) for mismatch in block_mismatches(needs)),
    )


def needs_of(parts: Iterable[Module | Reflection | Stage], unused: bool = False) -> list[Needs]:
    needs = []
    for part in parts:
        if isinstance(part, Stage):
            needs.append(_static_use(part))
            continue
        if not isinstance(part, Module | Reflection):
            raise UsageError(f"a pipeline is made of modules, reflections and entry points, not {type(part).__name__}")
        whole = reflection_of(part)
        for stage in whole.entry_points:
            needs.append(Needs(stage, whole.bindings, whole.push_constants) if unused else _static_use(stage))
    return needs


def _static_use(stage: Stage) -> Needs:
    listed = [item for item in stage.listed_only if isinstance(item, Binding)]
    return Needs(stage, [*stage.bindings, *listed], declared_blocks(stage, StorageClass.PushConstant))


def users_by_slot(needs: Iterable[Needs]) -> dict[tuple[int, int], Users]:
    """In the order of set and binding."""
    slots: dict[tuple[int, int], Users] = {}
    for item in needs:
        for binding in item.bindings:
            slots.setdefault((binding.set, binding.binding), []).append((item.stage, binding))
    return dict(sorted(slots.items()))


def _flags(stages: Iterable[str]) -> tuple[tuple[str, ...], int]:
    names = sorted(set(stages), key=lambda name: (STAGE_FLAGS.get(name, 0), name))
    return tuple(names), sum(STAGE_FLAGS.get(name, 0) for name in names)


def descriptor_type(slot: tuple[int, int], users: Users) -> str | None:
    """The one type of descriptor that serves every variable on a binding. Raises LayoutError if there is none."""
    kinds = {binding.type: (stage, binding) for stage, binding in reversed(users)}
    if len(kinds) == 1:
        return users[0][1].type
    # DXC makes a combined image sampler of a texture and a sampler on one binding.
    images, samplers = (
        {id(stage) for stage, item in users if item.type == name} for name in ("sampled_image", "sampler")
    )
    if set(kinds) <= _COMBINABLE and ("combined_image_sampler" in kinds or images & samplers):
        return "combined_image_sampler"
    sides = " but ".join(
        f"{binding.name or f'%{binding.result_id}'} ({binding.type}) in the {stage.stage} stage {stage.name}"
        for stage, binding in reversed(kinds.values())
    )
    raise LayoutError(plain(f"set {slot[0]}, binding {slot[1]} is {sides}"))


def _merged(slot: tuple[int, int], users: Users) -> LayoutBinding:
    counts = [binding.count for _, binding in users]
    count = None if None in counts else max(count or 0 for count in counts)
    names = tuple(dict.fromkeys(binding.name for _, binding in users if binding.name))
    return LayoutBinding(*slot, descriptor_type(slot, users), count, *_flags(stage.stage for stage, _ in users), names)
