"""CheckBounds on narrow indexes, on buffers that invocations choose, and on buffers that are bound too short."""

import numpy
import pytest
import support
from instrument.kit import after, assembly, checked_lines, f32, faults, kernel, manifest, optimized, storage, u32

from spvmod import Capability, Decoration, Op, UsageError, passes

BOUNDS = passes.CheckBounds()


@pytest.fixture
def run(spvmod_device):
    def dispatched(module, *steps, spec=None, **buffers):
        return spvmod_device.dispatch(module, passes=steps, buffers=buffers, spec=spec)

    return dispatched


@pytest.mark.parametrize("signedness", [0, 1])
@pytest.mark.parametrize("width", [8, 16])
def test_a_narrow_index_is_signed_whatever_its_type(width, signedness, run):
    half = 1 << width - 1
    body = """
        %wide = OpIAdd %uint %i %below
        %index = OpSConvert %narrow %wide
        %p = OpAccessChain %pWord %a %c0 %index
        OpStore %p %c7
        %q = OpAccessChain %pWord %b %c0 %top
        OpStore %q %c7
    """
    declarations = f"""
        %narrow = OpTypeInt {width} {signedness}
        %below = OpConstant %uint {half - 1}
        %top = OpConstant %narrow {half - signedness}
    """
    module = assembly(body, declarations, head=f"OpCapability Int{width}", size=2)
    result = run(module, BOUNDS, a=u32(2 * half), b=u32(2 * half))
    found = [(item.count, item.values["index"]) for item in result.findings]
    assert found == [(1, -half), (2, -half)][: 2 - signedness]  # a signed constant may not be negative
    assert numpy.flatnonzero(result.buffers["a"]).tolist() == [half - 1]
    assert result.buffers["b"].sum() == 7 * signedness


@pytest.mark.parametrize(("declared", "count", "version"), [("3", 3, (1, 0)), ("", 20, (1, 5))])
def test_invocations_that_choose_buffers_of_different_lengths(declared, count, version, run):
    declarations = f"layout(binding = 1) buffer Bank {{ uint v[]; }} banks[{declared}];\n" + storage(b="uint")
    body = "uint which = b[i];\nbanks[nonuniformEXT(which)].v[2] = 9;  // write"
    lengths = [4 if at % 3 else 2 for at in range(count)]
    chosen = [at % count for at in (0, 16, 1, 17, 18, 2, 19, 3)]
    module = optimized(kernel(body, declarations, size=8, version=version))
    result = run(module, BOUNDS, banks=[u32(length) for length in lengths], b=u32(chosen))
    assert faults(result) == [("write", "buffer-bounds", sum(lengths[at] == 2 for at in chosen))]
    assert [9 in bank for bank in after(result, "banks")] == [at in chosen and lengths[at] == 4 for at in range(count)]


def test_non_uniform_on_the_last_chain_alone_reaches_the_length_and_the_clamped_index(run):
    declarations = """
        %Banks = OpTypeArray %Block %c2
        %pBanks = OpTypePointer StorageBuffer %Banks
        %banks = OpVariable %pBanks StorageBuffer
    """
    decorations = """
        OpName %banks "banks"
        OpDecorate %banks DescriptorSet 0
        OpDecorate %banks Binding 2
        OpDecorate %q NonUniform
    """
    head = 'OpCapability StorageBufferArrayNonUniformIndexing\nOpExtension "SPV_EXT_descriptor_indexing"'
    body = "%p = OpAccessChain %pBlock %banks %i\n%q = OpAccessChain %pWord %p %c0 %c1\nOpStore %q %c7"
    module = assembly(body, declarations, head=head, decorations=decorations, size=3)
    first = module.instructions(Op.AccessChain)[0]
    module.apply(BOUNDS)
    (length,) = module.instructions(Op.ArrayLength)
    assert all(item.has_decoration(Decoration.NonUniform) for item in (length.structure, first.indexes[0]))
    result = run(module, banks=[u32(1), u32(2)])
    assert faults(result) == [("", "buffer-bounds", 1), ("", "descriptor-index", 1)]
    assert after(result, "banks") == [[0], [0, 7]]


def test_a_constant_index_into_descriptors_stays_constant(run):
    declarations = "layout(constant_id = 0) const int N = 2;\nlayout(binding = 1) buffer Bank { uint v[]; } banks[N];"
    module = kernel("banks[1].v[0] = 9;  // second", declarations)
    chain = module.instructions(Op.AccessChain)[-1]
    module.apply(BOUNDS)
    assert chain.indexes[0].opcode == Op.SpecConstantOp
    assert after(run(module, banks=[u32(1), u32(1)]), "banks") == [[0], [9]]
    result = run(module, spec={0: 1}, banks=[u32(1)])
    assert (faults(result), after(result, "banks")) == ([("second", "descriptor-index", 1)], [[0]])


@pytest.mark.parametrize(
    ("declaration", "use", "kind"),
    [
        ("uniform sampler2D many[]", "texture(many[1], vec2(0))", "SampledImage"),
        ("uniform samplerBuffer many[]", "texelFetch(many[1], 0)", "UniformTexelBuffer"),
        ("uniform U { vec4 v; } many[]", "many[1].v", "UniformBuffer"),
    ],
)
def test_a_constant_index_that_has_to_become_dynamic_brings_its_capability(declaration, use, kind):
    module = support.glsl(
        f"""#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) {declaration}; layout(location = 0) flat in int n; layout(location = 0) out vec4 color;
        void main() {{ color = {use}; }}
        void unused() {{ {use.replace("[1]", "[n]")}; }}""",
        "frag",
    )
    assert module.types.find_variable("many").data_type.opcode == Op.TypeRuntimeArray
    module.apply(BOUNDS, validate=True)
    assert Capability[f"{kind}ArrayDynamicIndexing"] in module.capabilities
    assert f"shader{kind}ArrayDynamicIndexing" in manifest(module).features


@pytest.mark.parametrize("version", [(1, 0), (1, 5)])
def test_a_buffer_that_is_too_short_for_its_fixed_members(version, any_size, run):
    declarations = (
        storage(b="uint") + "layout(binding = 1) buffer A { uint n; uint few[4]; uint last; uint rest[]; } a;"
    )
    body = """
        b[i] = a.few[i] + a.n;  // element
        b[5] = a.last + 1;  // member
        atomicAdd(a.last, 1);  // atomic
    """
    module = kernel(body, declarations, size=5, version=version)
    module.apply(BOUNDS)
    result = run(module, a=u32([10, 1, 2]), b=u32(6))
    wanted = [("atomic", "buffer-bounds", 5), ("element", "array-bounds", 1), ("element", "buffer-bounds", 2)]
    assert faults(result) == [*wanted, ("member", "buffer-bounds", 5)]
    assert after(result, "b") == [11, 12, 10, 10, 10, 1]
    assert faults(run(module, a=u32(6), b=u32(6))) == [("element", "array-bounds", 1)]


def test_the_checks_own_view_of_a_buffer_does_not_change_what_dispatch_accepts(run):
    module = kernel("a.y = a.x;", "layout(binding = 0) buffer A { float x, y; } a;")
    assert run(module, BOUNDS, a={"x": 2.5}).buffers["a"]["y"] == 2.5
    with pytest.raises(UsageError, match="holds float32"):
        run(module, BOUNDS, a=numpy.zeros(2, "int32"))


def test_fixed_members_of_matrices_narrow_numbers_and_chosen_buffers(any_size, run):
    declarations = """
        layout(binding = 0) buffer A { layout(row_major) mat2 m; } a[2];
        layout(binding = 1) buffer B { uint16_t v[3]; } b;
    """
    body = """
        a[nonuniformEXT(i)].m[1][0] = 1;  // first row
        a[nonuniformEXT(i)].m[0][1] = 2;  // second row
        b.v[i + 1] = uint16_t(3);  // to the last byte
    """
    result = run(kernel(body, declarations, size=2), BOUNDS, a=[f32(2), f32(3)], b=numpy.zeros(3, "uint16"))
    assert faults(result) == [("second row", "buffer-bounds", 1)]
    assert (after(result, "a"), after(result, "b")) == ([[0, 1], [0, 1, 2]], [0, 3, 3])


def test_a_load_from_an_array_that_is_too_short_for_one_large_element_does_not_run(any_size, run):
    declarations = "struct Large { uint v[1 << 26]; };\n" + storage(a="Large", b="uint")
    result = run(kernel("b[0] = a[i].v[(1 << 26) - 1] + 1;  // far", declarations), BOUNDS, a=u32(1), b=u32(1))
    assert (faults(result), after(result, "b")) == ([("far", "buffer-bounds", 1)], [1])


@pytest.mark.parametrize("length", ["5", "N"])
def test_long_vectors(length):
    declarations = "#extension GL_EXT_long_vector : require\nlayout(constant_id = 0) const uint N = 0;\n"
    declarations += storage(a="float", b="vector<float, 8>")
    body = f"""
        vector<float, {length}> v = vector<float, {length}>(a[0]);  // first
        v[i] = b[i][i];  // components
        b[i + 1] = b[i];  // whole
        a[1] = (v + v)[i];  // value
    """
    module = kernel(body, declarations, version=(1, 6))
    assert checked_lines(module, BOUNDS) == [*["components"] * 3, "first", "value", "value", "whole", "whole"]
