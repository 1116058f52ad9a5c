"""Run a Vulkan program, unmodified, with passes applied to every shader that it creates.

The program keeps its standard input and output, and the report goes to standard error. The status is the program's
where that is not 0, and otherwise 1 if an error was found or the run is incomplete.
"""

import argparse
import json
import os
import re
import shlex
import sys
from contextlib import redirect_stdout
from functools import partial

from spvmod.cli.options.output_options import OutputFile
from spvmod.cli.options.pass_specs import add_pass_option, cache_key, resolve
from spvmod.cli.output.diagnostics import add_verdict_options, verdict_of
from spvmod.cli.output.exec_report import Progress, disassembly, show_outcome
from spvmod.cli.output.html_report import Timeline
from spvmod.cli.output.result_files import add_result_options, result_files
from spvmod.files import make_folder, require_writable, write_results
from spvmod.gpu.capture_files import require_numpy
from spvmod.instrument.report.verdict import Verdict
from spvmod.layer.building import require_supported_system
from spvmod.layer.outcome import Outcome
from spvmod.layer.rewrite.rewriting import Plan
from spvmod.layer.rewrite.shaders import HASH_DIGITS, HashChoice
from spvmod.layer.running import RECORDS_BYTES, RECORDS_BYTES_WITH_SHADOWS, run_program, signals_held
from spvmod.layer.session import CaptureChoice, CommandChoice, Options
from spvmod.layer.suppressions import read_suppressions, updated_suppressions
from spvmod.module import load
from spvmod.reflection.model.vocabulary import STAGE_FLAGS

_LEAST_MEBIBYTES, _MOST_MEBIBYTES = 8, 2048
_FAILING = "failing"
_COMMANDS_IN_HTML = 5000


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


def _capture(text: str) -> int | str:
    if text != _FAILING and len(numbers := _numbers(text)) != 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not one command's number, or `{_FAILING}`")
    return text if text == _FAILING else numbers.start


def _replacement(text: str) -> tuple[str, str]:
    start, _, path = text.partition("=")
    if not path:
        raise argparse.ArgumentTypeError(f"{text!r} is not HASH=FILE")
    return _hash(start), path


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
    add("--json", type=OutputFile, metavar="FILE", help="also write the report as one JSON object")
    add("--stacks", action="store_true", help="show the call stack that recorded each finding's command")
    add("--dump", metavar="FOLDER", help="write each module as HASH.before.spv and HASH.after.spv")
    add("--suppressions", action="append", default=[], metavar="FILE", help="ignore the findings that it lists")
    add("--write-suppressions", metavar="FILE", help="add this run's findings to a file for --suppressions")
    add_verdict_options(parser)
    add_result_options(parser)
    add = parser.add_argument_group("capturing dispatches, for `spvmod replay`").add_argument
    add("--capture", type=_capture, action="append", default=[], metavar="NUMBER",
        help=f"this command, or with `{_FAILING}` the first dispatch that has an error; may be repeated")  # fmt: skip
    add("--capture-folder", default="captures", metavar="FOLDER", help="where each goes, by number (default: captures)")
    add = parser.add_argument_group("running").add_argument
    add("--replace", type=_replacement, action="append", default=[], metavar="HASH=FILE",
        help="give the program this binary or source in place of that module; may be repeated")  # fmt: skip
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


def _result_files(outcome: Outcome, verdict: Verdict, arguments: argparse.Namespace) -> dict[str, bytes]:
    # The page may be passed on, and the program's arguments may hold secrets.
    title = os.path.basename(arguments.program[0]) + f", which ended with status {outcome.status}" * bool(
        outcome.status
    )
    timeline = Timeline(
        outcome.commands,
        outcome.command_count - len(outcome.commands),
        outcome.faults,
        disassembly=partial(disassembly, outcome),
    )
    files = result_files(arguments, outcome.report, verdict, title, timeline)
    if arguments.json:
        files[arguments.json] = json.dumps(outcome.to_dict(), indent=2).encode() + b"\n"
    if path := arguments.write_suppressions:
        found = [(outcome.shader_of(item), item) for item in (*outcome.suppressed, *outcome.report.findings)]
        files[path] = updated_suppressions(path, found)
    return files


def _valid_code(path: str, arguments: argparse.Namespace) -> bytes:
    module = load(path)
    if not arguments.no_validate:
        module.validate()
    return module.to_bytes()


def _options(arguments: argparse.Namespace, keys: list[str | None]) -> Options:
    numbers = frozenset(item for item in arguments.capture if item != _FAILING)
    captures = CaptureChoice(arguments.capture_folder, numbers, _FAILING in arguments.capture)
    return Options(
        captures=captures if arguments.capture else None,
        modules=HashChoice(tuple(arguments.module), tuple(arguments.skip)),
        commands=CommandChoice(tuple(arguments.command), tuple(arguments.label), tuple(arguments.pipeline)),
        suppressions=[item for path in arguments.suppressions for item in read_suppressions(path)],
        replacements={start: _valid_code(path, arguments) for start, path in arguments.replace},
        dump_folder=arguments.dump,
        pass_keys=None if arguments.no_cache or None in keys else list(filter(None, keys)),
        records_size=arguments.records_size,
        copies_records=arguments.copy_records,
        uses_lavapipe=arguments.lavapipe,
        takes_stacks=arguments.stacks,
        stops_on_error=arguments.stop_on_error,
        keeps_logs=bool(arguments.json or arguments.html),
        keeps_commands=_COMMANDS_IN_HTML if arguments.html else 0,
    )


def _next_steps(outcome: Outcome, arguments: argparse.Namespace) -> list[str]:
    """The way from the first error to a test."""
    passes = [word for spec in arguments.passes or ["check-bounds"] for word in ("-p", spec)]
    if arguments.capture:
        return [f"to run it again: {shlex.join(['spvmod', 'replay', path, *passes])}" for path in outcome.captures]
    commands = (item.command for item in outcome.report.errors if item.command and item.kind != "missing-barrier")
    first = next((command for command in commands if command.name.startswith("vkCmdDispatch")), None)
    if first is None:
        return []
    words = [
        "spvmod",
        "exec",
        *passes,
        *["--lavapipe"] * arguments.lavapipe,
        "--capture",
        str(first.number),
        "--",
        *arguments.program,
    ]
    return [f"to capture command {first.number:,}: {shlex.join(words)}"]


def run(arguments: argparse.Namespace) -> int:
    require_supported_system()
    specs = tuple(arguments.passes or ["check-bounds"])
    # A wrong call fails here, before the program starts.
    with redirect_stdout(sys.stderr), signals_held():  # importing a pass can start threads, as NumPy does
        passes, options = [resolve(spec).step for spec in specs], _options(arguments, list(map(cache_key, specs)))
    if arguments.dump is not None:
        make_folder(arguments.dump)
    if arguments.capture:
        require_numpy()
        make_folder(arguments.capture_folder)
    if arguments.write_suppressions:
        require_writable(arguments.write_suppressions)
        updated_suppressions(arguments.write_suppressions, [])
    plan = Plan(resolve, specs, tuple(arguments.stage), tuple(arguments.entry), not arguments.no_validate)
    with redirect_stdout(sys.stderr):  # what a pass's host side prints must not mix with the program's output
        outcome = run_program(arguments.program, plan, passes, options, Progress())
    verdict = verdict_of(outcome.report, arguments)
    try:
        show_outcome(
            outcome, specs, verdict, shows_coverage=not arguments.lcov, next_steps=_next_steps(outcome, arguments)
        )
    finally:
        write_results(_result_files(outcome, verdict, arguments))
    if outcome.status:
        return outcome.status if outcome.status > 0 else 128 - outcome.status  # a signal, as a shell reports it
    return verdict.status
