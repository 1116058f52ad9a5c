"""Indexes into arrays, matrices and vectors whose type gives their length."""

from collections.abc import Iterator

from spvmod import Builder, Check, Instruction, Op, RuntimeArrayType
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.routes import Route, holds_descriptors

from .bounds import ARRAY, Bound
from .workspace import Workspace

_MATRIX_LENGTHS = {
    Op.TypeCooperativeMatrixKHR: Op.CooperativeMatrixLengthKHR,
    Op.TypeCooperativeMatrixNV: Op.CooperativeMatrixLengthNV,
}


def index_bounds(space: Workspace, route: Route, element: Instruction | None) -> Iterator[Bound]:
    """For each index that is not provably in range. `element` is the index of the route's descriptor."""
    for at, step in enumerate(route.steps):
        container, chain = step.container, step.chain
        if container.is_struct or (at == 0 and holds_descriptors(step)):
            continue
        length = space.layouts.sizes.length_of(container)
        if container.opcode in _MATRIX_LENGTHS:
            length = Builder.before(chain).emit(_MATRIX_LENGTHS[container.opcode], container)
        if length is None:
            _note_open_step(space, route, at)
        elif not space.ranges(chain).is_below(step.value, length, chain):
            holds, values = space.below(step.value, length, chain)
            label = f"an index is outside {space.name(route, at)}"
            check = Check(holds, ARRAY, label, values, resource=route.resource, element=element)
            yield Bound(check, (step, holds), has_element=True)


def _note_open_step(space: Workspace, route: Route, at: int) -> None:
    """A runtime array or an OpPtrAccessChain is checked by its buffer's size or its address, where it has one."""
    step = route.steps[at]
    if route.is_in_buffer or step.chain.result_type.is_device_pointer:
        return
    if isinstance(step.container, RuntimeArrayType):
        space.note(step.chain, f"an index into {space.name(route, at)} is not checked: its length is not known")
    elif literal_index(step.value) != 0:
        reason = "OpPtrAccessChain steps through an array that its pointer does not name"
        space.note(step.chain, f"an index into {space.name(route, at)} is not checked: {reason}")


def component_checks(space: Workspace, item: Instruction) -> list[Check]:
    """For OpVectorExtractDynamic and OpVectorInsertDynamic."""
    length = space.layouts.sizes.length_of(item.vector.result_type)
    if length is None or space.ranges(item).is_below(item.index, length, item):
        return []
    holds, values = space.below(item.index, length, item)
    return [Check(holds, ARRAY, f"an index is outside {item.vector.name or 'a vector'}", values)]
