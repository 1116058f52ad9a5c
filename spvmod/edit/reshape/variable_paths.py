"""Following a global variable to each access to it.

An access is described by the indexes that lead to it from the variable. For that to be possible in a function that
gets the variable as an argument, the function is first specialized: it refers to the variable itself, and takes only
the indexes. Images and samplers are never written, so a loaded one is followed as a pointer to it would be.
"""

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.memory.pointers import PLAIN_CHAINS
from spvmod.edit.building.builder import Builder
from spvmod.edit.debug.values import real_uses
from spvmod.edit.reshape.functions import callers_first, clone_function, replace_parameter
from spvmod.enums import Decoration, Op, StorageClass
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.values import Constant, Variable
from spvmod.ir.walk import post_order

Indexes = tuple[Instruction, ...]


@attrs.frozen
class Path:
    """How a pointer, or a loaded image or sampler, derives from the variable."""

    indexes: Indexes = ()
    is_non_uniform: bool = False


def _is_step(variable: Variable, user: Instruction) -> bool:
    if user.opcode in PLAIN_CHAINS or user.opcode == Op.CopyObject:
        return True
    return variable.storage_class == StorageClass.UniformConstant and user.opcode in (Op.Load, Op.CompositeExtract)


def paths_from(variable: Variable) -> dict[Instruction, Path]:
    """The variable and all that derives from it within functions, each after what it derives from."""
    types = variable.module.types
    paths: dict[Instruction, Path] = {variable: Path()}
    pending: list[Instruction] = [variable]
    while pending:
        base = pending.pop()
        for user in real_uses(base):
            if _is_step(variable, user) and user not in paths:
                indexes = user.indexes if user.has_operand("indexes") else ()
                indexes = tuple(types.get_constant(types.get_int(32), i) if isinstance(i, int) else i for i in indexes)
                is_marked = any(item.has_decoration(Decoration.NonUniform) for item in (user, *indexes))
                paths[user] = Path(paths[base].indexes + indexes, paths[base].is_non_uniform or is_marked)
                pending.append(user)
    return paths


def final_uses(variable: Variable) -> list[tuple[Instruction, Instruction]]:
    """Each (pointer or handle, user) that is left after following chains, copies and calls."""
    found = []

    def onward(value: Instruction) -> list[Instruction]:
        derived = []
        for user in real_uses(value):
            if _is_step(variable, user):
                derived.append(user)
            elif user.opcode == Op.FunctionCall:
                pairs = zip(user.callee.parameters, user.arguments, strict=False)
                derived += [parameter for parameter, argument in pairs if argument is value]
            else:
                found.append((value, user))
        return derived

    list(post_order(list[Instruction]([variable]), onward, allow_cycles=True))
    return found


def bind_arguments(variable: Variable) -> None:
    """Make the functions that are passed a global variable, or a part of it, refer to the variable themselves."""
    module, paths = variable.module, paths_from(variable)
    pending = callers_first(module)[::-1]
    while pending:
        function = pending.pop()
        calls = [call for call in CallGraph(module).calls_of(function) if call.opcode == Op.FunctionCall]
        passed = ((call, at) for call in calls for at, argument in enumerate(call.arguments) if argument in paths)
        first, at = next(passed, (None, 0))
        if first is None:
            continue
        shapes = {call: _shape(variable, paths[call.arguments[at]]) for call in calls if call.arguments[at] in paths}
        alike = [call for call, shape in shapes.items() if shape == shapes[first]]
        pending.append(function)  # for its other calls and parameters
        if len(alike) < len(calls):
            pending.append(function := clone_function(function))
            for call in alike:
                call.callee = function
        _bind(variable, function, at, shapes[first], paths)
        paths = paths_from(variable)
    erase_unused_steps(variable)


def erase_unused_steps(variable: Variable) -> None:
    for item in reversed(list(paths_from(variable))[1:]):
        if not real_uses(item):
            item.erase()


@attrs.frozen
class _Shape:
    """What the calls of one specialized function have in common."""

    steps: tuple[Instruction, ...]
    """For each index, the constant that selects a struct's member, or else the type of the index."""
    is_non_uniform: bool


def _shape(variable: Variable, path: Path) -> _Shape:
    steps, type = [], variable.result_type.pointee
    for index in path.indexes:
        steps.append(index if type.is_struct else index.result_type)
        type = type.part(index.bits if type.is_struct else None)
    return _Shape(tuple(steps), path.is_non_uniform)


def _bind(variable: Variable, function: Function, at: int, shape: _Shape, paths: dict[Instruction, Path]) -> None:
    parameter = function.parameters[at]

    def arguments(builder: Builder, argument: Instruction) -> list[Instruction]:
        return [
            index for index, step in zip(paths[argument].indexes, shape.steps, strict=True) if isinstance(step, Type)
        ]

    def value(builder: Builder, *parameters: Instruction) -> Instruction:
        remaining, type = list(parameters), parameter.result_type
        indexes = [step if isinstance(step, Constant) else remaining.pop(0) for step in shape.steps]
        pointer = (
            builder.access_chain(variable, *indexes, type=type if type.is_pointer else None) if indexes else variable
        )
        if shape.is_non_uniform and indexes:
            pointer.decorate(Decoration.NonUniform)
        return pointer if type.is_pointer else builder.load(pointer)

    replace_parameter(parameter, [step for step in shape.steps if isinstance(step, Type)], arguments, value)
