"""Instructions, and the subclasses for types, functions and blocks, to which any instruction can refer.

A module is one doubly linked list. A type, constant, variable, function or block is the instruction that declares it,
so reading an id operand gives that instruction, and two instructions are equal only if they are the same object.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, TypeAlias, TypeVar

import attrs

from spvmod.binary import Words
from spvmod.enums import Decoration, Op, StorageClass
from spvmod.errors import MalformedModuleError, OperandError
from spvmod.grammar import assembly, named
from spvmod.grammar import operands as codec
from spvmod.grammar.flags import flags_of
from spvmod.grammar.generated.core import OPERAND_NAMES
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.sections import LINE_MARKERS, MERGES, TERMINATORS, Section
from spvmod.text import plain

if TYPE_CHECKING:  # a generated stub, which declares the operand properties that the end of this file adds
    from spvmod.ir.operands import Operands
else:
    Operands = object

T = TypeVar("T")
# As in typeshed: None is possible, but so rare that a type checker should not make every pass test for it.
MaybeNone: TypeAlias = Any


class Snapshot(list[T]):
    """A list of instructions as they were when it was asked for. Iteration skips those erased since."""

    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        return filter(_is_linked, super().__iter__())


_is_linked: Any = attrgetter("_next")


class AppliedDecoration(NamedTuple):
    """A decoration as it applies to one target, whether directly or through a group."""

    kind: Decoration
    operands: tuple[Any, ...]
    member: int | None
    instruction: Instruction


class Names(Protocol):
    def get(self, target: int, member: int | None) -> str | None: ...
    def all(self, target: int) -> dict[int | None, str]: ...
    def set(self, target: Instruction, member: int | None, name: str | None) -> None: ...


class Decorations(Protocol):
    def all(self, target: int) -> list[AppliedDecoration]: ...
    def table(self, target: int) -> dict[int | None, dict[int, Any]]: ...
    def get(self, target: int, member: int | None, kind: int) -> tuple[Any, ...] | None: ...
    def set(self, target: Instruction, member: int | None, kind: Decoration, operands: tuple[Any, ...]) -> None: ...
    def remove(self, target: Instruction, member: int | None, kind: Decoration) -> None: ...


class Owner(Protocol):
    """What an instruction needs from its module's Editor, which cannot be imported here."""

    module: Any

    @property
    def names(self) -> Names: ...
    @property
    def decorations(self) -> Decorations: ...
    def read_functions(self) -> bool: ...
    def users(self, instruction: Instruction) -> Snapshot[Instruction]: ...
    def set_operands(self, instruction: Instruction, words: Words) -> None: ...
    def replace_uses(self, old: Instruction, new: Instruction, keep: Iterable[Instruction]) -> None: ...
    def insert_words(self, words: Words, *, after: Instruction) -> Instruction: ...
    def erase(self, *instructions: Instruction) -> None: ...


@attrs.define(eq=False, repr=False, weakref_slot=False)
class Parent:
    """The block, function or section that directly holds a run of instructions.

    They all share one Parent, so that splitting a block has to update only the instructions of the shorter half.
    """

    owner: Owner
    definitions: dict[int, Instruction]
    section: Section
    function: Function | None = None
    block: Block | None = None
    last: Any = None  # the last instruction of the block or function


@attrs.define(eq=False, repr=False, init=False, weakref_slot=False, getstate_setstate=False, match_args=False)
class Instruction(Operands):
    """One instruction of a module. Operands are attributes, by their names in the specification: `store.pointer`.

    An id operand reads as the instruction that defines it, an absent optional one as None, and a repeated one as a
    tuple. Image and memory operands have their names too: `sample.bias`, `load.aligned`, `store.volatile`. Assigning
    to any of them is `set_operand`.
    """

    _opcode: Op
    _id: int
    word_offset: int | None
    """Where the instruction started in the loaded binary; None for one that was added since."""
    _words: Words
    _parent: Parent
    _previous: Any
    _next: Any  # None once erased

    # Where it stands

    if TYPE_CHECKING:
        opcode: Op

        @property
        def id(self) -> int: ...
        @property
        def section(self) -> Section: ...
        @property
        def function(self) -> Function | None: ...
        @property
        def block(self) -> Block | None: ...

    else:  # an attrgetter needs no Python frame
        opcode = property(
            attrgetter("_opcode"),
            lambda self, opcode: self._parent.owner.set_opcode(self, opcode),
            doc="It can be assigned another opcode with the same operands, such as FSub for FAdd.",
        )
        id = property(attrgetter("_id"), doc="The result id, or 0 where there is none.")
        module = property(attrgetter("_parent.owner.module"), doc="The Module that holds the instruction.")
        section = property(attrgetter("_parent.section"), doc="The part of the module's layout that it stands in.")
        function = property(attrgetter("_parent.function"), doc="The function that it belongs to, if any.")
        block = property(attrgetter("_parent.block"), doc="The block that it belongs to, if any.")

    @property
    def following(self) -> Instruction | None:
        """The next instruction in the same section, or in the same block for one in a block."""
        return self._neighbour(self._next)

    @property
    def preceding(self) -> Instruction | None:
        """The previous instruction in the same section, or in the same block (its label too) for one in a block."""
        return self._neighbour(self._previous) if self._next else None

    def _neighbour(self, other: Instruction | None) -> Instruction | None:
        if other is None or not other._words:
            return None
        return other if self._parent.block is None or other._parent is self._parent else None

    @property
    def is_erased(self) -> bool:
        return self._next is None

    # Operands

    @property
    def type(self) -> Type | MaybeNone:
        """The result type, or None where the opcode has none. `result_type` raises instead."""
        if self._opcode in _TYPED and isinstance(found := self._parent.definitions.get(self._words[1]), Type):
            return found
        return self.result_type if syntax_of(self._opcode).has_type else None

    @property
    def result_type(self) -> Type:
        if self._opcode not in _TYPED:
            if not syntax_of(self._opcode).has_type:
                raise OperandError(f"{self!r} has no result type")
            _TYPED.add(self._opcode)
        found = self._parent.definitions.get(self._words[1])
        if not isinstance(found, Type):
            raise self._malformed(f"the result type of {self!r} is not a type")
        return found

    @result_type.setter
    def result_type(self, value: Type) -> None:
        self.set_operand("result_type", value)

    @property
    def operands(self) -> tuple[Any, ...]:
        """Every value after the result type and id, in order: what `Module.insert` takes to make the same again."""
        return self._decoded(named.values)  # type: ignore[no-any-return]

    @property
    def references(self) -> tuple[Instruction, ...]:
        """The instructions that this one refers to, its result type included."""
        return self._decoded(named.references)  # type: ignore[no-any-return]

    @property
    def is_opaque(self) -> bool:
        """Whether it holds words that the grammar does not explain, and that may therefore be ids."""
        return bool(self._decoded(codec.id_positions)[1])

    def has_operand(self, name: str) -> bool:
        """Whether the opcode takes an operand of that name, present or not."""
        return bool(self._decoded(named.declares, name))

    def get_operand(self, name: str) -> Any:
        """An operand by name, also those of extended instructions and of an OpSpecConstantOp's operation."""
        return self._decoded(named.get, name)

    def get_parameters(self, name: str) -> tuple[Any, ...]:
        """The values that an enumerated operand brings along, such as the alignment after MemoryAccess.Aligned."""
        return self._decoded(named.parameters, name)  # type: ignore[no-any-return]

    def set_operand(self, name: str, value: Any) -> None:
        """Replace an operand. Give an enumerant with parameters as a tuple, and None to drop an optional operand."""
        self._parent.owner.set_operands(self, self._decoded(named.replaced, name, value))

    def _decoded(self, reader: Any, *arguments: Any) -> Any:
        try:
            return reader(self._words, self._parent.definitions, *arguments)
        except MalformedModuleError as error:
            if self._parent.owner.read_functions():  # the missing id may be defined in a function that was unread
                return self._decoded(reader, *arguments)
            raise self._malformed(str(error)) from None

    def _malformed(self, message: str) -> MalformedModuleError:
        return MalformedModuleError(message, word_offset=self.word_offset)

    # Uses

    @property
    def uses(self) -> Snapshot[Instruction]:
        """The instructions that use the result, each once. Naming or decorating it is not a use."""
        return self._parent.owner.users(self)

    def replace_uses_with(self, new: Instruction, *, keep: Iterable[Instruction] = ()) -> None:
        """Make every user refer to `new` instead, except those in `keep`.

        `new` may be computed from this: it and what stands between the two in their block are left alone. Debug
        information follows only where it stays true: a line number, for instance, keeps its constant.
        """
        self._parent.owner.replace_uses(self, new, keep)

    def erase(self) -> None:
        """Remove the instruction with its names and decorations. Raises EditError while code uses the result."""
        self._parent.owner.erase(self)

    # Names and decorations

    @property
    def name(self) -> str | None:
        """The OpName of the result; or the operand `name`, for the opcodes that have one."""
        if self._opcode in _NAME_OPERAND:
            return _read_name(self)  # type: ignore[no-any-return]
        return self._parent.owner.names.get(self._id, None)

    @name.setter
    def name(self, value: str | None) -> None:
        if self._opcode in _NAME_OPERAND:
            self.set_operand("name", value)
        else:
            self._parent.owner.names.set(self, None, value)

    @property
    def decorations(self) -> list[AppliedDecoration]:
        """Every decoration of the result and of its members."""
        return self._parent.owner.decorations.all(self._id)

    def has_decoration(self, kind: Decoration, *, member: int | None = None) -> bool:
        return self._parent.owner.decorations.get(self._id, member, kind) is not None

    def get_decoration(self, kind: Decoration, *, member: int | None = None) -> Any:
        """The decoration's operand; a tuple where it has several, True where it has none, None where it is absent."""
        found = self._parent.owner.decorations.get(self._id, member, kind)
        if found is None:
            return None
        return found[0] if len(found) == 1 else found or True

    def decorate(self, kind: Decoration, *operands: Any, member: int | None = None) -> None:
        """Apply a decoration, in the form that its operands need, replacing any earlier value of the same kind."""
        self._parent.owner.decorations.set(self, member, kind, operands)

    def undecorate(self, kind: Decoration, *, member: int | None = None) -> None:
        """Remove a decoration, if present. Other targets of the same decoration group keep theirs."""
        self._parent.owner.decorations.remove(self, member, kind)

    def __dir__(self) -> list[str]:
        """Of all the operand properties, only those that this instruction has."""
        own = {operand.name for operand in self._decoded(codec.split)[1]} | flags_of(self._opcode).keys()
        return [name for name in super().__dir__() if name in own or name not in _OPERAND_PROPERTIES]

    # Text

    def disassemble(self, *, raw_ids: bool = False) -> str:
        """Assembly text; for a function or block, of all of it."""
        return "\n".join(item._text(raw_ids) for item in self._extent())

    def _extent(self) -> list[Instruction]:
        return [self]

    def _run_from(self, first: Instruction, opcodes: Container[Op] | None = None) -> list[Instruction]:
        """To the end of this block or function. An erased one has no instructions left."""
        return run_until(first, self._parent.last._next, opcodes) if self._next else []

    def _text(self, raw_ids: bool) -> str:
        def label(result_id: int) -> str:
            name = None if raw_ids else self._parent.owner.names.get(result_id, None)
            return f"%{re.sub('[^A-Za-z0-9_]', '_', name[:60])}_{result_id}" if name else f"%{result_id}"

        return assembly.render(self._words, self._parent.definitions, label)

    def __str__(self) -> str:
        return plain(self._text(raw_ids=False))

    def __repr__(self) -> str:
        text = str(self)
        return f"<{text if len(text) <= 160 else text[:157] + '...'}>"


_DEVICE = StorageClass.PhysicalStorageBuffer
_TYPED: set[int] = set()  # the opcodes seen so far that have a result type
_NAME_OPERAND = frozenset(
    {Op.Name, Op.MemberName, Op.Extension, Op.ExtInstImport, Op.EntryPoint, Op.TypeOpaque}
    | {Op.ConditionalExtensionINTEL, Op.ConditionalEntryPointINTEL}
)


def _operand_property(name: str) -> property:
    """Operands are properties because defining `__getattr__` would slow down access to every other attribute."""
    plans: dict[int, tuple[Any, int]] = {}
    as_word = named.read_word

    def read(self: Instruction) -> Any:
        try:
            shortcut, at = plans[self._opcode]
            if shortcut is None:
                return self._parent.definitions[self._words[at]]
            return self._words[at] if shortcut is as_word else shortcut(self._words, self._parent.definitions, at)
        except LookupError:  # there is no shortcut, or the words are malformed and `get_operand` will say how
            if self._opcode not in plans and (plan := named.shortcut(self._opcode, name)):
                plans[self._opcode] = plan
        return self.get_operand(name)

    return property(read, lambda self, value: self.set_operand(name, value))


_read_name: Any = _operand_property("name").fget
_OPERAND_PROPERTIES = frozenset(OPERAND_NAMES.split()) - {"name"}
for _name in _OPERAND_PROPERTIES:
    setattr(Instruction, _name, _operand_property(_name))


def run_until(first: Instruction, end: Instruction | None, opcodes: Container[Op] | None = None) -> list[Instruction]:
    """The instructions from `first` up to but without `end`; only those with the `opcodes`, if these are given."""
    found = []
    while first is not end:
        if opcodes is None or first._opcode in opcodes:
            found.append(first)
        first = first._next
    return found


class Type(Instruction):
    """Any OpType* instruction. The common kinds have subclasses, which work with `match`."""

    __slots__ = ()

    is_void: ClassVar[bool] = False
    is_bool: ClassVar[bool] = False
    is_int: ClassVar[bool] = False
    is_float: ClassVar[bool] = False
    is_scalar: ClassVar[bool] = False
    """True for booleans and numbers."""
    is_vector: ClassVar[bool] = False
    is_matrix: ClassVar[bool] = False
    is_array: ClassVar[bool] = False
    """True for runtime arrays too."""
    is_struct: ClassVar[bool] = False
    is_pointer: ClassVar[bool] = False
    """True for untyped pointers too."""

    @property
    def is_device_pointer(self) -> bool:
        """Whether it is a pointer in the storage class PhysicalStorageBuffer, which holds a device address."""
        return self.is_pointer and self.storage_class == _DEVICE

    @property
    def is_signed(self) -> bool:
        """Whether it is a signed integer, or a vector of them."""
        return self.scalar_type.is_int and bool(self.scalar_type.signedness)

    def is_vector_of(self, count: int) -> bool:
        return self.is_vector and self.component_count == count

    @property
    def scalar_type(self) -> Type:
        """The component type of a vector or matrix of any kind; otherwise the type itself."""
        return self

    @property
    def parts(self) -> tuple[Type, ...]:
        """The types that a value of this type holds directly: members, or the one element, column or component."""
        return ()

    def part(self, index: int | None) -> Type:
        """The type that one index of an access chain or extraction selects. None is an index that is not constant."""
        if not (parts := self.parts):
            raise OperandError(f"{self.spelling} cannot be indexed")
        return parts[0]

    @property
    def spelling(self) -> str:
        """A short description for people, such as `float32x4[8]`. It is finite for cyclic types too."""
        return self._spell(6)

    def _spell(self, depth: int) -> str:
        return re.sub("(KHR|EXT|NV)$", "", re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", self._opcode.name[4:])).lower()

    def _type_at(self, index: int) -> Type:
        found = self._parent.definitions.get(self._words[index])
        if not isinstance(found, Type):
            raise self._malformed(f"{self!r} refers to %{self._words[index]}, which is not a type")
        return found


class Block(Instruction):
    """An OpLabel, standing for its block."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def function(self) -> Function: ...

    def instructions(self, *opcodes: Op) -> Snapshot[Instruction]:
        """What follows the label, terminator included; only the given opcodes, if any."""
        return Snapshot(self._run_from(self._next, frozenset(opcodes) or None))

    def _extent(self) -> list[Instruction]:
        return self._run_from(self) or [self]

    @property
    def terminator(self) -> Instruction | None:
        """None while the block is being built."""
        last: Instruction = self._parent.last
        while last._opcode not in TERMINATORS:
            if last._opcode not in _MARKING:  # compilers put line and scope markers even after a terminator
                return None
            last = last._previous
        return last

    @property
    def merge(self) -> Instruction | None:
        """The OpSelectionMerge or OpLoopMerge, where the block is a header."""
        candidate: Instruction = (self.terminator or self._parent.last._next)._previous
        while candidate._opcode in _MARKING:
            candidate = candidate._previous
        return candidate if candidate._opcode in MERGES else None

    @property
    def phis(self) -> Snapshot[Instruction]:
        found: Snapshot[Instruction] = Snapshot()
        item = self._next
        while item._parent is self._parent and item._opcode in _AMONG_PHIS:
            if item._opcode is _PHI:
                found.append(item)
            item = item._next
        return found

    @property
    def successors(self) -> tuple[Block, ...]:
        """The blocks that the terminator may branch to, each once."""
        terminator = self.terminator
        if terminator is None:
            return ()
        targets: tuple[Any, ...]
        words, defining = terminator._words, self._parent.definitions.get
        if terminator._opcode is _BRANCH:
            targets = (defining(words[1]),)
        elif terminator._opcode is _CONDITIONAL:
            first, second = defining(words[2]), defining(words[3])
            targets = (first,) if first is second else (first, second)
        elif terminator._opcode is _SWITCH:
            targets = tuple(dict.fromkeys([terminator.default, *(label for _, label in terminator.targets)]))
        else:
            return ()
        for target in targets:
            if not isinstance(target, Block) or target._parent.function is not self._parent.function:
                raise terminator._malformed(f"{terminator!r} branches to something that is no block of its function")
        return targets


_BRANCH, _CONDITIONAL, _SWITCH, _PHI = Op.Branch, Op.BranchConditional, Op.Switch, Op.Phi
_MARKING = LINE_MARKERS | {Op.ExtInst}
_AMONG_PHIS = _MARKING | {Op.Phi}


class Function(Instruction):
    """An OpFunction, standing for its function."""

    __slots__ = ()

    def instructions(self, *opcodes: Op) -> Snapshot[Instruction]:
        """Everything from OpFunction to OpFunctionEnd; only the given opcodes, if any."""
        return Snapshot(self._run_from(self, frozenset(opcodes) or None))

    def _extent(self) -> list[Instruction]:
        return self._run_from(self) or [self]

    @property
    def return_type(self) -> Type:  # type: ignore[override]
        return self.result_type

    @property
    def parameters(self) -> tuple[Instruction, ...]:
        return tuple(item for item in self._signature() if item._opcode == Op.FunctionParameter)

    def _signature(self) -> list[Instruction]:
        found: list[Instruction] = [self]
        while found[-1]._next._parent is self._parent and found[-1]._next is not self._parent.last:
            found.append(found[-1]._next)
        return found

    @property
    def entry_block(self) -> Block | None:
        """None for a declaration without a body."""
        first = self._signature()[-1]._next
        return first if isinstance(first, Block) else None

    @property
    def blocks(self) -> Snapshot[Block]:
        found: Snapshot[Block] = Snapshot()
        block = self.entry_block
        while isinstance(block, Block):
            found.append(block)
            block = block._parent.last._next
        return found
