"""The operands that analyses read most, as functions: CPython calls one several times as fast as a property.

Each falls back on the operand's name for anything unusual, so a fault gets the same error either way.
"""

from collections.abc import Container
from typing import Any

from spvmod.enums import Op
from spvmod.ir.chain import Chain
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import IntType

_CONSTANT = 4 << 16 | Op.Constant
_BINARY_SPEC_OP = 6 << 16 | Op.SpecConstantOp
_BARE_VARIABLE = 4 << 16 | Op.Variable
_EXTRACT = Op.CompositeExtract


def pointer_of(item: Instruction) -> Instruction:
    """The pointer of an OpLoad, or the base of a typed access chain."""
    try:
        return item._place.definitions[item._words[3]]
    except KeyError:
        return item.operands[0]  # type: ignore[no-any-return]


def store_operands(store: Instruction) -> tuple[Instruction, Instruction]:
    """The pointer and the object."""
    words, definitions = store._words, store._place.definitions
    try:
        return definitions[words[1]], definitions[words[2]]
    except KeyError:
        return store.pointer, store.object


def chain_operands(chain: Instruction) -> tuple[Instruction, ...]:
    """The base of an OpAccessChain or OpInBoundsAccessChain, then its indexes."""
    words, definitions = chain._words, chain._place.definitions
    try:
        if len(words) == 5:
            return definitions[words[3]], definitions[words[4]]
        if len(words) == 6:
            return definitions[words[3]], definitions[words[4]], definitions[words[5]]
        return tuple(map(definitions.__getitem__, words[3:]))
    except KeyError:
        return chain.base, *chain.indexes


def plain_integer(item: Instruction) -> int | None:
    """The bits of an OpConstant of a 32-bit integer type. None for any other instruction."""
    words = item._words
    if words[0] == _CONSTANT:
        type: Any = item._place.definitions.get(words[1])
        if type.__class__ is IntType and type._words[2] == 32:
            return words[3]
    return None


def embedded_operation(item: Instruction) -> tuple[int, Any, Any] | None:
    """The opcode that an OpSpecConstantOp of a 32-bit integer type embeds, if two words follow it.

    With it come the instructions that those words refer to as ids, or None.
    """
    words, definitions = item._words, item._place.definitions
    if words[0] == _BINARY_SPEC_OP:
        type: Any = definitions.get(words[1])
        if type.__class__ is IntType and type._words[2] == 32:
            return words[3], definitions.get(words[4]), definitions.get(words[5])
    return None


def gives_pointer(item: Instruction) -> bool:
    """Whether the result type, which the opcode must have, is a pointer."""
    type = item._place.definitions.get(item._words[1])
    return (type if isinstance(type, Type) else item.result_type).is_pointer


def is_bare_local(item: Instruction) -> bool:
    """Whether it is an OpVariable in a function, with no initializer."""
    return item._words[0] == _BARE_VARIABLE and item._place.function is not None


def declarations_among(module: Chain, opcodes: Container[int]) -> list[Instruction]:
    """The instructions with some opcodes in the section of types, constants and global variables."""
    found, item, end = [], module._starts[Section.GLOBALS], module._starts[Section.GLOBALS + 1]
    while (item := item._next) is not end:
        if item.opcode in opcodes:
            found.append(item)
    return found


def embedded_extraction(item: Instruction) -> tuple[Instruction | None, int] | None:
    """The composite and the index, for an OpSpecConstantOp that embeds an OpCompositeExtract with one index."""
    words = item._words
    if words[0] == _BINARY_SPEC_OP and words[3] == _EXTRACT:
        return item._place.definitions.get(words[4]), words[5]
    return None
