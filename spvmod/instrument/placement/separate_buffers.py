"""Default slots for modules that each have a record buffer of their own, and may be the stages of one pipeline."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import attrs

from spvmod.instrument.format.manifest import Manifest, checksum, with_fingerprint
from spvmod.instrument.placement.binding_slots import TakenSlot, free_slot, move_to_slot
from spvmod.instrument.probes.module_probes import Records
from spvmod.module import Module, companion_of, load

_ONE_IN_A_PIPELINE = (
    "vertex",
    "tessellation_control",
    "tessellation_evaluation",
    "geometry",
    "fragment",
    "task",
    "mesh",
)


class Instrumented(NamedTuple):
    """A module with its manifest, in a form that can be sent between processes."""

    code: bytes
    manifest: Manifest
    stages: frozenset[str]
    own_slots: list[TakenSlot]
    wanted_slot: tuple[int | None, int | None]
    """The set and the binding that the passes' options named."""


def instrumented(module: Module) -> Instrumented | None:
    """None for a module that no Instrumenter has touched."""
    records = companion_of(module)
    if not isinstance(records, Records):
        return None
    stages = frozenset(entry.stage for entry in module.entry_points)
    return Instrumented(module.to_bytes(), records.manifest(), stages, records.linkage.own_slots(), records.wanted_slot)


def keep_apart(modules: Sequence[Instrumented]) -> list[Instrumented]:
    """Move each record buffer off the bindings, and the record buffers, of the modules that can share its pipeline.

    A compute shader has a pipeline to itself, and stays as it is. Modules of one graphics stage never meet, so they
    get the same slot.
    """
    keys = [_key(item, at) for at, item in enumerate(modules)]
    if len(set(keys) - {None}) < 2:
        return list(modules)
    taken = [slot for item, key in zip(modules, keys, strict=True) if key is not None for slot in item.own_slots]
    slots: dict[Hashable, tuple[int, int]] = {}
    moved = []
    for item, key in zip(modules, keys, strict=True):
        set_number, binding = item.wanted_slot
        if key is not None and binding is None:
            if key not in slots:
                shared_set = next(iter(slots.values()))[0] if slots else None  # so that they use up only one set
                slots[key] = free_slot(taken, shared_set if set_number is None else set_number)
                taken.append(TakenSlot(*slots[key]))
            item = _moved(item, slots[key])
        moved.append(item)
    return moved


def _key(module: Instrumented, position: int) -> Hashable:
    """Equal for modules that cannot be in one pipeline together; None for one that is in none with any other."""
    stages = module.stages - {"compute"}
    if len(stages) == 1 and not stages.isdisjoint(_ONE_IN_A_PIPELINE):
        return stages
    return position if stages else None


def _moved(item: Instrumented, slot: tuple[int, int]) -> Instrumented:
    module = load(item.code)
    for variable in module.types.find_variables(set=item.manifest.set or 0, binding=item.manifest.binding):
        move_to_slot(variable, slot)
    member = attrs.evolve(item.manifest.members[0], crc32=checksum(module))
    manifest = attrs.evolve(item.manifest, set=slot[0], binding=slot[1], members=(member,))
    return item._replace(code=module.to_bytes(), manifest=with_fingerprint(manifest))
