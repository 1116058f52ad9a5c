"""CheckBounds on the last byte of a bound range, with the sizes that the host gives and without them."""

import numpy
import pytest
from instrument.kit import after, assembly, faults, kernel, manifest, run, storage, u32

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
