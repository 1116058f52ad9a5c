"""The one table of SPIR-V's integer and logical operations, on bit patterns.

Each evaluator adds its own domain: `evaluate` has constants, `analysis.integers` has ranges,
`analysis.memory.strided_integers` has strides, and `edit.words` folds code as it is built.
"""

import operator
import re
from collections.abc import Callable

from spvmod.enums import Op


def _truncating_divide(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


_UNSIGNED: dict[int, Callable[..., int]] = {
    Op.UConvert: int,
    Op.Not: operator.invert,
    Op.IAdd: operator.add,
    Op.ISub: operator.sub,
    Op.IMul: operator.mul,
    Op.UDiv: operator.floordiv,
    Op.UMod: operator.mod,
    Op.ShiftLeftLogical: operator.lshift,
    Op.ShiftRightLogical: operator.rshift,
    Op.BitwiseXor: operator.xor,
    Op.LogicalNot: operator.not_,
    Op.ULessThan: operator.lt,
    Op.UGreaterThan: operator.gt,
    Op.ULessThanEqual: operator.le,
    Op.UGreaterThanEqual: operator.ge,
    **dict.fromkeys((Op.BitwiseAnd, Op.LogicalAnd), operator.and_),
    **dict.fromkeys((Op.BitwiseOr, Op.LogicalOr), operator.or_),
    **dict.fromkeys((Op.IEqual, Op.LogicalEqual), operator.eq),
    **dict.fromkeys((Op.INotEqual, Op.LogicalNotEqual), operator.ne),
}
_SIGNED: dict[int, Callable[..., int]] = {
    Op.SConvert: int,
    Op.SNegate: operator.neg,
    Op.SDiv: _truncating_divide,
    Op.SMod: operator.mod,
    Op.SRem: lambda a, b: a - b * _truncating_divide(a, b),
    Op.ShiftRightArithmetic: operator.rshift,
    Op.SLessThan: operator.lt,
    Op.SGreaterThan: operator.gt,
    Op.SLessThanEqual: operator.le,
    Op.SGreaterThanEqual: operator.ge,
}
OPERATIONS = frozenset(_UNSIGNED) | frozenset(_SIGNED)
SHIFTS = frozenset({Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic})
COMPARISONS = frozenset(op for op in OPERATIONS if re.search("^Logical|Equal|Than", Op(op).name))
"""With the logical operations: those that give a bool."""


def as_signed(bits: int, width: int) -> int:
    half = 1 << width - 1
    return (bits + half) % (2 * half) - half


def compute(opcode: int, *operands: int, width: int = 32) -> int:
    """An operation on operands of `width` bits. The result still has to be cut to the width of its own type.

    A comparison gives a bool. Raises ArithmeticError where SPIR-V leaves the result undefined.
    """
    if opcode in SHIFTS and not 0 <= operands[1] < width:
        raise ArithmeticError("the shift is as wide as the type or wider")
    if opcode in _SIGNED:
        return _SIGNED[opcode](*[as_signed(operand, width) for operand in operands])
    return _UNSIGNED[opcode](*[bits if isinstance(bits, bool) else bits % (1 << width) for bits in operands])
