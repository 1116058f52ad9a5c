"""From the caller's values to the bytes of buffers and push constants, and back after the run."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs
import numpy

from spvmod.errors import LimitError, OperandError, UsageError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import NumberType, types_within
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.runtime.inputs import block_arrays, block_dtypes, structured_arrays
from spvmod.runtime.inputs.block_dtypes import MAX_BUFFER_BYTES, Array
from spvmod.runtime.inputs.member_values import (
    OMITTED,
    Pattern,
    as_numbers,
    by_member,
    check_plain,
    element_count,
    member_keys,
    member_names,
)
from spvmod.runtime.inputs.resources import Buffer
from spvmod.runtime.resident import DeviceBuffer
from spvmod.text import plain


@attrs.frozen
class _Task:
    """Write `value` to `member`, which lies at `start` in `buffer`. Its result goes to `holder[key]`."""

    title: str
    member: Member
    value: Any
    buffer: Buffer
    start: int
    is_strict: bool
    holder: Any
    key: Any


class Packer:
    """Call `add` for each buffer, then `pack`, then `link` once the addresses are known, and `unpack` after the run.

    It works through a list of tasks rather than by recursion, so structs may nest and pointers may chain to any depth.
    """

    def __init__(self, pointees: Iterable[Layout], *, has_signless_integers: bool) -> None:
        self._has_signless_integers = has_signless_integers
        self.buffers: list[Buffer] = []
        self.notes: list[str] = []
        self._pointees: dict[Type, Layout] = {layout.declaration: layout for layout in pointees}
        self._tasks: list[_Task] = []
        self._views: list[tuple[Any, Any, Array]] = []
        self._pointers: list[tuple[_Task, Buffer]] = []
        self._addresses: Mapping[Buffer, int] = {}
        self._converted: list[structured_arrays.FieldPair] = []
        # Each value's buffer by the value's id, so that pointers can share a buffer and form cycles. The value is kept
        # here too, because Python reuses the id of an object that has been freed.
        self._known: dict[int, tuple[Any, Buffer]] = {}

    def add(self, title: str, value: Any, layouts: list[Layout], *, is_strict: bool, is_raw: bool = False) -> Buffer:
        """A new buffer, which the shader may view through any of `layouts`. Members are named by the first.

        `is_strict` forbids leaving out a member that is used, and `is_raw` allows any dtype.
        """
        if isinstance(value, DeviceBuffer):
            self.notes += block_arrays.check_bytes(title, value.dtype, value.nbytes, layouts, is_raw)
            return self.add_resident(title, value)
        buffer = Buffer(title, bytearray())
        self.buffers.append(buffer)
        self._known.setdefault(id(value), (value, buffer))
        if isinstance(value, bytes | bytearray | memoryview):
            value = numpy.frombuffer(bytes(value), numpy.uint8)
        is_array = isinstance(value, numpy.ndarray | numpy.void)
        if is_array and not (layouts and block_dtypes.needs_padding(layouts[0], numpy.asarray(value))):
            self._add_array(buffer, numpy.asarray(value), layouts, is_raw)
            return buffer
        layout = layouts[0]
        is_fixed = layout.runtime_stride is None and len(layout.members) != 1
        if isinstance(value, Pattern) and value.length is not None and is_fixed:
            raise UsageError(f"{title} has a fixed size, so give it no length")
        if len(layout.members) != 1 and not isinstance(value, Mapping | Pattern):
            raise UsageError(f"{title} takes an array, or values by member name: {member_names(layout.members)}")
        is_whole = isinstance(value, Mapping) or len(layout.members) != 1
        given = by_member(title, value, layout.members, is_strict) if is_whole else [value]
        opens = [
            (member, item) for member, item in zip(layout.members, given, strict=True) if block_dtypes.is_open(member)
        ]
        size = layout.size_for(element_count(title, *opens[0]) if opens else 0)
        if size > MAX_BUFFER_BYTES:
            raise LimitError(f"{title} would take {size:,} bytes, and a buffer can have at most {MAX_BUFFER_BYTES:,}")
        buffer.data = bytearray(size)
        if is_whole:
            buffer.value = self._enter(title, layout.members, given, buffer, 0, is_strict)
        else:
            member = layout.members[0]
            self._tasks.append(_Task(title, member, value, buffer, member.offset or 0, is_strict, buffer, None))
        for other in layouts:
            block_dtypes.check_size(title, size, other, whole_elements=False)
        return buffer

    def add_members(self, buffer: Buffer, values: Mapping[Any, Any], layout: Layout, *, is_strict: bool) -> Any:
        """Fill part of a buffer that is not among `buffers`. Returns the dictionary that `unpack` completes."""
        given = by_member(buffer.title, values, layout.members, is_strict)
        return self._enter("", layout.members, given, buffer, 0, is_strict)

    def pack(self) -> None:
        """Write everything but the addresses."""
        while self._tasks:
            task = self._tasks.pop()
            is_address = task.member.pointer_to is not None or _is_integer_address(task.member, task.value)
            if task.value is OMITTED or (isinstance(task.value, Pattern) and not is_address):
                self._put_pattern(task)
            elif isinstance(task.value, numpy.ndarray | numpy.void) and task.member.members is not None:
                self._put_bytes(task)
            elif task.member.dims and (is_address or task.member.members is not None):
                self._put_elements(task)
            elif task.member.members is not None:
                given = by_member(task.title, task.value, task.member.members, task.is_strict)
                _store(
                    task, self._enter(task.title, task.member.members, given, task.buffer, task.start, task.is_strict)
                )
            elif is_address:
                self._put_pointer(task)
            else:
                self._put_numbers(task)

    def pointer_titles(self, buffer: Buffer) -> list[str]:
        """The paths of the pointers in `buffer` that lead to other buffers."""
        return [task.title for task, _ in self._pointers if task.buffer is buffer]

    def link(self, addresses: Mapping[Buffer, int]) -> None:
        self._addresses = addresses
        for task, target in self._pointers:
            task.buffer.data[task.start : task.start + 8] = addresses[target].to_bytes(8, "little")

    def unpack(self) -> None:
        """Complete each buffer's `value` from its `data`, which now holds the contents after the run."""
        for pair in self._converted:
            structured_arrays.copy_out(pair)
        for holder, key, view in self._views:
            if isinstance(holder, Buffer):
                holder.view = view
                holder.value = view.astype(view.dtype if holder.value is None else holder.value, order="C", copy=False)
            else:
                holder[key] = view.copy()[()]
        by_address = {address: buffer for buffer, address in self._addresses.items()}
        for task, given in self._pointers:  # the shader may have stored another address
            address = int.from_bytes(task.buffer.data[task.start : task.start + 8], "little")
            target = given if address == self._addresses.get(given, 0) else by_address.get(address)
            _store(task, target.value if target else numpy.uint64(address))

    def add_resident(self, title: str, resident: DeviceBuffer) -> Buffer:
        if id(resident) not in self._known:
            self.buffers.append(Buffer(title, bytearray(), value=resident, resident=resident))
            self._known[id(resident)] = resident, self.buffers[-1]
        return self._known[id(resident)][1]

    def _add_array(self, buffer: Buffer, array: Array, layouts: list[Layout], is_raw: bool) -> None:
        check_plain(buffer.title, array)
        if not is_raw and (converted := block_arrays.convert_records(buffer.title, array, layouts)):
            buffer.data, buffer.value = converted.data, converted.result
            self._converted += converted.pairs
            return
        self.notes += block_arrays.check_bytes(buffer.title, array.dtype, array.nbytes, layouts, is_raw)
        buffer.data, buffer.value = bytearray(array.nbytes), array.dtype  # `unpack` converts back to it
        view = numpy.ndarray(array.shape, array.dtype.newbyteorder("<"), buffer.data)
        view[...] = array
        self._views.append((buffer, None, view))

    def _enter(
        self, title: str, parts: tuple[Member, ...], given: list[Any], buffer: Buffer, start: int, is_strict: bool
    ) -> dict[str, Any]:
        holder = dict.fromkeys(member_keys(parts))
        for key, member, value in reversed(list(zip(holder, parts, given, strict=True))):
            path = f"{title[-200:]}.{plain(key)}" if title else plain(key)
            self._tasks.append(_Task(path, member, value, buffer, start + (member.offset or 0), is_strict, holder, key))
        return holder

    def _view(self, task: _Task) -> Array:
        is_open = block_dtypes.is_open(task.member)
        count = (len(task.buffer.data) - task.start) // (task.member.array_stride or 1) if is_open else 0
        view = block_dtypes.view(task.member, task.buffer.data, task.start, count)
        self._views.append((task.holder, task.key, view))
        return view

    def _put_pattern(self, task: _Task) -> None:
        pending = [self._view(task)]
        is_whole = block_dtypes.is_open(task.member) or task.value is OMITTED
        if not is_whole and task.value.length not in (None, *pending[0].shape[:1]):
            raise UsageError(f"{task.title} has a fixed size, so give it no length")
        if task.value.make is None:
            return
        if any(type.is_pointer for type in types_within(task.member.declaration)):
            raise UsageError(f"{task.title} holds pointers, so only zeros can fill it")
        while pending:
            view = pending.pop()
            if view.dtype.names:
                pending += [view[name] for name in view.dtype.names]
            else:
                view[...] = task.value.make(view.size, view.dtype).reshape(view.shape)

    def _put_bytes(self, task: _Task) -> None:
        array, view = numpy.asarray(task.value), self._view(task)
        size = view.nbytes
        check_plain(task.title, array)
        if array.dtype.names and not structured_arrays.has_same_bytes(array.dtype, view.dtype):
            for pair in structured_arrays.pair_fields(task.title, array, view, task.member.members or ()):
                structured_arrays.copy_in(pair)
            return
        if note := block_dtypes.check_dtype(task.title, array.dtype, task.member.declaration):
            self.notes.append(note)
        if array.nbytes != size:
            raise UsageError(f"{task.title} takes {size:,} bytes, and was given {array.nbytes:,}")
        data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
        memoryview(task.buffer.data)[task.start : task.start + size] = data

    def _put_elements(self, task: _Task) -> None:
        member, values = task.member, task.value
        if not isinstance(values, list | tuple) or member.dims[0] not in (None, len(values)):
            raise UsageError(
                f"{task.title} takes a list of {member.dims[0] or 'any number of'} elements, each given by itself"
            )
        stride = member.array_stride or 0
        element = attrs.evolve(member, dims=member.dims[1:], array_strides=member.array_strides[1:], size=stride)
        _store(task, holder := [None] * len(values))
        for at, value in reversed(list(enumerate(values))):
            start = task.start + at * stride
            self._tasks.append(
                _Task(f"{task.title}[{at}]", element, value, task.buffer, start, task.is_strict, holder, at)
            )

    def _put_numbers(self, task: _Task) -> None:
        view, value = self._view(task), task.value
        if isinstance(value, numpy.ndarray) and block_dtypes.is_open(task.member):
            check_plain(task.title, value)
            if value.dtype.newbyteorder("<") != view.dtype:
                raise UsageError(f"{task.title} holds {view.dtype.name}, not {value.dtype.name}")
        elif not (isinstance(value, numpy.ndarray) and value.dtype == view.dtype):
            scalar = block_dtypes.element_type(task.member).scalar_type
            assert isinstance(scalar, NumberType)
            items = as_numbers(task.title, value)
            numbers = items.ravel().tolist()
            if self._has_signless_integers and view.dtype.kind == "u":
                span = 1 << 8 * view.itemsize
                numbers = [x + span if isinstance(x, int) and -span // 2 <= x < 0 else x for x in numbers]
            try:
                bits = [scalar.format.bits_of(item) for item in numbers]
            except (OperandError, ValueError) as error:
                raise UsageError(f"{task.title}: {error}") from None
            value = numpy.array(bits, f"<u{view.itemsize}").view(view.dtype).reshape(items.shape)
        if value.shape != view.shape and (value.ndim > 1 or value.size != view.size):
            wanted = f"the shape {view.shape}" if view.ndim else "one number"
            raise UsageError(f"{task.title} takes {wanted}, and was given the shape {value.shape}")
        view[...] = value.reshape(view.shape)

    def _put_pointer(self, task: _Task) -> None:
        value = task.value
        if value is None or isinstance(value, int | numpy.integer):
            if not 0 <= (address := int(value or 0)) < 1 << 64:
                raise UsageError(f"{task.title}: {address} is not an address")
            self._view(task)[...] = address
            return
        if id(value) in self._known and not isinstance(value, Pattern | tuple | bytes):
            target = self._known[id(value)][1]
        elif layout := block_arrays.pointee_layout(task.member, value, self._pointees):
            target = self.add(task.title, value, [layout], is_strict=False)
        elif isinstance(value, DeviceBuffer):
            target = self.add_resident(task.title, value)
        else:
            if isinstance(value, Pattern):
                count, words = value.length or 0, numpy.dtype("<u4")
                value = value.make(count, words) if value.make else numpy.zeros(count, words)
            if not isinstance(value, numpy.ndarray):
                raise UsageError(f"{task.title} takes an array, an address or None")
            self.buffers.append(target := Buffer(task.title, bytearray()))
            self._known[id(value)] = value, target
            self._add_array(target, value, [], True)
        target.is_addressed = True
        if target.resident:  # a pointer into a slice may reach the whole buffer
            self.add_resident(task.title, target.resident._whole).is_addressed = True
        self._pointers.append((task, target))


def _store(task: _Task, value: Any) -> None:
    if isinstance(task.holder, Buffer):
        task.holder.value = value
    else:
        task.holder[task.key] = value


def _is_integer_address(member: Member, value: Any) -> bool:
    """Some shaders take an address as an integer, and convert it themselves."""
    if member.type_name != "uint64" or member.dims:
        return False
    if isinstance(value, Pattern):
        return value.length is not None
    return isinstance(value, DeviceBuffer) or (isinstance(value, numpy.ndarray) and value.ndim > 0)
