"""One dispatch, draw or trace, with all that was bound for it. The layer and the runtime both produce it."""

from collections.abc import Mapping
from typing import Any

import attrs


@attrs.frozen(kw_only=True)
class Resource:
    """A buffer or an image, as a command has it."""

    name: str | None = None
    """The program's name for it, if it gave one."""
    type: str = "storage_buffer"
    """The descriptor's type, as in reflection. It is `device_address` for a buffer that a pointer leads to."""
    set: int | None = None
    binding: int | None = None
    index: int = 0
    """In an array of descriptors."""
    offset: int | None = None
    """Of a buffer's bound range, in bytes, with any dynamic offset added. None for an image."""
    size: int | None = None
    """Of that range."""
    whole_size: int | None = None
    """Of the buffer."""
    address: int | None = None
    """Of the buffer's first byte, if it has a device address."""
    memory: int = 0
    """Equal for resources in one allocation, which may overlap."""
    memory_offset: int = 0
    """Of the buffer or image in that allocation."""
    is_destroyed: bool = False


@attrs.frozen(kw_only=True)
class CommandShader:
    """A stage of a command's pipeline."""

    stage: str
    hash: str
    """Of the original module: the first 16 digits of its SHA-256."""
    entry_point: str
    specialization: Mapping[int, bytes] = attrs.field(factory=dict, hash=False)
    """The bytes that the pipeline gives for each SpecId."""


@attrs.frozen(kw_only=True)
class Command:
    """A command that a device ran."""

    number: int | None
    """Counts a device's dispatches, draws and traces from 1, in the order of submission. None for a transfer."""
    name: str
    """Vulkan's, such as `vkCmdDispatch`."""
    sizes: tuple[int, ...] = ()
    """Its counts of groups, vertices or rays, in the order of Vulkan's arguments. Empty for an indirect command."""
    labels: tuple[str, ...] = ()
    """The debug labels that were open, outermost first."""
    pipeline: str | None = None
    """The pipeline's name, if it has one."""
    frame: int = 0
    """How many presents came before it."""
    shaders: tuple[CommandShader, ...] = ()
    resources: tuple[Resource, ...] = ()
    """What is bound where its shaders look."""
    push_bytes: bytes = attrs.field(default=b"", repr=False)
    push_constants: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    """The values in `push_bytes`, by member name."""
    may_hide_fragments: bool = True
    """False where a draw is known to have no depth or stencil test."""
    stack: tuple[str, ...] = ()
    """The calls that recorded it, innermost first, where they were asked for."""

    def resource(self, set: int, binding: int, index: int = 0) -> Resource | None:
        """What is bound there, if anything."""
        return next((x for x in self.resources if (x.set, x.binding, x.index) == (set, binding, index)), None)
