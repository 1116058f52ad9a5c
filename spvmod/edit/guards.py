"""Making one instruction conditional, and telling which instructions must not be."""

from collections.abc import Callable
from functools import cache
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.edit.blocks import LEADING, SAME_BLOCK, has_images, localize_images, open_gap
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.call import shaped_like
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.accessors import next_of, parent_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.instruction_list import every_opcode
from spvmod.ir.requirements import arithmetic_capability
from spvmod.ir.sections import LINE_MARKERS, MERGES, TERMINATORS, Section, home_of
from spvmod.ir.type_kinds import VectorLikeType, VectorType, types_within
from spvmod.ir.values import ExtendedInstruction
from spvmod.module import Module

_STRUCTURAL = TERMINATORS | MERGES | LEADING | LINE_MARKERS | {Op.Label}
_CONVERGENT_WORDS = (
    *("ImplicitLod", "ImageQueryLod", "Group", "Subgroup", "ControlBarrier", "NamedBarrier", "Interlock"),
    *("CooperativeMatrix", "SetMeshOutputs", "ImageSampleWeighted", "ImageSampleFootprint", "ImageBoxFilter"),
)
_CARRIED_OVER = (Decoration.NonUniform, Decoration.RelaxedPrecision)
_ACCESSES = frozenset({Op.Load, Op.Store})
_F_CONVERT, _S_CONVERT, _U_CONVERT = Op.FConvert, Op.SConvert, Op.UConvert
_CALL, _PHI, _SELECT = Op.FunctionCall, Op.Phi, Op.Select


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


class _TypeFacts:
    """Answers about types, kept until a type or constant changes."""

    @staticmethod
    @cache
    def watches(opcode: Op) -> bool:
        return home_of(opcode) in (Section.GLOBALS, Section.ANNOTATIONS, Section.CAPABILITIES)

    def __init__(self, module: Module) -> None:
        self.unmergeable: dict[Type, Type | None] = {}
        self.zeros: dict[Type, tuple[Type, Instruction]] = {}  # the type that `_carrier` chose, and its zero

    def added(self, instruction: Instruction) -> None:
        if not instruction.id:
            self.zeros.clear()

    def removed(self, instruction: Instruction) -> None:
        self.unmergeable.clear()
        self.zeros.clear()


class _FunctionFacts:
    watches = every_opcode

    def __init__(self, module: Module) -> None:
        self.convergent: dict[Function | None, Instruction | None] = {}

    def added(self, instruction: Instruction) -> None:
        if instruction.function in self.convergent and _is_convergent(instruction):
            del self.convergent[instruction.function]

    def removed(self, instruction: Instruction) -> None:
        if self.convergent.get(instruction.function) is instruction:
            del self.convergent[instruction.function]


def can_merge(type: Type) -> bool:
    """Whether a phi can choose between values of a type, if it can for the type's parts."""
    if type.is_pointer:
        return type.is_device_pointer
    return type.is_scalar or type.is_void or type.is_struct or bool(type.parts)


def why_not_guardable(instruction: Instruction, *, uniform: bool = False) -> str | None:
    """The reason for which `guard` would refuse an instruction, or None."""
    if instruction.block is None or instruction.opcode in _STRUCTURAL:
        return "it is part of the module's or its block's structure"
    is_access = instruction.opcode in _ACCESSES and instruction.memory_access is None
    if not is_access and debug_name(instruction):
        return "it is debug information"
    if not is_access and instruction.is_opaque:
        return "it is newer than the grammar"
    module: Module = instruction.module
    if type := instruction.type:
        unmergeable = editor_of(module).index(_TypeFacts).unmergeable
        if type not in unmergeable:
            unmergeable[type] = next((part for part in types_within(type) if not can_merge(part)), None)
        if (part := unmergeable[type]) or instruction.opcode in SAME_BLOCK:
            return f"its result, a {(part or type).spelling}, cannot pass through a phi; guard what uses it instead"
    if uniform or is_access:
        return None
    if _is_convergent(instruction):
        return "it depends on neighbouring invocations, so it misbehaves under a condition that differs between them"
    for callee in CallGraph(module).reachable(instruction.callee) if instruction.opcode == _CALL else ():
        convergent = editor_of(module).index(_FunctionFacts).convergent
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
    if isinstance(condition, Instruction) and _comes_after(condition, instruction):
        raise EditError(f"the condition {condition!r} comes after {instruction!r}; build it with Builder.before")
    result, _ = wrap(instruction, condition, fallback, otherwise)
    if result is not None:
        for user in users:
            editor_of(instruction.module).retarget(user, instruction, result)
    return result


def _comes_after(late: Instruction, early: Instruction) -> bool:
    """Whether both are in one block, in this order. Stepping on from both at once bounds the time by their distance."""
    if parent_of(late) is not parent_of(early):
        return False
    from_early, from_late = early, late
    while from_early is not late and from_late is not early and parent_of(from_late) is parent_of(early):
        from_early, from_late = next_of(from_early) or from_early, next_of(from_late)
    return from_late is not early


def refuse_if_unguardable(instruction: Instruction, uniform: bool = False) -> None:
    if instruction.is_erased or (reason := why_not_guardable(instruction, uniform=uniform)):
        raise EditError(f"cannot guard {instruction!r}: {reason if next_of(instruction) else 'it is erased'}")


# The value that replaces a guarded result, and the one new instruction that has to keep using the original result.
Replacement = tuple[Instruction, Instruction] | tuple[None, None]


def _other_value(builder: Builder, type: Type, fallback: Any) -> tuple[Type, Instruction]:
    """The type that `_carrier` chooses, and the fallback value converted to it."""
    zeros = editor_of(builder.module).index(_TypeFacts).zeros
    if fallback is None and type in zeros:
        return zeros[type]
    carrier = _carrier(builder, type)
    found = carrier, _fallback(builder, fallback, type, carrier)
    if fallback is None and found[1].function is None:
        zeros[type] = found
    return found


def _carry_over(instruction: Instruction, *others: Instruction) -> None:
    for applied in instruction.decorations:
        for other in others if applied.kind in _CARRIED_OVER else ():
            other.decorate(applied.kind)


def wrap(
    instruction: Instruction, condition: Instruction, fallback: Any, otherwise: Callable[[Builder], object] | None
) -> Replacement:
    """Put an instruction under a condition. Unlike `guard`, this refuses nothing and does not replace its uses."""
    module = instruction.module
    builder = Builder(instruction, instruction)
    condition = builder._point.condition("guard", condition)
    type = instruction.type
    carrier, other = _other_value(builder, type, fallback) if type and not type.is_void else (None, None)

    gap = open_gap(instruction)
    taken, skipped = gap.new_arm(), gap.new_arm() if otherwise else None
    inside: Any = taken.block
    gap.select(condition, inside, skipped.block if skipped else gap.tail)  # type: ignore[arg-type]
    editor_of(module).unlink(instruction)
    editor_of(module).link(instruction, previous_of(taken))
    if has_images(module):
        localize_images(instruction)
    if otherwise and skipped:
        builder._point.before = skipped
        otherwise(builder)
    if type is None or carrier is None or other is None:
        return None, None

    value = instruction if carrier is type else _convert(Builder(taken, instruction), instruction, carrier)
    incoming = [value.id, inside.id]
    if not (skipped and skipped.is_erased):  # `otherwise` may have returned or killed
        incoming += [other.id, (skipped.block if skipped else gap.head).id]  # type: ignore[union-attr]
    merged: Instruction = editor_of(module).put(gap.tail, _PHI, carrier, tuple(incoming))
    result = merged if carrier is type else _convert(Builder.before(gap.tail), merged, type)
    _carry_over(instruction, merged, result)
    return result, merged if carrier is type else value


def can_mask(instruction: Instruction) -> bool:
    """Whether OpSelect can choose between its result and another in any version of SPIR-V."""
    type = instruction.type
    return type is not None and (type.is_scalar or type.is_vector)


def mask(instruction: Instruction, condition: Instruction, fallback: Any) -> Replacement:
    """As `wrap`, but the instruction runs in any case, and only its result depends on the condition."""
    type = instruction.result_type
    builder = Builder(next_of(instruction), instruction)
    carrier, other = _other_value(builder, type, fallback)
    value = instruction if carrier is type else _convert(builder, instruction, carrier)
    if carrier.is_scalar or builder.module.version >= (1, 4):
        chosen = builder._point.put(_SELECT, carrier, condition.id, value.id, other.id)
    else:
        chosen = builder.select(condition, value, other)
    result = chosen if carrier is type else _convert(builder, chosen, type)
    _carry_over(instruction, chosen, result)
    return result, chosen if carrier is type else value


def _carrier(builder: Builder, type: Type) -> Type:
    """The type of the phi. It is 32 bits wide if the module may only load and store the value's narrower type."""
    scalar = type.scalar_type
    if (scalar.is_int or scalar.is_float) and scalar.width >= 32:
        return type
    capability = arithmetic_capability(scalar)
    is_plain = isinstance(type, VectorType) or not (type.is_matrix or isinstance(type, VectorLikeType))
    if capability is None or builder.module.has_capability(capability) or not is_plain:
        builder.types.require_arithmetic(type)
        return type
    wide = builder.types.get_float(32) if scalar.is_float else builder.types.get_int(32, signed=type.is_signed)
    return shaped_like(builder.types, wide, type)


def _fallback(builder: Builder, fallback: Any, type: Type, carrier: Type) -> Instruction:
    if fallback is None:
        return builder.types.get_zero(carrier) if carrier.scalar_type.is_scalar else builder.zero(carrier)
    if not isinstance(fallback, Instruction):
        return builder._coerce("guard", "fallback", fallback, carrier)
    value = builder._coerce("guard", "fallback", fallback, type)
    if value is builder._point.origin:
        raise EditError("an instruction cannot be its own fallback")
    return value if carrier is type else _convert(builder, value, carrier)


def _convert(builder: Builder, value: Instruction, type: Type) -> Instruction:
    scalar = type.scalar_type
    return builder._point.put(
        _F_CONVERT if scalar.is_float else _S_CONVERT if scalar.signedness else _U_CONVERT, type, value.id
    )
