"""From the text after -p to a pass: a stock pass, a plug-in, or a function in a file."""

import argparse
import hashlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from importlib.metadata import EntryPoint, entry_points
from types import ModuleType
from typing import Any

import attrs

from spvmod.cli.options.pass_options import options_of, parse_options
from spvmod.errors import EditError, SpvmodError, UsageError
from spvmod.files import read_file
from spvmod.module import Module
from spvmod.pipeline import Note, is_pure, run_pass
from spvmod.text import listing

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def add_pass_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-p",
        "--pass",
        dest="passes",
        action="append",
        default=[],
        metavar="PASS",
        help="NAME[:OPTION=VALUE,...] from `spvmod passes`, or FILE.py:FUNCTION[:OPTIONS]; repeat for a pipeline",
    )


@cache
def installed() -> dict[str, EntryPoint]:
    """Stock passes and plug-ins by name. A plug-in cannot take a stock pass's name."""
    found = sorted(entry_points(group="spvmod.passes"), key=lambda item: (item.module != "spvmod.passes", item.name))
    return {item.name: next(other for other in found if other.name == item.name) for item in found}


@contextmanager
def foreign_code(title: str, kind: type[SpvmodError]) -> Iterator[None]:
    """Report a fault in someone's pass at their own line, without a traceback through spvmod."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith((_PACKAGE, "<")) and os.path.basename(frame.filename) != "contextlib.py"
        ]
        stock = getattr(sys.modules.get("spvmod.passes"), "__path__", ())
        frames = [frame for frame in frames if not frame.filename.startswith(tuple(stock))]
        place = f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        if not isinstance(error, SpvmodError):
            raise kind(f"{title} failed{place}: {type(error).__name__}: {error}") from error
        error.args = (f"{title}{place}: {error}",)
        raise


@cache
def _import_file(path: str) -> ModuleType:
    if not os.path.isfile(path):
        raise UsageError(f"there is no file {path}")
    name = f"spvmod_pass_{len(sys.modules)}"
    spec = importlib.util.spec_from_loader(name, SourceFileLoader(name, path))
    assert spec and spec.loader
    sys.modules[spec.name] = script = importlib.util.module_from_spec(spec)
    sys.path.append(os.path.dirname(os.path.abspath(path)))  # so that it can import its neighbours, as a script can
    with foreign_code(f"importing {path}", UsageError):
        spec.loader.exec_module(script)
    return script


def _from_file(path: str, name: str | None) -> Any:
    script = _import_file(os.path.expanduser(path))
    if not callable(getattr(script, name or "", None)):
        own = [key for key, item in vars(script).items() if getattr(item, "__module__", None) == script.__name__]
        wanted = f"has no pass {name!r}" if name else "needs the name of a pass, as in FILE.py:FUNCTION"
        raise UsageError(f"{path} {wanted}; it defines: {listing(own)}")
    return getattr(script, name or "")


def _from_installed(name: str) -> Any:
    """Also by the class's name, so that what works in Python works here."""
    for key, item in installed().items():
        if name.lower().replace("_", "-") in (key.lower(), (item.attr or "").lower()):
            with foreign_code(f"loading the pass {key}", UsageError):
                return item.load()
    raise UsageError(f"there is no pass {name!r}; there are: {listing(installed())}; or give FILE.py:FUNCTION")


def cache_key(spec: str) -> str | None:
    """What identifies the pass in a cache of its results, or None unless it is known to be pure."""
    step = resolve(spec).step
    if not is_pure(step):
        return None
    source = inspect.getsourcefile(step.func if isinstance(step, partial) else type(step))
    return f"{spec} {hashlib.sha256(read_file(source)).hexdigest()}" if source else None


def resolve(spec: str) -> "_Resolved":
    """A new instance each time, so that no state leaks from one module to the next."""
    if in_file := re.fullmatch(r"(?s)([^=]+?\.(?i:py))(?::(\w+)(?::(.*))?)?", spec):
        title, factory, text = f"{in_file[1]}:{in_file[2]}", _from_file(in_file[1], in_file[2]), in_file[3] or ""
    else:
        title, _, text = spec.partition(":")
        factory = _from_installed(title.strip())
    reads_text = hasattr(factory, "from_text")  # for options that are not keywords, such as spirv-opt's flags
    values = {} if reads_text else parse_options(title, text, options_of(factory))
    with foreign_code(f"the pass {title}", UsageError):
        if isinstance(factory, type):
            step: Any = factory.from_text(text) if reads_text else factory(**values)  # type: ignore[attr-defined]
        else:
            step = partial(factory, **values)
    return _Resolved(title, step)


@attrs.frozen(eq=False)
class _Resolved:
    """A pass whose errors name it as the user did."""

    title: str
    step: Callable[[Module], object]

    @property
    def __name__(self) -> str:
        return self.title

    @property
    def is_pure(self) -> bool:
        return is_pure(self.step)

    def __getattr__(self, name: str) -> Any:
        """The pass's host side, if it has one."""
        if name in ("on_command", "on_finish"):
            return getattr(self.step, name)
        raise AttributeError(name)

    def __call__(self, module: Module) -> list[Note]:
        with foreign_code(f"the pass {self.title}", EditError):
            return run_pass(self.step, module)
