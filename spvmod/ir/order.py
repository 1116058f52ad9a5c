"""Putting global declarations back in order after an edit made one refer to a later one."""

from spvmod.enums import Op
from spvmod.ir.decorations import WITH_IDS
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.instruction_list import InstructionList
from spvmod.ir.sections import Section
from spvmod.ir.values import ExtendedInstruction
from spvmod.ir.walk import post_order


def settle(editor: InstructionList) -> None:
    """Move each global's dependencies up to just before it. Whatever is in order stays where it is."""
    declarations = editor.run(Section.GLOBALS, Section.GLOBALS)
    forward: dict[Instruction, Instruction] = {
        item.pointer_type: item for item in declarations if item._opcode == Op.TypeForwardPointer
    }
    # The operands of an id decoration have to be declared before its target.
    decorated: dict[Instruction, list[Instruction]] = {}
    for decoration in editor.scan(*WITH_IDS):
        target, *operands = decoration.references
        decorated.setdefault(target, []).extend(operands)

    def dependencies(item: Instruction) -> list[Instruction]:
        if item._opcode == Op.TypeForwardPointer:
            return []
        if item._opcode == Op.ExtInstWithForwardRefsKHR:
            return [item.result_type]
        found = [*item.references, *decorated.get(item, ())]
        if (
            isinstance(item, ExtendedInstruction)
            and not item.is_non_semantic
            and item.extended_name == "DebugTypeComposite"
        ):
            members = set(item.get_operand("members"))  # they may come later, and name it as their parent
            found = [other for other in found if other not in members]
        if isinstance(item, Type):
            found = [forward.get(other, other) for other in (*found, item) if other is not item or other in forward]
        return [other for other in found if other._parent is item._parent]

    previous = editor.starts[Section.GLOBALS]
    for item in [*post_order(declarations, dependencies, allow_cycles=True), editor.starts[Section.FUNCTIONS]]:
        previous._next, item._previous = item, previous
        previous = item
