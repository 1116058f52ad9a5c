"""The control-flow graph and dominators of a function."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from spvmod.analysis.dot import dot_string
from spvmod.enums import Op
from spvmod.errors import UsageError
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Block, Function, Instruction
from spvmod.ir.sections import TERMINATORS
from spvmod.ir.walk import post_order
from spvmod.module import Module

_SHAPING = TERMINATORS | {Op.Label}
N = TypeVar("N", bound=Hashable)


def immediate_dominators(entry: N, successors: Callable[[N], Sequence[N]]) -> dict[N, N | None]:
    """For each node that `entry` reaches, in reverse post-order. It iterates in that order to a fixed point."""
    order = list(post_order([entry], lambda node: successors(node)[::-1], allow_cycles=True))[::-1]
    rank = {node: index for index, node in enumerate(order)}
    # Predecessors are taken from last to first, so that each walk up the tree is short even among thousands.
    sources: list[list[int]] = [[] for _ in order]
    for node in reversed(order):
        for successor in successors(node):
            sources[rank[successor]].append(rank[node])
    parents, changed = [0] + [-1] * (len(order) - 1), True
    while changed:
        changed = False
        for index in range(1, len(order)):
            common = -1
            for other in sources[index]:
                if common < 0 and parents[other] >= 0:
                    common = other
                while parents[other] >= 0 and other != common:
                    other, common = (parents[other], common) if other > common else (other, parents[common])
            changed |= parents[index] != common
            parents[index] = common
    return {node: order[parents[index]] if index else None for node, index in rank.items()}


class _Shape:
    """The graph of one function as it is now."""

    def __init__(self, function: Function) -> None:
        self.successors = {block: block.successors for block in function.blocks}
        self.predecessors: dict[Block, list[Block]] = {block: [] for block in self.successors}
        for block, successors in self.successors.items():
            for successor in successors:
                self.predecessors[successor].append(block)

    @cached_property
    def dominators(self) -> dict[Block, Block | None]:
        return immediate_dominators(next(iter(self.successors)), self.successors.__getitem__) if self.successors else {}

    @cached_property
    def intervals(self) -> dict[Block, tuple[int, int]]:
        """Where each block's subtree starts and ends in a walk of the dominator tree."""
        sizes = dict.fromkeys(self.dominators, 1)
        for block in reversed(self.dominators):
            if parent := self.dominators[block]:
                sizes[parent] += sizes[block]
        intervals: dict[Block, tuple[int, int]] = {}
        free: dict[Block, int] = {}
        for block in self.dominators:
            parent = self.dominators[block]
            start = free[parent] if parent else 0
            if parent:
                free[parent] += sizes[block]
            intervals[block], free[block] = (start, start + sizes[block]), start + 1
        return intervals


class _Shapes:
    watches = _SHAPING.__contains__

    def __init__(self, module: Module) -> None:
        self.by_function: dict[Function | None, _Shape] = {}

    def added(self, instruction: Instruction) -> None:
        if self.by_function:
            self.by_function.pop(instruction.function, None)

    removed = added


class ControlFlow:
    """A function's blocks as a graph. It stays true under edits: the first query after a change rebuilds it."""

    def __init__(self, function: Function) -> None:
        if not isinstance(function, Function):
            raise UsageError(f"control flow belongs to a function, not to {function!r}")
        self.function = function
        self._shapes: _Shapes = editor_of(function.module).index(_Shapes)

    @property
    def _shape(self) -> _Shape:
        shapes = self._shapes.by_function
        if self.function not in shapes:
            shapes[self.function] = _Shape(self.function)
        return shapes[self.function]

    def successors(self, block: Block) -> list[Block]:
        return self._edges(self._shape.successors, block)

    def predecessors(self, block: Block) -> list[Block]:
        return self._edges(self._shape.predecessors, block)

    def _edges(self, edges: Mapping[Block, Sequence[Block]], block: Block) -> list[Block]:
        if block not in edges:
            raise UsageError(f"{block!r} is no block of {self.function!r}")
        return list(edges[block])

    def reverse_post_order(self) -> list[Block]:
        """The reachable blocks, each after all that dominate it."""
        return list(self._shape.dominators)

    def is_reachable(self, block: Block) -> bool:
        return block in self._shape.dominators

    def immediate_dominator(self, block: Block) -> Block | None:
        """None for the entry block and for an unreachable one."""
        return self._shape.dominators.get(block)

    def dominates(self, first: Instruction, second: Instruction) -> bool:
        """Whether every path to `second` passes `first`. Each is a block or an instruction, and dominates itself."""
        if first.block is None or second.block is None:  # globals and parameters come before every block
            return first.block is None
        if first.block is second.block:
            item: Instruction | None = first
            while item is not None and item is not second:
                item = item.following
            return item is second
        intervals = self._shape.intervals
        if first.block not in intervals or second.block not in intervals:
            return False
        return intervals[first.block][0] <= intervals[second.block][0] < intervals[first.block][1]

    def to_dot(self, *, instructions: bool = False) -> str:
        """The graph in Graphviz's language. Dashed edges lead to merge blocks, dotted ones to continue targets."""
        lines = ["digraph control_flow {", "  node [shape=box, fontname=monospace];"]
        for block, successors in self._shape.successors.items():
            text = [str(block), *(map(str, block.instructions()) if instructions else ())]
            lines.append(f"  n{block.id} [label={dot_string(*text)}];")
            lines += [f"  n{block.id} -> n{successor.id};" for successor in successors]
            if merge := block.merge:
                lines.append(f"  n{block.id} -> n{merge.merge_block.id} [style=dashed];")
                if merge.opcode == Op.LoopMerge:
                    lines.append(f"  n{block.id} -> n{merge.continue_target.id} [style=dotted];")
        return "\n".join([*lines, "}", ""])
