"""The files that `exec`, `run`, `replay` and `report` write on request, beside the report that they print."""

import argparse
from collections.abc import Callable

from spvmod.cli.options.output_options import OutputFile, add_sarif_option
from spvmod.cli.output.html_report import Timeline, html_report
from spvmod.cli.output.sarif import Diagnostic, Place, sarif_log
from spvmod.instrument.report.findings import Event, Finding, finding_remarks
from spvmod.instrument.report.report import Report
from spvmod.instrument.report.verdict import Verdict


def add_result_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("files of results")
    add_sarif_option(group, "the findings")
    add = group.add_argument
    add("--html", type=OutputFile, metavar="FILE", help="write the report as one page for a browser")
    add("--lcov", type=OutputFile, metavar="FILE", help="write the line counts of `-p coverage` as an LCOV tracefile")


def result_files(
    arguments: argparse.Namespace, report: Report, verdict: Verdict, title: str, timeline: Timeline | None = None
) -> dict[str, bytes]:
    """The contents of each file that was asked for, for `write_results`. `title` says what was run."""
    writers: dict[str | None, Callable[[], bytes]] = {
        arguments.sarif: lambda: _sarif(report),
        arguments.html: lambda: html_report(report, title, verdict, timeline or Timeline()).encode(),
        arguments.lcov: lambda: report.to_lcov().encode(),
    }
    return {path: write() for path, write in writers.items() if path}


def _sarif(report: Report) -> bytes:
    limits = [str(gap) for gap in report.gaps if gap.weight == "limit"]
    return sarif_log(list(map(_diagnostic, report.findings)), gaps=report.warnings, limits=limits)


def _diagnostic(finding: Finding) -> Diagnostic:
    def place(event: Event, remark: str = "") -> Place:
        return Place(event.file, event.line, event.column, event.source_text, event.function, remark)

    message = "\n".join([finding.label or "a check failed", *finding_remarks(finding)])
    related = [place(finding.related, finding.related.label)] if finding.related else []
    return Diagnostic(str(finding.kind), finding.severity, message, [place(finding), *related], finding.count)
