"""One instruction under test: where its test goes, and how a fault becomes a finding."""

from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from typing import Literal

import attrs

from spvmod import Builder, Check, ExtendedInstruction, Function, Instruction, Instrumenter, Type
from spvmod.analysis.integers import IntegerRanges

from .components import Test, any_component, is_short, literals
from .magnitudes import Magnitudes
from .operations import is_computation, operands_of
from .uses import Uses

# One of these causes another, perhaps on an earlier line of a loop, so the report has to know which came first.
_CAUSING_EACH_OTHER = ("nan", "infinity", "undefined-argument", "nan-stored")


@attrs.frozen
class Fault:
    is_present: Instruction
    kind: str
    label: str
    severity: Literal["error", "warning"] = "error"
    counts: Literal["if used", "if used as a NaN or infinity", "always"] = "if used"
    """See uses.py. The fault of an instruction that does more than compute its result always counts."""


@attrs.frozen
class Context:
    """What the tests of one module share."""

    probes: Instrumenter
    kinds: Set[str]
    uses: Uses
    ranges: Mapping[Function, IntegerRanges]
    magnitudes: Magnitudes
    reported: list[Instruction] = attrs.Factory(list)
    """The instructions that have got a probe."""


class Tested:
    def __init__(self, context: Context, instruction: Instruction) -> None:
        self.context, self.kinds, self.instruction = context, context.kinds, instruction

    @property
    def name(self) -> str:
        item = self.instruction
        return item.extended_name if isinstance(item, ExtendedInstruction) else f"Op{item.opcode.name}"

    @cached_property
    def operands(self) -> list[Instruction]:
        return operands_of(self.instruction)

    @cached_property
    def builder(self) -> Builder:
        return Builder.after(self.instruction) if self.instruction.type else Builder.before(self.instruction)

    def range_of(self, value: Instruction) -> tuple[int, int]:
        """The least and the greatest that an integer, or any component of a constant vector, can be, as unsigned."""
        if numbers := literals(value):
            unsigned = [number % (1 << value.result_type.scalar_type.width) for number in numbers]
            return min(unsigned), max(unsigned)
        return self.context.ranges[self.builder.function].of(value, self.instruction)

    def any_component(self, test: Test, *values: Instruction) -> Instruction:
        (found,) = any_component(self.builder, test, *values)
        return found

    def report(self, *faults: Fault, values: Mapping[str, Instruction] | None = None) -> None:
        """Make a finding of each fault where it is present. By default the values are the operands."""
        self.context.probes.check_all(self.builder, self.checks_for(faults, values), about=self.instruction)

    def checks_for(self, faults: Iterable[Fault], values: Mapping[str, Instruction] | None) -> list[Check]:
        if values is None:
            numbered = enumerate(self.operands, 1)
            values = {f"operand {at}" if self.operands[1:] else "operand": item for at, item in numbered}
        values = {name: item for name, item in values.items() if _can_record(item.result_type)}
        uses, checks = self.context.uses, []
        for fault in faults:
            always = fault.counts == "always" or not is_computation(self.instruction)
            always = always or uses.is_surely_used(self.instruction, fault.kind == "infinity")
            if always or uses.is_used(self.instruction):
                mark = fault.is_present if fault.counts == "if used" else None
                only_if = None if always else uses.condition(self.instruction, self.builder, mark)
                holds = self.builder.logical_not(fault.is_present)
                kind, label, is_ordered = fault.kind, fault.label, fault.kind in _CAUSING_EACH_OTHER
                checks.append(Check(holds, kind, label, values, fault.severity, only_if=only_if, is_ordered=is_ordered))
        self.context.reported.extend([self.instruction] if checks else [])
        return checks

    def leave(self, reason: str) -> None:
        self.context.probes.note(self.instruction, f"{self.name} is not checked: {reason}")


def _can_record(type: Type) -> bool:
    if type.is_vector and not is_short(type):
        return bool(2 <= type.component_count <= 16 and (type.scalar_type.is_bool or type.scalar_type.width >= 32))
    return is_short(type) or type.is_matrix
