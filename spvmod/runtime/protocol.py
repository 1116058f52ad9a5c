"""What passes between the caller's process and the device's."""

from typing import Any, NamedTuple

Slot = tuple[int, int]


class Call(NamedTuple):
    """A method of the session's host, which the first call of a session makes from the class `target`."""

    target: str
    arguments: tuple[Any, ...]


# The last call of every session.
CLOSE = Call("close", ())


class Need(NamedTuple):
    """Something to enable, with the ways that the registry has for it."""

    title: str
    ways: list[tuple[str, str, tuple[str, ...]]]
    is_optional: bool = False


class Description(NamedTuple):
    """One physical device."""

    name: str
    kind: str
    """`discrete`, `integrated`, `virtual`, `other` or `cpu`."""
    version: tuple[int, int]
    limits: dict[str, Any]
    """The members of VkPhysicalDeviceLimits."""


class Allocation(NamedTuple):
    size: int
    is_addressed: bool = False


class Descriptors(NamedTuple):
    """One binding, and the positions among the allocations of the buffers that fill it."""

    slot: Slot
    is_uniform: bool
    buffers: tuple[int, ...]


class Program(NamedTuple):
    """A compute pipeline, and one dispatch of it."""

    code: bytes
    entry: bytes
    specialization: dict[int, bytes]
    descriptors: list[Descriptors]
    push_offset: int
    push: bytes
    groups: tuple[int, ...]
