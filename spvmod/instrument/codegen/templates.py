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
# See tallies.py for these.
COUNTS, DETAILS, END, KEPT, PENDING, DESCRIBE_ALL = "counts", "details", "end", "kept", "pending", "describe_all"
FIRST_LENGTH = 8  # of COUNTS, DETAILS and KEPT, which are arrays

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
    gives_bool: bool = False


EMPTY_DESCRIBER = Routine(DESCRIBE_ALL, "", lambda builder, globals: None)
"""DESCRIBE_ALL as it starts out. Each tally adds a call to it."""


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
    if name in (COUNTS, DETAILS, KEPT):
        return private_array(module, name, FIRST_LENGTH, is_zeroed=name == COUNTS)
    return private_variable(name, *numbers(module, value))


@lru_cache(maxsize=256)
def _template(routine: Routine, is_old: bool, is_vulkan: bool) -> _Template:
    module = Module((1, 0) if is_old else (1, 3), memory_model=MemoryModel.Vulkan if is_vulkan else None)
    types, used = module.types, dict[str, Instruction]()

    def stand_in(name: str) -> Instruction:
        if name == DESCRIBE_ALL and name not in used:
            with Builder.new_function(module) as empty:
                used[name] = empty.function
        elif name not in used:
            used[name] = record_buffer(module, (0, 0)) if name == RECORDS else declare(module, name)
        return used[name]

    parameters = [types.get_bool() if letter == "b" else types.get_int(32) for letter in routine.parameters]
    with Builder.new_function(module, types.get_bool() if routine.gives_bool else None, parameters) as builder:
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
