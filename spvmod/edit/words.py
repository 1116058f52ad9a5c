"""Arithmetic on 32-bit words for probe code, which adds an instruction only where the answer is not known already."""

from collections.abc import Sequence
from typing import Any

from spvmod.analysis.layout import Address
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.enums import Op
from spvmod.ir.instruction import Instruction, Type
from spvmod.types.integers import COMPARISONS, OPERATIONS, SHIFTS, as_signed, compute

Word = int | Instruction
"""A uint32."""
Truth = bool | Instruction

ALL_BITS = 0xFFFFFFFF
# The operand that leaves the other as it is, and the one that decides the result alone.
_NEUTRAL = {Op.IAdd: 0, Op.IMul: 1, Op.BitwiseAnd: ALL_BITS, Op.BitwiseOr: 0, Op.BitwiseXor: 0}
_NEUTRAL |= {Op.LogicalAnd: True, Op.LogicalOr: False}
_DECISIVE = {Op.IMul: 0, Op.BitwiseAnd: 0, Op.BitwiseOr: ALL_BITS, Op.LogicalAnd: False, Op.LogicalOr: True}
_AT_LEAST, _SELECT = Op.UGreaterThanEqual, Op.Select
_LONGEST = 1 << 31  # an offset into a runtime array has to stay below this, so that it cannot wrap round


def widened(builder: Builder, value: Instruction, width: int, *, signed: bool) -> Instruction:
    """A scalar or vector with at least `width` bits. `signed` says how it is read, whatever its type says."""
    type = value.result_type
    if (bits := type.scalar_type.width) >= width:
        return value
    wide: Type = builder.types.get_int(width, signed=signed)
    if value.opcode == Op.Constant:
        return builder.constant(as_signed(value.bits, bits) if signed else value.bits, wide)
    if type.is_vector:
        wide = builder.types.get_vector(wide, type.component_count)
    return builder.emit(Op.SConvert if signed else Op.UConvert, value, type=wide)


def as_word(builder: Builder, value: Word) -> Instruction:
    """An integer as a uint32. One of 64 bits loses its high half."""
    if isinstance(value, int):
        return builder.constant(value & ALL_BITS)
    word = builder.types.get_int(32)
    if value.result_type.width != 32:
        return builder.u_convert(value, type=word)
    return value if value.result_type is word else builder.bitcast(value, type=word)


def folded(opcode: Op, *operands: Word | Truth) -> Word | Truth | None:
    """The result of an operation on words or truths, if it needs no instruction."""
    if opcode == Op.Select:
        condition, if_true, if_false = operands
        return (if_true if condition else if_false) if isinstance(condition, bool) or if_true == if_false else None
    numbers = [operand for operand in operands if isinstance(operand, int)]
    if len(numbers) == len(operands) and opcode in OPERATIONS:
        try:
            result = compute(opcode, *numbers)
        except ArithmeticError:
            return None
        return result if isinstance(result, bool) else result & ALL_BITS
    if opcode in _NEUTRAL:
        for one, other in (operands, operands[::-1]):
            if one == _NEUTRAL[opcode] or other == _DECISIVE.get(opcode):
                return other
    return operands[0] if opcode in SHIFTS and 0 in operands else None


def apply(builder: Builder, opcode: Op, *operands: Word | Truth) -> Any:
    """An operation on words or truths, as a number or bool where it folds. Their types are not checked."""
    if (known := folded(opcode, *operands)) is not None:
        return known
    values = [builder.constant(x) if isinstance(x, int) else x for x in operands]
    if opcode == Op.Select:
        type = values[1].result_type
    else:
        type = builder.types.get_bool() if opcode in COMPARISONS else builder.types.get_int(32)
    return point_of(builder).put(opcode, type, *[value.id for value in values])


def picked_row(builder: Builder, turn: Instruction, rows: Sequence[Sequence[Instruction]]) -> list[Instruction]:
    """The row of words that `turn` numbers. Past a short row's end, the result has what another row has there."""
    put, bool_type, word = point_of(builder).put, builder.types.get_bool(), turn.result_type
    picked, latest = list(rows[0]), list(rows[0])
    for number, row in enumerate(rows[1:], 1):
        is_reached = put(_AT_LEAST, bool_type, turn.id, builder.types.get_constant(word, number).id).id
        for at, value in enumerate(row):
            if at == len(picked):
                picked.append(value)
            elif value is not latest[at]:
                picked[at] = put(_SELECT, word, is_reached, value.id, picked[at].id)
        latest[: len(row)] = row
    return picked


def all_hold(builder: Builder, conditions: Sequence[Instruction]) -> Instruction:
    point = point_of(builder)
    first, *others = dict.fromkeys(conditions)
    found = point.condition("check", first)
    for condition in others:
        found = point.put(Op.LogicalAnd, found.result_type, found.id, point.condition("check", condition).id)
    return found


def excused(builder: Builder, holds: Instruction, earlier: Sequence[Instruction]) -> Instruction:
    """A condition, made to hold too where one of the earlier ones fails."""
    either: Instruction = apply(builder, Op.LogicalOr, holds, apply(builder, Op.LogicalNot, all_hold(builder, earlier)))
    return either


def offset_of(builder: Builder, address: Address, *, judged: bool = True) -> tuple[Word, Truth]:
    """An address's offset from its root and, if it is `judged`, whether each of its indexes is in range."""

    def word(size: Word) -> Word:
        return size & ALL_BITS if isinstance(size, int) else as_word(builder, size)

    offset: Word = word(address.offset)
    is_inside: Truth = True
    for term in address.terms:
        index, length = word(term.index), term.length
        offset = apply(builder, Op.IAdd, offset, apply(builder, Op.IMul, index, word(term.stride)))
        if not judged or term.is_element:
            continue
        if length is None:
            length = _LONGEST // (term.stride if isinstance(term.stride, int) and term.stride else 1)
        is_inside = apply(builder, Op.LogicalAnd, is_inside, apply(builder, Op.ULessThan, index, word(length)))
    return offset, is_inside
