"""What checks cost on a GPU's compiler, without the GPU: Mesa's RADV compiles for one that is not there.

The figures are counts, so they are the same in every run. RADV prints them, so a child process makes the pipelines.
"""

import os
import re
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import spvmod
from benchmarks.measuring import paragraph, ratio, table
from spvmod import DeviceError, passes

PASSES = ("CheckBounds", "CheckArithmetic", "Coverage", "Sanitize")
_FAMILY = "navi21"
_VARIABLES = {"RADV_FORCE_FAMILY": _FAMILY, "RADV_DEBUG": "shaderstats", "MESA_SHADER_CACHE_DISABLE": "true"}
_FIGURES = ("Instructions", "Subgroups per SIMD", "Scratch size")
_COMPUTE = 0x20  # VK_SHADER_STAGE_COMPUTE_BIT
_INVOCATIONS = 64  # for a workgroup whose size is left to the pipeline


def _compile(name: str, paths: Sequence[str]) -> None:
    """Make a pipeline of each module, after the pass of that name, if there is one."""
    from spvmod.runtime.driver import api, logical, physical, pipelines
    from spvmod.runtime.process.protocol import LayoutEntry, PipelineInfo, StageInfo

    every = api.enumerated("vkEnumeratePhysicalDevices", "VkPhysicalDevice", physical.create_instance())
    handle = next((item for item in every if _FAMILY in physical.describe(item).name.lower()), None)
    if handle is None:
        raise DeviceError("Mesa's RADV driver is not installed")
    device = logical.LogicalDevice(handle, physical.describe(handle), [])
    for path in paths:
        module = spvmod.load(path)
        module.apply(*([getattr(passes, name)()] if name else []))
        reflection = spvmod.reflect(module)
        (entry,) = reflection.entry_points
        # With one invocation in a workgroup, everything would be uniform.
        size_id = entry.local_size_spec_ids[0] if entry.local_size == (1, 1, 1) and entry.local_size_spec_ids else None
        values = () if size_id is None else ((size_id, _INVOCATIONS.to_bytes(4, sys.byteorder)),)
        stage = StageInfo(_COMPUTE, module.to_bytes(), entry.name.encode(), values)
        slots = {(item.set, item.binding): item for item in reflection.bindings}
        layout = tuple(LayoutEntry(slot, x.type, x.count or 1, _COMPUTE) for slot, x in slots.items() if x.type)
        push_size = max(((x.offset or 0) + (x.size or 0) + 3 & ~3 for x in reflection.push_constants), default=0)
        pipelines.Pipeline(device).fill_in(PipelineInfo((stage,), layout, push_size))


def _figures(name: str, paths: Sequence[str]) -> list[list[int]]:
    """Each of `_FIGURES`, for each module."""
    command, folder = [sys.executable, "-m", "benchmarks.radv", name, *paths], Path(__file__).parent.parent
    done = subprocess.run(command, cwd=folder, env=os.environ | _VARIABLES, capture_output=True, text=True)
    found = [list(map(int, re.findall(rf"(?m)^{title}: (\d+)", done.stdout + done.stderr))) for title in _FIGURES]
    if done.returncode or any(len(column) != len(paths) for column in found):
        raise DeviceError(f"RADV did not compile every module: {done.stderr.strip().splitlines()[-1:]}")
    return found


def report(paths: Sequence[str]) -> None:
    """`paths` are compute shaders."""
    paragraph("## A GPU's compiler")
    plain, rows = _figures("", paths), []
    for name in PASSES:
        instructions, occupancy, scratch = (
            list(zip(before, after, strict=True)) for before, after in zip(plain, _figures(name, paths), strict=True)
        )
        means = [statistics.geometric_mean(b / a for a, b in pairs) for pairs in (instructions, occupancy)]
        rows.append((name, *map(ratio, means), str(sum(b > a for a, b in scratch))))
    paragraph(f"What RADV makes of {len(paths)} kernels for a Navi 21: geometric means, against the plain kernels.")
    table(("Pass", "Instructions", "Occupancy", "Kernels that gain scratch memory"), rows)


if __name__ == "__main__":
    _compile(sys.argv[1], sys.argv[2:])
