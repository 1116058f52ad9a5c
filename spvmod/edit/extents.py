"""Code that works out what an access covers, where its pointer alone does not say: matrices and texels."""

from spvmod.analysis.memory.operands import MemoryAccess, Texel
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.building.builder import Builder
from spvmod.edit.words import Word, apply, as_word, widened
from spvmod.enums import Op
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Constant

_ROW_MAJOR, _COLUMN_MAJOR = 0, 1


def is_laid_out(access: MemoryAccess) -> bool:
    """Whether it is the access to a cooperative matrix, by rows or by columns of numbers."""
    item, type = access.instruction, access.operand.result_type
    if access.extent != "matrix" or type.opcode != Op.TypePointer or item.get_operand("stride") is None:
        return False
    layout = literal_index(item.memory_layout) if item.has_operand("memory_layout") else None
    return layout in (None, _ROW_MAJOR, _COLUMN_MAJOR) and type.pointee.scalar_type.is_scalar


def matrix_lines(builder: Builder, access: MemoryAccess) -> tuple[Word, Word, Word] | None:
    """For a cooperative matrix's load or store: how many rows or columns lie a stride apart, the bytes of each, and the
    stride, which counts what the pointer points to. None unless it `is_laid_out`.
    """

    def word(value: Instruction) -> Word:
        return value.bits if isinstance(value, Constant) and not value.is_specialization else as_word(builder, value)

    item = access.instruction
    matrix = item.result_type if access.kind == "read" else item.object.result_type
    layout = item.memory_layout if item.has_operand("memory_layout") else item.column_major
    if not is_laid_out(access):
        return None
    if isinstance(layout, Constant) and not layout.is_specialization:
        by_columns: Word = bool(layout.bits)
    else:
        by_columns = layout if layout.result_type.is_bool else builder.i_equal(layout, _COLUMN_MAJOR)
    rows, columns = word(matrix.get_operand("rows")), word(matrix.get_operand("columns"))
    lines, across = (apply(builder, Op.Select, by_columns, *pair) for pair in ((columns, rows), (rows, columns)))
    return lines, apply(builder, Op.IMul, across, matrix.scalar_type.width // 8), word(item.get_operand("stride"))


def texel_coordinates(builder: Builder, texel: Texel, count: int) -> list[Instruction]:
    """The first components of an integer coordinate, at least 32 bits wide and with the access's offset added."""
    is_signed = texel.coordinate.result_type.scalar_type.is_signed
    parts = _components(builder, widened(builder, texel.coordinate, 32, signed=is_signed))[:count]
    if texel.offset is not None:  # it has no component for the layer
        steps = _components(builder, widened(builder, texel.offset, parts[0].result_type.width, signed=True))
        for at, step in enumerate(steps[:count]):
            parts[at] = builder.i_add(parts[at], step, type=parts[at].result_type)
    return parts


def _components(builder: Builder, value: Instruction) -> list[Instruction]:
    type = value.result_type
    return [builder.composite_extract(value, at) for at in range(type.component_count)] if type.is_vector else [value]
