"""The index from an id to the instructions that use it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from spvmod.enums import Op
from spvmod.grammar.operands import id_positions
from spvmod.ir.collector import paused_collector
from spvmod.ir.instruction import Instruction
from spvmod.ir.instruction_list import every_opcode
from spvmod.ir.sections import Section

# Being named or decorated is not a use. By opcode: which of the id operands are uses, if not all.
_NONE = slice(0)
_USED: dict[int, slice] = {
    **dict.fromkeys((Op.Name, Op.MemberName, Op.Decorate, Op.MemberDecorate), _NONE),
    **dict.fromkeys((Op.DecorateString, Op.MemberDecorateString), _NONE),
    **dict.fromkeys((Op.DecorateId, Op.MemberDecorateIdEXT), slice(1, None)),
    **dict.fromkeys((Op.GroupDecorate, Op.GroupMemberDecorate), slice(1)),
}


def used_positions(instruction: Instruction) -> tuple[Sequence[int], int]:
    """The indexes of the words that are uses, and where opaque words start, or 0."""
    if (used := _USED.get(instruction._opcode)) is _NONE:
        return (), 0
    positions, opaque = instruction._decoded(id_positions)
    return positions[used] if used else positions, opaque


class Uses:
    """Any opaque word counts as a use of the id that it equals, since it may be one."""

    watches = every_opcode

    def __init__(self, module: Any) -> None:
        self.users: dict[int, dict[Instruction, None]] = defaultdict(dict)
        with paused_collector():
            for instruction in module._editor.run(1, len(Section)):
                self.added(instruction)

    def added(self, instruction: Instruction) -> None:
        words, (positions, opaque) = instruction._words, used_positions(instruction)
        for at in (*positions, *range(opaque, len(words))) if opaque else positions:
            self.users[words[at]][instruction] = None

    def removed(self, instruction: Instruction) -> None:
        for word in instruction._words[1:]:
            if word in self.users:
                self.users[word].pop(instruction, None)
