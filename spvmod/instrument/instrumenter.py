"""For pass authors: count here, log these values here, check this condition here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.markers import debug_name
from spvmod.analysis.source_lines import SourceLocation, source_location
from spvmod.edit.builder import Builder
from spvmod.edit.call import Call
from spvmod.edit.guards import guard, guard_all
from spvmod.enums import Op
from spvmod.errors import EditError, OperandError, UsageError
from spvmod.instrument import manifest as layout
from spvmod.instrument import printf, routines
from spvmod.instrument.manifest import DescriptorCount, Manifest, Region, Value
from spvmod.instrument.records import Records, free_slot
from spvmod.instrument.values import describe, describe_word, words_of
from spvmod.ir.instruction import Block, Function, Instruction, Snapshot
from spvmod.ir.values import Variable
from spvmod.module import Module
from spvmod.pipeline import Note

Where = Instruction | Builder

_NOT_CODE = frozenset({Op.Line, Op.NoLine, Op.Variable, Op.UntypedVariableKHR, Op.Phi})


class Check(NamedTuple):
    """A condition that should hold, and what to record where it does not."""

    condition: Instruction
    kind: str = "check"
    label: str = ""
    values: Mapping[str, Any] | None = None


class Instrumenter:
    """Adds probes, which record into one extra storage buffer. All Instrumenters of a module share that buffer.

    A probe goes before the instruction that it is given, or after it if it records that instruction's own result. Give
    a Builder instead to put it after code of your own. `log_size` is in bytes, and `address_ranges` is how many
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
        records = module._companion if isinstance(module._companion, Records) else Records(module)
        if set is not None or binding is not None:
            if records.slot is None:
                records.slot = free_slot(module, set, binding)
            elif set not in (None, records.slot[0]) or binding not in (None, records.slot[1]):
                raise EditError("an earlier pass has put the record buffer at {}.{}".format(*records.slot))
        records.log_size = _sized("log_size", log_size, records.log_size, records.log)
        records.address_ranges = _sized("address_ranges", address_ranges, records.address_ranges, records.address_table)
        self._records = module._companion = records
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
        """Add `amount`, a number or a uint32, to `report.counters[label]` each time that this point is reached."""
        builder = self._builder(where, [amount])
        self._count(builder, self._site(builder, "count", {"label": label}), amount)

    def count_block(self, block: Block, instructions: Sequence[Instruction] | None = None) -> None:
        """Count a block's executions into `report.blocks`, and into `report.line_counts` for its code's lines."""
        code = [item for item in (block.instructions() if instructions is None else instructions) if _is_code(item)]
        locations = [location for item in code if (location := source_location(item))]
        builder = Builder.before(block)
        lines = tuple(dict.fromkeys((location.file, location.line) for location in locations))
        self._count(builder, self._site(builder, "block", {"lines": lines}, (), next(iter(locations), None)), 1)

    def _count(self, builder: Builder, offset: int, amount: Any) -> None:
        records = self._records
        routine = records.routine("count", 2, lambda body: routines.count(body, records.variable))
        records.prepare(builder.function, identifies=False)
        records.call(builder, routine, offset, [builder._coerce("count", "amount", amount, builder.types.get_int(32))])

    def log(self, where: Where, *values: Any, label: str = "", format: str | None = None) -> None:
        """Append a line to `report.logs` each time this point is reached; with a printf `format`, to `prints` too."""
        records, builder = self._records, self._builder(where, values)
        if format is not None:
            strings = [
                item.string if isinstance(item, Instruction) and item.opcode == Op.String else None for item in values
            ]
            format = printf.with_strings(format, strings)
            values = tuple(item for item, text in zip(values, strings, strict=True) if text is None)
        described, words = self._recorded(builder, {str(at): item for at, item in enumerate(values)})
        for problem in printf.mismatches(format, described) if format is not None else ():
            self.note(builder._origin, f"the format {format!r} does not fit its arguments: {problem}")
        if records.log is None:
            capacity = records.log_size // 4
            records.log = Region(records.allocate(layout.LOG_HEADER_WORDS + capacity), capacity)
        number, region = self._site(builder, "log", {"label": label, "format": format}, described), records.log
        routine = records.routine(
            "log", 1 + len(words), lambda body: routines.log(body, records.variable, records.invocation, region)
        )
        records.prepare(builder.function, identifies=True)
        records.call(builder, routine, number, words)

    def check(
        self,
        where: Where,
        condition: Instruction,
        kind: str = "check",
        label: str = "",
        values: Mapping[str, Any] | None = None,
    ) -> None:
        """Make a finding wherever `condition` is false, with the `values` of the first time. The shader goes on."""
        self.check_all(where, [Check(condition, kind, label, values)])

    def check_all(self, where: Where, checks: Sequence[Check]) -> None:
        """As `check`, for several at one site. Of those of one kind, only the first that fails counts."""
        builder = self._builder(
            where, [item for check in checks for item in (check.condition, *(check.values or {}).values())]
        )
        self._report(builder, checks, has_failed=False)

    def guard(self, instruction: Instruction, checks: Sequence[Check], fallback: Any = None) -> Instruction | None:
        """As `check_all`, and the instruction runs only where all hold; see `spvmod.guard`."""
        _, condition, _, otherwise = self._guard(instruction, checks, fallback)
        return guard(instruction, condition, fallback, otherwise=otherwise)

    def guard_all(self, guards: Iterable[tuple[Instruction, Sequence[Check], Any]]) -> None:
        """As `guard` for each (instruction, checks, fallback), but faster, and one may use another's result."""
        guard_all(self._guard(*item) for item in guards)

    def _guard(
        self, instruction: Instruction, checks: Sequence[Check], fallback: Any
    ) -> tuple[Instruction, Instruction, Any, Callable[[Builder], None]]:
        if not checks:
            raise UsageError("a guard needs at least one check")
        condition = checks[0].condition
        for check in checks[1:]:
            condition = Builder.before(instruction).logical_and(condition, check.condition)
        return instruction, condition, fallback, partial(self._report, checks=checks, has_failed=True)

    def _report(self, builder: Builder, checks: Sequence[Check], has_failed: bool) -> None:
        group = len(self._records.sites)
        self._records.prepare(builder.function, identifies=True)
        if has_failed and len(checks) == 1:
            self._record(builder, checks[0], group)
            return
        passed: dict[str, Instruction] = {}
        for at, check in enumerate(checks):
            is_first_fault = builder.logical_not(builder._condition("check", check.condition))
            if earlier := passed.get(check.kind):
                is_first_fault = builder.logical_and(earlier, is_first_fault)
            if any(later.kind == check.kind for later in checks[at + 1 :]):
                passed[check.kind] = builder.logical_and(earlier, check.condition) if earlier else check.condition
            with builder.if_(is_first_fault):
                self._record(builder, check, group)

    def _record(self, builder: Builder, check: Check, group: int) -> None:
        records = self._records
        described, words = self._recorded(builder, check.values or {})
        offset = self._site(
            builder, "check", {"kind": str(check.kind), "label": check.label, "group": group}, described
        )
        routine = records.routine("report", 1 + len(words), self._build_report)
        records.call(builder, routine, offset, words)

    def _build_report(self, body: Builder) -> None:
        routines.report(body, self._records.variable, self._records.invocation)

    # What only the host knows

    def is_registered(self, builder: Builder, pointer: Instruction, size: int) -> Instruction:
        """A bool: whether `size` bytes at a device pointer lie in one buffer that the host registered."""
        records = self._records
        if records.address_table is None:
            offset = records.allocate(1 + layout.RANGE_WORDS * records.address_ranges)
            records.address_table = Region(offset, records.address_ranges)
        table = records.address_table
        routine = records.routine(
            "is_registered",
            3,
            lambda body: routines.is_registered(body, records.variable, table),
            self.module.types.get_bool(),
        )
        return builder.call(routine, *words_of(builder, builder.address_of(pointer)), size)

    def descriptor_count(self, builder: Builder, variable: Variable) -> Instruction:
        """A uint32: the length that the host gave an unbounded descriptor array, or 0xFFFFFFFF if it gave none."""
        records, slot = self._records, variable.slot
        if slot is None:
            raise OperandError(f"{variable!r} has no binding")
        if slot not in records.descriptor_counts:
            records.descriptor_counts[slot] = DescriptorCount(*slot, records.allocate(1))
        return builder.load(routines.word_at(builder, records.variable, records.descriptor_counts[slot].offset))

    # Shared helpers, notes and results

    def helper(self, name: str, make: Callable[[], Function]) -> Function:
        """A function that a pass's probes share: made once for each name and module."""
        return self._records.part(("helper", name), make)  # type: ignore[no-any-return]

    def note(self, instruction: Instruction, reason: str) -> None:
        """List something that was left unchecked, in `notes` and in the manifest."""
        function = instruction.function
        place = (
            source_location(instruction)
            or f"{self._records.name_of(function) or 'the module'}, word {instruction.word_offset}"
        )
        self._records.notes.append(Note(f"{place}: {reason}", instruction))

    @property
    def notes(self) -> list[Note]:
        """Those made since this Instrumenter was. A pass returns them."""
        return self._records.notes[self._first_note :]

    def manifest(self) -> Manifest:
        """For the module as it is now. `Module.save` writes it beside the module."""
        return self._records.manifest()

    def _builder(self, where: Where, used: Sequence[Any]) -> Builder:
        builder = where if isinstance(where, Builder) else None
        if isinstance(where, Function):
            builder = Builder.at_entry(where)
        elif isinstance(where, Instruction):
            builder = Builder.after(where) if any(item is where for item in used) else Builder.before(where)
        if builder is None or builder.module is not self.module:
            raise OperandError(f"a probe goes at an instruction or a Builder of its module, not at {where!r}")
        return builder

    @staticmethod
    def _recorded(builder: Builder, values: Mapping[str, Any]) -> tuple[tuple[Value, ...], list[Instruction]]:
        described, words = [], []
        word = builder.types.get_int(32)
        for name, item in values.items():
            if builder._is_at_hand(item) and item.type is word and not isinstance(item, Function):
                described.append(describe_word(name))
                words.append(item)
            else:
                call = Call("a probe", (), (), {}, None, builder.types)
                value = call.coerce(name, item)
                builder._check_reach(call, [value])
                described.append(describe(name, value.result_type))
                words += words_of(builder, value)
        return tuple(described), words

    def _site(
        self,
        builder: Builder,
        role: str,
        fields: dict[str, Any],
        values: tuple[Value, ...] = (),
        location: SourceLocation | None = None,
    ) -> int:
        """Returns the offset of the new site's slot, or for a log site its number."""
        records, origin = self._records, builder._origin
        if records.has_lines and location is None and not origin.is_erased:
            location = source_location(origin)
        offset = None if role == "log" else records.allocate(layout.site_words(role, values))
        function = records.name_of(builder.function)
        records.sites.append((role, offset, values, function, origin.word_offset, location, fields))
        return len(records.sites) if offset is None else offset


def _sized(name: str, wanted: int | None, current: int, region: Region | None) -> int:
    if wanted is not None and not 0 < wanted <= layout.MAX_BYTES:
        raise UsageError(f"{name} is a number from 1 to {layout.MAX_BYTES}, not {wanted}")
    if wanted is not None and wanted > current and region is not None:
        raise EditError(f"an earlier pass has fixed {name} at {current}; give the larger value to that pass")
    return current if wanted is None or region is not None else wanted


def _is_code(instruction: Instruction) -> bool:
    """A variable stands in the first block whatever line declares it, and would make that line look executed."""
    return instruction.opcode not in _NOT_CODE and debug_name(instruction) is None


def manifest_of(module: Module) -> Manifest | None:
    """None for a module that no Instrumenter has touched."""
    return module._companion.manifest() if isinstance(module._companion, Records) else None
