"""What is done to one module, in a worker process: choosing it, running the passes, and judging the result."""

import re
from collections.abc import Callable
from typing import NamedTuple

import attrs

from spvmod.errors import MissingToolError, SpvmodError
from spvmod.gpu.lavapipe import avoid_crashes
from spvmod.instrument.placement.relocatable import Part
from spvmod.module import Module, load
from spvmod.validation import ValidationOptions, diagnose


class Plan(NamedTuple):
    """What the user wants done to each module."""

    resolve: Callable[[str, tuple[int, ...]], Callable[[Module], object]]
    """Makes a pass from its text and a driver's preserved widths. It is pickled, so it cannot be a closure."""
    passes: tuple[str, ...]
    stages: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()
    validates: bool = True


class Driver(NamedTuple):
    """What has to be known of a device to rewrite a module for it."""

    is_lavapipe: bool = False
    preserved_widths: tuple[int, ...] = ()
    """The floats for which it can be told to keep NaNs and infinities."""


class Rewritten(NamedTuple):
    entry_points: tuple[tuple[str, str], ...] = ()
    """The name and stage of each."""
    part: bytes = b""
    """The new module, as Part.to_bytes gives it. It is empty where the module runs unchanged."""
    reason: str | None = None
    """Why it runs unchanged."""
    is_selected: bool = True
    notes: tuple[str, ...] = ()
    is_repeatable: bool = True
    """Whether another run would come to the same, so that this may be cached."""


def _rule(problem: str) -> str:
    """What a message of spirv-val is about, without the ids and positions that passes change."""
    named = re.search(r"VUID-[\w-]+", problem)
    return named[0] if named else re.sub(r"'[^']*'|\d+", "", problem.partition("\n")[0])


def _damage(original: bytes, changed: bytes) -> str | None:
    """Shipping modules can be invalid and work all the same, so a pass is blamed only for a new kind of fault."""
    options = ValidationOptions()
    problem = diagnose(load(changed), options) if changed != original else None
    inherited = problem and diagnose(load(original), options)
    return None if problem and inherited and _rule(problem) == _rule(inherited) else problem


def _part_for(driver: Driver, module: Module) -> Part:
    part = Part.of(module, by_address=True)
    # Only now do the checks read their records through a device pointer, which can crash lavapipe too.
    if driver.is_lavapipe and part.needs.address and avoid_crashes(module, *module.entry_points):
        return attrs.evolve(part, code=module.to_bytes(byte_order="little"))
    return part


def rewrite(plan: Plan, code: bytes, driver: Driver) -> Rewritten:
    done = Rewritten()
    try:
        module = load(code)
        done = Rewritten(tuple((entry.name or "", entry.stage) for entry in module.entry_points))
        if (plan.stages or plan.entry_points) and not any(
            stage in (plan.stages or [stage]) and name in (plan.entry_points or [name])
            for name, stage in done.entry_points
        ):
            return done._replace(is_selected=False, reason="it has no entry point that was chosen")
        notes = module.apply(*(plan.resolve(spec, driver.preserved_widths) for spec in plan.passes))
        part = _part_for(driver, module)
        done = done._replace(notes=tuple(dict.fromkeys([*map(str, notes), *part.member.notes])))
        try:
            if plan.validates and (problem := _damage(code, part.code)):
                return done._replace(reason=f"the passes made it invalid. {problem}")
        except MissingToolError as error:
            done = done._replace(notes=(*done.notes, f"the result was not validated: {error}"), is_repeatable=False)
        return done._replace(part=part.to_bytes())
    except Exception as error:  # whatever goes wrong here, the program has to get its module
        reason = str(error) if isinstance(error, SpvmodError) else f"{type(error).__name__}: {error}"
        return done._replace(reason=reason, is_repeatable=False)
