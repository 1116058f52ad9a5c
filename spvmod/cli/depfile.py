"""`--depfile`: the files that a command read, as a rule that Make, Ninja and CMake understand.

A pass may read anything, in any way, so the files are learned from Python's audit events. The toolchain adds an event
for what a compiler included.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from spvmod.cli.options.output_options import OutputFile
from spvmod.errors import FileError, UsageError
from spvmod.files import is_stream, write_file

_listeners: list[set[str]] = []


def add_depfile_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("dependencies").add_argument
    add("--depfile", type=OutputFile, metavar="FILE", help="write a rule for Make with every file that was read")
    add("--depfile-target", metavar="NAME", help="the target of that rule (default: the output)")


def require_target(arguments: argparse.Namespace, output: str | None) -> None:
    if arguments.depfile_target and not arguments.depfile:
        raise UsageError("--depfile-target needs --depfile")
    if arguments.depfile and not arguments.depfile_target and (output in (None, "-") or is_stream(output or "")):
        raise UsageError("--depfile needs a file for -o, or --depfile-target")


@contextmanager
def files_read(is_wanted: bool) -> Iterator[set[str]]:
    """Collects the paths that this process reads meanwhile."""
    found: set[str] = set()
    if is_wanted:
        _install_hook()
        _listeners.append(found)
    try:
        yield found
    finally:
        if is_wanted:
            _listeners.pop()


def is_listening() -> bool:
    return bool(_listeners)


def add_files_read(paths: Iterable[str]) -> None:
    for found in _listeners[-1:]:
        found.update(paths)


@cache
def _install_hook() -> None:
    def hook(event: str, values: tuple[Any, ...]) -> None:
        is_read = event == "open" and not values[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_read or event == "spvmod.include") and not isinstance(values[0], int):
            add_files_read([os.path.abspath(os.fsdecode(values[0]))])

    sys.addaudithook(hook)


def write_depfile(
    arguments: argparse.Namespace, read: Iterable[str], targets: Sequence[str], others: Iterable[str] = ()
) -> None:
    """`targets` and `others` are what the command wrote, which it also read, to see whether they had changed."""
    if not arguments.depfile:
        return
    written = {os.path.abspath(path) for path in (*targets, *others)}
    targets = [arguments.depfile_target] if arguments.depfile_target else list(targets)
    sources = {re.sub(r"__pycache__[/\\]([^./\\]+)[^/\\]*\.pyc$", r"\1.py", path) for path in read} - written
    paths = [Path(path) for path in sorted(sources) if os.path.isfile(path) and not _is_installed(Path(path))]
    # A build tool that names the target by a relative path names the files that it generates so, too.
    if not os.path.isabs(targets[0]):
        paths = [path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path for path in paths]
    head, inputs = " ".join(map(_escaped, targets)), [_escaped(str(path)) for path in paths]
    # The empty rules keep Make from stopping at a file that has since been deleted.
    lines = [" \\\n  ".join([f"{head}:", *inputs]), *(f"{path}:" for path in inputs)]
    write_file(arguments.depfile, os.fsencode("\n".join(lines) + "\n"))


def _is_installed(path: Path) -> bool:
    """Whether it belongs to Python, a package or the kernel. Those change without regard to a build."""
    packages = [sys.modules.get(name) for name in ("spvmod", "spvmod.passes")]
    folders = [os.path.dirname(os.__file__), "/proc", "/sys", *(item.__path__[0] for item in packages if item)]
    has_mark = any(part.endswith(("site-packages", "dist-packages", ".egg-info")) for part in path.parts)
    return has_mark or any(map(path.is_relative_to, folders))


def _escaped(path: str) -> str:
    if "\n" in path:
        raise FileError(f"a depfile cannot name {path!r}, since that has a line break")
    return re.sub("[ #]", r"\\\g<0>", path.replace(os.sep, "/")).replace("$", "$$")
