"""Looking device addresses up in the host's table, with ranges that the test writes there itself."""

import random

import numpy
import pytest
from instrument.kit import kernel, run, u32

from spvmod import Builder, Instrumenter, Op
from spvmod.instrument.format import host_data, manifest

GIB = 1 << 30
RANGES = [(64, 64), (128, 8), (4 * GIB - 16, 32), (8 * GIB, 9 * GIB), (20 * GIB - 4, 4), ((1 << 64) - 33, 32)]
HEAD = """layout(buffer_reference) buffer Pointer { uint x; };
struct Question { Pointer at; uint size, answer; };
layout(binding = 0) buffer B { Question questions[]; };
"""
BODY = """for (uint k = 0; k < questions.length(); k++) {
    Pointer at = questions[k].at;
    questions[k].answer = questions[k].size;
}"""


def answer(module):
    probes = Instrumenter(module)
    pointer = next(item for item in probes.instructions(Op.Load) if item.result_type.is_device_pointer)
    store = next(
        item
        for item in probes.instructions(Op.Store)
        if item.object.opcode == Op.Load and item.object is not pointer and item.pointer.opcode == Op.AccessChain
    )
    builder = Builder.before(store)
    store.object = builder.select(probes.is_registered(builder, pointer, store.object), 1, 0)


@pytest.mark.parametrize("ranges", [[], RANGES[:1], RANGES], ids=len)
def test_the_answer_is_exact_whatever_was_asked_before(ranges, monkeypatch):
    monkeypatch.setattr(
        manifest.host_data, "range_list", lambda _, capacity, real=host_data.range_list: real(ranges, capacity)
    )
    rng, edges = random.Random(1), [edge for start, size in RANGES for edge in (start, start + size)] + [12 * GIB]
    asked = [
        ((edge + rng.choice([-17, -8, -4, -1, 0, 1, 4, 16])) % (1 << 64), rng.choice([1, 4, 8, 32, 4 * GIB - 1]))
        for edge in rng.choices(edges, k=100)
        for _ in range(6)
    ]
    questions = u32([[at & 0xFFFFFFFF, at >> 32, size, 9] for at, size in asked])
    result = run(kernel(BODY, HEAD), answer, questions=questions.view(numpy.uint8).ravel())
    wanted = [any(start <= at and at + size <= start + length for start, length in ranges) for at, size in asked]
    assert result.buffers["questions"].view("uint32")[3::4].tolist() == wanted
