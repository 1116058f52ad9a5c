"""The log lines of the pass Watch: as NumPy arrays, and as text beside the source."""

from collections.abc import Iterable, Iterator
from typing import Any

from spvmod.instrument.report.findings import Line, LogLine, author_text, number_text, place_text, quoted_source, remark

KIND = "watch"
_MOST_VALUES = 16  # that the text shows for one invocation at one place


def coordinates_of(line: LogLine) -> tuple[int, ...]:
    return tuple(line.invocation.coordinates.values()) if line.invocation else ()


def _value(line: LogLine) -> Any:
    return next(iter(line.values.values()), None)


def watched_arrays(logs: Iterable[LogLine]) -> dict[str, dict[tuple[int, ...], Any]]:
    import numpy  # here, since nothing else about a report needs it

    lines: dict[tuple[str, tuple[int, ...]], list[LogLine]] = {}
    for line in logs:
        if line.kind == KIND:
            lines.setdefault((line.label, coordinates_of(line)), []).append(line)
    found: dict[str, dict[tuple[int, ...], Any]] = {}
    for (label, coordinates), items in sorted(lines.items()):
        values = list(map(_value, items))
        # Two variables of one name may differ in shape, and then no array of numbers can hold both.
        is_uniform = len({numpy.shape(value) for value in values}) == 1
        dtype = numpy.result_type(*{name for item in items for name in item.dtypes}) if is_uniform else object
        found.setdefault(label, {})[coordinates] = numpy.array(values, dtype)
    return found


def watched_lines(logs: Iterable[LogLine]) -> Iterator[Line]:
    """By source line, with a row for each command, invocation and name."""
    places: dict[tuple[int, str, int, str], dict[tuple[int, tuple[int, ...], str], list[LogLine]]] = {}
    for line in logs:
        if line.kind == KIND:
            place = line.module or 0, line.file or "", line.line or line.word_offset or 0, place_text(line)
            row = (line.command and line.command.number) or 0, coordinates_of(line), line.label
            places.setdefault(place, {}).setdefault(row, []).append(line)
    for (*_, title), rows in sorted(places.items()):
        first = next(iter(rows.values()))[0]
        yield [(f"{title}:", "place")]
        yield from quoted_source(first)
        for (*_, label), items in sorted(rows.items()):
            texts = [number_text(_value(item)) for item in items[:_MOST_VALUES]]
            rest = f", and {len(items) - _MOST_VALUES:,} more" * (len(items) > _MOST_VALUES)
            yield [*remark(first, f"{label}: {', '.join(texts)}{rest}"), (author_text(items[0]), "margin")]
