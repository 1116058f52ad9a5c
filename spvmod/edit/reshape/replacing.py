"""Replacing a global variable by whatever code a pass builds at each access."""

from collections.abc import Callable
from typing import Any

import attrs

from spvmod.analysis.memory.operands import memory_operands_of
from spvmod.analysis.memory.pointers import literal_index, trace_pointer
from spvmod.edit.accesses import is_qualified, qualify
from spvmod.edit.blocks import SAME_BLOCK, localize_images
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.call import is_value
from spvmod.edit.building.conversions import converted, split_copy
from spvmod.edit.building.emitter import point_of
from spvmod.edit.debug.values import real_uses, replace_value
from spvmod.edit.interfaces import note_use
from spvmod.edit.reshape.retyping import PointerTarget, adapt, check_use
from spvmod.edit.reshape.variable_paths import Indexes, Path, bind_arguments, erase_unused_steps, final_uses, paths_from
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError, OperandError
from spvmod.ir.contents import editor_of
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import types_within
from spvmod.ir.values import EntryPoint, Variable

_READ_ONLY = ("Input", "UniformConstant", "PushConstant")
_WITHOUT_ATOMICS = ("Function", "Private", "Output")


@attrs.frozen
class Hooks:
    pointer: Callable[[Builder, Indexes], Instruction] | None
    load: Callable[[Builder, Indexes], Any] | None
    store: Callable[[Builder, Indexes, Instruction], object] | None
    length: Callable[[Builder, Indexes], Any] | None


@attrs.frozen
class Access:
    base: Instruction
    """The pointer, or the loaded image or sampler."""
    user: Instruction
    path: Path


def replace_variable(
    variable: Variable,
    *,
    pointer: Callable[[Builder, Indexes], Instruction] | None = None,
    load: Callable[[Builder, Indexes], Any] | None = None,
    store: Callable[[Builder, Indexes, Instruction], object] | None = None,
    length: Callable[[Builder, Indexes], Any] | None = None,
) -> None:
    """Build something else at each access to a global variable, and remove the variable unless that code uses it.

    The hooks get a Builder at the access, and the indexes that lead from the variable to the part that is accessed.
    `load(builder, indexes)` gives the value that is read, `store(builder, indexes, value)` does the write, and
    `length(builder, indexes)` gives the length of a buffer's runtime array. `pointer(builder, indexes)` gives another
    pointer to use, for every access that has no hook of its own. A result of another type is converted, and `load` may
    give the whole in place of the part that is read. An access that no hook serves, or that its new pointer does not
    allow, raises EditError before any access has changed.
    """
    check_global(variable)
    hooks = Hooks(pointer, load, store, length)
    # HLSL's reflection ties a counter to its buffer. That says nothing once the counter is gone.
    ties = [
        user for user in variable.uses if user.opcode == Op.DecorateId and user.decoration == Decoration.CounterBuffer
    ]
    for user in variable.uses:
        if not (user.block or debug_name(user) or isinstance(user, EntryPoint) or user in ties):
            raise EditError(f"cannot replace {variable.display_name or variable!r}: {user!r} refers to it")
    for base, user in final_uses(variable):
        check_served(variable, base, user, hooks)
    replace_accesses(direct_accesses(variable), hooks)
    erase_unused_steps(variable)
    if not real_uses(variable):
        variable.module.erase(variable, *ties)


def check_global(variable: Variable) -> None:
    if not isinstance(variable, Variable) or variable.function is not None or variable.opcode != Op.Variable:
        raise OperandError(f"expected a global variable with a typed pointer, got {variable!r}")
    editor_of(variable.module).check_present(variable)


def check_served(variable: Variable, base: Instruction, user: Instruction, hooks: Hooks) -> None:
    is_held = user.opcode in (Op.Phi, Op.Select, Op.ReturnValue) or (user.opcode == Op.Store and user.object is base)
    if is_held or user.is_opaque or user.opcode.name.endswith(("PtrAccessChain", "AccessChainKHR")):
        raise EditError(f"cannot replace {variable.display_name or variable!r}: {user!r} passes it on")
    if not (getattr(hooks, needed := _hook_for(base, user)) or hooks.pointer):
        raise EditError(f"replacing {variable.display_name or variable!r} needs a `{needed}` hook for {user!r}")


def _hook_for(base: Instruction, user: Instruction) -> str:
    if user.opcode in (Op.Store, Op.CopyMemory) and user.operands[0] is base:
        return "store"
    if user.opcode in (Op.Load, Op.CopyMemory) or not base.result_type.is_pointer:
        return "load"
    return "length" if user.opcode == Op.ArrayLength else "pointer"


def direct_accesses(variable: Variable) -> list[Access]:
    """Every access, after making each a load, store or the like in a function that names the variable itself."""
    bind_arguments(variable)
    for copy in {user: None for _, user in final_uses(variable) if user.opcode == Op.CopyMemory}:
        split_copy(copy)
    paths = paths_from(variable)
    return [Access(base, user, paths[base]) for base, user in final_uses(variable)]


def replace_accesses(accesses: list[Access], hooks: Hooks) -> None:
    """The accesses change only after every hook has run: one may be refused, and a load may be another's index."""
    by_pointer = [access for access in accesses if _takes_pointer(access, hooks)]
    builders = {access: Builder.before(access.user) for access in (*by_pointer, *accesses)}
    pointers = {access: _new_pointer(access, builders[access], hooks) for access in by_pointer}
    results = {access: _result(access, b, hooks) for access, b in builders.items() if access not in pointers}
    for access, builder in builders.items():
        is_non_uniform = access.path.is_non_uniform or access.user.has_decoration(Decoration.NonUniform)
        for made in [*point_of(builder).made, *[access.user] * (access.user.opcode in SAME_BLOCK)]:
            if is_non_uniform and not made.is_erased and is_value(made):
                made.decorate(Decoration.NonUniform)
    replaced: dict[Instruction, Instruction] = {}
    for access, result in results.items():
        user = access.user
        if result and not access.base.result_type.is_pointer:
            editor_of(user.module).retarget(user, access.base, result)
            localize_images(user)
            continue
        if result:
            while result in replaced:
                result = replaced[result]
            replace_value(user, result)
            replaced[user] = result
        user.erase()
    for access, pointer in pointers.items():
        editor_of(pointer.module).retarget(access.user, access.base, pointer)
        if isinstance(pointer, Variable) and access.user.function:
            note_use(access.user.function, pointer)
        adapt(pointer, access.user)


def _takes_pointer(access: Access, hooks: Hooks) -> bool:
    hook = _hook_for(access.base, access.user)
    return access.base.result_type.is_pointer and (hook == "pointer" or not getattr(hooks, hook))


def _new_pointer(access: Access, builder: Builder, hooks: Hooks) -> Instruction:
    new = hooks.pointer and hooks.pointer(builder, access.path.indexes)
    if not (isinstance(new, Instruction) and new.type and new.result_type.opcode == Op.TypePointer):
        raise OperandError(f"the `pointer` hook has to give a pointer, not {new!r}")
    storage_class, root = new.result_type.storage_class, trace_pointer(new).root
    check_use(access.base, PointerTarget(storage_class, new.result_type.pointee), access.user)
    block = root.resource_type if isinstance(root, Variable) else None
    is_uniform = storage_class.name == "Uniform" and block and block.has_decoration(Decoration.Block)
    kinds = {operand.access for operand in memory_operands_of(access.user)}
    if (is_uniform or storage_class.name in _READ_ONLY) and kinds & {"write", "atomic", "query"}:
        raise EditError(f"{access.user!r} needs a storage buffer, and the `pointer` hook gave the read-only {new!r}")
    if "atomic" in kinds and storage_class.name in _WITHOUT_ATOMICS:
        raise EditError(f"{access.user!r} does not work in the storage class {storage_class.name}")
    for kind in (Decoration.Coherent, Decoration.Volatile):
        if is_qualified(access.base, kind) and not is_qualified(new, kind):
            qualify(root, kind)
    return new


def _result(access: Access, builder: Builder, hooks: Hooks) -> Instruction | None:
    """What stands for a load, a length or a loaded image, which is made anew for each user. None for a store."""
    base, user, indexes = access.base, access.user, access.path.indexes
    hook = getattr(hooks, _hook_for(base, user))
    if not base.result_type.is_pointer:
        handle = hook(builder, indexes) if hook else hooks.pointer and builder.load(hooks.pointer(builder, indexes))
        return point_of(builder).value("load", "result", handle, base.type)
    if user.opcode == Op.Store:
        hook(builder, indexes, user.object)
        return None
    result = hook(builder, indexes)
    if not isinstance(result, Instruction):
        return builder.constant(result, user.result_type)
    return converted(_part_read(builder, result, base), user.result_type, user)


def _part_read(builder: Builder, value: Instruction, pointer: Instruction) -> Instruction:
    """If a hook gave a whole, such as a vector, of which the pointer reaches a part: that part."""
    steps, types = trace_pointer(pointer).steps, builder.types
    if not is_value(value) or _depth(value.result_type) <= _depth(pointer.result_type.pointee):
        return value
    wholes = [at for at, step in enumerate(steps) if _depth(step.container) == _depth(value.result_type)]
    for step in steps[wholes[-1] :] if wholes else ():
        if (number := literal_index(step.value)) is not None:
            value = builder.composite_extract(value, number)
        elif value.result_type.is_vector:
            value = builder.vector_extract_dynamic(value, step.value)
        else:  # only memory can be indexed by a value
            plain = converted(value, types.get_without_layout(value.result_type), point_of(builder).before)
            value = builder.load(builder.access_chain(builder.variable(plain.result_type, plain), step.value))
    return value


def _depth(root: Type) -> int:
    """How many levels of composites a type has."""
    depths: dict[Type, int] = {}
    for type in types_within(root):
        depths[type] = max((depths[part] + 1 for part in type.parts), default=0)
    return depths[root]
