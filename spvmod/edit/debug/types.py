"""Keeping the types in NonSemantic.Shader.DebugInfo true when a variable's type or a struct's members change.

Nothing links a debug type to the SPIR-V type that it describes. They are paired by starting from each variable and
descending through both types together. In the older debug sets, a variable that changes loses its description.
"""

from collections.abc import Iterator

import attrs

from spvmod.edit.debug.values import add_debug
from spvmod.enums import Decoration, Op
from spvmod.errors import LayoutError
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import ArrayType, MatrixType, PointerType, StructType, VectorType
from spvmod.ir.walk import post_order
from spvmod.module import Module
from spvmod.types.layout import ExplicitLayout

# The values of the specification's DebugBaseTypeAttributeEncoding and DebugCompositeType, and FlagIsPublic.
_UNSPECIFIED, _ADDRESS, _BOOLEAN, _FLOAT, _SIGNED, _UNSIGNED = 0, 1, 2, 3, 4, 6
_STRUCTURE, _PUBLIC = 1, 3
_SUBJECTS = {"DebugGlobalVariable": "variable", "DebugDeclare": "variable", "DebugValue": "value"}


@attrs.frozen
class _Wanted:
    """A type to describe, with the type that it replaces and the description of that, where there are any."""

    type: Type
    old: Type | None = None
    old_debug: Instruction | None = None


def _bare(debug_type: Instruction, type: Type) -> Instruction:
    """Without typedefs and qualifiers, and without a pointer that the SPIR-V type does not have."""
    wrappers = ("DebugTypedef", "DebugTypeQualifier", *(() if type.is_pointer else ("DebugTypePointer",)))
    seen = set()
    while debug_type not in seen and (name := debug_name(debug_type)) in (*wrappers, "DebugTypeTemplate"):
        seen.add(debug_type)
        debug_type = debug_type.get_operand("target" if name == "DebugTypeTemplate" else "base_type")
    return debug_type


def _members(debug_type: Instruction) -> list[Instruction]:
    listed = debug_type.get_operand("members") if debug_name(debug_type) == "DebugTypeComposite" else ()
    return [item for item in listed if debug_name(item) == "DebugTypeMember"]


def _parts(type: Type, debug_type: Instruction) -> list[tuple[Type, Instruction]]:
    """The members, element or pointee of a type, each with its description. Empty where the two do not agree."""
    debug_type = _bare(debug_type, type)
    name = debug_name(debug_type)
    if isinstance(type, StructType) and len(members := _members(debug_type)) == type.member_count:
        return [(part, member.get_operand("type")) for part, member in zip(type.parts, members, strict=True)]
    if type.is_array and name == "DebugTypeArray":
        for _ in debug_type.get_operand("component_counts") or [None]:
            type = type.element_type if type.is_array else type
        return [(type, debug_type.get_operand("base_type"))]
    if isinstance(type, PointerType) and name == "DebugTypePointer":
        return [(type.pointee, debug_type.get_operand("base_type"))]
    return []


def _variable_of(user: Instruction) -> Instruction:
    """The DebugGlobalVariable or DebugLocalVariable that a debug instruction ties to a value."""
    return user if debug_name(user) == "DebugGlobalVariable" else user.get_operand("local_variable")


def _is_whole(user: Instruction) -> bool:
    return debug_name(user) == "DebugGlobalVariable" or not user.get_operand("indexes")


def redescribe(pointer: Instruction, old: Type, *, afresh: bool = False) -> None:
    """Update the description of a variable or parameter that used to point to `old`."""
    new = pointer.result_type.pointee
    for user in pointer.uses if afresh or new is not old else ():
        if debug_name(user) not in ("DebugGlobalVariable", "DebugDeclare"):
            continue
        if not (user.is_non_semantic and _is_whole(user)):
            user.erase()
            continue
        variable = _variable_of(user)
        present = variable.get_operand("type")
        described = _describe(_Wanted(new) if afresh else _Wanted(new, old, present), variable)
        if described is not present:
            variable.set_operand("type", described)
            # The values that were reported for it have the old type.
            pointer.module.erase(*(item for item in variable.uses if debug_name(item) == "DebugValue"))


def _describe(root: _Wanted, near: Instruction) -> Instruction:
    """A debug type, which keeps what it can of the old one. `near` gives new structs their place in the source."""

    def parts(wanted: _Wanted) -> list[_Wanted]:
        type, old, old_debug = wanted.type, wanted.old, wanted.old_debug
        if type is old:
            return []
        before = _parts(old, old_debug) if old and old_debug and old.opcode == type.opcode else []
        if len(before) != len(type.parts):
            return [_Wanted(part) for part in type.parts]
        return [_Wanted(part, *pair) for part, pair in zip(type.parts, before, strict=True)]

    made: dict[_Wanted, Instruction] = {}
    for wanted in post_order([root], parts):
        inner = parts(wanted)
        type, old, old_debug = wanted.type, wanted.old, wanted.old_debug
        is_alike = bool(inner) and all(made[part] is part.old_debug for part in inner)
        if old_debug and (type is old or (is_alike and _is_still_true(type, old, old_debug))):
            made[wanted] = old_debug
        elif isinstance(type, StructType):
            model = _bare(old_debug, type) if old_debug and inner and inner[0].old else None
            made[wanted] = _composite(type, [made[part] for part in inner], model, near)
        else:
            made[wanted] = _other_type(type, [made[part] for part in inner], near)
    return made[root]


def _is_still_true(type: Type, old: Type | None, old_debug: Instruction) -> bool:
    """For a type whose parts are described as before."""
    if isinstance(type, ArrayType) and old:
        return bool(type.length is old.length)
    return not _states_layout(_bare(old_debug, type))


def _other_type(type: Type, parts: list[Instruction], near: Instruction) -> Instruction:
    types = type.module.types
    if type.is_array:
        return add_debug(near, "DebugTypeArray", parts[0], types.length_of(type) or 0)
    if isinstance(type, MatrixType):
        is_column_major = types.get_constant(types.get_bool(), True)
        return add_debug(near, "DebugTypeMatrix", parts[0], type.column_count, is_column_major)
    if isinstance(type, VectorType) and type.component_count <= 4:
        return add_debug(near, "DebugTypeVector", parts[0], type.component_count)
    encoding = _SIGNED if type.is_signed else _UNSIGNED
    if not type.is_int:
        encoding = (
            _FLOAT if type.is_float else _BOOLEAN if type.is_bool else _ADDRESS if type.is_pointer else _UNSPECIFIED
        )
    return add_debug(near, "DebugTypeBasic", type.spelling, _bits(type), encoding, 0)


def _bits(type: Type) -> int:
    try:
        return 8 * type.module.types.layout_of(type, "scalar").size
    except LayoutError:
        return 0


def _place_of(item: Instruction) -> list[Instruction]:
    return [item.get_operand(name) for name in ("source", "line", "column")]


def _member(
    struct: StructType, index: int, type: Instruction, model: Instruction | None, near: Instruction
) -> Instruction:
    if model is None:
        name = struct.member_name(index) or f"_m{index}"
        return add_debug(near, "DebugTypeMember", name, type, *_place_of(near), 0, 0, _PUBLIC)
    return add_debug(near, "DebugTypeMember", model.arguments[0], type, *model.arguments[2:8])


def _composite(
    struct: StructType, parts: list[Instruction], model: Instruction | None, near: Instruction
) -> Instruction:
    models: list[Instruction | None] = [*_members(model)] if model else [None] * len(parts)
    members = [_member(struct, at, part, models[at], near) for at, part in enumerate(parts)]
    name = struct.name or "struct"
    head: tuple[Instruction | int | str, ...] = (
        model.arguments[:9]
        if model
        else (name, _STRUCTURE, *_place_of(near), near.get_operand("parent"), name, 0, _PUBLIC)
    )
    composite = add_debug(near, "DebugTypeComposite", *head, *members)
    _restate_layout(composite, struct)
    return composite


def _states_layout(composite: Instruction) -> bool:
    """glslang gives every member the offset and size 0. Slang and DXC give real ones."""
    sizes = [member.get_operand("size") for member in _members(composite)]
    return any(size.opcode == Op.Constant and size.bits for size in sizes)


def _restate_layout(composite: Instruction, struct: StructType) -> None:
    if not _states_layout(composite):
        return
    types, explicit, end = struct.module.types, ExplicitLayout(), 0
    for at, member in enumerate(_members(composite)):
        offset, size = end, _bits(struct.part(at))
        if struct.has_decoration(Decoration.Offset, member=at):
            offset, size = 8 * explicit.offset(struct, at), 8 * explicit.member_size(struct, at)
        member.set_operand("offset", types.get_constant(types.get_int(32), offset))
        member.set_operand("size", types.get_constant(types.get_int(32), size))
        end = max(end, offset + size)
    composite.set_operand("size", types.get_constant(types.get_int(32), end))


def _ties(module: Module) -> Iterator[tuple[Instruction, Instruction]]:
    """Each debug instruction that ties a source variable to a value, with that value."""
    for item in module.instructions(Op.ExtInst, Op.ExtInstWithForwardRefsKHR):
        if (operand := _SUBJECTS.get(debug_name(item) or "")) and not (
            value := item.get_operand(operand)
        ).result_type.is_void:
            yield item, value


def _held(value: Instruction) -> Type:
    type = value.result_type
    return type.pointee if isinstance(type, PointerType) and not type.is_device_pointer else type


class StructDescriptions:
    """The descriptions of a struct and of the types that hold it. Make this before the struct changes."""

    def __init__(self, struct: StructType, holders: list[Type]) -> None:
        self._struct, self._ties = struct, list(_ties(struct.module))
        whole = [(user, value) for user, value in self._ties if _is_whole(user)]
        roots = [
            (_held(value), _variable_of(user).get_operand("type")) for user, value in whole if user.is_non_semantic
        ]
        described: dict[Instruction, set[Type]] = {}
        for type, debug_type in post_order(roots, lambda pair: _parts(*pair), allow_cycles=True):
            if isinstance(type, StructType) and len(_members(bare := _bare(debug_type, type))) == type.member_count:
                described.setdefault(bare, set()).add(type)
        self._outer = {item: type for item, types in described.items() for type in holders if types == {type}}
        self._own = [item for item, type in self._outer.items() if type is struct]
        # A description that also serves another struct cannot change, so the variables get new ones.
        is_shared = any(struct in types and len(types) > 1 for types in described.values())
        self._to_redescribe = [
            value
            for user, value in whole
            if (is_shared or not user.is_non_semantic) and value.result_type.is_pointer and _held(value) in holders
        ]
        self._selections = [found for user, _ in self._ties if not _is_whole(user) and (found := self._selection(user))]

    def _selection(self, user: Instruction) -> tuple[Instruction, int] | None:
        """A DebugValue about a part of a variable, with the position of the index that selects from the struct."""
        current, indexes = _variable_of(user).get_operand("type"), user.get_operand("indexes")
        at = 0
        while at < len(indexes):
            current = _bare(current, self._struct)
            if debug_name(current) == "DebugTypeArray":
                current, at = current.get_operand("base_type"), at + len(current.get_operand("component_counts"))
            elif indexes[at].opcode != Op.Constant or indexes[at].bits >= len(members := _members(current)):
                break
            elif current in self._own:
                return user, at
            else:
                current, at = members[indexes[at].bits].get_operand("type"), at + 1
        return None

    def update(self, index: int, old: Type | None, new: Type | None) -> None:
        """After the member at an index has changed from `old` to `new`. None stands for no member."""
        struct, types = self._struct, self._struct.module.types
        for composite in self._own:
            members = _members(composite)
            others = [item for item in composite.get_operand("members") if item not in members]
            model = members.pop(index) if old else None
            if new:
                type = _describe(_Wanted(new, old, model and model.get_operand("type")), composite)
                members.insert(index, _member(struct, index, type, model, composite))
            composite.set_operand("members", [*members, *others])
        for composite, type in self._outer.items():
            assert isinstance(type, StructType)
            _restate_layout(composite, type)
        for user, at in self._selections:
            indexes = list(user.get_operand("indexes"))
            if old and indexes[at].bits == index:
                user.erase()
            elif indexes[at].bits >= index:
                indexes[at] = types.get_constant(indexes[at].result_type, indexes[at].bits + bool(new) - bool(old))
                user.set_operand("indexes", indexes)
        for variable in self._to_redescribe:
            redescribe(variable, struct, afresh=True)
