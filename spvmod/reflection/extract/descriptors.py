"""Making the records of bindings, push constants and heap accesses from declarations and their use."""

from collections.abc import Container, Iterable, Iterator, Mapping
from math import prod
from typing import NamedTuple

from spvmod.analysis.memory.locations import HeapPath, Location, decided, peeled
from spvmod.analysis.memory.summaries import Summaries
from spvmod.enums import Decoration
from spvmod.errors import MalformedModuleError
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Variable
from spvmod.reflection.extract.struct_layouts import Decorated, Layouts, qualifiers_of
from spvmod.reflection.extract.usage import Usage, Use, combined
from spvmod.reflection.model.layouts import Layout
from spvmod.reflection.model.resources import (
    Binding,
    ByteRange,
    HeapAccess,
    ImageTraits,
    IndexSource,
    InlineBlock,
    accesses_at,
)
from spvmod.reflection.model.vocabulary import buffer_type, handle_type, image_traits

MAX_WORD_OFFSETS = 1 << 20

_UNUSED = Use()
_BUFFER_BLOCK, _SET, _BINDING = Decoration.BufferBlock, Decoration.DescriptorSet, Decoration.Binding
_COUNTER, _USER_TYPE, _ATTACHMENT = Decoration.CounterBuffer, Decoration.UserTypeGOOGLE, Decoration.InputAttachmentIndex


class _Declared(NamedTuple):
    """The fields of a Binding that do not depend on its use."""

    name: str | None
    slot: tuple[int, int]
    type: str | None
    dims: tuple[int | None, ...]
    qualifiers: tuple[str, ...]
    layout: Layout | None
    image: ImageTraits | None
    decorations: Decorated


class Descriptors:
    """Call `declare` once for each variable. The other methods then combine that with what some code does with it."""

    def __init__(self, summaries: Summaries, layouts: Layouts, problems: list[str]) -> None:
        self._summaries = summaries
        self._layouts = layouts
        self._problems = problems
        self._declared: dict[Instruction, _Declared] = {}
        self._slots: dict[tuple[int, int], list[Variable]] = {}
        self._counters: dict[Instruction, Variable] = {}  # by the buffer that each counts for
        self._counting: set[Variable] = set()
        self._words_left = MAX_WORD_OFFSETS

    def declare(self, variable: Variable) -> None:
        geometry = self._layouts.geometry
        own = geometry.decorations(variable)[None]
        name, explicit = variable.display_name, geometry.layout
        if _BINDING not in own:
            self._problems.append(f"{name or f'%{variable.id}'} has no Binding, so it is not among the bindings")
            return
        levels, inner = peeled(variable.data_type or variable.result_type)
        dims = tuple([decided(explicit.length, level) for level in levels]) if levels else ()
        kind = buffer_type(variable.storage_class, _BUFFER_BLOCK in geometry.decorations(inner)[None])
        layout, qualifiers = None, qualifiers_of(*own)
        if kind and isinstance(inner, StructType):
            layout = self._layouts.declare(inner)
            if layout.members and (first := layout.members[0].qualifiers):
                shared = set(first).intersection(*[member.qualifiers for member in layout.members])
                qualifiers = tuple(sorted(shared.union(qualifiers)))
        kind = kind or handle_type(inner)
        if kind is None:
            self._problems.append(f"Vulkan has no descriptor type for {name or f'%{variable.id}'}")
        if None in dims and any(
            n is None and level.has_operand("length") for level, n in zip(levels, dims, strict=True)
        ):
            self._problems.append(f"the module does not decide how many descriptors {name or f'%{variable.id}'} has")
        slot = own.get(_SET, 0), own[_BINDING]
        image = None if layout else image_traits(inner)
        self._declared[variable] = _Declared(name, slot, kind, dims, qualifiers, layout, image, own)
        self._slots.setdefault(slot, []).append(variable)

    def pair_counters(self) -> None:
        """Find the counter buffer of each HLSL buffer that has one. Call this once every variable is declared.

        DXC and glslang write the CounterBuffer decoration only when asked to. Otherwise only the names tell.
        """
        named = {item.name: variable for variable, item in self._declared.items() if item.layout}
        for variable, item in self._declared.items():
            counter = item.decorations.get(_COUNTER)
            if not isinstance(counter, Variable):
                counter = named.get(f"counter.var.{item.name}") or named.get(f"{item.name}@count")
            if isinstance(counter, Variable):
                self._counters[variable] = counter
        self._counting = set(self._counters.values())

    def bindings_among(
        self, wanted: set[Variable], used: Container[Variable], uses: Mapping[Instruction, Use]
    ) -> list[Binding]:
        """In the order of set and binding."""
        return [
            binding
            for slot in self._slots_of(wanted)
            for binding in self._on_slot(slot, [item for item in self._slots[slot] if item in wanted], used, uses)
        ]

    def bindings(self, used: set[Variable], uses: Mapping[Instruction, Use], ready: Iterable[Binding]) -> list[Binding]:
        """Every binding of the module. `ready` has records that were made for the same uses, and are taken over."""
        made = {binding.variable: binding for binding in ready}
        for slot, variables in self._slots.items():
            if missing := [variable for variable in variables if variable not in made]:
                made.update({binding.variable: binding for binding in self._on_slot(slot, missing, used, uses)})
        return [made[variable] for _, variables in sorted(self._slots.items()) for variable in variables]

    def _slots_of(self, variables: Iterable[Instruction]) -> list[tuple[int, int]]:
        declared = self._declared
        return sorted({declared[item].slot for item in variables if item in declared})

    def _on_slot(
        self, slot: tuple[int, int], wanted: list[Variable], used: Container[Variable], uses: Mapping[Instruction, Use]
    ) -> Iterator[Binding]:
        variables = self._slots[slot]
        buffers = len([variable for variable in wanted if self._declared[variable].layout])
        words = self._word_offsets(_together(variables, uses), wanted[0], buffers) if buffers else None
        for variable in wanted:
            name, _, kind, dims, qualifiers, layout, image, own = self._declared[variable]
            use = uses.get(variable, _UNUSED)
            yield Binding(
                name=name,
                set=slot[0],
                binding=slot[1],
                type=kind,
                count=None if None in dims else prod(dims),  # type: ignore[arg-type]
                dims=dims,
                used=variable in used,
                sites=accesses_at(self._summaries, use.sites),
                indices=use.indices if dims else (),
                dynamically_indexed=bool(dims) and use.is_dynamic,
                qualifiers=qualifiers,
                user_type=own.get(_USER_TYPE),
                layout=layout and self._layouts.marked(layout.declaration, use),
                word_offsets=words if layout else None,
                image=image,
                input_attachment_index=own.get(_ATTACHMENT),
                aliased=len(variables) > 1,
                counter=self._counters.get(variable),
                is_counter=variable in self._counting,
                variable=variable,
            )

    def byte_ranges(self, uses: Mapping[Instruction, Use]) -> list[ByteRange]:
        found = []
        for slot in self._slots_of(uses):
            variables = self._slots[slot]
            found += _together(variables, uses).byte_ranges(slot, self._declared[variables[0]].name)
        return found

    def _word_offsets(self, use: Use, variable: Variable, copies: int = 1) -> tuple[int, ...] | None:
        runs = use.covered_words()
        count = copies * sum(count for _, count in runs)
        if count > self._words_left:
            name = variable.display_name or f"%{variable.id}"
            self._problems.append(f"the word offsets of {name} are left out, past the limit of {MAX_WORD_OFFSETS:,}")
            return None
        self._words_left -= count
        words: list[int] = []
        for first, length in runs:
            words += range(first, first + length)
        return tuple(words)

    def block(self, variable: Variable, used: Container[Variable], uses: Mapping[Instruction, Use]) -> InlineBlock:
        use = uses.get(variable, _UNUSED)
        layout = self._layouts.marked(block_of(variable), use)
        extents = [
            (member.offset, member.offset + member.size, member.used)
            for member in layout.members
            if member.offset is not None and member.size is not None
        ]
        offset = size = used_offset = used_size = None
        if layout.size is not None:
            offset = min((start for start, _, _ in extents), default=0)
            size = layout.size - offset
            if wanted := [(start, end) for start, end, is_used in extents if is_used]:
                used_offset = min(wanted)[0]
                used_size = max(end for _, end in wanted) - used_offset
        return InlineBlock(
            name=variable.display_name,
            offset=offset,
            size=size,
            used=variable in used,
            used_offset=used_offset,
            used_size=used_size,
            sites=accesses_at(self._summaries, use.sites),
            word_offsets=self._word_offsets(use, variable),
            layout=layout,
            variable=variable,
        )

    def heap_access(self, heap: Variable, slot: HeapPath, usage: Usage) -> HeapAccess:
        use = usage.heaps[heap, slot]
        views = sorted((view for view in use.paths if view), key=lambda view: view.id)
        for view in views:
            self._layouts.declare(view)
        sources = {_index_source(load, location) for load, location in usage.tracer.loads_behind(use.selectors)}
        return HeapAccess(
            heap_name=heap.name or None,
            runtime_array_type_id=slot.array.id if slot.array else None,
            stride=decided(self._layouts.geometry.layout.stride, slot.array) if slot.array else None,
            type=handle_type(slot.holds) if slot.holds else None,
            member=".".join(slot.path) or None,
            offset=next(iter(use.heap_offsets)) if len(use.heap_offsets) == 1 else None,
            indices=use.indices,
            dynamically_indexed=use.is_dynamic,
            index_sources=tuple(sorted(sources, key=lambda source: (source.instruction.id, str(source[:3])))),
            sites=accesses_at(self._summaries, use.sites),
            image=image_traits(slot.holds),
            layouts=tuple(self._layouts.marked(view, use) for view in views),
            byte_ranges=tuple(use.byte_ranges(None, heap.name or None)),
            variable=heap,
        )


def block_of(variable: Variable) -> StructType:
    block = variable.descriptor_type
    if not isinstance(block, StructType):
        raise MalformedModuleError(f"{variable!r} holds no struct", word_offset=variable.word_offset)
    return block


def _together(variables: list[Variable], uses: Mapping[Instruction, Use]) -> Use:
    return combined([uses[variable] for variable in variables if variable in uses])


def _index_source(load: Instruction, location: Location) -> IndexSource:
    names = list(location.heap.path) if location.heap and not location.inside else []
    struct = location.view
    for index in location.members or ():
        if isinstance(struct, StructType):
            names.append(struct.member_name(index) or str(index))
            inner = peeled(struct.part(index))[1]
            struct = inner if isinstance(inner, StructType) else None
    variable = location.root if isinstance(location.root, Variable) else None
    name = variable.display_name if variable else location.view.name if location.view else None
    offset = location.offset if location.inside else location.heap.offset if location.heap else None
    return IndexSource(name, ".".join(names) or None, offset, variable, load)
