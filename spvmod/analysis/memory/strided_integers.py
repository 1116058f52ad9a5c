"""What an index can be: a constant plus any multiple of a stride.

Constants wrap as they do on a device, and so does everything whose stride is a power of two. Any other stride relies
on the arithmetic not overflowing, and is given up where overflow is to be expected: in narrow types, under a large
factor, and before a mask or a remainder.
"""

import operator
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from math import gcd

from spvmod.analysis.dataflow import Equation, values_of
from spvmod.analysis.memory.call_contexts import CallContext
from spvmod.analysis.memory.summaries import Indices
from spvmod.analysis.memory.value_flow import Flow, FlowAnalysis, Node
from spvmod.enums import Op
from spvmod.ir.code import OPCODE, OPERANDS, TYPE
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import NumberType
from spvmod.ir.values import Constant
from spvmod.types.evaluate import Evaluator
from spvmod.types.integers import as_signed, compute

# (offset, stride), for offset + k * stride with any integer k. The offset is signed.
Term = tuple[int, int]
# The integer is one of these. No term at all means that nothing is known yet to reach it.
Terms = tuple[Term, ...]

UNKNOWN: Term = (0, 1)
ANY_TERMS = (UNKNOWN,)
_MAX_TERMS = 16
_LARGE = 1 << 24


def join(first: Term, others: Iterable[Term]) -> Term:
    """One term that covers all, with the offset of the first."""
    offset, stride = first
    for other, step in others:
        stride = gcd(stride, step, other - offset)
    return offset, stride


def _wrapped(offset: int, stride: int, width: int) -> Term:
    if width >= 32 and stride < _LARGE and -_LARGE < offset < _LARGE:
        return offset, stride
    return as_signed(offset, width), (stride & -stride) % (1 << width)


# Each operation takes the terms (a, s) and (b, t) and the width, and gives a term that covers every result.
# One of the strides is not 0, since the table of operations computes with constants.
def _add(a: int, s: int, b: int, t: int, width: int) -> Term:
    return a + b, gcd(s, t)


def _subtract(a: int, s: int, b: int, t: int, width: int) -> Term:
    return a - b, gcd(s, t)


def _multiply(a: int, s: int, b: int, t: int, width: int) -> Term:
    return a * b, gcd(a * t, b * s, s * t)


def _shift_left(a: int, s: int, b: int, t: int, width: int) -> Term:
    if t:
        return a, (common := gcd(a, s)) & -common
    return (a << b, s << b) if 0 <= b < width else UNKNOWN


def _floor_divide(a: int, s: int, divisor: int) -> Term:
    return a // divisor, 1 if s % divisor else s // divisor


def _divide(a: int, s: int, b: int, t: int, width: int) -> Term:
    if t or not b:
        return UNKNOWN
    divisor = b % (1 << width)
    if a < 0 and divisor & divisor - 1:  # it may have gone below zero, and 2**width leaves a remainder
        return a // divisor, 1
    return _floor_divide(a, s, divisor)


def _divide_signed(a: int, s: int, b: int, t: int, width: int) -> Term:
    if t or not b:
        return UNKNOWN
    quotient = compute(Op.SDiv, a, b, width=width)
    return quotient, 1 if s % b or a % b else s // abs(b)  # it rounds towards zero, from either side


def _shift_right(a: int, s: int, b: int, t: int, width: int) -> Term:
    return _divide(a, s, 1 << b, 0, width) if not t and 0 <= b < width else UNKNOWN


def _shift_right_signed(a: int, s: int, b: int, t: int, width: int) -> Term:
    return _floor_divide(a, s, 1 << b) if not t and 0 <= b < width else UNKNOWN


def _remainder(a: int, s: int, b: int, t: int, width: int) -> Term:
    if t or not b:
        return UNKNOWN
    stride = gcd(s & -s, b)
    return a % stride, stride


def _bitwise(operation: Callable[[int, int], int], a: int, s: int, b: int, t: int, width: int) -> Term:
    # A stride fixes the bits below its lowest one; a stride of 0 fixes all.
    fixed_a, fixed_b = (s & -s) - 1, (t & -t) - 1
    neutral = -1 if operation is operator.and_ else 0
    if (not t and not (b ^ neutral) & ~fixed_a) or (not s and not (a ^ neutral) & ~fixed_b):
        return operation(a, b), s or t  # only fixed bits change
    fixed = fixed_a & fixed_b
    if operation is not operator.xor:  # one operand decides a bit where it is not neutral
        fixed |= fixed_a & (a ^ neutral) | fixed_b & (b ^ neutral)
    return operation(a, b), ~fixed & fixed + 1


Operation = Callable[[int, int, int, int, int], Term]
_BINARY: dict[int, Operation] = {
    Op.IAdd: _add,
    Op.ISub: _subtract,
    Op.IMul: _multiply,
    Op.UDiv: _divide,
    Op.SDiv: _divide_signed,
    **dict.fromkeys((Op.UMod, Op.SMod, Op.SRem), _remainder),
    Op.BitwiseAnd: partial(_bitwise, operator.and_),
    Op.BitwiseOr: partial(_bitwise, operator.or_),
    Op.BitwiseXor: partial(_bitwise, operator.xor),
    Op.ShiftLeftLogical: _shift_left,
    Op.ShiftRightLogical: _shift_right,
    Op.ShiftRightArithmetic: _shift_right_signed,
}
# By the offset, the stride and the operand's width.
_UNARY: dict[int, Callable[[int, int, int], Term]] = {
    Op.SNegate: lambda a, s, _: (-a, s),
    Op.Not: lambda a, s, _: (~a, s),
    Op.SConvert: lambda a, s, _: (a, s),
    Op.UConvert: lambda a, s, width: (a if s else a % (1 << width), s),
}
_CHOOSING = frozenset(("GLSL.std", sign + name) for sign in "US" for name in ("Min", "Max", "Clamp"))
_BITCAST = int(Op.Bitcast)
_EXTENDED = frozenset({Op.ExtInst, Op.ExtInstWithForwardRefsKHR})
# With a second operand that is not constant, the first makes no difference.
_DIVIDING = frozenset({Op.UDiv, Op.SDiv, Op.UMod, Op.SMod, Op.SRem, Op.ShiftRightLogical, Op.ShiftRightArithmetic})


def _applied(opcode: int, left: Term, right: Term, width: int) -> Term:
    if left[1] or right[1]:
        return _wrapped(*_BINARY[opcode](*left, *right, width), width)
    try:
        return as_signed(compute(opcode, left[0], right[0], width=width), width), 0
    except ArithmeticError:
        return UNKNOWN


def _bounded(terms: Iterable[Term]) -> Terms:
    found = sorted(set(terms))
    return tuple(found) if len(found) <= _MAX_TERMS else (join(found[0], found),)


class Integers(FlowAnalysis[Terms]):
    """What each integer can be. Specialization constants have the values that the evaluator gives them."""

    nothing = ()
    anything = ANY_TERMS

    def __init__(self, flow: Flow, evaluator: Evaluator) -> None:
        super().__init__(flow)
        self._evaluator = evaluator
        self._widths: dict[int, int] = {}

    def _width(self, type: int) -> int:
        """0 for what is not made of numbers that a device computes with."""
        if type not in self._widths:
            scalar = found.scalar_type if isinstance(found := self.code[type], Type) else None
            self._widths[type] = scalar.width if isinstance(scalar, NumberType) and scalar.width <= 64 else 0
        return self._widths[type]

    def _constant(self, item: int) -> Terms:
        """Of a scalar that is declared outside functions."""
        constant = self.code.definitions.get(item)
        if not isinstance(constant, Constant):
            return ANY_TERMS
        bits, width = self._evaluator.bits(constant), self._width(constant.result_type.id)
        return (_wrapped(bits, 0, width),) if width and isinstance(bits, int) else ANY_TERMS

    def compute(self, context: CallContext, item: int, path: Indices) -> Equation[Node, Terms]:
        code, words = self.code, self.code.words
        if (at := code.starts.get(item)) is None:
            if not path:
                return self._constant(item)
            opcode = code.opcode(item)
        elif (opcode := words[at] & OPCODE) in _BINARY:
            width = self._widths.get(words[at + TYPE]) or self._width(words[at + TYPE])
            right = yield context, words[at + OPERANDS + 1], path
            if not width or (opcode in _DIVIDING and right == ANY_TERMS):
                return ANY_TERMS
            left = yield context, words[at + OPERANDS], path
            if len(left) == 1 == len(right):
                return (_applied(opcode, left[0], right[0], width),)
            return _bounded([_applied(opcode, first, second, width) for first in left for second in right])
        if (opcode in _UNARY or opcode == _BITCAST) and (width := self._width(code.type_of(item))):
            operand = code.operands(item)[0]
            inner = self._width(code.type_of(operand))
            if opcode == _BITCAST:
                return (yield context, operand, path) if inner == width else ANY_TERMS
            if inner:
                terms = yield context, operand, path
                return _bounded([_wrapped(*_UNARY[opcode](a, s, inner), width) for a, s in terms])
        elif opcode in _EXTENDED and ((call := code[item]).set_family, call.extended_name) in _CHOOSING:
            choices = [(context, value.id, path) for value in call.arguments if isinstance(value, Instruction)]
            return self.union((yield from values_of(choices)))
        return ANY_TERMS

    def union(self, values: list[Terms]) -> Terms:
        if len(values) == 2:
            first, second = values
            if first == second:
                return first
            if len(first) == 1 == len(second):
                return first + second if first < second else second + first
        return _bounded(chain.from_iterable(values))

    def widen(self, old: Terms, new: Terms) -> Terms:
        if new == old or all(map(old.__contains__, new)):
            return old
        if not old:
            return new
        offset, stride = join(old[0], old + new)
        return ((offset, stride & -stride if stride >= _LARGE else stride),)
