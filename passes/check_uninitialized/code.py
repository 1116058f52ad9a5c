"""Arithmetic on shadow words that adds an instruction only where the answer is not known already.

Most of what a rule asks for vanishes here, since its operands turn out to be constants or were just computed.
"""

import operator
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeVar

from spvmod import Builder, Instruction, Op

T = TypeVar("T")
Word = int | Instruction
"""A uint32."""
Truth = bool | Instruction

ALL_BITS = 0xFFFFFFFF
_FOLDS: dict[Op, Callable[..., Any]] = {
    Op.IAdd: lambda a, b: (a + b) & ALL_BITS,
    Op.ISub: lambda a, b: (a - b) & ALL_BITS,
    Op.IMul: lambda a, b: (a * b) & ALL_BITS,
    Op.BitwiseAnd: operator.and_,
    Op.BitwiseOr: operator.or_,
    Op.BitwiseXor: operator.xor,
    Op.ShiftLeftLogical: lambda a, b: (a << b % 32) & ALL_BITS,
    Op.ShiftRightLogical: lambda a, b: a >> b % 32,
    Op.IEqual: operator.eq,
    Op.ULessThan: operator.lt,
    Op.ULessThanEqual: operator.le,
    Op.LogicalNot: operator.not_,
}
# The operand that leaves the other as it is, and the one that decides the result alone.
_NEUTRAL = {Op.IAdd: 0, Op.IMul: 1, Op.BitwiseAnd: ALL_BITS, Op.BitwiseOr: 0, Op.BitwiseXor: 0}
_NEUTRAL |= {Op.LogicalAnd: True, Op.LogicalOr: False}
_DECISIVE = {Op.IMul: 0, Op.BitwiseAnd: 0, Op.BitwiseOr: ALL_BITS, Op.LogicalAnd: False, Op.LogicalOr: True}
_SHIFTS = (Op.ShiftLeftLogical, Op.ShiftRightLogical)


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
    def repeated(self, count: Word) -> Iterator[Instruction]:
        made = dict(self._made)
        with self.builder.for_(count) as turn:
            yield turn
        self._made = made

    def instruction(self, value: Word | Truth) -> Instruction:
        return value if isinstance(value, Instruction) else self.builder.constant(value)

    def apply(self, opcode: Op, *operands: Word | Truth) -> Any:
        if opcode in _FOLDS and not any(isinstance(item, Instruction) for item in operands):
            return _FOLDS[opcode](*operands)
        if opcode in _NEUTRAL:
            for one, other in (operands, operands[::-1]):
                if one == _NEUTRAL[opcode] or other == _DECISIVE.get(opcode):
                    return other
        elif opcode in _SHIFTS and 0 in operands:
            return operands[0]
        return self.once((opcode, *operands), lambda: self.builder.emit(opcode, *map(self.instruction, operands)))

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
        if isinstance(condition, bool) or if_true == if_false:
            return if_true if condition else if_false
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
        if not value.result_type.is_vector:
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
        type, word = scalar.result_type, scalar.module.types.get_int(32)
        if scalar.opcode == Op.Constant:
            return scalar.bits & low_bits(min(type.width, 32))  # type: ignore[no-any-return]
        if scalar.opcode == Op.ConstantNull or type is word:
            return scalar if scalar.opcode != Op.ConstantNull else 0
        opcode = Op.Bitcast if type.width == 32 else Op.UConvert
        return self.once((opcode, scalar), lambda: self.builder.emit(opcode, scalar, type=word))

    def is_nothing(self, value: Instruction, index: int) -> Truth:
        """Whether an integer of any width is zero."""
        if value.result_type.scalar_type.width <= 32:
            return self.is_zero(self.word(value, index))
        scalar = self.component(value, index)
        return scalar.bits == 0 if scalar.opcode == Op.Constant else self.builder.i_equal(scalar, 0)


def low_bits(count: int) -> int:
    return (1 << count) - 1
