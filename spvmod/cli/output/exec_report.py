"""What `spvmod exec` prints: news while the program runs, then the findings, and what was and was not checked."""

import signal
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import attrs

from spvmod.causes import crash_of
from spvmod.cli.output.diagnostics import show_lines
from spvmod.instrument.report import watched
from spvmod.instrument.report.command_text import counted
from spvmod.instrument.report.findings import Event, Finding, Line, LogLine, finding_lines, log_lines, remark
from spvmod.instrument.report.report import gap_lines, report_lines
from spvmod.instrument.report.verdict import Verdict
from spvmod.layer.outcome import Outcome

_MOST_LISTED = 5
_PATIENCE_SECONDS = 1
_PREFIX: Line = [("spvmod: ", "place")]


def _show(lines: Iterable[Line]) -> None:
    with suppress(OSError):  # a closed terminal must not stop the program or lose the files
        show_lines(lines, sys.stderr)


def _some(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def _likeness(outcome: Outcome, finding: Finding) -> tuple[object, ...]:
    """Equal for one fault in several variants of a shader. Without lines, the code around it has to look alike."""
    what = finding.kind, finding.severity, finding.function, finding.label
    if finding.line:
        return *what, finding.file, finding.line, finding.column, finding.source_text
    shader = outcome.shader_of(finding)
    opcodes = tuple(item.opcode for item in shader.instructions_around(finding.word_offset)) if shader else ()
    return *what, opcodes or shader


class Progress:
    """Shows log lines at once. The first line of a new finding waits for a moment, so that a program which is about to
    end does not show it twice; the rest waits for its final count."""

    def __init__(self) -> None:
        self._shown: set[tuple[object, ...]] = set()
        self._held: deque[tuple[float, Line]] = deque()

    def __call__(self, outcome: Outcome, news: Sequence[Finding | LogLine]) -> None:
        logs = (item if item.is_printf else outcome.titled(item) for item in news if isinstance(item, LogLine))
        _show(line for item in logs for line in log_lines(item))
        for finding in (outcome.titled(item) for item in news if isinstance(item, Finding)):
            if (likeness := _likeness(outcome, finding)) not in self._shown:
                self._shown.add(likeness)
                self._held.append((time.monotonic() + _PATIENCE_SECONDS, [*_PREFIX, *next(finding_lines(finding))]))
        while not news and self._held and self._held[0][0] <= time.monotonic():
            _show([self._held.popleft()[1]])

    def say(self, text: str) -> None:
        _show([[*_PREFIX, (text, "")]])


def disassembly(outcome: Outcome, event: Event) -> Iterator[Line]:
    """For a place that has no source line to show."""
    shader = outcome.shader_of(event)
    for item in shader.instructions_around(event.word_offset) if shader and event.source_text is None else ():
        is_site = item.word_offset == event.word_offset
        yield [("    > | " if is_site else "      | ", "margin"), (str(item), "place" if is_site else "")]


def _group_lines(outcome: Outcome, group: list[Finding]) -> Iterator[Line]:
    finding, *others = group
    heading, *lines = finding_lines(finding)
    yield from [heading, *disassembly(outcome, finding), *lines]
    yield from disassembly(outcome, finding.related) if finding.related else ()
    if others:
        times = counted(sum(other.count for other in others), "time")
        modules = list(dict.fromkeys(other.module_name or "" for other in others))
        yield remark(finding, f"and {times} at {counted(len(others), 'like place')} in {_some(modules)}")


def _summary(outcome: Outcome, passes: Sequence[str]) -> Iterator[str]:
    if outcome.was_stopped:
        yield "the program was stopped after the submission that had the first error"
    elif outcome.status < 0:
        yield f"the program was ended by signal {-outcome.status}: {signal.strsignal(-outcome.status)}"
        yield from [cause] if "ulimit" in (cause := crash_of(outcome.status) or "") else ()
    elif outcome.status:
        yield f"the program exited with status {outcome.status}"
    if not outcome.devices:
        return
    used = [shader for shader in outcome.shaders if shader.is_in_pipeline]
    changed = [shader for shader in used if shader.is_changed]
    details = {
        "ran unchanged": sum(shader.is_selected and not shader.is_changed for shader in used),
        "not chosen": sum(not shader.is_selected for shader in used),
        "in no pipeline": len(outcome.shaders) - len(used),
    }
    text = f"applied {', '.join(passes)} to {len(changed):,} of {counted(len(outcome.shaders), 'module')}"
    text += f" ({counted(sum(shader.site_count for shader in changed), 'site')})"
    text += f" in {counted(outcome.command_count, 'command')} on {_some(list(dict.fromkeys(outcome.devices)))}"
    yield text + "".join(f"; {count:,} {what}" for what, count in details.items() if count)
    if outcome.suppressed:
        yield counted(len(outcome.suppressed), "suppressed finding")


def show_outcome(
    outcome: Outcome, passes: Sequence[str], verdict: Verdict, *, shows_coverage: bool, next_steps: Sequence[str]
) -> None:
    """Findings stand in the order in which they first happened."""
    report = outcome.report
    watched_values = [line for line in report.logs if line.kind == watched.KIND]  # other lines were shown as they came
    _show(
        report_lines(
            attrs.evolve(
                report,
                findings=[],
                logs=[*watched_values, *outcome.last_lines],
                gaps=[],
                blocks=report.blocks * shows_coverage,
            )
        )
    )
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for finding in report.findings:
        groups.setdefault(_likeness(outcome, finding), []).append(finding)
    _show(line for group in groups.values() for line in _group_lines(outcome, group))
    warnings = [f"{item.place}: this suppression matched nothing" for item in outcome.unused_suppressions]
    if not shows_coverage and not report.line_counts:
        warnings.append("the LCOV file is empty: it needs -p coverage, and modules with line information")
    _show([*_PREFIX, ("warning: ", "warning"), (text, "")] for text in warnings)
    _show([*_PREFIX, *line] if line[0][1] else line for line in gap_lines(report.gaps))
    _show([*_PREFIX, (text, "")] for text in (*_summary(outcome, passes), *next_steps))
    shown = attrs.evolve(report, findings=[group[0] for group in groups.values()]).verdict()
    if report.is_checked or not verdict.passes:
        _show([[*_PREFIX, (str(shown), "fault" if shown.errors else "")]])
