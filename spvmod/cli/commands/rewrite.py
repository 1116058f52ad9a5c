"""Run passes over modules and write validated binaries. A file is replaced whole or not at all."""

import argparse
import os
import re
import sys
from contextlib import AbstractContextManager, redirect_stdout, suppress
from functools import partial
from typing import Any

import attrs

from spvmod import binary
from spvmod.cli import batch
from spvmod.cli.commands.validate import add_validation_options, validation_options
from spvmod.cli.options.pass_specs import add_pass_option, resolve
from spvmod.cli.options.source_options import add_source_options
from spvmod.cli.output.console import complain, say, send
from spvmod.errors import FileError, SpvmodError, UsageError, ValidationError
from spvmod.files import is_stream, make_folder, refuse_replacing, write_files
from spvmod.gpu.prepare import prepare
from spvmod.instrument.format.manifest import Manifest, manifest_path
from spvmod.instrument.placement.record_set import SET_MANIFEST, PartSet
from spvmod.instrument.placement.relocatable import Part
from spvmod.instrument.placement.separate_buffers import keep_apart
from spvmod.module import companion_of
from spvmod.target import Target
from spvmod.validation import ValidationOptions


@attrs.frozen
class _Plan:
    passes: list[str]
    options: ValidationOptions | None
    output: str
    is_folder: bool
    shares_records: bool
    by_address: bool


@attrs.frozen
class _Outcome:
    notes: list[str]
    is_incomplete: bool
    """Whether a pass, or a part of one, was not applied."""
    unwritten: Part | None
    """An instrumented module waits for the others, since where its records go depends on theirs."""


def configure(parser: argparse.ArgumentParser) -> None:
    batch.add_paths(parser)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="a file or -; a folder for several inputs")
    add_pass_option(parser)
    parser.add_argument("--no-validate", action="store_true", help="write the result without asking spirv-val")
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
    add_source_options(parser)


def _address(text: str) -> int:
    return int(text, 0)


def _prints_kept_from(output: str) -> AbstractContextManager[object]:
    """What a pass prints must not end up in a binary that goes to standard output."""
    return redirect_stdout(sys.stderr if output == "-" else sys.stdout)


def _rewrite(plan: _Plan, source: batch.Source) -> _Outcome:
    module = source.load()
    if _is_text(source):
        refuse_replacing([source.path], _target(plan, source), "the binary")
    try:
        with _prints_kept_from(plan.output):
            notes = prepare(module, map(resolve, plan.passes), Target(), validation=plan.options)
    except ValidationError as error:
        if error.input_invalid:
            error.args = (f"{error}\nTo rewrite it all the same, add --no-validate.",)
        raise
    unwritten = Part.of(module, by_address=plan.by_address) if plan.shares_records or companion_of(module) else None
    if plan.by_address and plan.options:
        module.validate(plan.options)
    if unwritten is None:
        _write(plan, _target(plan, source), module.to_bytes())
    return _Outcome(list(map(str, notes)), any(note.is_incomplete for note in notes), unwritten)


def _target(plan: _Plan, source: batch.Source) -> str:
    return os.path.join(plan.output, source.relative) if plan.is_folder else plan.output


def _write(plan: _Plan, target: str, code: bytes, manifest: Manifest | None = None) -> None:
    if target == "-":
        send(code)
    elif plan.output != os.devnull:
        if plan.is_folder:
            make_folder(os.path.dirname(target))
        write_files({target: code} | ({manifest_path(target): manifest.to_json().encode()} if manifest else {}))


def _refuse_stream(target: str) -> None:
    if target != os.devnull and (target == "-" or is_stream(target)):
        raise UsageError("an instrumented module needs its manifest beside it; give -o a file")


def _write_apart(plan: _Plan, modules: dict[batch.Source, Part]) -> int:
    """Each with a manifest of its own. Returns how many could not be written."""
    failed = 0
    for source, (code, manifest) in zip(modules, keep_apart(list(modules.values())), strict=True):
        try:
            _refuse_stream(_target(plan, source))
            _write(plan, _target(plan, source), code, manifest)
        except FileError as error:
            complain(f"spvmod: error: {error}")
            failed += 1
    return failed


def _write_set(plan: _Plan, records: PartSet, parts: dict[batch.Source, Part]) -> None:
    records.keep_clear_of(slot for part in parts.values() for slot in part.needs.taken)
    files = {_target(plan, source): records.place(part, source.relative) for source, part in parts.items()}
    if plan.output == os.devnull:
        return
    for target in files:
        _refuse_stream(target)
        if plan.is_folder:
            make_folder(os.path.dirname(target))
    path = os.path.join(plan.output, SET_MANIFEST) if plan.is_folder else manifest_path(plan.output)
    write_files(files | {path: records.manifest().to_json().encode()})


def _is_text(source: batch.Source) -> bool:
    """Whether it is a file of source or assembly. One that cannot be read is reported when its turn comes."""
    with suppress(OSError):
        if os.path.isfile(source.path):  # a pipe can be read only once
            with open(source.path, "rb") as file:
                return not binary.is_binary(file.read(4))
    return False


def _named_as_binary(source: batch.Source) -> batch.Source:
    """In a folder, the binary of `a.spvasm` is `a.spv`, and that of `a.frag` is `a.frag.spv`."""
    name = re.sub(r"(?i)\.spv(asm)?$", "", source.relative) + ".spv"
    return attrs.evolve(source, relative=name) if _is_text(source) else source


def run(arguments: argparse.Namespace) -> int:
    output: str = arguments.output
    is_single = batch.is_single(arguments.paths)
    if output == "-" and (not is_single or sys.stdout.isatty()):
        raise UsageError("`-o -` writes one binary, to a pipe or a file")
    if not is_single and (os.path.isfile(output) or (output.endswith(".spv") and not os.path.isdir(output))):
        raise UsageError(f"several inputs need a folder for -o, not the file {output}")
    with _prints_kept_from(output):
        for spec in arguments.passes:
            resolve(spec)  # a wrong one fails here, before any work
    address, spec_id = arguments.records_address, arguments.records_spec_id
    by_address = address is not None or spec_id is not None
    records = PartSet(address=address, address_spec_id=spec_id) if by_address or arguments.share_records else None
    is_folder = output != os.devnull and (not is_single or os.path.isdir(output) or output.endswith(("/", os.sep)))
    sources = batch.sources_of(arguments)
    sources = [_named_as_binary(source) for source in sources] if is_folder else sources
    claimed: dict[str, str] = {}
    for source in sources if is_folder else ():
        if claimed.setdefault(source.relative, source.path) != source.path:
            raise UsageError(f"{claimed[source.relative]} and {source.path} would both be written to {source.relative}")
    options = None if arguments.no_validate else validation_options(arguments)
    plan = _Plan(arguments.passes, options, output, is_folder, records is not None, by_address)
    failed, is_incomplete, unwritten = 0, False, dict[batch.Source, Any]()
    for source, result in batch.each(partial(_rewrite, plan), sources):
        if isinstance(result, SpvmodError):
            failed += 1
            continue
        for note in result.notes:
            complain(f"{source.label}: note: {note}")
        if result.is_incomplete:
            complain(f"{source.label}: error: not every pass was applied")
            is_incomplete = True
        if result.unwritten is not None:
            unwritten[source] = result.unwritten
    if records is None:
        failed += _write_apart(plan, unwritten)
    elif failed:  # half a set would leave the folder with modules of two builds under one manifest
        raise FileError(f"nothing was written, since {failed} of the {len(sources)} modules that share records failed")
    else:
        _write_set(plan, records, unwritten)
    if not is_single:
        say(f"{len(sources) - failed} {'passed' if output == os.devnull else 'written'}, {failed} failed")
    return int(failed > 0 or is_incomplete)
