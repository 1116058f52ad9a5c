"""From the return addresses of a recording call to functions and source lines, through binutils' addr2line."""

import os
import re
import shutil
import struct
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from sortedcontainers import SortedDict

from spvmod.layer.channel.messages import words_of

_ET_EXEC = 2  # a program at a fixed address, whose symbols are not relative to its start


@cache
def _described(path: str, offset: int) -> list[str]:
    """One line for each call that was inlined there."""
    place = f"{os.path.basename(path)}+{offset:#x}"
    if not (program := shutil.which("addr2line")):
        return [place]
    command = [program, "--functions", "--demangle", "--inlines", "--exe", path, hex(offset)]
    lines = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout.splitlines()
    calls = [
        f"{function} at {found[0]}" if (found := re.match(r"[^?].*:[1-9][0-9]*", line)) else f"{function} in {place}"
        for function, line in zip(lines[::2], lines[1::2], strict=False)
        if function != "??"
    ]
    return calls or [place]


class Stacks:
    """For one process. Its mappings are read early, since it may be gone by the time of a report."""

    def __init__(self, process: int) -> None:
        self._process = process
        self._mappings: SortedDict[int, tuple[int, str, int]] = SortedDict()
        """The end, the file and the file's load address, by start."""

    def _find(self, address: int) -> tuple[str, int] | None:
        start = next(self._mappings.irange(None, address, reverse=True), None)
        end, path, base = (0, "", 0) if start is None else self._mappings[start]
        return (path, address - base) if address < end else None

    def note(self, stack: bytes) -> None:
        if not all(map(self._find, words_of(stack))):
            with suppress(OSError):
                self._read_mappings()

    def _read_mappings(self) -> None:
        bases: dict[str, int] = {}
        for line in Path(f"/proc/{self._process}/maps").read_text(errors="replace").splitlines():
            span, access, _, _, _, path = [*line.split(maxsplit=5), ""][:6]
            start, end = (int(number, 16) for number in span.split("-"))
            base = bases.setdefault(path, start)
            if "x" in access:
                self._mappings[start] = end, path, 0 if _is_fixed(path) else base

    def __call__(self, stack: bytes) -> tuple[str, ...]:
        """The frames below the layer's own, innermost first. A return address is that of the byte after the call."""
        places = [self._find(address - 1) for address in words_of(stack)]
        layer = places[0] and places[0][0]
        frames = [place for place in places if place and place[0] != layer and os.path.isfile(place[0])]
        return tuple(line for place in frames for line in _described(*place))


@cache
def _is_fixed(path: str) -> bool:
    with suppress(OSError, struct.error), open(path, "rb") as file:
        return bool(struct.unpack("=16xH", file.read(18))[0] == _ET_EXEC)
    return False
