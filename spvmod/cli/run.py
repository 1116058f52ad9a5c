"""Run a compute shader on a Vulkan device.

It shows the buffers and what the passes found. With findings, the status is 1.
"""

import argparse
import json
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from spvmod import runtime
from spvmod.cli.console import complain, say
from spvmod.cli.diagnostics import add_report_options, show_report
from spvmod.cli.pass_specs import add_pass_option, resolve
from spvmod.errors import UsageError
from spvmod.files import read_file
from spvmod.reflection import Binding, Member
from spvmod.runtime.missing import MissingInputError
from spvmod.text import plain

_VALUES = """values:
  data.npy  data.bin    an array that numpy.save wrote, or raw bytes
  2.5  0xff  nan  true  a number
  1,2,3  [[1,0],[0,1]]  a list: a vector, matrix or array, or the buffers
                        of an array of descriptors
  {n=4,v=iota:4}        the members of a block or struct (quote it in a shell)
  zeros:N  ones:N  iota:N  random:N  fill:X:N
                        N elements of the shader's own type; leave out :N
                        where the length is fixed

example:
  spvmod run blur.comp -p check-bounds -b image=image.npy \\
      -b blurred=zeros:4096 --push radius=3 --groups 64
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _VALUES, argparse.RawDescriptionHelpFormatter
    parser.add_argument("shader", metavar="SHADER", help="a binary, assembly or GLSL (.comp, .glsl) file, or -")
    add_pass_option(parser)
    inputs = parser.add_argument_group("inputs")
    for flags, text in (
        (("-b", "--buffer"), "a buffer, by name or as SET.BINDING"),
        (("--push",), "a push constant; an array given for a pointer is uploaded"),
        (("--spec",), "a specialization constant, by name or id"),
    ):
        inputs.add_argument(*flags, action="append", default=[], metavar="NAME=VALUE", help=text)
    running = parser.add_argument_group("running")
    running.add_argument("--groups", default="1", metavar="X[,Y[,Z]]", help="how many workgroups (default: 1)")
    running.add_argument("--entry", metavar="NAME", help="the entry point, where there are several")
    running.add_argument("--repeat", type=int, default=1, metavar="N", help="time N dispatches and give the median")
    running.add_argument("--device", metavar="NAME", help="gpu, cpu or part of a name (default: the best there is)")
    running.add_argument(
        "--timeout", type=float, default=60, metavar="SECONDS", help="for compiling and for each dispatch (default: 60)"
    )
    parser.add_argument("-o", "--output", metavar="FOLDER", help="write each buffer there as NAME.npy")
    parser.add_argument("--full", action="store_true", help="print every value of every buffer")
    add_report_options(parser)


def _buffer_key(name: str) -> Any:
    slot = re.fullmatch(r"\(?(\d{1,10})\s*[.,:]\s*(\d{1,10})\)?", name)
    return (int(slot[1]), int(slot[2])) if slot else name


def _spec_key(name: str) -> Any:
    return int(name) if re.fullmatch("[0-9]{1,10}", name) else name


def _assignments(flag: str, texts: list[str], key_of: Callable[[str], Any]) -> dict[Any, Any]:
    from spvmod.cli.run_values import parse_value

    values = {}
    for text in texts:
        name, equals, value = map(str.strip, text.partition("="))
        if not (name and equals):
            raise UsageError(f"{flag} takes NAME=VALUE, not {text!r}")
        if key_of(name) in values:
            raise UsageError(f"{flag} {name} is given twice")
        try:
            values[key_of(name)] = parse_value(value)
        except UsageError as error:
            raise UsageError(f"{flag} {name}: {error}") from None
    return values


def _groups(text: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,20}(\s*[,x]\s*[0-9]{1,20}){0,2}", text.strip()):
        raise UsageError(f"--groups takes one to three whole numbers, as in 64 or 8,8, not {text!r}")
    return [int(count) for count in re.findall("[0-9]+", text)]


def _example(bindings: Sequence[Binding], push: Mapping[str, Member]) -> str:
    options = []
    for item in bindings:
        value = "zeros" if item.runtime_stride is None else "zeros:256"
        name = item.name if item.name and "=" not in item.name else f"{item.set}.{item.binding}"
        options += ["-b", f"{name}={value}" if item.count else f"{name}=[{value}]"]
    for name, member in push.items():
        is_number = not (member.dims or member.components or member.columns or member.members)
        value = "zeros" if not is_number else "zeros:256" if member.pointer_to else "0"
        options += ["--push", f"{name}={value}"]
    return plain(shlex.join(options))


def _duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3f} ms"


def run(arguments: argparse.Namespace) -> int:
    dispatch = runtime.dispatch  # before anything imports NumPy, so that the error names the extra
    from spvmod.cli import run_output

    try:
        with redirect_stdout(sys.stderr if arguments.json else sys.stdout):  # a pass may print
            result = dispatch(
                read_file(0) if arguments.shader == "-" else Path(arguments.shader),
                passes=[resolve(spec) for spec in arguments.passes],
                buffers=_assignments("--buffer", arguments.buffer, _buffer_key),
                push=_assignments("--push", arguments.push, str),
                spec=_assignments("--spec", arguments.spec, _spec_key),
                groups=_groups(arguments.groups),
                entry=arguments.entry,
                repeat=arguments.repeat,
                device=arguments.device,
                timeout=arguments.timeout,
            )
    except MissingInputError as error:
        raise UsageError(f"{error}\nFor instance, add: {_example(error.bindings, error.push)}") from None
    if arguments.output:
        run_output.save(result.buffers, arguments.output)
    if not arguments.json:
        for text in [result.messages.strip(), *(f"{arguments.shader}: note: {note}" for note in result.notes)]:
            if text:
                complain(text)
    show_report(result.report, arguments)
    if arguments.json:
        own = {"device": result.device, "seconds": result.seconds, "notes": list(map(str, result.notes))}
        own |= {"messages": result.messages, "buffers": run_output.as_json(result.buffers)}
        print(json.dumps(result.report.to_dict() | own, allow_nan=False))
    else:
        for line in run_output.lines(result.buffers, in_full=arguments.full):
            say(line)
        median = f", the median of {arguments.repeat}," if arguments.repeat > 1 else ""
        say(f"{_duration(result.seconds)}{median} on {result.device}")
    return int(bool(result.findings))
