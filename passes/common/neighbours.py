"""Probing neighbouring accesses together.

A verdict does not depend on when an access is probed, as long as the invocation does not synchronise in between. So the
probes of a stretch of code can all wait for its last access, and share one loop there. Drivers inline every call, and
would otherwise compile the whole probe for each access.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial, reduce

import attrs

from spvmod import Block, Builder, ControlFlow, Function, Instruction, Instrumenter, Op
from spvmod.edit.blocks import block_of, forbid_unrolling
from spvmod.edit.words import Word, apply, as_word, picked_row
from spvmod.instrument.codegen.exits import ABANDONING

MOST_IN_LOOP = 16  # calls. Each waits in registers, and each iteration chooses among them all.
ATOMICS = frozenset(op for op in Op if op.name.startswith("Atomic"))
_SYNCHRONISING = ATOMICS | ABANDONING | {Op.ControlBarrier, Op.MemoryBarrier, Op.FunctionCall}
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


def waiting(builder: Builder, neighbour: Neighbour, arguments: Sequence[Word]) -> list[Word]:
    """The arguments of one call, for `call_for_each` at the neighbour's point. If the first is 0, it does nothing."""
    words = [word if isinstance(word, int) else as_word(builder, word) for word in arguments]
    if neighbour.point is neighbour.instruction:
        return words
    return [word if at and isinstance(word, int) else _kept(builder, word) for at, word in enumerate(words)]


def call_for_each(builder: Builder, call: Callable[..., object], calls: Sequence[Sequence[Word]]) -> None:
    """In a loop that chooses the arguments, so that a driver compiles what is called once."""
    compute = partial(apply, builder)
    rows = [[_taken(builder, word) for word in arguments] for arguments in calls]
    if not calls[1:]:
        call(*rows[0])
        return
    # Most buffers are not followed in most commands, and then the loop does not run at all.
    is_busy = compute(Op.INotEqual, reduce(partial(compute, Op.BitwiseOr), [row[0] for row in rows]), 0)
    with builder.if_(is_busy), builder.for_(len(calls)) as turn:
        call(*picked_row(builder, turn, [[as_word(builder, word) for word in row] for row in rows]))
    if merge := block_of(turn).merge:
        forbid_unrolling(merge)


def _kept(builder: Builder, word: Word) -> Instruction:
    """A variable that takes a word out of a selection. It is 0 where that side did not run."""
    variable = builder.variable(builder.types.get_int(32))
    variable.set_operand("initializer", builder.constant(0))
    builder.store(variable, word)
    return variable


def _taken(builder: Builder, word: Word) -> Word:
    """The contents of what `_kept` gave, which is then cleared for the next time. Any other word is itself."""
    if isinstance(word, int) or word.opcode != Op.Variable:
        return word
    value = builder.load(word)
    builder.store(word, 0)
    return value
