"""Measure spvmod beside spirv-opt, spirv-cross and GPU-AV, and print Markdown tables.

Times that are compared are taken in turn within one run, and the fastest of several rounds counts.
"""

import argparse
import sys
from pathlib import Path

from benchmarks import kernels, machine, modules, programs, radv, scale

from spvmod import SpvmodError, runtime

PARTS = ("modules", "kernels", "scale")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def device_name(wanted: str | None) -> str:
    with runtime.Device(wanted) as device:
        return device.name


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/benchmark.py", description=__doc__)
    parser.add_argument(
        "paths",
        nargs="*",
        default=[str(Path(__file__).resolve().parent.parent / "tests" / "data")],
        metavar="PATH",
        help="modules, or folders to search for .spv (default: the samples in tests/data)",
    )
    parser.add_argument(
        "--only", action="append", choices=(*PARTS, "radv"), help="run this part; repeat for several (radv: on request)"
    )
    parser.add_argument("--rounds", type=positive, default=5, metavar="N", help="of each comparison (default: 5)")
    parser.add_argument("--limit", type=positive, metavar="N", help="take N modules, spread evenly over those found")
    parser.add_argument(
        "--kernel", action="append", choices=kernels.NAMES, help="time only this kernel; repeat for several"
    )
    parser.add_argument("--device", metavar="NAME", help="for kernels and programs: gpu, cpu or part of a name")
    parser.add_argument(
        "--program", action="append", metavar="COMMAND", help="time it under `spvmod exec`; repeat for several"
    )
    parser.add_argument("--quick", action="store_true", help="use tiny kernels and generated modules, as a check only")
    arguments = parser.parse_intermixed_args()
    parts = arguments.only or (() if arguments.program else PARTS)
    try:
        machine.report()
        if "modules" in parts:
            modules.report(modules.chosen(arguments.paths, arguments.limit), arguments.rounds)
        if "radv" in parts:
            radv.report(modules.chosen(arguments.paths, arguments.limit))
        if "kernels" in parts:
            device = device_name(arguments.device)
            kernels.report(arguments.kernel or kernels.NAMES, device, arguments.rounds, arguments.quick)
        if "scale" in parts:
            scale.report(10_000 if arguments.quick else 1_000_000, arguments.rounds)
        if arguments.program:
            programs.report(arguments.program, device_name(arguments.device), arguments.rounds)
    except SpvmodError as error:
        sys.exit(f"tools/benchmark.py: error: {error}")


if __name__ == "__main__":
    main()
