"""Arithmetic on shadow words that adds an instruction only where the answer is not known already.

Most of what a rule asks for vanishes here, since its operands turn out to be constants or were just computed.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeVar

from spvmod import Builder, Instruction, Op
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.words import ALL_BITS, Truth, Word, apply, as_word, folded
from spvmod.types.layout_tree import is_composite

T = TypeVar("T")


class Code:
    """Adds code at points of one block, which have to come in the order of that block."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._builder: Builder | None = None
        self.point: Instruction

    def move_before(self, point: Instruction) -> None:
        if self._builder is None or point is not self.point:
            self.point, self._builder = point, None

    @property
    def builder(self) -> Builder:
        self._builder = self._builder or Builder.before(self.point)
        return self._builder

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gave earlier in this block for the same key, or else what it gives now."""
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]  # type: ignore[no-any-return]

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is made in the `with` block is not used again after it, as is needed for the body of a loop."""
        made = dict(self._made)
        yield
        self._made = made

    def instruction(self, value: Word | Truth) -> Instruction:
        return value if isinstance(value, Instruction) else self.builder.constant(value)

    def apply(self, opcode: Op, *operands: Word | Truth) -> Any:
        known = folded(opcode, *operands)
        return (
            self.once((opcode, *operands), lambda: apply(self.builder, opcode, *operands)) if known is None else known
        )

    def add(self, first: Word, second: Word) -> Word:
        return self.apply(Op.IAdd, first, second)  # type: ignore[no-any-return]

    def common_bits(self, first: Word, second: Word) -> Word:
        return self.apply(Op.BitwiseAnd, first, second)  # type: ignore[no-any-return]

    def joined_bits(self, *words: Word) -> Word:
        return reduce(lambda first, second: self.apply(Op.BitwiseOr, first, second), words)

    def flipped(self, word: Word, bits: Word = ALL_BITS) -> Word:
        return self.apply(Op.BitwiseXor, word, bits)  # type: ignore[no-any-return]

    def is_zero(self, word: Word) -> Truth:
        return self.apply(Op.IEqual, word, 0)  # type: ignore[no-any-return]

    def is_less(self, first: Word, second: Word) -> Truth:
        return self.apply(Op.ULessThan, first, second)  # type: ignore[no-any-return]

    def negated(self, truth: Truth) -> Truth:
        return self.apply(Op.LogicalNot, truth)  # type: ignore[no-any-return]

    def both(self, first: Truth, second: Truth) -> Truth:
        return self.apply(Op.LogicalAnd, first, second)  # type: ignore[no-any-return]

    def either(self, first: Truth, second: Truth) -> Truth:
        return self.apply(Op.LogicalOr, first, second)  # type: ignore[no-any-return]

    def select(self, condition: Truth, if_true: Word, if_false: Word) -> Word:
        return self.apply(Op.Select, condition, if_true, if_false)  # type: ignore[no-any-return]

    def largest(self, *words: Word) -> Word:
        return self._extreme("u_max", max, [word for word in words if word != 0] or [0])

    def smallest(self, *words: Word) -> Word:
        return 0 if 0 in words else self._extreme("u_min", min, list(words))

    def _extreme(self, name: str, choose: Callable[[list[int]], int], words: list[Word]) -> Word:
        def pair(first: Word, second: Word) -> Word:
            make = getattr(self.builder.glsl, name)
            return self.once((name, frozenset((first, second))), lambda: make(first, second))  # type: ignore[no-any-return]

        numbers = [word for word in words if isinstance(word, int)]
        computed: list[Word] = [word for word in dict.fromkeys(words) if not isinstance(word, int)]
        return reduce(pair, computed + ([choose(numbers)] if numbers else []))

    # The program's own values

    def component(self, value: Instruction, index: int) -> Instruction:
        """One scalar of a vector. A scalar stands for each component."""
        if not is_composite(value.result_type):
            return value
        is_listed = value.opcode in (Op.ConstantComposite, Op.CompositeConstruct)
        if is_listed and len(value.constituents) == value.result_type.component_count:
            return value.constituents[index]
        return self.once((value, index), lambda: self.builder.composite_extract(value, index))

    def truth(self, value: Instruction, index: int = 0) -> Truth:
        value = self.component(value, index)
        return {Op.ConstantTrue: True, Op.ConstantFalse: False}.get(value.opcode, value)

    def word(self, value: Word, index: int = 0) -> Word:
        """An integer of the program as a uint32. A narrow one is padded with zeros, and a wide one is cut short."""
        if isinstance(value, int):
            return value
        scalar = self.component(value, index)
        known = literal_index(scalar)
        return self.once(scalar, lambda: as_word(self.builder, scalar)) if known is None else known & ALL_BITS

    def is_nothing(self, value: Instruction, index: int) -> Truth:
        """Whether an integer of any width is zero."""
        if value.result_type.scalar_type.width <= 32:
            return self.is_zero(self.word(value, index))
        scalar = self.component(value, index)
        return scalar.bits == 0 if scalar.opcode == Op.Constant else self.builder.i_equal(scalar, 0)


def low_bits(count: int) -> int:
    return (1 << count) - 1
