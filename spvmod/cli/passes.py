"""List the stock passes and installed plug-ins, with their options."""

import argparse
import inspect

import attrs

from spvmod.cli.console import say
from spvmod.cli.pass_options import describe, options_of
from spvmod.cli.pass_specs import installed

_SYNTAX = """Give options after a colon, separated by commas: -p NAME:OPTION=VALUE,FLAG
The name of a pass's first table may be left out: -p user-type:0.1=RWByteAddressBuffer
Your own pass is a function in a file: -p FILE.py:FUNCTION"""


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    for name, entry in installed().items():
        try:
            factory = entry.load()
            options = options_of(factory)
        except Exception as error:  # one broken plug-in must not hide the others
            say(f"{name}\n    cannot be loaded: {type(error).__name__}: {error}\n")
            continue
        summary = " ".join((inspect.getdoc(factory) or "").partition("\n\n")[0].split())
        say(f"{name}\n    {summary}")
        for option in options.values():
            is_shown = option.default not in (inspect.Parameter.empty, attrs.NOTHING, None, ())
            default = f"(default: {str(option.default).lower()})" if is_shown else ""
            say(f"      {describe(option):<34} {option.help} {default}".rstrip())
        say("")
    say(_SYNTAX)
    return 0
