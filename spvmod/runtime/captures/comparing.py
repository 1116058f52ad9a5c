"""Comparing what two runs of a captured dispatch left, by the shader's types and within a tolerance."""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.runtime.captures.contents import Contents, TypedRange, Views
from spvmod.runtime.inputs import formats, structured_arrays
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.text import plain

# By the size of the float: a few units in its last place for halves, and some dozens for the wider ones.
_RELATIVE = {2: 2e-3, 4: 1e-5, 8: 1e-14}
_PADDING = bytes(256)  # a buffer may end before the padding of its last struct does


@attrs.frozen
class Tolerance:
    """Floats are equal as in numpy.isclose, and so are two NaNs. Integers have to be the same."""

    rtol: float | None
    atol: float

    def __attrs_post_init__(self) -> None:
        if not all(isinstance(item, int | float) and item >= 0 for item in (self.rtol or 0, self.atol)):
            raise UsageError(f"rtol and atol take numbers from 0, not {self.rtol!r} and {self.atol!r}")

    def exceeded(self, actual: Array, expected: Array) -> Array:
        if actual.dtype.kind != "f":
            return numpy.asarray(actual != expected)
        rtol = _RELATIVE[actual.itemsize] if self.rtol is None else self.rtol
        with numpy.errstate(all="ignore"):
            close = numpy.isclose(actual.astype("f8"), expected.astype("f8"), rtol, self.atol, equal_nan=True)
        return numpy.asarray(~close)


@attrs.frozen(kw_only=True)
class Difference:
    """A buffer's member, or an image, in which a replay differs from its capture."""

    name: str
    count: int
    """How many of its numbers differ."""
    size: int
    """How many it has."""
    index: tuple[int, ...]
    """Of the first that differs."""
    actual: Any
    expected: Any
    largest: float
    """The largest absolute difference where neither is a NaN."""

    def __str__(self) -> str:
        first = plain(self.name) + "".join(f"[{at}]" for at in self.index)
        rest = f"; {self.count:,} of {self.size:,} numbers differ, by up to {self.largest:.3g}" * (self.count > 1)
        return f"{first} is {self.actual!s}, and the capture has {self.expected!s}{rest}"


def differences(views: Views, actual: Contents, expected: Contents, tolerance: Tolerance) -> Iterator[Difference]:
    for at, (ours, theirs) in enumerate(zip(actual.spans, expected.spans, strict=True)):
        if ours != theirs:
            ranges = sorted((x for x in views.ranges if x.span == at), key=lambda x: (not x.is_written, not x.layout))
            ranges.append(TypedRange(name=f"the bytes of span {at}", span=at, place=range(len(ours)), layout=None))
            yield from _in_span(ranges, ours + _PADDING, theirs + _PADDING, tolerance)
    for texture, *images in zip(views.textures, actual.images, expected.images, strict=True):
        for level, pair in enumerate(zip(*images, strict=True)):
            arrays = [texture.array_from(level, data) for data in pair]
            if texture.format.seen_as == "float" and not texture.format.is_packed:
                arrays = list(map(formats.as_fractions, arrays))
            name = texture.info.title + f".level{level}" * bool(level)
            yield from _in_array(name, arrays[0], arrays[1], tolerance)


def _in_span(
    ranges: list[TypedRange], ours: bytearray, theirs: bytearray, tolerance: Tolerance
) -> Iterator[Difference]:
    """The first range that covers a byte judges it, and then makes it equal so that no later one does."""
    for item in ranges:
        for (key, actual), expected in zip(item.members(ours).items(), item.members(theirs).values(), strict=True):
            pairs = zip(structured_arrays.leaves(actual), structured_arrays.leaves(expected), strict=True)
            for (path, numbers), (_, wanted) in reversed(list(pairs)):
                yield from _in_array(".".join(filter(None, [item.name, key, *path])), numbers, wanted, tolerance)
                numbers[...] = wanted


def _in_array(name: str, actual: Array, expected: Array, tolerance: Tolerance) -> Iterator[Difference]:
    if (wrong := tolerance.exceeded(actual, expected)).any():
        index = tuple(map(int, numpy.unravel_index(wrong.argmax(), wrong.shape)))
        with numpy.errstate(all="ignore"):
            largest = float(numpy.fmax.reduce(numpy.abs(actual[wrong].astype("f8") - expected[wrong])))
        yield Difference(
            name=name,
            count=int(wrong.sum()),
            size=wrong.size,
            index=index,
            actual=actual[index],
            expected=expected[index],
            largest=largest,
        )
