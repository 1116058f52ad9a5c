"""What a pass may know of the device, the host and the pipeline that a module is meant for."""

import json
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

import attrs

# In the order of VkShaderStageFlagBits.
_STAGES = (
    *("vertex", "tessellation_control", "tessellation_evaluation", "geometry", "fragment", "compute", "task", "mesh"),
    *("raygen", "any_hit", "closest_hit", "miss", "intersection", "callable"),
)


class DriverFault(StrEnum):
    """A way in which a driver mistreats valid shaders."""

    UNMASKED_DEVICE_LOADS = "unmasked-device-loads"
    """It reads through a device pointer in code that no invocation runs."""
    VARYING_SIZE_QUERIES = "varying-size-queries"
    """It cannot compile a size query of an image whose index varies, unless the image is marked NonUniform."""
    UNIFORM_ARRAY_LENGTH = "uniform-array-length"
    """It ignores NonUniform on OpArrayLength, and gives every invocation the answer of the first."""
    SLOW_UNROLLING = "slow-unrolling"
    """It takes minutes to compile checks that are unrolled, and gains little by keeping local arrays in registers."""
    MEMORY_BARRIERS_WAIT = "memory-barriers-wait"
    """It takes OpMemoryBarrier for a control barrier, so one that only some subgroups run puts the rest out of step."""


@attrs.frozen(kw_only=True)
class Target:
    """A pass reads this as `module.target`. `Target()` is an unknown device, under a host that follows the manifest."""

    device: str | None = None
    """The device's name."""
    features: frozenset[str] | None = None
    """Vulkan's names of the features, extensions and true properties that shaders can use. None if unknown."""
    properties: Mapping[str, Any] = attrs.field(factory=dict, hash=False, repr=False)
    """The limits and properties that are known, by Vulkan's names, such as `maxComputeSharedMemorySize`."""
    faults: frozenset[DriverFault] = frozenset()
    """The driver's known faults."""
    loop_cap: int | None = None
    """The number of iterations after which the driver silently ends loops, if it does."""
    gives_shadows: bool = False
    """Whether the host lays out shadows of images and of memory behind pointers, and not only of bound buffers."""
    follows_memory: bool = False
    """Whether the host tracks, from one command to the next, which bytes of every buffer and image were written."""
    follows_commands: bool = False
    """Whether the host follows a program's commands: any descriptor may be unwritten, and accesses are compared."""
    gives_sizes: bool = False
    """Whether the host writes the size in bytes of each bound buffer into the record buffer."""
    log_size: int | None = None
    """The bytes that the host would keep for the log, where no pass sets them."""
    undefined_buffers: tuple[tuple[int, int], ...] = ()
    """The set and binding of each buffer whose contents the host marks as undefined."""
    specialization: Mapping[int, bytes] | None = attrs.field(default=None, hash=False)
    """The bytes that the pipeline gives for each SpecId; other constants keep their defaults. None if unknown."""
    uses_descriptor_heaps: bool = False
    """Whether the pipeline maps its bindings to descriptor heaps."""

    def has(self, feature: str) -> bool:
        """Whether the device is known to have it, as in `target.has("shaderInt64")`."""
        return feature in (self.features or ())

    def may_have_fault(self, fault: DriverFault) -> bool:
        """Whether the driver has it, or is unknown."""
        return self.device is None or fault in self.faults

    @property
    def preserved_widths(self) -> tuple[int, ...]:
        """The widths of float in which the device can be told to keep NaNs and infinities."""
        return tuple(width for width in (16, 32, 64) if self.has(f"shaderSignedZeroInfNanPreserveFloat{width}"))

    @property
    def subgroup_stages(self) -> frozenset[str]:
        """The stages, such as `vertex`, that are known to have subgroup votes and ballots."""
        has_operations = self.has("VK_SUBGROUP_FEATURE_VOTE_BIT") and self.has("VK_SUBGROUP_FEATURE_BALLOT_BIT")
        flags = self.properties.get("supportedStages", 0) if has_operations else 0
        return frozenset(stage for bit, stage in enumerate(_STAGES) if flags >> bit & 1)

    def cache_key(self) -> str:
        """Text that is equal for equal targets, in any process."""
        fields = attrs.asdict(self, recurse=False)
        return json.dumps(fields, sort_keys=True, default=lambda x: x.hex() if isinstance(x, bytes) else sorted(x))
