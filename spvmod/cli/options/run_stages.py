"""Deciding from the shaders given to `spvmod run` whether it dispatches or draws, and with which entry points."""

from collections.abc import Sequence

import attrs

from spvmod.errors import NotFoundError, UsageError
from spvmod.runtime.execute.shaders import MODELS, LoadedShader
from spvmod.text import listing


@attrs.frozen
class Choice:
    shader: LoadedShader
    entry: str


def choose_stages(shaders: Sequence[LoadedShader], names: Sequence[str], *, must_draw: bool) -> dict[str, Choice]:
    """By stage. `names` choose among the entry points of a stage that has several."""
    stage_of = {model: stage for stage, model in MODELS.items()}
    entries = [(shader, entry) for shader in shaders for entry in shader.module.entry_points]
    known = listing(f"{entry.name} ({entry.execution_model.name})" for _, entry in entries)
    if unknown := [name for name in names if all(entry.name != name for _, entry in entries)]:
        raise NotFoundError(f"no entry point is called {unknown[0]!r}; there are: {known}")
    offered: dict[str, list[Choice]] = {}
    for shader, entry in entries:
        if stage := stage_of.get(entry.execution_model):
            offered.setdefault(stage, []).append(Choice(shader, str(entry.name)))
    compute = offered.pop("compute", [])
    if compute and len(shaders) > 1:
        raise UsageError("a compute shader runs alone; several shaders have to be the stages of one draw")
    if not must_draw and any(not names or item.entry in names for item in compute):
        offered = {"compute": compute}
    elif "fragment" not in offered:
        wanted = "fragment shader to draw with" if must_draw or offered else "compute or fragment entry point"
        raise NotFoundError(f"there is no {wanted}; there are: {known}")
    chosen = {}
    for stage, choices in offered.items():
        named = [item for item in choices if item.entry in names] or choices
        if len(named) > 1:
            raise UsageError(f"there are several {stage} entry points, so choose one with --entry; there are: {known}")
        chosen[stage] = named[0]
    return chosen
