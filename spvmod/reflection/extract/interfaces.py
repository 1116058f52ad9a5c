"""Inputs and outputs, with the locations that Vulkan assigns them."""

from collections.abc import Container

import attrs

from spvmod.analysis.memory.locations import decided, peeled
from spvmod.enums import Decoration, StorageClass
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import ArrayLikeType, MatrixType, NumberType, StructType
from spvmod.ir.values import Variable
from spvmod.reflection.extract.struct_layouts import Decorated, Layouts, qualifiers_of
from spvmod.reflection.model.stages import InterfaceVariable
from spvmod.reflection.model.vocabulary import attribute_format, spelling_of
from spvmod.types.evaluate import Evaluator
from spvmod.types.layout import vector_length

# In these interfaces, a variable is an array with an element for each vertex or primitive. That takes no locations.
_ARRAYED = {
    ("tessellation_control", StorageClass.Input),
    ("tessellation_control", StorageClass.Output),
    ("tessellation_evaluation", StorageClass.Input),
    ("geometry", StorageClass.Input),
    ("mesh", StorageClass.Output),
}
_BUILTIN, _PATCH, _PER_PRIMITIVE = Decoration.BuiltIn, Decoration.Patch, Decoration.PerPrimitiveEXT
_OF_A_PATCH = ("TessLevelOuter", "TessLevelInner")


@attrs.frozen
class _Inherited:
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

        shared = own.keys() | set(of_members[0]).intersection(*of_members) if of_members else own
        builtin = own[_BUILTIN].name if _BUILTIN in own else ""
        patch = _PATCH in shared or builtin in _OF_A_PATCH
        per_primitive = _PER_PRIMITIVE in shared or (builtin.startswith("Primitive") and "Indices" in builtin)
        is_arrayed = (stage, variable.storage_class) in _ARRAYED and not patch and Decoration.PerTaskNV not in shared
        per_vertex = False
        if isinstance(type, ArrayLikeType) and (is_arrayed or Decoration.PerVertexKHR in shared):
            type, per_vertex = type.element_type, not per_primitive
        outer = _Inherited(patch, per_vertex, per_primitive, (), variable in used, variable)
        return self._record(variable.display_name, type, own, None, outer)

    def _record(
        self, name: str | None, type: Type, own: Decorated, location: int | None, outer: _Inherited
    ) -> InterfaceVariable:
        geometry, builtin = self._layouts.geometry, own.get(_BUILTIN)
        location = None if builtin is not None else own.get(Decoration.Location, location)
        levels, inner = peeled(type)
        dims = tuple(decided(geometry.layout.length, level) for level in levels)
        per_primitive = outer.per_primitive or _PER_PRIMITIVE in own
        traits = attrs.evolve(
            outer,
            patch=outer.patch or _PATCH in own,
            per_vertex=outer.per_vertex and not per_primitive,
            per_primitive=per_primitive,
            qualifiers=tuple(sorted({*outer.qualifiers, *qualifiers_of(*own)})),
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
            spelling = inner.spelling
        else:
            taken, format, spelling = _leaf(inner, geometry.layout.evaluator)
        for length in dims:
            taken = None if taken is None or length is None else taken * length
        return InterfaceVariable(
            name=name,
            location=location,
            locations=None if location is None else taken,
            component=None if location is None else own.get(Decoration.Component, 0),
            format=format,
            type_name=spelling,
            dims=dims,
            builtin=None if builtin is None else builtin.name,
            semantic=own.get(Decoration.UserSemantic),
            blend_index=own.get(Decoration.Index),
            members=members,
            **attrs.asdict(traits, recurse=False),
        )


def _leaf(type: Type, evaluator: Evaluator) -> tuple[int, str | None, str]:
    """The number of locations, the format and the spelling of anything but an array or a struct."""
    column, columns = (type.column_type, type.column_count) if isinstance(type, MatrixType) else (type, 1)
    length, scalar = vector_length(column, evaluator), column.scalar_type
    # A location has four components of 32 bits. A 64-bit value takes two of them, and a narrower one a whole one.
    components = (length or 1) * (2 if isinstance(scalar, NumberType) and scalar.width == 64 else 1)
    spelling = spelling_of(type, length if column is type else None)
    return columns * -(-components // 4), attribute_format(scalar, length or 1), spelling
