"""Capturing one of the runtime's own dispatches."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from spvmod.errors import UsageError
from spvmod.files import StrPath
from spvmod.gpu import capture_files
from spvmod.gpu.capture import Capture, CapturedImage, Contents, DescriptorCount, MemorySpan, TexelDescriptor
from spvmod.gpu.images import ImageShape
from spvmod.runtime.execute.running import Run
from spvmod.runtime.inputs.resources import BoundImage, Buffer, Triangles
from spvmod.runtime.resident import DeviceBuffer, DeviceImage


@contextmanager
def recorded(run: Run, folder: StrPath | None) -> Iterator[None]:
    """Save the run that the block performs in the folder, if there is one. That of a crash is worth the most."""
    if folder is None:
        yield
        return
    recording, is_finished = _Recording(run), False
    try:
        yield
        is_finished = True
    finally:
        capture_files.save(recording.capture(is_finished=is_finished), folder)


class _Recording:
    """Make one before a run is performed. It notes what the buffers and images hold then."""

    def __init__(self, run: Run) -> None:
        self._run, (source,) = run, run.program.request.sources
        self._shader = source.shader
        if self._shader.identity()[1] is not None:
            raise UsageError(
                "a capture holds the original shader, so give that with the passes, not an instrumented one"
            )
        bound = [item.content for entry in run.inputs.bindings.values() for item in entry.descriptors]
        if any(isinstance(content, Triangles) for content in bound):
            raise UsageError("a dispatch with an acceleration structure cannot be captured yet")
        contents = [item for item in (*bound, *run.inputs.buffers) if isinstance(item, Buffer | BoundImage)]
        in_use = {item.memory for item in run.command.resources}
        self._contents = {handle: item for item in contents if (handle := run.placement.place(item)) in in_use}
        self._before = {handle: _levels(item) for handle, item in self._contents.items()}
        self._images = [
            x for x, item in self._contents.items() if isinstance(item, BoundImage) and not item.is_texel_buffer
        ]

    def capture(self, *, is_finished: bool) -> Capture:
        run, (x, y, z) = self._run, self._run.command.sizes
        after = {handle: _levels(item) for handle, item in self._contents.items()} if is_finished else self._before
        return Capture(
            command=run.command,
            code=self._shader.module.to_bytes(),
            device=run.session.device.name,
            groups=(x, y, z),
            subgroup_size=run.session.subgroup_size,
            is_finished=is_finished,
            spans=tuple(
                self._span(handle, after[handle][0]) for handle in self._contents if handle not in self._images
            ),
            images=tuple(self._image(handle, after[handle]) for handle in self._images),
            texel_descriptors=tuple(self._texel_descriptors()),
            descriptor_counts=tuple(
                DescriptorCount(set=set, binding=binding, count=len(entry.descriptors))
                for (set, binding), entry in run.inputs.bindings.items()
            ),
        )

    def _span(self, handle: int, after: Contents) -> MemorySpan:
        (before,), written = self._before[handle], None
        alike = [item for item in self._run.inputs.buffers if self._run.placement.place(item) == handle]
        if undefined := [item for item in alike if item.is_undefined]:
            written = memoryview(bytearray(b"\xff") * len(before))
            for item in undefined:
                written[item.offset : item.offset + item.size] = bytes(item.size)
        mask = None if written is None else Contents(written)
        return MemorySpan(memory=handle, offset=0, before=before, after=after, written=mask)

    def _image(self, handle: int, after: tuple[Contents, ...]) -> CapturedImage:
        image = self._contents[handle]
        assert isinstance(image, BoundImage)
        shape = ImageShape(
            **{field.name: getattr(image.texture.info, field.name) for field in attrs.fields(ImageShape)}
        )
        written = (Contents(memoryview(bytes(4 * shape.texel_count(0)))),) if image.is_undefined else ()
        return CapturedImage(shape=shape, before=self._before[handle], after=after, written=written)

    def _texel_descriptors(self) -> Iterator[TexelDescriptor]:
        for (set, binding), entry in self._run.inputs.bindings.items():
            for index, item in enumerate(entry.descriptors):
                if item.view or item.sampler or item.format:
                    is_image = item.view and isinstance(item.content, BoundImage)
                    image = self._images.index(self._run.placement.place(item.content)) if is_image else None  # type: ignore[arg-type]
                    yield TexelDescriptor(
                        set=set,
                        binding=binding,
                        index=index,
                        image=image,
                        view=item.view,
                        sampler=item.sampler,
                        format=item.format,
                    )


def _levels(content: Buffer | BoundImage) -> tuple[Contents, ...]:
    """What it holds now, as a copy."""
    if isinstance(content.resident, DeviceBuffer):
        levels: list[Any] = [content.resident._whole._read_bytes()]
    elif isinstance(content, BoundImage) and isinstance(content.resident, DeviceImage):
        levels = content.resident._read_levels(content.texture)
    else:
        levels = (isinstance(content, BoundImage) and content.after) or content.levels
    return tuple(Contents(memoryview(memoryview(level).tobytes())) for level in levels)
