"""Emitting sites: the code that records a count, a log line or a failed check."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.building.insertion_point import InsertionPoint
from spvmod.edit.words import as_word
from spvmod.enums import Op
from spvmod.errors import OperandError
from spvmod.instrument.codegen import routines
from spvmod.instrument.codegen.values import describe, words_of
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import printf
from spvmod.instrument.format.descriptions import Severity, Value
from spvmod.instrument.placement import symbols
from spvmod.instrument.probes.module_probes import Draft, Origin, Records
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Constant, Variable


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


def recorded_values(check: Check) -> Mapping[str, Any]:
    if check.related is None:
        return check.values or {}
    who = {} if check.related.invocation is None else {layout.RELATED_INVOCATION: check.related.invocation}
    return {**(check.values or {}), layout.RELATED_MARK: check.related.mark, **who}


def _extra_words(builder: Builder, check: Check) -> dict[str, Instruction]:
    found = {layout.ELEMENT: check.element}
    if related := check.related:
        found[layout.RELATED_ELEMENT] = related.element
        found |= zip(
            layout.RELATED_ADDRESS, words_of(builder, related.address) if related.address else (), strict=False
        )
    return {name: as_word(builder, item) for name, item in found.items() if item is not None}


def _described(point: InsertionPoint, values: Mapping[str, Any]) -> tuple[tuple[Value, ...], tuple[Instruction, ...]]:
    """How the manifest describes some values, and the values as instructions."""
    described, found = [], []
    for name, item in values.items():
        if (type := point.type_at_hand(item)) is None:
            type = (item := point.value("a probe", name, item)).result_type
        found.append(item)
        described.append(describe(name, type))
    return tuple(described), tuple(found)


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
    records.tallies.fit()
    return slot


def log(records: Records, builder: Builder, values: Sequence[Any], fields: dict[str, Any]) -> list[str]:
    """Returns the ways in which the format, if `fields` has one, does not fit the values."""
    if (format := fields["format"]) is not None:
        strings = [item.string if getattr(item, "opcode", None) == Op.String else None for item in values]
        format = printf.with_strings(format, strings)
        values = [item for item, text in zip(values, strings, strict=True) if text is None]
    described, found = _described(point_of(builder), {str(at): item for at, item in enumerate(values)})
    words = [word.id for value in found for word in words_of(builder, value)]
    records.linkage.add_region(symbols.LOG, records.capacities[symbols.LOG])
    routine, point = records.linkage.routine(routines.log(len(words))), point_of(builder)
    records.prepare(builder.function, "log")
    origin = records.origin_of(point.origin, builder.function)
    records.sites.append(Draft(origin, None, fields | {"role": "log", "format": format, "values": described}))
    point.put(Op.FunctionCall, routine.result_type, routine.id, builder.constant(len(records.sites)).id, *words)
    return [] if format is None else printf.mismatches(format, described)


def all_hold(builder: Builder, conditions: Sequence[Instruction]) -> Instruction:
    point = point_of(builder)
    first, *others = dict.fromkeys(conditions)
    found = point.condition("check", first)
    for condition in others:
        found = point.put(Op.LogicalAnd, found.result_type, found.id, point.condition("check", condition).id)
    return found


def check(records: Records, builder: Builder, about: Instruction, checks: Sequence[Check]) -> None:
    """Record the checks of one instruction. Of those of one kind, only the first that fails counts."""
    check_among(records, builder, about, checks, {})
    records.tallies.fit()


def check_among(
    records: Records,
    builder: Builder,
    about: Instruction,
    checks: Sequence[Check],
    slots: dict[Hashable, int],
) -> None:
    """As `check`, for one of many, after which the caller calls `Tallies.fit`.

    `slots` has those of earlier checks that run exactly as often as these.
    Equal checks share one, and so one tally.
    """
    point, prepared = point_of(builder), []
    for item in checks:
        if item.severity not in ("error", "warning"):
            raise OperandError(f'a severity is "error" or "warning", not {item.severity!r}')
        prepared.append((point.condition("check", item.condition), _described(point, recorded_values(item)), item))
    records.prepare(function := point.function, "check")
    origin, group = records.origin_of(about, function), len(records.sites)
    conditions: dict[str, tuple[Instruction, ...]] = {}  # of the checks so far, by kind
    for holds, (described, values), item in prepared:
        kind, extra = str(item.kind), _extra_words(builder, item)
        values += tuple(extra.values())
        earlier = conditions.get(kind, ())
        conditions[kind] = *earlier, holds
        slot = slots.get(key := (holds, values, earlier))
        if slot is None:
            if earlier:
                holds = builder.logical_or(holds, builder.logical_not(all_hold(builder, earlier)))
            add = records.tallies.add_immediate_check if item.at_once else records.tallies.add_check
            slot = slots[key] = add(builder, holds, values)
        fields = {
            "role": "check",
            "kind": kind,
            "label": str(item.label),
            "group": group,
            "values": described,
            "extra_words": tuple(extra),
            "severity": item.severity,
            "related": item.related and str(item.related.label),
            "descriptor": item.resource and item.resource.slot,
        }
        records.sites.append(Draft(origin, slot, fields))
