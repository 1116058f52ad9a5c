"""Which instructions can follow which, through branches and calls."""

from collections.abc import Collection, Sequence

from spvmod import ControlFlow, Function, Instruction, Op
from spvmod.analysis.dataflow import Equation, Solver

Reached = Solver[Instruction, int]
"""For each event, a bit for each source from which a path leads there."""


class EventOrder:
    """The order of some `events` in the given functions, callers first, as they are now."""

    def __init__(self, functions: Sequence[Function], events: Collection[Instruction]) -> None:
        self._functions = functions
        self._previous: dict[Instruction, list[Instruction]] = {}  # within a function, which stands for its own start
        self._calls: dict[Instruction, list[Instruction]] = {function: [] for function in functions}
        self._returns: dict[Instruction, list[Instruction]] = {function: [] for function in functions}
        for function in functions:
            flow, ends = ControlFlow(function), {}
            for block in function.blocks:
                last: Instruction = block
                for item in block.instructions():
                    if item.opcode == Op.FunctionCall and item.callee in self._calls:
                        self._calls[item.callee].append(item)
                    elif item.opcode in (Op.Return, Op.ReturnValue):
                        self._returns[function].append(item)
                    elif item not in events:
                        continue
                    self._previous[item], last = [last], item
                ends[block] = last
            for block in function.blocks:
                sources = [ends[source] for source in flow.predecessors(block)]
                self._previous[block] = [function] if block is function.entry_block else sources

    def after(self, sources: Sequence[Instruction], stops: Collection[Instruction] = ()) -> Reached:
        """By paths that pass no stop. A source is an event, or a function for its start."""
        bits = {source: 1 << at for at, source in enumerate(sources)}
        # Skip callees that hold no source or stop, since a shared helper would make false paths between its callers.
        holders = {item.function for item in (*sources, *stops) if not isinstance(item, Function)}
        for function in reversed(self._functions):
            holders.update(call.function for call in self._calls[function] if function in holders)

        def arriving_from(item: Instruction) -> list[Instruction]:
            return self._returns[item.callee] if item.opcode == Op.FunctionCall and item.callee in holders else [item]

        def equation(item: Instruction) -> Equation[Instruction, int]:
            found, previous = 0, [x for other in self._previous.get(item, ()) for x in arriving_from(other)]
            for other in self._calls.get(item, previous) if bits else ():
                found |= bits.get(other, 0) | (0 if other in stops else (yield other))
            return found

        return Solver(equation, start=0)
