"""Scratch memory for each running workgroup, which needs neither shared memory nor the host's help.

A dispatch may have millions of workgroups, and other dispatches may run beside it, but only a few thousand workgroups
run at one time. So each claims a run of page numbers as it starts, and the last of its invocations to end gives that
back. Every check has a pool of its own with pages of its own size, and the one claim holds in all of them.
"""

from functools import partial, reduce
from pathlib import Path

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.integers import known_values
from spvmod.analysis.local_size import local_size
from spvmod.analysis.memory.pointers import literal_index
from spvmod.analysis.source_lines import source_location
from spvmod.edit.building.builder import Builder
from spvmod.edit.building.emitter import point_of
from spvmod.edit.words import Word, as_word
from spvmod.enums import BuiltIn, MemorySemantics, Op, Scope
from spvmod.errors import EditError
from spvmod.instrument.codegen import device_memory
from spvmod.instrument.codegen.declarations import private_variable
from spvmod.instrument.format.descriptions import UNCHECKED
from spvmod.instrument.placement import symbols
from spvmod.instrument.probes import sites
from spvmod.instrument.probes.module_probes import Records
from spvmod.instrument.shadows.borrowed_scalar import broadcast, wait
from spvmod.instrument.shadows.routines import call_routine
from spvmod.ir.instruction import Function, Instruction
from spvmod.ir.values import EntryPoint, Variable
from spvmod.module import Module
from spvmod.types.evaluate import Evaluator

WORKGROUP_STAGES = frozenset({"compute", "task", "mesh"})

_ROUTINES = Path(__file__).with_name("workgroup_pool.spv")
_PAGES, _LONGEST_RUN = 2048, 32  # as in the routines
_LEDGER = "workgroup pages", _PAGES // 32 + _PAGES + 1
# In words. Modules whose pools have one size share them, so there are only a few sizes.
_POOL_SIZES = (1 << 18, 1 << 20, 1 << 22, 1 << 23, 3 << 23, 3 << 24)
_USUAL_POOL = 1 << 23
_POOL_IN_USE = "a workgroup was not checked: the pool stayed in use, as it does once a device has abandoned workgroups"
_BUFFERS, _SHARED = MemorySemantics.UniformMemory, MemorySemantics.WorkgroupMemory


def workgroup_scratch(
    records: Records, builder: Builder, name: str, words: Word, pool_words: int | None, warning: str
) -> tuple[Instruction, Instruction]:
    for entry in _entry_points(builder):
        lend = partial(_lend, records, entry, name, words, pool_words, warning)
        records.linkage.part(("slice", name, entry.function), lend)
    return builder.load(_state(records, f"{name} first")), builder.load(_state(records, f"{name} length"))


def workgroup_size(records: Records, builder: Builder, axis: int | None) -> Instruction:
    """Entry points that share a function may differ in it, so each of those notes its own as it starts."""

    def note(entry: EntryPoint) -> Instruction:
        start = Builder.before(entry.function.entry_block or entry)
        return start.store(variable, _size(start, entry, axis))

    entries = _entry_points(builder)
    if len({entry.function for entry in entries}) == 1:
        return _size(builder, entries[0], axis)
    variable = _state(records, name := "workgroup size" if axis is None else f"workgroup size {axis}")
    for entry in entries:
        records.linkage.part((name, entry.function), partial(note, entry))
    return builder.load(variable)


def unsigned_builtin(builder: Builder, builtin: BuiltIn) -> Instruction:
    """A built-in scalar or vector of integers, which some compilers declare as signed."""
    value, word = builder.builtin(builtin), builder.types.get_int(32)
    type = builder.types.get_vector(word, 3) if value.result_type.is_vector else word
    return value if value.result_type is type else builder.bitcast(value, type=type)


def _entry_points(builder: Builder) -> list[EntryPoint]:
    entries = CallGraph(builder.module).entry_points_of(builder.function)
    for entry in entries:
        if entry.stage not in WORKGROUP_STAGES:
            raise EditError(f"the entry point {entry.name!r} has no workgroups: its stage is {entry.stage}")
    return entries


def _size(builder: Builder, entry: EntryPoint, axis: int | None = None) -> Instruction:
    sizes = local_size(entry)
    if not sizes:
        raise EditError(f"the entry point {entry.name!r} has no local size")
    axes = range(3) if axis is None else [axis]
    parts = [sizes[at] if sizes[1:] else builder.composite_extract(sizes[0], at) for at in axes]
    return reduce(builder.i_mul, [as_word(builder, part) for part in parts])


def _state(records: Records, name: str) -> Variable:
    zero = records.module.types.get_zero(records.module.types.get_int(32))
    return records.linkage.part(("slice", name), lambda: private_variable(name, zero))  # type: ignore[no-any-return]


def _region(records: Records, builder: Builder, name: str, words: int) -> tuple[Instruction, Instruction]:
    """Its first word, and whether the host found room for it."""
    first = device_memory.scratch(records, builder, name, words)
    capacity = builder.load(records.linkage.get(symbols.capacity_of(f"{name}, {words} words")))
    return first, builder.i_not_equal(capacity, 0)


def _pool_for(module: Module, words: Word) -> int:
    """Room for 512 workgroups at a time, as far as the usual size goes, and in any case for one slice."""
    known = known_values(module)
    count = words if isinstance(words, int) else (known or Evaluator()).integer(words)
    is_known = isinstance(words, int) or known is not None
    wanted = max(count * _PAGES // _LONGEST_RUN, min(count * 512, _USUAL_POOL) if is_known else _USUAL_POOL)
    return next((size for size in _POOL_SIZES if size >= wanted), _POOL_SIZES[-1])


def _lend(
    records: Records, entry: EntryPoint, name: str, words: Word, pool_words: int | None, warning: str
) -> Instruction:
    """Make an entry point's claim cover one more slice, and clear that. Returns an instruction of that code."""
    module, function, linkage = records.module, entry.function, records.linkage
    page_words = max(1, (pool_words or _pool_for(module, words)) // _PAGES)
    call = linkage.part(("claim", function), partial(_add_claim, records, entry))
    if (start := _start_of(records, function)) is not call:
        module.move(call, before=start)  # ahead of any probe that has come since

    builder = Builder.at_entry(call.callee)
    length, most = as_word(builder, words), _state(records, "pages")
    pages = builder.u_div(builder.i_add(length, page_words - 1), page_words)
    fits = builder.u_less_than_equal(pages, _LONGEST_RUN)
    builder.store(most, builder.glsl.u_max(builder.load(most), builder.select(fits, pages, 0)))

    builder = Builder.before(linkage.find(("cleared", function)))
    claimed = builder.load(_state(records, "claimed"))
    invocation = unsigned_builtin(builder, BuiltIn.LocalInvocationIndex)
    pool, has_pool = _region(records, builder, f"{name} pool", _PAGES * page_words)
    fits = builder.logical_and(fits, has_pool)
    has_slice = builder.logical_and(fits, builder.i_not_equal(claimed, 0))
    first = builder.select(has_slice, builder.i_add(pool, builder.i_mul(builder.i_sub(claimed, 1), page_words)), 0)
    length = builder.select(has_slice, length, 0)
    builder.store(_state(records, f"{name} first"), first)
    builder.store(_state(records, f"{name} length"), length)
    made = call_routine(builder, _ROUTINES, "clear_words", first, length, invocation, _size(builder, entry))
    _report_unless(records, builder, builder.logical_or(fits, builder.i_not_equal(invocation, 0)), function, warning)
    return made


def _report_unless(records: Records, builder: Builder, holds: Instruction, function: Function, warning: str) -> None:
    """At once, since the pool runs dry when a device abandons workgroups, and it may abandon this one too."""
    about = next(filter(source_location, filter(records.is_original, function.instructions())), function)
    sites.check(records, builder, about, [sites.Check(holds, UNCHECKED, warning, None, "warning", at_once=True)])


def _start_of(records: Records, function: Function) -> Instruction:
    return records.past_prologue(point_of(Builder.before(function.entry_block or function)).before)


def _add_claim(records: Records, entry: EntryPoint) -> Instruction:
    """Make an entry point claim its pages and give them back. Returns its call of the function that claims them."""
    module, function = records.module, entry.function
    reached = [item for item in CallGraph(module).reachable(function) if records.is_original(item)]
    claimed, most = _state(records, "claimed"), _state(records, "pages")

    def run_of(builder: Builder) -> tuple[Instruction, Instruction]:
        return _region(records, builder, *_LEDGER)[0], builder.glsl.u_max(builder.load(most), 1)

    records.prepare(function, "check")
    with Builder.new_function(module, name="spvmod.claim") as builder:
        call = Builder.before(_start_of(records, function)).call(builder.function)
        is_leader = builder.i_equal(unsigned_builtin(builder, BuiltIn.LocalInvocationIndex), 0)
        group = unsigned_builtin(builder, BuiltIn.WorkgroupId)
        with builder.if_(builder.logical_and(is_leader, _region(records, builder, *_LEDGER)[1])) as branch:
            page = call_routine(builder, _ROUTINES, "claim_pages", *run_of(builder), _size(builder, entry), group)
        page = branch.value(page, 0)
        is_served = builder.logical_or(builder.logical_not(is_leader), builder.i_not_equal(page, 0))
        _report_unless(records, builder, is_served, function, _POOL_IN_USE)
        builder.store(claimed, broadcast(builder, function, is_leader, page))
        records.linkage.parts["cleared", function] = wait(builder)

    launches = [item for other in reached for item in other.instructions(Op.EmitMeshTasksEXT)]
    for ending in map(Builder.before, [*function.instructions(Op.Return), *launches]):
        call_routine(ending, _ROUTINES, "leave_pages", *run_of(ending), ending.load(claimed))
    for barrier in (item for other in reached for item in other.instructions(Op.ControlBarrier, Op.MemoryBarrier)):
        if records.is_original(barrier) and (literal_index(barrier.semantics) or 0) & (_SHARED | _BUFFERS) == _SHARED:
            records.linkage.part(("fences", barrier), partial(_order_buffers_too, barrier))
    return call


def _order_buffers_too(barrier: Instruction) -> Instruction:
    """The slice lies in a buffer. The program's barrier stays as it is, since a race check judges the program by it."""
    if barrier.opcode == Op.ControlBarrier:
        Builder.before(barrier).memory_barrier(Scope.Workgroup, MemorySemantics.AcquireRelease | _BUFFERS)
    return Builder.after(barrier).memory_barrier(Scope.Workgroup, MemorySemantics.AcquireRelease | _BUFFERS)
