"""Inputs and outputs, with the locations that Vulkan assigns them."""

from collections.abc import Container

from spvmod.analysis.places import decided, peeled
from spvmod.enums import Decoration, StorageClass
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import ArrayLikeType, MatrixType, NumberType, StructType, VectorType
from spvmod.ir.values import Variable
from spvmod.reflection.members import Decorated, Layouts, decorations_of, qualifiers_of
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


class Interfaces:
    def __init__(self, layouts: Layouts) -> None:
        self._layouts = layouts
        self._counted: set[Variable] = set()

    def variable(self, variable: Variable, stage: str, used: Container[Variable]) -> InterfaceVariable:
        type = variable.data_type or variable.result_type
        own = decorations_of(variable)[None]
        block = peeled(type)[1]
        of_members = []
        if isinstance(block, StructType):
            if variable not in self._counted:
                self._counted.add(variable)
                self._layouts.count(block)
            decorations = decorations_of(block)
            of_members = [decorations.get(at, {}) for at in range(block.member_count)]

        def has(kind: Decoration) -> bool:
            return kind in own or (bool(of_members) and all(kind in member for member in of_members))

        builtin = own[Decoration.BuiltIn].name if Decoration.BuiltIn in own else ""
        patch = has(Decoration.Patch) or builtin in _OF_A_PATCH
        per_primitive = has(Decoration.PerPrimitiveEXT) or (builtin.startswith("Primitive") and "Indices" in builtin)
        is_arrayed = (stage, variable.storage_class) in _ARRAYED and not patch and not has(Decoration.PerTaskNV)
        per_vertex = False
        if isinstance(type, ArrayLikeType) and (is_arrayed or has(Decoration.PerVertexKHR)):
            type, per_vertex = type.element_type, not per_primitive
        inherited = InterfaceVariable(
            None, None, None, None, None, "", (), None, None, None, patch, per_vertex, per_primitive, (),
            variable in used, variable, None
        )  # fmt: skip
        return self._record(variable.display_name, type, own, None, inherited)

    def _record(
        self, name: str | None, type: Type, own: Decorated, location: int | None, outer: InterfaceVariable
    ) -> InterfaceVariable:
        builtin = own.get(Decoration.BuiltIn)
        location = None if builtin is not None else own.get(Decoration.Location, location)
        levels, inner = peeled(type)
        dims = tuple([decided(self._layouts.geometry.layout.length, level) for level in levels])
        per_primitive = outer.per_primitive or Decoration.PerPrimitiveEXT in own
        record = outer._replace(
            name=name,
            type_name=inner.spelling,
            dims=dims,
            builtin=None if builtin is None else builtin.name,
            semantic=own.get(Decoration.UserSemantic),
            blend_index=own.get(Decoration.Index),
            patch=outer.patch or Decoration.Patch in own,
            per_vertex=outer.per_vertex and not per_primitive,
            per_primitive=per_primitive,
            qualifiers=tuple(sorted({*outer.qualifiers, *qualifiers_of(own)})),
        )
        taken: int | None
        if isinstance(inner, StructType):
            decorations, members, following = decorations_of(inner), [], location
            for at, part in enumerate(inner.parts):
                member = self._record(inner.member_name(at) or None, part, decorations.get(at, {}), following, record)
                members.append(member)
                if member.location is not None:
                    following = member.location + (member.locations or 0)
            placed = {member.location: member.locations or 0 for member in members if member.location is not None}
            location, taken = min(placed, default=location), sum(placed.values())
            record = record._replace(members=tuple(members))
        else:
            column = inner.column_type if isinstance(inner, MatrixType) else inner
            taken = (inner.column_count if isinstance(inner, MatrixType) else 1) * _locations_of(column)
            record = record._replace(format=attribute_format(column))
        if location is None:
            return record
        for length in dims:
            taken = None if taken is None or length is None else taken * length
        return record._replace(location=location, locations=taken, component=own.get(Decoration.Component, 0))


def _locations_of(column: Type) -> int:
    scalar = column.scalar_type
    is_wide = isinstance(scalar, NumberType) and scalar.width == 64
    return 2 if is_wide and isinstance(column, VectorType) and column.component_count > 2 else 1
