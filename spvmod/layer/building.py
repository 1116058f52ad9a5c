"""Compiling the layer on first use, so that the wheel stays pure Python."""

import hashlib
import platform
import sys
from contextlib import suppress
from pathlib import Path

from spvmod.errors import FileError, ToolError
from spvmod.files import make_folder, read_file, write_file
from spvmod.toolchain.c_compiler import find_c_compiler
from spvmod.toolchain.programs import cache_folder, call

PACKAGE = Path(__file__).resolve().parent
SOURCES = sorted((PACKAGE / "c").glob("*.c"))
# `nodelete` keeps the layer in memory between instances, since it may have a thread and exit handlers.
FLAGS = ("-std=gnu11", "-O1", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread", "-Wl,--as-needed,-z,nodelete")


def require_supported_system() -> None:
    if sys.platform != "linux" or sys.maxsize < 1 << 32:
        raise ToolError(
            "`spvmod exec` works only on 64-bit Linux. Elsewhere, instrument the modules with `spvmod rewrite` "
            "and read their records with `spvmod report`"
        )


def _name(key: str, library: bytes) -> str:
    return f"{key}-{hashlib.sha256(library).hexdigest()[:16]}.so"


def layer_library(folder: Path) -> Path:
    """The compiled layer: from the cache, or else compiled in `folder` and added to the cache if that is possible."""
    compiler = find_c_compiler()
    texts = [read_file(path) for path in (*SOURCES, *sorted(PACKAGE.glob("*/*.h")))]
    # A home folder may be shared by machines of several kinds.
    system = platform.machine(), platform.libc_ver()
    key = hashlib.sha256(repr((texts, compiler, FLAGS, system)).encode()).hexdigest()[:16]
    # The name holds a digest of the contents too, since the loader silently skips a library that is cut short.
    for cached in (kept := cache_folder().absolute() / "layer").glob(f"{key}-*.so"):
        with suppress(FileError):
            if cached.name == _name(key, read_file(cached)):
                return cached
    built = folder / "layer.so"
    status, _, messages = call(compiler[0], [*compiler[1:], *FLAGS, "-o", str(built), *map(str, SOURCES)])
    if status:
        raise ToolError(f"{compiler[0]} cannot compile the Vulkan layer:\n{messages}")
    with suppress(FileError):
        make_folder(str(kept))
        write_file(cached := kept / _name(key, read_file(built)), read_file(built))
        return cached
    return built
