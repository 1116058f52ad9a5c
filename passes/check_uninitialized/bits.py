"""The rules for instructions that move and mask bits, so that an integer can be filled one field at a time.

Each rule gets, for each operand, the mask of its undefined bits, and gives that of the result.
"""

from collections.abc import Callable, Sequence
from functools import partial

from spvmod import Instruction, Op
from spvmod.edit.words import ALL_BITS, Word

from .cells import Cell, Values, origins
from .code import Code, low_bits
from .graph import PIECED, Graph

Mask = Callable[..., Word]
"""Called with a Code and the masks of the operands."""


def masked(graph: Graph, cells: Sequence[Cell], widths: Sequence[int], width: int, rule: Mask, adds: int = 0) -> Cell:
    """The cell of a result of `width` bits."""

    def undefined_bits(code: Code, *words: Word) -> Word:
        sources = words[: len(cells)]
        # With one source, the mask may assume that it is undefined: if it is not, the result's origin is zero anyway.
        is_alone = len({source for source in sources if source != 0}) == 1
        masks = []
        for source, bits, size in zip(sources, words[len(cells) :], widths, strict=True):
            mask = code.flipped(bits, low_bits(size))
            masks.append(code.select(source == 0 if is_alone else code.is_zero(source), 0, mask))
        return code.common_bits(rule(code, *masks), low_bits(width))

    def origin(code: Code, mask: Word, *sources: Word) -> Word:
        return code.select(code.is_zero(mask), 0, code.largest(*sources))

    mask = graph.add(undefined_bits, origins(cells), [cell.bits for cell in cells])
    bits = graph.add(lambda code, word, *_: code.flipped(word, low_bits(width)), [mask], adds=adds)
    return Cell(graph.add(origin, [mask, *origins(cells)]), bits)


def _and(item: Instruction, at: int, code: Code, first: Word, second: Word, flip: int = 0) -> Word:
    """A defined zero in one operand hides the other's bit. With `flip` a defined one does, as in OpBitwiseOr."""

    def exposed(mask: Word, other: Instruction, other_mask: Word) -> Word:
        if mask == 0:
            return 0
        return code.common_bits(mask, code.joined_bits(other_mask, code.flipped(code.word(other, at), flip)))

    return code.joined_bits(exposed(first, item.operand_2, second), exposed(second, item.operand_1, first))


def _unless_undefined(code: Code, mask: Word, *amounts: Word) -> Word:
    return code.select(code.is_zero(code.joined_bits(*amounts)), mask, ALL_BITS)


def _sign_extended(code: Code, mask: Word, width: Word) -> Word:
    """The bits from `width` up become copies of the one below them."""
    sign = code.apply(Op.ShiftRightLogical, mask, code.apply(Op.ISub, width, 1))
    above = code.apply(Op.ShiftLeftLogical, ALL_BITS, code.apply(Op.ISub, width, 1))
    return code.joined_bits(mask, code.select(code.is_zero(sign), 0, above))


def _shift(item: Instruction, at: int, code: Code, base: Word, amount: Word) -> Word:
    distance = code.word(item.shift, at)
    mask = code.apply(item.opcode if item.opcode == Op.ShiftLeftLogical else Op.ShiftRightLogical, base, distance)
    if item.opcode == Op.ShiftRightArithmetic:
        mask = _sign_extended(code, mask, code.apply(Op.ISub, item.result_type.scalar_type.width, distance))
    return _unless_undefined(code, mask, amount)


def _field(code: Code, item: Instruction) -> Word:
    """As many low bits as the instruction's field has."""
    count = code.word(item.count)
    return code.select(
        code.is_zero(count), 0, code.apply(Op.ShiftRightLogical, ALL_BITS, code.apply(Op.ISub, 32, count))
    )


def _insert(item: Instruction, at: int, code: Code, base: Word, insert: Word, *amounts: Word) -> Word:
    field, offset = _field(code, item), code.word(item.offset)
    kept = code.common_bits(base, code.flipped(code.apply(Op.ShiftLeftLogical, field, offset)))
    inserted = code.apply(Op.ShiftLeftLogical, code.common_bits(insert, field), offset)
    return _unless_undefined(code, code.joined_bits(kept, inserted), *amounts)


def _extract(item: Instruction, at: int, code: Code, base: Word, *amounts: Word) -> Word:
    mask = code.common_bits(code.apply(Op.ShiftRightLogical, base, code.word(item.offset)), _field(code, item))
    if item.opcode == Op.BitFieldSExtract:
        mask = _sign_extended(code, mask, code.word(item.count))
    return _unless_undefined(code, mask, *amounts)


RULES: dict[Op, Mask] = {
    Op.BitwiseAnd: _and,
    Op.BitwiseOr: partial(_and, flip=ALL_BITS),
    Op.BitwiseXor: lambda item, at, code, first, second: code.joined_bits(first, second),
    Op.Not: lambda item, at, code, mask: mask,
    Op.UConvert: lambda item, at, code, mask: mask,
    Op.SConvert: lambda item, at, code, mask: _sign_extended(
        code, mask, item.signed_value.result_type.scalar_type.width
    ),
    **dict.fromkeys((Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic), _shift),
    Op.BitFieldInsert: _insert,
    **dict.fromkeys((Op.BitFieldUExtract, Op.BitFieldSExtract), _extract),
}


def by_bits(values: Values, item: Instruction) -> list[Cell] | None:
    """For an opcode of RULES. None where a mask would not fit in a word."""
    types = [value.result_type for value in (item, *item.operands)]
    if not all((type.is_int or type.is_vector) and type.scalar_type.width <= 32 for type in types):
        return None
    width, *widths = (type.scalar_type.width for type in types)
    shadows = [values.of(operand) for operand in item.operands]
    adds = PIECED if item.opcode == Op.BitFieldInsert else 0
    return [
        masked(
            values.graph, [x[at % len(x)] for x in shadows], widths, width, partial(RULES[item.opcode], item, at), adds
        )
        for at in range(values.count(item.result_type))
    ]


def repacked(graph: Graph, cells: Sequence[Cell], count: int, total_width: int, *, converts: bool) -> list[Cell]:
    """The same bits as `count` scalars of another width. With `converts`, the narrow ones stand for floats."""
    old, new = total_width // len(cells), total_width // count
    if new > old:
        groups = [cells[at : at + new // old] for at in range(0, len(cells), new // old)]
        if new > 32:  # it has no mask, and its defined half may be all that is used
            return [Cell(graph.add(Code.smallest, origins(group))) for group in groups]

        def pack(code: Code, *masks: Word) -> Word:
            return code.joined_bits(*(code.apply(Op.ShiftLeftLogical, x, old * at) for at, x in enumerate(masks)))

        groups = [[Cell(cell.origin) for cell in group] for group in groups] if converts else groups
        return [masked(graph, group, [old] * len(group), new, pack, PIECED) for group in groups]

    def unpack(shift: int, code: Code, mask: Word) -> Word:
        return code.apply(Op.ShiftRightLogical, mask, shift)  # type: ignore[no-any-return]

    parts = [
        masked(graph, [cell], [old], new, partial(unpack, shift)) if old <= 32 else cell
        for cell in cells
        for shift in range(0, old, new)
    ]
    return [Cell(part.origin) for part in parts] if converts else parts
