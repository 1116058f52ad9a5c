"""The code that adds a batch of tallies to their slots.

It is a loop with one copy of the atomics and stores. Each turn picks its tally's count and values by a chain of
selects, since an index would move the tallies out of registers.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from spvmod.edit.blocks import block_of, forbid_unrolling
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.words import apply, picked_row
from spvmod.enums import BuiltIn, Capability, GroupOperation, Op, Scope, StorageClass
from spvmod.instrument.codegen.batches import Tally
from spvmod.instrument.codegen.declarations import SIGNATURE
from spvmod.instrument.codegen.invariants import Recomputer
from spvmod.instrument.codegen.routines import word_pointer
from spvmod.instrument.codegen.shared_parts import Linkage
from spvmod.instrument.codegen.templates import COUNTS, DETAILS, HAS_FAILED, INVOCATION, Globals, Routine
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.placement import symbols
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Variable
from spvmod.module import Module

_CHAIN, _LOAD, _STORE = Op.AccessChain, Op.Load, Op.Store
_OR = Op.BitwiseOr
_LARGEST_COMBINED = 1 << 24  # so that the sum over the 128 invocations of the largest subgroup cannot wrap


class Row(NamedTuple):
    """What is added to one slot."""

    slot: int
    amount: Instruction
    words: Sequence[Any] = ()
    """Those of a check, or what `value_of` makes them from."""


def writer(linkage: Linkage, batch: Sequence[Tally]) -> Function:
    """A function that writes out tallies, all of checks or all of counters, and resets them."""
    with Builder.new_function(linkage.module, name="spvmod.write_batch") as builder:
        arrays, recompute = _Arrays(builder, linkage), Recomputer(builder)

        @cache
        def value_of(source: int | Instruction) -> Instruction:
            if isinstance(source, int):
                return arrays.load(arrays.element(DETAILS, source))
            if source.is_erased:  # with the code that held the site
                return arrays.zero
            return builder.load(source) if isinstance(source, Variable) else recompute(source)

        rows = [Row(tally.slot, arrays.take_count(tally), tally.words or ()) for tally in batch]
        if batch[0].words is None:
            with _each_row(builder, rows, arrays.zero) as (slot, count, _):
                linkage.call(builder, ADD, slot, _combined(builder, count))
        else:
            write_failures(builder, linkage, rows, value_of)
    return builder.function


def write_failures(
    builder: Builder, linkage: Linkage, rows: Sequence[Row], value_of: Callable[[Any], Instruction] = lambda word: word
) -> None:
    """Record the rows whose amount is not 0. The code of `value_of` runs only if there is one."""
    put, either = point_of(builder).put, rows[0].amount
    for row in rows[1:]:
        either = put(_OR, either.result_type, either.id, row.amount.id)
    # The first turn is 0 wherever it is used. A driver that saw that would take the slot for uniform, and wrap
    # each atomic in a scan of the subgroup: twice the code, for what seldom runs.
    first_turn = apply(builder, Op.Select, apply(builder, Op.IEqual, either, 0), len(rows), 0)
    with builder.if_(apply(builder, Op.INotEqual, either, 0)):
        rows = [Row(slot, count, list(map(value_of, words))) for slot, count, words in rows]
        routine = record(max(lengths := [len(row.words) for row in rows]), min(lengths))
        with _each_row(builder, rows, first_turn) as picked:
            linkage.call(builder, routine, *picked)


def resetter(linkage: Linkage, batch: Sequence[Tally]) -> Function:
    """A function that zeroes tallies which hold nothing. It shows a driver that they need no registers before that."""
    with Builder.new_function(linkage.module, name="spvmod.reset_batch") as builder:
        arrays = _Arrays(builder, linkage)
        places = [(COUNTS, tally.index) for tally in batch]
        places += [(DETAILS, word) for tally in batch for word in tally.words or () if isinstance(word, int)]
        for array, index in places:
            arrays.clear(arrays.element(array, index))
    return builder.function


class _Arrays:
    """Code that reads and clears the elements of COUNTS and DETAILS."""

    def __init__(self, builder: Builder, linkage: Linkage) -> None:
        self._builder, self._put = builder, point_of(builder).put
        self.word, self.zero = builder.types.get_int(32), builder.constant(0)
        self._pointer = builder.types.get_pointer(StorageClass.Private, self.word)
        self._variable = cache(linkage.get)

    def element(self, array: str, index: int) -> Instruction:
        constant = self._builder.types.get_constant(self.word, index)
        return self._put(_CHAIN, self._pointer, self._variable(array).id, constant.id)

    def load(self, element: Instruction) -> Instruction:
        return self._put(_LOAD, self.word, element.id)

    def clear(self, element: Instruction) -> None:
        self._put(_STORE, None, element.id, self.zero.id)

    def take_count(self, tally: Tally) -> Instruction:
        count = self.load(element := self.element(COUNTS, tally.index))
        self.clear(element)
        return self._builder.select(tally.only_if(self._builder), count, self.zero) if tally.only_if else count


@contextmanager
def _each_row(builder: Builder, rows: Sequence[Row], first_turn: Instruction) -> Iterator[Sequence[Instruction]]:
    """A loop that gives each row's slot, count, number of words, and words."""
    number = partial(builder.types.get_constant, first_turn.result_type)
    # Most slots follow the one before at the same distance, so a slot is a multiple of the turn plus a rare change.
    distances = Counter(second.slot - first.slot for first, second in pairwise(rows))
    stride = max(distances, key=distances.__getitem__, default=1) & layout.UNKNOWN
    table = [
        [number(slot - at * stride & layout.UNKNOWN), count, number(len(words)), *words]
        for at, (slot, count, words) in enumerate(rows)
    ]
    with builder.for_(first_turn, len(rows)) if rows[1:] else nullcontext(first_turn) as turn:
        start, *rest = picked_row(builder, turn, table)
        yield apply(builder, Op.IAdd, start, apply(builder, Op.IMul, turn, stride)), *rest
    if rows[1:] and (loop := block_of(turn).merge):
        forbid_unrolling(loop)


def _combines(module: Module) -> bool:
    """Whether every entry point is known to have subgroup arithmetic. Helper invocations would add to the sum."""
    stages, target = {entry.stage for entry in module.entry_points}, module.target
    if module.version < (1, 3) or not stages or ("fragment" in stages and len(stages) > 1):
        return False
    if target.device is None:  # the module's own use shows that a compute shader has it
        return stages == {"compute"} and module.has_capability(Capability.GroupNonUniformArithmetic)
    return target.has("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT") and stages <= target.subgroup_stages


def _combined(builder: Builder, count: Instruction) -> Instruction:
    """The subgroup's sum in one of its invocations, and 0 in the others, so that it takes one atomic."""
    module = builder.module
    if not _combines(module):
        return count
    takes_part = builder.u_less_than(builder.i_sub(count, 1), _LARGEST_COMBINED)
    if module.entry_points[0].stage == "fragment":  # a helper invocation's atomics are dropped, but not its share
        has_demote = module.has_capability(Capability.DemoteToHelperInvocation)
        is_helper = builder.is_helper_invocation_ext() if has_demote else builder.builtin(BuiltIn.HelperInvocation)
        takes_part = builder.logical_and(takes_part, builder.logical_not(is_helper))
    module.require_capability(Capability.GroupNonUniformArithmetic)
    with builder.if_(takes_part) as branch:
        total = builder.group_non_uniform_i_add(Scope.Subgroup, GroupOperation.Reduce, count)
        share = builder.select(builder.group_non_uniform_elect(Scope.Subgroup), total, 0)
    return branch.value(share, count)


def _add_to_slot(builder: Builder, globals: Globals, slot: Instruction, count: Instruction) -> Instruction:
    """Add to a 64-bit count with 32-bit atomics, which every device has. Returns the low word as it was."""
    before = builder.atomic_i_add(word_pointer(builder, globals, slot), value=count)
    with builder.if_(builder.u_less_than(builder.i_add(before, count), before)):
        builder.atomic_i_add(word_pointer(builder, globals, slot, 1), value=builder.bitwise_and(SIGNATURE, 1))
    return before


def _add(builder: Builder, globals: Globals) -> None:
    offset, count = builder.parameters
    with builder.if_(builder.i_not_equal(count, 0)):
        _add_to_slot(builder, globals, builder.i_add(builder.load(globals(symbols.BASE)), offset), count)


ADD = Routine("add", "ww", _add)
"""(the slot's offset, count)"""


@cache
def record(longest: int, shortest: int) -> Routine:
    """(the slot's offset, count, how many of the words it has, words...)"""
    return Routine(f"record_{shortest}_to_{longest}", "www" + "w" * longest, _record, (shortest,))


def _record(builder: Builder, globals: Globals, shortest: int) -> None:
    offset, count, length, *words = builder.parameters
    with builder.if_(builder.i_not_equal(count, 0)):
        builder.store(globals(HAS_FAILED), 1)
        slot = builder.i_add(builder.load(globals(symbols.BASE)), offset)
        with builder.if_(builder.i_equal(_add_to_slot(builder, globals, slot, count), 0)):
            who = builder.load(globals(INVOCATION))
            details = [*(builder.composite_extract(who, at) for at in range(layout.INVOCATION_WORDS)), *words]
            # Backwards. A word past the slot's end goes to its last word, which the right one then overwrites.
            last = builder.i_add(length, layout.COUNT_WORDS + layout.INVOCATION_WORDS - 1)
            for at, word in reversed(list(enumerate(details, layout.COUNT_WORDS))):
                is_inside = at < layout.COUNT_WORDS + layout.INVOCATION_WORDS + shortest
                index = at if is_inside else builder.select(builder.u_less_than(last, at), last, at)
                builder.store(word_pointer(builder, globals, builder.i_add(slot, index)), word)
