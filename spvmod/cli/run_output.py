"""The buffers after `spvmod run`: as lines of text, as JSON and as .npy files."""

import io
import os
import re
import shutil
from collections.abc import Iterator
from typing import Any

import numpy

from spvmod.files import make_folder, write_files
from spvmod.runtime.members import Array
from spvmod.text import json_number, plain

_SHOWN_AT_EACH_END = 8


def label(key: Any) -> str:
    return f"{key[0]}.{key[1]}" if isinstance(key, tuple) else str(key)


def _arrays(buffers: dict[Any, Any], *, split_records: bool) -> Iterator[tuple[str, Array]]:
    """Each array in order, by its path."""
    pending = [(label(key), value) for key, value in reversed(buffers.items())]
    while pending:
        path, value = pending.pop()
        if isinstance(value, list):
            pending += reversed([(f"{path}[{at}]", item) for at, item in enumerate(value)])
        elif isinstance(value, dict) or (split_records and value.dtype.names):
            names = list(value if isinstance(value, dict) else value.dtype.names)
            pending += [(f"{path}.{name}", value[name]) for name in reversed(names)]
        else:
            yield path, numpy.asarray(value)


def _words(numbers: Array) -> list[str]:
    return [re.sub(r"\.0$", "", str(number)) for number in numbers]


def lines(buffers: dict[Any, Any], *, in_full: bool) -> Iterator[str]:
    """A line for each array, which is shortened unless `in_full`. NaNs and infinities are counted, so none hides."""
    arrays = [
        (plain(path), array.dtype.name + "".join(f"[{length}]" for length in array.shape), array.ravel())
        for path, array in _arrays(buffers, split_records=True)
    ]
    widths = [max((len(row[column]) for row in arrays), default=0) for column in (0, 1)]
    columns = shutil.get_terminal_size((120, 0)).columns
    for path, type, numbers in arrays:
        head, tail = f"{path:{widths[0]}}  {type:{widths[1]}}  ", ""
        if numbers.dtype.kind == "f":
            counts = {"NaN": numpy.isnan(numbers).sum(), "infinite": numpy.isinf(numbers).sum()}
            odd = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
            tail = f"  ({odd})" if odd else ""
        yield head + (" ".join(_words(numbers)) if in_full else _fitted(numbers, columns - len(head + tail))) + tail


def _fitted(numbers: Array, width: int) -> str:
    if len(numbers) <= max(width, 2) and (len(text := " ".join(_words(numbers))) <= width or len(numbers) <= 2):
        return text
    for count in range(min(_SHOWN_AT_EACH_END, (len(numbers) - 1) // 2), 0, -1):
        text = " ".join([*_words(numbers[:count]), "...", *_words(numbers[-count:])])
        if len(text) <= width:
            break
    return text


def as_json(buffers: dict[Any, Any]) -> dict[str, Any]:
    found = {}
    for path, array in _arrays(buffers, split_records=True):
        values = array.ravel().tolist()
        if array.dtype.kind not in "iu":
            values = [json_number(item) if isinstance(item, float) else str(item) for item in values]
        found[path] = {"dtype": array.dtype.name, "shape": list(array.shape), "values": values}
    return found


def save(buffers: dict[Any, Any], folder: str) -> None:
    """A file for each array, named by its path: `banks[1]` is banks.1.npy."""
    contents: dict[str, bytes] = {}
    for path, array in _arrays(buffers, split_records=False):
        stem = re.sub(r"[^\w.-]", "_", re.sub(r"\[(\d+)\]", r".\1", path)).lstrip(".")[:200]
        while (target := os.path.join(folder, f"{stem}.npy")) in contents:
            stem += "_"
        numpy.save(stream := io.BytesIO(), array, allow_pickle=False)
        contents[target] = stream.getvalue()
    make_folder(folder)
    write_files(contents)
