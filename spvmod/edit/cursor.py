"""A point in a function at which code is made."""

from typing import Any

from spvmod.errors import EditError
from spvmod.ir.instruction import Block, Function, Instruction, Type
from spvmod.ir.quick import value_type
from spvmod.ir.values import Constant, ExtendedInstruction
from spvmod.module import Module
from spvmod.types.manager import TypeManager

_VALUES = frozenset({Instruction, Constant, ExtendedInstruction})


class Cursor:
    """The point is always just before some instruction, so every block stays terminated throughout."""

    def __init__(self, point: Instruction, origin: Instruction) -> None:
        module: Any = point._place.owner
        self.module: Module = module
        self.types: TypeManager = module.types
        self._point = point
        self._origin = origin  # the instruction that the user named
        self._is_ended = False
        self._made: list[Instruction] = []
        self._out_of_scope: set[Instruction] = set()  # made in a branch or loop that has ended

    @property
    def block(self) -> Block:
        """The block that code goes into now."""
        block = self._point._place.block
        assert block is not None
        return block

    @property
    def function(self) -> Function:
        function = self._point._place.function
        assert function is not None
        return function

    def _live_point(self) -> Instruction:
        if self._is_ended:
            raise EditError("this block has ended with a return, break or the like, so nothing can follow")
        if self._point._next is None:
            raise EditError(f"the Builder stood before {self._point!r}, which has been erased; make a new one")
        return self._point

    def _type_at_hand(self, item: Any) -> Type | None:
        """The type of a plain value that can be used here, as far as a Builder checks that. None for anything else."""
        if type(item) not in _VALUES or item._next is None or item is self._point or item in self._out_of_scope:
            return None
        there, here = item._place, self._point._place
        if there.function is here.function or (there.function is None and there.owner is here.owner):
            return value_type(item)
        return None

    def _put(self, opcode: int, type: Type | None, *operands: int) -> Instruction:
        """With operands as words, and no checks."""
        point = self._live_point() if self._is_ended or self._point._next is None else self._point
        made: Instruction = self.module._put(point._previous, opcode, type, operands)
        self._made.append(made)
        return made
