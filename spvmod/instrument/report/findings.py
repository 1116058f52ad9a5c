"""The items of a report, and how each reads as text, in the manner of a compiler's diagnostics."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import attrs

from spvmod.instrument.format.descriptions import Severity
from spvmod.text import plain

Style = Literal["", "place", "fault", "margin", "warning", "hot"]
Line = list[tuple[str, Style]]
"""Pieces of text, each with what it is, so that a terminal or a page can colour it."""


@attrs.frozen
class Invocation:
    entry_point: str
    stage: str
    coordinates: Mapping[str, int]
    """By built-in, such as `GlobalInvocationId.x` or `VertexIndex`."""

    def __str__(self) -> str:
        grouped: dict[str, list[str]] = {}
        for name, number in self.coordinates.items():
            grouped.setdefault(name.partition(".")[0], []).append(str(number))
        parts = [
            f"{name} ({', '.join(items)})" if items[1:] else f"{name} {items[0]}" for name, items in grouped.items()
        ]
        return ", ".join(parts) + " of " * bool(parts) + self.entry_point


@attrs.frozen(kw_only=True)
class Event:
    """Something that an invocation did at one place of a shader."""

    label: str
    invocation: Invocation | None
    function: str | None
    word_offset: int | None
    """Of the instruction, in the binary as it was before instrumentation."""
    file: str | None
    line: int | None
    column: int | None
    source_text: str | None
    module: int | None = None
    """Where modules share the record buffer: its position in the manifest's `modules`."""
    module_name: str | None = None


@attrs.frozen(kw_only=True)
class Finding(Event):
    """A check that failed: how often, and the values and invocation of the first time."""

    values: Mapping[str, Any]
    kind: str
    count: int
    severity: Severity = "error"
    """A warning is what may be meant, or what the check cannot be sure of. It leaves the exit status alone."""
    related: Event | None = None
    """The other access of a race, or where an undefined value came from."""

    def __str__(self) -> str:
        return as_text(finding_lines(self))


@attrs.frozen(kw_only=True)
class LogLine(Event):
    values: Mapping[str, Any]
    text: str
    is_printf: bool
    kind: str = ""
    dtypes: tuple[str, ...] = ()
    """For each of the values, NumPy's name for a type that holds it."""

    def __str__(self) -> str:
        return as_text(log_lines(self))


@attrs.frozen(kw_only=True)
class BlockCount:
    function: str | None
    word_offset: int | None
    file: str | None
    line: int | None
    count: int
    module: int | None = None
    module_name: str | None = None


def as_text(lines: Iterable[Line]) -> str:
    return "\n".join("".join(plain(text) for text, _ in line).rstrip() for line in lines)


def number_text(value: Any, name: str = "") -> str:
    if isinstance(value, tuple):
        return f"({', '.join(number_text(item, name) for item in value)})"
    if isinstance(value, float) and abs(value) < 3e38 and struct.unpack("f", struct.pack("f", value))[0] == value:
        return f"{value:.7g}"  # a float32, whose further digits are noise
    return f"{value:#x}" if name == "address" and isinstance(value, int) else str(value)


def place_text(item: Event | BlockCount) -> str:
    if item.file is not None:
        return f"{item.file}:{item.line}"
    place = (item.function or "shader") + ("" if item.word_offset is None else f" at word {item.word_offset}")
    return f"{item.module_name}: {place}" if item.module_name else place


def _heading(event: Event, level: str, style: Style, text: str) -> Line:
    column = f":{event.column}" if event.column else ""
    return [(f"{place_text(event)}{column}: ", "place"), (f"{level}: ", style), (text, "place")]


def quoted_source(event: Event) -> list[Line]:
    text = event.source_text
    return [] if text is None else [[(f"{event.line:>5} | ", "margin"), (text.expandtabs(4), "")]]


def remark(event: Event, text: str) -> Line:
    return [(" " * max(5, len(str(event.line))) + " = ", "margin"), (text, "")]


def finding_lines(finding: Finding) -> Iterator[Line]:
    style: Style = "fault" if finding.severity == "error" else "warning"
    heading = _heading(finding, finding.severity, style, f"{finding.label or 'a check failed'} ")
    yield [*heading, (f"[{finding.kind}]", "")]
    yield from quoted_source(finding)
    if finding.values:
        yield remark(finding, ", ".join(f"{name} {number_text(item, name)}" for name, item in finding.values.items()))
    times = "once" if finding.count == 1 else f"{finding.count:,} times"
    who = f", {'first ' * (finding.count > 1)}in {finding.invocation}" if finding.invocation else ""
    # Several modules may include one file, so its name alone does not say which it was.
    module = f" in {finding.module_name}" if finding.module_name and finding.file is not None else ""
    yield remark(finding, times + who + module)
    if related := finding.related:
        yield _heading(related, "note", "margin", related.label)
        yield from quoted_source(related)
        if related.invocation:
            yield remark(related, f"in {related.invocation}")


def log_lines(entry: LogLine) -> list[Line]:
    if entry.is_printf:
        return [[(part.expandtabs(), "")] for part in entry.text.removesuffix("\n").split("\n")]
    who = f"  [{entry.invocation}]" if entry.invocation else ""
    return [[(f"{place_text(entry)}: ", "place"), (entry.text, ""), (who, "margin")]]
