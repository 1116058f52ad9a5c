"""The capabilities and extensions that a module has, and adding those that an instruction needs."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from spvmod.binary import Words, decode_string
from spvmod.enums import Capability, Dim, Op
from spvmod.errors import EditError
from spvmod.grammar.operands import imported_name, split
from spvmod.grammar.syntax import Needs, enumerant_rows, enumerants_of, extended_syntax, syntax_of
from spvmod.ir.instruction import Instruction

_EXTENDED = frozenset({Op.ExtInst, Op.ExtInstWithForwardRefsKHR})
_DECLARING = frozenset({Op.Capability, Op.Extension})
_FLOAT = Op.TypeFloat

# Where any of several capabilities or extensions would do and the module has none, we add what Vulkan compilers do.
_PREFERRED = (
    "Shader",
    "Geometry",
    "ImageQuery",
    "DrawParameters",
    "MultiViewport",
    "GroupNonUniform",
    "GroupNonUniformBallot",
    "GroupNonUniformArithmetic",
    "RayQueryKHR",
    "RayTracingKHR",
    "MeshShadingEXT",
    "PhysicalStorageBufferAddresses",
    "VariablePointersStorageBuffer",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_KHR_physical_storage_buffer",
)
_EIGHT_BIT_STORAGE = ("StorageBuffer8BitAccess", "UniformAndStorageBuffer8BitAccess", "StoragePushConstant8")
_SIXTEEN_BIT_STORAGE = ("StorageBuffer16BitAccess", "StoragePushConstant16", "StorageInputOutput16")
# By opcode and width: the capability for arithmetic, then those that only allow the type to be declared and stored.
_NUMBER_CAPABILITIES: dict[tuple[int, int], tuple[str, ...]] = {
    (Op.TypeInt, 8): ("Int8", *_EIGHT_BIT_STORAGE, "WorkgroupMemoryExplicitLayout8BitAccessKHR"),
    (Op.TypeInt, 16): ("Int16", *_SIXTEEN_BIT_STORAGE, "WorkgroupMemoryExplicitLayout16BitAccessKHR"),
    (Op.TypeInt, 64): ("Int64",),
    (Op.TypeFloat, 16): ("Float16", *_SIXTEEN_BIT_STORAGE, "Float16Buffer"),
    (Op.TypeFloat, 64): ("Float64",),
}
# By storage class and width: what lets a narrow number be stored there.
STORAGE_CAPABILITIES = {
    ("StorageBuffer", 8): "StorageBuffer8BitAccess",
    ("StorageBuffer", 16): "StorageBuffer16BitAccess",
    ("Uniform", 8): "UniformAndStorageBuffer8BitAccess",
    ("Uniform", 16): "UniformAndStorageBuffer16BitAccess",
    ("PushConstant", 8): "StoragePushConstant8",
    ("PushConstant", 16): "StoragePushConstant16",
    ("Input", 16): "StorageInputOutput16",
    ("Output", 16): "StorageInputOutput16",
}
# By Dim: the capability for a sampled image, and for a storage image.
_IMAGE_CAPABILITIES: dict[int, tuple[str, str]] = {
    0: ("Sampled1D", "Image1D"),
    4: ("SampledRect", "ImageRect"),
    5: ("SampledBuffer", "ImageBuffer"),
}


def arithmetic_capability(type: Instruction) -> Capability | None:
    """The capability that a scalar type needs to be computed with, and not just loaded, stored or converted."""
    if type._opcode is _FLOAT and type.floating_point_encoding is not None:
        return None
    names = _NUMBER_CAPABILITIES.get((type._opcode, type._words[2])) if len(type._words) > 2 else None
    return Capability[names[0]] if names else None


def implied_by(capability: int) -> list[Capability]:
    enumerants = enumerants_of("Capability", capability) or ()
    return [Capability[name] for each in enumerants for name in each.needs.capabilities]


def _any_of(*capabilities: str) -> Needs:
    return Needs((1, 0), capabilities, ())


@cache
def _may_need_something(opcode: int) -> bool:
    syntax = syntax_of(opcode)
    return (
        syntax.needs != _any_of()
        or syntax.name.startswith(("Type", "ExtInst"))
        or any(enumerant_rows(operand.kind) for operand in syntax.operands)
    )


@cache
def _first_literal(opcode: int) -> int:
    """The index of the first word that can affect an instruction's needs. Ids cannot, except for an OpExtInst's set."""
    syntax = syntax_of(opcode)
    for at, operand in enumerate(syntax.operands, syntax.first):
        if operand.kind != "IdRef" or operand.quantifier or operand.name == "set":
            return at
    return syntax.first + len(syntax.operands)


def _type_needs(words: Words) -> list[Needs]:
    """The capabilities that a type needs by the specification's text, and that its grammar does not list."""
    opcode = words[0] & 0xFFFF
    if opcode == Op.TypeVector and words[3] > 4:
        return [_any_of("Vector16", "LongVectorEXT") if words[3] in (8, 16) else _any_of("LongVectorEXT")]
    if opcode == Op.TypeImage:
        dim, arrayed, multisampled, is_storage = words[3], words[5], words[6], words[7] == 2
        names = [_IMAGE_CAPABILITIES[dim][is_storage]] if dim in _IMAGE_CAPABILITIES else []
        if dim == Dim.Cube and arrayed:
            names.append("ImageCubeArray" if is_storage else "SampledCubeArray")
        if multisampled and is_storage and dim != Dim.SubpassData:
            names += ["StorageImageMultisample", "ImageMSArray"][: 1 + bool(arrayed)]
        return [_any_of(name) for name in names]
    has_encoding = opcode == Op.TypeFloat and len(words) > 3
    if len(words) > 2 and not has_encoding and (opcode, words[2]) in _NUMBER_CAPABILITIES:
        return [_any_of(*_NUMBER_CAPABILITIES[opcode, words[2]])]
    return []


@lru_cache(maxsize=4096)
def _needs_of(head: int, rest: Words) -> list[tuple[str, Needs]]:
    """What an instruction needs, given its first word and its words from `_first_literal` on, each with a title."""
    syntax = syntax_of(head & 0xFFFF)
    words = (head, *[0] * (_first_literal(head & 0xFFFF) - 1), *rest)
    found = [(f"Op{syntax.name}", needs) for needs in (syntax.needs, *_type_needs(words))]
    has_enumerants = any(enumerant_rows(operand.kind) for operand in syntax.operands)
    for field in split(words, {})[0] if has_enumerants else ():
        if enumerant_rows(field.kind):
            enumerants = enumerants_of(field.kind, words[field.start]) or ()
            found += [(f"{field.kind} {item.name}", item.needs) for item in enumerants]
    return [(title, needs) for title, needs in found if needs != _any_of()]


def needs_nothing(words: Words) -> bool:
    """Whether every module may hold an instruction, whatever its version, capabilities and extensions."""
    opcode = words[0] & 0xFFFF
    return opcode not in _EXTENDED and not _needs_of(words[0], tuple(words[_first_literal(opcode) :]))


class Requirements:
    watches = _DECLARING.__contains__

    def __init__(self, module: Any) -> None:
        self._module = module
        self._enabled: set[int | str] | None = None
        self._met: set[object] = set()

    def added(self, instruction: Instruction) -> None:
        self._enabled = None

    def removed(self, instruction: Instruction) -> None:
        self._enabled = None
        self._met.clear()

    @property
    def enabled(self) -> set[int | str]:
        """The extensions by name and the capabilities by value, with those that they imply."""
        if self._enabled is None:
            declared = self._module._editor.scan(*_DECLARING)
            self._enabled = {decode_string(item._words[1:]) for item in declared if item._opcode == Op.Extension}
            pending = [item._words[1] for item in declared if item._opcode == Op.Capability]
            while pending:
                if (value := pending.pop()) not in self._enabled:
                    self._enabled.add(value)
                    pending += implied_by(value)
        return self._enabled

    def satisfy(self, words: Words) -> None:
        """Declare what an instruction needs. Raises EditError where only a newer version of SPIR-V would do."""
        opcode = words[0] & 0xFFFF
        if not _may_need_something(opcode):
            return
        # Most edits differ only in their ids, so each combination of opcode and literals is checked once.
        form = (self._module._editor.version_word, words[0], words[_first_literal(opcode) :])
        if form in self._met:
            return
        if opcode in _EXTENDED:
            syntax = extended_syntax(imported_name(self._module._editor.definitions, words[3]), words[4])
            wanted: Sequence[tuple[str, Needs]] = [
                (f"Op{Op(opcode).name}", syntax_of(opcode).needs),
                (syntax.name, syntax.needs),
            ]
        else:
            wanted = _needs_of(words[0], form[2])
        for title, needs in wanted:
            self._check_version(title, needs)
        for _, needs in wanted:
            self._meet(needs, implies=opcode == Op.Capability)
        self._met.add(form)

    def _check_version(self, title: str, needs: Needs) -> None:
        version = self._module.version
        if needs.version is None or needs.version <= version or needs.extensions:
            return
        for name in needs.capabilities:  # a capability's extension brings its instructions to older versions
            if any(item.needs.extensions for item in enumerants_of("Capability", Capability[name]) or ()):
                return
        raise EditError(
            f"{title} needs SPIR-V {needs.version[0]}.{needs.version[1]}, and the module is "
            f"{version[0]}.{version[1]}; compile it for a newer target, or set module.version yourself"
        )

    def _meet(self, needs: Needs, implies: bool) -> None:
        # For a capability, the grammar lists those that it implies, not those that it needs.
        if needs.capabilities and not implies and not any(Capability[n] in self.enabled for n in needs.capabilities):
            is_long = (
                "LongVectorEXT" in needs.capabilities and Capability.Shader in self.enabled
            )  # Vector16 is OpenCL's
            self._module.insert(Op.Capability, Capability["LongVectorEXT" if is_long else _choice(needs.capabilities)])
        is_core = needs.version is not None and needs.version <= self._module.version
        if needs.extensions and not is_core and self.enabled.isdisjoint(needs.extensions):
            self._module.insert(Op.Extension, _choice(needs.extensions))


def _choice(names: tuple[str, ...]) -> str:
    preferred = [name for name in _PREFERRED if name in names]
    neutral = [name for name in names if name.startswith(("SPV_KHR", "SPV_EXT"))]
    return (preferred or neutral or names)[0]
