"""Recognising debug information, and what becomes of it when an instruction that it refers to is erased or replaced.

A module with debug information has to take the same edits as one without, and stay valid. The debug sets refer to the
program in three ways: they describe a variable or function, they track a value, or they merely spell a line number or
a name with a constant or string, which the program may share.
"""

from collections.abc import Container

from spvmod.enums import Op
from spvmod.grammar.syntax import set_family
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.sections import LINE_MARKERS
from spvmod.ir.values import LITERALS, Constant, ExtendedInstruction, Variable

DEBUG_SETS = frozenset({"NonSemantic.Shader.DebugInfo", "OpenCL.DebugInfo", "DebugInfo"})
_DEBUG_INFO_NONE = 0
# By debug instruction, the operand for the part of the program that it is about.
_SUBJECTS = {
    "DebugGlobalVariable": "variable",
    "DebugFunction": "function",
    "DebugDeclare": "variable",
    "DebugValue": "value",
    "DebugFunctionDefinition": "definition",
}


def is_debug_set(name: str) -> bool:
    """Whether an imported instruction set is one of the debug-information sets, in any version."""
    return set_family(name) in DEBUG_SETS


def debug_name(instruction: Instruction) -> str | None:
    """The name of an instruction of one of the debug-information sets."""
    is_debug = isinstance(instruction, ExtendedInstruction) and instruction.set_family in DEBUG_SETS
    return instruction.extended_name if is_debug else None


def is_debug_information(instruction: Instruction) -> bool:
    """Whether it is an OpLine, an OpNoLine or an instruction of one of the debug-information sets."""
    return instruction._opcode in LINE_MARKERS or debug_name(instruction) is not None


def has_no_effect(instruction: Instruction) -> bool:
    """Whether a driver may ignore it: debug information, and every non-semantic instruction, such as a printf."""
    if isinstance(instruction, ExtendedInstruction):
        return instruction.is_non_semantic or instruction.set_family in DEBUG_SETS
    return instruction._opcode in LINE_MARKERS


def is_literal(item: Instruction) -> bool:
    return isinstance(item, Constant) or item._opcode == Op.String


def _is_about(user: Instruction, item: Instruction) -> bool:
    operand = _SUBJECTS.get(debug_name(user) or "")
    return operand is not None and user.has_operand(operand) and user.get_operand(operand) is item


def goes_with(user: Instruction, item: Instruction) -> bool:
    """Whether a debug instruction has nothing left to say once `item` is erased."""
    if user._opcode == Op.Line:
        return True
    is_tracking = user.function is not None and debug_name(user) in _SUBJECTS
    return is_tracking and (_is_about(user, item) or not is_literal(item))


def can_lose(user: Instruction, item: Instruction, doomed: Container[Instruction]) -> bool:
    """Whether `user` is debug information that can go with `item`, or make do with a `stand_in`."""
    if user._opcode == Op.Source:
        return True
    if user._opcode != Op.Line and (debug_name(user) is None or isinstance(item, Type) or user.is_opaque):
        return False
    if is_literal(item) and not goes_with(user, item):
        return not any(other in doomed for other in item.references)
    return goes_with(user, item) or _is_about(user, item) or (isinstance(item, Variable) and user.function is None)


def stand_in(user: Instruction, item: Instruction) -> Instruction:
    """A copy of a constant or string, or else a DebugInfoNone."""
    module = item._parent.owner.module
    made: Instruction
    if not is_literal(item):
        made = module.insert(Op.ExtInst, user.operands[0], _DEBUG_INFO_NONE, type=user.result_type, before=user)
    elif isinstance(item, Constant) and item.is_specialization and item.result_type.is_int:
        # An array's length: its default, or 0, which debug information uses for a length that it does not know.
        made = module.insert(Op.Constant, item.value if item._opcode in LITERALS else 0, type=item.type, after=item)
    else:
        made = item._parent.owner.insert_words(item._words, after=item)
    return made


def can_follow(user: Instruction, old: Instruction, new: Instruction) -> bool:
    """Whether `user` should use `new` in place of `old`. False only for debug information that would become wrong."""
    if (name := debug_name(user)) is None or (isinstance(old, Type | ExtendedInstruction) and not _is_about(user, old)):
        return True
    if user.function is None and new.function is not None and not isinstance(new, Function):
        return False
    if not _is_about(user, old):  # a line number or flag stays what it is
        return old._opcode != Op.Constant or (new._opcode == Op.Constant and new._words[3:] == old._words[3:])
    if name == "DebugDeclare":
        return isinstance(new, Variable) or new._opcode == Op.FunctionParameter
    return name != "DebugGlobalVariable" or isinstance(new, Variable | Constant)
