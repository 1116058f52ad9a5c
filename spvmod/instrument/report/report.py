"""What instrumented shaders recorded, gathered from a record buffer, and as text, JSON and LCOV."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs

from spvmod import display
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format.manifest import Manifest, members_of
from spvmod.instrument.report import watched
from spvmod.instrument.report.decoding import ModuleReader, checked_words, read_log
from spvmod.instrument.report.findings import (
    BlockCount,
    Finding,
    Line,
    LogLine,
    Style,
    as_text,
    finding_lines,
    log_lines,
    place_text,
)
from spvmod.text import json_number, plain


@attrs.frozen(kw_only=True)
class Report:
    """What one or more runs of instrumented shaders recorded. `str` gives it as the commands print it."""

    findings: list[Finding] = attrs.Factory(list)
    """One for each site and kind."""
    logs: list[LogLine] = attrs.Factory(list)
    """In the order in which the device wrote them."""
    lost_lines: int = 0
    """How many did not fit in the log."""
    counters: dict[str, int] = attrs.Factory(dict)
    """By label, summed over the sites that share one."""
    line_counts: dict[str, dict[int, int]] = attrs.Factory(dict)
    """By file and line: the executions, summed over invocations and modules, of the line's most executed block."""
    blocks: list[BlockCount] = attrs.Factory(list)
    warnings: list[str] = attrs.Factory(list)
    """What the run could not check or keep, with the remedy."""
    sources: Mapping[str, Mapping[str, str]] = attrs.field(factory=dict, repr=False)

    @property
    def errors(self) -> list[Finding]:
        """The findings that are not warnings."""
        return [item for item in self.findings if item.severity == "error"]

    @property
    def prints(self) -> list[str]:
        """The text of every printf call."""
        return [line.text for line in self.logs if line.is_printf]

    @cached_property
    def watched(self) -> dict[str, dict[tuple[int, ...], Any]]:
        """What the pass Watch saw: by name and by an invocation's coordinates, a NumPy array of the values in turn."""
        return watched.watched_arrays(self.logs)

    @staticmethod
    def decode(manifest: Manifest, data: bytes) -> Report:
        """Read a record buffer. One that is short or belongs to another manifest raises FileError."""
        return decode(manifest, data)

    def to_dict(self) -> dict[str, Any]:
        """Valid JSON throughout: a NaN or infinity becomes the string "NaN", "Infinity" or "-Infinity"."""
        fields = attrs.asdict(self, filter=lambda field, _: field.name != "sources")
        return for_json(fields | {"prints": self.prints})  # type: ignore[no-any-return]

    def to_lcov(self) -> str:
        """The line counts as an LCOV tracefile."""
        lines = []
        for file, counts in self.line_counts.items():
            lines += ["TN:", f"SF:{plain(file)}", *(f"DA:{line},{count}" for line, count in counts.items())]
            lines += [f"LF:{len(counts)}", f"LH:{sum(map(bool, counts.values()))}", "end_of_record"]
        return "".join(line + "\n" for line in lines)

    def __str__(self) -> str:
        return as_text(report_lines(self)) or "no findings"

    def _repr_html_(self) -> str:
        return display.to_html(display.styled_lines(report_lines(self)) or [display.line("no findings")])


def for_json(item: Any) -> Any:
    if isinstance(item, dict):
        return {str(key): for_json(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [for_json(value) for value in item]
    return json_number(item)


def decode(manifest: Manifest, data: bytes) -> Report:
    return gather(manifest, checked_words(manifest, data))


def gather(manifest: Manifest, words: Sequence[int]) -> Report:
    """As `decode`, from words whose header is not looked at."""
    readers = [
        ModuleReader(member, words, None if manifest.modules is None else index)
        for index, member in enumerate(members_of(manifest))
    ]
    counters: dict[str, int] = {}
    line_counts: dict[str, dict[int, int]] = {}
    for reader in readers:
        for label, count in reader.counters():
            counters[label] = counters.get(label, 0) + count
        for (file, line), count in reader.line_counts().items():
            counts = line_counts.setdefault(file, {})
            counts[line] = counts.get(line, 0) + count
    findings = [finding for reader in readers for finding in reader.findings().values()]
    log = manifest.log
    lost = words[log.offset + 1] if log else 0
    return Report(
        findings=sorted(findings, key=lambda x: (x.module or 0, x.file or "", x.line or 0, x.word_offset or 0)),
        logs=read_log(readers, log, 0, words[log.offset])[0] if log else [],
        lost_lines=lost,
        counters=counters,
        line_counts={file: dict(sorted(counts.items())) for file, counts in line_counts.items()},
        blocks=[block for reader in readers for block in reader.blocks()],
        warnings=[*(text for reader in readers for text in reader.warnings()), *_warnings(manifest, words, lost)],
        sources={file: text for reader in readers for file, text in reader.member.sources.items()},
    )


def _warnings(manifest: Manifest, words: Sequence[int], lost: int) -> Iterator[str]:
    if table := manifest.address_table:
        second = manifest.version > 1 and words[table.offset] & 1
        count = layout.table_count_offset(table, manifest.version) + second * layout.table_half_words(table.capacity)
        if words[count] == layout.UNKNOWN:
            yield "device addresses were not checked: the host registered no address ranges"
    if manifest.log and lost:
        lengths = [site.words for member in members_of(manifest) for site in member.sites if site.role == "log"]
        enough = 4 * (manifest.log.capacity + lost * max(lengths, default=0))
        yield (
            f"the log is full, and {lost:,} lines were lost; make room with lower-printf:log-size={enough} "
            "(log_size in Python), or print from fewer invocations"
        )


def report_lines(report: Report) -> Iterator[Line]:
    for entry in report.logs:
        yield from () if entry.kind == watched.KIND else log_lines(entry)
    yield from watched.watched_lines(report.logs)
    yield from _coverage_lines(report)
    for label, count in report.counters.items():
        yield [(f"{label}: ", "place"), (f"{count:,}", "")]
    for finding in report.findings:
        yield from finding_lines(finding)
    for warning in report.warnings:
        yield [("warning: ", "warning"), (warning, "")]


def _coverage_lines(report: Report) -> Iterator[Line]:
    """Dead lines are marked #####, as gcov does, and those within a tenth of the most executed as hot."""
    executed = [count for counts in report.line_counts.values() for count in counts.values() if count]
    hottest, coolest = max(executed, default=0), min(executed, default=0)
    width = max(5, len(f"{hottest:,}"))
    for file, counts in report.line_counts.items():
        source = report.sources.get(file, {})
        yield [(f"{file}: {sum(map(bool, counts.values()))} of {len(counts)} lines ran", "place")]
        quoted = [int(key) for key in source if key.isascii() and key.isdigit() and len(key) < 11]
        for line in sorted({*counts, *quoted}):
            count = counts.get(line)
            is_hot = count is not None and count > coolest and count >= 0.9 * hottest
            figure = "" if count is None else f"{count:,}" if count else "#####"
            style: Style = "fault" if count == 0 else "hot" if is_hot else ""
            yield [
                (f"{figure:>{width}} {'hot' if is_hot else '':3}", style),
                (f"{line:>5} | ", "margin"),
                (source.get(str(line), "").expandtabs(4), style),
            ]
    with_lines = {block.module for block in report.blocks if block.line}
    for block in report.blocks:
        if block.module not in with_lines:
            figure, place = f"{block.count:,}" if block.count else "#####", attrs.evolve(block, file=None)
            yield [(f"{figure:>12}  block in {place_text(place)}", "" if block.count else "fault")]
