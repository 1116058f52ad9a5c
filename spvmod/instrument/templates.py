"""Routines that are built once in a process, and then copied into each module that needs them.

So they can be written with the Builder and all its checks, and no module pays for those.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, Protocol

from spvmod.binary import Words
from spvmod.edit.builder import Builder
from spvmod.enums import MemoryModel, Op
from spvmod.grammar import operands as codec
from spvmod.grammar.syntax import syntax_of
from spvmod.instrument.declarations import invocation_variable, record_buffer
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Variable
from spvmod.ir.walk import post_order
from spvmod.module import Module


class Routine(NamedTuple):
    """Everything that decides a routine's code."""

    name: str
    parameters: str
    """A letter for each: w for a word, b for a bool."""
    build: Callable[..., None]
    """Takes a Builder, the Variables and then `arguments`."""
    arguments: tuple[Any, ...] = ()
    gives_bool: bool = False


class Variables(Protocol):
    @property
    def variable(self) -> Variable: ...
    @property
    def invocation(self) -> Variable: ...


class _Scratch(NamedTuple):
    variable: Variable
    invocation: Variable


class _Step(NamedTuple):
    opcode: Op
    type: int
    operands: Words
    ids: tuple[int, ...]
    """Which of the operands are ids."""


class _Template(NamedTuple):
    scratch: _Scratch
    declarations: list[Instruction]
    """The types, constants and variables that it refers to, each after its own."""
    function: Function
    results: list[int]
    steps: list[_Step]


def _step(item: Instruction) -> _Step:
    words = item._words
    first = syntax_of(item.opcode).first
    ids = tuple(at - first for at in codec.id_positions(words, item._place.definitions)[0] if at >= first)
    return _Step(item.opcode, item.type.id if item.type else 0, words[first:], ids)


@lru_cache(maxsize=64)
def _template(routine: Routine, is_old: bool, is_vulkan: bool) -> _Template:
    module = Module((1, 0) if is_old else (1, 3), memory_model=MemoryModel.Vulkan if is_vulkan else None)
    types, scratch = module.types, _Scratch(record_buffer(module, (0, 0)), invocation_variable(module))
    parameters = [types.get_bool() if letter == "b" else types.get_int(32) for letter in routine.parameters]
    with Builder.new_function(module, types.get_bool() if routine.gives_bool else None, parameters) as builder:
        routine.build(builder, scratch, *routine.arguments)
    code = builder.function.instructions()[:-1]
    used = [other for item in code for other in item.references if other.function is None]
    declarations = list(post_order(used, lambda item: () if item in scratch else item.references))
    body = code[1:]
    return _Template(
        scratch, declarations, builder.function, [item.id for item in body if item.id], list(map(_step, body))
    )


def add_routine(module: Module, routine: Routine, variables: Variables) -> Function:
    """Its types and constants are of 32 bits and undecorated, so it needs no capability that a shader lacks."""
    is_vulkan = module.memory_model.memory_model == MemoryModel.Vulkan
    template = _template(routine, module.version < (1, 3), is_vulkan)
    types, definitions, new_ids = module.types, module._definitions, dict[int, int]()

    def translated(item: Instruction) -> Words:
        return codec.with_ids(item._words, item._place.definitions, new_ids)

    for item in template.declarations:
        if item in template.scratch:
            found: Instruction = variables.variable if item is template.scratch.variable else variables.invocation
        elif key := codec.literal_key(item._words):
            found = types._declarations.literal(definitions[new_ids[key[0]]], key[1])  # type: ignore[arg-type]
        else:
            found = types._find_words(words := translated(item)) or module._insert_words(words)
        new_ids[item.id] = found.id
    function = last = module._insert_words(translated(template.function))
    # Ids are given out in order, so those of blocks that are yet to come are known.
    new_ids.update(zip(template.results, count(function.id + 1)))
    for opcode, type, operands, ids in template.steps:
        if ids:
            changed = list(operands)
            for at in ids:
                changed[at] = new_ids[changed[at]]
            operands = tuple(changed)
        last = module._put(last, opcode, definitions[new_ids[type]] if type else None, operands)
    function.name = f"spvmod.{routine.name}"
    return function  # type: ignore[return-value]
