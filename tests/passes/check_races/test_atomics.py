"""Atomics whose outcome depends on their order, and the idioms that use the same instructions on purpose."""

import pytest
from passes.check_races.kit import kernel, races, run

HEAD = """#extension GL_KHR_memory_scope_semantics : require
    #define LOAD(word) atomicLoad(word, gl_ScopeDevice, 0, 0)
    #define STORE(word, value) atomicStore(word, uint(value), gl_ScopeDevice, 0, 0)
    shared uint bins[16]; shared bool is_last;"""
UNORDERED = {
    "clear": "STORE(bins[l], 0); // early\nif (!faulty) barrier();\natomicAdd(bins[15 - l], 1); // sum",
    "exchange": "atomicExchange(bins[l], 0); // early\nif (!faulty) barrier();\natomicMax(bins[15 - l], l); // sum",
    "total": """atomicAdd(b[faulty ? 0 : g], 1); // sum
        memoryBarrierBuffer(); barrier();
        if (i == 0) a[0] = LOAD(b[0]); // early""",
    "totals in a loop": """atomicAdd(bins[l], 1); // sum
        if (!faulty) barrier();
        if (l == 0) for (uint k = 0; k < 16; k++) a[16 * g + k] = atomicOr(bins[k], 0); // early""",
}
MEANT = {
    "polling": "atomicAdd(b[0], 1); for (uint k = 0; k < 9 && LOAD(b[0]) < 32; k++) {}",
    "a look before an update": "if (i > LOAD(b[0])) atomicMax(b[0], i);",
    "a ticket for the last workgroup": """atomicAdd(b[1], i); barrier();
        if (l == 0) is_last = atomicAdd(b[0], 1) == 1;
        barrier();
        if (is_last && l == 0) { a[0] = LOAD(b[1]); STORE(b[0], 0); }""",
    "a flag": "if (l == 3) STORE(b[0], 1); a[i] = LOAD(b[0]);",
    "a barrier within one workgroup": "if (l == 0) STORE(b[g], 0); barrier(); atomicAdd(b[g], 1);",
}


@pytest.mark.parametrize("name", UNORDERED)
def test_a_sum_that_may_come_before_its_clearing_or_after_its_reading_is_a_warning(spvmod_device, name):
    correct, faulty = (run(spvmod_device, kernel(UNORDERED[name], HEAD), flag, groups=2) for flag in (False, True))
    assert not correct.findings
    assert (races(faulty), races(faulty, "warning")) == (set(), {"early and sum"})


@pytest.mark.parametrize("name", MEANT)
def test_atomics_that_are_meant_to_be_unordered_are_silent(spvmod_device, name):
    assert not run(spvmod_device, kernel(MEANT[name], HEAD), groups=2).findings
