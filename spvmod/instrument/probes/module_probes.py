"""The state of a module's probes, which all its Instrumenters share, and the manifest that follows from it."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import attrs

from spvmod.analysis.calls import CallGraph, CallIndex
from spvmod.analysis.debug_markers import MarkerIndex, is_marker
from spvmod.analysis.source_lines import SourceLocation, nearest_location, source_files, source_location
from spvmod.edit.blocks import code_point
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.enums import Capability, ExecutionMode, Op
from spvmod.errors import EditError
from spvmod.instrument.codegen.declarations import is_instrumented
from spvmod.instrument.codegen.exits import Exits
from spvmod.instrument.codegen.invariants import Invariants
from spvmod.instrument.codegen.shared_parts import Linkage
from spvmod.instrument.codegen.tallies import Tallies
from spvmod.instrument.codegen.templates import INVOCATION, RECORDS
from spvmod.instrument.format.descriptions import (
    ArraySlot,
    BoundSizes,
    DescriptorCount,
    Entry,
    Gap,
    Mark,
    Member,
    Shadow,
    Site,
    Weight,
)
from spvmod.instrument.format.manifest import Manifest, checksum, manifest_path
from spvmod.instrument.placement import symbols
from spvmod.instrument.placement.alone import manifest_alone
from spvmod.instrument.placement.binding_slots import free_slot, taken_slots
from spvmod.instrument.probes import stages
from spvmod.ir.accessors import next_of, parent_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import EntryPoint
from spvmod.module import Module
from spvmod.pipeline import Note

# What a probe's own code can come to need, by the Vulkan feature that enables it.
_FEATURES = {
    "Int8": "shaderInt8",
    "Int16": "shaderInt16",
    "Int64": "shaderInt64",
    "Float16": "shaderFloat16",
    "Float64": "shaderFloat64",
    **{name: f"shader{name}" for name in Capability.__members__ if name.endswith("ArrayDynamicIndexing")},
}


class Origin(NamedTuple):
    """The instruction that a site or a mark stands for, as it was when the probe was added."""

    function: str | None
    word_offset: int | None
    location: SourceLocation | None
    rank: tuple[int, ...]
    """The word offsets of the calls that first lead to it, and then its own. It sorts as an invocation meets them."""

    def fields(self) -> dict[str, Any]:
        """Those of a Position."""
        names = ("file", "line", "column") if self.location else ()
        found = {name: getattr(self.location, name) for name in names}
        return found | {"function": self.function, "word_offset": self.word_offset}


class Draft(NamedTuple):
    """A Site in the making. There are thousands, and most are never looked at, so they stay this light."""

    origin: Origin
    offset: int | None
    fields: dict[str, Any]


@attrs.frozen(kw_only=True)
class _GapNote(Note):
    gap: Gap = attrs.field(repr=False)


def _gap_of(note: Note) -> Gap:
    return (
        note.gap if isinstance(note, _GapNote) else Gap(note.message, "incomplete" if note.is_incomplete else "limit")
    )


def _call_paths(module: Module) -> dict[Function | None, tuple[int, ...]]:
    """For each function that is called, the word offsets of the calls by which an invocation first reaches it."""
    graph, paths = CallGraph(module), dict[Function | None, tuple[int, ...]]()
    for function in reversed(graph.reachable(*module.entry_points)):
        ways = [(*paths.get(call.function, ()), call.word_offset or 0) for call in graph.calls_of(function)]
        paths[function] = min(ways, default=())
    return paths


class Records:
    """One for each module. It is the module's companion, and is copied and saved with it."""

    def __init__(self, module: Module) -> None:
        if not module.has_capability(Capability.Shader):
            raise EditError("only a shader can be instrumented, and this module is an OpenCL kernel")
        if is_instrumented(module):
            raise EditError("the module is instrumented already; apply all the passes to the original in one go")
        self.module = module
        self.linkage = Linkage(module)
        self.tallies = Tallies(self.linkage)
        self.wanted_slot: tuple[int | None, int | None] = (None, None)  # as a pass's options named it
        self.capacities = {symbols.LOG: (module.target.log_size or 4 << 20) // 4, symbols.ADDRESS_TABLE: 1024}
        self.sites: list[Draft] = []
        self.marks: dict[tuple[Origin, str, tuple[int, int] | None], int] = {}  # with a label and a descriptor
        self.arrays: dict[str, ArraySlot] = {}
        self.notes: list[Note] = []
        self.is_checked = False
        self.remembered_ranges: dict[Hashable, int] = {}  # by a pointer's origin: its index in RANGES
        self.descriptor_counts: dict[tuple[int, int], DescriptorCount] = {}
        self.bound_sizes: dict[tuple[tuple[int, int], bool], BoundSizes] = {}
        self.shadows: dict[tuple[str, str, tuple[int, int]], Shadow] = {}  # by name, subject and slot
        self.sources = source_files(module)  # now, since a later pass may strip them
        self._entries: list[Entry] = []
        self._features: dict[str, None] = {}
        self._capabilities = module.capabilities
        self._prologues: dict[Instruction | None, Instruction] = {}  # by entry function: the store of its invocation
        # What was loaded has a word offset. This is the rest of the program: what was built before the first probe.
        everything = module.instructions() if editor_of(module).has_additions else ()
        self._built = {item for item in everything if item.word_offset is None}
        self._function_names: dict[Function, str] = {}
        self._call_paths = _call_paths(module)
        self._ready: dict[tuple[Function, str], list[EntryPoint]] = {}  # for which entry points, by role
        self._prepared: set[tuple[EntryPoint, str]] = set()

    def name_of(self, function: Function | None) -> str | None:
        if function is not None and function not in self._function_names:
            self._function_names[function] = (function.name or f"%{function.id}").partition("(")[0]
        return None if function is None else self._function_names[function]

    def origin_of(self, instruction: Instruction, function: Function | None = None) -> Origin:
        has_line = editor_of(self.module).index(MarkerIndex).any and not instruction.is_erased
        function = instruction.function or function
        rank = *self._call_paths.get(function, ()), instruction.word_offset or 0
        locate = source_location if instruction is instruction.block else nearest_location
        location = locate(instruction) if has_line else None
        return Origin(self.name_of(function), instruction.word_offset, location, rank)

    def add_gap(self, instruction: Instruction | None, text: str, weight: Weight) -> None:
        place = None
        if instruction is not None:
            function = self.name_of(instruction.function) or "the module"
            place = str(source_location(instruction) or f"{function}, word {instruction.word_offset}")
        gap = Gap(text, weight, place)
        self.notes.append(_GapNote(str(gap), instruction, is_incomplete=weight == "incomplete", gap=gap))

    def is_original(self, instruction: Instruction) -> bool:
        return instruction.word_offset is not None or instruction in self._built

    def adopt(self, stand_in: Instruction, original: Instruction) -> None:
        stand_in.word_offset = original.word_offset
        if original in self._built:
            self._built.add(stand_in)

    def prepare(self, function: Function, role: str) -> None:
        """Get the entry points that reach a function ready for a site of some role, or else for "memory"."""
        entries = editor_of(self.module).index(CallIndex).entry_points_of(function)
        if self._ready.get((function, role)) == entries:
            return
        self._ready[function, role] = entries
        # A function that nothing calls yet may come to be called from any entry point.
        for entry in entries or self.module.entry_points:
            if (entry, role) not in self._prepared:
                self._prepared.add((entry, role))
                self._prepare_entry(entry, role)

    def _prepare_entry(self, entry: EntryPoint, role: str) -> None:
        for variable in self.linkage.variables:  # the entry point may be newer than they are
            self.module.list_in_interface(variable, [entry])
        if feature := stages.feature_of(entry):
            self._features[feature] = None
        if role in ("check", "log") and entry.function not in self._prologues:
            self._identify(entry)
        if role in ("check", "count", "block"):
            self.tallies.prepare(entry.function)

    def _identify(self, entry: EntryPoint) -> None:
        builder = Builder.before(entry.function.entry_block or entry)  # ahead of any probe
        try:
            coordinates, names = stages.load_coordinates(builder, entry), stages.coordinates_of(entry)
        except EditError as error:
            coordinates, names = [], ()
            self.add_gap(None, f"invocations of {entry.name} are not identified: {error}", "limit")
        self._entries.append(Entry(entry.name or "", entry.stage, names, stages.may_be_hidden(entry)))
        words = [builder.constant(len(self._entries)), *coordinates, *[builder.constant(0)] * (3 - len(coordinates))]
        variable, point = self.linkage.get(INVOCATION), point_of(builder)
        who = point.put(Op.CompositeConstruct, variable.data_type, *[word.id for word in words])
        self._prologues[entry.function] = point.put(Op.Store, None, variable.id, who.id)

    def past_prologue(self, point: Instruction) -> Instruction:
        """`point`, or the first place after it at which the invocation is known."""
        store, item = self._prologues.get(point.function), point
        while store and parent_of(item) is parent_of(store) and (item.word_offset is None or is_marker(item)):
            if item is store:
                return code_point(next_of(store))
            item = next_of(item)
        return point

    def features(self) -> tuple[str, ...]:
        added = [item.name for item in self.module.capabilities if item not in self._capabilities]
        return (*self._features, *(_FEATURES[name] for name in added if name in _FEATURES))

    def properties(self) -> tuple[str, ...]:
        modes = [item for item in self.module.instructions(Op.ExecutionMode) if not self.is_original(item)]
        widths = [
            item.get_parameters("mode")[0] for item in modes if item.mode == ExecutionMode.SignedZeroInfNanPreserve
        ]
        return tuple(f"shaderSignedZeroInfNanPreserveFloat{width}" for width in sorted(set(widths)))

    def member(self) -> Member:
        """The module's part of a manifest."""
        self.settle()
        ranks = sorted({draft.origin.rank for draft in self.sites if draft.fields["role"] == "check"})
        orders = {rank: at for at, rank in enumerate(ranks)}
        sites = tuple(
            Site(
                offset=offset,
                order=orders.get(origin.rank, 0),
                **origin.fields(),
                **fields,
            )
            for origin, offset, fields in self.sites
        )
        marks = tuple(Mark(**origin.fields(), label=label, descriptor=slot) for origin, label, slot in self.marks)
        files = {item.file for item in (*sites, *marks)} | {file for site in sites for file, _ in site.lines}
        host = self.linkage.slot_words

        def placed(items: Mapping[Any, Any]) -> tuple[Any, ...]:
            return tuple(attrs.evolve(item, offset=item.offset + host) for item in items.values())

        return Member(
            crc32=checksum(self.module),
            entry_points=tuple(self._entries),
            sites=sites,
            marks=marks,
            arrays=tuple(self.arrays.values()),
            descriptor_counts=placed(self.descriptor_counts),
            bound_sizes=placed(self.bound_sizes),
            shadows=placed(self.shadows),
            sources={
                name: {str(number): text for number, text in lines.items()}
                for name, lines in self.sources.items()
                if name in files
            },
            gaps=tuple(map(_gap_of, self.notes)),
            is_checked=self.is_checked,
        )

    def manifest(self) -> Manifest:
        """For the module with a record buffer of its own."""
        linkage = self.linkage
        variable = linkage.find(RECORDS)
        slot = (variable.slot if variable else None) or linkage.slot or free_slot(taken_slots(self.module))
        return manifest_alone(self.member(), linkage.capacities, slot, self.features(), self.properties())

    # What a Module asks of its companion

    def settle(self) -> None:
        self.tallies.settle()
        self.linkage.settle()

    def copied(self, twins: Mapping[Instruction, Instruction]) -> Records:
        made: dict[int, Any] = {id(self.module): next(iter(twins.values())).module}

        def twin_of(item: Any) -> Any:
            if isinstance(item, Instruction):
                return twins.get(item, item)  # an erased one has no twin, and stays erased
            if isinstance(item, Records | Linkage | Tallies | Exits | Invariants) and id(item) not in made:
                made[id(item)] = copy.copy(item)
                vars(made[id(item)]).update({name: twin_of(value) for name, value in vars(item).items()})
            if isinstance(item, Counter):
                return item.copy()
            if isinstance(item, dict):
                return {twin_of(key): twin_of(value) for key, value in item.items()}
            if isinstance(item, list | set | tuple) and not isinstance(item, Draft | Origin):
                return getattr(type(item), "_make", type(item))(map(twin_of, item))
            return made.get(id(item), item)

        return twin_of(self)  # type: ignore[no-any-return]

    def files(self, path: str) -> dict[str, bytes]:
        return {manifest_path(path): self.manifest().to_json().encode()}
