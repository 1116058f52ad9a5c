"""What is known of each sample: its `reflection`, its `touched` bytes, and those `facts` that concern reflection."""

import json

import attrs
import pytest
from support import DATA, SAMPLES, known, sample

import spvmod

NAMES = [str(path.relative_to(DATA).with_suffix("")) for path in SAMPLES if path.with_suffix(".json").exists()]
# Facts about running or rewriting a module.
ELSEWHERE = {
    *("round_trip_identical", "valid_after_instrumenting", "after_instrumenting", "valid_after_stripping_debug_info"),
    *("valid_after_renumbering_ids", "line_of_store_to_head_sum", "after_moving_src_to_set_0", "first_bytes_hex"),
    *("instructions_after_last_function", "loop", "runs", "switch", "calls", "prints", "kernels"),
    "strides_of_distinct_float4_array_types",
}


def assert_part(expected, actual, path=""):
    """Records in a list are identified by their first key."""
    if isinstance(expected, dict):
        for key in expected.keys() - ELSEWHERE:
            assert key in actual, f"{path}.{key}"
            assert_part(expected[key], actual[key], f"{path}.{key}")
    elif expected and isinstance(expected, list) and isinstance(expected[0], dict):
        for record in expected:
            scalars = {key: value for key, value in record.items() if not isinstance(value, dict | list)}
            alike = [item for item in actual if all(item[key] == value for key, value in scalars.items())]
            assert alike, f"{path} has nothing like {scalars}: {actual}"
            assert_part(record, alike[0], path)
    else:
        assert expected == actual, path


def fields(record):
    return {
        key: list(value) if type(value) is tuple else value
        for key, value in attrs.asdict(record, recurse=False).items()
    }


def member_facts(members):
    return {
        item.name: {
            **fields(item),
            "array_stride": item.array_stride,
            "stride_times_rows": item.size,
            "bytes_spanned": item.rows and (item.rows - 1) * item.matrix_stride + item.columns * 4,
        }
        for item in members
    }


def binding_facts(item):
    return {
        **fields(item),
        "access": list(item.access),
        "non_writable": "non_writable" in item.qualifiers,
        "non_readable": "non_readable" in item.qualifiers,
        "block_name": item.layout and item.layout.name,
        "variable_name": item.variable.name,
        "size": item.size,
        "runtime_stride": item.runtime_stride,
        "members": member_facts(item.members),
        "member_offsets": [member.offset for member in item.members],
        "used_members": [member.name for member in item.members if member.used],
        "counter": item.counter and item.counter.name,
    }


def block_facts(item):
    return item and {**fields(item), "end": item.offset + item.size, "members": member_facts(item.members)}


def interface_facts(variables):
    return {
        item.name: {**fields(item), "flat": "flat" in item.qualifiers, "members": interface_facts(item.members or ())}
        for item in variables
    }


def stage_facts(entry):
    def payloads(kind):
        found = [item for item in entry.payloads if item.kind == kind]
        return [{"name": item.name, "packed_size": item.size, "members": list(item.member_names)} for item in found]

    def heap(access):
        view = access.layouts[0] if access.layouts else None
        (index,) = access.indices
        return {"type": access.type, "index": index, "block_name": view and view.name, "size": view and view.size}

    compared = [pair for pair in entry.sampler_pairs if pair.comparison]
    sites = [site for item in entry.bindings for site in item.sites]
    return {
        **fields(entry),
        "entry_point": entry.name,
        "bindings": [item.name for item in entry.bindings],
        "push_constant": block_facts(entry.push_constant),
        "shader_record": block_facts(entry.shader_record),
        "inputs": interface_facts(entry.inputs),
        "outputs": interface_facts(entry.outputs),
        "builtin_outputs_declared": sorted(
            part.builtin for item in entry.outputs for part in item.members or [item] if part.builtin
        ),
        "max_vertices": entry.output_vertices,
        "max_primitives": entry.output_primitives,
        "topology": entry.output_topology,
        "task_payload": next(iter(payloads("task_payload")), None),
        "incoming_payload": next(iter(payloads("incoming_ray_payload")), None),
        "hit_attribute": next(iter(payloads("hit_attribute")), None),
        "outgoing_payloads": payloads("ray_payload"),
        "callable_data": payloads("callable_data"),
        "resource_heap_accesses": [heap(access) for access in entry.resource_heap_accesses],
        "sampler_heap_accesses": [heap(access) for access in entry.sampler_heap_accesses],
        "pairs": sorted([pair.image.name, pair.sampler.name] for pair in entry.sampler_pairs),
        "comparison_samplers": [pair.sampler.name for pair in compared],
        "depth_compared_images": [pair.image.name for pair in compared],
        "image_samples": len({site for site in sites if site.instruction.opcode.name.startswith("ImageSample")}),
        "buffer_loads": sum(site.kind == "read" for site in sites),
        "buffer_stores": sum(site.kind == "write" for site in sites),
    }


def facts_of(reflection, wanted):
    def offset_of(path):
        name, _, rest = path.partition(".")
        return reflection.binding(name).layout.offset_of(rest)

    ids = [item.spec_id for item in reflection.spec_constants]
    return {
        **stage_facts(reflection.entry_points[0]),
        "entry_points": [stage_facts(entry) for entry in reflection.entry_points],
        "bindings": {item.name: binding_facts(item) for item in reflection.bindings},
        "push_constants": {item.name: block_facts(item) for item in reflection.push_constants},
        "structs": {
            item.name: {"size": item.size, "members": member_facts(item.members)} for item in reflection.pointees
        },
        "spec_constants": {item.name: {**fields(item), "id": item.spec_id} for item in reflection.spec_constants},
        "spec_ids": sorted(set(ids)),
        "constants_with_spec_id_7": ids.count(7),
        "ext_inst_imports": list(reflection.imports),
        "capabilities": list(reflection.capabilities),
        "memory_model": reflection.memory_model,
        "paths": {path: offset_of(path) for path in wanted.get("paths", ())},
    }


def by_id(values):
    return {int(spec_id): value for spec_id, value in values.items()}


@pytest.mark.parametrize("name", [name for name in NAMES if "facts" in known(name)])
def test_facts(name):
    facts = known(name)["facts"]
    if specialized := facts.pop("specialized", None):
        values = by_id(specialized.pop("values"))
        assert_part(specialized, facts_of(spvmod.reflect(sample(name), values), specialized))
    reflection = spvmod.reflect(sample(name))
    assert_part(facts, facts_of(reflection, facts))
    assert reflection.problems == ()


@pytest.mark.parametrize("name", [name for name in NAMES if "reflection" in known(name)])
def test_json(name):
    assert_part(known(name)["reflection"], spvmod.reflect(sample(name)).to_dict())
    if case := known(name).get("specialized"):
        assert_part(case["reflection"], spvmod.reflect(sample(name), by_id(case["values"])).to_dict())


def test_to_dict_is_plain_json():
    for path in SAMPLES:
        found = spvmod.reflect(spvmod.load(path)).to_dict()
        assert json.loads(json.dumps(found, allow_nan=False)) == found, path


def covered(spans, first=-512):
    return {
        byte
        for span in spans
        for k in (range(first, 512) if span["stride"] else [0])
        for byte in range(
            max(span["offset"] + k * span["stride"], 0), min(span["offset"] + k * span["stride"] + span["size"], 512)
        )
    }


@pytest.mark.parametrize("name", [name for name in NAMES if "touched" in known(name)])
def test_touched_bytes(name):
    reflection = spvmod.reflect(sample(name))
    for case in known(name)["touched"]:
        reported = covered(
            attrs.asdict(span)
            for span in reflection.entry_point(case["entry_point"]).byte_ranges
            if (span.set, span.binding) == (case["set"], case["binding"])
            and span.access in (case["side"][:-1], "atomic")
        )
        assert covered(case["ranges"], first=0) <= reported
        assert not case["exact"] or reported <= covered(case["ranges"])


def test_kernel_arguments_come_from_clspv():
    reflection = spvmod.reflect(sample("cases/clspv-trailing-reflection"))
    ((argument,),) = [kernel.arguments for kernel in reflection.clspv.kernels]
    assert (argument.name, argument.ordinal) == ("target", 0)
    assert reflection.to_dict()["clspv"] == reflection.clspv.to_dict()
    assert spvmod.reflect(sample("cases/mesh-stage")).clspv is None


def test_slangs_miscompiled_load3_is_reported_as_the_binary_does_it():
    module = sample("slang/load3_stride")
    assert {member.array_stride for member in spvmod.reflect(module).binding((0, 0)).members} == {16}
    assert all(span.offset % 16 == 0 for span in spvmod.reflect(module).entry_point().byte_ranges if span.size == 12)
