"""The follower that finds missing barriers.

Every operation goes through two histories. The first, in choosing.py, has all that each access may touch, as its
arguments and bindings tell at submission. It only chooses the shaders that have to record what they really touch. The
second goes through the same operations after the work has finished, with those records, and gives the verdicts.
Neither sees the barriers that the layer adds, or the order in which the device ran things.
"""

from collections import deque
from collections.abc import Mapping
from functools import partial
from operator import attrgetter

import attrs

from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.report import Report
from spvmod.layer.channel import events
from spvmod.layer.channel.barriers import EventReset, EventSet
from spvmod.layer.channel.render_passes import NextSubpass
from spvmod.layer.channel.transfers import Unfollowed
from spvmod.layer.commands.follower import Follower
from spvmod.layer.commands.submission import MORE_ROOM, Run, Submission
from spvmod.layer.context import Context
from spvmod.layer.state.barriers import Barrier
from spvmod.layer.state.pipelines import Variant
from spvmod.layer.state.recording import Recording
from spvmod.layer.state.render_passes import BeginPass, EndPass
from spvmod.layer.state.transfers import Transfer
from spvmod.layer.sync import fetches
from spvmod.layer.sync.bindings import Binding, bindings_of, forms_of, pointer_reach
from spvmod.layer.sync.choosing import Chooser
from spvmod.layer.sync.footprints import Access, Unnumbered
from spvmod.layer.sync.history import History, Operation, Ordering, Retiring, Signal, Touching
from spvmod.layer.sync.operations import Operations
from spvmod.layer.sync.places import Aliases
from spvmod.layer.sync.rooms import Rooms
from spvmod.layer.sync.schedule import EventWait, Schedule, work_of
from spvmod.layer.sync.verdicts import Verdicts

_MOST_BATCHES, _MOST_PIECES = 256, 1 << 18
"""That are kept while the host waits for nothing."""
_BITMAP_WORDS, _GUESS_WORDS = 1 << 21, 1 << 11  # for all the bindings of a batch that are met, and for one other
_NO_ROOM = Gap(f"there was no room to look for some missing barriers; {MORE_ROOM}")
_FORGOTTEN = Gap(
    "the host waited for none of many submissions, and the oldest were not held against the newest", "limit"
)


@attrs.define(eq=False)
class _Batch:
    bindings: list[Binding] = attrs.Factory(list)
    latest: dict[Variant, list[Binding]] = attrs.Factory(dict)
    """Those of the command that is being planned."""
    still_open: set[Binding] | None = None
    """Those that a later batch could meet. None until it has its place in the schedule."""
    rooms: Rooms | None = None
    is_finished: bool = False


class MissingBarriers(Follower):
    def __init__(self, context: Context, schedule: Schedule) -> None:
        """The schedule has to come before it among the followers."""
        self._context, self._aliases, self._pointers = context, Aliases(context.objects), pointer_reach()
        self._verdicts = Verdicts(context.describe, reports_transfers=not context.session.options.commands)
        self._chooser = Chooser(self._verdicts.gaps)
        self._real = History[Access](attrgetter("footprints"), self._verdicts.meet)
        self._log: deque[Operation | _Batch] = deque()
        """What the second history has yet to go through. It stops at a batch that has not finished."""
        self._ends: deque[Signal] = deque()
        self._batch, self._stack = _Batch(), b""
        self._frame = self._subpass = 0
        self._pass = BeginPass("", [])
        self._arguments: fetches.DispatchArguments | None = None
        schedule.apply = self._apply

    def on_memory_bound(self, event: events.MemoryBound) -> None:
        self._aliases.note(event)

    def on_presented(self, event: events.Presented) -> None:
        self._frame += 1

    def in_stack(self, recording: Recording, event: events.Stack) -> None:
        recording.steps.append(event)

    def in_action(self, recording: Recording, event: events.Action) -> None:
        fetches.add_dispatch_arguments(recording, self._context.objects)

    def begin(self, submission: Submission) -> None:
        submission.state[_Batch] = self._batch = batch = _Batch()
        work = work_of(submission)
        work.on_begin, work.on_end = partial(self._log.append, batch), partial(self._end_batch, batch)

    def _operations(self, submission: Submission, name: str) -> Operations:
        command = Unnumbered(name, tuple(submission.queue.labels), self._frame, self._stack)
        return Operations(submission.queue.handle, command, self._aliases)

    def _ordering(self, submission: Submission, step: Barrier) -> Ordering:
        key = submission.queue.handle, self._aliases.changes
        ordering = step.memo.get(key) or self._operations(submission, step.name).of_barrier(step)
        if not ordering.transitions:  # which name their command
            step.memo = {key: ordering}
        return ordering

    def step(self, submission: Submission, step: object) -> None:
        steps = work_of(submission).steps
        match step:
            case Barrier():
                ordering = self._ordering(submission, step)
                steps.append(EventWait(ordering, step.events) if step.events else ordering)
            case Transfer() if step.stage:
                steps.append(self._operations(submission, step.name).of_transfer(step))
            case BeginPass():
                self._pass, self._subpass = step, 0
                steps += self._operations(submission, step.name).at_subpass_start(step, 0)
            case NextSubpass():
                operations = self._operations(submission, "vkCmdNextSubpass")
                steps += operations.at_subpass_end(self._pass, self._subpass)
                self._subpass += 1
                steps += operations.at_subpass_start(self._pass, self._subpass)
            case EndPass(begun):
                operations = self._operations(submission, begun.name.replace("Begin", "End"))
                steps += [*operations.at_subpass_end(begun, self._subpass), *operations.at_pass_end(begun)]
            case EventSet() | EventReset():
                steps.append(step)
            case events.Stack():
                self._stack = step.data
            case fetches.DispatchArguments():
                self._arguments = step
            case Unfollowed():
                submission.gaps.append(Gap(f"missing barriers are not looked for at {step.data.decode()}", "limit"))

    def run(self, submission: Submission, run: Run) -> None:
        batch, queue = self._batch, submission.queue.handle
        made = fetches.accesses_of(run, self._arguments, queue, self._aliases)
        batch.latest, self._arguments = {}, None
        for variant in run.call.variants:
            if variant.knows_command and variant.knows_descriptors:
                batch.latest[variant] = bindings = list(bindings_of(run, variant, queue, self._aliases, self._pointers))
                batch.bindings += bindings
                made += [access for binding in bindings for access in binding.accesses.values()]
            elif forms_of(variant):
                text = "missing barriers are not looked for, as the layer cannot tell its commands or descriptors"
                submission.gaps.append(Gap(text, "limit", module_name=variant.decoder.name))
        work_of(submission).steps.append(Touching(made, made))

    def host_words(self, submission: Submission, run: Run, variant: Variant) -> Mapping[int, int]:
        """The words stay zeros unless `end` gives a binding its rooms."""
        bindings = self._batch.latest.get(variant)
        if not bindings:
            return {}
        count = len(forms_of(variant))
        place = submission.add_words([count, *[0] * (2 * count)])
        for binding in bindings:
            binding.place = place + 1 + 2 * binding.form.number
        return {bindings[0].form.host_word: place}

    def _apply(self, operation: Operation) -> None:
        self._chooser.apply(operation)
        self._log.append(operation)
        if len(self._log) == 1:
            self._catch_up()

    def _end_batch(self, batch: _Batch, signal: Signal) -> None:
        if batch.bindings:
            batch.still_open = self._chooser.still_open(signal.gate.queue, self._ends[-1] if self._ends else None)
        self._apply(signal)
        self._ends.append(signal)
        kept = self._chooser.history
        while len(self._ends) > _MOST_BATCHES or (len(self._ends) > 1 and kept.size > _MOST_PIECES):
            before = kept.size
            self._apply(Retiring([self._ends.popleft()]))
            if kept.size < before:
                self._verdicts.gaps[_FORGOTTEN] = None

    def end(self, submission: Submission) -> None:
        batch = self._batch
        met, guesses = self._chooser.choose(batch.bindings, batch.still_open)
        batch.bindings, batch.still_open = [], None
        if not (met or guesses):
            return
        batch.rooms = rooms = Rooms(submission, self._context.addresses, self._aliases)
        share = min(_BITMAP_WORDS, len(rooms.free) // 2) // max(1, len(met))
        for binding in met:
            if binding.place and not rooms.give(binding, share):
                submission.gaps.append(_NO_ROOM)
        for binding in guesses:
            if binding.place:
                rooms.give(binding, _GUESS_WORDS)

    def finished(self, submission: Submission) -> Mapping[Run | None, Report]:
        batch = submission.state[_Batch]
        assert isinstance(batch, _Batch)
        if batch.rooms:
            batch.rooms.read()
        batch.rooms, batch.is_finished = None, True
        self._catch_up()
        return self._verdicts.take(submission.runs)

    def _catch_up(self, waits: bool = True) -> None:
        log = self._log
        while log and not (waits and isinstance(log[0], _Batch) and not log[0].is_finished):
            if not isinstance(operation := log.popleft(), _Batch):
                self._real.apply(operation)

    def closed(self) -> Report | None:
        self._catch_up(waits=False)
        return self._verdicts.take(()).get(None)
