"""Buffers and images that stay on the device between calls. Each is freed when nothing refers to it any more."""

import copy
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy

from spvmod.errors import DeviceError, UsageError
from spvmod.reflection import ImageTraits
from spvmod.runtime.inputs import images
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.formats import Dtype
from spvmod.runtime.inputs.images import Image, Sampler, Texture
from spvmod.runtime.inputs.member_values import check_plain
from spvmod.runtime.process.discovery import START_SECONDS
from spvmod.runtime.process.protocol import BufferInfo, Handle
from spvmod.runtime.process.session import Session
from spvmod.runtime.process.transfers import Job


class Resident:
    """What the two kinds share. The runtime reads these attributes; they are no part of the public surface."""

    _noun: str
    _session: Session
    _handle: Handle = 0

    def _check_present(self) -> None:
        if self._session.is_closed:
            raise UsageError(f"this {self._noun} is gone, because its device has been closed")
        if not self._session.is_alive:
            raise DeviceError(
                f"this {self._noun} was lost when the device's process crashed or was stopped; make it again"
            )

    @contextmanager
    def _job(self) -> Iterator[Job]:
        with self._session.lock, Job(self._session, START_SECONDS) as job:
            self._check_present()
            yield job

    def _create(self, kind: str, info: Any) -> None:
        self._handle = self._session.create(kind, info)
        weakref.finalize(self, self._session.release, self._handle).atexit = False

    def _handle_in(self, session: Session) -> Handle:
        self._check_present()
        if session is not self._session:
            raise UsageError(f"this {self._noun} belongs to another Device")
        return self._handle


def _plain_array(contents: Any) -> Array:
    if isinstance(contents, bytes | bytearray | memoryview):
        return numpy.frombuffer(bytes(contents), numpy.uint8)
    if not isinstance(contents, numpy.ndarray | numpy.generic):
        raise UsageError(f"a buffer on the device is made from a NumPy array or bytes, not {type(contents).__name__}")
    check_plain("a buffer", array := numpy.asarray(contents))
    return array


class DeviceBuffer(Resident):
    """The bytes of an array, kept on the device. `Device.buffer` makes one, to give in place of an array."""

    _noun = "buffer"
    dtype: Dtype
    shape: tuple[int, ...]
    nbytes: int
    _base: "DeviceBuffer | None" = None  # for a slice
    _offset = 0
    _address: int | None = None

    def __init__(self, session: Session, contents: Any) -> None:
        array = _plain_array(contents)
        if not array.nbytes:
            raise UsageError("Vulkan has no empty buffers")
        self._session, self.dtype, self.shape, self.nbytes = session, array.dtype, array.shape, array.nbytes
        self._create("buffer", BufferInfo(self.nbytes, is_addressed="bufferDeviceAddress" in session.met))
        self.write(array)

    def __getitem__(self, rows: slice) -> "DeviceBuffer":
        """A slice of the first axis, which shares the bytes. Give it to bind a range, or ranges that overlap."""
        chosen = range(self.shape[0])[rows] if isinstance(rows, slice) and self.shape else range(0)
        if not chosen or chosen.step != 1:
            raise UsageError(f"{self!r} takes a slice of one or more rows without a step, as in [4:8], not {rows!r}")
        part, stride = copy.copy(self), self.nbytes // self.shape[0]
        part.shape, part.nbytes = (len(chosen), *self.shape[1:]), len(chosen) * stride
        part._base, part._offset = self._whole, self._offset + chosen.start * stride
        return part

    __iter__ = None  # or Python would iterate through __getitem__

    @property
    def _whole(self) -> "DeviceBuffer":
        return self._base or self

    def write(self, contents: Any) -> None:
        """Replace the contents with as many bytes, or with an array of the same dtype and size."""
        array = _plain_array(contents)
        if array.nbytes != self.nbytes or array.dtype not in (self.dtype, numpy.uint8):
            raise UsageError(f"{self!r} cannot take {array.dtype.name}{list(array.shape)}")
        little = numpy.ascontiguousarray(array, array.dtype.newbyteorder("<"))
        with self._job() as job:
            job.upload(self._handle, little.reshape(-1).view(numpy.uint8), buffer_offset=self._offset)
            job.transfer("writing a buffer")

    def read(self) -> Array:
        """A copy of the contents, with the dtype and shape that it was made with."""
        stored = numpy.frombuffer(self._read_bytes(), self.dtype.newbyteorder("<"))
        return stored.astype(self.dtype, copy=False).reshape(self.shape)

    def _read_bytes(self) -> bytearray:
        with self._job() as job:
            transfer = job.download(job.reserve(self._handle, self.nbytes, buffer_offset=self._offset))
            job.transfer("reading a buffer")
            return bytearray(job.received(transfer))

    @property
    def address(self) -> int:
        """Its device address, to store in a pointer. From then on, CheckBounds allows pointers into it."""
        with self._job() as job:
            session = self._session
            if "bufferDeviceAddress" not in session.met:
                raise DeviceError(f"{session.device.name} lacks bufferDeviceAddress")
            whole = session.addressed[self._handle] = self._whole
            if whole._address is None:
                (whole._address,) = session.call("asking for an address", job.timeout, "addresses", [self._handle])
            return whole._address + self._offset

    def __repr__(self) -> str:
        return f"<DeviceBuffer {self.dtype.name}{list(self.shape)}>"


class DeviceImage(Resident):
    """An image that is kept on the device. `Device.image` makes one, and it can be given wherever an image can.

    An array does not say what kind of image it is, so the first shader that is given it decides its kind and format.
    """

    _noun = "image"
    sampler: Sampler | None
    """For a combined image sampler. It can be changed between calls."""

    def __init__(self, session: Session, contents: Any) -> None:
        self._session, self._is_bare = session, not isinstance(contents, Image)
        self._waiting: Image | None = None  # the contents, until their first use
        self._texture: Texture | None = None
        self._format = None if self._is_bare else contents.format
        self.sampler = None if self._is_bare else contents.sampler
        self.write(contents)

    def _layout_for(self, title: str, traits: ImageTraits) -> Texture:
        """How it lies on the device, to which it is moved if this is its first use."""
        if self._texture is None:
            assert self._waiting is not None
            texture = images.lay_out(title, self._waiting, traits)
            with self._job():
                self._create("image", texture.info)
                self._upload(texture)
            self._texture, self._traits, self._waiting = texture, traits, None
        images.check_fit(title, self._texture, traits)
        return self._texture

    def _upload(self, texture: Texture) -> None:
        with self._job() as job:
            for level, texels in enumerate(texture.texels):
                job.upload(self._handle, texels, level)
            job.transfer("writing an image")
        texture.texels = []

    def write(self, contents: Any) -> None:
        """Replace the contents with an array or Image of the same shapes."""
        levels = contents.levels if isinstance(contents, Image) else [contents]
        if not all(isinstance(level, numpy.ndarray) for level in levels):
            raise UsageError("an image on the device is made from NumPy arrays")
        if self._texture is None:
            self._waiting = Image(*(level.copy() for level in levels), format=self._format)
            return
        shapes = [form.shape for form in self._texture.forms]
        if [level.shape for level in levels] != shapes:
            raise UsageError(f"this image takes the shapes {shapes}, not {[level.shape for level in levels]}")
        self._upload(images.lay_out("this image", Image(*levels, format=self._texture.format.name), self._traits))

    def _read_levels(self, texture: Texture) -> list[bytes]:
        with self._job() as job:
            sizes = map(texture.info.level_size, range(texture.info.levels))
            transfers = [job.download(job.reserve(self._handle, size, level)) for level, size in enumerate(sizes)]
            job.transfer("reading an image")
            return [bytes(job.received(item)) for item in transfers]

    def read(self) -> Any:
        """A copy of the contents: an array if it was made from one, and otherwise an Image."""
        if (texture := self._texture) is None:
            self._check_present()
            assert self._waiting is not None
            levels = [level.copy() for level in self._waiting.levels]
        else:
            levels = [texture.array_from(level, data) for level, data in enumerate(self._read_levels(texture))]
        return levels[0] if self._is_bare else Image(*levels, format=self._format, sampler=self.sampler)

    def __repr__(self) -> str:
        texture = self._texture
        return f"<DeviceImage {f'{texture.format.name}{list(texture.forms[0].shape)}' if texture else 'not used yet'}>"
