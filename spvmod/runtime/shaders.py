"""From what the caller names as a shader to the binary that a driver is given."""

import os
from pathlib import PurePath

from spvmod.enums import ExecutionModel, Op, StorageClass
from spvmod.errors import NotFoundError, UsageError
from spvmod.files import StrPath
from spvmod.instrument.manifest import Manifest, manifest_path
from spvmod.module import Module, load
from spvmod.passes import Strip  # type: ignore[import-not-found]
from spvmod.text import listing
from spvmod.toolchain.compilers import GLSL_STAGES, compile_glsl
from spvmod.validation import ValidationOptions

Shader = Module | StrPath | bytes | bytearray | memoryview

VULKAN = ValidationOptions(target_env="vulkan1.4")


def load_shader(shader: Shader) -> tuple[Module, Manifest | None]:
    """A module of our own, and the manifest beside it if it is an instrumented file.

    A file is GLSL if it ends in a stage's suffix or in .glsl.
    """
    if isinstance(shader, Module):
        return shader.copy(), None
    if not (isinstance(shader, os.PathLike) or (isinstance(shader, str) and "\n" not in shader)):
        return load(shader), None
    suffixes = [suffix[1:].lower() for suffix in PurePath(shader).suffixes[-2:]]
    if suffixes and suffixes[-1] in (*GLSL_STAGES, "glsl"):
        stage = next((item for item in reversed(suffixes) if item in GLSL_STAGES), "comp")
        return load(compile_glsl(shader, stage)), None
    module = load(shader)
    if not os.path.exists(manifest_path(shader)):
        return module, None
    manifest = Manifest.load(manifest_path(shader))
    # Where a plain build has replaced the instrumented one, the manifest is merely left over.
    if all(item.slot != (manifest.set, manifest.binding) for item in module.instructions(Op.Variable)):
        return module, None
    manifest.check_module(module)
    return module, manifest


def compute_entry(module: Module, name: str | None) -> str:
    """The name of the compute entry point to run."""
    entries = module.entry_points
    found = [item for item in entries if item.execution_model == ExecutionModel.GLCompute and name in (None, item.name)]
    if len(found) == 1:
        return str(found[0].name)
    known = listing(f"{item.name} ({item.execution_model.name})" for item in entries)
    if found:
        raise UsageError(f"the module has several compute entry points, so choose one; there are: {known}")
    raise NotFoundError(
        f"the module has no compute entry point{f' called {name!r}' if name else ''}; there are: {known}"
    )


def remarks(module: Module) -> list[str]:
    printf = (item for item in module.instructions(Op.ExtInstImport) if item.name == "NonSemantic.DebugPrintf")
    is_silent = any(item.uses for item in printf)
    return ["the shader has printf calls that are not collected; the pass lower-printf collects them"] * is_silent


def driver_code(module: Module) -> bytes:
    """The binary, after removing from `module` what would ask more of the device or the caller than running needs."""
    if any(name.startswith("SPV_GOOGLE_") for name in module.extensions):
        Strip(debug=False, reflection=True)(module)
    # The two extensions are the same to a shader, but the older one's Vulkan extension excludes Vulkan 1.2's feature.
    for extension in module.instructions(Op.Extension):
        if extension.name == "SPV_EXT_physical_storage_buffer":
            extension.erase()
            module.require_extension("SPV_KHR_physical_storage_buffer")
    # Vulkan counts a variable that an interface lists as used, and glslang lists them all.
    for entry in module.entry_points if module.version >= (1, 4) else ():
        used = set(module.globals_used_by(entry.function))
        entry.interface = tuple(
            item
            for item in entry.interface
            if item in used or not (item.slot or item.storage_class == StorageClass.PushConstant)
        )
    return module.to_bytes(byte_order="little")
