"""CheckUninitialized on other compilers' code, on what only assembly can say, and on what it proves or leaves out."""

import numpy
import pytest
from instrument.kit import assembly, checked_lines, faults, kernel, manifest, optimized, storage, u32
from support import SAMPLES, is_valid

import spvmod
from spvmod.passes import CheckBounds, CheckUninitialized

READ = "uninitialized-read"


def run(device, module, *others, groups=1, **buffers):
    return device.dispatch(module, passes=[CheckUninitialized(), *others], buffers=buffers, groups=groups)


def test_a_finding_says_where_the_value_was_read_from(spvmod_device):
    body = "uint scale;\nif (i > 0) scale = 2;\nuint area = scale * scale; // source\na[i] = area; // sink"
    (finding,) = run(spvmod_device, kernel(body, storage(a="uint"), 2), a=u32(2)).findings
    assert finding.label == "an uninitialized value is stored in a buffer"
    assert finding.source_text.endswith("sink") and finding.related.source_text.endswith("source")
    assert finding.related.label == "`scale` is read here before anything has written it"


def test_each_workgroup_starts_with_unwritten_shared_memory(spvmod_device):
    body = """if (gl_WorkGroupID.x % 3 == 0 || i % 4 != 1) tile[i % 4] = 1;
        barrier();
        a[i] = tile[3 - i % 4]; // read"""
    result = run(spvmod_device, kernel(body, storage(a="uint") + "shared uint tile[4];", 4), a=u32(12000), groups=3000)
    assert faults(result) == [("read", READ, 2000)]


def test_a_read_out_of_bounds_is_left_to_check_bounds(spvmod_device):
    body = """uint own[2][2];
        own[0][0] = own[0][1] = 1; own[a[i]][0] = 1; // write
        tile[i][0] = 1; barrier();
        a[i] = own[0][a[i]] + tile[0][a[i]]; // read"""
    module = kernel(body, storage(a="uint") + "shared uint tile[2][2];", 2)
    result = run(spvmod_device, module, CheckBounds(), a=u32([2, 0x7FFFFFF0]))
    assert {kind for _, kind, _ in faults(result)} == {"array-bounds"}


PROVED = """
    uint sum, lookup[4] = uint[](1, 2, 3, i);
    if (i > 1) sum = 0; else sum = 1;
    for (uint k = 0; k < a[0]; k++) sum += twice(lookup[a[k]]);
    a[i] = sum;"""


@pytest.mark.parametrize("prepare", [lambda module: module, optimized])
def test_code_that_is_proved_defined_is_left_as_it_is(prepare):
    module = prepare(kernel(PROVED, storage(a="uint") + "uint twice(uint x) { return 2 * x; }", 4))
    before = module.to_bytes()
    assert not module.apply(CheckUninitialized())
    assert module.to_bytes() == before


def test_the_options_limit_the_reports_and_not_the_following():
    module = kernel("uint u;\nuint v = u + 1;\na[0] = v; // one\na[1] = v; // two", storage(a="uint"))
    (line,) = [n for lines in spvmod.source_files(module).values() for n, text in lines.items() if "// two" in text]
    assert checked_lines(module, CheckUninitialized(lines=[line])) == ["two"]


def test_undef_and_undefined_shuffle_components_are_sources(spvmod_device):
    body = """
        %padded = OpVectorShuffle %uint3 %id %half 0 0xFFFFFFFF 4
        %isFirst = OpIEqual %bool %i %c0
        %own = OpVectorExtractDynamic %uint %padded %i
        %pa = OpAccessChain %pWord %a %c0 %i
        OpStore %pa %own
        %unused = OpAccessChain %pWord %a %c0 %undef
        %chosen = OpSelect %uint %isFirst %undef %c1
        %pb = OpAccessChain %pWord %b %c0 %i
        OpStore %pb %chosen"""
    declarations = "%undef = OpUndef %uint\n%half = OpConstantComposite %uint3 %undef %c1 %undef"
    found = run(spvmod_device, assembly(body, declarations, size=3), a=u32(3), b=u32(3)).findings
    assert [(item.count, item.invocation.coordinates["GlobalInvocationId.x"]) for item in found] == [(1, 1), (1, 0)]
    assert "shuffle" in found[0].related.label and "OpUndef" in found[1].related.label


def test_variable_pointers_into_shared_memory_are_followed(spvmod_device):
    """Invocation 0 fills x[1], and invocation 1 fills y[1]. Then they read x[i] and y[1]."""
    declarations = """
        %Pair = OpTypeArray %uint %c2
        %pPair = OpTypePointer Workgroup %Pair
        %pShared = OpTypePointer Workgroup %uint
        %x = OpVariable %pPair Workgroup
        %y = OpVariable %pPair Workgroup
        %fill = OpTypeFunction %void %pShared
        %order = OpConstant %uint 264"""
    body = """
        %x0 = OpAccessChain %pShared %x %c0
        %y0 = OpAccessChain %pShared %y %c0
        %isFirst = OpIEqual %bool %i %c0
        %chosen = OpSelect %pShared %isFirst %x0 %y0
        %call = OpFunctionCall %void %next %chosen
        OpControlBarrier %c2 %c2 %order
        %xi = OpAccessChain %pShared %x %i
        %y1 = OpAccessChain %pShared %y %c1
        %pa = OpAccessChain %pWord %a %c0 %i
        %pb = OpAccessChain %pWord %b %c0 %i
        OpCopyMemory %pa %xi
        OpCopyMemory %pb %y1"""
    functions = """
        %next = OpFunction %void None %fill
        %p = OpFunctionParameter %pShared
        %start = OpLabel
        %q = OpPtrAccessChain %pShared %p %c1
        OpStore %q %c7
        OpReturn
        OpFunctionEnd"""
    module = assembly(body, declarations, functions, head="OpCapability VariablePointers", size=2)
    result = run(spvmod_device, module, a=u32(2), b=u32(2))
    assert [(item.kind, item.count) for item in result.findings] == [(READ, 1)]
    assert result.buffers["b"].tolist() == [7, 7]


HLSL = """
struct Hit { uint found; float2 where; uint low; };
RWStructuredBuffer<uint> a : register(u0);
groupshared Hit hits[4];
bool probe(uint x, out Hit hit) { hit.found = x % 2; if (hit.found == 0) return false; hit.where = x; return true; }
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Hit hit;
    bool is_hit = probe(a[i], hit);
    hits[i] = hit;
    GroupMemoryBarrierWithGroupSync();
    Hit other = hits[3 - i];
    a[i] = other.found != 0 ? uint(other.where.y) : 9;
    if (a[4] != 0) a[5 + i] = uint(other.where.x);
}
"""


def test_hlsl(spvmod_device):
    module = spvmod.load(HLSL, stage="compute", entry_point="main", language="hlsl", compiler="glslang")
    correct, faulty = (run(spvmod_device, module, a=u32([1, 2, 3, 4, flag, 0, 0, 0, 0])) for flag in (0, 1))
    assert not correct.findings and correct.buffers["a"][:4].tolist() == [9, 3, 9, 1]
    assert [(item.kind, item.count) for item in faulty.findings] == [(READ, 2)]


def test_a_texel_needs_only_the_channels_that_its_image_has(spvmod_device):
    body = """vec4 texel; ivec2 at; texel.x = 1; at.x = 0;
        imageStore(one, ivec2(0), texel);
        imageStore(four, ivec2(0), texel); // part
        imageStore(one, at, vec4(1)); // where"""
    declarations = "layout(binding = 0, r32f) uniform image2D one; layout(binding = 1, rgba32f) uniform image2D four;"
    images = {"one": numpy.zeros((1, 1), "float32"), "four": numpy.zeros((1, 1, 4), "float32")}
    result = spvmod_device.dispatch(kernel(body, declarations), passes=[CheckUninitialized()], images=images)
    assert faults(result) == [("part", READ, 1), ("where", READ, 1)]
    assert [item.severity for item in result.findings] == ["warning", "error"]


def test_what_cannot_be_followed_counts_as_defined_and_gets_a_note():
    extensions = ("KHR_cooperative_matrix", "KHR_memory_scope_semantics")
    declarations = "".join(f"#extension GL_{name} : require\n" for name in extensions) + "shared float stage[64];"
    body = """coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> sum, set;
        for (int k = 0; k < set.length(); k++) set[k] = 1;
        coopMatStore(set, stage, 0, 8, 0); barrier();
        a[i] = stage[i];
        coopMatStore(set, a, 0, 8, 0);
        coopMatStore(sum, a, 0, 8, 0); // never set"""
    module = kernel(body, declarations + storage(a="float"), 8, version=(1, 6))
    assert checked_lines(module, CheckUninitialized()).count("never set") == 1
    assert "`stage` counts as defined, since OpCooperativeMatrixStoreKHR is not followed" in manifest(module).notes[0]


@pytest.mark.slow
def test_every_sample_stays_valid():
    for module in map(spvmod.load, SAMPLES):
        original, size = module.copy(), len(module.to_bytes())
        buffers = [item.slot for item in module.types.variables if item.storage_class.name == "StorageBuffer"]
        module.apply(CheckUninitialized(undefined_buffers=list(filter(None, buffers))))
        assert len(module.to_bytes()) == size or is_valid(module) or not is_valid(original)
