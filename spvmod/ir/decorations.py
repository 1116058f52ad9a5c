"""The index of decorations, in all their forms, and editing them one target at a time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from spvmod.binary import Words
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError, MalformedModuleError, OperandError
from spvmod.grammar import named
from spvmod.grammar.operands import finish
from spvmod.grammar.syntax import ID_KINDS, enumerants_of
from spvmod.ir.instruction import AppliedDecoration, Instruction
from spvmod.ir.type_kinds import StructType

_MEMBER_FORM = {
    Op.Decorate: Op.MemberDecorate,
    Op.DecorateString: Op.MemberDecorateString,
    Op.DecorateId: Op.MemberDecorateIdEXT,
}
_DECORATE = Op.Decorate
_OF_MEMBER = frozenset(_MEMBER_FORM.values())
_DIRECT = _OF_MEMBER | set(_MEMBER_FORM)
WITH_IDS = frozenset({Op.DecorateId, Op.MemberDecorateIdEXT})
_GROUPED = frozenset({Op.GroupDecorate, Op.GroupMemberDecorate})
DECORATING = _DIRECT | _GROUPED

# The specification lets a target carry these several times, with different operands.
_REPEATABLE = frozenset(
    {Decoration.FuncParamAttr, Decoration.UserSemantic}
    | {Decoration.CacheControlLoadINTEL, Decoration.CacheControlStoreINTEL}
)

_Key = tuple[int | None, int]  # member, kind


def _key(instruction: Instruction) -> _Key:
    words = instruction._words
    return (words[2], words[3]) if instruction._opcode in _OF_MEMBER else (None, words[2])


def payload(instruction: Instruction) -> Words:
    """The words of the decoration and its operands, which do not depend on the target."""
    return instruction._words[3 if instruction._opcode in _OF_MEMBER else 2 :]


def _group_targets(instruction: Instruction) -> list[tuple[int, int | None]]:
    rest = instruction._words[2:]
    if instruction._opcode == Op.GroupDecorate:
        return [(target, None) for target in rest]
    return list(zip(rest[::2], rest[1::2], strict=False))


def _operands(instruction: Instruction) -> tuple[Any, ...]:
    if instruction._opcode not in WITH_IDS:
        try:
            return named.literal_parameters(_DECORATE, payload(instruction), "decoration")
        except MalformedModuleError:
            pass  # decoding it in its module succeeds, or fails with its word offset
    return instruction.get_parameters("decoration")


@lru_cache(maxsize=1024)
def _form_of(kind: int) -> Op:
    """The opcode that a decoration's operands call for."""
    kinds = {parameter.kind for item in enumerants_of("Decoration", kind) or () for parameter in item.parameters}
    return Op.DecorateId if kinds & ID_KINDS else Op.DecorateString if kinds == {"LiteralString"} else Op.Decorate


class DecorationIndex:
    watches = DECORATING.__contains__

    def __init__(self, module: Any) -> None:
        self._module = module
        self._direct: dict[int, dict[_Key, list[Instruction]]] = {}
        self._groups: dict[int, list[tuple[int | None, Instruction]]] = {}
        self._applications: dict[int, list[Instruction]] = {}
        for instruction in module._editor.scan(*DECORATING):
            self.added(instruction)

    def added(self, instruction: Instruction) -> None:
        subject = instruction._words[1]
        if instruction._opcode in _DIRECT:
            self._direct.setdefault(subject, {}).setdefault(_key(instruction), []).append(instruction)
        else:
            self._applications.setdefault(subject, []).append(instruction)
            for target, member in _group_targets(instruction):
                self._groups.setdefault(target, []).append((member, instruction))

    def removed(self, instruction: Instruction) -> None:
        if instruction._opcode in _DIRECT:
            self._direct[instruction._words[1]][_key(instruction)].remove(instruction)
        else:
            self._applications[instruction._words[1]].remove(instruction)
            for target, member in _group_targets(instruction):
                self._groups[target].remove((member, instruction))

    # Reading

    def affected_by(self, instruction: Instruction) -> list[int]:
        """The ids whose decorations depend on a decorating instruction."""
        if instruction._opcode in _GROUPED:
            return [target for target, _ in _group_targets(instruction)]
        target = instruction._words[1]
        return [target, *(item for use in self._applications.get(target, ()) for item, _ in _group_targets(use))]

    def sources(self, target: int) -> Iterator[tuple[int | None, Instruction]]:
        """(member, instruction) for each decoration that reaches the target."""
        for (member, _), instructions in self._direct.get(target, {}).items():
            for instruction in instructions:
                yield member, instruction
        for member, application in self._groups.get(target, ()):
            for instructions in self._direct.get(application._words[1], {}).values():
                for instruction in instructions:
                    yield member, instruction

    def fingerprint(self, target: int) -> frozenset[tuple[int | None, Words]]:
        """Equal for two targets with the same decorations, however they arrive."""
        return frozenset([(member, payload(instruction)) for member, instruction in self.sources(target)])

    def all(self, target: int) -> list[AppliedDecoration]:
        if target not in self._direct and target not in self._groups:
            return []
        return [
            AppliedDecoration(instruction.decoration, _operands(instruction), member, instruction)
            for member, instruction in self.sources(target)
        ]

    def table(self, target: int) -> dict[int | None, dict[int, Any]]:
        """All of a target's decorations as `table[member][kind]`: the first operand, or True if there is none.

        The member None, which is always present, stands for the target itself.
        """
        found: dict[int | None, dict[int, Any]] = {None: {}}
        for member, source in self.sources(target):
            found.setdefault(member, {}).setdefault(_key(source)[1], (*_operands(source), True)[0])
        return found

    def targets_with(self, kind: int) -> list[int]:
        """The ids that have a kind of decoration themselves, and not on a member."""
        key = None, kind
        direct = [target for target, kinds in self._direct.items() if kinds.get(key)]
        return direct + [target for target in self._groups if self._matching(target, None, kind)]

    def _matching(self, target: int, member: int | None, kind: int) -> list[Instruction]:
        found = self._direct[target].get((member, kind), []) if target in self._direct else []
        for grouped_member, application in self._groups.get(target, ()):
            if grouped_member == member:
                found = found + self._direct.get(application._words[1], {}).get((None, kind), [])
        return found

    def get(self, target: int, member: int | None, kind: int) -> tuple[Any, ...] | None:
        found = (target in self._direct or target in self._groups) and self._matching(target, member, kind)
        return _operands(found[0]) if found else None

    # Editing

    def set(self, target: Instruction, member: int | None, kind: Decoration, operands: tuple[Any, ...]) -> None:
        words = self.encoded(target, member, kind, operands)
        wanted = words[2 if member is None else 3 :]
        present = [payload(item) for item in self._matching(target._id, member, kind)]
        if present == [wanted] or (kind in _REPEATABLE and wanted in present):
            return
        old = [] if kind in _REPEATABLE else self._own(target, member, kind)
        self._module._editor.insert_words(words, after=old[0] if old else None)
        for instruction in old:
            self._module._editor.unlink(instruction)

    def encoded(self, target: Instruction, member: int | None, kind: Decoration, operands: tuple[Any, ...]) -> Words:
        if member is not None:
            if not isinstance(target, StructType):
                raise OperandError(f"only a struct has members to decorate, and {target!r} is none")
            target.part(member)
        opcode = _form_of(kind) if isinstance(kind, int) else Op.Decorate
        subject = [target] if member is None else [target, member]
        words: Words = self._module._editor.encode(
            opcode if member is None else _MEMBER_FORM[opcode], [*subject, kind, *operands]
        )
        return words

    def remove(self, target: Instruction, member: int | None, kind: Decoration) -> None:
        for instruction in self._own(target, member, kind):
            self._module._editor.unlink(instruction)

    def _own(self, target: Instruction, member: int | None, kind: int) -> list[Instruction]:
        """The target's decorations of one kind, after taking it out of any group that supplies one."""
        for grouped_member, application in list(self._groups.get(target._id, ())):
            group = application._words[1]
            if grouped_member == member and self._direct.get(group, {}).get((None, kind)):
                for _, instruction in list(self.sources(group)):
                    self.copy(instruction, target._id, member)
                self._leave(application, target._id, member)
        return list(self._matching(target._id, member, kind))

    def copy(self, source: Instruction, target: int, member: int | None, words: Words | None = None) -> None:
        """Give the target a decoration like `source`. For one with id operands, `words` has them translated."""
        opcode = next((whole for whole, part in _MEMBER_FORM.items() if source._opcode in (whole, part)), None)
        if opcode is None:
            raise EditError(f"{source!r} is not a decoration")
        head = [opcode, target] if member is None else [_MEMBER_FORM[opcode], target, member]
        tail = (words or source._words)[-len(payload(source)) :]
        self._module._editor.insert_words(finish([*head, *tail]))

    def _leave(self, application: Instruction, target: int, member: int | None) -> None:
        others = [pair for pair in _group_targets(application) if pair != (target, member)]
        if others:
            rest = [word for pair in others for word in pair if word is not None]
            self._module._editor.rewrite(application, finish([*application._words[:2], *rest]))
        else:
            self._module._editor.unlink(application)

    def clear(self, target: int) -> None:
        """Remove everything that decorates the target."""
        for member, application in list(self._groups.get(target, ())):
            if not application.is_erased:
                self._leave(application, target, member)
        for instructions in list(self._direct.get(target, {}).values()):
            for instruction in list(instructions):
                self._module._editor.unlink(instruction)
