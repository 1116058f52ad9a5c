"""Counting the invocations that arrive at a barrier.

Each barrier has two counters, which its executions use in turn: an invocation that has passed it can come round again
before a slow one has read the count, but not twice. Counters are never reset, so a count that is no multiple of the
workgroup's size means that some were missing.

The same barrier in another iteration of a loop, or under another call, is another barrier. So beside the count, each
invocation leaves a hash of the calls and iterations that led it there, and checks afterwards that it is unchanged.
"""

from collections.abc import Sequence

from spvmod import Builder, CallGraph, Check, Function, Instruction, Instrumenter, Module, Op, Variable
from spvmod.analysis.loops import Loop, Loops
from spvmod.enums import MemorySemantics, Scope
from spvmod.ir.walk import post_order

KIND = "divergent-barrier"
_WORDS = 4  # for each barrier: twice a count and a hash
# The counters lie in a buffer, which the program's barrier need not order.
_FENCE = Scope.Workgroup, MemorySemantics.AcquireRelease | MemorySemantics.UniformMemory
_MULTIPLIER = 0x9E3779B1


class _Paths:
    """Builds the hash of the calls and loop iterations that led an invocation to an instruction."""

    def __init__(self, module: Module, barriers: Sequence[Instruction]) -> None:
        graph, self._word = CallGraph(module), module.types.get_int(32)
        holders = [item.function for item in barriers if item.function]
        self._loops = {item: Loops(item) for item in post_order(holders, graph.callers, allow_cycles=True)}
        calls = [call for item in self._loops for call in graph.calls_of(item) if call.opcode == Op.FunctionCall]
        self._at_entry: dict[Function | None, Instruction] = {}
        if calls:
            passed = module.types.create_private_variable(self._word, initializer=module.types.get_zero(self._word))
            self._at_entry = {function: Builder.at_entry(function).load(passed) for function in self._loops}
        self._hashes: dict[Loop, Variable] = {}
        innermost = filter(None, map(self._loop_of, (*barriers, *calls)))
        for loop in post_order(innermost, lambda loop: [loop.parent] if loop.parent else []):
            self._count_iterations(loop)
        for number, call in enumerate(calls, 1):
            builder = Builder.before(call)
            builder.store(passed, builder.i_add(builder.i_mul(self.hash_at(builder, call), _MULTIPLIER), number))

    def _loop_of(self, item: Instruction) -> Loop | None:
        return self._loops[item.function].innermost(item) if item.function else None

    def _count_iterations(self, loop: Loop) -> None:
        builder = Builder.before(loop.header)
        variable = self._hashes[loop] = builder.variable(self._word)
        builder.store(variable, builder.i_add(builder.load(variable), 1))
        for builder in map(Builder.at_end, loop.entries):
            builder.store(variable, builder.i_mul(self._hash_in(builder, loop.parent), _MULTIPLIER))

    def _hash_in(self, builder: Builder, loop: Loop | None) -> Instruction:
        return builder.load(self._hashes[loop]) if loop else self._at_entry.get(builder.function) or builder.constant(0)

    def hash_at(self, builder: Builder, item: Instruction) -> Instruction:
        return self._hash_in(builder, self._loop_of(item))


def check_barriers(probes: Instrumenter, barriers: Sequence[Instruction]) -> None:
    paths, types = _Paths(probes.module, barriers), probes.module.types
    word, warning = types.get_int(32), "barriers were not checked for divergence in some workgroups"
    hashes = [paths.hash_at(Builder.before(barrier), barrier) for barrier in barriers]
    for number, (barrier, path) in enumerate(zip(barriers, hashes, strict=True)):
        builder = Builder.before(barrier)
        first, length = probes.workgroup_scratch(builder, "barriers", _WORDS * len(barriers), warning=warning)
        turn = types.create_private_variable(word, initializer=types.get_zero(word))
        offset = builder.load(turn)
        builder.store(turn, builder.bitwise_xor(offset, 2))
        # A workgroup without memory of its own uses two spare words, and ignores them, so that it needs no branch.
        has_memory = builder.i_not_equal(length, 0)
        own = builder.i_add(builder.i_add(first, _WORDS * number), offset)
        at = builder.select(has_memory, own, probes.scratch(builder, "unused", 2))
        counter, left = probes.word(builder, at), probes.word(builder, builder.i_add(at, 1))
        builder.atomic_i_add(counter, value=1)
        builder.atomic_store(left, value=path)
        builder.memory_barrier(*_FENCE)

        builder = Builder.after(barrier)
        builder.memory_barrier(*_FENCE)
        size = probes.workgroup_size(builder)
        arrived = builder.u_mod(builder.atomic_load(counter), size)
        excused = builder.logical_not(has_memory)
        are_all_here = builder.logical_or(excused, builder.i_equal(arrived, 0))
        is_one_barrier = builder.logical_or(excused, builder.i_equal(builder.atomic_load(left), path))
        by_other_path = "invocations reach this barrier through different calls or iterations of a loop"
        checks = [
            Check(are_all_here, KIND, "only some invocations reach this barrier", {"arrived": arrived, "of": size}),
            Check(is_one_barrier, KIND, by_other_path),
        ]
        # These invocations may never end: lavapipe drops a workgroup soon after one of its subgroups has ended, and a
        # GPU may hang at the next barrier.
        probes.check_all(builder, [check._replace(at_once=True) for check in checks], about=barrier)
