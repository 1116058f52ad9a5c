"""Conversions whose operand does not fit the result.

They are judged by the operand, because what a device makes of one that does not fit varies: packHalf2x16(70000) is
an infinity on one and 65504 on another.
"""

import math

from spvmod import Builder, Decoration, ExecutionMode, Instruction, Op
from spvmod.enums import FPRoundingMode

from .float_bits import is_nan, is_not_finite
from .magnitudes import FORMATS, Format
from .nan_sources import infinity_fault
from .operations import named, operands_of, operation_of
from .tested import Fault, Tested


def _check_to_integer(site: Tested) -> None:
    conversion, (operand,) = site.instruction, site.operands
    if "conversion-range" not in site.kinds or conversion.has_decoration(Decoration.SaturatedConversion):
        return
    if conversion.opcode == Op.ExtInst:  # It clamps its operand, which is undefined only for a NaN.
        is_wrong = site.any_component(is_nan, operand)
        return site.report(Fault(is_wrong, "conversion-range", f"{site.name} is given a NaN"))
    width, is_signed = conversion.result_type.scalar_type.width, conversion.opcode == Op.ConvertFToS
    lowest, end = (-(1 << width - 1), 1 << width - 1) if is_signed else (0, 1 << width)

    def is_outside(builder: Builder, value: Instruction) -> Instruction:
        value = _widened(builder, value)
        # The fraction is cut off, so everything above `lowest - 1` fits. That number may not exist as a float.
        if 1 - lowest < 1 << (24 if value.result_type.scalar_type.width == 32 else 53):
            is_low = builder.f_ord_less_than_equal(value, lowest - 1)
        else:
            is_low = builder.f_ord_less_than(value, lowest)
        is_high = builder.f_ord_greater_than_equal(value, end)
        return builder.logical_or(builder.logical_or(is_low, is_high), is_not_finite(builder, value))

    is_wrong = site.any_component(is_outside, operand)
    target = f"{'an int' if is_signed else 'a uint'}{width}"
    site.report(Fault(is_wrong, "conversion-range", f"a float is NaN or outside the range of {target}"))


def _narrowed_format(conversion: Instruction) -> Format | None:
    """The format of the result, if the conversion can overflow it."""
    operation = operation_of(conversion)
    source = operands_of(conversion)[0].result_type.scalar_type
    is_to_half = operation in (Op.QuantizeToF16, "PackHalf2x16")
    target = FORMATS["float16" if is_to_half else conversion.result_type.scalar_type.spelling]
    largest = (
        FORMATS[source.spelling].largest if source.is_float else 2 ** (source.width - (operation == Op.ConvertSToF))
    )
    return target if largest >= target.overflow and (is_to_half or not _saturates(conversion)) else None


def _check_to_float(site: Tested) -> None:
    (operand,), target = site.operands, _narrowed_format(site.instruction)
    # This format has no infinity, and overflows to a NaN.
    kind = "nan" if target is FORMATS["float8e4m3"] else "infinity"
    if target is None or kind not in site.kinds:
        return

    def overflows(builder: Builder, value: Instruction) -> Instruction:
        if site.instruction.opcode == Op.ConvertUToF:
            return builder.u_greater_than_equal(value, math.ceil(target.overflow))
        if site.instruction.opcode == Op.ConvertSToF:
            return builder.u_greater_than_equal(builder.glsl.s_abs(value), math.ceil(target.overflow))
        value = _widened(builder, value)
        if kind == "nan":  # A tie rounds down to its largest number.
            return builder.f_ord_greater_than(builder.glsl.f_abs(value), math.floor(target.overflow))
        is_large = builder.f_ord_greater_than_equal(builder.glsl.f_abs(value), target.overflow)
        return builder.logical_and(is_large, builder.logical_not(is_not_finite(builder, value)))

    is_born = site.any_component(overflows, operand)
    if kind == "nan":
        site.report(Fault(is_born, "nan", f"{site.name} makes a NaN"))
    else:
        site.report(infinity_fault(site, is_born))


def _widened(builder: Builder, value: Instruction) -> Instruction:
    return builder.f_convert(value) if value.result_type.scalar_type.width < 32 else value


def _saturates(conversion: Instruction) -> bool:
    """Whether the shader asks for the largest finite number in place of an overflow."""
    if conversion.has_decoration(Decoration.SaturatedToLargestFloat8NormalConversionEXT):
        return True
    if (rounding := conversion.get_decoration(Decoration.FPRoundingMode)) is not None:
        return bool(rounding == FPRoundingMode.RTZ)
    module, width = conversion.module, conversion.result_type.scalar_type.width
    return bool(module.entry_points) and all(
        any(
            item.mode == ExecutionMode.RoundingModeRTZ and item.get_parameters("mode") == (width,)
            for item in entry.execution_modes
        )
        for entry in module.entry_points
    )


CHECKS = {
    **dict.fromkeys(named("ConvertFToU ConvertFToS"), _check_to_integer),
    **dict.fromkeys(named("PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16"), _check_to_integer),
    **dict.fromkeys(named("FConvert ConvertSToF ConvertUToF QuantizeToF16 PackHalf2x16"), _check_to_float),
}
