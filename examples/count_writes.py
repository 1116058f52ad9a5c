"""Reflect, then instrument: count how often a shader writes each of its buffers.

spvmod run examples/overrun.comp -p examples/count_writes.py:count_writes -b signal=iota:32 -b smoothed=zeros:32
"""

from pathlib import Path

import numpy

import spvmod
from spvmod import runtime


def count_writes(module: spvmod.Module) -> None:
    """Count each binding's stores and atomics, under its name."""
    bindings = spvmod.reflect(module).bindings
    probes = spvmod.Instrumenter(module)
    for binding in bindings:
        for access in binding.accesses(writes=True):
            if probes.is_original(access.instruction):  # an earlier pass's probes write too
                probes.count(access.instruction, label=f"writes to {binding.name}")


if __name__ == "__main__":
    signal = numpy.arange(40, dtype="float32")
    result = runtime.dispatch(
        Path(__file__).resolve().parent / "overrun.comp",
        passes=[count_writes],
        buffers={"signal": signal, "smoothed": numpy.zeros_like(signal)},
        groups=(2, 1, 1),
    )
    for label, count in result.counters.items():
        print(f"{label}: {count}")
