"""Records as JSON values. A key that does not apply to a kind of thing is absent; one that does may be null."""

from typing import Any

from spvmod.ir.values import Variable
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.reflection.model.resources import Binding, HeapAccess, InlineBlock, SpecConstant
from spvmod.reflection.model.stages import InterfaceVariable, Payload, Stage
from spvmod.text import json_number

Json = dict[str, Any]


def _listed(items: tuple[Any, ...] | None) -> list[Any] | None:
    return None if items is None else list(items)


def _reference(variable: Variable | None) -> Json | None:
    return None if variable is None else {"name": variable.display_name, "result_id": variable.id}


def _members(members: tuple[Member, ...]) -> list[Json]:
    found = []
    for member in members:
        record: Json = {
            "name": member.name,
            "offset": member.offset,
            "size": member.size,
            "used": member.used,
            "type": member.type_name,
            "qualifiers": list(member.qualifiers),
        }
        if member.dims:
            record.update(
                dims=list(member.dims), array_stride=member.array_stride, array_strides=list(member.array_strides)
            )
        if member.columns is not None:
            record.update(
                columns=member.columns, rows=member.rows, matrix_stride=member.matrix_stride, row_major=member.row_major
            )
        if member.pointer_to is not None:
            record.update(pointer_to=member.pointer_to, pointer_stride=member.pointer_stride)
        if member.members is not None:
            record["members"] = _members(member.members)
        found.append(record)
    return found


def layout(item: Layout) -> Json:
    members = _members(item.members)
    return {"name": item.name, "size": item.size, "runtime_stride": item.runtime_stride, "members": members}


def _used_members(members: tuple[Member, ...]) -> list[str]:
    """The paths of the innermost members in use."""
    found = []
    stack = [(member.name or str(at), member) for at, member in enumerate(members) if member.used][::-1]
    while stack:
        path, member = stack.pop()
        if member.members:
            stack += [(f"{path}.{part.name or at}", part) for at, part in enumerate(member.members) if part.used][::-1]
        else:
            found.append(path)
    return found


def _binding_use(item: Binding) -> Json:
    return {
        "result_id": item.result_id,
        "name": item.name,
        "set": item.set,
        "binding": item.binding,
        "type": item.type,
        "count": item.count,
        "access": list(item.access),
        "indices": list(item.indices),
        "dynamically_indexed": item.dynamically_indexed,
    }


def binding(item: Binding) -> Json:
    hlsl = item.hlsl_type
    record = {
        **_binding_use(item),
        "dims": list(item.dims),
        "used": item.used,
        "qualifiers": list(item.qualifiers),
        "user_type": item.user_type,
        "hlsl_type": hlsl._asdict() if hlsl else None,
        "aliased": item.aliased,
    }
    if item.image:
        record.update(image=item.image._asdict(), input_attachment_index=item.input_attachment_index)
    if item.layout:
        record.update(
            block_name=item.layout.name,
            counter=_reference(item.counter),
            is_counter=item.is_counter,
            size=item.size,
            runtime_stride=item.runtime_stride,
            word_offsets=_listed(item.word_offsets),
            members=_members(item.members),
        )
    return record


def _block_use(item: InlineBlock) -> Json:
    return {
        "result_id": item.variable.id,
        "name": item.name,
        "offset": item.offset,
        "size": item.size,
        "used_offset": item.used_offset,
        "used_size": item.used_size,
    }


def inline_block(item: InlineBlock) -> Json:
    return {
        **_block_use(item),
        "used": item.used,
        "block_name": item.layout.name,
        "runtime_stride": item.layout.runtime_stride,
        "word_offsets": _listed(item.word_offsets),
        "members": _members(item.members),
    }


def _within_stage(item: Binding | InlineBlock) -> Json:
    """Only what can differ between entry points. The rest is at the top level, under the same `result_id`."""
    record = _binding_use(item) if isinstance(item, Binding) else _block_use(item)
    if item.layout:
        record.update(used_members=_used_members(item.members), word_offsets=_listed(item.word_offsets))
    return record


def spec_constant(item: SpecConstant) -> Json:
    return {
        "result_id": item.constant.id,
        "name": item.name,
        "spec_id": item.spec_id,
        "type": item.type,
        "size": item.size,
        "default": json_number(item.default),
        "value": json_number(item.value),
    }


def _interface(variables: tuple[InterfaceVariable, ...]) -> list[Json]:
    found = []
    for item in variables:
        record = item._asdict()
        del record["variable"], record["members"]
        record.update(type=record.pop("type_name"), dims=list(item.dims), qualifiers=list(item.qualifiers))
        if item.members is not None:
            record["members"] = _interface(item.members)
        found.append(record)
    return found


def _payload(item: Payload) -> Json:
    return {
        "name": item.name,
        "kind": item.kind,
        "location": item.location,
        "size": item.size,
        "type": item.type_name,
        "member_names": list(item.member_names),
    }


def _heap_access(item: HeapAccess) -> Json:
    return {
        "heap_name": item.heap_name,
        "runtime_array_type_id": item.runtime_array_type_id,
        "stride": item.stride,
        "type": item.type,
        "member": item.member,
        "offset": item.offset,
        "indices": list(item.indices),
        "dynamically_indexed": item.dynamically_indexed,
        "index_sources": [
            {"name": name, "member": member, "offset": offset}
            for name, member, offset in dict.fromkeys(source[:3] for source in item.index_sources)
        ],
        "access": list(item.access),
        "image": item.image._asdict() if item.image else None,
        "layouts": [layout(view) for view in item.layouts],
        "byte_ranges": [span._asdict() for span in item.byte_ranges],
    }


def stage(item: Stage) -> Json:
    return {
        "name": item.name,
        "stage": item.stage,
        "local_size": _listed(item.local_size),
        "local_size_spec_ids": _listed(item.local_size_spec_ids),
        "execution_modes": {name: list(map(json_number, operands)) for name, operands in item.execution_modes.items()},
        "output_vertices": item.output_vertices,
        "output_primitives": item.output_primitives,
        "output_topology": item.output_topology,
        "shared_memory_size": item.shared_memory_size,
        "shared_memory_bound": item.shared_memory_bound,
        "inputs": _interface(item.inputs),
        "outputs": _interface(item.outputs),
        "bindings": [_within_stage(used) for used in item.bindings],
        "push_constant": _within_stage(item.push_constant) if item.push_constant else None,
        "listed_only": [_reference(listed.variable) for listed in item.listed_only],
        "shader_record": inline_block(item.shader_record) if item.shader_record else None,
        "payloads": [_payload(payload) for payload in item.payloads],
        "sampler_pairs": [
            {"image": _reference(pair.image), "sampler": _reference(pair.sampler), "comparison": pair.comparison}
            for pair in item.sampler_pairs
        ],
        "byte_ranges": [span._asdict() for span in item.byte_ranges],
        "resource_heap_accesses": [_heap_access(access) for access in item.resource_heap_accesses],
        "sampler_heap_accesses": [_heap_access(access) for access in item.sampler_heap_accesses],
    }
