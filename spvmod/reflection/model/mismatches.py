"""The record of a disagreement between stages."""

from typing import Literal

import attrs

from spvmod.analysis.source_lines import SourceLocation
from spvmod.reflection.model.stages import Stage
from spvmod.text import plain

Severity = Literal["error", "warning"]


@attrs.frozen
class Mismatch:
    """One way in which the stages of a pipeline do not fit together."""

    kind: str
    """`stages`, `location`, `type`, `built-in`, `tessellation`, `payload`, `descriptor`, `block` or `push-constant`."""
    severity: Severity
    """A warning is something that Vulkan allows, but that is often a mistake or needs a feature."""
    message: str
    """It names both sides."""
    stages: tuple[Stage, ...]
    """The entry points that it is about, in the order of the pipeline."""
    locations: tuple[SourceLocation | None, ...] = ()
    """For each of them, the line of the declaration, or else of the entry point. None without debug information."""

    def __str__(self) -> str:
        return f"{self.severity}: {plain(self.message)}"

    def __repr__(self) -> str:
        return f"<Mismatch {self.kind}, {self}>"


def title(stage: Stage) -> str:
    """How a message names an entry point. Nearly every one is called main, so that name is left out."""
    return f"the {stage.stage.replace('_', ' ')} stage" + ("" if stage.name == "main" else f" {stage.name}")
