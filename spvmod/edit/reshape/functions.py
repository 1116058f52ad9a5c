"""Cloning a function, and changing its parameters."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.edit import interfaces
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.cloning import Cloner
from spvmod.edit.debug import scopes
from spvmod.edit.debug.values import real_uses, replace_value
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError, OperandError
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.values import Variable
from spvmod.module import Module


def callers_first(module: Module) -> list[Function]:
    """Every function, each before those that it calls."""
    return CallGraph(module).reachable(*module.functions)[::-1]


def update_signature(function: Function) -> None:
    """Make a function's type agree with its parameters."""
    types = [parameter.result_type for parameter in function.parameters]
    function.function_type = function.module.types.get_function(function.return_type, types)


def clone_function(function: Function, name: str | None = None) -> Function:
    """Add a copy of a function, with its names, decorations and debug information. Nothing calls the copy yet.

    It calls the same functions and uses the same global variables as the original. It is not exported. Its name is by
    default the original's with a number.
    """
    _check_body(function)
    cloner = Cloner(function.module)
    described = scopes.copy_scopes(function, cloner)
    clone = cloner.copy_function(function)
    for description in described:
        description.set_operand("function", clone)
    clone.undecorate(Decoration.LinkageAttributes)
    clone.name = name or _numbered_name(function)
    return clone


def _numbered_name(function: Function) -> str | None:
    """`scale.2(f1;` for glslang's `scale(f1;`, so that looking the original up by name still finds only that."""
    if not function.name:
        return None
    stem, bracket, rest = function.name.partition("(")
    taken = {(item.name or "").partition("(")[0] for item in function.module.functions}
    return next(f"{stem}.{number}" for number in count(2) if f"{stem}.{number}" not in taken) + bracket + rest


def _check_body(function: Function) -> None:
    if not isinstance(function, Function):
        raise OperandError(f"expected a function, got {function!r}")
    if function.entry_block is None:
        raise EditError(f"{function.name or function!r} is declared but has no body")


def _calls_to_change(function: Function) -> list[Instruction]:
    _check_body(function)
    if any(entry.function is function for entry in function.module.entry_points):
        raise EditError(f"{function.name or function!r} is an entry point's function, whose parameters cannot change")
    calls = CallGraph(function.module).calls_of(function)
    if other := next((call for call in calls if call.opcode != Op.FunctionCall), None):
        raise EditError(f"{other!r} prescribes the parameters of {function.name or function!r}")
    return calls


def add_parameter(function: Function, type: Type, argument: Any, *, name: str | None = None) -> Instruction:
    """Give a function one more parameter, after the others, and return it.

    `argument` is what each call passes: a number, a constant or a global variable, or a function
    `argument(builder, call)` that builds the value before the call.
    """
    _check_body(function)
    make = argument if callable(argument) else lambda builder, call: argument
    (parameter,) = _splice(function, len(function.parameters), 0, [(name, type)], lambda b, call: [make(b, call)])
    return parameter


def replace_parameter(
    parameter: Instruction,
    types: Sequence[Type] | Mapping[str, Type],
    arguments: Callable[[Builder, Instruction], Sequence[Any]] | None = None,
    value: Callable[..., Any] | None = None,
) -> tuple[Instruction, ...]:
    """Replace a parameter by any number of new ones, of these types or names and types, and return them.

    Before each call, `arguments(builder, old_argument)` builds the new arguments. At the start of the function,
    `value(builder, *new_parameters)` builds what stands for the old parameter. Leave out `arguments` if there are no
    new parameters, and `value` if the old one is unused.
    """
    function = parameter.function if isinstance(parameter, Instruction) else None
    if function is None or parameter.opcode != Op.FunctionParameter:
        raise OperandError(f"expected a parameter of a function, got {parameter!r}")
    if value is None and (users := real_uses(parameter)):
        raise EditError(f"{users[0]!r} uses {parameter!r}; say with `value` what it should use instead")
    at = function.parameters.index(parameter)
    named = list(types.items()) if isinstance(types, Mapping) else [(None, type) for type in types]
    added = _splice(function, at, 1, named, lambda b, call: arguments(b, call.arguments[at]) if arguments else ())
    if value is not None:
        builder = Builder.at_entry(function)
        stand_in = _passed(builder, "value", value(builder, *added), parameter.result_type)
        replace_value(parameter, stand_in)
    parameter.erase()
    update_signature(function)
    return added


def _passed(builder: Builder, name: str, value: Any, type: Type) -> Instruction:
    found = point_of(builder).value("parameter", name, value, type)
    if isinstance(found, Variable) and found.function is None:
        interfaces.note_use(builder.function, found)
    return found


def _splice(
    function: Function,
    at: int,
    replaced: int,
    named: Sequence[tuple[str | None, Type]],
    arguments: Callable[[Builder, Instruction], Sequence[Any]],
) -> tuple[Instruction, ...]:
    """Insert parameters at a position, and put their arguments in place of `replaced` old ones in every call."""
    module, calls = function.module, _calls_to_change(function)
    module.types.get_function(function.return_type, [type for _, type in named])  # raises for an impossible type
    passed = {}
    for call in calls:  # all of them first, so that an error leaves the calls and the function in agreement
        values = arguments(builder := Builder.before(call), call)
        if len(values) != len(named):
            raise OperandError(f"the {len(named)} new parameters were given {len(values)} arguments")
        pairs = zip(values, named, strict=True)
        passed[call] = [_passed(builder, name or "argument", value, type) for value, (name, type) in pairs]
    for call, new in passed.items():
        call.arguments = (*call.arguments[:at], *new, *call.arguments[at + replaced :])
    added, previous = [], (function, *function.parameters)[at]
    for name, type in named:
        previous = module.insert(Op.FunctionParameter, type=type, after=previous)
        previous.name = name
        if type.is_device_pointer:
            previous.decorate(Decoration.Aliased)
        added.append(previous)
    update_signature(function)
    return tuple(added)
