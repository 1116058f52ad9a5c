"""Write spvmod/grammar/generated/vulkan.py: tools/dev python tools/generate_vulkan.py PATH/vk.xml

vk.xml comes with the Vulkan SDK and with conda-forge's libvulkan-headers. Vulkan 1.2 is taken for granted.
"""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

Way = tuple[str, str, tuple[str, ...]]

# The features that no capability stands for, or that one capability shares with others, by their struct's short name.
FURTHER = {
    "": """vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderStorageBufferArrayDynamicIndexing
        shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing
        shaderStorageImageArrayDynamicIndexing shaderStorageImageExtendedFormats independentBlend dualSrcBlend
        samplerAnisotropy textureCompressionBC""",
    "Vulkan11": "multiview multiviewGeometryShader multiviewTessellationShader",
    "Vulkan12": """scalarBlockLayout uniformBufferStandardLayout shaderSubgroupExtendedTypes
        vulkanMemoryModelAvailabilityVisibilityChains subgroupBroadcastDynamicId shaderBufferInt64Atomics
        shaderSharedInt64Atomics bufferDeviceAddress descriptorBindingPartiallyBound samplerFilterMinmax
        samplerMirrorClampToEdge""",
    "Vulkan13": """maintenance4 shaderZeroInitializeWorkgroupMemory shaderTerminateInvocation subgroupSizeControl
        computeFullSubgroups""",
    "SubgroupSizeControl": "subgroupSizeControl computeFullSubgroups",
    "Maintenance8KHR": "maintenance8",
    "Maintenance9KHR": "maintenance9",
    "ShaderUniformBufferUnsizedArrayEXT": "shaderUniformBufferUnsizedArray",
    "MeshShaderEXT": "taskShader meshShader multiviewMeshShader",
    "AccelerationStructureKHR": "accelerationStructure",
    "ShaderEarlyAndLateFragmentTestsAMD": "shaderEarlyAndLateFragmentTests",
    "Maintenance4": "maintenance4",
    "ZeroInitializeWorkgroupMemory": "shaderZeroInitializeWorkgroupMemory",
    "ShaderTerminateInvocation": "shaderTerminateInvocation",
    "ShaderClockKHR": "shaderSubgroupClock shaderDeviceClock",
    "ShaderAtomicFloatEXT": """shaderBufferFloat32Atomics shaderSharedFloat32Atomics shaderBufferFloat64Atomics
        shaderSharedFloat64Atomics shaderImageFloat32Atomics shaderBufferFloat32AtomicAdd shaderSharedFloat32AtomicAdd
        shaderImageFloat32AtomicAdd shaderBufferFloat64AtomicAdd shaderSharedFloat64AtomicAdd""",
    "ShaderAtomicFloat2EXT": """shaderBufferFloat16Atomics shaderSharedFloat16Atomics shaderBufferFloat16AtomicAdd
        shaderSharedFloat16AtomicAdd shaderBufferFloat16AtomicMinMax shaderSharedFloat16AtomicMinMax
        shaderBufferFloat32AtomicMinMax shaderSharedFloat32AtomicMinMax shaderImageFloat32AtomicMinMax
        shaderBufferFloat64AtomicMinMax shaderSharedFloat64AtomicMinMax""",
    "ShaderMaximalReconvergenceKHR": "shaderMaximalReconvergence",
    "ShaderSubgroupUniformControlFlowKHR": "shaderSubgroupUniformControlFlow",
    "ShaderRelaxedExtendedInstructionKHR": "shaderRelaxedExtendedInstruction",
    "ShaderSubgroupRotate": "shaderSubgroupRotateClustered",
    "Vulkan14": "shaderSubgroupRotateClustered",
    "WorkgroupMemoryExplicitLayoutKHR": "workgroupMemoryExplicitLayoutScalarBlockLayout",
    "CooperativeMatrix2NV": "cooperativeMatrixWorkgroupScope cooperativeMatrixFlexibleDimensions",
}
HEAD = '''"""What Vulkan asks for each capability and extension. Written by tools/generate_vulkan.py from vk.xml {}.

Each entry lists the ways in which a device can offer the thing, and any one of them will do. A way is (provider,
struct, members). The provider is a Vulkan version or an extension, and is empty for what Vulkan 1.2 has. The struct is
a feature struct from STRUCTS or a struct of properties, and is empty where the provider alone is enough.
"""

Way = tuple[str, str, tuple[str, ...]]
'''


def short(struct: str) -> str:
    return struct.removeprefix("VkPhysicalDevice").replace("Features", "") or "Vulkan10"


def provider(name: str) -> str:
    version = re.fullmatch(r"VK_VERSION_(\d)_(\d)", name)
    return name if not version else f"{version[1]}.{version[2]}" if name > "VK_VERSION_1_2" else ""


class Registry:
    def __init__(self, path: str) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.types = {item.attrib["name"]: item for item in self.root.iterfind("types/type[@category='struct']")}
        self.extensions = {item.attrib["name"]: item for item in self.root.iterfind("extensions/extension")}
        self.numbers: dict[str, int] = {}
        self.homes: dict[str, str] = {}
        for owner in [*self.extensions.values(), *self.root.iterfind("feature")]:
            for item in owner.iterfind("require/enum"):
                if "offset" in item.attrib:
                    number = int(item.get("extnumber") or owner.attrib["number"])
                    self.numbers[item.attrib["name"]] = 10**9 + (number - 1) * 1000 + int(item.attrib["offset"])
                elif item.get("value", "").isdigit():
                    self.numbers[item.attrib["name"]] = int(item.attrib["value"])
        for name, owner in self.extensions.items():
            for item in owner.iterfind("require/type"):
                if item.attrib["name"] in self.types:
                    self.homes.setdefault(self.canonical(item.attrib["name"]), name)
        self.structs: dict[str, tuple[int, int, dict[str, int]]] = {}

    def canonical(self, struct: str) -> str:
        return self.types[struct].get("alias", struct)

    def feature_way(self, struct: str, features: list[str], extension: str) -> Way:
        struct = self.canonical(struct)
        members = self.types[struct].findall("member")
        names = [item.findtext("name", "") for item in members if item.findtext("type") == "VkBool32"]
        number = self.numbers[members[0].attrib["values"]] if "values" in members[0].attrib else 0
        indices = self.structs.setdefault(struct, (number, len(names), {}))[2]
        indices.update({name: names.index(name) for name in features})
        core = re.fullmatch(r"Vulkan(\d)(\d)", short(struct))
        return provider(f"VK_VERSION_{core[1]}_{core[2]}") if core else extension, struct, tuple(features)

    def ways(self, need: ElementTree.Element) -> list[Way]:
        merged: dict[tuple[str, str], tuple[str, ...]] = {}
        for item in need:
            required = item.get("requires", "").split(",")
            if "struct" in item.attrib:
                way = self.feature_way(item.attrib["struct"], [item.attrib["feature"]], required[-1])
            elif "property" in item.attrib:
                value = item.attrib["value"]
                member = item.attrib["member"] if value == "VK_TRUE" else value
                way = provider(required[0]), item.attrib["property"], (member,)
            else:
                way = provider(item.get("version") or item.attrib["extension"]), "", ()
            # Vulkan 1.2 has these in its own structs, which must not be chained together with the older ones.
            if any(not key[0] for key in merged) and way[:2] not in merged:
                break
            merged[way[:2]] = (*merged.get(way[:2], ()), *way[2])
        return [(*key, members) for key, members in merged.items()]

    def dependencies(self, extension: str) -> list[str]:
        """The device extensions that it names and Vulkan 1.2 lacks; a newer core may stand in for some."""
        named = [
            self.extensions[name]
            for name in re.findall(r"VK_(?!VERSION)\w+", self.extensions[extension].get("depends", ""))
        ]
        return [
            item.attrib["name"]
            for item in named
            if item.get("type") == "device" and provider(item.get("promotedto", "never"))
        ]


def main() -> None:
    registry = Registry(sys.argv[1])
    capabilities = {item.attrib["name"]: registry.ways(item) for item in registry.root.iterfind("spirvcapabilities/*")}
    extensions = {item.attrib["name"]: registry.ways(item) for item in registry.root.iterfind("spirvextensions/*")}
    features: dict[str, list[Way]] = {}
    structs = {short(name): name for name in registry.types if "Features" in name and "PhysicalDevice" in name}
    for key, names in FURTHER.items():
        struct = structs[key or "Vulkan10"]
        for name in names.split():
            features.setdefault(name, []).append(registry.feature_way(struct, [name], registry.homes.get(struct, "")))
            features[name].sort()
    pending = [way[0] for table in (capabilities, extensions, features) for ways in table.values() for way in ways]
    depends: dict[str, list[str]] = {}
    for name in pending:
        if name.startswith("VK_") and name not in depends:
            depends[name] = registry.dependencies(name)
            pending += depends[name]
    version = next(
        item for item in registry.root.iterfind("types/type") if item.findtext("name") == "VK_HEADER_VERSION"
    )
    text = f"""{HEAD.format("".join(version.itertext()).split()[-1])}
CAPABILITIES: dict[str, list[Way]] = {capabilities}
EXTENSIONS: dict[str, list[Way]] = {extensions}
FEATURES: dict[str, list[Way]] = {features}
DEPENDENCIES: dict[str, list[str]] = { {name: others for name, others in depends.items() if others} }
# Each feature struct's sType, its number of VkBool32 members, and the positions of those that are named above.
STRUCTS: dict[str, tuple[int, int, dict[str, int]]] = {registry.structs}
"""
    target = Path("spvmod/grammar/generated/vulkan.py")
    target.write_text(text)
    subprocess.run(["ruff", "format", "-q", target], check=True)


if __name__ == "__main__":
    main()
