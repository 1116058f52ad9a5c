"""The linked list that holds a module's instructions, and the notices that keep its indexes true."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from spvmod import binary
from spvmod.binary import ByteOrder, Words
from spvmod.enums import Op
from spvmod.errors import EditError, LimitError
from spvmod.ir.instruction import Block, Function, Instruction, Place, Snapshot, with_opcodes
from spvmod.ir.sections import Section, home_of


class Index(Protocol):
    """Something derived from a module that follows its edits. A changed instruction is removed, then added."""

    def added(self, instruction: Instruction) -> None: ...
    def removed(self, instruction: Instruction) -> None: ...


IndexT = TypeVar("IndexT", bound=Index)


class Chain:
    """Links, unlinks and rewrites instructions without judging the edit."""

    def __init__(self, version: tuple[int, int] = (1, 0)) -> None:
        self.generator = 0
        """The header's generator word: the tool in the high half, its version in the low."""
        self.byte_order: ByteOrder = "little"
        self.version = version
        self._schema = 0
        self._bound = 1
        self._is_bound_checked = False
        self._definitions: dict[int, Instruction] = {}
        self._indexes: dict[object, Any] = {}
        self._has_strays = False  # whether some instruction stands outside the section of its opcode
        # An empty node opens each section, and one more closes the last, so that every instruction has neighbours.
        self._starts = {
            number: self._marker(Section(min(number, len(Section)))) for number in range(1, len(Section) + 2)
        }
        for number in range(1, len(Section) + 1):
            self._starts[number]._next, self._starts[number + 1]._previous = (
                self._starts[number + 1],
                self._starts[number],
            )

    def _marker(self, section: Section) -> Instruction:
        node = Instruction()
        node.opcode, node.id, node.word_offset, node._words = Op.Nop, 0, None, ()
        node._previous = node._next = None
        node._place = Place(self, self._definitions, section)  # type: ignore[arg-type]
        return node

    @property
    def version(self) -> tuple[int, int]:
        """The SPIR-V version. spvmod never changes it; setting it converts nothing."""
        return self._version >> 16 & 0xFF, self._version >> 8 & 0xFF

    @version.setter
    def version(self, version: tuple[int, int]) -> None:
        self._version = version[0] << 16 | version[1] << 8

    @property
    def bound(self) -> int:
        """The header's id bound."""
        return self._bound

    def _new_id(self) -> int:
        # A careless producer may have written too small a bound.
        bound = self._bound if self._is_bound_checked else max(self._bound, max(self._definitions, default=0) + 1)
        if bound >= binary.MAX_BOUND:
            raise LimitError(f"no id is left below SPIR-V's limit of {binary.MAX_BOUND:,}; run CompactIds first")
        self._bound, self._is_bound_checked = bound + 1, True
        return bound

    def _index(self, make: Callable[[Any], IndexT]) -> IndexT:
        """The index that `make` builds from this module: built on first use, and told of every edit after."""
        found = self._indexes.get(make)
        if found is None:
            found = self._indexes[make] = make(self)
        return found

    # Reading

    def _run(self, first: int, last: int) -> list[Instruction]:
        """The instructions of the sections from `first` to `last`."""
        found: list[Instruction] = []
        add = found.append
        for section in range(first, last + 1):
            node, end = self._starts[section]._next, self._starts[section + 1]
            while node is not end:
                add(node)
                node = node._next
        return found

    def _scan(self, *opcodes: Op) -> Snapshot[Instruction]:
        """The instructions with these opcodes, or all, looking only at the sections where they can be."""
        homes = [home_of(opcode) for opcode in opcodes]
        if self._has_strays or not homes:
            return with_opcodes(self._run(1, len(Section)), opcodes)
        first = min(home or Section.GLOBALS for home in homes)
        return with_opcodes(self._run(first, max(home or Section.FUNCTIONS for home in homes)), opcodes)

    def _all_words(self) -> list[int]:
        words = [binary.MAGIC, self._version, self.generator, self._bound, self._schema]
        node: Instruction | None = self._starts[1]
        while node is not None:
            words += node._words
            node = node._next
        return words

    # Editing

    def _link(self, node: Instruction, previous: Instruction) -> None:
        """Put `node` after `previous`. A label takes over what follows it in the block."""
        following, place = previous._next, previous._place
        kind = type(node)
        if place.last is previous and place.block is None:  # after an OpFunctionEnd
            place = self._starts[Section.FUNCTIONS]._place
        node._previous, node._next, node._place = previous, following, place
        previous._next = following._previous = node
        if kind is Block:
            self._open_block(node, place)  # type: ignore[arg-type]
        elif kind is Function:
            node._place = Place(place.owner, place.definitions, place.section, node)  # type: ignore[arg-type]
        elif place.last is previous or (place.last is None and node.opcode == _FUNCTION_END):
            place.last = node
        if node.id:
            self._definitions[node.id] = node
        for index in self._indexes.values():
            index.added(node)

    def _open_block(self, label: Block, old: Place) -> None:
        new = Place(old.owner, old.definitions, old.section, old.function, label, label)
        if old.block is None or old.last is label._previous:
            label._place = new
            return
        head, tail = [label._previous], [label]
        while head[-1] is not old.block and tail[-1] is not old.last:
            head.append(head[-1]._previous)
            tail.append(tail[-1]._next)
        if tail[-1] is old.last:
            new.last, old.last, moved = old.last, label._previous, tail
        else:
            new.block, new.last, old.block, moved = old.block, label._previous, label, head
        for node in moved:
            node._place = new

    def _unlink(self, node: Instruction) -> None:
        for index in self._indexes.values():
            index.removed(node)
        previous, following = node._previous, node._next
        previous._next, following._previous = following, previous
        if node._place.last is node and node._place.block is not None and node._place.block is not node:
            node._place.last = previous
        node._next = None
        if node.id:
            del self._definitions[node.id]

    def _rewrite(self, node: Instruction, words: Words) -> None:
        self._check_present(node)
        indexes = list(self._indexes.values())
        for index in indexes:
            index.removed(node)
        node._words = words
        for index in indexes:
            index.added(node)

    def _check_present(self, node: Instruction) -> None:
        if not isinstance(node, Instruction):
            raise EditError(f"expected an instruction, got {node!r}")
        if node._next is None or node._place.definitions is not self._definitions:
            raise EditError(f"{node!r} is erased or belongs to another module")


_FUNCTION_END = Op.FunctionEnd
