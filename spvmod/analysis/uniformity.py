"""Which values may differ between the invocations of a workgroup or draw, and which blocks only some of them may reach.

The answer errs towards "may differ". A value is uniform if an ordinary operation makes it from uniform operands in a
block that all invocations reach together. A block is reached together unless it depends on a branch that may differ.
A variable of an invocation's own is uniform if all that is ever stored in it is.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.control_flow import ControlFlow, immediate_dominators
from spvmod.analysis.dataflow import Equation, Solver
from spvmod.analysis.loops import Loops
from spvmod.analysis.memory.query import MemoryAnalysis
from spvmod.enums import BuiltIn, Op, StorageClass
from spvmod.ir.instruction import Block, Function, Instruction
from spvmod.ir.values import ExtendedInstruction, Variable
from spvmod.module import Module

_UNIFORM_BUILTINS = {BuiltIn.WorkgroupId, BuiltIn.NumWorkgroups, BuiltIn.WorkgroupSize, BuiltIn.NumSubgroups}
_OWN = {StorageClass.Function, StorageClass.Private}
_BOUND = {StorageClass.PushConstant, StorageClass.UniformConstant, StorageClass.Uniform, StorageClass.StorageBuffer}
# What these do depends on nothing but their operands. The ranges are composites, conversions, arithmetic and bits.
_ORDINARY = {
    *(item for item in Op if Op.VectorExtractDynamic <= item <= Op.Transpose or Op.ConvertFToU <= item <= Op.BitCount),
    *(Op.AccessChain, Op.InBoundsAccessChain, Op.ArrayLength, Op.CopyLogical, Op.Undef, Op.Store, Op.ReturnValue),
    *(Op.ImageQuerySize, Op.ImageQuerySizeLod, Op.ImageQueryLevels, Op.Image, Op.SampledImage),
    *(Op.Branch, Op.BranchConditional, Op.Switch),
}


@attrs.frozen
class _Contents:
    """What a variable holds, as opposed to the pointer to it."""

    variable: Variable


# A value; a block, for who reaches it; a terminator, for where they go; or a function, for its result.
_Node = Instruction | _Contents


class Uniformity:
    """Ask all questions before you edit the module."""

    def __init__(self, module: Module) -> None:
        self._memory, self._calls = MemoryAnalysis(module), CallGraph(module)
        self._differs: Solver[_Node, bool] = Solver(self._equation, start=False)
        self._deciders = cache(_deciders)

    def may_differ(self, value: Instruction) -> bool:
        return self._differs[value]

    def may_diverge(self, item: Instruction) -> bool:
        """Whether some invocations may run an instruction or a block without the others."""
        return item.block is not None and self._differs[item.block]

    def _equation(self, node: _Node) -> Equation[_Node, bool]:
        causes = self._causes_in(node.variable) if isinstance(node, _Contents) else self._causes(node)
        if causes is None:
            return True
        for cause in causes:
            if (yield cause):
                return True
        return False

    def _causes(self, item: Instruction) -> Iterable[_Node] | None:
        """The nodes that make it differ if any of them does. None if it may differ by itself."""
        if isinstance(item, Function):
            return item.instructions(Op.ReturnValue)
        function, block = item.function, item.block
        if function is None or isinstance(item, Variable):
            return ()
        if block is None or item is function.entry_block:
            calls = self._calls.calls_of(function)
            if any(call.opcode != Op.FunctionCall for call in calls):
                return None
            at = None if block else function.parameters.index(item)
            return [call.block or call if at is None else call.arguments[at] for call in calls]
        if isinstance(item, Block):
            return self._deciders(function).get(item, ())
        if item.opcode == Op.Phi:
            return [cause for value, source in item.incoming for cause in (source.terminator or source, value)]
        if item.opcode == Op.FunctionCall:
            return block, item.callee
        if item.opcode == Op.Load:
            variables, has_unknown = self._memory.origin_of(item.pointer)
            return None if has_unknown else [block, item.pointer, *map(_Contents, variables)]
        if isinstance(item, ExtendedInstruction):
            is_ordinary = item.set_family == "GLSL.std" and not item.extended_name.startswith("Interpolate")
        else:
            is_ordinary = item.opcode in _ORDINARY
        return [block, *(x for x in item.references if not isinstance(x, Block))] if is_ordinary else None

    def _causes_in(self, variable: Variable) -> Iterable[_Node] | None:
        if variable.storage_class not in _OWN | _BOUND:
            return () if variable.builtin in _UNIFORM_BUILTINS else None
        writes = [x.instruction for x in self._memory.accesses_to(variable) if x.kind in ("write", "atomic")]
        is_followed = variable.storage_class in _OWN and all(item.opcode == Op.Store for item in writes)
        return writes if is_followed or not writes else None


def _deciders(function: Function) -> dict[Block, list[Instruction]]:
    """For each block, the branches that decide whether it runs, and the blocks that it runs together with."""
    flow, loops = ControlFlow(function), Loops(function)
    blocks = flow.reverse_post_order()
    exits = [x for x in blocks if not flow.successors(x) and x.terminator and x.terminator.opcode != Op.Unreachable]
    # Post-dominators: the first block that all paths from a block pass. None stands for leaving the function.
    meeting: dict[Block | None, Block | None] = immediate_dominators(
        None, lambda block: exits if block is None else flow.predecessors(block)
    )
    found: dict[Block, list[Instruction]] = defaultdict(list)
    for block in blocks:
        # A block that leads out of a loop still runs in one of its iterations, and invocations may differ in which.
        loop = next((loop for loop in loops.around(block) if loop.header is not block), None)
        found[block].append(loop.header if loop else blocks[0])
        for successor in flow.successors(block):
            if successor not in meeting:  # it never leaves the function
                found[successor].append(block.terminator or block)
            decided: Block | None = successor
            while decided in meeting and decided is not None and decided is not meeting.get(block):
                found[decided].append(block.terminator or block)
                decided = meeting[decided]
    return found
