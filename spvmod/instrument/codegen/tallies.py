"""Late recording: a site counts within its invocation, and one routine writes all the counts out as that ends.

Drivers inline every call and unroll loops, so whatever a site does is compiled once for each copy of the site. Atomics,
stores to a buffer and branches are slow to compile; an addition and a select are not. So each site has a tally in
Private memory: an element of COUNTS, and in DETAILS a header and the values of its first failure. END says
how much of DETAILS is in use.

Only what differs between executions is stored at the site. The header, and values such as an array's constant length,
are stored by the function DESCRIBE_ALL, which runs only in an invocation that has something to write out.

An invocation that never ends, or that crashes the device, records nothing. Log lines do not come this way.
"""

from collections.abc import Sequence

from spvmod.analysis.calls import CallGraph
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.building.insertion_point import InsertionPoint
from spvmod.enums import Op, StorageClass
from spvmod.instrument.codegen import tally_routines as routines
from spvmod.instrument.codegen.declarations import numbers, reinitialize, resize
from spvmod.instrument.codegen.exits import EXITS, Exits
from spvmod.instrument.codegen.shared_parts import Linkage
from spvmod.instrument.codegen.tally_routines import CARRIED, INVARIANT
from spvmod.instrument.codegen.templates import COUNTS, DESCRIBE_ALL, DETAILS, END, FIRST_LENGTH, KEPT, PENDING, Routine
from spvmod.instrument.codegen.values import words_of
from spvmod.instrument.format import descriptions as layout
from spvmod.ir.accessors import id_of, parent_of, previous_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Constant

_CALL = Op.FunctionCall
_RESET = "write_out_and_reset"


class Tallies:
    """Those of one module. Call `fit` after adding some."""

    def __init__(self, linkage: Linkage) -> None:
        self.linkage = linkage
        self.exits = Exits()
        self._used = {COUNTS: 0, DETAILS: 0, KEPT: 0}
        self._lengths: dict[Instruction, int] = {}  # of those arrays
        self._invariants: dict[Instruction, list[Instruction]] = {}  # the words of each, in DESCRIBE_ALL
        self._entry_blocks: set[Instruction | None] = set()
        self._counting: set[Function] = set()  # the entry functions that always have something to write out

    def prepare(self, entry_function: Function, counts: bool) -> None:
        """Get an entry point ready for tallies in the functions that it reaches."""
        if entry_function not in self.exits.entry_functions:
            self.exits.cover(entry_function, self._writer_for)
            self._entry_blocks.add(entry_function.entry_block or entry_function)
        if counts and entry_function not in self._counting:
            self._counting.add(entry_function)
            builder = Builder.before(entry_function.entry_block or entry_function)
            builder.store(self.linkage.get(PENDING), routines.HAS_COUNTED)

    def add_check(self, builder: Builder, holds: Instruction, values: Sequence[Instruction]) -> int:
        """Count the failures of `holds`, with the values of the first, in a new slot. Returns that."""
        point, pattern = point_of(builder), ""
        carried: list[Instruction] = []
        invariant: list[Instruction] = []
        for value in values:
            # A site in an entry point's first block runs only once, and gains nothing by invariant values.
            if isinstance(value, Constant) or ((home := value.block) in self._entry_blocks and home is not point.block):
                invariant += (words := self._invariant_words(value))
                pattern += INVARIANT * len(words)
            else:
                carried += (words := words_of(builder, value))
                pattern += CARRIED * len(words)
        length = layout.INVOCATION_WORDS + len(pattern)
        slot = self.linkage.allocate(layout.COUNT_WORDS + length)
        tally, place = self._new_tally(slot, length, pattern, invariant)
        self._call(point, routines.check(pattern.rstrip(INVARIANT)), tally, place, holds, *carried)
        return slot

    def add_immediate_check(self, builder: Builder, holds: Instruction, values: Sequence[Instruction]) -> int:
        """As `add_check`, but with no tally: each failure goes straight to the slot."""
        words = [word for value in values for word in words_of(builder, value)]
        slot = self.linkage.allocate(layout.COUNT_WORDS + layout.INVOCATION_WORDS + len(words))
        self._call(point_of(builder), routines.immediate_check(len(words)), builder.constant(slot), holds, *words)
        return slot

    def add_count(self, builder: Builder, slot: int, amount: Instruction, carries: bool) -> None:
        """Add to the slot's count. With `carries`, the slot has a third word, into which its high word may carry."""
        tally, _ = self._new_tally(slot, 0, "", ())
        if carries:  # its own carry would need a count of 2**64
            self._new_tally(slot + 1, 0, "", ())
        self._call(point_of(builder), routines.COUNT_WITH_CARRY if carries else routines.COUNT, tally, amount)

    def fit(self) -> None:
        """Make the arrays long enough. They grow by at least a quarter, since each length leaves a type behind."""
        if end := self.linkage.find(END):
            reinitialize(end, *numbers(self.linkage.module, self._used[DETAILS]))
        for name, used in self._used.items():
            variable = self.linkage.find(name)
            if variable and used > (length := self._lengths.get(variable, FIRST_LENGTH)):
                self._lengths[variable] = max(used, length + length // 4)
                resize(variable, self._lengths[variable])
                if name == COUNTS and (reset := self.linkage.find(_RESET)):
                    reset.instructions(Op.Store)[0].object = variable.initializer

    def settle(self) -> None:
        """Catch up with edits that added exits, or code in front of them."""
        for function in [item for item in self.exits.entry_functions if not item.is_erased]:
            self.exits.cover(function, self._writer_for)
        self.exits.keep_last(self.exits.calls)

    def failure_points(self) -> list[tuple[Builder, Instruction]]:
        """A Builder at each exit, and a bool there: whether a check has failed in this invocation."""
        self.settle()
        found = []
        for builder in [Builder.before(call) for calls in self.exits.calls.values() for call in calls.values()]:
            flag = builder.bitwise_and(builder.load(self.linkage.get(PENDING)), routines.HAS_FAILED)
            found.append((builder, builder.i_not_equal(flag, 0)))
        return found

    def _call(self, point: InsertionPoint, routine: Routine, *arguments: Instruction) -> None:
        function, before = self.linkage.routine(routine), point.before
        point.put(_CALL, function.result_type, function.id, *map(id_of, arguments))
        # Code in front of an instruction of the program runs before the next exit's call, unless that is an exit.
        if before.word_offset is None or before.opcode in EXITS:
            self.exits.keep_last([point.function, *CallGraph(point.module).callers(point.function)])

    def _describer(self) -> Instruction:
        """The instruction before which DESCRIBE_ALL goes on."""
        function = self.linkage.find(DESCRIBE_ALL)
        if function is None:  # as at first, or after a clean-up has removed all the tallies
            self._used |= {COUNTS: 0, DETAILS: 0}
            function = self.linkage.get(DESCRIBE_ALL)
        return previous_of(parent_of(function).last)

    def _new_tally(self, slot: int, length: int, pattern: str, invariant: Sequence[Instruction]) -> list[Instruction]:
        """Returns two constants: its index in COUNTS, and that of its header in DETAILS."""
        end, module, used = self._describer(), self.linkage.module, self._used
        header, tally, place = numbers(module, routines.header(slot, length), used[COUNTS], used[DETAILS])
        used[COUNTS] += 1
        used[DETAILS] += 1 + len(pattern)
        function = self.linkage.routine(routines.describe(pattern))
        operands = tuple(map(id_of, (function, place, header, *invariant)))
        editor_of(module).put(previous_of(end), _CALL, function.result_type, operands)
        return [tally, place]

    def _writer_for(self, exit: Instruction) -> Function:
        self._describer()
        write_out = self.linkage.routine(routines.WRITE_OUT)
        if exit.opcode != Op.ReportIntersectionKHR:
            return write_out

        def make() -> Function:  # the invocation may go on, and has to start its tallies afresh
            counts = self.linkage.get(COUNTS)
            with Builder.new_function(self.linkage.module, name=f"spvmod.{_RESET}") as builder:
                builder.call(write_out)
                builder.store(counts, counts.initializer)
            return builder.function

        return self.linkage.part(_RESET, make)  # type: ignore[no-any-return]

    def _invariant_words(self, value: Instruction) -> list[Instruction]:
        """For a value that is the same at each execution of a site, so that the site need not store it.

        That holds for a constant, and for whatever an entry point computes in its first block.
        """
        words = self._invariants.get(value)
        if words is None or words[0].is_erased:
            describer = Builder.before(self._describer())
            words = words_of(describer, value) if isinstance(value, Constant) else self._keep(value, describer)
            self._invariants[value] = words
        return words

    def _keep(self, value: Instruction, describer: Builder) -> list[Instruction]:
        builder, kept, loads = Builder.after(value), self.linkage.get(KEPT), []
        here, there = point_of(builder), point_of(describer)
        pointer = builder.types.get_pointer(StorageClass.Private, builder.types.get_int(32))
        for word in words_of(builder, value):
            (index,) = map(id_of, numbers(builder.module, self._used[KEPT]))
            self._used[KEPT] += 1
            here.put(Op.Store, None, here.put(Op.AccessChain, pointer, kept.id, index).id, word.id)
            loads.append(there.put(Op.Load, word.result_type, there.put(Op.AccessChain, pointer, kept.id, index).id))
        return loads
