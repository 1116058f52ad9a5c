"""The shadows of races: a cell for each part of memory that is accessed on its own, with a history for each kind."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial

import attrs

from spvmod import Builder, Instruction, Instrumenter, Op, Variable, trace_pointer
from spvmod.analysis.layout import address_of
from spvmod.edit.carrying import sources_of
from spvmod.edit.words import Word, apply
from spvmod.instrument.format.descriptions import Shadow
from spvmod.instrument.shadows.bound import BoundShadow, slot_of
from spvmod.instrument.shadows.memory import Place, ShadowMemory, VariableShadow, is_overlaid, word_of
from spvmod.ir.type_kinds import types_within, without_arrays
from spvmod.ir.walk import post_order
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Size, Sizes, fixed, is_composite

from .accesses import Access, Kind, Space
from .values import is_small

_WIDEST_CELL = 16  # bytes
_RECORD_WORDS = 2
_NO_ROOM = "a workgroup's shared memory was not checked for races; raise the option shared-pool"


@attrs.frozen
class Histories:
    """What one cell holds."""

    kinds: tuple[Kind, ...]
    depth: int

    @classmethod
    def of(cls, accesses: Iterable[Access], depth: int) -> "Histories":
        present = {access.kind for access in accesses}
        return cls(tuple(kind for kind in Kind if kind in present), depth)

    @property
    def words(self) -> int:
        return len(self.kinds) * self.depth * _RECORD_WORDS

    def latest(self, kind: Kind) -> int:
        """The number of a history's first record."""
        return self.kinds.index(kind) * self.depth

    def mask(self, is_wanted: Callable[[Kind], bool], depth: int | None = None) -> int:
        """A bit for each record of those kinds, or for the first `depth` of each."""
        return sum((1 << (depth or self.depth)) - 1 << self.latest(kind) for kind in filter(is_wanted, self.kinds))


@attrs.frozen
class RaceShadow:
    memory: ShadowMemory
    histories: Histories
    window: Callable[[Builder], tuple[Word, Word]] | None = None
    """For shared memory: the index of its first word, and a length that is 0 if the workgroup has no slice."""

    def reach(self, builder: Builder, place: Place, count: Word) -> Callable[[int], Word]:
        """For that many cells from a place on: gives each one's first word, or 0 if they do not exist."""
        exists, index = self.memory.reach(builder, place, count)
        if self.window:
            first, length = self.window(builder)
            exists = apply(builder, Op.LogicalAnd, exists, apply(builder, Op.INotEqual, length, 0))
            index = apply(builder, Op.IAdd, first, index)
        words = self.histories.words
        return lambda cell: apply(builder, Op.Select, exists, apply(builder, Op.IAdd, index, cell * words), 0)


def regions_of(accesses: Sequence[Access]) -> Iterable[list[Access]]:
    """Sort the accesses of one space into those that need one shadow.

    The host may bind one buffer or image twice, so all of those are one region. So are the shared variables that
    overlap, or that a pointer which is passed on can lead to.
    """
    indirect = [item for item in accesses if not isinstance(trace_pointer(item.memory.operand).root, Variable)]
    passed = {variable for access in indirect for variable in access.destination.variables}
    regions: dict[Hashable, list[Access]] = {}
    for access in accesses:
        variable = access.destination.variables[0] if access.space is Space.SHARED else None
        key = "overlaid" if variable and is_overlaid(variable) else None if variable in passed else variable
        regions.setdefault(key, []).append(access)
    return regions.values()


def shadows_of_shared(
    probes: Instrumenter, regions: Iterable[Sequence[Access]], depth: int, pool_bytes: int | None
) -> list[RaceShadow]:
    """One for each region. They lie one after the other in the workgroup's slice."""
    sizes, pool_words, shadows = Sizes(), pool_bytes and pool_bytes // 4, []
    starts: list[Size] = [0]  # the last is the end of them all

    def window(start: Size, builder: Builder) -> tuple[Word, Word]:
        first, length = probes.workgroup_scratch(builder, "races", starts[-1], warning=_NO_ROOM, pool_words=pool_words)
        return apply(builder, Op.IAdd, first, word_of(builder, start)), length

    for accesses in regions:
        variables = list(dict.fromkeys(item for access in accesses for item in access.destination.variables))
        accessed = {access.memory.type for access in accesses if access.memory.type}
        atom, *others = map(without_arrays, {*accessed, *filter(None, (item.data_type for item in variables))})
        is_atom = set(others) <= {atom} and is_small(atom)  # no access takes only a part of a vector or struct
        histories = Histories.of(accesses, depth)
        memory = VariableShadow(
            variables, sizes, atom=atom if is_atom else None, accessed=accessed, cell_words=histories.words
        )
        shadows.append(RaceShadow(memory, histories, partial(window, starts[-1])))
        starts.append(sizes.sum(starts[-1], memory.words))
    return shadows


def shadow_of_bound(probes: Instrumenter, accesses: Sequence[Access], depth: int) -> RaceShadow:
    """For all buffers, or for all images."""
    is_image, histories = accesses[0].space is Space.IMAGES, Histories.of(accesses, depth)
    unit = 1 if is_image else _cell_bytes(accesses)
    kinds: dict[tuple[int, int] | None, set[Kind]] = {}
    variables: dict[Variable | None, None] = {}
    for access in accesses:
        for variable in access.destination.variables or [None]:
            variables[variable] = None
            kinds.setdefault(slot_of(variable), set()).add(access.kind)
    # The stages of one draw must not share a shadow: they number their workgroups alike, and Vulkan orders them.
    name = "races in " + ", ".join(sorted({entry.stage for entry in probes.module.entry_points}))

    def describe(variable: Variable | None) -> Shadow:
        own = kinds[slot_of(variable)]
        can_race = any(kind.conflicts_with(other) for kind in own for other in own)
        title = variable and (variable.display_name or "the resource at {}.{}".format(*variable.slot or ()))
        return Shadow(
            name=name,
            subject="image" if is_image else "buffer" if variable else "pointers",
            cell_bytes=unit,
            cell_words=histories.words,
            aliased_only=not can_race,
            is_written=any(kind.writes for kind in own),
            warning=f"races in {title} were not looked for: the host gave it no shadow" if can_race and title else "",
        )

    return RaceShadow(BoundShadow(probes.module, {item: describe(item) for item in variables}, unit), histories)


def _cell_bytes(accesses: Sequence[Access]) -> int:
    """A cell is as wide as it can be without any access taking only a part of it."""
    layouts, edges = ExplicitLayout(sizes=Sizes()), [_WIDEST_CELL]

    def sources(pointer: Instruction) -> list[Instruction]:
        return [source for source, _ in sources_of(trace_pointer(pointer).root)]

    bound = [access.memory.operand for access in accesses if access.destination.variables]
    for address in (address_of(pointer, layouts) for pointer in post_order(bound, sources, allow_cycles=True)):
        distances = address.offset, *(term.stride for term in address.terms)
        edges += [distance if isinstance(distance, int) else 1 for distance in distances]
    for access in accesses:
        layout = address_of(access.memory.operand, layouts).layout_of(access.memory.type, layouts)
        assert layout is not None
        if is_small(layout.type) and access.destination.variables:
            scalars = list(layout.scalars())
            edges += {start for start, _ in scalars} ^ {start + fixed(leaf.size) for start, leaf in scalars}
        else:  # a device address is only sure to be a multiple of its scalars' size
            edges += [layouts.size(part) for part in types_within(layout.type) if not is_composite(part)]
    return math.gcd(*edges)
