import pytest

from spvmod import Resource
from spvmod.gpu.vertex_bounds import DrawRange, IndexBuffer, VertexStream, vertex_faults


def faults(streams, indices=None, **draw):
    return [(*item.values.items(), item.count)[::2] for item in vertex_faults(DrawRange(**draw), streams, indices)]


def stream(size, **options):
    return VertexStream(resource=Resource(size=size), **{"stride": 16, "extent": 12} | options)


def test_the_last_element_needs_no_padding():
    assert faults([stream(44)], count=3) == faults([stream(12, stride=0)], count=99) == []
    assert faults([stream(43)], count=3, first=1) == [(("vertex", 2), 2)]
    assert faults([stream(0)], count=3, instances=0) == []


@pytest.mark.parametrize(("divisor", "expected"), [(1, [(("instance", 3), 3)]), (2, [(("instance", 3), 1)]), (0, [])])
def test_instances_advance_by_the_divisor(divisor, expected):
    assert faults([stream(48, divisor=divisor)], count=3, instances=5, first_instance=1) == expected


def test_indices_get_the_offset_and_a_restart_is_no_vertex():
    indices = IndexBuffer(resource=Resource(), values=[1, 0xFFFF, 0, 3], length=5, restart=0xFFFF)
    expected = [(("index", 5), 1), (("vertex", 0xFFFFFFFF), 1)]
    assert faults([stream(48)], indices, count=5, first=1, vertex_offset=-1) == expected
