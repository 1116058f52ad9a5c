"""Replacing a global variable by whatever code a pass builds at each access.

An access is described by the indexes that lead to it from the variable. For that to be possible in a function that
gets the variable as an argument, the function is first specialized: it refers to the variable itself, and takes only
the indexes. Images and samplers are never written, so a loaded one is followed as a pointer to it would be.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.debug_markers import debug_name
from spvmod.analysis.memory.pointers import PLAIN_CHAINS
from spvmod.edit.blocks import SAME_BLOCK, localize_images
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.conversions import converted, split_copy
from spvmod.edit.building.emitter import point_of
from spvmod.edit.debug.values import real_uses, replace_value
from spvmod.edit.interfaces import note_use
from spvmod.edit.reshape.functions import callers_first, clone_function, replace_parameter
from spvmod.edit.reshape.retyping import Retyping, Target
from spvmod.enums import Decoration, Op, StorageClass
from spvmod.errors import EditError, OperandError
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.values import Constant, EntryPoint, Variable
from spvmod.ir.walk import post_order

Indexes = tuple[Instruction, ...]


class _Path(NamedTuple):
    """How a pointer, or a loaded image or sampler, derives from the variable."""

    indexes: Indexes = ()
    is_non_uniform: bool = False


def _is_step(variable: Variable, user: Instruction) -> bool:
    if user.opcode in PLAIN_CHAINS or user.opcode == Op.CopyObject:
        return True
    return variable.storage_class == StorageClass.UniformConstant and user.opcode in (Op.Load, Op.CompositeExtract)


def _paths(variable: Variable) -> dict[Instruction, _Path]:
    """The variable and all that derives from it within functions, each after what it derives from."""
    types = variable.module.types
    paths: dict[Instruction, _Path] = {variable: _Path()}
    pending: list[Instruction] = [variable]
    while pending:
        base = pending.pop()
        for user in real_uses(base):
            if _is_step(variable, user) and user not in paths:
                indexes = user.indexes if user.has_operand("indexes") else ()
                indexes = tuple(types.get_constant(types.get_int(32), i) if isinstance(i, int) else i for i in indexes)
                is_marked = any(item.has_decoration(Decoration.NonUniform) for item in (user, *indexes))
                paths[user] = _Path(paths[base].indexes + indexes, paths[base].is_non_uniform or is_marked)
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
    module, paths = variable.module, _paths(variable)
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
        paths = _paths(variable)
    for item in reversed(list(paths)[1:]):
        if not real_uses(item):
            item.erase()


class _Shape(NamedTuple):
    """What the calls of one specialized function have in common."""

    steps: tuple[Instruction, ...]
    """For each index, the constant that selects a struct's member, or else the type of the index."""
    is_non_uniform: bool


def _shape(variable: Variable, path: _Path) -> _Shape:
    steps, type = [], variable.result_type.pointee
    for index in path.indexes:
        steps.append(index if type.is_struct else index.result_type)
        type = type.part(index.bits if type.is_struct else None)
    return _Shape(tuple(steps), path.is_non_uniform)


def _bind(variable: Variable, function: Function, at: int, shape: _Shape, paths: dict[Instruction, _Path]) -> None:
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


def replace_variable(
    variable: Variable,
    *,
    pointer: Callable[[Builder, Indexes], Instruction] | None = None,
    load: Callable[[Builder, Indexes], Any] | None = None,
    store: Callable[[Builder, Indexes, Instruction], object] | None = None,
) -> None:
    """Remove a global variable, and build something else at each access to it, in the functions it is passed to too.

    The hooks get a Builder at the access, and the indexes that lead from the variable to the part that is accessed.
    `load(builder, indexes)` gives the value that is read, and `store(builder, indexes, value)` does the write.
    `pointer(builder, indexes)` gives another pointer to use, for every access that has no hook of its own. A result of
    another type is converted. An access that no hook serves raises EditError, and the module is then unchanged.
    """
    if not isinstance(variable, Variable) or variable.function is not None or variable.opcode != Op.Variable:
        raise OperandError(f"expected a global variable with a typed pointer, got {variable!r}")
    editor_of(variable.module).check_present(variable)
    for user in variable.uses:
        if not (user.block or debug_name(user) or isinstance(user, EntryPoint)):
            raise EditError(f"cannot replace {variable.display_name or variable!r}: {user!r} refers to it")
    for value, user in final_uses(variable):
        _check_use(variable, value, user, {"pointer": pointer, "load": load, "store": store})
    bind_arguments(variable)
    for copy in {user: None for _, user in final_uses(variable) if user.opcode == Op.CopyMemory}:
        split_copy(copy)
    paths = _paths(variable)
    for base, user in final_uses(variable):
        indexes, builder = paths[base].indexes, Builder.before(user)
        result: Any = None
        if not base.result_type.is_pointer:  # an image or sampler, which is made anew for each of its users
            result = load(builder, indexes) if load else pointer and builder.load(pointer(builder, indexes))
            editor_of(user.module).retarget(user, base, point_of(builder).value("load", "result", result, base.type))
            if result.opcode in SAME_BLOCK:
                localize_images(user)
        elif user.opcode == Op.Load and load:
            result = load(builder, indexes)
            result = result if isinstance(result, Instruction) else builder.constant(result, user.result_type)
            replace_value(user, converted(result, user.result_type, user))
            user.erase()
        elif user.opcode == Op.Store and store:
            store(builder, indexes, user.object)
            user.erase()
        elif pointer:
            _redirect(user, base, pointer(builder, indexes))
        if paths[base].is_non_uniform or (not user.is_erased and user.has_decoration(Decoration.NonUniform)):
            for made in [*point_of(builder).made, *[user] * (user.opcode in SAME_BLOCK)]:
                if made.type and not made.is_erased and not made.result_type.is_void:
                    made.decorate(Decoration.NonUniform)
    variable.module.erase(*paths)


def _check_use(variable: Variable, value: Instruction, user: Instruction, hooks: dict[str, object]) -> None:
    is_held = user.opcode in (Op.Phi, Op.Select, Op.ReturnValue) or (user.opcode == Op.Store and user.object is value)
    if is_held or user.is_opaque or user.opcode.name.endswith(("PtrAccessChain", "AccessChainKHR")):
        raise EditError(f"cannot replace {variable.display_name or variable!r}: {user!r} passes it on")
    needed = "load" if user.opcode == Op.Load or not value.result_type.is_pointer else "pointer"
    if user.opcode in (Op.Store, Op.CopyMemory):
        needed = "store" if user.operands[0] is value else "load"
    if not (hooks[needed] or hooks["pointer"]):
        raise EditError(f"replacing {variable.display_name or variable!r} needs a `{needed}` hook for {user!r}")


def _redirect(user: Instruction, old: Instruction, new: Instruction) -> None:
    """Make one access use another pointer."""
    if not (isinstance(new, Instruction) and new.type and new.result_type.opcode == Op.TypePointer):
        raise OperandError(f"the `pointer` hook has to give a pointer, not {new!r}")
    module = user.module
    # A stand-in that has the old type lets the access follow as it would any change of type.
    stand_in = module.insert(Op.CopyObject, old, type=old.result_type, before=user)
    editor_of(module).retarget(user, old, stand_in)
    Retyping({stand_in: Target(new.result_type.storage_class, new.result_type.pointee)}).run()
    stand_in.replace_uses_with(new)
    stand_in.erase()
    if isinstance(new, Variable) and user.function:
        note_use(user.function, new)
