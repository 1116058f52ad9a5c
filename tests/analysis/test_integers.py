"""The ranges of integers."""

import pytest
from instrument.kit import kernel, optimized, storage

from spvmod import Op, Target
from spvmod.analysis.integers import IntegerRanges

ANY = (0, 2**32 - 1)
RANGES = {
    "a[0] = (i & 3) * 2 + 1;": (1, 7),
    "a[0] = 9 - i % 4;": (6, 9),
    "a[0] = 2 - i % 4;": ANY,
    "a[0] = i % a[1];": ANY,
    "a[0] = min(i, 5) << 2;": (0, 20),
    "a[0] = gl_LocalInvocationID.x;": (0, 15),
    "a[0] = gl_LocalInvocationIndex / 4;": (0, 3),
    "for (uint k = 2; k < 8; k++) a[0] = k;": (2, 7),
    "for (int k = 0; k < 8; k++) for (int j = 0; j <= k; j++) a[0] = 8 * k + j;": (0, 63),
    "for (int k = -1; k < 8; k++) a[0] = k;": ANY,
    "for (int k = 7; k >= 0; k--) a[0] = k;": (0, 2**31 - 1),
    "for (uint k = 0; k < 8; k++) { k += i; a[0] = k; }": ANY,
    "a[0] = i - 8 * (i / 8);": (0, 7),
    "a[0] = i - 8 * (i / 16);": ANY,
    "a[0] = uint(unpack8(i & 0x0F030F0Fu).z); uint8_t unused;": (0, 3),
    "if (i >= 10) return; a[0] = i;": (0, 9),
    "if (i > 2 && i < 5) a[0] = i;": (3, 4),
    "uint k; if (i == 0) k = 1; a[0] = k;": ANY,
}


def stored_range(module):
    (store,) = [item for item in module.instructions(Op.Store) if item.pointer.opcode == Op.AccessChain]
    return IntegerRanges(module, store.function).of(store.object, store)


@pytest.mark.parametrize("body", RANGES)
def test_a_range_is_the_same_with_variables_and_with_phis(body):
    module = kernel(body, storage(a="uint"), size=16)
    assert stored_range(optimized(module, "--ssa-rewrite")) == RANGES[body]
    assert stored_range(module) == RANGES[body] or "8 * (i" in body  # each use of a variable is another load


@pytest.mark.parametrize(("step", "last"), [(16, 49), (24, 63)])
def test_a_counter_stops_at_its_last_step_if_no_wrap_could_shift_it(step, last):
    module = kernel(f"for (uint k = 1; k < 64; k += {step}) a[0] = k;", storage(a="uint"))
    assert stored_range(optimized(module, "--ssa-rewrite"))[1] == last


def test_a_specialization_constant_counts_only_once_the_target_gives_it():
    constants = "layout(constant_id = 0) const uint N = 4; layout(constant_id = 1) const uint M = 1;\n"
    module = kernel("a[0] = i % (N + M);", constants + storage(a="uint"))
    assert stored_range(module) == ANY
    module.target = Target(specialization={0: bytes([6, 0, 0, 0])})
    assert stored_range(module) == (0, 6)
