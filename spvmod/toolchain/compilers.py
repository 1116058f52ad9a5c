"""The command lines of spirv-as and of each shader compiler. `compiling` decides which to call, and with what."""

import os
import re
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import attrs

from spvmod.errors import MalformedModuleError, MissingToolError, ToolError, UsageError
from spvmod.files import StrPath, read_file
from spvmod.toolchain.programs import call, find_program
from spvmod.toolchain.sources import STAGE_SUFFIXES, stage_named, stated_stage

GETTING_DXC = "DXC comes with the Vulkan SDK, and with the releases of Microsoft's DirectXShaderCompiler"
_GETTING_SLANG = "`pip install slangpy` provides the Slang compiler, and the Vulkan SDK has slangc"
# The oldest Vulkan that takes each minor version of SPIR-V.
_VULKAN = ("vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.2", "vulkan1.3")
# Each stage as DXC's profiles name it. The ray-tracing stages are compiled as a library.
_DXC_PROFILES = {
    "vertex": "vs",
    "tessellation_control": "hs",
    "tessellation_evaluation": "ds",
    "geometry": "gs",
    "fragment": "ps",
    "compute": "cs",
    "task": "as",
    "mesh": "ms",
}
# The stages that Slang does not call by Vulkan's names.
_SLANG_STAGES = {
    "tessellation_control": "hull",
    "tessellation_evaluation": "domain",
    "task": "amplification",
    "raygen": "raygeneration",
    "any_hit": "anyhit",
    "closest_hit": "closesthit",
}


@attrs.frozen
class Job:
    """One call of a compiler."""

    path: str
    version: tuple[int, int]
    """Of the SPIR-V to write."""
    flags: Sequence[str]
    stage: str | None = None
    """By Vulkan's name."""
    entry_point: str | None = None
    folder: str | None = None
    """Where the compiler runs, if not in the current folder."""

    def with_flags(self, *flags: str) -> "Job":
        """They go first, so that the user's own flags override them."""
        return attrs.evolve(self, flags=[*flags, *self.flags])


@attrs.frozen
class Compiled:
    code: bytes
    includes: tuple[str, ...]
    """The other files that the compiler read, by their absolute paths."""


def assemble(text: str, version: tuple[int, int] | None = None) -> bytes:
    """Numeric ids stay. The version is `version`, or that of spirv-dis's `; Version:` comment, or else 1.6."""
    text = text.removeprefix("\ufeff")
    if text.count("\r\n") == text.count("\n"):  # otherwise they belong to a string, such as embedded source
        text = text.replace("\r\n", "\n")
    stated = re.search(r"(?m)^\s*;\s*Version:\s*(\d+)\.(\d+)", text)
    major, minor = version or (stated.groups() if stated else (1, 6))
    arguments = ["--preserve-numeric-ids", "--target-env", f"spv{major}.{minor}", "-o", "-", "-"]
    status, binary, messages = call(find_program("spirv-as"), arguments, text.encode(errors="surrogateescape"))
    if status:
        cause = re.sub(r"^error: (\d+): (\d+): ", r"line \1, column \2: ", messages)
        raise MalformedModuleError(f"the assembly text does not assemble: {cause}")
    return binary


def compile_glsl(
    path: StrPath, stage: str | None = None, *, version: tuple[int, int] = (1, 5), flags: Sequence[str] = ("-g",)
) -> bytes:
    """glslang with exactly these flags, for tests and tools that need to control the build. Users' code uses `load`."""
    name = os.fspath(path)
    return glslang(Job(name, version, flags, stage_named(stage) if stage else stated_stage("", name))).code


def glslang(job: Job) -> Compiled:
    major, minor = job.version
    if major != 1 or minor >= len(_VULKAN):
        raise UsageError(f"glslang cannot write SPIR-V {major}.{minor}")
    arguments = ["-V", "--quiet", "--target-env", _VULKAN[minor], "--target-env", f"spirv1.{minor}"]
    arguments += ["-S", STAGE_SUFFIXES[job.stage]] if job.stage else []
    arguments += ["-e", job.entry_point] if job.entry_point else []
    return _compile([find_program("glslang", "glslangValidator"), *arguments], job, "--depfile")


def register_shifts(compiler: str) -> list[str]:
    """The flags that give each class of HLSL's registers a range of bindings of its own. The b registers stay."""
    # Once any class is shifted, Slang ignores the register numbers of those that are not.
    flags = ["--hlsl-iomap"] if compiler == "glslang" else ["-fvk-b-shift", "0", "all"]
    for letter, name, shift in (("t", "texture", "100"), ("u", "uav", "200"), ("s", "sampler", "300")):
        flags += [f"--shift-{name}-binding", shift] if compiler == "glslang" else [f"-fvk-{letter}-shift", shift, "all"]
    return flags


def has_dxc() -> bool:
    try:
        return bool(find_program("dxc"))
    except MissingToolError:
        return False


def dxc(job: Job) -> Compiled:
    # DXC names its targets by the version of Vulkan, so SPIR-V 1.1 and 1.2 have none. 1.0 is valid wherever they are.
    minor = job.version[1]
    target = "vulkan1.0" if minor < 3 else "vulkan1.1spirv1.4" if minor == 4 else _VULKAN[minor]
    arguments = ["-spirv", f"-fspv-target-env={target}", "-fspv-debug=line"]
    profile = _DXC_PROFILES.get(job.stage or "")
    arguments += ["-E", job.entry_point or "main"] if profile else []
    arguments += [] if any(flag.startswith("-T") for flag in job.flags) else ["-T", f"{profile or 'lib'}_6_6"]
    command = [find_program("dxc", remedy=GETTING_DXC), *arguments]
    (code,) = _run(command, job, {"-Fo": "compiled.spv"})
    if b"include" not in read_file(os.path.join(job.folder or "", job.path)):
        return Compiled(code, ())
    # DXC either compiles or lists the files that it reads. The list has a path on each line, and escapes nothing.
    (rule,) = _run(command, job, {"-MF": "files.d"})
    return _compiled(job, code, re.split(r" \\\r?\n ", os.fsdecode(rule).partition(": ")[2].strip()))


def slang(job: Job) -> Compiled:
    arguments = ["-target", "spirv", "-whole-program", "-fvk-use-entrypoint-name", "-g1"]
    # Column-major is slangc's default but not the library's. Without -O0, Slang needs a plug-in that some builds lack.
    arguments += ["-matrix-layout-column-major", "-O0"]
    arguments += [] if "-profile" in job.flags else ["-profile", "spirv_{}_{}".format(*job.version)]
    arguments += [] if job.path.endswith(".slang") else ["-lang", "slang"]
    # An entry point belongs to the file that precedes it, and a stage to the entry point.
    chosen = ["-entry", job.entry_point] if job.entry_point else []
    chosen += ["-stage", _SLANG_STAGES.get(job.stage, job.stage)] if job.stage else []
    return _compile([*_slang_command(), *arguments], job, "-depfile", chosen)


def _slang_command() -> list[str]:
    try:
        return [find_program("slangc", remedy=_GETTING_SLANG)]
    except MissingToolError:
        package = find_spec("slangpy")
        folders = (package.submodule_search_locations if package else None) or ()
        names = re.compile(r"(?:lib)?slang(?:-compiler)?(?:\.[0-9.]+)?\.(?:so[0-9.]*|dylib|dll)")
        libraries = [str(path) for folder in folders for path in Path(folder).iterdir() if names.fullmatch(path.name)]
        if not libraries:
            raise
        return [sys.executable, "-I", str(Path(__file__).with_name("slang_library.py")), min(libraries)]


def _compile(command: Sequence[str], job: Job, depfile_flag: str, after_path: Sequence[str] = ()) -> Compiled:
    """For a compiler that lists the files that it reads as a rule for Make."""
    rules, code = _run(command, job, {depfile_flag: "files.d", "-o": "compiled.spv"}, after_path)
    # A rule's target ends in a colon. Make escapes a dollar sign by another one, and the rest by a backslash.
    words = re.findall(r"(?:\\.|\S)+", os.fsdecode(rules))
    return _compiled(job, code, [re.sub(r"\\(.)|\$(\$)", r"\1\2", word) for word in words if not word.endswith(":")])


def _compiled(job: Job, code: bytes, files: Sequence[str]) -> Compiled:
    source, *paths = (os.path.abspath(os.path.join(job.folder or "", name)) for name in (job.path, *files))
    includes = tuple(path for path in dict.fromkeys(paths) if path != source and os.path.isfile(path))
    for path in includes:
        sys.audit("spvmod.include", path)  # for --depfile, which sees only what this process opens
    return Compiled(code, includes)


def _run(command: Sequence[str], job: Job, outputs: dict[str, str], after_path: Sequence[str] = ()) -> list[bytes]:
    """The contents of the files that `outputs` names by their flags. A failure raises with the compiler's messages."""
    source = os.path.join(os.curdir, job.path) if job.path.startswith("-") else job.path
    with tempfile.TemporaryDirectory() as scratch:
        outputs = {flag: os.path.join(scratch, name) for flag, name in outputs.items()}
        arguments = [*command[1:], *job.flags, source, *after_path, *chain.from_iterable(outputs.items())]
        status, log, errors = call(command[0], arguments, folder=job.folder)
        messages = f"{log.decode(errors='replace').strip()}\n{errors}".strip()
        if status or not all(map(os.path.exists, outputs.values())):
            raise ToolError(messages or "the compiler wrote no module, so it probably found no entry point")
        return [read_file(path) for path in outputs.values()]
