"""The variables of a function that only hold a value, as unoptimised code has one for each in its source."""

from functools import cached_property

from spvmod.enums import Op
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Function, Instruction

_LOAD, _STORE = Op.Load, Op.Store


class LocalVariables:
    """It sees the function as it is at the first question."""

    def __init__(self, function: Function) -> None:
        self._function = function

    def stores_to(self, pointer: Instruction) -> list[Instruction] | None:
        """None unless it is a local variable that is only loaded and stored whole."""
        return self._stores.get(pointer)

    @cached_property
    def _stores(self) -> dict[Instruction, list[Instruction]]:
        entry = self._function.entry_block
        found: dict[Instruction, list[Instruction]] = {
            x: [] for x in (entry.instructions(Op.Variable) if entry else ())
        }
        for item in editor_of(self._function.module).holding_any(self._function, {x.id for x in found}):
            if item.opcode is _STORE:
                found.pop(item.object, None)
                if (stores := found.get(item.pointer)) is not None:
                    stores.append(item)
            elif item.opcode is not _LOAD and not debug_name(item):
                if item.is_opaque:
                    return {}
                for variable in found.keys() & item.references:
                    del found[variable]
        return found
