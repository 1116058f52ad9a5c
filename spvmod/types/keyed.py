"""Constant-time look-up of global declarations by keys that follow from their words, names and decorations."""

from collections.abc import Collection, Hashable, Iterable
from functools import cache

from spvmod.enums import Op
from spvmod.ir.contents import ModuleContents, editor_of
from spvmod.ir.decorations import DECORATING
from spvmod.ir.instruction import Instruction
from spvmod.ir.names import target_of
from spvmod.ir.nodes import shape_of
from spvmod.ir.sections import Section, home_of

_GLOBALS, _NAME = Section.GLOBALS, Op.Name
_GLOBAL_TOO = frozenset({Op.Variable, Op.UntypedVariableKHR, Op.Undef})


class KeyedIndex:
    """An edit only marks the ids that it touches as stale. The next look-up computes their keys again."""

    kinds: tuple[type[Instruction], ...] = (Instruction,)
    """The classes of instruction that can have a key."""

    def __init__(self, module: ModuleContents) -> None:
        self.module = module
        # Keys follow from these two indexes, so they have to exist first and hear of every edit first.
        self._decorations, self._names = editor_of(module).decorations, editor_of(module).names
        self._buckets: dict[Hashable, dict[Instruction, None]] = {}
        self._filed: dict[int, tuple[Instruction, list[Hashable]]] = {}
        self._stale: dict[int, None] = {}
        self._unsorted: set[Hashable] = set()
        editor_of(module).settle()
        for instruction in editor_of(module).run(_GLOBALS, _GLOBALS):
            if isinstance(instruction, self.kinds):
                self._file(instruction)

    @classmethod
    @cache
    def watches(cls, opcode: Op) -> bool:
        is_declaration = home_of(opcode) == _GLOBALS or opcode in _GLOBAL_TOO
        return issubclass(shape_of(opcode)[1], cls.kinds) if is_declaration else opcode in DECORATING or opcode == _NAME

    def keys_of(self, instruction: Instruction) -> Iterable[Hashable]:
        raise NotImplementedError

    def added(self, instruction: Instruction) -> None:
        if instruction.function is not None:
            return
        if instruction.opcode in DECORATING:
            self._stale.update(dict.fromkeys(self._decorations.affected_by(instruction)))
        elif instruction.opcode == _NAME:
            self._stale[target_of(instruction)] = None
        elif instruction.id:
            self._stale[instruction.id] = None

    removed = added

    def reordered(self) -> None:
        self._unsorted.update(key for key, found in self._buckets.items() if len(found) > 1)

    def lookup(self, key: Hashable) -> Collection[Instruction]:
        """The declarations with that key, the first declared first. The next edit may change the collection."""
        while self._stale:
            self._refile(next(reversed(self._stale)))
            self._stale.popitem()
        found = self._buckets.get(key, ())
        if key in self._unsorted:
            found = self._buckets[key] = dict.fromkeys(editor_of(self.module).in_order(found))
            self._unsorted.discard(key)
        return found

    def _refile(self, result_id: int) -> None:
        if result_id in self._filed:
            instruction, keys = self._filed.pop(result_id)
            for key in keys:
                del self._buckets[key][instruction]
        current = editor_of(self.module).definitions.get(result_id)
        if current is not None and current.section == _GLOBALS:
            self._unsorted.update(key for key in self._file(current) if len(self._buckets[key]) > 1)

    def _file(self, instruction: Instruction) -> list[Hashable]:
        keys = list(self.keys_of(instruction))
        if keys:
            self._filed[instruction.id] = instruction, keys
            for key in keys:
                self._buckets.setdefault(key, {})[instruction] = None
        return keys
