"""Making the records of bindings, push constants and heap accesses from declarations and their use."""

from collections.abc import Container, Iterable, Iterator, Mapping
from math import prod

import attrs

from spvmod.analysis.memory.locations import HeapPath, Location, decided, peeled
from spvmod.analysis.memory.summaries import Summaries
from spvmod.enums import Decoration
from spvmod.errors import MalformedModuleError
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import Variable
from spvmod.reflection.extract.struct_layouts import Layouts, qualifiers_of
from spvmod.reflection.extract.usage import Usage, Use, combined
from spvmod.reflection.model.resources import (
    Binding,
    ByteRange,
    HeapAccess,
    IndexSource,
    InlineBlock,
    accesses_at,
)
from spvmod.reflection.model.vocabulary import buffer_type, handle_type, image_traits

MAX_WORD_OFFSETS = 1 << 20

_UNUSED = Use()


class Descriptors:
    """Call `declare` once for each variable. The other methods then combine that with what some code does with it."""

    def __init__(self, summaries: Summaries, layouts: Layouts, problems: list[str]) -> None:
        self._summaries = summaries
        self._layouts = layouts
        self._problems = problems
        self._declared: dict[Instruction, Binding] = {}  # as if nothing used them
        self._slots: dict[tuple[int, int], list[Variable]] = {}
        self._words_left = MAX_WORD_OFFSETS

    def declare(self, variable: Variable) -> None:
        geometry = self._layouts.geometry
        own = geometry.decorations(variable)[None]
        title = variable.display_name or f"%{variable.id}"
        if Decoration.Binding not in own:
            self._problems.append(f"{title} has no Binding, so it is not among the bindings")
            return
        levels, inner = peeled(variable.data_type or variable.result_type)
        dims = tuple(decided(geometry.layout.length, level) for level in levels)
        kind = buffer_type(variable.storage_class, Decoration.BufferBlock in geometry.decorations(inner)[None])
        layout, qualifiers = None, qualifiers_of(*own)
        if kind and isinstance(inner, StructType):
            layout = self._layouts.declare(inner)
            if layout.members and (first := layout.members[0].qualifiers):
                shared = set(first).intersection(*[member.qualifiers for member in layout.members])
                qualifiers = tuple(sorted(shared.union(qualifiers)))
        kind = kind or handle_type(inner)
        if kind is None:
            self._problems.append(f"Vulkan has no descriptor type for {title}")
        if any(length is None and level.has_operand("length") for level, length in zip(levels, dims, strict=True)):
            self._problems.append(f"the module does not decide how many descriptors {title} has")
        binding = self._declared[variable] = Binding(
            name=variable.display_name,
            set=own.get(Decoration.DescriptorSet, 0),
            binding=own[Decoration.Binding],
            type=kind,
            count=None if None in dims else prod(dims),  # type: ignore[arg-type]
            dims=dims,
            used=False,
            sites=(),
            indices=(),
            dynamically_indexed=False,
            qualifiers=qualifiers,
            user_type=own.get(Decoration.UserTypeGOOGLE),
            layout=layout,
            word_offsets=None,
            image=None if layout else image_traits(inner),
            input_attachment_index=own.get(Decoration.InputAttachmentIndex),
            aliased=False,
            counter=counter if isinstance(counter := own.get(Decoration.CounterBuffer), Variable) else None,
            is_counter=False,
            variable=variable,
        )
        self._slots.setdefault((binding.set, binding.binding), []).append(variable)

    def pair_counters(self) -> None:
        """Find the counter buffer of each HLSL buffer that has one. Call this once every variable is declared.

        DXC and glslang write the CounterBuffer decoration only when asked to. Otherwise only the names tell.
        """
        declared = self._declared
        named = {item.name: item.variable for item in declared.values() if item.layout}
        for variable, item in declared.items():
            if counter := item.counter or named.get(f"counter.var.{item.name}") or named.get(f"{item.name}@count"):
                declared[variable] = attrs.evolve(item, counter=counter)
                if counter in declared:
                    declared[counter] = attrs.evolve(declared[counter], is_counter=True)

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
        missing = {item.variable for item in self._declared.values()} - made.keys()
        made |= {binding.variable: binding for binding in self.bindings_among(missing, used, uses)}
        return [made[variable] for _, variables in sorted(self._slots.items()) for variable in variables]

    def _slots_of(self, variables: Iterable[Instruction]) -> list[tuple[int, int]]:
        return sorted({(item.set, item.binding) for variable in variables if (item := self._declared.get(variable))})

    def _on_slot(
        self, slot: tuple[int, int], wanted: list[Variable], used: Container[Variable], uses: Mapping[Instruction, Use]
    ) -> Iterator[Binding]:
        variables = self._slots[slot]
        buffers = len([variable for variable in wanted if self._declared[variable].layout])
        words = self._word_offsets(_together(variables, uses), wanted[0], buffers) if buffers else None
        for variable in wanted:
            declared, use = self._declared[variable], uses.get(variable, _UNUSED)
            yield attrs.evolve(
                declared,
                used=variable in used,
                sites=accesses_at(self._summaries, use.sites),
                indices=use.indices if declared.dims else (),
                dynamically_indexed=bool(declared.dims) and use.is_dynamic,
                layout=declared.layout and self._layouts.marked(declared.layout.declaration, use),
                word_offsets=words if declared.layout else None,
                aliased=len(variables) > 1,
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
        return tuple(word for first, length in runs for word in range(first, first + length))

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
            index_sources=tuple(sorted(sources, key=lambda item: (item.instruction.id, repr(item)))),
            sites=accesses_at(self._summaries, use.sites),
            image=image_traits(slot.holds),
            layouts=tuple(self._layouts.marked(view, use) for view in views),
            byte_ranges=tuple(use.byte_ranges(None, heap.name or None)),
            variable=heap,
        )


def block_of(variable: Variable) -> StructType:
    block = variable.resource_type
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
