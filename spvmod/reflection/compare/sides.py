"""Making a Mismatch from its sides, with their source lines."""

from contextlib import suppress

import attrs

from spvmod.analysis.source_lines import SourceLocation
from spvmod.errors import SpvmodError
from spvmod.ir.values import Variable
from spvmod.reflection.extract.declarations import line_of
from spvmod.reflection.model.mismatches import Mismatch, Severity
from spvmod.reflection.model.stages import Stage


@attrs.frozen
class Side:
    """A stage, with the variable and the member that a mismatch is about, if it has them."""

    stage: Stage
    variable: Variable | None = None
    member: str | None = None

    @property
    def location(self) -> SourceLocation | None:
        with suppress(SpvmodError):  # damaged debug information, or a module that was edited since its reflection
            return (self.variable and line_of(self.variable, self.member)) or line_of(self.stage.instruction)
        return None


def mismatch(kind: str, message: str, *sides: Side, severity: Severity = "error") -> Mismatch:
    return Mismatch(
        kind, severity, message, tuple(side.stage for side in sides), tuple(side.location for side in sides)
    )
