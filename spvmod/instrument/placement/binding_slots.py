"""Choosing the descriptor set and binding of a record buffer."""

from collections.abc import Iterable
from typing import NamedTuple

from spvmod.enums import Decoration
from spvmod.errors import EditError
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import RuntimeArrayType
from spvmod.ir.values import Variable
from spvmod.module import Module
from spvmod.types.variables import check_slot_numbers

_GUARANTEED_SETS = 4  # the least maxBoundDescriptorSets that Vulkan allows
_HIGHEST_BINDING = 0xFFFF  # some drivers keep a table as long as the highest binding


class TakenSlot(NamedTuple):
    set: int
    binding: int
    is_open_ended: bool = False
    """Whether it holds an array whose length the host chooses, which has to stay the last binding of its set."""


def bound_variables(module: Module) -> list[Variable]:
    editor = editor_of(module)
    found = map(editor.definitions.get, editor.decorations.targets_with(Decoration.Binding))
    return [item for item in found if isinstance(item, Variable)]


def taken_slots(module: Module, leave_out: Variable | None = None) -> list[TakenSlot]:
    return [
        TakenSlot(*slot, isinstance(item.data_type, RuntimeArrayType))
        for item in bound_variables(module)
        if item is not leave_out and (slot := item.slot)
    ]


def free_slot(
    slots: Iterable[tuple[int, int, bool]], set: int | None = None, binding: int | None = None
) -> tuple[int, int]:
    """A set of its own where every device has one left, so that no existing set layout changes."""
    taken: dict[int, dict[int, bool]] = {}  # by set and binding: whether it is open-ended
    for slot in map(TakenSlot._make, slots):
        in_set = taken.setdefault(slot.set, {})
        in_set[slot.binding] = slot.is_open_ended or in_set.get(slot.binding, False)
    if set is None:
        candidates = (max(taken, default=-1) + 1, *range(_GUARANTEED_SETS))
        unused = [number for number in candidates if number < _GUARANTEED_SETS and number not in taken]
        set = unused[0] if unused else min(taken, key=lambda number: (any(taken[number].values()), number))
    in_set = taken.get(set, {})
    if binding is None:
        binding = max(in_set, default=-1) + 1
        if any(in_set.values()) or binding > _HIGHEST_BINDING:
            binding = next(number for number in range(len(in_set) + 1) if number not in in_set)
    if binding in in_set:
        raise EditError(f"the record buffer cannot go at {set}.{binding}, which the shader uses")
    check_slot_numbers((set, binding))
    return set, binding


def move_to_slot(variable: Instruction, slot: tuple[int, int]) -> None:
    variable.decorate(Decoration.DescriptorSet, slot[0])
    variable.decorate(Decoration.Binding, slot[1])
