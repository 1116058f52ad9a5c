"""The steps that a pointer takes within one function: access chains, copies and choices."""

from collections.abc import Iterable, Iterator
from functools import cache
from numbers import Integral
from typing import Literal, NamedTuple

from spvmod.enums import Op
from spvmod.errors import MalformedModuleError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.sections import bears_on_memory
from spvmod.ir.type_kinds import PointerType

TYPED_CHAINS = frozenset({Op.AccessChain, Op.InBoundsAccessChain, Op.PtrAccessChain, Op.InBoundsPtrAccessChain})
UNTYPED_CHAINS = frozenset(
    {Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR}
    | {Op.UntypedPtrAccessChainKHR, Op.UntypedInBoundsPtrAccessChainKHR}
)
CHAINS = TYPED_CHAINS | UNTYPED_CHAINS
PLAIN_CHAINS = frozenset({Op.AccessChain, Op.InBoundsAccessChain})
WITH_ELEMENT = frozenset(
    {Op.PtrAccessChain, Op.InBoundsPtrAccessChain, Op.UntypedPtrAccessChainKHR, Op.UntypedInBoundsPtrAccessChainKHR}
)
TEXEL_POINTERS = frozenset({Op.ImageTexelPointer, Op.UntypedImageTexelPointerEXT})
_COPY, _CONSTANT = Op.CopyObject, Op.Constant

Role = Literal["index", "forward", "choose", "call", "load", "store", "use"]
_ROLES: dict[int, Role | None] = {
    **dict.fromkeys(CHAINS, "index"),
    **dict.fromkeys({Op.CopyObject, Op.SampledImage, Op.Image, Op.BufferPointerEXT, *TEXEL_POINTERS}, "forward"),
    **dict.fromkeys((Op.Label, Op.Variable, Op.Function, Op.FunctionParameter, Op.FunctionEnd), None),
    **{Op.Phi: "choose", Op.Select: "choose", Op.FunctionCall: "call", Op.Load: "load", Op.Store: "store"},
    Op.CompositeInsert: "use",
}


@cache
def role_of(opcode: int) -> Role | None:
    """What instructions with this opcode do with a pointer or a handle; None if they never take one.

    `index` is an access chain, `forward` passes it on in another form, and `choose` is a phi or a select.
    """
    return _ROLES.get(opcode, "use" if bears_on_memory(opcode) else None)


class Step(NamedTuple):
    """One index of an access chain. It equals a number if it is that constant: `path.steps == (0, 2)`."""

    container: Type
    """What is indexed. For the `element` of an OpPtrAccessChain, the type of the base pointer."""
    value: Instruction
    """The index."""
    chain: Instruction
    position: int
    """Among the chain's `indexes`; -1 for its `element`."""

    @property
    def literal(self) -> int | None:
        """The index as a number; None unless it is an ordinary constant."""
        return literal_index(self.value)

    def __eq__(self, other: object) -> bool:
        return self.literal == other if isinstance(other, Integral) else tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self)


class PointerPath(NamedTuple):
    root: Instruction
    """Where the pointer starts within its function: a variable, a parameter, a phi, a load, a conversion."""
    steps: tuple[Step, ...]
    pointee: Type | None
    """What it points to; None for an untyped pointer that no chain has given a type."""


def literal_index(index: Instruction) -> int | None:
    """The unsigned value of an index that is an ordinary constant."""
    if index.opcode == _CONSTANT:
        return index.bits  # type: ignore[no-any-return]
    return 0 if index.opcode == Op.ConstantNull else None


def _way_back(pointer: Instruction) -> list[Instruction]:
    """The chains and copies that lead to a pointer, from the last, and then its root."""
    way = {}
    while (opcode := pointer.opcode) in CHAINS or opcode is _COPY:
        if pointer in way:
            raise MalformedModuleError(f"{pointer!r} is defined in terms of itself", word_offset=pointer.word_offset)
        way[pointer] = True
        pointer = pointer.operand if opcode is _COPY else pointer.base
    return [*way, pointer]


def root_of(pointer: Instruction) -> Instruction:
    """The `root` of `trace_pointer`, without the work for its steps."""
    return _way_back(pointer)[-1]


def trace_pointer(pointer: Instruction) -> PointerPath:
    """Follow a pointer back through access chains, typed or not, and copies."""
    root = (way := _way_back(pointer)).pop()
    root_type = root.result_type
    current = root_type.pointee if isinstance(root_type, PointerType) else None
    steps = []
    for chain in reversed(way):
        if (opcode := chain.opcode) is _COPY:
            continue
        if opcode in UNTYPED_CHAINS:
            current = chain.base_type
        if not isinstance(current, Type):
            raise MalformedModuleError(f"{chain!r} has no type to index", word_offset=chain.word_offset)
        if opcode in WITH_ELEMENT:
            steps.append(Step(chain.base.result_type, chain.element, chain, -1))
        for position, index in enumerate(chain.indexes):
            steps.append(Step(current, index, chain, position))
            current = current.part(literal_index(index) if current.is_struct else None)
    return PointerPath(root, tuple(steps), current)


def is_step(instruction: Instruction) -> bool:
    """Whether `trace_pointer` goes through it."""
    return instruction.opcode in CHAINS or instruction.opcode == _COPY


def uses_below(
    pointer: Instruction, users: Iterable[Instruction] | None = None
) -> Iterator[tuple[Instruction, Instruction]]:
    """Each (pointer, user) within functions, for a pointer and for its access chains and copies, depth first.

    With `users`, it starts from those users alone. The caller may edit each user as it comes.
    """
    pending = [(pointer, user) for user in (pointer.uses if users is None else users) if user.block]
    seen = {pointer}
    while pending:
        base, user = pending.pop()
        if not user.is_erased:
            yield base, user
            if is_step(user) and not user.is_erased and user not in seen:
                seen.add(user)
                pending += [(user, following) for following in user.uses if following.block]
