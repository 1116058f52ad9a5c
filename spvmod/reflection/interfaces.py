"""Inputs and outputs, with the locations that Vulkan assigns them."""

from collections.abc import Container
from typing import NamedTuple

from spvmod.analysis.places import decided, peeled
from spvmod.enums import Decoration, StorageClass
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import ArrayLikeType, MatrixType, NumberType, StructType, VectorType
from spvmod.ir.values import Variable
from spvmod.reflection.members import Decorated, Layouts, qualifiers_of
from spvmod.reflection.stages import InterfaceVariable
from spvmod.reflection.vocabulary import attribute_format

# Where there is an outer array level with an element for each vertex or primitive.
_ARRAYED = {
    ("tessellation_control", StorageClass.Input),
    ("tessellation_control", StorageClass.Output),
    ("tessellation_evaluation", StorageClass.Input),
    ("geometry", StorageClass.Input),
    ("mesh", StorageClass.Output),
}
_OF_A_PATCH = ("TessLevelOuter", "TessLevelInner")


class _Inherited(NamedTuple):
    """The fields of an InterfaceVariable that a member takes from what holds it."""

    patch: bool
    per_vertex: bool
    per_primitive: bool
    qualifiers: tuple[str, ...]
    used: bool
    variable: Variable


class Interfaces:
    def __init__(self, layouts: Layouts) -> None:
        self._layouts = layouts

    def variable(self, variable: Variable, stage: str, used: Container[Variable]) -> InterfaceVariable:
        type = variable.data_type or variable.result_type
        own = self._layouts.geometry.decorations(variable)[None]
        block = peeled(type)[1]
        of_members = []
        if isinstance(block, StructType):
            self._layouts.count(block)
            decorations = self._layouts.geometry.decorations(block)
            of_members = [decorations.get(at, {}) for at in range(block.member_count)]

        shared = own.keys() | (set(of_members[0]).intersection(*of_members) if of_members else ())
        builtin = own[Decoration.BuiltIn].name if Decoration.BuiltIn in own else ""
        patch = Decoration.Patch in shared or builtin in _OF_A_PATCH
        per_primitive = Decoration.PerPrimitiveEXT in shared or (
            builtin.startswith("Primitive") and "Indices" in builtin
        )
        is_arrayed = (stage, variable.storage_class) in _ARRAYED and not patch and Decoration.PerTaskNV not in shared
        per_vertex = False
        if isinstance(type, ArrayLikeType) and (is_arrayed or Decoration.PerVertexKHR in shared):
            type, per_vertex = type.element_type, not per_primitive
        outer = _Inherited(patch, per_vertex, per_primitive, (), variable in used, variable)
        return self._record(variable.display_name, type, own, None, outer)

    def _record(
        self, name: str | None, type: Type, own: Decorated, location: int | None, outer: _Inherited
    ) -> InterfaceVariable:
        geometry, builtin = self._layouts.geometry, own.get(Decoration.BuiltIn)
        location = None if builtin is not None else own.get(Decoration.Location, location)
        levels, inner = peeled(type)
        dims = tuple([decided(geometry.layout.length, level) for level in levels])
        per_primitive = outer.per_primitive or Decoration.PerPrimitiveEXT in own
        traits = _Inherited(
            outer.patch or Decoration.Patch in own,
            outer.per_vertex and not per_primitive,
            per_primitive,
            tuple(sorted({*outer.qualifiers, *qualifiers_of(own)})),
            outer.used,
            outer.variable,
        )
        taken: int | None
        format = members = None
        if isinstance(inner, StructType):
            decorations, parts, following = geometry.decorations(inner), [], location
            for at, part in enumerate(inner.parts):
                member = self._record(inner.member_name(at) or None, part, decorations.get(at, {}), following, traits)
                parts.append(member)
                if member.location is not None:
                    following = member.location + (member.locations or 0)
            placed = {member.location: member.locations or 0 for member in parts if member.location is not None}
            location, taken, members = min(placed, default=location), sum(placed.values()), tuple(parts)
        else:
            column = inner.column_type if isinstance(inner, MatrixType) else inner
            taken = (inner.column_count if isinstance(inner, MatrixType) else 1) * _locations_of(column)
            format = attribute_format(column)
        for length in dims:
            taken = None if taken is None or length is None else taken * length
        return InterfaceVariable(
            name,
            location,
            None if location is None else taken,
            None if location is None else own.get(Decoration.Component, 0),
            format,
            inner.spelling,
            dims,
            None if builtin is None else builtin.name,
            own.get(Decoration.UserSemantic),
            own.get(Decoration.Index),
            *traits,
            members,
        )


def _locations_of(column: Type) -> int:
    scalar = column.scalar_type
    is_wide = isinstance(scalar, NumberType) and scalar.width == 64
    return 2 if is_wide and isinstance(column, VectorType) and column.component_count > 2 else 1
