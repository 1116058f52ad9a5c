"""Following a set's record buffer while the device is still writing to it."""

from spvmod.instrument.placement.record_set import RecordSet
from spvmod.instrument.report.findings import Finding, LogLine
from spvmod.instrument.report.merging import ReportSum
from spvmod.instrument.report.report import Report, gather


class LiveRecords:
    """It only reads `memory`, and keeps no view of it, so that a mapping can still be closed. The set may grow."""

    def __init__(self, records: RecordSet, memory: bytes | bytearray | memoryview) -> None:
        self._records, self._memory = records, memory
        self._seen, self._lines_read = ReportSum(), 0

    def new_findings(self) -> list[Finding]:
        """Those that have appeared since the last call, with their counts so far."""
        return self._seen.add(Report(findings=[item for item in self.report().findings if item.invocation]))

    def new_lines(self) -> list[LogLine]:
        """The log's entries that have become whole since the last call."""
        lines = self.report().logs[self._lines_read :]
        self._lines_read += len(lines)
        return lines

    def report(self) -> Report:
        """All that has been recorded, whether or not it was returned before."""
        return gather(self._records.manifest(), memoryview(self._memory).cast("I"))
