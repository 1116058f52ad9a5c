"""Loops, on the output of a compiler with and without optimization."""

import pytest
from instrument.kit import kernel, optimized, storage

from spvmod import Evaluator, Op
from spvmod.analysis.local_size import evaluated_local_size, local_size
from spvmod.analysis.loops import Loops

DECLARATIONS = storage(x="uint") + "layout(push_constant) uniform P { uint n; };"
BUILDS = pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimized"])


def loops_of(body, prepare=lambda module: module):
    return Loops(prepare(kernel(body, DECLARATIONS, flags=("-gVS",))).entry_points[0].function)


@BUILDS
def test_nesting_and_membership(prepare):
    body = """
        for (uint a = 0; a < n; a++) {
            for (uint b = 0; b < n; b++) { if (x[b] == 0) { atomicOr(x[0], 1); return; } }
            if (x[a] == 1) { atomicAnd(x[0], 2); break; }
        }
        while (x[1] != 0) atomicXor(x[0], 3);
        atomicAdd(x[0], 4);
    """
    loops = loops_of(body, prepare)
    function = loops.flow.function
    (returning,), (breaking,), (later,), (last,) = map(
        function.instructions, (Op.AtomicOr, Op.AtomicAnd, Op.AtomicXor, Op.AtomicIAdd)
    )
    outer, third = loops.innermost(breaking), loops.innermost(later)
    (inner,) = [loop for loop in loops if loop.parent]
    assert (inner.parent, outer.parent, third.parent, loops.innermost(last)) == (outer, None, None, None)
    assert list(loops.around(inner.header)) == [inner, outer]
    assert [item in outer for item in (returning, inner.header, later, last)] == [True, True, False, False]
    assert len(inner.exits) == 2 and len(third.exits) == 1
    assert outer.back_edge in outer and not any(block in outer for block in outer.entries)


@BUILDS
@pytest.mark.parametrize(
    ("loop", "wanted"),
    [
        ("for (uint k = 2; k < n * 2; k += 3) x[k]++;", (2, 3, False, Op.ULessThan, False)),
        ("for (int k = 9; 0 <= k && x[k] != 0; k--) x[k]++;", (9, 1, True, Op.SGreaterThanEqual, False)),
        ("uint k = 0; do x[k]++; while (++k != n);", (0, 1, False, Op.INotEqual, True)),
        ("for (uint k = 0;;) { k++; if (k > n) { x[0] = k; break; } }", (0, 1, False, Op.ULessThanEqual, True)),
        ("for (uint k = 0; k < x[0]; k++) x[k]++;", None),
        ("for (uint k = 0; k < n; k += x[0]) x[k]++;", None),
        ("for (uint k = 0; k < n; k++) k -= x[k]++;", None),
        ("for (uint k = 0; k < n;) if (x[k]++ == 0) k++;", None),
        ("for (uint k = 0; k < n || x[k] == 0; k++) x[k]++;", None),
    ],
)
def test_counters(loop, wanted, prepare):
    (found,) = loops_of(loop, prepare)
    described = [
        (item.start.value, item.step.value, item.is_subtracted, item.test.opcode, item.is_tested_after_step)
        for item in found.counters
    ]
    assert described == ([wanted] if wanted else [])


def test_the_built_in_overrides_the_local_size():
    (entry,) = kernel("", "layout(local_size_y_id = 4) in;", size=8).entry_points
    assert local_size(entry)[1].spec_id == 4
    assert evaluated_local_size(entry, Evaluator({4: 3})) == (8, 3, 1)
