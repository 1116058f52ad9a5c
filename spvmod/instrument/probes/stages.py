"""What identifies an invocation in each stage, and what a stage needs in order to write to a buffer."""

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.enums import BuiltIn, ExecutionMode, Op
from spvmod.errors import EditError
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import EntryPoint

_GLOBAL = ("GlobalInvocationId.x", "GlobalInvocationId.y", "GlobalInvocationId.z")
_LAUNCH = ("LaunchIdKHR.x", "LaunchIdKHR.y", "LaunchIdKHR.z")
_RAY_STAGES = ("RayGeneration", "Intersection", "AnyHit", "ClosestHit", "Miss", "Callable")
# SampleId is left out, since reading it would turn sample shading on.
_COORDINATES = {
    "Vertex": ("VertexIndex", "InstanceIndex"),
    "TessellationControl": ("PrimitiveId", "InvocationId"),
    "TessellationEvaluation": ("PrimitiveId",),
    "Geometry": ("PrimitiveId", "InvocationId"),
    "Fragment": ("FragCoord.x", "FragCoord.y"),
    **dict.fromkeys(("GLCompute", "TaskNV", "MeshNV", "TaskEXT", "MeshEXT"), _GLOBAL),
    **{f"{stage}KHR": _LAUNCH for stage in _RAY_STAGES},
}
_FEATURES = {
    "Fragment": "fragmentStoresAndAtomics",
    **dict.fromkeys(
        ("Vertex", "TessellationControl", "TessellationEvaluation", "Geometry"), "vertexPipelineStoresAndAtomics"
    ),
}


def coordinates_of(entry: EntryPoint) -> tuple[str, ...]:
    return _COORDINATES.get(entry.execution_model.name, ())


def feature_of(entry: EntryPoint) -> str | None:
    return _FEATURES.get(entry.execution_model.name)


def may_be_hidden(entry: EntryPoint) -> bool:
    """A fragment shader that writes to memory runs before the depth test, unless it asks for the opposite."""
    modes = entry.module.instructions(Op.ExecutionMode)
    is_early = any(
        item.entry_point is entry.function and item.mode == ExecutionMode.EarlyFragmentTests for item in modes
    )
    return entry.stage == "fragment" and not is_early


def load_coordinates(builder: Builder, entry: EntryPoint) -> list[Instruction]:
    """As unsigned integers."""
    word, loaded, found = builder.types.get_int(32), {}, []
    for coordinate in coordinates_of(entry):
        name, _, component = coordinate.partition(".")
        if name not in loaded:
            loaded[name] = builder.builtin(BuiltIn[name])
        value = loaded[name]
        if component and (type := value.result_type).is_vector and "xyz".index(component) < type.component_count:
            value = point_of(builder).put(Op.CompositeExtract, type.scalar_type, value.id, "xyz".index(component))
        elif component:
            raise EditError(f"the built-in {name} is a {type.spelling}")
        if value.result_type.is_float:
            value = builder.convert_f_to_u(value)
        elif value.result_type.width != 32:
            value = builder.u_convert(value)
        found.append(value if value.result_type is word else builder.bitcast(value, type=word))
    return found
