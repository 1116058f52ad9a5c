"""Which accesses may race with which, as far as the code alone shows. Only those need a probe."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import attrs

from .accesses import Access, Kind, Space
from .atomics import refine_atomics
from .ordering import Ordering
from .ownership import Ownership
from .shadows import regions_of


def racing_regions(accesses: Sequence[Access], ordering: Ordering) -> list[list[Access]]:
    """Gives the accesses of one space their doubts and rivals, and returns those that have any rival, by region."""
    for access in accesses:
        access.doubt = ordering.doubt_about(access)
    refine_atomics(accesses, ordering)
    late = [access for access in accesses if access.kind is Kind.WRITE and access.instruction in ordering.late_writes]
    ownership = Ownership(ordering.entries)
    regions = regions_of([*accesses, *(attrs.evolve(access, kind=Kind.LATE_WRITE) for access in late)])
    return [racing for region in regions if (racing := _with_rivals(region, ordering, ownership))]


def _with_rivals(region: Sequence[Access], ordering: Ordering, ownership: Ownership) -> list[Access]:
    """Two accesses are rivals if their kinds conflict, they can run in one phase, and they can be to the same bytes."""
    keys = {access: ownership.key_of(access) if access.space is Space.SHARED else None for access in region}
    phases: dict[tuple[Kind, Hashable], int] = defaultdict(int)
    for access, key in keys.items():
        phases[access.kind, key] |= ordering.phases_of(access)
    for access, key in keys.items():
        if access.kind is not Kind.LATE_WRITE:  # that is only a record for the others to find
            own = ordering.phases_of(access)
            met = {kind for (kind, other), theirs in phases.items() if own & theirs and (key is None or key != other)}
            access.rivals = frozenset(filter(access.kind.conflicts_with, met))
    is_late_met = any(Kind.LATE_WRITE in access.rivals for access in region)
    return [access for access in region if access.rivals or (access.kind is Kind.LATE_WRITE and is_late_met)]
