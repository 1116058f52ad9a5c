"""Finding the first line and invocation at which two replays of a capture get different values.

A trace of every value would be far too long, so there are two rounds. The first logs only what leaves the shader, and
so finds a workgroup whose outputs differ. The second logs every line in that workgroup. The log is in the order in
which things happened, so its first difference is a cause, and not the consequence of another.
"""

import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import partial, reduce
from pathlib import PurePath
from typing import Any

import attrs
import numpy

from spvmod.analysis.source_lines import source_location
from spvmod.edit.building.builder import Builder
from spvmod.enums import BuiltIn, Op, StorageClass
from spvmod.errors import OperandError, SpvmodError, UsageError
from spvmod.instrument.probes.instrumenter import Instrumenter
from spvmod.instrument.probes.selection import InstrumentingPass
from spvmod.instrument.report.findings import (
    Invocation,
    LogLine,
    as_text,
    number_text,
    place_text,
    quoted_source,
    remark,
)
from spvmod.instrument.report.report import Report
from spvmod.instrument.report.watched import coordinates_of
from spvmod.ir.instruction import Instruction
from spvmod.module import Module, Pass
from spvmod.passes import Watch  # type: ignore[import-not-found]
from spvmod.pipeline import name_of
from spvmod.runtime.captures.comparing import Tolerance, differences
from spvmod.runtime.captures.relocation import relocate_pointers
from spvmod.runtime.captures.replayed import Replay, ReplayResult
from spvmod.runtime.device import Device

_LOG_BYTES = 8 << 20
_GROUPS_TRIED = 4
_LATER_LINES = 4
_BUFFERS = StorageClass.StorageBuffer, StorageClass.Uniform, StorageClass.PhysicalStorageBuffer

Group = tuple[int, ...]


@attrs.frozen(kw_only=True)
class FirstDifference:
    """Where the values of two replays part. `str` gives it with the line's source."""

    first: LogLine
    """What the first replay did there."""
    values: tuple[Any, Any]
    """In each replay. None stands for one in which the invocation did not get there as often."""
    turn: int
    """Counts the invocation's visits to the line, from 1."""
    later: tuple[LogLine, ...] = ()
    """The next few lines that differ, in case the first is meant to."""

    @property
    def line(self) -> int | None:
        return self.first.line

    @property
    def invocation(self) -> Invocation | None:
        return self.first.invocation

    def __str__(self) -> str:
        first, (ours, theirs) = self.first, ("not computed" if x is None else number_text(x) for x in self.values)
        if ours == theirs:  # they differ past the digits that are usually shown
            ours, theirs = map(str, self.values)
        remarks = [f"in {first.invocation}" + f", on its visit number {self.turn:,}" * (self.turn > 1)]
        remarks += [f"then at {', '.join(map(place_text, self.later))}"] * bool(self.later)
        heading = f"{place_text(first)}: the replays first differ here: {first.label} is {ours}, against {theirs}"
        return as_text([[(heading, "")], *quoted_source(first), *(remark(first, text) for text in remarks)])


def first_difference(
    first: ReplayResult, second: ReplayResult, *, rtol: float | None = None, atol: float = 0
) -> FirstDifference | None:
    """Run two replays of one capture again, traced, to find where their values part. None if their outputs agree.

    They may differ in device, subgroup size or shader. Two different shaders need line information.
    """
    if not (isinstance(first, ReplayResult) and isinstance(second, ReplayResult)):
        raise UsageError("first_difference takes two results of `replay`")
    one, other, tolerance = first._replay, second._replay, Tolerance(rtol, atol)
    if (one.capture.command, one.capture.code) != (other.capture.command, other.capture.code):
        raise UsageError("the two replays are of different captures")
    if not any(differences(one.views, one.contents, other.contents, tolerance)):
        return None
    modules = [item.request.sources[0].shader.module for item in (one, other)]
    is_same_code, has_lines = modules[0].to_bytes() == modules[1].to_bytes(), all(map(_has_lines, modules))
    is_same_code &= list(map(name_of, _edits(one))) == list(map(name_of, _edits(other)))
    if not (has_lines or is_same_code):
        raise UsageError("two different shaders can only be compared by their lines, so compile both with -g")
    with (
        Device(first.device, subgroup_size=one.subgroup_size) as a,
        Device(second.device, subgroup_size=other.subgroup_size) as b,
    ):

        def traced(step: Pass) -> list[Report]:
            return [_again(a, first, step), _again(b, second, step)]

        for group in _suspects(traced(_trace_outputs), one.local_size, tolerance)[:_GROUPS_TRIED] or [
            one.capture.base_group
        ]:
            ranges = tuple(range(at * size, (at + 1) * size) for at, size in zip(group, one.local_size, strict=True))
            watch = Watch(lines=[range(1 << 32)], invocations=[ranges], log_size=_LOG_BYTES)
            reports = traced(watch if has_lines else partial(_trace_instructions, group=group))
            if found := _first_in(*reports, tolerance=tolerance, is_same_code=is_same_code):
                return found
    raise SpvmodError(
        "the outputs differ, and the traced runs do not show where. That is typical of a race or an undefined value, "
        "which the pass sanitize finds, and of rounding that the trace itself changes"
    )


def _again(device: Device, result: ReplayResult, step: Pass) -> Report:
    """The replay's checks stay, since one may be what keeps the shader from crashing."""
    replay = result._replay
    checks = [item for item in replay.request.passes if _is_a(item, InstrumentingPass) and not _is_a(item, Watch)]
    passes, validate = [*_edits(replay), step, *checks], replay.request.validation or False
    report = device._replay(replay.capture, replay.request.sources, passes, validate, 1, None).report
    return attrs.evolve(report, logs=[line for line in report.logs if line.kind == "watch"])


def _is_a(step: Pass, kind: type) -> bool:
    return isinstance(getattr(step, "step", step), kind)  # the command line wraps its passes


def _edits(replay: Replay) -> list[Pass]:
    """The passes that make the shader what it is in this replay."""
    return [x for x in replay.request.passes if not _is_a(x, InstrumentingPass) and x is not relocate_pointers]


def _has_lines(module: Module) -> bool:
    return any(source_location(item) for function in module.functions for item in function.instructions())


def _written_value(item: Instruction) -> Instruction | None:
    if item.opcode == Op.Store or (item.opcode.name.startswith("Atomic") and hasattr(item, "value")):
        return item.get_operand("object" if item.opcode == Op.Store else "value")  # type: ignore[no-any-return]
    return item.texel if item.opcode == Op.ImageWrite else None


def _trace_outputs(module: Module) -> None:
    probes = Instrumenter(module, log_size=_LOG_BYTES)
    for item in probes.instructions():
        value = _written_value(item)
        if value and (item.opcode == Op.ImageWrite or item.pointer.result_type.storage_class in _BUFFERS):
            with suppress(SpvmodError):  # a struct cannot be logged, and not every pointer has an offset
                builder = Builder.before(item)
                probes.log(builder, value, kind="watch")
                where = item.coordinate if item.opcode == Op.ImageWrite else probes.byte_offset(builder, item.pointer)
                probes.log(builder, where, kind="watch")


def _trace_instructions(module: Module, group: Group) -> None:
    """For a module without lines: what is stored, and the results that most often depend on the device."""
    probes = Instrumenter(module, log_size=_LOG_BYTES)
    for item in probes.instructions():
        is_result = item.opcode.name.startswith(("GroupNonUniform", "Atomic", "ImageSample", "ExtInst")) and item.type
        if (value := item if is_result else _written_value(item)) and value.result_type.scalar_type.is_scalar:
            builder = Builder.after(item) if is_result else Builder.before(item)
            own = builder.builtin(BuiltIn.WorkgroupId)
            tests = [builder.i_equal(builder.composite_extract(own, axis), at) for axis, at in enumerate(group)]
            with builder.if_(reduce(builder.logical_and, tests)), suppress(OperandError):
                probes.log(builder, value, label=f"Op{item.opcode.name}", kind="watch")


def _value(line: LogLine) -> Any:
    return next(iter(line.values.values()))


def _differ(one: LogLine, other: LogLine, tolerance: Tolerance) -> bool:
    if _value(one) == _value(other):
        return False
    ours, theirs = (numpy.array(_value(line), line.dtypes[0]) for line in (one, other))
    return ours.shape == theirs.shape and bool(tolerance.exceeded(ours, theirs).any())


def _suspects(reports: list[Report], local_size: tuple[int, ...], tolerance: Tolerance) -> list[Group]:
    """The workgroups whose outputs differ, in order."""
    outputs: list[dict[tuple[int, ...], list[LogLine]]] = [defaultdict(list), defaultdict(list)]
    for report, by_invocation in zip(reports, outputs, strict=True):
        for line in report.logs:
            by_invocation[coordinates_of(line)].append(line)
    is_whole, groups = not any(report.lost_lines for report in reports), set()
    for who in {*outputs[0], *outputs[1]}:
        ours, theirs = outputs[0][who], outputs[1][who]
        if (is_whole and len(ours) != len(theirs)) or any(map(partial(_differ, tolerance=tolerance), ours, theirs)):
            groups.add(tuple(at // size for at, size in zip(who, local_size, strict=True)))
    return sorted(groups, key=lambda group: group[::-1])


def _first_in(ours: Report, theirs: Report, *, tolerance: Tolerance, is_same_code: bool) -> FirstDifference | None:
    """Another build may rightly run a line more or less often, so only the same code has to agree on that."""
    place: Callable[[LogLine], Hashable] = (lambda line: line.word_offset) if is_same_code else _line_key
    twin = place if is_same_code else _line_mapping(theirs, ours)
    mine, others = dict(_visits(ours, place)), dict(_visits(theirs, twin))
    counts_matter = is_same_code and not (ours.lost_lines or theirs.lost_lines)
    found: dict[Hashable, FirstDifference] = {}
    for key, line in (mine | {key: line for key, line in others.items() if key not in mine}).items():
        pair = mine.get(key), others.get(key)
        if _differ(pair[0], pair[1], tolerance) if pair[0] and pair[1] else counts_matter:
            values = pair[0] and _value(pair[0]), pair[1] and _value(pair[1])
            found.setdefault(place_text(line), FirstDifference(first=line, values=values, turn=key[-1]))
    first, *later = found.values() or [None]
    return first and attrs.evolve(first, later=tuple(item.first for item in later[:_LATER_LINES] if item))


def _visits(report: Report, place: Callable[[LogLine], Hashable]) -> Iterator[tuple[tuple[Any, ...], LogLine]]:
    """Each line with what identifies it in another run: its invocation, place and name, and the number of its visit."""
    turns: Counter[Hashable] = Counter()
    for line in report.logs:
        key = coordinates_of(line), place(line), line.label
        turns[key] += 1
        yield (*key, turns[key]), line


def _line_key(line: LogLine) -> Hashable:
    return PurePath(line.file or "").name, line.line


def _line_mapping(edited: Report, original: Report) -> Callable[[LogLine], Hashable]:
    """Gives each line of an edited source the key of the line that it was. The edited file may have another name."""
    old, new = ({PurePath(line.file or "").name: line.file for line in x.logs} for x in (original, edited))
    renamed = dict(zip(sorted(new.keys() - old.keys()), sorted(old.keys() - new.keys()), strict=False))
    moved: dict[Hashable, Hashable] = {}
    for name, file in new.items():
        former = renamed.get(name, name)
        before, after = original.sources.get(old.get(former) or "", {}), edited.sources.get(file or "", {})
        a, b = ([text.strip() for text in lines.values()] for lines in (before, after))
        for _, i, j, k, m in difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes() if before else ():
            numbers = [int(number) for number in list(before)[i:j]] + [None] * (m - k)
            moved |= {(name, int(at)): (former, was) for at, was in zip(list(after)[k:m], numbers, strict=False)}

    def key(line: LogLine) -> Hashable:
        name = PurePath(line.file or "").name
        return moved.get((name, line.line), (renamed.get(name, name), line.line))

    return key
