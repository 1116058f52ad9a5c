"""What a whole run came to, over all its devices and processes."""

from collections.abc import Sequence
from typing import Any, TypeVar

import attrs

from spvmod.command import Command
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.commands import finish
from spvmod.instrument.report.findings import BlockCount, Event, Finding, LogLine, to_json
from spvmod.instrument.report.merging import ReportSum
from spvmod.instrument.report.report import Report
from spvmod.layer.rewrite.shaders import Shader
from spvmod.layer.suppressions import Suppression

Item = TypeVar("Item", bound=Event | BlockCount)


@attrs.define(kw_only=True)
class Outcome:
    """While the program runs, an item's `module_name` is its module's hash, since names may come at any time."""

    shaders: list[Shader]
    suppressions: Sequence[Suppression] = ()
    sum: ReportSum = attrs.Factory(ReportSum)
    devices: list[str] = attrs.Factory(list)
    commands: list[Command] = attrs.Factory(list)
    """The first few that were chosen."""
    command_count: int = 0
    faults: dict[Command, set[str]] = attrs.Factory(dict)
    """The kinds of finding in each of the first few commands that had any."""
    captures: list[str] = attrs.Factory(list)
    """The folders that were written."""
    status: int = 0
    """The program's. It is negative if a signal ended it."""
    was_stopped: bool = False
    report: Report = attrs.Factory(Report)
    """It is there after `conclude`, with the modules' titles, and without the findings that are `suppressed`."""
    last_lines: list[LogLine] = attrs.Factory(list)
    """Those of the report's log that the passes added after the program had ended."""
    suppressed: list[Finding] = attrs.Factory(list)
    unused_suppressions: list[Suppression] = attrs.Factory(list)

    def shader_of(self, item: Event | BlockCount) -> Shader | None:
        return None if item.module is None else self.shaders[item.module]

    def titled(self, item: Item) -> Item:
        """With the best names for its module and its function."""
        if (shader := self.shader_of(item)) is None:
            return item
        changes: dict[str, Any] = {"module_name": shader.title, "function": shader.function_name(item.function)}
        if isinstance(item, Finding) and item.related:
            changes["related"] = self.titled(item.related)
        return attrs.evolve(item, **changes)

    def _matching(self, finding: Finding) -> list[Suppression]:
        return [item for item in self.suppressions if item.matches(self.shader_of(finding), self.titled(finding))]

    def is_suppressed(self, finding: Finding) -> bool:
        return bool(self._matching(finding))

    def note_faults(self, findings: Sequence[Finding], most: int) -> None:
        for item in findings if len(self.faults) < most else ():
            if item.command and not self.is_suppressed(item):
                self.faults.setdefault(item.command, set()).add(item.kind)

    def conclude(self, passes: Sequence[object], gaps: Sequence[Gap]) -> None:
        self.sum.add(Report(gaps=list(gaps)))
        recorded = self.sum.report()
        report = finish(recorded, passes)
        self.last_lines = report.logs[len(recorded.logs) :]
        matching = [self._matching(finding) for finding in report.findings]
        pairs = list(zip(map(self.titled, report.findings), matching, strict=True))
        self.suppressed = [finding for finding, lines in pairs if lines]
        self.unused_suppressions = [item for item in self.suppressions if not any(item in lines for lines in matching)]
        titles = {shader.hash: shader.title for shader in self.shaders}
        self.report = attrs.evolve(
            report,
            findings=[finding for finding, lines in pairs if not lines],
            logs=list(map(self.titled, report.logs)),
            blocks=list(map(self.titled, report.blocks)),
            counts=[attrs.evolve(x, module_name=titles.get(x.module_name or "")) for x in report.counts],
            gaps=[attrs.evolve(x, module_name=titles.get(x.module_name or "")) for x in report.gaps],
        )

    def to_dict(self) -> dict[str, Any]:
        """The keys of a Report, in which a `module` is a hash, and those of the run."""
        fields = self.report.to_dict()
        for item in (*fields["logs"], *fields["blocks"], *fields["counts"]):
            item["module"] = None if item["module"] is None else self.shaders[item["module"]].hash
        notes: dict[str | None, list[str]] = {}
        for gap in self.report.gaps:
            notes.setdefault(gap.module_name, []).append(str(attrs.evolve(gap, module_name=None)))
        return {
            "status": self.status,
            "devices": self.devices,
            "captures": self.captures,
            "modules": [_module_fields(shader, notes.get(shader.title, [])) for shader in self.shaders],
            **fields,
            "findings": list(map(self._finding_fields, self.report.findings)),
            "suppressed": list(map(self._finding_fields, self.suppressed)),
        }

    def _finding_fields(self, finding: Finding) -> dict[str, Any]:
        fields: dict[str, Any] = to_json(finding)
        for event, shown in (finding, fields), (finding.related, fields["related"]):
            if event and (shader := self.shader_of(event)):
                around = shader.instructions_around(event.word_offset)
                site = next((str(item) for item in around if item.word_offset == event.word_offset), None)
                shown |= {"module": shader.hash, "module_name": next(iter(shader.names), None), "instruction": site}
        return fields


def _module_fields(shader: Shader, notes: list[str]) -> dict[str, Any]:
    return {
        "hash": shader.hash,
        "instrumented": shader.is_changed and shader.reason is None,
        "reason": shader.reason if shader.is_in_pipeline else "it is in no pipeline",
        "selected": shader.is_selected,
        "names": list(shader.names),
        "entry_points": [{"name": name, "stage": stage} for name, stage in shader.entry_points],
        "in_pipeline": shader.is_in_pipeline,
        "replaces": shader.replaces,
        "sites": shader.site_count,
        "notes": notes,
    }
