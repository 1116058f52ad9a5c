"""Check modules with spirv-val. Over a folder, every file is checked, and the status is 1 if any is invalid."""

import argparse
from functools import partial
from typing import get_args

from spvmod.cli import batch
from spvmod.cli.failures import with_source_line, write_sarif
from spvmod.cli.options.output_options import add_sarif_option
from spvmod.cli.options.source_options import add_source_options
from spvmod.cli.output.console import say
from spvmod.errors import SpvmodError, ValidationError
from spvmod.module import Module
from spvmod.validation import BlockLayout, ValidationOptions, diagnose


def add_validation_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("validation")
    group.add_argument(
        "--target-env", metavar="ENV", help="such as vulkan1.1 (default: the newest Vulkan, for a Vulkan shader)"
    )
    group.add_argument(
        "--block-layout",
        choices=get_args(BlockLayout),
        default="scalar",
        help="the loosest layout allowed (default: scalar)",
    )
    group.add_argument(
        "--val-flag",
        action="append",
        default=[],
        metavar="FLAG",
        help="for spirv-val, as in --val-flag=--relax-struct-store",
    )


def validation_options(arguments: argparse.Namespace) -> ValidationOptions:
    options = ValidationOptions(
        target_env=arguments.target_env, block_layout=arguments.block_layout, flags=arguments.val_flag
    )
    if options.target_env or options.flags:  # so that a wrong one is a wrong call, not a failure of every file
        diagnose(Module((1, 0)), options)
    return options


def configure(parser: argparse.ArgumentParser) -> None:
    batch.add_paths(parser)
    add_validation_options(parser)
    add_sarif_option(parser, "the failures")
    add_source_options(parser)


def _validate(options: ValidationOptions, source: batch.Source) -> None:
    module = source.load()
    try:
        module.validate(options)
    except ValidationError as error:
        raise with_source_line(error, module) from None


def run(arguments: argparse.Namespace) -> int:
    sources = batch.sources_of(arguments)
    results = batch.each(partial(_validate, validation_options(arguments)), sources)
    failures = {source: result for source, result in results if isinstance(result, SpvmodError)}
    if not batch.is_single(arguments.paths):
        say(f"{len(sources) - len(failures)} valid, {len(failures)} invalid")
    elif not failures:
        say(f"{sources[0].label}: valid")
    write_sarif(arguments.sarif, failures)
    return int(bool(failures))
