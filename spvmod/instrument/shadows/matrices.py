"""Which cells the load or store of a cooperative matrix touches.

All the invocations of a scope make such an access together, and only the driver knows which of them touches what. So
for a shadow, each takes some of the matrix's rows or columns for its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import attrs

from spvmod.analysis.memory.operands import MemoryAccess
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.building.builder import Builder
from spvmod.edit.extents import matrix_lines
from spvmod.edit.words import Word, apply, as_word
from spvmod.enums import BuiltIn, Capability, Op, Scope
from spvmod.instrument.shadows.memory import Place, ShadowMemory
from spvmod.instrument.shadows.routines import records_of
from spvmod.instrument.shadows.workgroup_scratch import unsigned_builtin, workgroup_size
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import fixed


def scope_of(access: MemoryAccess) -> Scope | None:
    """That of the invocations which share a matrix. None for any other access."""
    if access.extent != "matrix":
        return None
    item = access.instruction
    matrix = item.result_type if access.kind == "read" else item.object.result_type
    return Scope.Subgroup if literal_index(matrix.operands[1]) == Scope.Subgroup else Scope.Workgroup


@contextmanager
def own_lines(
    builder: Builder, access: MemoryAccess, memory: ShadowMemory, start: Place
) -> Iterator[tuple[Place, Word]]:
    """Repeats its `with` block for each row or column that this invocation takes, and gives its place and its units."""
    compute, found, element = partial(apply, builder), matrix_lines(builder, access), access.operand.result_type.pointee
    assert found is not None
    (lines, line_bytes, stride), units = found, fixed(memory.layouts.of(element).size)
    if isinstance(memory.layouts, ExplicitLayout):
        size = line_bytes
    else:
        element_bytes = ExplicitLayout().size(element)
        size = compute(Op.IMul, compute(Op.UDiv, compute(Op.IAdd, line_bytes, element_bytes - 1), element_bytes), units)
    if scope_of(access) == Scope.Subgroup:
        builder.module.require_capability(Capability.GroupNonUniform)
        own, count = (unsigned_builtin(builder, x) for x in (BuiltIn.SubgroupLocalInvocationId, BuiltIn.SubgroupSize))
    else:
        own, count = (
            unsigned_builtin(builder, BuiltIn.LocalInvocationIndex),
            workgroup_size(records_of(builder.module), builder, None),
        )
    with builder.for_(builder.u_div(builder.i_add(builder.i_sub(as_word(builder, lines), 1), count), count)) as turn:
        line = builder.i_add(builder.i_mul(turn, count), own)
        place = memory.moved(builder, start, compute(Op.IMul, line, compute(Op.IMul, stride, units)))
        yield (
            attrs.evolve(place, is_inside=compute(Op.LogicalAnd, place.is_inside, builder.u_less_than(line, lines))),
            size,
        )
