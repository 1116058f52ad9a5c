"""The code that tells, at each use, whether it is given a wrong value, and then sets the use's bit.

A NaN or infinity shows in the value itself, so it costs nothing on the way. Any other wrong value, such as an undefined
integer or the result of comparing a NaN, has a bool that travels beside it: its *mark*.
"""

from collections.abc import Set
from functools import cache, reduce

from spvmod import Builder, Instruction, Op

from ..common.variables import zeroed_private
from .components import Test
from .float_bits import any_float, is_nan, is_not_finite, is_quick_to_search
from .flows import CELLS, Flow, local_root
from .operations import COMPARISONS, KEEPING_NANS, is_computation, operation_of
from .uses import Uses


def follow_faults(uses: Uses) -> None:
    """Call it once every site has asked for its condition."""
    suspect = uses.reached_from(uses.faults)
    hiding = [flow.at for flow in uses.flows.all if flow.target in suspect and _test_for_hidden(flow, suspect)]
    marked = uses.reached_from([*hiding, *(result for result, own in uses.faults.items() if own)])
    marks: dict[Instruction, Instruction] = {}
    variable_for = cache(lambda cell: zeroed_private(cell.module.types.get_bool()))

    def mark_of(builder: Builder, value: Instruction) -> Instruction | None:
        return builder.load(variable_for(value)) if value in marked and value.opcode in CELLS else marks.get(value)

    # A phi may be given a value that is computed further down, so those come last.
    for flow in sorted(uses.flows.all, key=lambda flow: bool(flow.target and flow.target.opcode == Op.Phi)):
        target = flow.target
        if not (target in marked if target else suspect.intersection(flow.sources)):
            continue
        own = uses.faults.get(flow.at) if target is flow.at else None
        builder = (Builder.after if flow.is_after else Builder.before)(own or flow.at)
        found = [mark_of(builder, source) for source in flow.sources]
        if flow.at.opcode in (Op.Select, Op.LogicalAnd, Op.LogicalOr):
            found = _deciding(builder, flow, found)
        if test := _test_for_hidden(flow, suspect) if target else is_not_finite:
            found += [_shows(builder, test, source) for source in flow.sources if source in suspect]
        found += [own, mark_of(builder, target) if target and flow.is_partial else None]
        present = list(dict.fromkeys(filter(None, found)))
        mark = reduce(builder.logical_or, present) if present else None
        if target and target.opcode in CELLS:
            builder.store(variable_for(target), mark or False)
        elif target and mark:
            marks[target] = mark
        elif mark:
            bit = builder.select(mark, uses.bits[flow], 0)
            builder.store(uses.word, builder.bitwise_or(builder.load(uses.word), bit))


def _test_for_hidden(flow: Flow, suspect: Set[Instruction]) -> Test | None:
    """For an operation whose result may not show that it was given a NaN or infinity: the test of its operands."""
    if flow.target is not flow.at or not is_computation(flow.at) or operation_of(flow.at) in KEEPING_NANS:
        return None
    if not any(source in suspect and source.result_type.scalar_type.is_float for source in flow.sources):
        return None
    return is_nan if flow.at.opcode in COMPARISONS or flow.at.result_type.scalar_type.is_float else is_not_finite


def _shows(builder: Builder, test: Test, value: Instruction) -> Instruction | None:
    """Whether a value holds a float that meets the test.

    One that would take a loop to search is taken to, and so is what a matrix operation gets from a function of its own.
    """
    if value.opcode == Op.Function or local_root(value) or not is_quick_to_search(value.result_type):
        return builder.constant(True)
    return any_float(builder, test, value)


def _deciding(builder: Builder, flow: Flow, marks: list[Instruction | None]) -> list[Instruction | None]:
    """The marks of those operands that decide the result. That of a vector passes only if all its components do."""

    def only_if(mark: Instruction | None, condition: Instruction, holds: bool) -> Instruction | None:
        if mark is None:
            return None
        condition = condition if holds else builder.logical_not(condition)
        return builder.logical_and(mark, builder.all(condition) if condition.result_type.is_vector else condition)

    first, second, *_ = flow.sources
    if flow.at.opcode == Op.Select:
        return [marks[0], only_if(marks[1], first, True), only_if(marks[2], first, False)]
    is_and = flow.at.opcode == Op.LogicalAnd
    both = marks[0] and marks[1] and builder.logical_and(marks[0], marks[1])
    return [only_if(marks[0], second, is_and), only_if(marks[1], first, is_and), both]
