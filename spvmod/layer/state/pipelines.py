"""Pipelines and shader objects, and the variants of the program's modules that they hold."""

from collections.abc import Mapping
from functools import cached_property

import attrs

from spvmod.instrument.format.descriptions import HostWord, Member
from spvmod.instrument.placement.relocatable import Needs
from spvmod.instrument.report.decoding import Decoder
from spvmod.layer.rewrite.shaders import Shader
from spvmod.layer.state.descriptors import SetLayout
from spvmod.layer.state.objects import Object
from spvmod.reflection import Stage

Slot = tuple[int, int]
"""A set and a binding."""


@attrs.define(eq=False)
class PipelineLayout:
    sets: list[SetLayout | None]
    push_end: int


@attrs.define(eq=False, slots=False)
class Variant:
    """A module as one stage of some pipelines on one device, with their specialization constants."""

    number: int
    shader: Shader | None
    """None where the program gave a binary or an identifier, and no SPIR-V."""
    stage: str
    entry_point: str
    specialization: Mapping[int, bytes]
    position: int
    """Of its record in a command's row."""
    subgroup_size: int | None = None
    has_full_subgroups: bool = False
    """Both as its pipeline requires."""
    code: bytes = attrs.field(default=b"", repr=False)
    """What the driver gets. It is empty for the original."""
    needs: Needs | None = None
    """None unless it records something."""
    knows_command: bool = True
    """Whether the layer pushes the words by which it finds its command."""
    knows_descriptors: bool = True
    layout_counts: dict[Slot, int] = attrs.Factory(dict)
    """Where descriptors are not known: the largest count that its layouts give each binding."""

    @cached_property
    def member(self) -> Member:
        return self.needs.member if self.needs else Member(sites=())

    @cached_property
    def host_words(self) -> list[tuple[Slot, HostWord]]:
        """In the order in which it reads them."""
        return [(item.slot, item) for item in sorted(self.member.host_words, key=lambda item: item.offset)]

    @cached_property
    def decoder(self) -> Decoder:
        assert self.shader
        return Decoder(self.member, self.shader.number, self.shader.hash)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """The bindings that its module declares."""
        if self.needs:
            return tuple(dict.fromkeys((set, binding) for set, binding, _ in self.needs.taken))
        found = self.shader and self.shader.reflection
        return tuple(dict.fromkeys((item.set, item.binding) for item in found.bindings)) if found else ()

    @cached_property
    def _reflected(self) -> Stage | None:
        stages = self.shader.reflection.entry_points if self.shader and self.shader.reflection else ()
        return next((item for item in stages if (item.name, item.stage) == (self.entry_point, self.stage)), None)

    @cached_property
    def accesses(self) -> Mapping[Slot, frozenset[str]] | None:
        """What its entry point does with each binding that it uses, in reflection's words. None if that is unknown."""
        if self._reflected is None:
            return None
        found: dict[Slot, frozenset[str]] = {}
        for item in self._reflected.bindings:
            if item.used:
                found[item.set, item.binding] = found.get((item.set, item.binding), frozenset()) | set(item.access)
        return found

    @cached_property
    def input_locations(self) -> frozenset[int]:
        inputs = [item for item in self._reflected.inputs if item.used] if self._reflected else []
        return frozenset(x.location + at for x in inputs if x.location is not None for at in range(x.locations or 1))

    @cached_property
    def written_slots(self) -> frozenset[Slot]:
        if self.accesses is None:
            return frozenset(self.slots)
        return frozenset(slot for slot, kinds in self.accesses.items() if kinds & {"write", "atomic"})

    @property
    def uses_pointers(self) -> bool:
        return self.shader is None or self.shader.has_pointers


@attrs.define(eq=False)
class Pipeline(Object):
    """A shader object is one too."""

    variants: tuple[Variant, ...]
    vertex_input: object = None
    """Where vertices are followed: its state.vertices.VertexInput."""
