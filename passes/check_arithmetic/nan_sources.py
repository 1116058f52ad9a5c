"""Where a NaN or infinity is made: the result holds one, and the operands do not.

Sums and products never make an ordinary number of one. So a chain of them is tested only at its end, and the tests that
find the origin run only where that fails. Neighbouring chains share that branch.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from functools import cache, partial, reduce
from typing import Final

import attrs

from spvmod import Builder, Check, Constant, Function, Instruction, Op
from spvmod.analysis.loops import Loops
from spvmod.enums import LoopControl, Scope
from spvmod.instrument.codegen.exits import may_stop
from spvmod.instrument.format.descriptions import Severity

from .components import any_component, either_of, is_short, literals
from .float_bits import is_nan_and_is_infinite, is_not_finite, is_quick_to_search, magnitude_bits
from .magnitudes import Risks
from .operations import MATRIX_PRODUCTS, SPREADING, Operation, is_computation, named, operands_of, operation_of
from .tested import Fault, Tested

_LONG_CHAIN = 3
_MOST_SOURCES = 24  # of a chain or a group. Their operands all stay in registers until its end.
_BY_VALUE: Final = "if used as a NaN or infinity"
_COMPUTING = named(
    """FAdd FSub FMul FDiv FRem FMod FmaKHR Dot OuterProduct VectorTimesScalar MatrixTimesScalar VectorTimesMatrix
    MatrixTimesVector MatrixTimesMatrix AtomicFAddEXT FDot2MixAcc32VALVE FDot2MixAcc16VALVE FDot4MixAcc32VALVE
    Tan Asinh Acosh Atanh Pow Log Log2 InverseSqrt Determinant MatrixInverse FMix Fma Distance Cross Normalize
    Reflect Refract"""
)
# For each reduction over a group, the one that gives the largest unsigned integer of the same invocations.
_GROUP_MAXIMUM = {
    Op.GroupNonUniformFAdd: Op.GroupNonUniformUMax,
    Op.GroupNonUniformFMul: Op.GroupNonUniformUMax,
    Op.GroupFAdd: Op.GroupUMax,
    Op.GroupFAddNonUniformAMD: Op.GroupUMaxNonUniformAMD,
}
# What each operation can make. The others only choose among, round or unpack their arguments.
RISKS: dict[Operation, Risks] = {
    **dict.fromkeys([*_COMPUTING, *MATRIX_PRODUCTS, *_GROUP_MAXIMUM], Risks(nan=True, infinity=True)),
    **dict.fromkeys(named("Sin Cos Asin Acos Atan2 Tanh Sqrt Fract SmoothStep"), Risks(nan=True, infinity=False)),
    **dict.fromkeys(named("Degrees Sinh Cosh Exp Exp2 Ldexp Length"), Risks(nan=False, infinity=True)),
}


@attrs.frozen
class Source:
    """An operation that may make a NaN or infinity."""

    site: Tested
    risks: Risks
    is_undefined: Instruction | None
    """True where its arguments are reported, so that its result is not reported again."""


@attrs.frozen
class _Group:
    """Sources in order, such that a NaN or infinity from any of them shows in one of the ends."""

    sources: list[Source]
    ends: list[Instruction]


def why_untestable(instruction: Instruction) -> str | None:
    if instruction.opcode in MATRIX_PRODUCTS and literals(instruction.result_type.operands[1]) != (Scope.Subgroup,):
        return "its matrices are spread over more than a subgroup"
    if instruction.opcode in _GROUP_MAXIMUM and not is_short(instruction.result_type):
        return "it combines long vectors of several invocations"
    return None


def check_sources(
    blocks: Sequence[Sequence[Instruction]], sources: Mapping[Instruction, Source], reported: Set[Instruction]
) -> None:
    """`reported` has the instructions that other tests have given a probe."""
    groups = [group for code in blocks for group in _groups(code, sources, reported)]
    loops_of = cache(Loops)
    # Every group is judged before the first branch is added.
    for group, gets_branch in [(group, _is_worth_a_branch(group.sources, loops_of)) for group in groups]:
        last = group.sources[-1].site
        builder, probes = last.builder, last.context.probes
        search = cache(partial(any_component, builder, is_nan_and_is_infinite))
        if gets_branch:
            failures = [any_component(builder, is_not_finite, end)[0] for end in group.ends]
            with builder.if_(reduce(builder.logical_or, failures)):
                checks = [(source.site.instruction, _checks(source, builder, search)) for source in group.sources]
                probes.check_at_once(builder, checks)
        else:
            for source in group.sources:
                probes.check_all(builder, _checks(source, builder, search), about=source.site.instruction)


def _is_worth_a_branch(chain: list[Source], loops_of: Callable[[Function], Loops]) -> bool:
    """The branch makes a short chain's code larger. That pays only in a loop that a driver does not copy."""
    last = chain[-1].site
    if len(chain) >= _LONG_CHAIN or not is_computation(last.instruction):
        return len(chain) >= _LONG_CHAIN
    controls = [loop.merge.loop_control for loop in loops_of(last.builder.function).around(last.instruction)]
    return bool(controls) and LoopControl.Unroll not in controls


def _groups(
    code: Sequence[Instruction], sources: Mapping[Instruction, Source], reported: Set[Instruction]
) -> list[_Group]:
    """Neighbouring chains share a branch, since each branch brings its own copy of the code that records."""
    chains = {chain[-1].site.instruction: chain for chain in _chains(code, sources)}
    groups: list[_Group] = []
    is_open = False
    for item in code:
        if chain := chains.get(item):
            is_plain = is_computation(item) and is_quick_to_search(item.result_type)
            if not (is_open and is_plain and len(groups[-1].sources) + len(chain) <= _MOST_SOURCES):
                groups.append(_Group([], []))
            groups[-1].ends.append(item)
            groups[-1].sources.extend(chain)
            is_open = is_plain
        # A fault has to be recorded before any that it may cause, and before code that may never return.
        if may_stop(item) or (item in reported and not (item.type and item.type.scalar_type.is_int)):
            is_open = False
    position = {item: at for at, item in enumerate(code)}
    for group in groups:
        group.sources.sort(key=lambda source: position[source.site.instruction])
    return groups


def _chains(code: Sequence[Instruction], sources: Mapping[Instruction, Source]) -> list[list[Source]]:
    """Sources in order, such that a NaN or infinity from any of a chain shows in the result of its last."""
    chains: list[list[Source]] = []
    feeds: dict[Instruction, list[Source]] = {}  # by value: the chain that it goes into
    for item in reversed(code):
        chain = feeds.get(item)
        if item in sources:
            if chain is None or len(chain) >= _MOST_SOURCES or not is_computation(item):
                chains.append(chain := [])
            chain.insert(0, sources[item])
        if chain and operation_of(item) in SPREADING and is_quick_to_search(item.result_type):
            feeds |= dict.fromkeys(operands_of(item), chain)
    return chains[::-1]


def _checks(source: Source, builder: Builder, search: Callable[[Instruction], list[Instruction]]) -> list[Check]:
    """`search` gives whether some component of a value is a NaN, and whether some is infinite."""
    site, instruction = source.site, source.site.instruction
    site.builder, is_product = builder, instruction.opcode in MATRIX_PRODUCTS
    operands = [item for item in site.operands if item.result_type.scalar_type.is_float]
    result, values = instruction, None
    if instruction.opcode == Op.AtomicFAddEXT:  # It returns what the memory held before.
        operands, result = [instruction, instruction.value], builder.f_add(instruction, instruction.value)
        values = {"old value": instruction, "value": instruction.value}
    if instruction.opcode in _GROUP_MAXIMUM:
        given, values = [_in_group(builder, instruction, operands[0])], {"operand": operands[0]}
    else:
        given = [search(item) for item in operands if not site.context.magnitudes[item].is_ordinary]
    if is_product and given:  # Each invocation holds only a part of the operands.
        given = [[_in_subgroup(builder, item) for item in either_of(builder, given)]]
    has_nan, has_infinity = search(result)

    excuses = [nan for nan, _ in given] + ([source.is_undefined] if source.is_undefined else [])
    faults = []
    if source.risks.nan:
        severity: Severity = "warning" if _is_spelled(site) else "error"
        faults.append(Fault(_unless(builder, has_nan, excuses), "nan", f"{site.name} makes a NaN", severity, _BY_VALUE))
    if source.risks.infinity:
        fault = infinity_fault(site, _unless(builder, has_infinity, excuses + [infinity for _, infinity in given]))
        faults.append(attrs.evolve(fault, counts=_BY_VALUE if fault.severity == "error" else "always"))
    return site.checks_for(faults, values)


def infinity_fault(site: Tested, is_born: Instruction) -> Fault:
    if _is_spelled(site) or site.context.uses.absorbs_infinity(site.instruction):
        return Fault(is_born, "infinity", f"{site.name} makes an infinity, which looks deliberate", "warning")
    return Fault(is_born, "infinity", f"{site.name} makes an infinity")


def _is_spelled(site: Tested) -> bool:
    """`1.0 / 0.0` is how some languages have to spell an infinity."""
    are_literal = all(isinstance(item, Constant) and not item.is_specialization for item in site.operands)
    return are_literal and is_computation(site.instruction)


def _unless(builder: Builder, fault: Instruction, excuses: Sequence[Instruction]) -> Instruction:
    return builder.logical_and(fault, builder.logical_not(reduce(builder.logical_or, excuses))) if excuses else fault


def _in_subgroup(builder: Builder, condition: Instruction) -> Instruction:
    return builder.group_non_uniform_any(Scope.Subgroup, condition, type=condition.result_type)


def _in_group(builder: Builder, reduction: Instruction, value: Instruction) -> list[Instruction]:
    """Whether a NaN, and whether an infinity, is among the values that went into this invocation's result."""
    scope, operation, _, *cluster = reduction.operands
    bits, infinity = magnitude_bits(builder, value)
    rest = [item for item in cluster if item is not None]
    worst = builder.emit(_GROUP_MAXIMUM[reduction.opcode], scope, operation, bits, *rest, type=bits.result_type)
    return any_component(builder, lambda b, word: (b.u_greater_than(word, infinity), b.i_equal(word, infinity)), worst)
