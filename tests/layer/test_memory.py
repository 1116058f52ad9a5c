"""What lies between the host and its shaders: undefined memory, races, descriptors, pointers and vertices."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("memory scenes")]


@pytest.fixture
def run(scenes):
    return scenes("memory_scenes.py", "-p", "sanitize:skip=[arithmetic]")


def test_correct_programs_are_silent_and_compute_what_they_should(run):
    assert [item for item in run.report["findings"] if item["command"]["labels"][0].startswith("ok")] == []
    assert run.report["warnings"] == []
    assert run.left_by("ok_every_way_to_write") == [1, 1, 1, 1]
    assert run.left_by("ok_image_painted") == [2, 4, 6, 8]
    assert run.left_by("ok_sampled_by_unnormalized_coordinates") == [2, 2, 2, 2]
    assert run.left_by("ok_table_with_holes") == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("scene", "kind", "count", "resource"),
    [
        ("tail_unwritten", "uninitialized-read", 64, "computed"),
        ("undefined_through_a_copy", "uninitialized-read", 112, "copied"),
        ("undefined_through_an_alias", "uninitialized-read", 192, "alias"),
        ("image_partly_painted", "uninitialized-read", 64, "sky"),
        ("unpainted_texel_sampled", "uninitialized-read", 256, "sky"),
        ("image_discarded", "uninitialized-read", 256, "sky"),
        ("undefined_from_an_image_to_a_buffer", "uninitialized-read", 128, "texels"),
        ("workgroups_collide", "buffer-race", None, "bins"),
        ("bindings_overlap", "buffer-race", None, "arena"),
        ("pointers_collide", "buffer-race", None, "bins"),
        ("freed_and_replaced", "device-address", 256, "old"),
        ("hole_in_table", "unwritten-descriptor", 256, None),
        ("past_variable_count", "descriptor-index", 256, None),
        ("short_uniform", "buffer-bounds", 256, "settings"),
        ("too_many_vertices", "vertex-bounds", 2, "corners"),
        ("index_too_large", "vertex-bounds", 2, "corners"),
        ("too_many_indirect_instances", "vertex-bounds", 1, "depths"),
    ],
)
def test_a_fault_is_found_with_its_resource(run, scene, kind, count, resource):
    found = run.found(scene)
    assert {(item["kind"], item["severity"], (item["resource"] or {}).get("name")) for item in found} == {
        (kind, "error", resource)
    }
    assert count is None or [item["count"] for item in found] == [count]


def test_a_race_names_the_dispatch_that_has_it(run):
    assert {item["command"]["labels"][1] for item in run.found("workgroups_collide")} == {"count 128"}


def test_a_vertex_is_named_with_its_offset_added(run):
    assert run.found("index_too_large")[0]["values"] == {"vertex": 3, "length": 3}
