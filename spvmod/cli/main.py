"""The `spvmod` command: choosing a subcommand, and turning every failure into a message and an exit status."""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any

from spvmod.causes import cause_of
from spvmod.cli.options.output_options import check_output_files
from spvmod.cli.output.console import complain
from spvmod.errors import SpvmodError, UsageError

# Each is a module here with `configure(parser)` and `run(arguments) -> status`. Only the chosen one is imported.
COMMANDS = {
    "reflect": "show bindings, layouts, interfaces and what the code does with them",
    "rewrite": "run passes over modules and write validated binaries",
    "validate": "check modules with spirv-val",
    "passes": "list the passes and their options",
    "run": "run a compute shader on a Vulkan device and report its faults",
    "exec": "run a Vulkan program with passes applied to all its shaders",
    "replay": "run a captured dispatch again, with any passes or an edited shader",
    "report": "decode a record buffer that an instrumented shader filled",
    "clspv-reflection": "write the descriptor map of a module from clspv",
    "setup": "install spirv-tools, glslang and lavapipe in your cache",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("spvmod", version("spvmod"))
        parser.exit()


def _module_of(name: str) -> ModuleType:
    return import_module(f"spvmod.cli.commands.{name.replace('-', '_')}")


def parser_of(name: str) -> argparse.ArgumentParser:
    command = _module_of(name)
    kind: type[argparse.ArgumentParser] = getattr(command, "Parser", argparse.ArgumentParser)
    parser = kind(prog=f"spvmod {name}", description=command.__doc__, allow_abbrev=False)
    command.configure(parser)
    return parser


def parse_arguments(name: str, words: Sequence[str]) -> argparse.Namespace:
    """Options and operands may be mixed. The first `--` ends the options, and what follows it is taken as it is."""
    # argparse loses the `--` when it allows mixing. So each later word is marked as an operand by a NUL before it,
    # which no real argument can hold.
    end = words.index("--") if "--" in words else len(words)
    parser = parser_of(name)
    parsed, unknown = parser.parse_known_intermixed_args([*words[:end], *(f"\0{word}" for word in words[end + 1 :])])
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(_unmarked(unknown))}")
    return argparse.Namespace(**{key: _unmarked(value) for key, value in vars(parsed).items()})


def _unmarked(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unmarked, value))
    return value.removeprefix("\0") if type(value) is str else value


def _dispatch(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        parser = argparse.ArgumentParser(prog="spvmod", description="Reflect, rewrite, instrument and validate SPIR-V.")
        parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
        parser.epilog = "`spvmod COMMAND --help` shows a command's options."
        commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
        if not arguments:
            parser.exit(2, parser.format_help())
        parser.parse_args(arguments)
        parser.error("the command comes first")
    parsed = parse_arguments(arguments[0], arguments[1:])
    check_output_files(parsed)
    return int(_module_of(arguments[0]).run(parsed))


def _prepare_streams() -> None:
    # Python gives None for a stream that the caller closed. Lost output has to be an error; lost messages need not.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a name from a module need not fit the terminal's encoding
            # Windows gives a pipe or a file its ANSI code page, which lacks most of Unicode.
            is_ansi = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_ansi else None, errors="backslashreplace")


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 for success, 1 for bad input or findings, and 2 for a wrong call."""
    _prepare_streams()
    try:
        try:
            return _dispatch(sys.argv[1:] if arguments is None else arguments)
        finally:
            sys.stdout.flush()
    except SpvmodError as error:
        complain(f"spvmod: error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        complain("spvmod: interrupted")
        return 130
    except MemoryError as error:
        complain(f"spvmod: error: {cause_of(error)}")
        return 1
    except OSError as error:
        # Python flushes once more on exit, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        is_closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if isinstance(error, BrokenPipeError) or is_closed_on_windows:
            return 141
        complain(f"spvmod: error: {error.filename or 'cannot write the output'}: {cause_of(error)}")
        return 1
