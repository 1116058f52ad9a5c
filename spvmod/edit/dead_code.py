"""Erasing code whose results nothing needs."""

from functools import cache

from spvmod.analysis.memory.operands import memory_operands_of
from spvmod.analysis.memory.pointers import CHAINS, trace_pointer, uses_below
from spvmod.edit.accesses import is_qualified
from spvmod.enums import Decoration, Op
from spvmod.errors import OperandError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.debug_info import is_debug_information
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import ExtendedInstruction, Variable
from spvmod.ir.walk import post_order
from spvmod.module import Module

_PURE_CLASSES = ("Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite", "Derivative", "Image")
_PURE = CHAINS | {Op.Phi, Op.Undef, Op.Variable, Op.ArrayLength, Op.UntypedArrayLengthKHR, Op.ImageTexelPointer}


def erase_dead(*places: Module | Function | Instruction) -> None:
    """Erase code that has no effect and whose result nothing needs, and local variables that are only written.

    A module or a function is searched whole. For an instruction, only it and what it is computed from may go. Calls,
    volatile reads, control flow and global declarations always stay.
    """
    starts: list[Instruction] = []
    for place in places:
        if not isinstance(place, Module | Instruction):
            raise OperandError(f"erase_dead takes modules, functions and instructions, not {place!r}")
        starts += place.instructions() if isinstance(place, Module | Function) else [place]
    candidates = dict.fromkeys(post_order(filter(_may_go, starts), _needs, allow_cycles=True))
    needed = [item for item in candidates if not all(x in candidates or is_debug_information(x) for x in item.uses)]
    live = set(post_order(needed, _needs, allow_cycles=True))
    dead = [item for item in candidates if item not in live]
    for module in {item.module: None for item in dead}:
        module.erase(*(item for item in dead if item.module is module))


def _needs(item: Instruction) -> list[Instruction]:
    """What has to stay if `item` does, and might go otherwise."""
    found = list(item.references)
    if isinstance(item, Variable):
        found += [user for _, user in uses_below(item) if user.opcode == Op.Store]
    return list(filter(_may_go, found))


def _may_go(item: Instruction) -> bool:
    if item.block is None or item.is_erased or item.is_opaque:
        return False
    if item.opcode == Op.Store:
        root = trace_pointer(item.pointer).root
        return isinstance(root, Variable) and root.block is not None and not item.volatile
    if item.opcode == Op.Load:
        return not (item.volatile or item.make_pointer_visible or is_qualified(item.pointer, Decoration.Volatile))
    if isinstance(item, ExtendedInstruction):
        return item.set_family == "GLSL.std" and not memory_operands_of(item)
    if item.opcode in (Op.ImageRead, Op.ImageSparseRead):
        return not (item.volatile_texel or item.make_texel_visible) and _may_go(item.image)
    return _is_pure(item.opcode)


@cache
def _is_pure(opcode: Op) -> bool:
    return opcode in _PURE or (syntax_of(opcode).category in _PURE_CLASSES and syntax_of(opcode).has_result)
