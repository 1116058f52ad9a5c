"""Frozen records of the NonSemantic.ClspvReflection instructions. Offsets and sizes are in bytes."""

from typing import Any

import attrs

from spvmod.errors import NotFoundError
from spvmod.ir.instruction import Function, Instruction
from spvmod.text import listing


@attrs.frozen(kw_only=True)
class Record:
    instruction: Instruction = attrs.field(eq=False, repr=False)
    """The instruction that the record was read from."""

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON data. Bytes become hexadecimal text, and instructions are left out."""
        return attrs.asdict(self, filter=lambda field, _: bool(field.eq), value_serializer=_json)


def _json(owner: object, field: object, value: Any) -> Any:
    return value.hex() if isinstance(value, bytes) else list(value) if isinstance(value, tuple) else value


@attrs.frozen(kw_only=True)
class Located(Record):
    """Something that the host supplies: through a descriptor, a push constant, or a range of a descriptor's buffer."""

    type: str | None = None
    """The Vulkan descriptor type, such as `storage_buffer`, or `push_constant`."""
    set: int | None = None
    binding: int | None = None
    offset: int | None = None
    size: int | None = None


@attrs.frozen(kw_only=True)
class Argument(Located):
    """A kernel's argument. What follows `element_size` needs clspv's -cl-kernel-arg-info."""

    ordinal: int
    name: str | None = None
    kind: str
    """`buffer`, `pod`, `pointer`, `image`, `sampler`, `texel_buffer` or `local`."""
    spec_id: int | None = None
    """Of the constant that gives a `local` argument's number of elements."""
    element_size: int | None = None
    type_name: str | None = None
    address_qualifier: str | None = None
    """`global`, `local`, `constant` or `private`."""
    access_qualifier: str | None = None
    """`read_only`, `write_only`, `read_write` or `none`."""
    type_qualifiers: tuple[str, ...] | None = None
    """Any of `const`, `restrict`, `volatile` and `pipe`."""
    info: Instruction | None = attrs.field(default=None, eq=False, repr=False)
    """Its ArgumentInfo instruction."""


@attrs.frozen(kw_only=True)
class ArgumentProperty(Located):
    """A fact about the image or sampler that is argument `ordinal`, which the host passes beside it."""

    ordinal: int
    kind: str
    """`channel_order`, `channel_data_type` or `normalized_sampler_mask`."""


@attrs.frozen(kw_only=True)
class WorkgroupSize(Record):
    x: int
    y: int
    z: int


@attrs.frozen(kw_only=True)
class Kernel(Record):
    """`argument_count`, `may_use_printf` and `attributes` are None before revision 5."""

    name: str
    function: Function = attrs.field(eq=False, repr=False)
    argument_count: int | None = None
    """As in the source. An argument that the kernel never uses may be missing from `arguments`."""
    may_use_printf: bool | None = None
    attributes: str | None = None
    required_workgroup_size: WorkgroupSize | None = None
    arguments: tuple[Argument, ...] = ()
    """In order of their ordinals."""
    argument_properties: tuple[ArgumentProperty, ...] = ()


@attrs.frozen(kw_only=True)
class Sampler(Located):
    """A literal sampler, with its mask taken apart. A part is None where the mask names no mode."""

    mask: int
    normalized_coordinates: bool
    addressing_mode: str | None
    """`none`, `clamp_to_edge`, `clamp`, `repeat` or `mirrored_repeat`."""
    filter_mode: str | None
    """`nearest` or `linear`."""


@attrs.frozen(kw_only=True)
class DataBuffer(Located):
    """A buffer that the host fills with `data`. As a push constant, it is the buffer's device address."""

    data: bytes


@attrs.frozen(kw_only=True)
class Relocation(Record):
    """A pointer among the program-scope variables that starts as the address of another of them."""

    object_offset: int
    pointer_offset: int
    pointer_size: int


@attrs.frozen(kw_only=True)
class PushConstant(Record):
    name: str
    offset: int
    size: int


@attrs.frozen(kw_only=True)
class SpecConstant(Record):
    name: str
    spec_id: int


@attrs.frozen(kw_only=True)
class PrintfBuffer(Located):
    """Where printf writes. As a push constant, it is the buffer's device address."""

    buffer_size: int


@attrs.frozen(kw_only=True)
class PrintfString(Record):
    """A format string with the sizes of its arguments, or a string that is itself an argument."""

    printf_id: int
    text: str
    argument_sizes: tuple[int, ...]


@attrs.frozen(kw_only=True)
class WorkgroupVariable(Record):
    variable: Instruction = attrs.field(eq=False, repr=False)
    result_id: int
    name: str | None
    size: int


@attrs.frozen(kw_only=True)
class Skipped(Record):
    """An instruction that is newer than the grammar, or breaks the rules of the set."""

    result_id: int
    name: str
    reason: str


@attrs.frozen(kw_only=True)
class ClspvReflection(Record):
    """Everything that clspv says of a module, in the module's order. `instruction` is the import of the set."""

    revision: int | None
    kernels: tuple[Kernel, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    constant_data: tuple[DataBuffer, ...] = ()
    program_scope_variables: tuple[DataBuffer, ...] = ()
    relocations: tuple[Relocation, ...] = ()
    push_constants: tuple[PushConstant, ...] = ()
    spec_constants: tuple[SpecConstant, ...] = ()
    printf_buffers: tuple[PrintfBuffer, ...] = ()
    printf_strings: tuple[PrintfString, ...] = ()
    workgroup_variables: tuple[WorkgroupVariable, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    def kernel(self, name: str) -> Kernel:
        for kernel in self.kernels:
            if kernel.name == name:
                return kernel
        raise NotFoundError(f"no kernel is called {name!r}; there are: {listing(item.name for item in self.kernels)}")
