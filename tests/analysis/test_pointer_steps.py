"""A step of `trace_pointer` compares with a number as its user means it."""

from support import glsl

import spvmod


def test_a_step_equals_its_constant_index():
    module = glsl("layout(binding = 0) buffer B { uint n; vec4 v[]; }; void main() { v[n].y = 1; v[1].y = 2; }")
    computed, fixed = (spvmod.trace_pointer(store.pointer).steps for store in module.instructions(spvmod.Op.Store))
    assert fixed == (1, 1, 1) and fixed[0] == 1 and fixed[0] != 0 and fixed[2] in (0, 1)
    assert [step.literal for step in computed] == [1, None, 1] and computed != (1, 1, 1)
    assert computed[0] != fixed[0] and len({*computed, *fixed}) == 6
