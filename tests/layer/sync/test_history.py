"""The schedule and the history, driven by events as the layer would send them."""

from operator import attrgetter

import pytest
from layer.sync import sequences
from layer.sync.sequences import ALL, ANY, Words

from spvmod.layer.channel import barriers, events, signals
from spvmod.layer.commands.memory import Queue, RecordBuffer
from spvmod.layer.commands.submission import Submission
from spvmod.layer.state.barriers import Barrier, Dependency, Masks
from spvmod.layer.state.objects import Buffer, Objects
from spvmod.layer.state.regions import Bytes
from spvmod.layer.sync import states
from spvmod.layer.sync.footprints import Unnumbered, fixed_access, meeting
from spvmod.layer.sync.history import History, Touching
from spvmod.layer.sync.operations import Operations
from spvmod.layer.sync.places import Aliases
from spvmod.layer.sync.schedule import EventWait, Schedule, work_of
from spvmod.layer.sync.scopes import accesses, stages

STAGES = {"DRAW_INDIRECT": "DRAW_INDIRECT", "TRANSFER": "COPY"}
ACCESSES = {"indirect": "INDIRECT_COMMAND_READ", "shader read": "SHADER_STORAGE_READ", "transfer read": "TRANSFER_READ"}
ACCESSES |= {"shader write": "SHADER_STORAGE_WRITE", "transfer write": "TRANSFER_WRITE"}
EVERY_STAGE = stages("ALL_COMMANDS")


class Device:
    """Queues have the handles 1 and up. Each item is a batch of its own."""

    def __init__(self):
        self.found, self.aliases, self.schedule = set(), Aliases(Objects()), Schedule()
        self.buffers = [Buffer(events.BufferMade(0, 1 << 20, 0, 0), 1 << 20) for _ in range(2)]
        self.history = History(attrgetter("footprints"), self.meet)
        self.schedule.apply = self.history.apply

    def meet(self, access, bags, may_be_visible):
        for piece in access.footprints:
            others = (other for bag in bags for cluster in bag.meeting(piece) for other in cluster.pieces)
            self.found |= {(x.owner.access.command.name, access.command.name) for x in others if meeting(x, piece)}

    def region(self, words):
        size = 4 * ((words.count - 1) * words.stride + 1)
        return Bytes(self.buffers[words.buffer], 4 * words.start, size, ((words.count, 4 * words.stride),))

    def touching(self, number, item):
        stage, made = stages(STAGES.get(item.stage, f"{item.stage}_SHADER")), []
        for name, words in item.accesses():
            types = (0, accesses(ACCESSES[name])) if "write" in name else (accesses(ACCESSES[name]), 0)
            kind = states.kind_of(item.queue + 1, stage, *types)
            made.append(fixed_access(kind, Unnumbered(number), [self.region(words)], self.aliases))
        return Touching(made, made)

    def ordering(self, queue, masks):
        listed = [Dependency(Masks(*x.numbers()), x.words and self.region(x.words)) for x in masks]
        return Operations(queue + 1, Unnumbered(""), self.aliases).of_barrier(Barrier("", listed))

    def submit(self, queue, *steps, waits=(), signalled=()):
        for wait in waits:
            self.schedule.on_semaphore_awaited(signals.SemaphoreAwaited(*wait))
        for signal in signalled:
            self.schedule.on_semaphore_signalled(signals.SemaphoreSignalled(*signal))
        submission = Submission(1, Queue(queue + 1, 0), RecordBuffer(0, 8 << 20))
        self.schedule.begin(submission)
        work_of(submission).steps += steps
        self.schedule.end(submission)
        return submission

    def play(self, time, item):
        match item:
            case sequences.Command():
                self.submit(item.queue, self.touching(time, item))
            case sequences.Barrier(queue, masks):
                self.submit(queue, self.ordering(queue, masks))
            case sequences.Signal(queue, "fence"):
                self.schedule.on_fence_submitted(signals.FenceSubmitted(queue + 1, time))
            case sequences.Signal(queue, "event", names):
                self.submit(queue, barriers.EventSet(time, sum(map(sequences.STAGES.get, names))))
            case sequences.Signal(queue, "semaphore", names):
                self.schedule.on_semaphore_made(signals.SemaphoreMade(time, is_timeline=time % 2, value=0))
                self.submit(queue, signalled=[(time, 5, sum(map(sequences.STAGES.get, names)))])
            case sequences.Wait(_, "fence", signal):
                self.schedule.on_fence_seen(signals.FenceSeen(signal))
            case sequences.Wait(queue, "event", signal, masks):
                self.submit(queue, EventWait(self.ordering(queue, [masks]), [signal]))
            case sequences.Wait(queue, "semaphore", signal, masks):
                self.submit(queue, waits=[(signal, 3, masks.numbers()[2])])

    def fill(self, number, queue=0, start=0):
        return self.touching(number, sequences.Command(queue, "TRANSFER", None, Words(0, start, 1)))


@pytest.mark.parametrize("queues", [1, 2])
def test_generated_sequences_have_the_hazards_of_the_model(queues):
    counts = {True: 0, False: 0}
    for seed in range(250):
        items, device = sequences.sequence(seed, length=20, queues=queues), Device()
        for time, item in enumerate(items):
            device.play(time, item)
        expected = sequences.hazards(items)
        assert device.found == expected, seed
        commands = [item if isinstance(item, sequences.Command) else None for item in items]
        for pair in sequences.hazards(commands):
            counts[pair in expected] += 1
    assert min(counts.values()) > 300, counts


def test_a_wait_may_be_submitted_before_its_signal():
    device = Device()
    device.schedule.on_semaphore_made(signals.SemaphoreMade(7, is_timeline=1, value=0))
    assert device.submit(0, device.fill(1), waits=[(7, 2, EVERY_STAGE)]).may_run_late
    assert device.submit(0, device.fill(2, start=1)).may_run_late
    assert not device.submit(1, device.fill(3, queue=1), signalled=[(7, 2, EVERY_STAGE)]).may_run_late
    assert not device.submit(1, device.fill(4, queue=1, start=1)).may_run_late
    assert device.found == {(2, 4)}


@pytest.mark.parametrize(("value", "expected"), [(1, {(2, 3)}), (2, set())])
def test_the_host_sees_only_what_came_before_the_value_that_it_waited_for(value, expected):
    device = Device()
    device.schedule.on_semaphore_made(signals.SemaphoreMade(7, is_timeline=1, value=0))
    for number in 1, 2:
        device.submit(0, device.fill(number, start=number), signalled=[(7, number, EVERY_STAGE)])
    device.schedule.on_semaphore_reached(signals.SemaphoreReached(7, value, is_set=0))
    device.submit(0, device.touching(3, sequences.Command(0, "TRANSFER", None, Words(0, 0, 4))))
    assert device.found == expected


@pytest.mark.parametrize(("index", "expected"), [(0, set()), (1, {(1, 2)})])
def test_an_acquire_follows_the_last_present_of_its_image(index, expected):
    device = Device()
    schedule = device.schedule
    for handle in 7, 8:
        schedule.on_semaphore_made(signals.SemaphoreMade(handle, is_timeline=0, value=0))
    device.submit(0, device.fill(1), signalled=[(7, 0, EVERY_STAGE)])
    schedule.on_semaphore_awaited(signals.SemaphoreAwaited(7, 0, 0))
    schedule.on_image_presented(signals.ImagePresented(swapchain=1, index=0))
    schedule.on_linked(signals.Linked(1))
    schedule.on_image_acquired(signals.ImageAcquired(swapchain=1, index=index))
    schedule.on_semaphore_signalled(signals.SemaphoreSignalled(8, 0, 0))
    schedule.on_linked(signals.Linked(0))
    device.submit(0, device.fill(2), waits=[(8, 0, EVERY_STAGE)])
    assert device.found == expected


def test_a_shared_semaphore_may_order_work_unseen():
    device = Device()
    for handle in 7, 8:
        device.schedule.on_semaphore_made(signals.SemaphoreMade(handle, is_timeline=1, value=0))
        device.schedule.on_semaphore_shared(signals.SemaphoreShared(handle))
    device.submit(0, device.fill(1), signalled=[(7, 1, EVERY_STAGE)])
    assert not device.submit(0, device.fill(2), waits=[(8, 1, EVERY_STAGE)]).may_run_late
    assert not device.found


def test_what_the_host_has_waited_for_is_forgotten():
    device, sizes = Device(), []
    barrier = device.ordering(0, [sequences.Masks(ALL, ANY, ALL, ANY)])
    for frame in range(50):
        device.submit(0, barrier, device.fill(frame))
        device.schedule.on_fence_submitted(signals.FenceSubmitted(1, frame))
        device.schedule.on_fence_seen(signals.FenceSeen(frame - 2))
        sizes.append(device.history.size)
    assert (device.found, set(sizes[1:])) == (set(), {2})


@pytest.mark.parametrize("has_barriers", [False, True])
def test_the_work_for_a_command_does_not_grow(has_barriers, monkeypatch):
    calls = []
    is_ordered = states.is_ordered
    monkeypatch.setattr(states, "is_ordered", lambda *pair: calls.append(pair) or is_ordered(*pair))
    device, transfer = Device(), frozenset({"TRANSFER"})
    for number in range(1000):
        masks = sequences.Masks(transfer, ANY, transfer, ANY, Words(0, number, 1))
        device.submit(0, device.fill(number, start=number), *[device.ordering(0, [masks])] * has_barriers)
    assert (device.found, len(calls)) == (set(), 999)
