"""What the runtime tells the checks and the report about a command: ranges, holes, specialization and the log."""

import attrs
import numpy
import pytest
from support import glsl

import spvmod
from spvmod import passes

BOUNDS = [passes.CheckBounds()]
SCALE = """layout(local_size_x = 8) in;
    layout(binding = 0) buffer Source { float v[]; } source;
    layout(binding = 1) buffer Target { float v[]; } target;
    layout(push_constant) uniform Push { float factor; };
    void main() { uint i = gl_GlobalInvocationID.x; target.v[i] = source.v[i] * factor; }"""
PICK = """#extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) buffer Bank { uint v; } banks[];
    layout(push_constant) uniform Push { uint pick; };
    void main() { banks[0].v = banks[pick].v + 1; }"""
PRINT = """#extension GL_EXT_debug_printf : require
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { uint v; };
    void main() { debugPrintfEXT("%u", atomicAdd(v, 1)); }"""


def found(result):
    return [(str(item.kind), item.count) for item in result.findings]


def test_a_finding_names_its_command_and_the_bound_range(device):
    data = device.buffer(numpy.arange(64, dtype="float32"))
    buffers = {"source": data[16:22], "target": data[32:]}
    result = device.dispatch(glsl(SCALE), passes=BOUNDS, buffers=buffers, push={"factor": 2})
    (finding,), command = result.findings, result.command
    assert (finding.command, command.name, command.sizes) == (command, "vkCmdDispatch", (1, 1, 1))
    assert command.push_constants == {"factor": 2}
    resource = finding.resource
    assert (resource.name, resource.offset, resource.size, resource.whole_size) == ("source", 64, 24, 256)
    assert data.read()[31:41].tolist() == [31, 32, 34, 36, 38, 40, 42, 0, 0, 40]
    assert device.dispatch(glsl("void main() {}")).command.number == command.number + 1


def test_a_slice_shares_the_bytes_of_its_buffer(device):
    data = device.buffer(numpy.zeros((8, 2), "float32"))
    data[2:6][1:3].write(numpy.ones((2, 2), "float32"))
    assert data.read()[:, 0].tolist() == [0, 0, 0, 1, 1, 0, 0, 0] and data[4:].read()[0, 0] == 1
    assert data[3:].address == data.address + 24
    with pytest.raises(spvmod.UsageError, match="without a step"):
        data[::2]
    with pytest.raises(spvmod.DeviceError, match=r"source starts at byte 8 .*minStorageBufferOffsetAlignment"):
        device.dispatch(glsl(SCALE), buffers={"source": data[1:], "target": data}, push={"factor": 1})


def test_a_descriptor_may_stay_unwritten(device):
    def run(pick):
        return device.dispatch(glsl(PICK), passes=BOUNDS, buffers={"banks": [5, None, 7]}, push={"pick": pick})

    assert run(2).buffers["banks"] == [8, None, 7] and found(run(2)) == []
    assert run(1).buffers["banks"][0] == 1 and found(run(1)) == [("unwritten-descriptor", 1)]


def test_a_buffer_may_be_shorter_than_its_block_where_a_check_guards_it(device):
    module = glsl("""layout(binding = 0) uniform Settings { vec4 a, b; } settings;
        layout(binding = 1) buffer Out { float v; }; void main() { v = settings.a.x + settings.b.x; }""")
    buffers = {"settings": numpy.ones(4, "float32"), "v": 0}
    result = device.dispatch(module, passes=BOUNDS, buffers=buffers)
    assert found(result) == [("buffer-bounds", 1)] and result.buffers["v"] == 1
    with pytest.raises(spvmod.UsageError, match="takes at least 32 bytes"):
        device.dispatch(module, buffers=buffers)


def test_passes_know_the_specialization_unless_a_value_is_for_a_constant_of_theirs(device):
    module, seen = glsl("layout(constant_id = 3) const uint N = 1; void main() { uint n = N; }"), []

    def look(module):
        seen.append(module.target.specialization)
        module.types.create_spec_constant(module.types.get_int(32), 0, spec_id=9)

    for spec in ({}, {"N": 2}, {"N": 2, 9: 1}):
        device.dispatch(module, passes=[look], spec=spec)
    assert seen == [{}, {3: b"\2\0\0\0"}, None]


def test_a_full_log_grows_and_the_run_still_counts_once(device):
    def small_log(module):
        module.target = attrs.evolve(module.target, log_size=module.target.log_size or 256)

    counter = device.buffer(numpy.zeros(1, "uint32"))
    result = device.dispatch(glsl(PRINT), passes=[small_log, passes.LowerPrintf()], buffers={"v": counter}, groups=4)
    assert sorted(map(int, result.prints)) == list(range(256)) and counter.read() == 256 and not result.report.gaps
    result = device.dispatch(glsl(PRINT), passes=[passes.LowerPrintf(log_size=256)], buffers={"v": counter})
    assert result.lost_lines and not result.report.verdict().passes and counter.read() == 320


@pytest.mark.parametrize("is_resident", [False, True])
def test_an_index_past_the_vertices_is_a_finding(device, is_resident):
    vertex = glsl("layout(location = 0) in vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }", "vert")
    fragment = glsl("layout(location = 0) out vec4 color; void main() { color = vec4(1); }", "frag")
    indices = numpy.array([0, 1, 2, 0, 70000, 3], "uint32")
    options = {"size": (1, 1), "vertex": vertex, "vertices": {"corner": [[-1, -1], [3, -1], [-1, 3]]}}
    options["indices"] = device.buffer(indices) if is_resident else indices
    result = device.draw(fragment, passes=BOUNDS, **options)
    assert found(result) == [("vertex-bounds", 2)] and result.color.all()
    assert (result.findings[0].values, result.command.name) == ({"vertex": 70000, "length": 3}, "vkCmdDrawIndexed")
    with pytest.raises(spvmod.UsageError, match="the index 70000 is past the 3 vertices"):
        device.draw(fragment, **options)
