"""What an entry point's code does, gathered by resource."""

from collections import defaultdict
from collections.abc import Iterable

from spvmod.analysis.memory.locations import Geometry, HeapPath, Location, coalesced, peeled
from spvmod.analysis.memory.origins import Locations
from spvmod.analysis.memory.resource_tracer import ResourceTracer
from spvmod.analysis.memory.strided_integers import Term
from spvmod.analysis.memory.summaries import Summaries
from spvmod.analysis.memory.value_flow import Node
from spvmod.enums import Op
from spvmod.errors import SpvmodError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Variable
from spvmod.reflection.model.resources import ByteRange, SamplerPair

_SAMPLED_IMAGE = Op.TypeSampledImage

# Byte ranges that touch are merged only if these fields are equal: access, element, stride, start and end.
Family = tuple[str, int | None, int, int, int | None]


class Use:
    """What some code does with one variable, with a heap through one array type, or with all of device memory."""

    def __init__(self) -> None:
        self.sites: dict[tuple[str, int], None] = {}
        """Each kind of access with the word at which its instruction starts, in the order found."""
        self.elements: set[Term] = set()
        self.pieces: dict[Family, set[tuple[int, int]]] = defaultdict(set)
        self.paths: dict[StructType | None, set[tuple[int, ...]]] = defaultdict(set)
        """The members that are used as a whole, as paths of member indices, by the struct that the path starts in."""
        self.retyped: set[tuple[int, int, int]] = set()
        """(offset, size, stride) of what is touched as another type than the block declares."""
        self.heap_offsets: set[int | None] = set()
        self.selectors: dict[Node, None] = {}

    def absorb(self, other: "Use") -> None:
        self.sites.update(other.sites)
        self.elements |= other.elements
        self.retyped |= other.retyped
        for family, pieces in other.pieces.items():
            self.pieces[family].update(pieces)
        for view, paths in other.paths.items():
            self.paths[view].update(paths)

    @property
    def indices(self) -> tuple[int, ...]:
        return tuple(sorted({_unsigned(offset) for offset, stride in self.elements if not stride}))

    @property
    def is_dynamic(self) -> bool:
        return any(stride for _, stride in self.elements)

    def byte_ranges(self, slot: tuple[int, int] | None, name: str | None) -> list[ByteRange]:
        set, binding = slot or (None, None)
        found = []
        for (access, element, stride, start, end), pieces in self.pieces.items():
            for offset, size in coalesced(pieces):
                low, high = (start, end) if stride else (offset, offset + size)
                found.append(ByteRange(set, binding, access, offset, size, stride, element, low, high, name))
        return sorted(found, key=_range_order)

    def covered_words(self) -> list[tuple[int, int]]:
        """(first, count) of the 32-bit words that the constant parts cover."""
        return coalesced(
            [(offset >> 2, (offset % 4 + size + 3) >> 2) for pieces in self.pieces.values() for offset, size in pieces]
        )


def _range_order(span: ByteRange) -> tuple[object, ...]:
    element = -1 if span.element is None else span.element
    return span.access, element, span.offset, span.stride, span.size, span.start, span.end or -1


def _unsigned(number: int) -> int:
    return number if number >= 0 else number % (1 << 32)


def combined(uses: list[Use]) -> Use:
    if len(uses) == 1:
        return uses[0]
    total = Use()
    for use in uses:
        total.absorb(use)
    return total


class Usage:
    """The Use of every resource that some functions reach, directly or through calls."""

    def __init__(self, roots: Iterable[int], summaries: Summaries, geometry: Geometry) -> None:
        self.tracer = ResourceTracer(roots, summaries, geometry)
        self._geometry = geometry
        self.variables = self.tracer.variables
        self.uses: dict[Instruction, Use] = {}
        self.heaps: dict[tuple[Variable, HeapPath], Use] = {}
        self.device = Use()
        self.device_types: dict[Type, None] = {}
        self._pairs: set[SamplerPair] = set()
        seen: dict[tuple[Locations, str | None, int | None], list[tuple[Use, Location]]] = {}
        for at, access, locations, size in self.tracer.touches():
            reached = seen.get(key := (locations, access, size))
            if reached is None:
                reached = seen[key] = []
                for location in locations:
                    reached.append((use := self._use_of(location), location))
                    if access and location.inside:
                        self._add_bytes(use, access, location, size)
            if access:
                site = access, at
                for use, location in reached:
                    use.sites[site] = None
                    if not location.inside:
                        self._add_descriptor(use, site, location)

    @property
    def pairs(self) -> tuple[SamplerPair, ...]:
        return tuple(sorted(self._pairs, key=lambda pair: (pair.image.id, pair.sampler.id, pair.comparison)))

    def _use_of(self, location: Location) -> Use:
        root, slot = location.root, location.heap
        if isinstance(root, Type):
            self.device_types[root] = None
            return self.device
        assert isinstance(root, Variable)
        if slot is None:
            use = self.uses.get(root) or self.uses.setdefault(root, Use())
        else:
            key = HeapPath(slot.array, slot.holds and peeled(slot.holds)[1], slot.path)
            use = self.heaps.get((root, key)) or self.heaps.setdefault((root, key), Use())
            use.heap_offsets.add(slot.offset)
            if slot.selector:
                use.selectors[slot.selector] = None
            if location.view:
                use.paths.setdefault(location.view, set())
        if location.element:
            use.elements.add(location.element)
        return use

    def _add_descriptor(self, use: Use, site: tuple[str, int], location: Location) -> None:
        access, instruction = site[0], self.tracer.peek(site[1])
        if location.type and location.type.is_array:  # all of an array of descriptors at once
            use.elements.add((0, 1))
            if peeled(location.type)[1].is_struct:
                self._add_bytes(use, access, location._replace(members=None), 0)
        sampler = location.sampler
        if sampler and sampler.root:
            self._use_of(sampler).sites[site] = None
        elif location.type and location.type.opcode == _SAMPLED_IMAGE and instruction.has_operand("sampled_image"):
            sampler = location
        if sampler and isinstance(location.root, Variable) and isinstance(sampler.root, Variable):
            self._pairs.add(SamplerPair(location.root, sampler.root, "Dref" in instruction.opcode.name))

    def _add_bytes(self, use: Use, access: str, location: Location, size: int | None) -> None:
        type, view, members, element = location.type, location.view, location.members, location.element
        offset, stride, start, end = location.offset, location.stride, location.start, location.end
        if members is not None:
            if view is None and type is not None and isinstance(inner := peeled(type)[1], StructType):
                view = inner
            use.paths[view].add(members)
        if access == "query" or use is self.device:
            return
        try:
            whole = self._geometry.footprint(type, location.matrix) if type and size is None else None
            pieces = [(0, size)] if size else whole
        except SpvmodError:
            pieces = None
        if pieces is None:  # it starts here, and goes on for an unknown distance
            pieces, stride, start, end = [(0, 4)], 4, start if stride else 0, None
        elif size and stride:
            end = None
        if not stride:
            offset, start, end = offset if offset >= 0 else _unsigned(offset), 0, None
        elif offset < start:
            offset = start + (offset - start) % stride
        family = (access, None if not element or element[1] else _unsigned(element[0]), stride, start, end)
        for at, length in pieces:
            use.pieces[family].add((offset + at, length))
            if members is None:
                use.retyped.add((offset + at, length, stride))
