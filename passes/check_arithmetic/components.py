"""Applying a test to every component of a value, whatever its shape.

A scalar or a short vector is tested whole, and a matrix by its columns. A long vector or a cooperative matrix has a
length that only the pipeline may know, so it is copied to a variable and tested in a loop.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

from spvmod import Builder, Constant, Evaluator, Instruction, LayoutError, MalformedModuleError, Op, Type
from spvmod.analysis.integers import known_values

# It is given scalars or short vectors, and returns one or more booleans of their shape.
Test = Callable[..., Instruction | Sequence[Instruction]]
_COOPERATIVE_MATRICES = frozenset({Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV})


def is_short(type: Type) -> bool:
    """Whether it is a scalar or a vector of two to four components."""
    return type.is_scalar or (type.is_vector and 2 <= type.component_count <= 4)


def shaped_like(builder: Builder, scalar: Type, model: Type) -> Type:
    """`scalar`, or a vector of it as long as the short vector `model`."""
    return builder.types.get_vector(scalar, model.component_count) if model.is_vector else scalar


def literals(value: Instruction) -> tuple[Any, ...] | None:
    """The components of a constant scalar or vector, unless a specialization that is not known can change them."""
    if not isinstance(value, Constant) or not (value.result_type.is_scalar or value.result_type.is_vector):
        return None
    evaluator = known_values(value.module) if value.is_specialization else Evaluator()
    if evaluator and not any(part.opcode == Op.Undef for part in value.references):
        with suppress(LayoutError):
            found = evaluator.value(value)
            return found if isinstance(found, tuple) else (found,)
    return None


def split(builder: Builder, value: Instruction) -> list[Instruction]:
    """The components of a scalar or short vector, or the columns of a matrix."""
    type = value.result_type
    if type.is_scalar:
        return [value]
    count = type.column_count if type.is_matrix else type.component_count
    if not 2 <= count <= 4:
        raise MalformedModuleError(f"{type!r} has an impossible size", word_offset=type.word_offset)
    return [builder.composite_extract(value, at) for at in range(count)]


def any_component(builder: Builder, test: Test, *values: Instruction) -> list[Instruction]:
    """For each boolean that `test` gives, whether it is true for some component. The values have one shape."""
    type = values[0].result_type
    if is_short(type):
        found = test(builder, *values)
        answers = [found] if isinstance(found, Instruction) else found
        return [builder.any(item) if item.result_type.is_vector else item for item in answers]
    if type.is_matrix:
        columns = zip(*(split(builder, value) for value in values), strict=True)
        return either_of(builder, [any_component(builder, test, *column) for column in columns])

    copies = [builder.variable(value.result_type, value) for value in values]
    # One bit for each answer, since how many there are is not known before the test is built.
    seen = builder.variable(builder.types.get_int(32), 0)
    with builder.for_(_length(builder, type)) as index:
        answers = any_component(builder, test, *(builder.load(builder.access_chain(copy, index)) for copy in copies))
        bits = [builder.select(answer, 1 << at, 0) for at, answer in enumerate(answers)]
        builder.store(seen, reduce(builder.bitwise_or, bits, builder.load(seen)))
    word = builder.load(seen)
    return [builder.i_not_equal(builder.bitwise_and(word, 1 << at), 0) for at in range(len(answers))]


def either_of(builder: Builder, rows: Sequence[Sequence[Instruction]]) -> list[Instruction]:
    """The logical or of each column of booleans."""
    return [reduce(builder.logical_or, column) for column in zip(*rows, strict=True)]


def change_components(
    builder: Builder, change: Callable[..., Sequence[Instruction]], *values: Instruction
) -> Sequence[Instruction]:
    """New values, in which `change` has replaced each component of the old ones."""
    if is_short(values[0].result_type):
        return change(builder, *values)
    copies = [builder.variable(value.result_type, value) for value in values]
    with builder.for_(_length(builder, values[0].result_type)) as index:
        pointers = [builder.access_chain(copy, index) for copy in copies]
        for pointer, new in zip(pointers, change(builder, *map(builder.load, pointers)), strict=True):
            builder.store(pointer, new)
    return [builder.load(copy) for copy in copies]


def _length(builder: Builder, type: Type) -> Instruction | int:
    """How many components one invocation holds."""
    if type.opcode in _COOPERATIVE_MATRICES:
        is_khronos = type.opcode == Op.TypeCooperativeMatrixKHR
        query = Op.CooperativeMatrixLengthKHR if is_khronos else Op.CooperativeMatrixLengthNV
        return builder.emit(query, type, type=builder.types.get_int(32))
    if type.opcode not in (Op.TypeVector, Op.TypeVectorIdEXT):
        raise MalformedModuleError(f"{type!r} is not made of numbers", word_offset=type.word_offset)
    count: Instruction | int = type.component_count
    if count == 0:
        raise MalformedModuleError(f"{type!r} has an impossible size", word_offset=type.word_offset)
    return count
