"""Which line and scope markers are in force at an instruction. Each lasts until the next, or the end of its block."""

from typing import NamedTuple

from spvmod.enums import Op
from spvmod.ir.accessors import next_of, parent_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name, is_debug_set
from spvmod.ir.instruction import Instruction
from spvmod.module import Module


class Markers(NamedTuple):
    line: Instruction | None = None  # OpLine
    debug_line: Instruction | None = None
    scope: Instruction | None = None


NO_MARKERS = Markers()
# By instruction name: the field of Markers that it affects, and whether it sets that field or clears it.
_EFFECTS = {
    "Line": ("line", True),
    "NoLine": ("line", False),
    "DebugLine": ("debug_line", True),
    "DebugNoLine": ("debug_line", False),
    "DebugScope": ("scope", True),
    "DebugNoScope": ("scope", False),
}
_CANDIDATES = frozenset({Op.Line, Op.NoLine, Op.ExtInst})


def _effect(instruction: Instruction) -> tuple[str, bool] | None:
    if instruction.opcode not in _CANDIDATES:
        return None
    return _EFFECTS.get(debug_name(instruction) or instruction.opcode.name)


def is_marker(instruction: Instruction) -> bool:
    return _effect(instruction) is not None


def _after(markers: Markers, instruction: Instruction) -> Markers:
    effect = _effect(instruction)
    return markers._replace(**{effect[0]: instruction if effect[1] else None}) if effect else markers


class MarkerIndex:
    """A query walks back to the last instruction with a known answer and remembers all it passed, so time is linear."""

    def __init__(self, module: Module) -> None:
        self._known: dict[Instruction, Markers] = {}
        self._module = module
        imports = (item.get_operand("name") for item in editor_of(module).scan(Op.ExtInstImport))
        self.any = Op.Line in editor_of(module).opcodes or any(map(is_debug_set, imports))
        self.is_repeating = False  # set while a split repeats the markers in force, which changes no answer

    def watches(self, opcode: Op) -> bool:
        return self.any or opcode in _CANDIDATES

    def added(self, instruction: Instruction) -> None:
        if instruction.opcode in _CANDIDATES and is_marker(instruction):
            if not self.any:
                self.any = True
                editor_of(self._module).watchers.clear()
            self._forget(instruction)
        elif instruction is instruction.block:
            self._forget(instruction)

    def removed(self, instruction: Instruction) -> None:
        if instruction.opcode in _CANDIDATES and is_marker(instruction):
            self._known.clear()  # blocks that were split off since may still refer to this marker
        self._known.pop(instruction, None)

    def _forget(self, changed: Instruction) -> None:
        if not self.is_repeating and self._known:
            item: Instruction | None = changed
            while item is not None and parent_of(item) is parent_of(changed):
                self._known.pop(item, None)
                item = next_of(item)

    def at(self, instruction: Instruction) -> Markers:
        """The markers in force at an instruction, which count the instruction itself if it is one."""
        if not self.any:
            return NO_MARKERS
        known, unknown = self._known, []
        item = instruction
        while item not in known and parent_of(item) is parent_of(instruction) and previous_of(item):
            unknown.append(item)
            item = previous_of(item)
        markers = known[item] if parent_of(item) is parent_of(instruction) and item in known else NO_MARKERS
        for item in reversed(unknown):
            known[item] = markers = _after(markers, item)
        return markers
