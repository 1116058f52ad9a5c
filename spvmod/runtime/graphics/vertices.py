"""Vertex data for a vertex shader's inputs."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs
import numpy

from spvmod.command import Resource
from spvmod.errors import UsageError
from spvmod.gpu.images import block_bytes
from spvmod.gpu.vertex_bounds import DrawRange, IndexBuffer, VertexStream, vertex_faults
from spvmod.instrument.report.findings import Finding
from spvmod.reflection import InterfaceVariable, Stage
from spvmod.runtime.inputs import formats
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.formats import Format
from spvmod.runtime.inputs.resources import Buffer
from spvmod.runtime.process.protocol import Attribute
from spvmod.runtime.resident import DeviceBuffer
from spvmod.text import listing, plain


@attrs.frozen
class Located:
    """One location of an input or output. A matrix or an array has one of these for each column or element."""

    variable: InterfaceVariable
    location: int
    component: int
    format: Format


def locations_of(variables: Iterable[InterfaceVariable]) -> Iterator[Located]:
    # The members of an array of structs have the locations of its first element, so each comes with a shift.
    pending = [(item, 0) for item in variables][::-1]
    while pending:
        item, shift = pending.pop()
        if item.members:
            count = math.prod(length or 1 for length in item.dims)
            shifts = [shift + element * (item.locations or 0) // count for element in range(count)]
            pending += [(member, moved) for moved in shifts for member in item.members][::-1]
        elif item.location is not None and item.format is not None:
            format = formats.format_named(item.format)
            step = 2 if format.dtype.itemsize * format.channels > 16 else 1
            for at in range(0, item.locations or 1, step):
                yield Located(item, item.location + shift + at, item.component or 0, format)


@attrs.frozen
class Vertices:
    attributes: tuple[Attribute, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    """One for each attribute."""
    indices: Buffer | None = None
    length: int = 3
    """How many vertices to draw."""
    faults: tuple[Finding, ...] = ()
    """Of the indices that lie past the vertices. Those have been replaced by 0."""


def _title(variable: InterfaceVariable) -> str:
    return f"{plain(variable.name or 'unnamed')} (location {variable.location})"


def _by_input(inputs: list[InterfaceVariable], given: Mapping[Any, Any]) -> dict[int, Any]:
    """The caller's values by the position of their input."""
    values = {}
    for key, value in given.items():
        # HLSL and Slang compilers name an input after its parameter, as in `input.position` or `in.var.POSITION`.
        names = [(item.location, item.name, item.semantic, (item.name or "").rpartition(".")[2]) for item in inputs]
        found = [at for at, own in enumerate(names) if key in own]
        if len(found) != 1 or found[0] in values:
            problem = "no vertex input" if not found else "more than one vertex input or key"
            raise UsageError(f"{problem} is {key!r}; there are: {listing(map(_title, inputs))}")
        values[found[0]] = value
    if missing := [item for at, item in enumerate(inputs) if at not in values and item.used]:
        raise UsageError(
            f"no value was given for the vertex input {listing(map(_title, missing))}; give arrays by name in "
            "`vertices` (--vertices on the command line)"
        )
    return values


def _rows(title: str, value: Any, parts: list[Located]) -> Array:
    """As (vertex, location, component), in the input's own type."""
    format = parts[0].format
    try:
        array = numpy.asarray(value)
        if not isinstance(value, numpy.ndarray) and format.seen_as == "float":
            array = array.astype("f8")
    except (TypeError, ValueError):
        array = numpy.zeros(())
    per_vertex = math.prod(array.shape[1:])
    if not array.ndim or not array.size or per_vertex % len(parts) or per_vertex // len(parts) > 4:
        wanted = ", ".join(map(str, ["vertices", *[len(parts)] * (len(parts) > 1), format.channels]))
        raise UsageError(f"the vertex input {title} takes numbers of the shape ({wanted}), not {array.shape}")
    return formats.to_format(f"the vertex input {title}", array, format).reshape(len(array), len(parts), -1)


def _indexed(vertices: Vertices, given: Any) -> Vertices:
    resident = given if isinstance(given, DeviceBuffer) else None
    if resident and resident.dtype != numpy.uint32:
        raise UsageError(f"indices on the device have to be uint32, not {resident.dtype.name}")
    given = resident.read() if resident else given
    array = numpy.asarray(given).ravel() if isinstance(given, numpy.ndarray | list | tuple | range) else numpy.zeros(0)
    if array.dtype.kind not in "ui" or not array.size:
        raise UsageError("indices takes an array of whole numbers")
    array = formats.checked_integers("indices", array, numpy.dtype("<u4"))
    streams = {
        buffer.title: VertexStream(
            resource=Resource(
                name=buffer.title,
                type="vertex_buffer",
                offset=buffer.offset,
                size=buffer.size,
                whole_size=buffer.whole_size,
            ),
            stride=attribute.stride,
            extent=attribute.offset + block_bytes(attribute.format),
        )
        for attribute, buffer in zip(vertices.attributes, vertices.buffers, strict=True)
    }
    faults: tuple[Finding, ...] = ()
    if (outside := array >= min((item.length for item in streams.values()), default=1 << 32)).any():
        indices = IndexBuffer(resource=Resource(type="index_buffer"), values=array.data, length=array.size)
        faults = tuple(vertex_faults(DrawRange(count=array.size), list(streams.values()), indices))
        array[outside] = 0
    return attrs.evolve(vertices, indices=Buffer("the indices", bytearray(array)), length=array.size, faults=faults)


def vertex_data(stage: Stage, given: Any, indices: Any) -> Vertices:
    """`given` is a count, or arrays by the name or location of each input."""
    if isinstance(given, numpy.ndarray) and given.dtype.names:
        given = {name: given[name] for name in given.dtype.names}
    is_count = isinstance(given, int | numpy.integer) and 0 <= given < 1 << 32
    if not (is_count or given is None or isinstance(given, Mapping)):
        raise UsageError("vertices takes a number of vertices, or a dictionary of arrays by the names of the inputs")
    inputs = [item for item in stage.inputs if item.location is not None]
    values = _by_input(inputs, given if isinstance(given, Mapping) else {})
    arrays = {
        at: _rows(_title(inputs[at]), value, list(locations_of([inputs[at]])))
        for at, value in values.items()
        if not isinstance(value, DeviceBuffer)
    }
    counts = {len(arrays[at]) if at in arrays else (value.shape or (1,))[0] for at, value in values.items()}
    if len(counts) > 1:
        raise UsageError(f"the vertex inputs were given different numbers of vertices: {listing(sorted(counts))}")
    count = int(given) if is_count else next(iter(counts), None)
    attributes: dict[int, tuple[Attribute, Buffer]] = {}
    for at, item in enumerate(inputs):
        for part, located in enumerate(locations_of([item])):
            if isinstance(values.get(at), DeviceBuffer):
                attributes[located.location] = _resident_attribute(values[at], located, part)
                continue
            # Inputs can share a location, so each location gets four components, which start as Vulkan's defaults.
            format = formats.plain_format(located.format.dtype, 4, located.format.seen_as)
            if located.location not in attributes:
                defaults = numpy.array([0, 0, 0, 1], format.dtype).tobytes()
                # Where no input has data, every vertex reads the same defaults.
                attribute = Attribute(located.location, format.name, len(defaults) if counts else 0, 0)
                data = bytearray(defaults) * max(counts, default=1)
                attributes[located.location] = attribute, Buffer(_title(item), data)
            if at in arrays:
                rows = arrays[at][:, part, : located.format.channels]
                table = numpy.frombuffer(attributes[located.location][1].data, format.dtype).reshape(-1, 4)
                table[:, located.component : located.component + rows.shape[1]] = rows
    described, buffers = zip(*attributes.values(), strict=True) if attributes else ((), ())
    vertices = Vertices(tuple(described), tuple(buffers), length=3 if count is None else count)
    return vertices if indices is None else _indexed(vertices, indices)


def _resident_attribute(buffer: DeviceBuffer, located: Located, part: int) -> tuple[Attribute, Buffer]:
    title, parts = _title(located.variable), located.variable.locations or 1
    channels = math.prod(buffer.shape[1:]) // parts
    if buffer.dtype != located.format.dtype or not 1 <= channels <= 4:
        raise UsageError(
            f"the vertex input {title} has the format {located.format.name}, and {buffer!r} is not laid out in it"
        )
    format, size = (
        formats.plain_format(buffer.dtype, channels, located.format.seen_as),
        channels * buffer.dtype.itemsize,
    )
    attribute = Attribute(located.location, format.name, parts * size, part * size)
    return attribute, Buffer(title, bytearray(), resident=buffer)
