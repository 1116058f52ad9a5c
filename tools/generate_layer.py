"""Write the headers in spvmod/layer/generated: tools/dev python tools/generate_layer.py [--check]

The layer is compiled on the user's machine, which need not have Vulkan's headers. vulkan.h declares just the names
that the layer's C source mentions, from the vk.xml of the development environment, for 64-bit systems. A function is
hooked if its name is the first argument of a macro at the start of a line. messages.h has the messages of channel/.
"""

import os
import pkgutil
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from spvmod.layer import channel
from spvmod.layer.channel import events, messages, orders

LAYER = Path(__file__).resolve().parent.parent / "spvmod" / "layer"
# The layer copies the pNext chains of these, so it needs the size of every struct that can be in them.
COPIED_CHAINS = {
    "VkDeviceCreateInfo",
    "VkPipelineShaderStageCreateInfo",
    "VkMemoryAllocateInfo",
    "VkBufferCreateInfo",
    "VkSubmitInfo",
}
# What checked code may need. The layer enables each of these where the device has it.
FEATURES = """bufferDeviceAddress vertexPipelineStoresAndAtomics fragmentStoresAndAtomics vulkanMemoryModelDeviceScope
    shaderInt8 shaderInt16 shaderInt64 shaderFloat16 shaderFloat64 shaderBufferInt64Atomics shaderSubgroupExtendedTypes
    shaderUniformBufferArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing
    shaderSampledImageArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing"""
_RECORDS = "struct", "union"
SCALAR_BYTES = {"char": 1, "uint8_t": 1, "uint16_t": 2, "uint32_t": 4, "int32_t": 4, "float": 4}
SCALAR_BYTES |= {"uint64_t": 8, "int64_t": 8, "size_t": 8, "int": 4}
HEAD = """/* The part of Vulkan that the layer uses. Written by tools/generate_layer.py from vk.xml {}. */

#pragma once
#include <stddef.h>
#include <stdint.h>

#define VK_API_VERSION_1_2 (1u << 22 | 2u << 12)
typedef void (*PFN_vkVoidFunction)(void);
"""
TAIL = """
/* The loader's interface to layers, which vk.xml does not describe. */
typedef struct LoaderLink {{
    struct LoaderLink *next;
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr; /* Only in the chain of vkCreateDevice. */
}} LoaderLink;
typedef struct {{
    VkStructureType sType;
    const void *pNext;
    uint32_t function; /* 0 where this struct holds the link. */
    LoaderLink *link;
}} LoaderInfo;
typedef struct {{
    uint32_t sType;
    void *pNext;
    uint32_t version;
    PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr;
    PFN_vkGetDeviceProcAddr vkGetDeviceProcAddr;
    PFN_vkVoidFunction get_physical_device_function;
}} LoaderInterface;

static const struct {{
    VkStructureType type;
    size_t size;
}} struct_sizes[] = {{
    {{VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, sizeof(LoaderInfo)}},
{sizes}}};

typedef struct {{
    const char *name;
    size_t offset; /* In VkPhysicalDeviceFeatures, or else in VkPhysicalDeviceVulkan12Features. */
    VkStructureType type; /* Of the smaller struct that also holds a feature of Vulkan 1.2, or else 0. */
    size_t size, own_offset; /* That struct's size, and the feature's offset in it. */
}} Feature;
static const Feature wanted_features[] = {{
{features}    {{NULL, 0, 0, 0, 0}},
}};
"""


def for_vulkan(parent: Element, path: str) -> Iterator[Element]:
    """The registry describes Vulkan SC too, and marks what differs."""
    return (item for item in parent.iterfind(path) if "vulkan" in item.get("api", "vulkan").split(","))


def declaration(item: Element) -> str:
    """The C text of a member, a parameter or a prototype."""
    parts = [(child.text or "") * (child.tag != "comment") + (child.tail or "") for child in item]
    return " ".join(f"{item.text or ''}{' '.join(parts)}".split())


class Header:
    def __init__(self, root: Element) -> None:
        self.types = {item.get("name") or item.findtext(".//name", ""): item for item in for_vulkan(root, "types/type")}
        self.commands = {item.findtext("proto/name", ""): item for item in for_vulkan(root, "commands/command")}
        self.constants: dict[str, int] = {}
        for owner in [*root.iterfind("enums"), *root.iterfind("feature"), *root.iterfind("extensions/extension")]:
            for item in owner.iter("enum"):
                self.read_constant(item, owner)
        self.foreign = {item.get("name") for item in root.iterfind("extensions/extension[@platform]/require/type")}
        """The types of other systems."""
        self.declared = {"PFN_vkVoidFunction", "VK_API_VERSION_1_2", "VkAllocationCallbacks", "void", *SCALAR_BYTES}
        self.lines = ["typedef struct VkAllocationCallbacks VkAllocationCallbacks;"]

    def read_constant(self, item: Element, owner: Element) -> None:
        name = item.attrib["name"]
        if "offset" in item.attrib:
            extension = int(item.get("extnumber") or owner.attrib["number"])
            value = 10**9 + (extension - 1) * 1000 + int(item.attrib["offset"])
            self.constants[name] = -value if item.get("dir") else value
        elif "bitpos" in item.attrib:
            self.constants[name] = 1 << int(item.attrib["bitpos"])
        elif re.fullmatch(r"-?\d+|0x[\dA-F]+", item.get("value", "")):
            self.constants[name] = int(item.attrib["value"], 0)

    def definition(self, name: str) -> Element:
        item = self.types[name]
        return self.definition(item.attrib["alias"]) if "alias" in item.attrib else item

    def underlying(self, name: str) -> str:
        """The C type of anything but a struct."""
        item = self.definition(name)
        if item.get("category") == "handle":
            return "void *" if item.findtext("type") == "VK_DEFINE_HANDLE" else "uint64_t"
        return "int32_t" if item.get("category") == "enum" else item.findtext("type", "")

    def layout(self, name: str) -> tuple[int, int]:
        """A type's size and alignment."""
        if name in SCALAR_BYTES:
            return SCALAR_BYTES[name], SCALAR_BYTES[name]
        if name == "void *" or name.startswith("PFN_"):
            return 8, 8
        if self.definition(name).get("category") not in _RECORDS:
            return self.layout(self.underlying(name))
        end, widest = 0, 1
        for member in for_vulkan(self.definition(name), "member"):
            text = declaration(member)
            size, alignment = self.layout("void *" if "*" in text else member.findtext("type", ""))
            for length in re.findall(r"\[\s*(\w+)\s*\]", text):
                size *= self.constants.get(length) or int(length)
            end += -end % alignment + size
            widest = max(widest, alignment)
        return end + -end % widest, widest

    def used(self, item: Element) -> str:
        """Declare what a member or parameter needs, and return its text. What is only pointed to stays opaque."""
        text, kind = declaration(item), item.findtext("type", "")
        if kind not in self.declared and "*" in text and self.definition(kind).get("category") in _RECORDS:
            self.name_struct(kind)
        else:
            self.declare(kind)
        for length in item.iterfind("enum"):
            self.declare(length.text or "")
        return text

    def name_struct(self, name: str) -> None:
        if (line := f"typedef {self.definition(name).get('category')} {name} {name};") not in self.lines:
            self.lines.append(line)

    def declare(self, name: str) -> None:
        if name in self.declared:
            return
        self.declared.add(name)
        if name in self.constants:
            self.lines.append(f"#define {name} {self.constants[name]}")
        elif name in self.commands:
            command = self.commands[name]
            result = command.findtext("proto/type", "")
            self.declare(result)
            parameters = ", ".join(map(self.used, for_vulkan(command, "param")))
            self.lines.append(f"typedef {result} (*PFN_{name})({parameters});")
        elif self.definition(name).get("category") in _RECORDS:
            self.name_struct(name)
            members = "".join(f"    {self.used(item)};\n" for item in for_vulkan(self.definition(name), "member"))
            self.lines.append(f"{self.definition(name).get('category')} {name} {{\n{members}}};")
        else:
            if (underlying := self.underlying(name)) in self.types:
                self.declare(underlying)
            self.lines.append(f"typedef {underlying} {name};")

    def hook_macros(self, name: str) -> list[str]:
        """What HOOK and NEXT need of a function. The structs that it takes are declared in full."""
        parameters = list(for_vulkan(self.commands[name], "param"))
        for item in parameters:
            self.declare(item.findtext("type", ""))
        return [
            f"#define RESULT_{name} {self.commands[name].findtext('proto/type')}",
            f"#define PARAMETERS_{name} {', '.join(map(declaration, parameters))}",
            f"#define ARGUMENTS_{name} {', '.join(item.findtext('name', '') for item in parameters)}",
        ]

    def is_of_device(self, name: str) -> bool:
        return self.commands[name].findtext("param/type") in ("VkDevice", "VkQueue", "VkCommandBuffer")

    def structure_type(self, struct: str) -> int:
        return self.constants[self.types[struct].findall("member")[0].attrib["values"]]

    def extending(self, bases: set[str]) -> list[str]:
        found = (name for name, item in self.types.items() if bases & set(item.get("structextends", "").split(",")))
        return [name for name in found if name not in self.foreign]

    def size_row(self, struct: str) -> str:
        return f"    {{{self.structure_type(struct)}, {self.layout(struct)[0]}}}, /* {struct} */\n"

    def feature_row(self, name: str) -> str:
        core, promoted = "VkPhysicalDeviceFeatures", "VkPhysicalDeviceVulkan12Features"
        holders = [
            struct
            for struct in [core, *self.extending({"VkDeviceCreateInfo"})]
            if struct != promoted and name in [member.text for member in self.types[struct].iterfind("member/name")]
        ]
        own = min(holders, key=lambda struct: bool(re.search("[A-Z]{2}$", struct)))  # not an extension's
        self.declare(own)
        if own == core:
            return f'    {{"{name}", offsetof({core}, {name}), 0, 0, 0}},\n'
        return (
            f'    {{"{name}", offsetof({promoted}, {name}), {self.structure_type(own)},\n'
            f"     sizeof({own}), offsetof({own}, {name})}},\n"
        )


def listing(name: str, items: list[str]) -> str:
    return f"#define {name}(X)" + "".join(f" \\\n    X({item})" for item in items)


def vulkan_header(registry: Path) -> str:
    header = Header(parse(registry).getroot())
    source = "".join(path.read_text() for path in sorted((LAYER / "c").iterdir()))
    code = re.sub(r'(?s)/\*.*?\*/|"[^"]*"', "", source)
    names = set(re.findall(r"\b(?:PFN_)?(vk[A-Z]\w+|Vk\w+|VK_\w+)", code + TAIL))
    # Macros such as TYPE take the ends of these names.
    ends = set(re.findall(r"\b([A-Z][A-Z_\d]+)\)", code))
    names |= {f"VK_{kind}_TYPE_{end}" for kind in ("STRUCTURE", "OBJECT") for end in ends}
    for name in sorted(names):
        if name in header.constants or name in header.commands or name in header.types:
            header.declare(name)
    hooks = sorted(set(re.findall(r"(?m)^[A-Z_]+\((vk\w+)", code)))
    macros = [line for name in hooks for line in header.hook_macros(name)]
    called = {*hooks, *re.findall(r"->(vk\w+)\(", code)} - {"vkGetInstanceProcAddr", "vkGetDeviceProcAddr"}
    macros += [
        listing("HOOKS", hooks),
        listing("INSTANCE_CALLS", [name for name in sorted(called) if not header.is_of_device(name)]),
        listing("DEVICE_CALLS", [name for name in sorted(called) if header.is_of_device(name)]),
    ]
    version = "".join(header.types["VK_HEADER_VERSION"].itertext()).split()[-1]
    tail = TAIL.format(
        sizes="".join(map(header.size_row, header.extending(COPIED_CHAINS))),
        features="".join(map(header.feature_row, FEATURES.split())),
    )
    return "\n".join([HEAD.format(version), *header.lines, "", *macros, tail])


def messages_header() -> str:
    for found in pkgutil.iter_modules(channel.__path__):
        import_module(f"{channel.__name__}.{found.name}")
    forms = sorted(messages.FORMS.values(), key=lambda form: form.type.__name__)
    lines = [
        "/* The messages between the layer and Python. Written by tools/generate_layer.py from channel/. */",
        "\n#pragma once\n#include <stddef.h>\n#include <stdint.h>\n",
        f"enum {{ CELLS = {orders.CELLS}, MARKS = {orders.MARKS} }};",
        f"enum {{ GRAPHICS = {events.GRAPHICS}, COMPUTE = {events.COMPUTE}, RAYS = {events.RAYS}, POINTS }};",
        "enum {\n" + "".join(f"    ACTION_{name},\n" for name in events.ACTIONS) + "};\n",
    ]
    for form in forms:
        members = f"uint64_t {', '.join(form.fields)};" if form.fields else ""
        lines.append(f"enum {{ KIND_{form.type.__name__} = {form.kind} }};")
        lines.append(f"typedef struct {{ {members} }} {form.type.__name__}Message;")
    cases = "".join(
        f"    case KIND_{form.type.__name__}: return {form.numbers.size};\n"
        for form in forms
        if form.type.__module__ == orders.__name__
    )
    size = "static inline size_t size_of_fields(uint32_t order) {"
    return "\n".join([*lines, "", size, f"    switch (order) {{\n{cases}    }}", "    return 0;", "}", ""])


def main() -> None:
    registry = Path(os.environ["SPVMOD_TOOLS"], "share/vulkan/registry/vk.xml")
    for name, text in ("vulkan.h", vulkan_header(registry)), ("messages.h", messages_header()):
        path = LAYER / "generated" / name
        if "--check" not in sys.argv:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path} is out of date; run tools/dev python tools/generate_layer.py")


if __name__ == "__main__":
    main()
