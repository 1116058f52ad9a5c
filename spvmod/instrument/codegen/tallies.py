"""Late recording: a site counts within its invocation, and the counts are written to the record buffer afterwards.

Drivers inline every call and unroll loops, so whatever a site does is compiled once for each copy of the site. Atomics,
stores to a buffer and branches are costly there; an addition and a select are not. So each site has a tally in Private
memory: an element of COUNTS, and in DETAILS the values of its first failure. Both arrays are only ever indexed by
constants, so a driver keeps them in registers. A single dynamic index would move them to scratch memory.

Tallies are written out in batches (write_out.py): at the exits, or earlier to free registers (batches.py).
That code is made by `settle`, once a pass has added its sites.
"""

import itertools
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import NamedTuple

from spvmod.analysis.calls import CALLING
from spvmod.edit.building.builder import Builder
from spvmod.edit.words import Word, apply
from spvmod.enums import Op
from spvmod.instrument.codegen import write_out
from spvmod.instrument.codegen.batches import Batch, Span, Tally, batches_of, split
from spvmod.instrument.codegen.declarations import numbers
from spvmod.instrument.codegen.exits import ABANDONING, Exits, stops
from spvmod.instrument.codegen.invariants import Invariants
from spvmod.instrument.codegen.shared_parts import Linkage
from spvmod.instrument.codegen.templates import COUNTS, DETAILS, FIRST, HAS_FAILED, RECORDS, Globals, Routine
from spvmod.ir.accessors import parent_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.sections import TERMINATORS
from spvmod.module import Module

_WRITE_OUT = "write_out"


class Outcome(NamedTuple):
    """Of one check, at its site."""

    slot: int
    holds: Instruction
    words: Sequence[Instruction]
    group: int | None
    """It goes into FIRST if nothing has failed before, and FIRST is then written after the words."""


class _Paths:
    """Whether an edit may have opened a new way past a writer."""

    watches = (TERMINATORS | ABANDONING | CALLING).__contains__

    def __init__(self, module: Module) -> None:
        self.have_changed = True

    def added(self, instruction: Instruction) -> None:
        self.have_changed = True

    removed = added


class Tallies:
    """Those of one module."""

    def __init__(self, linkage: Linkage) -> None:
        self.linkage = linkage
        self.exits = Exits()
        self.invariants = Invariants(linkage)
        self._unsettled: list[Tally] = []
        self._held = 0  # registers, by the tallies that wait for the exit
        self._closed: dict[Instruction, tuple[Instruction | None, tuple[Instruction, ...]]] = {}
        """By the call that writes a batch out early and not at the exits: any call that resets it, and its sites."""

    def prepare(self, entry_function: Function) -> None:
        """Get an entry point ready for tallies in the functions that it reaches."""
        self.linkage.get(RECORDS)
        self.exits.entry_functions[entry_function] = None

    def add_check(self, builder: Builder, check: Outcome, only_if: Callable[[Builder], Instruction] | None) -> None:
        """Count a check's failures into its slot, with the words of the first."""
        slot, holds, words, group = check
        is_carried = tuple([not self.invariants.holds_for(word) for word in words])
        count, place = self.linkage.extend(COUNTS, 1), self.linkage.extend(DETAILS, sum(is_carried))
        constants = numbers(builder.module, count, place, 0 if group is None else group + 1)
        call = self.linkage.call(builder, _check_routine(is_carried, group is not None), *constants, holds, *words)
        places = itertools.count(place)
        sources = [next(places) if carried else word for word, carried in zip(words, is_carried, strict=True)]
        sources += [] if group is None else [self.linkage.get(FIRST)]
        self._unsettled.append(Tally(call, slot, count, tuple(sources), only_if))

    def add_count(self, builder: Builder, slot: int, amount: Instruction, carries: bool) -> None:
        """Add to the slot's count. With `carries`, a second tally counts into its high word."""
        count = self.linkage.extend(COUNTS, 1 + carries)
        routine = Routine("count_with_carry" if carries else "count", "ww", _count, (carries,))
        call = self.linkage.call(builder, routine, *numbers(builder.module, count), amount)
        self._unsettled += [Tally(call, slot + at, count + at) for at in range(1 + carries)]

    def record_now(self, builder: Builder, checks: Sequence[Outcome]) -> None:
        """As `add_check` for each, but a failure goes straight to its slot, and so needs no tally."""
        first: Word = 0
        for item in reversed(checks):
            first = first if item.group is None else apply(builder, Op.Select, item.holds, first, item.group + 1)
        if not isinstance(first, int):
            earlier = builder.load(variable := self.linkage.get(FIRST))
            builder.store(variable, first := apply(builder, Op.Select, builder.i_equal(earlier, 0), first, earlier))
        rows = [
            write_out.Row(slot, apply(builder, Op.Select, holds, 0, 1), words if group is None else [*words, first])
            for slot, holds, words, group in checks
        ]
        for part in split(rows):
            write_out.write_failures(builder, self.linkage, part)

    def settle(self) -> None:
        """Write out the tallies that are new, and catch up with edits that added exits, or code in front of them."""
        batches = list(batches_of(self._unsettled, self._held))
        self._unsettled = []
        paths = editor_of(self.linkage.module).index(_Paths)
        is_doubtful = paths.have_changed and self._closed
        endings = stops(self.linkage.module) if is_doubtful or any(span for _, span in batches) else ()
        if is_doubtful:
            self._reopen(endings)
        for batch in batches:
            self._add_writer(batch, endings)
        if self.linkage.find(_WRITE_OUT):
            self.exits.cover(self._write_out())
        paths.have_changed = False

    def _add_writer(self, batch: Batch, endings: Collection[Instruction]) -> None:
        tallies, span = batch
        writer = write_out.writer(self.linkage, tallies)
        if span is None:
            self._call_at_exits(writer)
            self._held += sum(item.registers for item in tallies)
        elif span.is_closed(endings):
            reset = span.start and _call_before(span.start, write_out.resetter(self.linkage, tallies))
            self._closed[_call_before(span.end, writer)] = reset, span.sites
        else:
            _call_before(span.end, writer)
            self._call_at_exits(writer)

    def _reopen(self, endings: Collection[Instruction]) -> None:
        """Write out at the exits too each batch that a path can carry past its writer, as a later pass may cause."""
        for write, (reset, sites) in list(self._closed.items()):
            if write.is_erased or (reset and reset.is_erased):  # with its function, or by inlining that
                del self._closed[write]
            elif not Span(reset, write, tuple(site for site in sites if not site.is_erased)).is_closed(endings):
                del self._closed[write]
                if reset:
                    self.linkage.module.erase(reset, reset.callee)
                self._call_at_exits(write.callee)

    def _call_at_exits(self, writer: Function) -> None:
        _call_before(previous_of(parent_of(self._write_out()).last), writer)

    def failure_points(self) -> list[tuple[Builder, Instruction]]:
        """A Builder at each exit, and a bool there: whether a check has failed in this invocation."""
        self._write_out()
        self.settle()
        found = []
        for builder in map(Builder.before, self.exits.calls.values()):
            builder.call(self._write_out())
            found.append((builder, builder.i_not_equal(builder.load(self.linkage.get(HAS_FAILED)), 0)))
        return found

    def _write_out(self) -> Function:
        """The function that each exit calls. It calls the writer of every batch."""
        return self.linkage.routine(Routine(_WRITE_OUT, "", _nothing))


def _call_before(point: Instruction, function: Function) -> Instruction:
    call: Instruction = editor_of(point.module).put(
        previous_of(point), Op.FunctionCall, function.result_type, (function.id,)
    )
    return call


def _nothing(builder: Builder, globals: Globals) -> None:
    pass


@cache
def _check_routine(is_carried: tuple[bool, ...], is_ordered: bool) -> Routine:
    """(index in COUNTS, index in DETAILS, number for FIRST, holds, words...)

    It is given the invariant words too, so that no clean-up removes them before they are written out.
    """
    name = "check_" + "".join("c" if carried else "i" for carried in is_carried) + "_ordered" * is_ordered
    return Routine(name, "wwwb" + "w" * len(is_carried), _check, (is_carried, is_ordered))


def _check(builder: Builder, globals: Globals, is_carried: tuple[bool, ...], is_ordered: bool) -> None:
    tally, place, number, holds, *words = builder.parameters
    count = builder.load(counter := builder.access_chain(globals(COUNTS), tally))
    builder.store(counter, builder.i_add(count, builder.select(holds, 0, 1)))
    # The values follow every execution up to and including the first that fails, and then stay.
    is_first = builder.i_equal(count, 0)
    for at, word in enumerate(word for word, carried in zip(words, is_carried, strict=True) if carried):
        pointer = builder.access_chain(globals(DETAILS), builder.i_add(place, at) if at else place)
        builder.store(pointer, builder.select(is_first, word, builder.load(pointer)))
    if is_ordered:
        first = builder.load(globals(FIRST))
        builder.store(
            globals(FIRST), builder.select(builder.i_equal(first, 0), builder.select(holds, 0, number), first)
        )


def _count(builder: Builder, globals: Globals, carries: bool) -> None:
    tally, amount = builder.parameters
    total = builder.i_add(builder.load(counter := builder.access_chain(globals(COUNTS), tally)), amount)
    builder.store(counter, total)
    if carries:
        high = builder.access_chain(globals(COUNTS), builder.i_add(tally, 1))
        builder.store(high, builder.i_add(builder.load(high), builder.select(builder.u_less_than(total, amount), 1, 0)))
