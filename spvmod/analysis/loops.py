"""The loops of a function: which blocks they hold, how they nest, where they are left, and what they count.

Control flow must be structured, as it is in every shader. Then a loop is entered only at its header, and what leaves it
for other code goes through its merge block, so one walk finds the loop of every block.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import attrs

from spvmod.analysis.conditions import implied_comparisons
from spvmod.analysis.control_flow import ControlFlow
from spvmod.analysis.local_variables import LocalVariables
from spvmod.enums import Op, StorageClass
from spvmod.ir.instruction import Block, Function, Instruction
from spvmod.ir.walk import post_order

_STEPS = (Op.IAdd, Op.ISub)
# These give the same result whenever they have the same operands.
_PURE = frozenset(
    {Op.IAdd, Op.ISub, Op.IMul, Op.UDiv, Op.SDiv, Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic}
    | {Op.BitwiseAnd, Op.Bitcast, Op.UConvert, Op.SConvert, Op.CompositeExtract, Op.AccessChain, Op.ArrayLength}
)
_READ_ONLY = (StorageClass.PushConstant, StorageClass.Input)


@attrs.frozen
class Exit:
    """A conditional branch that every iteration passes. `when` its condition is so, no other iteration follows."""

    branch: Instruction
    when: bool

    @property
    def target(self) -> Block:
        return self.branch.true_label if self.when else self.branch.false_label


@attrs.frozen
class Comparison:
    """A loop goes on past `exit` only if `left` and `right` compare as `opcode` says."""

    opcode: Op
    left: Instruction
    right: Instruction
    exit: Exit


@attrs.frozen
class Counter:
    """The `i` of `for (i = start; i < bound; i += step)`. The step and the bound are the same in every iteration."""

    holder: Instruction
    """A phi of the header, or a local variable."""
    start: Instruction | None
    """None where several values may arrive."""
    step: Instruction
    is_subtracted: bool
    test: Comparison
    """Its left side is the counter, and its right side the bound."""
    is_tested_after_step: bool

    @property
    def bound(self) -> Instruction:
        return self.test.right


class Loops:
    """A function's loops, each after the one around it. Ask everything before you change its control flow."""

    def __init__(self, function: Function) -> None:
        self.flow, self.variables = ControlFlow(function), LocalVariables(function)
        self._loops: list[Loop] = []
        self._innermost: dict[Block | None, Loop | None] = {}
        pending: list[tuple[Block, Loop | None]] = [(function.entry_block, None)] if function.entry_block else []
        while pending:
            block, loop = pending.pop()
            if block in self._innermost:
                continue
            # These come last, and give a place to the blocks that nothing branches to.
            if merge := block.merge:
                pending.append((merge.merge_block, loop))
                if merge.opcode == Op.LoopMerge:
                    self._loops.append(loop := Loop(self, block, merge, loop, len(self._loops)))
                    pending.append((merge.continue_target, loop))
            self._innermost[block] = loop
            end = loop and loop._end
            pending += [(other, loop) for other in block.successors if other is not end]
        for loop in reversed(self._loops):
            if loop.parent:
                loop.parent._last = max(loop.parent._last, loop._last)

    def __iter__(self) -> Iterator[Loop]:
        return iter(self._loops)

    def innermost(self, item: Instruction) -> Loop | None:
        """The loop that most closely holds a block or an instruction. A header belongs to its own loop."""
        return self._innermost.get(item.block)

    def around(self, item: Instruction) -> Iterator[Loop]:
        """All that hold it, innermost first."""
        loop = self.innermost(item)
        while loop:
            yield loop
            loop = loop.parent


class Loop:
    """`item in loop` says whether it holds a block or an instruction, perhaps in a loop inside it."""

    def __init__(self, loops: Loops, header: Block, merge: Instruction, parent: Loop | None, number: int) -> None:
        self.header, self.merge, self.parent = header, merge, parent
        self._loops, self.flow, self._end = loops, loops.flow, merge.merge_block
        self._first = self._last = number  # The loops inside this one have the numbers that follow its own.

    def __contains__(self, item: Instruction) -> bool:
        inner = self._loops.innermost(item)
        return inner is not None and self._first <= inner._first <= self._last

    @cached_property
    def entries(self) -> list[Block]:
        """The blocks outside that branch to the header."""
        return [block for block in self.flow.predecessors(self.header) if block not in self]

    @cached_property
    def back_edge(self) -> Block | None:
        """The block that branches back to the header. None if the loop never goes round."""
        sources = self.flow.predecessors(self.header)
        return next((block for block in sources if block in self and self.flow.is_reachable(block)), None)

    @cached_property
    def exits(self) -> list[Exit]:
        """In the order in which an iteration passes them."""

        def sources(block: Block) -> list[Block]:
            return [] if block is self.header else list(map(self._outermost, self.flow.predecessors(block)))

        going_on = {self.header, *post_order(filter(None, [self.back_edge]), sources, allow_cycles=True)}
        return [
            Exit(branch, when)
            for block in self._always_passed
            if (branch := block.terminator) and branch.opcode == Op.BranchConditional
            for when, target in ((True, branch.true_label), (False, branch.false_label))
            if target not in going_on
        ]

    def _outermost(self, block: Block) -> Block:
        """A loop inside this one is stood for by its header, so that nested loops are not walked again."""
        inner = self._loops.innermost(block)
        return inner.header if inner and inner.parent is self else block

    @cached_property
    def _always_passed(self) -> dict[Block, None]:
        """The blocks that run once in every iteration that goes round, in order."""
        found, block = [], self.back_edge
        while block is not None and block in self:
            if self._loops.innermost(block) is self:
                found.append(block)
            block = self.flow.immediate_dominator(self._outermost(block))
        return dict.fromkeys(reversed(found))

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Those that must all hold for the loop to go round, each both ways. Their operands dominate the back edge."""
        return [
            Comparison(opcode, left, right, exit)
            for exit in self.exits
            for opcode, left, right in implied_comparisons(exit.branch.condition, not exit.when)
        ]

    @cached_property
    def counters(self) -> list[Counter]:
        """A counted loop has at least one."""
        return [item for item in map(self._counter, self.comparisons) if item and self.is_invariant(item.bound)]

    def is_invariant(self, value: Instruction) -> bool:
        """Whether it is the same in every iteration, though it may be computed anew in each."""

        def sources(item: Instruction) -> tuple[Instruction, ...]:
            return item.references if item in self and (item.opcode in _PURE or item.opcode == Op.Load) else ()

        def is_unchanged(pointer: Instruction) -> bool:
            if (stores := self._loops.variables.stores_to(pointer)) is None:
                return pointer.result_type.storage_class in _READ_ONLY
            return not any(store in self for store in stores)

        return all(
            item not in self or item.opcode in _PURE or (item.opcode == Op.Load and is_unchanged(item.pointer))
            for item in post_order([value], sources, allow_cycles=True)
        )

    def _counter(self, test: Comparison) -> Counter | None:
        tested = test.left
        for value in tested.references[1:] if tested.opcode in _STEPS else [tested]:
            holder, start, stepped, store = _holder(value), None, None, None
            if value.opcode == Op.Phi and value.block is self.header:
                starts = {item for item, block in value.incoming if block not in self}
                start = starts.pop() if len(starts) == 1 else None
                stepped = next(item for item, block in value.incoming if block is self.back_edge)
            elif value.opcode == Op.Load and value in self:
                stores = [item for item in self._loops.variables.stores_to(holder) or () if item in self]
                if len(stores) == 1 and stores[0].block in self._always_passed:
                    store, stepped, start = stores[0], stores[0].object, self._stored_on_entry(holder)
            if stepped is None or stepped.opcode not in _STEPS or tested not in (value, stepped):
                continue
            old, step = stepped.operand_1, stepped.operand_2
            if stepped.opcode == Op.IAdd and _holder(step) is holder:
                old, step = step, old
            if _holder(old) is holder and old in self and self.is_invariant(step):
                is_after = tested is stepped or (store is not None and self.flow.dominates(store, tested))
                return Counter(holder, start, step, stepped.opcode == Op.ISub, test, is_after)
        return None

    def _stored_on_entry(self, variable: Instruction) -> Instruction | None:
        """Compilers store a counter's first value just before the loop, so the search ends where paths join."""
        sources = self.entries
        while len(sources) == 1:
            for store in reversed(sources[0].instructions(Op.Store)):
                if store.pointer is variable:
                    return store.object
            sources = self.flow.predecessors(sources[0])
        return None


def _holder(value: Instruction) -> Instruction:
    return value.pointer if value.opcode == Op.Load else value
