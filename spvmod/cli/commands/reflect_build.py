"""The modes of `spvmod reflect` that a build uses: pipeline layouts, stage checks, headers and fingerprints."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import attrs

from spvmod.cli import batch
from spvmod.cli.options.reflect_inputs import check_any_matched, reflection_if_matched, terminal_width
from spvmod.cli.output.console import complain, say
from spvmod.errors import SpvmodError, UsageError
from spvmod.reflection import Reflection, c_header, check_stages, interface_changes, interface_fingerprint
from spvmod.reflection.compare.pipelines import pipeline_layout
from spvmod.reflection.headers.header import header_prefix
from spvmod.reflection.headers.identifiers import Scope

Sources = Sequence[batch.Source]


def _together(arguments: argparse.Namespace, sources: Sources) -> list[tuple[batch.Source, Reflection]] | None:
    """The reflections, made in this process since they are to be compared. None if any failed, which has been shown."""
    found, has_failed = [], False
    for entry in dict.fromkeys(arguments.entries) or [None]:
        count = 0
        for source in sources:
            chosen = attrs.evolve(source, options=source.options._replace(entry_point=entry))
            for _, result in batch.each(partial(reflection_if_matched, arguments), [chosen]):
                count += result is not None
                has_failed |= isinstance(result, SpvmodError)
                found += [(source, result)] if isinstance(result, Reflection) else []
        check_any_matched(count, entry, arguments.stage)
    return None if has_failed else found


def _pipeline_layout(arguments: argparse.Namespace, sources: Sources) -> int:
    if (found := _together(arguments, sources)) is None:
        return 1
    layout = pipeline_layout(*(reflection for _, reflection in found))
    for warning in layout.warnings:
        complain(f"spvmod: warning: {warning}")
    if arguments.json:
        print(json.dumps(layout.to_dict(), indent=2))
    else:
        from spvmod.cli.output.reflect_tables import pipeline_parts, rendered

        print(rendered(pipeline_parts(layout), terminal_width()))
    return 0


def _check_stages(arguments: argparse.Namespace, sources: Sources) -> int:
    if (found := _together(arguments, sources)) is None:
        return 1
    for source, reflection in found:
        if not reflection.entry_points:
            raise SpvmodError(f"{source.label} has no entry point, so it is no stage of a pipeline")
        for problem in reflection.problems:
            complain(f"{source.label}: note: {problem}")
    files = {id(stage): source.label for source, reflection in found for stage in reflection.entry_points}
    mismatches = check_stages(*(reflection for _, reflection in found))
    errors = sum(item.severity == "error" for item in mismatches)
    if arguments.json:
        records = [
            attrs.asdict(item, recurse=False)
            | {"stages": [{"path": files[id(side)], "name": side.name, "stage": side.stage} for side in item.stages]}
            for item in mismatches
        ]
        print(json.dumps({"mismatches": records}, indent=2))
        return int(errors > 0)
    for item in mismatches:
        say(f"{', '.join(dict.fromkeys(files[id(side)] for side in item.stages))}: {item}")
    if errors:
        say(f"the stages do not fit: {errors} error{'s' * (errors > 1)}")
    else:
        say(f"{len(files)} stages fit together" if len(files) > 1 else "there is one stage, so nothing was compared")
    return int(errors > 0)


def _each_text(
    job: Callable[[batch.Source], str | None], arguments: argparse.Namespace, sources: Sources, failures: list[str]
) -> Iterator[tuple[batch.Source, str]]:
    """The results of a job that is done for each module by itself. The paths that it failed for go into `failures`."""
    count = 0
    for source, result in batch.each(job, sources):
        count += result is not None
        if isinstance(result, SpvmodError):
            failures.append(source.path)
        elif result is not None:
            yield source, result
    check_any_matched(count, arguments.entry, arguments.stage)


def _header_of(arguments: argparse.Namespace, prefixes: dict[str, str], source: batch.Source) -> str | None:
    reflection = reflection_if_matched(arguments, source)
    return c_header(reflection, prefixes[source.path]) if reflection else None


def _headers(arguments: argparse.Namespace, sources: Sources) -> int:
    """One after another, each with a prefix of its own, so that they can be compiled as one file."""
    prefixes, taken = {}, Scope()
    for source in sources:
        name = source.relative.removesuffix(".spv").removesuffix(".spvasm")
        if arguments.prefix is not None:
            name = arguments.prefix if batch.is_single(arguments.paths) else f"{arguments.prefix}_{name}"
        prefix = header_prefix(name)
        # Macros are in upper case, so two prefixes have to differ in more than case.
        prefixes[source.path] = prefix + taken.claim(prefix.upper())[len(prefix) :]
    failures: list[str] = []
    for _, text in _each_text(partial(_header_of, arguments, prefixes), arguments, sources, failures):
        print(text, end="")
    return int(bool(failures))


def _fingerprint_of(arguments: argparse.Namespace, source: batch.Source) -> str | None:
    reflection = reflection_if_matched(arguments, source)
    return interface_fingerprint(reflection, names=not arguments.ignore_names) if reflection else None


def _fingerprints(arguments: argparse.Namespace, sources: Sources) -> int:
    failures: list[str] = []
    results = _each_text(partial(_fingerprint_of, arguments), arguments, sources, failures)
    if arguments.json:
        print(json.dumps({source.path: text for source, text in results}, indent=2))
    else:
        for source, text in results:
            say(f"{text}  {source.path}")
    return int(bool(failures))


def _diff(arguments: argparse.Namespace, sources: Sources) -> int:
    if len(arguments.paths) != 2 or not all(batch.is_single([path]) for path in arguments.paths):
        raise UsageError("--diff takes two modules: the old one, then the new one")
    # Each is taken as if it were the only path, so that one without the selected entry point is an error.
    sides = [_together(argparse.Namespace(**vars(arguments) | {"paths": [item.path]}), [item]) for item in sources]
    reflections = [side[0][1] for side in sides if side]
    if len(reflections) < len(sides):
        return 1
    changes = interface_changes(reflections[0], reflections[-1], names=not arguments.ignore_names)
    if arguments.json:
        print(json.dumps({"changes": changes}, indent=2))
    else:
        say("\n".join(changes) or "the interfaces are the same")
    return int(bool(changes))


MODES: dict[str, Callable[[argparse.Namespace, Sources], int]] = {
    "--pipeline-layout": _pipeline_layout,
    "--check-stages": _check_stages,
    "--header": _headers,
    "--fingerprint": _fingerprints,
    "--diff": _diff,
}
