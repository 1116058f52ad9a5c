"""What every mode of `spvmod reflect` does first: reflecting the entry points that --entry and --stage select."""

import argparse
import os
import sys

from spvmod.cli import batch
from spvmod.errors import NotFoundError
from spvmod.reflection import Reflection, reflect


def reflection_if_matched(arguments: argparse.Namespace, source: batch.Source) -> Reflection | None:
    """None for a module among several that has none of the selected entry points. On its own, that is an error."""
    entry = source.options.entry_point
    try:
        return reflect(source.load(), dict(arguments.spec), entry_point=entry, stage=arguments.stage)
    except NotFoundError:
        if batch.is_single(arguments.paths) or (entry is None and arguments.stage is None):
            raise
        return None


def check_any_matched(count: int, entry: str | None, stage: str | None) -> None:
    if not count:
        wanted = " ".join(repr(part) for part in (entry, stage) if part is not None)
        raise NotFoundError(f"no entry point of any module matches {wanted}")


def terminal_width() -> int | None:
    """None where the output goes elsewhere."""
    return (os.get_terminal_size(sys.stdout.fileno()).columns or 80) if sys.stdout.isatty() else None
