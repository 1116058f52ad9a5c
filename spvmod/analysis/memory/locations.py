"""A location within a variable, and where one index of an access chain leads from it."""

from collections.abc import Iterable
from math import gcd
from typing import Any, NamedTuple

from spvmod.analysis.memory.strided_integers import UNKNOWN, Term, join
from spvmod.analysis.memory.value_flow import Node
from spvmod.enums import Decoration
from spvmod.errors import LayoutError, LimitError
from spvmod.ir.accessors import parent_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import ArrayLikeType, StructType, VectorLikeType, is_block
from spvmod.types.layout import ExplicitLayout, MatrixOrder

MAX_DEPTH = 300  # SPIR-V asks for structs 255 deep
_MAX_SHAPES = 64  # for one root
_OFFSET = Decoration.Offset

MatrixLayout = MatrixOrder | None


class HeapPath(NamedTuple):
    """The way to a descriptor in a descriptor heap: through an array, or through the members of a struct."""

    array: Type | None = None
    holds: Type | None = None
    path: tuple[str, ...] = ()
    offset: int | None = 0
    selector: Node | None = None
    """The value that indexes the array, where that is not constant."""


class Location(NamedTuple):
    """Where a pointer points, or which descriptor a handle is."""

    root: Instruction | None
    """A variable; the pointer type, for what a device address points to; None where it could be anything."""
    type: Type | None = None
    inside: bool = False
    """Whether it is within a buffer, and so past the choice of a descriptor."""
    view: StructType | None = None
    members: tuple[int, ...] | None = ()
    """The members that lead from `view` to it; None once the bytes are read as another type."""
    matrix: MatrixLayout = None
    heap: HeapPath | None = None
    sampler: "Location | None" = None
    """What OpSampledImage joined to an image."""
    # Locations that differ only from here on can be merged.
    element: Term | None = None
    """The descriptor's index, counted over all array levels."""
    offset: int = 0
    stride: int = 0
    start: int = 0
    end: int | None = None
    """From `start` to here lie the bytes of the outermost array whose index is not constant."""


UNTRACED = Location(None)
_SHAPE = Location._fields.index("element")


def anywhere_in(root: Instruction | None) -> Location:
    return Location(root, inside=True, members=None, element=UNKNOWN, stride=1)


def _unplaced(location: Location) -> Location:
    """After a step whose distance is not known, it may be at any byte."""
    return location._replace(stride=1, start=0, end=None)


def merged(locations: Iterable[Location]) -> frozenset[Location]:
    """One location for each shape, with the offset of the first. Too many shapes become `anywhere_in` their root."""
    roots: dict[Instruction | None, dict[Any, Location]] = {}
    for location in locations:
        shapes = roots.setdefault(location.root, {})
        first = shapes.setdefault(location[:_SHAPE], location)
        if first != location:
            offset, stride = join((first.offset, first.stride), [(location.offset, location.stride)])
            element = (
                join(first.element or (0, 0), [location.element or (0, 0)])
                if first.element or location.element
                else None
            )
            is_same = first.stride and location.stride and (first.start, first.end) == (location.start, location.end)
            start, end = (first.start, first.end) if is_same else (0, None)
            shapes[location[:_SHAPE]] = first._replace(
                element=element, offset=offset, stride=stride, start=start, end=end
            )
    kept: list[Location] = []
    for root, shapes in roots.items():
        lost = anywhere_in(root)
        kept += [lost] if len(shapes) > _MAX_SHAPES or lost[:_SHAPE] in shapes else shapes.values()
    return frozenset(kept)


class Geometry:
    """Moves locations by a module's explicit layout. Where that gives no distance, any byte is possible."""

    def __init__(self, layout: ExplicitLayout) -> None:
        self.layout = layout
        self._decorations: dict[Instruction, dict[int | None, dict[int, Any]]] = {}
        self._levels: dict[tuple[Type, MatrixLayout], tuple[Type, int | None, int | None]] = {}
        self._footprints: dict[tuple[Type, MatrixLayout], list[tuple[int, int]]] = {}

    def decorations(self, target: Instruction) -> dict[int | None, dict[int, Any]]:
        """By member and kind, the first operand, or True. Under None are the target's own."""
        found = self._decorations.get(target)
        if found is None:
            found = self._decorations[target] = parent_of(target).owner.decorations.table(target.id)
        return found

    def member(self, struct: StructType, index: int) -> tuple[Type, int | None, MatrixLayout]:
        """The type, offset and matrix layout of a member."""
        type, own = struct.part(index), (self._decorations.get(struct) or self.decorations(struct)).get(index, {})
        offset = own[_OFFSET] if _OFFSET in own else decided(self.layout.offset, struct, index)
        if offset is None and not index and Decoration.OffsetIdEXT not in own:
            offset = 0  # invalid, but where any layout rule would put it
        matrix = self.layout.context_of(self.layout.of(struct), index) if type.is_matrix or type.is_array else None
        return type, offset, matrix

    def level(self, type: Type, matrix: MatrixLayout) -> tuple[Type, int | None, int | None]:
        """The type of an element, column or component, the bytes from one to the next, and the bytes of them all."""
        if (found := self._levels.get((type, matrix))) is None:
            node = self.layout.of(type, matrix)
            step = decided(self.layout.stride_of, node) if node.parts else None
            size = decided(self.layout.size_of, node) if step is not None and decided(lambda: node.length) else None
            found = self._levels[type, matrix] = type.part(None), step, size
        return found

    def into_member(self, location: Location, struct: StructType, index: int) -> Location:
        type, distance, matrix = self.member(struct, index)
        if (heap := location.heap) and not location.inside:
            name = struct.member_name(index) or str(index)
            heap = heap._replace(holds=type, path=(*heap.path, name), offset=_sum(heap.offset, distance))
            return location._replace(type=type, heap=heap)
        view, members, offset = location.view, location.members, location.offset + (distance or 0)
        if members is not None:
            view, members = view or struct, (*members, index)
        moved = location._replace(type=type, view=view, members=members, matrix=matrix, offset=offset)
        return _unplaced(moved) if distance is None else moved

    def into_element(self, location: Location, container: Type, index: Term, selector: Node | None) -> Location:
        type, step, size = self.level(container, location.matrix)
        if not location.inside:
            return self._into_descriptor(location, container, index, selector)
        if step is None:
            return _unplaced(location._replace(type=type))
        start, end = location.start, location.end
        if index[1] and not location.stride:
            start, end = location.offset, None if size is None else location.offset + size
        offset, stride = location.offset + index[0] * step, gcd(location.stride, index[1] * step)
        return location._replace(type=type, offset=offset, stride=stride, start=start, end=end)

    def _into_descriptor(self, location: Location, container: Type, index: Term, selector: Node | None) -> Location:
        type, step, _ = self.level(container, None)
        if heap := location.heap:
            if heap.array is None:
                heap = heap._replace(array=container, holds=type, selector=selector)
                return location._replace(type=type, heap=heap, element=index)
            return location._replace(type=type, heap=heap._replace(holds=type, offset=_past(heap.offset, index, step)))
        if location.element:
            length = decided(self.layout.length, container)
            index = (
                (location.element[0] * length + index[0], gcd(location.element[1] * length, index[1]))
                if length
                else UNKNOWN
            )
        return location._replace(type=type, element=index, inside=is_block(type))

    def shifted(self, location: Location, distance: Term, step: int | None, selector: Node | None) -> Location:
        """As the `element` of an OpPtrAccessChain moves a pointer: by whole steps, perhaps out of its member."""
        if distance == (0, 0):
            return location
        at_descriptor = is_block(location.type) and location.element is not None
        if not location.inside or at_descriptor:
            offset, stride = location.element or (0, 0)
            heap = location.heap and location.heap._replace(selector=location.heap.selector or selector)
            return location._replace(element=(offset + distance[0], gcd(stride, distance[1])), heap=heap)
        offset, stride = (distance[0] * step, distance[1] * step) if step else UNKNOWN
        return location._replace(
            offset=location.offset + offset, stride=gcd(location.stride, stride), start=0, end=None
        )

    def viewed_as(self, location: Location, type: Type) -> Location:
        """As an untyped access chain gives a pointer a type."""
        if type is location.type:
            return location
        if location.inside:
            if location.type is None and location.members == () and not (location.offset or location.stride):
                return location._replace(type=type)
            return location._replace(type=type, members=None, matrix=None)
        if heap := location.heap:
            step = self.level(heap.array, None)[1] if heap.array else 0
            offset = _past(heap.offset, location.element or (0, 0), step)
            return location._replace(type=type, element=None, heap=HeapPath(None, type, heap.path, offset))
        return location._replace(type=type, inside=is_block(type), members=None)

    def footprint(self, type: Type, matrix: MatrixLayout, depth: int = 8) -> list[tuple[int, int]]:
        """(offset, size) of the bytes that a whole value takes. Padding is left out as long as the pieces are few."""
        found = self._footprints.get((type, matrix))
        if found is not None:
            return found
        pieces: list[tuple[int, int]] = []
        if not type.parts or (isinstance(type, VectorLikeType) and not (matrix and matrix[1])):
            pieces = [(0, self.layout.size(type))]
        elif isinstance(type, StructType):
            if not depth:
                return [(0, self.layout.size(type))]
            for index in range(type.member_count):
                part, _, inner = self.member(type, index)
                start = self.layout.offset(type, index)
                pieces += [(start + offset, size) for offset, size in self.footprint(part, inner, depth - 1)]
        else:
            part, step, extent = self.level(type, matrix)
            if not step or extent is None:
                raise LayoutError(f"{type.spelling} has no size that the module decides")
            count = type.column_count if type.is_matrix else extent // step
            each = self.footprint(part, matrix, depth - 1) if depth else [(0, extent if type.is_matrix else step)]
            if count * len(each) > _MAX_SHAPES:
                each, count = [(0, (count - 1) * step + sum(each[-1]))], 1
            pieces = [(at * step + offset, size) for at in range(count) for offset, size in each]
        found = coalesced(pieces)
        if len(found) > _MAX_SHAPES:
            found = [(found[0][0], sum(found[-1]) - found[0][0])]
        self._footprints[type, matrix] = found
        return found


def coalesced(pieces: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """(offset, size) in order, with those that touch made one."""
    found: list[tuple[int, int]] = []
    start = end = 0
    for offset, size in sorted(pieces):
        if found and offset <= end:
            if offset + size > end:
                end = offset + size
                found[-1] = start, end - start
        elif size:
            start, end = offset, offset + size
            found.append((offset, size))
    return found


def peeled(type: Type) -> tuple[list[ArrayLikeType], Type]:
    """The array levels of a type, outermost first, and what they hold."""
    levels: list[ArrayLikeType] = []
    while isinstance(type, ArrayLikeType):
        if len(levels) == MAX_DEPTH:
            raise LimitError(f"{levels[0]!r} nests arrays deeper than the limit of {MAX_DEPTH}")
        levels.append(type)
        type = type.element_type
    return levels, type


def decided(measure: Any, *arguments: Any) -> int | None:
    """What a method of ExplicitLayout gives, or None where the module does not decide it."""
    try:
        return measure(*arguments)  # type: ignore[no-any-return]
    except LayoutError:
        return None


def _sum(a: int | None, b: int | None) -> int | None:
    return None if a is None or b is None else a + b


def _past(offset: int | None, index: Term, step: int | None) -> int | None:
    if index == (0, 0):
        return offset
    return None if index[1] or step is None else _sum(offset, index[0] * step)
