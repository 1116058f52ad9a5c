"""Routines that are built once in a process, and then copied into each module that needs them.

So they can be written with the Builder and all its checks, and no module pays for those.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from spvmod.edit.building.builder import Builder
from spvmod.edit.cloning import Cloner, Code
from spvmod.enums import MemoryModel, Op
from spvmod.instrument.codegen.declarations import (
    give_name,
    numbers,
    plain_type,
    private_array,
    private_variable,
    record_buffer,
)
from spvmod.instrument.format.descriptions import INVOCATION_WORDS
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.walk import post_order
from spvmod.module import Module

# What routines share with the module that they are copied into, beside the numbers of symbols.py.
RECORDS = "records"
INVOCATION = "invocation"  # each entry point leaves its built-ins here, since a function of several stages has none
COUNTS, DETAILS = "counts", "details"  # the arrays of tallies.py
RANGES = "ranges"  # the array of address_lookup.py
FIRST = "first"  # the group of the invocation's first failed check, from 1
HAS_FAILED = "has_failed"  # not 0 once a failure has been written out

Globals = Callable[[str], Any]
"""Gives one of those by its name, and declares it on first use."""


class Routine(NamedTuple):
    """Everything that decides a routine's code."""

    name: str
    parameters: str
    """A letter for each: w for a word, b for a bool."""
    build: Callable[..., None]
    """Takes a Builder, the Globals and then `arguments`."""
    arguments: tuple[Any, ...] = ()
    result: str = ""
    """A letter too, if it has one."""


class _Template(NamedTuple):
    globals: dict[str, Instruction]
    function: Function
    code: Code
    types: list[tuple[Type, str, tuple[Any, ...]]]
    """Those that it uses, each after its parts, with their shapes and operands."""
    numbers: dict[Instruction, int]


def declare(module: Module, name: str, value: int = 0) -> Instruction:
    """Any variable among the Globals but the record buffer, which needs a binding. `value` is that of a symbol."""
    types = module.types
    word = types.get_int(32)
    if name == INVOCATION:
        return private_variable(name, types.get_null(types.get_vector(word, INVOCATION_WORDS)))
    if name in (COUNTS, DETAILS, RANGES):
        return private_array(module, name, 1, is_zeroed=name != DETAILS)
    return private_variable(name, *numbers(module, value))


@lru_cache(maxsize=256)
def _template(routine: Routine, is_old: bool, is_vulkan: bool) -> _Template:
    module = Module((1, 0) if is_old else (1, 3), memory_model=MemoryModel.Vulkan if is_vulkan else None)
    types, used = module.types, dict[str, Instruction]()

    def stand_in(name: str) -> Instruction:
        if name not in used:
            used[name] = record_buffer(module, (0, 0)) if name == RECORDS else declare(module, name)
        return used[name]

    named: dict[str, Type] = {"b": types.get_bool(), "w": types.get_int(32)}
    with Builder.new_function(module, named.get(routine.result), [named[x] for x in routine.parameters]) as builder:
        routine.build(builder, stand_in, *routine.arguments)
    code = Code.of(builder.function)
    roots = [item for item in code.outside if isinstance(item, Type)]
    shapes = [(item, _shape(item), item.operands) for item in post_order(roots, attrgetter("references"))]
    values = {item: item.bits for item in code.outside if item.opcode == Op.Constant}
    return _Template(used, builder.function, code, shapes, values)


def _shape(type: Instruction) -> str:
    """The same text for equal types of different scratch modules. Those are undecorated."""
    return f"{type.opcode}({[_shape(item) if isinstance(item, Type) else int(item) for item in type.operands]})"


def add_routine(module: Module, routine: Routine, globals: Globals, types: dict[str, Instruction]) -> Function:
    """Its types and constants are of 32 bits and undecorated, so it needs no capability that a shader lacks.

    `types` keeps, by their shapes, those that the module's earlier routines have used.
    """
    is_vulkan = module.memory_model.memory_model == MemoryModel.Vulkan
    template = _template(routine, module.version < (1, 3), is_vulkan)
    cloner = Cloner(module)
    cloner.copies.update({stand_in: globals(name) for name, stand_in in template.globals.items()})
    for type, shape, operands in template.types:
        if shape not in types or types[shape].is_erased:
            words = [cloner.copies[item].id if isinstance(item, Type) else int(item) for item in operands]
            types[shape] = plain_type(module, type.opcode, *words)
        cloner.copies[type] = types[shape]
    cloner.copies.update(zip(template.numbers, numbers(module, *template.numbers.values()), strict=True))
    function = cloner.copy_function(template.function, template.code)
    give_name(function, f"spvmod.{routine.name}")
    return function
