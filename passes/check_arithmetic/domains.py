"""Where GLSL.std.450's functions are undefined, from that specification."""

from functools import reduce
from typing import Literal

import attrs

from spvmod import Builder, Instruction

from .components import Test, literals
from .float_bits import is_nan, is_not_finite
from .operations import Operation
from .tested import Fault, Tested


@attrs.frozen
class Domain:
    rule: str
    test: Test
    """True for each component that breaks the rule. A NaN argument breaks none, unless the rule says so."""
    arguments: slice = slice(None)
    """Those that the test is given."""
    covers_result: bool = False
    """Whether arguments that keep the rule never give birth to a NaN or infinity."""
    severity: Literal["error", "warning"] = "error"


def _pow(b: Builder, x: Instruction, y: Instruction) -> Instruction:
    is_zero_base = b.logical_and(b.f_ord_equal(x, 0), b.f_ord_less_than_equal(y, 0))
    return b.logical_or(b.f_ord_less_than(x, 0), is_zero_base)


def _ldexp(b: Builder, x: Instruction, exponent: Instruction) -> Instruction:
    limit = 1024 if x.result_type.scalar_type.width == 64 else 128
    return b.s_greater_than(exponent, min(limit, (1 << exponent.result_type.scalar_type.width - 1) - 1))


def _beyond_one(b: Builder, x: Instruction) -> Instruction:
    return b.f_ord_greater_than(b.glsl.f_abs(x), 1)


def _not_positive(b: Builder, x: Instruction) -> Instruction:
    return b.f_ord_less_than_equal(x, 0)


def _both_zero(b: Builder, y: Instruction, x: Instruction) -> Instruction:
    return b.logical_and(b.f_ord_equal(y, 0), b.f_ord_equal(x, 0))


def _is_special_double(b: Builder, words: Instruction) -> Instruction:
    return b.i_equal(b.bitwise_and(b.composite_extract(words, 1), 0x7FF00000), 0x7FF00000)


def _any_nan(b: Builder, *arguments: Instruction) -> Instruction:
    return reduce(b.logical_or, [is_nan(b, argument) for argument in arguments])


_KIND = "undefined-argument"
_LIMITS, _EDGES, _FIRST = slice(1, 3), slice(2), slice(1)
_CLAMP = "clamp needs min <= max"
_FREXP = Domain("frexp needs a finite x, not an infinity or a NaN", is_not_finite, _FIRST)
_NO_NAN = Domain("min, max and clamp may return either operand when one is a NaN", _any_nan, severity="warning")

DOMAINS: dict[Operation, Domain] = {
    "Asin": Domain("asin needs |x| <= 1", _beyond_one, covers_result=True),
    "Acos": Domain("acos needs |x| <= 1", _beyond_one, covers_result=True),
    "Acosh": Domain("acosh needs x >= 1", lambda b, x: b.f_ord_less_than(x, 1)),
    "Atanh": Domain("atanh needs |x| < 1", lambda b, x: b.f_ord_greater_than_equal(b.glsl.f_abs(x), 1)),
    "Atan2": Domain("atan needs x or y to be nonzero", _both_zero),
    "Pow": Domain("pow needs x > 0, or x = 0 and y > 0", _pow),
    "Log": Domain("log needs x > 0", _not_positive, covers_result=True),
    "Log2": Domain("log2 needs x > 0", _not_positive, covers_result=True),
    "Sqrt": Domain("sqrt needs x >= 0", lambda b, x: b.f_ord_less_than(x, 0), covers_result=True),
    "InverseSqrt": Domain("inversesqrt needs x > 0", _not_positive, covers_result=True),
    "FMin": _NO_NAN,
    "FMax": _NO_NAN,
    "FClamp": Domain(_CLAMP, lambda b, low, high: b.f_ord_greater_than(low, high), _LIMITS),
    "NClamp": Domain(_CLAMP, lambda b, low, high: b.f_ord_greater_than(low, high), _LIMITS),
    "UClamp": Domain(_CLAMP, lambda b, low, high: b.u_greater_than(low, high), _LIMITS),
    "SClamp": Domain(_CLAMP, lambda b, low, high: b.s_greater_than(low, high), _LIMITS),
    "SmoothStep": Domain(
        "smoothstep needs edge0 < edge1", lambda b, low, high: b.f_ord_greater_than_equal(low, high), _EDGES
    ),
    "Ldexp": Domain("ldexp needs an exponent of at most 128, or 1024 for a double", _ldexp),
    "Frexp": _FREXP,
    "FrexpStruct": _FREXP,
    "MatrixInverse": Domain(
        "inverse needs a matrix that is not singular", lambda b, m: b.f_ord_equal(b.glsl.determinant(m), 0)
    ),
    # It is the usual way to spell an infinite double, and drivers keep the bits.
    "PackDouble2x32": Domain(
        "packDouble2x32 is unspecified for the bits of an infinity or a NaN", _is_special_double, severity="warning"
    ),
}
_LOGARITHMS = ("Log", "Log2")
_ON_WHOLE_ARGUMENT = ("MatrixInverse", "PackDouble2x32")


def check_domain(site: Tested, domain: Domain) -> Instruction | None:
    """Returns whether the arguments break the rule, or None where they provably keep it."""
    broken = _fault(site, domain)
    faults = [broken, _fault(site, _NO_NAN) if site.name == "FClamp" else None]
    # Translators from OpenGL and Direct3D write pow as exp2(y * log2(x)).
    if broken and site.name in _LOGARITHMS and site.context.uses.absorbs_infinity(site.instruction):
        is_negative = site.any_component(lambda b, x: b.f_ord_less_than(x, 0), *site.operands)
        label = f"{domain.rule}, but the infinity that drivers make of 0 looks deliberate"
        faults = [Fault(is_negative, _KIND, domain.rule), Fault(broken.is_present, _KIND, label, "warning")]
    site.report(*filter(None, faults))
    return broken.is_present if broken else None


def _fault(site: Tested, domain: Domain) -> Fault | None:
    arguments = site.operands[domain.arguments]
    if domain is _NO_NAN:
        arguments = [item for item in arguments if not site.context.magnitudes[item].is_ordinary]
    if not arguments or (domain.arguments in (_LIMITS, _EDGES) and _are_in_order(*arguments)):
        return None
    if site.name in _ON_WHOLE_ARGUMENT:
        is_broken = domain.test(site.builder, *arguments)
        assert isinstance(is_broken, Instruction)
    else:
        is_broken = site.any_component(domain.test, *arguments)
    return Fault(is_broken, _KIND, domain.rule, domain.severity)


def _are_in_order(low: Instruction, high: Instruction) -> bool:
    lows, highs = literals(low), literals(high)
    if not lows or not highs:
        return False
    if low.result_type.scalar_type.is_float:
        return all(a < b for a, b in zip(lows, highs, strict=False))
    # These are in order whether the function reads them as signed or as unsigned.
    return all(0 <= a < b < 1 << low.result_type.scalar_type.width - 1 for a, b in zip(lows, highs, strict=False))
