"""The inputs that failed, with the source lines to blame, for the terminal and for SARIF."""

import re
from collections.abc import Iterator, Mapping, Sequence

from spvmod.analysis.source_lines import SourceLocation
from spvmod.cli.batch import Source
from spvmod.cli.output.sarif import Diagnostic, Place, sarif_log
from spvmod.errors import SpvmodError, ToolError, ValidationError
from spvmod.files import write_file
from spvmod.module import Module
from spvmod.reflection.extract.declarations import line_of


class _LocatedError(ValidationError):
    location: SourceLocation


def with_source_line(error: ValidationError, module: Module) -> ValidationError:
    """The error with the line that its instruction came from, if that is known. `module` is what spirv-val judged."""
    counted = re.search(r"error: line (\d+):", error.diagnostic)  # it counts instructions, from 1
    instructions = list(module.instructions())
    if not counted or not 0 < int(counted[1]) <= len(instructions):
        return error
    try:
        location = line_of(instructions[int(counted[1]) - 1])
    except SpvmodError:  # the debug information of an invalid module may be invalid too
        return error
    if location is None:
        return error
    located = _LocatedError(f"{error}\n{quoted(location)}")
    vars(located).update(vars(error), location=location)
    return located


def quoted(location: SourceLocation) -> str:
    return f"  {location}" + (f" | {location.text.strip()}" if location.text else "")


def place_at(location: SourceLocation | None, source: Source, remark: str = "") -> Place:
    """Without a line, the place is the input as a whole."""
    if location is None:
        return Place(None if source.path == "-" else source.path, remark=remark)
    return Place(location.file, location.line, location.column, location.text, remark=remark)


def write_sarif(path: str | None, failures: Mapping[Source, SpvmodError], others: Sequence[Diagnostic] = ()) -> None:
    if path:
        write_file(path, sarif_log([*_diagnostics_of(failures), *others]))


def _diagnostics_of(failures: Mapping[Source, SpvmodError]) -> Iterator[Diagnostic]:
    for source, error in failures.items():
        rule, place = "bad-input", place_at(getattr(error, "location", None), source)
        if isinstance(error, ValidationError):
            rule = found[0] if (found := re.search(r"VUID-[\w-]+", error.diagnostic)) else "invalid-module"
        # glslang, DXC and Slang each name the place of their first error in one of these ways.
        elif isinstance(error, ToolError) and (found := re.search(r"(?m)^(?:ERROR: | *--> )?(.+?):(\d+):", str(error))):
            rule, place = "compile-error", Place(found[1], int(found[2]))
        yield Diagnostic(rule, "error", f"{source.label}: {error}", [place])
