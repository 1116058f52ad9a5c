"""The checks: the places at which an undefined value has an effect."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Literal

from spvmod import Check, Instruction, Related, source_location
from spvmod.edit.words import Truth, Word

from .cells import LANE_BIT, Cell, Values, origins
from .code import Code
from .graph import EFFECT, LANE, LOCATED, PIECED, UNDEFINED, UNWRITTEN, Node

Severity = Literal["error", "warning"]
INDEX = "decides an index or an address"
READ_KIND = "uninitialized-read"
_KINDS = {UNWRITTEN: (READ_KIND, "an uninitialized value"), LANE: ("undefined-lane", "a value from a missing lane")}


class Effects:
    def __init__(self, values: Values, selected: Collection[Instruction]) -> None:
        self._probes, self._graph, self.selected = values.probes, values.graph, selected
        self._last_read = values.last_read
        self._gaps: list[tuple[Node, Instruction, str]] = []

    def use(self, instruction: Instruction, cells: Sequence[Cell], effect: str) -> None:
        """It is a fault if any of the cells is undefined."""
        origin = self._graph.worst(origins(cells))
        self._add(instruction, partial(self._report, instruction, effect, "error", [origin]), [origin])

    def store(self, instruction: Instruction, cells: Sequence[Cell], place: str, severity: Severity = "error") -> None:
        """It is a fault if all of them are undefined, and a warning if some are."""
        nodes = origins(cells)

        def make(code: Code, *words: Word) -> None:
            whole = [
                code.select(code.is_zero(bits), origin, 0) if cell.bits.holds & PIECED else origin
                for cell, origin, bits in zip(cells, words, words[len(cells) :], strict=False)
            ]
            effect = f"is stored in {place}"
            self._report(instruction, effect, severity, nodes, code, code.largest(*words[: len(cells)]), whole)

        pieced = [self._graph.add(lambda code, bits: bits, [cell.bits], drops=~PIECED) for cell in cells]
        self._add(instruction, make, nodes, pieced)

    def require_zero(self, instruction: Instruction, cells: Sequence[Cell], label: str, severity: Severity) -> None:
        """For memory that should have been written by now. No instruction is to blame, so none is named."""

        def make(code: Code, *words: Word) -> None:
            holds = code.instruction(code.is_zero(code.largest(*words)))
            self._probes.check(code.builder, holds, READ_KIND, label, severity=severity, about=instruction)

        self._add(instruction, make, origins(cells))

    def _add(
        self, instruction: Instruction, make: Callable[..., None], nodes: Sequence[Node], operands: Sequence[Node] = ()
    ) -> None:
        if instruction in self.selected:
            self._graph.require(self._graph.add(make, nodes, operands))

    def _report(
        self,
        instruction: Instruction,
        effect: str,
        severity: Severity,
        nodes: Sequence[Node],
        code: Code,
        origin: Word,
        parts: Sequence[Word] = (),
    ) -> None:
        location = source_location(instruction)
        least = code.smallest(*parts) if parts else origin
        key = origin, least, effect, location and location.line
        if origin == 0 or code.once(key, lambda: instruction) is not instruction:
            return  # the same line has just been checked for the same fault
        kinds = [kind for kind in _KINDS if any(node.holds & kind for node in nodes)]
        mark = code.common_bits(origin, LANE_BIT - 1) if LANE in kinds else origin
        is_located = any(node.holds & LOCATED for node in nodes)
        element, address = self._last_read.place_of(code, origin) if is_located else (None, None)
        related = Related(code.instruction(mark), "the value comes from here", element=element, address=address)
        checks = []
        for kind in kinds:
            name, subject = _KINDS[kind]
            is_other: Truth = False
            if kinds[1:]:
                is_other = code.is_less(origin, LANE_BIT)
                is_other = is_other if kind == LANE else code.negated(is_other)
            cases: dict[Word, tuple[str, Severity]] = {least: (f"{subject} {effect}", severity)}
            cases.setdefault(origin, (f"part of what {effect} is {subject}", "warning"))
            for word, (label, level) in cases.items():
                if (holds := code.either(code.is_zero(word), is_other)) is not True:
                    checks.append(Check(code.instruction(holds), name, label, None, level, related, is_ordered=True))
        self._probes.check_all(code.builder, checks, about=instruction)

    def lose(self, instruction: Instruction, nodes: Iterable[Node], reason: str) -> None:
        """The instruction takes these for defined. That is worth a note, unless they turn out to be so anyway."""
        self._gaps.append((self._graph.add(Code.largest, nodes, drops=EFFECT), instruction, reason))

    def note_gaps(self) -> None:
        noted = set()
        for node, instruction, reason in self._gaps:
            key = source_location(instruction) or instruction.function, reason
            if node.holds & UNDEFINED and key not in noted:
                noted.add(key)
                self._probes.note(instruction, reason)
