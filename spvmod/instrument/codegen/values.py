"""Turning a shader's values into the 32-bit words that a record holds."""

from functools import lru_cache

from spvmod.binary import Words
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.call import count_of
from spvmod.edit.building.emitter import point_of
from spvmod.enums import Capability, Decoration, Op
from spvmod.errors import OperandError
from spvmod.instrument.format.descriptions import Value
from spvmod.ir.accessors import raw_words
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import MatrixType, VectorType


def describe(name: str, value: Instruction) -> Value:
    if (type := value.result_type).is_int:  # most are, and a module has thousands
        return _integer(name, raw_words(type)[2:])
    scalar = type.scalar_type
    count = type.column_count * type.row_count if isinstance(type, MatrixType) else count_of(type)
    if type.is_device_pointer:
        return Value(name, "address", 64)
    if not (0 < count <= 16 and scalar.is_scalar and (type is scalar or isinstance(type, VectorType | MatrixType))):
        raise OperandError(
            f"{name} is a {type.spelling}; only scalars, vectors, matrices and device pointers can be recorded"
        )
    if scalar.is_bool:
        return Value(name, "bool", 32, count)
    return Value(name, "float" if scalar.is_float else "int" if scalar.is_signed else "uint", scalar.width, count)


@lru_cache(maxsize=256)
def _integer(name: str, operands: Words) -> Value:
    width, is_signed = operands[:2]
    return Value(name, "int" if is_signed else "uint", width)


def words_of(builder: Builder, value: Instruction) -> list[Instruction]:
    """A matrix goes column by column, a narrow number widened, and 64 bits low word first."""
    types, type = builder.types, value.result_type
    word = types.get_int(32)
    if type is word:
        return [value]
    if (type.is_int or type.is_float) and type.width == 32:
        return [point_of(builder).put(Op.Bitcast, word, value.id)]
    if type.is_pointer:
        return words_of(builder, builder.address_of(value))
    scalar = type.scalar_type
    # Widening comes first, since the storage capabilities allow no more. Only halves that may be computed with wait.
    is_half = scalar.spelling == "float16" and builder.module.has_capability(Capability.Float16)
    if is_half and type is scalar:  # by its bits, or a driver cancels the widening against a narrowing before it
        pair = builder.bitcast(builder.composite_construct(value, value), type=word)
        return words_of(builder, builder.composite_extract(builder.glsl.unpack_half2x16(pair), 0))
    if not (is_half or type.is_matrix or scalar.is_bool) and scalar.width < 32:
        convert = builder.f_convert if scalar.is_float else builder.s_convert if scalar.is_signed else builder.u_convert
        wide = convert(value)
        if scalar.is_float and not builder.module.has_capability(Capability.FloatControls2):  # which may forbid it
            wide.decorate(Decoration.NoContraction)  # for the same reason
        return words_of(builder, wide)
    if type is not scalar:
        count = type.column_count if type.is_matrix else type.component_count
        return [item for at in range(count) for item in words_of(builder, builder.composite_extract(value, at))]
    if type.is_bool:
        return [builder.select(value, 1, 0)]
    return words_of(builder, builder.bitcast(value, type=types.get_vector(word, 2)))
