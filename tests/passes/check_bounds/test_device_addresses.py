"""CheckBounds on accesses through device pointers."""

import struct

import numpy
import pytest
import support
from instrument.kit import after, faults, kernel, manifest, run, u32

import spvmod
from spvmod import Capability, passes

BOUNDS = passes.CheckBounds()
WORDS = "layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };\n"
ONE = WORDS + "layout(push_constant) uniform P { Words p; };"


def test_each_of_many_buffers_ends_where_it_ends():
    count = 9
    declarations = WORDS + f"layout(push_constant) uniform P {{ Words all[{count}]; }};"
    module = kernel(f"for (uint k = 0; k < {count}; k++) all[k].v[i] = i + 1;  // x", declarations, size=count + 1)
    result = run(module, BOUNDS, push={"all": [u32(length + 1) for length in range(count)]})
    assert faults(result) == [("x", "device-address", sum(range(count + 1)))]
    assert after(result, "all") == [list(range(1, length + 2)) for length in range(count)]


def test_the_edges_of_a_buffer():
    declarations = ONE + "\nlayout(buffer_reference, buffer_reference_align = 4) buffer Pair { uvec2 both; };"
    body = """
        uint64_t start = uint64_t(p);
        p.v[0] = Words(start - 4).v[0] + 1;  // before
        p.v[1] = Pair(start + 8).both.y + 1;  // last
        Pair(start + 12).both = uvec2(9);  // across the end
        Words(start - start).v[0] = 9;  // null
        Pair(start - start - 4).both = uvec2(9);  // wraps
        Words(start + 0x100000000ul).v[0] = 9;  // high word
        p.v[2] = atomicAdd(p.v[4], 1) + 5;  // atomic
    """
    result = run(kernel(body, declarations), BOUNDS, push={"p": u32([0, 0, 0, 7])})
    tags = ["across the end", "atomic", "before", "high word", "null", "wraps"]
    assert faults(result) == [(tag, "device-address", 1) for tag in tags]
    assert after(result, "p") == [1, 8, 5, 7]
    assert {"address": 0, "bytes": 4} in [item.values for item in result.findings]


def test_a_pointer_past_the_end_is_no_fault_until_it_is_used():
    declarations = """
        layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint v; };
        layout(push_constant) uniform P { Word p; };
    """
    body = "for (Word q = p; uint64_t(q) != uint64_t(p + 3); q = q + 1) q.v = 4;"
    result = run(kernel(body, declarations), BOUNDS, push={"p": u32(3)})
    assert (result.findings, after(result, "p")) == ([], [4, 4, 4])


def test_a_list_whose_last_link_dangles_ends_there():
    declarations = """
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
        layout(push_constant) uniform P { Node head; };
        layout(binding = 0) buffer A { uint a[]; };
    """
    body = """
        Node node = head;
        while (uint64_t(node) != 0) {
            a[0] += node.value;  // value
            node = node.next;  // next
        }
    """
    head = {"value": 1, "next": {"value": 20, "next": {"value": 300, "next": 0x1230}}}
    result = run(kernel(body, declarations), BOUNDS, push={"head": head}, a=u32(1))
    assert faults(result) == [("next", "device-address", 1), ("value", "device-address", 1)]
    assert after(result, "a") == [321]


def test_a_fixed_array_behind_a_pointer():
    declarations = """
        layout(buffer_reference) buffer Record { uint few[2]; uint rest; };
        layout(push_constant) uniform P { Record p; };
    """
    result = run(kernel("p.few[i] = 5;  // x", declarations, size=3), BOUNDS, push={"p": u32(3)})
    assert (faults(result), after(result, "p")) == ([("x", "array-bounds", 1)], [5, 5, 0])


def test_a_pointer_as_a_parameter_and_without_64_bit_integers():
    module = kernel("put(p, i);", ONE + "\nvoid put(Words to, uint k) {\nto.v[k] = 3;  // callee\n}", size=4)
    module.apply(BOUNDS)
    assert not module.has_capability(Capability.Int64)
    result = run(module, push={"p": u32(2)})
    assert (faults(result), after(result, "p")) == ([("callee", "device-address", 2)], [3, 3])


def test_a_slang_list():
    head = {"value": 12, "next": {"value": 30, "next": 0x4000}}
    result = run(support.sample("slang/linked_list"), BOUNDS, push={"head": head}, dst=numpy.zeros(3, "uint32"))
    assert {str(item.kind) for item in result.findings} == {"device-address"}
    assert after(result, "dst")[2] == 42


def table_of(**options):
    module = kernel("p.v[i] = 1;", ONE)
    module.apply(passes.CheckBounds(**options))
    return manifest(module)


def test_ranges_are_sorted_and_overlaps_merged_but_neighbours_kept_apart():
    found = table_of()
    data = found.initial_contents([(1 << 40, 8), (100, 10), (104, 20), (124, 4), (50, 0)])
    assert struct.unpack_from("<I6Q", data, 4 * found.address_table.offset) == (
        3,
        100,
        124,
        124,
        128,
        1 << 40,
        (1 << 40) + 8,
    )


def test_a_full_table_names_the_option_and_no_table_gives_a_warning():
    found = table_of(address_ranges=2)
    with pytest.raises(spvmod.LimitError, match="address-ranges=3"):
        found.initial_contents([(0, 4), (8, 4), (16, 4)])
    assert "not checked" in spvmod.Report.decode(found, found.initial_contents()).warnings[0]
    assert spvmod.Report.decode(found, found.initial_contents([])).warnings == []


@pytest.mark.parametrize(
    ("member", "access", "needed"),
    [
        ("mat4 m", "determinant(p.m)", 64),
        ("mat3 m", "determinant(p.m)", 44),
        ("layout(row_major) mat4 m", "length(p.m[0])", 52),
        ("vec3 v", "length(p.v)", 12),
    ],
)
def test_an_access_is_as_long_as_its_layout_makes_it(member, access, needed):
    declarations = f"""
        layout(buffer_reference, buffer_reference_align = 4) buffer Record {{ {member}; }};
        layout(push_constant) uniform P {{ uint64_t start; }};
        layout(binding = 0) buffer A {{ float a[]; }};
    """
    body = f"Record p = Record(start + 4 * i);\na[i] = {access};  // x"
    result = run(kernel(body, declarations, size=2), BOUNDS, push={"start": u32(needed // 4)}, a=numpy.zeros(2, "f"))
    assert faults(result) == [("x", "device-address", 1)]
    assert list(result.findings[0].invocation.coordinates.values()) == [1, 0, 0]
