"""For reflection: which bytes and descriptors of the host's memory some functions can touch."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spvmod.analysis.memory.call_contexts import CallContext, contexts_below
from spvmod.analysis.memory.locations import UNTRACED, Geometry, HeapPath, Location, anywhere_in, decided
from spvmod.analysis.memory.operands import Access, accessed_type
from spvmod.analysis.memory.origins import (
    ANYTHING,
    DESCRIPTOR_MEMORY,
    Locations,
    Origins,
    few,
    is_descriptor,
    typed_in_heap,
)
from spvmod.analysis.memory.pointers import PLAIN_CHAINS, UNTYPED_CHAINS, WITH_ELEMENT, literal_index
from spvmod.analysis.memory.strided_integers import ANY_TERMS, UNKNOWN, Integers, Term, Terms
from spvmod.analysis.memory.summaries import SUPPLIED, OperandUse, Summaries
from spvmod.analysis.memory.value_flow import Flow, Node
from spvmod.enums import BuiltIn, Op, StorageClass
from spvmod.errors import SpvmodError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import PointerType, StructType
from spvmod.ir.values import Variable

_HEAPS = (BuiltIn.ResourceHeapEXT, BuiltIn.SamplerHeapEXT)
_CONSTANT, _LOAD, _COPY_SIZED, _UNTYPED = Op.Constant, Op.Load, Op.CopyMemorySized, Op.TypeUntypedPointerKHR


class Touch(NamedTuple):
    """What one instruction can reach through one operand."""

    start: int
    """Of the instruction, among the words."""
    access: Access | None
    """None where it only selects a descriptor of a heap."""
    locations: Locations
    """The `type` of each is what is touched, or None where that is not known."""
    size: int | None = None
    """Where the access only starts at the location: its bytes, or 0 if they are not known."""


class _Prefix(NamedTuple):
    """Where the first indexes of an access chain lead. Many chains start alike, so they share these."""

    locations: Locations
    is_struct: bool
    further: dict[int | Terms, Any]
    """The longer prefixes: within a struct by the id of the next index, and otherwise by what that index can be."""


class ResourceTracer(Origins):
    """Adds offsets to Origins, for some functions and all that they call."""

    def __init__(self, roots: Iterable[int], summaries: Summaries, geometry: Geometry) -> None:
        contexts = contexts_below(roots, summaries)
        super().__init__(Flow(summaries.code, contexts))
        self.geometry, self.peek = geometry, summaries.code.at
        self.variables = {item for summary in {item.summary for item in contexts} for item in summary.globals.values()}
        self.integers = Integers(self.flow, geometry.layout.evaluator)
        self.problems: list[str] = []
        self._prefixes: dict[int, _Prefix] = {}  # by the id of the variable

    def release(self) -> None:
        """Undo the links between the contexts, so that the cycle collector need not find them."""
        for context in self.flow.contexts:
            context.callees.clear()

    def start_of(self, variable: Variable) -> Location:
        storage = variable.storage_class
        if storage not in SUPPLIED:
            return UNTRACED
        type = variable.data_type
        if storage in DESCRIPTOR_MEMORY:
            return Location(variable, type, heap=HeapPath(holds=type) if variable.builtin in _HEAPS else None)
        if isinstance(type, StructType):
            return Location(variable, type, True, type)
        return Location(variable, type, not (type and type.is_array))

    def _terms(self, context: CallContext, index: int, location: Location) -> Iterable[Term]:
        # Device memory has no byte ranges to work out.
        if isinstance(location.root, Type) and self.code.opcode(index) != _CONSTANT:
            return (UNKNOWN,)
        return self.integers.solve(context, index) or ANY_TERMS  # a variable that nothing writes can hold anything

    def moved(self, context: CallContext, step: Instruction, bases: Locations) -> Locations:
        if step.opcode == Op.Bitcast:
            return self._cast(step.result_type, bases)
        bases = _addressed(step.base, bases)
        if step.opcode in PLAIN_CHAINS:
            return self._indexed(context, bases, self.code.operands(step.id)[1:])
        if step.opcode == Op.RawAccessChainNV:
            return self._raw_chain(context, step, bases)
        return self._indexed(context, self._prepared(context, step, bases), [index.id for index in step.indexes])

    def _in_buffer(self, context: CallContext, chain: tuple[int, ...]) -> Locations | None:
        """Where a plain chain leads if it starts at a buffer variable, as nearly all do. This needs no Instruction."""
        try:
            if (prefix := self._prefixes.get(chain[0])) is None:
                variable = None if chain[0] in self.code.starts else self.code[chain[0]]
                if not isinstance(variable, Variable) or (start := self.start_of(variable)).view is None:
                    return None
                prefix = self._prefixes[chain[0]] = _prefix(frozenset({start}))
            for index in chain[1:]:
                locations, is_struct, further = prefix
                choice = index if is_struct else self.integers.solve(context, index)
                if choice not in further:
                    if (locations := self._indexed(context, locations, (index,))) is ANYTHING:
                        return None
                    further[choice] = _prefix(locations)
                prefix = further[choice]
        except SpvmodError:
            return None
        return prefix.locations

    def _indexed(self, context: CallContext, locations: Iterable[Location], indexes: Iterable[int]) -> Locations:
        for index in indexes:
            moved = []
            for location in locations:
                type = location.type
                if type is None:
                    moved.append(location)
                elif isinstance(type, StructType):
                    member = self.geometry.layout.evaluator.bits(self.code[index])
                    if not isinstance(member, int):
                        return ANYTHING
                    moved.append(self.geometry.into_member(location, type, member))
                else:
                    for term in self._terms(context, index, location):
                        selector = (context, index, ()) if location.heap and term[1] else None
                        moved.append(self.geometry.into_element(location, type, term, selector))
            locations = few(moved)
        return frozenset(locations)

    def _prepared(self, context: CallContext, chain: Instruction, locations: Iterable[Location]) -> Iterable[Location]:
        """After what an untyped chain's type and a pointer chain's element do."""
        geometry = self.geometry
        if chain.opcode in UNTYPED_CHAINS:
            if not isinstance(chain.base_type, Type):
                return ANYTHING
            locations = [
                geometry.viewed_as(location, chain.base_type) if location.root else location for location in locations
            ]
        if chain.opcode in WITH_ELEMENT:
            step = decided(geometry.layout.stride, chain.base.result_type)
            shifted = [
                geometry.shifted(location, term, step, (context, chain.element.id, ()) if term[1] else None)
                if location.root
                else location
                for location in locations
                for term in self._terms(context, chain.element.id, location)
            ]
            return few(shifted)
        return locations

    def _raw_chain(self, context: CallContext, chain: Instruction, bases: Locations) -> Locations:
        step = literal_index(chain.byte_stride)
        locations = [
            self.geometry.shifted(location._replace(type=None), term, step, None) if step != 0 else location
            for location in bases
            for term in self._terms(context, chain.element_index.id, location)
        ]
        type = chain.result_type.pointee
        moved = [
            self.geometry.shifted(location._replace(type=type, members=None), term, 1, None)
            for location in locations
            for term in self._terms(context, chain.byte_offset.id, location)
        ]
        return frozenset(few(moved))

    def _cast(self, pointer: Type, locations: Locations) -> Locations:
        if not isinstance(pointer, PointerType):
            return locations
        return frozenset(
            [
                self.geometry.viewed_as(location, pointer.pointee) if location.root else location
                for location in locations
            ]
        )

    def locations(self, context: CallContext, value: Instruction) -> Locations:
        found = self.solve(context, value.id)
        return _addressed(value, found) if UNTRACED in found else found

    def touches(self) -> Iterator[Touch]:
        """Everything that the contexts can do to the host's memory. What cannot be traced counts for every variable."""
        code = self.code
        blind: dict[tuple[StorageClass | None, Access], int] = {}
        for context in self.flow.contexts:
            chains = context.summary.chains
            for site in context.summary.sites:
                at, operand, access, is_whole = site
                is_plain = is_whole and access in ("read", "write") and operand in chains
                if is_plain and (locations := self._in_buffer(context, chains[operand])):
                    yield Touch(at, access, locations)
                    continue
                try:
                    touch = self._touch(site, self.solve(context, operand)) if operand else Touch(at, access, ANYTHING)
                except SpvmodError:
                    touch = Touch(at, access, ANYTHING)
                if not all(location.root for location in touch.locations):
                    touch = touch._replace(locations=frozenset([item for item in touch.locations if item.root]))
                    if access:
                        blind.setdefault((_storage_of(code[operand] if operand else None), access), at)
                yield touch
        for (storage, access), at in blind.items():
            self.problems.append(f"cannot tell what {code.at(at)!r} touches; it is taken to {access} whatever it could")
            for variable in self.variables:
                if variable.storage_class == storage or (storage is None and variable.storage_class in SUPPLIED):
                    yield Touch(at, access, frozenset({anywhere_in(variable)}), 0)

    def _touch(self, site: OperandUse, found: Locations) -> Touch:
        at, pointer, access, is_whole = site
        instruction, operand = self.code.at(at), self.code[pointer]
        locations: Iterable[Location] = _addressed(operand, found)
        size = None
        if not is_whole:
            size = (instruction.opcode == _COPY_SIZED and literal_index(instruction.size)) or 0
        elif access == "query" and instruction.has_operand("array_member"):
            locations = [self._measured(instruction, location) for location in locations]
        elif access and operand.result_type.opcode == _UNTYPED and not _is_texel(operand):
            locations = [self._as_accessed(location, accessed_type(instruction)) for location in locations]
        # To load a handle is not yet to use it.
        if access is None or (instruction.opcode == _LOAD and is_descriptor(instruction.result_type)):
            selected = [
                location
                for location in locations
                if location.heap and (location.inside or is_descriptor(location.type))
            ]
            return Touch(at, None, frozenset(selected))
        return Touch(at, access, frozenset(locations), size)

    def _as_accessed(self, location: Location, type: Type | None) -> Location:
        """An untyped pointer touches as much as the type that is read or written through it."""
        if not location.inside:
            return typed_in_heap(location, type)
        return self.geometry.viewed_as(location, type) if type else location._replace(type=None, members=None)

    def _measured(self, length: Instruction, location: Location) -> Location:
        if location.root and length.opcode == Op.UntypedArrayLengthKHR and isinstance(length.structure, Type):
            location = self.geometry.viewed_as(location, length.structure)
        if not isinstance(location.type, StructType):
            return location
        return self.geometry.into_member(location, location.type, length.array_member)

    def loads_behind(self, nodes: Iterable[Node]) -> Iterator[tuple[Instruction, Location]]:
        """The loads from the host's memory that some values are computed from, each with what it reads."""
        stack = list(dict.fromkeys(nodes))
        seen = set(stack)
        while stack:
            context, value, path = stack.pop()
            try:
                inputs = self.flow.sources(context, value, path)
                item = self.code[value if isinstance(value, int) else value.root]
                if inputs is None and item.opcode == _LOAD:
                    for location in self.locations(context, item.pointer):
                        if location.root:
                            yield (
                                self.code.original(self.code.starts[item.id]),
                                self._within(location, item.result_type, path),
                            )
                elif inputs is None:
                    type = item.result_type
                    inputs = [
                        (context, operand.id, path if operand.type and operand.type.parts and type.parts else ())
                        for operand in item.references
                        if operand.function and operand.type
                    ]
            except SpvmodError:
                continue
            stack += (fresh := [source for source in dict.fromkeys(inputs or ()) if source not in seen])
            seen.update(fresh)

    def _within(self, location: Location, type: Type, path: tuple[int | None, ...]) -> Location:
        location = self.geometry.viewed_as(location, type) if location.inside else location
        for index in path:
            if isinstance(location.type, StructType) and index is not None:
                location = self.geometry.into_member(location, location.type, index)
            elif location.type and location.inside:
                location = self.geometry.into_element(
                    location, location.type, UNKNOWN if index is None else (index, 0), None
                )
        return location


def _prefix(locations: Locations) -> _Prefix:
    type = next(iter(locations)).type  # they come from one location, so they share it
    return _Prefix(locations, type is None or type.is_struct, {})


def _addressed(pointer: Instruction, locations: Locations) -> Locations:
    """A device pointer that comes from nowhere known points to the start of whatever its type says."""
    if UNTRACED not in locations or (type := pointer.type) is None or not type.is_device_pointer:
        return locations
    return locations - ANYTHING | {Location(type, type.pointee if isinstance(type, PointerType) else None, True)}


def _is_texel(pointer: Instruction) -> bool:
    return bool(pointer.result_type.storage_class == StorageClass.Image)


def _storage_of(operand: Instruction | None) -> StorageClass | None:
    """Of the variables that an operand could lead to; None for any."""
    try:
        type = operand.result_type if operand else None
        if type is None:
            return None
        is_handle = not type.is_pointer or type.storage_class == StorageClass.Image
        return StorageClass.UniformConstant if is_handle else type.storage_class
    except SpvmodError:
        return None
