"""Whatever the bytes, reflection and its tables succeed or raise SpvmodError."""

import json
import random
import struct

import attrs
import pytest
from support import SAMPLES

import spvmod
from spvmod.cli.output import reflect_tables
from spvmod.reflection import c_header, check_stages, interface_changes
from spvmod.reflection.model.result import module_parts

pytestmark = pytest.mark.slow


def mutated(binary, choose):
    """With a few operands, opcodes or whole instructions changed, mostly so that it still loads."""
    module = spvmod.load(binary)
    words = list(struct.unpack(f"<{len(binary) // 4}I", module.to_bytes(byte_order="little")))
    starts = [item.word_offset for item in module.instructions()]
    for _ in range(choose.choice([1, 1, 2, 4])):
        start, other = choose.choice(starts), choose.choice(starts)
        count, kind = words[start] >> 16, choose.random()
        if kind < 0.15 or count < 2:
            alike = [words[at] for at in starts if words[at] >> 16 == count]
            words[start] = choose.choice([*alike, count << 16 | choose.choice([0, 9999, choose.randrange(400)])])
        else:
            at = start + choose.randrange(1, count)
            near = [
                0,
                1,
                0xFFFFFFFF,
                1 << 31,
                words[at] + 1,
                words[at] - 1,
                words[start + 1],
                words[other + 1 - len(words)],
            ]
            words[at] = choose.choice([*near, *(choose.randrange(module.bound) for _ in range(8))]) & 0xFFFFFFFF
    return struct.pack(f"<{len(words)}I", *words)


def survives(binary, with_tables):
    """Whether it reflects."""
    try:
        reflection = spvmod.reflect(module := spvmod.load(binary))
        json.dumps(reflection.to_dict(), allow_nan=False)
        if with_tables:
            assert "\x1b" not in reflect_tables.rendered(module_parts("damaged", reflection), None)
            assert "\x1b" not in module._repr_html_() + reflection._repr_html_()
        assert c_header(reflection).isascii() and not interface_changes(reflection, reflection)
        for stage in reflection.entry_points:  # as a neighbour of itself, so that there is something to compare
            check_stages(
                attrs.evolve(stage, stage="vertex", outputs=stage.inputs), attrs.evolve(stage, stage="geometry")
            )
        spvmod.pipeline_layout(reflection).to_dict()
        for block in (*reflection.bindings, *reflection.push_constants):
            if block.layout:
                block.layout.dtype()
    except spvmod.SpvmodError:
        return False
    return True


@pytest.mark.parametrize("seed", range(3))
def test_damage_raises_only_spvmod_errors(seed):
    choose = random.Random(seed)
    small = [binary for path in SAMPLES if len(binary := path.read_bytes()) < 6000]
    outcomes = [survives(mutated(choose.choice(small), choose), with_tables=not at % 10) for at in range(400)]
    assert sum(outcomes) > 100, "most damage should cost only a part of the reflection"
