"""Records as JSON values. A key that does not apply to a kind of thing is absent; one that does may be null."""

from typing import Any

from spvmod.ir.values import Variable
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.reflection.model.resources import Binding, HeapAccess, InlineBlock, SpecConstant
from spvmod.reflection.model.stages import InterfaceVariable, Stage
from spvmod.text import json_number

Json = dict[str, Any]


def fields(record: Any, names: str = "") -> Json:
    """The attributes that `names` lists, or else every field. Tuples become lists, and `type_name` becomes `type`."""
    found = {}
    for name in names.split() or record.__match_args__:
        value = getattr(record, name)
        found["type" if name == "type_name" else name] = list(value) if isinstance(value, tuple) else value
    return found


def _reference(variable: Variable | None) -> Json | None:
    return None if variable is None else {"name": variable.display_name, "result_id": variable.id}


def _member(item: Member) -> Json:
    record = fields(item, "name offset size used type_name qualifiers")
    if item.dims:
        record |= fields(item, "dims array_stride array_strides")
    if item.columns is not None:
        record |= fields(item, "columns rows matrix_stride row_major")
    if item.pointer_to is not None:
        record |= fields(item, "pointer_to pointer_stride")
    if item.members is not None:
        record["members"] = list(map(_member, item.members))
    return record


def layout(item: Layout) -> Json:
    return fields(item, "name size runtime_stride") | {"members": list(map(_member, item.members))}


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


def _use(item: Binding | InlineBlock) -> Json:
    if isinstance(item, Binding):
        return fields(item, "result_id name set binding type count access indices dynamically_indexed")
    return {"result_id": item.variable.id} | fields(item, "name offset size used_offset used_size")


def binding(item: Binding) -> Json:
    record = _use(item) | fields(item, "dims used qualifiers user_type")
    record |= {"hlsl_type": item.hlsl_type and fields(item.hlsl_type), "aliased": item.aliased}
    if item.image:
        record |= {"image": fields(item.image), "input_attachment_index": item.input_attachment_index}
    if item.layout:
        record |= {"block_name": item.layout.name, "counter": _reference(item.counter)}
        record |= fields(item, "is_counter size runtime_stride word_offsets")
        record["members"] = list(map(_member, item.members))
    return record


def inline_block(item: InlineBlock) -> Json:
    block = {"used": item.used, "block_name": item.layout.name, "runtime_stride": item.layout.runtime_stride}
    return _use(item) | block | fields(item, "word_offsets") | {"members": list(map(_member, item.members))}


def _within_stage(item: Binding | InlineBlock) -> Json:
    """Only what can differ between entry points. The rest is at the top level, under the same `result_id`."""
    words = {"used_members": _used_members(item.members)} | fields(item, "word_offsets") if item.layout else {}
    return _use(item) | words


def spec_constant(item: SpecConstant) -> Json:
    values = {"default": json_number(item.default), "value": json_number(item.value)}
    return {"result_id": item.constant.id} | fields(item, "name spec_id type size") | values


def _interface(item: InterfaceVariable) -> Json:
    record = fields(item)
    del record["variable"], record["members"]
    return record if item.members is None else record | {"members": list(map(_interface, item.members))}


def _heap_access(item: HeapAccess) -> Json:
    sources = {(source.name, source.member, source.offset): source for source in item.index_sources}
    return {
        **fields(item, "heap_name runtime_array_type_id stride type member offset indices dynamically_indexed"),
        "index_sources": [fields(source, "name member offset") for source in sources.values()],
        "access": list(item.access),
        "image": item.image and fields(item.image),
        "layouts": list(map(layout, item.layouts)),
        "byte_ranges": list(map(fields, item.byte_ranges)),
    }


def stage(item: Stage) -> Json:
    return {
        **fields(item, "name stage local_size local_size_spec_ids"),
        "execution_modes": {name: list(map(json_number, operands)) for name, operands in item.execution_modes.items()},
        **fields(item, "output_vertices output_primitives output_topology shared_memory_size shared_memory_bound"),
        "inputs": list(map(_interface, item.inputs)),
        "outputs": list(map(_interface, item.outputs)),
        "bindings": list(map(_within_stage, item.bindings)),
        "push_constant": item.push_constant and _within_stage(item.push_constant),
        "listed_only": [_reference(listed.variable) for listed in item.listed_only],
        "shader_record": item.shader_record and inline_block(item.shader_record),
        "payloads": [fields(payload, "name kind location size type_name member_names") for payload in item.payloads],
        "sampler_pairs": [
            {"image": _reference(pair.image), "sampler": _reference(pair.sampler), "comparison": pair.comparison}
            for pair in item.sampler_pairs
        ],
        "byte_ranges": list(map(fields, item.byte_ranges)),
        "resource_heap_accesses": list(map(_heap_access, item.resource_heap_accesses)),
        "sampler_heap_accesses": list(map(_heap_access, item.sampler_heap_accesses)),
    }
