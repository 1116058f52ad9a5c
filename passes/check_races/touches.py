"""The cells that one access touches, and what it writes to each."""

from itertools import groupby

import attrs

from spvmod import Builder, Instruction, Instrumenter, Op
from spvmod.edit.words import Word, apply
from spvmod.instrument.shadows.bound import BoundShadow, channel_count
from spvmod.instrument.shadows.memory import Place, word_of

from ..common.loads import condition_of, scalars_used
from .accesses import Access, Kind
from .shadows import RaceShadow
from .values import hash_of, hashes_by_cell, is_small


@attrs.frozen
class Touch:
    """A run of cells."""

    first: Word
    """The index of its first word, or 0 where there is no such cell."""
    count: Word = 1
    value: Word = 0


def place_of(builder: Builder, access: Access, shadow: RaceShadow) -> Place:
    if isinstance(shadow.memory, BoundShadow) and (texel := access.memory.texel):
        return shadow.memory.place_of_texel(builder, texel)
    return shadow.memory.place_of(builder, access.memory.operand)


def touches_of(probes: Instrumenter, builder: Builder, access: Access, shadow: RaceShadow, place: Place) -> list[Touch]:
    item, memory, value = access.instruction, shadow.memory, value_written(builder, access)
    if access.memory.texel:
        return [
            Touch(shadow.reach(builder, place, 1)(0), 1, hash_of(builder, value, channel_count(item)) if value else 0)
        ]
    assert access.memory.type is not None
    layout = memory.layout_of(access.memory.operand, access.memory.type)
    if not is_small(layout.type):
        count = word_of(builder, memory.count(layout.end))
        return [Touch(shadow.reach(builder, place, count)(0), count, hash_of(builder, value) if value else 0)]
    scalars = memory.cells_of(layout)
    used = scalars_used(probes, item) if item.opcode == Op.Load else range(len(scalars))
    cells = sorted({cell for at in used for cell in scalars[at]})
    if item.opcode == Op.Load and (choice := condition_of(probes, item)):
        is_kept = choice[0] if choice[1] else builder.logical_not(choice[0])
        place = attrs.evolve(place, is_inside=apply(builder, Op.LogicalAnd, place.is_inside, is_kept))
    word_at = shadow.reach(builder, place, max(cells, default=0) + 1)
    if value:
        hashes = hashes_by_cell(builder, memory, layout, value)
        return [Touch(word_at(cell), 1, hashes.get(cell, 0)) for cell in cells]
    runs = [[cell for _, cell in run] for _, run in groupby(enumerate(cells), lambda pair: pair[1] - pair[0])]
    return [Touch(word_at(run[0]), len(run)) for run in runs]


def value_written(builder: Builder, access: Access) -> Instruction | None:
    """That of a plain write, where the instruction has it."""
    item = access.instruction
    if access.kind not in (Kind.WRITE, Kind.LATE_WRITE):
        return None
    if item.opcode == Op.CopyMemory:
        return builder.load(item.source, type=access.memory.type)
    return item.texel if item.opcode == Op.ImageWrite else item.object if item.has_operand("object") else None
