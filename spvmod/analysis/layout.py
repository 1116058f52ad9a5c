"""From a pointer to its offset within a variable, under an explicit layout or the dense one that shadows use."""

from collections.abc import Hashable

import attrs

from spvmod.analysis.memory.pointers import literal_index, trace_pointer
from spvmod.enums import StorageClass
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import is_block, types_within, without_arrays
from spvmod.types.layout_tree import Layout, Layouts, Size, Sizes, is_composite

_BUFFERS = (StorageClass.Uniform, StorageClass.StorageBuffer)


class DenseLayout(Layouts):
    """One unit for each scalar, with no gaps, for memory that has no explicit layout.

    All the scalars of an `atom` share one unit, which suits a type that is only ever accessed as a whole.
    """

    def __init__(self, sizes: Sizes, atom: Type | None = None) -> None:
        super().__init__(sizes)
        self._atom = atom
        self._offsets: dict[Layout, list[Size]] = {}

    def context_of(self, node: Layout, part: int) -> Hashable:
        """True within an atom."""
        return (node.context or node.type is self._atom) or None

    def offset_of(self, node: Layout, member: int) -> Size:
        if self.context_of(node, member):
            return 0
        offsets = self._offsets.setdefault(node, [0])
        for part in node.parts[len(offsets) - 1 : member]:
            offsets.append(self.sizes.sum(offsets[-1], part.size))
        return offsets[member]

    def stride_of(self, node: Layout) -> Size:
        return 0 if self.context_of(node, 0) else node.parts[0].size

    def pointer_stride(self, pointer: Type) -> Size:
        return self.of(pointer.pointee).size

    def size_of(self, node: Layout) -> Size:
        if self.context_of(node, 0) or not is_composite(node.type):
            return 1
        if node.type.is_struct:
            return self.offset_of(node, len(node.parts))
        return self.sizes.product(node.length or 0, node.stride)


def scalar_count(type: Type) -> int | None:
    """None where a specialization constant or the host decides it."""
    counts: dict[Type, int | None] = {}
    for item in types_within(type):
        length = 1 if item.is_struct else Sizes().length_of(item)
        parts = [counts[part] for part in item.parts]
        is_known = isinstance(length, int) and None not in parts
        counts[item] = (length * sum(parts) if is_known else None) if is_composite(item) else 1  # type: ignore[operator, arg-type]
    return counts[type]


@attrs.frozen
class Term:
    """An index that is no literal within its array, or that has a stride which is no number."""

    index: Size
    stride: Size
    length: Size | None
    """What the index has to be below. None for a runtime array, and for the element of an OpPtrAccessChain."""
    is_element: bool = False
    """Whether it is the element of an OpPtrAccessChain, which may be negative."""


@attrs.frozen
class Address:
    """A pointer as `offset + sum(index * stride)` from its root."""

    root: Instruction
    """A variable, or whatever else `trace_pointer` stops at."""
    descriptor: Instruction | None
    """The index that chooses from an array of buffers. The offset is then one into the buffer that it chooses."""
    offset: Size
    terms: tuple[Term, ...]
    layout: Layout | None
    """Of what the pointer points to; None if the pointer has no type."""

    def layout_of(self, type: Type | None, layouts: Layouts) -> Layout | None:
        """That of the `type` which an access finds here, or else of what the pointer points to."""
        return layouts.of(type) if type and (self.layout is None or self.layout.type is not type) else self.layout

    def reach(self, type: Type | None, layouts: Layouts) -> Size:
        """From here to the end of the last scalar that such an access touches."""
        return layout.end if (layout := self.layout_of(type, layouts)) else 1


def is_buffer_array(pointer: Instruction, type: Type) -> bool:
    """Whether `type`, which `pointer` points to or into, is an array of descriptors of buffers."""
    return type.is_array and pointer.result_type.storage_class in _BUFFERS and is_block(without_arrays(type))


def address_of(pointer: Instruction, layouts: Layouts) -> Address:
    """Raises LayoutError where the layout does not decide a distance on the way."""
    path = trace_pointer(pointer)
    steps, descriptor = path.steps, None
    if steps and is_buffer_array(pointer, steps[0].container):
        descriptor, steps = steps[0].value, steps[1:]
    node: Layout | None = None
    offsets: list[Size] = []
    terms = []
    for step in steps:
        known = literal_index(step.value)
        if step.position < 0:
            if known != 0:
                terms.append(Term(step.value, layouts.pointer_stride(step.container), None, is_element=True))
            continue
        if node is None or node.type is not step.container:  # an untyped chain names its own type
            node = layouts.of(step.container)
        if step.container.is_struct and known is not None:
            offsets.append(node.offset(known))
            node = node.parts[known]
        elif node.parts:
            stride, length = node.stride, node.length
            if known is not None and isinstance(stride, int) and isinstance(length, int) and known < length:
                offsets.append(known * stride)
            else:
                terms.append(Term(step.value if known is None else known, stride, length))
            node = node.parts[0]
    if node is None and path.pointee:
        node = layouts.of(path.pointee)
    return Address(path.root, descriptor, layouts.sizes.sum(*offsets), tuple(terms), node)
