"""Adding, removing and retyping the members of a struct.

The struct changes in place, so every variable, pointer and value of its type changes with it. What is left to do is
in the instructions that select a member by its index, and in those that build the struct from its members.
"""

from typing import Any

import attrs

from spvmod.analysis.memory.pointers import CHAINS, UNTYPED_CHAINS, literal_index, trace_pointer
from spvmod.edit.accesses import least_alignment
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.conversions import Convert, check_convertible, converted, converted_constant, retype_result
from spvmod.edit.debug.types import StructDescriptions
from spvmod.edit.debug.values import real_uses
from spvmod.edit.reshape.locations import locate_member
from spvmod.edit.reshape.member_layout import Relayout
from spvmod.edit.reshape.retyping import PointerTarget, Retyping, indexed
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError, OperandError
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.types.layout import ExplicitLayout, LayoutRule
from spvmod.types.layout_tree import fixed
from spvmod.types.variables import require_storage

_BUILDING = (Op.CompositeConstruct, Op.ConstantComposite, Op.SpecConstantComposite)
_SELECTING = (Op.CompositeExtract, Op.CompositeInsert)
# They yield a struct without caring what its members are.
_YIELDING = (
    *(Op.Load, Op.Function, Op.FunctionParameter, Op.FunctionCall, Op.Phi, Op.Select, Op.CopyObject, Op.CopyLogical),
    *(Op.Undef, Op.ConstantNull, Op.SpecConstantOp),
)
# glslang writes a qualifier of a whole block on each of its members.
_OF_BLOCKS = (
    *(Decoration.NonWritable, Decoration.NonReadable, Decoration.Coherent, Decoration.Volatile, Decoration.Restrict),
    *(Decoration.Patch, Decoration.PerPrimitiveEXT),
)
_OF_MATRICES = (Decoration.RowMajor, Decoration.ColMajor, Decoration.MatrixStride)


@attrs.frozen
class _Selection:
    """An access chain, extraction or insertion that goes through the struct."""

    instruction: Instruction
    position: int
    """Which of its indexes selects the member."""
    member: int


class _Edit:
    """What depends on a struct's members, gathered before they change."""

    def __init__(self, struct: StructType, layout: LayoutRule | None, keep_offsets: bool = False) -> None:
        if not isinstance(struct, StructType):
            raise OperandError(f"expected a struct type, got {struct!r}")
        self.struct, self.module = struct, struct.module
        editor_of(self.module).check_present(struct)
        holders: dict[Type, None] = {struct: None}
        for type in self.module.types:
            holders.update({type: None} if any(part in holders for part in type.parts) else {})
        self.holders = list(holders)
        for user in struct.uses:
            if user.is_opaque or (user.type is struct and user.opcode not in (*_BUILDING, *_SELECTING, *_YIELDING)):
                raise EditError(f"cannot change the members of {struct.spelling}, which {user!r} prescribes")
        self.copies = [
            item
            for item in self.module.instructions(Op.CopyLogical)
            if item.type in holders or item.operand.type in holders
        ]
        self.layout = Relayout(self.holders, layout, keep_offsets)
        self.descriptions = StructDescriptions(struct, self.holders)

    def index(self, member: int | str) -> int:
        index = self.struct.member_index(member) if isinstance(member, str) else member
        self.struct.part(index)
        return index

    def selections(self) -> list[_Selection]:
        found = []
        for item in self.module.instructions(*CHAINS, *_SELECTING, Op.SpecConstantOp):
            if item.opcode in CHAINS:
                steps = [
                    step for step in trace_pointer(item).steps if step.chain is item and step.container is self.struct
                ]
                found += [_Selection(item, step.position, literal_index(step.value) or 0) for step in steps]
            elif item.has_operand("composite"):
                type = item.composite.result_type
                for position, index in enumerate(item.indexes):
                    found += [_Selection(item, position, index)] if type is self.struct else []
                    type = type.part(index)
        return found

    def constructions(self) -> list[Instruction]:
        return [user for user in self.struct.uses if user.opcode in _BUILDING and user.type is self.struct]

    def expand_copies(self) -> None:
        """OpCopyLogical needs both types to have the same members, so it becomes a copy of one member at a time."""
        for copy in self.copies:
            copy.replace_uses_with(converted(copy.operand, copy.result_type, copy))
            copy.erase()

    def splice(self, index: int, removed: int, added: list[Type]) -> None:
        """Insert or remove a member, and renumber those after it wherever they are referred to."""
        struct, types, shift = self.struct, self.module.types, len(added) - removed
        for selection in self.selections():
            item, position, member = selection.instruction, selection.position, selection.member
            if member >= index + removed:
                indexes = list(item.indexes)
                is_chain = item.opcode in CHAINS
                indexes[position] = (
                    types.get_constant(indexes[position].result_type, member + shift) if is_chain else member + shift
                )
                item.indexes = indexes
        for item in self.module.instructions(Op.ArrayLength, Op.UntypedArrayLengthKHR):
            measured = item.structure if item.opcode != Op.ArrayLength else item.structure.result_type.pointee
            item.array_member += shift if measured is struct else 0
        decorations = [item for item in struct.decorations if item.member is not None and item.member >= index]
        names = [struct.member_name(at) for at in range(index, struct.member_count)]
        for applied in decorations:
            struct.undecorate(applied.kind, member=applied.member)
        for at in range(index, struct.member_count):
            struct.set_member_name(at, None)
        struct.members = (*struct.members[:index], *added, *struct.members[index + removed :])
        for kind, operands, old, _ in decorations:
            if old is not None and old >= index + removed:
                struct.decorate(kind, *operands, member=old + shift)
        for at, name in enumerate(names[removed:], index + len(added)):
            struct.set_member_name(at, name)

    def orient(self, index: int, matrix_stride: int | None, row_major: bool) -> None:
        for kind in _OF_MATRICES:
            self.struct.undecorate(kind, member=index)
        if matrix_stride is not None:
            self.struct.decorate(Decoration.RowMajor if row_major else Decoration.ColMajor, member=index)
            self.struct.decorate(Decoration.MatrixStride, matrix_stride, member=index)

    def finish(self, index: int, old: Type | None, new: Type | None, is_placed: bool = False) -> None:
        if not is_placed:
            self.layout.update(index, is_added=old is None, is_removed=new is None)
        for pointer in self.layout.pointers if new else ():
            require_storage(self.module, pointer.storage_class, pointer.pointee)
        self.descriptions.update(index, old, new)
        for item in self.module.instructions(Op.Load, Op.Store) if self.layout.is_explicit else ():
            if item.aligned:
                self._realign(item, item.aligned)

    def _realign(self, access: Instruction, alignment: int) -> None:
        """An access promises an alignment, which it may have lost by moving, or which a wider type may exceed."""
        path = trace_pointer(access.pointer)
        if path.pointee and any(
            type in self.holders for type in (path.pointee, *(step.container for step in path.steps))
        ):
            access.aligned = max(min(alignment, self.layout.alignment_kept or alignment), least_alignment(path.pointee))


def _check_runtime_array(struct: StructType, members: list[Type]) -> None:
    if any(member.opcode == Op.TypeRuntimeArray for member in members[:-1]):
        raise EditError(f"a runtime array can only be the last member of {struct.spelling}")


def add_member(
    struct: StructType,
    name: str | None,
    type: Type,
    *,
    index: int | None = None,
    offset: int | None = None,
    row_major: bool = False,
    layout: LayoutRule | None = None,
) -> int:
    """Add a member to a struct, by default at the end but before a runtime array, and return its index.

    In a struct with explicit layout, the member gets its offset and strides, and later members and the types that hold
    the struct make room. `layout` is the rule for that; by default it is told from the struct and its storage class.
    With an `offset`, which has to lie past the other members, nothing moves. Code that builds the whole struct gives
    the member the value zero. A qualifier that all the other members have, such as NonWritable, applies to it too.
    """
    edit = _Edit(struct, layout or (None if offset is None else "std430"))
    members = list(struct.members)
    if index is None:
        index = len(members) - (bool(members) and members[-1].opcode == Op.TypeRuntimeArray)
    if not 0 <= index <= len(members):
        raise OperandError(f"{struct.spelling} has {len(members)} members, so none can be added at {index}")
    if name and name in map(struct.member_name, range(len(members))):
        raise EditError(f"{struct.spelling} has a member {name!r} already")
    type, matrix_stride = _member_type(edit, type, row_major)
    _check_runtime_array(struct, [*members[:index], type, *members[index:]])
    if offset is not None:
        _check_offset(edit, type, offset)
    edit.expand_copies()
    zeros = {
        item: Builder.before(item).zero(type) if item.block else edit.module.types.get_zero(type)
        for item in edit.constructions()
    }
    shared = [kind for kind in _OF_BLOCKS if all(struct.has_decoration(kind, member=at) for at in range(len(members)))]
    edit.splice(index, 0, [type])
    for kind in shared if members else ():
        struct.decorate(kind, member=index)
    for item, zero in zeros.items():
        item.constituents = (*item.constituents[:index], zero, *item.constituents[index:])
    struct.set_member_name(index, name)
    edit.orient(index, matrix_stride, row_major)
    if offset is not None:
        struct.decorate(Decoration.Offset, offset, member=index)
    edit.finish(index, None, type, is_placed=offset is not None)
    locate_member(struct, index)
    return index


def _check_offset(edit: _Edit, type: Type, offset: int) -> None:
    struct = edit.struct
    if not edit.layout.is_explicit:
        raise EditError(f"the members of {struct.spelling} have no offsets")
    is_nested = any(outer.is_struct or outer.has_decoration(Decoration.ArrayStride) for outer in edit.holders[1:])
    if is_nested or any(part.opcode == Op.TypeRuntimeArray for part in struct.parts):
        raise EditError(f"{struct.spelling} cannot grow without moving something, so leave the offset to `layout`")
    end, alignment = fixed(ExplicitLayout().of(struct).end) if struct.parts else 0, least_alignment(type)
    if offset < end or offset % alignment:
        raise EditError(f"the offset has to be a multiple of {alignment} from {end} on, and {offset} is not")


def _member_type(edit: _Edit, type: Type, row_major: bool) -> tuple[Type, int | None]:
    if not isinstance(type, Type) or type.module is not edit.module or type.is_void or type in edit.holders:
        raise OperandError(f"{type!r} cannot be a member of {edit.struct.spelling}")
    return edit.layout.member_type(type, row_major)


def remove_member(
    struct: StructType, member: int | str, *, keep_offsets: bool = False, layout: LayoutRule | None = None
) -> None:
    """Remove a member, given by index or name. Raises EditError if code reads it or has a pointer to it.

    Later members move up as they would if the source were compiled again, unless `keep_offsets` is set.
    """
    edit = _Edit(struct, layout, keep_offsets)
    index = edit.index(member)
    selecting = [found.instruction for found in edit.selections() if found.member == index]
    users = [item for item in selecting if not item.has_operand("object") and (real_uses(item) or not item.block)]
    users += [copy for copy in edit.copies if copy.operand.type in edit.holders]
    for item in edit.module.instructions(Op.ArrayLength) if index == struct.member_count - 1 else ():
        users += [item] if item.structure.result_type.pointee is struct else []
    if users:
        raise EditError(f"cannot remove the member {member!r} of {struct.spelling}: {users[0]!r} uses it")
    edit.expand_copies()
    for item in selecting:
        if item.has_operand("object"):
            item.replace_uses_with(item.composite)
        item.erase()
    old = struct.part(index)
    edit.splice(index, 1, [])
    for item in edit.constructions():
        item.constituents = (*item.constituents[:index], *item.constituents[index + 1 :])
    edit.finish(index, old, None)


def retype_member(
    struct: StructType,
    member: int | str,
    type: Type,
    *,
    convert: Convert | None = None,
    row_major: bool | None = None,
    keep_offsets: bool = False,
    layout: LayoutRule | None = None,
) -> None:
    """Give a member, by index or name, another type. Code follows and converts as for `retype_variable`.

    The layout is worked out as for `add_member`. With `keep_offsets`, other members move only if they have to. A
    matrix keeps its order in memory unless `row_major` is given.
    """
    edit = _Edit(struct, layout, keep_offsets)
    index = edit.index(member)
    old, members = struct.part(index), list(struct.members)
    row_major = struct.has_decoration(Decoration.RowMajor, member=index) if row_major is None else row_major
    members[index], matrix_stride = _member_type(edit, type, row_major)
    type = members[index]
    _check_runtime_array(struct, members)

    def selected() -> dict[Instruction, Type]:
        """The new type of what each chain, extraction or insertion through the member reaches."""
        return {x.instruction: _part(type, x.instruction, x.position) for x in edit.selections() if x.member == index}

    chains = {
        item: PointerTarget(item.result_type.storage_class, part)
        for item, part in selected().items()
        if item.opcode in CHAINS
    }
    change = Retyping(chains, convert)
    change.check()
    constants = {
        item: converted_constant(item.constituents[index], type) for item in edit.constructions() if not item.block
    }
    if not convert and (edit.copies or edit.constructions() or len(chains) < len(selected())):
        check_convertible(old, type)
    edit.expand_copies()
    values = {item: part for item, part in selected().items() if item not in chains}
    constructions = edit.constructions()
    struct.members = tuple(members)
    for item, part in values.items():
        if item.opcode == Op.CompositeInsert:
            item.object = converted(item.object, part, item, convert)
        else:
            retype_result(item, part, convert)
    for item in constructions:
        parts: list[Any] = list(item.constituents)
        parts[index] = constants.get(item) or converted(parts[index], type, item, convert)
        item.constituents = parts
    change.apply()
    edit.orient(index, matrix_stride, row_major)
    edit.finish(index, old, type)


def _part(type: Type, selecting: Instruction, position: int) -> Type:
    """What the indexes after a position select in a type."""
    if selecting.opcode in UNTYPED_CHAINS or selecting.opcode == Op.SpecConstantOp:
        raise EditError(f"{selecting!r} cannot follow a member to another type")
    return indexed(type, selecting.indexes[position + 1 :], selecting)
