"""The host side of a pass: methods that get what its probes recorded, as NumPy data, and may add to the report."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs

from spvmod.command import Command
from spvmod.errors import SpvmodError
from spvmod.instrument.format.descriptions import DATA, Gap, Severity
from spvmod.instrument.report.findings import Count, Event, Finding, LogLine
from spvmod.instrument.report.merging import merge
from spvmod.instrument.report.report import Report
from spvmod.instrument.report.watched import coordinates_of
from spvmod.pipeline import name_of

_NOWHERE = Event(
    label="", invocation=None, function=None, word_offset=None, file=None, line=None, column=None, source_text=None
)


class Recorded:
    """What a pass's `on_command(command, recorded)` gets for one command, and its `on_finish(recorded)` for the run."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._added = Report()
        self._module_name = next(iter(report.commands)) if len(report.commands) == 1 else None

    @property
    def counters(self) -> dict[str, int]:
        """By label. Where modules share a label, each has its name in front."""
        return self.report.counters

    @property
    def arrays(self) -> dict[str, Any]:
        """Those of `Instrumenter.accumulate`, named as the counters are. A command that left none may lack them."""
        return self.report.arrays

    @cached_property
    def logs(self) -> dict[str, Any]:
        """By label, a structured array with a row for each line, in the order in which they were written.

        Its columns are `invocation` (three coordinates), `site` (a position in `sites`), and one for each value.
        """
        lines: dict[str, list[LogLine]] = {}
        for line in self.report.logs:
            lines.setdefault(line.label, []).append(line)
        numbers = {_place(site): at for at, site in enumerate(self.sites)}
        return {label: _table(label, alike, numbers) for label, alike in lines.items() if label}

    @cached_property
    def sites(self) -> list[LogLine]:
        """The first line from each place that logged. It has that place's `file` and `line`."""
        firsts: dict[object, LogLine] = {}
        for line in self.report.logs:
            firsts.setdefault(_place(line), line)
        return list(firsts.values())

    def take_counts(self, prefix: str) -> list[Count]:
        """Remove from the report the counts whose labels start so, and return them."""
        counts = self.report.counts
        self.report = attrs.evolve(self.report, counts=[item for item in counts if not item.label.startswith(prefix)])
        return [item for item in counts if item.label.startswith(prefix)]

    def add_times(self, line_times: Mapping[str, Mapping[int, float]], command_times: Mapping[int, float]) -> None:
        """Add to the report's attributes of these names."""
        self._added = merge([self._added, Report(line_times=line_times, command_times=command_times)])

    def count(self, label: str, amount: int = 1) -> None:
        """Add to a counter of the report."""
        self._added.counts.append(Count(label=label, count=int(amount), module_name=self._module_name))

    def print(self, text: str) -> None:
        """Add a line of text to the report."""
        self._added.logs.append(LogLine(**_fields(_NOWHERE), values={}, text=str(text), is_printf=True))

    def add_finding(
        self,
        site: Event | None,
        kind: str,
        label: str,
        values: Mapping[str, Any] | None = None,
        *,
        count: int = 1,
        severity: Severity = "warning",
    ) -> None:
        """At one of the `sites`, or with None at no place in the shader."""
        where = _fields(site or attrs.evolve(_NOWHERE, module_name=self._module_name))
        plain_values = {name: item.item() if hasattr(item, "item") else item for name, item in (values or {}).items()}
        fields: dict[str, Any] = where | {"label": label, "invocation": None, "values": plain_values}
        self._added.findings.append(Finding(**fields, kind=kind, count=int(count), severity=severity))


def _fields(event: Event) -> dict[str, Any]:
    return {field.name: getattr(event, field.name) for field in attrs.fields(Event)}


def _place(line: LogLine) -> object:
    return line.module, line.module_name, line.word_offset, line.label


def _coordinates(line: LogLine) -> tuple[int, ...]:
    return (*coordinates_of(line), 0, 0, 0)[:3]


def _table(label: str, lines: Sequence[LogLine], numbers: Mapping[object, int]) -> Any:
    import numpy  # here, since a report needs it only for this

    forms = {
        tuple(zip(line.values, line.dtypes, map(numpy.shape, line.values.values()), strict=True)) for line in lines
    }
    if len(forms) > 1:
        raise SpvmodError(f"the log lines called {label!r} differ in their values' types; give each form its own label")
    rows = [(_coordinates(line), numbers[_place(line)], *line.values.values()) for line in lines]
    return numpy.array(rows, [("invocation", "uint32", 3), ("site", "uint32"), *forms.pop()])


def has_host_side(passes: Sequence[object]) -> bool:
    return any(hasattr(step, "on_command") for step in passes)


def visit(passes: Sequence[object], command: Command, report: Report) -> Report:
    """One command's report after each `on_command` has seen it, without the lines that were only for those."""
    if not has_host_side(passes):
        return report
    report = _call(passes, "on_command", report, command)
    return attrs.evolve(report, logs=[line for line in report.logs if line.kind != DATA])


def finish(report: Report, passes: Sequence[object]) -> Report:
    """The whole run's report, after each pass's `on_finish` has seen it."""
    return _call(passes, "on_finish", report)


def _call(passes: Sequence[object], method: str, report: Report, *arguments: object) -> Report:
    recorded = Recorded(report)
    called = [step for step in passes if hasattr(step, method)]
    for step in called:
        try:
            getattr(step, method)(*arguments, recorded)
        except Exception as error:  # the other passes' results stand, and the run must not look whole
            text = f"{name_of(step)}.{method} failed: {type(error).__name__}: {error}"  # type: ignore[arg-type]
            recorded._added.gaps.append(Gap(text))
    return merge([recorded.report, recorded._added]) if called else report
