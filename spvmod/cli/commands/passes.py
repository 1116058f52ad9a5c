"""List the stock passes and installed plug-ins, with their options."""

import argparse
import inspect
import shutil
import textwrap

import attrs

from spvmod.cli.options.pass_options import describe, options_of
from spvmod.cli.options.pass_specs import installed
from spvmod.cli.output.console import say

_HELP_COLUMN = 40
_SYNTAX = """Give options after a colon, separated by commas: -p NAME:OPTION=VALUE,FLAG
The name of a pass's first table may be left out: -p user-type:0.1=RWByteAddressBuffer
Your own pass is a function in a file: -p FILE.py:FUNCTION"""


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def _option(form: str, help: str, width: int) -> str:
    """Two columns, as argparse sets them: help that finds no room beside a long form starts below it."""
    # A long list of choices is broken between two of them.
    lines = textwrap.wrap(form.replace("|", "| "), width, initial_indent=" " * 6, subsequent_indent=" " * 8)
    head, margin = "\n".join(lines).replace("| ", "|") + "  ", " " * _HELP_COLUMN
    text = textwrap.fill(help, width, initial_indent=margin, subsequent_indent=margin, break_long_words=False)
    return (head + text[len(head) :] if len(head) <= _HELP_COLUMN else f"{head.rstrip()}\n{text}").rstrip()


def run(arguments: argparse.Namespace) -> int:
    width = max(shutil.get_terminal_size().columns - 1, _HELP_COLUMN + 30)
    for name, entry in installed().items():
        try:
            factory = entry.load()
            options = options_of(factory)
        except Exception as error:  # one broken plug-in must not hide the others
            say(f"{name}\n    cannot be loaded: {type(error).__name__}: {error}\n")
            continue
        summary = " ".join((inspect.getdoc(factory) or "").partition("\n\n")[0].split())
        say(name)
        say(textwrap.fill(summary, width, initial_indent=" " * 4, subsequent_indent=" " * 4))
        for option in options.values():
            is_shown = option.default not in (inspect.Parameter.empty, attrs.NOTHING, None, ())
            default = f"(default: {str(option.default).lower()})" if is_shown else ""
            say(_option(describe(option), f"{option.help} {default}".strip(), width))
        say("")
    say(_SYNTAX)
    return 0
