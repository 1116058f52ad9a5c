"""The modes of `spvmod reflect` that a build uses. Each prints its result, and returns whether it found a fault."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from spvmod.cli import batch
from spvmod.cli.failures import place_at, quoted, write_sarif
from spvmod.cli.output.console import complain, say
from spvmod.cli.output.sarif import Diagnostic
from spvmod.cli.reflecting import Inputs, terminal_width
from spvmod.errors import SpvmodError, UsageError
from spvmod.reflection import (
    Mismatch,
    Reflection,
    c_header,
    check_stages,
    interface_changes,
    interface_fingerprint,
    pipeline_layout,
)
from spvmod.reflection.headers.header import header_prefix
from spvmod.reflection.headers.identifiers import Scope
from spvmod.reflection.model.mismatches import title


def _pipeline_layout(inputs: Inputs) -> bool:
    reflections = [reflection for _, reflection in inputs.reflections()]
    if inputs.failures:
        return True
    layout = pipeline_layout(*reflections)
    for warning in layout.warnings:
        complain(f"spvmod: warning: {warning}")
    if inputs.arguments.json:
        print(json.dumps(layout.to_dict(), indent=2))
    else:
        from spvmod.cli.output.reflect_tables import pipeline_parts, rendered

        print(rendered(pipeline_parts(layout), terminal_width()))
    return False


def _check_stages(inputs: Inputs) -> bool:
    found, arguments = inputs.reflections(), inputs.arguments
    if inputs.failures:
        write_sarif(arguments.sarif, inputs.failures)
        return True
    for source, reflection in found:
        if not reflection.entry_points:
            raise SpvmodError(f"{source.label} has no entry point, so it is no stage of a pipeline")
        for problem in reflection.problems:
            complain(f"{source.label}: note: {problem}")
    sources = {id(stage): source for source, reflection in found for stage in reflection.entry_points}
    mismatches = check_stages(*(reflection for _, reflection in found))
    errors = sum(item.severity == "error" for item in mismatches)
    if arguments.json:
        print(json.dumps({"mismatches": [_mismatch_json(item, sources) for item in mismatches]}, indent=2))
    else:
        for item in mismatches:
            say(f"{', '.join(dict.fromkeys(sources[id(side)].label for side in item.stages))}: {item}")
            for location in filter(None, item.locations):
                say(quoted(location))
        fitting = (
            f"{len(sources)} stages fit together" if len(sources) > 1 else "there is one stage, so nothing was compared"
        )
        say(f"the stages do not fit: {errors} error{'s' * (errors > 1)}" if errors else fitting)
    write_sarif(arguments.sarif, {}, [_diagnostic(item, sources) for item in mismatches])
    return errors > 0


def _mismatch_json(item: Mismatch, sources: dict[int, batch.Source]) -> dict[str, Any]:
    sides = [
        {"path": sources[id(side)].label, "name": side.name, "stage": side.stage}
        | {"file": location and location.file, "line": location and location.line}
        for side, location in zip(item.stages, item.locations, strict=True)
    ]
    return {"kind": item.kind, "severity": item.severity, "message": item.message, "stages": sides}


def _diagnostic(item: Mismatch, sources: dict[int, batch.Source]) -> Diagnostic:
    """It stands at the last stage, which takes what the others give."""
    sides = zip(item.stages, item.locations, strict=True)
    places = [place_at(location, sources[id(side)], title(side)) for side, location in sides]
    return Diagnostic(f"mismatched-{item.kind}", item.severity, item.message, places[::-1])


def _header_of(prefixes: dict[str, str], source: batch.Source, reflection: Reflection) -> str:
    return c_header(reflection, prefixes[source.path])


def _headers(inputs: Inputs) -> bool:
    """One after another, each with a prefix of its own, so that they can be compiled as one file."""
    arguments, prefixes, taken = inputs.arguments, {}, Scope()
    for source in inputs.sources:
        name = source.relative.removesuffix(".spv").removesuffix(".spvasm")
        if arguments.prefix is not None:
            name = arguments.prefix if batch.is_single(arguments.paths) else f"{arguments.prefix}_{name}"
        prefix = header_prefix(name)
        # Macros are in upper case, so two prefixes have to differ in more than case.
        prefixes[source.path] = prefix + taken.claim(prefix.upper())[len(prefix) :]
    for _, text in inputs.each(partial(_header_of, prefixes)):
        print(text, end="")
    return False


def _fingerprint_of(has_names: bool, source: batch.Source, reflection: Reflection) -> str:
    return interface_fingerprint(reflection, names=has_names)


def _fingerprints(inputs: Inputs) -> bool:
    results = inputs.each(partial(_fingerprint_of, not inputs.arguments.ignore_names))
    if inputs.arguments.json:
        print(json.dumps({source.path: text for source, text in results}, indent=2))
    else:
        for source, text in results:
            say(f"{text}  {source.path}")
    return False


def _diff(inputs: Inputs) -> bool:
    arguments = inputs.arguments
    if len(arguments.paths) != 2 or not all(batch.is_single([path]) for path in arguments.paths):
        raise UsageError("--diff takes two modules: the old one, then the new one")
    sides = [reflection for _, reflection in inputs.reflections()]
    if inputs.failures:
        return True
    changes = interface_changes(sides[0], sides[-1], names=not arguments.ignore_names)
    if arguments.json:
        print(json.dumps({"changes": changes}, indent=2))
    else:
        say("\n".join(changes) or "the interfaces are the same")
    return bool(changes)


MODES: dict[str, Callable[[Inputs], bool]] = {
    "--pipeline-layout": _pipeline_layout,
    "--check-stages": _check_stages,
    "--header": _headers,
    "--fingerprint": _fingerprints,
    "--diff": _diff,
}
