"""Profile: where the time goes, by pipeline, command and source line, from the shader clock.

Strategy. Each block reads the clock at its start and after each run of instructions from one line, and adds the
differences to a counter for that line. A call is left out of its caller's time, since the callee's lines count it.
So is the wait at a barrier, which is the work of other invocations. Reading the clock takes time itself, so each
invocation also times an empty run, which the host takes off every other.

Assumptions. A driver keeps code roughly between the readings that surround it. A load costs the line that waits for it.
"""

from functools import reduce
from itertools import groupby, pairwise

import attrs

from spvmod import (
    Builder,
    Command,
    Function,
    Instruction,
    Instrumenter,
    InstrumentingPass,
    Module,
    Note,
    Op,
    Recorded,
    Selection,
    source_location,
)
from spvmod.enums import Scope
from spvmod.ir.debug_info import is_debug_information
from spvmod.ir.sections import MERGES, TERMINATORS

from ..common.variables import zeroed_private
from .times import EMPTY, PREFIX, Place, Times, counter_labels
from .trace import write_trace

_FREE = MERGES | TERMINATORS | {Op.Phi, Op.Variable, Op.UntypedVariableKHR}


@attrs.frozen(kw_only=True)
class Profile(InstrumentingPass):
    """Measure where the shaders' time goes: by pipeline, by command and by line."""

    by_line: bool = attrs.field(
        default=True, metadata={"help": "false times only whole invocations, which hardly disturbs them"}
    )
    trace: str | None = attrs.field(default=None, metadata={"help": "write a trace for Perfetto to this JSON file"})
    _times: Times = attrs.field(factory=Times, init=False, eq=False, repr=False)

    def __call__(self, module: Module) -> list[Note]:
        selection, target = Selection(self, module), module.target
        probes = selection.probes
        if target.features is not None and not (target.has("shaderDeviceClock") or target.has("shaderSubgroupClock")):
            probes.note(None, "Profile was not applied: the device lacks VK_KHR_shader_clock", incomplete=True)
            return probes.notes
        stopwatch = _Stopwatch(probes)
        for _, _, code in selection.blocks() if self.by_line else ():
            is_running = False
            for place, items in groupby(filter(_takes_time, code), key=_place_of):
                run = list(items)
                if place and not is_running:
                    stopwatch.start(Builder.before(run[0]))
                if is_running := place is not None:
                    stopwatch.lap(Builder.after(run[-1]), place)
        for function in dict.fromkeys(entry.function for entry in module.entry_points):
            if function in selection.functions:
                for builder in () if self.by_line else Builder.at_exits(function, abandoning=True):
                    stopwatch.lap(builder, _whole(function))
                stopwatch.calibrate(Builder.at_entry(function))
        return probes.notes

    def on_command(self, command: Command, recorded: Recorded) -> None:
        lines = self._times.add(command, recorded.take_counts(PREFIX), keeps_all=self.trace is not None)
        line_times: dict[str, dict[int, int]] = {}
        for (file, line), ticks in lines.items():
            line_times.setdefault(file, {})[line] = ticks
        recorded.add_times(line_times, {command.number: lines.total()} if command.number and lines else {})

    def on_finish(self, recorded: Recorded) -> None:
        recorded.take_counts(PREFIX)
        try:
            for line in self._times.summary(recorded.report.sources):
                recorded.print(line)
            if self.trace is not None:
                write_trace(self.trace, self._times.commands)
        finally:
            self._times.clear()


class _Stopwatch:
    """It keeps the last reading's low word. The device's clock is preferred, since a subgroup's may have few bits."""

    def __init__(self, probes: Instrumenter) -> None:
        self._probes, types = probes, probes.module.types
        self._scope = Scope.Device if probes.module.target.has("shaderDeviceClock") else Scope.Subgroup
        self._type = types.get_vector(word := types.get_int(32), 2)
        self._last = zeroed_private(word)

    def start(self, builder: Builder) -> Instruction:
        now = builder.composite_extract(builder.emit(Op.ReadClockKHR, self._scope, type=self._type), 0)
        builder.store(self._last, now)
        return now

    def lap(self, builder: Builder, place: Place) -> None:
        """Count the time since the last reading for a place."""
        before = builder.load(self._last)
        self._count(builder, place, builder.i_sub(self.start(builder), before))

    def calibrate(self, builder: Builder) -> None:
        """Count the shortest of a few empty runs, since the first readings are slow."""
        readings = [self.start(builder) for _ in range(4)]
        self._count(builder, EMPTY, reduce(builder.glsl.u_min, [builder.i_sub(b, a) for a, b in pairwise(readings)]))

    def _count(self, builder: Builder, place: Place, ticks: Instruction) -> None:
        ticks_label, laps_label = counter_labels(place)
        # A narrow clock that has wrapped seems to have gone back.
        self._probes.count(builder, ticks_label, builder.select(builder.s_less_than(ticks, 0), 0, ticks))
        self._probes.count(builder, laps_label)


def _takes_time(item: Instruction) -> bool:
    return item.opcode not in _FREE and not is_debug_information(item)


def _place_of(item: Instruction) -> Place | None:
    """None for a call or a barrier. Code without a line counts for its function."""
    if item.opcode in (Op.FunctionCall, Op.ControlBarrier) or item.function is None:
        return None
    location = source_location(item)
    return (location.file, location.line) if location and location.line else _whole(item.function)


def _whole(function: Function) -> Place:
    return function.name or f"%{function.id}", 0
