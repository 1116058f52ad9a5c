"""Each invocation's clock for one space, which counts the barriers that it has passed. routines.glsl describes it."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from spvmod import Builder, BuiltIn, Capability, Instruction, Instrumenter, Op, source_location
from spvmod.enums import GroupOperation, Scope
from spvmod.instrument.shadows.bound import generation
from spvmod.instrument.shadows.matrices import scope_of
from spvmod.instrument.shadows.routines import call_routine
from spvmod.instrument.shadows.workgroup_scratch import unsigned_builtin

from .accesses import Access, Space
from .ordering import Ordering

_ROUTINES = Path(__file__).with_name("routines.spv")
_FIRST_GENERATION = 1 << 31
_FEW_BITS, _ALL_BITS = 6, 32  # of time. A field of few always gets them, and so is never full.
_MEMBER_BITS, _LEAST_TIME_BITS = 11, 12  # the most that a subgroup and a lane take, and as in the routines


def call(builder: Builder, name: str, *arguments: Any) -> Instruction:
    return call_routine(builder, _ROUTINES, name, *arguments)


class Clock:
    def __init__(self, probes: Instrumenter, ordering: Ordering, accesses: Sequence[Access]) -> None:
        self._probes, self.ordering, self.number = probes, ordering, list(Space).index(ordering.space)
        counts = [ordering.most_barriers(scope) for scope in (Scope.Workgroup, Scope.Subgroup)]
        # A late write is one tick ahead, and the highest value of a field says that time has stopped.
        wanted = [_ALL_BITS if count is None else count and (count + 2).bit_length() for count in counts]
        self._time_bits = tuple(bits if bits <= _FEW_BITS else _ALL_BITS for bits in wanted)
        scopes = {scope for item in accesses for scope in (item.doubt and item.doubt.reach, scope_of(item.memory))}
        self._has_subgroups = counts[1] != 0 or Scope.Subgroup in scopes
        self.depth = 2 + (counts[1] != 0) + (ordering.space is not Space.SHARED and counts != [0, 0])
        """How many records a history needs: the latest, and one for each way in which invocations can be apart."""

    @property
    def stamp_bits(self) -> int:
        """How many it would like, beside those for the workgroup's number."""
        return _MEMBER_BITS + sum(min(bits, _LEAST_TIME_BITS) for bits in self._time_bits)

    def add_code(self, stamp_bits: int) -> None:
        """`stamp_bits` is the most of any clock whose shadows the host lays out."""
        for function in dict.fromkeys(entry.function for entry in self.ordering.entries):
            self._start(Builder.at_entry(function), stamp_bits)
            about = next(filter(source_location, filter(self._probes.is_original, function.instructions())), function)
            for ending in function.instructions(Op.Return, Op.EmitMeshTasksEXT) if self._may_fill else ():
                self._report_if_stopped(Builder.before(ending), about)
        if self._may_fill and self.ordering.space is not Space.SHARED:
            reason = f"a loop repeats barriers that order {self.ordering.space.title}, so in a large dispatch"
            self._probes.note(
                next(iter(self.ordering.barriers)), f"{reason} a few races between workgroups may be missed"
            )
        for barrier, scope in self.ordering.barriers.items():
            self._count(Builder.after(barrier), scope)
        for barrier in self.ordering.other_barriers:
            call(Builder.after(barrier), "pass_other_barrier", self.number)

    @property
    def _may_fill(self) -> bool:
        return _ALL_BITS in self._time_bits

    def _start(self, builder: Builder, stamp_bits: int) -> None:
        zeros, ones, own = (0, 0, 0), (1, 1, 1), unsigned_builtin(builder, BuiltIn.WorkgroupId)
        sizes = [self._probes.workgroup_size(builder, axis) for axis in range(3)]
        who: list[Any]
        if self._has_subgroups:
            builder.module.require_capability(Capability.GroupNonUniform)
            names = BuiltIn.NumSubgroups, BuiltIn.SubgroupSize, BuiltIn.SubgroupId, BuiltIn.SubgroupLocalInvocationId
            who = [unsigned_builtin(builder, name) for name in names]
        else:
            who = [1, reduce(builder.i_mul, sizes), 0, unsigned_builtin(builder, BuiltIn.LocalInvocationIndex)]
        members = builder.composite_construct(*who[:2]), builder.composite_construct(*who[2:])
        arguments: tuple[Any, ...]
        if self.ordering.space is Space.SHARED:  # only one workgroup ever uses its shadow, so stamps need not say which
            arguments = _FIRST_GENERATION, self._time_bits, ones, zeros, *members, own
        else:
            groups = unsigned_builtin(builder, BuiltIn.NumWorkgroups)
            arguments = (
                generation(builder, stamp_bits, _FIRST_GENERATION),
                self._time_bits,
                groups,
                own,
                *members,
                zeros,
            )
        call(builder, "start_clock", self.number, *arguments, builder.composite_construct(*sizes))

    def _count(self, builder: Builder, scope: Scope) -> None:
        if scope == Scope.Workgroup:
            call(builder, "pass_workgroup_barrier", self.number, self._may_fill)
            return
        builder.module.require_capability(Capability.GroupNonUniformArithmetic)
        stamp = call(builder, "stamp_of", self.number)
        latest = builder.emit(Op.GroupNonUniformUMax, scope, GroupOperation.Reduce, stamp, type=stamp.result_type)
        call(builder, "pass_subgroup_barrier", self.number, self._may_fill, latest)

    def _report_if_stopped(self, builder: Builder, about: Instruction) -> None:
        memory = self.ordering.space.title
        label = f"an invocation passed more barriers than can be counted, so later races in {memory} may be missed"
        has_counted = builder.logical_not(call(builder, "has_stopped", self.number))
        self._probes.check(builder, has_counted, "unchecked", label, severity="warning", about=about)
