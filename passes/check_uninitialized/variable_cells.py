"""The cells of the variables whose form is CELLS, at each point of one function."""

from bisect import bisect
from operator import itemgetter

from spvmod import Block, ControlFlow, Instruction

from .cells import Cells


class VariableCells:
    """Blocks have to be entered in reverse post-order, and a root that differs where paths meet has to be set there.

    A root's cells are then those of its latest change in a dominating block. So no block needs a copy of all variables.
    """

    def __init__(self, flow: ControlFlow) -> None:
        self._flow = flow
        self._ranks = {block: rank for rank, block in enumerate(flow.reverse_post_order())}
        self._changes: dict[Instruction, list[tuple[int, Block, Cells]]] = {}
        self._log: list[Instruction] = []  # the root of each change
        self._log_ends: dict[Block | None, int] = {}
        self._block: Block | None = None

    def enter(self, block: Block) -> None:
        self._log_ends[self._block], self._block = len(self._log), block

    def changed_on_the_way(self) -> list[Instruction]:
        """At least all the roots that have changed between this block's immediate dominator and here."""
        assert self._block is not None
        return self._log[self._log_ends[self._flow.immediate_dominator(self._block)] :]

    def at_end(self, root: Instruction, block: Block) -> Cells:
        changes = self._changes[root]
        earlier = (changes[at] for at in reversed(range(bisect(changes, self._ranks[block], key=itemgetter(0)))))
        return next(cells for _, where, cells in earlier if where is block or self._flow.dominates(where, block))

    def __contains__(self, root: Instruction) -> bool:
        return root in self._changes

    def __getitem__(self, root: Instruction) -> Cells:
        assert self._block is not None
        return self.at_end(root, self._block)

    def __setitem__(self, root: Instruction, cells: Cells) -> None:
        assert self._block is not None
        self._changes.setdefault(root, []).append((self._ranks[self._block], self._block, cells))
        self._log.append(root)
