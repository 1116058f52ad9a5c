"""An instrumented module whose records have no place yet. It can be sent between processes, and placed there."""

from __future__ import annotations

from collections.abc import Mapping

import attrs

from spvmod.instrument.codegen.templates import RECORDS
from spvmod.instrument.format.descriptions import Member
from spvmod.instrument.placement.addressing import reach_by_address
from spvmod.instrument.placement.binding_slots import taken_slots
from spvmod.instrument.probes.module_probes import Records
from spvmod.module import Module, attach_companion, companion_of


@attrs.frozen(kw_only=True)
class Needs:
    """What a module needs of the set that it joins, and the ids to patch when it is placed."""

    member: Member = attrs.Factory(lambda: Member(sites=()))
    regions: Mapping[str, int] = attrs.Factory(dict)
    """The capacity that it asks for, by name."""
    features: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    symbols: Mapping[str, int] = attrs.Factory(dict)
    """The id of each one's variable."""
    variable: int | None = None
    """The id of the record buffer, where that is reached by a descriptor."""
    address: tuple[int, int] | None = None
    """The ids of the constants for its low and high word, where it is reached by an address."""
    taken: tuple[tuple[int, int, bool], ...] = ()
    """The shader's own bindings, as the fields of TakenSlots."""
    wanted_slot: tuple[int | None, int | None] = (None, None)
    """The set and the binding that the passes' options named."""


def detach(module: Module, by_address: bool) -> Needs:
    """End the module's instrumentation: it takes no more probes, and has no manifest of its own any more."""
    records = companion_of(module)
    if not isinstance(records, Records):
        return Needs(taken=tuple(slot[:] for slot in taken_slots(module)))
    linkage, variable = records.linkage, records.linkage.find(RECORDS)
    needs = Needs(
        member=records.member(),
        regions=linkage.capacities,
        features=records.features(),
        properties=records.properties(),
        symbols={name: item.id for name, item in linkage.symbol_variables.items()},
        variable=variable.id if variable else None,
        taken=tuple(slot[:] for slot in linkage.own_slots()),
        wanted_slot=records.wanted_slot,
    )
    if variable is not None and by_address:
        low, high = reach_by_address(variable)
        features = (*needs.features, "bufferDeviceAddress")
        needs = attrs.evolve(needs, variable=None, address=(low.id, high.id), features=features)
    attach_companion(module, None)
    return needs


@attrs.frozen
class Part:
    code: bytes = attrs.field(repr=False)
    """A valid module, which must not run until it has been placed."""
    needs: Needs
    stages: frozenset[str]

    @staticmethod
    def of(module: Module, *, by_address: bool) -> Part:
        """From a module that passes have been applied to. It need not have any probes."""
        needs = detach(module, by_address)
        return Part(module.to_bytes(), needs, frozenset(entry.stage for entry in module.entry_points))
