"""Running shaders on a Vulkan device. It needs the `run` extra."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from spvmod.errors import MissingToolError

__all__ = [
    "Blend",
    "Device",
    "DeviceBuffer",
    "DeviceImage",
    "DeviceLostError",
    "Difference",
    "FirstDifference",
    "Image",
    "ReplayResult",
    "Result",
    "Sampler",
    "TimeLimitError",
    "dispatch",
    "draw",
    "first_difference",
    "replay",
]
_HOMES = "one_call graphics.blending inputs.images resident result captures.comparing captures.tracing"

if TYPE_CHECKING:
    from spvmod.runtime.captures.comparing import Difference
    from spvmod.runtime.captures.replayed import ReplayResult
    from spvmod.runtime.captures.tracing import FirstDifference, first_difference
    from spvmod.runtime.device import Device
    from spvmod.runtime.graphics.blending import Blend
    from spvmod.runtime.inputs.images import Image, Sampler
    from spvmod.runtime.one_call import dispatch, draw, replay
    from spvmod.runtime.resident import DeviceBuffer, DeviceImage
    from spvmod.runtime.result import DeviceLostError, Result, TimeLimitError
else:

    def __getattr__(name):
        # On first use, because the device's process imports this package too and must start without NumPy.
        if name not in __all__:
            raise AttributeError(f"module 'spvmod.runtime' has no attribute {name!r}")
        if missing := [package for package in ("numpy", "vulkan") if find_spec(package) is None]:
            raise MissingToolError(
                f"running a shader needs {' and '.join(missing)}: install spvmod with its `run` extra, as spvmod[run]"
            )
        homes = (import_module(f"spvmod.runtime.{home}") for home in _HOMES.split())
        globals()[name] = next(getattr(home, name) for home in homes if hasattr(home, name))
        return globals()[name]

    def __dir__():
        return __all__


INNER_API = (
    "execute.shaders",  # Loading a shader with the manifest beside it
    "inputs.block_dtypes",  # The members of a block
    "inputs.member_values",  # Values for the members of a block
    "inputs.missing",  # The error for an input that was not given
    "result",  # The arrays of a result, each under one key
    "output",  # The arrays that a run leaves, as text and as pictures
)
