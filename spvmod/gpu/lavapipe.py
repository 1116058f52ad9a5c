"""Mesa's software driver: recognizing it, choosing its subgroup size, and selecting the copy of `spvmod setup`."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from spvmod.errors import MissingToolError
from spvmod.toolchain.programs import prefixes

NAME = "llvmpipe"  # how the name of its device begins
SUBGROUP_SIZES = 4, 8, 16
MANIFESTS = "share/vulkan/icd.d/lvp_icd*.json"


def is_lavapipe(device_name: str) -> bool:
    return device_name.startswith(NAME)


def subgroup_settings(size: int | None) -> dict[str, str]:
    """lavapipe has one subgroup size for each process: the number of 32-bit lanes in its vectors."""
    return {"LP_NATIVE_VECTOR_WIDTH": str(32 * size)} if size is not None and size in SUBGROUP_SIZES else {}


def with_lavapipe(variables: Mapping[str, str], folder: Path) -> dict[str, str]:
    """An environment whose only Vulkan is the loader and lavapipe of `spvmod setup`. It refers to files in `folder`."""
    found = [path for prefix in prefixes() for path in prefix.absolute().glob(MANIFESTS)]
    if not found:
        raise MissingToolError("lavapipe is not installed; run `spvmod setup` (it needs the `setup` extra)")
    # The loader gets a folder to itself, since the libraries beside it could displace the program's own.
    installed, own = found[0].parents[3] / "lib", folder / "lavapipe"
    own.mkdir()
    for name in "libvulkan.so", "libvulkan.so.1":
        (own / name).symlink_to(installed / "libvulkan.so.1")
    # The loader selects drivers by the names of their manifests, and a distribution's lavapipe has the same as ours.
    manifest, contents = own / "spvmod_lavapipe.json", json.loads(found[0].read_bytes())
    contents["ICD"]["library_path"] = str(installed / "libvulkan_lvp.so")
    manifest.write_text(json.dumps(contents))
    # Some programs open the driver that these name themselves, and so bypass every layer.
    kept = {name: value for name, value in variables.items() if name not in ("VK_DRIVER_FILES", "VK_ICD_FILENAMES")}
    return kept | {
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(own), variables.get("LD_LIBRARY_PATH")])),
        "VK_ADD_DRIVER_FILES": str(manifest),
        "VK_LOADER_DRIVERS_SELECT": manifest.name,
    }
