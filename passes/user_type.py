"""InjectUserType: label resources with their HLSL types.

Strategy: a stated type is checked against the kind of its descriptor, and goes on every alias of the binding. Other
resources are labelled only on evidence: the name that DXC gives a resource's struct, or the several variables of
different types that Slang declares for one byte-address buffer.

Assumptions: that evidence lies in names, so little can be inferred from a stripped module. By its type alone, a
byte-address buffer cannot be told from a StructuredBuffer<uint>.
"""

import re
from collections.abc import Callable, Mapping

import attrs

from spvmod import Decoration, EditError, Module, Note, Op, StorageClass, StructType, UsageError, UserType, Variable

# The tools' numbers in Khronos's registry of generators.
_DXC, _SLANG = 14, 40
# Where the scalar in a type's name is not as in HLSL source.
_SCALARS = {"int64": "int64_t", "uint64": "uint64_t", "short": "int16_t", "ushort": "uint16_t"}


@attrs.frozen
class InjectUserType:
    """Write UserTypeGOOGLE as `dxc -fspv-reflect` does: for the types stated, and for those the module gives away.

    It never guesses. A storage buffer that stays undecided gets a note with the option that settles it.
    """

    types: Mapping[str | tuple[int, int], str] = attrs.field(
        factory=dict, metadata={"help": "HLSL types by binding name or SET.BINDING, such as 0.1=RWByteAddressBuffer"}
    )
    infer: bool = attrs.field(default=True, metadata={"help": "also read DXC's type names and Slang's split variables"})

    def __attrs_post_init__(self) -> None:
        for text in self.types.values():
            _parsed(text)

    def __call__(self, module: Module) -> list[Note]:
        decided = self._stated(module)
        resources = [item for item in module.types.variables if item.slot and item not in decided]
        open_ones = [item for item in resources if not item.has_decoration(Decoration.UserTypeGOOGLE)]
        for variable in open_ones if self.infer else ():
            if inferred := _from_dxc_name(module, variable) or _from_slang_aliases(module, variable):
                decided[variable] = inferred
        for variable, text in decided.items():
            variable.decorate(Decoration.UserTypeGOOGLE, text)
        counters = {item.get_decoration(Decoration.CounterBuffer) for item in module.types.variables}
        undecided = {
            item.slot: item
            for item in open_ones
            if item not in decided and item not in counters and _is_storage_buffer(item) and not _is_dxc_counter(item)
        }
        return [_undecided(variable) for variable in undecided.values()]

    def _stated(self, module: Module) -> dict[Variable, str]:
        stated: dict[Variable, str] = {}
        for key, text in self.types.items():
            user_type = _parsed(text)
            variables = module.types.variables_on(key)
            wanted, fits = _requirement(user_type.kind)
            if not any(map(fits, variables)):
                raise EditError(f"{key!r} is not {wanted}, so it cannot be a {user_type.kind}")
            for variable in variables:
                if stated.setdefault(variable, str(user_type)) != str(user_type):
                    raise UsageError(f"{key!r} is stated twice, as {stated[variable]} and as {user_type}")
        return stated


def _parsed(text: str) -> UserType:
    if user_type := UserType.parse(text):
        return user_type
    raise UsageError(
        f"{text!r} is no HLSL resource type; write one such as ByteAddressBuffer, RWByteAddressBuffer, "
        "StructuredBuffer<float4>, cbuffer or Texture2D<float4>"
    )


def _requirement(kind: str) -> tuple[str, Callable[[Variable], bool]]:
    """What a variable has to be for an HLSL type, in words and as a test."""
    if re.search("Address|Structured|TextureBuffer|tbuffer", kind):
        return "a storage buffer", _is_storage_buffer
    if kind in ("cbuffer", "ConstantBuffer"):
        return "a uniform buffer", lambda item: not (_is_opaque(item) or _is_storage_buffer(item))
    return "an image, sampler or acceleration structure", _is_opaque


def _is_opaque(variable: Variable) -> bool:
    return variable.storage_class == StorageClass.UniformConstant


def _is_storage_buffer(variable: Variable) -> bool:
    block = variable.resource_type
    is_old_form = block is not None and block.has_decoration(Decoration.BufferBlock)
    return variable.storage_class == StorageClass.StorageBuffer or is_old_form


def _block_name(variable: Variable) -> str:
    block = variable.resource_type
    return (block.name or "") if isinstance(block, StructType) else ""


def _is_dxc_counter(variable: Variable) -> bool:
    return _block_name(variable) == "type.ACSBuffer.counter"


def _is_heap(variable: Variable) -> bool:
    """Slang's array behind DescriptorHandle, with a variable of this one name for each type that is taken from it."""
    return variable.name == "__slang_resource_heap"


def _from_dxc_name(module: Module, variable: Variable) -> str | None:
    """No source language allows a dot in a name, so `type.` is DXC's even after another tool rewrote the header."""
    prefix, _, name = _block_name(variable).partition(".")
    if prefix != "type":
        return None
    kind, dot, element = name.partition(".")
    user_type = UserType.parse(kind)
    if user_type and user_type.kind == kind and bool(dot) != ("ByteAddress" in kind):
        return str(UserType(kind, _hlsl_name(element) or None, variable.has_decoration(Decoration.Coherent)))
    if name == variable.name != "$Globals" and module.generator >> 16 == _DXC:  # DXC gives loose uniforms no type
        return "tbuffer" if _is_storage_buffer(variable) else "cbuffer"
    return None


def _hlsl_name(element: str) -> str:
    """DXC writes float3 as v3float in a type's name, and float2x3 as mat2v3float."""
    scalars = r"bool|u?int(?:64)?|half|float|double|u?short|min1[026](?:u?int|float)"
    shaped = re.fullmatch(rf"(?:(?:mat([1-4]))?v([1-4]))?({scalars})", element)
    if shaped is None:
        return element
    rows, columns, scalar = shaped.groups()
    return _SCALARS.get(scalar, scalar) + (f"{rows}x{columns}" if rows else columns or "")


def _from_slang_aliases(module: Module, variable: Variable) -> str | None:
    """Slang makes a variable for each type that is loaded from a byte-address buffer. No other buffer has two."""
    is_slang = module.generator >> 16 == _SLANG or any(
        source.source_language.name == "Slang" for source in module.instructions(Op.Source)
    )
    if not (is_slang and variable.name and variable.slot and _is_storage_buffer(variable)) or _is_heap(variable):
        return None
    twins = [item for item in module.types.variables_on(variable.slot) if item.name == variable.name]
    for twin in twins:
        if labelled := twin.get_decoration(Decoration.UserTypeGOOGLE):
            return str(labelled)
    blocks = [block for twin in twins if _is_storage_buffer(twin) and (block := twin.resource_type)]
    if all(module.types.is_same(blocks[0], block, decorations=False) for block in blocks):
        return None
    return "byteaddressbuffer" if variable.has_decoration(Decoration.NonWritable) else _writable_kind(variable)


def _writable_kind(variable: Variable) -> str:
    is_ordered = _block_name(variable).startswith("RasterizerOrdered")
    return "rasterizerorderedbyteaddressbuffer" if is_ordered else "rwbyteaddressbuffer"


def _undecided(variable: Variable) -> Note:
    block = variable.resource_type
    is_read_only = variable.has_decoration(Decoration.NonWritable) or (
        block is not None and block.has_decoration(Decoration.NonWritable, member=0)
    )
    slot, access = "{}.{}".format(*variable.slot or ()), "" if is_read_only else "RW"
    if _is_heap(variable):
        return Note(f"undecided: the resource heap at {slot} holds resources of many types, so none fits it", variable)
    return Note(
        f"undecided: {variable.display_name or 'the buffer'} at {slot}. If it is a raw buffer, use "
        f"-p user-type:{slot}={access}ByteAddressBuffer; if not, -p 'user-type:{slot}={access}StructuredBuffer<T>' "
        "(join several with commas)",
        variable,
    )
