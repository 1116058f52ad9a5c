"""Many modules that share one record buffer, one log, one address table, one manifest and one report."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import Final

import attrs

from spvmod.enums import Decoration
from spvmod.errors import EditError, UsageError
from spvmod.instrument.codegen.declarations import is_instrumented, numbers, reinitialize
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format.descriptions import Member, Region
from spvmod.instrument.format.manifest import Manifest, checksum
from spvmod.instrument.placement import symbols
from spvmod.instrument.placement.binding_slots import TakenSlot, free_slot, move_to_slot, taken_slots
from spvmod.instrument.placement.relocatable import Needs, Part, detach
from spvmod.instrument.probes.module_probes import Records
from spvmod.ir.values import Variable
from spvmod.module import Module, companion_of, load

# The name of a set's manifest, in the folder that holds its modules.
SET_MANIFEST = "records.manifest.json"
_VERSION: Final = 2


class RecordSet:
    """One record buffer for any number of modules, such as the stages of a pipeline or all those of a program.

    Apply the passes to each module as usual, and then `add` it. The modules reach the buffer in one of three ways:

    - through a descriptor at `set` and `binding`. What is not given is chosen so that it is free in the first module
      and in all of `beside`;
    - at the device `address`, which becomes a constant in their code;
    - at the address that the host gives as two uint32 specialization constants, the low word at `address_spec_id`
      and the high word at the next id.

    With an address, no descriptor set or pipeline layout has to change. `log_size`, in bytes, and `address_ranges`
    are by default what the passes of the first module that needs them asked for. `max_size` limits the buffer.
    """

    def __init__(
        self,
        *,
        set: int | None = None,
        binding: int | None = None,
        beside: Iterable[Module] = (),
        address: int | None = None,
        address_spec_id: int | None = None,
        log_size: int | None = None,
        address_ranges: int | None = None,
        max_size: int = layout.MAX_BYTES,
    ) -> None:
        if [set is not None or binding is not None, address is not None, address_spec_id is not None].count(True) > 1:
            raise UsageError("the record buffer is reached in one way: by set and binding, address or address_spec_id")
        if address is not None and not (isinstance(address, int) and 0 < address < 1 << 64 and address % 4 == 0):
            raise UsageError(f"the record buffer's address is a multiple of 4 above 0, not {address!r}")
        if address_spec_id is not None and not (
            isinstance(address_spec_id, int) and 0 <= address_spec_id < layout.UNKNOWN
        ):
            raise UsageError(f"address_spec_id is a specialization constant's id, not {address_spec_id!r}")
        self._wanted_slot = set, binding
        self._slot: tuple[int, int] | None = None
        self._address, self._spec_id = address, address_spec_id
        self._max_size = min(max_size, layout.MAX_BYTES)
        self._used = layout.HEADER_WORDS
        self._regions: dict[str, Region] = {}
        self._members: list[Member] = []
        self._features: dict[str, None] = {}
        self._properties: dict[str, None] = {}
        self._fingerprint = 0
        self._beside: list[tuple[int, int, bool]] = [slot for module in beside for slot in _own_slots(module)]
        if log_size is not None:
            self._add_regions({symbols.LOG: symbols.checked_size("log_size", log_size) // 4})
        if address_ranges is not None:
            self._add_regions({symbols.ADDRESS_TABLE: symbols.checked_size("address_ranges", address_ranges)})

    @property
    def _by_address(self) -> bool:
        return self._address is not None or self._spec_id is not None

    def add(self, module: Module, name: str = "") -> None:
        """Make a module record here, under a name for reports. It takes no more probes, and `save` writes it alone.

        One without probes is only listed. After an error, the set and the module are as they were.
        """
        if companion_of(module) is None and is_instrumented(module):
            raise EditError("the module is in a set already, or was loaded with its probes; start from the original")
        self._check(module, detach(module.copy(), self._by_address))
        self._place(module, detach(module, self._by_address), name)

    def manifest(self) -> Manifest:
        """For the modules that have been added so far."""
        set, binding = (None, None) if self._by_address else self._slot_for(Needs())
        return Manifest(
            set=set,
            binding=binding,
            address_spec_id=self._spec_id,
            size=4 * self._used,
            features=tuple(self._features),
            properties=tuple(self._properties),
            log=self._regions.get(symbols.LOG),
            address_table=self._regions.get(symbols.ADDRESS_TABLE),
            fingerprint=zlib.crc32(ascii((self._used, self._regions)).encode(), self._fingerprint),
            version=_VERSION,
            members=tuple(self._members),
        )

    def _slot_for(self, needs: Needs) -> tuple[int, int]:
        """The first module settles it, and its passes' options count where the set was given none."""
        if self._slot is not None:
            return free_slot(needs.taken, *self._slot)
        wanted = needs.wanted_slot if self._wanted_slot == (None, None) else self._wanted_slot
        return free_slot([*self._beside, *needs.taken], *wanted)

    def _add_regions(self, capacities: dict[str, int]) -> None:
        for name, capacity in capacities.items():
            words = symbols.region_words(name, capacity, _VERSION)
            symbols.check_size(self._used + words, self._max_size)
            self._regions[name] = Region(self._used, capacity)
            self._used += words

    def _new_regions(self, needs: Needs) -> dict[str, int]:
        return {name: capacity for name, capacity in needs.regions.items() if name not in self._regions}

    def _check(self, module: Module, needs: Needs) -> None:
        """Raise, before anything has changed, if the module cannot join."""
        words = [symbols.region_words(name, capacity, _VERSION) for name, capacity in self._new_regions(needs).items()]
        symbols.check_size(self._used + sum(words) + needs.member.words, self._max_size)
        if not self._by_address:
            self._slot_for(needs)
        used_ids = {item.spec_id for item in module.types.constants} if self._spec_id is not None else ()
        if self._spec_id is not None and (self._spec_id in used_ids or self._spec_id + 1 in used_ids):
            raise EditError(f"the address cannot take SpecId {self._spec_id} and the next, since the shader uses one")

    def _place(self, module: Module, needs: Needs, name: str) -> None:
        self._slot = None if self._by_address else self._slot_for(needs)
        self._add_regions(self._new_regions(needs))
        last = self._members[-1] if self._members else Member(sites=())
        base, first_site = self._used, last.first_site + len(last.sites)
        self._used += needs.member.words
        values = symbols.values(base, base + needs.member.slot_words, first_site, _VERSION, self._regions)
        for symbol, variable_id in needs.symbols.items():
            reinitialize(_variable(module, variable_id), *numbers(module, values[symbol]))
        if needs.variable is not None and self._slot is not None:
            move_to_slot(module[needs.variable], self._slot)
        for half, constant in enumerate(map(module.__getitem__, needs.address or ())):
            constant.set_operand("value", (self._address or 0) >> 32 * half & 0xFFFFFFFF)
            if self._spec_id is not None:
                constant.decorate(Decoration.SpecId, self._spec_id + half)
        member = attrs.evolve(needs.member, name=name, crc32=checksum(module), base=base, first_site=first_site)
        self._members.append(member)
        self._features |= dict.fromkeys(needs.features)
        self._properties |= dict.fromkeys(needs.properties)
        self._fingerprint = zlib.crc32(ascii((name, member.crc32, len(member.sites))).encode(), self._fingerprint)


class PartSet(RecordSet):
    """For `rewrite`, which instruments in other processes."""

    def place(self, part: Part, name: str = "") -> bytes:
        """As `add`, for a part. Returns the binary that is to run."""
        module = load(part.code)
        self._check(module, part.needs)
        self._place(module, part.needs, name)
        return module.to_bytes()

    def keep_clear_of(self, taken: Iterable[tuple[int, int, bool]]) -> None:
        """As the argument `beside`."""
        self._beside += taken


def _variable(module: Module, id: int) -> Variable:
    return module[id]  # type: ignore[return-value]


def _own_slots(module: Module) -> list[TakenSlot]:
    records = companion_of(module)
    return records.linkage.own_slots() if isinstance(records, Records) else taken_slots(module)
