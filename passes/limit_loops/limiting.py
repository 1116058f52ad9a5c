"""LimitLoops: end a loop that does not end by itself, so that the device and the records survive a hang.

Strategy. A phi in the loop's header counts the iterations since the loop was entered. By default it leaves out those
that bring the loop nearer to its bound, as `progress.py` explains. Most loops have a test that every iteration passes
and that leads straight out. Its condition is changed to fail once the count is past the limit, so the control flow
stays as it is. Any other loop gets a new way out where it would go round again. The finding is made after the loop.

Invocations that go round together reach the limit together, so a barrier in the loop stays uniform.

A loop that is entered again after it was ended gets only a few iterations, and is not reported again by that
invocation. Otherwise a hang inside another loop would cost the limit many times over.

A loop that is proved to be short is left alone, so that a driver can still unroll it.
"""

import attrs

from spvmod import (
    Block,
    Builder,
    Check,
    Instruction,
    Instrumenter,
    InstrumentingPass,
    Module,
    Note,
    Selection,
    UsageError,
    Variable,
)
from spvmod.analysis.integers import IntegerRanges
from spvmod.analysis.loops import Exit, Loop, Loops
from spvmod.enums import LoopControl
from spvmod.ir.debug_info import is_debug_information

from ..common.variables import zeroed_private
from .new_exit import placeholder, prepare_exit
from .progress import iteration_bounds, makes_progress

_DEFAULT_LIMIT = 1 << 20
_MOST = (1 << 31) - 1
_GRACE = 16  # iterations for a loop that has been ended before


@attrs.frozen(kw_only=True)
class LimitLoops(InstrumentingPass):
    """End and report a loop that goes round and round without nearing its end."""

    is_check = True

    limit: int | None = attrs.field(
        default=None, metadata={"help": "end every loop after this many iterations, also one that nears its bound"}
    )

    def __call__(self, module: Module) -> list[Note]:
        limit = _DEFAULT_LIMIT if self.limit is None else self.limit
        if not 1 <= limit <= _MOST:
            raise UsageError(f"the limit is a number from 1 to {_MOST}, not {limit}")
        selection, ranges = Selection(self, module), IntegerRanges(module)
        selected = {item for _, _, instructions in selection.blocks() for item in instructions}
        loops = {loop: end for function in selection.functions for loop in Loops(function) if (end := loop.back_edge)}
        # Each step is taken for all loops, since a question about control flow is slow after a branch has changed.
        counts = [
            _count(loop, back_edge, ranges, limit, excuses_progress=self.limit is None)
            for loop, back_edge in loops.items()
            if loop.merge in selected and all(ranges.largest(bound) > limit for bound in iteration_bounds(loop, ranges))
        ]
        if loops and (cap := module.target.loop_cap):
            _watch_cap(selection.probes, loops, cap)
        lacking_exit = [count for count in counts if not (count.exit or count.is_left_by_return)]
        for count in lacking_exit:
            prepare_exit(count.merge.merge_block, count.back_edge)
        for count in lacking_exit:
            Builder.at_end(count.back_edge).branch_conditional(count.is_over, count.merge.merge_block, count.header)
        for count in counts:
            if count.exit:
                _force(count.exit, count.is_over)
        for count in counts:
            (_return if count.is_left_by_return else _report)(selection.probes, count)
        return selection.probes.notes


@attrs.frozen
class _Count:
    header: Block
    merge: Instruction
    back_edge: Block
    exit: Exit | None
    """One that leads out with no code on the way."""
    is_left_by_return: bool
    """Whether nothing leads to the block after the loop."""
    is_over: Instruction
    was_ended: Variable
    """It says whether this invocation has been reported for the loop."""
    label: str


def _count(loop: Loop, back_edge: Block, ranges: IntegerRanges, limit: int, excuses_progress: bool) -> _Count:
    header, after, types = loop.header, loop.merge.merge_block, loop.header.module.types
    exit = next((item for item in loop.exits if _only_leaves(item.target, after)), None)
    open_bound = next((item for item in iteration_bounds(loop, ranges) if item.block is None), None)
    builder = Builder.at_end(loop.flow.immediate_dominator(header) or header)
    was_ended = zeroed_private(types.get_bool())
    allowed = builder.select(builder.load(was_ended), min(limit, _GRACE), limit)
    # This is known when the pipeline is made, so the driver removes the count from a short loop.
    may_be_long = open_bound and builder.u_greater_than(open_bound, min(limit, 1 << 30))

    builder, at_end = Builder.before(header), Builder.at_end(back_edge)
    starts = [(builder.constant(0), block) for block in loop.entries]
    count = builder.phi(*starts, type=types.get_int(32))
    progress = makes_progress(loop, at_end) if excuses_progress else None
    count.incoming = [*starts, (at_end.i_add(count, at_end.select(progress, 0, 1) if progress else 1), back_edge)]
    is_over = Builder.before(header).u_greater_than(count, allowed)
    if may_be_long:
        is_over = Builder.after(is_over).logical_and(is_over, may_be_long)
    elif not progress and not loop.merge.get_parameters("loop_control"):
        loop.merge.loop_control = LoopControl.DontUnroll  # or a driver takes the limit for a bound to unroll to
    label = f"a loop passed {limit:,} iterations{' without nearing its bound' if progress else ''}, and was ended"
    return _Count(header, loop.merge, back_edge, exit, not loop.flow.is_reachable(after), is_over, was_ended, label)


def _only_leaves(target: Block, after: Block) -> bool:
    """Whether `target` is the block after the loop, or a `break` with no code before it."""
    code = [item for item in target.instructions() if not is_debug_information(item)]
    return target is after or (len(code) == 1 and target.successors == (after,))


def _force(exit: Exit, is_over: Instruction) -> None:
    builder, condition = Builder.before(exit.branch), exit.branch.condition
    if exit.when:
        exit.branch.condition = builder.logical_or(condition, is_over)
    else:
        exit.branch.condition = builder.logical_and(condition, builder.logical_not(is_over))


def _report(probes: Instrumenter, count: _Count, builder: Builder | None = None) -> None:
    builder = builder or Builder.before(count.merge.merge_block)
    was_ended = builder.load(count.was_ended)
    is_fine = builder.logical_or(builder.logical_not(count.is_over), was_ended)
    builder.store(count.was_ended, builder.logical_or(count.is_over, was_ended))
    probes.check(builder, is_fine, "endless-loop", count.label, about=count.merge)


def _return(probes: Instrumenter, count: _Count) -> None:
    """Only a return leaves this loop, so there is no code after it to go on with."""
    builder = Builder.before(count.merge)
    with builder.if_(count.is_over):
        _report(probes, count, builder)
        if builder.function.return_type.is_void:
            builder.return_()
        else:
            builder.return_value(placeholder(builder, builder.function.return_type))


def _watch_cap(probes: Instrumenter, loops: dict[Loop, Block], cap: int) -> None:
    """Make the run incomplete where the driver may be about to cut loops short.

    It has one budget for all the loops of a subgroup, ours too, so the record is written at once and at half of that.
    """
    total = zeroed_private(probes.module.types.get_int(32))
    label = f"loops passed {cap // 2:,} iterations in one invocation, and this driver silently ends them at {cap:,}"
    for loop, back_edge in loops.items():
        builder = Builder.at_end(back_edge)
        builder.store(total, turns := builder.i_add(builder.load(total), 1))
        check = Check(builder.i_not_equal(turns, cap // 2), "unchecked", label, severity="warning", at_once=True)
        probes.check_all(builder, [check], about=loop.merge)
