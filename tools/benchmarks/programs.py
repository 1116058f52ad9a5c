"""The wall time of a whole program: plain, under `spvmod exec`, and under the validation layer's GPU-AV."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measuring import duration, fastest, paragraph, ratio, seconds, table
from spvmod import DeviceError
from spvmod.gpu import lavapipe
from spvmod.toolchain.programs import prefixes

# GPU-AV by itself, as its manual advises: the layer's checks on the CPU would add to its time.
_GPU_AV = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_GPUAV_ENABLE": "1",
    "VK_LAYER_REPORT_FLAGS": "info,error",
    **{f"VK_LAYER_{name}": "0" for name in ("VALIDATE_CORE", "STATELESS_PARAM", "OBJECT_LIFETIME", "THREAD_SAFETY")},
}
_NO_DISK_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}  # the second is NVIDIA's


def _run(command: Sequence[str], variables: Mapping[str, str]) -> None:
    done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise DeviceError(f"`{shlex.join(command)}` should run clean, but: {done.stderr[-500:]}")


def _row(program: list[str], device: str, folder: Path, rounds: int) -> list[str]:
    variables = lavapipe.with_lavapipe(os.environ, folder) if lavapipe.is_lavapipe(device) else dict(os.environ)
    plain = variables | _NO_DISK_CACHE
    report, log, tools = folder / "report.json", folder / "gpu-av.log", prefixes()[0]
    checker = [sys.executable, "-m", "spvmod", "exec", "--strict", f"--json={report}"]
    gpu_av = _GPU_AV | {
        "VK_ADD_LAYER_PATH": str(tools / "share/vulkan/explicit_layer.d"),
        "VK_LAYER_LOG_FILENAME": str(log),
        "LD_LIBRARY_PATH": f"{plain.get('LD_LIBRARY_PATH', '')}:{tools / 'lib'}".lstrip(":"),  # for its libstdc++
    }
    cached = partial(_run, [*checker, "--", *program], plain | {"XDG_CACHE_HOME": str(folder)})
    cached()  # compiles the layer, and fills the cache
    found = json.loads(report.read_text())
    if device not in found["devices"]:
        raise DeviceError(f"`{shlex.join(program)}` chose {', '.join(found['devices'])}, and not {device}")
    runs = {
        "plain": partial(_run, program, plain),
        "first": partial(_run, [*checker, "--no-cache", "--", *program], plain | {"XDG_CACHE_HOME": str(folder)}),
        "cached": cached,
        "GPU-AV": partial(_run, program, plain | gpu_av),
    }
    base, *others = fastest({title: partial(seconds, run) for title, run in runs.items()}, rounds).values()
    cells = [ratio(time / base) for time in others]
    # The loader silently skips a layer that fails to load, and that would cost nothing.
    if not log.exists() or "GPU_ASSISTED" not in log.read_text(errors="replace"):
        cells[-1] = "did not load"
    title = shlex.join(map(os.path.basename, program))
    return [f"`{title}`", str(len(found["modules"])), duration(base), *cells]


def report(programs: Sequence[str], device: str, rounds: int) -> None:
    """`device` is a device's whole name."""
    paragraph("## Whole programs")
    paragraph(f"Wall time on {device} with the driver's disk cache off, in the fastest of {rounds} rounds.")
    rows = []
    for program in programs:
        with tempfile.TemporaryDirectory() as folder:
            rows.append(_row(shlex.split(program), device, Path(folder), rounds))
    table(("Program", "Modules", "Plain", "`exec`, first run", "`exec`, cached", "GPU-AV"), rows)
