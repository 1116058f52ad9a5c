"""A word for what a write puts in each cell, by which two writes of one value are told from a real race."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice

from spvmod import Builder, Instruction, Op, Type
from spvmod.analysis.layout import scalar_count
from spvmod.edit.words import Word, apply, as_word
from spvmod.instrument.shadows.memory import ShadowMemory
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Layout, Sizes, fixed, is_composite

_MOST_LISTED, _SAMPLED = 64, 16  # scalars
_SCATTER = 0x9E3779B1


def is_small(type: Type) -> bool:
    """Whether its scalars are few enough to be listed. Any other type counts as one run of cells."""
    return 0 < (scalar_count(type) or 0) <= _MOST_LISTED


def hash_of(builder: Builder, value: Instruction, count: int = _SAMPLED) -> Word:
    """One word for a whole value, from its first `count` scalars."""
    words = [word for scalar in islice(_scalars_of(builder, value), count) for word in _words_of(builder, scalar)]
    return _mixed(builder, [(4 * at, word) for at, word in enumerate(words)])


def hashes_by_cell(builder: Builder, memory: ShadowMemory, layout: Layout, value: Instruction) -> dict[int, Word]:
    """For a small type. Equal bytes give equal words, whichever types they were written as."""
    pieces: dict[int, list[tuple[int, Instruction]]] = {}  # by cell, each with its first byte's place in the cell
    for (offset, leaf), scalar in zip(layout.scalars(), _scalars_of(builder, value), strict=True):
        words = _words_of(builder, scalar)
        if not isinstance(memory.layouts, ExplicitLayout):
            known = pieces.setdefault(offset, [])
            known += [(4 * at, word) for at, word in enumerate(words, len(known))]
            continue
        size = min(memory.unit, 4, fixed(leaf.size))
        for at in range(0, fixed(leaf.size), size) if words else ():
            bits = words[at // 4] if size == 4 else builder.bit_field_u_extract(words[at // 4], at % 4 * 8, size * 8)
            cell, within = divmod(offset + at, memory.unit)
            pieces.setdefault(cell, []).append((within, bits))
    return {cell: _mixed(builder, parts) for cell, parts in pieces.items()}


def _mixed(builder: Builder, pieces: list[tuple[int, Instruction]]) -> Word:
    """The sum of each half word times a factor for its place.

    A vector is often stored with a component that nothing wrote. A compiler takes a sum or product with that for
    undefined too, but not its shifted or masked bits. So the halves keep one such component from spoiling the others.
    """
    if len(pieces) == 1 and pieces[0][0] == 0:
        return pieces[0][1]
    terms = []
    for place, bits in pieces:
        for half, part in enumerate(
            (builder.bitwise_and(bits, 0xFFFF), builder.shift_right_logical(bits, 16)), place // 2
        ):
            factor = 1 << 16 * half if half < 2 else pow(_SCATTER, half, 1 << 32)
            terms.append(apply(builder, Op.IMul, part, (factor << 8 * (place % 2)) % (1 << 32)))
    return reduce(builder.i_add, terms) if terms else 0


def _scalars_of(builder: Builder, value: Instruction) -> Iterator[Instruction]:
    """In order. Only the first element counts where the length is not known yet, as that of a cooperative matrix."""
    pending: list[tuple[Type, tuple[int, ...]]] = [(value.result_type, ())]
    while pending:
        type, path = pending.pop()
        if not type.parts:
            yield builder.composite_extract(value, *path) if path else value
            continue
        length = len(type.parts) if type.is_struct else Sizes().length_of(type) if is_composite(type) else None
        count = min(length, _MOST_LISTED) if isinstance(length, int) else 1
        pending += [(type.parts[at if type.is_struct else 0], (*path, at)) for at in reversed(range(count))]


def _words_of(builder: Builder, scalar: Instruction) -> list[Instruction]:
    """Its bits, if they can be had. A module may be unable to compute with narrow types, so those are converted."""
    type, types = scalar.result_type, builder.types
    if type.is_bool:
        return [builder.select(scalar, 1, 0)]
    if type.is_device_pointer:
        pair = builder.address_of(scalar)
    elif not (type.is_int or type.is_float) or (type.is_float and type.operands[1:]):
        return []
    elif type.width == 64:
        pair = builder.bitcast(scalar, type=types.get_vector(types.get_int(32), 2))
    elif type.is_int or type.width == 32:
        return [as_word(builder, scalar)]
    else:
        wide = builder.f_convert(scalar)
        return [builder.glsl.pack_half2x16(builder.composite_construct(wide, wide))]
    return [builder.composite_extract(pair, at) for at in range(2)]
