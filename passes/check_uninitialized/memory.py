"""The shadow arrays of variables that are indexed as the program runs, or that other invocations write too.

There is one array for the origins and one for the defined bits. An origin is stored as one more than its value, so that
zeroed memory says that nothing has been written. An access with an index out of range writes a spare word and reads as
defined, since it is CheckBounds that reports it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import attrs

from spvmod import Instruction, Op, StorageClass, Type, Variable
from spvmod.edit.words import Truth, Word
from spvmod.enums import Scope
from spvmod.instrument.shadows.memory import Place, ShadowMemory, VariableShadow, is_overlaid, part_of
from spvmod.ir.type_kinds import without_arrays
from spvmod.types.layout_tree import Layout, Size, Sizes

from .cells import Cell, Cells, Values
from .code import Code
from .graph import ADDRESS, EFFECT, UNDEFINED, ZERO, Node
from .storage import Group, pointee_of

_NEVER_WRITTEN, _WRITTEN = 0, 1
_NAME = "undefined"


@attrs.frozen
class Spot:
    """What a pointer points to."""

    place: Place
    layout: Layout


class Contents:
    """Memory that keeps a shadow of its contents. A `spot` is a node whose value is a Spot."""

    def __init__(self, values: Values) -> None:
        self._values, self._graph = values, values.graph
        self.channel = ZERO
        """Stands for the origins that the shader has stored."""

    @property
    def shadow(self) -> ShadowMemory:
        raise NotImplementedError

    def read(self, spot: Node, count: int, if_unwritten: Node) -> Cells:
        """`if_unwritten` is the origin for a scalar that nothing has written."""
        raise NotImplementedError

    def locate(self, pointer: Instruction, type: Type) -> Node:
        def make(code: Code) -> Spot:
            place = code.once((self, pointer), lambda: self.shadow.place_of(code.builder, pointer))
            return Spot(place, self.shadow.layout_of(pointer, type))

        return self._graph.add(make, holds=ADDRESS)

    def part(self, spot: Node, indexes: Sequence[int]) -> Node:
        def make(code: Code, whole: Spot) -> Spot:
            distance, layout = part_of(whole.layout, indexes)
            return Spot(self.shadow.moved(code.builder, whole.place, distance), layout)

        return self._graph.add(make, (), [spot], holds=ADDRESS)


@attrs.define(eq=False, slots=False)
class _OwnArray:
    """One word for each cell of a shadow, in memory of the invocation's own."""

    memory: "VariableContents"
    channel: Node

    @cached_property
    def _array(self) -> Variable:
        shadow, types = self.memory.shadow, self.memory.group.variables[0].module.types
        array = types.get_array(types.get_int(32), shadow.layouts.sizes.sum(shadow.words, 1))
        return types.create_private_variable(array, name="spvmod.shadow")

    def window(self, code: Code) -> tuple[Truth, Word, Word]:
        """Whether the array exists, the index of its first word, and that of a spare word."""
        return True, 0, code.word(self.memory.shadow.words)

    def load(self, code: Code, index: Word) -> Instruction:
        return code.builder.load(code.builder.access_chain(self._array, index))

    def store(self, code: Code, index: Word, value: Word) -> None:
        code.builder.store(code.builder.access_chain(self._array, index), value)

    def raise_to(self, code: Code, index: Word, value: Word) -> None:
        self.store(code, index, code.largest(self.load(code, index), value))


@attrs.define(eq=False, slots=False)
class _SharedArray(_OwnArray):
    """The same in the workgroup's slice. Atomics let the invocations see each other's writes."""

    home: "WorkgroupSlice"

    def window(self, code: Code) -> tuple[Truth, Word, Word]:
        exists, first, spare = code.once("slice", lambda: self.home.window(code))
        return exists, code.add(first, code.word(self.home.starts[self])), spare

    def _atomic(self, code: Code, opcode: Op, index: Word, **operands: Word) -> Instruction:
        return code.builder.emit(opcode, self.home.probes.word(code.builder, index), memory=Scope.Workgroup, **operands)

    def load(self, code: Code, index: Word) -> Instruction:
        return self._atomic(code, Op.AtomicLoad, index)

    def store(self, code: Code, index: Word, value: Word) -> None:
        self._atomic(code, Op.AtomicStore, index, value=value)

    def raise_to(self, code: Code, index: Word, value: Word) -> None:
        self._atomic(code, Op.AtomicUMax, index, value=value)


class WorkgroupSlice:
    """Holds the arrays of all shared variables, one after the other, but only those that turn out to be needed."""

    def __init__(self, values: Values, pool_bytes: int | None) -> None:
        self.probes, self._graph, self._pool_words = values.probes, values.graph, pool_bytes and pool_bytes // 4
        self.sizes = Sizes()
        self._arrays: list[_SharedArray] = []

    def add(self, memory: "VariableContents", channel: Node) -> _OwnArray:
        self._arrays.append(_SharedArray(memory, channel, self))
        return self._arrays[-1]

    @cached_property
    def starts(self) -> dict[_SharedArray | None, Size]:
        """Under None is the end of the last."""
        found: dict[_SharedArray | None, Size] = {None: 0}
        for array in self._arrays:
            if array.channel in self._graph.needed:
                found[array], found[None] = found[None], self.sizes.sum(found[None], array.memory.shadow.words)
        return found

    def window(self, code: Code) -> tuple[Truth, Word, Word]:
        warning = "a workgroup's shared memory was not checked for undefined values; raise the option shared-pool"
        first, length = self.probes.workgroup_scratch(
            code.builder, _NAME, self.starts[None], warning=warning, pool_words=self._pool_words
        )
        return code.is_less(0, length), first, self.probes.scratch(code.builder, f"{_NAME} spare", 1)


class VariableContents(Contents):
    """Those of one group of variables."""

    def __init__(self, group: Group, values: Values, home: WorkgroupSlice) -> None:
        super().__init__(values)
        self.group, self._sizes, self.channel = group, home.sizes, self._graph.channel()
        self.is_overlaid = is_overlaid(group.variables[0])
        self._is_shared = group.variables[0].storage_class == StorageClass.Workgroup
        self._written_types: set[Type | None] = set()
        channels = self.channel, self._graph.channel()
        self._origins, self._bits = (home.add(self, x) if self._is_shared else _OwnArray(self, x) for x in channels)

    @cached_property
    def shadow(self) -> VariableShadow:
        """Only known once the graph is pruned. If whole defined vectors are all that is stored, each needs one word."""
        atom, *others = {without_arrays(pointee_of(variable)) for variable in self.group.variables}
        is_atom = not others and self._written_types <= {atom} and not self.channel.holds & UNDEFINED
        return VariableShadow(self.group.variables, self._sizes, atom=atom if is_atom else None)

    def _reach(self, code: Code, array: _OwnArray, spot: Spot) -> tuple[Truth, Callable[[Word], Word]]:
        """Whether the spot's words exist, and a safe index for each of them."""
        count = code.word(self.shadow.count(spot.layout.size))
        is_inside, start = code.once((self, spot), lambda: self.shadow.reach(code.builder, spot.place, count))
        has_array, first, spare = array.window(code)
        exists, start = code.both(is_inside, has_array), code.add(first, start)
        return exists, lambda word: code.select(exists, code.add(start, word), spare)

    def _scalars(self, code: Code, spot: Spot) -> list[range]:
        return code.once((self, spot.layout), lambda: self.shadow.cells_of(spot.layout))

    # Values with cells

    def read(self, spot: Node, count: int, if_unwritten: Node) -> Cells:
        def stored(code: Code, array: _OwnArray, at: Spot, scalar: int) -> tuple[Truth, list[Instruction]]:
            (exists, index_of), scalars = self._reach(code, array, at), self._scalars(code, at)
            words = scalars[scalar % len(scalars)]
            return exists, [code.once((spot, array, x), partial(array.load, code, index_of(x))) for x in words]

        def origin(scalar: int, code: Code, _: object, unwritten: Word, at: Spot) -> Word:
            exists, words = stored(code, self._origins, at, scalar)
            return code.largest(*(self._decoded(code, word, exists, unwritten) for word in words))

        def bits(scalar: int, code: Code, _: object, at: Spot) -> Word:
            return stored(code, self._bits, at, scalar)[1][0]

        add = partial(self._graph.add, operands=[spot], drops=EFFECT)
        return tuple(
            Cell(add(partial(origin, at), [self.channel, if_unwritten]), add(partial(bits, at), [self._bits.channel]))
            for at in range(count)
        )

    def _decoded(self, code: Code, word: Word, exists: Truth, if_unwritten: Word) -> Word:
        if not self.channel.holds & UNDEFINED:
            return code.select(code.both(exists, code.is_zero(word)), if_unwritten, 0)
        return code.select(exists, code.select(code.is_zero(word), if_unwritten, code.apply(Op.ISub, word, 1)), 0)

    def write(self, spot: Node, type: Type, cells: Cells) -> None:
        def make(array: _OwnArray, bias: int, code: Code, *values: Word | Spot) -> None:
            *shadows, at = values
            assert isinstance(at, Spot)
            _, index_of = self._reach(code, array, at)
            pairs = zip(self._scalars(code, at), shadows, strict=True)
            for word, shadow in {word: shadow for words, shadow in pairs for word in words}.items():
                assert not isinstance(shadow, Spot)
                array.store(code, index_of(word), code.add(shadow, bias))

        self._written_types.add(type)
        self._graph.write(self.channel, partial(make, self._origins, _WRITTEN), [x.origin for x in cells], spot)
        if not self.is_overlaid:  # where types overlay each other, one scalar's bits would mean nothing to another
            self._graph.write(self._bits.channel, partial(make, self._bits, 0), [x.bits for x in cells], spot)

    def taint(self, spot: Node, origin: Node) -> None:
        """For an atomic that combines a value with what is there. It never makes that defined."""

        def make(code: Code, value: Word, at: Spot) -> None:
            for word in self._scalars(code, at)[0] if value != 0 else ():
                stored = code.select(code.is_zero(value), _NEVER_WRITTEN, code.add(value, _WRITTEN))
                self._origins.raise_to(code, self._reach(code, self._origins, at)[1](word), stored)

        self._graph.write(self.channel, make, [origin], spot)

    # Values of any size

    def fill(self, spot: Node) -> None:
        """Make all of it defined."""
        self._graph.write(self.channel, partial(self._fill, self._origins, _WRITTEN), (), spot)

    def start(self, variable: Variable) -> None:
        """Make all of it unwritten. A workgroup's slice comes that way."""
        spot = self.locate(variable, pointee_of(variable))
        for array in () if self._is_shared else (self._origins, self._bits):
            self._graph.write(array.channel, partial(self._fill, array, _NEVER_WRITTEN), (), spot)

    def _fill(self, array: _OwnArray, value: int, code: Code, spot: Spot) -> None:
        _, index_of = self._reach(code, array, spot)
        for word in self._each_word(code, spot):
            array.store(code, index_of(word), value)

    def copy(self, spot: Node, source: "VariableContents", source_spot: Node, if_unwritten: Node) -> None:
        def make(array: _OwnArray, other: _OwnArray, code: Code, _: object, unwritten: Word, *spots: Spot) -> None:
            _, index_of = self._reach(code, array, spots[0])
            exists, index_there = source._reach(code, other, spots[1])
            for word in self._each_word(code, spots[0]):
                value: Word = other.load(code, index_there(word)) if other.channel in self._graph.needed else 0
                if array is self._origins:
                    value = code.add(source._decoded(code, value, exists, unwritten), _WRITTEN)
                array.store(code, index_of(word), value)

        for memory in (self, source):
            memory._written_types.add(None)  # both need a word for each scalar
        for array, other, origin in ((self._origins, source._origins, if_unwritten), (self._bits, source._bits, ZERO)):
            self._graph.write(array.channel, partial(make, array, other), [other.channel, origin], spot, source_spot)

    def _each_word(self, code: Code, spot: Spot) -> Iterator[Word]:
        """A few words are written out one by one, and more in a loop."""
        count = code.word(self.shadow.count(spot.layout.size))
        if isinstance(count, int) and count <= 4:
            yield from range(count)
        else:
            with code.builder.for_(count) as turn, code.scope():
                yield turn
