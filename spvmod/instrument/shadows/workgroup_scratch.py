"""Scratch memory for each running workgroup, which needs neither shared memory nor the host's help.

A dispatch may have millions of workgroups, and other dispatches may run beside it, but only a few thousand workgroups
run at one time. So each borrows a slice of a pool as it starts, and the last of its invocations to end gives that back.

One invocation claims the slice and has to tell the others. A kernel may use all the shared memory that the device has,
so the number travels through one of the program's own shared variables, whose contents mean nothing yet.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.source_lines import source_location
from spvmod.edit.blocks import code_point
from spvmod.edit.building.builder import Builder
from spvmod.enums import BuiltIn, MemoryAccess, MemoryModel, MemorySemantics, Op, Scope, StorageClass
from spvmod.errors import EditError
from spvmod.instrument.codegen import device_memory
from spvmod.instrument.codegen.declarations import private_variable
from spvmod.instrument.probes import sites
from spvmod.instrument.probes.module_probes import Records
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.values import Constant, EntryPoint, Variable
from spvmod.linking.sharing import local_size

_ROUTINES = Path(__file__).with_name("workgroup_pool.spv")
_MAP_WORDS = 64  # as in the routines
_PAGES = 32 * _MAP_WORDS
_PAGE_NUMBER_BITS = _PAGES.bit_length()
_BUFFERS, _SHARED = MemorySemantics.UniformMemory, MemorySemantics.WorkgroupMemory


def workgroup_scratch(
    records: Records, builder: Builder, name: str, words: Any, pool_words: int, warning: str
) -> tuple[Instruction, Instruction]:
    first, length = (_state(records, f"{name} {part}") for part in ("first", "length"))
    for entry in _entry_points(builder):
        lend = partial(_lend, records, entry, name, words, max(1, pool_words // _PAGES), warning)
        records.linkage.part(("slice", name, entry.function), lend)
    return builder.load(first), builder.load(length)


def workgroup_size(records: Records, builder: Builder, axis: int | None) -> Instruction:
    """Entry points that share a function may differ in it, so each of those notes its own as it starts."""

    def size(at: Builder, entry: EntryPoint) -> Instruction:
        return _invocations(at, entry) if axis is None else _unsigned(at, local_size(at.module, [entry])[axis])

    def note(entry: EntryPoint) -> Instruction:
        start = Builder.before(entry.function.entry_block or entry)
        return start.store(variable, size(start, entry))

    entries = _entry_points(builder)
    if len({entry.function for entry in entries}) == 1:
        return size(builder, entries[0])
    variable = _state(records, name := "workgroup size" if axis is None else f"workgroup size {axis}")
    for entry in entries:
        records.linkage.part((name, entry.function), partial(note, entry))
    return builder.load(variable)


def _entry_points(builder: Builder) -> list[EntryPoint]:
    entries = list(CallGraph(builder.module).entry_points_of(builder.function))
    for entry in entries:
        if entry.stage not in ("compute", "task", "mesh"):
            raise EditError(f"the entry point {entry.name!r} has no workgroups: its stage is {entry.stage}")
    return entries


def _invocations(builder: Builder, entry: EntryPoint) -> Instruction:
    x, y, z = (_unsigned(builder, size) for size in local_size(builder.module, [entry]))
    return builder.i_mul(builder.i_mul(x, y), z)


def _state(records: Records, name: str) -> Variable:
    zero = records.module.types.get_zero(records.module.types.get_int(32))
    return records.linkage.part(("slice", name), lambda: private_variable(name, zero))  # type: ignore[no-any-return]


def _routine(records: Records, name: str) -> Function:
    link = partial(device_memory.link_routine, records, _ROUTINES, name)
    return records.linkage.part(("slice routine", name), link)  # type: ignore[no-any-return]


def _lend(records: Records, entry: EntryPoint, name: str, words: Any, page_words: int, warning: str) -> Instruction:
    """Make an entry point claim its slice and give it back. Returns an instruction of that code."""
    module, function = records.module, entry.function
    reached = [item for item in CallGraph(module).reachable(function) if records.is_original(item)]
    records.prepare(function, "check")
    builder = Builder.before(records.past_prologue(code_point(function.entry_block or function)))

    def locate(builder: Builder) -> tuple[Instruction, int, Instruction]:
        pool = device_memory.scratch(records, builder, f"{name} pool", _MAP_WORDS + _PAGES * page_words)
        return pool, page_words, builder.i_add(builder.u_div(_unsigned(builder, words), page_words), 1)

    invocations = _invocations(builder, entry)
    invocation = _unsigned(builder, builder.builtin(BuiltIn.LocalInvocationIndex))
    group = _unsigned(builder, builder.builtin(BuiltIn.WorkgroupId))
    place, is_leader = locate(builder), builder.i_equal(invocation, 0)
    with builder.if_(is_leader) as branch:
        claimed = builder.call(_routine(records, "claim_pages"), *place, invocations, group)
    carrier = _Carrier(builder, entry, is_leader)
    claimed = carrier.broadcast(branch.value(claimed, 0))
    has_slice = builder.i_not_equal(claimed, 0)
    start = builder.i_mul(builder.i_sub(claimed, 1), page_words)
    first = builder.select(has_slice, builder.i_add(builder.i_add(place[0], _MAP_WORDS + 1), start), 0)
    length = builder.select(has_slice, _unsigned(builder, words), 0)
    for part, value in (("first", first), ("length", length), ("claimed", claimed)):
        made = builder.store(_state(records, f"{name} {part}"), value)
    builder.call(_routine(records, "clear_words"), first, length, invocation, invocations)
    carrier.finish()
    is_served = builder.logical_or(has_slice, builder.logical_not(is_leader))
    about = next(filter(source_location, filter(records.is_original, function.instructions())), function)
    # At once, since the pool runs dry when a device abandons workgroups, and it may abandon this one too.
    sites.check(records, builder, about, [sites.Check(is_served, "unchecked", warning, None, "warning", at_once=True)])

    launches = [item for other in reached for item in other.instructions(Op.EmitMeshTasksEXT)]
    for ending in map(Builder.before, [*function.instructions(Op.Return), *launches]):
        held = ending.load(_state(records, f"{name} claimed"))
        ending.call(_routine(records, "leave_pages"), *locate(ending), held)
    for barrier in (item for other in reached for item in other.instructions(Op.ControlBarrier, Op.MemoryBarrier)):
        if records.is_original(barrier) and _orders_shared_alone(barrier):
            records.linkage.part(("fences", barrier), partial(_order_buffers_too, barrier))
    return made


def _unsigned(builder: Builder, value: Any) -> Instruction:
    if not isinstance(value, Instruction):
        return builder.constant(value)
    type, word = value.result_type, builder.types.get_int(32)
    wanted = builder.types.get_vector(word, type.component_count) if type.is_vector else word
    if type.scalar_type.width != 32:
        return builder.u_convert(value, type=wanted)
    return value if type is wanted else builder.bitcast(value, type=wanted)


def _orders_shared_alone(barrier: Instruction) -> bool:
    semantics = barrier.semantics
    is_known = isinstance(semantics, Constant) and semantics.opcode == Op.Constant
    return is_known and semantics.bits & (_SHARED | _BUFFERS) == _SHARED


def _order_buffers_too(barrier: Instruction) -> Instruction:
    """The slice lies in a buffer. The program's barrier stays as it is, since a race check judges the program by it."""
    if barrier.opcode == Op.ControlBarrier:
        Builder.before(barrier).memory_barrier(Scope.Workgroup, MemorySemantics.AcquireRelease | _BUFFERS)
    return Builder.after(barrier).memory_barrier(Scope.Workgroup, MemorySemantics.AcquireRelease | _BUFFERS)


class _Carrier:
    """One scalar of the program's shared memory, borrowed to pass a page's number from the leader to the others."""

    def __init__(self, builder: Builder, entry: EntryPoint, is_leader: Instruction) -> None:
        self.builder, self.is_leader = builder, is_leader
        module = builder.module
        shared = [
            item for item in module.globals_used_by(entry.function) if item.storage_class == StorageClass.Workgroup
        ]
        choices = [
            (variable, path, scalar)
            for variable in shared
            if variable.opcode == Op.Variable and variable.data_type
            for path, scalar in _scalars(variable.data_type, ())
        ]
        if not choices:
            word = module.types.get_int(32)
            choices = [(module.types.create_variable(StorageClass.Workgroup, word, name="spvmod.slice"), (), word)]
        variable, path, self.type = max(choices, key=lambda choice: _capacity(choice[2]))
        self.pointer = builder.access_chain(variable, *path) if path else variable
        self.starts_as_zero = any(item.initializer for item in shared)
        self.is_vulkan = module.memory_model.memory_model == MemoryModel.Vulkan

    def broadcast(self, number: Instruction) -> Instruction:
        """The leader's number, in every invocation. A narrow scalar carries it a few bits at a time."""
        builder, bits = self.builder, _capacity(self.type)
        found: Instruction = builder.constant(0)
        for shift in range(0, _PAGE_NUMBER_BITS, bits):
            if shift:
                self._wait()
            self._put(builder.bitwise_and(builder.shift_right_logical(number, shift), (1 << bits) - 1))
            self._wait()
            digit = self._as_word(builder.load(self.pointer, *self._access(MemoryAccess.MakePointerVisible)))
            found = builder.bitwise_or(found, builder.shift_left_logical(digit, shift))
        return found

    def finish(self) -> None:
        """Hand the scalar back to the program."""
        self._wait()
        if self.starts_as_zero:
            self._put(self.builder.constant(0))
            self._wait()

    def _wait(self) -> None:
        semantics = MemorySemantics.AcquireRelease | _SHARED | _BUFFERS
        self.builder.control_barrier(Scope.Workgroup, Scope.Workgroup, semantics)

    def _put(self, digit: Instruction) -> None:
        with self.builder.if_(self.is_leader):
            self.builder.store(self.pointer, self._as_scalar(digit), *self._access(MemoryAccess.MakePointerAvailable))

    def _access(self, flag: MemoryAccess) -> list[tuple[Any, ...]]:
        """Under the Vulkan memory model, a barrier orders only the accesses that ask for it."""
        operand = flag | MemoryAccess.NonPrivatePointer, self.builder.constant(Scope.Workgroup)
        return [operand] if self.is_vulkan else []

    def _as_scalar(self, word: Instruction) -> Instruction:
        builder, type = self.builder, self.type
        if type.is_bool:
            return builder.i_not_equal(word, 0)
        if type.is_float:
            number = builder.convert_u_to_f(word)
            return number if type.width == 32 else builder.f_convert(number, type=type)
        if type.width == 32:
            return builder.bitcast(word, type=type) if type.is_signed else word
        return builder.emit(Op.SConvert if type.is_signed else Op.UConvert, word, type=type)

    def _as_word(self, scalar: Instruction) -> Instruction:
        builder, type = self.builder, self.type
        if type.is_bool:
            return builder.select(scalar, 1, 0)
        if type.is_float:
            return builder.convert_f_to_u(scalar if type.width == 32 else builder.f_convert(scalar))
        return _unsigned(builder, scalar)


def _scalars(type: Type, path: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Type]]:
    """The indexes that lead to a bool or a number of the usual encoding, taking only each array's first element."""
    if type.is_scalar and not (type.is_float and type.operands[1:]):
        yield path, type
    for at, part in enumerate(type.parts):
        yield from _scalars(part, (*path, at))


def _capacity(scalar: Type) -> int:
    """In bits. A half float is exact up to 2048, which is the highest number that is passed."""
    return 1 if scalar.is_bool else min(scalar.width, _PAGE_NUMBER_BITS)
