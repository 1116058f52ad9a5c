"""What `spvmod exec` prints: news while the program runs, then the findings, and what was and was not checked."""

import os
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import attrs

from spvmod.cli.output.diagnostics import show_lines
from spvmod.instrument.report import watched
from spvmod.instrument.report.findings import Finding, Line, LogLine, finding_lines, log_lines, remark
from spvmod.instrument.report.report import report_lines
from spvmod.layer.outcome import Found, Outcome, titled
from spvmod.layer.shaders import Shader
from spvmod.layer.suppressions import Suppression

_MOST_LISTED = 5
_PREFIX: Line = [("spvmod: ", "place")]


def _show(lines: Iterable[Line]) -> None:
    with suppress(OSError):  # a closed terminal must not stop the program or lose the files
        show_lines(lines, sys.stderr)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _some(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def _likeness(shader: Shader, finding: Finding) -> tuple[object, ...]:
    """Equal for one fault in several variants of a shader. Without lines, the code around it has to look alike."""
    what = finding.kind, finding.severity, finding.function
    if finding.line:
        return *what, finding.label, finding.file, finding.line, finding.column, finding.source_text
    opcodes = tuple(item.opcode for item in shader.instructions_around(finding.word_offset))
    return *what, finding.label, opcodes or shader


@attrs.define
class Progress:
    """Shows log lines, and the first line of each new finding. The rest of a finding waits for its final count."""

    _suppressions: Sequence[Suppression]
    _shown: set[tuple[object, ...]] = attrs.field(factory=set, init=False)

    def __call__(self, shader: Shader, item: Finding | LogLine) -> None:
        if isinstance(item, LogLine):
            _show(log_lines(titled(shader, item)))
        elif not any(suppression.matches(shader, item) for suppression in self._suppressions):
            if (likeness := _likeness(shader, item)) not in self._shown:
                _show([[*_PREFIX, *next(finding_lines(titled(shader, item)))]])
            self._shown.add(likeness)


def _disassembly(shader: Shader, word_offset: int | None) -> Iterator[Line]:
    for item in shader.instructions_around(word_offset):
        is_site = item.word_offset == word_offset
        yield [("    > | " if is_site else "      | ", "margin"), (str(item), "place" if is_site else "")]


def _group_lines(group: list[Found]) -> Iterator[Line]:
    (shader, finding), *others = group
    lines = list(finding_lines(titled(shader, finding)))
    yield lines[0]
    if finding.source_text is None:
        yield from _disassembly(shader, finding.word_offset)
    yield from lines[1:]
    if finding.related and finding.related.source_text is None:
        yield from _disassembly(shader, finding.related.word_offset)
    if others:
        times = _count(sum(found.finding.count for found in others), "time")
        modules = list(dict.fromkeys(found.shader.title for found in others))
        yield remark(finding, f"and {times} at {_count(len(others), 'like place')} in {_some(modules)}")


def _grouped(findings: Iterable[Found]) -> list[list[Found]]:
    """Errors come last, where a terminal still shows them."""
    groups: dict[tuple[object, ...], list[Found]] = {}
    for found in findings:
        groups.setdefault(_likeness(*found), []).append(found)
    return sorted(groups.values(), key=lambda group: group[0].finding.severity == "error")


def _warning(text: str) -> Iterator[Line]:
    first, *others = text.splitlines()
    yield [*_PREFIX, ("warning: ", "warning"), (first, "")]
    for line in others:
        yield [("    " + line, "")]


def _gaps(outcome: Outcome) -> Iterator[Line]:
    """What was not checked: whole modules, and the places in others that the passes noted."""
    reasons: dict[str | None, list[str]] = {}
    for shader in outcome.unchanged:
        reasons.setdefault(shader.reason, []).append(shader.title)
    for reason, titles in reasons.items():
        yield from _warning(f"{_some(titles)} ran unchanged: {reason}")
    notes = [(shader, note) for shader in outcome.checked for note in shader.notes]
    # A note begins with its place, and the same reason recurs at many.
    repeats = Counter(note.split(": ", 1)[-1] for _, note in notes)
    firsts = {note.split(": ", 1)[-1]: f"{shader.title}: {note}" for shader, note in reversed(notes)}
    for reason, count in repeats.most_common(2 * _MOST_LISTED):
        more = f" (and {_count(count - 1, 'more place')})" if count > 1 else ""
        yield [*_PREFIX, ("note: ", "margin"), (firsts[reason] + more, "")]
    if len(repeats) > 2 * _MOST_LISTED:
        yield [*_PREFIX, ("note: ", "margin"), (f"--json lists all {len(notes):,} notes", "")]
    for text, shaders in outcome.warnings.items():
        yield from _warning(f"{_some([shader.title for shader in shaders])}: {text}" if shaders else text)


def _no_device(uses_lavapipe: bool) -> str:
    text = "nothing was checked: the program made no Vulkan device, or did not go through Vulkan's loader"
    if uses_lavapipe:
        return (
            f"{text}. The lavapipe of `spvmod setup` fails to load into a program that has older versions of its"
            " libraries, as VK_LOADER_DEBUG=error would show; use your system's driver for such a program"
        )
    if name := next(filter(os.environ.get, ("VK_DRIVER_FILES", "VK_ICD_FILENAMES")), None):
        return f"{text}. Some programs bypass it where {name} is set; set VK_ADD_DRIVER_FILES instead"
    return f"{text}. --lavapipe gives it a driver, and VK_LOADER_DEBUG=error,layer shows what the loader does"


def _summary(outcome: Outcome, passes: Sequence[str], groups: list[list[Found]], uses_lavapipe: bool) -> Iterator[Line]:
    if outcome.status < 0:
        yield [
            *_PREFIX,
            (f"the program was ended by signal {-outcome.status}: {signal.strsignal(-outcome.status)}", ""),
        ]
    elif outcome.status:
        yield [*_PREFIX, (f"the program exited with status {outcome.status}", "")]
    if not outcome.devices:
        yield [*_PREFIX, ("error: ", "fault"), (_no_device(uses_lavapipe), "")]
        return
    checked, unchanged, total = outcome.checked, len(outcome.unchanged), len(outcome.shaders)
    details = {
        "ran unchanged": unchanged,
        "not chosen": total - len(checked) - unchanged,
        "in no pipeline": sum(not shader.is_in_pipeline for shader in checked),
    }
    text = f"applied {', '.join(passes)} to {len(checked):,} of {_count(total, 'module')}"
    text += f" ({_count(sum(shader.site_count for shader in checked), 'site')})"
    text += f" on {_some(list(dict.fromkeys(outcome.devices)))}"
    yield [*_PREFIX, (text + "".join(f"; {count:,} {what}" for what, count in details.items() if count), "")]
    errors = sum(group[0].finding.severity == "error" for group in groups)
    counts = {"error": errors, "warning": len(groups) - errors, "suppressed finding": len(outcome.suppressed)}
    if verdict := ", ".join(_count(count, noun) for noun, count in counts.items() if count):
        yield [*_PREFIX, (verdict, "fault" if errors else "")]
    elif not checked:
        yield from _warning("nothing was checked")
    elif any(shader.site_count for shader in checked):
        yield [*_PREFIX, ("no findings" + " in what was checked" * bool(unchanged or outcome.warnings), "")]


def show_outcome(outcome: Outcome, passes: Sequence[str], *, shows_coverage: bool, uses_lavapipe: bool) -> None:
    report = outcome.report()
    watched_values = [line for line in report.logs if line.kind == watched.KIND]  # other lines were shown as they came
    report = attrs.evolve(report, findings=[], logs=watched_values, gaps=[])
    _show(report_lines(report if shows_coverage else attrs.evolve(report, blocks=[])))
    groups = _grouped(outcome.findings)
    _show(line for group in groups for line in _group_lines(group))
    if not shows_coverage and not report.line_counts:
        _show(_warning("the LCOV file is empty: it needs -p coverage, and modules with line information"))
    _show([*_gaps(outcome), *_summary(outcome, passes, groups, uses_lavapipe)])
