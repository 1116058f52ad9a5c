"""How a failed access is made harmless, and which accesses report. Nothing changes until `apply`."""

from functools import cached_property

from spvmod import (
    Builder,
    Check,
    Guard,
    Instruction,
    Op,
    Selection,
    Variable,
    guard,
    source_location,
    why_not_guardable,
)
from spvmod.edit.routes import set_index
from spvmod.edit.words import apply
from spvmod.enums import MemoryAccess
from spvmod.instrument.codegen.exits import may_abandon

from ..common.unrolling import keep_rolled
from .bounds import Bound, combined
from .verdicts import Verdicts

_RAY_QUERIES = [opcode for opcode in Op if opcode.name.startswith("RayQuery")]


class Guards:
    def __init__(self, selection: Selection, verdicts: Verdicts) -> None:
        self._selection, self._probes, self._verdicts = selection, selection.probes, verdicts
        self._guards: list[Guard] = []
        self._clamped: list[Bound] = []
        self._only_reported: list[tuple[Instruction, list[Check]]] = []
        self._only_skipped: list[tuple[Instruction, Instruction]] = []
        self._reported: set[object] = set()
        self._elements: dict[object, tuple[list[Check], Check]] = {}
        self._may_skip_queries = False
        self._may_abandon = may_abandon(self._probes.module)

    def add(self, item: Guard) -> None:
        self._guards.append(item)

    def report(self, item: Instruction, bounds: list[Bound]) -> None:
        """For an instruction that has to run whatever happens. Its wrong indexes become 0."""
        self._clamped += bounds
        self._only_reported.append((item, combined(item, bounds)))

    def protect(self, item: Instruction, bounds: list[Bound], *, is_uniform: bool) -> None:
        """`is_uniform` says that all the invocations of a subgroup agree on the checks."""
        checks = combined(item, bounds)
        if not is_uniform and item.opcode != Op.Store and why_not_guardable(item):
            # Such as sampling with derivatives, which has to run in every invocation or in none.
            runs, can_run = True, self._verdicts.descriptors.can_run(item, bounds)
            if can_run and not why_not_guardable(item, uniform=True):
                self._only_skipped.append((item, can_run))
        else:  # under a limit by line, a write that is left alone may share the load's chain
            runs = all(bound.has_element for bound in bounds) and _is_harmless(item) and not self._selection.lines
        self._clamped += bounds if runs else ()
        self.add(Guard(item, checks, None, runs, self._to_report(item, bounds, checks), is_uniform))

    def protect_ray_query(self, item: Instruction, bounds: list[Bound]) -> None:
        """A query that was not initialized must not be used, so the invocation then skips all its queries."""
        self.report(item, bounds)
        if can_run := self._verdicts.descriptors.can_run(item, bounds):
            self._may_skip_queries = True
            builder, flag = Builder.before(item), self._queries_may_run
            builder.store(flag, builder.logical_and(builder.load(flag), can_run))

    @cached_property
    def _queries_may_run(self) -> Variable:
        types = self._probes.module.types
        return types.create_private_variable(types.get_bool(), initializer=types.get_constant(types.get_bool(), True))

    def _to_report(self, item: Instruction, bounds: list[Bound], checks: list[Check]) -> list[Check]:
        """Each access needs its own guard, but a line says a thing only once. Without lines, a block counts as one."""
        location = source_location(item)
        line = item.block, item.opcode, location
        repeat = line, *[(check.condition, check.label) for check in checks]
        if location and repeat in self._reported:
            return []
        self._reported.add(repeat)
        reports = list(checks)
        for at, bound in enumerate(bounds):
            if bound.element is None or (self._may_abandon and not location):
                continue
            if earlier := self._elements.get((line, bound.element)):  # the last access reports for all
                other_reports, other = earlier
                other_reports[:] = [check for check in other_reports if check is not other]
                if other.condition is not reports[at].condition:
                    holds = Builder.before(item).logical_and(other.condition, reports[at].condition)
                    reports[at] = reports[at]._replace(condition=holds)
            self._elements[line, bound.element] = reports, reports[at]
        return reports

    def apply(self) -> None:
        types = self._probes.module.types
        for step, holds in dict(bound.clamp for bound in self._clamped if bound.clamp).items():
            # An element that is only partly bound keeps its index, since some accesses to it may be good.
            is_kept = self._verdicts.buffers.partly_accessed.get(step, holds)
            zero = types.get_zero(step.value.result_type)
            set_index(step, apply(Builder.before(step.chain), Op.Select, is_kept, step.value, zero))
        for item, checks in self._only_reported:
            self._probes.check_all(item, checks)
        keep_rolled(self._selection.functions, [item.instruction for item in self._guards])
        self._probes.guard_all(self._guards)
        for item, condition in self._only_skipped:
            guard(item, condition, uniform=True)
        for item in self._probes.instructions(*_RAY_QUERIES) if self._may_skip_queries else ():
            guard(item, Builder.before(item).load(self._queries_may_run))


def _is_harmless(item: Instruction) -> bool:
    """Whether it may read from a substitute place, if its result is thrown away."""
    if item.opcode == Op.Load:
        return not ((mask := item.memory_access) and mask & MemoryAccess.Volatile)
    return item.opcode in (Op.ImageFetch, Op.ImageRead)
