"""Adding inputs and outputs at locations."""

from spvmod.enums import Decoration, ExecutionMode, StorageClass
from spvmod.errors import EditError, OperandError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import NumberType, StructType, types_within
from spvmod.ir.values import EntryPoint, Variable
from spvmod.reflection import InterfaceVariable, reflect
from spvmod.types.variables import needs_flat

_MAX_PATCH_VERTICES = 32  # the least maxTessellationPatchSize that Vulkan allows, and the length that glslang declares
_VERTICES = {"InputPoints": 1, "InputLines": 2, "Triangles": 3, "InputLinesAdjacency": 4, "InputTrianglesAdjacency": 6}
_TESSELLATION = ("tessellation_control", "tessellation_evaluation")
_GRAPHICS = ("vertex", *_TESSELLATION, "geometry", "fragment")


def arrayed(entry: EntryPoint, type: Type, *, is_output: bool, per_primitive: bool = False) -> Type:
    """The type with the outer array level that a stage has for its vertices or primitives, if it has one."""
    modes = {item.mode.name: item.get_parameters("mode") for item in entry.execution_modes}
    length: int | None
    if is_output and entry.stage in ("tessellation_control", "mesh"):
        mode = ExecutionMode.OutputPrimitivesEXT if per_primitive else ExecutionMode.OutputVertices
        length = modes.get(mode.name, [None])[0]
    elif not is_output and entry.stage in _TESSELLATION:
        length = _MAX_PATCH_VERTICES
    elif not is_output and entry.stage == "geometry":
        length = next((count for name, count in _VERTICES.items() if name in modes), None)
    else:
        return type
    if length is None:
        raise EditError(f"the execution modes of {entry.name!r} do not say how many vertices or primitives it has")
    return entry.module.types.get_array(type, length)


def _located(entry: EntryPoint, storage_class: StorageClass) -> list[InterfaceVariable]:
    stage = next(stage for stage in reflect(entry.module).entry_points if stage.instruction is entry)
    return [
        item for item in (stage.outputs if storage_class == StorageClass.Output else stage.inputs) if item.locations
    ]


def _taken(item: InterfaceVariable) -> set[int]:
    return {location for locations, _ in item.occupied() for location in locations}


def _first_free(entry: EntryPoint, storage_class: StorageClass) -> int:
    return 1 + max((location for item in _located(entry, storage_class) for location in _taken(item)), default=-1)


def add_input(
    entry_point: EntryPoint, type: Type, location: int | None = None, *, name: str | None = None, patch: bool = False
) -> Variable:
    """Add an input at a location, by default after the highest in use. Raises EditError if the location is taken.

    A stage that sees several vertices gets an array of `type`, unless the input is per `patch`. An integer or double
    input of a fragment stage is Flat.
    """
    return _add(entry_point, StorageClass.Input, type, location, name, Decoration.Patch if patch else None)


def add_output(
    entry_point: EntryPoint,
    type: Type,
    location: int | None = None,
    *,
    name: str | None = None,
    patch: bool = False,
    per_primitive: bool = False,
) -> Variable:
    """Add an output, as `add_input` does an input. `per_primitive` is for mesh stages."""
    rate = Decoration.Patch if patch else Decoration.PerPrimitiveEXT if per_primitive else None
    return _add(entry_point, StorageClass.Output, type, location, name, rate)


def _add(
    entry: EntryPoint,
    storage_class: StorageClass,
    type: Type,
    location: int | None,
    name: str | None,
    rate: Decoration | None,
) -> Variable:
    if not isinstance(entry, EntryPoint) or not isinstance(type, Type):
        raise OperandError(f"expected an entry point and a type, got {entry!r} and {type!r}")
    is_output, types = storage_class == StorageClass.Output, entry.module.types
    stages = {None: (*_GRAPHICS, *["mesh"] * is_output), Decoration.PerPrimitiveEXT: ("mesh",)}
    if entry.stage not in stages.get(rate, (_TESSELLATION[not is_output],)):
        raise EditError(f"a {entry.stage} stage has no such {storage_class.name.lower()}")
    if not all(part.parts or isinstance(part, NumberType) for part in types_within(type)):
        raise EditError(f"only numbers and composites of them can have a location, not {type.spelling}")
    type = types.get_without_layout(type)
    if rate != Decoration.Patch:
        type = arrayed(entry, type, is_output=is_output, per_primitive=rate is not None)
    location = _first_free(entry, storage_class) if location is None else location
    variable = types.create_variable(storage_class, type, name=name, entry_points=[entry])
    try:
        variable.decorate(Decoration.Location, location)
        for kind in filter(None, [rate, Decoration.Flat if needs_flat(entry, storage_class, type) else None]):
            variable.decorate(kind)
        located = {item.variable: _taken(item) for item in _located(entry, storage_class)}
        for other, taken in located.items():
            if other is not variable and (shared := taken & located[variable]):
                raise EditError(f"location {min(shared)} is taken by {other.display_name or other!r}")
    except Exception:
        variable.erase()
        raise
    return variable


def locate_member(struct: StructType, index: int) -> None:
    """Give a new member of an input or output block its location, if the other members have their own."""
    is_located = any(applied.kind == Decoration.Location for applied in struct.decorations)
    places = [
        (entry, variable.storage_class)
        for entry in struct.module.entry_points
        for variable in entry.interface
        if variable.resource_type is struct and variable.storage_class in (StorageClass.Input, StorageClass.Output)
    ]
    if places and is_located:
        struct.decorate(Decoration.Location, 0, member=index)  # so that it does not count as following its neighbour
        struct.decorate(Decoration.Location, max(_first_free(*place) for place in places), member=index)
    if any(needs_flat(*place, struct.part(index)) for place in places):
        struct.decorate(Decoration.Flat, member=index)
