"""The host's side of Profile: adding up the ticks of each command, and ranking them."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import attrs

from spvmod import Command
from spvmod.instrument.report.command_text import command_text, counted
from spvmod.instrument.report.findings import Count

Place = tuple[str, int]
"""A file and a line; or a function and 0."""
EMPTY: Place = ("", 0)  # two readings with nothing between them
PREFIX = "spvmod.profile "
_SHOWN = 10  # rows of each ranking


def counter_labels(place: Place) -> tuple[str, str]:
    """Those of a place's ticks, and of how often it was timed."""
    return f"{PREFIX}ticks {place[1]} {place[0]}", f"{PREFIX}laps {place[1]} {place[0]}"


@attrs.frozen
class TimedCommand:
    title: str
    pipeline: str
    labels: tuple[str, ...]
    lines: Counter[Place]

    @property
    def ticks(self) -> int:
        return self.lines.total()


class Times:
    """In ticks of the shader clock, summed over invocations, without the time that reading the clock took."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.commands: list[TimedCommand] = []
        self._lines = Counter[Place]()
        self._pipelines, self._runs = Counter[str](), Counter[str]()
        self._measured = 0  # with that time

    def add(self, command: Command, counts: Iterable[Count], keeps_all: bool) -> Counter[Place]:
        """Returns the command's ticks. Only the slowest commands are kept, unless it `keeps_all`."""
        totals = {"ticks": Counter[Place](), "laps": Counter[Place]()}
        for count in counts:
            what, line, file = count.label.removeprefix(PREFIX).split(" ", 2)
            totals[what][file, int(line)] += count.count
        ticks, laps = totals["ticks"], +totals["laps"]
        reading = ticks[EMPTY] / laps.pop(EMPTY, 1)
        lines = Counter({place: max(round(ticks[place] - reading * laps[place]), 0) for place in laps})
        if lines:
            pipeline = command.pipeline or " + ".join(f"{x.entry_point} of {x.hash}" for x in command.shaders)
            self._measured += sum(ticks[place] for place in laps)
            self._lines.update(lines)
            self._pipelines[pipeline] += lines.total()
            self._runs[pipeline] += 1
            self.commands.append(TimedCommand(command_text(command), pipeline, command.labels, lines))
            self.commands = self.commands if keeps_all else self._slowest()
        return lines

    def _slowest(self) -> list[TimedCommand]:
        return heapq.nlargest(_SHOWN, self.commands, key=lambda item: item.ticks)

    def summary(self, sources: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
        total = self._lines.total()
        yield f"profile: {total:,} ticks in {counted(self._runs.total(), 'command')}, summed over invocations"
        if not total:
            return
        rankings = {
            "pipeline": [(n, f"{name}, {counted(self._runs[name], 'command')}") for name, n in self._pipelines.items()],
            "command": [(item.ticks, item.title) for item in self._slowest()],
            "line": [(n, _line_text(place, sources)) for place, n in self._lines.items()],
        }
        for title, rows in rankings.items():
            if len(rows) > 1:
                yield f"by {title}:"
                yield from (f"{ticks / total:7.1%}  {text}" for ticks, text in heapq.nlargest(_SHOWN, rows) if ticks)
        yield f"reading the clock took at least {max(1 - total / self._measured, 0):.0%} of the time, which is left out"


def place_text(place: Place) -> str:
    return "{}:{}".format(*place) if place[1] else place[0]


def _line_text(place: Place, sources: Mapping[str, Mapping[str, str]]) -> str:
    return f"{place_text(place)}  {sources.get(place[0], {}).get(str(place[1]), '').strip()}".rstrip()
