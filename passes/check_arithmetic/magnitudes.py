"""Proving that an operation on floats cannot overflow or make a NaN, from how large its operands can be."""

import math
import sys
from collections.abc import Generator, Sequence

import attrs

from spvmod import Decoration, Instruction, Op
from spvmod.analysis.dataflow import Equation, Solver, values_of

from .components import literals
from .operations import named, operands_of, operation_of

_SLACK = 1.01  # for rounding, which is coarse in a half


@attrs.frozen
class Format:
    largest: float
    overflow: float
    """The least magnitude that rounds past `largest`."""
    smallest: float
    """Below it, a device may flush a number to zero."""


FORMATS = {
    "float8e4m3": Format(448.0, math.nextafter(464.0, math.inf), 2.0**-6),
    "float8e5m2": Format(57344.0, 61440.0, 2.0**-14),
    "float16": Format(65504.0, 65520.0, 2.0**-14),
    "bfloat16": Format(2.0**128 - 2.0**120, 2.0**128 - 2.0**119, 2.0**-126),
    "float32": Format(2.0**128 - 2.0**104, 2.0**128 - 2.0**103, 2.0**-126),
    "float64": Format(sys.float_info.max, math.inf, sys.float_info.min),
}


@attrs.frozen
class Magnitude:
    """Bounds on the absolute value of every finite component."""

    largest: float
    may_be_infinite: bool
    smallest: float = 0.0
    is_ordinary: bool = False
    """Whether it is known to hold neither a NaN nor an infinity."""


@attrs.frozen
class Risks:
    nan: bool
    infinity: bool


_SUMS = named("FAdd FSub")
_PRODUCTS = named("FMul VectorTimesScalar")
_ARITHMETIC = _SUMS | _PRODUCTS | named("FDiv Dot Fma FmaKHR")
_CHOOSING = named("FNegate CopyObject CompositeExtract CompositeConstruct VectorShuffle Select FConvert FAbs FMin FMax")
_AT_MOST_ONE = named("Sin Cos Tanh Fract FSign Step UnpackSnorm2x16 UnpackUnorm2x16 UnpackSnorm4x8 UnpackUnorm4x8")


class Magnitudes(Solver[Instruction, Magnitude]):
    """`magnitudes[value]` bounds a value of floats. Phis are not followed, so there are no cycles."""

    def __init__(self) -> None:
        super().__init__(_magnitude, start=Magnitude(math.inf, True))

    def risks(self, instruction: Instruction) -> Risks:
        """What an operation may give birth to."""
        operation = operation_of(instruction)
        # A device may compute with relaxed precision in halves.
        if operation not in _ARITHMETIC or instruction.has_decoration(Decoration.RelaxedPrecision):
            return Risks(nan=True, infinity=True)
        a, b, *addend = parts = [self[item] for item in _numbers_of(instruction)]
        overflows = _exact_bound(instruction, parts) >= FORMATS[instruction.result_type.scalar_type.spelling].overflow
        are_both_infinite = a.may_be_infinite and b.may_be_infinite
        is_infinity_times_zero = (a.may_be_infinite and not b.smallest) or (b.may_be_infinite and not a.smallest)
        if operation in _SUMS:
            return Risks(are_both_infinite, overflows)
        if operation in _PRODUCTS:
            return Risks(is_infinity_times_zero, overflows)
        if operation == Op.FDiv:
            return Risks(are_both_infinite or not (a.smallest or b.smallest), overflows)
        has_infinite_product = overflows or a.may_be_infinite or b.may_be_infinite
        may_cancel = has_infinite_product and (not addend or addend[0].may_be_infinite)
        return Risks(is_infinity_times_zero or may_cancel, overflows)


def _magnitude(value: Instruction) -> Equation[Instruction, Magnitude]:
    format = FORMATS.get(value.result_type.scalar_type.spelling, FORMATS["float64"])
    found = yield from _unrounded(value)
    if found is None or found.largest >= format.overflow:
        return Magnitude(format.largest, True)
    smallest = found.smallest if found.smallest >= format.smallest else 0.0
    return attrs.evolve(found, largest=min(found.largest, format.largest), smallest=smallest)


def _unrounded(value: Instruction) -> Generator[Instruction, Magnitude, Magnitude | None]:
    if (numbers := literals(value)) is not None:
        sizes = [abs(number) for number in numbers]
        is_finite = bool(sizes) and all(map(math.isfinite, sizes))
        return Magnitude(max(sizes), False, min(sizes), is_ordinary=True) if is_finite else None
    operation = operation_of(value)
    if operation in _AT_MOST_ONE:
        return Magnitude(_SLACK, False)
    if operation == "UnpackHalf2x16":
        return Magnitude(FORMATS["float16"].largest, True)
    if operation in (Op.ConvertSToF, Op.ConvertUToF):
        return Magnitude(2.0 ** min(value.operands[0].result_type.scalar_type.width, 128), False, is_ordinary=True)
    is_arithmetic = operation in _ARITHMETIC
    if not (is_arithmetic or operation in _CHOOSING) or value.has_decoration(Decoration.RelaxedPrecision):
        return None
    operands = _numbers_of(value)
    if not operands or not all(item.result_type.scalar_type.is_float for item in operands):
        return None
    parts: list[Magnitude] = yield from values_of(operands)
    largest = _exact_bound(value, parts) if is_arithmetic else max(part.largest for part in parts)
    rounds = is_arithmetic or operation == Op.FConvert
    return Magnitude(
        largest * _SLACK if rounds else largest,
        any(part.may_be_infinite for part in parts),
        is_ordinary=all(part.is_ordinary for part in parts),
    )


def _numbers_of(instruction: Instruction) -> list[Instruction]:
    return [item for item in operands_of(instruction) if not item.result_type.scalar_type.is_bool]


def _exact_bound(instruction: Instruction, operands: Sequence[Magnitude]) -> float:
    """How large the result of finite operands can be, before it is rounded."""
    a, b, *addend = operands
    if instruction.opcode in _SUMS:
        return a.largest + b.largest
    if instruction.opcode == Op.FDiv:
        return a.largest / b.smallest if b.smallest else math.inf
    if instruction.opcode == Op.Dot:
        vector = instruction.vector_1.result_type
        return a.largest * b.largest * _SLACK * vector.component_count if vector.is_vector else math.inf
    return a.largest * b.largest * _SLACK + addend[0].largest if addend else a.largest * b.largest
