"""What `spvmod replay` shows beyond a run: how its outputs compare."""

import argparse
from typing import Any

import attrs

from spvmod import runtime
from spvmod.cli.output import run_output
from spvmod.instrument.report.command_text import command_text
from spvmod.instrument.report.findings import to_json
from spvmod.text import plain


def show(
    result: runtime.ReplayResult,
    differences: list[runtime.Difference] | None,
    parting: runtime.FirstDifference | None,
    arguments: argparse.Namespace,
) -> int:
    """`differences` is None for a capture without outputs. Returns the status that the report gives."""
    title = plain(command_text(result.command)) if result.command else "the dispatch"
    if differences is None:
        lines = [f"{title} never finished in the program, so there are no outputs to compare with"]
    elif differences:
        lines = [f"the outputs differ from those of {title}:", *(f"  {item}" for item in differences)]
    else:
        lines = [f"the outputs match those of {title}"]
    if arguments.against:
        lines += str(parting or "the two replays have the same outputs").split("\n")
    fields = {
        "differences": differences and list(map(_difference_json, differences)),
        "first_difference": to_json(parting),
    }
    return run_output.show(result, arguments, arguments.capture, {}, lines, fields)


def _difference_json(item: runtime.Difference) -> Any:
    return to_json(attrs.evolve(item, actual=item.actual.item(), expected=item.expected.item()))
