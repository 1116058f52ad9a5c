"""Accesses to an invocation's own element, as in `tile[gl_LocalInvocationIndex]`, which cannot race with each other."""

from collections.abc import Hashable, Sequence

from spvmod import (
    BuiltIn,
    ControlFlow,
    EntryPoint,
    Instruction,
    MemoryAnalysis,
    Op,
    StorageClass,
    Variable,
    trace_pointer,
)
from spvmod.analysis.integers import IntegerRanges
from spvmod.analysis.local_size import local_size
from spvmod.analysis.memory.pointers import literal_index
from spvmod.ir.debug_info import has_no_effect

from .accesses import Access

_ALL_AXES = frozenset(range(3))


class Ownership:
    def __init__(self, entries: Sequence[EntryPoint]) -> None:
        ranges, self._axes = IntegerRanges(entries[0].module), set[int]()  # those along which invocations may differ
        for sizes in map(local_size, entries):
            known = [size if isinstance(size, int) else ranges.constant(size) for size in sizes] if sizes[1:] else ()
            self._axes |= _ALL_AXES - {axis for axis, size in enumerate(known) if size == 1}

    def key_of(self, access: Access) -> Hashable:
        """Two accesses with the same key touch different bytes in different invocations of a workgroup. Or None."""
        root, steps, _ = trace_pointer(access.memory.operand)
        if not isinstance(root, Variable) or access.memory.extent != "whole" or any(x.position < 0 for x in steps):
            return None
        found = [(at, step.container, axes) for at, step in enumerate(steps) if (axes := _axes_of(step.value))]
        is_covered = self._axes <= {axis for *_, axes in found for axis in axes}
        return (root, *found) if is_covered and root.opcode == Op.Variable else None


def _axes_of(value: Instruction) -> frozenset[int]:
    """The axes of the local id that an index is: one, or all three for LocalInvocationIndex."""
    component: int | None = None
    seen = set()
    while value not in seen and value.result_type.scalar_type.is_int and value.result_type.scalar_type.width == 32:
        seen.add(value)
        if value.opcode in (Op.Bitcast, Op.CopyObject):
            value = value.operand
        elif value.opcode == Op.CompositeExtract and value.composite.result_type.is_vector:
            value, component = value.composite, value.indexes[0]
        elif value.opcode == Op.Load:
            root, steps, _ = trace_pointer(value.pointer)
            if not isinstance(root, Variable) or (steps and not steps[0].container.is_vector):
                break
            component = literal_index(steps[0].value) if steps else component
            if root.builtin == BuiltIn.LocalInvocationIndex:
                return _ALL_AXES
            if root.builtin == BuiltIn.LocalInvocationId and component is not None:
                return frozenset([component])
            value = _only_value(root, value) or value
    return frozenset()


def _only_value(variable: Variable, load: Instruction) -> Instruction | None:
    """Unoptimised code keeps each index in a local variable that is stored once."""
    if variable.storage_class != StorageClass.Function or variable.function is None:
        return None
    users = [
        x for _, x in MemoryAnalysis.uses_below(variable) if MemoryAnalysis.role_of(x.opcode) not in ("load", "index")
    ]
    match [user for user in users if not has_no_effect(user)]:
        case [store] if store.opcode == Op.Store and store.pointer is variable:
            return store.object if ControlFlow(variable.function).dominates(store, load) else None
    return None
