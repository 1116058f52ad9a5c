"""The linked list that holds a module's instructions. It tells the module's indexes about every change."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, TypeVar

from spvmod import binary
from spvmod.binary import Words
from spvmod.enums import Op
from spvmod.errors import EditError, LimitError
from spvmod.ir.instruction import Block, Function, Instruction, Parent, Snapshot, run_until
from spvmod.ir.nodes import shape_of
from spvmod.ir.sections import Section, home_of

_NOP, _FUNCTION_END = Op.Nop, Op.FunctionEnd
_BOUNDARIES = frozenset({Op.Label, Op.Function, Op.FunctionEnd})
_FUNCTIONS = int(Section.FUNCTIONS)
_MARKERS = [*((int(section), section) for section in Section), (_FUNCTIONS + 1, Section.FUNCTIONS)]


class Index(Protocol):
    """Something derived from a module that follows its edits. A changed instruction is removed, then added.

    One that depends on the order of the globals may also have a method `reordered`, called after they are sorted.
    """

    def watches(self, opcode: Op, /) -> bool:
        """Whether `added` and `removed` have to be called for instructions with this opcode."""

    def added(self, instruction: Instruction) -> None: ...
    def removed(self, instruction: Instruction) -> None: ...


IndexT = TypeVar("IndexT", bound=Index)


def every_opcode(*_: object) -> bool:
    """The `watches` of an index that follows every instruction."""
    return True


def between(early: Instruction, late: Instruction) -> list[Instruction] | None:
    """What stands between two instructions of one block, but for phis. None unless they come in this order.

    Stepping on from both at once bounds the time by their distance.
    """
    parent, found = early._parent, []
    if late._parent is not parent or parent.block is None:
        return None
    from_early, from_late = early._next, late
    while from_early is not late:
        if from_late is early or from_early._parent is not parent:
            return None
        found += [from_early] * (from_early._opcode != Op.Phi)
        from_early, from_late = from_early._next, from_late._next or from_late
    return found


@lru_cache(maxsize=4096)
def _form_of(opcode: int, operand_words: int) -> tuple[Op, type[Instruction], int, int]:
    """`shape_of`, and the first word, whose object all such instructions then share."""
    member, kind, id_at = shape_of(opcode)
    return member, kind, id_at, operand_words + id_at + 1 << 16 | opcode


class Unread(NamedTuple):
    """A loaded module's functions, before anything has asked for their Instruction objects."""

    words: Words
    """The whole binary."""
    starts: dict[int, int]
    """For each id defined in a function, the index in `words` at which its instruction starts."""
    bodies: dict[int, list[int]]
    """For each function, by its start: the starts of its instructions for which `bears_on_memory` is true."""
    read: Callable[[], None]


class _Watchers(dict[Op, list[Index]]):
    """By opcode, the indexes to tell of an edit. The first edit to an instruction with that opcode finds them."""

    def __init__(self, owner: InstructionList) -> None:
        self._owner = owner

    def __missing__(self, opcode: Op) -> list[Index]:
        self._owner.opcodes.add(opcode)
        self._owner.has_additions = True
        return self.setdefault(opcode, [index for index in self._owner.indexes.values() if index.watches(opcode)])


class InstructionList:
    """Links, unlinks and rewrites instructions. It does not check that an edit is valid: the Editor does that."""

    def __init__(self, module: Any) -> None:
        self.module = module
        self.version_word = 0
        self.schema = 0
        self.bound = 1
        self._id_limit = 0  # 0 until `new_id` has compared the header's bound with the ids in use
        self.definitions: dict[int, Instruction] = {}
        self.indexes: dict[object, Any] = {}
        self.watchers = _Watchers(self)
        self.opcodes: set[Op] = set()  # every opcode that the module holds or has held
        self.ranks: dict[Instruction, int] = {}  # kept by `in_order`
        self.unread: Unread | None = None
        self.as_read: list[Instruction] | None = None  # if set, it receives the functions' instructions as loaded
        self.has_additions = False
        self.has_strays = False  # whether some instruction stands outside the section of its opcode
        # An empty node opens each section, and one more closes the last, so that every instruction has neighbours.
        self.starts: dict[int, Instruction] = {}
        previous = None
        for number, section in _MARKERS:
            self.starts[number] = node = Instruction()
            node._opcode, node._id, node.word_offset, node._words = _NOP, 0, None, ()
            node._parent = Parent(self, self.definitions, section)  # type: ignore[arg-type]
            node._previous, node._next = previous, None
            if previous:
                previous._next = node
            previous = node

    def new_id(self, count: int = 1) -> int:
        """The first of `count` new ids."""
        bound = self.bound
        if bound + count > self._id_limit:
            # This is also so the first time, since a careless producer may have written too small a bound.
            unread = self.unread.starts if self.unread else ()
            bound = max(bound, max(self.definitions, default=0) + 1, max(unread, default=0) + 1)
            if bound + count > binary.MAX_BOUND:
                raise LimitError(f"no id is left below SPIR-V's limit of {binary.MAX_BOUND:,}; run CompactIds first")
            self._id_limit = binary.MAX_BOUND
        self.bound = bound + count
        return bound

    def index(self, make: Callable[[Any], IndexT]) -> IndexT:
        """The index that `make` builds from this module: built on first use, and told of every edit after."""
        if make not in self.indexes:
            found = self.indexes[make] = make(self.module)
            for opcode in filter(found.watches, self.watchers):
                self.watchers[opcode] = [*self.watchers[opcode], found]
        return self.indexes[make]  # type: ignore[no-any-return]

    # Reading

    def read_functions(self) -> bool:
        """Call this before anything that may concern a function. Returns whether they were still unread."""
        unread, self.unread = self.unread, None
        if unread is not None:
            unread.read()
            if self.as_read is not None:
                self.as_read += self.run(_FUNCTIONS, _FUNCTIONS)
        return unread is not None

    def run(self, first: int, last: int, opcodes: Container[Op] | None = None) -> list[Instruction]:
        """The instructions of the sections from `first` to `last`; only those with the `opcodes`, if given."""
        if last == _FUNCTIONS:
            self.read_functions()
        found: list[Instruction] = []
        for section in range(first, last + 1):
            found += run_until(self.starts[section]._next, self.starts[section + 1], opcodes)
        return found

    def scan(self, *opcodes: Op) -> Snapshot[Instruction]:
        """The instructions with these opcodes, or all, looking only at the sections where they can be."""
        homes: set[Any] = set(map(home_of, self.opcodes.intersection(opcodes)))
        if opcodes and not homes:
            return Snapshot()
        if None in homes:
            homes = homes - {None} | {Section.GLOBALS, Section.FUNCTIONS}
        first, last = (min(homes), max(homes)) if homes and not self.has_strays else (1, _FUNCTIONS)
        return Snapshot(self.run(first, last, frozenset(opcodes) or None))

    def in_order(self, declarations: Collection[Instruction]) -> list[Instruction]:
        """Some globals, in the order in which they stand now."""
        if not all(map(self.ranks.__contains__, declarations)):
            self.ranks = {item: rank for rank, item in enumerate(self.run(Section.GLOBALS, Section.GLOBALS))}
        return sorted(declarations, key=self.ranks.__getitem__)

    def all_words(self) -> list[int]:
        words = [binary.MAGIC, self.version_word, self.module.generator, self.bound, self.schema]
        node: Instruction | None = self.starts[1]
        while node is not None:
            words += node._words
            node = node._next
        words += self.unread.words[min(self.unread.bodies) :] if self.unread else ()
        return words

    # Editing

    def link(self, node: Instruction, previous: Instruction) -> None:
        """Put `node` after `previous`. A label takes over what follows it in the block."""
        following = previous._next
        node._previous, node._next = previous, following
        previous._next = following._previous = node
        node._parent = parent = previous._parent
        if node._opcode in _BOUNDARIES:
            self._fit_in(node, parent)
        elif parent.last is previous:
            if parent.block is None:  # after an OpFunctionEnd
                node._parent = self.starts[_FUNCTIONS]._parent
            else:
                parent.last = node
        if node._id:
            self.definitions[node._id] = node
        for index in self.watchers[node._opcode]:
            index.added(node)

    def _fit_in(self, node: Any, parent: Parent) -> None:
        """Find the Parent of a node that starts or ends a block or function."""
        if type(node) is Block:
            self._open_block(node, parent)
        elif type(node) is Function:
            node._parent = Parent(parent.owner, parent.definitions, parent.section, node)
        elif parent.function is not None:
            node._parent = parent.function._parent
            node._parent.last = node

    def put(self, previous: Instruction, opcode: int, type: Instruction | None, operands: Words) -> Any:
        """Make an instruction from operands that are words already, and link it after `previous`."""
        member, kind, id_at, head = _form_of(opcode, len(operands))
        node = kind()
        node._opcode, node.word_offset = member, None
        node._id = result = self.new_id() if id_at else 0
        node._words = ((head, type._id, result) if type else (head, result) if result else (head,)) + operands
        self.link(node, previous)
        return node

    def put_last(self, section: Section, opcode: int, type: Instruction | None, operands: Words) -> Any:
        """`put` at the end of a section before the functions."""
        return self.put(self.starts[section + 1]._previous, opcode, type, operands)

    def append(self, block: Block, opcode: int, *operands: int) -> Instruction:
        return self.put(block._parent.last, opcode, None, operands)  # type: ignore[no-any-return]

    def _open_block(self, label: Block, old: Parent) -> None:
        new = Parent(old.owner, old.definitions, old.section, old.function, label, label)
        if old.block is None or old.last is label._previous:
            label._parent = new
            return
        head, tail, first, last = label._previous, label, old.block, old.last
        while head is not first and tail is not last:
            head, tail = head._previous, tail._next
        if tail is last:
            new.last, old.last, node = last, label._previous, label
        else:
            new.block, new.last, old.block, node = first, label._previous, label, first
        stop = new.last._next
        while node is not stop:
            node._parent = new
            node = node._next

    def unlink(self, node: Instruction) -> None:
        for index in self.watchers[node._opcode]:
            index.removed(node)
        previous, following = node._previous, node._next
        previous._next, following._previous = following, previous
        if node._parent.last is node and node._parent.block is not None and node._parent.block is not node:
            node._parent.last = previous
        node._next = None
        self.ranks.pop(node, None)
        if node._id:
            del self.definitions[node._id]

    def rewrite(self, node: Instruction, words: Words) -> None:
        indexes = self.watchers[node._opcode]
        for index in indexes:
            index.removed(node)
        node._words = words
        for index in indexes:
            index.added(node)

    def check_present(self, node: Instruction) -> None:
        if not isinstance(node, Instruction):
            raise EditError(f"expected an instruction, got {node!r}")
        if node._next is None or node._parent.definitions is not self.definitions:
            raise EditError(f"{node!r} is erased or belongs to another module")
