"""Words for why the operating system refused a call or ended a process, with any limit that is to blame."""

import errno
import sys

# The limits of the shell's `ulimit` by their names in the `resource` module: the flag, and what the number counts.
_LIMITS = {
    "RLIMIT_FSIZE": ("-f", "bytes in a file"),
    "RLIMIT_AS": ("-v", "bytes of memory"),
    "RLIMIT_DATA": ("-d", "bytes of data"),
    "RLIMIT_CPU": ("-t", "seconds of processor time"),
    "RLIMIT_NOFILE": ("-n", "open files"),
    "RLIMIT_NPROC": ("-u", "processes"),
}
_MEMORY = ("RLIMIT_AS", "RLIMIT_DATA")
_BEHIND_ERRORS = {
    errno.EFBIG: ("RLIMIT_FSIZE",),
    errno.ENOMEM: _MEMORY,
    errno.EMFILE: ("RLIMIT_NOFILE",),
    errno.EAGAIN: ("RLIMIT_NPROC",),
}
# A program that is refused memory seldom says so. It aborts, or follows a null pointer.
_BEHIND_SIGNALS = {
    "SIGXFSZ": ("RLIMIT_FSIZE",),
    "SIGXCPU": ("RLIMIT_CPU",),
    "SIGKILL": ("RLIMIT_CPU",),
    "SIGABRT": _MEMORY,
    "SIGSEGV": _MEMORY,
}
# The exceptions that most often end a process on Windows, by their NTSTATUS.
_WINDOWS_EXCEPTIONS = {
    0xC0000005: "an access violation",
    0xC0000017: "a lack of memory",
    0xC000001D: "an illegal instruction",
    0xC0000094: "an integer division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
    0xC000013A: "Ctrl+C",
    0xC0000374: "a corrupted heap",
    0xC0000409: "an abort",
}


def _limits_in_force(*names: str) -> str:
    """A remark to add to a message. It is empty where none of these limits is set."""
    if sys.platform == "win32":
        return ""
    import resource

    values = {name: resource.getrlimit(getattr(resource, name))[0] for name in names}
    return "".join(
        "; `ulimit {}` allows {value:,} {}".format(*_LIMITS[name], value=value)
        for name, value in values.items()
        if value != resource.RLIM_INFINITY
    )


def cause_of(error: OSError | MemoryError) -> str:
    """Such as "File too large; `ulimit -f` allows 512 bytes in a file"."""
    if isinstance(error, MemoryError):
        return "out of memory" + _limits_in_force(*_MEMORY)
    text = error.strerror or str(error)
    # The tempfile module tries to write in each folder, and keeps the real errors to itself.
    if text.startswith("No usable temporary directory"):
        return text + _limits_in_force("RLIMIT_FSIZE")
    return text + _limits_in_force(*_BEHIND_ERRORS.get(error.errno or 0, ()))


def crash_of(status: int) -> str | None:
    """What ended a child process with this `returncode`, such as "the signal SIGSEGV". None if it exited by itself."""
    if 0xC0000000 <= status < 0xD0000000:
        return f"{_WINDOWS_EXCEPTIONS.get(status, 'an exception')} (0x{status:X})"
    if status >= 0:
        return None
    import signal

    name = {item.value: item.name for item in signal.Signals}.get(-status, str(-status))
    return f"the signal {name}" + _limits_in_force(*_BEHIND_SIGNALS.get(name, ()))
