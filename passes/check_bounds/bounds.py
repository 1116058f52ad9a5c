"""One thing that can be wrong with a pointer or handle, how it is named, and how several make one finding."""

from collections.abc import Hashable, Sequence

import attrs

from spvmod import Builder, Check, Instruction, Op, Variable, trace_pointer
from spvmod.analysis.memory.pointers import Step
from spvmod.edit.words import excused

DESCRIPTOR, UNWRITTEN, BUFFER, ARRAY = "descriptor-index", "unwritten-descriptor", "buffer-bounds", "array-bounds"
TEXEL, ADDRESS, MISALIGNED = "texel-bounds", "device-address", "misaligned-address"
# Behind a wrong descriptor there is no buffer, or another one, so its length says nothing.
_EXCUSES = {UNWRITTEN: (DESCRIPTOR,), BUFFER: (DESCRIPTOR, UNWRITTEN)}


class UncheckableError(Exception):
    """Its text is the reason, for a note."""


@attrs.define(eq=False)
class Bound:
    check: Check
    clamp: tuple[Step, Instruction] | None = None
    """An index, and the bool before its chain without which it can be set to 0."""
    has_element: bool = False
    """Whether element 0 is then safe to read."""
    is_further: bool = False
    """Whether the check means something only where all those before it hold."""
    is_substituted: bool = False
    """Whether a written descriptor takes the place of one that is not, if its array has any."""
    element: Hashable = None
    """Equal for accesses to parts of one element of a runtime array, which are reported together."""


def combined(item: Instruction, bounds: Sequence[Bound]) -> list[Check]:
    """The checks of one access, each made to hold where an earlier one of another kind explains its failure."""
    checks = []
    for at, bound in enumerate(bounds):
        check = bound.check
        excuses = [
            earlier.check.condition
            for earlier in bounds[:at]
            if earlier.check.kind != check.kind
            and (bound.is_further or earlier.check.kind in _EXCUSES.get(check.kind, ()))
        ]
        if excuses:
            check = check._replace(condition=excused(Builder.before(item), check.condition, excuses))
        checks.append(check)
    return checks


def describe(root: Instruction, steps: Sequence[Step]) -> str:
    """What some steps select, as source code would say it: `lights.items[].color`."""
    text = root.name or ""
    if not text and root.opcode == Op.Load:  # a device pointer is known by where it was loaded from
        source = trace_pointer(root.pointer)
        text = describe(source.root, source.steps) if source.root.opcode != Op.Load else ""
    if not text and steps and (block := steps[0].container).is_struct:
        text = "" if isinstance(root, Variable) and block.member_name(0) else block.name or ""
    for step in steps:
        if not step.container.is_struct:
            text += "[]"
        elif name := step.container.member_name(step.value.bits):
            text += f".{name}" if text else name
    if text and not text.startswith("["):
        return text
    slot = root.slot if isinstance(root, Variable) else None
    return ("binding {}.{}".format(*slot) if slot else f"%{root.id}") + text
