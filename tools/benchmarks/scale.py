"""Generated modules: how time grows with size, and the memory that a very large one takes."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import spvmod
from benchmarks.measuring import JOBS, duration, fastest, paragraph, ratio, seconds, table
from benchmarks.shapes import SHAPES, generated
from spvmod.toolchain.programs import call, find_program


def _apply(step: Callable[[spvmod.Module], object], binary: bytes) -> bytes:
    module = spvmod.load(binary)
    module.apply(step)
    return module.to_bytes()


def _shapes(instructions: int, rounds: int) -> None:
    rows = []
    for title, (make, step, per_million) in SHAPES.items():
        size = max(per_million * instructions // 1_000_000, 10)
        binaries = {count: make(count) for count in (size // 10, size)}
        spvmod.load(_apply(step, binaries[size // 10])).validate()
        timers = {str(count): partial(seconds, partial(_apply, step, binary)) for count, binary in binaries.items()}
        small, large = fastest(timers, rounds).values()
        rows.append((title, f"{size:,}", duration(small), duration(large), ratio(large / small)))
    table(("Work", "Size", "A tenth of it", "All of it", "Growth"), rows)


def _growth(instructions: int, rounds: int) -> None:
    sizes = instructions // 10, instructions
    binaries = {f"{size:,} instructions": generated(size) for size in sizes}
    spvmod.load(generated(sizes[0])).validate()
    rows = []
    for title, job in JOBS.items():
        timers = {name: partial(seconds, partial(job, binary)) for name, binary in binaries.items()}
        small, large = fastest(timers, rounds).values()
        rows.append((title, duration(small), duration(large), ratio(large / small)))
    table(("Work", *binaries, "Growth"), rows)


def _load_reflect_and_write(path: Path) -> tuple[float, int]:
    """The seconds, and the peak resident bytes of the process."""
    import resource  # Windows lacks it, and can still run the other parts

    def work() -> None:
        module = spvmod.load(path)
        spvmod.reflect(module).to_dict()
        module.save(path.with_suffix(".out"), validate=False)

    time = seconds(work)
    return time, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _memory(instructions: int) -> None:
    # A process that this one forks or spawns would start with this one's peak.
    context = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
        path = Path(folder, "large.spv")
        size = path.write_bytes(generated(instructions))
        time, peak = pool.submit(_load_reflect_and_write, path).result()
        opt = seconds(partial(call, find_program("spirv-opt"), ["--skip-validation", str(path), "-o", os.devnull]))
    table(
        (f"{instructions:,} instructions in {size / 1e6:.1f} MB, once", "Time", "Against spirv-opt", "Peak memory"),
        [("Load, reflect, `to_dict` and save", duration(time), ratio(time / opt), f"{peak / 1e6:,.0f} MB")],
    )


def report(instructions: int, rounds: int) -> None:
    paragraph("## Scale")
    paragraph(f"A generated shader of one block, with a buffer access in every three instructions; {rounds} rounds.")
    _growth(instructions // 10, rounds)
    _memory(instructions)
    paragraph("Generated shaders that grow in other ways.")
    _shapes(instructions, rounds)
