"""The items of a report, and how each reads as text, in the manner of a compiler's diagnostics."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import attrs

from spvmod.command import Command, Resource
from spvmod.instrument.format.descriptions import Combine, Severity
from spvmod.instrument.report.command_text import command_text, commands_like, push_constants_text, resource_text
from spvmod.text import json_number, plain

Style = Literal["", "place", "fault", "margin", "warning", "hot"]
Line = list[tuple[str, Style]]
"""Pieces of text, each with what it is, so that a terminal or a page can colour it."""

_MOST_ELEMENTS = 16  # of an array, in the text
_COMMAND_KEYS = ("number", "name", "sizes", "labels", "pipeline", "frame")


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
    command: Command | None = None
    """The dispatch, draw or trace in which it first happened, where that is known."""
    descriptor: tuple[int, int, int | None] | None = None
    """The set, binding and index of the resource that it is about. The index is None if the shader recorded none."""
    address: int | None = attrs.field(default=None, repr=False)
    """The device address that it is about."""


@attrs.frozen
class CommandCount:
    """In how many of its module's commands a check failed."""

    failed: int
    total: int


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
    resource: Resource | None = None
    """The buffer or image that the access was to, or that an undefined value was read from."""
    commands: CommandCount | None = None
    """None unless a whole program was followed."""
    may_be_hidden: bool = False
    """Whether the invocation was a fragment that the depth or stencil test may have discarded afterwards."""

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
    lines: tuple[tuple[str, int], ...] = attrs.field(default=(), repr=False)
    """Every file and line that it has code from."""
    site: int = attrs.field(default=0, repr=False, eq=False)
    """Its position among its module's sites."""


@attrs.frozen(kw_only=True)
class Count:
    """The sum of one module's counters of one label."""

    label: str
    count: int
    module: int | None = None
    module_name: str | None = None
    command: Command | None = None
    """The one that added the most, where commands are known."""
    most: int = 0
    """How much that added."""


@attrs.frozen(kw_only=True)
class ArrayCount:
    """What one module's probes have combined into an array."""

    label: str
    combine: Combine
    data: bytes = attrs.field(repr=False)
    """As in the record buffer."""
    module: int | None = None
    module_name: str | None = None

    @property
    def values(self) -> Any:
        """A NumPy array. In one of minimums, 0xFFFFFFFF is an element that got no value."""
        return ~self._stored if self.combine == "min" else self._stored

    @property
    def _stored(self) -> Any:
        import numpy  # here, since a report without arrays needs none of it

        return numpy.frombuffer(self.data, "<u8" if self.combine == "sum" else "<u4")

    def __add__(self, other: "ArrayCount") -> "ArrayCount":
        a, b = self._stored, other._stored
        both = a + b if self.combine == "sum" else a | b if self.combine == "or" else a.clip(min=b)
        return attrs.evolve(self, data=both.tobytes())

    def __str__(self) -> str:
        """The first few elements that got a value."""
        (indexes,), values = self._stored.nonzero(), self.values
        shown = [f"[{at}] {values[at]:{'#x' if self.combine == 'or' else ','}}" for at in indexes[:_MOST_ELEMENTS]]
        rest = len(indexes) - len(shown)
        return "; ".join([*shown, *([f"and {rest:,} more"] if rest else [])]) or "empty"


def to_json(item: Any) -> Any:
    """A report or a part of one as plain data. A NaN or an infinity becomes a string, so that it is valid JSON."""
    if item is None or isinstance(item, str | int):
        return item
    if isinstance(item, Command):  # thousands of items may share one, so its bindings are left out
        return {key: to_json(getattr(item, key)) for key in _COMMAND_KEYS}
    if attrs.has(type(item)):
        fields = {field.name: to_json(getattr(item, field.name)) for field in attrs.fields(type(item)) if field.repr}
        if isinstance(item, Finding) and item.command:
            fields["command"] |= to_json({"push_constants": item.command.push_constants, "stack": item.command.stack})
        return fields
    if isinstance(item, Mapping):
        return {str(key): to_json(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [to_json(value) for value in item]
    return json_number(item)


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
    yield from (remark(finding, text) for text in finding_remarks(finding))
    if related := finding.related:
        yield _heading(related, "note", "margin", related.label)
        yield from quoted_source(related)
        if related.invocation:
            yield remark(related, f"in {related.invocation}")
        if related.command and related.command != finding.command:
            yield remark(related, f"in {command_text(related.command)}")


def finding_remarks(finding: Finding) -> list[str]:
    """What follows its heading and its source line: its values, how often it happened, and where."""
    return list(filter(None, _remarks(finding)))


def _remarks(finding: Finding) -> Iterator[str]:
    values = ", ".join(f"{name} {number_text(item, name)}" for name, item in finding.values.items())
    times = "once" if finding.count == 1 else f"{finding.count:,} times"
    first = "first " * (finding.count > 1)
    # Several modules may include one file, so its name alone does not say which it was.
    module = f" in {finding.module_name}" if finding.module_name and finding.file is not None else ""
    if (command := finding.command) and ((share := finding.commands) or command.number is None):
        times += f", in {share.failed:,} of {commands_like(command, share.total)}" if share and share.total > 1 else ""
        yield "; ".join(filter(None, (values, times)))
        yield f"{first}in {command_text(command)}"
        bound = resource_text(finding.resource) if finding.resource else ""
        yield "; ".join(filter(None, (bound, push_constants_text(command.push_constants))))
        yield f"by {finding.invocation}{module}" if finding.invocation else module.lstrip()
        yield from (f"{'from' if at else 'recorded in'} {call}" for at, call in enumerate(command.stack))
    else:
        yield values
        yield times + (f", {first}in {finding.invocation}" if finding.invocation else "") + module
    if finding.may_be_hidden:
        yield "this fragment may be hidden, since the shader runs before the depth test"


def author_text(entry: LogLine) -> str:
    """Who wrote a line, for the end of its text. A run of one command needs no number."""
    number = entry.command.number if entry.command and entry.module_name else None
    parts = [str(entry.invocation or ""), f"command {number}" if number else ""]
    return f"  [{', '.join(filter(None, parts))}]" if any(parts) else ""


def log_lines(entry: LogLine) -> list[Line]:
    if entry.is_printf:
        return [[(part.expandtabs(), "")] for part in entry.text.removesuffix("\n").split("\n")]
    return [[(f"{place_text(entry)}: ", "place"), (entry.text, ""), (author_text(entry), "margin")]]
