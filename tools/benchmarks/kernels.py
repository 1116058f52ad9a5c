"""The device time of correct kernels: plain, under spvmod's passes, and under the validation layer's GPU-AV."""

import os
import statistics
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy

from benchmarks.measuring import duration, fastest, paragraph, ratio, table
from spvmod import DeviceError, passes, runtime
from spvmod.gpu import lavapipe

_HERE = Path(__file__).resolve().parent
_SIMPLE = {name: _HERE.parents[1] / f"tests/data/kernels/{name}.spv" for name in ("saxpy", "matmul", "histogram")}
_WITH_BARRIERS = {name: _HERE / f"{name}.comp" for name in ("reduction", "tiled-matmul")}
_FILES = _SIMPLE | _WITH_BARRIERS
NAMES = tuple(_FILES)
_GPU_AV = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "VK_LAYER_GPUAV_ENABLE": "1"}
# The passes and the environment of each column.
_Setting = tuple[Sequence[Callable[[], Any]], dict[str, str]]
_SETTINGS: dict[str, _Setting] = {
    "Plain": ((), {}),
    "CheckBounds": ((passes.CheckBounds,), {}),
    "All four passes": ((passes.CheckBounds, passes.CheckArithmetic, passes.LowerPrintf, passes.Coverage), {}),
    "GPU-AV": ((), _GPU_AV),
}
_CHECKS = (
    passes.CheckRaces,
    passes.CheckUninitialized,
    passes.CheckDivergence,
    passes.LimitLoops,
    passes.CheckBounds,
    passes.CheckArithmetic,
    passes.Sanitize,
    passes.Profile,
)
_EACH_CHECK: dict[str, _Setting] = {"Plain": ((), {})} | {kind.__name__: ((kind,), {}) for kind in _CHECKS}


class _Size(NamedTuple):
    elements: int
    matrix_side: int


_TINY, _FOR_A_CPU = _Size(1 << 12, 32), _Size(1 << 22, 256)
# Enough to fill a large GPU and overflow its cache, within the 65,535 workgroups that every device allows.
_FOR_A_GPU = _Size(15 << 20, 1024)


def _inputs(name: str, size: _Size) -> dict[str, Any]:
    count, side = size
    if name == "reduction":
        groups = count // 1024
        buffers = {"values": numpy.ones(256 * groups, "float32"), "sums": numpy.zeros(groups, "float32")}
        return {"buffers": buffers, "groups": (groups,)}
    if name in ("matmul", "tiled-matmul"):
        buffers = {key: numpy.ones(side * side, "float32") for key in "abc"}
        return {"buffers": buffers, "push": {"n": side}, "groups": (side // 16, side // 16)}
    if name == "saxpy":
        buffers = {key: numpy.ones(count, "float32") for key in "xy"}
        return {"buffers": buffers, "push": {"a": 2.0}, "groups": (count // 256,)}
    samples = numpy.random.default_rng(1).integers(1 << 20, size=count, dtype="uint32")
    bins = numpy.zeros(256, "uint32")
    return {"buffers": {"samples": samples, "bins": bins}, "push": {"mask": 255}, "groups": (count // 256,)}


def _dispatch(name: str, setting: _Setting, **options: Any) -> runtime.Result:
    kinds, environment = setting
    # lavapipe's threads add more noise than the checks add time.
    with mock.patch.dict(os.environ, {"LP_NUM_THREADS": os.environ.get("LP_NUM_THREADS", "1"), **environment}):
        return runtime.dispatch(_FILES[name], passes=[kind() for kind in kinds], **options)


def _seconds(name: str, setting: _Setting, **options: Any) -> float:
    result = _dispatch(name, setting, **options)
    if result.findings or "Validation Error" in result.messages:
        raise DeviceError(f"{name} should run clean, but: {result.findings or result.messages}")
    return result.seconds


def _gpu_av_works(device: str) -> bool:
    """A layer that is missing or idle would cost nothing, so it has to catch a read past a buffer first."""
    inputs = _inputs("saxpy", _TINY)
    inputs["buffers"]["x"] = inputs["buffers"]["x"][:-1]
    try:
        messages = _dispatch("saxpy", _SETTINGS["GPU-AV"], device=device, **inputs).messages
    except DeviceError as error:
        paragraph(f"GPU-AV is left out: {error}")
        return False
    if "out of bounds" not in messages:
        paragraph("GPU-AV is left out: it did not report a planted overrun. Is the validation layer installed?")
        return False
    paragraph("GPU-AV, with its default checks, reported a planted overrun, so it does instrument these kernels.")
    return True


def report(names: Sequence[str], device: str, rounds: int, is_quick: bool) -> None:
    """`device` is a device's whole name."""
    paragraph("## Kernels")
    repeat = 1 if is_quick else 9
    is_lavapipe = lavapipe.is_lavapipe(device)
    size = _TINY if is_quick else _FOR_A_CPU if is_lavapipe else _FOR_A_GPU
    where = f"{device} with LP_NUM_THREADS={os.environ.get('LP_NUM_THREADS', '1')}" if is_lavapipe else device
    paragraph(f"Device time on {where}: the median of {repeat} dispatches, in the fastest of {rounds} rounds.")
    compare = partial(_compare, rounds=rounds, size=size, device=device, repeat=repeat)
    if chosen := [name for name in names if name in _SIMPLE]:
        settings = dict(_SETTINGS)
        if not _gpu_av_works(device):
            del settings["GPU-AV"]
        compare(chosen, settings)
    if chosen := [name for name in names if name in _WITH_BARRIERS]:
        paragraph("Kernels with shared memory and barriers, under each check and Profile:")
        compare(chosen, _EACH_CHECK)


def _compare(names: Sequence[str], settings: dict[str, _Setting], rounds: int, size: _Size, **options: Any) -> None:
    """Print a table of ratios to the first setting."""
    rows, figures = [], []
    for name in names:
        run = partial(_seconds, name, **options, **_inputs(name, size))
        plain, *others = fastest({title: partial(run, setting) for title, setting in settings.items()}, rounds).values()
        figures.append([time / plain for time in others])
        rows.append((name, duration(plain), *map(ratio, figures[-1])))
    means = [ratio(statistics.geometric_mean(column)) for column in zip(*figures, strict=True)]
    table(("Kernel", *settings), [*rows, ("Geometric mean", "", *means)])
