"""Where each value of a module goes: into results, local variables, calls and phis, and at last into *uses*.

A use is anything but computing with a value or keeping it in the invocation's own memory: a store to a buffer, a
branch, an index, an operation across a subgroup.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

import attrs

from spvmod import Instruction, Instrumenter, Op, StorageClass, trace_pointer
from spvmod.analysis.equal_counts import equal_counts
from spvmod.ir.debug_info import is_debug_information

from .operations import COMPARISONS, is_computation, operands_of

CELLS = (Op.Variable, Op.FunctionParameter, Op.Function, Op.Phi)
"""The targets that are assigned in several places. A function stands for its result."""
_LOCAL = (StorageClass.Function, StorageClass.Private)
_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain)


@attrs.frozen(eq=False)
class Flow:
    """At an instruction, the sources go into the target. Without a target, they are used."""

    at: Instruction
    sources: list[Instruction]
    target: Instruction | None
    is_partial: bool = False
    """Whether the target also keeps some of what it held."""
    is_after: bool = False
    """Whether it happens once the instruction has run, and not before."""


class Flows:
    """Those of a module as it is now."""

    def __init__(self, probes: Instrumenter) -> None:
        self._runs: dict[Instruction, object] = {}  # equal for instructions that run equally often
        for function in probes.functions():
            counts = equal_counts(function, lambda block: False)
            self._runs |= {item: counts.get(item.block) for item in function.instructions() if item.block}
        self.all = [flow for item in self._runs for flow in _flows_at(item, probes.is_original)]
        self.out_of: dict[Instruction, list[Flow]] = defaultdict(list)
        for flow in self.all:
            for source in flow.sources:
                self.out_of[source].append(flow)

    def always_run_together(self, first: Instruction, second: Instruction) -> bool:
        """For two of one function."""
        return self._runs[first] == self._runs[second]


def _flows_at(item: Instruction, is_original: Callable[[Instruction], bool]) -> Iterator[Flow]:
    """Code that another pass added can pass a value on, but does not use it."""
    opcode = item.opcode
    if opcode == Op.Phi:
        yield from (Flow(end, [value], item) for value, block in item.incoming if (end := block.terminator))
    elif is_computation(item):
        if not _asks_for_nan(item):
            yield Flow(item, operands_of(item), item, is_after=True)
    elif opcode == Op.FunctionCall and is_original(item.callee):
        pairs = list(zip(item.arguments, item.callee.parameters, strict=False))
        yield from (Flow(item, [local_root(argument) or argument], parameter) for argument, parameter in pairs)
        yield Flow(item, [item.callee], item, is_after=True)
        for argument, parameter in pairs:
            if cell := local_root(argument):
                yield Flow(item, [parameter], cell, is_partial=cell is not argument, is_after=True)
    elif opcode == Op.Load and (cell := local_root(item.pointer)):
        yield Flow(item, [cell], item, is_after=True)
    elif not is_original(item) or is_debug_information(item):
        return
    elif opcode == Op.Store and (cell := local_root(item.pointer)):
        yield Flow(item, [item.object], cell, is_partial=cell is not item.pointer)
    elif opcode == Op.ReturnValue:
        yield Flow(item, [item.value], item.function)
    elif opcode in _CHAINS and local_root(item):
        yield Flow(item, list(item.indexes), None)
    elif operands := operands_of(item):
        yield Flow(item, [local_root(operand) or operand for operand in operands], None)


def local_root(pointer: Instruction) -> Instruction | None:
    """The variable or parameter that a pointer leads into, if that belongs to the invocation."""
    type = pointer.result_type
    root = trace_pointer(pointer).root if type.is_pointer and type.storage_class in _LOCAL else None
    return root if root and root.opcode in CELLS else None


def _asks_for_nan(item: Instruction) -> bool:
    """`isnan(x)` and `x != x` are well defined, and are how code finds out that it must drop a value."""
    if item.opcode not in COMPARISONS:
        return item.opcode in (Op.IsNan, Op.IsInf)
    return len({operand.pointer if operand.opcode == Op.Load else operand for operand in operands_of(item)}) == 1
