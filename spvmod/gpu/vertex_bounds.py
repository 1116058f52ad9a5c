"""Whether a draw fetches an index, a vertex or an instance past the end of its buffer."""

from collections.abc import Iterator, Sequence

import attrs

from spvmod.command import Resource
from spvmod.instrument.report.findings import Finding


@attrs.frozen(kw_only=True)
class VertexStream:
    """A vertex buffer binding that the pipeline's attributes read."""

    resource: Resource
    """Its `size` counts from the bound offset."""
    stride: int
    extent: int
    """The end of the attribute that reaches furthest into an element."""
    divisor: int | None = None
    """How many instances share an element, with 0 for all. None where the binding advances by vertex."""

    @property
    def length(self) -> int:
        """How many elements can be fetched."""
        room = (self.resource.size or 0) - self.extent
        return 0 if room < 0 else room // self.stride + 1 if self.stride else 1 << 64


@attrs.frozen(kw_only=True)
class IndexBuffer:
    resource: Resource
    values: Sequence[int]
    """Those that the draw fetches and the buffer holds, from the draw's first index on."""
    length: int
    """How many the buffer holds from the bound offset."""
    restart: int | None = None
    """The value that restarts a strip, if that is enabled."""


@attrs.frozen(kw_only=True)
class DrawRange:
    """The arguments of vkCmdDraw or vkCmdDrawIndexed. `count` and `first` are of vertices, or of indices."""

    count: int
    instances: int = 1
    first: int = 0
    first_instance: int = 0
    vertex_offset: int = 0


def vertex_faults(
    draw: DrawRange, streams: Sequence[VertexStream], indices: IndexBuffer | None = None
) -> Iterator[Finding]:
    """At most one for each buffer. Its count is of the indices, vertices or instances that lie outside."""
    if not draw.count or not draw.instances:
        return
    drawn = range(draw.first, draw.first + draw.count)
    vertices: Sequence[int] = drawn
    if indices:
        yield from _fault("index", indices.resource, _outside(drawn, indices.length), indices.length)
        vertices = [(value + draw.vertex_offset) % (1 << 32) for value in indices.values if value != indices.restart]
    for stream in streams:
        if stream.divisor is None:
            yield from _fault("vertex", stream.resource, _outside(vertices, stream.length), stream.length)
        else:
            count = (draw.instances - 1) // stream.divisor + 1 if stream.divisor else 1
            fetched = range(draw.first_instance, draw.first_instance + count)
            yield from _fault("instance", stream.resource, _outside(fetched, stream.length), stream.length)


def _outside(numbers: Sequence[int], length: int) -> Sequence[int]:
    if isinstance(numbers, range):
        return range(max(numbers.start, length), numbers.stop)
    return [number for number in numbers if number >= length] if max(numbers, default=0) >= length else ()


def _fault(noun: str, resource: Resource, outside: Sequence[int], length: int) -> Iterator[Finding]:
    if outside:
        yield Finding(
            kind="vertex-bounds",
            label=f"the draw fetches {'a' if noun == 'vertex' else 'an'} {noun} past the end of its buffer",
            values={noun: outside[0], "length": length},
            count=len(outside),
            resource=resource,
            invocation=None,
            function="vertex input",
            word_offset=None,
            file=None,
            line=None,
            column=None,
            source_text=None,
        )
