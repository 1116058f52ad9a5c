"""Vulkan's C functions, for the device's process only.

The `vulkan` package supplies the declarations. Its wrappers are left alone: they free what a nested struct points to,
and return the wrong thing from vkGetBufferDeviceAddress.
"""

from typing import Any

from spvmod.errors import DeviceError

try:
    from vulkan import ffi, lib
except OSError:
    raise DeviceError("the Vulkan loader is not installed") from None

__all__ = ["NULL", "check", "enumerated", "ffi", "lib", "new", "text"]

NULL = ffi.NULL

_STRUCTURE_TYPES: dict[str, int] = {
    name.removeprefix("VK_STRUCTURE_TYPE_").replace("_", ""): number
    for name, number in ffi.typeof("VkStructureType").relements.items()
}
_CAUSES = {
    "VK_ERROR_OUT_OF_HOST_MEMORY": "the driver ran out of memory",
    "VK_ERROR_OUT_OF_DEVICE_MEMORY": "the device ran out of memory",
    "VK_ERROR_DEVICE_LOST": "the device was lost, as when a shader faults or outlasts the system's watchdog",
    "VK_ERROR_INCOMPATIBLE_DRIVER": "the loader found no driver",
    "VK_ERROR_LAYER_NOT_PRESENT": "a layer cannot be loaded",
}
# A process serves one short session, so nothing that C may point to is ever freed.
_kept: list[Any] = []


def new(type: str, *items: Any, **members: Any) -> Any:
    """A pointer to a zeroed value, or an array for a type that ends in []. A struct gets its sType.

    A list given for a pointer member becomes an array; its items may be pointers to structs.
    """
    value = ffi.new(type, *items) if type.endswith("[]") else ffi.new(f"{type}*", *items)
    _kept.append(value)
    if (number := _STRUCTURE_TYPES.get(type[2:].upper())) is not None:
        value.sType = number
    for name, member in members.items():
        kind = dict(ffi.typeof(type).fields)[name].type
        if kind.kind == "pointer" and isinstance(member, bytes):
            member = ffi.cast(kind, new("char[]", member))
        elif kind.kind == "pointer" and isinstance(member, list):
            is_struct = kind.item.kind in ("struct", "union")
            member = new(ffi.getctype(kind.item, "[]"), [item[0] for item in member] if is_struct else member)
        setattr(value, name, member)
    return value


def check(function: str, *arguments: Any) -> None:
    """Call a function, and raise if it returns an error."""
    result = getattr(lib, function)(*arguments)
    if result is not None and result < 0:
        name = ffi.typeof("VkResult").elements.get(result, str(result))
        raise DeviceError(f"{_CAUSES.get(name, 'the driver failed')} ({function} gave {name})")


def enumerated(function: str, type: str, *arguments: Any) -> list[Any]:
    count = new("uint32_t")
    check(function, *arguments, count, NULL)
    items = new(f"{type}[]", count[0])
    check(function, *arguments, count, items)
    return list(items)[: count[0]]


def text(characters: Any) -> str:
    return str(ffi.string(characters).decode(errors="replace"))
