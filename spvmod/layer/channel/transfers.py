"""The events of commands that move or set memory without a shader. All but the last are in a recording."""

from spvmod.layer.channel.messages import message


@message
class Copied:
    """Only its subclasses are sent."""

    source: int
    target: int
    is_second_form: int
    """Whether the command's name ends in 2."""
    data: bytes
    """Its regions, as the structs of the first form."""


@message
class BufferCopied(Copied):
    pass


@message
class BufferCopiedToImage(Copied):
    pass


@message
class ImageCopiedToBuffer(Copied):
    pass


@message
class ImageCopied(Copied):
    pass


@message
class ImageBlitted(Copied):
    pass


@message
class ImageResolved(Copied):
    pass


@message
class BufferSet:
    """By a fill, an update or a marker."""

    buffer: int
    offset: int
    size: int
    stage: int
    data: bytes
    """The command's name."""


@message
class QueriesCopied:
    buffer: int
    offset: int
    count: int
    stride: int
    flags: int


@message
class ImageCleared:
    image: int
    is_color: int
    data: bytes
    """Its VkImageSubresourceRanges."""


@message
class Unfollowed:
    """A command whose accesses the layer does not follow."""

    writes_anywhere: int
    """Whether it writes to device addresses, which may lie in any buffer."""
    data: bytes
    """Its name."""


@message
class HostWroteImage:
    image: int
    data: bytes
    """A VkImageSubresourceLayers, a VkOffset3D and a VkExtent3D."""
