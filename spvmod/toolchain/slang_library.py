"""Does slangc's job, as a script: `slang_library.py LIBRARY ARGUMENT... -depfile DEPFILE -o OUTPUT`.

The slangpy package has Slang's compiler as a shared library, but no slangc, and its own API hands compiled code only
to a device. The library's C interface takes slangc's arguments, though. It is called in a process of its own, so that
a crash of the compiler is only an error.
"""

import ctypes
import os
import re
import sys
from ctypes import POINTER, byref, c_char_p, c_size_t, c_void_p
from pathlib import Path

# ISlangBlob is a COM interface. Its own two methods follow the three of IUnknown.
_GET_BUFFER_POINTER, _GET_BUFFER_SIZE = 3, 4


def _contents(blob: c_void_p) -> bytes:
    methods = ctypes.cast(blob, POINTER(POINTER(c_void_p)))[0]
    start = ctypes.CFUNCTYPE(c_void_p, c_void_p)(methods[_GET_BUFFER_POINTER])(blob)
    size = ctypes.CFUNCTYPE(c_size_t, c_void_p)(methods[_GET_BUFFER_SIZE])(blob)
    return ctypes.string_at(start, size)


def main(library: str, *arguments: str) -> int:
    if sys.platform == "win32":  # Slang loads its plug-ins by name alone, and they lie beside it
        ctypes.windll.kernel32.SetDllDirectoryW(os.path.dirname(library))
    slang = ctypes.CDLL(library)
    slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = c_void_p
    slang.spGetDiagnosticOutput.restype = slang.spGetDependencyFilePath.restype = c_char_p
    request = c_void_p(slang.spCreateCompileRequest(c_void_p(slang.spCreateSession(None))))
    words = (c_char_p * len(arguments))(*map(os.fsencode, arguments))
    blob = c_void_p()
    # A negative SlangResult is a failure.
    has_failed = (
        slang.spProcessCommandLineArguments(request, words, len(words)) < 0
        or slang.spCompile(request) < 0
        or slang.spGetTargetCodeBlob(request, 0, byref(blob)) < 0
    )
    sys.stderr.buffer.write(slang.spGetDiagnosticOutput(request) or b"")
    if not has_failed:
        files = [slang.spGetDependencyFilePath(request, at) for at in range(slang.spGetDependencyFileCount(request))]
        Path(arguments[-3]).write_bytes(b" ".join(re.sub(rb"[\s\\$]", rb"\\\g<0>", path) for path in files))
        Path(arguments[-1]).write_bytes(_contents(blob))
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
