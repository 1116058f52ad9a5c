"""One dispatch or draw on a session: running the pipeline, and collecting the result."""

import statistics
from contextlib import suppress
from typing import Any

import attrs

from spvmod.command import Command
from spvmod.errors import DeviceError, FileError
from spvmod.gpu.push_constants import push_values
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.commands import finish, with_command
from spvmod.instrument.report.report import Report
from spvmod.pipeline import Note
from spvmod.runtime.execute import describing, limits, pipelines
from spvmod.runtime.execute.pipelines import Launch
from spvmod.runtime.execute.placement import Placement
from spvmod.runtime.execute.programs import Program
from spvmod.runtime.execute.record_buffer import RecordBuffer, SparseBytes
from spvmod.runtime.graphics.drawing import Drawing
from spvmod.runtime.inputs.resources import BoundInputs, Descriptor
from spvmod.runtime.process.child import StoppedError
from spvmod.runtime.process.protocol import Descriptors, Element, Handle, Work
from spvmod.runtime.process.transfers import Job
from spvmod.runtime.result import DeviceLostError, Result, TimeLimitError
from spvmod.text import plain

_SHOWN_PRINTS = 10
_COMPILING, _RUNNING = "compiling the shader", "running the shader"
_REHEARSING = "compiling the shaders or running them for the first time"


class Run:
    """Making one compiles the pipeline and places the resources. Then call `perform`, and `result` or `undo`."""

    def __init__(
        self, job: Job, program: Program, inputs: BoundInputs, launch: Launch, drawing: Drawing | None
    ) -> None:
        self._job, self.session = job, job.session
        self.program, self.inputs, self._launch, self._drawing = program, inputs, launch, drawing
        self._records: RecordBuffer | None = None
        try:
            pipeline, self._is_new = self._pipeline()
            may_repeat = launch.repeat > 1 or program.log_words > 0 or (self._is_new and drawing is not None)
            self.placement = Placement(job, may_repeat=may_repeat)
            self._work = self._work_for(pipeline)
        except StoppedError as error:
            raise self._explained(error) from None

    def _pipeline(self) -> tuple[Handle, bool]:
        """The compiled pipeline, and whether it is new."""
        session, program, inputs, drawing = self.session, self.program, self.inputs, self._drawing
        info = pipelines.describe(session, program, inputs, self._launch, drawing.info if drawing else None)
        has_addresses = any(buffer.is_addressed for buffer in inputs.buffers)
        is_new = info not in session.pipelines
        if is_new or (has_addresses and "bufferDeviceAddress" not in session.met):
            session.require(pipelines.requirements(program, info, has_addresses=has_addresses))
        if self._launch.groups is not None:
            limits.check_groups(session.device, program.stages[0].stage.stage, self._launch.groups)
        if drawing:
            limits.check_picture(session.device, drawing.size, drawing.layers or 1, drawing.marks)
        limits.check_inputs(session.device, inputs)
        if is_new:
            pipelines.compile_pipeline(session, program, info, self._job.timeout)
        return session.pipelines[info], is_new

    def _work_for(self, pipeline: Handle) -> Work:
        inputs, program, job, placement, drawing = self.inputs, self.program, self._job, self.placement, self._drawing
        for buffer in inputs.buffers:
            placement.place(buffer)
        descriptors = [
            Descriptors(slot, item.type, tuple(map(placement.element, item.descriptors)))
            for slot, item in inputs.bindings.items()
        ]
        draw = drawing.placed(placement) if drawing else None
        pointees = inputs.link(placement.addresses(inputs.buffers))
        name, sizes = "vkCmdDrawMeshTasksEXT" if drawing else "vkCmdDispatch", self._launch.groups or ()
        if drawing and not sizes:
            name, sizes = drawing.call
        self.command = inputs.command or Command(
            number=self._launch.number,
            name=name,
            sizes=sizes,
            shaders=tuple(item.summary for item in program.stages),
            resources=tuple(describing.resources_of(inputs, placement, pointees)),
            push_bytes=inputs.push,
            push_constants=push_values(program.push_fields, inputs.push),
            may_hide_fragments=bool(drawing and drawing.info.depth),
        )
        if program.manifest and program.records_slot:
            self._records = records = RecordBuffer(job, program.manifest, inputs, placement, pointees)
            element = Element(resource=records.handle, size=records.size)
            descriptors.append(Descriptors(program.records_slot, "storage_buffer", (element,)))
        if drawing and drawing.marks and program.marks_slot:
            element = placement.element(Descriptor(drawing.marks))
            descriptors.append(Descriptors(program.marks_slot, "storage_buffer", (element,)))
        return Work(
            cleared=tuple(job.cleared),
            uploads=(*job.uploads, *placement.saved),
            downloads=tuple(job.downloads),
            pipeline=pipeline,
            descriptors=tuple(descriptors),
            push=inputs.push,
            groups=self._launch.groups,
            base_group=self._launch.base_group,
            draw=draw,
            watched=self._records.watched if self._records else None,
        )

    def perform(self) -> None:
        """Each of the repeated runs starts from the same contents, and only the last is read back."""
        job, work = self._job, self._work
        try:
            if self.placement.saved:
                job.run("saving the buffers", Work(downloads=self.placement.saved))
            if self._is_new:
                self._rehearse(work)
            self._samples = [
                job.run(_RUNNING, attrs.evolve(work, downloads=())) for _ in range(self._launch.repeat - 1)
            ]
            job.release()  # in the same request as the last run, so that an idle device holds nothing of it
            self._samples.append(job.run(_RUNNING, work))
            self.placement.fetch()
            self._recorded: SparseBytes | None = self._records.read() if self._records else None
        except StoppedError as error:
            raise self._explained(error) from None

    def _rehearse(self, work: Work) -> None:
        """lavapipe compiles a pipeline when it first runs, so a new one gets an empty run that is not timed."""
        if work.draw is None:
            empty = attrs.evolve(work, cleared=(), uploads=(), downloads=(), groups=(0, 0, 0), watched=None)
            self._job.run(_COMPILING, empty)
        else:  # a draw of no vertices compiles nothing, so the stages before the fragment shader do run
            hidden = attrs.evolve(work.draw, covers_pixels=False)
            self._job.run(_REHEARSING, attrs.evolve(work, downloads=(), draw=hidden))

    @property
    def needed_log_size(self) -> int | None:
        """After the run: the bytes of a log that would have lost no lines, if this one lost any."""
        return self._records.needed_log_size() if self._records else None

    def undo(self) -> None:
        """Put back what the resident buffers and images held."""
        self._job.run("restoring the buffers", Work(uploads=self.placement.saved))

    def result(self, passes: list[Any]) -> Result:
        """The host sides of `passes` see the report first."""
        manifest, data = self.program.manifest, self._recorded.expanded() if self._recorded else b""
        report = Report.decode(manifest, data) if manifest else Report()
        if self._drawing:
            report = attrs.evolve(report, findings=[*self._drawing.vertices.faults, *report.findings])
        pictures = self._drawing.results() if self._drawing else {}
        outputs = self.inputs.results(self._records.unwritten(data) if self._records else {})
        notes = [*self.program.notes, *outputs.pop("notes")]
        return Result(
            report=finish(with_command(_with_gaps(report, notes), self.command, passes), passes),
            command=self.command,
            seconds=statistics.median(self._samples),
            samples=tuple(self._samples),
            device=self.session.device.name,
            notes=notes,
            messages=self.session.child.take_messages(),
            records=self._recorded or b"",
            **outputs,
            **pictures,
        )

    def _explained(self, error: StoppedError) -> DeviceError:
        """With advice, and with what the shader had recorded if that could be saved."""
        report, manifest, lines = Report(), self.program.manifest, [str(error)]
        if error.are_records_saved and manifest and self._records:
            with suppress(FileError):  # the shader was still writing to it
                report = with_command(Report.decode(manifest, self._records.saved()), self.command)
        if error.cause == "time limit" and error.activity == _COMPILING:
            lines.append("Allow more time with --timeout (timeout in Python), or apply fewer passes.")
        elif error.cause == "time limit":
            lines.append(
                "If a loop never ends, the pass limit-loops finds it. If the shader is only slow, give it less work, "
                "or allow more time with --timeout (timeout in Python)."
            )
        elif not manifest and error.activity in (_RUNNING, _REHEARSING):
            lines.append("An access out of bounds can do that, and the pass check-bounds finds those.")
        if manifest and not error.are_records_saved and error.activity != _COMPILING:
            lines.append("What the shader had recorded could not be read, and is lost.")
        if report.findings:
            lines += ["By then, the checks had found:", *map(str, report.findings)]
        if prints := report.prints:
            last = f"; these are the last {_SHOWN_PRINTS}" if len(prints) > _SHOWN_PRINTS else ""
            lines.append(f"The shader had printed {len(prints):,} line(s){last}:")
            lines += [f"  {plain(text.rstrip())}" for text in prints[-_SHOWN_PRINTS:]]
        return (TimeLimitError if error.cause == "time limit" else DeviceLostError)("\n".join(lines), report)


def _with_gaps(report: Report, notes: list[Note]) -> Report:
    """A note may fail the run, though its pass has left no probes to put that in the manifest."""
    known = "\n".join(map(str, report.gaps))
    missing = [Gap(str(note)) for note in notes if note.is_incomplete and note.message not in known]
    return attrs.evolve(report, gaps=[*report.gaps, *missing])
