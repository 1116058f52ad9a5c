"""Mesa's software driver: how to recognize it, and how its subgroup size is chosen."""

from spvmod.gpu.quirks import LAVAPIPE
from spvmod.gpu.quirks import avoid_crashes as avoid_crashes

NAME = LAVAPIPE
SUBGROUP_SIZES = 4, 8, 16


def subgroup_settings(size: int | None) -> dict[str, str]:
    """lavapipe has one subgroup size for each process: the number of 32-bit lanes in its vectors."""
    return {"LP_NATIVE_VECTOR_WIDTH": str(32 * size)} if size is not None and size in SUBGROUP_SIZES else {}


def is_lavapipe(device_name: str) -> bool:
    return device_name.startswith(NAME)
