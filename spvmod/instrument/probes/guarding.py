"""Guarding many instructions at once, with one sweep for all their uses."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from spvmod.edit import guards
from spvmod.edit.blocks import code_point
from spvmod.edit.building.builder import Builder
from spvmod.edit.words import all_hold
from spvmod.errors import EditError, UsageError
from spvmod.instrument.codegen.exits import may_abandon
from spvmod.instrument.probes import sites
from spvmod.instrument.probes.module_probes import Records
from spvmod.instrument.probes.sites import Check
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Block, Function, Instruction


class Guard(NamedTuple):
    """An instruction whose effect and result depend on checks."""

    instruction: Instruction
    checks: Sequence[Check]
    fallback: Any = None
    """Its result where a check fails; by default zero."""
    runs_anyway: bool = False
    """It is harmless even then, so it need not become conditional, and may be one that must not."""
    reports: bool | Sequence[Check] = True
    """False where another guard reports the same failures; or the checks to report in place of its own."""
    uniform: bool = False
    """All invocations agree on its checks, so it may be an operation that they have to run together."""


def guard_all(records: Records, items: Sequence[Guard]) -> None:
    editor = editor_of(records.module)
    if len({item.instruction for item in items}) < len(items):
        raise EditError("an instruction is given twice; give it once, with all its checks")
    for instruction, checks, _, runs_anyway, _, uniform in items:
        if not checks:
            raise UsageError("a guard needs at least one check")
        editor.check_present(instruction)
        if not runs_anyway:
            guards.refuse_if_unguardable(instruction, uniform)
    # All of a block runs equally often, unless the invocation can end in the middle of it.
    slots: dict[Block | None, dict[Hashable, int]] = defaultdict(dict)
    runs_whole = not may_abandon(records.module)
    new_ids: dict[Function | None, dict[int, int]] = defaultdict(dict)
    own_users = set()
    try:
        for instruction, checks, _, _, reports, _ in items:
            if reports:
                builder = Builder(code_point(instruction), instruction)
                reported = checks if reports is True else reports
                sites.check(records, builder, instruction, reported, slots[instruction.block] if runs_whole else {})
        for item in items:
            result, own_user = _apply(item)
            if result is not None:
                new_ids[result.function][item.instruction.id] = result.id
                own_users.add(own_user)
    finally:
        for function, ids in new_ids.items():
            editor.replace_within(function, ids, own_users)  # type: ignore[arg-type]


def _apply(item: Guard) -> guards.Replacement:
    instruction, checks, fallback, runs_anyway, _, _ = item
    is_masked = runs_anyway and guards.can_mask(instruction)
    if runs_anyway and not is_masked and guards.why_not_guardable(instruction):
        return None, None
    condition = checks[0].condition
    if checks[1:]:
        condition = all_hold(Builder(instruction, instruction), [check.condition for check in checks])
    return (
        guards.mask(instruction, condition, fallback)
        if is_masked
        else guards.wrap(instruction, condition, fallback, None)
    )
