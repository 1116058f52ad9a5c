"""What every mode of `spvmod reflect` does first: reflecting the entry points that --entry and --stage select."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import attrs

from spvmod.cli import batch
from spvmod.errors import NotFoundError, SpvmodError
from spvmod.reflection import Reflection, reflect

T = TypeVar("T")
Describe = Callable[[batch.Source, Reflection], T]


@attrs.define
class Inputs:
    arguments: argparse.Namespace
    sources: Sequence[batch.Source]
    failures: dict[batch.Source, SpvmodError] = attrs.Factory(dict)
    """They have been shown already."""

    def each(self, describe: Describe[T], *, is_local: bool = False) -> Iterator[tuple[batch.Source, T]]:
        """What `describe` makes of each module that has a selected entry point. See `batch.each` for `is_local`."""
        arguments = self.arguments
        for entry in dict.fromkeys(arguments.entries) or [None]:
            chosen = [attrs.evolve(item, options=item.options._replace(entry_point=entry)) for item in self.sources]
            count = 0
            for source, result in batch.each(partial(_described, arguments, describe), chosen, is_local=is_local):
                count += result is not None
                if isinstance(result, SpvmodError):
                    self.failures[source] = result
                elif result is not None:
                    yield source, result
            if not count:
                wanted = " ".join(repr(part) for part in (entry, arguments.stage) if part is not None)
                raise NotFoundError(f"no entry point of any module matches {wanted}")

    def reflections(self) -> list[tuple[batch.Source, Reflection]]:
        return list(self.each(lambda _, reflection: reflection, is_local=True))


def _described(arguments: argparse.Namespace, describe: Describe[T], source: batch.Source) -> T | None:
    """None for a module among several that has none of the selected entry points. On its own, that is an error."""
    entry = source.options.entry_point
    try:
        reflection = reflect(source.load(), dict(arguments.spec), entry_point=entry, stage=arguments.stage)
    except NotFoundError:
        if batch.is_single(arguments.paths) or arguments.mode == "--diff" or (entry, arguments.stage) == (None, None):
            raise
        return None
    return describe(source, reflection)


def terminal_width() -> int | None:
    """None where the output goes elsewhere."""
    return (os.get_terminal_size(sys.stdout.fileno()).columns or 80) if sys.stdout.isatty() else None
