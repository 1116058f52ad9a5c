"""Real modules and real tools for the tests. A missing tool raises, so it fails a test and never skips one."""

import functools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import spvmod
from spvmod.toolchain import compilers
from spvmod.toolchain.programs import find_program

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"
SAMPLES = sorted(DATA.rglob("*.spv"))
assert SAMPLES, "many tests loop over these, and would pass without asserting anything"
# Larger sets of other people's modules, where they are kept beside the project.
OUTSIDE = [
    path for name in ("spirv-reflect", "ggml") for path in sorted((ROOT.parent / "shared/corpus" / name).rglob("*.spv"))
]


def sample(name):
    """A fresh module from tests/data, such as sample("cases/switch-64-bit")."""
    return spvmod.load(DATA / f"{name}.spv")


def known(name):
    return json.loads((DATA / f"{name}.json").read_text())


@functools.cache
def compiled(source, stage="comp", version=(1, 5), flags=("-g",)):
    """GLSL to a binary. A source without #version gets one as line 1, in place of a leading blank line."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"shader.{stage}")
        path.write_text(
            source if "#version" in source or "-D" in flags else "#version 460\n" + source.removeprefix("\n")
        )
        return compilers.compile_glsl(path, version=version, flags=flags)


def glsl(source, stage="comp", version=(1, 5), flags=("-g",)):
    return spvmod.load(compiled(source, stage, version, tuple(flags)))


@functools.cache
def _compiled_slang(source, flags):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shader.slang").write_text(source)
        return spvmod.load(Path(folder, "shader.slang"), compiler_flags=flags).to_bytes()


def slang(source, flags=()):
    """By slangpy's compiler. Without flags it has source lines and is not optimized."""
    return spvmod.load(_compiled_slang(source, tuple(flags)))


def tool(name, *arguments, data=None):
    return subprocess.run([find_program(name), *map(str, arguments)], input=data, capture_output=True)


def disassembled(module, *flags):
    """By spirv-dis, so that a test does not judge spvmod by spvmod."""
    result = tool("spirv-dis", "--no-indent", *flags, "-", data=module.to_bytes(byte_order="little"))
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


def is_valid(module):
    try:
        module.validate()
    except spvmod.ValidationError:
        return False
    return True


def command(*arguments, **options):
    """Run `spvmod` as a user would."""
    options = {"capture_output": True, "text": True, **options}
    return subprocess.run([sys.executable, "-m", "spvmod", *map(str, arguments)], **options)
