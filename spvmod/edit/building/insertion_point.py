"""Where a Builder's next instruction goes, and which values may be used there."""

from collections.abc import Mapping, Sequence
from typing import Any

from spvmod.edit.building.call import Call
from spvmod.errors import EditError
from spvmod.ir.accessors import next_of, parent_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Block, Function, Instruction, Type
from spvmod.module import Module


class InsertionPoint:
    """It is always just before some instruction, so every block keeps its terminator while code is added."""

    is_ended = False  # whether a return, a break or the like was just made
    last_branch: Any = None  # the `if_` that an `else_` here would belong to

    def __init__(self, before: Instruction, origin: Instruction) -> None:
        self.module: Module = before.module
        self.editor = editor_of(self.module)
        self.before = before
        self.origin = origin  # the instruction that the user named, which a probe reports as its site
        self.made: list[Instruction] = []
        self.out_of_scope: set[Instruction] = set()  # made in a branch or loop that has ended

    @property
    def block(self) -> Block:
        return self.before.block  # type: ignore[return-value]

    @property
    def function(self) -> Function:
        return self.before.function  # type: ignore[return-value]

    def move_to(self, before: Instruction) -> None:
        """Continue before another instruction, as is needed after the block has been split."""
        self.before, self.is_ended, self.last_branch = before, False, None

    def require_open(self) -> Instruction:
        """`before`, or an EditError if no code can go there any more."""
        if self.is_ended:
            raise EditError("this block has ended with a return, break or the like, so nothing can follow")
        if next_of(self.before) is None:
            raise EditError(f"the Builder stood before {self.before!r}, which has been erased; make a new one")
        return self.before

    def put(self, opcode: int, type: Type | None, *operands: int) -> Instruction:
        """Add an instruction whose operands are words already. Nothing is checked or declared for it."""
        made: Instruction = self.editor.put(previous_of(self.require_open()), opcode, type, operands)
        self.made.append(made)
        return made

    def check_reach(self, call: Call, used: Sequence[Instruction]) -> None:
        """Catch the common uses of a value where it is not defined. Dominance in general is left to spirv-val."""
        function = self.function
        for item in used:
            if parent_of(item).function not in (None, function) and not isinstance(item, Function):
                call.fail(f"{item!r} belongs to another function")
            if item is self.before:
                call.fail(f"{item!r} comes after this point; use Builder.after to use its result")
            if item in self.out_of_scope:
                call.fail(f"{item!r} was made in a branch or loop that has ended; use branch.value() or a variable")

    def value(self, title: str, name: str, value: Any, type: Type | None = None) -> Instruction:
        """An instruction or a Python number, as a value that can be used here. `title` and `name` are for errors."""
        call = Call(title, self.module.types)
        found = call.coerce(name, value, type)
        self.check_reach(call, [found])
        return found

    def values(self, title: str, named: Mapping[str, Any]) -> tuple[Instruction, ...]:
        """As `value`, for several of any types."""
        call = Call(title, self.module.types)
        found = tuple(map(call.coerce, named, named.values()))
        self.check_reach(call, found)
        return found

    def condition(self, title: str, condition: Any) -> Instruction:
        """As `value`, for a bool."""
        return self.value(title, "condition", condition, self.module.types.get_bool())
