"""How much shared memory a stage takes, as Vulkan counts it against maxComputeSharedMemorySize.

Blocks, which have an explicit layout, all start at byte 0 and overlay each other. The other variables follow one
another by the std430 rules, in an order that the driver is free to choose.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from spvmod.analysis.memory.locations import peeled
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Variable
from spvmod.types.layout import ExplicitLayout, Placement, place

# How many selections of variables the search for the worst order may try.
_MAX_SELECTIONS = 1024


class SharedMemory(NamedTuple):
    size: int
    """In the order of declaration."""
    bound: int
    """In the worst order."""


class _Extent(NamedTuple):
    size: int
    alignment: int

    def end_after(self, start: int) -> int:
        return start + -start % self.alignment + self.size


def shared_memory(variables: Iterable[Variable], explicit: ExplicitLayout) -> SharedMemory:
    blocks = end = 0
    extents = []
    placements: dict[Type, Placement] = {}
    for variable in variables:
        if (type := variable.data_type) is None:
            continue
        if isinstance(type, StructType) and type.is_block:
            blocks = max(blocks, explicit.size(type))
            continue
        levels, inner = peeled(type)
        if inner not in placements:
            placements[inner] = place(inner, "std430", explicit.evaluator)[inner, False]
        size, alignment = placements[inner][:2]
        for level in levels:
            size = (size + -size % alignment) * (explicit.length(level) or 0)
        extents.append(_Extent(size, alignment))
        end = extents[-1].end_after(end)
    return SharedMemory(blocks + end, blocks + _worst_end(extents))


def _worst_end(extents: Sequence[_Extent]) -> int:
    """The largest end that any order gives."""
    if all(item.alignment == extents[0].alignment and item.size % item.alignment == 0 for item in extents):
        return sum(item.size for item in extents)  # no order needs padding
    # Padding depends only on each size modulo the largest alignment, so variables fall into a few kinds.
    period = max(item.alignment for item in extents)
    kinds = Counter(_Extent(item.size % period, item.alignment) for item in extents)
    whole_periods = sum(item.size - item.size % period for item in extents)
    if prod(count + 1 for count in kinds.values()) > _MAX_SELECTIONS:
        # Too many to search. No order does worse than this, which rounds every variable up to a whole period.
        return whole_periods + period * sum(count for kind, count in kinds.items() if kind.size)
    # A later start never gives an earlier end. So the worst order of a selection, which is a count for each kind, is
    # one of its variables placed after the worst order of the others.
    worst: dict[tuple[int, ...], int] = {}
    for counts in product(*(range(count + 1) for count in kinds.values())):
        ends = [
            kind.end_after(worst[*counts[:at], counts[at] - 1, *counts[at + 1 :]])
            for at, kind in enumerate(kinds)
            if counts[at]
        ]
        worst[counts] = max(ends, default=0)
    return whole_periods + worst[tuple(kinds.values())]
