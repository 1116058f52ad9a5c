"""What probes add to a module once and then share: variables, routines, and regions of the record buffer."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.enums import Op
from spvmod.instrument.codegen.declarations import numbers, record_buffer, reinitialize, resize
from spvmod.instrument.codegen.templates import RECORDS, Routine, add_routine, declare
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format.descriptions import Region
from spvmod.instrument.placement import symbols
from spvmod.instrument.placement.binding_slots import TakenSlot, free_slot, taken_slots
from spvmod.ir.accessors import id_of, next_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Variable
from spvmod.module import Module

_CALL = Op.FunctionCall


class Linkage:
    """Nothing is added until a probe needs it.

    While the module has the buffer to itself, the header is followed by the regions, its slots and its host words.
    """

    def __init__(self, module: Module) -> None:
        self.module = module
        self.slot: tuple[int, int] | None = None
        self.regions: dict[str, Region] = {}
        self.base = layout.HEADER_WORDS
        self.slot_words = self.host_words = 0
        self.parts: dict[object, Any] = {}
        self._array_lengths: Counter[str] = Counter()
        self._grown: dict[str, None] = {}
        self._types: dict[str, Instruction] = {}

    def find(self, key: object) -> Any:
        found = self.parts.get(key)
        return found if found and next_of(found) else None  # a clean-up pass may have erased it

    def part(self, key: object, make: Callable[[], Any]) -> Any:
        found = self.find(key)
        if found is None:
            found = self.parts[key] = make()
        return found

    def get(self, name: str) -> Any:
        """One of the globals of templates.py, or the variable of a symbol."""
        return self.find(name) or self.part(name, lambda: self._declare(name))

    def routine(self, routine: Routine) -> Function:
        found = self.find(routine.name)
        if found is None:
            found = self.parts[routine.name] = add_routine(self.module, routine, self.get, self._types)
        return found  # type: ignore[no-any-return]

    def call(self, builder: Builder, routine: Routine, *arguments: Instruction) -> Instruction:
        """The arguments are not checked."""
        function = self.routine(routine)
        return point_of(builder).put(_CALL, function.result_type, function.id, *map(id_of, arguments))

    @property
    def variables(self) -> list[Variable]:
        return [item for item in self.parts.values() if isinstance(item, Variable) and not item.is_erased]

    @property
    def symbol_variables(self) -> dict[str, Variable]:
        return {name: variable for name in self._symbols() if (variable := self.find(name))}

    def own_slots(self) -> list[TakenSlot]:
        """The bindings of the shader, without the record buffer's."""
        return taken_slots(self.module, leave_out=self.find(RECORDS))

    def _symbols(self) -> dict[str, int]:
        return symbols.values(self.base, self.base + self.slot_words, 0, 1, self.regions)

    def _declare(self, name: str) -> Any:
        if name == RECORDS:
            self.slot = free_slot(taken_slots(self.module), *(self.slot or ()))
            return record_buffer(self.module, self.slot)
        return declare(self.module, name, self._symbols().get(name, 0))

    @property
    def capacities(self) -> dict[str, int]:
        """Of its regions, by name."""
        return {name: region.capacity for name, region in self.regions.items()}

    @property
    def words(self) -> int:
        """The size of the record buffer."""
        return self.base + self.slot_words + self.host_words

    def allocate(self, words: int) -> int:
        """Room among the module's slots. Returns its offset from BASE."""
        symbols.check_size(self.words + words)
        self.slot_words += words
        return self.slot_words - words

    def allocate_host_word(self) -> int:
        """Returns its offset from HOST."""
        self.host_words += 1
        return self.host_words - 1

    def extend(self, array: str, words: int) -> int:
        """Room in one of the Private arrays of templates.py. Returns its index."""
        self._array_lengths[array] += words
        if words:
            self._grown[array] = None
        return self._array_lengths[array] - words

    def add_region(self, name: str, capacity: int) -> None:
        if name not in self.regions:
            words = symbols.region_words(name, capacity, version=1)
            symbols.check_size(self.words + words)
            self.regions[name] = Region(self.base, capacity)
            self.base += words

    def settle(self) -> None:
        """Give the arrays their lengths and the symbols their values, which change as probes are added."""
        for array in self._grown:
            resize(self.get(array), self._array_lengths[array])
        self._grown = {}
        for name, value in self._symbols().items():
            if (variable := self.find(name)) and variable.initializer.bits != value:
                reinitialize(variable, *numbers(self.module, value))
