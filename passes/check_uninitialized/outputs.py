"""Outputs that a stage leaves unwritten.

That is often legal: the next stage may ignore the output, a write mask may hide it, or the primitive may be culled. So
it is a warning, except for a fragment's depth, which is always used.
"""

from collections.abc import Iterator
from typing import NamedTuple

from spvmod import BuiltIn, CallGraph, Decoration, EntryPoint, Instruction, Op, StorageClass, Variable, trace_pointer
from spvmod.analysis.memory.pointers import literal_index
from spvmod.ir.type_kinds import without_arrays

from .cells import Values, entry_points_of
from .effects import Severity
from .storage import SHARING_STAGES, pointee_of


class Output(NamedTuple):
    variable: Variable
    span: slice
    name: str
    severity: Severity


def outputs_of(values: Values, entry: EntryPoint) -> Iterator[Output]:
    """A built-in counts only if the stage writes it somewhere, since compilers declare some that it need not write."""
    functions = set(CallGraph(entry.module).reachable(entry.function))
    variables = [item for item in entry.interface if item.storage_class == StorageClass.Output]
    if variables and entry.stage in SHARING_STAGES:
        values.probes.note(entry.function, "unwritten outputs are not looked for, since invocations share them")
        return
    for variable in filter(values.probes.is_original, variables):
        type, name = pointee_of(variable), variable.display_name
        users = [
            user for user in variable.uses if user.block and user.function in functions and user.opcode != Op.ExtInst
        ]
        if not values.count(type):
            values.probes.note(entry.function, f"the output {name or ''} is too large to look for unwritten parts in")
        elif type.is_struct:
            paths = [trace_pointer(user).steps for user in users if user.type and user.type.is_pointer]
            used = {literal_index(steps[0].value) for steps in paths if steps}
            for member in range(len(type.parts)):
                builtin = type.get_decoration(Decoration.BuiltIn, member=member)
                if builtin is None or member in used:
                    title = type.member_name(member) or (builtin.name if builtin is not None else f"{name}.{member}")
                    yield Output(variable, values.span(type, [member]), f"`{title}`", "warning")
        elif variable.builtin is None or users:
            location = variable.get_decoration(Decoration.Location)
            title = name or (variable.builtin.name if variable.builtin is not None else None)
            severity: Severity = "error" if variable.builtin == BuiltIn.FragDepth else "warning"
            yield Output(variable, slice(None), f"`{title}`" if title else f"at location {location}", severity)


def severity_of_store(store: Instruction, variable: Instruction) -> Severity:
    """HLSL returns all outputs in one struct, so an output that it leaves unwritten becomes a store of nothing."""
    if store.opcode == Op.Store and store.object.opcode == Op.Undef:
        return "warning"
    is_fragment = any(x.stage == "fragment" for x in entry_points_of(store))
    block = without_arrays(pointee_of(variable)) if variable.opcode == Op.Variable else None
    is_builtin = any(item.kind == Decoration.BuiltIn for x in (variable, block or variable) for item in x.decorations)
    return "error" if is_fragment or is_builtin else "warning"
