"""Compiling GLSL that need not have a `main`, for the stage and version of the module that it is meant for."""

import os
import re
import time
from collections.abc import Hashable, Sequence

from cachetools import LRUCache

from spvmod.enums import Decoration
from spvmod.errors import ToolError
from spvmod.files import read_file
from spvmod.ir.values import EntryPoint
from spvmod.module import load
from spvmod.toolchain.compiling import compile_shader, restore_source
from spvmod.toolchain.sources import SourceOptions, without_comments

# glslang folds gl_WorkGroupSize into literals unless it is made of specialization constants. These stand in for it.
SIZE_SPEC_IDS = (0xFFFFFFFD, 0xFFFFFFFE, 0xFFFFFFFF)
_SIZE_IDS_IN_GLSL = (2044, 2045, 2046)  # the highest that glslang takes

# By what was asked for: the binary, and the content (or None) of each file on which it depends.
_COMPILED: LRUCache[Hashable, tuple[bytes, dict[str, bytes | None]]] = LRUCache(maxsize=128)
_SCRATCH_NAME = "linked.glsl"
_RAYS = "#extension GL_EXT_ray_tracing : enable\n"
_MESHES = "#extension GL_EXT_mesh_shader : enable\n"
# By execution model: glslang's stage, the extension that it takes, and the layout that glslang insists on.
_STAGES = {
    "Vertex": ("vert", "", ""),
    "TessellationControl": ("tesc", "", "layout(vertices = 1) out;"),
    "TessellationEvaluation": ("tese", "", "layout(triangles) in;"),
    "Geometry": ("geom", "", "layout(points) in; layout(points, max_vertices = 1) out;"),
    "Fragment": ("frag", "", ""),
    "GLCompute": ("comp", "", ""),
    "Task": ("task", _MESHES, ""),
    "Mesh": ("mesh", _MESHES, "layout(points, max_vertices = 1, max_primitives = 1) out;"),
    "RayGeneration": ("rgen", _RAYS, ""),
    "Intersection": ("rint", _RAYS, ""),
    "AnyHit": ("rahit", _RAYS, ""),
    "ClosestHit": ("rchit", _RAYS, ""),
    "Miss": ("rmiss", _RAYS, ""),
    "Callable": ("rcall", _RAYS, ""),
}


def stage_of(entry: EntryPoint) -> str:
    """The execution model without its vendor's suffix."""
    return re.sub("(KHR|EXT|NV)$", "", entry.execution_model.name)


def _stage_for(entries: Sequence[EntryPoint]) -> str:
    """Code that several stages will call is compiled for the most restrictive of them."""
    stages = {stage_of(entry) for entry in entries} & set(_STAGES)
    order = ("Vertex", "Callable", "RayGeneration", "Miss", "Intersection", "GLCompute", "Task", *_STAGES)
    return min(stages, key=order.index, default="GLCompute")


def compile_functions(text: str, path: str | None, version: tuple[int, int], entries: Sequence[EntryPoint]) -> bytes:
    """A module with every function of the text. `path` is where the text came from, if from a file."""
    folder, model = os.path.abspath(os.path.dirname(path or "")), _stage_for(entries)
    key = text, path, folder, version, model
    code, files = _COMPILED.get(key, (b"", {}))
    if not code or any(_content(name) != content for name, content in files.items()):
        start = time.time()
        code, includes = _compile(text, path, version, model)
        files = {name: _content(name) for name in _include_candidates(folder, includes)}
        # A file that changed meanwhile may not be what the compiler saw.
        if all(files[name] is not None and os.path.getmtime(name) < start for name in includes):
            _COMPILED[key] = code, files
    return code


def _include_candidates(folder: str, includes: Sequence[str]) -> set[str]:
    """The included files, and those that would hide one: glslang looks beside every file that led to the directive."""
    folders = {folder, *map(os.path.dirname, includes)}
    names = {name.removeprefix(place + os.sep) for name in includes for place in folders}
    return {*includes, *(os.path.join(place, name) for place in folders for name in names)}


def _content(path: str) -> bytes | None:
    return read_file(path) if os.path.isfile(path) else None


def _compile(text: str, path: str | None, version: tuple[int, int], model: str) -> tuple[bytes, Sequence[str]]:
    """The binary, and the files that were included."""
    stage, extension, layout = _STAGES[model]
    code = without_comments(text)
    preamble = extension
    borrows_size = "gl_WorkGroupSize" in code and "local_size" not in code and stage in ("comp", "task", "mesh")
    if borrows_size:
        preamble += "layout(local_size_x_id={}, local_size_y_id={}, local_size_z_id={}) in;\n".format(
            *_SIZE_IDS_IN_GLSL
        )
    # Not --no-link, which drops the initial values of global variables: glslang stores them at the start of `main`.
    stub = "" if re.search(r"\bvoid\s+main\s*\(", code) else f"\n{layout}void main() {{}}\n"
    flags = ["--keep-uncalled", *[f"-P{preamble}"] * bool(preamble)]
    version = min(max(version, (1, 4) if extension else (1, 0)), (1, 6))
    options = SourceOptions(stage=stage, target_env="spv{}.{}".format(*version), compiler_flags=flags)
    title = path or "linked.glsl"
    # The stage is the module's, so the name that the compiler sees must not suggest another.
    name = os.path.join(os.path.dirname(title), _SCRATCH_NAME)
    try:
        data = (text + stub).encode(errors="surrogateescape")
        result = compile_shader(data, "glsl", options, path=name, is_saved=False)
    except ToolError as error:
        context = f"It was compiled as a .{stage} shader for SPIR-V {version[0]}.{version[1]}, to suit the module."
        error.args = (f"{str(error).replace(name, _SCRATCH_NAME).replace(_SCRATCH_NAME, title)}\n{context}",)
        raise
    compiled = load(result.code)
    for constant in compiled.types.constants if borrows_size else ():
        if constant.spec_id in _SIZE_IDS_IN_GLSL and not constant.name:
            constant.decorate(Decoration.SpecId, SIZE_SPEC_IDS[_SIZE_IDS_IN_GLSL.index(constant.spec_id)])
    restore_source(compiled, _SCRATCH_NAME, title, text)
    return compiled.to_bytes(), result.includes
