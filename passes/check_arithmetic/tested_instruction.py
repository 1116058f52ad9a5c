"""One instruction under test: where its test goes, and how a fault becomes a finding."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property, reduce
from typing import Literal, NamedTuple

from spvmod import Builder, Check, ExtendedInstruction, Instruction, Instrumenter, Type

from ..common.integer_ranges import IntegerRanges
from .components import Test, any_component, is_short
from .destinations import Choice


class Fault(NamedTuple):
    is_present: Instruction
    kind: str
    label: str
    severity: Literal["error", "warning"] = "error"


class Site:
    """`choices` are the OpSelects that must all pick the result for it to matter; the test follows the last one."""

    def __init__(
        self,
        probes: Instrumenter,
        instruction: Instruction,
        kinds: Set[str],
        ranges: IntegerRanges,
        choices: Sequence[Choice],
    ) -> None:
        self.probes = probes
        self.instruction = instruction
        self.kinds = kinds
        self.ranges = ranges
        self.choices = choices
        is_call = isinstance(instruction, ExtendedInstruction)
        self.name: str = instruction.extended_name if is_call else f"Op{instruction.opcode.name}"
        self.operands: Sequence[Instruction] = [
            item
            for item in (instruction.arguments if is_call else instruction.operands)
            if isinstance(item, Instruction)
        ]

    @cached_property
    def builder(self) -> Builder:
        if self.choices:
            return Builder.after(self.choices[-1].select)
        return Builder.after(self.instruction) if self.instruction.type else Builder.before(self.instruction)

    @property
    def is_chosen_by_component(self) -> bool:
        return any(not choice.condition.result_type.is_scalar for choice in self.choices)

    def any_component(self, test: Test, *values: Instruction) -> list[Instruction]:
        """As the function of this name, but without the components that an OpSelect drops."""
        masks = [choice for choice in self.choices if not choice.condition.result_type.is_scalar]
        if not masks:
            return any_component(self.builder, test, *values)

        def masked(builder: Builder, *parts: Instruction) -> list[Instruction]:
            kept = [_is_picked(builder, *pair) for pair in zip(masks, parts[len(values) :], strict=True)]
            found = test(builder, *parts[: len(values)])
            answers = [found] if isinstance(found, Instruction) else found
            return [reduce(builder.logical_and, kept, answer) for answer in answers]

        return any_component(self.builder, masked, *values, *(choice.condition for choice in masks))

    def report(self, *faults: Fault, values: Mapping[str, Instruction] | None = None) -> None:
        """Make a finding of each fault where it is present. By default the values are the operands."""
        builder = self.builder
        if values is None:
            numbered = enumerate(self.operands, 1)
            values = {f"operand {at}" if self.operands[1:] else "operand": item for at, item in numbered}
        values = {name: item for name, item in values.items() if _can_record(item.result_type)}
        picked = [
            _is_picked(builder, choice, choice.condition)
            for choice in self.choices
            if choice.condition.result_type.is_scalar
        ]
        checks = [
            Check(builder.logical_not(reduce(builder.logical_and, picked, present)), kind, label, values, severity)
            for present, kind, label, severity in faults
        ]
        self.probes.check_all(builder, checks, about=self.instruction)

    def leave(self, reason: str) -> None:
        self.probes.note(self.instruction, f"{self.name} is not checked: {reason}")


def _is_picked(builder: Builder, choice: Choice, condition: Instruction) -> Instruction:
    return condition if choice.when else builder.logical_not(condition)


def _can_record(type: Type) -> bool:
    if type.is_vector and not is_short(type):
        return bool(2 <= type.component_count <= 16 and (type.scalar_type.is_bool or type.scalar_type.width >= 32))
    return is_short(type) or type.is_matrix
