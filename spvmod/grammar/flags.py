"""The flags of a mask operand as operands of their own: `sample.bias`, `load.aligned`, `store.volatile`.

A flag reads as its parameter, a tuple if it has several, or None if it is clear. One without parameters is a bool.
"""

import re
from functools import cache
from typing import Any, NamedTuple

from spvmod.enums import Op
from spvmod.errors import OperandError
from spvmod.grammar.syntax import enumerant_rows, enumerants_of, is_mask, syntax_of

# Setting an image operand clears the others of its group.
_LEVELS = ("bias", "lod", "grad")
_OFFSETS = ("const_offset", "offset", "const_offsets", "offsets")

Mask = tuple[Any, ...]
"""The bits, followed by the parameters of each flag from the lowest."""


class Flag(NamedTuple):
    operand: str
    """The name of the mask."""
    kind: str
    bit: int
    parameter_count: int


def flag_name(enumerant: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", enumerant).lower()


@cache
def flags_of(opcode: int) -> dict[str, Flag]:
    """By name. Of two masks of one kind, as OpCopyMemory has, these are the first one's."""
    operands, found = syntax_of(opcode).operands, dict[str, Flag]()
    for kind, operand, _ in operands:
        for bit in enumerant_rows(kind) if is_mask(kind) else ():
            for enumerant in enumerants_of(kind, bit) or ():
                found.setdefault(flag_name(enumerant.name), Flag(operand, kind, bit, len(enumerant.parameters)))
    return {name: flag for name, flag in found.items() if all(name != operand.name for operand in operands)}


def _span(flag: Flag, mask: Mask) -> slice:
    """Where a flag's parameters are in a mask, or would go."""
    lower = enumerants_of(flag.kind, int(mask[0]) & (flag.bit - 1))
    if lower is None:
        raise OperandError(f"`{flag.operand}` has a flag that is newer than the grammar")
    start = 1 + sum(len(enumerant.parameters) for enumerant in lower)
    return slice(start, start + (flag.parameter_count if mask[0] & flag.bit else 0))


def read(flag: Flag, mask: Mask) -> Any:
    if not flag.parameter_count:
        return bool(mask[0] & flag.bit)
    found = mask[_span(flag, mask)]
    return found[0] if len(found) == 1 else found or None


def changed(opcode: int, name: str, mask: Mask, value: Any) -> Mask:
    """The mask with one flag set to a value, or cleared by None or False."""
    flags = flags_of(opcode)
    flag, is_set = flags[name], value is not None and value is not False
    parameters = tuple(value) if isinstance(value, tuple | list) else () if isinstance(value, bool | None) else (value,)
    if is_set and len(parameters) != flag.parameter_count:
        wanted = ("True or False", "one value or None")[flag.parameter_count] if flag.parameter_count < 2 else "a pair"
        raise OperandError(f"`{name}` takes {wanted}, not {value!r}")
    if is_set and name == "bias" and mask[0] & (flags["lod"].bit | flags["grad"].bit):
        raise OperandError("`bias` is for an implicit level of detail; add it to `lod`, or scale `grad` by its exp2")
    for group in (_LEVELS, _OFFSETS) if is_set and flag.kind == "ImageOperands" else ():
        for other in group if name in group else ():
            mask = _with(flags[other], mask, None)
    return _with(flag, mask, parameters if is_set else None)


def _with(flag: Flag, mask: Mask, parameters: tuple[Any, ...] | None) -> Mask:
    result = [int(mask[0]) & ~flag.bit | (0 if parameters is None else flag.bit), *mask[1:]]
    result[_span(flag, mask)] = parameters or ()
    return tuple(result)


def suited_opcode(opcode: int, mask: Mask) -> int:
    """Sampling is ExplicitLod exactly if it has a `lod` or a `grad`. Any other opcode stays as it is."""
    found = re.fullmatch("(Image.*)(?:Im|Ex)plicitLod", syntax_of(opcode).name)
    if found is None:
        return opcode
    is_explicit = any(mask[0] & flags_of(opcode)[name].bit for name in ("lod", "grad"))
    return Op[f"{found[1]}{'Ex' if is_explicit else 'Im'}plicitLod"]
