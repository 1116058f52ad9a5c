"""The Vulkan instance, and what its physical devices say of themselves."""

from typing import Any

from spvmod.runtime.driver.api import NULL, check, enumerated, ffi, lib, new, text
from spvmod.runtime.process.protocol import Description

_KINDS = ("other", "integrated", "discrete", "virtual", "cpu")  # by VkPhysicalDeviceType
_NEWEST = 1, 4
# Further structs of limits, with the versions and extensions that have them.
_MORE_LIMITS = {
    "VkPhysicalDeviceSubgroupProperties": {"1.1"},
    "VkPhysicalDeviceMultiviewProperties": {"1.1"},
    "VkPhysicalDeviceFloatControlsProperties": {"1.2"},
    "VkPhysicalDeviceSubgroupSizeControlProperties": {"1.3", "VK_EXT_subgroup_size_control"},
    "VkPhysicalDeviceMeshShaderPropertiesEXT": {"VK_EXT_mesh_shader"},
    "VkPhysicalDeviceAccelerationStructurePropertiesKHR": {"VK_KHR_acceleration_structure"},
}


def create_instance() -> Any:
    application = new("VkApplicationInfo", pApplicationName=b"spvmod", apiVersion=_NEWEST[0] << 22 | _NEWEST[1] << 12)
    listed = enumerated("vkEnumerateInstanceExtensionProperties", "VkExtensionProperties", NULL)
    # Without this extension the loader hides MoltenVK.
    wanted = [item.extensionName for item in listed if text(item.extensionName) == "VK_KHR_portability_enumeration"]
    info = new(
        "VkInstanceCreateInfo",
        flags=lib.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR if wanted else 0,
        pApplicationInfo=application,
        enabledExtensionCount=len(wanted),
        ppEnabledExtensionNames=wanted,
    )
    instance = new("VkInstance")
    check("vkCreateInstance", info, NULL, instance)
    return instance[0]


def providers(physical: Any, version: tuple[int, int]) -> set[str]:
    """The device's extensions, and each version of Vulkan that it has."""
    listed = enumerated("vkEnumerateDeviceExtensionProperties", "VkExtensionProperties", physical, NULL)
    return {text(item.extensionName) for item in listed} | {f"1.{minor}" for minor in range(version[1] + 1)}


def properties(physical: Any, struct: str) -> Any:
    found = new(struct)
    lib.vkGetPhysicalDeviceProperties2(physical, new("VkPhysicalDeviceProperties2", pNext=found))
    return found


def describe(physical: Any) -> Description:
    basic = new("VkPhysicalDeviceProperties")
    lib.vkGetPhysicalDeviceProperties(physical, basic)
    version = min((basic.apiVersion >> 22 & 0x7F, basic.apiVersion >> 12 & 0x3FF), _NEWEST)
    offered = providers(physical, version)
    structs = [basic.limits, *(properties(physical, name) for name, ways in _MORE_LIMITS.items() if ways & offered)]
    limits = {name: getattr(struct, name) for struct in structs for name in dir(struct) if name != "pNext"}
    limits = {name: tuple(value) if isinstance(value, ffi.CData) else value for name, value in limits.items()}
    driver = text(properties(physical, "VkPhysicalDeviceDriverProperties").driverInfo) if "1.2" in offered else ""
    return Description(text(basic.deviceName), _KINDS[basic.deviceType], driver, version, limits)


def cooperative_matrices(instance: Any, physical: Any) -> list[tuple[int, ...]]:
    """The use, component type, rows, columns and scope of each cooperative matrix that the device has."""
    name = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"
    query, count = ffi.cast(f"PFN_{name}", lib.vkGetInstanceProcAddr(instance, name.encode())), new("uint32_t")
    query(physical, count, NULL)
    items = new("VkCooperativeMatrixPropertiesKHR[]", [new("VkCooperativeMatrixPropertiesKHR")[0]] * count[0])
    query(physical, count, items)
    return [
        (*matrix, item.scope)
        for item in items
        for matrix in (
            (0, item.AType, item.MSize, item.KSize),
            (1, item.BType, item.KSize, item.NSize),
            (2, item.CType, item.MSize, item.NSize),
            (2, item.ResultType, item.MSize, item.NSize),
        )
    ]
