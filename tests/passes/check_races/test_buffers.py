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


def test_a_write_needs_a_fence_and_a_barrier(spvmod_device):
    body = f"""a[i] = i; // write
        if (faulty) barrier();
        else {{ {BUFFER_BARRIER} }}
        b[i] = a[i ^ 7]; // read"""
    assert judged(spvmod_device, kernel(body), groups=2) == {"read and write"}


def test_a_fence_publishes_only_the_writes_before_it(spvmod_device):
    body = """a[i] = i; // early
        memoryBarrierBuffer();
        b[i] = i; // late
        barrier();
        a[64 + i] = a[i ^ 7] + b[faulty ? i ^ 7 : i]; // read"""
    assert judged(spvmod_device, kernel(body), groups=2) == {"late and read"}


def test_a_write_after_a_read_with_a_barrier_that_names_no_buffers_is_a_warning(spvmod_device):
    body = """uint other = a[i ^ 15]; // early
        for (uint turn = 0; turn < 16; turn++) barrier();
        if (faulty) other += a[i ^ 7]; // late
        a[i] = other; // write"""
    waiting, racing = (run(spvmod_device, kernel(body), faulty) for faulty in (False, True))
    assert (races(waiting), races(waiting, "warning")) == (set(), {"early and write"})
    assert "the barrier between them does not name this memory" in waiting.findings[0].label
    assert races(racing) == {"late and write"}


def test_an_unwritten_component_does_not_hide_that_the_others_differ(spvmod_device):
    body = "uvec4 point; point.xyz = uvec3(faulty ? i : 1); points[0] = point; // write"
    module = kernel(body, "layout(binding = 1) buffer Points { uvec4 points[]; };")
    result = spvmod_device.dispatch(module, passes=[CheckRaces()], buffers={(0, 1): u32(4)}, push={"faulty": True})
    assert races(result) == {"write"}


def test_accesses_that_share_a_probe_keep_their_own_lines_and_counts(spvmod_device):
    body = """for (uint turn = 0; turn < 3; turn++) {
            uint sum = 0;
            if (l == 1) sum += b[turn]; // one
            if (l == 2 && turn == 0) sum += b[3]; // two
            else if (l == 3) sum += b[4 + turn];
            sum += b[16 + l];
            if (g == 0 && l == 0 && turn == 0) b[0] = b[1] = b[2] = b[3] = sum; // write
        }"""
    module = kernel(body, size=4)
    assert races(run(spvmod_device, module)) == {"one and write", "two and write"}
    assert sum(item.count for item in run(spvmod_device, module).findings) == 4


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
