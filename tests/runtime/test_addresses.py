"""Arrays and dictionaries given for pointers."""

import numpy
import pytest
from support import glsl, sample

import spvmod
from spvmod import runtime

HEAD = """
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint v[]; };
"""


def words(*values):
    return numpy.array(values, "uint32")


def test_get_buffer_device_address_gives_the_real_address():
    result = runtime.dispatch(sample("kernels/device-address"), push={"words": numpy.zeros((4, 5), "uint32")})
    assert result.buffers["words"].tolist() == numpy.arange(20).reshape(4, 5).tolist()


def test_pointers_in_nested_push_constants_and_integers_used_as_addresses():
    module = glsl(f"""{HEAD}
        struct Pair {{ Words both[2]; uint add; }};
        layout(push_constant) uniform Push {{ Pair pair; uint64_t raw; Words none; uint plain; }};
        void main() {{ pair.both[1].v[0] = pair.both[0].v[1] + pair.add + Words(raw).v[0] + uint(uint64_t(none)); }}""")
    push = {"pair": {"both": [words(1, 2), [0]], "add": 30}, "raw": words(400), "none": None, "plain": 1}
    after = runtime.dispatch(module, push=push).buffers
    assert list(after) == ["pair", "raw"]
    assert after["pair"]["both"][1].tolist() == [432]


def test_pointers_to_one_object_share_its_buffer():
    module = glsl(f"""{HEAD}
        layout(binding = 0) buffer Data {{ uint v[]; }} data;
        layout(push_constant) uniform Push {{ Words a; Words b; }};
        void main() {{ data.v[0] = 1; a.v[1] = 2; b.v[2] = 3; }}""")
    shared = words(0, 0, 0)
    after = runtime.dispatch(module, buffers={"data": shared}, push={"a": shared, "b": shared}).buffers
    assert [after[key].tolist() for key in ("data", "a", "b")] == [[1, 2, 3]] * 3


def test_a_ring_of_nodes_reached_from_a_buffer():
    module = glsl(f"""{HEAD}
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, std430) buffer Node {{ Node next; uint value; }};
        layout(binding = 0) buffer Root {{ Node head; uint steps; uint sum; }} root;
        void main() {{
            Node node = root.head;
            for (uint k = 0; k < root.steps; k++) {{ root.sum += node.value++; node = node.next; }}
        }}""")
    nodes = [{"value": k} for k in range(1200)]
    for node, following in zip(nodes, nodes[1:] + nodes[:1], strict=True):
        node["next"] = following
    after = runtime.dispatch(module, buffers={"root": {"head": nodes[0], "steps": 1201}}).buffers["root"]
    assert after["sum"] == sum(range(1200)) + 1
    node = after["head"]
    assert (node["value"], node["next"]["value"]) == (2, 2)
    for _ in nodes:
        node = node["next"]
    assert node is after["head"]


def test_slang_pointers_to_scalars_and_to_pointers():
    slots = [numpy.zeros(1, "float32") for _ in range(3)]
    push = {"src": numpy.array([5, 6, 7], "float32"), "slots": slots, "count": 3}
    after = runtime.dispatch(sample("cases/slang-pointer-to-scalar"), push=push).buffers
    assert [slot.tolist() for slot in after["slots"]] == [[5], [6], [7]]


def test_a_slang_list_that_ends_in_null():
    head = {"value": 12, "next": {"value": 30, "next": None}}
    result = runtime.dispatch(sample("slang/linked_list"), push={"head": head}, buffers={"dst": words(0, 0, 0)})
    assert result.buffers["dst"][2] == 42


@pytest.mark.parametrize("version", [(1, 0), (1, 3), (1, 6)])
def test_lavapipe_does_not_read_through_a_null_pointer_that_the_shader_checks(version, monkeypatch):
    monkeypatch.setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")  # it judges the module that is run
    source = f"""{HEAD}
        layout(binding = 0) buffer Data {{ uint v; }} data;
        layout(push_constant) uniform Push {{ Words maybe; }};
        void main() {{ uint x = 7; if (uint64_t(maybe) != 0) x = maybe.v[0]; data.v = x; }}"""
    result = runtime.dispatch(
        glsl(source, version=version), buffers={"data": 0}, push={"maybe": None}, device="lavapipe"
    )
    assert (result.buffers["data"], result.messages) == (7, "")


def test_checked_accesses_through_a_null_pointer_are_findings():
    module = glsl(f"""{HEAD}
        layout(push_constant) uniform Push {{ Words none; Words some; }};
        void main() {{ some.v[0] = none.v[0]; none.v[1] = 1; some.v[1] = atomicAdd(none.v[2], 1); }}""")
    result = runtime.dispatch(module, passes=[spvmod.passes.CheckBounds()], push={"none": None, "some": words(5, 5)})
    assert [str(finding.kind) for finding in result.findings] == ["device-address"] * 3
    assert result.buffers["some"].tolist() == [0, 0]


def test_wrong_values_for_pointers():
    module = sample("kernels/device-address")
    with pytest.raises(spvmod.UsageError, match="words holds uint32, not float64"):
        runtime.dispatch(module, push={"words": numpy.zeros(20)})
    with pytest.raises(spvmod.UsageError, match="-1 is not an address"):
        runtime.dispatch(module, push={"words": -1})


def test_a_name_for_both_a_buffer_and_a_pointer_is_refused():
    module = glsl(f"""{HEAD}
        layout(binding = 0) buffer Data {{ uint v[]; }} data;
        layout(push_constant) uniform Push {{ Words data; }} push;
        void main() {{ data.v[0] = push.data.v[0]; }}""")
    with pytest.raises(spvmod.UsageError, match=r"give the buffer by \(set, binding\)"):
        runtime.dispatch(module, buffers={"data": words(0)}, push={"data": words(1)})
    assert runtime.dispatch(module, buffers={(0, 0): words(0)}, push={"data": words(1)}).buffers[0, 0] == [1]


def test_a_pointer_comes_back_as_what_the_shader_left_in_it(device):
    module = glsl("""
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Cell { uint v; };
        layout(binding = 0) buffer Data { Cell a, b, c; } data;
        void main() { Cell a = data.a; data.a = data.b; data.b = a; data.c = data.c; }""")
    data = device.dispatch(module, buffers={"data": {"a": {"v": 1}, "b": {"v": 2}, "c": None}}).buffers["data"]
    assert data == {"a": {"v": 2}, "b": {"v": 1}, "c": 0}
