"""Keeping Python's cycle collector from walking a module again and again.

A module is thousands of objects in one cycle. Left alone, the collector walks them while they are made, again right
after, and once more when the module is dead and out of the cache. That was a quarter of the time of a batch.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_lock = RLock()  # re-entrant, since a collection can start in the middle of any of this
# While a collection is put off: the threshold as the program had set it, and as it is now.
_put_off: list[tuple[int, int]] = []


@contextmanager
def paused_collector() -> Iterator[None]:
    """For work that makes many objects and frees few. They do not count towards the next collection."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        with _lock:
            catch_up()
            if (usual := gc.get_threshold()[0]) > 0:
                raised = usual + gc.get_count()[0]
                entry = usual, raised  # made first: once the threshold is raised, nothing may allocate
                gc.set_threshold(raised)
                _put_off.append(entry)
                if _on_collection not in gc.callbacks:
                    gc.callbacks.append(_on_collection)
        gc.enable()


def catch_up() -> None:
    """Let a collection that was put off run at the next allocation, by when the last module is usually dead."""
    with _lock:
        if _put_off:
            usual, raised = _put_off.pop()
            if gc.get_threshold()[0] == raised:  # unless the program has set its own since
                gc.set_threshold(usual)


def _on_collection(phase: str, _: object) -> None:
    catch_up()
