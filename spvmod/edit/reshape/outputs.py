"""A stage's built-in outputs, and the points at which its outputs are final."""

from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.edit.building.builder import Builder
from spvmod.edit.reshape.functions import callers_first, clone_function
from spvmod.edit.reshape.locations import arrayed
from spvmod.edit.reshape.struct_members import add_member, retype_member
from spvmod.edit.reshape.variables import retype_variable
from spvmod.enums import BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass
from spvmod.errors import EditError, OperandError
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import EntryPoint, Variable
from spvmod.text import listing
from spvmod.types.builtins import OUTPUT_STAGES, PER_VERTEX, builtin_type
from spvmod.types.variables import builtin_member

_EMITS = (Op.EmitVertex, Op.EmitStreamVertex)
_MODES = {"FragDepth": ExecutionMode.DepthReplacing, "FragStencilRefEXT": ExecutionMode.StencilRefReplacingEXT}
# What writing a built-in needs, by built-in and stage. glslang declares some in gl_PerVertex without their capability.
_CAPABILITIES = {
    ("ClipDistance", None): "ClipDistance",
    ("CullDistance", None): "CullDistance",
    ("PointSize", "geometry"): "GeometryPointSize",
    ("PointSize", "tessellation_control"): "TessellationPointSize",
    ("PointSize", "tessellation_evaluation"): "TessellationPointSize",
    ("Layer", "vertex"): "ShaderViewportIndexLayerEXT",
    ("Layer", "tessellation_evaluation"): "ShaderViewportIndexLayerEXT",
    ("ViewportIndex", "vertex"): "ShaderViewportIndexLayerEXT",
    ("ViewportIndex", "tessellation_evaluation"): "ShaderViewportIndexLayerEXT",
    ("ViewportIndex", "geometry"): "MultiViewport",
}


def at_final_outputs(entry_point: EntryPoint) -> list[Builder]:
    """A Builder at each point where a stage hands its outputs on: before each EmitVertex, or else before each return.

    Code there runs for this entry point alone, since a function that it shares with another is cloned first. In a
    tessellation control stage, only the invocation's own vertex is final. A mesh stage has no such point.
    """
    if not isinstance(entry_point, EntryPoint):
        raise OperandError(f"expected an entry point, got {entry_point!r}")
    if entry_point.stage == "mesh":
        raise EditError("any invocation may write any output of a mesh stage, so edit the stores instead")
    if entry_point.stage not in ("vertex", "tessellation_control", "tessellation_evaluation", "geometry", "fragment"):
        raise EditError(f"a {entry_point.stage} stage has no outputs")
    _unshare(entry_point)
    if entry_point.stage != "geometry":
        return Builder.at_exits(entry_point)
    functions = CallGraph(entry_point.module).reachable(entry_point)
    return [Builder.before(emit) for function in functions for emit in function.instructions(*_EMITS)]


def _unshare(entry: EntryPoint) -> None:
    """Give an entry point its own copy of its function, and of those that lead to an EmitVertex."""
    module, graph = entry.module, CallGraph(entry.module)
    if len(graph.entry_points_of(entry.function)) > 1:
        modes, shared = entry.execution_modes, entry.function
        entry.entry_point = clone_function(shared)
        for mode in modes:
            module.insert_copy(mode, {shared: entry.function})
    emitting: set[Function] = set()
    for function in graph.reachable(entry):
        if function.instructions(*_EMITS) or not emitting.isdisjoint(graph.callees(function)):
            emitting.add(function)
    for function in callers_first(module):
        if function in emitting and len(graph.entry_points_of(function)) > 1:
            calls = [call for call in graph.calls_of(function) if call.function in graph.reachable(entry)]
            clone = clone_function(function)
            for call in calls:
                call.callee = clone


def builtin_output(builder: Builder, builtin: BuiltIn, *indexes: Any, type: Type | None = None) -> Instruction:
    """A pointer to a built-in output, whether that is a variable or a member of a block such as gl_PerVertex.

    It is declared if need be, with its capability and execution mode. `indexes` go on into it. In a mesh stage the
    first is the vertex or primitive; a tessellation control stage gets the invocation's own vertex. An existing output
    keeps its type unless `type` is given, as to lengthen ClipDistance.
    """
    entries = CallGraph(builder.module).entry_points_of(builder.function)
    if len(entries) != 1:
        names = listing(entry.name or "" for entry in entries)
        raise EditError(f"an output belongs to one entry point, and this function serves: {names}")
    entry, builtin = entries[0], BuiltIn(builtin)
    stages = OUTPUT_STAGES.get(builtin.name)
    if entry.stage not in (stages or [entry.stage] * (type is not None)):
        advice = "" if stages else "; if it is one that spvmod does not know, give its type"
        raise EditError(f"{builtin.name} is not an output of a {entry.stage} stage{advice}")
    if entry.stage == "mesh" and not indexes:
        raise OperandError(f"give the index of the vertex or primitive whose {builtin.name} is meant")
    if capability := _CAPABILITIES.get((builtin.name, entry.stage)) or _CAPABILITIES.get((builtin.name, None)):
        builder.module.require_capability(Capability[capability])
    variable = builder.types.find_builtin(builtin, entry, output=True) or _declare(entry, builtin, type)
    if builtin.name in _MODES and not any(mode.mode == _MODES[builtin.name] for mode in entry.execution_modes):
        builder.module.set_execution_mode(entry, _MODES[builtin.name])
    path = list(indexes)
    if entry.stage == "tessellation_control" and builtin.name in PER_VERTEX:
        path.insert(0, builder.builtin(BuiltIn.InvocationId))
    if (member := builtin_member(block := variable.resource_type, builtin)) is not None:
        assert isinstance(block, StructType)
        path.insert(variable.data_type is not block, member)
        if type is not None and type is not block.part(member):
            retype_member(block, member, type)
    elif type is not None and (whole := _whole_type(entry, builtin, type)) is not variable.data_type:
        retype_variable(variable, whole)
    return builder.access_chain(variable, *path) if path else variable


def _whole_type(entry: EntryPoint, builtin: BuiltIn, type: Type) -> Type:
    if builtin.name.startswith("TessLevel"):
        return type
    return arrayed(entry, type, is_output=True, per_primitive=builtin.name not in PER_VERTEX)


def _declare(entry: EntryPoint, builtin: BuiltIn, type: Type | None) -> Variable:
    """As a member of the block that the stage has for such outputs, or else as a variable."""
    types, name = entry.module.types, builtin.name
    type = type or builtin_type(types, builtin)
    is_per_primitive = entry.stage == "mesh" and name not in PER_VERTEX and not name.endswith("IndicesEXT")
    marks = [Decoration.PerPrimitiveEXT] * is_per_primitive + [Decoration.Patch] * name.startswith("TessLevel")
    for variable in entry.interface if name in PER_VERTEX or is_per_primitive else ():
        block = variable.resource_type
        if variable.storage_class == StorageClass.Output and isinstance(block, StructType):
            first = block.get_decoration(Decoration.BuiltIn, member=0)
            if first is not None and (first.name in PER_VERTEX) == (name in PER_VERTEX):
                member = add_member(block, f"gl_{name}", type)
                block.decorate(Decoration.BuiltIn, builtin, member=member)
                for mark in marks:
                    block.decorate(mark, member=member)
                return variable
    variable = types.create_variable(
        StorageClass.Output, _whole_type(entry, builtin, type), name=f"gl_{name}", entry_points=[entry]
    )
    variable.decorate(Decoration.BuiltIn, builtin)
    for mark in marks:
        variable.decorate(mark)
    return variable
