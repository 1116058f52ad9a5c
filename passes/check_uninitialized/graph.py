"""The shadow computation as a graph, which is pruned before any of it becomes code.

A node stands for one word of shadow. It becomes code only if something undefined can flow into it, and if it can flow
on into a check. That proves most values defined, with no second set of rules for the proof.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import attrs

from spvmod import Block, Builder, Instruction
from spvmod.analysis.dataflow import Equation, Solver
from spvmod.ir.walk import post_order

from .code import Code

# What a node can hold. A node that can hold none of these is always zero.
UNWRITTEN = 1  # the origin of a value that nothing wrote
LANE = 2  # the origin of a value from a missing lane
UNREAD = 4  # the origin of a variable's first contents, which the load that reads them replaces with its own
PIECED = 8  # the defined bits of an integer that was put together from fields
ADDRESS = 16  # a place in shadow memory
EFFECT = 32  # no value: the node stands for writes to shadow memory
LOCATED = 64  # the origin of a read from an array of descriptors, or through a device pointer
UNDEFINED = UNWRITTEN | LANE


class Point(NamedTuple):
    """Code for a node goes in front of `instruction`."""

    order: int
    instruction: Instruction
    block: Block


@attrs.define(eq=False)
class Node:
    point: Point | None = None
    make: Callable[..., Any] | None = None
    """Called with a Code, and the values of the inputs and then of the operands."""
    inputs: list["Node"] = attrs.Factory(list)
    """The node can hold whatever these can."""
    operands: Sequence["Node"] = ()
    """These only steer it, as an address does."""
    holds: int = 0
    drops: int = 0
    """What does not carry over from the inputs."""
    adds: int = 0
    """What it can hold too, if anything does carry over."""
    value: Any = 0


ZERO = Node()


def _holds(node: Node) -> Equation[Node, int]:
    arriving = 0
    for source in node.inputs:
        arriving |= yield source
    arriving &= ~node.drops
    return node.holds | (arriving and arriving | node.adds)


def _live(nodes: Iterable[Node]) -> list[Node]:
    return [node for node in nodes if node.holds]


class Graph:
    def __init__(self) -> None:
        self.point: Point
        self._nodes: list[Node] = []
        self._goals: list[Node] = []
        self._phis: dict[Node, Sequence[Instruction]] = {}  # with the terminators that their inputs arrive from
        self.needed: set[Node] = set()

    def add(
        self,
        make: Callable[..., Any],
        inputs: Iterable[Node] = (),
        operands: Sequence[Node] = (),
        *,
        holds: int = 0,
        drops: int = 0,
        adds: int = 0,
    ) -> Node:
        listed = list(inputs)
        if not holds and listed.count(ZERO) == len(listed):
            return ZERO
        self._nodes.append(node := Node(self.point, make, listed, operands, holds, drops, adds))
        return node

    def worst(self, nodes: Iterable[Node]) -> Node:
        """The origin of a result that needs all of these. Of several, the largest wins, whatever their order."""
        distinct = [node for node in dict.fromkeys(nodes) if node is not ZERO]
        return distinct[0] if len(distinct) == 1 else self.add(Code.largest, distinct)

    def phi(self, terminators: Sequence[Instruction]) -> Node:
        """For the current block. The caller gives it an input for each of the terminators."""
        self._nodes.append(node := Node(self.point))
        self._phis[node] = terminators
        return node

    def channel(self) -> Node:
        """Stands for a piece of shadow memory. Its inputs are the writes, and it is an input of each read."""
        self._nodes.append(node := Node(holds=EFFECT))
        return node

    def write(self, channel: Node, make: Callable[..., Any], inputs: Iterable[Node], *operands: Node) -> None:
        channel.inputs.append(self.add(make, inputs, operands, holds=EFFECT))

    def require(self, node: Node) -> None:
        """Make code for the node, unless it turns out to be always zero."""
        self._goals.append(node)

    def prune(self) -> None:
        """Works out what each node can hold, and which nodes are needed."""
        holds = Solver(_holds, start=0)
        for node in self._nodes:
            node.holds = holds[node]
        self.needed = set(post_order(_live(self._goals), lambda x: _live([*x.inputs, *x.operands]), allow_cycles=True))

    @property
    def points(self) -> list[Instruction]:
        """Once pruned: the instructions that get code."""
        return [node.point.instruction for node in self._nodes if node.point and node in self.needed]

    def emit(self) -> None:
        placed = [(node.point, node) for node in self._nodes if node.point and node in self.needed]
        code, block = Code(), None
        for point, node in sorted(placed, key=lambda pair: pair[0].order):
            if point.block is not block:
                code, block = Code(), point.block
            code.move_before(point.instruction)
            if node.make is None:
                node.value = Builder.before(point.block).phi((0, point.block))
            else:
                node.value = node.make(code, *[item.value for item in (*node.inputs, *node.operands)])
        # Last, since a loop's inputs come after its phi, and since blocks have been split.
        for node, terminators in self._phis.items():
            if node in self.needed:
                types = node.value.module.types
                values = [item.value for item in node.inputs]
                values = [types.get_constant(types.get_int(32), x) if isinstance(x, int) else x for x in values]
                node.value.incoming = [(value, end.block) for value, end in zip(values, terminators, strict=True)]
