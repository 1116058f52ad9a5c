"""The numbers of vertices and primitives that a mesh shader says it puts out."""

from spvmod import Builder, BuiltIn, CallGraph, Check, EditError, ExecutionMode, Instruction, Instrumenter

from .bounds import ARRAY

_COUNTS = (
    ("vertex_count", ExecutionMode.OutputVertices, "vertices"),
    ("primitive_count", ExecutionMode.OutputPrimitivesEXT, "primitives"),
)


def limit_mesh_outputs(probes: Instrumenter, item: Instruction) -> list[Check]:
    """The checks of an OpSetMeshOutputsEXT, which from now on is given no more than the shader declares."""
    builder, checks = Builder.before(item), []
    entries = CallGraph(item.module).entry_points_of(builder.function)
    probes.note(item, "writes past the counts that are set here, and the values of primitive indices, are not checked")
    for operand, mode, what in _COUNTS:
        declared = {
            found.get_parameters("mode")[0]
            for entry in entries
            for found in entry.execution_modes
            if found.mode == mode
        }
        if len(declared) != 1:
            probes.note(item, f"the number of {what} is not checked: the entry points do not declare one limit")
            continue
        count, (limit,) = item.get_operand(operand), declared
        fits = builder.u_less_than_equal(count, limit)
        item.set_operand(operand, builder.select(fits, count, limit))
        label = f"the mesh shader puts out more {what} than it declares"
        checks.append(Check(fits, ARRAY, label, {what: count, "limit": limit}))
    try:  # the counts are taken from the workgroup's first invocation, so those of the others may be anything
        is_ignored = builder.i_not_equal(builder.builtin(BuiltIn.LocalInvocationIndex), 0)
    except EditError:  # several entry points each have their own variable for it
        return checks
    return [check._replace(condition=builder.logical_or(check.condition, is_ignored)) for check in checks]
