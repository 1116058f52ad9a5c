"""Turning PATH arguments into files, and working through them on all cores without one failure stopping the rest."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

import attrs

from spvmod.cli import depfile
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
    for path in dict.fromkeys(match for given in paths for match in _expanded(given)):
        if path == "-" or not os.path.isdir(path):
            sources.append(Source(path, "stdin.spv" if path == "-" else os.path.basename(path)))
            continue
        if not (found := sorted(_modules_below(path))):
            raise FileError(f"there is no .spv file in {path}")
        sources += [Source(file, os.path.relpath(file, path)) for file in found]
    return sources


def _modules_below(root: str) -> Iterator[str]:
    """A link to a folder is followed, unless that is searched anyway or would lead round in a circle."""
    searched = [os.path.join(os.path.realpath(root), "")]
    for folder, children, names in os.walk(root, onerror=_unreadable, followlinks=True):
        for child in sorted(name for name in children if os.path.islink(os.path.join(folder, name))):
            real = os.path.join(os.path.realpath(os.path.join(folder, child)), "")
            if any(real.startswith(other) or other.startswith(real) for other in searched):
                children.remove(child)
            else:
                searched.append(real)
        children.sort()
        for name in names:
            if name.lower().endswith(".spv") and not name.startswith("._"):  # macOS leaves a ._ file beside each
                yield os.path.join(folder, name)


def _is_pattern(path: str) -> bool:
    return ("*" in path or "?" in path) and not os.path.lexists(path)


def _expanded(path: str) -> list[str]:
    """The shells of Windows leave `*.spv` to the program."""
    if not _is_pattern(path):
        return [path]
    import glob

    if not (matches := sorted(glob.glob(path.replace("[", "[[]")))):
        raise FileError(f"no file matches {path}")
    return matches


def _unreadable(error: OSError) -> None:
    raise FileError(f"cannot read {error.filename}: {error.strerror}")


def is_single(paths: Sequence[str]) -> bool:
    """Whether the user named one module, rather than several, or a folder or pattern that may hold one."""
    return len(paths) == 1 and (paths[0] == "-" or not (os.path.isdir(paths[0]) or _is_pattern(paths[0])))


def _attempt(job: Callable[[Source], T], lists_files: bool, source: Source) -> tuple[T | SpvmodError, set[str]]:
    """The result or the error, and the files that were read for it, which a worker has to hand back."""
    with depfile.files_read(lists_files) as read:
        try:
            return job(source), read
        except SpvmodError as error:
            if isinstance(error, ValidationError) and error.input_invalid and source.path.lower().endswith(".spvasm"):
                error.args = (f"{error}\nAssembly is SPIR-V 1.6 unless it has a comment such as `; Version: 1.3`.",)
            return error.with_traceback(None), read


def each(
    job: Callable[[Source], T], sources: Sequence[Source], *, is_local: bool = False
) -> Iterator[tuple[Source, T | SpvmodError]]:
    """Each source, in order, with the result of `job` or with its error, which has been printed already.

    Unless it `is_local`, the work is spread over processes, so `job` and its result have to be fit to pickle.
    """
    attempt = partial(_attempt, job, depfile.is_listening())
    if len(sources) > 1 and not is_local and all(source.path != "-" for source in sources):
        from spvmod.cli.workers import in_parallel

        results = in_parallel(attempt, sources)
    else:
        results = (attempt(source) for source in sources)
    with closing(results):
        for source, (result, read) in zip(sources, results, strict=True):
            depfile.add_files_read(read)
            if isinstance(result, MissingToolError):  # it would be the same for every file
                raise result
            if isinstance(result, UsageError) and len(sources) == 1:
                raise result
            if isinstance(result, SpvmodError):
                show_failure(source, result)
            yield source, result


def show_failure(source: Source, error: SpvmodError) -> None:
    sys.stdout.flush()
    complain(f"{'spvmod' if isinstance(error, FileError) else source.label}: error: {error}")  # it names its own file
