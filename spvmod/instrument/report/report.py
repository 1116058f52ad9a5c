"""What instrumented shaders recorded, gathered from a record buffer, and as text, JSON and LCOV."""

from __future__ import annotations

import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs

from spvmod import display
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.format.host_data import withheld
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.report import watched
from spvmod.instrument.report.command_text import command_text, counted
from spvmod.instrument.report.decoding import Decoder, checked_words, read_log
from spvmod.instrument.report.findings import (
    ArrayCount,
    BlockCount,
    Count,
    Finding,
    Line,
    LogLine,
    Style,
    as_text,
    finding_lines,
    log_lines,
    place_text,
    to_json,
)
from spvmod.instrument.report.verdict import Verdict
from spvmod.text import plain

_MOST_REASONS = 10  # of limits, in the text


@attrs.frozen(kw_only=True)
class Report:
    """What one or more runs of instrumented shaders recorded. `str` gives it as the commands print it."""

    findings: list[Finding] = attrs.Factory(list)
    """One for each site and kind, in the order in which they first happened."""
    logs: list[LogLine] = attrs.Factory(list)
    """In the order in which the device wrote them."""
    lost_lines: int = 0
    """How many did not fit in the log."""
    counts: list[Count] = attrs.Factory(list)
    """One for each module and label."""
    array_counts: list[ArrayCount] = attrs.field(factory=list, repr=False)
    """One for each module and label."""
    blocks: list[BlockCount] = attrs.Factory(list)
    gaps: list[Gap] = attrs.Factory(list)
    """What was not looked at, or not kept."""
    is_checked: bool = False
    """Whether any check was applied. Counters, logs and coverage are no checks."""
    commands: Mapping[str, int] = attrs.Factory(dict)
    """Where a whole program was followed: how many commands each module ran in, by its name."""
    line_times: Mapping[str, Mapping[int, float]] = attrs.Factory(dict)
    """What the pass Profile measured, in ticks of the shader clock, by file and line."""
    command_times: Mapping[int, float] = attrs.Factory(dict)
    """The same by a command's number."""
    sources: Mapping[str, Mapping[str, str]] = attrs.field(factory=dict, repr=False)

    @property
    def errors(self) -> list[Finding]:
        """The findings that are not warnings."""
        return [item for item in self.findings if item.severity == "error"]

    @property
    def warnings(self) -> list[str]:
        """The text of each gap that makes the run incomplete."""
        return [str(gap) for gap in self.gaps if gap.weight == "incomplete"]

    @property
    def prints(self) -> list[str]:
        """The text of every printf call."""
        return [line.text for line in self.logs if line.is_printf]

    @cached_property
    def counters(self) -> dict[str, int]:
        """`counts` by label. A label that several modules use has the module in front, as in `vertex: loads`."""
        return dict(zip(_names(self.counts), (item.count for item in self.counts), strict=True))

    @cached_property
    def arrays(self) -> dict[str, Any]:
        """`array_counts` as NumPy arrays, named as `counters` are."""
        return dict(zip(_names(self.array_counts), (item.values for item in self.array_counts), strict=True))

    @cached_property
    def line_counts(self) -> dict[str, dict[int, int]]:
        """By file and line: the executions, summed over invocations and modules, of the line's most executed block."""
        largest: Counter[tuple[str, int, object]] = Counter()
        for block in self.blocks:
            for file, line in block.lines:
                key = file, line, (block.module, block.module_name)
                largest[key] = max(largest[key], block.count)
        found: dict[str, Counter[int]] = {}
        for (file, line, _), count in largest.items():
            if line:  # line 0 is how a compiler marks code that belongs to no line
                found.setdefault(file, Counter())[line] += count
        return {file: dict(sorted(counts.items())) for file, counts in found.items()}

    @cached_property
    def watched(self) -> dict[str, dict[tuple[int, ...], Any]]:
        """What the pass Watch saw: by name and by an invocation's coordinates, a NumPy array of the values in turn."""
        return watched.watched_arrays(self.logs)

    def verdict(self, *, strict: bool = False, allow_incomplete: bool = False) -> Verdict:
        """An error fails a run, and so does an incomplete one. With `strict`, a warning or a limit does too."""
        errors, out_of_room = len(self.errors), sum(item.kind == layout.UNCHECKED for item in self.findings)
        weights = Counter(gap.weight for gap in self.gaps)
        return Verdict(
            errors=errors,
            warnings=sum(item.severity == "warning" and item.kind != layout.UNCHECKED for item in self.findings),
            incomplete=(weights["incomplete"] + out_of_room) or int(self.lost_lines > 0),
            limits=weights["limit"],
            strict=strict,
            allow_incomplete=allow_incomplete,
        )

    @staticmethod
    def decode(manifest: Manifest, data: bytes) -> Report:
        """Read a record buffer. One that is short or belongs to another manifest raises FileError."""
        return _gather(manifest, checked_words(manifest, data))

    def to_dict(self) -> dict[str, Any]:
        """Valid JSON throughout: a NaN or infinity becomes the string "NaN", "Infinity" or "-Infinity"."""
        derived = {name: getattr(self, name) for name in ("prints", "counters", "line_counts", "warnings")}
        arrays = {name: values.tolist() for name, values in self.arrays.items()}
        return to_json(self) | to_json(derived) | {"arrays": arrays}  # type: ignore[no-any-return]

    def to_lcov(self) -> str:
        """The line counts as an LCOV tracefile."""
        lines = []
        for file, counts in self.line_counts.items():
            lines += ["TN:", f"SF:{plain(file)}", *(f"DA:{line},{count}" for line, count in counts.items())]
            lines += [f"LF:{len(counts)}", f"LH:{sum(map(bool, counts.values()))}", "end_of_record"]
        return "".join(line + "\n" for line in lines)

    def _lines(self) -> list[Line]:
        lines = list(report_lines(self))
        return lines if lines and not self.gaps else [*lines, [(str(self.verdict()), "")]]

    def __str__(self) -> str:
        return as_text(self._lines())

    def _repr_html_(self) -> str:
        return display.to_html(display.styled_lines(self._lines()))


def _names(items: Sequence[Count | ArrayCount]) -> list[str]:
    uses = Counter(item.label for item in items)
    modules = Counter((item.module_name, item.label) for item in items)
    names = []
    for item in items:
        has_name = item.module_name and modules[item.module_name, item.label] == 1
        module = item.module_name if has_name else f"module {item.module}"
        names.append(item.label if uses[item.label] == 1 else f"{module}: {item.label}")
    return names


def baseline(decoder: Decoder) -> Report:
    """What a module's report holds before it has run: its gaps, its source, and every counter and block at 0."""
    zeros = decoder.zeros()
    return Report(
        counts=decoder.counts(zeros),
        array_counts=decoder.arrays(None),
        blocks=decoder.blocks(zeros),
        gaps=list(decoder.gaps),
        is_checked=decoder.is_checked,
        sources=decoder.member.sources,
    )


def read_slots(decoder: Decoder, words: memoryview) -> Report:
    """What one command has left in a module's slots, which `words` start with. What counted nothing is left out."""
    counts = decoder.counted(words)
    return Report(
        findings=decoder.findings(counts, words),
        counts=decoder.counts(counts),
        array_counts=decoder.arrays(words),
        blocks=decoder.blocks(counts),
        commands={decoder.name or "": 1},
    )


def _gather(manifest: Manifest, words: memoryview) -> Report:
    decoders = [Decoder(member, at if manifest.modules else None) for at, member in enumerate(manifest.members)]
    report = _log_report(decoders, words[manifest.log.offset :], manifest.log.capacity) if manifest.log else Report()
    for decoder in decoders:
        own = words[decoder.member.base :]
        counts = decoder.counted(own)
        report.findings.extend(decoder.findings(counts, own))
        report.counts.extend(decoder.counts(decoder.zeros() | counts))
        report.array_counts.extend(decoder.arrays(own))
        report.blocks.extend(decoder.blocks(decoder.zeros() | counts))
        report.gaps.extend([*decoder.gaps, *withheld(decoder.member, own)])
    if table := manifest.address_table:
        second = manifest.version > 1 and words[table.offset] & 1
        count = layout.table_count_offset(table, manifest.version) + second * layout.table_half_words(table.capacity)
        if words[count] == layout.UNKNOWN:
            report.gaps.append(Gap("device addresses were not checked: the host registered no address ranges"))
    sources = {file: text for member in manifest.members for file, text in member.sources.items()}
    return attrs.evolve(report, sources=sources, is_checked=any(decoder.is_checked for decoder in decoders))


def _log_report(decoders: Sequence[Decoder], log: memoryview, capacity: int) -> Report:
    def find(number: int) -> tuple[Decoder, int, None]:
        decoder = decoders[bisect.bisect_left(decoders, number, key=lambda item: item.member.first_site) - 1]
        return decoder, number - 1 - decoder.member.first_site, None

    used, lost = log[: layout.LOG_HEADER_WORDS]
    lengths = [site.words for decoder in decoders for site in decoder.member.sites if site.role == "log"]
    remedy = f"lower-printf:log-size={4 * (capacity + lost * max(lengths, default=0))} (log_size in Python)"
    gap = Gap(
        f"the log is full, and {lost:,} lines were lost; make room with {remedy}, or print from fewer invocations"
    )
    lines = read_log(log[layout.LOG_HEADER_WORDS :][: min(used, capacity)], find) if decoders else []
    return Report(logs=lines, lost_lines=lost, gaps=[gap] if lost else [])


def report_lines(report: Report) -> Iterator[Line]:
    """All but the last line, which is the verdict."""
    for entry in report.logs:
        yield from () if entry.kind == watched.KIND else log_lines(entry)
    yield from watched.watched_lines(report.logs)
    yield from _coverage_lines(report)
    for name, item in zip(_names(report.counts), report.counts, strict=True):
        is_one_of_many = item.command and report.commands
        most = f"  [{item.most:,} in {command_text(item.command)}]" if item.command and is_one_of_many else ""
        yield [(f"{name}: ", "place"), (f"{item.count:,}", ""), (most, "margin")]
    for name, array in zip(_names(report.array_counts), report.array_counts, strict=True):
        yield [(f"{name}: ", "place"), (str(array), "")]
    for finding in report.findings:
        yield from finding_lines(finding)
    yield from gap_lines(report.gaps)


def gap_lines(gaps: Iterable[Gap]) -> Iterator[Line]:
    """Each reason once, with its first place. Those that fail the run come last, and are never cut short."""
    reasons: dict[layout.Weight, dict[str, list[Gap]]] = {"limit": {}, "incomplete": {}}
    for gap in gaps:
        reasons[gap.weight].setdefault(gap.text, []).append(gap)
    limits = sorted(reasons["limit"].values(), key=len, reverse=True)
    for alike in limits[:_MOST_REASONS]:
        yield from _reason_lines("note", "margin", alike)
    if rest := sum(map(len, limits[_MOST_REASONS:])):
        yield [("note: ", "margin"), (f"--json lists {counted(rest, 'more note')}", "")]
    for alike in reasons["incomplete"].values():
        yield from _reason_lines("incomplete", "warning", alike)


def _reason_lines(title: str, style: Style, alike: Sequence[Gap]) -> Iterator[Line]:
    first, *others = (str(alike[0]) if alike[0].weight == "incomplete" else plain(str(alike[0]))).split("\n")
    noun = "more place" if alike[0].place else "more module"
    yield [(f"{title}: ", style), (first + f" (and {counted(len(alike) - 1, noun)})" * (len(alike) > 1), "")]
    for line in others:
        yield [("    " + line, "")]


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
