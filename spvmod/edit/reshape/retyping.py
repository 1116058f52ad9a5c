"""Making code follow pointers whose type changes: to another storage class, layout or data type.

The new type is carried through access chains, copies, phis and selects, and then into the functions that the pointers
are passed to. A function that is also called with other pointers is cloned. Loads and stores convert between the new
type and the old, so no value in the program changes its type.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.memory.pointers import TYPED_CHAINS, WITH_ELEMENT, literal_index, role_of, uses_below
from spvmod.edit.accesses import fit_memory_operands
from spvmod.edit.building.conversions import Convert, check_convertible, converted, retype_result, split_copy
from spvmod.edit.debug.types import redescribe
from spvmod.edit.reshape.functions import callers_first, clone_function, update_signature
from spvmod.enums import Decoration, Op, StorageClass
from spvmod.errors import EditError, OperandError
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction, Type

_NO_TARGET = (Op.ConstantNull, Op.Undef)
# What they do does not depend on the type that the pointer points to.
_INDIFFERENT = (Op.ConvertPtrToU, Op.Bitcast)
_MEASURABLE = ("StorageBuffer", "Uniform")


@attrs.frozen
class PointerTarget:
    """What a pointer is going to point to."""

    storage_class: StorageClass
    pointee: Type


class Retyping:
    """A change to some pointers, the `roots`. `check` edits nothing, so call it before `apply`.

    With `users`, only those users of the roots follow.
    """

    def __init__(
        self,
        roots: Mapping[Instruction, PointerTarget],
        convert: Convert | None = None,
        users: Iterable[Instruction] | None = None,
    ) -> None:
        self._roots, self._convert = roots, convert
        self._users = None if users is None else list(users)

    def _follow(
        self, roots: Mapping[Instruction, PointerTarget]
    ) -> tuple[dict[Instruction, PointerTarget], list[tuple[Instruction, Instruction]]]:
        """Within functions: the target of each pointer that derives from the roots, and each (pointer, other user)."""
        targets, uses, pending = dict(roots), [], list(roots)
        while pending:
            root = pending.pop()
            for base, user in uses_below(root, self._users if root in self._roots else None):
                target = targets[base]
                if user.opcode in TYPED_CHAINS or user.opcode == Op.CopyObject:
                    targets[user] = attrs.evolve(target, pointee=_stepped(user, target.pointee))
                elif role_of(user.opcode) == "index":
                    raise EditError(f"cannot change the type of the pointer that the untyped {user!r} starts from")
                else:
                    uses.append((base, user))
                    if role_of(user.opcode) == "choose" and user not in targets:
                        targets[user] = target
                        pending.append(user)
        return targets, uses

    def check(self) -> None:
        """Raise EditError for anything that cannot follow."""
        pending, seen = [self._roots], set()
        outermost: dict[Instruction, PointerTarget] = {}
        while pending:
            targets, uses = self._follow(pending.pop())
            outermost = outermost or targets
            for pointer, user in uses:
                if user.opcode == Op.FunctionCall:
                    pairs = zip(user.callee.parameters, user.arguments, strict=False)
                    passed = {parameter: targets[argument] for parameter, argument in pairs if argument in targets}
                    pending += [] if tuple(passed.items()) in seen else [passed]
                    seen.add(tuple(passed.items()))
                elif role_of(user.opcode) == "choose":
                    for choice in _choices(user):
                        if (targets.get(choice) or outermost.get(choice) or _present(choice)) != targets[user]:
                            raise EditError(f"{user!r} can also choose {choice!r}, whose type would then differ")
                else:
                    check_use(pointer, targets[pointer], user, self._convert)

    def run(self) -> None:
        self.check()
        self.apply()

    def apply(self) -> None:
        if not self._roots:
            return
        module, callees = next(iter(self._roots)).module, self._retype(self._roots)
        for callee in callers_first(module) if callees else ():
            for function, arguments in _variants(callee) if callee in callees else ():
                pairs = zip(function.parameters, arguments, strict=True)
                changed = {
                    old: PointerTarget(new.storage_class, new.pointee) for old, new in pairs if old.type is not new
                }
                callees |= self._retype(changed)

    def _retype(self, roots: Mapping[Instruction, PointerTarget]) -> set[Function]:
        """Change the roots and the code of their functions. Returns the functions that changed pointers go to."""
        targets, uses = self._follow(roots)
        for pointer, target in targets.items():
            old = _present(pointer)
            if old == target:
                continue
            is_stepped = old.pointee is target.pointee and target.storage_class.name.endswith("StorageBuffer")
            stride = pointer.result_type.get_decoration(Decoration.ArrayStride) if is_stepped else None
            pointer.result_type = pointer.module.types.get_pointer(target.storage_class, target.pointee, stride=stride)
            if pointer in roots:
                redescribe(pointer, old.pointee)
        for function in {root.function: None for root in roots if root.opcode == Op.FunctionParameter}:
            assert function is not None
            update_signature(function)
        for pointer, user in uses:
            if not user.is_erased:
                adapt(pointer, user, self._convert)
        return {user.callee for _, user in uses if user.opcode == Op.FunctionCall}


def check_use(pointer: Instruction, target: PointerTarget, user: Instruction, convert: Convert | None = None) -> None:
    """Raise EditError unless `adapt` can make a user, which is no chain, choice or call, take another pointer."""
    present = _present(pointer)
    if present == target or debug_name(user) or user.opcode in _INDIFFERENT:
        return
    if user.opcode == Op.ReturnValue or (user.opcode == Op.Store and user.object is pointer):
        raise EditError(f"cannot change the type of {pointer!r}, since {user!r} passes it on")
    if user.is_opaque:
        raise EditError(f"cannot change the type of {pointer!r}: {user!r} is newer than the grammar")
    if user.opcode == Op.ArrayLength:
        last = target.pointee.parts[-1:] if target.pointee.is_struct else ()
        if not (last and last[0].opcode == Op.TypeRuntimeArray and target.storage_class.name in _MEASURABLE):
            raise EditError(
                f"{user!r} asks for the length of an array. Only one at the end of a storage buffer has a length, "
                f"not {target.pointee.spelling} in {target.storage_class.name}; replace_variable has a `length` hook"
            )
    elif user.opcode in (Op.Load, Op.Store, Op.CopyMemory):
        if not convert:
            check_convertible(present.pointee, target.pointee)
    elif present.pointee is not target.pointee:
        raise EditError(f"{user!r} needs a pointer to {present.pointee.spelling}, not {target.pointee.spelling}")


def adapt(pointer: Instruction, user: Instruction, convert: Convert | None = None) -> None:
    """Make an instruction fit the type that its pointer has now."""
    types, pointee = user.module.types, pointer.result_type.pointee
    accesses: Sequence[Instruction] = [user]
    if user.opcode == Op.Load:
        retype_result(user, pointee, convert)
    elif user.opcode == Op.Store and user.pointer is pointer:
        user.object = converted(user.object, pointee, user, convert)
    elif user.opcode == Op.CopyMemory and _present(user.source) != _present(user.target):
        accesses = split_copy(user, convert)
    elif user.opcode == Op.ArrayLength:
        user.array_member = pointee.member_count - 1
    elif role_of(user.opcode) == "choose":
        for empty in [item for item in user.references if item.opcode in _NO_TARGET and item.result_type.is_pointer]:
            made = (types.get_undef if empty.opcode == Op.Undef else types.get_null)(user.result_type)
            empty.replace_uses_with(made, keep=set(empty.uses) - {user})
    for access in accesses:
        fit_memory_operands(access)


def _present(pointer: Instruction) -> PointerTarget:
    return PointerTarget(pointer.result_type.storage_class, pointer.result_type.pointee)


def _choices(choice: Instruction) -> list[Instruction]:
    values = [value for value, _ in choice.incoming] if choice.opcode == Op.Phi else choice.operands[1:]
    return [value for value in values if value.opcode not in _NO_TARGET]


def _stepped(step: Instruction, pointee: Type) -> Type:
    """What a chain or copy points to, if its base points to `pointee`."""
    if step.opcode in WITH_ELEMENT and pointee is not step.base.result_type.pointee:
        raise EditError(f"{step!r} steps through memory by the size of its pointee, which therefore cannot change")
    return indexed(pointee, step.indexes if step.opcode in TYPED_CHAINS else (), step)


def indexed(type: Type, indexes: Iterable[Instruction | int], user: Instruction) -> Type:
    """What the indexes of an access chain or extraction select in a type that it was not written for."""
    try:
        for index in indexes:
            type = type.part(index if isinstance(index, int) else literal_index(index) if type.is_struct else None)
    except OperandError as error:
        raise EditError(f"{user!r} does not fit the new type: {error}") from None
    return type


def _variants(function: Function) -> Iterator[tuple[Function, tuple[Type, ...]]]:
    """A function for each list of argument types that the calls have, with those calls made to call it."""
    groups: dict[tuple[Type, ...], list[Instruction]] = {}
    for call in CallGraph(function.module).calls_of(function):
        if call.opcode == Op.FunctionCall:
            groups.setdefault(tuple(argument.result_type for argument in call.arguments), []).append(call)
    # The original serves the calls that have not changed, or else the last group, after the others have been cloned.
    unchanged = tuple(parameter.result_type for parameter in function.parameters)
    served = unchanged if unchanged in groups else next(reversed(groups))
    for arguments, calls in groups.items():
        if arguments != served:
            clone = clone_function(function)
            for call in calls:
                call.callee = clone
            yield clone, arguments
    yield function, served
