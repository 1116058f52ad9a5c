"""Finding the Vulkan loader and the device to use."""

import os
import sys
from collections.abc import Mapping

import attrs

from spvmod.errors import DeviceError
from spvmod.gpu import lavapipe
from spvmod.runtime.process.child import Child, Launch, acquire
from spvmod.runtime.process.protocol import START, Call, Description, Request
from spvmod.text import listing, plain
from spvmod.toolchain.programs import prefixes

SETTING = "SPVMOD_DEVICE"
# Starting Python and a driver is not the shader's doing, so a short time limit does not cut it off.
START_SECONDS = 60

_PREFERENCE = ("discrete", "integrated", "virtual", "other", "cpu")
_OLDEST = (1, 2)


@attrs.frozen
class _System:
    """Where an operating system keeps the Vulkan loader."""

    variable: str
    """The environment variable that adds folders to the search for libraries."""
    loader: str
    """Its path within a prefix such as that of `spvmod setup`."""
    folders: tuple[str, ...] = ()
    """Where package managers put it, though the system does not look there."""


_SYSTEMS = {
    "darwin": _System("DYLD_FALLBACK_LIBRARY_PATH", "lib/libvulkan.dylib", ("/opt/homebrew/lib", "/usr/local/lib")),
    "win32": _System("PATH", "Library/bin/vulkan-1.dll"),
}
_OTHER_SYSTEM = _System("LD_LIBRARY_PATH", "lib/libvulkan.so.1")


@attrs.frozen
class _Installation:
    """One set of libraries and drivers to look for a device in."""

    launch: Launch
    settings: tuple[tuple[str, str], ...]
    takes_cpu: bool


def _installations() -> tuple[_Installation, ...]:
    """The system's own libraries come first: ours could be older than those that its GPU driver was built for."""
    host = _SYSTEMS.get(sys.platform, _OTHER_SYSTEM)
    variable, loader, folders = host.variable, host.loader, host.folders
    sdk = os.environ.get("VULKAN_SDK") if folders else None
    inherited = _joined(os.environ.get(variable), sdk and os.path.join(sdk, "lib"), *folders)
    system = Launch(variable, inherited)
    prefix = next((prefix.absolute() for prefix in prefixes() if (prefix / loader).exists()), None)
    if prefix is None:
        return (_Installation(system, (), True),)
    drivers = _joined(*sorted(prefix.glob(lavapipe.MANIFESTS)))
    layers = "VK_ADD_LAYER_PATH", _joined(os.environ.get("VK_ADD_LAYER_PATH"), prefix / "share/vulkan/explicit_layer.d")
    preloads = tuple(map(str, prefix.glob("lib/libvulkan_lvp.so")))
    ours = Launch(variable, _joined((prefix / loader).parent, inherited), preloads)
    if not drivers or "VK_DRIVER_FILES" in os.environ or "VK_ICD_FILENAMES" in os.environ:
        return _Installation(system, (layers,), True), _Installation(ours, (layers,), True)
    # Our lavapipe stands alone, since nothing in Vulkan would tell it from the system's, whose version is not pinned.
    pinned = _Installation(ours, (layers, ("VK_DRIVER_FILES", drivers)), True)
    return (
        _Installation(system, (layers,), False),
        _Installation(ours, (layers,), False),
        pinned,
        _Installation(system, (layers,), True),
    )


def _joined(*paths: object) -> str:
    return os.pathsep.join(str(path) for path in paths if path)


def _matches(device: Description, wanted: str) -> bool:
    if wanted in ("cpu", "gpu"):
        return (device.kind == "cpu") == (wanted == "cpu")
    return wanted.replace("lavapipe", lavapipe.NAME) in device.name.lower()


# Where each search ended, so that the next goes straight there.
_found: dict[object, _Installation] = {}


def find_device(name: str | None, settings: Mapping[str, str]) -> tuple[Child, int, Description]:
    """A process with a session that has begun, and the position and description of the chosen device in it.

    `name` is as for `Device`, and `settings` are added to the session's environment.
    """
    wanted = (os.environ.get(SETTING, "") if name is None else name).strip().lower()
    installations = _installations()
    key = wanted, installations, frozenset(item for item in os.environ.items() if item[0].startswith("VK_"))
    seen: list[str] = []
    fault = ""
    for installation in sorted(installations, key=lambda installation: installation != _found.get(key)):
        child = acquire(installation.launch)
        try:
            start = Request([Call(START, ({**os.environ, **dict(installation.settings), **settings},))], [])
            devices: list[Description] = child.call(start, "looking for devices", START_SECONDS)
        except DeviceError as error:
            devices = []
            fault = fault if fault and installation.launch == installations[0].launch else str(error)
        seen += [f"{item.name} (Vulkan {item.version[0]}.{item.version[1]})" for item in devices]
        fitting = [
            (_PREFERENCE.index(device.kind), index)
            for index, device in enumerate(devices)
            if device.version >= _OLDEST
            and _matches(device, wanted)
            and (installation.takes_cpu or device.kind != "cpu")
        ]
        if fitting:
            _found[key], index = installation, min(fitting)[1]
            return child, index, devices[index]
        if child.is_alive:
            child.finish(START_SECONDS)
    if seen:
        clause = f" matches '{plain(wanted)}' and" if wanted else ""
        raise DeviceError(f"no device{clause} has Vulkan 1.2 or newer; there are: {listing(seen)}")
    advice = "Install your GPU's Vulkan driver"
    if sys.platform == "linux":
        advice += ", or run `spvmod setup` to install lavapipe, which runs on the CPU"
    raise DeviceError(f"there is no Vulkan device{f': {fault}' if fault else ''}. {advice}")
