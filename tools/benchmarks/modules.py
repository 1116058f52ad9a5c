"""A folder of modules: one Python process for all, against one spirv-opt or spirv-cross for each."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial

from benchmarks.measuring import JOBS, REFLECT, duration, fastest, paragraph, ratio, seconds, table
from spvmod import SpvmodError
from spvmod.cli.batch import find_sources
from spvmod.errors import MissingToolError, UsageError
from spvmod.files import read_file
from spvmod.text import plain
from spvmod.toolchain.programs import find_program

OPT, CROSS = "`spirv-opt`, no passes", "`spirv-cross --reflect`"
Command = Sequence[str]
Timer = Callable[[], float]


def _succeeds(*command: str) -> bool:
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode == 0


def _per_file(command: Command, paths: Sequence[str]) -> Timer:
    return partial(seconds, lambda: [_succeeds(*command, path) for path in paths])


def _in_process(job: Callable[[bytes], object], binaries: Sequence[bytes]) -> Timer:
    return partial(seconds, lambda: [job(binary) and None for binary in binaries])


def _usable(paths: Sequence[str], opt: Command) -> dict[str, bytes]:
    """The modules that every job and spirv-opt take. This also warms up both."""
    binaries, refused = {}, []
    for path in paths:
        try:
            binary = read_file(path)
            for job in JOBS.values():
                job(binary)
        except SpvmodError as error:
            print(plain(f"{path}: {error}"), file=sys.stderr)
            refused.append("spvmod")
            continue
        if _succeeds(*opt, path):
            binaries[path] = binary
        else:
            refused.append("spirv-opt")
    if refused:
        causes = " and ".join(f"{refused.count(name)} that {name} refuses" for name in sorted(set(refused)))
        paragraph(f"Left out of {len(paths)} modules: {causes}.")
    if not binaries:
        raise UsageError("no module is left to time")
    return binaries


def _beside_opt(binaries: dict[str, bytes], opt: Command, rounds: int) -> None:
    size = sum(map(len, binaries.values()))
    paragraph(
        f"{len(binaries):,} modules of {size / 1e6:.2f} MB in all, the fastest of {rounds} rounds. spvmod works in one "
        "process; the other tools are started for each file, and spirv-opt does not validate."
    )
    timers = {title: _in_process(job, list(binaries.values())) for title, job in JOBS.items()}
    times = fastest({OPT: _per_file(opt, list(binaries)), **timers}, rounds)
    rows = [(title, duration(time), ratio(time / times[OPT])) for title, time in times.items()]
    table(("Work", "Time", "Against spirv-opt"), rows)


def _beside_cross(binaries: dict[str, bytes], rounds: int) -> dict[str, Command]:
    """Returns its command, if it is installed."""
    try:
        cross = find_program("spirv-cross"), "--reflect", "json"
    except MissingToolError:
        paragraph("spirv-cross is not installed, so reflection is not compared with it.")
        return {}
    paths = [path for path in binaries if _succeeds(*cross, path)]
    paragraph(f"spirv-cross refuses {len(binaries) - len(paths)} of these modules, and reflects {len(paths)}.")
    if paths:
        ours = _in_process(JOBS[REFLECT], [binaries[path] for path in paths])
        times = fastest({CROSS: _per_file(cross, paths), REFLECT: ours}, rounds)
        rows = [(title, duration(time), ratio(time / times[CROSS])) for title, time in times.items()]
        table(("Work on those that it reflects", "Time", "Against spirv-cross"), rows)
    return {CROSS: cross}


def _start_up(path: str, size: int, others: dict[str, Command], rounds: int) -> None:
    """Where a build system starts a tool for each file, this is the figure that counts."""
    bare = "Python, doing nothing"
    commands = {
        bare: (sys.executable, "-c", ""),
        "`spvmod reflect --json`": (sys.executable, "-m", "spvmod", "reflect", "--json"),
        **others,
    }
    timers = {title: _per_file(command, [path]) for title, command in commands.items() if _succeeds(*command, path)}
    times = fastest(timers, 4 * rounds)
    rows = [
        (title, duration(times[title]), ratio(times[title] / times[bare])) if title in times else (title, "fails", "")
        for title in commands
    ]
    table((f"One process for one module of {size:,} bytes", "Time", "Against Python"), rows)


def chosen(given: Sequence[str], limit: int | None) -> list[str]:
    """At most `limit` of the modules in some files and folders, spread evenly."""
    paths = [os.path.abspath(source.path) for source in find_sources(given)]
    count = min(limit or len(paths), len(paths))
    return [paths[index * len(paths) // count] for index in range(count)]


def report(paths: Sequence[str], rounds: int) -> None:
    paragraph("## Modules")
    opt = find_program("spirv-opt"), "--skip-validation", "-o", os.devnull
    binaries = _usable(paths, opt)
    _beside_opt(binaries, opt, rounds)
    cross = _beside_cross(binaries, rounds)
    smallest = min(binaries, key=lambda path: len(binaries[path]))
    _start_up(smallest, len(binaries[smallest]), {OPT: opt, **cross}, rounds)
