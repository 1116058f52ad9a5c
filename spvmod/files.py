"""Reading and writing files so that a failure loses nothing."""

import os
import stat
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from threading import Lock

from spvmod.causes import cause_of
from spvmod.errors import FileError, LimitError, UsageError

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 256 << 20

_replacing = Lock()  # so that of two threads that write the same files, one supplies them all


def read_file(path: StrPath | int, limit: int = MAX_FILE_BYTES) -> bytes:
    """The contents of a file or an open descriptor, refused past `limit` bytes."""
    name = "standard input" if isinstance(path, int) else os.fspath(path)
    try:
        with open(path, "rb", closefd=not isinstance(path, int)) as file:
            # In pieces, because one read of `limit` bytes reserves that much memory first.
            pieces, size = [], 0
            while size <= limit and (piece := file.read(1 << 20)):
                pieces.append(piece)
                size += len(piece)
    except OSError as error:
        raise FileError(f"cannot read {name}: {cause_of(error)}") from None
    except ValueError as error:
        raise FileError(f"cannot read {name!r}: {error}") from None
    if size > limit:
        raise LimitError(f"{name} is larger than the limit of {limit >> 20} MiB")
    return b"".join(pieces)


def is_stream(path: str) -> bool:
    """Whether a device or a pipe is there, which can be written to but not replaced."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make the folder {error.filename}: {cause_of(error)}") from None


def refuse_replacing(inputs: Iterable[str], output: str, what: str) -> None:
    """Raise if `output` is one of the inputs, under any name. `what` is what the command would write there."""
    for path in inputs if os.path.isfile(output) else ():
        if os.path.isfile(path) and os.path.samefile(path, output):
            raise UsageError(f"{what} would replace the input {path}; choose another name for the output")


def require_writable(path: str) -> None:
    """Raise FileError unless `path` can be written. A long run calls this first, so that it does not end in vain."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        problem = "it is a folder"
    elif is_stream(path):
        return
    elif not os.path.isdir(folder):
        problem = "its folder does not exist"
    elif not os.access(folder, os.W_OK):
        problem = "its folder is read-only"
    # Renaming over a file needs no permission on the file itself. The mode counts too, since root may write any.
    elif os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        problem = "it is read-only; make it writable, or choose another name"
    elif sys.platform == "win32" and _is_held_open(path):
        problem = "another program has it open; close it there, or choose another name"
    else:
        return
    raise FileError(f"cannot write {path}: {problem}")


def _is_held_open(path: str) -> bool:
    """Windows neither replaces nor renames a file that a program has open in the usual way."""
    try:
        os.rename(path, path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _holds(path: str, data: bytes) -> bool:
    with suppress(FileError):
        return os.path.isfile(path) and os.path.getsize(path) == len(data) and read_file(path, len(data)) == data
    return False


def write_files(contents: dict[str, bytes]) -> None:
    """Write files that belong together. None is replaced until all are on disk, and a read-only one never.

    Symbolic links and permissions stay. A file that has those bytes already is left alone, with its time stamp.
    """
    staged: dict[str, str] = {}
    path = ""
    try:
        for path, data in contents.items():
            if _holds(path, data):
                continue
            require_writable(path)
            if is_stream(path):
                with open(path, "wb") as file:
                    file.write(data)
                continue
            target = os.path.realpath(path)
            temporary = os.path.join(os.path.dirname(target), f".spvmod-{os.urandom(8).hex()}.tmp")
            staged[temporary] = target
            with open(temporary, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
        with _replacing:
            for temporary, path in staged.items():
                os.replace(temporary, path)
    except OSError as error:
        raise FileError(f"cannot write {path}: {cause_of(error)}") from None
    finally:
        for temporary in staged:
            with suppress(OSError):
                os.unlink(temporary)


def write_file(path: StrPath, data: bytes) -> None:
    """Replace a file whole, or leave it as it was."""
    write_files({os.fspath(path): data})


def write_results(contents: Mapping[str, bytes]) -> None:
    """Write the results of a run, which may be hard to get again. One that fails does not stop the others.

    It goes to the temporary folder instead. The FileError at the end names each failure, and where its result is.
    """
    failures = []
    for path, data in contents.items():
        try:
            write_file(path, data)
        except FileError as error:
            failures.append(f"{error}{_kept_elsewhere(os.path.basename(path), data)}")
    if failures:
        raise FileError("\n".join(failures))


def _kept_elsewhere(name: str, data: bytes) -> str:
    import tempfile

    with suppress(OSError):
        folder = tempfile.mkdtemp(prefix="spvmod-")  # which only this user can read
        try:
            write_file(path := os.path.join(folder, name), data)
            return f"; it was saved as {path} instead"
        except FileError:
            os.rmdir(folder)
    return ""
