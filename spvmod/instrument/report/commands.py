"""Giving a report its command. The layer and the runtime both call `with_command` for each one that has run."""

from collections.abc import Callable, Sequence
from functools import partial

import attrs

from spvmod.command import Command, Resource
from spvmod.instrument.report.findings import CommandCount, Event, Finding
from spvmod.instrument.report.host_side import finish as finish
from spvmod.instrument.report.host_side import has_host_side as has_host_side
from spvmod.instrument.report.host_side import visit
from spvmod.instrument.report.report import Report

BufferAt = Callable[[int], Resource | None]


def with_command(
    report: Report, command: Command, passes: Sequence[object] = (), buffer_at: BufferAt | None = None
) -> Report:
    """The report of one command, with that command in each item, and with what the host sides of `passes` add.

    `buffer_at` finds the buffer at a device address, by default among the command's resources.
    """
    buffer_at = buffer_at or partial(_buffer_at, command)
    report = visit(passes, command, report)
    return attrs.evolve(
        report,
        findings=[_placed(item, command, buffer_at, bool(report.commands)) for item in report.findings],
        logs=[item if item.command else attrs.evolve(item, command=command) for item in report.logs],
        counts=[attrs.evolve(item, command=command, most=item.count) for item in report.counts],
    )


def _placed(finding: Finding, command: Command, buffer_at: BufferAt, is_one_of_many: bool) -> Finding:
    finding = _as_unwritten(finding, command) or finding
    resources = (_resource(event, command, buffer_at) for event in (finding, finding.related) if event)
    return attrs.evolve(
        finding,
        command=command,
        resource=finding.resource or next(filter(None, resources), None),
        commands=CommandCount(1, 1) if is_one_of_many else None,
        may_be_hidden=finding.may_be_hidden and command.may_hide_fragments,
    )


def _as_unwritten(finding: Finding, command: Command) -> Finding | None:
    """A lone descriptor that was never written has the size 0, so the shader finds it by its check of bounds."""
    if finding.kind != "buffer-bounds" or finding.descriptor is None or 0 not in finding.values.values():
        return None
    set, binding, index = finding.descriptor
    if index is not None or any((x.set, x.binding) == (set, binding) and not x.is_destroyed for x in command.resources):
        return None
    label = f"the descriptor at binding {set}.{binding} was never written, or its resource is destroyed"
    return attrs.evolve(finding, kind="unwritten-descriptor", label=label, values={})


def _resource(event: Event, command: Command, buffer_at: BufferAt) -> Resource | None:
    if event.address is not None:
        return buffer_at(event.address)
    if event.descriptor is None:
        return None
    set, binding, index = event.descriptor
    if index is not None:
        return command.resource(set, binding, index)
    bound = [item for item in command.resources if (item.set, item.binding) == (set, binding)]
    return bound[0] if len(bound) == 1 else None


def _buffer_at(command: Command, address: int) -> Resource | None:
    """An address just past a buffer's end is taken for an overrun of that buffer."""
    below = [item for item in command.resources if item.address is not None and item.address <= address]
    nearest = max(below, key=lambda item: item.address or 0, default=None)
    return nearest if nearest and address - (nearest.address or 0) <= 2 * (nearest.whole_size or 0) else None
