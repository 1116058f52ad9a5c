"""CheckRaces on buffers, whose shadows the host lays out."""

from instrument.kit import faults, tag, u32
from passes.check_races.kit import BUFFER_BARRIER, judged, kernel, races, run

from spvmod.passes import CheckRaces


def test_no_barrier_orders_two_workgroups(spvmod_device):
    body = f"""uvec3 at = gl_GlobalInvocationID;
        if (at == uvec3(5, 1, 0)) b[3] = 1; // write
        {BUFFER_BARRIER}
        if (at == uvec3(8, 2, 1)) a[0] = b[3]; // read"""
    (finding,) = run(spvmod_device, kernel(body, size=3), groups=(3, 3, 2)).findings
    assert (finding.kind, finding.severity) == ("buffer-race", "error")
    places = {tag(item): tuple(item.invocation.coordinates.values()) for item in (finding, finding.related)}
    assert places == {"write": (5, 1, 0), "read": (8, 2, 1)}


def test_a_write_needs_a_fence_and_a_barrier_and_a_read_only_the_barrier(spvmod_device):
    body = f"""uint other = a[i ^ 15];
        barrier();
        a[i] = other; // write
        if (faulty) barrier();
        else {{ {BUFFER_BARRIER} }}
        b[i] = a[i ^ 7]; // read"""
    assert judged(spvmod_device, kernel(body), groups=2) == {"read and write"}


def test_views_of_one_binding_meet_byte_by_byte(spvmod_device):
    views = """layout(binding = 0) buffer Bytes { uint8_t bytes[]; };
        layout(binding = 0, row_major) buffer Matrices { mat4 matrices[]; };
        struct Particle { vec3 position; float density; };
        layout(binding = 1) buffer Particles { Particle particles[]; };"""
    body = """if (l == 0) matrices[0][1] = vec4(1); // column
        else bytes[l == 9 && faulty ? 23 : 7 + l] = uint8_t(l); // byte
        particles[l].density = length(particles[l ^ 1].position);"""
    module = kernel(body, views, 13)
    buffers = {(0, 0): bytes(64), (0, 1): bytes(16 * 14)}
    correct, faulty = (
        spvmod_device.dispatch(module, passes=[CheckRaces()], buffers=buffers, push={"faulty": flag})
        for flag in (False, True)
    )
    assert not correct.findings and races(faulty) == {"byte and column"}


def test_a_buffer_that_is_bound_twice_races_with_itself_in_each_dispatch_anew(spvmod_device):
    module = kernel("uint next = a[i + 1]; // read\nb[i] = next; // write")
    first, second = (spvmod_device.buffer(u32(17)) for _ in range(2))

    def step(a, b):
        return spvmod_device.dispatch(module, passes=[CheckRaces()], buffers={"a": a, "b": b}, repeat=2)

    assert not step(first, second).findings and not step(second, first).findings
    assert races(aliased := step(first, first)) == {"read and write"}
    assert sum(item.count for item in aliased.findings) == 15
    assert not step(first, second).findings


def test_the_buffers_of_an_array_are_apart(spvmod_device):
    declarations = "layout(binding = 2) buffer Part { uint word; } parts[3];"
    module = kernel("parts[faulty ? g / 2 : g].word = g; // write", declarations, 1)
    correct, faulty = (
        spvmod_device.dispatch(
            module, passes=[CheckRaces()], buffers={"parts": [u32(1), u32(1), u32(1)]}, push={"faulty": flag}, groups=3
        )
        for flag in (False, True)
    )
    assert not correct.findings and faults(faulty) == [("write", "buffer-race", 1)]


def test_a_hand_off_to_the_last_workgroup_is_a_warning(spvmod_device):
    body = """b[1 + g] = g; // partial
        memoryBarrierBuffer();
        if (atomicAdd(b[0], 1) == 2) a[0] = b[1] + b[2] + b[3]; // total"""
    result = run(spvmod_device, kernel(body, size=1), groups=3)
    assert (races(result), races(result, "warning")) == (set(), {"partial and total"})
    assert result.buffers[0, 0][0] == 3


def test_a_counter_in_shared_memory_cannot_order_two_workgroups(spvmod_device):
    body = """if (l == 0) count = 0;
        memoryBarrier(); barrier();
        uint slot = atomicAdd(count, 1);
        memoryBarrier();
        b[faulty ? slot : slot + 16 * g] = i; // write"""
    assert judged(spvmod_device, kernel(body, "shared uint count;"), groups=8) == {"write"}


def test_a_kernel_can_race_in_shared_memory_and_in_a_buffer_at_once(spvmod_device):
    body = """if (l == 2 || l == 3) word = l; // shared
        if (l == 4 || l == 5) b[0] = l; // buffer"""
    findings = run(spvmod_device, kernel(body, "shared uint word;")).findings
    pairs = {
        tag(item): {x.invocation.coordinates["GlobalInvocationId.x"] for x in (item, item.related)} for item in findings
    }
    assert pairs == {"shared": {2, 3}, "buffer": {4, 5}}


def test_volatile_memory_gets_a_warning(spvmod_device):
    module = kernel("flag = l; // write", "layout(binding = 1) volatile buffer Flag { uint flag; };")
    result = spvmod_device.dispatch(module, passes=[CheckRaces()], buffers={(0, 1): u32(1)})
    assert (races(result), races(result, "warning")) == (set(), {"write"})
