"""Finding the device to use, and holding it for one piece of work."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from spvmod.errors import DeviceError
from spvmod.runtime.process import Child, Launch, acquire
from spvmod.runtime.protocol import Call, Description, Need
from spvmod.text import listing, plain
from spvmod.toolchain.programs import prefixes

SETTING = "SPVMOD_DEVICE"

_PREFERENCE = ("discrete", "integrated", "virtual", "other", "cpu")
_OLDEST = (1, 2)
# Starting Python and a driver is not the shader's doing, so a short time limit does not cut it off.
_START_SECONDS = 60


class _Place(NamedTuple):
    """One set of libraries and drivers to look for a device in."""

    launch: Launch
    settings: tuple[tuple[str, str], ...]
    takes_cpu: bool


def _places() -> tuple[_Place, ...]:
    """The system's own libraries come first: ours could be older than those that its GPU driver was built for."""
    inherited = os.environ.get("LD_LIBRARY_PATH", "")
    system = Launch(inherited)
    prefix = next((prefix.absolute() for prefix in prefixes() if (prefix / "lib/libvulkan.so.1").exists()), None)
    if prefix is None:
        return (_Place(system, (), True),)
    drivers = _joined(*sorted(prefix.glob("share/vulkan/icd.d/lvp_icd*.json")))
    layers = "VK_ADD_LAYER_PATH", _joined(os.environ.get("VK_ADD_LAYER_PATH"), prefix / "share/vulkan/explicit_layer.d")
    ours = Launch(_joined(prefix / "lib", inherited), tuple(map(str, prefix.glob("lib/libvulkan_lvp.so"))))
    if not drivers or "VK_DRIVER_FILES" in os.environ or "VK_ICD_FILENAMES" in os.environ:
        return _Place(system, (layers,), True), _Place(ours, (layers,), True)
    # Our lavapipe stands alone, since nothing in Vulkan would tell it from the system's, whose version is not pinned.
    pinned = _Place(ours, (layers, ("VK_DRIVER_FILES", drivers)), True)
    return _Place(system, (layers,), False), _Place(ours, (layers,), False), pinned, _Place(system, (layers,), True)


def _joined(*paths: object) -> str:
    return os.pathsep.join(str(path) for path in paths if path)


def _matches(device: Description, wanted: str) -> bool:
    if wanted in ("cpu", "gpu"):
        return (device.kind == "cpu") == (wanted == "cpu")
    return wanted.replace("lavapipe", "llvmpipe") in device.name.lower()


class Session:
    """A device in a process of its own. `messages` is set when the session ends."""

    def __init__(self, child: Child, index: int, device: Description, timeout: float | None) -> None:
        self._child, self._index, self._timeout = child, index, timeout
        self.device = device
        self.features: frozenset[str] = frozenset()
        self.messages = ""

    def enable(self, needs: list[Need]) -> None:
        """Create the logical device. This comes before any other call."""
        self.features = self._child.call(Call("open", (self._index, needs)), "opening the device", _START_SECONDS)

    def call(self, activity: str, method: str, *arguments: Any) -> Any:
        """Call a method of the host. `activity` says in an error what was going on."""
        return self._child.call(Call(method, arguments), activity, self._timeout)


# Where each search ended, so that the next goes straight there.
_found: dict[object, _Place] = {}


def _search(host: str, wanted: str) -> tuple[Child, int, Description]:
    places = _places()
    key = wanted, places, frozenset(item for item in os.environ.items() if item[0].startswith("VK_"))
    seen: list[str] = []
    fault = ""
    for place in sorted(places, key=lambda place: place != _found.get(key)):
        child = acquire(place.launch)
        try:
            start = Call(host, ({**os.environ, **dict(place.settings)}, sys.path))
            devices: list[Description] = child.call(start, "looking for devices", _START_SECONDS)
        except DeviceError as error:
            devices = []
            fault = fault if fault and place.launch == places[0].launch else str(error)
        seen += [f"{item.name} (Vulkan {item.version[0]}.{item.version[1]})" for item in devices]
        fitting = [
            (_PREFERENCE.index(device.kind), index)
            for index, device in enumerate(devices)
            if device.version >= _OLDEST and _matches(device, wanted) and (place.takes_cpu or device.kind != "cpu")
        ]
        if fitting:
            _found[key], index = place, min(fitting)[1]
            return child, index, devices[index]
        if child.is_alive:
            child.finish(_START_SECONDS)
    if seen:
        name = f" matches '{plain(wanted)}' and" if wanted else ""
        raise DeviceError(f"no device{name} has Vulkan 1.2 or newer; there are: {listing(seen)}")
    advice = "Install your GPU's Vulkan driver"
    if sys.platform == "linux":
        advice += ", or run `spvmod setup` to install lavapipe, which runs on the CPU"
    raise DeviceError(f"there is no Vulkan device{f': {fault}' if fault else ''}. {advice}")


@contextmanager
def open_session(host: str, device: str | None, timeout: float | None) -> Iterator[Session]:
    """`host` is the dotted name of a subclass of Device, which is made in the other process."""
    wanted = os.environ.get(SETTING, "") if device is None else device
    child, index, description = _search(host, wanted.strip().lower())
    session = Session(child, index, description, timeout)
    try:
        try:
            yield session
        except DeviceError as error:
            if child.is_alive and (said := child.take_messages().strip()):
                error.args = (f"{error}\nThe driver or a layer said:\n" + plain(said[-2000:], keep="\n\t"),)
            raise
        session.messages = child.finish(_START_SECONDS)
    except BaseException:
        child.stop()
        raise
