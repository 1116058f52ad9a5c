"""Adding reports up: those of several commands, modules or devices."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping

import attrs

from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.findings import ArrayCount, BlockCount, CommandCount, Count, Finding, LogLine
from spvmod.instrument.report.report import Report


def identity(finding: Finding) -> Hashable:
    """Equal for the findings of one site and kind."""
    place = finding.module, finding.module_name, finding.function, finding.word_offset
    return *place, finding.file, finding.line, finding.column, finding.kind, finding.label, finding.severity


class ReportSum:
    """The sum of the reports so far. Apart from log lines, it grows with the sites and not with the commands.

    Findings keep the order in which they first came, and the details of that first time.
    """

    def __init__(self) -> None:
        self._findings: dict[Hashable, Finding] = {}
        self._counts: dict[Hashable, Count] = {}
        self._arrays: dict[Hashable, ArrayCount] = {}
        self._blocks: dict[Hashable, BlockCount] = {}
        self._block_counts: Counter[Hashable] = Counter()
        self._logs: list[LogLine] = []
        self._gaps: dict[Gap, None] = {}
        self._sources: dict[str, Mapping[str, str]] = {}
        self._commands: Counter[str] = Counter()
        self._line_times: dict[str, Counter[int]] = {}
        self._command_times: Counter[int] = Counter()
        self._lost_lines, self._is_checked = 0, False

    def add(self, report: Report) -> list[Finding]:
        """Returns the findings that are new."""
        known = len(self._findings)
        occurrences: Counter[Hashable] = Counter()  # a pass may make two checks that look alike, and they stay apart
        for finding in report.findings:
            occurrences[alike := identity(finding)] += 1
            earlier = self._findings.get(key := (alike, occurrences[alike]))
            self._findings[key] = _both_findings(earlier, finding) if earlier else finding
        for count in report.counts:
            other = self._counts.get(label := (count.module, count.module_name, count.label))
            self._counts[label] = _both_counts(other, count) if other else count
        for array in report.array_counts:
            form = array.module, array.module_name, array.label, array.combine, len(array.data)
            self._arrays[form] = self._arrays[form] + array if form in self._arrays else array
        for file, times in report.line_times.items():
            self._line_times.setdefault(file, Counter()).update(times)
        self._command_times.update(report.command_times)
        for block in report.blocks:
            place = block.module, block.module_name, block.word_offset, block.word_offset is None and block.site
            self._blocks.setdefault(place, block)
            self._block_counts[place] += block.count
        self._logs += report.logs
        self._gaps |= dict.fromkeys(report.gaps)
        self._sources |= report.sources
        self._commands.update(report.commands)
        self._lost_lines += report.lost_lines
        self._is_checked |= report.is_checked
        return list(self._findings.values())[known:] if len(self._findings) > known else []

    def report(self) -> Report:
        blocks = [attrs.evolve(block, count=self._block_counts[place]) for place, block in self._blocks.items()]
        return Report(
            findings=list(map(self._with_total, self._findings.values())),
            logs=list(self._logs),
            lost_lines=self._lost_lines,
            counts=list(self._counts.values()),
            array_counts=list(self._arrays.values()),
            line_times={file: dict(times) for file, times in self._line_times.items()},
            command_times=dict(self._command_times),
            blocks=sorted(blocks, key=lambda block: (block.module or 0, block.site)),
            gaps=list(self._gaps),
            is_checked=self._is_checked,
            commands=dict(self._commands),
            sources=dict(self._sources),
        )

    def _with_total(self, finding: Finding) -> Finding:
        if finding.commands is None:
            return finding
        total = max(self._commands[finding.module_name or ""], finding.commands.total)
        return attrs.evolve(finding, commands=CommandCount(finding.commands.failed, total))


def _both_findings(first: Finding, second: Finding) -> Finding:
    a, b = first.commands, second.commands
    commands = CommandCount(a.failed + b.failed, a.total + b.total) if a and b else a
    return attrs.evolve(first, count=first.count + second.count, commands=commands)


def _both_counts(first: Count, second: Count) -> Count:
    return attrs.evolve(second if second.most > first.most else first, count=first.count + second.count)


def merge(reports: Iterable[Report]) -> Report:
    """Add reports up, as `ReportSum` does."""
    total = ReportSum()
    for report in reports:
        total.add(report)
    return total.report()
