"""Which of a module's capabilities and extensions are needed, by the grammar and by the specification's prose."""

import re
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache

from spvmod.enums import Capability, Decoration, Dim, Op, Scope, StorageClass
from spvmod.grammar.generated import core
from spvmod.grammar.syntax import Needs, enumerant_rows, enumerants_of, extended_syntax, syntax_of
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.requirements import implied_by
from spvmod.ir.values import ExtendedInstruction, Variable
from spvmod.ir.walk import post_order
from spvmod.module import Module

_Test = Callable[[Instruction], bool]


def _number(width: int, *opcodes: Op) -> _Test:
    return lambda item: item.opcode in (opcodes or (Op.TypeInt, Op.TypeFloat)) and item.width == width


def _image(test: _Test) -> _Test:
    return lambda item: item.opcode == Op.TypeImage and test(item)


def _lacks_format(*opcodes: Op) -> _Test:
    return lambda item: item.opcode in opcodes and item.image.result_type.image_format == 0


def _is_wide_atomic(item: Instruction) -> bool:
    if not (item.opcode.name.startswith("Atomic") and item.has_operand("pointer")):
        return False
    return _number(64, Op.TypeInt)(item.value.result_type if item.opcode == Op.AtomicStore else item.type or item)


def _has_device_scope(item: Instruction) -> bool:
    return any(scope.opcode != Op.Constant or scope.bits == Scope.Device for scope in scopes_of(item))


def _is_descriptor_array(item: Instruction) -> bool:
    if not isinstance(item, Variable) or item.opcode != Op.Variable:
        return item.opcode == Op.TypeUntypedPointerKHR
    return item.slot is not None and item.data_type is not item.resource_type


def is_shared_block(item: Instruction) -> bool:
    if not isinstance(item, Variable) or item.storage_class != StorageClass.Workgroup:
        return False
    return item.data_type is None or item.data_type.has_decoration(Decoration.Block)


# Capabilities that the grammar says too little about, and a test for the instructions that may need them.
_BY_PROSE: dict[str, _Test] = {
    "Float16": _number(16, Op.TypeFloat),
    "Float64": _number(64, Op.TypeFloat),
    "Int8": _number(8, Op.TypeInt),
    "Int16": _number(16, Op.TypeInt),
    "Int64": _number(64, Op.TypeInt),
    "(.*8BitAccess.*|StoragePushConstant8)": _number(8),
    "(.*16BitAccess.*|StoragePushConstant16|StorageInputOutput16)": _number(16),
    "Int64Atomics": _is_wide_atomic,
    "Int64ImageEXT": _image(lambda image: _number(64)(image.sampled_type)),
    "(Sampled|Image)1D": _image(lambda image: image.dim == Dim.Dim1D),
    "(Sampled|Image)Rect": _image(lambda image: image.dim == Dim.Rect),
    "(Sampled|Image)Buffer": _image(lambda image: image.dim == Dim.Buffer),
    "(Sampled|Image)CubeArray": _image(lambda image: image.dim == Dim.Cube),
    "(StorageImageMultisample|ImageMSArray)": _image(lambda image: bool(image.operands[4])),
    "StorageImageReadWithoutFormat": _lacks_format(Op.ImageRead, Op.ImageSparseRead),
    "StorageImageWriteWithoutFormat": _lacks_format(Op.ImageWrite),
    "(RuntimeDescriptorArray|(?!.*Tensor).*Array(Dynamic|NonUniform)Indexing)": _is_descriptor_array,
    "WorkgroupMemoryExplicitLayoutKHR": is_shared_block,
    "VulkanMemoryModelDeviceScope": _has_device_scope,
    "DotProductInput.*": lambda item: re.match("(S|U|SU)Dot", item.opcode.name) is not None,
    "InterpolationFunction": lambda item: False,  # the grammar of GLSL.std.450 asks for it
}
# These capabilities also change what ordinary instructions may do, so their use cannot be detected and they stay.
_ALWAYS_KEPT = re.compile(
    "Shader|Kernel|Addresses|Linkage|VariablePointers.*|LongVectorEXT|PhysicalStorageBufferAddresses"
    "|.*(AMDX?|ARM|ALTERA|INTEL|NVX?|QCOM|VALVE|HUAWEI)"
)
_NON_SEMANTIC = "SPV_KHR_non_semantic_info"


def scopes_of(item: Instruction) -> list[Instruction]:
    """The memory and execution scopes of an instruction, those in its memory and image operands included."""
    found = []
    for operand in syntax_of(item.opcode).operands:
        if operand.kind == "IdScope":
            found.append(item.get_operand(operand.name))
        elif operand.kind in ("MemoryAccess", "ImageOperands") and (mask := item.get_operand(operand.name)):
            kinds = [each.kind for flag in enumerants_of(operand.kind, mask) or () for each in flag.parameters]
            values = zip(kinds, item.get_parameters(operand.name), strict=False)
            found += [value for kind, value in values if kind == "IdScope"]
    return found


@cache
def _has_enumerants(opcode: Op) -> bool:
    return opcode == Op.SpecConstantOp or any(enumerant_rows(operand.kind) for operand in syntax_of(opcode).operands)


def _needs_of(item: Instruction) -> Iterator[Needs]:
    yield syntax_of(item.opcode).needs
    if isinstance(item, ExtendedInstruction):
        yield extended_syntax(item.set_name, item.instruction).needs
    elif item.opcode == Op.ExtInstImport:
        name = item.get_operand("name")
        yield Needs(None, (), (_NON_SEMANTIC if name.startswith("NonSemantic.") else name,))
    elif item.opcode != Op.Capability and _has_enumerants(item.opcode):
        for value in item.operands:
            if isinstance(value, Op):
                yield syntax_of(value).needs
            elif isinstance(value, Enum):
                yield from (each.needs for each in enumerants_of(type(value).__name__, value.value) or ())


@cache
def _in_grammar() -> frozenset[str]:
    """The capabilities and extensions that some opcode or literal operand asks for."""
    needs = [syntax_of(opcode).needs for opcode in core.INSTRUCTIONS]
    kinds = {operand.kind for opcode in core.INSTRUCTIONS for operand in syntax_of(opcode).operands} | {"BuiltIn"}
    names = {_NON_SEMANTIC}
    for kind in kinds:
        for value in enumerant_rows(kind):
            for enumerant in enumerants_of(kind, value) or ():
                names.update(enumerant.needs.extensions)
                needs += [] if kind == "Capability" else [enumerant.needs]  # a capability lists those it implies
    return frozenset(names.union(*(each.capabilities + each.extensions for each in needs)))


def is_implicit(extension: str) -> bool:
    """Whether the extension is declared automatically when an instruction that needs it is inserted."""
    return extension in _in_grammar()


def _enabled(module: Module) -> list[Capability]:
    return [
        Capability(value) for value in sorted(v for v in editor_of(module).requirements.enabled if isinstance(v, int))
    ]


def trim_capabilities(module: Module) -> None:
    """Remove the capabilities and extensions that nothing in the module needs, so that more devices accept it.

    Where spvmod cannot tell, they stay: those of one vendor, and all of them if an instruction is opaque.
    """
    instructions = list(module.instructions())
    if any(item.is_opaque for item in instructions):
        return
    needs = {each for item in instructions for each in _needs_of(item)}
    asked = {Capability[name] for each in needs for name in each.capabilities}
    types_first = sorted(instructions, key=lambda item: not isinstance(item, Type))

    def is_needed(capability: Capability) -> bool:
        if capability in asked or _ALWAYS_KEPT.fullmatch(capability.name):
            return True
        test = next((test for pattern, test in _BY_PROSE.items() if re.fullmatch(pattern, capability.name)), None)
        return any(map(test, types_first)) if test else capability.name not in _in_grammar()

    enabled = _enabled(module)
    needed = [capability for capability in enabled if is_needed(capability)]
    implied = set(post_order(needed, implied_by, allow_cycles=True))  # removing these would gain nothing
    unneeded = [item for item in module.instructions(Op.Capability) if item.capability not in implied]
    module.erase(*unneeded)
    for capability in needed if unneeded else ():  # it may have been implied by one that went
        module.require_capability(capability)
    needs |= {each.needs for value in _enabled(module) for each in enumerants_of("Capability", value) or ()}
    kept = {name for each in needs for name in each.extensions}
    removable = {name for name in _in_grammar() - kept if re.match("SPV_(KHR|EXT|GOOGLE)_", name)}
    module.erase(*(item for item in module.instructions(Op.Extension) if item.name in removable))
