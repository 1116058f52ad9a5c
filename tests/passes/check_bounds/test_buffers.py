"""CheckBounds on the last byte of a bound range, with the sizes that the host gives and without them."""

import numpy
import pytest
from instrument.kit import after, assembly, f32, faults, kernel, manifest, optimized, run, storage, u32

from spvmod import Op, Target, passes

BOUNDS = passes.CheckBounds()
pytestmark = pytest.mark.usefixtures("any_size")


@pytest.fixture(params=["host", "shader"])
def checked(request):
    """Runs a kernel with the sizes from the host, or instrumented beforehand so that the shader has to ask."""

    def dispatched(module, **inputs):
        if request.param == "shader":
            module.apply(BOUNDS, validate=True)
        return run(module, *[BOUNDS] * (request.param == "host"), **inputs)

    return dispatched


def test_a_16_bit_write_just_past_a_range_of_four_bytes(checked):
    declarations = "layout(binding = 1) buffer A { uint16_t v[3]; } a;\n" + storage(b="uint16_t")
    body = "a.v[i] = uint16_t(7);  // member\nb[i] = uint16_t(7);  // element"
    result = checked(kernel(body, declarations, size=3), a=numpy.zeros(2, "uint16"), b=numpy.zeros(2, "uint16"))
    assert faults(result) == [("element", "buffer-bounds", 1), ("member", "buffer-bounds", 1)]
    assert result.findings[0].values == {"bytes needed": 6, "bytes bound": 4}


def test_a_first_member_needs_all_its_bytes(checked):
    result = checked(kernel("x = 1;  // x", "layout(binding = 0) buffer A { uint x; };"), A=bytes(2))
    assert faults(result) == [("x", "buffer-bounds", 1)]


def test_a_whole_array_whose_length_is_a_specialization_constant(checked):
    declarations = """
        layout(constant_id = 0) const uint N = 2;
        layout(binding = 1) buffer A { uint few[N]; } a;
        uint first(uint values[N]) { return values[0]; }
    """
    module = kernel("b[0] = first(a.few) + 1;  // whole", declarations + storage(b="uint"))
    result = checked(module, spec={0: 4}, a=u32([5, 5, 5]), b=u32(1))
    assert (faults(result), after(result, "b")) == ([("whole", "buffer-bounds", 1)], [1])


def test_pointer_arithmetic_may_step_back_from_the_end_but_not_out_of_the_buffer(checked):
    body = """
        %end = OpAccessChain %pWord %a %c0 %c3
        %last = OpSelect %pWord %true %end %end
        %back = OpSNegate %uint %i
        %p = OpPtrAccessChain %pWord %last %back
        OpStore %p %i
    """
    head, decorations = "OpCapability VariablePointers", "OpDecorate %pWord ArrayStride 4"
    result = checked(assembly(body, "%true = OpConstantTrue %bool", "", head, decorations, size=5), a=u32(3))
    assert (faults(result), after(result, "a")) == ([("", "buffer-bounds", 2)], [3, 2, 1])


def test_the_last_element_may_be_bound_only_as_far_as_it_is_accessed():
    declarations = "struct S { uint head; uint tail[3]; };\n" + storage(a="S", b="vec3")
    body = """
        a[1].head = 1;
        a[1].tail[i] = 2 + i;  // tail
        b[1] = vec3(1);
    """
    result = run(kernel(body, declarations, size=3), BOUNDS, a=u32(7), b=f32(7))
    assert faults(result) == [("tail", "buffer-bounds", 1)]
    assert (after(result, "a")[4:], after(result, "b")[4:]) == ([1, 2, 3], [1, 1, 1])


UNIFORM = "layout(binding = 1) uniform U { vec4 first; float gain; vec4 rest[2]; } u;\n" + storage(a="float")


def test_uniform_buffers_are_checked_where_the_host_gives_sizes():
    body = "a[0] = u.first.w;\na[1] = u.gain + 1;  // member\na[2] = u.rest[i].x + 1;  // element"
    result = run(kernel(body, UNIFORM), BOUNDS, a=f32(3), u=f32([1, 2, 3, 4]))
    assert faults(result) == [("element", "buffer-bounds", 1), ("member", "buffer-bounds", 1)]
    assert after(result, "a") == [4, 1, 1]
    (note,) = kernel(body, UNIFORM).apply(BOUNDS, validate=True)
    assert "uniform buffers are not checked" in str(note)


@pytest.mark.parametrize("gives_sizes", [False, True])
def test_no_length_is_asked_of_a_descriptor_heap(gives_sizes):
    module = kernel("a[i] = b.n;", storage(a="uint") + "layout(binding = 1) buffer B { uint n; } b;")
    module.target = Target(uses_descriptor_heaps=True, gives_sizes=gives_sizes)
    module.apply(BOUNDS, validate=True)
    assert not module.instructions(Op.ArrayLength)
    assert [gap.weight for gap in manifest(module).members[0].gaps] == ["incomplete"] * (not gives_sizes)


def test_a_finding_names_the_buffer_that_was_chosen():
    module = kernel("banks[i + 1].v[3] = 1;", "layout(binding = 2) buffer Bank { uint v[]; } banks[2];")
    (finding,) = run(module, BOUNDS, banks=[u32(4), u32(2)]).findings
    assert finding.descriptor == (0, 2, 1)


def test_the_parts_of_one_element_make_one_finding_for_each_line(checked):
    body = "b[0] = a[i].x + a[i].y + a[i].v[i & 1];  // parts\nb[1] = a[i].x;  // again"
    module = kernel(body, "struct S { uint x, y, v[2]; };\n" + storage(a="S", b="uint"), size=3)
    result = checked(optimized(module, "--ssa-rewrite"), a=u32(4), b=u32(2))
    assert faults(result) == [("again", "buffer-bounds", 2), ("parts", "buffer-bounds", 2)]
    assert {item.values["length"] for item in result.findings} == {1}
