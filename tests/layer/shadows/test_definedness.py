"""Random sequences of transfers and dispatches, against a model that has a flag for every byte."""

import random

import pytest

from spvmod.layer.channel import events
from spvmod.layer.commands import jobs
from spvmod.layer.commands.memory import UNKNOWN_WORDS, RecordBuffer
from spvmod.layer.shadows.contents import Mirrors, State
from spvmod.layer.shadows.definedness import Definedness
from spvmod.layer.state.objects import Buffer, Memory
from spvmod.layer.state.regions import Bytes
from spvmod.layer.state.transfers import Move

SIZE = 96


class Device:
    """The record buffer, and what jobs.glsl does to it."""

    def __init__(self, room):
        self.records = RecordBuffer(1 << 32, 8 << 20)
        self.mirrors = Mirrors(self.records, room)
        self.bytes = {self.records.address_of(0) + at: 0 for at in range(8)}
        self.bytes |= {self.records.address_of(UNKNOWN_WORDS) + at: 255 for at in range(8)}

    def do_jobs(self):
        for job in self.mirrors.jobs:
            assert job.kind == jobs.COPY_BYTES or (job.source | job.target) % 4 == 0
            size = job.count * (1 if job.kind == jobs.COPY_BYTES else 4)
            values = [
                job.value & 255 if job.kind == jobs.FILL else self.bytes.get(job.source + at) for at in range(size)
            ]
            self.bytes |= dict(enumerate(values, job.target))
        self.mirrors.jobs.clear()


def buffers_in_two_allocations(definedness):
    """The second and the third overlap."""
    first, second = (Memory(events.MemoryMade(number, 2 * SIZE, 1, 0, 0), number) for number in (1, 2))
    for memory in first, second:
        definedness.add_memory(memory)
    made = events.BufferMade(0, SIZE, 0x20, 0)
    return [
        Buffer(made, SIZE, memory=memory, memory_offset=offset)
        for memory, offset in ((first, 0), (second, 0), (second, 64))
    ]


@pytest.mark.parametrize("room", [1 << 16, 24])
@pytest.mark.parametrize("seed", range(12))
def test_a_byte_is_undefined_only_if_nothing_wrote_it(seed, room):
    """With enough room the reverse holds too."""
    chance, device = random.Random(seed), Device(room)
    definedness = Definedness(device.mirrors)
    buffers, written = buffers_in_two_allocations(definedness), set()

    def somewhere(size, step=1):
        region = Bytes(chance.choice(buffers), chance.randrange(0, SIZE - size + 1, step), size)
        start = region.buffer.memory_offset + region.offset
        return region, [(region.buffer.memory, at) for at in range(start, start + size)]

    for _ in range(40):
        size, action = chance.randrange(1, 40), chance.choice(["fill", "copy", "copy", "dispatch", "dispatch"])
        target, places = somewhere(size, 4 if action == "dispatch" else 1)
        source, origins = somewhere(size)
        if action == "fill" and chance.random() < 0.4:
            definedness.move(Move(None, target), is_exact=True, has_jobs=True)
            written.update(places)
        elif action == "copy" and not set(places) & set(origins):
            definedness.move(Move(source, target), is_exact=True, has_jobs=True)
            written = written - set(places) | {
                to for to, origin in zip(places, origins, strict=True) if origin in written
            }
        elif action == "dispatch":
            ((contents, span),) = definedness.spans(target)
            address = contents.mirror(span)
            device.do_jobs()
            if address is None:
                contents.set(span, State.DEFINED)
            for at, place in enumerate(places if address else ()):
                assert device.bytes[address + at] == 255 * (place in written) or (
                    room < 100 and device.bytes[address + at] == 255
                )
            for at in chance.sample(range(size), size // 3):
                written.add(places[at])
                device.bytes |= {address + at: 255} if address else {}
    assert not (definedness.is_out_of_room and room > 100)
