"""Whether an invocation goes on to use a wrong result. Correct code makes them, and then throws them away.

It computes `a / abs(a)` and stores that only if `a` is not 0, or lets `exp` overflow and divides by the infinity. So a
fault counts only if its result reaches a use (`flows.py`). Each use has a bit in one Private word, which it sets when
it is given a wrong value (`marks.py`). As the invocation ends, a site's failures count if a use that its result can
reach has set its bit.

All that is left out for a result that is sure to be used. A sum or product that goes into an array or round a loop
counts as used too: kernels have hundreds, and each would hold registers until the invocation ends.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from spvmod import Builder, Instruction, Instrumenter, Op, Variable, trace_pointer
from spvmod.analysis.dataflow import Equation, Solver
from spvmod.ir.walk import post_order

from ..common.variables import zeroed_private
from .flows import Flow, Flows
from .operations import ABSORBING, SPREADING, is_computation, named, operation_of

# These may drop an operand, or a part of one.
_CHOOSING = named(
    """Select LogicalAnd LogicalOr CompositeExtract CompositeInsert VectorShuffle VectorExtractDynamic
    VectorInsertDynamic"""
)
_BITS = 32  # Uses beyond that many share bits, so one wrong value can then vouch for another that was dropped.
_AS_INFINITY = 1 << _BITS  # beside the bits of the uses that a value reaches: an infinity can arrive at one
_Question = tuple[Instruction, bool, bool]  # a value, whether it is an infinity, and whether a sum or product made it


class Uses:
    """Make one before the module is edited."""

    def __init__(self, probes: Instrumenter) -> None:
        self.flows, self._types = Flows(probes), probes.module.types
        self.bits: dict[Flow, int] = {}
        self.faults: dict[Instruction, Instruction | None] = {}
        """The results that have to be followed, each with the bool that marks it as wrong, if it needs one."""
        self._reach = Solver(self._reach_of, start=0)
        self._is_sure = Solver(self._is_sure_use, start=False)

    @cached_property
    def word(self) -> Variable:
        """It holds the bits."""
        return zeroed_private(self._types.get_int(32))

    def is_surely_used(self, result: Instruction, is_infinity: bool) -> bool:
        """Whether a wrong result is bound to reach a use, so that it need not be followed."""
        return self._is_sure[result, is_infinity, operation_of(result) in SPREADING]

    def is_used(self, result: Instruction) -> bool:
        """Whether it can reach a use at all."""
        return bool(self._reach[result])

    def absorbs_infinity(self, result: Instruction) -> bool:
        """Whether every way to a use goes through an operation that makes an ordinary number of an infinity."""
        return 0 < self._reach[result] < _AS_INFINITY

    def condition(
        self, result: Instruction, builder: Builder, mark: Instruction | None
    ) -> Callable[[Builder], Instruction]:
        """Builds whether the invocation has used `result` when it was a NaN or infinite, or when `mark` was true."""
        earlier = self.faults.get(result)
        self.faults[result] = builder.logical_or(earlier, mark) if earlier and mark else earlier or mark
        word, bits = self.word, self._reach[result] & ~_AS_INFINITY
        return lambda at_exit: at_exit.i_not_equal(at_exit.bitwise_and(at_exit.load(word), bits), 0)

    def reached_from(self, values: Iterable[Instruction]) -> set[Instruction]:
        """Those values, and all that they go into on the way to a use."""

        def targets(value: Instruction) -> list[Instruction]:
            return [flow.target for flow in self.flows.out_of[value] if flow.target and self._reach[flow.target]]

        return set(post_order(values, targets, allow_cycles=True))

    def _reach_of(self, value: Instruction) -> Equation[Instruction, int]:
        found = 0
        for flow in self.flows.out_of[value]:
            if flow.target is None:
                found |= self.bits.setdefault(flow, 1 << len(self.bits) % _BITS) | _AS_INFINITY
            else:
                further = yield flow.target
                found |= further & ~_AS_INFINITY if _absorbs(flow, value) else further
        return found

    def _is_sure_use(self, node: _Question) -> Equation[_Question, bool]:
        value, is_infinity, is_sum = node
        for flow in self.flows.out_of[value]:
            target, is_near = flow.target, self.flows.always_run_together(flow.at, value)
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


def _all_ways_hold(phi: Instruction, value: Instruction) -> bool:
    """As after `if (c) x *= 2`."""
    return all(x is value or (operation_of(x) in SPREADING and value in x.references) for x, _ in phi.incoming)


def _is_in_loop_header(item: Instruction) -> bool:
    merge = item.block and item.block.merge
    return merge is not None and merge.opcode == Op.LoopMerge


def _stores_in_array(item: Instruction) -> bool:
    return item.opcode == Op.Store and any(step.container.is_array for step in trace_pointer(item.pointer).steps)


def _absorbs(flow: Flow, value: Instruction) -> bool:
    operation = operation_of(flow.at)
    return operation in ABSORBING or (operation == Op.FDiv and flow.sources[0] is not value)
