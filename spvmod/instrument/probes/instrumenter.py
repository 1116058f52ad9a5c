"""For pass authors: count here, log these values here, check this condition here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.equal_counts import equal_counts
from spvmod.analysis.source_lines import source_location
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.guards import guard, refuse_if_unguardable
from spvmod.edit.words import all_hold
from spvmod.enums import Op
from spvmod.errors import EditError, OperandError, UsageError
from spvmod.instrument.codegen import device_memory
from spvmod.instrument.codegen.exits import may_abandon, may_stop
from spvmod.instrument.codegen.tallies import Outcome
from spvmod.instrument.codegen.templates import INVOCATION
from spvmod.instrument.format.descriptions import DATA, Combine, Severity, Shadow
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.placement import symbols
from spvmod.instrument.placement.binding_slots import free_slot, taken_slots
from spvmod.instrument.probes import arrays, sites
from spvmod.instrument.probes.guarding import Guard, guard_all
from spvmod.instrument.probes.module_probes import Draft, Records
from spvmod.instrument.probes.offsets import ByteOffsets
from spvmod.instrument.probes.sites import Check, Related
from spvmod.instrument.shadows.bound import request, table_entry
from spvmod.instrument.shadows.workgroup_scratch import workgroup_scratch, workgroup_size
from spvmod.ir.debug_info import debug_name
from spvmod.ir.instruction import Block, Function, Instruction, Snapshot
from spvmod.ir.values import Variable
from spvmod.linking.sources import Source
from spvmod.module import Module, attach_companion, companion_of
from spvmod.pipeline import Note

Where = Instruction | Builder

_NOT_CODE = frozenset({Op.Line, Op.NoLine, Op.Variable, Op.UntypedVariableKHR, Op.Phi})


class Instrumenter:
    """Adds probes, which record into one extra storage buffer. All Instrumenters of a module share that buffer.

    A probe goes before the instruction that it is given, or after it if it needs that instruction's result. Give
    a Builder instead to put it exactly there. `log_size` is in bytes, and `address_ranges` is how many
    buffers a host can register for `is_registered`.
    """

    def __init__(
        self,
        module: Module,
        *,
        set: int | None = None,
        binding: int | None = None,
        log_size: int | None = None,
        address_ranges: int | None = None,
    ) -> None:
        self.module = module
        records = found if isinstance(found := companion_of(module), Records) else Records(module)
        linkage = records.linkage
        if set is not None or binding is not None:
            if linkage.slot is None:
                linkage.slot = free_slot(taken_slots(module), set, binding)
                records.wanted_slot = set, binding
            elif set not in (None, linkage.slot[0]) or binding not in (None, linkage.slot[1]):
                raise EditError("an earlier pass has put the record buffer at {}.{}".format(*linkage.slot))
        _size_region(records, symbols.LOG, "log_size", log_size, unit=4)
        _size_region(records, symbols.ADDRESS_TABLE, "address_ranges", address_ranges, unit=1)
        self._records = records
        attach_companion(module, records)
        self._first_note = len(records.notes)

    # The program

    def is_original(self, instruction: Instruction) -> bool:
        """False for all that was added after the module's first Instrumenter was made, which no probe should watch."""
        return self._records.is_original(instruction)

    def functions(self, entry_points: Sequence[str] = ()) -> list[Function]:
        """The original functions that the named entry points (by default all) reach, callers first."""
        module = self.module
        entries = [entry for entry in module.entry_points if not entry_points or entry.name in entry_points]
        for name in entry_points:
            if not any(entry.name == name for entry in entries):
                module.entry_point(name)  # raises, listing those that exist
        roots = [entry.function for entry in entries] or list(module.functions)
        return [
            item
            for item in reversed(CallGraph(module).reachable(*roots))
            if self.is_original(item) and item.entry_block
        ]

    def instructions(self, *opcodes: Op) -> Snapshot[Instruction]:
        """The original instructions of all `functions()`, or those with the given opcodes."""
        found = (item for function in self.functions() for item in function.instructions(*opcodes))
        return Snapshot(filter(self._records.is_original, found))

    def blocks(self, function: Function) -> dict[Block, list[Instruction]]:
        """The original blocks with their original instructions, however probes have split them since."""
        blocks: dict[Block, list[Instruction]] = {}
        current: list[Instruction] = []
        for item in filter(self._records.is_original, function.instructions()[:-1]):
            if isinstance(item, Block):
                current = blocks[item] = []
            else:
                current.append(item)
        return blocks

    # Probes

    def count(self, where: Where, label: str = "count", amount: Any = 1) -> None:
        """Add `amount`, a number or a 32-bit integer, to `report.counters[label]` each time this point is reached."""
        builder = self._builder(where, [amount])
        origin = self._records.origin_of(point_of(builder).origin, builder.function)
        sites.count(self._records, builder, origin, {"role": "count", "label": str(label)}, amount)

    def accumulate(
        self, where: Where, label: str, index: Any, value: Any = 1, *, length: int, combine: Combine = "sum"
    ) -> None:
        """Combine a `value` into `report.arrays[label][index]`, by "sum", "min", "max" or "or". Both are integers.

        A sum has 64 bits, and the others 32. An index outside the `length` makes the run incomplete.
        """
        arrays.accumulate(
            self._records, self._builder(where, [index, value]), str(label), index, value, length, combine
        )

    def count_block(self, block: Block, instructions: Sequence[Instruction] | None = None) -> None:
        """Count a block's executions into `report.blocks`, and into `report.line_counts` for its code's lines."""
        self._count_block(block, block.instructions() if instructions is None else instructions, None)

    def count_blocks(self, blocks: Mapping[Block, Sequence[Instruction]]) -> None:
        """As `count_block` for each. Those that the control flow shows to run equally often share one counter."""
        is_stoppable = may_abandon(self.module)
        slots: dict[tuple[Function | None, int], int] = {}
        flows = {
            function: equal_counts(function, lambda block: is_stoppable and any(map(may_stop, block.instructions())))
            for function in dict.fromkeys(block.function for block in blocks)
            if function
        }
        for block, instructions in blocks.items():
            key = block.function, flows[block.function].get(block, 0) if block.function else 0
            slots[key] = self._count_block(block, instructions, slots.get(key))

    def _count_block(self, block: Block, instructions: Sequence[Instruction], slot: int | None) -> int:
        found = map(source_location, filter(_is_code, instructions))
        locations = [location for location in found if location and location.line]
        lines = tuple(dict.fromkeys((location.file, location.line) for location in locations))
        origin = self._records.origin_of(block)
        origin = origin._replace(location=locations[0]) if locations else origin
        if slot is None:
            return sites.count(self._records, Builder.before(block), origin, {"role": "block", "lines": lines}, 1)
        self._records.sites.append(Draft(origin, slot, {"role": "block", "lines": lines}))
        return slot

    def log(self, where: Where, *values: Any, label: str = "", format: str | None = None, kind: str = "") -> None:
        """Append a line to `report.logs` each time this point is reached; with a printf `format`, to `prints` too.

        `kind` is for whoever reads the log to tell lines apart by.
        """
        builder = self._builder(where, values)
        fields = {"label": str(label), "format": format, "kind": str(kind)}
        for problem in sites.log(self._records, builder, {str(at): x for at, x in enumerate(values)}, fields):
            self.note(point_of(builder).origin, f"the format {format!r} does not fit its arguments: {problem}")

    def trace(self, where: Where, label: str, /, **values: Any) -> None:
        """As `log`, for the pass's host side: it gets the values as columns by these names, and the report does not."""
        if taken := {"invocation", "site"} & values.keys():
            raise OperandError(f"every trace has the column {min(taken)}, so a value needs another name")
        builder = self._builder(where, list(values.values()))
        sites.log(self._records, builder, values, {"label": str(label), "format": None, "kind": DATA})

    def check(
        self,
        where: Where,
        condition: Instruction,
        kind: str = "check",
        label: str = "",
        values: Mapping[str, Any] | None = None,
        *,
        severity: Severity = "error",
        related: Related | None = None,
        about: Instruction | None = None,
        resource: Variable | None = None,
        element: Any = None,
    ) -> None:
        """Make a finding wherever `condition` is false, with the `values` of the first time. The shader goes on.

        The finding names the instruction at `where`, or else the one that it is `about`. With the variable of a
        buffer or an image as `resource`, and its `element` in an array of descriptors, it names what was bound too.
        """
        check = Check(condition, kind, label, values, severity, related, resource=resource, element=element)
        self.check_all(where, [check], about=about)

    def check_all(self, where: Where, checks: Sequence[Check], *, about: Instruction | None = None) -> None:
        """As `check`, for several at one site. Of those of one kind, only the first that fails counts."""
        used = [
            item
            for check in checks
            for item in (check.condition, check.element, *sites.recorded_values(check).values())
        ]
        builder = self._builder(where, used)
        if checks:
            sites.check(self._records, builder, about or point_of(builder).origin, checks)

    def check_at_once(self, builder: Builder, checked: Iterable[tuple[Instruction, Sequence[Check]]]) -> None:
        """As `check_all` about each instruction, but recorded here and now, which takes no registers afterwards.

        That suits code that runs only after a failure.
        """
        builder, outcomes = self._builder(builder, ()), list[Outcome]()
        for about, checks in checked:
            if checks:
                sites.check(self._records, builder, about, checks, unrecorded=outcomes)
        self._records.tallies.record_now(builder, outcomes)

    def fail_one_of(self, builder: Builder, number: Any, choices: Sequence[tuple[Instruction, Check]]) -> None:
        """Record at once that `choices[number]` has failed, with one copy of code for them all.

        Each choice is an instruction and its check, whose condition is ignored. All record the first one's values.
        """
        sites.fail_one_of(self._records, self._builder(builder, ()), number, choices)

    def invocation(self, builder: Builder) -> Instruction:
        """A vector of three uint32: the coordinates by which a report names the invocation. It works in any stage."""
        self._records.prepare(builder.function, "log")
        who = self._builder(builder, ()).load(self._records.linkage.get(INVOCATION))
        return builder.vector_shuffle(who, who, 1, 2, 3)

    def byte_offset(self, builder: Builder, pointer: Instruction) -> Instruction:
        """A uint32: how far a pointer is from the start of its buffer or variable, or from its base device address.

        Memory that has no explicit layout, as shared memory mostly has none, counts as tightly packed.
        """
        return self._offsets.of(builder, pointer)

    @cached_property
    def _offsets(self) -> ByteOffsets:
        return ByteOffsets(self.module)

    def mark(self, instruction: Instruction, label: str = "", *, resource: Variable | None = None) -> int:
        """A small number, from 1, that a shader can keep in place of an instruction, and later give as `Related`.

        A `label` says what happened there, in place of that of the `Related`. `resource` is what it accesses.
        """
        marks = self._records.marks
        key = self._records.origin_of(instruction), str(label), resource.slot if resource else None
        return marks.setdefault(key, len(marks) + 1)

    def guard(self, instruction: Instruction, checks: Sequence[Check], fallback: Any = None) -> Instruction | None:
        """As `check_all`, and the instruction runs only where all hold; see `spvmod.guard`."""
        if not checks:
            raise UsageError("a guard needs at least one check")
        refuse_if_unguardable(instruction)
        builder = Builder.before(instruction)
        self.check_all(builder, checks)
        return guard(instruction, all_hold(builder, [check.condition for check in checks]), fallback)

    def guard_all(self, guards: Iterable[Guard]) -> None:
        """As `guard` for each, in the order of the code. It is faster, and equal checks share their code."""
        guard_all(self._records, [item if isinstance(item, Guard) else Guard(*item) for item in guards])

    def replace(self, instruction: Instruction, *stand_ins: Instruction) -> None:
        """Erase an original instruction. Later passes take `stand_ins`, or else an OpNop, for it and its line."""
        for stand_in in stand_ins or [self.module.insert(Op.Nop, before=instruction)]:
            self._records.adopt(stand_in, instruction)
        instruction.erase()

    # What only the host knows

    def is_registered(self, builder: Builder, pointer: Instruction, size: Any) -> Instruction:
        """A bool: whether `size` bytes at a device pointer lie in one buffer that the host registered."""
        return device_memory.is_registered(self._records, builder, pointer, size)

    def descriptor_count(self, builder: Builder, variable: Variable) -> Instruction:
        """A uint32: the length that the host gave an unbounded descriptor array, or 0xFFFFFFFF if it gave none."""
        return device_memory.descriptor_count(self._records, builder, variable)

    def bound_size(self, builder: Builder, variable: Variable, element: Any = 0) -> Instruction:
        """A uint32: how many bytes are bound at a descriptor, or at one `element` of an array of them.

        It is 0 for a descriptor that was never written, and above 0 for a written image or sampler. It is 0xFFFFFFFF
        if the host does not say, and the run is then incomplete.
        """
        return device_memory.bound_size(self._records, builder, variable, element)

    def written_element(self, builder: Builder, variable: Variable) -> Instruction:
        """A uint32: the index of some written descriptor in an array of them, or 0xFFFFFFFF if there is none."""
        return device_memory.written_element(self._records, builder, variable)

    # Memory for a check's own state

    def word(self, builder: Builder, index: Any) -> Instruction:
        """A pointer to a uint32 of the record buffer, for loads, stores and atomics within `scratch` or a `shadow`."""
        return device_memory.word(self._records, builder, index)

    def scratch(self, builder: Builder, name: str, words: int) -> Instruction:
        """A uint32: the index of the first word of a region that starts as zeros, and lasts as long as the records.

        All code that asks with the same name and size shares the region, in all the modules of a RecordSet.
        """
        return device_memory.scratch(self._records, builder, name, words)

    def workgroup_size(self, builder: Builder, axis: int | None = None) -> Instruction:
        """A uint32: the number of invocations in the workgroup, or along its axis 0 to 2. It works in any function."""
        return workgroup_size(self._records, builder, axis)

    def workgroup_scratch(
        self, builder: Builder, name: str, words: Any, *, warning: str, pool_words: int | None = None
    ) -> tuple[Instruction, Instruction]:
        """The first index and the length of zeroed memory that belongs to this workgroup while it runs.

        `words` is a number or a specialization constant, the same in each call with this name, and has to be less than
        `pool_words / 64`; by default the pool is made to fit. A workgroup waits a while for room. One that finds none
        gets the length 0, and makes a finding of the kind `unchecked` with the `warning`. Access the words by atomics
        of Workgroup scope: then whatever orders the program's shared memory orders them too.
        """
        return workgroup_scratch(self._records, builder, name, words, pool_words, warning)

    def shadow(
        self,
        builder: Builder,
        variable: Variable,
        name: str,
        *,
        element: Any = 0,
        cell_bytes: int = 4,
        cell_words: int = 1,
        undefined_only: bool = False,
        aliased_only: bool = False,
        warning: str = "",
    ) -> tuple[Instruction, Instruction]:
        """The first index and the length in words of zeroed memory that the host keeps beside a bound buffer.

        It has `cell_words` words for each `cell_bytes` bytes of the buffer, lasts for one dispatch, and is the same for
        all bindings of one buffer. `element` chooses within an array of descriptors. The length is 0 where the host
        gives none, and the report then has the `warning`. With `undefined_only`, it is also 0 unless the caller has
        marked the buffer's contents as undefined. With `aliased_only`, it is 0 unless the buffer is bound twice.
        """
        shadow = Shadow(
            name=name,
            cell_bytes=cell_bytes,
            cell_words=cell_words,
            undefined_only=undefined_only,
            aliased_only=aliased_only,
            warning=warning,
        )
        first, length, *_ = table_entry(builder, request(self.module, shadow, variable), element)
        return first, length

    def link(self, source: Source, name: str | None = None) -> Function:
        """As `spvmod.link`. In the source, `buffer SpvmodRecords { uint words[]; }` stands for the record buffer."""
        return device_memory.link_routine(self._records, source, name, is_trusted=False)

    # Shared helpers, notes and results

    def helper(self, name: str, make: Callable[[], Function]) -> Function:
        """A function that a pass's probes share: made once for each name and module."""
        return self._records.linkage.part(("helper", name), make)  # type: ignore[no-any-return]

    def note(self, instruction: Instruction | None, reason: str, *, incomplete: bool = False) -> None:
        """List something that was left unchecked, in `notes`, the manifest and the report.

        It fails only a strict run, unless it is `incomplete`: something that should have been checked, and was not.
        """
        self._records.add_gap(instruction, reason, "incomplete" if incomplete else "limit")

    @property
    def notes(self) -> list[Note]:
        """Those made since this Instrumenter was. A pass returns them, as the last thing that it does."""
        self._records.settle()  # for a pass that is called directly, and not by Module.apply
        return self._records.notes[self._first_note :]

    def manifest(self) -> Manifest:
        """For the module as it is now. `Module.save` writes it beside the module."""
        return self._records.manifest()

    def _builder(self, where: Where, used: Sequence[Any]) -> Builder:
        builder = where if isinstance(where, Builder) else None
        if isinstance(where, Function):
            builder = Builder.at_entry(where)
        elif isinstance(where, Instruction):
            last = self._last_needed(where, used)
            builder = Builder.before(where) if last is None else Builder.after(last)
            point_of(builder).origin = where
        if builder is None or builder.module is not self.module:
            raise OperandError(f"a probe goes at an instruction or a Builder of its module, not at {where!r}")
        point_of(builder).before = self._records.past_prologue(point_of(builder).before)
        return builder

    def _last_needed(self, where: Instruction, used: Sequence[Any]) -> Instruction | None:
        """What a probe has to follow: `where` if it records that, or code that its author built after it."""
        wanted = {item for item in used if isinstance(item, Instruction)}
        last = where if where in wanted or where.opcode == Op.FunctionParameter else None
        item = where.following if wanted and where.block else None
        while item is not None and (item.word_offset is None or item.opcode in _NOT_CODE):
            last = item if item in wanted else last
            item = item.following
        return last


def _size_region(records: Records, region: str, option: str, wanted: int | None, unit: int) -> None:
    if wanted is None:
        return
    capacity, current = symbols.checked_size(option, wanted) // unit, records.capacities[region]
    if region not in records.linkage.regions:
        records.capacities[region] = capacity
    elif capacity > current:
        raise EditError(f"an earlier pass has fixed {option} at {current * unit}; give the larger value to that pass")


def _is_code(instruction: Instruction) -> bool:
    """A variable stands in the first block whatever line declares it, and would make that line look executed."""
    return instruction.opcode not in _NOT_CODE and debug_name(instruction) is None


def manifest_of(module: Module) -> Manifest | None:
    """None for a module that no Instrumenter has touched."""
    return records.manifest() if isinstance(records := companion_of(module), Records) else None


def mark_as_checked(probes: Instrumenter) -> None:
    """Say that a check has looked at the module, even if it adds no site."""
    probes._records.is_checked = True


def failure_points(module: Module) -> list[tuple[Builder, Instruction]]:
    """After the last check has been added: a Builder at each exit, and a bool there, whether any check has failed."""
    return records.tallies.failure_points() if isinstance(records := companion_of(module), Records) else []
