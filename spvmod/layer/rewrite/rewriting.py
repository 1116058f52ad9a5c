"""What is done to one module, in a worker process: choosing it, and preparing it for its device and pipeline."""

from collections.abc import Callable

import attrs

from spvmod.errors import SpvmodError
from spvmod.gpu.prepare import prepare
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.placement.binding_slots import bound_variables
from spvmod.layer.rewrite.lookup import Placeable, look_commands_up
from spvmod.module import Module, Pass, load
from spvmod.target import Target
from spvmod.validation import ValidationOptions


@attrs.frozen
class Plan:
    """What the user wants done to each module."""

    resolve: Callable[[str], Pass]
    """Makes a pass from its text. It is pickled, so it cannot be a closure."""
    passes: tuple[str, ...]
    stages: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
    validates: bool = True


@attrs.frozen
class Job:
    code: bytes = attrs.field(repr=False)
    target: Target
    push_offset: int | None = None


@attrs.frozen(kw_only=True)
class Rewritten:
    is_selected: bool = True
    code: bytes = attrs.field(default=b"", repr=False)
    """Empty where the module has to run unchanged."""
    placeable: Placeable | None = None
    reason: str | None = None
    """Why it runs unchanged, or without one of the passes."""
    gaps: tuple[Gap, ...] = ()
    """The passes' notes, apart from those that its probes hold."""
    added_bindings: tuple[tuple[int, int], ...] = ()
    """Those that the original did not declare."""


def rewrite(plan: Plan, job: Job) -> Rewritten:
    placed: list[Placeable] = []

    def place(module: Module) -> None:
        placed.append(look_commands_up(module, job.push_offset))

    try:
        module = load(job.code)
        if (plan.stages or plan.entry_points) and not any(
            entry.stage in (plan.stages or [entry.stage]) and entry.name in (plan.entry_points or [entry.name])
            for entry in module.entry_points
        ):
            return Rewritten(is_selected=False, reason="it has no entry point that was chosen")
        declared = {variable.slot for variable in bound_variables(module)}
        options, passes = ValidationOptions() if plan.validates else None, [plan.resolve(x) for x in plan.passes]
        notes = prepare(module, passes, job.target, validation=options, carry_on=True, finish=place)
        held = {gap.text for gap in placed[-1].needs.member.gaps}
        gaps = [Gap(str(x), "incomplete" if x.is_incomplete else "limit") for x in notes if x.message not in held]
        failures = [note.message for note in notes if note.is_incomplete and note.instruction is None]
        return Rewritten(
            code=module.to_bytes(byte_order="little"),
            placeable=placed[-1],
            reason="; ".join(failures) or None,
            gaps=tuple(dict.fromkeys(gaps)),
            added_bindings=tuple(x.slot for x in bound_variables(module) if x.slot and x.slot not in declared),
        )
    except Exception as error:  # whatever goes wrong here, the program has to get its module
        return Rewritten(reason=str(error) if isinstance(error, SpvmodError) else f"{type(error).__name__}: {error}")
