"""Putting a run's buffers and images on the device, and fetching what the shaders left in them."""

from spvmod.runtime.inputs.resources import BoundImage, Buffer, Descriptor, Triangles
from spvmod.runtime.process.protocol import BufferInfo, Element, Handle, Transfer
from spvmod.runtime.process.transfers import Job
from spvmod.runtime.resident import DeviceBuffer


class Placement:
    """With `may_repeat`, it makes room to save the resident resources that a run may change."""

    def __init__(self, job: Job, *, may_repeat: bool) -> None:
        self._job, self._may_repeat = job, may_repeat
        self._handles: dict[Buffer | BoundImage, Handle] = {}
        self._fetched: dict[Buffer | BoundImage, list[Transfer]] = {}
        self._saved: dict[Handle, list[Transfer]] = {}

    @property
    def saved(self) -> tuple[Transfer, ...]:
        """Download these before the first run, and upload them to undo a run."""
        return tuple(transfer for transfers in self._saved.values() for transfer in transfers)

    def place(self, content: Buffer | BoundImage, *, is_written: bool = True) -> Handle:
        if content not in self._handles:
            is_written = is_written and (isinstance(content, Buffer) or content.is_written)
            place = self._place_resident if content.resident else self._place_temporary
            self._handles[content] = place(content, is_written)
        return self._handles[content]

    def _place_resident(self, content: Buffer | BoundImage, is_written: bool) -> Handle:
        resident = content.resident
        assert resident
        handle = resident._handle_in(self._job.session)
        if is_written and self._may_repeat and handle not in self._saved:
            sizes = [resident._whole.nbytes] if isinstance(resident, DeviceBuffer) else content.level_sizes
            self._saved[handle] = [self._job.reserve(handle, size, level) for level, size in enumerate(sizes)]
        return handle

    def _place_temporary(self, content: Buffer | BoundImage, is_written: bool) -> Handle:
        job = self._job
        if isinstance(content, BoundImage) and not content.is_texel_buffer:
            handle = job.create("image", content.texture.info)
        else:
            handle = job.create(
                "buffer", BufferInfo(content.size, isinstance(content, Buffer) and content.is_addressed)
            )
        transfers = [job.upload(handle, data, level) for level, data in enumerate(content.levels)]
        if not transfers:
            job.cleared.append(handle)
            transfers = [job.reserve(handle, content.size)]
        if is_written:
            self._fetched[content] = list(map(job.download, transfers))
        return handle

    def element(self, descriptor: Descriptor, *, is_written: bool = True) -> Element:
        content = descriptor.content
        if isinstance(content, Triangles):
            return Element(resource=self._job.create("triangles", content.vertices))
        return Element(
            resource=None if content is None else self.place(content, is_written=is_written),
            offset=content.offset if content else 0,
            size=content.size if content else 0,
            format=descriptor.format,
            view=descriptor.view,
            sampler=descriptor.sampler,
        )

    def addresses(self, buffers: list[Buffer]) -> dict[Buffer, int]:
        """Of those that pointers lead to."""
        addressed = [buffer for buffer in buffers if buffer.is_addressed]
        found = {buffer: buffer.resident.address for buffer in addressed if buffer.resident}
        if temporary := [buffer for buffer in addressed if not buffer.resident]:
            handles = list(map(self.place, temporary))
            addresses = self._job.session.call("allocating the buffers", self._job.timeout, "addresses", handles)
            found |= zip(temporary, addresses, strict=True)
        return found

    def fetch(self) -> None:
        """After the run."""
        for content, transfers in self._fetched.items():
            if isinstance(content, BoundImage):
                content.after = [bytes(self._job.received(transfer)) for transfer in transfers]
            else:
                memoryview(content.data)[:] = self._job.received(transfers[0])
