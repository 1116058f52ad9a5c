"""An instrumented module that is ready to join any set, and that can be kept in a cache or sent between processes."""

from __future__ import annotations

import json
from collections.abc import Mapping

import attrs

from spvmod.errors import FileError
from spvmod.instrument.codegen.templates import RECORDS
from spvmod.instrument.format.descriptions import Member
from spvmod.instrument.format.structuring import structure
from spvmod.instrument.placement.addressing import reach_by_address
from spvmod.instrument.placement.binding_slots import TakenSlot, taken_slots
from spvmod.instrument.probes.module_probes import Records
from spvmod.module import Module, attach_companion, companion_of


@attrs.frozen(kw_only=True)
class Needs:
    """What a module needs of the set that it joins, and the ids at which its code takes the set's answers."""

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
    wanted_slot: tuple[int | None, int | None] = (None, None)
    """The set and the binding that the passes' options named."""

    @property
    def taken_slots(self) -> list[TakenSlot]:
        """The bindings of the shader's own."""
        return [TakenSlot(*slot) for slot in self.taken]


def _plain(slots: list[TakenSlot]) -> tuple[tuple[int, int, bool], ...]:
    return tuple((slot.set, slot.binding, slot.is_open_ended) for slot in slots)


def detach(module: Module, by_address: bool) -> Needs:
    """End the module's instrumentation: it takes no more probes, and has no manifest of its own any more."""
    records = companion_of(module)
    if not isinstance(records, Records):
        return Needs(taken=_plain(taken_slots(module)))
    linkage, variable = records.linkage, records.linkage.find(RECORDS)
    needs = Needs(
        member=records.member(),
        regions={name: region.capacity for name, region in linkage.regions.items()},
        features=records.features(),
        properties=records.properties(),
        symbols={name: item.id for name, item in linkage.symbol_variables.items()},
        variable=variable.id if variable else None,
        taken=_plain(linkage.own_slots()),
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
    """A valid module, which must not run until a RecordSet has placed it."""
    needs: Needs

    @staticmethod
    def of(module: Module, *, by_address: bool) -> Part:
        """From a module that passes have been applied to. It need not have any probes."""
        needs = detach(module, by_address)
        return Part(module.to_bytes(byte_order="little"), needs)

    @property
    def member(self) -> Member:
        return self.needs.member

    @property
    def features(self) -> tuple[str, ...]:
        return self.needs.features

    def to_bytes(self) -> bytes:
        return json.dumps(attrs.asdict(self.needs)).encode() + b"\n" + self.code

    @staticmethod
    def from_bytes(data: bytes) -> Part:
        """Only for what this very release wrote."""
        text, _, code = data.partition(b"\n")
        try:
            return Part(code, structure(json.loads(text), Needs))
        except ValueError as error:
            raise FileError(f"this is no instrumented module with its sites: {error}") from None
