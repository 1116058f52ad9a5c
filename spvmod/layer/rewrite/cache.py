"""Rewritten modules, kept between runs. It is for passes whose result depends on nothing but the module and the target.

The cache is only ever a short cut: an entry that is damaged is ignored, and one that cannot be written is dropped. The
folder is trusted, as is the compiled layer beside it.
"""

import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from spvmod.errors import SpvmodError
from spvmod.files import make_folder, read_file, write_file
from spvmod.layer.rewrite.rewriting import Job, Plan, Rewritten
from spvmod.toolchain.programs import cache_folder

MAX_BYTES = 512 << 20


def _own_source() -> list[tuple[str, int, int]]:
    """Changes with spvmod's files, also in a checkout, whose version number stays."""
    folders = {Path(import_module(name).__path__[0]) for name in ("spvmod", "spvmod.passes")}
    files = sorted(path for folder in folders for ending in ("*.py", "*.spv") for path in folder.rglob(ending))
    return [(str(path), (status := path.stat()).st_size, status.st_ctime_ns) for path in files]


class Cache:
    def __init__(self, plan: Plan, pass_keys: Sequence[str]) -> None:
        self._folder = cache_folder() / "modules"
        choices = plan.stages, plan.entry_points, plan.validates
        self._context = hashlib.sha256(ascii((pass_keys, choices, _own_source(), sys.version)).encode()).digest()
        self._has_grown = False

    def _path(self, job: Job) -> str:
        key = self._context + ascii((job.target.cache_key(), job.push_offset)).encode() + job.code
        return str(self._folder / hashlib.sha256(key).hexdigest()[:32])

    def find(self, job: Job) -> Rewritten | None:
        path = self._path(job)
        with suppress(SpvmodError, OSError, zlib.error):
            found: Rewritten = pickle.loads(zlib.decompress(read_file(path)))
            os.utime(path)  # so that `trim` takes it for recent
            return found
        return None

    def add(self, job: Job, result: Rewritten) -> None:
        if result.gaps or (result.reason and result.is_selected):  # a missing tool or a full disk may be the cause
            return
        with suppress(SpvmodError):
            make_folder(str(self._folder))
            write_file(self._path(job), zlib.compress(pickle.dumps(result), 1))
            self._has_grown = True

    def trim(self) -> None:
        """Drop the entries that were used longest ago, down to MAX_BYTES."""
        if not self._has_grown:
            return
        with suppress(OSError):
            total = 0
            for entry in sorted(os.scandir(self._folder), key=lambda entry: -entry.stat().st_mtime):
                total += entry.stat().st_size
                if total > MAX_BYTES:
                    os.unlink(entry)
