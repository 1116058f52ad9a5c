"""What can be said of a submission that is late, or that will never finish."""

import mmap
from contextlib import suppress

from spvmod.instrument.report.command_text import command_text
from spvmod.layer.channel import events
from spvmod.layer.commands import jobs
from spvmod.layer.commands.describing import Describer
from spvmod.layer.commands.memory import RecordBuffer
from spvmod.layer.commands.submission import NUMBER, Run, Submission
from spvmod.layer.rewrite.workers import SLOW_SECONDS


class Unfinished:
    """For one device. On a software driver, Python maps the record buffer and the marks, and so reads them even after
    a crash. Otherwise it has only the marks that the layer sent last."""

    def __init__(self, process: int, made: events.DeviceMade, records: RecordBuffer, describe: Describer) -> None:
        self._records, self._describe = records, describe
        self._shared: memoryview | None = None
        self.marks = memoryview(b"").cast("I")
        if made.shared_file:
            with suppress(OSError), open(f"/proc/{process}/fd/{made.shared_file}", "rb") as file:
                self._shared = memoryview(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)).cast("I")

    def _running(self, submission: Submission) -> Run | None:
        """The command that the device came to last. Of a render pass, it is the first draw."""
        marks = self._shared[self._records.words :] if self._shared else self.marks
        reached: dict[tuple[int, int], Run] = {}
        for run in submission.runs if marks else ():
            if run.call.mark and marks[run.call.mark] == run.serial:
                reached.setdefault((run.call.mark, run.serial), run)
        return next(reversed(reached.values()), None)

    def delay(self, submission: Submission) -> str | None:
        if (run := self._running(submission)) is None:
            return None
        text = f"{command_text(self._describe(run))} has not ended after {SLOW_SECONDS} seconds"
        checked = next((variant.shader for variant in run.call.variants if variant.shader and variant.code), None)
        return f"{text}; the driver may be compiling it, and --skip {checked.hash} leaves it out" if checked else text

    def loss(self, submission: Submission, cause: str) -> str:
        """What is missing from the report."""
        running = self._running(submission)
        first, last = (
            (running if running and submission.returned else submission.runs[0]).number,
            submission.runs[-1].number,
        )
        text = f"{cause} while it ran {command_text(self._describe(running))}" if running else cause
        text += ", or a later draw of that render pass" if running and running.call.point == events.GRAPHICS else ""
        missing = f"command {first:,} was" if first == last else f"commands {first:,} to {last:,} were"
        return f"{text}; {missing} not checked to the end"

    def salvage(self, submission: Submission) -> None:
        """Give it what the jobs at its end would have returned, if it has begun and the records can be read."""
        words = self._shared
        if not words or words[submission.room.start + NUMBER] != submission.number & 0xFFFFFFFF:
            return
        by_offset = dict.fromkeys(submission.parts, words[:0])
        for job in submission.last_jobs:
            if job.kind == jobs.DRAIN:
                counter = (job.source - self._records.address) // 4
                by_offset[job.target] = words[counter + 1 :][: min(words[counter], job.count) + job.value]
        submission.returned = list(by_offset.values())
