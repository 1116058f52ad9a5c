"""The parts of a manifest, and the layout of the record buffer that they describe. docs/formats.md defines both."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

import attrs

# The record buffer's layout, in 32-bit words.
MAGIC = int.from_bytes(b"SPVR", "little")
HEADER_WORDS = 4  # magic, version, fingerprint, size in words
COUNT_WORDS = 2  # low, high
INVOCATION_WORDS = 4  # entry point from 1, then three coordinates
LOG_HEADER_WORDS = 2  # words used, lines lost
RANGE_WORDS = 4  # start and end, each low then high
UNKNOWN = 0xFFFFFFFF  # a word that the host has not supplied
MAX_BYTES = 1 << 30

# The names of the values that lead a finding to a second place.
RELATED_MARK, RELATED_INVOCATION = "related.mark", "related.invocation"
# The names of a check's extra words: the index into an array of descriptors, and which check failed first.
ELEMENT, FIRST_GROUP = "element", "first_group"
RELATED_ELEMENT, RELATED_ADDRESS = "related.element", ("related.address.low", "related.address.high")
DATA = "data"  # the kind of the log lines that are only for a pass's host side
UNCHECKED = "unchecked"  # the kind of finding by which a check says, on the device, that it ran out of room

Scalar = Literal["bool", "int", "uint", "float", "address"]
Severity = Literal["error", "warning"]
Role = Literal["check", "count", "log", "block"]
Combine = Literal["sum", "min", "max", "or"]
Weight = Literal["incomplete", "limit"]


@attrs.frozen
class Gap:
    """Something that a run did not look at, or did not keep."""

    text: str
    weight: Weight = "incomplete"
    """An incomplete run fails. A limit is what a check cannot look at by its nature, and fails only a strict run."""
    place: str | None = None
    """A source line, or a function and a word offset."""
    module_name: str | None = None

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.module_name, self.place, self.text)))


@attrs.frozen
class Value:
    """One recorded value. Each component takes two words if `width` is 64, and otherwise one."""

    name: str
    type: Scalar
    width: int
    count: int = 1

    @property
    def words(self) -> int:
        return self.count * (2 if self.width == 64 else 1)

    @property
    def dtype(self) -> str:
        if self.type == "float":  # there are several kinds of narrow float, and they were all widened
            return f"float{max(self.width, 32)}"
        return "bool" if self.type == "bool" else f"{'int' if self.type == 'int' else 'uint'}{self.width}"


@attrs.frozen(kw_only=True)
class Position:
    """Where an instruction stands in the source and in the binary."""

    function: str | None = None
    word_offset: int | None = None
    """In the binary as it was before instrumentation."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    descriptor: tuple[int, int] | None = None
    """The set and binding of the resource that it accesses."""


@attrs.frozen(kw_only=True)
class Mark(Position):
    """An instruction that a finding can name as related."""

    label: str = ""


@attrs.frozen(kw_only=True)
class Site(Position):
    """One place in the shader that records something."""

    role: Role
    offset: int | None = None
    """Of its slot, in words. A log site has none."""
    kind: str = ""
    label: str = ""
    values: tuple[Value, ...] = ()
    format: str | None = None
    group: int = 0
    """Checks of one group and kind are alternatives at one instruction, and make one finding."""
    lines: tuple[tuple[str, int], ...] = ()
    """For a block: every file and line that it has code from."""
    severity: Severity = "error"
    related: str | None = None
    """For a check that names a second place: what happened there."""
    extra_words: tuple[str, ...] = ()
    """The names of the words that follow a check's values."""
    order: int = 0
    """Its rank among the checks, in the order in which an invocation first reaches them."""

    @property
    def words(self) -> int:
        """The length of its slot, or of one of its log entries."""
        details = INVOCATION_WORDS + sum([value.words for value in self.values]) + len(self.extra_words)
        return 1 + details if self.role == "log" else COUNT_WORDS + details * (self.role == "check")


@attrs.frozen(kw_only=True)
class ArraySlot:
    """Numbers that probes combine values into, by index. A sum takes two words, and a minimum is stored inverted."""

    label: str
    offset: int
    length: int
    combine: Combine

    @property
    def words(self) -> int:
        return self.length * (COUNT_WORDS if self.combine == "sum" else 1)


@attrs.frozen
class Entry:
    name: str
    stage: str
    coordinates: tuple[str, ...]
    """What the recorded coordinates of an invocation are, such as `GlobalInvocationId.x`."""
    may_be_hidden: bool = False
    """Whether it is a fragment shader that runs before the depth and stencil tests."""


@attrs.frozen
class Region:
    offset: int
    capacity: int


@attrs.frozen(kw_only=True)
class HostWord:
    """A word in which the host says something about a binding. It is UNKNOWN until the host writes it."""

    set: int
    binding: int
    offset: int

    @property
    def slot(self) -> tuple[int, int]:
        return self.set, self.binding


@attrs.frozen(kw_only=True)
class DescriptorCount(HostWord):
    """How many descriptors an unbounded array has."""

    @property
    def warning(self) -> str:
        place = f"{self.set}.{self.binding}"
        return f"indexes into the descriptor array at {place} were not checked: the host gave no count"


@attrs.frozen(kw_only=True)
class BoundSizes(HostWord):
    """How many bytes a descriptor covers. For an array of descriptors, where the table of those sizes is."""

    is_array: bool

    @property
    def warning(self) -> str:
        return f"accesses to {self.set}.{self.binding} were not checked: the host did not say what is bound there"


@attrs.frozen(kw_only=True)
class Shadow(HostWord):
    """Where the table of a binding's shadows is: the memory in which a check keeps its state about each resource."""

    set: int = UNKNOWN
    binding: int = UNKNOWN
    offset: int = 0
    name: str
    subject: Literal["buffer", "image", "pointers", "generation"] = "buffer"
    """The last two have no binding. Any but the first is only asked of a Target that `gives_shadows`."""
    cell_bytes: int = 1
    """How many bytes of the buffer one cell of the shadow stands for. For an image, how many texels."""
    cell_words: int = 1
    entry_words: int = 2
    """Of its table."""
    undefined_only: bool = False
    """Whether only a buffer with undefined contents gets one."""
    warning: str = ""
    """What the report says if the host gives none. Empty where that is no loss."""
    aliased_only: bool = False
    """Whether a buffer needs one only if it is bound twice among the shadows of this name."""
    is_written: bool = True
    """Whether the module may write at the binding."""
    stamp_bits: int = 0
    """For a generation: how many bits the stamps of one workgroup need."""


@attrs.frozen(kw_only=True)
class Member:
    """One of the modules that use a record buffer. Its offsets count from `base`."""

    name: str = ""
    crc32: int = 0
    """Of the instrumented binary."""
    base: int = 0
    first_site: int = 0
    """How many sites the modules before it have. Log entries number the sites of all modules."""
    entry_points: tuple[Entry, ...] = ()
    sites: tuple[Site, ...]
    marks: tuple[Mark, ...] = ()
    arrays: tuple[ArraySlot, ...] = ()
    descriptor_counts: tuple[DescriptorCount, ...] = ()
    bound_sizes: tuple[BoundSizes, ...] = ()
    shadows: tuple[Shadow, ...] = ()
    sources: Mapping[str, Mapping[str, str]] = attrs.Factory(dict)
    gaps: tuple[Gap, ...] = ()
    """Those that were known when the passes ran."""
    is_checked: bool = False
    """Whether a check was applied. It may have proved the module safe, and added no site."""

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(str, self.gaps))

    @property
    def host_words(self) -> tuple[DescriptorCount | BoundSizes | Shadow, ...]:
        return *self.descriptor_counts, *self.bound_sizes, *self.shadows

    @property
    def slots(self) -> set[tuple[int, int]]:
        """The offset and length of each. Sites that always count the same share one."""
        items: list[Site | ArraySlot] = [*self.sites, *self.arrays]
        return {(item.offset, item.words) for item in items if item.offset is not None}

    @cached_property
    def slot_words(self) -> int:
        """Where its last slot ends, and its host words start."""
        return max((offset + words for offset, words in self.slots), default=0)

    @property
    def words(self) -> int:
        """How many it takes from `base` on."""
        return self.slot_words + len(self.host_words)


def table_half_words(capacity: int) -> int:
    """The length of one list of address ranges, with its count. Version 1 has one list, and version 2 has two."""
    return 1 + RANGE_WORDS * capacity


def table_words(capacity: int, version: int) -> int:
    return table_half_words(capacity) if version == 1 else 1 + 2 * table_half_words(capacity)


def table_count_offset(table: Region, version: int) -> int:
    """Where the list that is in force at first starts. In version 2 it follows the word that chooses a list."""
    return table.offset + (version > 1)
