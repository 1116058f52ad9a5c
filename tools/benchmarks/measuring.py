"""The work that is timed, taking times in turn, and showing them."""

import gc
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

import spvmod
from spvmod import passes


def _read_all(binary: bytes) -> bytes:
    """Loading leaves functions unread until they are asked for, which would flatter it if shown alone."""
    module = spvmod.load(binary)
    for _ in module.instructions():
        pass
    return module.to_bytes()


def _check_bounds(binary: bytes) -> bytes:
    module = spvmod.load(binary)
    module.apply(passes.CheckBounds())
    return module.to_bytes()


REFLECT = "Load, reflect and `to_dict`"
JOBS: dict[str, Callable[[bytes], object]] = {
    "Load and emit": lambda binary: spvmod.load(binary).to_bytes(),
    "Load, visit every instruction and emit": _read_all,
    REFLECT: lambda binary: spvmod.reflect(spvmod.load(binary)).to_dict(),
    "Load, CheckBounds and emit": _check_bounds,
}


def seconds(work: Callable[[], object]) -> float:
    gc.collect()  # or this would pay for what the work before it left behind
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fastest(timers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The least time of each. They take turns, so that a busy spell of the machine falls on all alike."""
    times = [{title: timer() for title, timer in timers.items()} for _ in range(rounds)]
    return {title: min(round[title] for round in times) for title in timers}


def duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def ratio(figure: float) -> str:
    return f"{figure:.2f}x" if figure < 10 else f"{figure:.1f}x"


def paragraph(text: str) -> None:
    print(text, end="\n\n", flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    paragraph("\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines))
