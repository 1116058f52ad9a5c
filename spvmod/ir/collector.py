"""Keeping Python's cycle collector from walking a module again and again.

A module is thousands of objects in one cycle. Left alone, the collector walks them while they are made, again right
after, and once more when the module is dead and out of the cache. That was a quarter of the time of a batch.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# While a collection is put off: the threshold as the program had set it, and as it is now.
_put_off: list[int] = []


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
        catch_up()
        if (usual := gc.get_threshold()[0]) > 0:
            _put_off[:] = usual, usual + gc.get_count()[0]
            gc.set_threshold(_put_off[1])
            if _on_collection not in gc.callbacks:
                gc.callbacks.append(_on_collection)
        gc.enable()


def catch_up() -> None:
    """Let a collection that was put off run at the next allocation, by when the last module is usually dead."""
    if _put_off and gc.get_threshold()[0] == _put_off[1]:  # unless the program has set its own since
        gc.set_threshold(_put_off[0])
    _put_off.clear()


def _on_collection(phase: str, _: object) -> None:
    catch_up()
