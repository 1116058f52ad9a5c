"""From what the caller names as a shader to a module, and from that to the binary that a driver is given."""

import os
import re
from collections.abc import Hashable

import attrs
from cachetools import LRUCache

from spvmod.enums import ExecutionModel, Op, StorageClass
from spvmod.errors import MalformedModuleError, NotFoundError, UsageError
from spvmod.files import StrPath, read_file
from spvmod.instrument.format.manifest import Manifest, checksum, manifest_path
from spvmod.instrument.placement.binding_slots import taken_slots
from spvmod.instrument.placement.record_set import SET_MANIFEST
from spvmod.instrument.probes.instrumenter import manifest_of
from spvmod.ir.values import EntryPoint
from spvmod.module import Module, load, load_data
from spvmod.passes import Strip  # type: ignore[import-not-found]
from spvmod.runtime.process.protocol import BindingKey
from spvmod.text import listing
from spvmod.toolchain.sources import SourceOptions, is_module_name, is_text


@attrs.frozen
class LoadedShader:
    module: Module
    """It may be the caller's own."""
    manifest: Manifest | None = None
    """The one beside it, if it is an instrumented file."""

    def identity(self) -> tuple[Hashable, ...]:
        manifest = manifest_of(self.module) or self.manifest
        return self.module.to_bytes(), manifest and manifest.fingerprint


Shader = Module | LoadedShader | StrPath | bytes | bytearray | memoryview

_KEPT_MODULES = 64
# In the order of the pipeline.
MODELS = {
    "compute": ExecutionModel.GLCompute,
    "task": ExecutionModel.TaskEXT,
    "mesh": ExecutionModel.MeshEXT,
    "vertex": ExecutionModel.Vertex,
    "tessellation_control": ExecutionModel.TessellationControl,
    "tessellation_evaluation": ExecutionModel.TessellationEvaluation,
    "geometry": ExecutionModel.Geometry,
    "fragment": ExecutionModel.Fragment,
}


def records_slot(manifest: Manifest) -> BindingKey | None:
    """None where the modules reach the record buffer by its address."""
    return None if manifest.set is None or manifest.binding is None else (manifest.set, manifest.binding)


def manifest_beside(path: StrPath, module: Module) -> Manifest | None:
    """That of an instrumented file, or of the set in its folder."""
    own = manifest_path(path)
    for candidate in (own, os.path.join(os.path.dirname(path), SET_MANIFEST)):
        if not os.path.exists(candidate):
            continue
        manifest = Manifest.load(candidate)
        slot, is_listed = records_slot(manifest), checksum(module) in [item.crc32 for item in manifest.members]
        # Where a plain build has replaced the instrumented one, the manifest is merely left over.
        if is_listed or (candidate == own and any(taken[:2] == slot for taken in taken_slots(module))):
            manifest.check_module(module)
            if slot is None:
                raise UsageError(f"{os.fspath(path)} reaches its record buffer by an address that only its host has")
            return manifest
    return None


class Loader:
    """Loads shaders, and remembers what it has compiled."""

    def __init__(self) -> None:
        self._modules: LRUCache[Hashable, Module] = LRUCache(_KEPT_MODULES)

    def load(self, shader: Shader, options: SourceOptions) -> LoadedShader:
        if isinstance(shader, LoadedShader):
            return shader
        if isinstance(shader, Module | bytes | bytearray | memoryview):
            if options.defines:
                raise UsageError("macros can be defined only for GLSL, HLSL or Slang source, and this is SPIR-V")
            return LoadedShader(shader if isinstance(shader, Module) else load(shader))
        if not isinstance(shader, str | os.PathLike):
            raise UsageError(f"a shader is a Module, a path, bytes or source text, not {type(shader).__name__}")
        path = None if is_text(shader) else os.fspath(shader)
        data = str(shader).encode(errors="replace") if path is None else read_file(path)
        key = data, path, repr(options)
        # The files that a source includes may have changed, and only its compiler knows which they are.
        if key not in self._modules or (re.search(rb"include\b|\bimport\b", data) and not is_module_name(path)):
            try:
                self._modules[key] = load_data(data, path, options)
            except MalformedModuleError as error:
                error.args = (f"{path}: {error}" if path else str(error),)
                raise
        module = self._modules[key]
        return LoadedShader(module, None if path is None else manifest_beside(path, module))


def find_entry(module: Module, stage: str, name: str | None) -> EntryPoint:
    entries = module.entry_points
    found = [item for item in entries if item.execution_model == MODELS[stage] and name in (None, item.name)]
    if len(found) == 1:
        return found[0]
    known = listing(f"{item.name} ({item.execution_model.name})" for item in entries)
    if found:
        raise UsageError(f"the module has several {stage} entry points, so choose one; there are: {known}")
    raise NotFoundError(
        f"the module has no {stage} entry point{f' called {name!r}' if name else ''}; there are: {known}"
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
    # Vulkan wants a descriptor for each variable that an entry point lists, and glslang lists the unused ones too.
    for entry in module.entry_points if module.version >= (1, 4) else ():
        used = set(module.globals_used_by(entry.function))
        entry.interface = tuple(
            item
            for item in entry.interface
            if item in used or not (item.slot or item.storage_class == StorageClass.PushConstant)
        )
    return module.to_bytes(byte_order="little")
