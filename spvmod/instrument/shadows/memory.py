"""From a pointer to its place in a shadow: an array of cells, each of which stands for a few units of the memory."""

from collections.abc import Iterable, Sequence
from functools import partial

import attrs

from spvmod.analysis.layout import DenseLayout, address_of
from spvmod.edit.building.builder import Builder
from spvmod.edit.carrying import Carrier, sources_of
from spvmod.edit.words import Truth, Word, apply, as_word, offset_of
from spvmod.enums import Op, StorageClass
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import is_block, types_within
from spvmod.ir.values import Variable
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Layout, Layouts, Size, Sizes, fixed, is_composite


@attrs.frozen
class Place:
    """Where a pointer leads."""

    first: Word = 0
    """The index of the shadow's first word."""
    length: Word = 0
    """How many cells the shadow has. It is 0 where there is none."""
    offset: Word = 0
    """From the start of the first cell, in the units of the layout."""
    is_inside: Truth = True
    """Whether each index is in range. An access for which one is not has no cells: CheckBounds reports it."""


class ShadowMemory:
    """A subclass says where each variable starts. A place goes with its pointer through calls, phis and selects."""

    def __init__(self, layouts: Layouts, unit: int, cell_words: int) -> None:
        self.layouts, self.cell_words = layouts, cell_words
        self.unit = unit
        """How many units of the layout a cell stands for."""
        self._carrier = Carrier(3, self._passed_on)

    def start_of(self, builder: Builder, variable: Variable, descriptor: Instruction | None) -> Place:
        """`descriptor` chooses from an array of buffers."""
        raise NotImplementedError

    def layout_of(self, pointer: Instruction, type: Type) -> Layout:
        """That of the `type` which an access finds at the pointer."""
        return address_of(pointer, self.layouts).layout_of(type, self.layouts) or self.layouts.of(type)

    def place_of(self, builder: Builder, pointer: Instruction) -> Place:
        address = address_of(pointer, self.layouts)
        if isinstance(address.root, Variable):
            start = self.start_of(builder, address.root, address.descriptor)
        elif sources_of(address.root):
            start = Place(*self._carrier.beside(address.root))
        else:
            return Place()
        offset, is_inside = offset_of(builder, address)
        return Place(start.first, start.length, apply(builder, Op.IAdd, start.offset, offset), is_inside)

    def _passed_on(self, builder: Builder, pointer: Instruction) -> list[Word]:
        place = self.place_of(builder, pointer)
        return [place.first, apply(builder, Op.Select, place.is_inside, place.length, 0), place.offset]

    def moved(self, builder: Builder, place: Place, distance: Word) -> Place:
        return attrs.evolve(place, offset=apply(builder, Op.IAdd, place.offset, word_of(builder, distance)))

    def reach(self, builder: Builder, place: Place, count: Word = 1) -> tuple[Truth, Word]:
        """Whether that many cells from the place on exist, and the index of their first word."""
        compute = partial(apply, builder)
        cell = place.offset if self.unit == 1 else compute(Op.UDiv, place.offset, self.unit)
        exists = compute(Op.LogicalAnd, place.is_inside, compute(Op.ULessThan, cell, place.length))
        if count != 1:
            rest = compute(Op.ISub, place.length, cell)
            exists = compute(Op.LogicalAnd, exists, compute(Op.ULessThanEqual, count, rest))
        return exists, compute(Op.IAdd, place.first, compute(Op.IMul, cell, self.cell_words))

    def count(self, size: Size) -> Size:
        """How many cells that many units take."""
        return self.layouts.sizes.quotient(size, self.unit)

    def cells_of(self, layout: Layout) -> list[range]:
        """For a type of few scalars: the cells of each, counted from the one at its start."""
        return [range(at // self.unit, fixed(self.count(at + fixed(leaf.size)))) for at, leaf in layout.scalars()]


class VariableShadow(ShadowMemory):
    """That of some variables of a workgroup or an invocation. Its words are counted from 0, and the user adds a base.

    The variables lie one after the other, with a cell for each scalar, or for each `atom` if no access takes only a
    part of one. Workgroup blocks overlay each other, so a cell is as wide as the narrowest scalar in them or in
    the `accessed` types.
    """

    def __init__(
        self,
        variables: Sequence[Variable],
        sizes: Sizes,
        *,
        atom: Type | None = None,
        accessed: Iterable[Type] = (),
        cell_words: int = 1,
    ) -> None:
        types = {variable: variable.data_type for variable in variables if variable.data_type}
        self.is_overlaid = any(map(is_overlaid, variables))
        if self.is_overlaid:
            explicit = ExplicitLayout(sizes=sizes)
            scalars = {x for type in {*types.values(), *accessed} for x in types_within(type) if not is_composite(x)}
            super().__init__(explicit, min(4, *map(explicit.size, scalars)), cell_words)
        else:
            super().__init__(DenseLayout(sizes, atom), 1, cell_words)
        self._starts: dict[Variable, Size] = dict.fromkeys(variables, 0)
        end: Size = 0
        for variable, type in types.items():
            size = self.layouts.of(type).size
            if not self.is_overlaid:
                self._starts[variable] = end
            is_overlaying = self.is_overlaid and isinstance(end, int) and isinstance(size, int)
            end = max(fixed(end), fixed(size)) if is_overlaying else sizes.sum(end, size)
        self.length = self.count(end)
        self.words = sizes.product(self.length, cell_words)

    def start_of(self, builder: Builder, variable: Variable, descriptor: Instruction | None) -> Place:
        if variable not in self._starts:
            return Place()
        return Place(0, word_of(builder, self.length), word_of(builder, self._starts[variable]))


def part_of(layout: Layout, indexes: Iterable[int]) -> tuple[Size, Layout]:
    """The offset and the layout of what OpCompositeExtract takes. A cooperative matrix has no parts."""
    sizes, distances = layout.layouts.sizes, []
    for index in indexes:
        if layout.type.is_struct:
            distances.append(layout.offset(index))
            layout = layout.parts[index]
        elif layout.parts:
            distances.append(sizes.product(index, layout.stride))
            layout = layout.parts[0]
    return sizes.sum(*distances), layout


def is_overlaid(variable: Variable) -> bool:
    """Shared variables that are blocks all start at the same byte."""
    type = variable.data_type
    return variable.storage_class == StorageClass.Workgroup and (type is None or is_block(type))


def word_of(builder: Builder, size: Size) -> Word:
    """A number stays one, so that arithmetic on it can fold."""
    return size if isinstance(size, int) else as_word(builder, size)
