"""The shadow of a value: a cell for each of its scalars, in the order of its type."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from spvmod import CallGraph, EntryPoint, Instruction, Instrumenter, Type, Variable
from spvmod.analysis.layout import scalar_count
from spvmod.types.layout_tree import is_composite

from .graph import ZERO, Graph, Node
from .last_read import LastRead

MOST_CELLS = 128
"""A larger value has its shadow only while it lies in memory."""
LANE_BIT = 1 << 30
"""Set in the origin of a value from a missing lane. The rest of an origin is the mark of an instruction."""
UNREAD_ORIGIN = LANE_BIT - 1


class Cell(NamedTuple):
    origin: Node = ZERO
    """Zero for a defined scalar. Otherwise it says where the scalar became undefined."""
    bits: Node = ZERO
    """Those that are defined all the same, as after `x & 0xFF`. They mean nothing while the origin is zero."""


DEFINED = Cell()
Cells = tuple[Cell, ...]


def cellwise(combine: Callable[[list[Node]], Node], shadows: Sequence[Cells]) -> Cells:
    """Treat the origins and the bits of several values of one type alike, as whatever only moves values has to."""
    return tuple(
        Cell(combine([cell.origin for cell in cells]), combine([cell.bits for cell in cells]))
        for cells in zip(*shadows, strict=True)
    )


def origins(cells: Iterable[Cell]) -> list[Node]:
    return [cell.origin for cell in cells]


def entry_points_of(instruction: Instruction) -> list[EntryPoint]:
    assert instruction.function is not None
    return list(CallGraph(instruction.module).entry_points_of(instruction.function))


def unwritten_label(name: str) -> str:
    return f"{name} is read here before anything has written it"


def is_logical_pointer(type: Type | None) -> bool:
    return type is not None and type.is_pointer and not type.is_device_pointer


class Values:
    """The shadows of a module's values."""

    def __init__(self, probes: Instrumenter, graph: Graph) -> None:
        self.probes, self.graph = probes, graph
        self.shadows: dict[Instruction, Cells] = {}
        """A value that is not listed is defined."""
        self.last_read = LastRead(probes.module)
        self._counts: dict[Type, int] = {}

    def count(self, type: Type) -> int:
        """How many cells a value has. It is 0 if that would be too many, or depends on a specialization constant."""
        if type not in self._counts:
            total = 0 if type.is_void else scalar_count(type) or 0
            self._counts[type] = total if total <= MOST_CELLS else 0
        return self._counts[type]

    def span(self, type: Type, indexes: Iterable[int | None]) -> slice:
        """The cells of the part that some indexes select."""
        start = 0
        for index in indexes:
            if not is_composite(type):
                break
            assert index is not None
            start += sum(map(self.count, type.parts[:index])) if type.is_struct else index * self.count(type.parts[0])
            type = type.part(index)
        return slice(start, start + self.count(type))

    def defined(self, type: Type) -> Cells:
        return (DEFINED,) * self.count(type)

    def of(self, value: Instruction) -> Cells:
        return self.shadows.get(value) or self.defined(value.result_type)

    def set(self, value: Instruction, cells: Sequence[Cell]) -> None:
        if cells.count(DEFINED) < len(cells):
            self.shadows[value] = tuple(cells)

    def source(self, instruction: Instruction, label: str, holds: int, resource: Variable | None = None) -> Node:
        """The constant origin of what an instruction leaves undefined."""
        return self.graph.add(lambda _: self.probes.mark(instruction, label, resource=resource), holds=holds)
