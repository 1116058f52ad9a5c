"""How far a load or store of a cooperative matrix reaches, and whether it is aligned.

Row r (or column r) starts `r * stride` elements after the pointer, where an element is what the pointer points to. Its
components follow one another from there, and need not have the elements' type.
"""

from functools import partial

from spvmod import Builder, Check, Instruction, LayoutError, MemoryAccess, Op, PointerType
from spvmod.analysis.layout import address_of
from spvmod.edit.extents import matrix_lines
from spvmod.edit.routes import Route, holds_descriptors
from spvmod.edit.words import ALL_BITS, Word, apply, as_word, offset_of

from .addresses import address_bounds, low_word
from .bounds import ARRAY, BUFFER, MISALIGNED, Bound, UncheckableError
from .buffers import Buffers, runtime_array_of
from .workspace import Workspace

_MOST_ALIGNMENT = 16  # bytes


def matrix_bounds(space: Workspace, buffers: Buffers, access: MemoryAccess) -> list[Bound]:
    """They take the pointer's own indexes to be in range."""
    item, pointer, route = access.instruction, access.operand.result_type, space.routes[access.operand][-1]
    if not isinstance(pointer, PointerType) or not pointer.pointee.scalar_type.is_scalar:
        raise UncheckableError("its pointer has no type of number")
    builder, size = Builder.before(item), space.layouts.size(pointer.pointee)
    if (shape := matrix_lines(builder, access)) is None:
        raise UncheckableError("its layout is neither by rows nor by columns")
    (lines, line, stride), compute = shape, partial(apply, builder)
    steps = compute(Op.ISub, lines, 1)
    if pointer.is_device_pointer:
        bounds = address_bounds(space, access, _saturated(builder, compute(Op.IMul, steps, size), stride, line))
        return [*bounds, _aligned(builder, low_word(builder, access.operand), compute(Op.IMul, stride, size), line)]

    start, length, at = _position(space, buffers, builder, route, item)
    extent = _saturated(builder, steps, stride, compute(Op.UDiv, compute(Op.IAdd, line, size - 1), size))
    holds = builder.u_less_than_equal(as_word(builder, extent), as_word(builder, compute(Op.ISub, length, start)))
    kind = BUFFER if at == runtime_array_of(route) else ARRAY
    label = f"a cooperative matrix ends outside {space.name(route, at)}"
    values = {"index": start, "elements": extent, "length": length}
    bounds = [Bound(Check(holds, kind, label, values), is_further=True)]
    if route.is_in_buffer and runtime_array_of(route) is None:
        bounds += filter(None, [buffers.bound_of(route, item, None, compute(Op.IMul, extent, size))])
    try:
        offset = offset_of(builder, address_of(access.operand, space.layouts), judged=False)[0]
    except LayoutError:  # the driver places shared memory, and is taken to align its arrays
        offset = compute(Op.IMul, start, size)
    bounds.append(_aligned(builder, offset, compute(Op.IMul, stride, size), line))
    resource, element = route.resource, buffers.element_of(route)
    return [Bound(bound.check._replace(resource=resource, element=element), is_further=True) for bound in bounds]


def _aligned(builder: Builder, offset: Word, stride: Word, line: Word) -> Bound:
    """To 16 bytes, or to those of a shorter row (VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986)."""
    compute = partial(apply, builder)
    alignment = compute(Op.Select, compute(Op.ULessThan, line, _MOST_ALIGNMENT), line, _MOST_ALIGNMENT)
    excess = compute(Op.BitwiseOr, compute(Op.UMod, offset, alignment), compute(Op.UMod, stride, alignment))
    label = "the start or the stride of a cooperative matrix is not aligned"
    values = {"offset": offset, "stride": stride, "alignment": alignment}
    return Bound(Check(builder.i_equal(as_word(builder, excess), 0), MISALIGNED, label, values), is_further=True)


def _saturated(builder: Builder, steps: Word, stride: Word, line: Word) -> Word:
    """steps * stride + line, or the largest uint32 where that would wrap."""
    compute = partial(apply, builder)
    most = compute(
        Op.UDiv, compute(Op.ISub, ALL_BITS, line), compute(Op.Select, compute(Op.IEqual, steps, 0), 1, steps)
    )
    fits = compute(Op.LogicalOr, compute(Op.IEqual, steps, 0), compute(Op.ULessThanEqual, stride, most))
    return compute(Op.Select, fits, compute(Op.IAdd, compute(Op.IMul, stride, steps), line), ALL_BITS)  # type: ignore[no-any-return]


def _position(
    space: Workspace, buffers: Buffers, builder: Builder, route: Route, item: Instruction
) -> tuple[Word, Word, int]:
    """The pointer's index and the length of its array, in elements, and the first step that indexes that array.

    An array of arrays counts as one, since a matrix is often loaded from all the rows of `tile[16][16]`.
    """
    start: Word = 0
    length: Word = 1
    first = len(route.steps)
    while first and (step := route.steps[first - 1]).container.is_array and not holds_descriptors(step):
        first, array = first - 1, step.container
        if step is route.steps[-1] and array.array_stride not in (None, space.layouts.size(array.element_type)):
            raise UncheckableError("its array has padding between the elements")
        count = space.layouts.sizes.length_of(array)
        if count is None and (bound := buffers.bound_of(route, item, None, by_element=True)):
            count = (bound.check.values or {}).get("length")
        if count is None:
            raise UncheckableError("the length of its array is not known")
        start = apply(builder, Op.IAdd, start, apply(builder, Op.IMul, as_word(builder, step.value), length))
        length = apply(builder, Op.IMul, length, count if isinstance(count, int) else as_word(builder, count))
    if first == len(route.steps):
        raise UncheckableError("the array that its pointer points into is not known here")
    return start, length, first
