"""Records of what a shader takes from its host: descriptors, heaps, push constants and specialization constants."""

from collections.abc import Iterable

import attrs

from spvmod.analysis.memory.summaries import Summaries
from spvmod.hlsl import UserType
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Constant, Variable
from spvmod.reflection.model.layouts import Layout, Member


class Access:
    """One instruction that can touch a resource."""

    __slots__ = ("_kind", "_start", "_summaries")
    __match_args__ = ("kind", "instruction")
    _kind: str
    _summaries: Summaries
    _start: int

    @property
    def kind(self) -> str:
        """`read`, `write`, `atomic` or `query`."""
        return self._kind

    @property
    def instruction(self) -> Instruction:
        """The instruction in the module itself. It stays the same object if it is moved or erased later."""
        return self._summaries.instruction_at(self._start)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Access) and self.kind == other.kind and self.instruction is other.instruction

    def __hash__(self) -> int:
        return hash((self.kind, self.instruction))

    def __repr__(self) -> str:
        return f"Access(kind={self.kind!r}, instruction={self.instruction!r})"


def accesses_at(summaries: Summaries, sites: Iterable[tuple[str, int]]) -> tuple[Access, ...]:
    """Each site is a kind of access and the word at which its instruction starts.

    Most callers never ask for the instruction, so its object is built only when they do.
    """
    found = []
    for kind, start in sites:
        access = Access()
        access._kind, access._summaries, access._start = kind, summaries, start
        found.append(access)
    return tuple(found)


class _Accessed:
    """A resource that has `sites`, the instructions that can touch it."""

    __slots__ = ()
    sites: tuple[Access, ...]

    @property
    def access(self) -> tuple[str, ...]:
        """The kinds of access, sorted."""
        return tuple(sorted({site.kind for site in self.sites}))

    def accesses(
        self, *, reads: bool = False, writes: bool = False, atomics: bool = False, queries: bool = False
    ) -> tuple[Access, ...]:
        """The accesses of the chosen kinds, or all. An atomic also counts as the read and write that it does."""
        wanted = {"read": reads, "write": writes, "atomic": atomics, "query": queries}

        def is_wanted(site: Access) -> bool:
            if site.kind != "atomic" or atomics:
                return wanted[site.kind]
            name = site.instruction.opcode.name
            return (reads and name not in ("AtomicStore", "AtomicFlagClear")) or (writes and name != "AtomicLoad")

        return tuple(filter(is_wanted, self.sites)) if any(wanted.values()) else self.sites


def overlaps(offset: int, size: int, stride: int, start: int, end: int | None) -> bool:
    """Whether `size` bytes from `offset + k * stride` meet the bytes from `start` to `end`, for some k."""
    if stride:  # the first repetition that ends after `start`
        offset += ((start - offset - size) // stride + 1) * stride
    return start < offset + size and (end is None or offset < end)


@attrs.frozen
class ByteRange:
    """`size` bytes from `offset + k * stride`, for any integer k.

    `set` and `binding` are None for push constants, shader records and buffers from a heap.
    """

    set: int | None
    binding: int | None
    access: str
    offset: int
    size: int
    stride: int
    element: int | None
    """Which buffer of an array or heap, where that is constant."""
    start: int
    end: int | None
    """Every access lies between `start` and `end`, as long as no index leaves its array. None is unbounded."""
    name: str | None
    """The variable's name. Where several variables share the binding, it is the first one's."""

    def overlaps(self, start: int, end: int) -> bool:
        """Whether it holds any of the bytes from `start` up to `end`, between its own `start` and `end`."""
        start, end = max(start, self.start), end if self.end is None else min(end, self.end)
        return start < end and overlaps(self.offset, self.size, self.stride, start, end)


@attrs.frozen
class ImageTraits:
    dim: str
    """`1d`, `2d`, `3d`, `cube`, `rect`, `buffer` or `subpass_data`."""
    arrayed: bool
    multisampled: bool
    depth: bool | None
    """None where the module does not say."""
    format: str | None
    """Vulkan's name, such as `R8G8B8A8_UNORM`."""
    sampled_type: str


@attrs.frozen
class Binding(_Accessed):
    """One variable with a descriptor binding.

    In a Stage, the fields about its use describe that entry point. In a Reflection, they describe all of them together.
    """

    name: str | None
    set: int
    binding: int
    type: str | None
    """Vulkan's descriptor type, such as `storage_buffer`; None where Vulkan has none for it."""
    count: int | None
    """How many descriptors; None is unbounded."""
    dims: tuple[int | None, ...]
    used: bool
    """Whether the code refers to it at all. Vulkan's static use also counts what an interface only lists."""
    sites: tuple[Access, ...]
    indices: tuple[int, ...]
    """The elements of an array of descriptors that constant indices select."""
    dynamically_indexed: bool
    qualifiers: tuple[str, ...]
    """Such as `non_writable`, whether on the variable or on every member."""
    user_type: str | None
    layout: Layout | None
    """Of a buffer."""
    word_offsets: tuple[int, ...] | None
    image: ImageTraits | None
    input_attachment_index: int | None
    aliased: bool
    """Whether another variable has the same set and binding."""
    counter: Variable | None
    """The buffer that holds its append, consume or increment counter."""
    is_counter: bool
    variable: Variable

    @property
    def result_id(self) -> int:
        return self.variable.id

    @property
    def hlsl_type(self) -> UserType | None:
        """`user_type`, parsed."""
        return UserType.parse(self.user_type) if self.user_type else None

    @property
    def size(self) -> int | None:
        return self.layout.size if self.layout else None

    @property
    def runtime_stride(self) -> int | None:
        return self.layout.runtime_stride if self.layout else None

    @property
    def members(self) -> tuple[Member, ...]:
        return self.layout.members if self.layout else ()


@attrs.frozen
class InlineBlock(_Accessed):
    """A block that needs no descriptor: push constants, or a shader record."""

    name: str | None
    offset: int | None
    """Of the lowest member."""
    size: int | None
    """Counted from `offset`, as in VkPushConstantRange."""
    used: bool
    used_offset: int | None
    used_size: int | None
    """With `used_offset`, the smallest range that holds every member that is used."""
    sites: tuple[Access, ...]
    word_offsets: tuple[int, ...] | None
    layout: Layout
    variable: Variable

    @property
    def members(self) -> tuple[Member, ...]:
        return self.layout.members


@attrs.frozen
class SpecConstant:
    """One constant with a SpecId. Several can share an id."""

    name: str | None
    spec_id: int
    type: str
    """Such as `bool`, `int8` or `float16`."""
    size: int
    """Bytes in VkSpecializationInfo, where a bool takes 4."""
    default: bool | int | float
    value: bool | int | float
    """The value given to `reflect`, or else the default."""
    constant: Constant


@attrs.frozen
class IndexSource:
    """Memory that a computed heap index is loaded from."""

    name: str | None
    """Of the variable or heap, or of the struct behind a device pointer."""
    member: str | None
    """A path such as `materials.albedo`."""
    offset: int | None
    """The constant part of its address."""
    variable: Variable | None
    instruction: Instruction
    """The load."""


@attrs.frozen
class HeapAccess(_Accessed):
    """What an entry point does with one heap through one array type."""

    heap_name: str | None
    runtime_array_type_id: int | None
    """None for a descriptor that is in no array."""
    stride: int | None
    """None where the driver supplies it."""
    type: str | None
    """Vulkan's descriptor type; None for plain data."""
    member: str | None
    """The path to the descriptor, where the heap is viewed as a struct."""
    offset: int | None
    """The bytes that come before the descriptor of index 0; None where they depend on the driver or the run."""
    indices: tuple[int, ...]
    dynamically_indexed: bool
    index_sources: tuple[IndexSource, ...]
    sites: tuple[Access, ...]
    image: ImageTraits | None
    layouts: tuple[Layout, ...]
    """Each struct that a buffer is viewed as."""
    byte_ranges: tuple[ByteRange, ...]
    variable: Variable


@attrs.frozen
class SamplerPair:
    """An image and a sampler that are sampled together. Either may be a heap; a combined image sampler is both."""

    image: Variable
    sampler: Variable
    comparison: bool
    """Whether they do a depth comparison."""
