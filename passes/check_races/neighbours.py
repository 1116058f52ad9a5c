"""Finding the accesses that can be probed together.

A verdict does not depend on when an access is probed, as long as the invocation does not synchronise in between. So the
probes of a stretch of code can all wait for its last access, and share one loop there. Drivers inline every call, and
would otherwise compile the whole probe for each access.
"""

from collections.abc import Container, Iterator

import attrs

from spvmod import Block, ControlFlow, Function, Instruction, Instrumenter, Op

from .ordering import ATOMICS

_SYNCHRONISING = ATOMICS | {Op.ControlBarrier, Op.MemoryBarrier, Op.FunctionCall}
_MOST_BLOCKS = 64  # in a selection that a stretch runs through


@attrs.frozen
class Neighbour:
    instruction: Instruction
    point: Instruction
    """What every invocation that runs the stretch reaches next: itself, or the merge block of its selection."""


def stretches_of(probes: Instrumenter, function: Function, wanted: Container[Instruction]) -> Iterator[list[Neighbour]]:
    """Each `wanted` instruction once, in lists of those that run at most once before the list's last `point`."""
    flow, seen = ControlFlow(function), set[Block]()

    def synchronises(item: Instruction) -> bool:
        return item.opcode in _SYNCHRONISING and probes.is_original(item)

    for start in flow.reverse_post_order():
        block: Block | None = start
        stretch: list[Neighbour] = []
        while block is not None and block not in seen:
            seen.add(block)
            for item in block.instructions():
                stretch += [Neighbour(item, item)] * (item in wanted)
                if synchronises(item) and stretch:
                    yield stretch
                    stretch = []
            inner, block = _what_follows(flow, block)
            code = [item for other in inner for item in other.instructions()]
            if block is None or any(map(synchronises, code)):
                break
            seen.update(inner)
            stretch += [Neighbour(item, block) for item in code if item in wanted]
        if stretch:
            yield stretch


def _what_follows(flow: ControlFlow, block: Block) -> tuple[list[Block], Block | None]:
    """The block that runs exactly when this one has, and those of the selection between the two."""
    merge, inner = block.merge, flow.successors(block)
    if merge is None or merge.opcode == Op.LoopMerge:
        return [], inner[0] if len(inner) == 1 and flow.predecessors(inner[0]) == [block] else None
    end, inner = merge.merge_block, list(dict.fromkeys(inner))
    for other in inner:  # the list grows
        is_loop = other.merge is not None and other.merge.opcode == Op.LoopMerge
        if is_loop or len(inner) > _MOST_BLOCKS or not (other is end or flow.successors(other)):
            return [], None
        inner += [] if other is end else [x for x in dict.fromkeys(flow.successors(other)) if x not in inner]
    return [other for other in inner if other is not end], end
