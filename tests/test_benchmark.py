"""The benchmark runs and prints its tables. No time is judged."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support import DATA, ROOT

from spvmod.toolchain.programs import find_program

pytestmark = pytest.mark.slow
TIME, RATIO = r"[\d.,]+ m?s", r"[\d.]+x"


def benchmark(*arguments, **environment):
    command = [sys.executable, ROOT / "tools/benchmark.py", "--quick", "--rounds", "1", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def has_row(result, *cells):
    assert result.returncode == 0, result.stderr
    return re.search(r"(?m)^\| " + r" \| ".join(cells) + r" \|$", result.stdout) is not None


def test_modules_that_cannot_be_compared_are_counted(tmp_path):
    for name in "saxpy", "matmul":
        shutil.copy(DATA / f"kernels/{name}.spv", tmp_path)
    (tmp_path / "empty.spv").touch()
    for name in "spirv-opt", "spirv-val":  # and no spirv-cross, whether or not the machine has one
        (tmp_path / name).symlink_to(find_program(name))
    nothing_else = dict.fromkeys(("PATH", "SPVMOD_TOOLS", "XDG_CACHE_HOME", "VULKAN_SDK"), str(tmp_path))
    result = benchmark("--only", "modules", tmp_path, **nothing_else)
    assert has_row(result, "Python", r"\w+ 3\.\d+.*") and has_row(result, "spirv-opt", "SPIRV-Tools.*")
    assert has_row(result, "`spirv-opt`, no passes", TIME, r"1\.00x")
    for title in "Load and emit", "Load, reflect and `to_dict`", "Load, CheckBounds and emit", "`spvmod reflect.*":
        assert has_row(result, title, TIME, RATIO)
    assert "Left out of 3 modules: 1 that spvmod refuses" in result.stdout
    assert "empty.spv: the input is empty" in result.stderr
    assert "spirv-cross is not installed" in result.stdout


def test_kernels_run_under_a_gpu_av_that_works():
    result = benchmark("--only", "kernels", "--kernel", "histogram")
    assert has_row(result, "Kernel", "Plain", "CheckBounds", "All four passes", "GPU-AV")
    assert has_row(result, "histogram", TIME, RATIO, RATIO, RATIO)


def test_an_idle_gpu_av_gets_no_figure():
    result = benchmark("--only", "kernels", "--kernel", "matmul", VK_LAYER_GPUAV_SHADER_INSTRUMENTATION="0")
    assert has_row(result, "matmul", TIME, RATIO, RATIO)
    assert "GPU-AV is left out" in result.stdout


def test_a_kernel_with_barriers_runs_clean_under_each_check():
    result = benchmark("--only", "kernels", "--kernel", "tiled-matmul")
    checks = "CheckRaces", "CheckUninitialized", "CheckDivergence", "LimitLoops", "CheckBounds", "CheckArithmetic"
    assert has_row(result, "Kernel", "Plain", *checks, "Sanitize", "Profile")
    assert has_row(result, "tiled-matmul", TIME, *[RATIO] * 8)


def test_the_gpu_compiler_is_named_where_it_is_missing():
    result = benchmark("--only", "radv", DATA / "kernels/saxpy.spv", VK_LOADER_DRIVERS_DISABLE="*radeon*")
    assert result.returncode == 1 and "RADV" in result.stderr


def test_scale():
    result = benchmark("--only", "scale")
    assert has_row(result, "Load, CheckBounds and emit", TIME, TIME, RATIO)
    assert has_row(result, "Load, reflect, `to_dict` and save", TIME, RATIO, r"\d+ MB")
    assert has_row(result, "Specialize, by chained array lengths", r"\d+", TIME, TIME, RATIO)
    assert has_row(result, "CheckDivergence, by the nesting of loops", r"\d+", TIME, TIME, RATIO)


def test_a_folder_without_modules_is_an_error(tmp_path):
    result = benchmark("--only", "modules", tmp_path)
    assert (result.returncode, result.stderr) == (
        1,
        f"tools/benchmark.py: error: there is no .spv file in {tmp_path}\n",
    )
