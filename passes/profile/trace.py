"""A profile in Chrome's JSON trace format, which Perfetto opens.

The commands lie end to end in the order of submission, inside their debug labels, and each holds its lines. A slice is
as long as its ticks, shown as nanoseconds. So the trace gives proportions, and not when the device ran what.
"""

import json
from collections.abc import Iterator, Sequence

from spvmod.files import write_results

from .times import TimedCommand, place_text


def write_trace(path: str, commands: Sequence[TimedCommand]) -> None:
    track = {"ph": "M", "pid": 1, "tid": 1, "name": "thread_name", "args": {"name": "shader time"}}
    events = [track, *_events(commands)]
    write_results({path: json.dumps({"displayTimeUnit": "ns", "traceEvents": events}).encode()})


def _events(commands: Sequence[TimedCommand]) -> Iterator[dict[str, object]]:
    now, labels = 0, list[str]()

    def edge(phase: str, category: str, name: str, **arguments: object) -> dict[str, object]:
        return {"ph": phase, "pid": 1, "tid": 1, "ts": now / 1000, "cat": category, "name": name, "args": arguments}

    def move_to(wanted: Sequence[str]) -> Iterator[dict[str, object]]:
        while labels != list(wanted[: len(labels)]):
            yield edge("E", "label", labels.pop())
        for label in wanted[len(labels) :]:
            labels.append(label)
            yield edge("B", "label", label)

    for command in commands:
        yield from move_to(command.labels)
        yield edge("B", "command", command.pipeline, command=command.title)
        for place, ticks in sorted((+command.lines).items()):
            yield edge("B", "line", place_text(place))
            now += ticks
            yield edge("E", "line", place_text(place))
        yield edge("E", "command", command.pipeline)
    yield from move_to(())
