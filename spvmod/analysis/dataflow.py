"""The one solver of dataflow equations. It works backwards from the node that is asked for, so most are never visited.

An equation is a generator. It yields each node that it depends on, is sent that node's value, and returns its own:

    def varies(value: Instruction) -> Equation[Instruction, bool]:
        for operand in value.references:
            if (yield operand):
                return True
        return value.opcode == Op.Load

    Solver(varies, start=False)[value]

Nothing recurses, however long the chain. Nodes that depend on each other are found by Tarjan's algorithm, and are
evaluated again until none changes. Only then does any other node see their values.
"""

import heapq
from collections.abc import Callable, Generator, Hashable, Iterable
from typing import Any, Generic, TypeAlias, TypeVar

N = TypeVar("N", bound=Hashable)
V = TypeVar("V")

Equation: TypeAlias = Generator[N, V, V]

# Any node that has changed this often is widened, in case a cycle misses the merges that were picked for widening.
_PATIENCE = 32


def values_of(nodes: Iterable[N]) -> Generator[N, V, list[V]]:
    """For `yield from` in an equation, since Python allows no `yield` in a comprehension."""
    values = []
    for node in nodes:
        values.append((yield node))
    return values


class _Open(Generic[N, V]):
    """A node whose value may still change."""

    __slots__ = ("changes", "depth", "is_stale", "lowest", "node", "number", "readers", "value", "widens")

    def __init__(self, node: N, value: V, number: int, depth: int) -> None:
        self.node, self.value = node, value
        self.number = self.lowest = number  # its place among the open nodes, and the lowest place that it depends on
        self.depth: int | None = depth  # its place on the stack, while it is there
        self.readers: list[_Open[N, V]] = []  # the nodes that have seen this value
        self.changes, self.widens, self.is_stale = 0, False, False


class Solver(Generic[N, V]):
    """`solver[node]` is the node's value, which is remembered. The module must not change between questions.

    A node on a cycle has the value `start` until its equation gives one. Equations must be monotone. Where values can
    grow without end, `widen(old, new)` gives `old` if that covers `new`, or else a value that covers both and comes to
    rest. It is applied at the first node of each cycle for which `is_merge` holds, such as a phi.
    """

    def __init__(
        self,
        equation: Callable[[N], Equation[N, V]],
        *,
        start: V,
        widen: Callable[[V, V], V] | None = None,
        is_merge: Callable[[N], bool] = lambda _: True,
    ) -> None:
        self._equation, self._start, self._widen, self._is_merge = equation, start, widen, is_merge
        self._settled: dict[N, V] = {}

    def __getitem__(self, node: N) -> V:
        if node not in self._settled:
            self._solve(node)
        return self._settled[node]

    def _solve(self, wanted: N) -> None:
        settled = self._settled
        opened: dict[N, _Open[N, V]] = {}
        stale: list[tuple[int, _Open[N, V]]] = []  # a heap, with the node that was opened last on top
        # The node being visited; the one being evaluated, which is another while a cycle is iterated; its equation.
        stack: list[tuple[_Open[N, V], _Open[N, V], Equation[N, V]]] = []
        while stack or wanted not in settled:
            answer: Any = None
            if wanted in settled:
                answer = settled[wanted]
            elif (source := opened.get(wanted)) is None:
                source = opened[wanted] = _Open(wanted, self._start, len(opened), len(stack))
                stack.append((source, source, self._equation(wanted)))
            else:
                visited, reader, _ = stack[-1]
                answer, visited.lowest = source.value, min(visited.lowest, source.lowest)
                source.readers.append(reader)
                if self._widen and source.depth is not None:
                    cycle = (stack[at][1] for at in range(source.depth, len(stack)))
                    next((item for item in cycle if self._is_merge(item.node)), source).widens = True
            while True:
                visited, evaluated, equation = stack[-1]
                try:
                    wanted = equation.send(answer)
                    break
                except StopIteration as end:
                    self._update(evaluated, end.value, stale)
                is_first = visited.lowest == visited.number  # of its cycle, or on none
                if is_first and stale and stale[0][1].number >= visited.number:
                    evaluated = heapq.heappop(stale)[1]
                    evaluated.is_stale, answer = False, None
                    stack[-1] = visited, evaluated, self._equation(evaluated.node)
                    continue
                stack.pop()
                visited.depth, wanted = None, visited.node
                while is_first and len(opened) > visited.number:
                    node, done = opened.popitem()
                    settled[node] = done.value
                break

    def _update(self, item: _Open[N, V], value: V, stale: list[tuple[int, _Open[N, V]]]) -> None:
        if self._widen and item.changes and (item.widens or item.changes > _PATIENCE):
            value = self._widen(item.value, value)
        if value == item.value:
            return
        item.value = value
        item.changes += 1
        while item.readers:
            if not (reader := item.readers.pop()).is_stale:
                reader.is_stale = True
                heapq.heappush(stale, (-reader.number, reader))
