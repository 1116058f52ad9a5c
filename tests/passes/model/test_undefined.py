"""CheckUninitialized against generated programs. SPVMOD_SEEDS=100-400 runs those seeds in place of the usual few."""

import os
from collections import Counter

import pytest
import support
from instrument.kit import optimized
from passes.model.twin import GROUPS
from passes.model.undefined import UndefinedProgram

from spvmod import passes

pytestmark = pytest.mark.slow

FIRST, _, LAST = os.environ.get("SPVMOD_SEEDS", "0-2").partition("-")


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_it_finds_each_use_of_an_undefined_value_that_the_twin_knows(spvmod_device, seed):
    program, is_optimized = UndefinedProgram(seed, length=20), seed % 3 == 2
    print(*(f"{number:4} {text}" for number, text in enumerate(program.source.splitlines(), 1)), sep="\n")
    module = support.glsl(program.source)
    steps = [passes.CheckUninitialized(), *[passes.CheckBounds()] * (seed % 2)]
    result = spvmod_device.dispatch(
        optimized(module) if is_optimized else module, passes=steps, buffers=program.inputs, groups=GROUPS
    )
    found, wanted = Counter(), program.predict().findings
    for item in result.findings:
        found[item.line, item.kind] += item.count
    assert wanted
    # An optimiser may replace an undefined value by a defined one, or drop a store that a later one overwrites.
    assert found <= wanted if is_optimized else found == wanted
