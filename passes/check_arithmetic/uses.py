"""Whether an invocation goes on to use a wrong result. Correct code makes them, and then throws them away.

It computes `a / abs(a)` and stores that only if `a` is not 0, or lets `exp` overflow and divides by the infinity. So a
fault counts only if its result reaches a *use*: anything but computing with it or keeping it in a local variable, such
as a store to a buffer, a branch or an index.

Each use has a bit in one Private word, which it sets when it is given a wrong value. As the invocation ends, a site's
failures count if a use that its result can reach has set its bit. A NaN or infinity shows in the value itself, so it
costs nothing on the way. Any other wrong value, such as an undefined integer or the result of comparing a NaN, has a
bool that travels beside it: its *mark*.

All that is left out for a result that its own block is sure to use. A sum or product that goes into an array or round
a loop counts as used too: kernels have hundreds, and each would hold registers until the invocation ends.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce

import attrs

from spvmod import Builder, Instruction, Instrumenter, Op, StorageClass, Variable, trace_pointer
from spvmod.analysis.dataflow import Equation, Solver
from spvmod.ir.debug_info import is_debug_information
from spvmod.ir.walk import post_order

from .components import Test
from .float_bits import any_float, is_nan, is_not_finite, is_quick_to_search
from .operations import (
    ABSORBING,
    COMPARISONS,
    KEEPING_NANS,
    SPREADING,
    is_computation,
    named,
    operands_of,
    operation_of,
)

_LOCAL = (StorageClass.Function, StorageClass.Private)
# These are assigned in several places, so their marks are kept in variables. A function stands for its result.
_CELLS = (Op.Variable, Op.FunctionParameter, Op.Function, Op.Phi)
_CHAINS = (Op.AccessChain, Op.InBoundsAccessChain)
# These may drop an operand, or a part of one.
_CHOOSING = named(
    """Select LogicalAnd LogicalOr CompositeExtract CompositeInsert VectorShuffle VectorExtractDynamic
    VectorInsertDynamic"""
)
_BITS = 32  # Uses beyond that many share bits, so one wrong value can then vouch for another that was dropped.
_AS_INFINITY = 1 << _BITS  # beside the bits of the uses that a value reaches: an infinity can arrive at one


@attrs.frozen(eq=False)
class _Flow:
    """At an instruction, the sources go into the target. Without a target, they are used."""

    at: Instruction
    sources: list[Instruction]
    target: Instruction | None
    is_partial: bool = False
    """Whether the target also keeps some of what it held."""
    is_after: bool = False


class Uses:
    """Make one before the module is edited, ask `condition` for each site, and then call `emit`."""

    def __init__(self, probes: Instrumenter) -> None:
        self._types = probes.module.types
        code = [item for function in probes.functions() for item in function.instructions() if item.block]
        self._blocks = {item: item.block for item in code}
        self._flows = [flow for item in code for flow in _flows_at(item, probes.is_original)]
        self._flows_from: dict[Instruction, list[_Flow]] = defaultdict(list)
        for flow in self._flows:
            for source in flow.sources:
                self._flows_from[source].append(flow)
        self._bits: dict[_Flow, int] = {}
        self._reach = Solver(self._reach_of, start=0)
        self._is_sure = Solver(self._is_sure_use, start=False)
        self._faults: dict[Instruction, list[Instruction]] = {}  # by result that may be wrong: bools that mark it
        self._variables: dict[Instruction | None, Variable] = {}

    def _reach_of(self, value: Instruction) -> Equation[Instruction, int]:
        found = 0
        for flow in self._flows_from[value]:
            if flow.target is None:
                found |= self._bits.setdefault(flow, 1 << len(self._bits) % _BITS) | _AS_INFINITY
            else:
                further = yield flow.target
                found |= further & ~_AS_INFINITY if _absorbs(flow, value) else further
        return found

    def _is_sure_use(self, node: tuple[Instruction, bool, bool]) -> Equation[tuple[Instruction, bool, bool], bool]:
        value, is_infinity, is_sum = node
        for flow in self._flows_from[value]:
            target, is_near = flow.target, self._blocks[flow.at] is self._blocks[value]
            if target is None or target.opcode != Op.Phi:
                if is_near and (target is None or (is_sum and _stores_in_array(flow.at))):
                    return True
                passes_on = is_near and is_computation(flow.at) and flow.at.opcode not in _CHOOSING
            elif is_sum and _is_in_loop_header(target):
                return True
            else:
                passes_on = (is_near and flow.at.opcode == Op.Branch) or _all_ways_hold(target, value)
            passes_on = passes_on and not (is_infinity and _absorbs(flow, value))
            if target and passes_on and (yield target, is_infinity, is_sum):
                return True
        return False

    def is_surely_used(self, result: Instruction, is_infinity: bool) -> bool:
        return self._is_sure[result, is_infinity, operation_of(result) in SPREADING]

    def is_used(self, result: Instruction) -> bool:
        """Whether it can reach a use at all."""
        return bool(self._reach[result])

    def absorbs_infinity(self, result: Instruction) -> bool:
        """Whether every way to a use goes through an operation that makes an ordinary number of an infinity."""
        return 0 < self._reach[result] < _AS_INFINITY

    def condition(self, result: Instruction, mark: Instruction | None) -> Callable[[Builder], Instruction]:
        """Builds whether the invocation has used `result` when it was a NaN or infinite, or when `mark` was true."""
        self._faults.setdefault(result, []).extend([mark] if mark else [])
        word, bits = self._variable(None), self._reach[result] & ~_AS_INFINITY
        return lambda builder: builder.i_not_equal(builder.bitwise_and(builder.load(word), bits), 0)

    def emit(self) -> None:
        """Add the code that passes marks on, and that sets the bits."""
        suspect = self._reached_from(list(self._faults))
        hiding = {flow.at for flow in self._flows if flow.target in suspect and _test_for_hidden(flow, suspect)}
        marked = self._reached_from([*hiding, *(result for result, marks in self._faults.items() if marks)])
        marks: dict[Instruction, Instruction] = {}

        def mark_of(builder: Builder, value: Instruction) -> Instruction | None:
            is_cell = value in marked and value.opcode in _CELLS
            return builder.load(self._variable(value)) if is_cell else marks.get(value)

        # A phi may be given a value that is computed further down.
        for flow in sorted(self._flows, key=lambda flow: bool(flow.target and flow.target.opcode == Op.Phi)):
            target, faults = flow.target, self._faults.get(flow.at, []) if flow.target is flow.at else []
            if not (target in marked if target else suspect.intersection(flow.sources)):
                continue
            builder = (Builder.after if flow.is_after else Builder.before)(faults[-1] if faults else flow.at)
            found = [mark_of(builder, source) for source in flow.sources]
            if flow.at.opcode in (Op.Select, Op.LogicalAnd, Op.LogicalOr):
                found = _deciding(builder, flow, found)
            if test := _test_for_hidden(flow, suspect) if target else is_not_finite:
                found += [_shows(builder, test, source) for source in flow.sources if source in suspect]
            found += [*faults, mark_of(builder, target) if target and flow.is_partial else None]
            present = list(dict.fromkeys(filter(None, found)))
            mark = reduce(builder.logical_or, present) if present else None
            if target and target.opcode in _CELLS:
                builder.store(self._variable(target), mark or False)
            elif target and mark:
                marks[target] = mark
            elif mark:
                word = self._variable(None)
                builder.store(word, builder.bitwise_or(builder.load(word), builder.select(mark, self._bits[flow], 0)))

    def _reached_from(self, values: list[Instruction]) -> set[Instruction]:
        def targets(value: Instruction) -> list[Instruction]:
            return [flow.target for flow in self._flows_from[value] if flow.target and self._reach[flow.target]]

        return set(post_order(values, targets, allow_cycles=True))

    def _variable(self, cell: Instruction | None) -> Variable:
        """The mark of a cell, or for None the word of bits. The Builder lists it in the entry points that use it."""
        if cell not in self._variables:
            type = self._types.get_bool() if cell else self._types.get_int(32)
            self._variables[cell] = self._types.create_variable(
                StorageClass.Private, type, initializer=self._types.get_zero(type), entry_points=()
            )
        return self._variables[cell]


def _flows_at(item: Instruction, is_original: Callable[[Instruction], bool]) -> Iterator[_Flow]:
    """Code that another pass added can pass a value on, but does not use it."""
    opcode = item.opcode
    if opcode == Op.Phi:
        yield from (_Flow(end, [value], item) for value, block in item.incoming if (end := block.terminator))
    elif is_computation(item):
        if not _asks_for_nan(item):
            yield _Flow(item, operands_of(item), item, is_after=True)
    elif opcode == Op.FunctionCall and is_original(item.callee):
        pairs = list(zip(item.arguments, item.callee.parameters, strict=False))
        yield from (_Flow(item, [_local(argument) or argument], parameter) for argument, parameter in pairs)
        yield _Flow(item, [item.callee], item, is_after=True)
        for argument, parameter in pairs:
            if cell := _local(argument):
                yield _Flow(item, [parameter], cell, is_partial=cell is not argument, is_after=True)
    elif opcode == Op.Load and (cell := _local(item.pointer)):
        yield _Flow(item, [cell], item, is_after=True)
    elif not is_original(item) or is_debug_information(item):
        return
    elif opcode == Op.Store and (cell := _local(item.pointer)):
        yield _Flow(item, [item.object], cell, is_partial=cell is not item.pointer)
    elif opcode == Op.ReturnValue:
        yield _Flow(item, [item.value], item.function)
    elif opcode in _CHAINS and _local(item):
        yield _Flow(item, list(item.indexes), None)
    elif operands := operands_of(item):
        yield _Flow(item, [_local(operand) or operand for operand in operands], None)


def _local(pointer: Instruction) -> Instruction | None:
    """The variable or parameter that a pointer leads into, if that belongs to the invocation."""
    type = pointer.result_type
    root = trace_pointer(pointer).root if type.is_pointer and type.storage_class in _LOCAL else None
    return root if root and root.opcode in _CELLS else None


def _asks_for_nan(item: Instruction) -> bool:
    """`isnan(x)` and `x != x` are well defined, and are how code finds out that it must drop a value."""
    if item.opcode not in COMPARISONS:
        return item.opcode in (Op.IsNan, Op.IsInf)
    return len({operand.pointer if operand.opcode == Op.Load else operand for operand in operands_of(item)}) == 1


def _all_ways_hold(phi: Instruction, value: Instruction) -> bool:
    """As after `if (c) x *= 2`."""
    return all(x is value or (operation_of(x) in SPREADING and value in x.references) for x, _ in phi.incoming)


def _is_in_loop_header(item: Instruction) -> bool:
    merge = item.block and item.block.merge
    return merge is not None and merge.opcode == Op.LoopMerge


def _stores_in_array(item: Instruction) -> bool:
    return item.opcode == Op.Store and any(step.container.is_array for step in trace_pointer(item.pointer).steps)


def _absorbs(flow: _Flow, value: Instruction) -> bool:
    operation = operation_of(flow.at)
    return operation in ABSORBING or (operation == Op.FDiv and flow.sources[0] is not value)


def _test_for_hidden(flow: _Flow, suspect: set[Instruction]) -> Test | None:
    """For an operation whose result may not show that it was given a NaN or infinity: the test of its operands."""
    if flow.target is not flow.at or not is_computation(flow.at) or operation_of(flow.at) in KEEPING_NANS:
        return None
    if not any(source in suspect and source.result_type.scalar_type.is_float for source in flow.sources):
        return None
    return is_nan if flow.at.opcode in COMPARISONS or flow.at.result_type.scalar_type.is_float else is_not_finite


def _shows(builder: Builder, test: Test, value: Instruction) -> Instruction | None:
    """Whether a value holds a float that meets the test. One that would take a loop to search is taken to."""
    if _local(value) or not is_quick_to_search(value.result_type):
        return builder.constant(True)
    return any_float(builder, test, value)


def _deciding(builder: Builder, flow: _Flow, marks: list[Instruction | None]) -> list[Instruction | None]:
    """The marks of those operands that decide the result. That of a vector passes only if all its components do."""

    def only_if(mark: Instruction | None, condition: Instruction, holds: bool) -> Instruction | None:
        if mark is None:
            return None
        condition = condition if holds else builder.logical_not(condition)
        return builder.logical_and(mark, builder.all(condition) if condition.result_type.is_vector else condition)

    first, second, *_ = flow.sources
    if flow.at.opcode == Op.Select:
        return [marks[0], only_if(marks[1], first, True), only_if(marks[2], first, False)]
    is_and = flow.at.opcode == Op.LogicalAnd
    both = marks[0] and marks[1] and builder.logical_and(marks[0], marks[1])
    return [only_if(marks[0], second, is_and), only_if(marks[1], first, is_and), both]
