"""What a dispatch or a draw leaves behind."""

from contextlib import suppress
from typing import Any, SupportsBytes

import attrs

from spvmod import display
from spvmod.command import Command
from spvmod.errors import DeviceError, MissingToolError
from spvmod.instrument.report.findings import Finding, LogLine
from spvmod.instrument.report.report import Report, report_lines
from spvmod.pipeline import Note
from spvmod.runtime.output import pictures, summaries


@attrs.frozen(kw_only=True, eq=False)
class Result:
    """What one dispatch or draw left behind. The attributes of `report` can be read here too."""

    buffers: dict[Any, Any]
    """Contents after the run, under the keys that they were given by, with the push constants that hold pointers."""
    report: Report
    """Empty for a shader that is not instrumented."""
    seconds: float
    """The median of `samples`."""
    device: str
    notes: list[Note]
    """What the passes left undone."""
    messages: str
    """What the Vulkan loader, layers and driver wrote."""
    _records: bytes | SupportsBytes = attrs.field(repr=False)
    images: dict[Any, Any] = attrs.Factory(dict)
    """Contents after the run, under the keys that they were given by."""
    attachments: dict[int, Any] = attrs.Factory(dict)
    """What a draw left in each color attachment, by location."""
    depth: Any = None
    """What a draw left in its depth attachment, if it had one."""
    faulty_pixels: Any = None
    """For a draw whose fragment shader has checks: (height, width) of bool, true where one of them failed."""
    unwritten: dict[Any, Any] = attrs.Factory(dict)
    """For each key in `undefined`: an array of bool, true for the elements that the run did not write."""
    command: Command | None = attrs.field(default=None, repr=False)
    """The dispatch or draw, with what was bound for it."""
    samples: tuple[float, ...] = ()
    """The seconds that each of the `repeat` runs took, without compilation and transfers."""

    @property
    def color(self) -> Any:
        """The attachment at location 0: (height, width, 4), with the top row first. None if there is none."""
        return self.attachments.get(0)

    @property
    def records(self) -> bytes:
        """The record buffer, which `report` is decoded from."""
        return bytes(self._records)

    @property
    def findings(self) -> list[Finding]:
        return self.report.findings

    @property
    def prints(self) -> list[str]:
        return self.report.prints

    @property
    def line_counts(self) -> dict[str, dict[int, int]]:
        return self.report.line_counts

    @property
    def counters(self) -> dict[str, int]:
        return self.report.counters

    @property
    def logs(self) -> list[LogLine]:
        return self.report.logs

    @property
    def lost_lines(self) -> int:
        return self.report.lost_lines

    def assert_clean(self, *, strict: bool = False, allow_incomplete: bool = False) -> None:
        """Raise AssertionError, with the readable report, if a check or the validation layer found an error.

        A run without any check fails too. So does an incomplete one, such as where a check ran out of room, unless
        `allow_incomplete`. With `strict`, so do warnings, and notes of what a check cannot look at.
        """
        __tracebackhide__ = True  # pytest then shows the caller's line
        report = self.report
        if "Validation Error" in self.messages:
            raise AssertionError(f"the Vulkan validation layer found an error:\n{self.messages}")
        if not (report.is_checked or report.errors):
            raise AssertionError("nothing was checked: run the shader with a check, as in passes=[passes.Sanitize()]")
        if not report.verdict(strict=strict, allow_incomplete=allow_incomplete).passes:
            # Thousands of printed lines or a coverage listing would bury the findings.
            raise AssertionError(f"the run was not clean:\n{attrs.evolve(report, logs=[], blocks=[], counts=[])}")

    def _listed(self, arrays: dict[Any, Any]) -> dict[Any, Any]:
        return arrays

    def _repr_html_(self) -> str:
        attachments = summaries.named_attachments(self.attachments, self.depth)
        parts: list[display.Part | display.Picture] = [
            display.Heading("Result", f"{self.seconds * 1e3:.3f} ms on {self.device}"),
            *map(display.line, summaries.summary_lines((*listed_arrays(self), attachments), 110)),
        ]
        with suppress(MissingToolError):  # without Pillow, the lines above have to do
            for group in (attachments, self._listed(self.images)):
                for path, array in summaries.arrays_in(group, split_records=False):
                    parts += [display.Picture(path, pictures.encode(array))] if pictures.is_picture(array) else []
            if self.faulty_pixels is not None and self.faulty_pixels.any():
                parts.append(display.Picture("faulty pixels", pictures.encode_faults(self.faulty_pixels, self.color)))
        remarks = [*(f"note: {note}" for note in self.notes), *self.messages.splitlines()]
        parts += [display.line(text, "yellow") for text in remarks]
        parts.append(display.Heading("Report"))
        nothing = "no findings" if self.report.is_checked else "nothing was checked, since no check was applied"
        return display.to_html([*parts, *(display.styled_lines(report_lines(self.report)) or [display.line(nothing)])])


def listed_arrays(result: Result) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The buffers and the images, each under one key."""
    return result._listed(result.buffers), result._listed(result.images)


class DeviceLostError(DeviceError):
    """The driver crashed, or lost the device. `report` has what could still be read of the shader's records."""

    def __init__(self, message: str, report: Report | None = None) -> None:
        super().__init__(message)
        self.report = report or Report()


class TimeLimitError(DeviceLostError):
    """A shader was stopped at the time limit. `report` has what it had recorded by then, such as its prints."""
