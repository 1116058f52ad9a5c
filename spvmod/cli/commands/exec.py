"""Run a Vulkan program, unmodified, with passes applied to every shader that it creates.

The program keeps its standard input and output, and the report goes to standard error. The status is the program's
where that is not 0, and otherwise 1 if an error was found or no Vulkan device was seen.
"""

import argparse
import json
import os
import re
import sys
from contextlib import redirect_stdout
from functools import partial

from spvmod.cli.options.pass_specs import add_pass_option, resolve
from spvmod.cli.output.exec_report import Progress, show_outcome
from spvmod.errors import FileError
from spvmod.files import make_folder, write_file
from spvmod.layer.building import require_supported_system
from spvmod.layer.outcome import Outcome
from spvmod.layer.rewriting import Plan
from spvmod.layer.running import Options, run_program, signals_held
from spvmod.layer.shaders import HASH_DIGITS, HashChoice
from spvmod.layer.suppressions import read_suppressions, suppression_for
from spvmod.reflection.model.vocabulary import STAGE_FLAGS

_DEFAULTS = Options()


def _hash(text: str) -> str:
    if not re.fullmatch(rf"[0-9a-f]{{1,{HASH_DIGITS}}}", text.lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a module's hash from a report, or the beginning of one")
    return text.lower()


def _mebibytes(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= 1024):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of MiB from 1 to 1024")
    return int(text) << 20


def _file(name: str) -> str:
    if name == "-":
        raise argparse.ArgumentTypeError("give a file, since standard output is the program's")
    return name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-p PASS]... [OPTION]... -- PROGRAM [ARGUMENT]..."
    parser.add_argument("command", nargs="+", metavar="PROGRAM", help="the program and its arguments")
    add_pass_option(parser)
    parser.epilog = "Without -p, the pass is check-bounds."
    add = parser.add_argument_group("choosing modules (each option may be repeated)").add_argument
    add("--module", type=_hash, action="append", default=[], metavar="HASH", help="only those whose hash begins so")
    add("--skip", type=_hash, action="append", default=[], metavar="HASH", help="not those whose hash begins so")
    add("--stage", choices=STAGE_FLAGS, action="append", default=[], metavar="STAGE", help="only those with this stage")
    add("--entry", action="append", default=[], metavar="NAME", help="only those with this entry point")
    add = parser.add_argument_group("results").add_argument
    add("--json", type=_file, metavar="FILE", help="also write the report as one JSON object")
    add("--lcov", type=_file, metavar="FILE", help="write the line counts of `-p coverage` as an LCOV tracefile")
    add("--dump", metavar="FOLDER", help="write each module as HASH.before.spv and HASH.after.spv")
    add("--suppressions", action="append", default=[], metavar="FILE", help="ignore the findings that it lists")
    add("--write-suppressions", type=_file, metavar="FILE", help="list this run's findings, for --suppressions")
    add("--strict", action="store_true", help="also exit with 1 if a chosen module ran unchecked, or none was checked")
    add = parser.add_argument_group("running").add_argument
    add("--lavapipe", action="store_true", help="give the program only the driver that `spvmod setup` installed")
    add("--no-cache", action="store_true", help="run the passes even on modules that an earlier run rewrote")
    add("--no-validate", action="store_true", help="give the driver what the passes made without asking spirv-val")
    add("--records-size", type=_mebibytes, metavar="MIB", default=_DEFAULTS.records_size,
        help=f"the memory for each device's records (default: {_DEFAULTS.records_size >> 20})")  # fmt: skip
    add("--copy-records", action="store_true", help="for a driver that fails when it shares memory with spvmod")


def _require_writable(path: str) -> None:
    """So that a long run does not end with nowhere to put its results."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path) or not os.access(path if os.path.exists(path) else folder, os.W_OK):
        problem = "it is a folder" if os.path.isdir(path) else "no permission" if os.path.isdir(folder) else None
        raise FileError(f"cannot write {path}: {problem or 'its folder does not exist'}")


def _write_results(outcome: Outcome, arguments: argparse.Namespace) -> None:
    if arguments.json:
        write_file(arguments.json, json.dumps(outcome.to_dict(), indent=2).encode() + b"\n")
    if arguments.lcov:
        write_file(arguments.lcov, outcome.report().to_lcov().encode())
    if arguments.write_suppressions:
        lines = dict.fromkeys(suppression_for(*found) for found in (*outcome.suppressed, *outcome.findings))
        write_file(arguments.write_suppressions, "".join(f"{line}\n" for line in lines).encode())


def _status(outcome: Outcome, is_strict: bool) -> int:
    if outcome.status:
        return outcome.status if outcome.status > 0 else 128 - outcome.status  # a signal, as a shell reports it
    has_errors = any(found.finding.severity == "error" for found in outcome.findings)
    is_incomplete = bool(outcome.unchanged) or outcome.has_gaps or not outcome.checked
    return int(has_errors or not outcome.devices or (is_strict and is_incomplete))


def run(arguments: argparse.Namespace) -> int:
    require_supported_system()
    passes = tuple(arguments.passes or ["check-bounds"])
    with redirect_stdout(sys.stderr), signals_held():  # importing a pass can start threads, as NumPy does
        for spec in passes:
            resolve(spec)  # a wrong one fails here, before the program starts
    suppressions = [item for path in arguments.suppressions for item in read_suppressions(path)]
    if arguments.dump is not None:
        make_folder(arguments.dump)
    for path in filter(None, (arguments.json, arguments.lcov, arguments.write_suppressions)):
        _require_writable(path)
    plan = Plan(
        partial(resolve, has_shadows=False),
        passes,
        tuple(arguments.stage),
        tuple(arguments.entry),
        not arguments.no_validate,
    )
    options = Options(
        choice=HashChoice(tuple(arguments.module), tuple(arguments.skip)),
        dump_folder=arguments.dump,
        uses_cache=not arguments.no_cache,
        records_size=arguments.records_size,
        copies_records=arguments.copy_records,
        uses_lavapipe=arguments.lavapipe,
    )
    outcome = run_program(arguments.command, plan, options, Progress(suppressions))
    outcome.suppress(suppressions)
    show_outcome(outcome, passes, shows_coverage=not arguments.lcov, uses_lavapipe=arguments.lavapipe)
    _write_results(outcome, arguments)
    return _status(outcome, arguments.strict)
