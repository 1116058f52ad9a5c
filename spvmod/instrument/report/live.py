"""Following a set's record buffer while the device is still writing to it."""

from collections.abc import Sequence

from spvmod.instrument.placement.record_set import RecordSet
from spvmod.instrument.report.decoding import ModuleReader, read_log
from spvmod.instrument.report.findings import Finding, LogLine
from spvmod.instrument.report.report import Report, gather


class LiveRecords:
    """It only reads `memory`, and keeps no view of it, so that a mapping can still be closed. The set may grow."""

    def __init__(self, records: RecordSet, memory: bytes | bytearray | memoryview) -> None:
        self._records, self._memory = records, memory
        self._slots: dict[int | None, bytes] = {}  # of each module, as they were at the last look
        self._seen: set[tuple[int | None, int, str]] = set()
        self._log_read = 0

    def _readers(self, words: Sequence[int]) -> list[ModuleReader]:
        return [ModuleReader(member, words, at) for at, member in enumerate(self._records.manifest().modules or ())]

    def new_findings(self) -> list[Finding]:
        """Those that have appeared since the last call, with their counts so far."""
        found = []
        with memoryview(self._memory).cast("I") as words:
            for reader in self._readers(words):
                if self._has_changed(reader):
                    for (group, kind), finding in reader.findings().items():
                        # The device counts first and writes the invocation last, so without one the details may lag.
                        if finding.invocation and (reader.index, group, kind) not in self._seen:
                            self._seen.add((reader.index, group, kind))
                            found.append(finding)
        return found

    def _has_changed(self, reader: ModuleReader) -> bool:
        earlier = self._slots.get(reader.index)
        if earlier is None:
            checks = [site for site in reader.member.sites if site.role == "check"]
            earlier = bytes(4 * max(((site.offset or 0) + site.words for site in checks), default=0))
        start = 4 * reader.member.base
        self._slots[reader.index] = bytes(self._memory[start : start + len(earlier)])
        return self._slots[reader.index] != earlier

    def new_lines(self) -> list[LogLine]:
        """The log's entries that have become whole since the last call."""
        log = self._records.manifest().log
        if log is None:
            return []
        with memoryview(self._memory).cast("I") as words:
            lines, self._log_read = read_log(self._readers(words), log, self._log_read, words[log.offset])
        return lines

    def report(self) -> Report:
        """All that has been recorded, whether or not it was returned before."""
        with memoryview(self._memory).cast("I") as words:
            return gather(self._records.manifest(), words)
