"""Show what modules need of their host, and what their code does with it."""

import argparse
import io
import json
import sys
from contextlib import redirect_stdout
from functools import partial

from spvmod.cli import batch, depfile
from spvmod.cli.options.output_options import OutputFile, add_sarif_option
from spvmod.cli.options.source_options import add_source_options
from spvmod.cli.reflecting import Inputs, terminal_width
from spvmod.errors import UsageError
from spvmod.files import write_file
from spvmod.reflection import Reflection
from spvmod.reflection.model.result import module_parts
from spvmod.toolchain.sources import stage_named


def _spec_value(text: str) -> tuple[int, bool | int | float]:
    key, _, value = text.partition("=")
    for read in ({"true": True, "false": False}.__getitem__, partial(int, base=0), int, float):
        try:
            return int(key), read(value.lower())
        except (KeyError, ValueError):
            continue
    raise argparse.ArgumentTypeError(f"expected a SpecId and a number, true or false, as in 4=5, not {text!r}")


def _stage(text: str) -> str:
    try:
        return stage_named(text)
    except UsageError:  # a module may have a stage that no source can be compiled for, such as an OpenCL kernel
        return text


def _output(name: str) -> OutputFile | None:
    return None if name == "-" else OutputFile(name)


def configure(parser: argparse.ArgumentParser) -> None:
    batch.add_paths(parser)
    parser.add_argument(
        "-o", "--output", type=_output, metavar="OUT", help="write there, if all is well, and print nothing"
    )
    parser.add_argument("--json", action="store_true", help="print JSON; for several modules, one object by path")
    parser.add_argument(
        "--entry",
        dest="entries",
        action="append",
        default=[],
        metavar="NAME",
        help="only the entry points of this name; for a pipeline, repeat it",
    )
    parser.add_argument(
        "--stage", type=_stage, help="only the entry points of this stage, such as vertex or closest_hit"
    )
    parser.add_argument(
        "--spec",
        action="append",
        default=[],
        type=_spec_value,
        metavar="ID=VALUE",
        help="the value of a specialization constant, in place of its default",
    )
    group = parser.add_argument_group("for a build")
    modes = group.add_mutually_exclusive_group()
    for flag, text in (
        ("--pipeline-layout", "merge the modules into the layout of one pipeline"),
        ("--check-stages", "exit with 1 if the modules do not fit into one pipeline"),
        ("--header", "write a header for C and C++"),
        ("--fingerprint", "print a hash of each module's interface"),
        ("--diff", "compare two interfaces, and exit with 1 if they differ"),
    ):
        modes.add_argument(flag, dest="mode", action="store_const", const=flag, help=text)
    group.add_argument("--prefix", metavar="NAME", help="what a header's names start with (default: the file's name)")
    group.add_argument("--ignore-names", action="store_true", help="leave names out of --fingerprint and --diff")
    add_sarif_option(group, "the mismatches of --check-stages")
    depfile.add_depfile_options(parser)
    add_source_options(parser)


def _describe(is_json: bool, width: int | None, source: batch.Source, reflection: Reflection) -> str:
    if is_json:
        return json.dumps(reflection.to_dict(), indent=2)
    from spvmod.cli.output.reflect_tables import rendered

    return rendered(module_parts(source.label, reflection), width)


def _check_options(arguments: argparse.Namespace) -> None:
    for flag, is_given, modes in (
        ("a second --entry", len(arguments.entries) > 1, ("--pipeline-layout", "--check-stages")),
        ("--sarif", arguments.sarif, ("--check-stages",)),
        ("--prefix", arguments.prefix is not None, ("--header",)),
        ("--ignore-names", arguments.ignore_names, ("--fingerprint", "--diff")),
    ):
        if is_given and arguments.mode not in modes:
            raise UsageError(f"{flag} needs {' or '.join(modes)}")
    if arguments.json and arguments.mode == "--header":
        raise UsageError("--header writes C, so it does not go with --json")


def _show(inputs: Inputs) -> None:
    arguments = inputs.arguments
    is_keyed = arguments.json and not batch.is_single(arguments.paths)
    shown = 0
    for source, text in inputs.each(partial(_describe, arguments.json, terminal_width())):
        if is_keyed:
            indented = text.replace("\n", "\n  ")
            print("," if shown else "{", f"  {json.dumps(source.path)}: {indented}", sep="\n", end="")
        else:
            print("\n" * bool(shown) + text)
        shown += 1
    if is_keyed:
        print("\n}" if shown else "{}")


def _has_failed(inputs: Inputs) -> bool:
    """Print what was asked for."""
    if inputs.arguments.mode:
        from spvmod.cli.commands.reflect_build import MODES

        return MODES[inputs.arguments.mode](inputs) or bool(inputs.failures)
    _show(inputs)
    return bool(inputs.failures)


def run(arguments: argparse.Namespace) -> int:
    _check_options(arguments)
    depfile.require_target(arguments, arguments.output)
    arguments.entry = None  # Inputs sets each of --entry in turn
    inputs, text = Inputs(arguments, batch.sources_of(arguments)), io.StringIO()
    with depfile.files_read(bool(arguments.depfile)) as read, redirect_stdout(text if arguments.output else sys.stdout):
        has_failed = _has_failed(inputs)
    if has_failed:  # a file from a failed step would look up to date to the next build
        print("" if inputs.failures else text.getvalue(), end="")
        return 1
    if arguments.output:
        write_file(arguments.output, text.getvalue().encode(errors="backslashreplace"))
    depfile.write_depfile(
        arguments, read, [arguments.output] if arguments.output else [], filter(None, [arguments.sarif])
    )
    return 0
