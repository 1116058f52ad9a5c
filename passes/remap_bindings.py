"""RemapBindings moves descriptors to other sets and bindings, and inputs and outputs to other locations.

It works out every move first and checks the result for clashes, so a refusal leaves the module as it was. Only then
does it change decorations, and the copies of the binding numbers in clspv's reflection. No code changes.
"""

from collections import defaultdict
from collections.abc import Mapping

import attrs

from spvmod import (
    Decoration,
    EditError,
    EntryPoint,
    Instruction,
    MalformedModuleError,
    Module,
    NotFoundError,
    StorageClass,
    UsageError,
    Variable,
    reflect,
)

from .common.instruction_sets import clspv_reflection, number
from .common.locations import overlaps

BindingKey = tuple[int, int]


@attrs.frozen
class RemapBindings:
    """Move descriptors to other sets and bindings, and inputs and outputs to other locations.

    All moves happen at once, so two things can swap. Aliases move together. A clash is an error and changes nothing.
    """

    bindings: Mapping[str | BindingKey, BindingKey] = attrs.field(
        factory=dict, metadata={"help": "a new SET.BINDING by binding name or old SET.BINDING, such as 0.1=2.0"}
    )
    sets: Mapping[int, int] = attrs.field(factory=dict, metadata={"help": "a new set for the rest of an old set"})
    inputs: Mapping[str | int, int] = attrs.field(
        factory=dict, metadata={"help": "a new location by an input's name or first location"}
    )
    outputs: Mapping[str | int, int] = attrs.field(factory=dict, metadata={"help": "the same for outputs"})
    entry: str | None = attrs.field(
        default=None, metadata={"help": "the entry point whose inputs and outputs are meant; by default every one"}
    )

    def __call__(self, module: Module) -> None:
        holders = _holders(module)
        slots = self._new_slots(module, holders)
        shifts = self._shifts(module, StorageClass.Input, self.inputs)
        shifts |= self._shifts(module, StorageClass.Output, self.outputs)
        _check_locations(module, shifts)
        for old, new in slots.items():
            for holder in holders[old] if new != old else ():
                _set_slot(module, holder, new)
        _shift_locations(shifts)

    def _new_slots(self, module: Module, holders: dict[BindingKey, list[Instruction]]) -> dict[BindingKey, BindingKey]:
        known_sets = {slot[0] for slot in holders}
        if missing := [old for old in self.sets if old not in known_sets]:
            raise NotFoundError(f"there is no set {missing[0]!r}; the module has: {sorted(known_sets)}")
        stated: dict[BindingKey, BindingKey] = {}
        for key, new in self.bindings.items():
            old = key if isinstance(key, tuple) and key in holders else module.types.variables_on(key)[0].slot
            if not (isinstance(new, tuple | list) and len(new) == 2):
                raise UsageError(f"the new place of {key!r} is given as (set, binding), not as {new!r}")
            if old and stated.setdefault(old, (new[0], new[1])) != tuple(new):
                raise UsageError(f"{_spelled(old)} is sent both to {_spelled(stated[old])} and to {_spelled(new)}")
        slots = {old: stated.get(old, (self.sets.get(old[0], old[0]), old[1])) for old in holders}
        arrivals: dict[BindingKey, BindingKey] = {}
        for old, new in slots.items():
            _check_numbers(*new)
            if (other := arrivals.setdefault(new, old)) != old:
                first, second = (f"{_title(holders[slot][0])} ({_spelled(slot)})" for slot in (other, old))
                raise EditError(f"{first} and {second} would clash at {_spelled(new)}")
        return slots

    def _shifts(self, module: Module, storage: StorageClass, moves: Mapping[str | int, int]) -> dict[Variable, int]:
        """How far each variable moves."""
        entries = [entry for entry in module.entry_points if self.entry in (None, entry.name)]
        if not entries and self.entry is not None:
            module.entry_point(self.entry)  # raises, with those that exist
        listed = [item for entry in entries for item in _interface(entry) if item.storage_class == storage]
        starts = {item: start for item in listed if (start := _first_location(item)) is not None}
        by_key: dict[str | int | None, list[Variable]] = defaultdict(list)
        for variable, start in starts.items():
            by_key[start].append(variable)
            by_key[variable.display_name].append(variable)
        shifts: dict[Variable, int] = {}
        for key, new in moves.items():
            if key not in by_key:
                known = ", ".join(f"{_title(item)} ({start})" for item, start in starts.items()) or "none"
                raise NotFoundError(
                    f"no {storage.name.lower()} has the name or first location {key!r}; there are: {known}"
                )
            _check_numbers(new)
            for variable in by_key[key]:
                if shifts.setdefault(variable, new - starts[variable]) != new - starts[variable]:
                    raise UsageError(f"{_title(variable)} is sent to two locations")
        return shifts


def _interface(entry: EntryPoint) -> tuple[Variable, ...]:
    for item in entry.interface:
        if not isinstance(item, Variable):
            raise MalformedModuleError(f"{entry!r} lists {item!r}, which is no variable", word_offset=entry.word_offset)
    return entry.interface


def _holders(module: Module) -> dict[BindingKey, list[Instruction]]:
    """The variables on each binding, and clspv's reflection of it, which also covers arguments that have none."""
    found: dict[BindingKey, list[Instruction]] = defaultdict(list)
    for variable in module.types.variables:
        if variable.slot:
            found[variable.slot].append(variable)
    for item in clspv_reflection(module):
        if item.has_operand("binding"):
            found[number(item, "descriptor_set"), number(item, "binding")].append(item)
    return dict(found)


def _set_slot(module: Module, holder: Instruction, slot: BindingKey) -> None:
    if isinstance(holder, Variable):
        holder.slot = slot
        return
    for operand, value in zip(("descriptor_set", "binding"), slot, strict=True):
        holder.set_operand(operand, module.types.get_constant(module.types.get_int(32), value))


def _located_members(variable: Variable) -> dict[int, int]:
    """The Location of each member of the variable's block that has its own."""
    block = variable.resource_type
    found = [item for item in (block.decorations if block else ()) if item.kind == Decoration.Location]
    return {item.member: item.operands[0] for item in found if item.member is not None}


def _first_location(variable: Variable) -> int | None:
    own = variable.get_decoration(Decoration.Location)
    return min([*_located_members(variable).values(), *([] if own is None else [own])], default=None)


def _shift_locations(shifts: dict[Variable, int]) -> None:
    blocks = {block: (_located_members(item), shift) for item, shift in shifts.items() if (block := item.resource_type)}
    for block, (locations, shift) in blocks.items():
        for member, location in locations.items():
            block.decorate(Decoration.Location, location + shift, member=member)
    for variable, shift in shifts.items():
        if (location := variable.get_decoration(Decoration.Location)) is not None:
            variable.decorate(Decoration.Location, location + shift)


def _check_locations(module: Module, shifts: dict[Variable, int]) -> None:
    by_block: dict[Instruction | None, Variable] = {}
    for variable in module.types.variables if shifts else ():
        other = by_block.setdefault(variable.resource_type, variable) if _located_members(variable) else variable
        if shifts.get(other, 0) != shifts.get(variable, 0):
            raise EditError(f"{_title(other)} and {_title(variable)} share a block type, so they must move together")
    if not shifts:
        return
    reflection = reflect(module)
    for item in (item for stage in reflection.entry_points for item in (*stage.inputs, *stage.outputs)):
        if shift := shifts.get(item.variable):
            _check_numbers(*(locations.stop - 1 + shift for locations, _ in item.occupied()))
    for first, second, location in overlaps(reflection, shifts):
        if shifts.get(first, 0) != shifts.get(second, 0):
            raise EditError(f"{_title(first)} and {_title(second)} would clash at location {location}")


def _check_numbers(*numbers: object) -> None:
    for value in numbers:
        if not (isinstance(value, int) and 0 <= value <= 0xFFFFFFFF):
            raise UsageError(f"a set, binding or location is an unsigned 32-bit number, not {value!r}")


def _spelled(slot: BindingKey) -> str:
    return f"{slot[0]}.{slot[1]}"


def _title(holder: Instruction) -> str:
    name = holder.display_name if isinstance(holder, Variable) else None
    return repr(name) if name else f"%{holder.id}"
