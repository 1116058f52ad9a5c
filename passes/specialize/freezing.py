"""Specialize: turn specialization constants into ordinary ones.

Strategy: the constants are visited in order of declaration, so an operation's operands are frozen before it is. Each is
evaluated as a driver would, under the module's float controls, and its uses go to an ordinary constant. Types that have
become equal are merged, and LocalSizeId becomes LocalSize.

Assumptions: a default may be a placeholder, such as a length of 0, that is valid only while the constant is open.
invalid_values.py finds those first, and they stay open with a note. So does an operation without a defined value.
Offsets and strides are literals, and are not laid out again when an array grows.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import attrs

from spvmod import (
    Constant,
    Decoration,
    EditError,
    Evaluator,
    ExecutionMode,
    Instruction,
    LayoutError,
    Module,
    Note,
    NotFoundError,
    Op,
    Type,
    UsageError,
)
from spvmod.analysis.local_size import SIZE_MODES, workgroup_size_constant
from spvmod.types.evaluate import SpecValues

from ..common.instruction_sets import clspv_reflection, number, unreadable
from ..common.merging import carry_over, is_unique_type, merge_equal
from .invalid_values import is_open, misfits

_COMPOSITES = {
    Op.SpecConstantComposite: Op.ConstantComposite,
    Op.SpecConstantCompositeReplicateEXT: Op.ConstantCompositeReplicateEXT,
}
_PROPERTY_REQUIRED_WORKGROUP_SIZE = 24  # in NonSemantic.ClspvReflection


@attrs.frozen
class Specialize:
    """Freeze specialization constants at the given values, or else their defaults, and fold what follows from them.

    That covers operations on constants, array lengths and the local size. Branches are left for an optimizer.
    """

    values: Mapping[int | str, bool | int | float] = attrs.field(
        factory=dict, metadata={"help": "values by SpecId or name, such as 4=5 or TAPS=5"}
    )
    partial: bool = attrs.field(default=False, metadata={"help": "leave the constants without a given value open"})

    def __call__(self, module: Module) -> list[Note]:
        spec = self._by_spec_id(module)
        if notes := unreadable(module, "Specialize"):
            if spec:
                raise EditError(notes[0].message)
            return notes
        open_ones = [item for item in module.types.constants if item.is_specialization]
        if not open_ones:
            return []
        spec_ids = {item.spec_id for item in open_ones}
        held = _held_back(module, spec)
        evaluator, scalar = Evaluator(spec), cache(lambda type, bits: module.types.get_constant(type, bits=bits))
        frozen = []
        for item in open_ones:
            if self.partial and item.spec_id not in (None, *spec):
                continue
            try:
                if item in held:
                    notes.append(Note(f"{item!r} stays open: with the defaults, {held[item]}", item))
                elif replacement := _folded(module, item, evaluator, scalar):
                    _replace(module, item, replacement)
                    frozen.append(item)
            except LayoutError as error:
                notes.append(Note(f"not folded: {error}", item))
        module.erase(*frozen)
        merge_equal(module, is_unique_type)  # cooperative matrices of equal shape are now one type
        _fold_local_sizes(module)
        return [*notes, *_update_clspv(module, spec_ids - {item.spec_id for item in module.types.constants})]

    def _by_spec_id(self, module: Module) -> dict[int, bool | int | float]:
        constants = {item: item.spec_id for item in module.types.constants if item.spec_id is not None}
        by_key: dict[int | str | None, set[int]] = {}
        for item, spec_id in constants.items():
            by_key[spec_id] = {spec_id}
            by_key.setdefault(item.name, set()).add(spec_id)
        spec: dict[int, bool | int | float] = {}
        for key, value in self.values.items():
            if len(by_key.get(key, ())) != 1:
                known = ", ".join(f"{at} ({item.name!r})" if item.name else str(at) for item, at in constants.items())
                problem = "several specialization constants are" if key in by_key else "no specialization constant is"
                raise NotFoundError(f"{problem} {key!r}; there are: {known or 'none'}")
            if spec.setdefault(min(by_key[key]), value) is not value and spec[min(by_key[key])] != value:
                raise UsageError(f"{key!r} is given twice, with different values")
        evaluator = Evaluator(spec)
        for item in (item for item, spec_id in constants.items() if spec_id in spec):
            evaluator.bits(item)  # a value that does not fit raises before anything is changed
        return spec


def _held_back(module: Module, spec: SpecValues) -> dict[Instruction, str]:
    """The constants whose defaults are placeholders that no valid module could hold. Such a given value is an error."""
    held = dict(misfits(module, spec))
    before, after = Evaluator(), Evaluator(spec)
    by_default = dict(misfits(module, {})) if held and spec else held
    for constant, problem in held.items():
        if constant not in by_default or before.bits(constant) != after.bits(constant):
            raise EditError(f"with these values, {problem}")
    return held


def _folded(
    module: Module, item: Constant, evaluator: Evaluator, scalar: Callable[[Type, int], Instruction]
) -> Instruction | None:
    """What can stand for a constant whose operands have had their turn."""
    if item.opcode == Op.SpecConstantOp and item.operation == Op.Select:
        _, condition, if_true, if_false = item.operands
        if condition.result_type.is_bool and not is_open(condition):  # the other side may have no value
            return if_true if evaluator.bits(condition) else if_false  # type: ignore[no-any-return]
    if any(map(is_open, item.references)):
        return None
    if item.opcode in _COMPOSITES:
        return module.insert(_COMPOSITES[item.opcode], *item.operands, type=item.result_type)
    made: list[Instruction] = []
    pending: list[tuple[Type, Any, bool]] = [(item.result_type, evaluator.bits(item), False)]
    while pending:
        type, bits, has_parts_made = pending.pop()
        if type.is_scalar:
            made.append(scalar(type, bits))
        elif not isinstance(bits, tuple):
            raise LayoutError(f"there is no literal for {item!r}")
        elif has_parts_made:
            start = len(made) - len(bits)
            made[start:] = [module.insert(Op.ConstantComposite, made[start:], type=type)]
        else:
            pending += [(type, bits, True), *reversed([(type.part(at), part, False) for at, part in enumerate(bits)])]
    return made[0]


def _replace(module: Module, item: Constant, replacement: Instruction) -> None:
    if any(applied.kind != Decoration.SpecId for applied in item.decorations):  # so it cannot be shared
        is_own = replacement.opcode == Op.ConstantComposite and not replacement.uses
        carry_over(item, replacement if is_own else module.insert_copy(replacement))
    else:
        item.replace_uses_with(replacement)


def _fold_local_sizes(module: Module) -> None:
    """LocalSizeId needs a device feature that LocalSize does not, and WorkgroupSize overrides both."""
    override = workgroup_size_constant(module)
    for mode in module.instructions(Op.ExecutionMode, Op.ExecutionModeId):
        if mode.mode in SIZE_MODES:
            size = override.references[1:] if override else mode.get_parameters("mode")
            if len(size) == 3 and all(isinstance(part, Constant) and part.opcode == Op.Constant for part in size):
                literals = [part.bits for part in size]
                module.insert(Op.ExecutionMode, mode.entry_point, ExecutionMode.LocalSize, literals, before=mode)
                mode.erase()


def _update_clspv(module: Module, frozen: set[int | None]) -> Iterator[Note]:
    """clspv's reflection names the SpecIds that an OpenCL runtime sets at each launch."""
    reflection = clspv_reflection(module)
    sized = {item.get_operand("kernel") for item in reflection if item.instruction == _PROPERTY_REQUIRED_WORKGROUP_SIZE}
    unsized = [item for item in reflection if item.extended_name == "Kernel" and item not in sized]
    for item in reflection:
        name = item.extended_name
        if name == "ArgumentWorkgroup" and (spec_id := number(item, "spec_id")) in frozen:
            yield Note(f"the size of a __local argument is now fixed (SpecId {spec_id})", item)
        elif name.startswith("SpecConstant") and frozen & (spec_ids := set(map(Evaluator().integer, item.arguments))):
            yield Note(f"a runtime can no longer set SpecId {sorted(spec_ids & frozen)} of clspv's {name}")
            if spec_ids <= frozen:
                if name == "SpecConstantWorkgroupSize" and (size := workgroup_size_constant(module)):
                    for kernel in unsized:
                        operands = item.operands[0], _PROPERTY_REQUIRED_WORKGROUP_SIZE, kernel, size.references[1:]
                        module.insert(Op.ExtInst, *operands, type=item.result_type, after=kernel)
                item.erase()
