"""Faster ways to make the instructions that passes make most often.

Each function here gives the same result as the Builder's general path. It returns None for operands that it does not
handle, and the general path then takes over.
"""

from collections.abc import Callable
from typing import Any

from spvmod.edit import interfaces
from spvmod.edit.building.insertion_point import InsertionPoint
from spvmod.enums import Capability, Op
from spvmod.ir.accessors import next_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import NumberType, RuntimeArrayType, StructType
from spvmod.ir.values import Variable

_VARIABLE, _NON_UNIFORM = Op.Variable, Capability.ShaderNonUniform
_COMPARING = frozenset(
    {Op.IEqual, Op.INotEqual, Op.ULessThan, Op.ULessThanEqual, Op.UGreaterThan, Op.UGreaterThanEqual}
)
_ARITHMETIC = (Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseAnd, Op.BitwiseOr)
_UNSIGNED = frozenset({Op.UDiv, Op.ShiftRightLogical})  # for signed operands, these have rules of their own


def _peer(point: InsertionPoint, item: Any, type: Type) -> Instruction | None:
    if item.__class__ is int and type.is_int and item >= 0 and (item < 1 << 31 or not type.signedness):
        return point.module.types.get_constant(type, item) if item < 1 << 32 else None
    return item if point.type_at_hand(item) is type else None


def _on_words(point: InsertionPoint, opcode: int, operands: tuple[Any, ...]) -> Instruction | None:
    first, second = operands
    type = point.type_at_hand(first)
    if type is None or not type.is_int or type.width != 32 or (opcode in _UNSIGNED and type.signedness):
        return None
    if (other := _peer(point, second, type)) is None:
        return None
    return point.put(opcode, point.module.types.get_bool() if opcode in _COMPARING else type, first.id, other.id)


def _on_truths(point: InsertionPoint, opcode: int, operands: tuple[Any, ...]) -> Instruction | None:
    first, last = operands[0], operands[-1]
    type = point.type_at_hand(first)
    if type is None or not type.is_bool or point.type_at_hand(last) is not type:
        return None
    return point.put(opcode, type, first.id, last.id) if operands[1:] else point.put(opcode, type, first.id)


def _select(point: InsertionPoint, opcode: int, operands: tuple[Any, ...]) -> Instruction | None:
    condition, first, second = operands
    type, truth, module = point.type_at_hand(first), point.type_at_hand(condition), point.module
    if type is None or truth is None or not truth.is_bool or _NON_UNIFORM in editor_of(module).requirements.enabled:
        return None
    scalar = type.scalar_type if type.is_vector and module.version >= (1, 4) else type
    if not isinstance(scalar, NumberType) or scalar.width < 32 or (other := _peer(point, second, type)) is None:
        return None
    return point.put(opcode, type, condition.id, first.id, other.id)


def _global_type(point: InsertionPoint, item: Any) -> Type | None:
    """What a typed global variable of the module holds. None for anything else."""
    is_variable = isinstance(item, Variable) and item.opcode is _VARIABLE and next_of(item) is not None
    return item.data_type if is_variable and item.function is None and item.module is point.module else None


def _array_length(point: InsertionPoint, opcode: int, operands: tuple[Any, ...]) -> Instruction | None:
    block = _global_type(point, buffer := operands[0])
    if not (isinstance(block, StructType) and block.member_count):
        return None
    if not isinstance(block.part(last := block.member_count - 1), RuntimeArrayType):
        return None
    made = point.put(opcode, point.module.types.get_int(32), buffer.id, last)
    interfaces.note_use(point.function, buffer)
    return made


def _load(point: InsertionPoint, opcode: int, operands: tuple[Any, ...]) -> Instruction | None:
    type = _global_type(point, variable := operands[0])
    if type is None or _NON_UNIFORM in editor_of(point.module).requirements.enabled:
        return None
    made = point.put(opcode, type, variable.id)
    interfaces.note_use(point.function, variable)
    return made


# By opcode: the number of operands, and what makes it.
COMMON_FORMS: dict[int, tuple[int, Callable[[InsertionPoint, int, tuple[Any, ...]], Instruction | None]]] = {
    **dict.fromkeys((*_COMPARING, *_ARITHMETIC, *_UNSIGNED), (2, _on_words)),
    **dict.fromkeys((Op.LogicalAnd, Op.LogicalOr), (2, _on_truths)),
    Op.LogicalNot: (1, _on_truths),
    Op.Select: (3, _select),
    Op.Load: (1, _load),
    Op.ArrayLength: (1, _array_length),
}
