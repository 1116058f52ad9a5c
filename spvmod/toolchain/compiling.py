"""The one step from a shader's source to a binary: choosing the compiler, and working out what it has to be told."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import attrs

from spvmod import binary
from spvmod.enums import Op, SourceLanguage
from spvmod.errors import MissingToolError, ToolError, UsageError
from spvmod.files import read_file, write_file
from spvmod.ir.contents import ModuleContents, editor_of
from spvmod.ir.debug_info import is_debug_set
from spvmod.ir.parse import parse
from spvmod.toolchain import compilers
from spvmod.toolchain.compilers import Compiled, Job
from spvmod.toolchain.hlsl_entry_points import choose_entry_point, entry_points_in
from spvmod.toolchain.sources import (
    STAGE_SUFFIXES,
    SourceOptions,
    apparent_glsl_stage,
    stage_named,
    stated_stage,
    without_comments,
)

# A text of this many characters fits in one instruction, whatever their encoding.
MAX_TEXT_LENGTH = 60_000
# The compilers that take each language.
COMPILERS = {"glsl": ("glslang",), "hlsl": ("dxc", "glslang", "slang"), "slang": ("slang",)}
# The newest SPIR-V that each version of Vulkan takes.
_SPIRV_OF_VULKAN = {"0": (1, 0), "1": (1, 3), "2": (1, 5), "3": (1, 6), "4": (1, 6)}
# What glslang adds to every error. It misleads, since it also claims that the entry point is missing.
_AFTER_AN_ERROR = (
    r"SPIR-V is not generated for .*|ERROR: \d+ compilation errors\..*(?:\s+ERROR: .*Missing entry point.*)?"
)


def compile_shader(data: bytes, language: str, options: SourceOptions, *, path: str | None, is_saved: bool) -> Compiled:
    """Compile for Vulkan, with source lines.

    `is_saved` says that the file at `path` holds `data`. If it does not, `path` only lends its name and its folder.
    """
    binary.refuse_wide_text(data)
    code = _code_of(data)
    compiler = _choose_compiler(language, options.compiler)
    stage = stated_stage(code, path) or (options.stage and stage_named(options.stage))
    remark = ""
    if language == "glsl" and not stage:
        stage = apparent_glsl_stage(code)
        remark = f"\nIt was taken for a {stage} shader. For another stage, give --stage or stage=."
    name = path or f"source.{STAGE_SUFFIXES[stage] if language == 'glsl' and stage else language}"
    try:
        with _job(data, name, is_saved, options) as job:
            if language == "glsl":
                return _glsl(attrs.evolve(job, stage=stage), code)
            # Slang compiles every marked entry point into one module, unless it is told to pick one.
            if compiler != "slang" or options.entry_point is not None or not _has_marked_entry_points(code, stage):
                entry_point, stage = choose_entry_point(code, options.entry_point, stage)
                job = attrs.evolve(job, entry_point=entry_point, stage=stage)
            compiled = _hlsl(job, code, compiler, options.compiler_flags)
            return _with_source_text(compiled, job) if compiler == "slang" else compiled
    except MissingToolError:
        raise
    except ToolError as error:
        if ":1: '\ufffd' : unexpected token" in str(error):
            remark += "\nThat file is in UTF-16 or has a byte-order mark. glslang can include only UTF-8 without one."
        if language == "hlsl" and compiler == "glslang":
            remark += f"\nglslang knows HLSL only up to shader model 5, with a few additions. {compilers.GETTING_DXC}."
        messages = re.sub(_AFTER_AN_ERROR, "", str(error)).strip()
        raise ToolError(f"{compiler} cannot compile {name}:\n{messages}{remark}") from None


def _code_of(data: bytes) -> str:
    return without_comments(data.decode(errors="replace"))


def restore_source(module: ModuleContents, scratch_name: str, name: str, text: str) -> None:
    """Make a module that was compiled from a scratch file hold the user's own name and text, for reports to show."""
    for string in module.instructions(Op.String):
        if os.path.basename(string.string) != scratch_name:
            continue
        string.string = name
        for source in module.instructions(Op.Source) if len(text) < MAX_TEXT_LENGTH else ():
            if source.file in (None, string):
                source.file = string
                source.source = text


def _choose_compiler(language: str, wanted: str | None) -> str:
    if wanted is None:
        return COMPILERS[language][0] if language != "hlsl" or compilers.has_dxc() else "glslang"
    if wanted not in COMPILERS[language]:
        raise UsageError(f"{language.upper()} is compiled by {' or '.join(COMPILERS[language])}, not by {wanted!r}")
    return wanted


def _registers_collide(code: str, flags: Sequence[str]) -> bool:
    """Whether registers such as t0 and u0 would land on one binding, with nothing from the user to keep them apart."""
    if re.search(r"vk::(?:binding|combinedImageSampler)", code) or any(re.search("shift|bind", flag) for flag in flags):
        return False
    found = re.findall(r"(?i)\bregister\s*\(\s*([bstu])(\d+)\s*(?:,\s*space(\d+))?", code)
    registers = {(kind.lower(), int(number), int(space or 0)) for kind, number, space in found}
    return len({(number, space) for _, number, space in registers}) < len(registers)


def _has_marked_entry_points(code: str, stage: str | None) -> bool:
    """Whether Slang finds the entry points by itself. It does too where they come from a macro or another file."""
    found = entry_points_in(code)
    is_marked = re.search(r"(?i)\[\s*(?:shader|numthreads)\s*\(", code) is not None
    return (is_marked and stage in (None, *found.values())) or not (found or stage)


@contextmanager
def _job(data: bytes, name: str, is_saved: bool, options: SourceOptions) -> Iterator[Job]:
    for field in ("include_dirs", "compiler_flags"):
        if isinstance(given := getattr(options, field), str | os.PathLike):
            raise UsageError(f"{field} takes a list, such as [{os.fspath(given)!r}]")
    version = _spirv_version(options.target_env)
    folders = [os.fspath(folder) or os.curdir for folder in options.include_dirs]
    macros = _macro_flags(options.defines or {})
    if is_saved:
        yield Job(name, version, [*macros, *(f"-I{folder}" for folder in folders), *options.compiler_flags])
        return
    # The compiler runs in the scratch folder, so that the module names the file the same way every time.
    with tempfile.TemporaryDirectory() as scratch:
        write_file(os.path.join(scratch, os.path.basename(name)), data)
        includes = [f"-I{os.path.abspath(folder)}" for folder in (os.path.dirname(name), *folders)]
        yield Job(os.path.basename(name), version, [*macros, *includes, *options.compiler_flags], folder=scratch)


def _spirv_version(target_env: str | None) -> tuple[int, int]:
    """From an environment as spirv-val names it. The default is Vulkan 1.2's."""
    found = re.fullmatch(r"(?:vulkan1\.([0-4]))?(?:spv1\.([0-6]))?", target_env or "vulkan1.2")
    if found is None:
        raise UsageError(f"source is compiled for a target such as vulkan1.3 or spv1.4, not for {target_env!r}")
    return (1, int(found[2])) if found[2] else _SPIRV_OF_VULKAN[found[1]]


def _macro_flags(defines: Mapping[str, object]) -> list[str]:
    if not isinstance(defines, Mapping):
        raise UsageError(f'defines gives values by name, as in {{"TILE": 16}}, not {defines!r}')
    flags = []
    for name, value in defines.items():
        if not re.fullmatch(r"[A-Za-z_]\w*(?:\([\w ,.]*\))?", str(name)):
            raise UsageError(f"{name!r} cannot be the name of a macro")
        text = str(int(value) if isinstance(value, bool) else value)
        if re.search("[\0\r\n]", text):
            raise UsageError(f"the value of the macro {name} has to be one line of text")
        flags.append(f"-D{name}" if value is None else f"-D{name}={text}")
    return flags


def _glsl(job: Job, code: str) -> Compiled:
    flags = ["-g"]
    if re.search(r"#\s*include\b", code):  # glslc has this extension on from the start, and sources rely on that
        flags.append("-P#extension GL_GOOGLE_include_directive : enable")
    if not re.search(r"#\s*version\b", code):
        flags += ["--glsl-version", "460"]
    return compilers.glslang(job.with_flags(*flags))


def _hlsl(job: Job, code: str, compiler: str, users_flags: Sequence[str]) -> Compiled:
    """HLSL or Slang, with each class of registers in a range of its own if they would collide otherwise."""
    if compiler == "glslang":  # DXC numbers the bindings and locations that the source leaves open; glslang if asked
        job = job.with_flags("-D", "-g", "--auto-map-bindings", "--auto-map-locations")
    run = {"glslang": compilers.glslang, "dxc": compilers.dxc, "slang": compilers.slang}[compiler]
    compiled = run(job)  # only the compiler knows which files are included, and they may declare registers too
    whole = "\n".join([code, *(_code_of(read_file(path)) for path in compiled.includes)])
    if _registers_collide(whole, users_flags):
        return run(job.with_flags(*compilers.register_shifts(compiler)))
    return compiled


def _with_source_text(compiled: Compiled, job: Job) -> Compiled:
    """Add the text of each file, for reports to quote. Slang embeds it only along with full debug information."""
    module = ModuleContents()
    parse(editor_of(module), compiled.code)
    has_text = any(item.source for item in module.instructions(Op.Source)) or any(
        is_debug_set(item.name or "") for item in module.instructions(Op.ExtInstImport)
    )
    main = os.path.realpath(os.path.join(job.folder or "", job.path))
    files, done = {main, *map(os.path.realpath, compiled.includes)}, set()
    for string in module.instructions(Op.String):
        # A printf's format is a string too, so only names that look like Slang's absolute paths count.
        if not os.path.isabs(string.string) or (path := os.path.realpath(string.string)) not in files:
            continue
        if path == main and job.folder:
            string.string = job.path  # the scratch folder's name would differ each time
        if not has_text and string.string not in done:
            done.add(string.string)
            text = read_file(path).decode("utf-8-sig", "replace").replace("\0", " ")
            module.insert(Op.Source, SourceLanguage.Slang, 1, string, text[:MAX_TEXT_LENGTH])
            for start in range(MAX_TEXT_LENGTH, len(text), MAX_TEXT_LENGTH):
                module.insert(Op.SourceContinued, text[start : start + MAX_TEXT_LENGTH])
    return attrs.evolve(compiled, code=module.to_bytes())
