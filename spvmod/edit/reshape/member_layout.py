"""Working out offsets and strides again after a struct's members change.

A member that sat right where the layout rule put it moves as a compiler would move it. One with an offset of its own
stays there as long as it fits. Array strides are treated alike.
"""

from typing import NamedTuple

from spvmod.enums import Decoration, StorageClass
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import MatrixType, PointerType, StructType, types_within, without_arrays
from spvmod.types.evaluate import Evaluator
from spvmod.types.layout import ExplicitLayout, LayoutRule, missing_layout, obeys, oriented_parts, place, round_up
from spvmod.types.layout_tree import fixed


class _Member(NamedTuple):
    position: int
    offset: int
    size: int
    """With the padding that the next member may not enter."""
    alignment: int
    component: int | None
    """For a vector, the size of a component."""

    def can_be_at(self, offset: int) -> bool:
        if self.component is None or offset % self.component:
            return offset % self.alignment == 0
        # Vulkan 1.1's relaxed layout, which HLSL relies on, only keeps a vector from straddling 16 bytes.
        return offset % self.alignment == 0 or offset // 16 == (offset + self.size - 1) // 16


def _extent(root: Type, rule: LayoutRule) -> int:
    """Where a type ends. Only the scalar rule lets what follows an array into the padding of its last element."""
    layout = ExplicitLayout().of(root)
    is_packed = rule == "scalar" and not without_arrays(root).is_matrix
    return fixed(layout.end if is_packed else layout.size)


def _members(struct: StructType, rule: LayoutRule) -> list[_Member]:
    """In order of offset."""
    placed, explicit, found = place(struct, rule, Evaluator()), ExplicitLayout(), []
    for at, node in enumerate(oriented_parts((struct, False))):
        type, alignment = node[0], placed[node].alignment
        size = explicit.member_size(struct, at) if type.is_matrix else _extent(type, rule)
        if rule != "scalar" and (type.is_struct or type.is_array or type.is_matrix):
            size = round_up(size, alignment)
        component = explicit.size(type.scalar_type) if type.is_vector else None
        found.append(_Member(at, explicit.offset(struct, at), size, alignment, component))
    return sorted(found, key=lambda member: member.offset)


def _has_layout(struct: Type) -> bool:
    return bool(struct.parts) and not any(map(missing_layout, types_within(struct)))


class Relayout:
    """The layout of a struct and of the types that hold it, innermost first. Make this before the struct changes."""

    def __init__(self, holders: list[Type], rule: LayoutRule | None, keep_offsets: bool) -> None:
        self._struct = struct = holders[0]
        self.pointers = [user for type in holders for user in type.uses if isinstance(user, PointerType)]
        is_in_buffer = any(
            pointer.storage_class.name.endswith(("Buffer", "Uniform", "PushConstant")) for pointer in self.pointers
        )
        self.is_explicit = _has_layout(struct) if struct.parts else is_in_buffer
        self._structs = [
            type
            for type in holders
            if isinstance(type, StructType) and (_has_layout(type) or (type is struct and self.is_explicit))
        ]
        self._types = [
            type
            for type in (*holders, *self.pointers)
            if type in self._structs or type.has_decoration(Decoration.ArrayStride)
        ]
        self.rule = rule or self._likely_rule()
        self.alignment_kept: int | None = None
        """After `update`, the greatest power of two that divides every distance by which something moved."""
        self._is_packed: dict[Type, list[bool]] = {}
        for type in self._types if self.is_explicit else ():
            packed = self._packed(type)
            self._is_packed[type] = [is_packed and not keep_offsets for is_packed in packed]

    def _likely_rule(self) -> LayoutRule:
        """The strictest rule that the types need, among those that they fit."""
        blocks = [without_arrays(item.pointee) for item in self.pointers if item.storage_class == StorageClass.Uniform]
        rules: list[LayoutRule] = ["std140"] if any(item.has_decoration(Decoration.Block) for item in blocks) else []
        rules.append("std430")
        return next((rule for rule in rules if all(obeys(struct, rule) for struct in self._structs)), "scalar")

    def _least_stride(self, type: Type) -> tuple[int, int]:
        """Of an array or pointer: the least stride, and what any other has to be a multiple of."""
        element = type.pointee if type.is_pointer else type.element_type
        alignment = type.module.types.layout_of(element if type.is_pointer else type, self.rule).alignment
        return round_up(_extent(element, self.rule), alignment), alignment

    def _packed(self, type: Type) -> list[bool]:
        if not isinstance(type, StructType):
            return [ExplicitLayout().stride(type) == self._least_stride(type)[0]]
        packed, end = [False] * type.member_count, 0
        for member in _members(type, self.rule):
            packed[member.position] = member.offset == round_up(end, member.alignment)
            end = member.offset + member.size
        return packed

    def member_type(self, type: Type, row_major: bool) -> tuple[Type, int | None]:
        """The type as a member of the struct, and its MatrixStride if it needs one."""
        types = type.module.types
        if not self.is_explicit:
            return types.get_without_layout(type), None
        is_matrix = isinstance(without_arrays(type), MatrixType)
        draft = types.create_struct([type], layout=self.rule, row_major=[0] * (row_major and is_matrix))
        laid_out, stride = draft.part(0), draft.get_decoration(Decoration.MatrixStride, member=0)
        draft.erase()
        return type if _has_layout(type) and not is_matrix else laid_out, stride

    def update(self, index: int, is_added: bool, is_removed: bool) -> None:
        """After a member was added, removed or, if neither, retyped."""
        if not self.is_explicit:
            return
        struct, packed = self._struct, self._is_packed[self._struct]
        if is_added:
            packed.insert(index, True)
            # For now it only needs an offset that sorts it before its successor, or after all the others.
            offsets = [struct.get_decoration(Decoration.Offset, member=at) or 0 for at in range(struct.member_count)]
            struct.decorate(
                Decoration.Offset, offsets[index + 1] if offsets[index + 1 :] else max(offsets), member=index
            )
        elif is_removed:
            del packed[index]
        for type in self._types:
            if isinstance(type, StructType):
                self._place_members(type, index if is_added and type is struct else None)
            else:
                stride, (least, alignment) = ExplicitLayout().stride(type), self._least_stride(type)
                wanted = least if self._is_packed[type][0] else max(least, round_up(stride, alignment))
                type.decorate(Decoration.ArrayStride, self._moved(stride, wanted))

    def _place_members(self, struct: StructType, new: int | None) -> None:
        end = 0
        for member in _members(struct, self.rule):
            offset = round_up(end, member.alignment)
            if not self._is_packed[struct][member.position] and member.offset >= end:
                offset = member.offset if member.can_be_at(member.offset) else round_up(member.offset, member.alignment)
            if member.position != new:
                self._moved(member.offset, offset)
            struct.decorate(Decoration.Offset, offset, member=member.position)
            end = offset + member.size

    def _moved(self, old: int, new: int) -> int:
        if distance := abs(new - old):
            self.alignment_kept = min(distance & -distance, self.alignment_kept or distance)
        return new
