"""Whether a whole array suits a block, and which block a pointer leads to."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import PointerType, VectorType
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.runtime.inputs import block_dtypes, structured_arrays
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.member_values import Pattern, member_keys
from spvmod.text import listing


@attrs.frozen
class Converted:
    data: bytearray
    result: Array
    """A copy of the caller's array, to be filled through `pairs` after the run."""
    pairs: list[structured_arrays.FieldPair]


@attrs.frozen
class _Records:
    """What a structured array stands for in a block: the whole block, or the elements of its only member."""

    dtype: numpy.dtype[Any]
    members: tuple[Member, ...]
    member: Member | None
    count: int
    """Of the elements in the block's runtime array."""


def _records_for(dtype: numpy.dtype[Any], layout: Layout) -> _Records | None:
    """None where the block has no struct that the fields could be matched with."""
    keys, names, last = member_keys(layout.members), dtype.names or (), layout.members[-1]
    if len(keys) == 1 and keys[0] not in names:
        if last.members is None:
            return None
        element = block_dtypes.view(last, bytearray(layout.size_for(0)), last.offset or 0, 0).dtype
        return _Records(element, last.members, last, 0)
    count = 0
    if layout.runtime_stride:
        shape = dtype[keys[-1]].shape if keys[-1] in names else ()
        count = shape[0] if shape else max(dtype.itemsize - layout.size_for(0), 0) // layout.runtime_stride
    return _Records(layout.dtype(count), layout.members, None, count)


def _fits_as_bytes(dtype: numpy.dtype[Any], layout: Layout) -> bool:
    records = _records_for(dtype, layout)
    if records is None:
        return True
    if records.member is None and dtype.itemsize > records.dtype.itemsize:  # it may have padding at its end
        fields: Mapping[str, Any] = records.dtype.fields or {}
        formats, offsets = [item[0] for item in fields.values()], [item[1] for item in fields.values()]
        padded = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": dtype.itemsize}
        return structured_arrays.has_same_bytes(dtype, numpy.dtype(padded))  # type: ignore[call-overload]
    return structured_arrays.has_same_bytes(dtype, records.dtype)


def convert_records(title: str, array: Array, layouts: list[Layout]) -> Converted | None:
    """Lay a structured array out for the first block, by name. None if its bytes will do as they are."""
    if not array.dtype.names or not layouts or any(_fits_as_bytes(array.dtype, layout) for layout in layouts):
        return None
    layout, result = layouts[0], array.copy()
    records = _records_for(array.dtype, layout)
    assert records is not None
    if (member := records.member) is None:
        data = bytearray(max(records.dtype.itemsize, layout.size_for(records.count)))
        laid_out = numpy.ndarray((), records.dtype, data)
    else:
        per_element = (member.array_stride or 1) // (records.dtype.itemsize or 1) or 1
        count = array.size // per_element if block_dtypes.is_open(member) else 0
        data = bytearray(layout.size_for(count))
        laid_out = block_dtypes.view(member, data, member.offset or 0, count)
    pairs = structured_arrays.pair_fields(title, result, laid_out, records.members)
    for pair in pairs:
        structured_arrays.copy_in(pair)
    return Converted(data, result, pairs)


def _check_dtype(title: str, dtype: numpy.dtype[Any], layout: Layout) -> str | None:
    if not dtype.names:
        return block_dtypes.check_dtype(title, dtype, layout.declaration)
    if not _fits_as_bytes(dtype, layout):
        raise UsageError(
            f"the fields {listing(dtype.names)} are not laid out as {title} is. A buffer on the device is not "
            "converted, so make it from an array of the dtype that reflection gives, layout.dtype()"
        )
    if _records_for(dtype, layout) is not None:
        return None
    try:
        notes = [
            block_dtypes.check_dtype(title, leaf, layout.declaration) for leaf in structured_arrays.leaf_dtypes(dtype)
        ]
    except UsageError:
        if block_dtypes.element_type(layout.members[0]).scalar_type.spelling != "uint32":
            raise
        return f"{title} holds uint32, so the fields given for it are taken as bits"
    return next(filter(None, notes), None)


def check_bytes(title: str, dtype: numpy.dtype[Any], size: int, layouts: list[Layout], is_raw: bool) -> list[str]:
    """Raise unless the bytes cover every layout, and are whole elements of the right type for one. Returns notes."""
    faults: list[UsageError] = []
    notes = []
    for layout in layouts:
        block_dtypes.check_size(title, size, layout, whole_elements=False)
        try:
            notes.append(None if is_raw else _check_dtype(title, dtype, layout))
            block_dtypes.check_size(title, size, layout, whole_elements=not is_raw)
        except UsageError as error:
            faults.append(error)
    if faults and len(faults) == len(layouts):
        raise faults[0]
    return [str(notes[0])] if notes and all(notes) else []


def pointee_layout(pointer: Member, value: Any, structs: Mapping[Type, Layout]) -> Layout | None:
    """The layout of what a pointer leads to. Slang indexes a pointer as C does, so that becomes a runtime array."""
    type = block_dtypes.element_type(pointer)
    if not isinstance(type, PointerType):
        return None
    pointee: Type = type.pointee
    struct = structs.get(pointee)
    if struct is not None:
        is_many = isinstance(value, list) and all(isinstance(item, Mapping) for item in value)
        is_many |= isinstance(value, Pattern) and value.length is not None
        if not (is_many and pointer.pointer_stride and struct.runtime_stride is None):
            return struct
    elif not (pointee.is_scalar or pointee.is_pointer or pointee.is_vector):
        return None
    stride = pointer.pointer_stride or type.module.types.size_of(pointee)
    array = attrs.evolve(
        pointer,
        offset=0,
        size=0,
        type_name=pointee.spelling,
        components=pointee.component_count if isinstance(pointee, VectorType) else None,
        dims=(None,),
        array_strides=(stride,),
        pointer_to=pointee.spelling if pointee.is_pointer else None,
        pointer_stride=None,
        declaration=pointee,
        members=struct.members if struct else None,
    )
    return block_dtypes.holding(array)
