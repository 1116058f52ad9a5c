"""Write the descriptor map of a module from clspv, as the tool `clspv-reflection` does. Any failure has status 255."""

import argparse
import os
import sys
from typing import NoReturn

from spvmod.causes import cause_of
from spvmod.cli.batch import Source
from spvmod.cli.output.console import complain, send
from spvmod.clspv import descriptor_map
from spvmod.errors import FileError, SpvmodError, ValidationError
from spvmod.files import refuse_replacing, write_file
from spvmod.module import Module
from spvmod.text import plain
from spvmod.validation import ValidationOptions

_FAILURE = 255
_TARGETS = (*(f"spv1.{minor}" for minor in range(7)), *(f"vulkan1.{minor}" for minor in range(5)), "vulkan1.1spv1.4")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"Error: {message}")
        self.exit(_FAILURE)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a module, or -")
    parser.add_argument(
        "--target-env",
        choices=_TARGETS,
        default="spv1.0",
        metavar="ENV",
        help="what to validate for: spv1.0 (the default) to spv1.6, or vulkan1.0 to vulkan1.4",
    )
    parser.add_argument("-o", dest="output", metavar="OUT", help="the file to write (default: standard output)")
    parser.add_argument("-d", dest="validate", action="store_false", help="do not validate")


def _validate(module: Module, target: str) -> None:
    try:
        module.validate(ValidationOptions(target_env=target, block_layout="standard"))
    except ValidationError as error:
        hint = "Choose another environment with --target-env, or skip validation with -d."
        raise ValidationError(f"invalid binary\n{error.diagnostic}\n{hint}") from None


def _print(text: str) -> None:
    try:
        # Exact for a program that reads it; on a terminal, nothing in a name may take effect.
        send((plain(text, keep="\n") if sys.stdout.isatty() else text).encode())
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the next flush would fail again
        raise FileError(f"cannot write the output: {cause_of(error)}") from None


def run(arguments: argparse.Namespace) -> int:
    try:
        module = Source(arguments.file, "").load()
        if arguments.validate:
            _validate(module, arguments.target_env)
        text = descriptor_map(module)
        if arguments.output and arguments.output != "-":
            refuse_replacing([arguments.file], arguments.output, "the descriptor map")
            write_file(arguments.output, text.encode())
        else:
            _print(text)
    except SpvmodError as error:
        complain(f"Error: {error}")
        return _FAILURE
    return 0
