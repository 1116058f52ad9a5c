"""The one dictionary behind Find, Get and Create, keyed on opcode, operand words and decorations."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

import attrs

from spvmod.binary import Words
from spvmod.enums import AddressingModel, Capability, Decoration, Op
from spvmod.errors import EditError
from spvmod.grammar.operands import without_result
from spvmod.ir.accessors import next_of, raw_words
from spvmod.ir.contents import ModuleContents, editor_of
from spvmod.ir.decorations import DECORATING
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.nodes import shape_of
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import ImageType, IntType
from spvmod.ir.values import Constant

T = TypeVar("T", covariant=True)

# The only types that a module may declare twice.
REPEATABLE = frozenset(
    {Op.TypeStruct, Op.TypeArray, Op.TypeRuntimeArray, Op.TypePointer, Op.TypeUntypedPointerKHR}
    | {Op.TypeNodePayloadArrayAMDX}
)
_UNDECORATED: frozenset[tuple[int | None, Words]] = frozenset()

Fingerprint = frozenset[tuple[int | None, Words]]


@attrs.frozen
class Decorate:
    kind: Decoration
    operands: tuple[int, ...] = ()
    member: int | None = None


@attrs.frozen
class Request(Generic[T]):
    """A type that is wanted; `T` is the class of the answer."""

    opcode: Op
    operands: Sequence[Any] = ()
    decorations: Sequence[Decorate] = ()


class _Declarations:
    """The index of types and constants, by their words without the result id. Each list is in order of declaration."""

    @staticmethod
    @cache
    def watches(opcode: Op) -> bool:
        return opcode in DECORATING or opcode == Op.Undef or issubclass(shape_of(opcode)[1], Type | Constant)

    def __init__(self, module: ModuleContents) -> None:
        self._editor = editor_of(module)
        self.answers: dict[Hashable, Any] = {}
        """What `get_*` has returned, by its arguments. An edit that could change an answer drops them all."""
        # Nearly all are the only ones with their words, and a list for each would be work for the cycle collector.
        self._first: dict[Words, Instruction] = {}
        self._repeated: dict[Words, list[Instruction]] = {}
        self._unsorted: set[Words] = set()
        self._editor.settle()
        for item in self._editor.run(Section.GLOBALS, Section.GLOBALS, set(filter(self.watches, self._editor.opcodes))):
            self._enter(item, without_result(raw_words(item)))

    def _enter(self, item: Instruction, words: Words) -> bool:
        """Returns whether there is an equal one."""
        if (first := self._first.setdefault(words, item)) is not item:
            self._repeated.setdefault(words, [first]).append(item)
        return first is not item

    def added(self, item: Instruction) -> None:
        if item.opcode in DECORATING:
            self._redecorated(item)
        elif item.function is None:
            is_repeated = self._enter(item, words := without_result(raw_words(item)))
            if is_repeated and raw_words(next_of(item)):  # it is not the last global, so it may precede an equal one
                self._unsorted.add(words)
                self.answers.clear()

    def removed(self, item: Instruction) -> None:
        if item.opcode in DECORATING:
            self._redecorated(item)
        elif item.function is None:
            if len(alike := self._repeated.get(words := without_result(raw_words(item)), [])) > 1:
                alike.remove(item)
                self._first[words] = alike[0]
            else:
                del self._first[words]
                self._repeated.pop(words, None)
            self.answers.clear()

    def _redecorated(self, decorating: Instruction) -> None:
        targets = map(self._editor.definitions.get, self._editor.decorations.affected_by(decorating))
        if any(target and self.watches(target.opcode) for target in targets):
            self.answers.clear()

    def reordered(self) -> None:
        self._unsorted.update(self._repeated)
        self.answers.clear()

    def with_words(self, words: Words) -> list[Instruction]:
        if words not in self._repeated:
            return [self._first[words]] if words in self._first else []
        if words in self._unsorted:
            self._unsorted.remove(words)
            self._repeated[words] = self._editor.in_order(self._repeated[words])
        return self._repeated[words]


class Table:
    """Finds and declares types and constants. Of several equal declarations it gives the first, and merges none."""

    def __init__(self, module: ModuleContents) -> None:
        self._module, self._editor = module, editor_of(module)
        self.exclusive: set[Instruction] = set()  # what create_* made, which find_* and get_* never return

    @cached_property
    def declarations(self) -> _Declarations:
        return self._editor.index(_Declarations)

    def set_exclusive(self, declaration: Instruction, is_exclusive: bool = True) -> None:
        (self.exclusive.add if is_exclusive else self.exclusive.discard)(declaration)
        self.declarations.answers.clear()

    def matches(self, words: Words, fingerprint: Fingerprint = _UNDECORATED) -> Iterator[Any]:
        for item in self.declarations.with_words(without_result(words)):
            is_unique = isinstance(item, Type) and item.opcode not in REPEATABLE  # it matches however it is decorated
            decorations = _UNDECORATED if is_unique else self._editor.decorations.fingerprint(item.id)
            if decorations == fingerprint and item not in self.exclusive:
                yield item

    def find_words(self, words: Words, fingerprint: Fingerprint = _UNDECORATED) -> Any:
        return next(self.matches(words, fingerprint), None)

    def find(self, request: Request[T], words: Words = ()) -> T | None:
        fingerprint = _UNDECORATED
        if request.decorations:
            fingerprint = frozenset((item.member, (item.kind, *item.operands)) for item in request.decorations)
        return self.find_words(words or self._editor.encode(request.opcode, request.operands), fingerprint)  # type: ignore[no-any-return]

    def get(self, request: Request[T]) -> T:
        words = self._editor.encode(request.opcode, request.operands)
        return self.find(request, words) or self.declare(request, words)

    def create(self, request: Request[T]) -> T:
        if request.opcode not in REPEATABLE:
            if existing := self.find(request):
                raise EditError(f"SPIR-V forbids a second {existing!r}; use get_* for it")
            return self.declare(request)
        created = self.declare(request)
        self.set_exclusive(created)  # type: ignore[arg-type]
        return created

    def declare(self, request: Request[T], words: Words = ()) -> T:
        declared: Any = self._editor.insert_words(words or self._editor.encode(request.opcode, request.operands))
        try:
            for item in request.decorations:
                declared.decorate(item.kind, *item.operands, member=item.member)
        except Exception:
            declared.erase()
            raise
        self.allow(declared)
        return declared  # type: ignore[no-any-return]

    def allow(self, declared: Instruction) -> None:
        """Declare what 64-bit texels need, and the addressing model that device pointers need."""
        if (
            isinstance(declared, ImageType)
            and isinstance(texel := declared.sampled_type, IntType)
            and texel.width == 64
        ):
            self._module.require_capability(Capability.Int64ImageEXT)
        if isinstance(declared, Type) and declared.is_device_pointer:
            model = self._module.memory_model
            if model.addressing_model == AddressingModel.Logical:
                model.addressing_model = AddressingModel.PhysicalStorageBuffer64
