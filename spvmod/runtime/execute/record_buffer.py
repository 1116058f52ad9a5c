"""The record buffer of one run: its first contents, and reading back what the probes wrote.

It is often several MiB of log that stay empty. So it is cleared on the device, and only the parts in use are copied.
"""

import bisect
import mmap
from collections.abc import Mapping
from typing import Any

import attrs
import numpy

from spvmod.instrument.format.descriptions import HEADER_WORDS, LOG_HEADER_WORDS, MAX_BYTES
from spvmod.instrument.format.host_data import WordRun, words
from spvmod.instrument.format.manifest import Manifest, initial_runs, initial_words
from spvmod.instrument.format.shadows import mirrors
from spvmod.runtime.execute.describing import BoundTables
from spvmod.runtime.execute.limits import check_limit
from spvmod.runtime.execute.placement import Placement
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.resources import BoundImage, BoundInputs, Buffer
from spvmod.runtime.process.protocol import BindingKey, Transfer, Work
from spvmod.runtime.process.transfers import Job

# This much of the log is fetched with the rest. A longer one takes a second submission.
_FIRST_LOG_BYTES = 16 << 10


@attrs.frozen
class SparseBytes:
    """`size` bytes that are zero outside `pieces`, which are by offset."""

    size: int
    pieces: dict[int, bytes]

    def expanded(self) -> Any:
        """As a buffer. The system gives it memory only for the pages that are touched."""
        data = mmap.mmap(-1, self.size)
        for offset, piece in self.pieces.items():
            data[offset : offset + len(piece)] = piece
        return data

    def __bytes__(self) -> bytes:
        return bytes(self.expanded())


def _merged(runs: list[WordRun]) -> list[tuple[int, bytearray]]:
    """The runs as pieces that do not overlap, by their offset in bytes. A later run overwrites an earlier one."""
    pieces: list[tuple[int, bytearray]] = []
    for start, end in sorted((4 * offset, 4 * offset + len(data)) for offset, data in runs):
        if not pieces or start > pieces[-1][0] + len(pieces[-1][1]):
            pieces.append((start, bytearray()))
        first, piece = pieces[-1]
        piece.extend(bytes(max(end - first - len(piece), 0)))
    for offset, data in runs:
        first, piece = pieces[bisect.bisect(pieces, 4 * offset, key=lambda item: item[0]) - 1]
        piece[4 * offset - first : 4 * offset - first + len(data)] = data
    return pieces


class RecordBuffer:
    """`pointees` has the address of each buffer that pointers may lead to."""

    def __init__(
        self, job: Job, manifest: Manifest, inputs: BoundInputs, placement: Placement, pointees: Mapping[Buffer, int]
    ) -> None:
        tables = BoundTables(inputs, placement, pointees, manifest.size // 4)
        address_ranges = [(address, buffer.size) for buffer, address in pointees.items()]
        buffers: dict[BindingKey, list[Any]] = {
            slot: [item.content for item in entry.descriptors] for slot, entry in inputs.bindings.items()
        }
        most = job.session.device.limits["maxStorageBufferRange"]
        # The shadows of the bound buffers follow the manifest's part. They are read back only to see what is unwritten.
        with_mirrors = attrs.evolve(manifest, size=4 * tables.end)
        runs, size = initial_runs(with_mirrors, address_ranges, {}, tables.bindings, most, tables.addressed)
        runs += [(offset, words(word)) for offset, word in initial_words(manifest)[:HEADER_WORDS]] + tables.runs
        check_limit(job.session.device, "maxStorageBufferRange", size, "the size of the record buffer")
        self._job, self._manifest, self._buffers = job, manifest, buffers
        self._has_undefined = any(item and item.is_undefined for items in tables.bindings.values() for item in items)
        self._read_size = size if self._has_undefined else manifest.size
        self.handle, self.size = job.session.record_buffer(size), size
        job.cleared.append(self.handle)
        self.watched = job.reserve(self.handle, self._read_size)
        for start, data in _merged(runs):
            job.upload(self.handle, data, buffer_offset=start)
        self._log = range(manifest.size, manifest.size)
        if log := manifest.log:
            start = 4 * (log.offset + LOG_HEADER_WORDS)
            self._log = range(start, start + 4 * log.capacity)
        self._lost_lines = 0
        self._fetched_log = min(len(self._log), _FIRST_LOG_BYTES)
        parts = self._part(0, self._log.start + self._fetched_log), self._part(self._log.stop, self._read_size)
        self._parts = [job.download(part) for part in parts]

    def _part(self, start: int, end: int) -> Transfer:
        return Transfer(self.handle, self.watched.shared_offset + start, end - start, buffer_offset=start)

    def read(self) -> SparseBytes:
        """After the run."""
        parts, job = self._parts, self._job
        if log := self._manifest.log:
            filled, self._lost_lines = job.received(parts[0]).cast("I")[log.offset :][:LOG_HEADER_WORDS]
            used = min(4 * filled, len(self._log))
            if used > self._fetched_log:
                rest = self._part(self._log.start + self._fetched_log, self._log.start + used)
                job.run("reading the log", Work(downloads=(rest,)))
                parts = [*parts, rest]
        return SparseBytes(self._read_size, {part.buffer_offset: bytes(job.received(part)) for part in parts})

    def unwritten(self, records: Any) -> dict[Buffer | BoundImage, Array]:
        """A bool for each byte of the undefined buffers whose writes a check has followed."""
        found = {}
        for member in self._manifest.members if self._has_undefined else ():
            for shadow in (item for item in member.shadows if item.undefined_only):
                bound = self._buffers.get((shadow.set, shadow.binding), ())
                for buffer, mirror in zip(bound, mirrors(member, shadow, records), strict=False):
                    if mirror:
                        found[buffer] = numpy.frombuffer(mirror, numpy.uint8)[: buffer.size] == 0
        return found

    def needed_log_size(self) -> int | None:
        """After `read`: the bytes that would have held every line, or as many as a log may have. None if all fitted."""
        if not self._lost_lines:
            return None
        longest = max(site.words for member in self._manifest.members for site in member.sites if site.role == "log")
        room = min(self._job.session.device.limits["maxStorageBufferRange"], MAX_BYTES) - self.size
        return len(self._log) + min(4 * longest * self._lost_lines, int(room) // 4 * 4)

    def saved(self) -> bytes:
        """What the device's process saved when it was stopped in the middle of the run."""
        return bytes(self._job.received(self.watched))
