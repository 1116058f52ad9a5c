"""CheckRaces on shared memory: what orders two accesses, and which bytes they touch."""

import pytest
from instrument.kit import after, assembly, faults, optimized, tag, u32
from passes.check_races.kit import CHECK, judged, kernel, races, run
from support import glsl

import spvmod
from spvmod import runtime
from spvmod.passes import CheckRaces, Sanitize

SHARED_ONLY = CheckRaces(buffer_races=False)


def test_a_finding_names_both_accesses_with_their_invocations(spvmod_device):
    body = """uvec3 at = gl_GlobalInvocationID;
        if (at == uvec3(7, 4, 2)) word = 1; // write
        if (at == uvec3(6, 5, 3)) b[0] = word; // read"""
    module = kernel(body, "shared uint word;", "3, local_size_y = 2, local_size_z = 2")
    (finding,) = run(spvmod_device, module, groups=(3, 3, 2)).findings
    assert (finding.kind, finding.severity, finding.count) == ("shared-race", "error", 1)
    places = {tag(item): tuple(item.invocation.coordinates.values()) for item in (finding, finding.related)}
    assert places == {"write": (7, 4, 2), "read": (6, 5, 3)}
    assert finding.label == f"this {DESCRIPTIONS[tag(finding)]} races with another invocation's access"
    assert finding.related.label == f"the other access is this {DESCRIPTIONS[tag(finding.related)]}"


DESCRIPTIONS = {"write": "write to `word`", "read": "read of `word`"}
HELPERS = """shared uint sums[16], halves[2][16];
    void wait() { barrier(); }
    uint total(uint value, bool is_faulty) {
        uint l = gl_LocalInvocationIndex;
        sums[l] = value; // refill
        wait();
        for (uint distance = 8; distance > 0; distance /= 2) {
            if (l < distance) sums[l] += sums[l + distance];
            wait();
        }
        value = sums[0]; // result
        if (!is_faulty) wait();
        return value;
    }"""
SCAN = """uint side = 0;
    halves[0][l] = total(total(a[i], faulty), faulty);
    for (uint distance = 1; distance < 16; distance *= 2) {
        barrier();
        uint sum = halves[side][l] + (l < distance ? 0 : halves[side][l - distance]); // gather
        if (!faulty) side = 1 - side;
        halves[side][l] = sum; // scatter
    }
    b[i] = halves[side][l];"""


@pytest.mark.parametrize("prepare", [lambda module: module, optimized], ids=["plain", "optimized"])
def test_barriers_in_loops_and_callees(spvmod_device, prepare):
    module, check = prepare(kernel(SCAN, HELPERS)), SHARED_ONLY
    assert judged(spvmod_device, module, check=check) == {"refill and result", "gather and scatter"}
    assert after(run(spvmod_device, module, check=check), (0, 1))[:16] == [136 * 16 * n for n in range(1, 17)]


def test_neighbouring_bytes_components_and_members_do_not_race(spvmod_device):
    declarations = """struct Cell { uint16_t low; uint64_t wide; };
        shared uint8_t bytes[16]; shared Cell cells[8]; shared mat4 matrix; shared uvec4 quads[16];"""
    body = """bytes[faulty && l == 5 ? 6 : l] = uint8_t(l); // byte
        if (l % 2 == 0) cells[l / 2].low = uint16_t(l); // member
        else if (faulty) cells[l / 2] = Cell(uint16_t(l), l); // struct
        else cells[l / 2].wide = l;
        matrix[l / 4][l % 4] = l + 1; // element
        if (faulty && l == 0) matrix[3] = vec4(0); // column
        quads[l].w = l; // component
        uvec3 part = quads[l ^ 1].xyz;
        if (faulty) part.xy = quads[l ^ 1].wx; // swizzle
        if (l == 99) b[0] = part.x + part.y + part.z;"""
    assert judged(spvmod_device, kernel(body, declarations), check=SHARED_ONLY) == {
        "byte",
        "member and struct",
        "column and element",
        "component and swizzle",
    }


def test_the_side_of_a_select_that_is_not_taken_is_not_read(spvmod_device):
    body = """if (l == 0) total = uvec2(7); // write
        uvec2 first = l == 0 || faulty ? total : uvec2(0); // first
        uvec2 second = l != 0 ? uvec2(0) : total; // second"""
    assert judged(spvmod_device, kernel(body, "shared uvec2 total;", version=(1, 0))) == {"first and write"}


def test_blocks_overlap_byte_by_byte(spvmod_device):
    declarations = """#extension GL_EXT_shared_memory_block : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        shared Words { uint words[16]; }; shared Halves { uint16_t halves[32]; };"""
    body = """if (l < 8) words[l] = l; // word
        else halves[faulty ? l + 7 : l + 8] = uint16_t(l); // half"""
    assert judged(spvmod_device, kernel(body, declarations)) == {"half and word"}


@pytest.mark.parametrize("size", [4, 8, 16])
def test_a_subgroup_barrier_orders_only_its_subgroup(size):
    body = """l = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
        if (gl_SubgroupID == 0) subgroupBarrier();
        tile[l] = l; // write
        subgroupBarrier();
        uint other = tile[l ^ a[0]]; // read
        barrier();
        tile[l] = other;"""
    module = kernel(body, "shared uint tile[32];", 32)
    with runtime.Device(subgroup_size=size) as device:
        inside, outside = (
            device.dispatch(module, passes=[CHECK], buffers={"a": u32([distance])}) for distance in (size - 1, size)
        )
    assert not inside.findings and races(outside) == {"read and write"}


def test_atomics_race_only_with_plain_accesses(spvmod_device):
    body = """if (l == 0) count = 0; // clear
        if (!faulty) barrier();
        atomicAdd(count, 1); // add
        atomicMax(highest, l); // max
        if (!faulty) barrier();
        if (l == 15) b[0] = highest; // read"""
    module = kernel(body, "shared uint count, highest;")
    assert judged(spvmod_device, module) == {"add and clear", "max and read"}


def test_two_writes_of_one_value_are_a_warning(spvmod_device):
    module = kernel("found = uvec2(7, faulty ? l : 1); // write", "shared uvec2 found;")
    same, different = (run(spvmod_device, module, faulty) for faulty in (False, True))
    assert (races(same), races(same, "warning")) == (set(), {"write"})
    assert (races(different), races(different, "warning")) == ({"write"}, set())


def test_large_values_are_compared_too(spvmod_device):
    body = "uint own[80]; for (uint k = 0; k < 80; k++) own[k] = faulty ? l : k;\ntable = own; // write"
    same, different = (run(spvmod_device, kernel(body, "shared uint table[80];"), faulty) for faulty in (False, True))
    assert (races(same), races(same, "warning"), races(different)) == (set(), {"write"}, {"write"})


def test_a_barrier_that_names_no_memory_leaves_a_warning(spvmod_device):
    body = """tile[l] = l; // write
        controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
        b[l] = tile[15 - l]; // read"""
    module = kernel(body, "#extension GL_KHR_memory_scope_semantics : require\nshared uint tile[16];")
    result = run(spvmod_device, module)
    assert (races(result), races(result, "warning")) == (set(), {"read and write"})
    module.generator = 8 << 16 | 2  # the glslang that wrote every barrier() so
    assert not run(spvmod_device, module).findings


def test_what_a_lock_may_order_is_a_warning_until_the_next_barrier(spvmod_device):
    body = """if (l == 0) lock = sum = 0;
        barrier();
        for (bool is_done = false; !is_done;) if (atomicCompSwap(lock, 0, 1) == 0) {
            sum += l; // locked
            memoryBarrierShared();
            atomicExchange(lock, 0);
            is_done = true;
        }
        barrier();
        sum = l; // after"""
    result = run(spvmod_device, kernel(body, "shared uint lock, sum;"))
    assert (races(result), races(result, "warning")) == ({"after"}, {"locked"})
    assert "unless an atomic flag orders them" in result.findings[0].label


def test_lockstep_is_a_warning_only_within_a_subgroup(spvmod_device):
    body = """tile[l] = l; // write
        subgroupMemoryBarrierShared();
        if (l == 31) b[0] = tile[faulty ? 0 : 30]; // read"""
    near, far = (run(spvmod_device, kernel(body, "shared uint tile[32];", 32), faulty) for faulty in (False, True))
    assert (races(near), races(near, "warning")) == (set(), {"read and write"})
    assert (races(far), races(far, "warning")) == ({"read and write"}, set())


def test_an_array_that_is_specialized_to_take_all_shared_memory(spvmod_device):
    declarations = "layout(constant_id = 0) const uint LENGTH = 16; shared uint first[LENGTH], second[LENGTH];"
    body = """for (uint at = l; at < LENGTH; at += 16) first[at] = second[at] = l; // fill
        if (faulty && l == 0) second[LENGTH - 1] = 0; // last"""
    assert judged(spvmod_device, kernel(body, declarations), check=CheckRaces(), spec={0: 4096}, groups=3) == {
        "fill and last"
    }


def test_each_workgroup_and_each_dispatch_starts_afresh(spvmod_device):
    body = "if (l == g % 16 || faulty && g == 2999) word = i; // write"
    assert judged(spvmod_device, kernel(body, "shared uint word;"), groups=3000, repeat=2) == {"write"}


def test_a_pointer_is_followed_through_a_select_and_a_call(spvmod_device):
    head = "OpCapability VariablePointers"
    declarations = """%Tile = OpTypeArray %uint %c4
        %pTile = OpTypePointer Workgroup %Tile
        %pShared = OpTypePointer Workgroup %uint
        %left = OpVariable %pTile Workgroup
        %right = OpVariable %pTile Workgroup
        %setter = OpTypeFunction %void %pShared %uint"""
    body = """%at = OpAccessChain %pWord %a %c0 %i
        %choice = OpLoad %uint %at
        %is_left = OpULessThan %bool %choice %c4
        %index = OpUMod %uint %choice %c4
        %in_left = OpAccessChain %pShared %left %index
        %in_right = OpAccessChain %pShared %right %index
        %chosen = OpSelect %pShared %is_left %in_left %in_right
        %nothing = OpFunctionCall %void %set %chosen %i"""
    function = """%set = OpFunction %void None %setter
        %place = OpFunctionParameter %pShared
        %value = OpFunctionParameter %uint
        %start = OpLabel
        OpStore %place %value
        OpReturn
        OpFunctionEnd"""
    module = assembly(body, declarations, function, head, size=3)
    apart, together = (
        spvmod_device.dispatch(module, passes=[CHECK], buffers={"a": u32(choices)})
        for choices in ([1, 5, 6], [1, 5, 9])
    )
    assert not apart.findings
    assert [(item.kind, item.count) for item in together.findings] == [("shared-race", 1)]


HLSL = """RWStructuredBuffer<uint> b : register(u1);
groupshared uint first[16], second[16];
[numthreads(16, 1, 1)]
void main(uint l : SV_GroupIndex) {
    first[l] = l;
    GroupMemoryBarrierWithGroupSync();
    second[l] = first[15 - l];
    DeviceMemoryBarrierWithGroupSync();
    b[l] = second[15 - l];
}
"""


def test_a_barrier_that_names_only_buffers_leaves_shared_memory_unordered(spvmod_device):
    module = spvmod.load(HLSL, stage="compute", entry_point="main", language="hlsl", compiler="glslang")
    assert {(item.line, item.related.line) for item in run(spvmod_device, module).findings} == {(9, 7)}


def test_the_barriers_that_other_checks_add_hide_no_race(spvmod_device):
    body = """tile[l] = a[l] / (l + 1); // write
        if (!faulty) barrier();
        b[l] = tile[15 - l]; // read"""
    result = run(spvmod_device, module := kernel(body, "shared uint tile[16];"), True, Sanitize())
    found = [item for item in result.findings if item.kind == "shared-race"]
    assert all({tag(item), tag(item.related)} == {"read", "write"} for item in found)
    assert sum(item.count for item in found) == 16
    correct = run(spvmod_device, module, False, Sanitize())
    assert not correct.findings and after(correct, (0, 1))[:16] == [1] * 16


def test_a_payload_counts_as_shared_memory(spvmod_device):
    head = "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 2) in; taskPayloadSharedEXT uint count;\n"
    task = "void main() {\ncount = gl_LocalInvocationIndex; // write\nEmitMeshTasksEXT(1, 1, 1); }"
    mesh = "layout(points, max_vertices = 1, max_primitives = 1) out; void main() { SetMeshOutputsEXT(count, 0); }"
    stages = {"task": glsl(head + task, "task"), "mesh": glsl(head + mesh, "mesh")}
    result = spvmod_device.draw(glsl("void main() {}", "frag"), size=(1, 1), passes=[CHECK], groups=5, **stages)
    assert faults(result) == [("write", "shared-race", 5)]
