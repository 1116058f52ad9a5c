"""Keeping the scopes in a module's debug information true when a function is cloned or inlined."""

from collections.abc import Sequence
from typing import Any

from spvmod.analysis.debug_markers import Markers
from spvmod.edit.cloning import Cloner
from spvmod.edit.debug.values import add_debug
from spvmod.enums import Op
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.walk import post_order

# What belongs to a scope, and the operands that lead to that scope.
_IN_SCOPE = {
    "DebugLexicalBlock": ("parent",),
    "DebugLexicalBlockDiscriminator": ("parent",),
    "DebugLocalVariable": ("parent",),
    "DebugInlinedAt": ("scope", "inlined"),
    "DebugInlinedVariable": ("variable", "inlined"),
}


def copy_scopes(function: Function, cloner: Cloner) -> list[Instruction]:
    """Copy a function's DebugFunction and all that lies in its scope, for the cloner to use in place of the originals.

    Returns the copies that name the function itself, as those of OpenCL.DebugInfo do.
    """
    naming = [user for user in function.uses if debug_name(user) == "DebugFunction"]
    definitions = [user for user in function.uses if debug_name(user) == "DebugFunctionDefinition"]

    def contents(scope: Instruction) -> list[Instruction]:
        operands = {user: _IN_SCOPE.get(debug_name(user) or "", ()) for user in scope.uses}
        return [user for user, names in operands.items() if any(user.get_operand(name) is scope for name in names)]

    roots = [*naming, *(item.get_operand("function") for item in definitions)]
    for item in reversed(list(post_order(roots, contents, allow_cycles=True))):
        cloner.copies[item] = function.module.insert_copy(item, cloner.copies)
    return [cloner.copies[item] for item in naming]


def mark_inlined(code: Sequence[Instruction], call_site: Markers) -> None:
    """Make the scopes in a copy of a function's code say where that was called."""
    caller, line = call_site.scope, call_site.debug_line
    sites: dict[Any, Instruction] = {}  # by the DebugInlinedAt that a scope had before, if any
    for item in code:
        name = debug_name(item)
        if name == "DebugFunctionDefinition":
            item.erase()
        elif name == "DebugScope" and caller is not None:
            if not sites:
                number = line.get_operand("line_start") if line else call_site.line.line if call_site.line else 0
                sites[None] = add_debug(caller, "DebugInlinedAt", number, *caller.arguments[:2])
            # If the callee holds inlined code itself, the new call goes at the outer end of each chain of calls.
            outer = item.get_operand("inlined_at")
            for site in post_order([outer], lambda inner: [inner.get_operand("inlined")], done=sites):
                sites[site] = item.module.insert(
                    Op.ExtInst, *site.operands[:4], sites[site.get_operand("inlined")], type=site.result_type
                )
            item.set_operand("inlined_at", sites[outer])
