"""Replacing one member of a block by whatever code a pass builds at each access.

Code can also load or store a struct that holds the member. Such an access is first given an access of its own to the
member, after which the member is replaced just as a variable is.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import attrs

from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.conversions import MAX_CONVERTED_PARTS
from spvmod.edit.dead_code import erase_dead
from spvmod.edit.debug.values import real_uses
from spvmod.edit.reshape.replacing import Access, Hooks, check_global, check_served, direct_accesses, replace_accesses
from spvmod.edit.reshape.variable_paths import Indexes, erase_unused_steps
from spvmod.enums import Op
from spvmod.errors import EditError, LimitError, OperandError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Variable, literal_count

_Route = list[int | Type]
"""The levels from a variable down to the member: for a struct the member's index, and for an array its type."""


def replace_member(
    variable: Variable,
    member: str | int | Sequence[str | int],
    *,
    pointer: Callable[[Builder, Indexes], Instruction] | None = None,
    load: Callable[[Builder, Indexes], Any] | None = None,
    store: Callable[[Builder, Indexes, Instruction], object] | None = None,
    length: Callable[[Builder, Indexes], Any] | None = None,
) -> None:
    """As `replace_variable`, for one member of a global variable. It stays in the block, so the layout does not change.

    `member` is a name or an index, or a path through nested structs: `"light.color"` or `["light", 1]`. The path leaves
    arrays out. The hooks' `indexes` are those into the arrays on the way, followed by those into the member itself.
    """
    check_global(variable)
    route, hooks = _route(variable, member), Hooks(pointer, load, store, length)
    wholes = [
        access
        for access in direct_accesses(variable)
        if len(access.path.indexes) < len(route) and _is_on(route, access.path.indexes) and not _measures(access)
    ]
    for access in wholes:
        check_served(variable, access.base, access.user, hooks)
        if access.user.opcode not in (Op.Load, Op.Store):
            raise EditError(f"cannot replace the member {member!r}: {access.user!r} uses what holds it as a whole")
    for access in wholes:
        (_split_load if access.user.opcode == Op.Load else _split_store)(access, route[len(access.path.indexes) :])
    accesses = []
    for access in direct_accesses(variable):
        indexes = access.path.indexes
        reached: Sequence[Instruction | int] = [*indexes, access.user.array_member] if _measures(access) else indexes
        if len(reached) >= len(route) and _is_on(route, reached):
            check_served(variable, access.base, access.user, hooks)
            if _measures(access) and not length:
                raise EditError(f"replacing the member {member!r} needs a `length` hook for {access.user!r}")
            kept = [index for at, index in enumerate(indexes) if at >= len(route) or isinstance(route[at], Type)]
            accesses.append(attrs.evolve(access, path=attrs.evolve(access.path, indexes=tuple(kept))))
    replace_accesses(accesses, hooks)
    erase_unused_steps(variable)


def _route(variable: Variable, member: str | int | Sequence[str | int]) -> _Route:
    route: _Route = []
    type = variable.result_type.pointee
    for step in member.split(".") if isinstance(member, str) else [member] if isinstance(member, int) else member:
        while type.is_array:
            route.append(type)
            type = type.element_type
        if not isinstance(type, StructType):
            raise OperandError(f"{type.spelling} is no struct, so it has no member {step!r}")
        route.append(index := type.member_index(step) if isinstance(step, str) else step)
        type = type.part(index)
    if not route:
        raise OperandError("name a member, or use replace_variable")
    return route


def _is_on(route: _Route, indexes: Sequence[Instruction | int]) -> bool:
    """Whether the indexes select the route's members, as far as both go."""
    numbers = (index if isinstance(index, int) else literal_index(index) for index in indexes)
    return all(isinstance(level, Type) or level == number for level, number in zip(route, numbers, strict=False))


def _measures(access: Access) -> bool:
    return access.user.opcode == Op.ArrayLength


def _instances(route: _Route) -> list[tuple[int, ...]]:
    """The indexes of the member in every element of the arrays on the way."""
    levels, count = [range(literal_count(x)) if isinstance(x, Type) else [x] for x in route], 1
    for level in levels:
        if (count := count * len(level)) > MAX_CONVERTED_PARTS:
            raise LimitError(f"one access holds the member over {MAX_CONVERTED_PARTS:,} times")
    return list(product(*levels))


def _split_load(access: Access, route: _Route) -> None:
    load, b = access.user, Builder.after(access.user)

    def loaded(indexes: Sequence[int]) -> Instruction:
        return b.load(b.access_chain(access.base, *indexes), _memory_operands(load))

    others = []
    for user in real_uses(load):
        is_extraction = user.opcode == Op.CompositeExtract
        if is_extraction and len(user.indexes) >= len(route) and _is_on(route, user.indexes):
            user.replace_uses_with(loaded(user.indexes))
            user.erase()
        elif not is_extraction or _is_on(route, user.indexes):
            others.append(user)
    if others:
        kept, value = set(load.uses).difference(others), load
        for indexes in _instances(route):
            kept.add(value := b.composite_insert(loaded(indexes), value, *indexes))
        load.replace_uses_with(value, keep=kept)
    erase_dead(load)


def _split_store(access: Access, route: _Route) -> None:
    """Store the member and each of its neighbours by itself."""
    store, b = access.user, Builder.before(access.user)
    pieces: dict[tuple[int, ...], None] = {}
    for indexes in _instances(route):
        type = store.object.result_type
        for depth, index in enumerate(indexes):
            others = [at for at in range(type.member_count) if at != index] if type.is_struct else []
            pieces.update({(*indexes[:depth], at): None for at in others})
            type = type.part(index)
        pieces[indexes] = None
    for indexes in pieces:
        value = b.composite_extract(store.object, *indexes)
        b.store(b.access_chain(access.base, *indexes), value, _memory_operands(store))
    store.erase()


def _memory_operands(whole: Instruction) -> Any:
    """Those for an access to a part, which need not be as well aligned."""
    whole.aligned = None
    return (whole.memory_access, *whole.get_parameters("memory_access")) if whole.memory_access else None
