"""What linked code must share with the module: built-ins, the local size, push constants and bindings in use."""

from collections.abc import Iterable, Sequence

import attrs

from spvmod.analysis.local_size import local_size
from spvmod.analysis.memory.pointers import PLAIN_CHAINS
from spvmod.edit.reshape.retyping import PointerTarget, Retyping
from spvmod.enums import BuiltIn, Decoration, ExecutionModel, Op, StorageClass
from spvmod.errors import EditError, MalformedModuleError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import ArrayLikeType, StructType
from spvmod.ir.values import EntryPoint, Variable
from spvmod.linking.capabilities import is_shared_block
from spvmod.module import Module
from spvmod.types.compare import correspondence
from spvmod.types.evaluate import Evaluator
from spvmod.types.variables import needs_flat

_PRIVATE_TO_THE_CODE = ("Private", "Workgroup", "CrossWorkgroup", "RayPayloadKHR", "CallableDataKHR")
_DESCRIPTORS = ("UniformConstant", "Uniform", "StorageBuffer")
_LAYOUT = (Decoration.Offset, Decoration.ArrayStride, Decoration.MatrixStride, Decoration.RowMajor)
_CHOOSE = "link it once for each, with entry_point="


@attrs.frozen
class Shared:
    """A variable of the module that linked code uses instead of its own. `members` renumbers a block's members."""

    variable: Variable
    members: tuple[int, ...] = ()


def _title(variable: Variable) -> str:
    return repr(variable.display_name) if variable.display_name else f"%{variable.id}"


def find_shared(module: Module, foreign: Variable, entries: Sequence[EntryPoint]) -> Shared | None:
    """None where the source's variable can simply be copied. Raises where it can be neither shared nor copied."""
    storage = foreign.storage_class.name
    if foreign.builtin is not None and storage in ("Input", "UniformConstant"):
        return _builtin(module, foreign, foreign.builtin, entries)
    if storage == "PushConstant":
        return _push_constant(module, foreign, entries)
    if storage in _DESCRIPTORS:
        return _binding(module, foreign)
    if storage == "Workgroup":
        _check_shared_memory(module, foreign)
    if storage not in _PRIVATE_TO_THE_CODE:
        raise EditError(
            f"cannot link the {storage} variable {_title(foreign)}: what one stage hands to another is the entry "
            "point's own. Pass the value as a parameter or return it"
        )
    return None


def _check_shared_memory(module: Module, foreign: Variable) -> None:
    """Workgroup blocks all alias the same memory, and cannot be mixed with plain Workgroup variables."""
    for variable in module.types.variables:
        if variable.storage_class == StorageClass.Workgroup and is_shared_block(variable) != is_shared_block(foreign):
            raise EditError(
                f"the Workgroup variables {_title(foreign)} and the module's {_title(variable)} must both be blocks, "
                "or neither"
            )


def _builtin(module: Module, foreign: Variable, builtin: BuiltIn, entries: Sequence[EntryPoint]) -> Shared | None:
    candidates = [
        v for v in module.types.variables if v.builtin == builtin and v.storage_class == foreign.storage_class
    ]
    listed = {variable for entry in entries for variable in entry.interface}
    found = [variable for variable in candidates if variable in listed]
    if len(found) > 1:
        raise EditError(f"the entry points each have their own variable for {builtin.name}; {_CHOOSE}")
    # Vulkan wants a fragment stage's integer inputs Flat, and a vertex stage's not.
    models = {entry.execution_model for entry in entries}
    if is_flat(foreign, entries) and ExecutionModel.Vertex in models:
        raise EditError(f"a vertex and a fragment entry point cannot share a variable for {builtin.name}; {_CHOOSE}")
    found = found or [item for item in candidates if item.has_decoration(Decoration.Flat) == is_flat(foreign, entries)]
    return Shared(found[0]) if found else None


def is_flat(builtin: Variable, entries: Sequence[EntryPoint]) -> bool:
    return any(needs_flat(entry, builtin.storage_class, builtin.resource_type) for entry in entries)


def _push_constant(module: Module, foreign: Variable, entries: Sequence[EntryPoint]) -> Shared | None:
    by_entry = {entry: module.types.find_push_constant(entry) for entry in module.entry_points}
    found = list(dict.fromkeys(block for entry in entries if (block := by_entry[entry])))
    if len(found) > 1:
        raise EditError(f"the entry points each have their own push-constant block; {_CHOOSE}")
    # A block that no entry point uses may belong to a function that was linked earlier and is not called yet.
    blocks = [item for item in module.types.variables if item.storage_class == StorageClass.PushConstant]
    found = found or [item for item in blocks if item not in by_entry.values() and any(u.block for u in item.uses)]
    if not found:
        return None
    members = _matching_members(foreign, found[0])
    if members is None:
        raise EditError(
            f"an entry point has one push-constant block, and {_title(foreign)} does not fit the module's "
            f"{_title(found[0])}: each of its members needs one there with the same offset and type"
        )
    return Shared(found[0], members)


def _binding(module: Module, foreign: Variable) -> Shared | None:
    slot = foreign.slot
    present = module.types.find_variables(set=slot[0], binding=slot[1]) if slot else []
    if slot is None or not present:
        return None
    problem = "it has another name"
    for variable in present:
        # The same name shows that sharing is meant, and that two authors did not just both pick binding 0.
        if _names(variable) and _names(variable).isdisjoint(_names(foreign)):
            continue
        members = _matching_members(foreign, variable)
        if members is None or _is_storage(variable) != _is_storage(foreign):
            problem = "it has another type or layout"
        elif lacking := _qualifiers(variable, members) - _qualifiers(foreign, range(len(members))):
            problem = f"it is {min(lacking).name} there"
        else:
            return Shared(variable, members)
    raise EditError(
        f"{_title(foreign)} clashes with the module's {_title(present[0])} at set {slot[0]}, binding {slot[1]}: "
        f"{problem}. Give it a free binding, or declare it as the module does to share it"
    )


def share_block(foreign: Variable, own: Variable) -> Shared:
    """For a variable that the caller has said is the module's, whatever its name and binding."""
    members = _matching_members(foreign, own)
    if members is None or _is_storage(own) != _is_storage(foreign):
        raise EditError(f"{_title(foreign)} stands for the module's {_title(own)}, but has another type or layout")
    return Shared(own, members)


def _names(variable: Variable) -> set[str]:
    block = variable.resource_type
    return {name for name in (variable.name, block.name if isinstance(block, StructType) else None) if name}


def _is_storage(variable: Variable) -> bool:
    block = variable.resource_type
    is_old_form = block is not None and block.has_decoration(Decoration.BufferBlock)
    return is_old_form or variable.storage_class == StorageClass.StorageBuffer


def _has(variable: Variable, kind: Decoration, members: Iterable[int]) -> bool:
    block = variable.resource_type
    return variable.has_decoration(kind) or bool(block and any(block.has_decoration(kind, member=at) for at in members))


def _qualifiers(variable: Variable, members: Sequence[int]) -> set[Decoration]:
    return {kind for kind in (Decoration.NonWritable, Decoration.NonReadable) if _has(variable, kind, members)}


def _layout(item: Instruction, member: int | None = None) -> set[tuple[object, ...]]:
    """The layout decorations of a type, or of one member."""
    found = [each for each in item.decorations if each.kind in _LAYOUT and member in (None, each.member)]
    return {(each.member if member is None else None, each.kind, each.operands) for each in found}


def _is_laid_out_alike(a: Type, b: Type) -> bool:
    matched = correspondence(a, b, decorations=False)
    return matched is not None and all(
        _layout(x) == _layout(y) for x, y in matched.items() if not x.has_operand("pointee")
    )


def _matching_members(foreign: Variable, own: Variable) -> tuple[int, ...] | None:
    """For each member of the source's block, the module's member at that offset. None if a type or layout differs."""
    a, b = foreign.data_type, own.data_type
    if a is None or b is None:
        return () if a is b else None
    if not (isinstance(a, StructType) and isinstance(b, StructType)):
        block = foreign.resource_type
        count = block.member_count if isinstance(block, StructType) and isinstance(a, ArrayLikeType) else 0
        return tuple(range(count)) if _is_laid_out_alike(a, b) else None
    by_offset = {b.get_decoration(Decoration.Offset, member=at): at for at in range(b.member_count)}
    members = []
    for at, member in enumerate(a.parts):
        other = by_offset.get(a.get_decoration(Decoration.Offset, member=at))
        if other is None or _layout(a, at) != _layout(b, other) or not _is_laid_out_alike(member, b.part(other)):
            return None
        members.append(other)
    return tuple(members)


def adopt(shared: Shared, foreign: Variable, users: list[Instruction]) -> None:
    """Make freshly copied users of the source's variable fit the module's."""
    variable, members = shared.variable, shared.members
    types = variable.module.types
    for kind in (Decoration.Coherent, Decoration.Volatile):
        if _has(foreign, kind, range(len(members))):
            variable.decorate(kind)
    block = variable.data_type

    def moved(member: int) -> int:
        if member >= len(members):
            raise MalformedModuleError(f"{_title(foreign)} has no member {member}")
        return members[member]

    for user in users if isinstance(block, StructType) and members != tuple(range(block.member_count)) else ():
        if user.opcode in PLAIN_CHAINS and user.indexes:
            first, *rest = user.indexes
            user.indexes = (types.get_constant(first.result_type, moved(Evaluator().integer(first))), *rest)
        elif user.opcode == Op.ArrayLength:
            user.array_member = moved(user.array_member)
        else:
            raise EditError(
                f"{user!r} uses the whole of {_title(foreign)}, which must then have all the module's members"
            )
    if variable.opcode == Op.Variable:
        Retyping({variable: PointerTarget(variable.storage_class, variable.result_type.pointee)}, users=users).run()


def size_constants(module: Module, entries: Sequence[EntryPoint]) -> tuple[Instruction, ...]:
    """The three constants that gl_WorkGroupSize is made of in the module."""
    u32 = module.types.get_int(32)
    found = set(filter(None, map(local_size, entries)))
    if len(found) != 1:
        raise EditError(
            f"the function uses gl_WorkGroupSize, and the entry points have {len(found)} local sizes; {_CHOOSE}"
        )
    size = found.pop()
    if len(size) == 1:
        return tuple(
            module.insert(Op.SpecConstantOp, Op.CompositeExtract, size[0], axis, type=u32) for axis in range(3)
        )
    return tuple(module.types.get_constant(u32, part) if isinstance(part, int) else part for part in size)
