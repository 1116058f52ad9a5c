"""Rules for vectors, matrices and other composites."""

from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.building.call import Call, count_of, is_any_vector, widest
from spvmod.edit.rules.table import exactly, float_shape, rule_of
from spvmod.errors import OperandError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import MatrixType, StructType, VectorType
from spvmod.ir.values import literal_count


@rule_of("VectorTimesScalar MatrixTimesScalar")
def _scale(call: Call) -> Type:
    type = call.value(call.names[0]).result_type
    call.value("scalar", type.scalar_type)
    return type


@rule_of("Dot")
def _dot(call: Call) -> Type:
    type = call.peers(["vector_1", "vector_2"], "f")
    return (type if is_any_vector(type) else float_shape(call, "vector_1", VectorType)).scalar_type


@rule_of("MatrixTimesVector")
def _matrix_times_vector(call: Call) -> Type:
    matrix = float_shape(call, "matrix", MatrixType)
    call.value("vector", call.types.get_vector(matrix.scalar_type, matrix.column_count))
    return matrix.parts[0]


@rule_of("VectorTimesMatrix")
def _vector_times_matrix(call: Call) -> Type:
    matrix = float_shape(call, "matrix", MatrixType)
    call.value("vector", matrix.column_type)
    return call.types.get_vector(matrix.scalar_type, matrix.column_count)


@rule_of("MatrixTimesMatrix")
def _matrix_times_matrix(call: Call) -> Type:
    left, right = float_shape(call, "left_matrix", MatrixType), float_shape(call, "right_matrix", MatrixType)
    if left.column_count != right.row_count:
        call.fail(f"{left.spelling} cannot be multiplied by {right.spelling}")
    return call.types.get_matrix(left.column_type, right.column_count)


@rule_of("Transpose")
def _transpose(call: Call) -> Type:
    matrix = float_shape(call, "matrix", MatrixType)
    return call.types.get_matrix(call.types.get_vector(matrix.scalar_type, matrix.column_count), matrix.row_count)


@rule_of("OuterProduct")
def _outer_product(call: Call) -> Type:
    column, row = float_shape(call, "vector_1", VectorType), float_shape(call, "vector_2", VectorType)
    return call.types.get_matrix(column, count_of(row))


@rule_of("VectorExtractDynamic VectorInsertDynamic")
def _dynamic_component(call: Call) -> Type:
    vector = call.value("vector").result_type
    call.value("index", kind="i")
    if "component" not in call.names:
        return vector.part(None)
    call.value("component", vector.part(None))
    return vector


@rule_of("VectorShuffle")
def _shuffle(call: Call) -> Type:
    first, second = call.value("vector_1").result_type, call.value("vector_2").result_type
    if not (is_any_vector(first) and is_any_vector(second) and first.scalar_type is second.scalar_type):
        call.fail(f"it takes two vectors of one component type, not {first.spelling} and {second.spelling}")
    for component in call.values["components"]:
        if component != 0xFFFFFFFF and component not in range(count_of(first) + count_of(second)):
            call.fail(f"{first.spelling} and {second.spelling} together have no component {component!r}")
    return call.type or call.types.get_vector(first.scalar_type, len(call.values["components"]))


def descend(call: Call, type: Type, as_ids: bool) -> Type:
    """Follow `indexes`, where a struct's member may be given by name."""
    indexes = call.values["indexes"]
    for at, index in enumerate(indexes):
        try:
            if isinstance(index, str) and isinstance(type, StructType):
                index = type.member_index(index)
            literal = literal_index(index) if isinstance(index, Instruction) else index
            if (
                isinstance(literal, int)
                and isinstance(type, VectorType | MatrixType)
                and not 0 <= literal < literal_count(type)
            ):
                raise OperandError(f"{type.spelling} has no part {literal}")
            if not isinstance(literal, int | None) and not hasattr(literal, "__index__"):
                raise OperandError(f"{type.spelling} cannot be indexed by {literal!r}")
            type = type.part(literal)
        except OperandError as error:
            call.fail(str(error))
        indexes[at] = call.coerce("indexes", index, kind="i") if as_ids else index
    return type


@rule_of("CompositeExtract")
def _extract(call: Call) -> Type:
    return exactly(call, descend(call, call.value("composite").result_type, as_ids=False))


@rule_of("CompositeInsert")
def _insert(call: Call) -> Type:
    type = call.value("composite").result_type
    call.value("object", descend(call, type, as_ids=False))
    return exactly(call, type)


@rule_of("CompositeConstruct")
def _construct(call: Call) -> Type | None:
    parts, type = call.values["constituents"], call.type
    if type is not None and not is_any_vector(type):
        if len(parts) != literal_count(type):
            call.fail(f"{type.spelling} takes {literal_count(type)} constituents, not {len(parts)}")
        call.values["constituents"] = [
            call.coerce("constituents", item, type.part(at)) for at, item in enumerate(parts)
        ]
        return type
    if not parts:
        call.fail("it takes constituents")
    lead = next((item for item in parts if isinstance(item, Instruction)), None) or widest(parts)
    scalar = (type or call.coerce("constituents", lead).result_type).scalar_type
    parts[:] = [call.coerce("constituents", item, None if isinstance(item, Instruction) else scalar) for item in parts]
    if not scalar.is_scalar or any(item.result_type.scalar_type is not scalar for item in parts):
        call.fail(
            f"a vector is made of one kind of scalar, not of {', '.join(item.result_type.spelling for item in parts)}"
        )
    if type is not None and not type.is_vector:  # its length is an id, which specialization may change
        return type
    return exactly(call, call.types.get_vector(scalar, sum(count_of(item.result_type) for item in parts)))
