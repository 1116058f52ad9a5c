"""From the footprints of unordered accesses to findings."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from spvmod.command import Command, Resource
from spvmod.instrument.format.descriptions import Gap, Mark, Member
from spvmod.instrument.report.decoding import Decoder
from spvmod.instrument.report.findings import CommandCount, Event, Finding
from spvmod.instrument.report.merging import ReportSum
from spvmod.instrument.report.report import Report
from spvmod.layer.commands.describing import Describer, bound_resource, resource_of
from spvmod.layer.commands.submission import Run
from spvmod.layer.state.objects import Buffer
from spvmod.layer.sync.footprints import Access, Doubt, Footprint, Meeting, Unnumbered, meeting
from spvmod.layer.sync.pieces import Bag, Piece
from spvmod.layer.sync.places import subresource_at
from spvmod.layer.sync.scopes import ACCESS_BITS, STAGE_BITS
from spvmod.layer.sync.states import Kind

KIND = "missing-barrier"
_RESUBMITTED = Doubt("the submission between them may make up for that")
# The names that both forms of barrier have.
_STAGES = {1 << bit: name for name, bit in STAGE_BITS.items()}
_STAGES |= {1 << STAGE_BITS[name]: "TRANSFER" for name in ("COPY", "RESOLVE", "BLIT", "CLEAR")}
_STAGES |= {1 << STAGE_BITS[name]: "VERTEX_INPUT" for name in ("INDEX_INPUT", "VERTEX_ATTRIBUTE_INPUT")}
_ACCESSES = {1 << bit: name.replace("_STORAGE", "").replace("_SAMPLED", "") for name, bit in ACCESS_BITS.items()}


def _side(stage: int, *access_types: int) -> str:
    names = " | ".join(_ACCESSES[item] for item in access_types if item)
    return f"{_STAGES[stage]} ({names})" if names else _STAGES[stage]


def remedy(earlier: Kind, later: Kind) -> str:
    """The synchronization that would order two accesses."""
    if earlier.queue != later.queue:
        return "a semaphore between their queues" + (
            "" if later.is_transition else f", awaited at {_side(later.stage)}"
        )
    source = _side(earlier.stage, earlier.write)
    target = _side(later.stage, later.read, later.write) if earlier.write else _side(later.stage)
    if earlier.is_transition:
        return f"{target} in the destination of the dependency that changes the layout"
    if later.is_transition:
        return f"{source} in the source of the dependency that changes the layout"
    return f"a barrier from {source} to {target}"


def _meetings(piece: Piece, bags: Sequence[Bag]) -> Iterator[Meeting]:
    """For each cluster: the latest piece that it surely meets, or else those that it may meet."""
    for cluster in (cluster for bag in bags for cluster in bag.meeting(piece)):
        for other in reversed(cluster.pieces):
            if found := meeting(other, piece):
                yield found
                if not found.doubt:
                    break


def _weight(found: Meeting) -> tuple[bool, bool, int]:
    return not found.doubt, not found.doubt or found.doubt.is_worth_warning, found.earlier.access.command.number or 0


def _resource(footprint: Footprint) -> Resource:
    if footprint.bound:
        return bound_resource(*footprint.bound)
    is_pointed_to = footprint.site is not None
    return resource_of(footprint.held, **{"type": "device_address"} if is_pointed_to else {})


def _where(found: Meeting) -> dict[str, int]:
    held = found.later.held
    if isinstance(held, Buffer):
        return {"byte": found.position - held.memory_offset}
    if found.earlier.held is not held:
        return {}
    return dict(zip(("level", "layer"), subresource_at(held, found.position), strict=True))


class Verdicts:
    """Holds the findings until they are taken. A command has one for each line of its shaders, or else one in all."""

    def __init__(self, describe: Describer, reports_transfers: bool) -> None:
        self._describe, self._reports_transfers = describe, reports_transfers
        self._found: dict[Run | Unnumbered, dict[Hashable, Meeting]] = {}
        self.gaps: dict[Gap, None] = {}

    def meet(self, access: Access, bags: Sequence[Bag], may_be_visible: bool) -> None:
        for piece in access.footprints if access.is_met else ():
            meetings = list(_meetings(piece, bags))
            if not meetings:
                continue
            found = max(meetings, key=_weight)
            if may_be_visible and not found.doubt:
                found = found._replace(doubt=_RESUBMITTED)
            if found.doubt and not found.doubt.is_worth_warning:
                self.gaps[Gap(f"some unordered commands may meet, but {found.doubt.reason}", "limit")] = None
            elif self._is_chosen(found):
                site = found.later.site
                line = site and (site.variant, site.mark.file, site.mark.line or site.mark.word_offset)
                of_command = self._found.setdefault(access.command, {})
                if line not in of_command or (of_command[line].doubt and not found.doubt):
                    of_command[line] = found

    def _is_chosen(self, found: Meeting) -> bool:
        runs = [x for x in (found.later.access.command, found.earlier.access.command) if isinstance(x, Run)]
        return runs[0].is_chosen if runs else self._reports_transfers

    def take(self, runs: Sequence[Run]) -> dict[Run | None, Report]:
        """By command, where that is among the `runs`."""
        if not (self._found or self.gaps):
            return {}
        known, reports, rest = set(runs), dict[Run | None, Report](), ReportSum()
        rest.add(Report(gaps=list(self.gaps)))
        for command, meetings in self._found.items():
            findings = list(map(self._finding, meetings.values()))
            if isinstance(command, Run) and command in known:
                reports[command] = Report(findings=findings)
            else:
                rest.add(Report(findings=findings))
        self._found.clear()
        self.gaps.clear()
        return reports | {None: rest.report()}

    def _command(self, footprint: Footprint) -> Command:
        command = footprint.access.command
        if isinstance(command, Run):
            return self._describe(command)
        stack = self._describe.symbolize(command.stack) if command.stack else ()
        return Command(number=None, name=command.name, labels=command.labels, frame=command.frame, stack=stack)

    def _event_fields(self, footprint: Footprint, label: str) -> dict[str, Any]:
        command, run = self._command(footprint), footprint.access.command
        if site := footprint.site:
            return site.variant.decoder.event_fields(site.mark, label) | {"command": command}
        variant = next((x for x in run.call.variants if x.shader), None) if isinstance(run, Run) else None
        decoder = variant.decoder if variant else Decoder(Member(sites=()))
        place = f'{command.name} on "{footprint.held.name}"' if footprint.held.name else command.name
        return decoder.event_fields(Mark(function=place), label) | {"command": command}

    def _finding(self, found: Meeting) -> Finding:
        earlier, later = found.earlier.access.kind, found.later.access.kind
        is_read = later.read and earlier.write
        verb = "change" if later.is_transition else "read" if is_read else "write"
        is_resubmitted = found.doubt is _RESUBMITTED
        does = f"may {verb}" if found.doubt and not is_resubmitted else f"{verb}s"
        does += " the layout of" * later.is_transition
        did = "moved to a new layout" if earlier.is_transition else "wrote" if earlier.write else "read"
        fault = "their barrier leaves out this kind of read" if is_resubmitted else "nothing orders the two"
        label = f"this {does} what an earlier {self._command(found.earlier).name} {did}, and {fault}"
        values: dict[str, object] = {**_where(found), "needs": remedy(earlier, later)}
        is_run = isinstance(found.later.access.command, Run)
        return Finding(
            **self._event_fields(found.later, f"{label}; {found.doubt.reason}" if found.doubt else label),
            kind=KIND,
            count=1,
            severity="warning" if found.doubt else "error",
            values=values,
            related=Event(**self._event_fields(found.earlier, "the earlier command")),
            resource=_resource(found.later),
            commands=CommandCount(1, 1) if is_run else None,
        )
