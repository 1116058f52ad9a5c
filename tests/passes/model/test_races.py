"""CheckRaces against generated programs. SPVMOD_SEEDS=100-400 runs those seeds in place of the usual few."""

import os
from itertools import permutations

import pytest
import support
from instrument.kit import optimized
from passes.check_races.kit import CHECK
from passes.model.races import RaceProgram
from passes.model.twin import GROUPS

import spvmod

pytestmark = pytest.mark.slow

FIRST, _, LAST = os.environ.get("SPVMOD_SEEDS", "1-2").partition("-")


def place_of(event):
    return event.line, event.invocation.coordinates["GlobalInvocationId.x"]


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_it_finds_the_races_that_the_twin_knows_and_no_others(spvmod_device, seed):
    program = RaceProgram(seed, length=10)
    print(*(f"{number:4} {text}" for number, text in enumerate(program.source.splitlines(), 1)), sep="\n")
    module = support.glsl(program.source)
    module = optimized(module) if seed % 3 == 2 else module
    bound = {item.name for item in spvmod.reflect(module).bindings}
    used = {name: contents for name, contents in program.inputs.items() if f"{name}_block" in bound}
    result = spvmod_device.dispatch(module, passes=[CHECK], buffers=used, groups=GROUPS)
    words = list(program.races(spvmod_device.subgroup_size))
    known = {
        (kind, one.line, one.invocation, line, other.invocation)
        for kind, pairs in words
        for pair in pairs
        for one, other in permutations(pair)
        for line in (other.line, None)  # which is not known where two workgroups wrote the shadow at once
    }
    found = {(item.kind, *place_of(item), *place_of(item.related)) for item in result.findings}
    assert found <= known
    lines = {item.line for item in result.findings}
    for _, pairs in words:
        # A race of two writes is reported in place of those that the earlier write has with later reads and atomics.
        displaced = {access for pair in pairs if pair[0].kind == pair[1].kind for access in pair}
        for first, second in pairs:
            is_excused = first.kind != second.kind and displaced & {first, second}
            assert is_excused or lines & {first.line, second.line}, (first, second)
