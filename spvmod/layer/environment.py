"""The variables that make Vulkan's loader put the layer into one program and its children."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

NAME = "VK_LAYER_SPVMOD_exec"


def _prepended(item: object, others: str | None, separator: str = os.pathsep) -> str:
    return f"{item}{separator}{others}" if others else str(item)


def with_layer(variables: Mapping[str, str], folder: Path, library: Path) -> dict[str, str]:
    """The layer is an implicit one, described in `folder`.

    Every version of the loader finds those through XDG_CONFIG_DIRS, whatever a program does to VK_LAYER_PATH and
    VK_INSTANCE_LAYERS. It also puts them above the validation layer, which therefore sees what the driver does.
    """
    manifests = folder / "vulkan" / "implicit_layer.d"
    manifests.mkdir(parents=True)
    layer = {
        "name": NAME,
        "type": "GLOBAL",
        "library_path": str(library),
        "api_version": "1.4.0",
        "implementation_version": "1",
        "description": "Hands shaders to spvmod exec",
        "disable_environment": {"SPVMOD_LAYER_DISABLE": "1"},
    }
    (manifests / "spvmod.json").write_text(json.dumps({"file_format_version": "1.1.2", "layer": layer}))
    changed = {
        "XDG_CONFIG_DIRS": _prepended(folder, variables.get("XDG_CONFIG_DIRS") or "/etc/xdg"),
        "VK_LOADER_LAYERS_ALLOW": _prepended(NAME, variables.get("VK_LOADER_LAYERS_ALLOW"), ","),
    }
    if "VK_IMPLICIT_LAYER_PATH" in variables:  # it replaces the loader's search
        changed["VK_IMPLICIT_LAYER_PATH"] = _prepended(manifests, variables["VK_IMPLICIT_LAYER_PATH"])
    return {**variables, **changed}


def why_no_device(uses_lavapipe: bool) -> str:
    text = "nothing was checked: the program made no Vulkan device, or did not go through Vulkan's loader"
    if uses_lavapipe:
        return (
            f"{text}. The lavapipe of `spvmod setup` fails to load into a program that has older versions of its"
            " libraries, as VK_LOADER_DEBUG=error would show; use your system's driver for such a program"
        )
    if name := next(filter(os.environ.get, ("VK_DRIVER_FILES", "VK_ICD_FILENAMES")), None):
        return f"{text}. Some programs bypass it where {name} is set; set VK_ADD_DRIVER_FILES instead"
    return f"{text}. --lavapipe gives it a driver, and VK_LOADER_DEBUG=error,layer shows what the loader does"
