"""Run passes over modules and write validated binaries. A file is replaced whole or not at all."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, redirect_stdout
from functools import partial

import attrs

from spvmod.cli import batch, depfile
from spvmod.cli.commands.validate import add_validation_options, validation_options
from spvmod.cli.destination import Destination, is_text
from spvmod.cli.failures import with_source_line, write_sarif
from spvmod.cli.options.output_options import add_sarif_option
from spvmod.cli.options.pass_specs import add_pass_option, resolve
from spvmod.cli.options.source_options import add_source_options
from spvmod.cli.output.console import complain, say
from spvmod.errors import EditError, FileError, SpvmodError, ToolError, ValidationError
from spvmod.files import refuse_replacing
from spvmod.gpu.prepare import prepare
from spvmod.instrument.format.manifest import Manifest, checksum, manifest_path
from spvmod.instrument.placement.record_set import PartSet
from spvmod.instrument.placement.relocatable import Part
from spvmod.instrument.placement.separate_buffers import keep_apart
from spvmod.module import Module, companion_of, load
from spvmod.pipeline import Note, name_of
from spvmod.target import Target
from spvmod.validation import ValidationOptions

Failures = dict[batch.Source, SpvmodError]


@attrs.frozen
class _Plan:
    passes: list[str]
    optimizers: list[str]
    """The spirv-opt steps at the end. They wait until any probes are placed, since they would fold what places them."""
    options: ValidationOptions | None
    destination: Destination
    shares_records: bool
    by_address: bool
    allows_incomplete: bool


@attrs.frozen
class _Outcome:
    notes: list[str]
    unwritten: Part | None
    """An instrumented module waits for the others, since where its records go depends on theirs."""


def configure(parser: argparse.ArgumentParser) -> None:
    batch.add_paths(parser)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="a file or -; a folder for several inputs")
    add_pass_option(parser)
    parser.add_argument("--no-validate", action="store_true", help="write the result without asking spirv-val")
    parser.add_argument("--allow-incomplete", action="store_true", help="write a module that lacks one of its checks")
    add_sarif_option(parser, "the failures")
    add_validation_options(parser)
    sharing = parser.add_argument_group(
        "one record buffer and manifest for all the modules"
    ).add_mutually_exclusive_group()
    sharing.add_argument("--share-records", action="store_true", help="reached through a descriptor")
    sharing.add_argument("--records-address", type=_address, metavar="ADDRESS", help="reached at this device address")
    sharing.add_argument(
        "--records-spec-id",
        type=int,
        metavar="ID",
        help="reached at the address whose low and high word are this specialization constant and the next",
    )
    depfile.add_depfile_options(parser)
    add_source_options(parser)


def _address(text: str) -> int:
    return int(text, 0)


def _prints_kept_from(destination: Destination) -> AbstractContextManager[object]:
    """What a pass prints must not end up in a binary that goes to standard output."""
    return redirect_stdout(sys.stderr if destination.path == "-" else sys.stdout)


def _apply(plan: _Plan, module: Module, specs: Sequence[str]) -> list[Note]:
    before = module.to_bytes()
    try:
        with _prints_kept_from(plan.destination):
            return prepare(module, map(resolve, specs), Target(), validation=plan.options)
    except ValidationError as error:
        located = with_source_line(error, load(before) if error.input_invalid else module)
        if error.input_invalid:
            located.args = (f"{located}\nTo rewrite it all the same, add --no-validate.",)
        raise located from None


def _rewrite(plan: _Plan, source: batch.Source) -> _Outcome:
    module, target = source.load(), plan.destination.target(source)
    if is_text(source):
        refuse_replacing([source.path], target, "the binary")
    notes = _apply(plan, module, plan.passes)
    if (missing := [str(note) for note in notes if note.is_incomplete]) and not plan.allows_incomplete:
        raise EditError("\n".join([*missing, "To write the module all the same, add --allow-incomplete."]))
    unwritten = Part.of(module, by_address=plan.by_address) if plan.shares_records or companion_of(module) else None
    if plan.by_address and plan.options:
        module.validate(plan.options)
    if unwritten is None:
        notes += _apply(plan, module, plan.optimizers) if plan.optimizers else []
        plan.destination.write({target: module.to_bytes()}, {})
    return _Outcome(list(map(str, notes)), unwritten)


def _write_instrumented(plan: _Plan, binaries: dict[str, bytes], path: str, manifest: Manifest) -> None:
    if plan.optimizers:
        checksums = {}
        for target, code in binaries.items():
            before = checksum(module := load(code))
            for note in _apply(plan, module, plan.optimizers):
                complain(f"{target}: note: {note}")
            binaries[target], checksums[before] = module.to_bytes(), checksum(module)
        members = tuple(attrs.evolve(item, crc32=checksums.get(item.crc32, item.crc32)) for item in manifest.members)
        manifest = attrs.evolve(manifest, members=members)
    plan.destination.write(binaries, {path: manifest})


def _write_apart(plan: _Plan, modules: dict[batch.Source, Part], failures: Failures) -> None:
    """Each with a manifest of its own."""
    for source, (code, manifest) in zip(modules, keep_apart(list(modules.values())), strict=True):
        target = plan.destination.target(source)
        try:
            _write_instrumented(plan, {target: code}, manifest_path(target), manifest)
        except (FileError, ToolError, ValidationError) as error:
            batch.show_failure(source, error)
            failures[source] = error


def _write_set(plan: _Plan, records: PartSet, parts: dict[batch.Source, Part]) -> None:
    records.keep_clear_of(slot for part in parts.values() for slot in part.needs.taken)
    binaries = {plan.destination.target(item): records.place(part, item.relative) for item, part in parts.items()}
    _write_instrumented(plan, binaries, plan.destination.manifest_of_set(), records.manifest())


def _rewrite_all(arguments: argparse.Namespace, destination: Destination, sources: Sequence[batch.Source]) -> Failures:
    with _prints_kept_from(destination):
        steps = [resolve(spec).step for spec in arguments.passes]  # a wrong one fails here, before any work
    split = max((at + 1 for at, step in enumerate(steps) if name_of(step) != "SpirvOpt"), default=len(steps))
    address, spec_id = arguments.records_address, arguments.records_spec_id
    by_address = address is not None or spec_id is not None
    records = PartSet(address=address, address_spec_id=spec_id) if by_address or arguments.share_records else None
    plan = _Plan(
        passes=arguments.passes[:split],
        optimizers=arguments.passes[split:],
        options=None if arguments.no_validate else validation_options(arguments),
        destination=destination,
        shares_records=records is not None,
        by_address=by_address,
        allows_incomplete=arguments.allow_incomplete,
    )
    failures: Failures = {}
    unwritten: dict[batch.Source, Part] = {}
    for source, result in batch.each(partial(_rewrite, plan), sources):
        if isinstance(result, SpvmodError):
            failures[source] = result
            continue
        for note in result.notes:
            complain(f"{source.label}: note: {note}")
        if result.unwritten is not None:
            unwritten[source] = result.unwritten
    if records is None:
        _write_apart(plan, unwritten, failures)
    elif not failures:  # half a set would leave the folder with modules of two builds under one manifest
        _write_set(plan, records, unwritten)
    write_sarif(arguments.sarif, failures)
    if records is not None and failures:
        raise FileError(
            f"nothing was written, since {len(failures)} of the {len(sources)} modules that share records failed"
        )
    return failures


def run(arguments: argparse.Namespace) -> int:
    is_single = batch.is_single(arguments.paths)
    destination = Destination.of(arguments.output, is_single)
    depfile.require_target(arguments, destination.path)
    sources = destination.named(batch.sources_of(arguments))
    with depfile.files_read(bool(arguments.depfile)) as read:
        failures = _rewrite_all(arguments, destination, sources)
    if not is_single:
        verb = "passed" if destination.path == os.devnull else "written"
        say(f"{len(sources) - len(failures)} {verb}, {len(failures)} failed")
    if not failures:
        targets = list(map(destination.target, sources))
        others = [*map(manifest_path, targets), destination.manifest_of_set(), arguments.sarif]
        depfile.write_depfile(arguments, read, targets, filter(None, others))
    return int(bool(failures))
