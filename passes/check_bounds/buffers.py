"""Whether an access stays within the range of a buffer that is bound.

Vulkan lets a host bind less than a block declares, or only the start of an array's last element, as long as the rest is
not accessed. So what counts is the last byte of each access.
"""

import attrs

from spvmod import Builder, Check, Instruction, LayoutError, Op, RuntimeArrayType, Type, Variable
from spvmod.analysis.layout import Address, address_of
from spvmod.analysis.memory.pointers import Step, literal_index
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
        self._asks_itself = bool(space.module.instructions(Op.ArrayLength))
        self.partly_accessed: dict[Step, Instruction] = {}
        """For each index whose element is accessed in parts, whether that element starts within the buffer."""

    def element_of(self, route: Route) -> Instruction | None:
        """The index of a route's descriptor, wherever that was chosen."""
        held = route.resource and route.resource.data_type
        if route.is_carried and held and held.is_array and not route.descriptor:
            return self._carrier.beside(route.root)[2]
        return self._descriptors.element_of(route)

    def bound_of(
        self, route: Route, at: Instruction, type: Type | None, reach: Word | None = None, *, by_element: bool = False
    ) -> Bound | None:
        """For an access to a `type` at the route's end, or to `reach` bytes from there.

        `by_element` asks for the whole of the runtime array's element instead.
        """
        space, array = self._space, runtime_array_of(route)
        try:
            if array is not None and self._is_tested(route, array) and not by_element:
                return None
            if array is not None and self._is_asked(route, array):
                return self._asked(route, array)
            size, address = self._size(route, at), address_of(route.pointer, space.layouts)
            if size is None:
                return None
            reach = address.reach(type, space.layouts) if reach is None else reach
            if array is None or is_moved(route):
                return self._fits(route, at, size, address, reach)
            return self._counted(route, array, at, size, address, None if by_element else reach)
        except (LayoutError, UncheckableError) as reason:
            space.note(at, f"whether the buffer holds {space.name(route)} is not checked: {reason}")
            return None

    def _is_tested(self, route: Route, array: int) -> bool:
        """Whether the shader has compared the index with the array's length itself."""
        step = route.steps[array]
        if not self._asks_itself or array != 1 or is_moved(route):
            return False

        def is_length(bound: Instruction) -> bool:
            while bound.opcode == Op.Bitcast and bound.operand.result_type.is_int:
                bound = bound.operand
            return bound.opcode == Op.ArrayLength and bound.structure is route.root

        return self._space.ranges(step.chain).is_tested_below(step.value, is_length, step.chain)

    # The size

    def _size(self, route: Route, at: Instruction) -> Instruction | None:
        """The bytes that are bound. None, with one note for the module, where nobody can say."""
        space, root, step = self._space, route.root, route.descriptor
        if route.is_carried and not step:
            return self._carrier.beside(root)[1]
        is_whole_array = isinstance(root, Variable) and root.data_type is not root.resource_type and not step
        if not isinstance(root, Variable) or root.slot is None or is_whole_array:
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

    def _start(self, route: Route) -> Word:
        return self._carrier.beside(route.root)[0] if route.is_carried else 0

    def _offset(self, builder: Builder, route: Route, address: Address) -> Word:
        return apply(builder, Op.IAdd, self._start(route), offset_of(builder, address, judged=False)[0])  # type: ignore[no-any-return]

    # The three forms of the check

    def _is_asked(self, route: Route, array: int) -> bool:
        """Whether OpArrayLength has to give the length of the route's runtime array, and can."""
        root, target, steps = route.root, self._space.target, route.steps
        if is_moved(route) or array != 1 + bool(route.descriptor) or not steps[array - 1].container.is_struct:
            return False
        if not is_storage_block(route.pointer.result_type.storage_class, steps[array - 1].container):
            return False
        may_ask = not (target.gives_sizes or target.uses_descriptor_heaps)
        return root.opcode == Op.BufferPointerEXT or (may_ask and root.opcode == Op.Variable)

    def _asked(self, route: Route, array: int) -> Bound:
        member, step = route.steps[array - 1 : array + 1]
        length = self._lengths.of_array(route.root, route.descriptor, member, step.chain)
        return self._below(route, array, length, has_element=_starts_near(route, array))

    def _counted(
        self, route: Route, array: int, at: Instruction, size: Instruction, address: Address, reach: Word | None
    ) -> Bound:
        """The last element may be only partly there. Without a `reach`, the access needs all of it."""
        space, step = self._space, route.steps[array]
        start, layout = 0, space.layouts.of(step.container)
        if array and (member := route.steps[array - 1]).container.is_struct:
            block = space.layouts.of(member.container)
            start, layout = fixed(block.offset(member.value.bits)), block.parts[member.value.bits]
        stride, end = fixed(layout.stride) or 1, space.layouts.sizes.sum(start, layout.parts[0].end)
        within = attrs.evolve(address, terms=tuple(term for term in address.terms if term.length is not None))

        def count(end: Word) -> Instruction:
            """How many elements there are, if the first needs the bytes up to `end`."""

            def make(builder: Builder) -> Instruction:
                last = as_word(builder, apply(builder, Op.IAdd, self._start(route), end))
                further = builder.u_div(builder.i_sub(size, last), stride)
                return builder.select(builder.u_less_than(size, last), 0, builder.i_add(further, 1))

            is_lone = not (route.is_carried or route.descriptor)
            return space.once((size, route.root, stride, end), step.chain, make, at_entry=is_lone)

        # Where a descriptor may be unwritten, no element is safe to read.
        has_element = not (space.target.follows_commands or route.is_carried) and _starts_near(route, array)
        whole = self._below(route, array, count(end), has_element=has_element)
        is_at_start = within.offset == start and not within.terms
        if reach is None or (is_at_start and end == space.layouts.sizes.sum(start, reach)):
            return whole

        def find_room(builder: Builder) -> Instruction:
            """The size less the elements before this one. All accesses to the element share it."""
            rest = builder.i_sub(size, builder.i_mul(as_word(builder, step.value), stride))
            return builder.select(begins, rest, 0)

        def compare(builder: Builder) -> Instruction:
            end = apply(builder, Op.IAdd, self._offset(builder, route, within), reach)
            return builder.u_less_than_equal(as_word(builder, end), room)

        begins = self.partly_accessed[step] = space.below(step.value, count(1), step.chain)[0]
        room = space.once(("room", begins), step.chain, find_room)
        holds = space.once((room, within.offset, within.terms, reach), at, compare)
        check = whole.check._replace(condition=holds)
        return attrs.evolve(whole, check=check, is_further=bool(within.terms))

    def _below(self, route: Route, array: int, length: Instruction, *, has_element: bool) -> Bound:
        step = route.steps[array]
        holds, values = self._space.below(step.value, length, step.chain)
        label = f"an index is outside {self._space.name(route, array)}"
        check = Check(holds, BUFFER, label, values, resource=route.resource, element=self.element_of(route))
        return Bound(check, (step, holds), has_element, element=(holds, label))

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
        label = f"the buffer is too short for {self._space.name(route)}"
        values = {"bytes needed": end, "bytes bound": size}
        check = Check(holds, BUFFER, label, values, resource=route.resource, element=self.element_of(route))
        return Bound(check, is_further=True)


def _starts_near(route: Route, array: int) -> bool:
    """Whether a runtime array starts its block and has small elements, so that element 0 is all but bound."""
    is_first = array == 1 + bool(route.descriptor) and len(route.steps[array - 1].container.parts) == 1
    return is_first and (route.steps[array].container.array_stride or 0) <= _SMALL_ELEMENT


def runtime_array_of(route: Route) -> int | None:
    """The step that indexes a buffer's runtime array."""
    for at in range(bool(route.descriptor), len(route.steps)):
        if isinstance(route.steps[at].container, RuntimeArrayType):
            return at
    return None


def is_moved(route: Route) -> bool:
    """Whether it may leave the element that its runtime array's index chose, as pointer arithmetic does."""
    arrays = 0
    for step in route.steps[bool(route.descriptor) :]:
        if step.position < 0 and literal_index(step.value) != 0:
            return True
        arrays += isinstance(step.container, RuntimeArrayType)
    return arrays > 1
