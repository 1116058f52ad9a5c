"""The options that `run` and `replay` share."""

import argparse

from spvmod.cli.output.diagnostics import add_report_options


def add_device_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("running")
    group.add_argument("--repeat", type=int, default=1, metavar="N", help="time N runs and give the median")
    group.add_argument("--device", metavar="NAME", help="gpu, cpu or part of a name (default: the best there is)")
    group.add_argument("--subgroup-size", type=int, metavar="N", help="lavapipe has 4, 8 and 16")
    group.add_argument(
        "--timeout", type=float, default=60, metavar="SECONDS", help="for compiling and for each run (default: 60)"
    )
    return group


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FOLDER", help="write NAME.npy for each array, and .png for pictures")
    parser.add_argument("--full", action="store_true", help="print every value of every array")
    add_report_options(parser)
    parser.add_argument("--no-validate", action="store_true", help="run the shader without asking spirv-val")
