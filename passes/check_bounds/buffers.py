"""Whether an access stays within the range of a buffer that is bound.

Vulkan lets a host bind less than a block declares, or only the start of an array's last element, as long as the rest is
not accessed. So what counts is the last byte of each access.
"""

import attrs

from spvmod import Builder, Check, Instruction, LayoutError, Op, PointerType, RuntimeArrayType, Type, Variable
from spvmod.analysis.layout import Address, address_of
from spvmod.edit.building.emitter import point_of
from spvmod.edit.carrying import Carrier
from spvmod.edit.routes import Route
from spvmod.edit.words import ALL_BITS, Word, apply, as_word, offset_of
from spvmod.types.layout_tree import fixed

from .bounds import BUFFER, Bound, UncheckableError
from .descriptors import Descriptors, is_storage_block
from .lengths import Lengths
from .workspace import Workspace

_SMALL_ELEMENT = 256  # bytes


class Buffers:
    def __init__(self, space: Workspace, descriptors: Descriptors) -> None:
        self._space, self._descriptors, self._lengths = space, descriptors, Lengths(space)
        self._carrier = Carrier(3, self._place)

    def element_of(self, route: Route) -> Instruction | None:
        """The index of a route's descriptor, wherever that was chosen."""
        held = route.resource and route.resource.data_type
        if route.is_carried and held and held.is_array and not route.descriptor:
            return self._carrier.beside(route.root)[2]
        return self._descriptors.element_of(route)

    def bound_of(self, route: Route, at: Instruction, type: Type | None, reach: Word | None = None) -> Bound | None:
        """For an access to a `type` at the route's end, or to `reach` bytes from there."""
        array = runtime_array_of(route)
        try:
            if array is not None and reach is None and self._is_asked(route, array):
                return self._asked(route, array)
            size, address = self._size(route, at), address_of(route.pointer, self._space.layouts)
            if size is None:
                return None
            reach = address.reach(type, self._space.layouts) if reach is None else reach
            if array is not None and not is_moved(route):
                return self._counted(route, array, at, size, address, reach)
            return self._fits(route, at, size, address, reach)
        except (LayoutError, UncheckableError) as reason:
            self._space.note(at, f"whether the buffer holds {self._space.name(route)} is not checked: {reason}")
            return None

    # The size

    def _size(self, route: Route, at: Instruction) -> Instruction | None:
        """The bytes that are bound. None, with one note for the module, where nobody can say."""
        space, root, step = self._space, route.root, route.descriptor
        if route.is_carried and not step:
            return self._carrier.beside(root)[1]
        if (
            not isinstance(root, Variable)
            or root.slot is None
            or (root.data_type and root.data_type.is_array and not step)
        ):
            raise UncheckableError("its descriptor is not known here")
        if space.target.gives_sizes:
            return self._descriptors.size(root, self._descriptors.element_of(route), step.chain if step else at)
        if space.target.uses_descriptor_heaps:
            reason = "buffers are not checked: the host gives no sizes, and a descriptor heap may not be asked for one"
            space.note(at, reason, per_module=True, incomplete=True)
        elif is_storage_block(root.storage_class, root.resource_type):
            return self._lengths.bytes_of(root, step, at)
        else:
            reason = "uniform buffers are not checked against their bound range: the host gives no sizes"
            space.note(at, reason, per_module=True)
        return None

    def _place(self, builder: Builder, value: Instruction) -> tuple[Word, Word, Word]:
        """What travels beside a pointer or handle: its offset, its buffer's size and its descriptor's index."""
        routes = self._space.routes[value]
        route = routes[-1 if value.result_type.is_pointer else 0]
        element = as_word(builder, self.element_of(route) or 0)
        try:
            if route.is_in_buffer and route.variables and (size := self._size(route, point_of(builder).origin)):
                address = address_of(route.pointer, self._space.layouts)
                return self._offset(builder, route, address), size, element
        except (LayoutError, UncheckableError) as reason:
            self._space.note(value, f"the buffer of {self._space.name(route)} is not checked from here on: {reason}")
        return 0, ALL_BITS, element

    def _offset(self, builder: Builder, route: Route, address: Address) -> Word:
        start = self._carrier.beside(route.root)[0] if route.is_carried else 0
        return apply(builder, Op.IAdd, start, offset_of(builder, address, judged=False)[0])  # type: ignore[no-any-return]

    # The three forms of the check

    def _is_asked(self, route: Route, array: int) -> bool:
        """Whether OpArrayLength has to give the length of the route's runtime array, and can."""
        root, target, steps = route.root, self._space.target, route.steps
        if is_moved(route) or array != 1 + bool(route.descriptor) or not steps[array - 1].container.is_struct:
            return False
        if not is_storage_block(route.pointer.result_type.storage_class, steps[array - 1].container):
            return False
        is_variable = isinstance(root, Variable) and isinstance(root.type, PointerType)
        return root.opcode == Op.BufferPointerEXT or (
            is_variable and not (target.gives_sizes or target.uses_descriptor_heaps)
        )

    def _asked(self, route: Route, array: int) -> Bound:
        member, step = route.steps[array - 1 : array + 1]
        length = self._lengths.of_array(route.root, route.descriptor, member, step.chain)
        # A bound range is never empty, so it holds at least the start of element 0 of an array that starts its block.
        has_element = len(member.container.parts) == 1 and (step.container.array_stride or 0) <= _SMALL_ELEMENT
        return Bound(self._below(route, array, length, step.chain), step, has_element)

    def _counted(
        self, route: Route, array: int, at: Instruction, size: Instruction, address: Address, reach: Word
    ) -> Bound:
        """The length is the number of elements in which this access would fit, so the last may be only partly there."""
        space, step = self._space, route.steps[array]
        stride = fixed(next(term.stride for term in address.terms if term.length is None))
        first = attrs.evolve(address, terms=tuple(term for term in address.terms if term.length is not None))

        def count(builder: Builder) -> Instruction:
            end = as_word(builder, apply(builder, Op.IAdd, self._offset(builder, route, first), reach))
            further = apply(builder, Op.UDiv, builder.i_sub(size, end), stride or 1)
            return builder.select(builder.u_less_than(size, end), 0, builder.i_add(further, 1))

        is_fixed = not first.terms and not route.is_carried and isinstance(reach, int)
        where = step.chain if is_fixed else at
        key = size, stride, first.offset, first.terms, reach, route.is_carried and route.root
        length = space.once(key, where, count, at_entry=is_fixed and not route.descriptor)
        return Bound(self._below(route, array, length, where), step if is_fixed else None, is_further=bool(first.terms))

    def _below(self, route: Route, array: int, length: Instruction, at: Instruction) -> Check:
        holds, values = self._space.below(route.steps[array].value, length, at)
        label = f"an index is outside {self._space.name(route, array)}"
        return Check(holds, BUFFER, label, values, resource=route.resource, element=self.element_of(route))

    def _fits(self, route: Route, at: Instruction, size: Instruction, address: Address, reach: Word) -> Bound:
        """It takes the indexes into fixed arrays to be in range. An offset below 0 wraps round, and fails."""

        def compare(builder: Builder) -> tuple[Instruction, Instruction]:
            offset = self._offset(builder, route, address)
            end = as_word(builder, apply(builder, Op.IAdd, offset, reach))
            holds = builder.u_less_than_equal(end, size)
            if route.is_carried or is_moved(route) or not isinstance(reach, int):
                holds = builder.logical_and(holds, builder.u_greater_than_equal(end, as_word(builder, offset)))
            return holds, end

        holds, end = self._space.once((size, route.root, address.offset, address.terms, reach), at, compare)
        label, values = (
            f"the buffer is too short for {self._space.name(route)}",
            {"bytes needed": end, "bytes bound": size},
        )
        check = Check(holds, BUFFER, label, values, resource=route.resource, element=self.element_of(route))
        return Bound(check, is_further=True)


def runtime_array_of(route: Route) -> int | None:
    """The step that indexes a buffer's runtime array."""
    for at in range(bool(route.descriptor), len(route.steps)):
        if isinstance(route.steps[at].container, RuntimeArrayType):
            return at
    return None


def is_moved(route: Route) -> bool:
    """Whether it may leave the element that its runtime array's index chose, as pointer arithmetic does."""
    steps = route.steps[bool(route.descriptor) :]
    return sum(isinstance(step.container, RuntimeArrayType) or 2 * (step.position < 0) for step in steps) > 1
