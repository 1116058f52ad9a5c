"""Telling NaNs and infinities by their bits, since a driver that assumes there are none folds OpIsNan away."""

from functools import reduce

from spvmod import ArrayType, Builder, Capability, Instruction, Type

from .components import Test, any_component, is_short, literals, shaped_like, split

_MOST_PARTS = 256  # Each part of an array or struct is tested by code of its own.


def is_nan(builder: Builder, value: Instruction) -> Instruction:
    return builder.u_greater_than(*magnitude_bits(builder, value))


def is_not_finite(builder: Builder, value: Instruction) -> Instruction:
    return builder.u_greater_than_equal(*magnitude_bits(builder, value))


def is_nan_and_is_infinite(builder: Builder, value: Instruction) -> tuple[Instruction, Instruction]:
    bits, infinity = magnitude_bits(builder, value)
    return builder.u_greater_than(bits, infinity), builder.i_equal(bits, infinity)


def magnitude_bits(builder: Builder, value: Instruction) -> tuple[Instruction, int]:
    """A word for each component of a scalar or short vector, and the word of an infinity. That of a NaN is larger."""
    type, word = value.result_type, builder.types.get_int(32)
    spelling = type.scalar_type.spelling
    if spelling == "float64":
        words, mask, infinity = [_of_double(builder, part) for part in split(builder, value)], 0x7FFFFFFF, 0x7FF00000
    elif spelling == "float16" and builder.module.has_capability(Capability.Float16):
        # Widening would not do: a driver may cancel it against the narrowing that overflowed.
        pairs = [builder.composite_construct(part, part) for part in split(builder, value)]
        words, mask, infinity = [builder.bitcast(pair, type=word) for pair in pairs], 0x7FFF, 0x7C00
    else:
        wide = value if spelling == "float32" else builder.f_convert(value)
        words, mask, infinity = [builder.bitcast(wide, type=shaped_like(builder, word, type))], 0x7FFFFFFF, 0x7F800000
    return builder.bitwise_and(builder.composite_construct(*words) if words[1:] else words[0], mask), infinity


def _of_double(builder: Builder, value: Instruction) -> Instruction:
    """The high word, with bit 0 set if the low word is not zero."""
    low, high = split(builder, builder.bitcast(value, type=builder.types.get_vector(builder.types.get_int(32), 2)))
    return builder.bitwise_or(high, builder.select(builder.i_equal(low, 0), 0, 1))


def any_float(builder: Builder, test: Test, value: Instruction) -> Instruction | None:
    """Whether a float anywhere in a value meets the test. None if `float_parts` lists none."""
    paths = float_parts(value.result_type) or ()
    parts = [builder.composite_extract(value, *path) if path else value for path in paths]
    return reduce(builder.logical_or, [any_component(builder, test, part)[0] for part in parts]) if parts else None


def is_quick_to_search(type: Type) -> bool:
    """Whether `any_float` sees all of it, and needs no loop."""
    parts = float_parts(type)
    return parts is not None and all(is_short(part) or part.is_matrix for part in parts.values())


def float_parts(type: Type) -> dict[tuple[int, ...], Type] | None:
    """The parts that are made of floats, by the indexes that lead to them. None if there are too many to list."""
    found: dict[tuple[int, ...], Type] = {}
    pending: list[tuple[Type, tuple[int, ...]]] = [(type, ())]
    while pending:
        part, path = pending.pop()
        if part.is_struct:
            pending += [(member, (*path, at)) for at, member in enumerate(part.parts)]
        elif isinstance(part, ArrayType) and not part.element_type.scalar_type.is_int:
            (length,) = literals(part.length) or (_MOST_PARTS + 1,)
            pending += [(part.element_type, (*path, at)) for at in range(min(length, _MOST_PARTS + 1))]
        elif part.scalar_type.is_float:
            found[path] = part
        if len(found) + len(pending) > _MOST_PARTS or len(path) > _MOST_PARTS:
            return None
    return found
