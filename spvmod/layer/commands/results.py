"""From what a submission returns to a report for each of its commands."""

import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from spvmod.command import Command, Resource
from spvmod.errors import FileError
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.commands import has_host_side, with_command
from spvmod.instrument.report.decoding import Decoder, read_log
from spvmod.instrument.report.findings import LogLine
from spvmod.instrument.report.merging import merge
from spvmod.instrument.report.report import Report, read_slots
from spvmod.layer.commands.describing import resource_of
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.submission import MORE_ROOM, Run, Submission
from spvmod.layer.commands.tables import Tables
from spvmod.layer.state.addresses import Addresses
from spvmod.layer.state.pipelines import Variant


def _hashes(variants: Sequence[Variant]) -> list[str]:
    return [variant.shader.hash for variant in variants if variant.shader]


@attrs.frozen
class Reader:
    """For one device."""

    describe: Callable[[Run], Command]
    addresses: Addresses
    passes: Sequence[object]
    followers: Sequence[Follower]

    def reports(self, submission: Submission, tables: Tables) -> Iterator[Report]:
        """In the order of the commands. What belongs to none comes last."""
        rest = Report(gaps=list(submission.gaps))
        lines: Mapping[int | None, list[LogLine]] = {}
        try:
            self._share_pool(submission, tables)
            lines = self._log_lines(submission, tables, rest) if tables.log else {}
        except FileError as error:
            rest.gaps.append(Gap(f"records are lost; did an unchecked shader overwrite them? {error}"))
        found = [reports for follower in self.followers if (reports := follower.finished(submission))]
        sees_all, noted = has_host_side(self.passes), {run for reports in found for run in reports}
        chosen = [run for run in submission.runs if run.is_chosen]
        eventful = [run for run in chosen if run.slots or sees_all or run in noted or run.number in lines]
        quiet = Counter([run.call.variants for run in chosen]) - Counter([run.call.variants for run in eventful])
        commands = Counter[str]()
        for variants, count in quiet.items():
            commands.update(dict.fromkeys(_hashes(variants), count))
        for run in eventful:
            names, added = _hashes(run.call.variants), [reports[run] for reports in found if run in reports]
            # Stages in the order in which they claimed their slots, which is that of their first faults.
            parts = [read_slots(variant.decoder, words) for variant, words in (run.slots or {}).items()]
            report = attrs.evolve(
                merge([*parts, *added]), logs=lines.get(run.number, []), commands=dict.fromkeys(names, 1)
            )
            yield self._without_late_buffers(
                with_command(report, self.describe(run), self.passes, self._buffer_at), tables
            )
        yield from (reports[None] for reports in found if None in reports)
        yield from self._overflows(submission, tables)
        if tables.sink_part >= 0 and submission.returned[tables.sink_part]:
            rest.gaps.append(
                Gap("a checked shader ran in a command that the layer does not know, and its records are lost")
            )
        lost = submission.returned[tables.log_part][0] if tables.log else 0
        yield attrs.evolve(rest, logs=lines.get(None, []), lost_lines=lost, commands=commands)

    def _buffer_at(self, address: int) -> Resource | None:
        buffer = self.addresses.buffer_at(address)
        return resource_of(buffer, type="device_address") if buffer else None

    def _without_late_buffers(self, report: Report, tables: Tables) -> Report:
        """A submission that waits for the host may be given a pointer to a buffer that its table does not have."""
        late = [
            item
            for item in report.findings
            if item.kind == "device-address" and self.addresses.is_newer(item.address or 0, tables.address_changes)
        ]
        if not late:
            return report
        gap = Gap("a shader was kept from a buffer that got its address only after the shader had been submitted")
        return attrs.evolve(report, findings=[x for x in report.findings if x not in late], gaps=[*report.gaps, gap])

    def _share_pool(self, submission: Submission, tables: Tables) -> None:
        """Give each run its slots."""
        chain, at = submission.returned[tables.pool_part] if tables.modules else memoryview(b""), 0
        while at < len(chain):
            if (owner := tables.owner_of(chain[at])) is None:
                raise FileError(f"the chain of slots is damaged at word {at}")
            run, variant = owner
            start, at = at + 1, at + 1 + variant.member.slot_words
            if at > len(chain):
                raise FileError("the chain of slots is cut short")
            run.slots = {**(run.slots or {}), variant: chain[start:at]}

    def _log_lines(self, submission: Submission, tables: Tables, rest: Report) -> dict[int | None, list[LogLine]]:
        """By the number of their command."""

        def find(number: int) -> tuple[Decoder, int, Command | None]:
            at = bisect.bisect_left(tables.first_sites, number) - 1
            run, variant = tables.loggers[at]
            return variant.decoder, number - 1 - tables.first_sites[at], self.describe(run) if run else None

        log, found = submission.returned[tables.log_part], dict[int | None, list[LogLine]]()
        if log[0]:
            text = f"one submission filled the log, and lines were lost; {MORE_ROOM}, or print from fewer invocations"
            rest.gaps.append(Gap(text))
        for line in read_log(log[1:], find):
            found.setdefault(line.command.number if line.command else None, []).append(line)
        return found

    def _overflows(self, submission: Submission, tables: Tables) -> Iterator[Report]:
        for variant, module in tables.modules.items():
            words = submission.returned[module.part]
            if len(words) and len(words) == variant.member.slot_words:
                text = f"the counts of some commands are in the totals, but not told apart; {MORE_ROOM}"
                gaps = [Gap(text, "limit", module_name=variant.decoder.name)] if variant.knows_command else []
                yield attrs.evolve(read_slots(variant.decoder, words), commands={}, gaps=gaps)
