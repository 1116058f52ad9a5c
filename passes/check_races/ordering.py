"""What the program's own barriers order, and where it may synchronise in ways that the clocks cannot follow."""

from collections.abc import Collection, Sequence
from functools import cached_property, reduce
from operator import or_

from spvmod import Function, Instruction, Instrumenter, Op
from spvmod.analysis.memory.pointers import literal_index
from spvmod.enums import MemoryModel, MemorySemantics, Scope

from ..common.neighbours import ATOMICS
from .accesses import SHARED_CLASSES, Access, Doubt, Kind, Space
from .event_order import EventOrder, Reached

_ACQUIRING = MemorySemantics.Acquire | MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent
# Their results are how a lock or a flag is read, even in code that has no fence to go with them.
_POLLING = (Op.AtomicLoad, Op.AtomicExchange, Op.AtomicCompareExchange)
_GLSLANG, _FIRST_SOUND_GLSLANG = 8, 3  # a generator's id and version


class Ordering:
    """For one space. Make it before editing, and ask only about its `accesses`."""

    def __init__(
        self, probes: Instrumenter, functions: Sequence[Function], space: Space, accesses: Sequence[Access]
    ) -> None:
        self._module, self.space = probes.module, space
        opcodes = Op.MemoryBarrier, Op.ControlBarrier, *ATOMICS
        code = [item for function in functions for item in function.instructions(*opcodes) if probes.is_original(item)]
        self._writes = [item.instruction for item in accesses if item.kind is Kind.WRITE]
        self._fences = [item for item in code if item.opcode == Op.MemoryBarrier and self._names_space(item)]
        self.answers = [item for item in code if item.opcode in ATOMICS and item.id and item.uses]
        """The atomics whose results are used."""
        scopes = {item: _scope(item.execution) for item in code if item.opcode == Op.ControlBarrier}
        self._waits = {item: scope for item, scope in scopes.items() if scope != Scope.Invocation}
        self._wide_waits = {item for item, scope in self._waits.items() if scope == Scope.Workgroup}
        self._order = EventOrder(functions, {*code, *(item.instruction for item in accesses)})
        self.entries = [entry for entry in self._module.entry_points if entry.function in functions]
        self._has_subgroups = self._module.version >= (1, 3)

    @cached_property
    def barriers(self) -> dict[Instruction, Scope]:
        """Those that order the space, with their scopes. They name it, or a fence that does can come just before."""
        wide = [item for item in self._fences if _scope(item.memory) == Scope.Workgroup]
        after_wide, after_any = (self._order.after(fences, self._wide_waits) for fences in (wide, self._fences))
        found = {}
        for item, scope in self._waits.items():
            own = _scope(item.memory) if self._names_space(item) else Scope.Invocation
            if scope == Scope.Workgroup and (own == Scope.Workgroup or after_wide[item]):
                found[item] = Scope.Workgroup
            elif (own != Scope.Invocation or after_any[item]) and self._has_subgroups:
                found[item] = Scope.Subgroup
        return found

    @cached_property
    def other_barriers(self) -> list[Instruction]:
        """Those at which the workgroup waits, and that still do not order the space for all of it."""
        return [item for item in self._waits if item in self._wide_waits and item not in self._dividers]

    def most_barriers(self, scope: Scope) -> int | None:
        """How many of that scope an invocation can pass in a row. None if a loop or a second call repeats one."""
        own = [item for item, found in self.barriers.items() if found == scope]
        after = self._order.after(own, self._dividers if scope == Scope.Subgroup else ())
        return None if any(after[item] >> at & 1 for at, item in enumerate(own)) else len(own)

    @cached_property
    def late_writes(self) -> set[Instruction]:
        """Those that the next barrier does not publish, since the fence that it relies on comes before them."""
        naming = [item for item in self._waits if self._names_space(item)]
        relying = [item for item in self._dividers if not self._names_space(item)]
        after = self._order.after(self._writes if relying else (), self._wide_waits)
        published, passing = (reduce(or_, map(after.__getitem__, x), 0) for x in (self._fences + naming, relying))
        return {item for at, item in enumerate(self._writes) if (passing & ~published) >> at & 1}

    def phases_of(self, access: Access) -> int:
        """A bit for each stretch between barriers in which it can run. Accesses with none in common cannot race."""
        return self._phases[access.instruction] if self.space is Space.SHARED and not self.late_writes else 1

    def doubt_about(self, access: Access) -> Doubt | None:
        """What may order earlier accesses before this one although no barrier does. The widest reach wins."""
        if access.is_volatile:
            return Doubt("a hand-off through volatile memory")
        found = (
            doubt
            for doubt, after, is_for_reads in self._doubts
            if is_for_reads or access.kind.writes
            if after[access.instruction]
        )
        return next(found, None)

    def after_unsettled(self, sources: Sequence[Instruction]) -> Reached:
        """A workgroup's barrier settles its shared memory, but only passes on what was learnt from other workgroups."""
        return self._order.after(sources, self._dividers if self.space is Space.SHARED else ())

    @cached_property
    def _dividers(self) -> Collection[Instruction]:
        return dict.fromkeys(item for item, scope in self.barriers.items() if scope == Scope.Workgroup)

    @cached_property
    def _phases(self) -> Reached:
        return self._order.after([*(entry.function for entry in self.entries), *self._dividers], self._dividers)

    @cached_property
    def _doubts(self) -> list[tuple[Doubt, Reached, bool]]:
        """Each with the accesses that it comes before, and whether it bears on reads as well as on writes."""
        is_shared, fences = self.space is Space.SHARED, self._fences
        workgroup = Scope.Device if is_shared else Scope.Workgroup
        subgroup = Scope.Subgroup if self._has_subgroups else workgroup
        distant = self._flags(any(map(self._reaches_other_workgroups, (*fences, *self._waits))))
        distant = [x for x in distant if not is_shared and x.pointer.result_type.storage_class not in SHARED_CLASSES]
        bare = [x for x in self.other_barriers if is_shared and not self._is_vulkan and literal_index(x.semantics) == 0]
        narrow = [item for item in self._waits if item not in self._wide_waits and item not in self.barriers]
        lockstep = [item for item in fences if _scope(item.memory) == Scope.Subgroup and not _leads_to_barrier(item)]
        lockstep += [] if self._has_subgroups else narrow
        settled = [
            (Doubt("an atomic flag", workgroup), self._flags(not all(map(_leads_to_barrier, fences))), True),
            (Doubt("a barrier that names no memory", workgroup), bare, True),
            (Doubt("the lockstep of a subgroup", subgroup), lockstep, True),
            (Doubt("a subgroup barrier that does not name this memory", subgroup), narrow, False),
        ]
        return [
            (Doubt("an atomic flag"), self._order.after(distant), True),
            *((doubt, self._order.after(signs, self._dividers), both) for doubt, signs, both in settled if signs),
        ]

    def _flags(self, has_fence: bool) -> list[Instruction]:
        return [item for item in self.answers if has_fence or item.opcode in _POLLING or _acquires(item)]

    def _reaches_other_workgroups(self, barrier: Instruction) -> bool:
        return self._names_space(barrier) and literal_index(barrier.memory) not in (Scope.Workgroup, Scope.Subgroup)

    @property
    def _is_vulkan(self) -> bool:
        return bool(self._module.memory_model.memory_model == MemoryModel.Vulkan)

    def _names_space(self, barrier: Instruction) -> bool:
        semantics = literal_index(barrier.semantics)
        if semantics == 0 and barrier.opcode == Op.ControlBarrier and self.space is Space.SHARED:
            # This is how the first versions of glslang wrote barrier(), and drivers still take it so from them.
            tool, version = divmod(self._module.generator, 1 << 16)
            return tool == _GLSLANG and version < _FIRST_SOUND_GLSLANG
        return semantics is None or bool(semantics & self.space.semantics)


def _scope(value: Instruction) -> Scope:
    """A scope wider than the workgroup counts as the workgroup, since no barrier waits for more."""
    number = literal_index(value)
    return Scope(number) if number in (Scope.Subgroup, Scope.Invocation) else Scope.Workgroup


def _semantics_of(atomic: Instruction) -> int:
    """Every bit, where the host can still change them."""
    semantics = literal_index(atomic.equal if atomic.has_operand("equal") else atomic.semantics)
    return 0xFFFFFFFF if semantics is None else semantics


def _acquires(atomic: Instruction) -> bool:
    return bool(_semantics_of(atomic) & _ACQUIRING)


def is_relaxed(atomic: Instruction) -> bool:
    return not _semantics_of(atomic) & (_ACQUIRING | MemorySemantics.Release)


def _leads_to_barrier(fence: Instruction) -> bool:
    """Whether it is only there for the barrier that follows it, as in `memoryBarrierShared(); barrier();`."""
    item = fence.following
    while item is not None and item.block is fence.block and item.opcode != Op.ControlBarrier:
        is_original = item.word_offset is not None
        if is_original and (item.opcode in ATOMICS or item.opcode in (Op.FunctionCall, Op.Load)):
            return False
        item = item.following
    return item is not None and item.opcode == Op.ControlBarrier
