"""Run a dispatch that `spvmod exec --capture` saved, and compare what it leaves with what it left in the program.

The status is 1 if a pass found an error or the run was incomplete, and if the outputs differ. An edited shader is meant
to change them, so with --shader that counts only if a tolerance is given too.
"""

import argparse
import sys
from contextlib import redirect_stdout
from typing import Any

from spvmod import runtime
from spvmod.cli.batch import Source
from spvmod.cli.commands.validate import add_validation_options, validation_options
from spvmod.cli.options.pass_specs import add_pass_option, resolve
from spvmod.cli.options.run_options import add_device_options, add_output_options
from spvmod.cli.options.source_options import add_source_options, source_options
from spvmod.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("capture", metavar="CAPTURE", help="a capture's folder, such as captures/600")
    add_pass_option(parser)
    parser.add_argument("--shader", metavar="FILE", help="a binary or a source, in place of the captured shader")
    add_device_options(parser)
    comparing = parser.add_argument_group("comparing")
    comparing.add_argument("--rtol", type=float, metavar="X", help="for floats (default: 1e-5, or 2e-3 for halves)")
    comparing.add_argument("--atol", type=float, metavar="X", help="for floats (default: 0)")
    comparing.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="WHAT",
        help="find the first line that differs from a second replay: `capture` for the captured shader as it was, or "
        "that with device=NAME, subgroup-size=N or shader=FILE",
    )
    add_output_options(parser)
    add_validation_options(parser)
    add_source_options(parser)


def _shader(path: str | None, arguments: argparse.Namespace) -> Any:
    options = source_options(arguments)
    return path and Source(path, path, options._replace(stage=options.stage or "compute")).load()


def _baseline(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options in which the second replay differs from the first."""
    options: dict[str, Any] = {"shader": None, "subgroup_size": None}
    for text in arguments.against:
        name, _, value = text.partition("=")
        if name == "subgroup-size" and value.isdecimal():
            options["subgroup_size"] = int(value)
        elif name in ("device", "shader") and value:
            options[name] = _shader(value, arguments) if name == "shader" else value
        elif text != "capture":
            raise UsageError(f"--against takes capture, device=NAME, subgroup-size=N or shader=FILE, not {text!r}")
    return options


def run(arguments: argparse.Namespace) -> int:
    runtime.replay  # noqa: B018 - before anything imports NumPy, so that the error names the extra
    from spvmod.cli.output import replay_output

    options = {name: getattr(arguments, name) for name in ("repeat", "device", "timeout", "subgroup_size")}
    options["shader"] = _shader(arguments.shader, arguments)
    options["validate"] = False if arguments.no_validate else validation_options(arguments)
    tolerance = {"rtol": arguments.rtol, "atol": arguments.atol or 0}
    baseline, parting = _baseline(arguments), None
    with redirect_stdout(sys.stderr if arguments.json else sys.stdout):  # a pass may print
        result = runtime.replay(arguments.capture, passes=list(map(resolve, arguments.passes)), **options)
        if arguments.against:
            second = runtime.replay(
                arguments.capture, passes=list(map(resolve, arguments.passes)), **options | baseline
            )
            parting = runtime.first_difference(result, second, **tolerance)
    found = result.differences(**tolerance) if result.has_outputs else None
    status = replay_output.show(result, found, parting, arguments)
    must_match = not arguments.shader or (arguments.rtol, arguments.atol) != (None, None)
    return status or int(bool(parting or (found and must_match)))
