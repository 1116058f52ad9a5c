"""examples/host, a C program that passes one record buffer to two stages by its address, without the layer."""

import json
import os
import subprocess
from pathlib import Path

import support

from spvmod.toolchain.c_compiler import find_c_compiler

SOURCES = support.ROOT / "examples/host"
TOOLS = Path(os.environ["SPVMOD_TOOLS"])


def test_the_host_builds_cleanly_and_its_dump_blames_each_stage(tmp_path, variables):
    stages = [SOURCES / name for name in ("scene.vert", "scene.frag")]
    done = support.command("rewrite", *stages, "-o", tmp_path, "-p", "check-bounds", "--records-spec-id", "100")
    assert done.returncode == 0, done.stderr
    flags = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{TOOLS / 'include'}", f"-L{TOOLS / 'lib'}"]
    subprocess.run([*find_c_compiler(), SOURCES / "host.c", *flags, "-lvulkan", "-o", tmp_path / "host"], check=True)
    files = ["scene.vert.spv", "scene.frag.spv", "records.manifest.json", "records.bin"]
    driver = {"VK_DRIVER_FILES": str(next(TOOLS.glob("share/vulkan/icd.d/lvp_icd*.json")))}
    ran = subprocess.run(["./host", *files], cwd=tmp_path, env=variables | driver, capture_output=True, text=True)
    assert (ran.returncode, "Validation Error" in ran.stdout + ran.stderr) == (0, False), ran.stdout + ran.stderr
    findings = json.loads(support.command("report", *files[2:], "--json", cwd=tmp_path).stdout)["findings"]
    assert [(item["module_name"], item["line"], item["count"], item["values"]) for item in findings] == [
        ("scene.vert.spv", 6, 1, {"index": 2, "length": 2}),
        ("scene.frag.spv", 6, 16, {"index": 4, "length": 4}),
    ]
