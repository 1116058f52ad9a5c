"""A reflection as tables for people, which a terminal and a notebook both show."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

from spvmod.display import Heading, Part, Row, line, table
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.reflection.model.resources import Binding, ByteRange, HeapAccess, InlineBlock, SpecConstant
from spvmod.reflection.model.stages import InterfaceVariable, Stage
from spvmod.reflection.model.vocabulary import joined, view_of, with_dims
from spvmod.reflection.output import byte_maps

Parts = Iterator[Part]

_MAX_INDENT = 10


def _table(headers: str, rows: Iterable[Row]) -> Parts:
    return table(headers, rows, ", which --json and to_dict() give")


def _nested(name: str, depth: int) -> str:
    return "  " * min(depth, _MAX_INDENT) + (f"({depth}) " if depth > _MAX_INDENT else "") + name


def _known(number: int | None) -> object:
    return "?" if number is None else number


def _in_order(members: Sequence[Member], start: int | None, end: int | None) -> list[tuple[int, Member] | range]:
    """The members with their numbers, by offset, and between them the bytes of padding."""
    found: list[tuple[int, Member] | range] = []
    for at, member in sorted(enumerate(members), key=lambda pair: pair[1].offset or 0):
        if start is not None and member.offset is not None and member.offset > start:
            found.append(range(start, member.offset))
        found.append((at, member))
        start = None if member.offset is None or member.size is None else max(start or 0, member.offset + member.size)
    return [*found, range(start, end)] if start is not None and end is not None and end > start else found


def _member_rows(layout: Layout, start: int | None, common: Sequence[str]) -> Iterator[Row]:
    stack = [(0, item) for item in reversed(_in_order(layout.members, start, None))]
    while stack:
        depth, item = stack.pop()
        if isinstance(item, range):
            yield Row((item.start, item.stop - item.start, _nested("(padding)", depth), None, None), "dim")
            continue
        at, member = item
        notes = joined(
            not member.used and "unused",
            member.dims and "stride " + "/".join(str(_known(stride)) for stride in member.array_strides),
            member.columns and f"{'row' if member.row_major else 'column'} stride {_known(member.matrix_stride)}",
            *(qualifier for qualifier in member.qualifiers if qualifier not in common),
        )
        size = None if member.dims[:1] == (None,) else _known(member.size)
        name, type = _nested(member.name or f"#{at}", depth), with_dims(member.type_name, member.dims)
        yield Row((_known(member.offset), size, name, type, notes), "" if member.used else "dim")
        end = member.array_strides[-1] if member.dims and member.members else None
        stack += [(depth + 1, inner) for inner in reversed(_in_order(member.members or (), 0, end))]


def _layout(title: str, layout: Layout, start: int | None = 0, common: Sequence[str] = ()) -> Parts:
    size = "size not known" if layout.size is None else f"{layout.size - (start or 0)} bytes"
    size += f" from byte {start}" if start else ""
    size += f" + {layout.runtime_stride} for each element" if layout.runtime_stride is not None else ""
    yield Heading(title, joined(layout.name != title.rpartition(" ")[2] and layout.name, size))
    yield from _table("offset size member type notes", _member_rows(layout, start, common))


def _name(item: Binding | InlineBlock) -> str:
    return item.name or f"%{item.variable.id}"


def _indices(item: Binding | HeapAccess) -> str:
    return joined(*map(str, item.indices), item.dynamically_indexed and "computed")


def _binding_row(item: Binding) -> Row:
    image = item.image
    notes = joined(
        item.user_type,
        image and view_of(image),
        image and image.format,
        item.input_attachment_index is not None and f"attachment {item.input_attachment_index}",
        item.counter and f"counter {item.counter.display_name or f'%{item.counter.id}'}",
        item.is_counter and "a counter",
        item.aliased and "aliased",
        _indices(item) and f"elements {_indices(item)}",
        *(qualifier for qualifier in item.qualifiers if qualifier != "aliased" or not item.aliased),
    )
    access = joined(*item.access) or ("none" if item.used else "unused")
    cells = item.set, item.binding, with_dims(_name(item), item.dims), item.type or "?", access, notes
    return Row(cells, "" if item.used else "dim")


def _builtins(item: InterfaceVariable) -> list[str]:
    return [part.builtin for part in (item, *(item.members or ())) if part.builtin]


def _interface_rows(direction: str, variables: Sequence[InterfaceVariable]) -> Iterator[Row]:
    stack = [(0, item) for item in reversed(variables) if not _builtins(item)]
    while stack:
        depth, item = stack.pop()
        location = None if item.location is None else str(item.location)
        if location and item.locations and item.locations > 1:
            location += f"-{(item.location or 0) + item.locations - 1}"
        rates = {"patch": item.patch, "per vertex": item.per_vertex, "per primitive": item.per_primitive}
        notes = joined(
            not (item.used or depth) and "unused",
            item.semantic,
            item.component and f"component {item.component}",
            item.blend_index and f"index {item.blend_index}",
            *(rate for rate, applies in rates.items() if applies and not depth),
            *item.qualifiers,
        )
        name, format = _nested(item.name or "", depth), item.format
        cells = "" if depth else direction, location, name, with_dims(item.type_name, item.dims), format, notes
        yield Row(cells, "" if item.used else "dim")
        stack += [(depth + 1, member) for member in reversed(item.members or ())]


def _heap_row(item: HeapAccess) -> Row:
    sources = dict.fromkeys(
        ".".join(filter(None, (source.name, source.member))) or "memory" for source in item.index_sources
    )
    name = ".".join(filter(None, (item.heap_name or f"%{item.variable.id}", item.member)))
    stride = item.stride if item.stride is not None else item.runtime_array_type_id and "by driver"
    indices = _indices(item) + (f" from {joined(*sources)}" if sources else "")
    return Row((name, item.type or "data", stride, joined(*item.access) or "none", indices))


def _maps(stage: Stage) -> Parts:
    sizes: dict[tuple[int | None, int | None], int] = {
        (item.set, item.binding): item.size or 0 for item in stage.bindings
    }
    inline = {item.name: item.layout.size or 0 for item in (stage.push_constant, stage.shader_record) if item}
    buffers: dict[str, tuple[int, list[ByteRange]]] = {}
    for span in stage.byte_ranges:
        title = (span.name or "") + ("" if span.element is None else f"[{span.element}]")
        title += "" if span.set is None else f" ({span.set}, {span.binding})"
        size = inline.get(span.name, 0) if span.set is None else sizes.get((span.set, span.binding), 0)
        buffers.setdefault(title.strip() or "(unnamed)", (size, []))[1].append(span)
    for access in stage.resource_heap_accesses:
        for span in access.byte_ranges:
            element = "computed" if span.element is None else span.element
            title = (
                f"{span.name or 'heap'}[{element}] as {joined(*{view.name: 0 for view in access.layouts}) or 'bytes'}"
            )
            buffers.setdefault(title, (0, []))[1].append(span)
    if buffers:
        yield Heading(f"Bytes that {stage.name} touches")
        yield line(byte_maps.LEGEND, "dim")
    for title, (size, spans) in buffers.items():
        yield line(title)
        yield from byte_maps.byte_map(spans, size)


def stage_parts(stage: Stage, has_others: bool) -> Parts:
    yield Heading(
        f"Entry point {stage.name}",
        joined(
            stage.stage,
            stage.local_size and "local size " + " x ".join(map(str, stage.local_size)),
            stage.shared_memory_size and f"{stage.shared_memory_size} bytes of shared memory",
            stage.shared_memory_bound != stage.shared_memory_size
            and f"at most {stage.shared_memory_bound} in any order",
        ),
    )
    modes = [" ".join(map(str, (name, *values))) for name, values in stage.execution_modes.items()]
    if modes := [mode for mode in modes if not mode.startswith(("LocalSize ", "LocalSizeId "))]:
        yield line(f"modes: {joined(*modes)}")
    if has_others:
        uses = [f"{_name(item)} ({joined(*item.access) or 'none'})" for item in stage.bindings]
        yield line(f"uses: {joined(*uses, stage.push_constant and _name(stage.push_constant)) or 'nothing'}")
    for pair in stage.sampler_pairs:
        if pair.image is not pair.sampler:
            image, sampler = (item.name or f"%{item.id}" for item in (pair.image, pair.sampler))
            yield line(f"{'compares' if pair.comparison else 'samples'} {image} with {sampler}")
    for title, variables in (("inputs", stage.inputs), ("outputs", stage.outputs)):
        if names := [name + " (unused)" * (not item.used) for item in variables for name in _builtins(item)]:
            yield line(f"built-in {title}: {joined(*names)}")
    rows = [*_interface_rows("in", stage.inputs), *_interface_rows("out", stage.outputs)]
    yield from _table("in/out location name type format notes", rows)
    payloads = [Row((item.kind, item.location, item.name, item.type_name, item.size)) for item in stage.payloads]
    yield from _table("payload location name type size", payloads)
    heaps = [*stage.resource_heap_accesses, *stage.sampler_heap_accesses]
    yield from _table("heap type stride access indices", map(_heap_row, heaps))
    for access in heaps:
        for view in access.layouts:
            yield from _layout(f"Heap buffer {view.name or view.declaration.spelling}", view)
    if stage.shader_record:
        yield from _layout(f"Shader record {_name(stage.shader_record)}", stage.shader_record.layout)
    yield from _maps(stage)


def resource_parts(
    bindings: Sequence[Binding],
    push_constants: Sequence[InlineBlock],
    pointees: Sequence[Layout],
    spec_constants: Sequence[SpecConstant],
) -> Parts:
    if bindings:
        yield Heading("Bindings")
        yield from _table("set binding name type access notes", map(_binding_row, bindings))
    for binding in bindings:
        if binding.layout:
            title = f"Buffer ({binding.set}, {binding.binding}) {_name(binding)}"
            yield from _layout(title, binding.layout, 0, binding.qualifiers)
    for block in push_constants:
        yield from _layout(f"Push constants {_name(block)}", block.layout, block.offset)
    for pointee in pointees:
        yield from _layout(f"Pointee {pointee.name}", attrs.evolve(pointee, name=None))
    if spec_constants:
        yield Heading("Specialization constants")
        rows = [
            Row((item.spec_id, item.name, item.type, item.default, None if item.value is item.default else item.value))
            for item in spec_constants
        ]
        yield from _table("id name type default given", rows)
