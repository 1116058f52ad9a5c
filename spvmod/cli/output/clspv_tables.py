"""Tables of what clspv records about a module, for `spvmod reflect`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from spvmod.clspv.records import Argument, ClspvReflection, Kernel, Located
from spvmod.text import plain

_SHOWN_BYTES = 16


def tables(record: ClspvReflection) -> list[RenderableType]:
    """A heading and a table for each kernel, then for what the kernels share."""
    found: list[RenderableType] = []
    for kernel in record.kernels:
        found.append(_heading(_describe(kernel)))
        if rows := list(_argument_rows(kernel)):
            found.append(_table(("#", "argument", "kind", "passed as", "declared as"), rows))
    strings = [(item.printf_id, f'"{item.text}"', _joined(item.argument_sizes)) for item in record.printf_strings]
    skipped = [(f"%{item.result_id}", item.name, item.reason) for item in record.skipped]
    for title, columns, rows in (
        ("Shared by the kernels", ("what", "passed as", "contents"), list(_shared_rows(record))),
        ("Strings for printf", ("id", "text", "argument sizes"), list[Sequence[object]](strings)),
        ("Reflection instructions that were not read", ("id", "name", "reason"), list[Sequence[object]](skipped)),
    ):
        if rows:
            found += [_heading(title), _table(columns, rows)]
    return found


def _heading(title: str) -> Text:
    return Text(plain(title), style="bold")


def _table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    cells = [["" if cell is None else plain(str(cell)) for cell in row] for row in rows]
    filled = [index for index in range(len(columns)) if any(row[index] for row in cells)]
    for index in filled:
        table.add_column(columns[index], overflow="fold")
    for row in cells:
        table.add_row(*(Text(row[index]) for index in filled))
    return table


def _joined(items: Iterable[object], separator: str = ", ") -> str:
    return separator.join(str(item) for item in items if item not in (None, ""))


def _describe(kernel: Kernel) -> str:
    size = kernel.required_workgroup_size
    notes = (
        size and f"workgroup {size.x} x {size.y} x {size.z}",
        "may use printf" if kernel.may_use_printf else None,
        re.sub(r"^\s*(__)?kernel\s*", "", kernel.attributes or ""),  # clspv starts with the keyword itself
    )
    return _joined([f"OpenCL kernel {kernel.name}", *notes])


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
