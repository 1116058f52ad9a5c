"""What is done to one module, in a worker process: choosing it, running the passes, and judging the result."""

from collections.abc import Callable
from typing import NamedTuple

import attrs

from spvmod.errors import SpvmodError
from spvmod.gpu.prepare import prepare
from spvmod.gpu.quirks import device_target
from spvmod.instrument.placement.relocatable import Part
from spvmod.module import Module, load
from spvmod.validation import ValidationOptions


class Plan(NamedTuple):
    """What the user wants done to each module."""

    resolve: Callable[[str], Callable[[Module], object]]
    """Makes a pass from its text. It is pickled, so it cannot be a closure."""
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
        name = "llvmpipe" if driver.is_lavapipe else ""
        features = [f"shaderSignedZeroInfNanPreserveFloat{width}" for width in driver.preserved_widths]
        parts: list[Part] = []
        notes = prepare(
            module,
            map(plan.resolve, plan.passes),
            device_target(name, "", features, {}),
            validation=ValidationOptions() if plan.validates else None,
            carry_on=True,
            finish=lambda module: parts.append(Part.of(module, by_address=True)),
        )
        if failures := [note.message for note in notes if note.is_incomplete]:
            return done._replace(reason=failures[0], is_repeatable=False)
        part = attrs.evolve(parts[-1], code=module.to_bytes(byte_order="little"))
        texts = tuple(dict.fromkeys([*map(str, notes), *part.member.notes]))
        return done._replace(notes=texts, part=part.to_bytes(), is_repeatable="not validated" not in "".join(texts))
    except Exception as error:  # whatever goes wrong here, the program has to get its module
        reason = str(error) if isinstance(error, SpvmodError) else f"{type(error).__name__}: {error}"
        return done._replace(reason=reason, is_repeatable=False)
