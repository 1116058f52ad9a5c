"""What other packages may read of an instruction beyond its public attributes.

They are functions so that they stay out of the public attributes of Instruction.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from spvmod.binary import Words
from spvmod.grammar import named
from spvmod.ir.instruction import Instruction, Parent

raw_words: Callable[[Instruction], Words] = attrgetter("_words")
"""The instruction as it is encoded, from its first word."""
id_of: Callable[[Instruction], int] = attrgetter("_id")
"""For `map`."""
parent_of: Callable[[Instruction], Parent] = attrgetter("_parent")
next_of: Callable[[Instruction], Any] = attrgetter("_next")
"""The next in the module, across blocks and sections. It may be the empty marker of a section; None once erased."""
previous_of: Callable[[Instruction], Instruction] = attrgetter("_previous")


def string_bytes(instruction: Instruction, name: str) -> bytes:
    """A string operand, not decoded."""
    return instruction._decoded(named.raw_string, name)  # type: ignore[no-any-return]
