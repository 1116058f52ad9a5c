"""The parts of a manifest, and the layout of the record buffer that they describe. docs/formats.md defines both."""

from collections.abc import Mapping
from typing import Literal

import attrs

from spvmod.instrument.format.schema import ADDED_LATER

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

Scalar = Literal["bool", "int", "uint", "float", "address"]
Severity = Literal["error", "warning"]
Role = Literal["check", "count", "log", "block"]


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


@attrs.frozen(kw_only=True)
class Mark(Position):
    """An instruction that a finding can name as related."""

    label: str = attrs.field(default="", metadata=ADDED_LATER)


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
    severity: Severity = attrs.field(default="error", metadata=ADDED_LATER)
    related: str | None = attrs.field(default=None, metadata=ADDED_LATER)
    """For a check that names a second place: what happened there."""

    @property
    def words(self) -> int:
        """The length of its slot, or of one of its log entries."""
        details = INVOCATION_WORDS + sum([value.words for value in self.values])
        return 1 + details if self.role == "log" else COUNT_WORDS + details * (self.role == "check")


@attrs.frozen
class Entry:
    name: str
    stage: str
    coordinates: tuple[str, ...]
    """What the recorded coordinates of an invocation are, such as `GlobalInvocationId.x`."""


@attrs.frozen
class Region:
    offset: int
    capacity: int


@attrs.frozen
class DescriptorCount:
    """Where the host may write how many descriptors an unbounded array has."""

    set: int
    binding: int
    offset: int


@attrs.frozen
class Shadow:
    """Where the host may say that it has laid out memory in which a check keeps its state about a bound buffer."""

    name: str
    set: int
    binding: int
    offset: int
    cell_bytes: int
    """How many bytes of the buffer one cell of the shadow stands for."""
    cell_words: int
    undefined_only: bool
    """Whether only a buffer with undefined contents gets one."""
    warning: str
    """What the report says if the host gives none. Empty where that is no loss."""
    aliased_only: bool = False
    """Whether a buffer needs one only if it is bound twice among the shadows of this name."""


@attrs.frozen(kw_only=True)
class Member:
    """One of the modules that share a record buffer. Its offsets count from `base`."""

    name: str = ""
    crc32: int = 0
    """Of the instrumented binary."""
    base: int = 0
    first_site: int = 0
    """How many sites the modules before it have. Log entries number the sites of all modules."""
    entry_points: tuple[Entry, ...] = ()
    sites: tuple[Site, ...] = ()
    marks: tuple[Mark, ...] = ()
    descriptor_counts: tuple[DescriptorCount, ...] = ()
    shadows: tuple[Shadow, ...] = ()
    sources: Mapping[str, Mapping[str, str]] = attrs.Factory(dict)
    notes: tuple[str, ...] = ()

    @property
    def host_words(self) -> list[int]:
        """The offsets, from the start of the buffer, of the words that are UNKNOWN until the host writes them."""
        counts = [item.offset for item in self.descriptor_counts]
        return [self.base + offset for offset in counts + [item.offset for item in self.shadows]]


def table_half_words(capacity: int) -> int:
    """The length of one list of address ranges, with its count. Version 1 has one list, and version 2 has two."""
    return 1 + RANGE_WORDS * capacity


def table_words(capacity: int, version: int) -> int:
    return table_half_words(capacity) if version == 1 else 1 + 2 * table_half_words(capacity)


def table_count_offset(table: Region, version: int) -> int:
    """Where the list that is in force at first starts. In version 2 it follows the word that chooses a list."""
    return table.offset + (version > 1)
