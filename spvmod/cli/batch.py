"""Turning PATH arguments into files, and working through them on all cores without one failure stopping the rest."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

import attrs

from spvmod.cli.options.source_options import source_options
from spvmod.cli.output.console import complain
from spvmod.errors import FileError, MissingToolError, SpvmodError, UsageError, ValidationError
from spvmod.files import read_file
from spvmod.module import Module, load_data
from spvmod.toolchain.sources import SourceOptions, is_module_name

T = TypeVar("T")


@attrs.frozen
class Source:
    path: str
    relative: str  # below the folder that it was found in, or else its base name
    options: SourceOptions = attrs.field(default=SourceOptions(), hash=False)  # for a file that has to be compiled

    @property
    def label(self) -> str:
        return "standard input" if self.path == "-" else self.path

    def load(self) -> Module:
        if self.path == "-":
            return load_data(read_file(0), None, self.options)
        return load_data(read_file(self.path), self.path, self.options)


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a module, a source file, a folder of .spv, or -")


def sources_of(arguments: argparse.Namespace) -> list[Source]:
    """The files that a command's paths name, each with the options that it is compiled by if it is source."""
    options, sources = source_options(arguments), find_sources(arguments.paths)
    if options.defines and all(is_module_name(source.path) for source in sources):
        raise UsageError("-D is for GLSL, HLSL or Slang source, and every input is SPIR-V already")
    for_modules = options._replace(defines=None)  # modules may be mixed with the sources that the macros are for
    return [attrs.evolve(item, options=for_modules if is_module_name(item.path) else options) for item in sources]


def find_sources(paths: Sequence[str]) -> list[Source]:
    sources = []
    for path in dict.fromkeys(paths):
        if path == "-" or not os.path.isdir(path):
            sources.append(Source(path, "stdin.spv" if path == "-" else os.path.basename(path)))
            continue
        found = sorted(
            os.path.join(folder, name)
            for folder, _, names in os.walk(path, onerror=_unreadable)
            for name in names
            if name.lower().endswith(".spv") and not name.startswith("._")  # macOS leaves a ._ file beside each
        )
        if not found:
            raise FileError(f"there is no .spv file in {path}")
        sources += [Source(file, os.path.relpath(file, path)) for file in found]
    return sources


def _unreadable(error: OSError) -> None:
    raise FileError(f"cannot read {error.filename}: {error.strerror}")


def is_single(paths: Sequence[str]) -> bool:
    """Whether the user named one module, rather than several or a folder that may happen to hold one."""
    return len(paths) == 1 and (paths[0] == "-" or not os.path.isdir(paths[0]))


def _attempt(job: Callable[[Source], T], source: Source) -> T | SpvmodError:
    try:
        return job(source)
    except SpvmodError as error:
        if isinstance(error, ValidationError) and error.input_invalid and source.path.lower().endswith(".spvasm"):
            error.args = (f"{error}\nAssembly is SPIR-V 1.6 unless it has a comment such as `; Version: 1.3`.",)
        return error.with_traceback(None)


def each(job: Callable[[Source], T], sources: Sequence[Source]) -> Iterator[tuple[Source, T | SpvmodError]]:
    """Each source, in order, with the result of `job` or with its error, which has been printed already.

    The work is spread over processes, so `job` has to be something that can be pickled.
    """
    attempt = partial(_attempt, job)
    if len(sources) > 1 and all(source.path != "-" for source in sources):
        from spvmod.cli.workers import in_parallel

        results = in_parallel(attempt, sources)
    else:
        results = (attempt(source) for source in sources)
    with closing(results):
        for source, result in zip(sources, results, strict=True):
            if isinstance(result, MissingToolError):  # it would be the same for every file
                raise result
            if isinstance(result, UsageError) and len(sources) == 1:
                raise result
            if isinstance(result, SpvmodError):
                sys.stdout.flush()
                complain(
                    f"spvmod: error: {result}" if isinstance(result, FileError) else f"{source.label}: error: {result}"
                )
            yield source, result
