"""The arrays that a run leaves, each by a path and as a line of text, for the command and for notebooks."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy

from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.images import Image
from spvmod.text import plain

_SHOWN_AT_EACH_END = 8


def _label(key: Any) -> str:
    return f"{key[0]}.{key[1]}" if isinstance(key, tuple) else str(key)


def arrays_in(buffers: dict[Any, Any], *, split_records: bool) -> Iterator[tuple[str, Array]]:
    """Each array in order, by its path."""
    pending = [(_label(key), value) for key, value in reversed(buffers.items())]
    seen: set[int] = set()
    while pending:
        path, value = pending.pop()
        if isinstance(value, list | dict):  # pointers can form a cycle
            if id(value) in seen:
                continue
            seen.add(id(value))
        if value is None:  # a descriptor that was left unwritten
            continue
        if isinstance(value, list):
            pending += reversed([(f"{path}[{at}]", item) for at, item in enumerate(value)])
        elif isinstance(value, Image):
            pending += reversed([(f"{path}.level{at}" if at else path, item) for at, item in enumerate(value.levels)])
        elif isinstance(value, dict) or (split_records and value.dtype.names):
            names = list(value if isinstance(value, dict) else value.dtype.names)
            pending += [(f"{path}.{name}", value[name]) for name in reversed(names)]
        else:
            yield path, numpy.asarray(value)


def _words(numbers: Array) -> list[str]:
    return [re.sub(r"\.0$", "", str(number)) for number in numbers]


def named_attachments(colors: dict[int, Array], depth: Array | None) -> dict[str, Array]:
    """What a draw left, as `color`, `color1` and so on by location, and `depth`."""
    named = {f"color{location or ''}": array for location, array in colors.items()}
    return named if depth is None else named | {"depth": depth}


def summary_lines(groups: Iterable[dict[Any, Any]], columns: int | None) -> Iterator[str]:
    """A line for each array, shortened to fit `columns` if given. NaNs and infinities are counted, so none hides."""
    arrays = [
        (plain(path), array.dtype.name + "".join(f"[{length}]" for length in array.shape), array.ravel())
        for group in groups
        for path, array in arrays_in(group, split_records=True)
    ]
    widths = [max((len(row[column]) for row in arrays), default=0) for column in (0, 1)]
    for path, type, numbers in arrays:
        head, tail = f"{path:{widths[0]}}  {type:{widths[1]}}  ", ""
        if numbers.dtype.kind == "f":
            counts = {"NaN": numpy.isnan(numbers).sum(), "infinite": numpy.isinf(numbers).sum()}
            odd = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
            tail = f"  ({odd})" if odd else ""
        yield (
            head
            + (" ".join(_words(numbers)) if columns is None else _fitted(numbers, columns - len(head + tail)))
            + tail
        )


def _fitted(numbers: Array, width: int) -> str:
    if len(numbers) <= max(width, 2) and (len(text := " ".join(_words(numbers))) <= width or len(numbers) <= 2):
        return text
    for count in range(min(_SHOWN_AT_EACH_END, (len(numbers) - 1) // 2), 0, -1):
        text = " ".join([*_words(numbers[:count]), "...", *_words(numbers[-count:])])
        if len(text) <= width:
            break
    return text
