"""The code that asks whether some bytes at a device address lie in one range of the host's table.

A pointer mostly stays in one buffer, so each origin of pointers remembers the range that it was last found in. Only a
miss searches the table. Addresses are pairs of words, since a device may lack 64-bit integers.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from spvmod.analysis.memory.pointers import trace_pointer
from spvmod.edit.building.builder import Builder
from spvmod.enums import MemoryAccess, MemoryModel, MemorySemantics, Op, Scope
from spvmod.instrument.codegen.routines import word_pointer
from spvmod.instrument.codegen.templates import RANGES, Globals, Routine
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.placement import symbols
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Constant

REMEMBERED_WORDS = 3  # in RANGES for each origin: the high word, and the low word of the range's start and end
Load = Callable[..., Instruction]


def origin_of(pointer: Instruction) -> Hashable:
    """Equal for pointers that probably lead into one buffer: those that come from one member of one variable."""
    root = trace_pointer(pointer).root
    if root.opcode != Op.Load or root.pointer.result_type.is_device_pointer:
        return root.result_type
    holder = trace_pointer(root.pointer)
    return holder.root, *(step.value for step in holder.steps if isinstance(step.value, Constant))


def _is_registered(builder: Builder, globals: Globals) -> None:
    place, low, high, size = builder.parameters
    remembered = [builder.access_chain(globals(RANGES), builder.i_add(place, at)) for at in range(REMEMBERED_WORDS)]
    known_high, start, end = map(builder.load, remembered)
    is_inside = builder.logical_and(builder.u_less_than_equal(start, low), builder.u_less_than(low, end))
    has_room = builder.logical_and(is_inside, builder.u_less_than_equal(size, builder.i_sub(end, low)))
    verdict = builder.variable(has_room.result_type, builder.logical_and(has_room, builder.i_equal(high, known_high)))

    def search(count_at: Instruction, *access: MemoryAccess) -> Instruction:
        load = partial(_load, builder, globals, access)
        found = _search(builder, load, count_at, capacity, (low, high), size, remembered)
        builder.store(verdict, found)
        return found

    with builder.if_(builder.logical_not(builder.load(verdict))):
        table = builder.load(globals(symbols.ADDRESS_TABLE))
        capacity = builder.load(globals(symbols.capacity_of(symbols.ADDRESS_TABLE)))
        with builder.if_(builder.i_equal(builder.load(globals(symbols.VERSION)), 1)):
            search(table)
        # Version 2 has two lists and a generation that chooses one, so that a host can change them during a run. One
        # that switches twice may rewrite the list under a search, so a miss counts only if the generation has stayed.
        with builder.else_(), builder.while_():
            generation = _load(builder, globals, [MemoryAccess.Volatile], table)
            half = builder.i_mul(builder.bitwise_and(generation, 1), builder.i_add(builder.i_mul(capacity, 4), 1))
            with builder.if_(search(builder.i_add(builder.i_add(table, 1), half), MemoryAccess.Volatile)):
                builder.break_()
            is_vulkan = builder.module.memory_model.memory_model == MemoryModel.Vulkan
            semantics = MemorySemantics.AcquireRelease | MemorySemantics.UniformMemory
            builder.memory_barrier(Scope.QueueFamily if is_vulkan else Scope.Device, semantics)
            with builder.if_(builder.i_equal(_load(builder, globals, [MemoryAccess.Volatile], table), generation)):
                builder.break_()
    builder.return_value(builder.load(verdict))


IS_REGISTERED = Routine("is_registered", "wwww", _is_registered, result="b")
"""(index in RANGES, address low, address high, size)"""


def _load(
    builder: Builder, globals: Globals, access: Sequence[MemoryAccess], index: Instruction, offset: int = 0
) -> Instruction:
    """Never an atomic, whose result is undefined in a helper invocation."""
    return builder.load(word_pointer(builder, globals, index, offset), *access)


def _at_most(builder: Builder, a: Sequence[Instruction], b: Sequence[Instruction]) -> Instruction:
    """For 64-bit numbers given as (low, high)."""
    is_low_enough = builder.logical_and(builder.i_equal(a[1], b[1]), builder.u_less_than_equal(a[0], b[0]))
    return builder.logical_or(builder.u_less_than(a[1], b[1]), is_low_enough)


def _bisect(
    builder: Builder, load: Load, count_at: Instruction, count: Instruction, address: Sequence[Instruction]
) -> Instruction:
    """The index of the last range that starts at or before the address, or else of the first.

    The number of turns depends only on `count`, so a subgroup takes them together.
    """
    entry, left = (builder.variable(count.result_type, value) for value in (builder.i_add(count_at, 1), count))
    with builder.while_(lambda: builder.u_greater_than(builder.load(left), 1)):
        half = builder.shift_right_logical(builder.load(left), 1)
        middle = builder.i_add(builder.load(entry), builder.i_mul(half, layout.RANGE_WORDS))
        is_reached = _at_most(builder, (load(middle), load(middle, 1)), address)
        builder.store(entry, builder.select(is_reached, middle, builder.load(entry)))
        builder.store(left, builder.i_sub(builder.load(left), half))
    return builder.load(entry)


def _search(
    builder: Builder,
    load: Load,
    count_at: Instruction,
    capacity: Instruction,
    address: Sequence[Instruction],
    size: Instruction,
    remembered: Sequence[Instruction],
) -> Instruction:
    """Look in one sorted list, and remember the part of the range that has the address's high word."""
    (low, high), given = address, load(count_at)
    count = builder.select(builder.u_less_than_equal(given, capacity), given, 0)
    entry = _bisect(builder, load, count_at, count, address)
    start, end = ([load(entry, at), load(entry, at + 1)] for at in (0, 2))
    is_inside = builder.logical_and(_at_most(builder, start, address), _at_most(builder, address, end))
    is_inside = builder.logical_and(is_inside, builder.i_not_equal(count, 0))
    start_low = builder.select(builder.i_equal(start[1], high), start[0], 0)
    end_low = builder.select(builder.i_equal(end[1], high), end[0], layout.UNKNOWN)
    for pointer, word in zip(remembered, (high, start_low, builder.select(is_inside, end_low, 0)), strict=True):
        builder.store(pointer, word)
    borrow = builder.select(builder.u_less_than(end[0], low), 1, 0)
    is_far = builder.i_not_equal(builder.i_sub(end[1], high), borrow)  # the end is at least 4 GiB away
    has_room = builder.logical_or(is_far, builder.u_less_than_equal(size, builder.i_sub(end[0], low)))
    return builder.logical_or(builder.logical_and(is_inside, has_room), builder.i_equal(given, layout.UNKNOWN))


def _find_range(builder: Builder, globals: Globals) -> None:
    count_at, *address = builder.parameters
    load = partial(_load, builder, globals, ())
    entry = _bisect(builder, load, count_at, count := load(count_at), address)
    is_found = builder.logical_and(
        builder.i_not_equal(count, 0), _at_most(builder, (load(entry), load(entry, 1)), address)
    )
    builder.return_value(builder.select(is_found, entry, 0))


FIND_RANGE = Routine("find_range", "www", _find_range, result="w")
"""(index of a count that entries of four words follow, address low, address high)

Gives the index of the last entry whose first two words are at most the address, or else 0.
"""
