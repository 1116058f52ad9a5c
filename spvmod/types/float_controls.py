"""The rounding mode and the treatment of denormals that a module asks for, which constant folding has to respect."""

import math

import attrs

from spvmod.enums import Decoration, ExecutionMode, FPRoundingMode, Op
from spvmod.errors import LayoutError, OperandError
from spvmod.grammar.numbers import NumberFormat
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import FloatType


@attrs.frozen
class FloatControls:
    rounding: FPRoundingMode = FPRoundingMode.RTE
    flushed_widths: frozenset[int] = frozenset()
    """The widths whose denormals count as zero, in operands and results."""

    def value_of(self, number: NumberFormat, bits: int) -> int | float:
        return number.value_of(self._flushed(number, bits))

    def bits_of(self, number: NumberFormat, value: float) -> int:
        try:
            bits = number.bits_of(value)
        except OperandError:  # too large
            bits = number.bits_of(math.copysign(math.inf, value))
        nearest = number.value_of(bits)
        if self.rounding != FPRoundingMode.RTE and math.isfinite(value) and nearest != value:
            # Floats of one sign are ordered as their bit patterns are, so the other neighbour is one step away.
            away_from_zero = self.rounding == (FPRoundingMode.RTP if value > 0 else FPRoundingMode.RTN)
            bits += away_from_zero - (abs(nearest) > abs(value))
        return self._flushed(number, bits)

    def _flushed(self, number: NumberFormat, bits: int) -> int:
        is_flushed = number.width in self.flushed_widths and number.encoding is None and number.is_denormal(bits)
        return bits & 1 << number.width - 1 if is_flushed else bits


def float_controls(operation: Instruction) -> FloatControls:
    """For an OpSpecConstantOp. It is global, so LayoutError is raised if the entry points ask for different results."""
    module, result = operation.module, operation.result_type.scalar_type
    types = [item.result_type.scalar_type for item in (operation, *operation.references[1:])]
    widths = {type.width for type in types if isinstance(type, FloatType)}
    declared = {
        (item.entry_point, item.mode, item.get_parameters("mode")[:1]) for item in module.instructions(Op.ExecutionMode)
    }
    own: FPRoundingMode | None = operation.get_decoration(Decoration.FPRoundingMode)
    is_ieee = isinstance(result, FloatType) and result.floating_point_encoding is None
    found = set()
    for function in {entry.function for entry in module.entry_points}:
        truncates = is_ieee and (function, ExecutionMode.RoundingModeRTZ, (result.width,)) in declared
        rounding = own if own is not None else FPRoundingMode.RTZ if truncates else FPRoundingMode.RTE
        flushed = [width for width in widths if (function, ExecutionMode.DenormFlushToZero, (width,)) in declared]
        found.add(FloatControls(rounding, frozenset(flushed)))
    if len(found) > 1:
        raise LayoutError(f"the entry points have different float controls, so {operation!r} has no single value")
    return found.pop() if found else FloatControls(own or FPRoundingMode.RTE)
