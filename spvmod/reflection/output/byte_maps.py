"""Drawing the bytes of a buffer that a shader touches."""

from collections.abc import Iterator, Sequence

from spvmod.display import Line, Span
from spvmod.reflection.model.resources import ByteRange

LEGEND = "R read, W write, A atomic, X several; lower case at a computed address"

_CELLS = 48
_LISTED = 12
_STYLES = {"r": "green", "w": "red", "a": "magenta", "x": "yellow", ".": "dim"}


def _window(spans: Sequence[ByteRange], size: int) -> int:
    """How many bytes to draw: the whole block, every bounded range, and two repetitions of an unbounded one."""
    ends = [span.offset + span.size + span.stride if span.end is None else span.end for span in spans]
    return max(size, *ends)


def _cell(spans: Sequence[ByteRange], start: int, end: int) -> str:
    met = [span for span in spans if span.overlaps(start, end)]
    letters = {span.access[0] for span in met}
    letter = "x" if len(letters) > 1 else next(iter(letters), ".")
    return letter if all(span.stride for span in met) else letter.upper()


def _spelled(span: ByteRange) -> str:
    text = f"{span.offset}..{span.offset + span.size}"
    if span.stride:
        text += f" + {span.stride}k" + ("" if span.end is None else f" in {span.start}..{span.end}")
    return text


def byte_map(spans: Sequence[ByteRange], size: int) -> Iterator[Line]:
    """A line with a character for each few bytes, then the ranges of each kind of access."""
    window = _window(spans, size)
    scale = 4
    while scale * _CELLS < window:
        scale *= 2
    count = -(-window // scale)
    pieces = [Span("0 ", "dim")]
    for at in range(count):
        letter = _cell(spans, at * scale, (at + 1) * scale)
        pieces.append(Span(letter, _STYLES[letter.lower()]))
    goes_on = "+" if any(span.end is None for span in spans) else ""
    yield Line([*pieces, Span(f" {count * scale}{goes_on} ({scale} bytes each)", "dim")], 4)
    for access in ("read", "write", "atomic"):
        if listed := list(dict.fromkeys(_spelled(span) for span in spans if span.access == access)):
            rest = f" and {len(listed) - _LISTED} more" if len(listed) > _LISTED else ""
            yield Line([Span(f"{access} {', '.join(listed[:_LISTED])}{rest}")], 4)
