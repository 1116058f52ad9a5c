"""One dispatch or draw on a session: placing the resources, running the pipeline, and collecting the result."""

import statistics
from contextlib import suppress
from typing import Any, NoReturn

import attrs

from spvmod.errors import DeviceError, FileError
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.report import Report
from spvmod.pipeline import Note
from spvmod.reflection.model.vocabulary import STAGE_FLAGS
from spvmod.runtime.execute import limits, pipelines
from spvmod.runtime.execute.programs import Program
from spvmod.runtime.execute.record_buffer import RecordBuffer
from spvmod.runtime.execute.resources import BoundImage, Buffer, Descriptor, Triangles
from spvmod.runtime.execute.transfers import Job
from spvmod.runtime.execute.unwritten import unwritten_elements
from spvmod.runtime.graphics.drawing import Drawing
from spvmod.runtime.inputs.matching import BUFFER_TYPES, Inputs
from spvmod.runtime.process.child import CrashError, ExpiredError
from spvmod.runtime.process.protocol import BufferInfo, Descriptors, Draw, Element, Handle, LayoutEntry, Transfer, Work
from spvmod.runtime.result import Result, TimeLimitError
from spvmod.text import plain

_SHOWN_PRINTS = 10
_COMPILING, _RUNNING = "compiling the shader", "running the shader"
_REHEARSING = "compiling the shaders or running them for the first time"


class Run:
    """`groups` is for a compute or mesh shader, and `drawing` for a draw."""

    def __init__(
        self, job: Job, program: Program, inputs: Inputs, groups: tuple[int, ...] | None, drawing: Drawing | None
    ) -> None:
        self._job, self._session = job, job.session
        self._program, self._inputs, self._groups, self._drawing = program, inputs, groups, drawing
        self._handles: dict[Buffer | BoundImage, Handle] = {}
        self._fetched: dict[Buffer | BoundImage, list[Transfer]] = {}
        self._restored: dict[Handle, list[Transfer]] = {}
        """Room for each resident resource that the shaders may change, in case its contents have to be put back."""
        self._is_repeated = False
        self._records: RecordBuffer | None = None

    def perform(self, repeat: int) -> Result:
        try:
            pipeline, is_new = self._pipeline()
            self._is_repeated = repeat > 1 or (is_new and self._drawing is not None)
            work = self._with_restoring(self._work(pipeline))
            if is_new:
                self._rehearse(work)
            # Each run starts from the same contents, and only the last is read back.
            samples = [self._job.run(_RUNNING, attrs.evolve(work, downloads=())) for _ in range(repeat - 1)]
            self._job.release()  # in the same request as the last run, so that an idle device holds nothing of it
            return self._result([*samples, self._job.run(_RUNNING, work)])
        except ExpiredError as error:
            self._explain_expiry(error)
        except CrashError as error:
            if self._program.manifest or error.activity not in (_RUNNING, _REHEARSING):
                raise DeviceError(str(error)) from None
            hint = "An access out of bounds can do that, and the pass check-bounds finds those."
            raise DeviceError(f"{error}\n{hint}") from None

    def _pipeline(self) -> tuple[Handle, bool]:
        """The compiled pipeline, and whether it is new."""
        session, program, inputs = self._session, self._program, self._inputs
        layout = [
            LayoutEntry(slot, item.type, len(item.descriptors), item.stages) for slot, item in inputs.bindings.items()
        ]
        stages = sum(STAGE_FLAGS[item.stage.stage] for item in program.stages)
        layout += [LayoutEntry(slot, "storage_buffer", 1, stages) for slot in program.reserved]
        info = pipelines.describe(
            session, program, layout, len(inputs.push), self._drawing.info if self._drawing else None
        )
        has_addresses = any(buffer.is_addressed for buffer in inputs.packer.buffers)
        is_new = info not in session.pipelines
        if is_new or (has_addresses and "bufferDeviceAddress" not in session.met):
            session.require(pipelines.requirements(session, program, info, has_addresses=has_addresses))
        self._check_limits()
        if is_new:
            pipelines.compile_pipeline(session, program, info, self._job.timeout)
        return session.pipelines[info], is_new

    def _check_limits(self) -> None:
        """Those that depend on this run's inputs."""
        device = self._session.device
        if self._groups is not None:
            limits.check_groups(device, self._program.stages[0].stage.stage, self._groups)
        if self._drawing is not None:
            for name, length in zip(("Width", "Height"), self._drawing.size, strict=True):
                limits.check_limit(device, f"maxFramebuffer{name}", length, f"the {name.lower()} of the picture")
            if marks := self._drawing.marks:
                limits.check_limit(device, "maxStorageBufferRange", marks.size, f"the size of {marks.title}")
        limits.check_limit(
            device, "maxMemoryAllocationCount", len(self._inputs.packer.buffers) + 2, "the number of buffers"
        )
        for binding in self._inputs.bindings.values():
            for content in (item.content for item in binding.descriptors):
                if isinstance(content, Buffer):
                    kind = "Uniform" if binding.type == "uniform_buffer" else "Storage"
                    limits.check_limit(device, f"max{kind}BufferRange", content.size, f"the size of {content.title}")
                elif isinstance(content, BoundImage) and content.is_texel_buffer:
                    title, length = content.texture.info.title, content.texture.info.extent[0]
                    limits.check_limit(device, "maxTexelBufferElements", length, f"the length of {title}")

    def _place_buffer(self, buffer: Buffer, *, is_written: bool = True) -> Handle:
        job = self._job
        if buffer.resident:
            handle = buffer.resident._handle_in(self._session)
            self._keep_for_restoring(handle, [buffer.size] if is_written else [])
        else:
            handle = job.create("buffer", BufferInfo(buffer.size, buffer.is_addressed))
            transfer = job.upload(handle, buffer.data)
            self._fetched[buffer] = [job.download(transfer)] if is_written else []
        self._handles[buffer] = handle
        return handle

    def _place_image(self, image: BoundImage) -> Handle:
        if image in self._handles:
            return self._handles[image]
        job, texture = self._job, image.texture
        sizes = [texture.info.level_size(level) for level in range(texture.info.levels)]
        if resident := image.resident:
            handle = resident._handle_in(self._session)
            sizes = [getattr(resident, "nbytes", size) for size in sizes]
            self._keep_for_restoring(handle, sizes if image.is_written else [])
        else:
            handle = (
                job.create("buffer", BufferInfo(sizes[0]))
                if image.is_texel_buffer
                else job.create("image", texture.info)
            )
            transfers = [job.upload(handle, texels, level) for level, texels in enumerate(texture.texels)]
            if not transfers:
                job.cleared.append(handle)
                transfers = [job.reserve(handle, sizes[0])]
            self._fetched[image] = [job.download(item) for item in transfers if image.is_written]
        self._handles[image] = handle
        return handle

    def _keep_for_restoring(self, handle: Handle, sizes: list[int]) -> None:
        if self._is_repeated and sizes and handle not in self._restored:
            self._restored[handle] = [self._job.reserve(handle, size, level) for level, size in enumerate(sizes)]

    def _element(self, descriptor: Descriptor) -> Element:
        handle, content = None, descriptor.content
        if isinstance(content, Triangles):
            handle = self._job.create("triangles", content.vertices)
        elif content is not None:
            handle = self._place_image(content) if isinstance(content, BoundImage) else self._handles[content]
        return Element(resource=handle, format=descriptor.format, view=descriptor.view, sampler=descriptor.sampler)

    def _link(self) -> list[tuple[int, int]]:
        """Write the addresses into the pointers. Returns the address and size of all that a pointer may lead to."""
        addressed = [buffer for buffer in self._inputs.packer.buffers if buffer.is_addressed]
        addresses = {buffer: buffer.resident.address for buffer in addressed if buffer.resident}
        if temporary := [buffer for buffer in addressed if not buffer.resident]:
            handles = [self._handles[buffer] for buffer in temporary]
            found = self._session.call("allocating the buffers", self._job.timeout, "addresses", handles)
            addresses |= zip(temporary, found, strict=True)
        self._inputs.packer.link(addresses)
        return [*((addresses[buffer], buffer.size) for buffer in temporary), *self._session.address_ranges()]

    def _work(self, pipeline: Handle) -> Work:
        inputs, manifest, job = self._inputs, self._program.manifest, self._job
        for buffer in inputs.packer.buffers:
            self._place_buffer(buffer)
        descriptors = [
            Descriptors(slot, item.type, tuple(map(self._element, item.descriptors)))
            for slot, item in inputs.bindings.items()
        ]
        draw = self._draw(self._drawing) if self._drawing else None
        ranges = self._link()
        if manifest is not None and self._program.records_slot is not None:
            counts = {slot: len(item.descriptors) for slot, item in inputs.bindings.items()}
            bound = {
                slot: [one.content for one in item.descriptors if isinstance(one.content, Buffer)]
                for slot, item in inputs.bindings.items()
                if item.type in BUFFER_TYPES
            }
            self._records = RecordBuffer(job, manifest, ranges, counts, bound)
            descriptors.append(
                Descriptors(self._program.records_slot, "storage_buffer", (Element(resource=self._records.handle),))
            )
        if self._drawing and self._drawing.marks and (slot := self._program.marks_slot):
            descriptors.append(
                Descriptors(slot, "storage_buffer", (Element(resource=self._place_buffer(self._drawing.marks)),))
            )
        return Work(
            cleared=tuple(job.cleared),
            uploads=tuple(job.uploads),
            downloads=tuple(job.downloads),
            pipeline=pipeline,
            descriptors=tuple(descriptors),
            push=inputs.push,
            groups=self._groups,
            draw=draw,
            watched=self._records.watched if self._records else None,
        )

    def _draw(self, drawing: Drawing) -> Draw:
        return Draw(
            drawing.size,
            tuple(map(self._place_image, drawing.attachments)),
            tuple(self._place_buffer(buffer, is_written=False) for buffer in drawing.vertices.buffers),
            self._place_buffer(drawing.vertices.indices, is_written=False) if drawing.vertices.indices else None,
            drawing.vertices.length,
            drawing.instances,
        )

    def _with_restoring(self, work: Work) -> Work:
        """Save the resident resources that a run may change, and have the work put them back first."""
        if restored := tuple(transfer for transfers in self._restored.values() for transfer in transfers):
            self._job.run("saving the buffers", Work(downloads=restored))
        return attrs.evolve(work, uploads=work.uploads + restored)

    def _rehearse(self, work: Work) -> None:
        """lavapipe compiles a pipeline when it first runs, so a new one gets an empty run that is not timed."""
        if work.draw is None:
            self._job.run(
                _COMPILING, attrs.evolve(work, cleared=(), uploads=(), downloads=(), groups=(0, 0, 0), watched=None)
            )
        else:  # a draw of no vertices compiles nothing, so the stages before the fragment shader do run
            self._job.run(
                _REHEARSING, attrs.evolve(work, downloads=(), draw=attrs.evolve(work.draw, covers_pixels=False))
            )

    def _result(self, samples: list[float]) -> Result:
        inputs, manifest, drawing = self._inputs, self._program.manifest, self._drawing
        for content, transfers in self._fetched.items():
            if isinstance(content, BoundImage):
                content.after = [self._job.received(item) for item in transfers]
            elif transfers:
                memoryview(content.data)[:] = self._job.received(transfers[0])
        pictures: dict[str, Any] = drawing.results() if drawing else {}
        buffers, images = inputs.buffer_results(), inputs.image_results()
        records = self._records.read() if self._records else None
        data = records.expanded() if records else b""
        unwritten, unseen = self._unwritten(data)
        report = Report.decode(manifest, data) if manifest else Report()
        return Result(
            unwritten=unwritten,
            buffers=buffers,
            images=images,
            report=_with_gaps(report, [*self._program.notes, *unseen]),
            seconds=statistics.median(samples),
            samples=tuple(samples),
            device=self._session.device.name,
            notes=[*self._program.notes, *unseen, *map(Note, inputs.packer.notes)],
            messages=self._session.child.take_messages(),
            records=records or b"",
            **pictures,
        )

    def _unwritten(self, records: Any) -> tuple[dict[Any, Any], list[Note]]:
        """The unwritten elements of each undefined buffer, and a note for each that no check has followed."""
        flags = self._records.unwritten_bytes(records) if self._records and self._inputs.undefined else {}
        found, notes = {}, []
        for key, given in self._inputs.undefined.items():
            buffers = [item.content for item in (given if isinstance(given, list) else [given])]
            masks = [
                unwritten_elements(item, flags[item]) for item in buffers if isinstance(item, Buffer) and item in flags
            ]
            if len(masks) == len(buffers):
                found[key] = masks if isinstance(given, list) else masks[0]
            else:
                text = f"{key!r} is marked as undefined, and no check follows it; check-uninitialized does that"
                notes.append(Note(text, is_incomplete=True))
        return found, notes

    def _explain_expiry(self, error: ExpiredError) -> NoReturn:
        report, manifest = Report(), self._program.manifest
        if error.are_records_saved and manifest and self._records:
            with suppress(FileError):  # the shader was still writing to it
                report = Report.decode(manifest, self._records.saved())
        if error.activity == _COMPILING:
            advice = "Allow more time with --timeout (timeout in Python), or apply fewer passes."
        else:
            advice = (
                "If a loop never ends, the pass limit-loops finds it. If the shader is only slow, give it less work, "
                "or allow more time with --timeout (timeout in Python)."
            )
        lines = [str(error), advice]
        if prints := report.prints:
            last = f"; these are the last {_SHOWN_PRINTS}" if len(prints) > _SHOWN_PRINTS else ""
            lines.append(f"The shader had printed {len(prints):,} line(s){last}:")
            lines += [f"  {plain(text.rstrip())}" for text in prints[-_SHOWN_PRINTS:]]
        raise TimeLimitError("\n".join(lines), report) from None


def _with_gaps(report: Report, notes: list[Note]) -> Report:
    """A pass may return a note that fails the run, though it has left no probes to put that in the manifest."""
    known = "\n".join(map(str, report.gaps))
    missing = [Gap(str(note)) for note in notes if note.is_incomplete and note.message not in known]
    return attrs.evolve(report, gaps=[*report.gaps, *missing])
