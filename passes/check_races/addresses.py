"""Where a pointer leads within its variable, by a layout."""

from collections.abc import Iterator
from typing import NamedTuple

from spvmod import Builder, Instruction, Op, Type, Variable, trace_pointer

from ..common.numbers import as_word
from ..common.variable_layout import Layout, Piece, Size, is_composite, length_of, literal

_MOST_LISTED = 64
_LONGEST = 1 << 31  # it keeps an offset into a runtime array from wrapping round


class Term(NamedTuple):
    factor: Size
    """An index, or 1 for a member."""
    stride: Size
    length: Size | None = None
    """What the index has to be less than."""


class Address(NamedTuple):
    root: Instruction
    """A variable, or a parameter, phi or select."""
    descriptor: Instruction | None
    """The index into an array of buffers."""
    terms: list[Term]
    """Their sum is the offset from the root."""
    piece: Piece | None
    """What is there; None if the pointer has no type."""

    def offset(self, builder: Builder) -> tuple[Instruction, Instruction]:
        """The offset, and whether each index is in range."""
        offset = word(builder, self.fixed_offset)
        is_inside: Instruction = builder.constant(True)
        for term in self.terms:
            if not _is_fixed(term):
                offset = builder.i_add(offset, builder.i_mul(word(builder, term.factor), word(builder, term.stride)))
            if term.length is None:
                continue
            if not (isinstance(term.factor, int) and isinstance(term.length, int) and term.factor < term.length):
                fits = builder.u_less_than(word(builder, term.factor), word(builder, term.length))
                is_inside = builder.logical_and(is_inside, fits)
        return offset, is_inside

    @property
    def fixed_offset(self) -> int:
        return sum(term.factor * term.stride for term in self.terms if _is_fixed(term)) % (1 << 32)  # type: ignore[operator, misc]

    @property
    def steps(self) -> list[int]:
        """Under an explicit layout, the offset is a sum of multiples of these."""
        strides = [term.stride for term in self.terms if not _is_fixed(term)]
        return [self.fixed_offset, *(stride if isinstance(stride, int) else 1 for stride in strides)]


def _is_fixed(term: Term) -> bool:
    return isinstance(term.factor, int) and isinstance(term.stride, int)


def word(builder: Builder, number: Size) -> Instruction:
    return builder.constant(number % (1 << 32)) if isinstance(number, int) else as_word(builder, number)


def address_of(pointer: Instruction, layout: Layout) -> Address:
    path = trace_pointer(pointer)
    root, steps, descriptor = path.root, path.steps, None
    if isinstance(root, Variable) and root.slot is not None and steps and root.data_type and root.data_type.is_array:
        descriptor, steps = steps[0].value, steps[1:]
    piece: Piece | None = None
    terms = []
    for container, value, _, position in steps:
        index: Size = value if (known := literal(value)) is None else known
        if position < 0:
            terms.append(Term(index, layout.pointer_stride(container)))
            continue
        piece = piece if piece and piece.type is container else Piece(container)  # an untyped chain names its own
        if container.is_struct:
            assert isinstance(index, int)
            piece, offset = layout.member(piece, index)
            terms.append(Term(1, offset))
        elif is_composite(container):
            piece, stride = layout.element(piece)
            longest = _LONGEST // (stride if isinstance(stride, int) and stride else 1)
            terms.append(Term(index, stride, length_of(container) or longest))
    return Address(root, descriptor, terms, piece or (Piece(path.pointee) if path.pointee else None))


def sources_of(root: Instruction) -> Iterator[tuple[Instruction, Instruction]]:
    """For a parameter, phi or select: each pointer that it can take, and the instruction that comes next."""
    if root.opcode == Op.FunctionParameter and root.function:
        at = root.function.parameters.index(root)
        yield from ((call.arguments[at], call) for call in root.function.uses if call.opcode == Op.FunctionCall)
    elif root.opcode == Op.Phi:
        yield from ((value, block.terminator or block) for value, block in root.incoming)
    elif root.opcode == Op.Select:
        yield from ((root.object_1, root), (root.object_2, root))


def is_small(type: Type) -> bool:
    """Whether its scalars are few enough to be listed. A probe loops through the parts of any other type."""
    return 0 < (count_scalars(type) or 0) <= _MOST_LISTED


def count_scalars(type: Type) -> int | None:
    """None if a specialization constant or the host decides."""
    if not is_composite(type):
        return 1
    counts = [count_scalars(part) for part in type.parts]
    length = 1 if type.is_struct else length_of(type)
    return length * sum(filter(None, counts)) if isinstance(length, int) and None not in counts else None
