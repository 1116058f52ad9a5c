"""Checking the arguments of `dispatch` and `draw` that do not depend on the shader."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from spvmod.errors import UsageError
from spvmod.runtime.execute.shaders import MODELS, Shader
from spvmod.validation import ValidationOptions

GivenStage = tuple[str, Shader, str | None]
"""A stage's name, its shader, and the entry point if one was chosen."""


def _whole_numbers(given: Any) -> list[int]:
    try:
        return [operator.index(count) for count in (given if isinstance(given, Iterable) else [given])]
    except TypeError:
        return []


def groups_from(groups: Any) -> tuple[int, ...]:
    counts = _whole_numbers(groups)
    if not 1 <= len(counts) <= 3 or min(counts) < 0:
        raise UsageError(f"groups takes one to three whole numbers, not {groups!r}")
    return (*counts, 1, 1)[:3]


def size_from(size: Any) -> tuple[int, int]:
    lengths = _whole_numbers(size)
    if len(lengths) != 2 or min(lengths) < 1:
        raise UsageError(f"size takes a width and a height of at least 1, not {size!r}")
    return lengths[0], lengths[1]


def count_from(name: str, count: Any, least: int) -> int:
    if isinstance(count, Iterable) or not least <= next(iter(_whole_numbers(count)), -1) < 1 << 32:
        raise UsageError(f"{name} takes a whole number from {least}, not {count!r}")
    return int(count)


def list_from(name: str, given: Any, items: str) -> list[Any]:
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise UsageError(f"{name} takes a list of {items}, not {given!r}")
    return list(given)


def mapping_from(name: str, mapping: Any) -> Mapping[Any, Any]:
    if mapping is not None and not isinstance(mapping, Mapping):
        raise UsageError(f"{name} takes a dictionary, not {type(mapping).__name__}")
    return mapping or {}


def check_timeout(timeout: object) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise UsageError(f"timeout takes a number of seconds above 0, not {timeout!r}")


def check_subgroup_size(size: object) -> None:
    if size is not None and not (isinstance(size, int) and size > 0 and size.bit_count() == 1):
        raise UsageError(f"subgroup_size takes a power of two, not {size!r}")


def validation_from(validate: bool | ValidationOptions) -> ValidationOptions | None:
    return validate if isinstance(validate, ValidationOptions) else ValidationOptions() if validate else None


def draw_stages(shaders: Mapping[str, Shader | None], entry: str | Mapping[str, str] | None) -> list[GivenStage]:
    """The stages that are given, in the order of the pipeline. A single name in `entry` is the fragment shader's."""
    stages = [stage for stage in MODELS if shaders.get(stage) is not None]
    if "fragment" not in stages:
        raise UsageError("a draw needs a fragment shader")
    entries = entry if isinstance(entry, Mapping) else {"fragment": entry}
    if unknown := [key for key in entries if key not in stages]:
        raise UsageError(f"entry names the stage {unknown[0]!r}, and the draw has {', '.join(stages)}")
    for stage, needed in (
        ("task", "mesh"),
        ("geometry", "vertex"),
        ("tessellation_control", "vertex"),
        ("tessellation_control", "tessellation_evaluation"),
        ("tessellation_evaluation", "tessellation_control"),
    ):
        if stage in stages and needed not in stages:
            raise UsageError(f"a draw with a {stage} shader needs a {needed} shader too")
    if "mesh" in stages and "vertex" in stages:
        raise UsageError("a draw has either a vertex shader or a mesh shader, not both")
    return [(stage, item, entries.get(stage)) for stage in stages if (item := shaders[stage]) is not None]
