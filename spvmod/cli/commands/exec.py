"""Run a Vulkan program, unmodified, with passes applied to every shader that it creates.

The program keeps its standard input and output, and the report goes to standard error. The status is the program's
where that is not 0, and otherwise 1 if an error was found or the run is incomplete.
"""

import argparse
import json
import re
import sys
from contextlib import redirect_stdout

from spvmod.cli.options.pass_specs import add_pass_option, cache_key, resolve
from spvmod.cli.output.diagnostics import add_verdict_options, verdict_of
from spvmod.cli.output.exec_report import Progress, show_outcome
from spvmod.files import make_folder, require_writable, write_results
from spvmod.layer.building import require_supported_system
from spvmod.layer.outcome import Outcome
from spvmod.layer.rewrite.rewriting import Plan
from spvmod.layer.rewrite.shaders import HASH_DIGITS, HashChoice
from spvmod.layer.running import RECORDS_BYTES, RECORDS_BYTES_WITH_SHADOWS, run_program, signals_held
from spvmod.layer.session import CommandChoice, Options
from spvmod.layer.suppressions import read_suppressions, updated_suppressions
from spvmod.reflection.model.vocabulary import STAGE_FLAGS

_LEAST_MEBIBYTES, _MOST_MEBIBYTES = 8, 2048


def _hash(text: str) -> str:
    if not re.fullmatch(rf"[0-9a-f]{{1,{HASH_DIGITS}}}", text.lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a module's hash from a report, or the beginning of one")
    return text.lower()


def _mebibytes(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= _MOST_MEBIBYTES):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of MiB from 1 to {_MOST_MEBIBYTES}")
    return max(int(text), _LEAST_MEBIBYTES) << 20


def _numbers(text: str) -> range:
    """A report writes large numbers with commas, so those may be copied."""
    found = re.fullmatch(r"([1-9][0-9]*)(-([1-9][0-9]*)?)?", re.sub(r",(?=[0-9]{3}(?![0-9]))", "", text))
    first, last = (int(found[1]), int(found[3] or (sys.maxsize if found[2] else found[1]))) if found else (1, 0)
    if last < first:
        raise argparse.ArgumentTypeError(f"{text!r} is not a command's number, or a range such as 100-200 or 100-")
    return range(first, last + 1)


def _file(name: str) -> str:
    if name == "-":
        raise argparse.ArgumentTypeError("give a file, since standard output is the program's")
    return name


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-p PASS]... [OPTION]... -- PROGRAM [ARGUMENT]..."
    parser.add_argument("program", nargs="+", metavar="PROGRAM", help="the program and its arguments")
    add_pass_option(parser)
    parser.epilog = "Without -p, the pass is check-bounds."
    add = parser.add_argument_group("choosing modules (each option may be repeated)").add_argument
    add("--module", type=_hash, action="append", default=[], metavar="HASH", help="only those whose hash begins so")
    add("--skip", type=_hash, action="append", default=[], metavar="HASH", help="not those whose hash begins so")
    add("--stage", choices=STAGE_FLAGS, action="append", default=[], metavar="STAGE", help="only those with this stage")
    add("--entry", action="append", default=[], metavar="NAME", help="only those with this entry point")
    add = parser.add_argument_group("choosing commands (each option may be repeated)").add_argument
    add("--command", type=_numbers, action="append", default=[], metavar="N[-M]", help="only those with these numbers")
    add("--label", action="append", default=[], metavar="PATTERN", help="only those within such a debug label")
    add("--pipeline", action="append", default=[], metavar="PATTERN", help="only those whose pipeline has such a name")
    add = parser.add_argument_group("results").add_argument
    add("--json", type=_file, metavar="FILE", help="also write the report as one JSON object")
    add("--lcov", type=_file, metavar="FILE", help="write the line counts of `-p coverage` as an LCOV tracefile")
    add("--stacks", action="store_true", help="show the call stack that recorded each finding's command")
    add("--dump", metavar="FOLDER", help="write each module as HASH.before.spv and HASH.after.spv")
    add("--suppressions", action="append", default=[], metavar="FILE", help="ignore the findings that it lists")
    add("--write-suppressions", type=_file, metavar="FILE", help="add this run's findings to a file for --suppressions")
    add_verdict_options(parser)
    add = parser.add_argument_group("running").add_argument
    add("--stop-on-error", action="store_true", help="end the program after the submission that has the first error")
    add("--lavapipe", action="store_true", help="give the program only the driver that `spvmod setup` installed")
    add("--no-cache", action="store_true", help="run the passes even on modules that an earlier run rewrote")
    add("--no-validate", action="store_true", help="give the driver what the passes made without asking spirv-val")
    sizes = f"{RECORDS_BYTES >> 20}, or {RECORDS_BYTES_WITH_SHADOWS >> 20} with shadows"
    add(
        "--records-size",
        type=_mebibytes,
        metavar="MIB",
        help=f"the memory for each device's records (default: {sizes})",
    )
    add(
        "--copy-records", action="store_true", help="for a software driver that fails when it shares memory with spvmod"
    )


def _result_files(outcome: Outcome, arguments: argparse.Namespace) -> dict[str, bytes]:
    files = {}
    if arguments.json:
        files[arguments.json] = json.dumps(outcome.to_dict(), indent=2).encode() + b"\n"
    if arguments.lcov:
        files[arguments.lcov] = outcome.report.to_lcov().encode()
    if path := arguments.write_suppressions:
        found = [(outcome.shader_of(item), item) for item in (*outcome.suppressed, *outcome.report.findings)]
        files[path] = updated_suppressions(path, found)
    return files


def _options(arguments: argparse.Namespace, keys: list[str | None]) -> Options:
    return Options(
        modules=HashChoice(tuple(arguments.module), tuple(arguments.skip)),
        commands=CommandChoice(tuple(arguments.command), tuple(arguments.label), tuple(arguments.pipeline)),
        suppressions=[item for path in arguments.suppressions for item in read_suppressions(path)],
        dump_folder=arguments.dump,
        pass_keys=None if arguments.no_cache or None in keys else list(filter(None, keys)),
        records_size=arguments.records_size,
        copies_records=arguments.copy_records,
        uses_lavapipe=arguments.lavapipe,
        takes_stacks=arguments.stacks,
        stops_on_error=arguments.stop_on_error,
        keeps_logs=bool(arguments.json),
    )


def run(arguments: argparse.Namespace) -> int:
    require_supported_system()
    specs = tuple(arguments.passes or ["check-bounds"])
    # A wrong call fails here, before the program starts.
    with redirect_stdout(sys.stderr), signals_held():  # importing a pass can start threads, as NumPy does
        passes, options = [resolve(spec).step for spec in specs], _options(arguments, list(map(cache_key, specs)))
    if arguments.dump is not None:
        make_folder(arguments.dump)
    for path in filter(None, (arguments.json, arguments.lcov, arguments.write_suppressions)):
        require_writable(path)
    if arguments.write_suppressions:
        updated_suppressions(arguments.write_suppressions, [])
    plan = Plan(resolve, specs, tuple(arguments.stage), tuple(arguments.entry), not arguments.no_validate)
    with redirect_stdout(sys.stderr):  # what a pass's host side prints must not mix with the program's output
        outcome = run_program(arguments.program, plan, passes, options, Progress())
    verdict = verdict_of(outcome.report, arguments)
    show_outcome(outcome, specs, verdict, shows_coverage=not arguments.lcov)
    write_results(_result_files(outcome, arguments))
    if outcome.status:
        return outcome.status if outcome.status > 0 else 128 - outcome.status  # a signal, as a shell reports it
    return verdict.status
