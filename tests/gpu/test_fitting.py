import pytest
from support import glsl

import spvmod
from spvmod.gpu.fitting import fit

ORIGINAL = """layout(binding = 0) buffer A { uint v; } a[2]; layout(binding = 1, r32ui) uniform uimage2D picture;
    layout(push_constant) uniform Push { uint n; }; void main() { a[n].v = imageLoad(picture, ivec2(0)).x; }"""
GREEDY = """layout(binding = 0) buffer A { uint v; } a[3]; layout(binding = 1) uniform B { uint v; } b;
    layout(binding = 2) buffer C { uint v; } c; layout(push_constant) uniform Push { uint n, m; };
    void main() { a[n].v = b.v + c.v + m; }"""


def test_a_replacement_may_use_less_and_takes_the_entry_points_name():
    original, replacement = glsl(ORIGINAL), glsl("void main() {}")
    original.entry_point().set_operand("name", "blur")
    fit(replacement, original)
    assert replacement.entry_point().name == "blur"
    with pytest.raises(spvmod.UsageError, match="has no compute entry point called 'blur'"):
        fit(glsl("void main() {}", "frag"), original)


def test_every_reason_is_given_and_a_real_layout_may_allow_more():
    with pytest.raises(spvmod.UsageError) as caught:
        fit(glsl(GREEDY), glsl(ORIGINAL))
    assert str(caught.value).partition(": ")[2].split("; ") == [
        "a at 0.0 has 3 descriptors, and the original has 2",
        "b at 0.1 is a uniform_buffer, and the original has a storage_image",
        "it uses c at 0.2, and the original has nothing there",
        "its push constants are the bytes from 0 to 8, and there are those from 0 to 4",
    ]
    layout = {(0, 0): ("storage_buffer", 4), (0, 1): ("uniform_buffer_dynamic", 1), (0, 2): ("storage_buffer", 1)}
    fit(glsl(GREEDY), glsl(ORIGINAL), layout=layout, push_end=8)


def test_the_neighbouring_stages_must_still_fit():
    def fragment(location, type):
        return glsl(f"layout(location = {location}) out {type} o; void main() {{ o = {type}(1); }}", "frag")

    with pytest.raises(spvmod.UsageError, match="the original writes R32G32_SFLOAT at output location 0"):
        fit(fragment(1, "vec2"), fragment(0, "vec2"))
