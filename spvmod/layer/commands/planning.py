"""Walking a batch's command buffers in the order in which they will run, and giving the layer its orders."""

from collections.abc import Callable, Iterable, Sequence

import attrs

from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.format.host_data import words
from spvmod.layer.channel import events, orders
from spvmod.layer.commands import jobs
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.jobs import Job
from spvmod.layer.commands.submission import MORE_ROOM, OUTBOX_ADDRESS, OutOfRoom, Run, Submission
from spvmod.layer.commands.tables import Tables
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.pipelines import Variant
from spvmod.layer.state.recording import Call, OpenLabel, Recording

_GENERATED = "vkCmdExecuteGeneratedCommands"


@attrs.define
class Counts:
    """How far a device has come."""

    submissions: int = 0
    commands: int = 0
    frames: int = 0
    serials: int = 0


@attrs.define
class Planner:
    """For one submission."""

    submission: Submission
    tables: Tables
    counts: Counts
    followers: Sequence[Follower]
    objects: Objects
    is_chosen: Callable[[Run], bool] | None
    all_variants: Callable[[], Iterable[Variant]]
    _position: int = 0
    _job_points: int = 0
    _last_runs: dict[Recording, tuple[int, int]] = attrs.Factory(dict)
    """For each that has run: the position of the primary command buffer, and the count of job points as it ended."""
    _has_cells: bool = False
    _is_suspended: bool = False
    """Whether a render pass is, as this primary command buffer begins. Nothing may then go before it."""

    def plan(self, batch: int, recordings: Sequence[Recording]) -> list[object]:
        """No orders come back if the batch needs nothing of the layer."""
        submission = self.submission
        for follower in self.followers:
            follower.begin(submission)
        for self._position, recording in enumerate(recordings):
            self._walk(recording)
            self._is_suspended = recording.ends_in_pass
        for follower in self.followers:
            follower.end(submission)
        if not (self._has_cells or self.tables.modules or submission.jobs or submission.last_jobs):
            return []
        if not submission.queue.can_compute:
            submission.gaps.append(Gap("the results of a queue that cannot run compute shaders were not collected"))
            return []
        self.tables.end()
        return self._orders(batch, len(recordings))

    def _walk(self, recording: Recording) -> None:
        submission, labels = self.submission, self.submission.queue.labels
        self.counts.serials = serial = self.counts.serials % 0xFFFFFFFF + 1
        table = self._add_table(recording, serial)
        for step in recording.steps:
            kind = type(step)
            if kind is Call:
                self._run(step, table, serial)
            elif kind is events.JobPoint and step.is_missing:
                submission.has_job_point = False
            elif kind is events.JobPoint:
                submission.jobs, submission.has_job_point = [], table > 0
                submission.job_lists.append((table + 1 + step.ordinal if table > 0 else 0, submission.jobs))
                self._job_points += 1
            elif kind is OpenLabel:
                labels.append(step.text)
            elif kind is events.LabelClosed:
                del labels[-1:]
            elif kind is Recording:
                self._walk(step)
            else:
                for follower in self.followers:
                    follower.step(submission, step)
        self._last_runs[recording] = self._position, self._job_points

    def _add_table(self, recording: Recording, serial: int) -> int:
        """Returns its place: 0 if there is none, and -1 if the shaders will use that of an earlier run."""
        submission = self.submission
        if not (recording.ordinals and recording.cell and submission.records.address):
            return 0
        try:
            table = submission.add_words([recording.ordinals, *[0] * recording.ordinals])
        except OutOfRoom:
            table = self._out_of_room()
        cell, (position, job_points) = 2 * recording.cell, self._last_runs.get(recording, (-1, -1))
        if position < 0:
            submission.orders[0].append(orders.Write(4 * cell, words(table, serial)))
        elif job_points < self._job_points and position == self._position:
            address = submission.records.address_of(cell)
            submission.jobs += [Job(jobs.FILL, 1, 0, address, table), Job(jobs.FILL, 1, 0, address + 4, serial)]
        elif position < self._position and not self._is_suspended:
            submission.orders.setdefault(self._position, []).append(orders.Write(4 * cell, words(table, serial)))
        else:
            text = (
                "a command buffer ran more than once in one render pass, and its findings name the first of those runs"
            )
            submission.gaps.append(Gap(text, "limit"))
            return -1
        self._has_cells = True
        return table

    def _out_of_room(self) -> int:
        self.submission.gaps.append(Gap(f"a submission has more commands than there is room for; {MORE_ROOM}"))
        return 0

    def _run(self, call: Call, table: int, serial: int) -> None:
        submission, counts = self.submission, self.counts
        counts.commands += 1
        run = Run(
            call, counts.commands, tuple(submission.queue.labels), counts.frames, serial, call.bindings(self.objects)
        )
        run.is_chosen = self.is_chosen is None or self.is_chosen(run)
        submission.runs.append(run)
        try:
            for follower in self.followers:
                follower.run(submission, run)
            if not call.is_seen:
                self._run_unseen_pipelines(call)
            elif table > 0:
                submission.set_word(table + 1 + call.ordinal, self.tables.add_row(run))
            elif table == 0:
                for variant in call.variants:
                    self.tables.add_default(variant)
        except OutOfRoom:
            self._out_of_room()

    def _run_unseen_pipelines(self, call: Call) -> None:
        what = f"of {call.name}" if call.name.startswith(_GENERATED) else "that were made from a binary"
        text = (
            f"the layer cannot tell the commands or bindings of shaders {what}, so checks that need them did not look"
        )
        self.submission.gaps.append(Gap(text))
        for variant in self.all_variants():
            self.tables.add_default(variant)

    def _job_list(self, listed: Sequence[Job]) -> int:
        submission = self.submission
        outbox = submission.room.start + OUTBOX_ADDRESS
        return submission.add_words([len(listed), *(word for job in listed for word in job.words(outbox))])

    def _orders(self, batch: int, count: int) -> list[object]:
        submission = self.submission
        start = submission.room.start
        submission.use_reserve()
        last, first = self._job_list(submission.last_jobs), []
        for place, listed in submission.job_lists:
            try:
                if listed and place is None:
                    first = [orders.RunJobs(self._job_list(listed)), orders.Barrier()]
                elif listed and place:
                    submission.set_word(place, self._job_list(listed))
            except OutOfRoom:
                self._out_of_room()
        tables = orders.Write(4 * start + 8, submission.words[2:].tobytes())
        submission.orders[0] += [orders.WriteOutboxAddress(4 * (start + OUTBOX_ADDRESS)), tables]
        given: list[object] = [orders.Submission(batch, submission.number, submission.outbox_size)]
        given += map(orders.Return, submission.parts)
        for position, writes in submission.orders.items():
            given += [orders.Before(position), orders.Barrier(), *writes, orders.Barrier(), *first * (position == 0)]
        return [*given, orders.Before(count), orders.Barrier(), orders.RunJobs(last)]
