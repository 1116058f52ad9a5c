"""A report as one page that needs no other file and has no script. All that came from a program stays text."""

import html
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import groupby, islice

import attrs

from spvmod.command import Command
from spvmod.instrument.report.command_text import command_text, counted, push_constants_text, resource_text
from spvmod.instrument.report.findings import Event, Line, as_text, finding_remarks, place_text
from spvmod.instrument.report.report import Report, gap_lines, report_lines
from spvmod.instrument.report.verdict import Verdict
from spvmod.text import plain

_CONTEXT = 2  # lines of source on each side of a finding
_MOST_OUTPUT_LINES = 5000
_MOST_RESOURCES = 32  # of one command
_MOST_UNFOLDED = 8  # commands in a row without a finding
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""


@attrs.frozen
class Timeline:
    """The commands of a run, in their order. For a long run they may be only the first ones and the faulty ones."""

    commands: Sequence[Command] = ()
    left_out: int = 0
    faults: Mapping[Command, Collection[str]] = attrs.Factory(dict)
    """The kinds of finding in each command. A Finding itself knows only the first command in which it happened."""
    disassembly: Callable[[Event], Iterable[Line]] = lambda event: ()
    """The instructions around an event, for a module without source."""


def html_report(report: Report, title: str, verdict: Verdict, timeline: Timeline) -> str:
    page = _Page(report, timeline)
    output = report_lines(attrs.evolve(report, findings=[], blocks=[], gaps=[]))
    sections = {
        "Findings": "\n".join(page.findings()),
        "Not checked": _lines(gap_lines(report.gaps)),
        "Commands": "\n".join(page.commands()),
        "Source": "\n".join(page.sources()),
        "Output": _lines(output),
    }
    ids = {name: name.lower().replace(" ", "-") for name, body in sections.items() if body}
    tone = "error" if not verdict.passes else "warning" if verdict.warnings or verdict.incomplete else "clean"
    style = files(__package__).joinpath("html_report.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            f"{_HEAD}\n<title>spvmod: {_text(title)}</title>\n<style>\n{style}</style>",
            f'<h1>{_text(title)}</h1>\n<p class="verdict {tone}">{_text(verdict)}</p>',
            "<nav>" + " ".join(f'<a href="#{id}">{name}</a>' for name, id in ids.items()) + "</nav>",
            *(f'<section id="{id}"><h2>{name}</h2>\n{sections[name]}\n</section>' for name, id in ids.items()),
            "</html>\n",
        ]
    )


def _text(value: object) -> str:
    return html.escape(plain(str(value), keep="\t"))


def _faint(text: object) -> str:
    return f'<span class="faint">{_text(text)}</span>'


def _tag(text: str, severity: str) -> str:
    return f'<span class="tag {_text(severity)}">{_text(text)}</span>'


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{_text(item)}</li>" for item in items if item) + "</ul>"


def _lines(lines: Iterator[Line]) -> str:
    shown = [_text(as_text([line])) for line in islice(lines, _MOST_OUTPUT_LINES)]
    if rest := sum(1 for _ in lines):
        shown.append(_faint(f"and {counted(rest, 'more line')}, which --json gives"))
    return "<pre>" + "\n".join(shown) + "</pre>" if shown else ""


def _worst(severities: Collection[str]) -> str:
    return "error" if "error" in severities else "warning" if severities else ""


@attrs.define
class _Group:
    """The commands under one frame or label."""

    label: str
    position: int
    """Of its heading, which is written last, since it sums the commands up."""
    commands: list[Command] = attrs.Factory(list)


class _Page:
    """The sections that link to each other. Ids are numbers of our own, so that no name can break or forge one."""

    def __init__(self, report: Report, timeline: Timeline) -> None:
        self._report, self._timeline = report, timeline
        self._at_line: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._faults: dict[Command, dict[str, int]] = defaultdict(dict)  # for each kind, the finding to link to
        firsts: dict[str, int] = {}
        for at, finding in enumerate(report.findings):
            firsts.setdefault(finding.kind, at)
            if finding.file is not None and finding.line:
                self._at_line[finding.file][finding.line].append(at)
            if finding.command:
                self._faults[finding.command].setdefault(finding.kind, at)
        for command, kinds in timeline.faults.items():
            for kind in firsts.keys() & kinds:  # the others were suppressed
                self._faults[command].setdefault(kind, firsts[kind])
        self._command_ids = {command: at for at, command in enumerate(timeline.commands) if command in self._faults}
        self._run_time = sum(self._report.command_times.values())
        names = dict.fromkeys([*self._at_line, *report.line_counts, *self._report.line_times])
        self._file_ids = {name: at for at, name in enumerate(names)}

    def _source(self, file: str) -> dict[int, str]:
        lines = self._report.sources.get(file, {})
        return {int(key): text for key, text in lines.items() if key.isascii() and key.isdigit() and len(key) < 11}

    def findings(self) -> Iterator[str]:
        for at, finding in enumerate(self._report.findings):
            yield f'<article id="finding-{at}" class="{_text(finding.severity)}">'
            label = _text(finding.label or "a check failed")
            yield f"<h3>{_tag(finding.severity, finding.severity)} {label} {_faint(finding.kind)}</h3>"
            yield from self._excerpt(finding, finding.severity)
            yield _list(finding_remarks(finding))
            if finding.command in self._command_ids:
                yield f'<p><a href="#command-{self._command_ids[finding.command]}">Show the command</a></p>'
            if related := finding.related:
                yield f"<p><b>Note:</b> {_text(related.label)}</p>"
                yield from self._excerpt(related, "warning")
                whose = related.invocation, related.command and command_text(related.command)
                yield _list(f"in {item}" for item in whose if item)
            yield "</article>"

    def _excerpt(self, event: Event, severity: str) -> Iterator[str]:
        place, file, line = _text(place_text(event)), event.file or "", event.line or 0
        if line in self._at_line.get(file, ()):
            place = f'<a href="#line-{self._file_ids[file]}-{line}">{place}</a>'
        yield f'<p class="place">{place}</p>'
        if event.source_text is None:
            yield _lines(iter(self._timeline.disassembly(event)))
            return
        source = self._report.sources.get(file, {})
        if source.get(str(line)) != event.source_text:  # another module has a file of the same name
            source = {str(line): event.source_text}
        yield "<table>"
        for number in range(line - _CONTEXT, line + _CONTEXT + 1):
            if (text := source.get(str(number))) is not None:
                tone = _text(severity) if number == line else ""
                yield f'<tr class="{tone}"><th>{number}</th><td class="code">{_text(text)}</td></tr>'
        yield "</table>"

    def commands(self) -> Iterator[str]:
        """Nested by frame and label. A group starts out open if it has a faulty command."""
        commands = self._timeline.commands
        has_frames = any(command.frame for command in commands)
        groups: list[_Group] = []  # those that are open, outermost first
        parts: list[str] = []

        def path_of(command: Command) -> tuple[str, ...]:
            return (f"frame {command.frame}", *command.labels) if has_frames else command.labels

        def close_groups_outside(path: tuple[str, ...]) -> None:
            while tuple(group.label for group in groups) != path[: len(groups)]:
                group = groups.pop()
                parts[group.position] = self._heading(group)
                parts.append("</details>")

        for (path, _), run in groupby(commands, lambda item: (path_of(item), item in self._faults)):
            alike = list(run)
            close_groups_outside(path)
            for label in path[len(groups) :]:
                groups.append(_Group(label, len(parts)))
                parts.append("")
            for group in groups:
                group.commands += alike
            rows = "\n".join(map(self._command, alike))
            if alike[0] not in self._faults and len(alike) > _MOST_UNFOLDED:
                rows = f"<details><summary>{self._amount(alike)}</summary>{rows}</details>"
            parts.append(rows)
        close_groups_outside(())
        yield from parts
        if rest := self._timeline.left_out:
            yield f'<p class="faint">Not listed: {counted(rest, "more command")} without a finding.</p>'

    def _severity(self, commands: Iterable[Command]) -> str:
        findings = self._report.findings
        return _worst({findings[at].severity for item in commands for at in self._faults[item].values()})

    def _time(self, commands: Iterable[Command]) -> str:
        taken = sum(self._report.command_times.get(item.number or 0, 0) for item in commands)
        return f" {_faint(f'{taken / self._run_time:.1%} of the time')}" if taken else ""

    def _amount(self, commands: Sequence[Command]) -> str:
        return _faint(counted(len(commands), "command") + "," * bool(self._time(commands))) + self._time(commands)

    def _heading(self, group: _Group) -> str:
        faulty = [item for item in group.commands if item in self._faults]
        mark = " " + _tag(f"{len(faulty):,} faulty", self._severity(faulty)) if faulty else ""
        summary = f"<b>{_text(group.label)}</b> {self._amount(group.commands)}{mark}"
        return f"<details{' open' if faulty else ''}><summary>{summary}</summary>"

    def _command(self, command: Command) -> str:
        text = _text(command_text(attrs.evolve(command, labels=(), frame=0)).removeprefix("command "))
        text += self._time([command])
        if command not in self._faults:
            return f'<div class="command">{text}</div>'
        links = " ".join(self._link(at) for at in sorted(self._faults[command].values()))
        bound = list(map(resource_text, command.resources[:_MOST_RESOURCES]))
        if rest := len(command.resources[_MOST_RESOURCES:]):
            bound.append(f"and {counted(rest, 'more resource')}")
        facts = _list([*bound, push_constants_text(command.push_constants)])
        attributes = f'id="command-{self._command_ids[command]}" class="command {self._severity([command])}"'
        return f"<details {attributes}><summary>{text} {links}</summary>{facts}</details>"

    def _link(self, at: int) -> str:
        finding = self._report.findings[at]
        return f'<a href="#finding-{at}">{_tag(finding.kind, finding.severity)}</a>'

    def sources(self) -> Iterator[str]:
        """Each file with its findings, how often each line ran, and each line's share of the time."""
        all_time = sum(sum(times.values()) for times in self._report.line_times.values()) or 1
        for file, file_id in self._file_ids.items():
            source, found = self._source(file), self._at_line.get(file, {})
            counts, times = self._report.line_counts.get(file, {}), self._report.line_times.get(file, {})
            most = max(counts.values(), default=0) or 1
            ran = _faint(f"{sum(map(bool, counts.values()))} of {len(counts)} lines ran") if counts else ""
            is_open = found or len(self._file_ids) == 1
            yield f"<details{' open' if is_open else ''}><summary><b>{_text(file)}</b> {ran}</summary><table>"
            if counts or times:
                yield f"<tr>{'<th>runs</th>' * bool(counts)}{'<th>time</th>' * bool(times)}<th>line</th></tr>"
            for line in sorted({*source, *found, *counts, *times}):
                cells = [_count_cell(counts.get(line), most)] if counts else []
                cells += (
                    [_bar(f"{share:.1%}", share) if (share := times.get(line, 0) / all_time) else "<td></td>"]
                    if times
                    else []
                )
                findings = found.get(line, [])
                code = " ".join([_text(source.get(line, "")), *map(self._link, findings)])
                tone = _worst([self._report.findings[at].severity for at in findings])
                attributes = f' id="line-{file_id}-{line}" class="{tone}"' if findings else ""
                yield f'<tr{attributes}>{"".join(cells)}<th>{line}</th><td class="code">{code}</td></tr>'
            yield "</table></details>"


def _count_cell(count: int | None, most: int) -> str:
    if count is None:
        return "<td></td>"
    return _bar(f"{count:,}", count / most) if count else '<td class="never">never</td>'


def _bar(text: str, share: float) -> str:
    return f'<td class="bar" style="--share:{share:.0%}">{text}</td>'
