"""Decode a record buffer that your own engine dumped after running an instrumented shader."""

import argparse
import json

from spvmod.cli.output.console import say
from spvmod.cli.output.diagnostics import add_report_options, show_report, verdict_of
from spvmod.files import read_file
from spvmod.instrument.format.descriptions import MAX_BYTES
from spvmod.instrument.format.manifest import Manifest, manifest_path
from spvmod.instrument.report.report import Report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "manifest", metavar="MANIFEST", help="the .manifest.json that `spvmod rewrite` wrote, or the .spv beside it"
    )
    parser.add_argument("records", metavar="RECORDS", help="the bytes of the record buffer, or -")
    add_report_options(parser)


def run(arguments: argparse.Namespace) -> int:
    path: str = arguments.manifest
    manifest = Manifest.load(manifest_path(path) if path.endswith(".spv") else path)
    report = Report.decode(manifest, read_file(0 if arguments.records == "-" else arguments.records, MAX_BYTES))
    show_report(report, arguments)
    verdict = verdict_of(report, arguments)
    if arguments.json:
        print(json.dumps(report.to_dict(), indent=2))
    else:
        say(str(verdict))
    return verdict.status
