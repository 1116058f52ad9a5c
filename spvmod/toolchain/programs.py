"""Finding and calling outside programs."""

import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from spvmod.causes import cause_of, crash_of
from spvmod.errors import MissingToolError, ToolError

SETTING = "SPVMOD_TOOLS"
_RUN_SETUP = "Run `spvmod setup` (it needs the `setup` extra) to install it in your cache"


def cache_folder() -> Path:
    """The user's cache for spvmod, which may not exist yet."""
    import platformdirs

    try:
        return platformdirs.user_cache_path("spvmod", appauthor=False, opinion=False)
    except RuntimeError:  # a build's sandbox may have no home; nothing can be found or kept under this path
        return Path(os.devnull, "spvmod")


def cache_prefix() -> Path:
    """Where `spvmod setup` installs."""
    return cache_folder() / "programs"


def prefixes() -> list[Path]:
    """The folders that spvmod's own programs and libraries may be installed under, the setting's first."""
    setting = os.environ.get(SETTING)
    return [Path(setting), cache_prefix()] if setting else [cache_prefix()]


def find_program(*names: str, remedy: str = _RUN_SETUP) -> str:
    """Look under SPVMOD_TOOLS, then where `spvmod setup` installs, then on PATH, then in the Vulkan SDK.

    What `setup` installed comes before PATH, so that it also helps where the system's copy is too old. If none of
    the names is found, the error ends in `remedy`.
    """
    folders = [str(prefix / part) for prefix in prefixes() for part in ("", "bin", "Library/bin")]
    folders += os.environ.get("PATH", "").split(os.pathsep)
    if sdk := os.environ.get("VULKAN_SDK"):
        folders += [os.path.join(sdk, "bin"), os.path.join(sdk, "Bin")]
    # Not shutil.which, since on Windows that tries the current folder first, whatever path it is given.
    suffixes = (".exe", ".bat", ".cmd") if sys.platform == "win32" else ("",)
    for name, folder, suffix in product(names, filter(None, folders), suffixes):
        path = os.path.abspath(os.path.join(folder, name + suffix))
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    raise MissingToolError(f"{names[0]} is not on PATH, in the Vulkan SDK or under {SETTING}. {remedy}")


def call(
    program: str, arguments: Sequence[str], data: bytes = b"", *, folder: str | None = None
) -> tuple[int, bytes, str]:
    """Run a program without a shell. Returns its status, its output and its messages; a crash raises."""
    try:
        result = subprocess.run([program, *arguments], input=data, capture_output=True, check=False, cwd=folder)
    except OSError as error:
        raise ToolError(f"cannot run {program}: {cause_of(error)}") from None
    messages = result.stderr.decode(errors="replace").strip()
    if crash := crash_of(result.returncode):
        raise ToolError(f"{os.path.basename(program)} was ended by {crash}\n{messages}".strip())
    return result.returncode, result.stdout, messages
