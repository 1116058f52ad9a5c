"""What a whole run came to, over all its devices and processes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from spvmod.errors import FileError
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.findings import BlockCount, Finding, LogLine, to_json
from spvmod.instrument.report.merging import merge
from spvmod.instrument.report.report import Report
from spvmod.layer.devices import Device, Item
from spvmod.layer.shaders import Shader
from spvmod.layer.suppressions import Suppression


class Found(NamedTuple):
    shader: Shader
    finding: Finding


def titled(shader: Shader, item: Item) -> Item:
    """The item as a report on the whole run has it: with its module's place in that report, and its name."""
    return attrs.evolve(item, module=shader.number - 1, module_name=shader.title)


@attrs.define
class Outcome:
    status: int = 0
    """The program's. It is negative if a signal ended it."""
    devices: list[str] = attrs.Factory(list)
    shaders: list[Shader] = attrs.Factory(list)
    suppressed: list[Found] = attrs.Factory(list)
    warnings: dict[str, dict[Shader, None]] = attrs.Factory(dict)
    """Each with the modules that it is about, if it is about any."""
    has_gaps: bool = False
    """Whether a warning says that something went unchecked or unreported."""
    _findings: dict[tuple[object, ...], Found] = attrs.Factory(dict)
    _reports: list[Report] = attrs.Factory(list)
    _logs: list[tuple[Shader, LogLine]] = attrs.Factory(list)
    _blocks: list[tuple[Shader, BlockCount]] = attrs.Factory(list)

    def warn(self, text: str, *, is_gap: bool = False) -> None:
        self.warnings.setdefault(text, {})
        self.has_gaps |= is_gap

    def add(self, device: Device) -> None:
        """Take in what a device has recorded."""
        if device.live is None:
            return
        if device.needs_last_copy:
            self.warn(f"the last tenth of a second on {device.name} is missing: its records were copied", is_gap=True)
        try:
            report = device.live.report()
        except FileError as error:
            self.warn(f"the records on {device.name} are lost; did a shader overwrite them? {error}", is_gap=True)
            return
        self._reports.append(attrs.evolve(report, findings=[], logs=[], blocks=[]))
        self._logs += [device.traced(line) for line in report.logs]
        self._blocks += [device.traced(block) for block in report.blocks]
        for shader, finding in (device.traced(finding) for finding in report.findings):
            key = shader, finding.word_offset, finding.kind, finding.label, finding.severity
            if earlier := self._findings.get(key):
                finding = attrs.evolve(earlier.finding, count=earlier.finding.count + finding.count)
            self._findings[key] = Found(shader, finding)
        by_hash = {shader.hash: shader for shader in device.placed}
        for gap in report.gaps:
            if gap.module_name is None:
                self.warn(gap.text)
            elif gap.weight == "incomplete" and by_hash[gap.module_name].is_in_pipeline:
                self.warn(gap.text)
                self.warnings[gap.text][by_hash[gap.module_name]] = None

    def suppress(self, suppressions: Sequence[Suppression]) -> None:
        unused = dict.fromkeys(suppressions)
        for key, found in list(self._findings.items()):
            if matching := [item for item in suppressions if item.matches(*found)]:
                self.suppressed.append(self._findings.pop(key))
                unused = {item: None for item in unused if item not in matching}
        for item in unused:
            self.warn(f"{item.place}: this suppression matched nothing")

    @property
    def findings(self) -> list[Found]:
        """One for each module, site and kind, apart from those that are suppressed."""
        return list(self._findings.values())

    @property
    def unchanged(self) -> list[Shader]:
        """The modules that were chosen, and ran without the passes all the same."""
        return [shader for shader in self.shaders if shader.reason and shader.is_selected]

    @property
    def checked(self) -> list[Shader]:
        return [shader for shader in self.shaders if not shader.reason]

    def report(self) -> Report:
        """Everything in one, as if all devices had shared their records."""
        blocks = (Report(blocks=[titled(shader, block)]) for shader, block in self._blocks)
        return attrs.evolve(
            merge([*self._reports, *blocks]),
            findings=[titled(*found) for found in self.findings],
            logs=[titled(shader, line) for shader, line in self._logs],
            gaps=[
                Gap(text, module_name=", ".join(shader.hash for shader in shaders) or None)
                for text, shaders in self.warnings.items()
            ],
        )

    def to_dict(self) -> dict[str, Any]:
        """The keys of a Report, in which a `module` is a hash, and those of the run."""
        fields = self.report().to_dict()
        for item in (*fields["logs"], *fields["blocks"]):
            item["module"] = self.shaders[item["module"]].hash
        return {
            "status": self.status,
            "devices": self.devices,
            "modules": [_module_fields(shader) for shader in self.shaders],
            **fields,
            "findings": [_finding_fields(*found) for found in self.findings],
            "suppressed": [_finding_fields(*found) for found in self.suppressed],
        }


def _module_fields(shader: Shader) -> dict[str, Any]:
    return {
        "hash": shader.hash,
        "instrumented": shader.reason is None,
        "reason": shader.reason,
        "selected": shader.is_selected,
        "names": list(shader.names),
        "entry_points": [{"name": name, "stage": stage} for name, stage in shader.entry_points],
        "in_pipeline": shader.is_in_pipeline,
        "sites": shader.site_count,
        "notes": list(shader.notes),
    }


def _finding_fields(shader: Shader, finding: Finding) -> dict[str, Any]:
    fields: dict[str, Any] = to_json(titled(shader, finding))
    for event in filter(None, (fields, fields["related"])):
        around = shader.instructions_around(event["word_offset"])
        site = next((str(item) for item in around if item.word_offset == event["word_offset"]), None)
        event |= {"module": shader.hash, "module_name": next(iter(shader.names), None), "instruction": site}
    return fields
