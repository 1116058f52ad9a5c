"""Sanitize: every check in one go, in an order in which none disturbs another.

No check watches the code that another added, but a later one does see the program's instructions as an earlier one left
them. So the checks that only look come first, and those that change what the program does come last:

1. CheckUninitialized and CheckRaces follow values and addresses as the program computes them.
2. CheckDivergence judges the program's own indexes and branches, before any are clamped or added.
3. CheckBarriers records the program's own accesses, under `exec`.
4. CheckArithmetic replaces the results of divisions by zero.
5. CheckBounds clamps indexes, and drops writes.
6. LimitLoops adds a way out of each loop.

A check that fails on a module is left out and makes the run incomplete. The others still apply.
"""

from collections.abc import Callable, Sequence
from typing import Literal, get_args

import attrs

from spvmod import InstrumentingPass, Module, Note, UsageError, paused_collector

from .check_arithmetic import CheckArithmetic
from .check_barriers import CheckBarriers
from .check_bounds import CheckBounds
from .check_divergence import CheckDivergence
from .check_races import CheckRaces
from .check_uninitialized import CheckUninitialized
from .limit_loops import LimitLoops

Name = Literal["uninitialized", "races", "divergence", "barriers", "arithmetic", "bounds", "loops"]


@attrs.frozen(kw_only=True)
class Sanitize(InstrumentingPass):
    """Apply every check: undefined values, races, divergence, barriers, arithmetic, bounds and endless loops."""

    skip: Sequence[Name] = attrs.field(default=(), metadata={"help": "the checks to leave out"})
    limit: int | None = attrs.field(default=None, metadata={"help": "as for limit-loops"})
    address_ranges: int | None = attrs.field(default=None, metadata={"help": "as for check-bounds"})
    preserve: Sequence[int] | None = attrs.field(default=None, metadata={"help": "as for check-arithmetic"})
    undefined_buffers: Sequence[str | tuple[int, int]] = attrs.field(
        default=(), metadata={"help": "as for check-uninitialized"}
    )
    shared_pool: int | None = attrs.field(default=None, metadata={"help": "as for check-uninitialized and check-races"})
    buffer_races: bool = attrs.field(default=True, metadata={"help": "as for check-races"})

    def __call__(self, module: Module) -> list[Note]:
        skipped = {self.skip} if isinstance(self.skip, str) else set(self.skip)
        if not skipped <= set(get_args(Name)):
            raise UsageError(f"the checks to skip are {', '.join(get_args(Name))}, not {self.skip!r}")
        shared = {field.name: getattr(self, field.name) for field in attrs.fields(InstrumentingPass)}
        checks: dict[str, Callable[[Module], object]] = {
            "uninitialized": CheckUninitialized(
                **shared, shared_pool=self.shared_pool, undefined_buffers=self.undefined_buffers
            ),
            "races": CheckRaces(**shared, shared_pool=self.shared_pool, buffer_races=self.buffer_races),
            "divergence": CheckDivergence(**shared),
            "barriers": CheckBarriers(**shared),
            "arithmetic": CheckArithmetic(**shared, kinds=["all"], preserve=self.preserve),
            "bounds": CheckBounds(**shared, address_ranges=self.address_ranges),
            "loops": LimitLoops(**shared, limit=self.limit),
        }
        with paused_collector():
            return module.apply(*(check for name, check in checks.items() if name not in skipped), carry_on=True)
