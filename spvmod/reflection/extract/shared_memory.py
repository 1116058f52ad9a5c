"""How much shared memory a stage takes, as Vulkan counts it against maxComputeSharedMemorySize.

Blocks, which have an explicit layout, all start at byte 0 and overlay each other. The other variables follow one
another by the std430 rules, in an order that the driver is free to choose.
"""

from collections.abc import Iterable, Sequence
from math import gcd

import attrs

from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Variable
from spvmod.types.layout import ExplicitLayout, place


@attrs.frozen
class SharedMemory:
    size: int
    """In the order of declaration."""
    bound: int
    """No order takes more."""


def shared_memory(variables: Iterable[Variable], explicit: ExplicitLayout) -> SharedMemory:
    blocks = end = 0
    sizes, alignments = [], []
    for type in filter(None, (variable.data_type for variable in variables)):
        if isinstance(type, StructType) and type.is_block:
            blocks = max(blocks, explicit.size(type))
            continue
        placement = place(type, "std430", explicit.evaluator)[type, False]
        sizes.append(placement.size)
        alignments.append(placement.alignment)
        end += -end % placement.alignment + placement.size
    return SharedMemory(blocks + end, blocks + sum(sizes) + (_most_padding(sizes, alignments) if sizes else 0))


def _most_padding(sizes: Sequence[int], alignments: Sequence[int]) -> int:
    """The lesser of two bounds that hold for any order."""
    # Every variable ends at a multiple of `unit`, which limits the gap before the next. The first has no gap.
    unit = gcd(*sizes, *alignments)
    gaps = [alignment - unit for alignment in alignments]
    # Nor is there a gap if every variable is rounded up to the largest alignment.
    largest = max(alignments)
    return min(sum(gaps) - min(gaps), sum(-size % largest for size in sizes))
