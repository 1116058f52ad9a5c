"""Whether a run passes. `exec`, `run`, `report` and `assert_clean` all ask here."""

import attrs

from spvmod.instrument.report.command_text import counted


@attrs.frozen(kw_only=True)
class Verdict:
    """What a report comes to. `str` gives the last line that the commands print."""

    errors: int
    warnings: int
    incomplete: int
    """How many things should have been checked or kept, and were not."""
    limits: int
    """How many places the checks cannot look at by their nature."""
    strict: bool = False
    allow_incomplete: bool = False

    @property
    def passes(self) -> bool:
        is_whole = self.allow_incomplete or not self.incomplete
        return not self.errors and is_whole and not (self.strict and (self.warnings or self.limits))

    @property
    def status(self) -> int:
        """For a process to exit with."""
        return int(not self.passes)

    def __str__(self) -> str:
        found = [
            counted(number, noun) for number, noun in ((self.errors, "error"), (self.warnings, "warning")) if number
        ]
        parts = [", ".join(found) or "no findings" + " in what was checked" * bool(self.incomplete or self.limits)]
        if self.incomplete:
            parts.append(f"the run is incomplete, with {counted(self.incomplete, 'gap')}")
        if self.limits:
            parts.append(f"{counted(self.limits, 'place')} could not be checked")
        return "; ".join(parts)
