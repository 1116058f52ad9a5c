"""Records of an entry point and its interface."""

import re
from collections.abc import Mapping
from typing import Any

import attrs

from spvmod.enums import StorageClass
from spvmod.errors import NotFoundError
from spvmod.ir.values import EntryPoint, Variable
from spvmod.reflection.model.resources import Binding, ByteRange, HeapAccess, InlineBlock, SamplerPair
from spvmod.text import listing


@attrs.frozen
class InterfaceVariable:
    """An input or output, or a member of one. A built-in has no location."""

    name: str | None
    location: int | None
    locations: int | None
    """How many it takes."""
    component: int | None
    format: str | None
    """Vulkan's name for one column or element, such as `R32G32_SFLOAT`."""
    type_name: str
    dims: tuple[int | None, ...]
    """Without the per-vertex or per-primitive level."""
    builtin: str | None
    semantic: str | None
    blend_index: int | None
    """The Index decoration, for dual-source blending."""
    patch: bool
    per_vertex: bool
    per_primitive: bool
    qualifiers: tuple[str, ...]
    """Such as `flat` or `centroid`."""
    used: bool
    """Whether the code refers to the variable."""
    variable: Variable
    members: "tuple[InterfaceVariable, ...] | None"

    def occupied(self) -> tuple[tuple[range, range], ...]:
        """Where it lies, as pairs of locations and of the 32-bit components that it takes in each of them."""
        if self.location is None or not self.locations:
            return ()
        if self.members is not None and not self.dims:
            return tuple(span for member in self.members for span in member.occupied())
        first, start = self.location, self.component or 0
        # The format has a channel for each scalar of one element or column.
        widths = re.findall("[RGBA]([0-9]+)", self.format or "")
        count = sum(2 if width == "64" else 1 for width in widths) or 4
        if count > 4 and self.locations == 2:
            return (range(first, first + 1), range(4)), (range(first + 1, first + 2), range(count - 4))
        return ((range(first, first + self.locations), range(start, min(start + count, 4))),)

    def __repr__(self) -> str:
        return f"<InterfaceVariable {self.name!r}: {self.type_name!r} at {self.builtin or self.location}>"


@attrs.frozen
class Payload:
    """Data that passes between ray stages, or from a task shader to a mesh shader."""

    name: str | None
    kind: str
    """`ray_payload`, `incoming_ray_payload`, `callable_data`, `incoming_callable_data`, `hit_attribute`,
    `hit_object_attribute` or `task_payload`."""
    location: int | None
    size: int | None
    """Under scalar layout."""
    type_name: str
    member_names: tuple[str | None, ...]
    variable: Variable


@attrs.frozen
class Stage:
    """An entry point, with what its call graph uses."""

    name: str
    stage: str
    """Vulkan's name, such as `compute` or `closest_hit`."""
    local_size: tuple[int, ...] | None
    local_size_spec_ids: tuple[int | None, ...] | None
    execution_modes: Mapping[str, tuple[Any, ...]]
    """Operands by mode, in Khronos's spelling, with constants evaluated."""
    output_vertices: int | None
    output_primitives: int | None
    output_topology: str | None
    shared_memory_size: int | None
    """With the variables in the order of their declaration. See `shared_memory_bound`."""
    inputs: tuple[InterfaceVariable, ...]
    outputs: tuple[InterfaceVariable, ...]
    bindings: tuple[Binding, ...]
    """Only those that it uses."""
    push_constant: InlineBlock | None
    shader_record: InlineBlock | None
    payloads: tuple[Payload, ...]
    sampler_pairs: tuple[SamplerPair, ...]
    byte_ranges: tuple[ByteRange, ...]
    resource_heap_accesses: tuple[HeapAccess, ...]
    sampler_heap_accesses: tuple[HeapAccess, ...]
    instruction: EntryPoint
    shared_memory_bound: int | None = None
    """No order of the variables takes more than this. Vulkan lets a driver choose the order."""
    listed_only: tuple[Binding | InlineBlock, ...] = ()
    """The bindings and blocks that its interface lists although its code does not refer to them."""

    @property
    def sets(self) -> dict[int, tuple[Binding, ...]]:
        return by_set(self.bindings)

    def binding(self, key: str | tuple[int, int]) -> Binding:
        """A binding that it uses. See `Reflection.binding`."""
        return find_binding(self.bindings, key, f"the entry point {self.name!r} uses")


def declared_blocks(stage: Stage, storage: StorageClass) -> list[InlineBlock]:
    """The push constants or the shader records that an entry point either uses or lists."""
    blocks = stage.push_constant, stage.shader_record, *stage.listed_only
    return [item for item in blocks if isinstance(item, InlineBlock) and item.variable.storage_class == storage]


def matching(entries: list[tuple[str, str]], name: str | None, stage: str | None) -> list[int]:
    """The positions of the (name, stage) pairs that match. There has to be one."""
    found = [at for at, entry in enumerate(entries) if name in (None, entry[0]) and stage in (None, entry[1])]
    if not found:
        wanted = "".join(f" {part!r}" for part in (name, stage) if part is not None)
        known = listing("{} ({})".format(*entry) for entry in entries)
        raise NotFoundError(f"no entry point matches{wanted}; there are: {known}")
    return found


def by_set(bindings: tuple[Binding, ...]) -> dict[int, tuple[Binding, ...]]:
    sets: dict[int, list[Binding]] = {}
    for binding in bindings:
        sets.setdefault(binding.set, []).append(binding)
    return {number: tuple(members) for number, members in sets.items()}


def find_binding(bindings: tuple[Binding, ...], key: str | tuple[int, int], owner: str) -> Binding:
    found = [item for item in bindings if key in (item.name, (item.set, item.binding))]
    found = found or [item for item in bindings if item.layout and item.layout.name == key]
    if len({(item.set, item.binding) for item in found}) != 1:
        known = listing(f"{item.name or f'%{item.result_id}'} ({item.set}, {item.binding})" for item in bindings)
        raise NotFoundError(
            f"{'several bindings answer' if found else 'no binding answers'} to {key!r}; {owner}: {known}"
        )
    if len(found) == 1:
        return found[0]
    # Slang splits one buffer into a variable for each element type, and whoever asks means all of them.
    return attrs.evolve(
        found[0],
        used=any(item.used for item in found),
        sites=tuple(dict.fromkeys(site for item in found for site in item.sites)),
        indices=tuple(sorted({index for item in found for index in item.indices})),
        dynamically_indexed=any(item.dynamically_indexed for item in found),
    )
