"""The manifest of a module that has a record buffer to itself."""

import zlib
from collections.abc import Mapping
from typing import Any

import attrs

from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format.descriptions import Member, Region
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.placement import symbols

_PLACED = ("sites", "arrays", "descriptor_counts", "bound_sizes", "shadows")


def manifest_alone(
    member: Member,
    capacities: Mapping[str, int],
    slot: tuple[int, int],
    features: tuple[str, ...],
    properties: tuple[str, ...],
) -> Manifest:
    """The header is followed by the regions and the module's words. Version 1 counts offsets from the start."""
    regions, base = {}, layout.HEADER_WORDS
    for name, capacity in capacities.items():
        regions[name] = Region(base, capacity)
        base += symbols.region_words(name, capacity, version=1)
    shifted: dict[str, Any] = {
        name: tuple(x if x.offset is None else attrs.evolve(x, offset=base + x.offset) for x in getattr(member, name))
        for name in _PLACED
    }
    manifest = Manifest(
        version=1,
        members=(attrs.evolve(member, **shifted),),
        set=slot[0],
        binding=slot[1],
        size=4 * (base + member.words),
        features=features,
        properties=properties,
        log=regions.get(symbols.LOG),
        address_table=regions.get(symbols.ADDRESS_TABLE),
        fingerprint=0,
    )
    return attrs.evolve(manifest, fingerprint=zlib.crc32(ascii(manifest).encode()))
