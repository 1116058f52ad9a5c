"""The record of a whole module."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import attrs

from spvmod.errors import NotFoundError
from spvmod.reflection.model.layouts import Layout
from spvmod.reflection.model.resources import Binding, InlineBlock, SpecConstant
from spvmod.reflection.model.stages import Stage, by_set, find_binding, matching
from spvmod.reflection.model.vocabulary import joined
from spvmod.reflection.output import serialize
from spvmod.text import listing

if TYPE_CHECKING:
    from spvmod.clspv.records import ClspvReflection
    from spvmod.display import Part


@attrs.frozen
class Reflection:
    """What a module declares and does, as it was when `reflect` ran."""

    entry_points: tuple[Stage, ...]
    bindings: tuple[Binding, ...]
    """In the order of set and binding, unused and aliased ones too."""
    push_constants: tuple[InlineBlock, ...]
    spec_constants: tuple[SpecConstant, ...]
    pointees: tuple[Layout, ...]
    """The structs that device pointers point to. Their names are unique."""
    version: tuple[int, int]
    generator: str
    generator_version: int
    source_language: str | None
    source_version: int | None
    source_file: str | None
    addressing_model: str
    memory_model: str
    capabilities: tuple[str, ...]
    extensions: tuple[str, ...]
    imports: tuple[str, ...]
    clspv: "ClspvReflection | None"
    problems: tuple[str, ...]
    """What could not be worked out, and what was assumed in its place."""

    @property
    def sets(self) -> dict[int, tuple[Binding, ...]]:
        return by_set(self.bindings)

    def entry_point(self, name: str | None = None, stage: str | None = None) -> Stage:
        """The one entry point with that name and stage. Leave out what is not needed to tell them apart."""
        names = [(item.name, item.stage) for item in self.entry_points]
        found = matching(names, name, stage)
        if len(found) > 1:
            known = listing("{} ({})".format(*names[at]) for at in found)
            raise NotFoundError(f"several entry points match, so give a name and a stage: {known}")
        return self.entry_points[found[0]]

    def binding(self, key: str | tuple[int, int]) -> Binding:
        """By name, by its block's name, or by (set, binding).

        Where that means several variables on one binding, the result is the first, with the accesses of all.
        """
        return find_binding(self.bindings, key, "there are")

    def pointee(self, name: str) -> Layout:
        """The struct that a member's `pointer_to` names."""
        for item in self.pointees:
            if item.name == name:
                return item
        raise NotFoundError(f"no pointee is called {name!r}; there are: {listing(item.name for item in self.pointees)}")

    def to_dict(self) -> dict[str, Any]:
        """The object that `spvmod reflect --json` prints."""
        return {
            "entry_points": [serialize.stage(item) for item in self.entry_points],
            "bindings": [serialize.binding(item) for item in self.bindings],
            "push_constants": [serialize.inline_block(item) for item in self.push_constants],
            "spec_constants": [serialize.spec_constant(item) for item in self.spec_constants],
            "pointees": [serialize.layout(item) for item in self.pointees],
            "version": "{}.{}".format(*self.version),
            **serialize.fields(self, "generator generator_version source_language source_version source_file"),
            **serialize.fields(self, "addressing_model memory_model capabilities extensions imports"),
            "clspv": self.clspv.to_dict() if self.clspv else None,
            "problems": list(self.problems),
        }

    def _repr_html_(self) -> str:
        from spvmod.display import to_html

        return to_html(module_parts(self.source_file or "Reflection", self))


def module_parts(label: str, reflection: Reflection) -> Iterator["Part"]:
    """The tables that show a reflection to people. They are imported only here, since JSON has to start quickly."""
    from spvmod.display import Heading, line
    from spvmod.reflection.output.tables import resource_parts, stage_parts

    version = "SPIR-V {}.{}".format(*reflection.version)
    language = reflection.source_language and f"{reflection.source_language} {reflection.source_version or ''}".strip()
    yield Heading(label, joined(version, language, f"by {reflection.generator}"))
    for title, names in (("capabilities", reflection.capabilities), ("extensions", reflection.extensions)):
        if names:
            yield line(f"{title}: {joined(*names)}")
    yield from resource_parts(
        reflection.bindings, reflection.push_constants, reflection.pointees, reflection.spec_constants
    )
    for stage in reflection.entry_points:
        yield from stage_parts(stage, has_others=len(reflection.entry_points) > 1)
    if reflection.clspv:
        from spvmod.clspv.tables import clspv_parts

        yield from clspv_parts(reflection.clspv)
    if reflection.problems:
        yield Heading("Not worked out")
        yield from (line(problem, "yellow") for problem in reflection.problems)
