"""Choosing the runs to capture, and having the device copy them out at the job points around their dispatch."""

import os
from collections.abc import Iterable, Mapping

import attrs

from spvmod.errors import FileError
from spvmod.gpu import capture_files
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.report import Report
from spvmod.layer.capturing import images
from spvmod.layer.capturing.images import Piece, Refusal
from spvmod.layer.capturing.snapshot import Copy, Snapshot
from spvmod.layer.channel import events
from spvmod.layer.channel.messages import words_of
from spvmod.layer.commands import jobs
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.jobs import Job
from spvmod.layer.commands.submission import Run, Submission
from spvmod.layer.context import Context
from spvmod.layer.shadows.follower import Shadows
from spvmod.layer.state.objects import Buffer
from spvmod.layer.state.pipelines import Variant
from spvmod.layer.state.recording import Call, Recording


@attrs.define(eq=False)
class _Dispatch:
    """A step that comes before a dispatch and its job point."""

    places: Mapping[Piece, int] = attrs.Factory(dict)
    refusal: str | None = None
    indirect: tuple[Buffer, int] | None = None


class _JobPoint:
    """A step that follows each job point."""


@attrs.define(eq=False)
class _Part:
    """Of an outbox. It holds the position of one of its snapshots, and then that one's words."""

    snapshots: list[Snapshot] = attrs.Factory(list)
    jobs: list[tuple[list[Job], int]] = attrs.Factory(list)
    """The list and position of each job that writes to it. Their targets count from its start until it has a place."""
    latch: int | None = None
    """Where the first failing run is wanted: the address of a word that is set once that has been copied."""
    position: int = 0

    def add(self, listed: list[Job], new: Iterable[Job]) -> None:
        for job in new:
            self.jobs += [(listed, len(listed))] * job.is_to_outbox
            listed.append(job)


def _copy_jobs(copies: Iterable[Copy]) -> list[Job]:
    return [Job(jobs.COPY, x.words, x.address & ~3, 8 + 4 * x.word, 0, True) for x in copies]


class Capturing(Follower):
    def __init__(self, context: Context, shadows: Shadows) -> None:
        """It has to come before `shadows` among the followers, to see what was undefined before a dispatch."""
        assert context.session.options.captures
        self._context, self._choice = context, context.session.options.captures
        self._shadows = shadows
        self._wants_failure = self._choice.takes_failure
        self._last_number = 0
        self._scratch = context.records.allocate(context.records.largest_free // 4) or range(0)
        self._dispatch = _Dispatch()
        self._slots: dict[Variant, list[int]] = {}
        self._waiting: list[tuple[_Part, Snapshot]] = []

    def on_dispatching(self, event: events.Dispatching) -> list[object]:
        recording = self._context.recordings.by_handle[event.commands]
        if event.is_after:
            written = {piece: at for piece, at in recording.state[self].places.items() if piece.is_written}
            return list(images.copy_orders(written))
        recording.steps.append(step := _Dispatch())
        recording.state[self] = step
        if not (self._wants_failure or self._last_number < max(self._choice.numbers, default=0)):
            return []
        bound = recording.bindings[events.COMPUTE]
        slots = [slot for variant in bound.variants for slot in variant.accesses or () if slot[0] in bound.sets]
        held = [bound.sets[set].set.bound(binding, self._context.objects.losses) for set, binding in slots]
        try:
            pieces = images.pieces_of(x for item in held if item for x in item.descriptors if x and not x.is_gone)
            step.places = images.laid_out(pieces, self._scratch)
        except Refusal as refusal:
            step.refusal = str(refusal)
        return list(images.copy_orders(step.places))

    def in_action(self, recording: Recording, event: events.Action) -> None:
        call = next(step for step in reversed(recording.steps) if isinstance(step, Call))
        if call.name == "vkCmdDispatchIndirect":
            handle, offset = words_of(event.data)
            recording.state[self].indirect = self._context.objects.buffers[handle], offset

    def in_job_point(self, recording: Recording, event: events.JobPoint) -> None:
        recording.steps.append(_JobPoint)

    def begin(self, submission: Submission) -> None:
        submission.state[self] = {}

    def _parts(self, submission: Submission) -> dict[int | None, _Part]:
        """By the number of their command. That for the first failure has None."""
        return submission.state[self]  # type: ignore[return-value]

    def run(self, submission: Submission, run: Run) -> None:
        self._last_number = run.number
        is_numbered = run.number in self._choice.numbers
        is_dispatch = run.call.name.startswith("vkCmdDispatch")
        is_candidate = (
            self._wants_failure and is_dispatch and run.is_chosen and any(map(self._error_slots, run.call.variants))
        )
        if not (is_numbered or is_candidate):
            return
        try:
            if not is_dispatch:
                raise Refusal(f"it is a {run.call.name}, and only dispatches can be captured yet")
            if not submission.has_job_point:
                raise Refusal("its command buffer uses descriptor heaps")
            if self._dispatch.refusal:
                raise Refusal(self._dispatch.refusal)
            self._shadows.hand_over_jobs(submission)
            snapshot = Snapshot(
                self._context, self._shadows.definedness, run, self._dispatch.places, self._dispatch.indirect
            )
        except Refusal as refusal:
            if is_numbered:
                self._context.session.offered_captures.add(run.number)
                submission.gaps.append(Gap(f"command {run.number:,} was not captured: {refusal}"))
            else:
                submission.gaps.append(Gap(f"a dispatch could not have been captured: {refusal}", "limit"))
            return
        for key in [run.number] * is_numbered + [None] * is_candidate:
            if (part := self._parts(submission).get(key)) is None:
                latch = None if key else submission.records.address_of(submission.add_words([0]))
                part = self._parts(submission)[key] = _Part(latch=latch)
            copies = _copy_jobs(snapshot.before)
            part.add(
                submission.jobs, [Job(jobs.SKIP_IF, len(copies), part.latch, 0), *copies] if part.latch else copies
            )
            self._waiting.append((part, snapshot))

    def step(self, submission: Submission, step: object) -> None:
        if isinstance(step, _Dispatch):
            self._dispatch = step
        while step is _JobPoint and self._waiting:
            part, snapshot = self._waiting.pop()
            head = (0, 1 + snapshot.words), (4, len(part.snapshots))
            listed = [*_copy_jobs(snapshot.after), *(Job(jobs.FILL, 1, 0, at, word, True) for at, word in head)]
            part.snapshots.append(snapshot)
            if part.latch:
                slots = self._error_slots(snapshot.run.call.variants[0])
                record, place = (
                    submission.records.address_of(snapshot.run.row),
                    submission.add_words([len(slots), *slots]),
                )
                listed = [
                    Job(jobs.SKIP_IF, len(listed) + 2, part.latch, 0),
                    Job(jobs.SKIP_UNLESS_COUNTED, len(listed) + 1, record, 0, place),
                    Job(jobs.FILL, 1, 0, part.latch, 1),
                    *listed,
                ]
            part.add(submission.jobs, listed)

    def end(self, submission: Submission) -> None:
        self._waiting.clear()
        for part in self._parts(submission).values():
            part.position, offset = submission.reserve(1 + max((x.words for x in part.snapshots), default=0))
            for listed, at in part.jobs:
                listed[at] = listed[at]._replace(target=listed[at].target + offset)
            submission.job_lists[0][1].append(Job(jobs.FILL, 1, 0, offset, 0, True))

    def finished(self, submission: Submission) -> Mapping[Run | None, Report]:
        gaps = []
        for key, part in self._parts(submission).items():
            words = submission.returned[part.position]
            if words and (key or self._wants_failure):
                self._wants_failure &= key is not None
                gaps += self._save(part.snapshots[words[0]], words[1:])
        return {None: Report(gaps=gaps)} if gaps else {}

    def _save(self, snapshot: Snapshot, words: memoryview) -> list[Gap]:
        session, number = self._context.session, snapshot.run.number
        session.offered_captures.add(number)
        # Each device counts its own commands.
        names = (str(number) + f"-{at + 1}" * (at > 0) for at in range(len(session.outcome.captures) + 1))
        folder = next(
            path for name in names if (path := os.path.join(self._choice.folder, name)) not in session.outcome.captures
        )
        try:
            capture_files.save(snapshot.capture(words), folder)
        except FileError as error:
            return [Gap(str(error))]
        session.outcome.captures.append(folder)
        return []

    def _error_slots(self, variant: Variant) -> list[int]:
        """Those of the checks whose failure would be an error that no suppression matches."""
        if variant not in self._slots:
            sites = enumerate(variant.member.sites if variant.knows_command else ())
            zeros, outcome = memoryview(bytes(4 * variant.member.slot_words)).cast("I"), self._context.session.outcome
            self._slots[variant] = [
                site.offset or 0
                for at, site in sites
                if site.role == "check" and site.severity == "error"
                if not (outcome.suppressions and outcome.is_suppressed(*variant.decoder.findings({at: 1}, zeros)))
            ]
        return self._slots[variant]
