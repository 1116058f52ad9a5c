"""What a module needs of a Vulkan device: a version, extensions and features.

The source is the SPIR-V appendix of the Vulkan specification. Its tables of capabilities and extensions are generated
from the Vulkan registry. Its run-time rules ask for more, which no capability announces, and are written out here.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from spvmod.enums import Capability, Decoration, ExecutionMode, ExecutionModel, ImageOperands, Op, StorageClass
from spvmod.grammar.generated import vulkan as registry
from spvmod.ir.instruction import Instruction
from spvmod.ir.requirements import STORAGE_CAPABILITIES
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import ArrayLikeType, NumberType, StructType, types_within, without_arrays
from spvmod.ir.values import Constant, Variable
from spvmod.module import Module


class Provision(NamedTuple):
    """One way in which a device can meet a requirement."""

    provider: str
    """An extension to enable, a Vulkan version such as `1.3`, or empty for what Vulkan 1.2 has."""
    struct: str
    """The struct of features or properties that holds `members`. Empty where the provider alone is enough."""
    members: tuple[str, ...]
    """Features to enable, or properties to look for. The device has to have at least one of them."""

    def __str__(self) -> str:
        provider = f"Vulkan {self.provider}" if self.provider[:1].isdigit() else self.provider
        names = " or ".join(self.members)
        return f"{names} ({provider})" if names and provider else names or provider or "Vulkan 1.2"


@attrs.frozen
class Requirement:
    """Something that a device has to have, and the host has to enable, before it may be given a module."""

    reason: str
    """What in the module asks for it, such as `the capability Float64`."""
    provisions: tuple[Provision, ...]
    """Any one will do. There is none for a capability or extension that Vulkan does not allow."""
    optional: bool = False
    """True where the module may rely on it without showing that. Enable it if the device has it."""

    def __str__(self) -> str:
        return f"{' or '.join(map(str, self.provisions)) or 'nothing that Vulkan has'}, for {self.reason}"

    def to_dict(self) -> dict[str, Any]:
        provisions = [item._asdict() | {"members": list(item.members)} for item in self.provisions]
        return {"reason": self.reason, "provisions": provisions, "optional": self.optional}


# Features that widen what a capability or an extension allows.
_COMPANIONS: dict[Capability | str, str] = {
    Capability.Shader: "scalarBlockLayout uniformBufferStandardLayout",
    Capability.GroupNonUniform: "shaderSubgroupExtendedTypes",
    Capability.GroupNonUniformRotateKHR: "shaderSubgroupRotateClustered",
    Capability.VulkanMemoryModel: "vulkanMemoryModelAvailabilityVisibilityChains",
    Capability.ShaderClockKHR: "shaderSubgroupClock shaderDeviceClock",
    Capability.WorkgroupMemoryExplicitLayoutKHR: "workgroupMemoryExplicitLayoutScalarBlockLayout",
    Capability.StorageImageExtendedFormats: "shaderStorageImageExtendedFormats",
    "SPV_NV_cooperative_matrix2": "cooperativeMatrixWorkgroupScope cooperativeMatrixFlexibleDimensions",
}
_FOR_EXTENSIONS = {
    "SPV_KHR_maximal_reconvergence": "shaderMaximalReconvergence",
    "SPV_KHR_subgroup_uniform_control_flow": "shaderSubgroupUniformControlFlow",
    "SPV_KHR_relaxed_extended_instruction": "shaderRelaxedExtendedInstruction",
    "SPV_AMD_shader_early_and_late_fragment_tests": "shaderEarlyAndLateFragmentTests",
}
_FOR_STAGES = {ExecutionModel.TaskEXT: "taskShader", ExecutionModel.MeshEXT: "meshShader"}
_FOR_STORES = {
    ExecutionModel.Fragment: "fragmentStoresAndAtomics",
    ExecutionModel.Vertex: "vertexPipelineStoresAndAtomics",
    ExecutionModel.TessellationControl: "vertexPipelineStoresAndAtomics",
    ExecutionModel.TessellationEvaluation: "vertexPipelineStoresAndAtomics",
    ExecutionModel.Geometry: "vertexPipelineStoresAndAtomics",
}
_FLOAT_CONTROLS = (
    "DenormPreserve",
    "DenormFlushToZero",
    "SignedZeroInfNanPreserve",
    "RoundingModeRTE",
    "RoundingModeRTZ",
)
_ATOMICS = [op for op in Op if op.name.startswith("Atomic") and not op.name.startswith("AtomicFlag")]
_FLOAT_ATOMICS = {Op.AtomicFAddEXT: "AtomicAdd", Op.AtomicFMinEXT: "AtomicMinMax", Op.AtomicFMaxEXT: "AtomicMinMax"}
_MEMORIES = {
    StorageClass.Workgroup: "Shared",
    StorageClass.TaskPayloadWorkgroupEXT: "Shared",
    StorageClass.Image: "Image",
}
_BIT_OPERATIONS = Op.BitCount, Op.BitReverse, Op.BitFieldInsert, Op.BitFieldSExtract, Op.BitFieldUExtract
_IMAGE_ACCESSES = [
    op for op in Op if op.name.startswith(("ImageSample", "ImageSparseSample")) and op.name.endswith("Lod")
]
_IMAGE_ACCESSES += [Op.ImageFetch, Op.ImageSparseFetch, Op.ImageRead, Op.ImageSparseRead, Op.ImageWrite]


def _provisions(ways: list[tuple[str, str, tuple[str, ...]]]) -> tuple[Provision, ...]:
    return tuple(map(Provision._make, ways))


def feature_requirement(name: str, reason: str, *, optional: bool = False) -> Requirement:
    """For a feature in the registry's table FEATURES."""
    return Requirement(reason, _provisions(registry.FEATURES[name]), optional)


def device_requirements(module: Module) -> tuple[Requirement, ...]:
    """All that the module needs of a device beyond Vulkan 1.2, over all of its entry points.

    Limits, such as the size of shared memory, are not among them.
    """
    found = [*_declared(module), *_for_declarations(module), *_for_stages(module), *_for_code(module)]
    always = Provision("", "", ())
    return tuple(item for item in dict.fromkeys(found) if always not in item.provisions)


def _declared(module: Module) -> Iterator[Requirement]:
    if module.version >= (1, 6):
        yield Requirement("SPIR-V 1.6", (Provision("1.3", "", ()),))
    for name in module.extensions:
        yield Requirement(f"the extension {name}", _provisions(registry.EXTENSIONS.get(name, [])))
        if name in _FOR_EXTENSIONS:
            yield feature_requirement(_FOR_EXTENSIONS[name], f"the extension {name}")
    table = {Capability[name]: ways for name, ways in registry.CAPABILITIES.items() if name in Capability.__members__}
    declared, stored = module.capabilities, _narrow_storage(module)
    implied = [item for item in table if item not in declared and (module.has_capability(item) or item in stored)]
    for capability in (*declared, *implied):
        ways = _provisions(table.get(capability, []))
        yield Requirement(f"the capability {capability.name}", ways, optional=capability not in declared)
    for cause, features in _COMPANIONS.items():
        if cause in module.extensions if isinstance(cause, str) else module.has_capability(cause):
            reason = f"the extension {cause}" if isinstance(cause, str) else f"the capability {cause.name}"
            yield from (feature_requirement(name, reason, optional=True) for name in features.split())


def _globals(module: Module) -> list[Variable]:
    return [item for item in module.section(Section.GLOBALS) if isinstance(item, Variable)]


def _narrow_storage(module: Module) -> set[Capability]:
    """clspv stores narrow numbers in buffers and push constants without declaring the capabilities for that."""
    blocks = {
        (item.storage_class.name, item.data_type)
        for item in _globals(module)
        if (item.storage_class.name, 8) in STORAGE_CAPABILITIES
    }
    return {
        Capability[STORAGE_CAPABILITIES[storage_class, type.width]]
        for storage_class, block in blocks
        if block is not None
        for type in types_within(block)
        if isinstance(type, NumberType) and (storage_class, type.width) in STORAGE_CAPABILITIES
    }


def _resource_kind(variable: Variable) -> str | None:
    """As the names of the features for dynamic indexing spell it."""
    if not variable.slot or variable.data_type is None:
        return None
    type = without_arrays(variable.data_type)
    if isinstance(type, StructType):
        is_uniform = variable.storage_class == StorageClass.Uniform and not type.has_decoration(Decoration.BufferBlock)
        return "UniformBuffer" if is_uniform else "StorageBuffer"
    return "StorageImage" if type.opcode == Op.TypeImage and type.sampled == 2 else "SampledImage"


def _for_declarations(module: Module) -> Iterator[Requirement]:
    for item in module.instructions(Op.ExecutionMode, Op.ExecutionModeId):
        if item.mode == ExecutionMode.LocalSizeId:
            yield feature_requirement("maintenance4", "LocalSizeId")
        elif item.mode.name in _FLOAT_CONTROLS and (width := item.get_parameters("mode")[0]) in (16, 32, 64):
            provision = Provision("", "VkPhysicalDeviceVulkan12Properties", (f"shader{item.mode.name}Float{width}",))
            yield Requirement(f"the execution mode {item.mode.name} {width}", (provision,))
    for variable in _globals(module):
        if variable.storage_class == StorageClass.Workgroup and variable.initializer is not None:
            yield feature_requirement("shaderZeroInitializeWorkgroupMemory", "a Workgroup variable's initializer")
        kind, type = _resource_kind(variable), variable.data_type
        if kind and isinstance(type, ArrayLikeType):  # compilers leave out the capabilities for dynamic indexing
            yield feature_requirement(f"shader{kind}ArrayDynamicIndexing", "an array of descriptors", optional=True)
        inner = types_within(without_arrays(type)) if kind == "UniformBuffer" and type is not None else ()
        if any(item.opcode == Op.TypeRuntimeArray for item in inner):
            yield feature_requirement("shaderUniformBufferUnsizedArray", "a runtime array in a uniform buffer")


def _is_writable(variable: Variable) -> bool:
    if _resource_kind(variable) not in ("StorageBuffer", "StorageImage") or variable.data_type is None:
        return False
    if variable.has_decoration(Decoration.NonWritable):
        return False
    block = without_arrays(variable.data_type)
    if not isinstance(block, StructType):
        return True
    return not all(block.has_decoration(Decoration.NonWritable, member=at) for at in range(block.member_count))


def _for_stages(module: Module) -> Iterator[Requirement]:
    for entry in module.entry_points:
        model = entry.execution_model
        if model in _FOR_STAGES:
            yield feature_requirement(_FOR_STAGES[model], f"the stage {model.name}")
        if model in _FOR_STORES:
            is_certain = any(map(_is_writable, module.globals_used_by(entry.function)))
            # The validation layer also counts variables that no code uses.
            is_possible = any(map(_is_writable, _globals(module)))
            if is_possible or module.has_capability(Capability.PhysicalStorageBufferAddresses):
                reason = f"writable memory in the stage {model.name}"
                yield feature_requirement(_FOR_STORES[model], reason, optional=not is_certain)


def _atomic_feature(atomic: Instruction) -> str | None:
    """Each kind of memory has a feature of its own, where the capability is one for them all."""
    type = atomic.type or atomic.value.result_type
    memory = _MEMORIES.get(atomic.pointer.result_type.storage_class, "Buffer")
    if not isinstance(type, NumberType):
        return None
    if type.is_float:
        return f"shader{memory}Float{type.width}{_FLOAT_ATOMICS.get(atomic.opcode, 'Atomics')}"
    return f"shader{memory}Int{type.width}Atomics"


def _for_code(module: Module) -> Iterator[Requirement]:
    if module.instructions(Op.TerminateInvocation):
        yield feature_requirement("shaderTerminateInvocation", "OpTerminateInvocation")
    for item in module.instructions(*_ATOMICS):
        if (name := _atomic_feature(item)) and name in registry.FEATURES:
            yield feature_requirement(name, f"Op{item.opcode.name}")
    for item in module.instructions(Op.GroupNonUniformBroadcast, Op.GroupNonUniformQuadBroadcast):
        if not isinstance(item.operands[-1], Constant):
            yield feature_requirement("subgroupBroadcastDynamicId", "a broadcast from a lane that is not constant")
    for item in module.instructions(*_BIT_OPERATIONS):
        if (width := item.base.result_type.scalar_type.width) != 32:
            yield feature_requirement("maintenance9", f"Op{item.opcode.name} on {width} bits")
    for item in module.instructions(*_IMAGE_ACCESSES):
        if (item.image_operands or 0) & ImageOperands.Offset:
            yield feature_requirement("maintenance8", "a texel offset that is not constant")
