"""What a pass is, and what it can report."""

from collections.abc import Callable, Iterator
from typing import Any

import attrs

from spvmod.errors import EditError, UsageError
from spvmod.ir.contents import ModuleContents, editor_of
from spvmod.ir.instruction import Instruction
from spvmod.text import plain


@attrs.frozen
class Note:
    """Something that a pass left undone or undecided, with the reason. A pass returns or yields its notes."""

    message: str
    instruction: Instruction | None = None
    is_incomplete: bool = attrs.field(default=False, kw_only=True)
    """Whether work that was asked for is missing, which fails a checked run. Other notes fail only a strict one."""

    def __str__(self) -> str:
        return plain(self.message)


def name_of(step: Callable[..., object]) -> str:
    step = getattr(step, "func", step)  # a functools.partial
    return str(getattr(step, "__name__", type(step).__name__))


def is_pure(step: Callable[..., object]) -> bool:
    """Whether the pass's result follows from its options, the module and its target alone, and so may be cached.

    The stock passes are pure. Any other says so with an attribute: `is_pure = True`.
    """
    step = getattr(step, "func", step)
    return bool(getattr(step, "is_pure", type(step).__module__.startswith("spvmod.passes.")))


def run_pass(step: Callable[[Any], object], module: Any) -> list[Note]:
    if isinstance(step, type):
        raise UsageError(f"{step.__name__} is a class; give an instance of it, as in {step.__name__}()")
    if not callable(step):
        raise UsageError(f"a pass is a callable that takes a module, and {step!r} is not")
    editor_of(module).settle()  # as validating would, so that a pass does the same with and without that
    result = step(module)
    if isinstance(result, ModuleContents) and result is not module:
        raise EditError(f"the pass {name_of(step)} returned another Module; a pass must edit its module in place")
    items = [result] if isinstance(result, Note) else result if isinstance(result, list | tuple | Iterator) else ()
    return [item for item in items if isinstance(item, Note)]
