"""CheckRaces: two invocations touch the same bytes, one of them writes, and no barrier orders them.

Each invocation counts the barriers that it has passed, and stamps its accesses with that count and with who it is. A
shadow of the memory keeps enough stamps to show any access that is unordered with a new one, so the verdict does not
depend on the order in which they ran. The shadow of shared memory is lent to the workgroup from the record buffer, and
the host lays out those of buffers and images. An access to shared memory that can only meet harmless ones before the
next barrier gets no probe.

It assumes that all of a workgroup's invocations pass the same workgroup barriers, which CheckDivergence checks. The
counts cannot follow a hand-off through atomic flags, so where the code could hold one, a race is only a warning.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import attrs

from spvmod import CallGraph, Instrumenter, InstrumentingPass, Module, Note, Selection, paused_collector
from spvmod.instrument.shadows.routines import records_of
from spvmod.instrument.shadows.workgroup_scratch import WORKGROUP_STAGES

from ..common.unrolling import keep_rolled
from .accesses import Access, Kind, Space, find_accesses
from .atomics import refine_atomics
from .clocks import Clock
from .neighbours import stretches_of
from .ordering import Ordering
from .ownership import Ownership
from .probing import Prober
from .shadows import regions_of, shadow_of_bound, shadows_of_shared

_CLAMPED = ("buffer-bounds", "array-bounds", "descriptor-index", "texel-bounds")


@attrs.frozen(kw_only=True)
class CheckRaces(InstrumentingPass):
    """Report races between invocations, in shared memory, buffers and storage images."""

    is_check = True

    buffer_races: bool = attrs.field(
        default=True, metadata={"help": "look at buffers and images too; the host has to lay out their shadows"}
    )
    shared_pool: int | None = attrs.field(
        default=None, metadata={"help": "bytes of the record buffer for the shadows of shared memory (default: to fit)"}
    )

    def __call__(self, module: Module) -> list[Note]:
        selection = Selection(self, module)
        with paused_collector():
            self._instrument(selection, selection.probes)
        return selection.probes.notes

    def _instrument(self, selection: Selection, probes: Instrumenter) -> None:
        graph = CallGraph(probes.module)
        stages = {item: {entry.stage for entry in graph.entry_points_of(item)} for item in probes.functions()}
        functions = [item for item, found in stages.items() if found & WORKGROUP_STAGES]
        found = find_accesses(selection, {item for item in functions if stages[item] <= WORKGROUP_STAGES})
        plans: list[tuple[Clock, list[list[Access]]]] = []
        for space in Space:
            accesses = [access for access in found if access.space is space]
            write = next((access.instruction for access in accesses if access.kind.writes), None)
            if write and space is not Space.SHARED and not self.buffer_races:
                probes.note(write, "races in buffers and images are not looked for, since buffer-races is off")
            elif write and (
                regions := _rival_accesses(accesses, ordering := Ordering(probes, functions, space, accesses))
            ):
                plans.append((Clock(probes, ordering, [access for region in regions for access in region]), regions))
        if plans and any(site.fields.get("kind") in _CLAMPED for site in records_of(probes.module).sites):
            probes.note(
                None, "CheckRaces ran after CheckBounds, so it takes a wrong index for the one that replaces it"
            )
        wanted = {access.instruction for _, regions in plans for region in regions for access in region}
        keep_rolled(probes.functions(), wanted)
        holders = dict.fromkeys(item.function for item in wanted)
        stretches = [x for function in functions if function in holders for x in stretches_of(probes, function, wanted)]
        stamp_bits = max(
            (clock.stamp_bits for clock, _ in plans if clock.ordering.space is not Space.SHARED), default=0
        )
        for clock, regions in plans:
            if clock.ordering.space is Space.SHARED:
                shadows = list(shadows_of_shared(probes, regions, clock.depth, self.shared_pool))
            else:
                shadows = [shadow_of_bound(probes, region, clock.depth) for region in regions]
            prober = Prober(
                probes, clock, {x: shadow for region, shadow in zip(regions, shadows, strict=True) for x in region}
            )
            for stretch in stretches:
                prober.probe(stretch)
        for clock, _ in plans:  # last, so that a clock starts before any probe and ticks before those after its barrier
            clock.add_code(stamp_bits)


def _rival_accesses(accesses: Sequence[Access], ordering: Ordering) -> list[list[Access]]:
    """Those that may race with some other, by region."""
    for access in accesses:
        access.doubt = ordering.doubt_about(access)
    refine_atomics(accesses, ordering)
    late = [x for x in accesses if x.kind is Kind.WRITE and x.instruction in ordering.late_writes]
    ownership, regions = Ownership(ordering.entries), []
    for region in regions_of([*accesses, *(attrs.evolve(access, kind=Kind.LATE_WRITE) for access in late)]):
        keys = {access: ownership.key_of(access) if access.space is Space.SHARED else None for access in region}
        phases: dict[tuple[Kind, Hashable], int] = defaultdict(int)
        for access, key in keys.items():
            phases[access.kind, key] |= ordering.phases_of(access)
        for access, key in keys.items():
            own = ordering.phases_of(access) if access.kind is not Kind.LATE_WRITE else 0
            met = {kind for (kind, other), theirs in phases.items() if own & theirs and (key is None or key != other)}
            access.rivals = frozenset(filter(access.kind.conflicts_with, met))
        is_met = any(Kind.LATE_WRITE in access.rivals for access in region)
        regions.append([x for x in region if x.rivals or (x.kind is Kind.LATE_WRITE and is_met)])
    return list(filter(None, regions))
