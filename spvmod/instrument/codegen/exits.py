"""Keeping a call in front of every instruction at which an invocation may end."""

from collections.abc import Callable, Iterable

from spvmod.analysis.calls import CallGraph
from spvmod.enums import Op
from spvmod.ir.accessors import next_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.module import Module

# These end an invocation, or its writes to memory, in whichever function they stand. OpReportIntersectionKHR may.
ABANDONING = frozenset(
    {Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation, Op.ReportIntersectionKHR, Op.AbortKHR}
    | {Op.IgnoreIntersectionKHR, Op.TerminateRayKHR, Op.IgnoreIntersectionNV, Op.TerminateRayNV, Op.EmitMeshTasksEXT}
)
EXITS = ABANDONING | {Op.Return}
_RETURN = Op.Return


def may_abandon(module: Module) -> bool:
    return not ABANDONING.isdisjoint(editor_of(module).opcodes)


def may_stop(instruction: Instruction) -> bool:
    """In a module that `may_abandon`: whether an invocation may end here, or in what this calls."""
    return instruction.opcode in ABANDONING or instruction.opcode == Op.FunctionCall


class Exits:
    """The exits of the entry points that keep tallies, each with the call that writes those out."""

    def __init__(self) -> None:
        self.entry_functions: dict[Function, None] = {}
        self.calls: dict[Function, dict[Instruction, Instruction]] = {}  # by function and exit

    def cover(self, entry_function: Function, callee_for: Callable[[Instruction], Function]) -> None:
        """Put a call in front of each exit of an entry point that lacks one."""
        self.entry_functions[entry_function] = None
        editor = editor_of(entry_function.module)
        for exit in self._exits_of(entry_function):
            calls = self.calls.setdefault(exit.function, {})  # type: ignore[arg-type]
            if exit not in calls or calls[exit].is_erased:
                callee = callee_for(exit)
                calls[exit] = editor.put(previous_of(exit), Op.FunctionCall, callee.result_type, (callee.id,))

    def keep_last(self, functions: Iterable[Function]) -> None:
        """Move the calls past whatever has been put between them and their exits."""
        for function in functions:
            for exit, call in list(self.calls.get(function, {}).items()):
                if exit.is_erased or call.is_erased:
                    del self.calls[function][exit]
                    # A call with an ordinary instruction after it would count everything twice.
                    function.module.erase(*([] if call.is_erased else [call]))
                elif next_of(call) is not exit:
                    function.module.move(call, before=exit)

    @staticmethod
    def _exits_of(entry_function: Function) -> list[Instruction]:
        module = entry_function.module
        reached = CallGraph(module).reachable(entry_function) if may_abandon(module) else ()
        abandoning = [item for function in reached for item in function.instructions(*ABANDONING)]
        ends = [block.terminator for block in entry_function.blocks]
        return [*(item for item in ends if item and item.opcode is _RETURN), *abandoning]
