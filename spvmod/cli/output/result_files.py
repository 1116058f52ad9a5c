"""The files that `exec`, `run`, `replay` and `report` write on request, beside the report that they print."""

import argparse

from spvmod.cli.options.output_options import OutputFile
from spvmod.cli.output.html_report import Timeline, html_report
from spvmod.instrument.report.report import Report
from spvmod.instrument.report.verdict import Verdict


def add_result_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("files of results").add_argument
    add("--html", type=OutputFile, metavar="FILE", help="write the report as one page for a browser")
    add("--lcov", type=OutputFile, metavar="FILE", help="write the line counts of `-p coverage` as an LCOV tracefile")


def result_files(
    arguments: argparse.Namespace, report: Report, verdict: Verdict, title: str, timeline: Timeline | None = None
) -> dict[str, bytes]:
    """The contents of each file that was asked for, for `write_results`. `title` says what was run."""
    writers = {
        arguments.html: lambda: html_report(report, title, verdict, timeline or Timeline()),
        arguments.lcov: report.to_lcov,
    }
    return {path: write().encode() for path, write in writers.items() if path}
