"""Making one instruction conditional, and knowing which must not be."""

from collections.abc import Callable
from functools import cache
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.markers import debug_name
from spvmod.edit.blocks import LEADING, SAME_BLOCK, Pinned, localize_images, open_gap
from spvmod.edit.builder import Builder
from spvmod.edit.call import shaped_like
from spvmod.enums import Decoration, Op, StorageClass
from spvmod.errors import EditError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.bare import BareModule
from spvmod.ir.instruction import Function, Instruction, Snapshot, Type
from spvmod.ir.requirements import arithmetic_capability
from spvmod.ir.sections import LINE_MARKERS, MERGES, TERMINATORS
from spvmod.ir.type_kinds import VectorLikeType, VectorType, types_within
from spvmod.ir.values import ExtendedInstruction

_STRUCTURAL = TERMINATORS | MERGES | LEADING | LINE_MARKERS | {Op.Label}
_CONVERGENT_WORDS = (
    *("ImplicitLod", "ImageQueryLod", "Group", "Subgroup", "ControlBarrier", "NamedBarrier", "Interlock"),
    *("CooperativeMatrix", "SetMeshOutputs", "ImageSampleWeighted", "ImageSampleFootprint", "ImageBoxFilter"),
)
_CARRIED_OVER = (Decoration.NonUniform, Decoration.RelaxedPrecision)
_CALL, _PHI = Op.FunctionCall, Op.Phi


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


class _Facts:
    """Answers about types and functions, kept until one of those changes."""

    def __init__(self, module: BareModule) -> None:
        self.unmergeable: dict[Type, Type | None] = {}
        self.convergent: dict[Function | None, Instruction | None] = {}

    def added(self, instruction: Instruction) -> None:
        if self.convergent and instruction.function in self.convergent and _is_convergent(instruction):
            del self.convergent[instruction.function]

    def removed(self, instruction: Instruction) -> None:
        if isinstance(instruction, Type):
            self.unmergeable.clear()
        elif self.convergent and self.convergent.get(instruction.function) is instruction:
            del self.convergent[instruction.function]


def _can_merge(type: Type) -> bool:
    if type.is_pointer:
        return bool(type.storage_class == StorageClass.PhysicalStorageBuffer)
    return type.is_scalar or type.is_void or type.is_struct or bool(type.parts)


def why_not_guardable(instruction: Instruction, *, uniform: bool = False) -> str | None:
    """The reason for which `guard` would refuse an instruction, or None."""
    if instruction._place.block is None or instruction.opcode in _STRUCTURAL:
        return "it is part of the module's or its block's structure"
    if debug_name(instruction):
        return "it is debug information"
    if instruction.is_opaque:
        return "it is newer than the grammar"
    module: BareModule = instruction.module
    facts = module._index(_Facts)
    if type := instruction.type:
        if type not in facts.unmergeable:
            facts.unmergeable[type] = next((part for part in types_within(type) if not _can_merge(part)), None)
        if (part := facts.unmergeable[type]) or instruction.opcode in SAME_BLOCK:
            return f"its result, a {(part or type).spelling}, cannot pass through a phi; guard what uses it instead"
    if uniform:
        return None
    if _is_convergent(instruction):
        return "it depends on neighbouring invocations, so it misbehaves under a condition that differs between them"
    for callee in CallGraph(module).reachable(instruction.callee) if instruction.opcode == _CALL else ():
        if callee not in facts.convergent:
            facts.convergent[callee] = next(filter(_is_convergent, callee.instructions()), None)
        if found := facts.convergent[callee]:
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
    if reason := why_not_guardable(instruction, uniform=uniform):
        raise EditError(f"cannot guard {instruction!r}: {reason}")
    module = instruction.module
    builder = Builder(instruction, instruction)
    condition = builder._condition("guard", condition)
    type = instruction.type
    type = None if type is None or type.is_void else type
    carrier = _carrier(builder, type) if type else None
    if type and carrier:
        fallback = _fallback(builder, fallback, type, carrier)
    users = instruction.uses if type else Snapshot()
    if opaque := next((user for user in users if user.is_opaque), None):
        raise EditError(f"cannot guard {instruction!r}: {opaque!r} is newer than the grammar and may use it")

    gap = open_gap(instruction)
    taken, skipped = gap.new_arm(), gap.new_arm() if otherwise else None
    gap.select(condition, taken._place.block, skipped._place.block if skipped else gap.tail)  # type: ignore[arg-type]
    module.move(instruction, before=taken)
    if module._index(Pinned).has_images:
        localize_images(instruction)
    if otherwise and skipped:
        otherwise(Builder(skipped, instruction))
    if type is None or carrier is None:
        return None

    value = instruction if carrier is type else _convert(Builder(taken, instruction), instruction, carrier)
    incoming = [value.id, taken._place.block.id, fallback.id, (skipped._place.block if skipped else gap.head).id]  # type: ignore[union-attr]
    merged: Instruction = module._put(gap.tail, _PHI, *incoming, type=carrier)
    result = merged if carrier is type else _convert(Builder.before(gap.tail), merged, type)
    if instruction.decorations:
        for kind in filter(instruction.has_decoration, _CARRIED_OVER):
            merged.decorate(kind)
            result.decorate(kind)
    for user in users:
        module._retarget(user, instruction, result)
    return result


def _carrier(builder: Builder, type: Type) -> Type:
    """The type in which a value passes the phi: 32 bits wide, where the module may only store its own width."""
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
    if value is builder._point:
        raise EditError("an instruction cannot be its own fallback")
    return value if carrier is type else _convert(builder, value, carrier)


def _convert(builder: Builder, value: Instruction, type: Type) -> Instruction:
    opcode = Op.FConvert if type.scalar_type.is_float else Op.SConvert if type.is_signed else Op.UConvert
    return builder.emit(opcode, value, type=type)
