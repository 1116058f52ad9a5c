"""CheckArithmetic: report the operations whose result is undefined, and those that give birth to a NaN or infinity.

Strategy. Each operation is followed by a few instructions that compute whether it went wrong, and by one probe.
Nothing branches, because branches are what makes checked code slow to compile. The exception is a loop over the
components of a long vector or a cooperative matrix. A test is left out where the operands prove it needless.

The shader computes what it did before, with two exceptions that could otherwise stop a device: a division by zero
becomes 0 / 1, and an invalid ray becomes one that hits nothing.

Correct code must stay free of errors. So a result that an OpSelect drops is not reported, and an infinity that only
reaches a divisor, a clamp or a comparison is a warning.

Assumptions. NaNs and infinities keep their bits until they are tested. Only the option `preserve` makes that certain.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import attrs

from spvmod import ExtendedInstruction, Instruction, InstrumentingPass, Module, Note, Op, Selection, UsageError

from ..common.integer_ranges import IntegerRanges
from . import conversions, integers, rays, stores
from .destinations import Destinations
from .domains import DOMAINS, LOGARITHMS, check_domain
from .float_controls import preserve_special_values
from .magnitudes import FORMATS, Magnitudes, Risks
from .nan_sources import RISKS, Births
from .operations import Operation, operation_of
from .tested_instruction import Site
from .unchecked import GAPS

Kind = Literal[
    "nan", "infinity", "divide-by-zero", "shift-range", "undefined-argument", "conversion-range", "nan-stored", "all"
]

_CHECKS = integers.CHECKS | rays.CHECKS | dict.fromkeys(conversions.TO_INTEGER, conversions.check_to_integer)
CHECKED = frozenset({*_CHECKS, *stores.CHECKS, *conversions.TO_FLOAT, *RISKS, *DOMAINS})
_SETS_WITHOUT_ARITHMETIC = (
    "NonSemantic.",
    "DebugInfo",
    "OpenCL.DebugInfo",
    "GLSL.std",
    "SPV_AMD_shader_trinary_minmax",
)


@attrs.frozen(kw_only=True)
class CheckArithmetic(InstrumentingPass):
    """Report where a NaN or infinity is born, and divisions, shifts, conversions and arguments that are undefined."""

    kinds: Sequence[Kind] = attrs.field(
        default=(), metadata={"help": "only these findings (default: all but nan-stored)"}
    )
    preserve: Sequence[int] | None = attrs.field(
        default=None,
        metadata={"help": "the float widths for which the device has shaderSignedZeroInfNanPreserve, such as [16,32]"},
    )

    def __call__(self, module: Module) -> list[Note]:
        known = set(get_args(Kind))
        kinds: set[str] = set(self.kinds) or known - {"nan-stored", "all"}
        if not kinds <= known:
            raise UsageError(f"the kinds are {', '.join(get_args(Kind))}, not {self.kinds!r}")
        if not set(self.preserve or ()) <= {16, 32, 64}:
            raise UsageError(f"the widths to preserve are 16, 32 and 64, not {self.preserve!r}")
        kinds = known if "all" in kinds else kinds
        selection = Selection(self, module)
        magnitudes = Magnitudes()
        births = Births(magnitudes)
        for plan in _plan(selection, kinds, magnitudes):
            _check(plan, births)
        if kinds & {"nan", "infinity", "nan-stored", "conversion-range"}:
            preserve_special_values(module, module.target.preserved_widths if self.preserve is None else self.preserve)
        return selection.probes.notes


class _Plan(NamedTuple):
    site: Site
    operation: Operation
    risks: Risks
    is_absorbed: bool


def _plan(selection: Selection, kinds: set[str], magnitudes: Magnitudes) -> list[_Plan]:
    """Everything that is asked of the program's own code, before the checks add to it."""
    plans = []
    probes, ranges, destinations = selection.probes, IntegerRanges(), Destinations()
    has_known_floats = all(item.spelling in FORMATS for item in probes.module.instructions(Op.TypeFloat))
    for _, _, instructions in selection.blocks():
        choices = destinations.choices_in(instructions)
        for instruction in instructions:
            operation = operation_of(instruction)
            if reason := _why_unchecked(instruction, operation, kinds):
                Site(probes, instruction, kinds, ranges, ()).leave(reason)
            elif operation in CHECKED:
                site = Site(probes, instruction, kinds, ranges, choices.get(instruction, ()))
                if not has_known_floats and _has_unknown_float(site):
                    site.leave("the format of its floats is unknown")
                    continue
                risks = _risks(instruction, operation, kinds, magnitudes)
                may_overflow = risks.infinity or operation in conversions.TO_FLOAT or operation in LOGARITHMS
                plans.append(_Plan(site, operation, risks, may_overflow and destinations.absorbs(instruction)))
    return plans


def _why_unchecked(instruction: Instruction, operation: Operation, kinds: set[str]) -> str | None:
    if operation in GAPS:
        return GAPS[operation].reason if GAPS[operation].kinds & kinds else None
    if isinstance(instruction, ExtendedInstruction) and not instruction.set_name.startswith(_SETS_WITHOUT_ARITHMETIC):
        return f"it belongs to {instruction.set_name}, and only GLSL.std.450 is known"
    return "the grammar lacks it, or it has more operands than the grammar gives it" if instruction.is_opaque else None


def _has_unknown_float(site: Site) -> bool:
    scalars = [item.type.scalar_type for item in (site.instruction, *site.operands) if item.type]
    return any(type.is_float and type.spelling not in FORMATS for type in scalars)


def _risks(instruction: Instruction, operation: Operation, kinds: set[str], magnitudes: Magnitudes) -> Risks:
    """What the operation can give birth to, among the kinds that are asked for."""
    if operation not in RISKS or not instruction.result_type.scalar_type.is_float:
        return Risks(False, False)
    if operation in DOMAINS and DOMAINS[operation].covers_result and "undefined-argument" in kinds:
        return Risks(False, False)
    usual, here = RISKS[operation], magnitudes.risks(instruction)
    return Risks(usual.nan and here.nan and "nan" in kinds, usual.infinity and here.infinity and "infinity" in kinds)


def _check(plan: _Plan, births: Births) -> None:
    site, operation, risks, is_absorbed = plan
    is_undefined = None
    if operation in _CHECKS:
        _CHECKS[operation](site)
    elif operation in conversions.TO_FLOAT and (target := conversions.narrowed_format(site.instruction)):
        conversions.check_to_float(site, target, is_absorbed)
    elif operation in DOMAINS and "undefined-argument" in site.kinds:
        is_undefined = check_domain(site, DOMAINS[operation], is_absorbed)
    if any(risks):
        births.check(site, risks, is_absorbed, is_undefined)
    if operation in stores.CHECKS and "nan-stored" in site.kinds:
        stores.CHECKS[operation](site)
