"""`spvmod exec` as a user runs it, on wgpu and on host.c. The validation layer is always beneath ours, and with host.c
both the program and the layer are under AddressSanitizer."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from support import compiled

from spvmod.toolchain.c_compiler import find_c_compiler

collect_ignore_glob = [] if sys.platform == "linux" else ["*"]
HERE = Path(__file__).parent
TOOLS = Path(os.environ["SPVMOD_TOOLS"])
SANITIZED = [*find_c_compiler(), "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
HEADER = """#version 460
#extension GL_EXT_debug_printf : enable
layout(binding = 0) buffer Data { uint words[]; };
layout(push_constant) uniform Push { uint index; };
"""


class Run(NamedTuple):
    status: int
    output: str
    text: str
    report: dict
    folder: Path

    @property
    def results(self):
        return [int(number) for number in re.findall(r"result (\d+)", self.output)]

    @property
    def counts(self):
        return {(item["module"], item["kind"]): item["count"] for item in self.report["findings"]}

    def left_by(self, scene):
        """The first numbers of the buffer that it returned."""
        return [float(number) for number in re.search(rf"(?m)^{scene} (.*)", self.output)[1].split()]

    def found(self, scene):
        """The findings whose first command was within a scene."""
        return [item for item in self.report["findings"] if item["command"] and scene in item["command"]["labels"][:1]]


class Shader(NamedTuple):
    path: Path
    hash: str

    def __str__(self):
        return str(self.path)


class Exec:
    """Runs the command in a folder of its own."""

    def __init__(self, folder, variables):
        self.folder, self.variables = folder, variables

    def shader(self, source, stage="comp", version=(1, 5), flags=("-g",)):
        """From a whole source, or from the body of `main`, which is then line 5."""
        code = compiled(
            source if "#version" in source else f"{HEADER}void main() {{ {source} }}\n", stage, version, flags
        )
        digest = hashlib.sha256(code).hexdigest()[:16]
        (self.folder / f"{digest}.{stage}.spv").write_bytes(code)
        return Shader(self.folder / f"{digest}.{stage}.spv", digest)

    def start(self, options, program, **keywords):
        command = [sys.executable, "-m", "spvmod", "exec", "--lavapipe", "--json=report.json", *options, "--", *program]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            list(map(str, command)), cwd=self.folder, env=self.variables, text=True, **pipes, **keywords
        )

    def finish(self, process, text=""):
        output, messages = process.communicate(text, timeout=120)
        assert not re.search("Validation (Error|Warning)|Sanitizer|runtime error|Traceback", output + messages), (
            output + messages
        )
        path = self.folder / "report.json"
        return Run(
            process.returncode, output, messages, json.loads(path.read_text()) if path.exists() else None, self.folder
        )

    def __call__(self, options, program):
        return self.finish(self.start(options, program))


@pytest.fixture(scope="session")
def variables(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    return os.environ | {
        "XDG_CACHE_HOME": cache,
        "MESA_SHADER_CACHE_DIR": cache,
        "VK_ADD_LAYER_PATH": str(TOOLS / "share/vulkan/explicit_layer.d"),
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "LD_LIBRARY_PATH": str(TOOLS / "lib"),  # the validation layer needs its own libstdc++
        "ASAN_OPTIONS": "detect_leaks=0",  # host.c destroys nothing, on purpose
    }


def build_host(folder, compiler):
    libraries = [f"-L{TOOLS / 'lib'}", "-lvulkan", "-pthread"]
    subprocess.run(
        [*compiler, f"-I{TOOLS / 'include'}", HERE / "host.c", "-o", folder / "host", *libraries], check=True
    )
    return folder / "host"


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    return build_host(tmp_path_factory.mktemp("host"), SANITIZED)


@pytest.fixture(scope="session")
def odd_driver(tmp_path_factory, variables):
    """Gives the variables that put odd_driver.c, in one of its modes, beneath the other layers."""
    folder = tmp_path_factory.mktemp("odd")
    build = ["-shared", "-fPIC", f"-I{TOOLS / 'include'}", HERE / "odd_driver.c", "-o", folder / "odd.so"]
    subprocess.run([*find_c_compiler(), *build], check=True)
    layer = {"name": "VK_LAYER_odd", "type": "GLOBAL", "library_path": str(folder / "odd.so"), "description": ""}
    layer |= {"api_version": "1.4.0", "implementation_version": "1"}
    layer["device_extensions"] = [{"name": "VK_EXT_buffer_device_address", "spec_version": "2"}]
    (folder / "odd.json").write_text(json.dumps({"file_format_version": "1.0.0", "layer": layer}))
    return lambda mode: {"VK_ADD_LAYER_PATH": str(folder), "VK_INSTANCE_LAYERS": layer["name"], "ODD_DRIVER": mode}


@pytest.fixture
def sanitized(tmp_path, variables):
    return Exec(tmp_path, variables | {"SPVMOD_CC": " ".join(SANITIZED)})


@pytest.fixture
def plain(tmp_path, variables):
    return Exec(tmp_path, dict(variables))


@pytest.fixture(scope="session")
def scenes(tmp_path_factory, variables):
    """Runs functions of a file beside this one in one process, each within a debug label of its name.

    A run is kept for the other tests that ask for it, since starting one takes far longer than a scene does.
    """

    @functools.cache
    def run(script, *options, **settings):
        runner = Exec(tmp_path_factory.mktemp("scenes"), variables | settings)
        name, *chosen = script.split()
        return runner(list(options), [sys.executable, "-B", HERE / name, *chosen])

    return run
