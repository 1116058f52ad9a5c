"""Default slots for modules that each have a record buffer of their own, and may be the stages of one pipeline."""

from collections.abc import Hashable, Iterator, Sequence

import attrs

from spvmod.instrument.format.manifest import Manifest, checksum
from spvmod.instrument.placement.alone import manifest_alone
from spvmod.instrument.placement.binding_slots import TakenSlot, free_slot, move_to_slot
from spvmod.instrument.placement.relocatable import Part
from spvmod.module import load

_ONE_IN_A_PIPELINE = (
    "vertex",
    "tessellation_control",
    "tessellation_evaluation",
    "geometry",
    "fragment",
    "task",
    "mesh",
)


def keep_apart(parts: Sequence[Part]) -> Iterator[tuple[bytes, Manifest]]:
    """Each module with its manifest, and its record buffer clear of all bindings of those that can share its pipeline.

    A compute shader has a pipeline to itself. Modules of one graphics stage never meet, so they get the same slot.
    """
    keys = [_key(part, at) for at, part in enumerate(parts)]
    taken = [slot for part, key in zip(parts, keys, strict=True) if key is not None for slot in part.needs.taken]
    slots: dict[Hashable, tuple[int, int]] = {}
    may_meet = len(set(keys) - {None}) > 1
    for part, key in zip(parts, keys, strict=True):
        set_number, binding = part.needs.wanted_slot
        if not may_meet or key is None or binding is not None:
            yield _at_slot(part, free_slot(part.needs.taken, set_number, binding))
            continue
        if key not in slots:
            shared_set = next(iter(slots.values()))[0] if slots else None  # so that they use up only one set
            slots[key] = free_slot(taken, shared_set if set_number is None else set_number)
            taken.append(TakenSlot(*slots[key]))
        yield _at_slot(part, slots[key])


def _key(part: Part, position: int) -> Hashable:
    """Equal for modules that cannot be in one pipeline together; None for one that is in none with any other."""
    stages = part.stages - {"compute"}
    if len(stages) == 1 and not stages.isdisjoint(_ONE_IN_A_PIPELINE):
        return stages
    return position if stages else None


def _at_slot(part: Part, slot: tuple[int, int]) -> tuple[bytes, Manifest]:
    module, needs = load(part.code), part.needs
    if needs.variable is not None and module[needs.variable].slot != slot:
        move_to_slot(module[needs.variable], slot)
    member = attrs.evolve(needs.member, crc32=checksum(module))
    return module.to_bytes(), manifest_alone(member, needs.regions, slot, needs.features, needs.properties)
