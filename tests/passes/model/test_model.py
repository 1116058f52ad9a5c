"""The checks against generated programs, whose Python twin knows every result, finding and count.

SPVMOD_SEEDS=100-400 runs those seeds in place of the usual few. A failure shows the program's source.
"""

import os
from collections import Counter

import numpy
import pytest
import support
from instrument.kit import optimized
from passes.model import accesses, control, operations  # noqa: F401 - importing them registers their statements
from passes.model.twin import GROUPS, Program

from spvmod import passes, runtime

pytestmark = pytest.mark.slow

FIRST, _, LAST = os.environ.get("SPVMOD_SEEDS", "0-3").partition("-")
CHECKS = [passes.CheckBounds(), passes.CheckArithmetic(), passes.Coverage(), passes.LimitLoops()]


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
def test_a_generated_program_does_what_its_twin_does(seed):
    program, is_optimized = Program(seed), seed % 2 == 1
    print(*(f"{number:4} {text}" for number, text in enumerate(program.source.splitlines(), 1)), sep="\n")
    module = support.glsl(program.source)
    module.apply(accesses.keep_index_widths)
    steps = program.random.sample(CHECKS, len(CHECKS))  # No order may make a difference.
    result = runtime.dispatch(
        optimized(module) if is_optimized else module, passes=steps, buffers=program.inputs, groups=GROUPS
    )
    wanted = program.predict()

    found = Counter()
    for item in result.findings:
        found[item.line, str(item.kind)] += item.count
    assert wanted.findings
    assert dict(found) == dict(wanted.findings)
    for name in program.inputs.keys() - program.unpredictable:
        numpy.testing.assert_equal(result.buffers[name], wanted.memory[name], err_msg=name)
    (counts,) = result.line_counts.values()
    lines = {line.number: n for line, n in wanted.executions.items() if line.survives_optimizing or not is_optimized}
    assert {number: counts.get(number) for number in lines} == lines
