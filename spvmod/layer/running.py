"""Starting the program under the layer, and staying with it until it ends."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from spvmod.causes import cause_of
from spvmod.errors import FileError
from spvmod.gpu.lavapipe import with_lavapipe
from spvmod.instrument.format.descriptions import Gap
from spvmod.layer import environment
from spvmod.layer.building import layer_library
from spvmod.layer.followers import Wants, wants_of
from spvmod.layer.outcome import Outcome
from spvmod.layer.rewrite.cache import Cache
from spvmod.layer.rewrite.rewriting import Plan
from spvmod.layer.rewrite.shaders import Shaders
from spvmod.layer.server import Server
from spvmod.layer.session import Options, Session, Watcher

RECORDS_BYTES, RECORDS_BYTES_WITH_SHADOWS = 256 << 20, 1024 << 20
_HEAP_FACTOR = 8  # unless the user asks for more, the records take at most this part of a device's memory
_POLL_SECONDS = 0.25
_FROM_KERNEL = 0x80  # SI_KERNEL, the si_code of a signal from the terminal
_LONGEST_FOLDER = 70  # a socket's path has at most 107 bytes


@contextmanager
def _private_folder() -> Iterator[Path]:
    usual = os.path.abspath(tempfile.gettempdir())
    is_usable = len(os.fsencode(usual)) <= _LONGEST_FOLDER and os.pathsep not in usual
    with tempfile.TemporaryDirectory(prefix="spvmod-", dir=usual if is_usable else "/tmp") as folder:
        yield Path(folder)


def _variables(folder: Path, options: Options, wants: Wants) -> dict[str, str]:
    usual = RECORDS_BYTES_WITH_SHADOWS if wants.shadows or wants.captures else RECORDS_BYTES
    variables = environment.with_layer(os.environ, folder, layer_library(folder))
    variables |= {
        "SPVMOD_LAYER_SOCKET": str(folder / "socket"),
        "SPVMOD_LAYER_UNHEARD": str(folder / "unheard"),
        "SPVMOD_LAYER_BYTES": f"{options.records_size} 0" if options.records_size else f"{usual} {_HEAP_FACTOR}",
    }
    if options.copies_records:
        variables["SPVMOD_LAYER_COPY"] = "1"
    return with_lavapipe(variables, folder) if options.uses_lavapipe else variables


@contextmanager
def signals_held() -> Iterator[Iterable[int]]:
    """Threads and workers that start in this block leave the program's signals to `_wait`. Gives the old mask."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _signals())
    try:
        yield before
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _signals() -> set[int]:
    """Those that are passed on to the program, and the one for its end."""
    forwarded = signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2
    return {*forwarded, signal.SIGCHLD}


def _spawn(command: Sequence[str], variables: dict[str, str], mask: Iterable[int]) -> int:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the caller left it ignored, the status would be lost
    ignored_by_python = signal.SIGPIPE, signal.SIGXFSZ
    try:
        return os.posix_spawnp(command[0], list(command), variables, setsigmask=mask, setsigdef=ignored_by_python)
    except (OSError, ValueError) as error:
        raise FileError(
            f"cannot run {command[0]}: {cause_of(error) if isinstance(error, OSError) else error}"
        ) from None


def _wait(process: int, poll: Callable[[], None]) -> int:
    """The program decides what a signal does, and the report follows whatever that is."""
    while True:
        # Python's `sigtimedwait` makes up a signal if the process is stopped past the timeout, as by Ctrl-Z.
        timer = threading.Timer(_POLL_SECONDS, signal.pthread_kill, (threading.get_ident(), signal.SIGCHLD))
        timer.start()
        received = signal.sigwaitinfo(_signals())
        timer.cancel()
        ended, status = os.waitpid(process, os.WNOHANG)
        if ended:
            return os.waitstatus_to_exitcode(status)
        if received.si_signo == signal.SIGCHLD:
            poll()
        elif received.si_code != _FROM_KERNEL:  # the terminal's signals reach the program by themselves
            os.kill(process, received.si_signo)


def _gaps(session: Session, folder: Path) -> Iterator[Gap]:
    """Those that show only in the run as a whole."""
    outcome = session.outcome
    used = [shader for shader in outcome.shaders if shader.is_in_pipeline]
    if (folder / "unheard").exists():
        yield Gap("a process of the program could not reach spvmod, and ran unchecked")
    if not outcome.devices:
        yield Gap(environment.why_no_device(session.options.uses_lavapipe))
    elif not any(shader.is_selected for shader in used):
        yield Gap("nothing was checked: " + ("no module was chosen" if used else "the program made no pipeline"))
    elif session.options.commands and not outcome.command_count:
        yield Gap("nothing was checked: no command was chosen")
    yield from (
        Gap(f"it was not replaced: {reason}", module_name=hash) for hash, reason in session.replacements.refusals
    )
    yield from (
        Gap(f"nothing was replaced for {start}: no pipeline has such a module") for start in session.replacements.unused
    )
    wanted = session.options.captures
    for number in sorted(wanted.numbers - session.offered_captures if wanted else ()):
        yield Gap(f"command {number:,} was not captured: it never ran to its end")


def run_program(
    command: Sequence[str], plan: Plan, passes: Sequence[object], options: Options, watcher: Watcher
) -> Outcome:
    """`passes` are the plan's. `watcher` is given every log line and each new finding while the program runs."""
    wants = wants_of(passes, options)
    cache = None if options.pass_keys is None else Cache(plan, options.pass_keys)
    with _private_folder() as folder:
        variables = _variables(folder, options, wants)
        with signals_held() as mask, closing(Shaders(plan, options.modules, cache, watcher.say)) as shaders:
            session = Session(options, passes, shaders, watcher)
            server = Server(folder / "socket", session, wants)
            process = _spawn(command, variables, mask)

            def poll() -> None:
                server.poll()
                watcher(session.outcome, ())
                if session.is_stopping:  # the layer ends its own process, which a script may have started
                    os.kill(process, signal.SIGTERM)

            status = _wait(process, poll)
            server.finish()
            while signal.sigtimedwait(_signals(), 0):  # one that came with the program's end must not cost the report
                pass
        with session.lock:
            session.outcome.status, session.outcome.was_stopped = (
                0 if session.is_stopping else status,
                session.is_stopping,
            )
            session.outcome.conclude(passes, list(_gaps(session, folder)))
    return session.outcome
