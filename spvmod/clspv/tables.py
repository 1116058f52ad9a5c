"""Tables of what clspv records about a module, which a terminal and a notebook both show."""

import re
from collections.abc import Iterable, Iterator, Sequence

from spvmod.clspv.records import Argument, ClspvReflection, Kernel, Located
from spvmod.display import Heading, Part, Row, table

_SHOWN_BYTES = 16


def clspv_parts(record: ClspvReflection) -> Iterator[Part]:
    """A heading and a table for each kernel, then for what the kernels share."""
    for kernel in record.kernels:
        yield Heading(f"OpenCL kernel {kernel.name}", _describe(kernel))
        yield from table("# argument kind place declaration", map(Row, _argument_rows(kernel)))
    strings = [(item.printf_id, f'"{item.text}"', _joined(item.argument_sizes)) for item in record.printf_strings]
    skipped = [(f"%{item.result_id}", item.name, item.reason) for item in record.skipped]
    for title, headers, rows in (
        ("Shared by the kernels", "what place contents", list(map(Row, _shared_rows(record)))),
        ("Strings for printf", "id text sizes", list(map(Row, strings))),
        ("Reflection instructions that were not read", "id name reason", list(map(Row, skipped))),
    ):
        if rows:
            yield Heading(title)
            yield from table(headers, rows)


def _joined(items: Iterable[object], separator: str = ", ") -> str:
    return separator.join(str(item) for item in items if item not in (None, ""))


def _describe(kernel: Kernel) -> str:
    size = kernel.required_workgroup_size
    notes = (
        size and f"workgroup {size.x} x {size.y} x {size.z}",
        "may use printf" if kernel.may_use_printf else None,
        re.sub(r"^\s*(__)?kernel\s*", "", kernel.attributes or ""),  # clspv starts with the keyword itself
    )
    return _joined(notes)


def _place(item: Located) -> str:
    slot = None if item.binding is None else f"{item.set}.{item.binding}"
    span = None if item.offset is None else f"{item.size} bytes at {item.offset}"
    return _joined([_joined([item.type, slot], " "), span])


def _declaration(argument: Argument) -> str:
    is_in_memory = argument.kind in ("buffer", "pointer", "local")
    access = None if argument.access_qualifier == "none" else argument.access_qualifier
    address = argument.address_qualifier if is_in_memory else None
    return _joined([address, access, *(argument.type_qualifiers or ()), argument.type_name], " ")


def _argument_rows(kernel: Kernel) -> Iterator[Sequence[object]]:
    for item in kernel.arguments:
        local = f"{item.element_size}-byte elements, counted by SpecId {item.spec_id}"
        yield item.ordinal, item.name, item.kind, local if item.kind == "local" else _place(item), _declaration(item)
    names = {item.ordinal: item.name for item in kernel.arguments}
    for extra in kernel.argument_properties:
        yield extra.ordinal, names.get(extra.ordinal), extra.kind, _place(extra), None


def _shared_rows(record: ClspvReflection) -> Iterator[Sequence[object]]:
    for sampler in record.samplers:
        coordinates = "normalized" if sampler.normalized_coordinates else "unnormalized"
        yield "literal sampler", _place(sampler), _joined([coordinates, sampler.addressing_mode, sampler.filter_mode])
    for title, buffers in ("constants", record.constant_data), ("program variables", record.program_scope_variables):
        for buffer in buffers:
            start = buffer.data[:_SHOWN_BYTES].hex(" ", -4) + " ..." * (len(buffer.data) > _SHOWN_BYTES)
            yield title, _place(buffer), f"{len(buffer.data)} bytes: {start}"
    for pointer in record.relocations:
        place = f"{pointer.pointer_size} bytes at {pointer.pointer_offset}"
        yield "relocation", place, f"the address of byte {pointer.object_offset}"
    for log in record.printf_buffers:
        yield "printf buffer", _place(log), f"{log.buffer_size} bytes"
    for push in record.push_constants:
        yield push.name, f"push_constant, {push.size} bytes at {push.offset}", None
    for constant in record.spec_constants:
        yield constant.name, f"SpecId {constant.spec_id}", None
    for variable in record.workgroup_variables:
        yield f"local variable {variable.name or f'%{variable.result_id}'}", None, f"{variable.size} bytes"
