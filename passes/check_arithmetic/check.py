"""CheckArithmetic: report the operations whose result is undefined, and those that make a NaN or infinity.

Strategy. Each operation is followed by a few instructions that compute whether it went wrong, and by one probe. A test
is left out where the operands prove it needless, and a chain of float operations is tested at its end. Correct code
must stay free of errors, so a fault counts only where the invocation goes on to use the result (`uses.py`), and an
infinity that only reaches a divisor, a clamp or a comparison is a warning.

The shader computes what it did before, with two exceptions that could otherwise stop a device: a division by zero
becomes 0 / 1, and an invalid ray becomes one that hits nothing.

Assumptions. NaNs and infinities keep their bits until they are tested. Only the option `preserve` makes that certain.
"""

from collections.abc import Sequence
from typing import Literal, get_args

import attrs

from spvmod import ExtendedInstruction, InstrumentingPass, Module, Note, Op, Selection, UsageError
from spvmod.analysis.integers import IntegerRanges
from spvmod.ir.debug_info import has_no_effect

from ..common.unrolling import keep_rolled
from . import conversions, integers, rays, stores
from .domains import DOMAINS, check_domain
from .float_controls import preserve_special_values
from .magnitudes import FORMATS, Magnitudes, Risks
from .marks import follow_faults
from .nan_sources import RISKS, Source, check_sources, why_untestable
from .operations import operation_of
from .tested import Context, Tested
from .unchecked import GAPS
from .uses import Uses

Kind = Literal[
    "nan", "infinity", "divide-by-zero", "shift-range", "undefined-argument", "conversion-range", "nan-stored", "all"
]

_CHECKS = integers.CHECKS | rays.CHECKS | conversions.CHECKS
CHECKED = frozenset({*_CHECKS, *stores.CHECKS, *RISKS, *DOMAINS})
_KNOWN_SETS = ("GLSL.std", "SPV_AMD_shader_trinary_minmax")


@attrs.frozen(kw_only=True)
class CheckArithmetic(InstrumentingPass):
    """Report where a NaN or infinity is born, and divisions, shifts, conversions and arguments that are undefined."""

    is_check = True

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
        ranges = {function: IntegerRanges(module, function) for function in selection.functions}
        context = Context(selection.probes, kinds, Uses(selection.probes), ranges, Magnitudes())
        has_known_floats = all(item.spelling in FORMATS for item in module.instructions(Op.TypeFloat))
        blocks = [code for function, block, code in selection.blocks() if not ranges[function].is_dead(block)]
        sites = []
        for site in (Tested(context, item) for code in blocks for item in code):
            if reason := _why_unchecked(site, has_known_floats):
                site.leave(reason)
            elif operation_of(site.instruction) in CHECKED:
                sites.append(site)
        # The sources come last, since they add branches, which the ranges do not know.
        sources = {site.instruction: source for site in sites if (source := _check(site))}
        keep_rolled(selection.functions, [*sources, *context.reported])
        check_sources(blocks, sources, set(context.reported))
        follow_faults(context.uses)
        if kinds & {"nan", "infinity", "nan-stored", "conversion-range"}:
            preserve_special_values(module, module.target.preserved_widths if self.preserve is None else self.preserve)
        return selection.probes.notes


def _why_unchecked(site: Tested, has_known_floats: bool) -> str | None:
    instruction, operation = site.instruction, operation_of(site.instruction)
    if operation in GAPS:
        reason, kinds = GAPS[operation]
        return reason if kinds & site.kinds else None
    is_call = isinstance(instruction, ExtendedInstruction) and not has_no_effect(instruction)
    if is_call and not instruction.set_name.startswith(_KNOWN_SETS):
        return f"it belongs to {instruction.set_name}, and only GLSL.std.450 is known"
    if instruction.is_opaque:
        return "the grammar lacks it, or it has more operands than the grammar gives it"
    if operation in CHECKED and not has_known_floats:
        scalars = [item.type.scalar_type for item in (instruction, *site.operands) if item.type]
        if any(type.is_float and type.spelling not in FORMATS for type in scalars):
            return "the format of its floats is unknown"
    return None


def _risks(site: Tested) -> Risks:
    """What the operation can make of ordinary operands, among the kinds that are asked for."""
    operation, kinds = operation_of(site.instruction), site.kinds
    is_covered = operation in DOMAINS and DOMAINS[operation].covers_result and "undefined-argument" in kinds
    if is_covered or operation not in RISKS or not site.instruction.result_type.scalar_type.is_float:
        return Risks(False, False)
    usual, here = RISKS[operation], site.context.magnitudes.risks(site.instruction)
    return Risks(usual.nan and here.nan and "nan" in kinds, usual.infinity and here.infinity and "infinity" in kinds)


def _check(site: Tested) -> Source | None:
    operation, is_undefined = operation_of(site.instruction), None
    if operation in _CHECKS:
        _CHECKS[operation](site)
    elif operation in DOMAINS and "undefined-argument" in site.kinds:
        is_undefined = check_domain(site, DOMAINS[operation])
    if operation in stores.CHECKS and "nan-stored" in site.kinds:
        stores.CHECKS[operation](site)
    risks = _risks(site)
    if not (risks.nan or risks.infinity):
        return None
    if reason := why_untestable(site.instruction):
        site.leave(reason)
    return None if reason else Source(site, risks, is_undefined)
