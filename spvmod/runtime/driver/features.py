"""Choosing the extensions and features to enable, from what is wanted and what one physical device offers."""

from collections.abc import Iterable, Sequence
from typing import Any

from spvmod.grammar.generated.vulkan import DEPENDENCIES, STRUCTS
from spvmod.runtime.driver.api import ffi, lib, new
from spvmod.runtime.driver.physical import properties, providers
from spvmod.runtime.process.protocol import Provision


def _flags(chain: Any, struct: str) -> Any:
    """Add a zeroed feature struct to a VkPhysicalDeviceFeatures2, and return the array of its VkBool32 members.

    All feature structs have one shape, so this also serves those that are newer than the `vulkan` package.
    """
    if struct == "VkPhysicalDeviceFeatures":
        return ffi.cast("VkBool32*", ffi.addressof(chain, "features"))
    number, count, _ = STRUCTS[struct]
    head = ffi.cast("VkBaseOutStructure*", new("uint64_t[]", 3 + count // 2))
    head.sType, head.pNext = number, ffi.cast("VkBaseOutStructure*", chain.pNext)
    chain.pNext = head
    return ffi.cast("VkBool32*", head + 1)


class Selection:
    """What VkDeviceCreateInfo is to name: for each wish, the first of its provisions that the device has."""

    def __init__(self, physical: Any, version: tuple[int, int], wishes: Iterable[Sequence[Provision]]) -> None:
        self._physical = physical
        self._offered = {"", *providers(physical, version)}
        self._chained: dict[str, Any] = {}
        self.chain = new("VkPhysicalDeviceFeatures2")
        self.extensions: set[str] = set()
        self.met = {name for name in self._offered if not name.startswith("VK_")}
        """The versions, extensions, features and properties that shaders can then rely on."""
        self._require("VK_KHR_portability_subset")  # a device that offers it must have it enabled
        for provisions in wishes:
            any(map(self._take, provisions))
        self.met |= self.extensions

    def _require(self, extension: str) -> None:
        if extension.startswith("VK_") and extension in self._offered and extension not in self.extensions:
            self.extensions.add(extension)
            for other in DEPENDENCIES.get(extension, ()):
                self._require(other)

    def _take(self, provision: Provision) -> bool:
        """Enable all of the members that the device has, because a capability does not say which the code uses."""
        provider, struct, members = provision
        if provider not in self._offered:
            return False
        found = self._enable(struct, members) if struct in STRUCTS else list(filter(self._has_property, members))
        if members and not found:
            return False
        self.met.update(found)
        self._require(provider)
        return True

    def _enable(self, struct: str, members: tuple[str, ...]) -> list[str]:
        query, positions = new("VkPhysicalDeviceFeatures2"), STRUCTS[struct][2]
        supported = _flags(query, struct)
        lib.vkGetPhysicalDeviceFeatures2(self._physical, query)
        found = [member for member in members if supported[positions[member]]]
        if found and struct not in self._chained:
            self._chained[struct] = _flags(self.chain, struct)
        for member in found:
            self._chained[struct][positions[member]] = 1
        return found

    def _has_property(self, member: str) -> bool:
        """`member` is the bit of a kind of subgroup operation, or a member of Vulkan 1.2's properties."""
        if member.startswith("VK_SUBGROUP_"):
            operations = properties(self._physical, "VkPhysicalDeviceVulkan11Properties").subgroupSupportedOperations
            return bool(operations & getattr(lib, member, 0))
        return bool(getattr(properties(self._physical, "VkPhysicalDeviceVulkan12Properties"), member))
