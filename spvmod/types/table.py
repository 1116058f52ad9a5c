"""The one dictionary behind Find, Get and Create, keyed on opcode, operand words and decorations."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from spvmod.binary import Words
from spvmod.enums import AddressingModel, Decoration, Op, StorageClass
from spvmod.errors import EditError
from spvmod.grammar.operands import without_result
from spvmod.ir.bare import BareModule
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.values import Constant
from spvmod.types.keyed import KeyedIndex

T = TypeVar("T", covariant=True)

# The only types that a module may declare twice.
REPEATABLE = frozenset(
    {Op.TypeStruct, Op.TypeArray, Op.TypeRuntimeArray, Op.TypePointer, Op.TypeUntypedPointerKHR}
    | {Op.TypeNodePayloadArrayAMDX}
)
_UNDEF = Op.Undef
_UNDECORATED: frozenset[tuple[int | None, Words]] = frozenset()

Fingerprint = frozenset[tuple[int | None, Words]]


class Decorate(NamedTuple):
    kind: Decoration
    operands: tuple[int, ...] = ()
    member: int | None = None


class Request(NamedTuple, Generic[T]):
    """A type that is wanted; `T` is the class of the answer."""

    opcode: Op
    operands: Sequence[Any] = ()
    decorations: Sequence[Decorate] = ()


class _Declarations(KeyedIndex):
    def keys_of(self, instruction: Instruction) -> Iterable[Hashable]:
        if isinstance(instruction, Constant) or instruction.opcode in REPEATABLE or instruction.opcode == _UNDEF:
            return [(without_result(instruction._words), self.module._decorations.fingerprint(instruction.id))]
        if isinstance(instruction, Type):  # there cannot be a second one, so it matches however it is decorated
            return [(without_result(instruction._words), _UNDECORATED)]
        return ()


class Table:
    """The first declaration wins, and nothing is merged."""

    def __init__(self, module: BareModule) -> None:
        self._module = module
        self._exclusive: set[Instruction] = set()  # made by create_*, so never an answer to find_* or get_*

    def _matches(self, words: Words, fingerprint: Fingerprint = _UNDECORATED) -> list[Any]:
        found = self._module._index(_Declarations).lookup((without_result(words), fingerprint))
        return [item for item in found if item not in self._exclusive]

    def _find_words(self, words: Words, fingerprint: Fingerprint = _UNDECORATED) -> Any:
        found = self._matches(words, fingerprint)
        return found[0] if found else None

    def _get_words(self, words: Words) -> Any:
        return self._find_words(words) or self._module._insert_words(words)

    def _find(self, request: Request[T]) -> T | None:
        fingerprint = frozenset((item.member, (item.kind, *item.operands)) for item in request.decorations)
        return self._find_words(self._module._encode(request.opcode, request.operands), fingerprint)  # type: ignore[no-any-return]

    def _get(self, request: Request[T]) -> T:
        return self._find(request) or self._declare(request)

    def _create(self, request: Request[T]) -> T:
        if request.opcode not in REPEATABLE:
            if existing := self._find(request):
                raise EditError(f"SPIR-V forbids a second {existing!r}; use get_* for it")
            return self._declare(request)
        created = self._declare(request)
        self._exclusive.add(created)  # type: ignore[arg-type]
        return created

    def _declare(self, request: Request[T]) -> T:
        declared: Any = self._module.insert(request.opcode, *request.operands)
        try:
            for item in request.decorations:
                declared.decorate(item.kind, *item.operands, member=item.member)
        except Exception:
            declared.erase()
            raise
        self._allow_addresses(declared)
        return declared  # type: ignore[no-any-return]

    def _allow_addresses(self, declared: Instruction) -> None:
        is_pointer = isinstance(declared, Type) and declared.is_pointer
        if is_pointer and declared.storage_class == StorageClass.PhysicalStorageBuffer:
            model = self._module.memory_model
            if model.addressing_model == AddressingModel.Logical:
                model.addressing_model = AddressingModel.PhysicalStorageBuffer64
