"""The hardware and the versions, without which a figure means little."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.measuring import table
from spvmod.errors import MissingToolError
from spvmod.toolchain.programs import call, find_program


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"(?m)^model name\s*: (.*)", listing.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def _version_of(name: str, flag: str) -> str:
    try:
        _, output, messages = call(find_program(name), [flag])
    except MissingToolError:
        return "not installed"
    return (output.decode(errors="replace") or messages).strip().partition("\n")[0]


def report() -> None:
    rows = [
        ("Processor", f"{_processor()}, {os.cpu_count()} logical cores"),
        ("System", f"{platform.system()} {platform.machine()}"),
        ("Python", f"{platform.python_implementation()} {platform.python_version()}"),
        ("spvmod", version("spvmod")),
        ("spirv-opt", _version_of("spirv-opt", "--version")),
        ("spirv-cross", _version_of("spirv-cross", "--revision")),
    ]
    table(("Measured with", "Version"), rows)
