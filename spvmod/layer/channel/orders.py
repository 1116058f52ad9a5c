"""What Python tells the layer. An `offset` counts bytes in the record buffer, unless it says otherwise."""

from spvmod.layer.channel.messages import message

CELLS = 1 << 16
"""How many command buffers a device can tell apart. The cells have two words each, and open the record buffer."""
MARKS = 1 << 16
"""A mark is a word in memory that the host can read. The device copies a cell's second word there as it goes."""


@message
class Setup:
    """Answers `DeviceMade`. The orders after it are carried out at once, and again if Python should die."""

    token: int
    takes_stacks: int
    jobs_before_dispatches: int
    """Whether a job point goes before each dispatch and trace."""
    jobs_before_passes: int
    addressed_usage: int
    """A buffer with any of these usages gets an address, so that jobs can read it."""
    captures: int
    """Whether to ask with `Dispatching`, and to let images be copied."""
    asks_when_finished: int
    data: bytes
    """The shader that does jobs."""


@message
class Code:
    number: int
    data: bytes
    """Empty where the driver is to get the original."""


@message
class PushWords:
    """The pipeline or shader object leaves the last of the push constants to the layer."""


@message
class Free:
    memory: int


@message
class Stop:
    """End the program."""


# For a submission


@message
class Submission:
    """The orders that follow are for this batch of the call."""

    batch: int
    number: int
    outbox_size: int
    """Of memory that the host reads when the batch has finished. The first 8 bytes are the layer's."""


@message
class Return:
    """Send a part of the outbox: a count of words, which stands at this offset in it, and then those words."""

    offset: int


@message
class Before:
    """The commands that follow go before this command buffer of the batch, or after the last."""

    position: int


# Commands to record


@message
class Barrier:
    pass


@message
class Fill:
    offset: int
    size: int
    word: int


@message
class Write:
    offset: int
    data: bytes


@message
class WriteOutboxAddress:
    offset: int


@message
class RunJobs:
    word: int
    """Where the list begins."""


@message
class CopyImage:
    """Copy one level of an image into the record buffer, and leave the image in its layout."""

    image: int
    layout: int
    aspects: int
    """All that the image has, for the barriers."""
    aspect: int
    level: int
    layer: int
    layers: int
    width: int
    height: int
    depth: int
    offset: int
