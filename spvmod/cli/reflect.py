"""Show what modules need of their host, and what their code does with it."""

import argparse
import json
import os
import sys
from functools import partial

from spvmod.cli import batch
from spvmod.errors import SpvmodError
from spvmod.reflection import Reflection, pipeline_layout, reflect


def _spec_value(text: str) -> tuple[int, bool | int | float]:
    key, _, value = text.partition("=")
    for read in ({"true": True, "false": False}.__getitem__, partial(int, base=0), int, float):
        try:
            return int(key), read(value.lower())
        except (KeyError, ValueError):
            continue
    raise argparse.ArgumentTypeError(f"expected a SpecId and a number, true or false, as in 4=5, not {text!r}")


def configure(parser: argparse.ArgumentParser) -> None:
    batch.add_paths(parser)
    parser.add_argument("--json", action="store_true", help="print JSON; for several modules, one object by path")
    parser.add_argument("--entry", metavar="NAME", help="only the entry points of this name, and their use")
    parser.add_argument("--stage", help="only the entry points of this stage, such as vertex or closest_hit")
    parser.add_argument(
        "--spec",
        action="append",
        default=[],
        type=_spec_value,
        metavar="ID=VALUE",
        help="the value of a specialization constant, in place of its default",
    )
    parser.add_argument(
        "--pipeline-layout", action="store_true", help="merge the modules into the layout of one pipeline"
    )


def _reflect(arguments: argparse.Namespace, source: batch.Source) -> Reflection:
    return reflect(source.load(), dict(arguments.spec), entry_point=arguments.entry, stage=arguments.stage)


def _terminal() -> int | None:
    """Its width, or None where the output goes elsewhere."""
    return (os.get_terminal_size(sys.stdout.fileno()).columns or 80) if sys.stdout.isatty() else None


def _describe(arguments: argparse.Namespace, width: int | None, source: batch.Source) -> str:
    reflection = _reflect(arguments, source)
    if arguments.json:
        return json.dumps(reflection.to_dict(), indent=2)
    from spvmod.cli import reflect_tables

    return reflect_tables.rendered(reflect_tables.module(source.label, reflection), width)


def _merge(arguments: argparse.Namespace, sources: list[batch.Source]) -> int:
    reflections = [result for source in sources for _, result in batch.each(partial(_reflect, arguments), [source])]
    if any(isinstance(result, SpvmodError) for result in reflections):
        return 1
    layout = pipeline_layout(*(result for result in reflections if isinstance(result, Reflection)))
    if arguments.json:
        print(json.dumps(layout.to_dict(), indent=2))
    else:
        from spvmod.cli import reflect_tables

        print(reflect_tables.rendered(reflect_tables.pipeline(layout), _terminal()))
    return 0


def run(arguments: argparse.Namespace) -> int:
    sources = batch.find_sources(arguments.paths)
    if arguments.pipeline_layout:
        return _merge(arguments, sources)
    is_keyed = arguments.json and not batch.is_single(arguments.paths)
    shown = 0
    for source, text in batch.each(partial(_describe, arguments, _terminal()), sources):
        if isinstance(text, SpvmodError):
            continue
        if is_keyed:
            indented = text.replace("\n", "\n  ")
            print("," if shown else "{", f"  {json.dumps(source.path)}: {indented}", sep="\n", end="")
        else:
            print("\n" * bool(shown) + text)
        shown += 1
    if is_keyed:
        print("\n}" if shown else "{}")
    return int(shown < len(sources))
