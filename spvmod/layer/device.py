"""One Vulkan device of the program: it takes the layer's events, and answers its questions."""

import os
import time
from collections.abc import Callable, Iterable
from typing import Any

import attrs

from spvmod.gpu.quirks import device_target
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.report import Report
from spvmod.layer.channel import events, orders
from spvmod.layer.channel.messages import handlers_of, text_of, words_of
from spvmod.layer.commands import jobs
from spvmod.layer.commands.describing import Describer, pipeline_name
from spvmod.layer.commands.memory import Queue, RecordBuffer, reset_orders
from spvmod.layer.commands.planning import Counts, Planner
from spvmod.layer.commands.results import Reader
from spvmod.layer.commands.stacks import Stacks
from spvmod.layer.commands.submission import Run, Submission
from spvmod.layer.commands.tables import Tables
from spvmod.layer.commands.unfinished import Unfinished
from spvmod.layer.compiling import Compiler
from spvmod.layer.context import Context
from spvmod.layer.followers import Wants, followers_for, step_readers
from spvmod.layer.rewrite.workers import SLOW_SECONDS
from spvmod.layer.session import Session
from spvmod.layer.state.addresses import Addresses
from spvmod.layer.state.descriptors import Descriptors
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.recording import Recordings
from spvmod.target import Target

_BUSY_BYTES = 512 << 20  # of outboxes in use
_MOST_WAITING = 64
_SUBGROUP_OPERATIONS = "BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD".split()  # noqa: SIM905


def _target(made: events.DeviceMade, wants: Wants) -> Target:
    name, driver, features, _ = text_of(made.data).rsplit("\n", 3)
    operations = [x for at, x in enumerate(_SUBGROUP_OPERATIONS) if made.subgroup_operations >> at & 1]
    properties = {
        "subgroupSize": made.subgroup_size,
        "supportedStages": made.subgroup_stages,
        "maxComputeSharedMemorySize": made.shared_memory,
    }
    target = device_target(
        name, driver, [*features.split(), *(f"VK_SUBGROUP_FEATURE_{x}_BIT" for x in operations)], properties
    )
    return attrs.evolve(target, gives_shadows=wants.shadows, follows_memory=wants.shadows, follows_commands=True)


@attrs.define(eq=False)
class _Pending:
    submission: Submission
    tables: Tables
    late_since: float | None = None


class Device:
    """The session's lock is held for all but `compiler.codes`."""

    def __init__(self, session: Session, wants: Wants, made: events.DeviceMade, process: int) -> None:
        self._session, self._wants, self.process = session, wants, process
        self.token = int.from_bytes(os.urandom(8)) | 1
        self._records, target = RecordBuffer(made.address, made.size), _target(made, wants)
        self._target, self.name = target, target.device or ""
        self._objects = objects = Objects()
        self._addresses, descriptors, self._stacks = Addresses(objects), Descriptors(objects), Stacks(process)
        self._recordings, self._describe = Recordings(objects, descriptors), Describer(self._stacks)
        self.compiler = Compiler(session, objects, descriptors, made, self._records, target)
        context = Context(
            session, objects, self._addresses, descriptors, self._recordings, self._records, self._describe, made
        )
        self._followers = followers_for(context, wants) if made.address else []
        self._reader = Reader(self._describe, self._addresses, session.passes, self._followers)
        added = [*step_readers(objects, wants), *self._followers]
        self._handlers: dict[type, list[Callable[[Any], Any]]] = {}
        for owner in self._addresses, descriptors, objects, self.compiler, self._recordings, *added, self:
            for kind, method in handlers_of(owner, "on_").items():
                self._handlers.setdefault(kind, []).append(method)
        for reader in *added, self:
            self._recordings.add_reader(reader)
        self._unfinished = Unfinished(process, made, self._records, self._describe)
        self._counts = Counts()
        self._queues: dict[int, Queue] = {}
        self._pending: dict[int, _Pending] = {}
        self._returned: list[memoryview] = []
        self._batch = 0

    def setup(self) -> list[object]:
        options, wants, has_records = self._session.options, self._wants, bool(self._records.address)
        setup = orders.Setup(
            token=self.token,
            takes_stacks=options.takes_stacks,
            jobs_before_dispatches=wants.shadows,
            jobs_before_passes=wants.shadows or wants.vertices,
            addressed_usage=wants.addressed_usage * has_records,
            captures=has_records and wants.captures,
            asks_when_finished=options.stops_on_error,
            data=jobs.jobs_shader(self._target, self._records.address) if has_records else b"",
        )
        return [setup, *reset_orders()]

    def take(self, block: Iterable[Any]) -> list[object] | None:
        """The orders in reply, if the block asks for any."""
        given: list[object] = []
        self._batch = 0
        for event in block:
            if type(event) is events.Ask:
                return given
            for method in self._handlers.get(type(event), ()):
                given += method(event) or ()
        return None

    def _queue(self, handle: int) -> Queue:
        return self._queues.get(handle) or self._queues.setdefault(handle, Queue(handle, 0))

    def in_stack(self, recording: object, event: events.Stack) -> None:
        self._stacks.note(event.data)

    def on_label_opened(self, event: events.LabelOpened) -> None:
        self._queue(event.queue).labels.append(text_of(event.data))

    def on_label_closed(self, event: events.LabelClosed) -> None:
        del self._queue(event.queue).labels[-1:]

    def on_presented(self, event: events.Presented) -> None:
        self._counts.frames += 1

    def _is_chosen(self, run: Run) -> bool:
        return self._session.options.commands.allows(run.number, run.labels, pipeline_name(run))

    def on_batch(self, event: events.Batch) -> list[object]:
        queue, counts = self._queue(event.queue), self._counts
        queue.flags = event.flags
        counts.submissions += 1
        submission = Submission(counts.submissions, queue, self._records)
        is_busy = sum(item.submission.outbox_size for item in self._pending.values()) > _BUSY_BYTES
        tables = Tables(submission, self._addresses, self._followers, is_busy)
        is_chosen = self._is_chosen if self._session.options.commands else None
        planner = Planner(
            submission, tables, counts, self._followers, self._objects, is_chosen, self.compiler.variants.values
        )
        recordings = [self._recordings.by_handle[handle] for handle in words_of(event.data)]
        given = planner.plan(self._batch, recordings)
        self._batch += 1
        self._note_commands(submission)
        self._pending[submission.number] = _Pending(submission, tables)
        submission.is_finished = not given  # there is nothing to wait for
        if not given:
            self._report_finished(in_order=True)
        return given

    def _note_commands(self, submission: Submission) -> None:
        outcome = self._session.outcome
        chosen = [run for run in submission.runs if run.is_chosen]
        room = max(0, self._session.options.keeps_commands - len(outcome.commands))
        outcome.commands += map(self._describe, chosen[:room])
        outcome.command_count += len(chosen)

    def on_returned(self, event: events.Returned) -> None:
        self._returned.append(memoryview(event.data).cast("I"))

    def on_finished(self, event: events.Finished) -> list[orders.Stop]:
        submission = self._pending[event.submission].submission
        submission.returned, submission.is_finished, self._returned = self._returned, True, []
        self._report_finished(in_order=len(self._pending) < _MOST_WAITING and not self._session.options.stops_on_error)
        return [orders.Stop()] if self._session.is_stopping else []

    def _report_finished(self, in_order: bool) -> None:
        """Queues finish in any order, and a finding has to name its earliest command."""
        for number, pending in list(self._pending.items()):
            if pending.submission.is_finished:
                del self._pending[number]
                for report in self._reader.reports(pending.submission, pending.tables):
                    self._session.add(report)
            elif in_order:
                break

    def on_late(self, event: events.Late) -> None:
        pending = self._pending[event.submission]
        self._unfinished.marks = memoryview(event.data).cast("I")
        self._report_finished(in_order=False)
        if event.result:
            self._give_up(self._pending.pop(event.submission), f"{self.name} was lost")
        elif pending.late_since is None:
            pending.late_since = time.monotonic()
        elif time.monotonic() - pending.late_since > SLOW_SECONDS and (
            text := self._unfinished.delay(pending.submission)
        ):
            pending.late_since = float("inf")
            self._session.say(text)

    def _give_up(self, pending: _Pending, cause: str) -> None:
        submission = pending.submission
        if not submission.runs:
            return
        self._unfinished.salvage(submission)
        if submission.returned:
            for report in attrs.evolve(self._reader, followers=()).reports(submission, pending.tables):
                self._session.add(report)
        self._session.add(Report(gaps=[Gap(self._unfinished.loss(submission, cause))]))

    def close(self, cause: str) -> None:
        self._report_finished(in_order=False)
        for pending in self._pending.values():
            self._give_up(pending, cause)
        for follower in self._followers:
            if report := follower.closed():
                self._session.add(report)
