"""Emitting sites: the code that records a count, a log line or a failed check."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.building.insertion_point import InsertionPoint
from spvmod.edit.words import apply, as_word, excused
from spvmod.enums import Op
from spvmod.errors import OperandError
from spvmod.instrument.codegen import routines, write_out
from spvmod.instrument.codegen.tallies import Outcome
from spvmod.instrument.codegen.values import describe, words_of
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import printf
from spvmod.instrument.format.descriptions import Severity, Value
from spvmod.instrument.placement import symbols
from spvmod.instrument.probes.module_probes import Draft, Origin, Records
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Constant, Variable

_SLOT_HEAD = layout.COUNT_WORDS + layout.INVOCATION_WORDS


class Related(NamedTuple):
    """A second place for a finding to name, such as the other access of a race."""

    mark: Any
    """A uint32 that holds what `Instrumenter.mark` gave for the instruction, or 0 if it is not known."""
    label: str
    """What happened there."""
    invocation: Instruction | None = None
    """A vector of three uint32: the coordinates of the invocation that did it."""
    element: Any = None
    """If the mark's resource is an array of descriptors: the index into it."""
    address: Instruction | None = None
    """A vector of two uint32: the device address that was accessed there, or zeros."""


class Check(NamedTuple):
    """A condition that should hold, and what to record where it does not."""

    condition: Instruction
    kind: str = "check"
    label: str = ""
    values: Mapping[str, Any] | None = None
    severity: Severity = "error"
    related: Related | None = None
    at_once: bool = False
    """Record a failure at the site, for a fault after which the invocation may never end. It is slower to compile."""
    resource: Variable | None = None
    """The buffer or image that is accessed, for the finding to name what was bound there."""
    element: Any = None
    """The index, if `resource` is an array of descriptors."""
    only_if: Callable[[Builder], Instruction] | None = None
    """Builds a bool from Private variables, as the invocation ends. Where that is false, its failures are dropped."""
    is_ordered: bool = False
    """Note which of such checks fails first in an invocation, for faults that cause one another in a loop."""


def recorded_values(check: Check) -> Mapping[str, Any]:
    if check.related is None:
        return check.values or {}
    who = {} if check.related.invocation is None else {layout.RELATED_INVOCATION: check.related.invocation}
    return {**(check.values or {}), layout.RELATED_MARK: check.related.mark, **who}


def _extra_words(builder: Builder, check: Check) -> dict[str, Instruction]:
    found = {} if check.element is None else {layout.ELEMENT: as_word(builder, check.element)}
    if related := check.related:
        if related.element is not None:
            found[layout.RELATED_ELEMENT] = as_word(builder, related.element)
        if related.address:
            found |= zip(layout.RELATED_ADDRESS, words_of(builder, related.address), strict=False)
    return found


def _described(point: InsertionPoint, values: Mapping[str, Any]) -> tuple[tuple[Value, ...], tuple[Instruction, ...]]:
    """How the manifest describes some values, and the values as instructions."""
    found = point.values("a probe", values)
    return tuple(map(describe, values, found)), found


def count(records: Records, builder: Builder, origin: Origin, fields: dict[str, Any], amount: Any) -> int:
    """Returns the slot."""
    word = builder.types.get_int(32)
    is_signed = isinstance(amount, Instruction) and amount.type is builder.types.find_int(32, signed=True) is not None
    amount = point_of(builder).value(
        "count", "amount", builder.bitcast(amount, type=word) if is_signed else amount, word
    )
    # No invocation runs for long enough to count to 2**32 in steps of one.
    carries = not (isinstance(amount, Constant) and amount.opcode == Op.Constant and amount.bits <= 1)
    records.prepare(builder.function, fields["role"])
    slot = records.linkage.allocate(layout.COUNT_WORDS)
    records.sites.append(Draft(origin, slot, fields))
    records.tallies.add_count(builder, slot, amount, carries)
    return slot


def log(records: Records, builder: Builder, values: Mapping[str, Any], fields: dict[str, Any]) -> list[str]:
    """Returns the ways in which the format, if `fields` has one, does not fit the values."""
    if (format := fields["format"]) is not None:
        strings = [item.string if getattr(item, "opcode", None) == Op.String else None for item in values.values()]
        format = printf.with_strings(format, strings)
        numbers = [item for item, text in zip(values.values(), strings, strict=True) if text is None]
        values = {str(at): item for at, item in enumerate(numbers)}
    described, found = _described(point_of(builder), values)
    words = [word for value in found for word in words_of(builder, value)]
    records.linkage.add_region(symbols.LOG, records.capacities[symbols.LOG])
    records.prepare(builder.function, "log")
    origin = records.origin_of(point_of(builder).origin, builder.function)
    records.sites.append(Draft(origin, None, fields | {"role": "log", "format": format, "values": described}))
    records.linkage.call(builder, routines.log(len(words)), builder.constant(len(records.sites)), *words)
    return [] if format is None else printf.mismatches(format, described)


def check(
    records: Records,
    builder: Builder,
    about: Instruction,
    checks: Sequence[Check],
    slots: dict[Hashable, int] | None = None,
    unrecorded: list[Outcome] | None = None,
) -> None:
    """Record the checks of one instruction. Of those of one kind, only the first that fails counts.

    `slots` has those of earlier checks that run exactly as often as these. Equal checks share one, and so one tally.
    With `unrecorded`, the checks that need not wait for the exit go there, for the caller to record.
    """
    point, slots = point_of(builder), {} if slots is None else slots
    prepared = [(item, point.condition("check", item.condition), *_details(builder, item)) for item in checks]
    records.prepare(function := point.function, "check")
    origin, group = records.origin_of(about, function), len(records.sites)
    conditions: dict[str, tuple[Instruction, ...]] = {}  # of the checks so far, by kind
    for item, holds, fields, values in prepared:
        earlier = conditions.get(item.kind, ())
        conditions[item.kind] = *earlier, holds
        if is_ordered := item.is_ordered and not item.at_once:
            fields["extra_words"] += (layout.FIRST_GROUP,)
        if (key := (holds, values, earlier, item.only_if, is_ordered)) not in slots:
            if earlier:
                holds = excused(builder, holds, earlier)
            words = [word for value in values for word in words_of(builder, value)]
            slots[key] = records.linkage.allocate(_SLOT_HEAD + len(words) + is_ordered)
            outcome = Outcome(slots[key], holds, words, group if is_ordered else None)
            if item.at_once:
                _record_at_once(records, builder, slots[key], builder.select(holds, 0, 1), words)
            elif unrecorded is None or item.only_if:
                records.tallies.add_check(builder, outcome, item.only_if)
            else:
                unrecorded.append(outcome)
        records.sites.append(Draft(origin, slots[key], fields | _meaning(item, group)))


def fail_one_of(records: Records, builder: Builder, number: Any, choices: Sequence[tuple[Instruction, Check]]) -> None:
    fields, values = _details(builder, choices[0][1])
    words = [word for value in values for word in words_of(builder, value)]
    records.prepare(builder.function, "check")
    size, groups = _SLOT_HEAD + len(words), dict[Instruction, int]()
    first = records.linkage.allocate(size * len(choices))
    for at, (about, item) in enumerate(choices):
        meaning = _meaning(item, groups.setdefault(about, len(records.sites)))
        records.sites.append(Draft(records.origin_of(about, builder.function), first + at * size, fields | meaning))
    _record_at_once(records, builder, apply(builder, Op.IAdd, first, apply(builder, Op.IMul, number, size)), 1, words)


def _record_at_once(records: Records, builder: Builder, slot: Any, count: Any, words: Sequence[Instruction]) -> None:
    builder.call(records.linkage.routine(write_out.record(len(words), len(words))), slot, count, len(words), *words)


def _details(builder: Builder, check: Check) -> tuple[dict[str, Any], tuple[Instruction, ...]]:
    """What follows the invocation in a check's slot: the fields of a Site that describe it, and the values."""
    described, values = _described(point_of(builder), recorded_values(check))
    extra = _extra_words(builder, check)
    return {"values": described, "extra_words": tuple(extra)}, (*values, *extra.values())


def _meaning(check: Check, group: int) -> dict[str, Any]:
    """The other fields of its Site."""
    if check.severity not in ("error", "warning"):
        raise OperandError(f'a severity is "error" or "warning", not {check.severity!r}')
    return {
        "role": "check",
        "kind": str(check.kind),
        "label": str(check.label),
        "group": group,
        "severity": check.severity,
        "related": check.related and str(check.related.label),
        "descriptor": check.resource and check.resource.slot,
    }
