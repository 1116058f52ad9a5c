"""Keeping a call in front of every instruction at which an invocation may end."""

from spvmod.analysis.calls import CallGraph
from spvmod.enums import Op
from spvmod.ir.accessors import next_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.walk import post_order
from spvmod.module import Module

# These end an invocation, or its writes to memory, in whichever function they stand. OpReportIntersectionKHR may.
ABANDONING = frozenset(
    {Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation, Op.ReportIntersectionKHR, Op.AbortKHR}
    | {Op.IgnoreIntersectionKHR, Op.TerminateRayKHR, Op.IgnoreIntersectionNV, Op.TerminateRayNV, Op.EmitMeshTasksEXT}
)
_RETURN = Op.Return


def may_abandon(module: Module) -> bool:
    return not ABANDONING.isdisjoint(editor_of(module).opcodes)


def may_stop(instruction: Instruction) -> bool:
    """In a module that `may_abandon`: whether an invocation may end here, or in what this calls."""
    return instruction.opcode in ABANDONING or instruction.opcode == Op.FunctionCall


def stops(module: Module) -> set[Instruction]:
    """The instructions at which an invocation may end, other than returns, and the calls that lead to them."""
    if not may_abandon(module):
        return set()
    graph, found = CallGraph(module), set(module.instructions(*ABANDONING))
    functions = post_order(filter(None, (item.function for item in found)), graph.callers, allow_cycles=True)
    return found | {call for function in functions for call in graph.calls_of(function)}


class Exits:
    """The exits of the entry points that keep tallies, each with the call that writes those out."""

    def __init__(self) -> None:
        self.entry_functions: dict[Function, None] = {}
        self.calls: dict[Instruction, Instruction] = {}  # by exit

    def cover(self, callee: Function) -> None:
        """Have a call just in front of each exit, after whatever has been put there since the last time."""
        module = callee.module
        entries = [function for function in self.entry_functions if not function.is_erased]
        earlier, self.calls = self.calls, {}
        for exit in dict.fromkeys(exit for function in entries for exit in self._exits_of(function)):
            call = earlier.pop(exit, None)
            if call is None or call.is_erased:
                call = editor_of(module).put(previous_of(exit), Op.FunctionCall, callee.result_type, (callee.id,))
            elif next_of(call) is not exit:
                module.move(call, before=exit)
            self.calls[exit] = call

    @staticmethod
    def _exits_of(entry_function: Function) -> list[Instruction]:
        module = entry_function.module
        reached = CallGraph(module).reachable(entry_function) if may_abandon(module) else ()
        abandoning = [item for function in reached for item in function.instructions(*ABANDONING)]
        ends = [block.terminator for block in entry_function.blocks]
        return [*(item for item in ends if item and item.opcode is _RETURN), *abandoning]
