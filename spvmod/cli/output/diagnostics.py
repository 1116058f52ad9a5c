"""Showing a report: as text, in colour on a terminal, and in the files that are asked for."""

import argparse
import shlex
import sys
from collections.abc import Iterable
from typing import TextIO

from spvmod.cli.output.result_files import add_result_options, result_files
from spvmod.files import write_results
from spvmod.instrument.report.findings import Line, as_text
from spvmod.instrument.report.report import Report, report_lines
from spvmod.instrument.report.verdict import Verdict
from spvmod.text import plain

_RICH_STYLES = {"place": "bold", "fault": "bold red", "margin": "blue", "warning": "bold magenta", "hot": "yellow"}


def add_verdict_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strict", action="store_true", help="fail on warnings too, and on what a check cannot look at"
    )
    parser.add_argument(
        "--allow-incomplete", action="store_true", help="pass even if something went unchecked or records were lost"
    )


def verdict_of(report: Report, arguments: argparse.Namespace) -> Verdict:
    return report.verdict(strict=arguments.strict, allow_incomplete=arguments.allow_incomplete)


def add_report_options(parser: argparse.ArgumentParser) -> None:
    add_verdict_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of text")
    add_result_options(parser)


def show_lines(lines: Iterable[Line], stream: TextIO) -> None:
    if not stream.isatty():
        for line in lines:
            print(as_text([line]), file=stream)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, soft_wrap=True, highlight=False)
    for line in lines:
        console.print(Text.assemble(*((plain(text), _RICH_STYLES.get(style, "")) for text, style in line)))


def show_report(report: Report, arguments: argparse.Namespace) -> None:
    """Write the files that are asked for, and print the text form unless JSON is. Neither failure stops the other."""
    try:
        write_results(result_files(arguments, report, verdict_of(report, arguments), shlex.join(sys.argv[1:])))
    finally:
        if not arguments.json:
            show_lines(report_lines(report), sys.stdout)
