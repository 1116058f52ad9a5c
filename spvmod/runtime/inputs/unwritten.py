"""Which elements of a buffer or image with undefined contents a run has left unwritten."""

import numpy

from spvmod.runtime.inputs import structured_arrays
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.resources import BoundImage, Buffer


def unwritten_elements(buffer: Buffer | BoundImage, unwritten_bytes: Array) -> Array:
    """A bool for each element of the array that the caller gets back, true if any of its numbers has such a byte.

    A buffer that does not come back as one array, such as one given by member, gets a bool for each byte.
    """
    if isinstance(buffer, BoundImage):  # the flags are of the texels of its first level
        return unwritten_bytes.reshape(buffer.texture.forms[0].shape[: buffer.texture.axes])
    flags = unwritten_bytes.astype(numpy.uint8)
    if buffer.resident:
        elements = numpy.ndarray(buffer.resident.shape, buffer.resident.dtype, flags)
    elif (view := buffer.view) is not None and view.size and numpy.may_share_memory(view, data := _bytes_of(buffer)):
        elements = numpy.ndarray(view.shape, view.dtype, flags, view.ctypes.data - data.ctypes.data, view.strides)
    else:
        return unwritten_bytes
    found = numpy.zeros(elements.shape, bool)
    for _, numbers in structured_arrays.leaves(elements):  # and so not the padding between them, which nothing writes
        found |= numbers[..., None].view(numpy.uint8).reshape(*elements.shape, -1).any(axis=-1)
    return found


def _bytes_of(buffer: Buffer) -> Array:
    return numpy.frombuffer(buffer.data, numpy.uint8)
