"""What the parts of CheckBounds share: they add each comparison once, and change no control flow while they do."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any, TypeVar

from spvmod import Builder, Function, Instruction, Op, Selection
from spvmod.analysis.integers import IntegerRanges, known_values
from spvmod.analysis.memory.pointers import CHAINS
from spvmod.edit.building.emitter import point_of
from spvmod.edit.routes import Route, Routes
from spvmod.edit.words import as_word, widened
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Size, Sizes

from .bounds import describe

T = TypeVar("T")


class Workspace:
    def __init__(self, selection: Selection) -> None:
        self.probes, self.module = selection.probes, selection.probes.module
        self.target, self.routes = self.module.target, Routes()
        self.layouts = ExplicitLayout(sizes=Sizes(known_values(self.module)))
        self._ranges = cache(partial(IntegerRanges, self.module))
        self._entry = cache(Builder.at_entry)
        self._made: dict[tuple[Function | None, Hashable], tuple[Instruction | None, Any]] = {}
        self._labels: dict[Hashable, str] = {}
        self._noted: set[tuple[Instruction | None, str]] = set()

    def ranges(self, at: Instruction) -> IntegerRanges:
        return self._ranges(at.function)

    def once(self, key: Hashable, at: Instruction, make: Callable[[Builder], T], *, at_entry: bool = False) -> T:
        """What `make` builds before `at`, unless the same was built earlier on every way there.

        `at_entry` builds it at the start of the function, outside every loop.
        """
        found = self._made.get((at.function, key))
        if found is None or not (found[0] is None or self.ranges(at).precedes(found[0], at)):
            made = make(self._entry(at.function) if at_entry else Builder.before(at))
            found = self._made[at.function, key] = None if at_entry else at, made
        return found[1]

    def below(self, index: Instruction, length: Size, at: Instruction) -> tuple[Instruction, dict[str, Instruction]]:
        """Whether an index is below a length, and the values for a finding.

        Indexes are compared, since a byte offset would wrap; and as unsigned, so that a negative one fails too.
        """

        def compare(builder: Builder) -> tuple[Instruction, dict[str, Instruction]]:
            limit = as_word(builder, length) if isinstance(length, int) else length
            width = max(32, index.result_type.width, limit.result_type.width)
            # An access chain reads every index as signed, whatever its type says.
            left = widened(builder, index, width, signed=at.opcode in CHAINS or index.result_type.is_signed)
            right = widened(builder, limit, width, signed=False)
            holds = point_of(builder).put(Op.ULessThan, builder.types.get_bool(), left.id, right.id)
            return holds, {"index": left, "length": limit}

        return self.once((index, length), at, compare)

    def name(self, route: Route, count: int | None = None) -> str:
        """For the first steps of a route."""
        steps = route.steps[:count]
        key = route.root, *[step.container.is_struct and step.value for step in steps]
        if key not in self._labels:
            self._labels[key] = describe(route.root, steps)
        return self._labels[key]

    def note(self, item: Instruction, reason: str, *, per_module: bool = False, incomplete: bool = False) -> None:
        if (key := (None if per_module else item, reason)) not in self._noted:
            self._noted.add(key)
            self.probes.note(item, reason, incomplete=incomplete)
