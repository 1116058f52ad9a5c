"""Making one instruction conditional, and telling which instructions must not be."""

from collections.abc import Callable
from functools import cache
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.edit.blocks import LEADING, SAME_BLOCK, block_of, has_images, localize_images, open_gap
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.call import is_value, shaped_like
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.accessors import next_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.instruction_list import between, every_opcode
from spvmod.ir.requirements import arithmetic_capability
from spvmod.ir.sections import LINE_MARKERS, MERGES, TERMINATORS
from spvmod.ir.type_kinds import NumberType, types_within
from spvmod.ir.values import ExtendedInstruction
from spvmod.module import Module
from spvmod.types.manager import TypeManager

_STRUCTURAL = TERMINATORS | MERGES | LEADING | LINE_MARKERS | {Op.Label}
_CONVERGENT_WORDS = (
    *("ImplicitLod", "ImageQueryLod", "Group", "Subgroup", "ControlBarrier", "NamedBarrier", "Interlock"),
    *("CooperativeMatrix", "SetMeshOutputs", "ImageSampleWeighted", "ImageSampleFootprint", "ImageBoxFilter"),
)
_CARRIED_OVER = (Decoration.NonUniform, Decoration.RelaxedPrecision)


@cache
def _is_convergent_opcode(opcode: int) -> bool:
    syntax = syntax_of(opcode)
    is_query = syntax.name.startswith("CooperativeMatrixLength")
    return syntax.category == "Derivative" or (not is_query and any(word in syntax.name for word in _CONVERGENT_WORDS))


def _is_convergent(instruction: Instruction) -> bool:
    """Whether what it does depends on which other invocations run it too."""
    if isinstance(instruction, ExtendedInstruction):
        return instruction.extended_name.startswith("InterpolateAt") or instruction.set_name == "SPV_AMD_shader_ballot"
    if _is_convergent_opcode(instruction.opcode):
        return True
    # Arithmetic on a whole cooperative matrix is a collective operation too. Moving one about is not.
    is_computing = syntax_of(instruction.opcode).category in ("Arithmetic", "Conversion")
    return is_computing and instruction.result_type.opcode.name.startswith("TypeCooperativeMatrix")


class _Convergence:
    """For each function that was asked about, an instruction of it that depends on neighbouring invocations."""

    watches = every_opcode

    def __init__(self, module: Module) -> None:
        self.convergent: dict[Function | None, Instruction | None] = {}

    def added(self, instruction: Instruction) -> None:
        if instruction.function in self.convergent and _is_convergent(instruction):
            del self.convergent[instruction.function]

    def removed(self, instruction: Instruction) -> None:
        if self.convergent.get(instruction.function) is instruction:
            del self.convergent[instruction.function]


def unmergeable_part(type: Type) -> Type | None:
    """The part of a type, if any, that keeps a phi from choosing between its values: a logical pointer or a handle."""
    parts = types_within(type) if type.parts else [type]
    return next(
        (x for x in parts if not (x.is_scalar or x.is_void or x.is_struct or x.parts or x.is_device_pointer)), None
    )


def why_not_guardable(instruction: Instruction, *, uniform: bool = False) -> str | None:
    """The reason for which `guard` would refuse an instruction, or None."""
    if instruction.block is None or instruction.opcode in _STRUCTURAL:
        return "it is part of the module's or its block's structure"
    if debug_name(instruction):
        return "it is debug information"
    if instruction.is_opaque:
        return "it is newer than the grammar"
    module: Module = instruction.module
    if (type := instruction.type) and ((part := unmergeable_part(type)) or instruction.opcode in SAME_BLOCK):
        return f"its result, a {(part or type).spelling}, cannot pass through a phi; guard what uses it instead"
    if uniform:
        return None
    if _is_convergent(instruction):
        return "it depends on neighbouring invocations, so it misbehaves under a condition that differs between them"
    for callee in CallGraph(module).reachable(instruction.callee) if instruction.opcode == Op.FunctionCall else ():
        convergent = editor_of(module).index(_Convergence).convergent
        if callee not in convergent:
            convergent[callee] = next(filter(_is_convergent, callee.instructions()), None)
        if found := convergent[callee]:
            return f"it leads to Op{found.opcode.name}, which depends on neighbouring invocations"
    return None


def guard(
    instruction: Instruction,
    condition: Instruction,
    fallback: Any = None,
    *,
    otherwise: Callable[[Builder], object] | None = None,
    uniform: bool = False,
) -> Instruction | None:
    """Run `instruction` only where `condition` holds. Elsewhere its result is `fallback`, by default zero.

    Returns the value that now stands for the result. `otherwise` builds code for where the condition fails. Raises
    EditError for what must not become conditional; `uniform` promises that all invocations agree on the condition,
    which allows barriers, derivatives and subgroup operations.
    """
    refuse_if_unguardable(instruction, uniform)
    users = instruction.uses
    if opaque := next((user for user in users if user.is_opaque), None):
        raise EditError(f"cannot guard {instruction!r}: {opaque!r} is newer than the grammar and may use it")
    if isinstance(condition, Instruction) and (condition is instruction or between(instruction, condition) is not None):
        raise EditError(f"the condition {condition!r} comes after {instruction!r}; build it with Builder.before")
    result, _ = wrap(instruction, condition, fallback, otherwise)
    if result is not None:
        for user in users:
            editor_of(instruction.module).retarget(user, instruction, result)
    return result


def refuse_if_unguardable(instruction: Instruction, uniform: bool = False) -> None:
    if instruction.is_erased or (reason := why_not_guardable(instruction, uniform=uniform)):
        raise EditError(f"cannot guard {instruction!r}: {reason if next_of(instruction) else 'it is erased'}")


# The value that replaces a guarded result, and the one new instruction that has to keep using the original result.
Replacement = tuple[Instruction, Instruction] | tuple[None, None]


def _carry_over(instruction: Instruction, *others: Instruction) -> None:
    for applied in instruction.decorations:
        for other in others if applied.kind in _CARRIED_OVER else ():
            other.decorate(applied.kind)


def wrap(
    instruction: Instruction, condition: Instruction, fallback: Any, otherwise: Callable[[Builder], object] | None
) -> Replacement:
    """Put an instruction under a condition. Unlike `guard`, this refuses nothing and does not replace its uses."""
    editor, builder = editor_of(instruction.module), Builder(instruction, instruction)
    condition = builder._point.condition("guard", condition)
    other = _fallback(builder, instruction, fallback) if is_value(instruction) else None
    gap = open_gap(instruction)
    taken, skipped = gap.new_arm(), gap.new_arm() if otherwise else None
    gap.select(condition, block_of(taken), block_of(skipped) if skipped else gap.tail)
    editor.unlink(instruction)
    editor.link(instruction, previous_of(taken))
    if has_images(instruction.module):
        localize_images(instruction)
    if otherwise and skipped:
        builder._point.before = skipped
        otherwise(builder)
    if other is None:
        return None, None
    value = _as(other.result_type, instruction, taken)
    incoming = [value.id, block_of(taken).id]
    if not (skipped and skipped.is_erased):  # `otherwise` may have returned or killed
        incoming += [other.id, (block_of(skipped) if skipped else gap.head).id]
    merged: Instruction = editor.put(gap.tail, Op.Phi, other.result_type, tuple(incoming))
    result = _as(instruction.result_type, merged, next_of(merged))
    _carry_over(instruction, merged, result)
    return result, merged if value is instruction else value


def can_mask(instruction: Instruction) -> bool:
    """Whether OpSelect can choose between its result and another in any version of SPIR-V."""
    type = instruction.type
    return type is not None and (type.is_scalar or type.is_vector)


def mask(instruction: Instruction, condition: Instruction, fallback: Any) -> Replacement:
    """As `wrap`, but the instruction runs in any case, and only its result depends on the condition."""
    builder = Builder(following := next_of(instruction), instruction)
    other = _fallback(builder, instruction, fallback)
    value = _as(other.result_type, instruction, following)
    if other.result_type.is_scalar or builder.module.version >= (1, 4):
        chosen = builder._point.put(Op.Select, other.result_type, condition.id, value.id, other.id)
    else:  # older versions need a vector of conditions
        chosen = builder.select(condition, value, other)
    result = _as(instruction.result_type, chosen, following)
    _carry_over(instruction, chosen, result)
    return result, chosen if value is instruction else value


def _merged_type(types: TypeManager, type: Type) -> Type:
    """The type of the phi. It is 32 bits wide if the module may only load and store the value's narrower type."""
    scalar = type.scalar_type
    if isinstance(scalar, NumberType) and scalar.width >= 32:
        return type
    capability = arithmetic_capability(scalar)
    if capability is None or type.module.has_capability(capability) or not (type.is_scalar or type.is_vector):
        types.require_arithmetic(type)
        return type
    return shaped_like(types, types.get_float(32) if scalar.is_float else types.get_int(32, type.is_signed), type)


def _fallback(builder: Builder, instruction: Instruction, fallback: Any) -> Instruction:
    """The value for where the condition fails, in the type of the phi."""
    type = _merged_type(builder.types, instruction.result_type)
    if fallback is None:
        return builder.types.get_zero(type) if type.scalar_type.is_scalar else builder.zero(type)
    if fallback is instruction:
        raise EditError("an instruction cannot be its own fallback")
    given = instruction.result_type if isinstance(fallback, Instruction) else type
    return _as(type, builder._coerce("guard", "fallback", fallback, given), builder._point.before)


def _as(type: Type, value: Instruction, before: Instruction) -> Instruction:
    return value if value.type is type else Builder.before(before).convert(value, type)
