"""Options that name a file to write. They are checked before any work, so that a long run does not end in vain."""

import argparse
import os

from spvmod.errors import UsageError
from spvmod.files import is_stream, refuse_replacing, require_writable

# The arguments of any command that name its inputs.
_INPUTS = ("paths", "shader", "others", "manifest", "records", "suppressions")


class OutputFile(str):
    """The `type` of such an option."""


def check_output_files(arguments: argparse.Namespace) -> None:
    """Each has to be writable, and to be neither an input nor another output."""
    given = [getattr(arguments, name, None) or [] for name in _INPUTS]
    inputs = [path for value in given for path in ([value] if isinstance(value, str) else value)]
    taken = set()
    for path in (value for value in vars(arguments).values() if isinstance(value, OutputFile)):
        if path in ("", "-"):
            raise UsageError(f"give a file to write to, not {path!r}")
        if (real := os.path.normcase(os.path.realpath(path))) in taken and not is_stream(path):
            raise UsageError(f"two outputs would both be written to {path}")
        taken.add(real)
        refuse_replacing(inputs, path, "a result")
        require_writable(path)


def add_sarif_option(parser: "argparse._ActionsContainer", what: str) -> None:
    parser.add_argument("--sarif", type=OutputFile, metavar="FILE", help=f"write {what} as SARIF, for code scanning")
