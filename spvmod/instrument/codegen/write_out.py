"""The code that adds a batch of tallies to their slots.

It is a loop with one copy of the atomics and stores. Each turn picks its tally's count and values by a chain of
selects, since an index would move the tallies out of registers.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from itertools import pairwise

from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.enums import BuiltIn, Capability, GroupOperation, LoopControl, Op, Scope, StorageClass
from spvmod.instrument.codegen.batches import Tally
from spvmod.instrument.codegen.declarations import SIGNATURE, numbers
from spvmod.instrument.codegen.invariants import Invariants, Recomputer
from spvmod.instrument.codegen.routines import word_pointer
from spvmod.instrument.codegen.shared_parts import Linkage
from spvmod.instrument.codegen.templates import COUNTS, DETAILS, HAS_FAILED, INVOCATION, Globals, Routine
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.placement import symbols
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import Variable
from spvmod.module import Module

_LARGEST_COMBINED = 1 << 24  # so that the sum over the 128 invocations of the largest subgroup cannot wrap


def writer(linkage: Linkage, invariants: Invariants, batch: Sequence[Tally]) -> Function:
    """A function that writes out tallies, all of checks or all of counters, and resets them."""
    with Builder.new_function(linkage.module, name="spvmod.write_batch") as builder:
        counts = [_take_count(builder, linkage, tally) for tally in batch]
        if batch[0].words is None:
            _write(builder, linkage, batch, counts, builder.constant(0))
        else:
            point, either = point_of(builder), counts[0]
            for count in counts[1:]:
                either = point.put(Op.BitwiseOr, count.result_type, either.id, count.id)
            # The first turn is 0 wherever it is used. A driver that saw that would take the slot for uniform, and wrap
            # each atomic in a scan of the subgroup: twice the code, for what seldom runs.
            first_turn = builder.select(builder.i_equal(either, 0), len(batch), 0)
            with builder.if_(builder.i_not_equal(either, 0)):
                _write(builder, linkage, batch, counts, first_turn)
    return builder.function


def resetter(linkage: Linkage, batch: Sequence[Tally]) -> Function:
    """A function that zeroes tallies which hold nothing. It shows a driver that they need no registers before that."""
    with Builder.new_function(linkage.module, name="spvmod.reset_batch") as builder:
        places = [(COUNTS, tally.index) for tally in batch]
        places += [(DETAILS, word) for tally in batch for word in tally.words or () if isinstance(word, int)]
        zero = builder.constant(0)
        for array, index in places:
            point_of(builder).put(Op.Store, None, _element(builder, linkage.get(array), index).id, zero.id)
    return builder.function


def _element(builder: Builder, array: Variable, index: int) -> Instruction:
    (constant,) = numbers(builder.module, index)
    pointer = builder.types.get_pointer(StorageClass.Private, constant.result_type)
    return point_of(builder).put(Op.AccessChain, pointer, array.id, constant.id)


def _take_count(builder: Builder, linkage: Linkage, tally: Tally) -> Instruction:
    point, pointer = point_of(builder), _element(builder, linkage.get(COUNTS), tally.index)
    (zero,) = numbers(builder.module, 0)
    count = point.put(Op.Load, zero.result_type, pointer.id)
    point.put(Op.Store, None, pointer.id, zero.id)
    return builder.select(tally.only_if(builder), count, zero) if tally.only_if else count


def _write(
    builder: Builder, linkage: Linkage, batch: Sequence[Tally], counts: Sequence[Instruction], first_turn: Instruction
) -> None:
    module, point, recompute = builder.module, point_of(builder), Recomputer(builder)
    word = counts[0].result_type

    @cache
    def value_of(source: int | Instruction) -> Instruction:
        if isinstance(source, int):
            return point.put(Op.Load, word, _element(builder, linkage.get(DETAILS), source).id)
        if source.is_erased:  # with the code that held the site
            return builder.constant(0)
        return builder.load(source) if isinstance(source, Variable) else recompute(source)

    # Most slots follow the one before at the same distance, so a slot is a multiple of the turn plus a rare change.
    distances = Counter(second.slot - first.slot for first, second in pairwise(batch))
    stride = max(distances, key=distances.__getitem__, default=1) & layout.UNKNOWN
    rows = [
        [
            count,
            *numbers(module, tally.slot - at * stride & layout.UNKNOWN, len(tally.words or ())),
            *map(value_of, tally.words or ()),
        ]
        for at, (tally, count) in enumerate(zip(batch, counts, strict=True))
    ]
    with builder.for_(first_turn, len(batch)) if batch[1:] else nullcontext(first_turn) as turn:
        count, start, length, *words = _picked(builder, turn, rows)
        slot = builder.i_add(start, builder.i_mul(turn, stride))
        if batch[0].words is None:
            builder.call(linkage.routine(ADD), slot, _combined(builder, count))
        else:
            shortest = min(len(tally.words or ()) for tally in batch)
            builder.call(linkage.routine(record(len(words), shortest)), slot, count, length, *words)
    for loop in builder.function.instructions(Op.LoopMerge):
        loop.loop_control = LoopControl.DontUnroll


def _picked(builder: Builder, turn: Instruction, rows: Sequence[Sequence[Instruction]]) -> list[Instruction]:
    """The row that `turn` numbers. Past a short row's end, the result has what another row has there."""
    point, bool_type = point_of(builder), builder.types.get_bool()
    picked, latest = list(rows[0]), list(rows[0])
    for number, row in zip(numbers(builder.module, *range(1, len(rows))), rows[1:], strict=True):
        is_reached = point.put(Op.UGreaterThanEqual, bool_type, turn.id, number.id)
        for at, value in enumerate(row):
            if at == len(picked):
                picked.append(value)
            elif value is not latest[at]:
                picked[at] = point.put(Op.Select, value.result_type, is_reached.id, value.id, picked[at].id)
        latest[: len(row)] = row
    return picked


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
