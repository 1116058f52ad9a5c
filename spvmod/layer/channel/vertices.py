"""What the layer tells of the indexes and vertices that draws fetch."""

from spvmod.layer.channel.messages import message


@message
class VertexBinding:
    """This and `VertexAttribute` come before their `VertexInput`."""

    binding: int
    stride: int
    is_per_instance: int
    divisor: int


@message
class VertexAttribute:
    location: int
    binding: int
    format: int
    offset: int


@message
class VertexInput:
    """It comes before its pipeline's `PipelineMade`, or stands in a recording."""

    restarts: int
    """Whether the largest index restarts a strip."""
    has_dynamic_input: int
    has_dynamic_strides: int
    has_dynamic_restart: int


@message
class RestartSet:
    restarts: int


@message
class VertexBufferBound:
    binding: int
    buffer: int
    offset: int
    size: int
    stride: int
    has_stride: int


@message
class IndexBufferBound:
    buffer: int
    offset: int
    size: int
    type: int


@message
class MultiDraws:
    """Those of the next `Action`."""

    data: bytes
    """The arguments of each, as they would lie in an indirect buffer."""
