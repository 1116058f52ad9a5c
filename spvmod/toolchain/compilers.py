"""Assembly text and GLSL to binaries, through spirv-as and glslang."""

import os
import re
import tempfile
from collections.abc import Sequence

from spvmod.errors import MalformedModuleError, ToolError, UsageError
from spvmod.files import StrPath, read_file
from spvmod.toolchain.programs import call, find_program

GLSL_STAGES = (
    *("vert", "tesc", "tese", "geom", "frag", "comp", "mesh", "task"),
    *("rgen", "rint", "rahit", "rchit", "rmiss", "rcall"),
)
# The oldest Vulkan that takes each version of SPIR-V.
_VULKAN = {
    0: "vulkan1.0",
    1: "vulkan1.1",
    2: "vulkan1.1",
    3: "vulkan1.1",
    4: "vulkan1.1",
    5: "vulkan1.2",
    6: "vulkan1.3",
}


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
    """Compile a file for Vulkan, by default with source lines. Without `stage`, the file's suffix says which it is."""
    if version[0] != 1 or version[1] not in _VULKAN:
        raise UsageError(f"glslang cannot write SPIR-V {version[0]}.{version[1]}")
    read_file(path)  # for the same error as anywhere else
    name = os.fspath(path)
    arguments = ["-V", "--quiet", "--target-env", _VULKAN[version[1]], "--target-env", f"spirv1.{version[1]}", *flags]
    arguments += ["-S", stage] if stage else []
    with tempfile.TemporaryDirectory() as folder:
        output = os.path.join(folder, "compiled.spv")
        source = os.path.join(os.curdir, name) if name.startswith("-") else name
        status, log, messages = call(find_program("glslang", "glslangValidator"), [*arguments, "-o", output, source])
        if status or not os.path.exists(output):
            raise ToolError(
                f"glslang cannot compile {name}:\n{log.decode(errors='replace').strip()}\n{messages}".strip()
            )
        return read_file(output)
