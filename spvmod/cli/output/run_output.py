"""The buffers and images after `spvmod run`: as lines of text, as JSON, and as .npy and .png files."""

import argparse
import io
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy

from spvmod import runtime
from spvmod.cli.output.console import complain, say
from spvmod.cli.output.diagnostics import show_report, verdict_of
from spvmod.files import make_folder, write_files
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.output import pictures
from spvmod.runtime.output.summaries import arrays_in, named_attachments, summary_lines
from spvmod.runtime.result import listed_arrays
from spvmod.text import json_number, plain


def show(
    result: runtime.Result,
    arguments: argparse.Namespace,
    title: str,
    given_images: dict[Any, Any],
    more_lines: Sequence[str] = (),
    more_fields: dict[str, Any] | None = None,
) -> int:
    """Print the result, write the files that were asked for, and return the exit status."""
    buffers, images = listed_arrays(result)
    result = attrs.evolve(result, buffers=buffers, images=images)
    verdict = verdict_of(result.report, arguments)
    try:
        if arguments.json:
            print(json.dumps(result.report.to_dict() | _result_json(result) | (more_fields or {}), allow_nan=False))
        else:
            listed = "\n".join(map(str, result.report.gaps))  # the report prints those
            notes = [f"{title}: note: {note}" for note in result.notes if note.message not in listed]
            for text in filter(None, [result.messages.strip(), *notes]):
                complain(text)
        show_report(result.report, arguments)
    finally:  # a file that cannot be written must not cost the others
        for line in () if arguments.json else [*_lines(result, arguments), *more_lines]:
            say(line)
        if result.report.gaps and not arguments.json:
            say(str(verdict))
        if arguments.output:
            _save(result, arguments.output, given_images)
    return verdict.status or int("Validation Error" in result.messages)


def _attachments(result: runtime.Result) -> dict[str, Array]:
    return named_attachments(result.attachments, result.depth)


def _duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3f} ms"


def _lines(result: runtime.Result, arguments: argparse.Namespace) -> Iterator[str]:
    columns = None if arguments.full else shutil.get_terminal_size((120, 0)).columns
    yield from summary_lines((result.buffers, result.images, _attachments(result)), columns)
    for path, flags in arrays_in(result.unwritten, split_records=False):
        if count := int(flags.sum()):
            yield f"{plain(path)}: {count:,} of {flags.size:,} elements stayed unwritten, from index {flags.argmax()}"
    if result.faulty_pixels is not None and (count := int(result.faulty_pixels.sum())):
        where = "faults.png marks them" if arguments.output else "with -o, faults.png marks them"
        yield f"a check failed in {count:,} of {result.faulty_pixels.size:,} pixels; {where}"
    samples = result.samples
    spread = f", the median of {len(samples)} from {_duration(min(samples))} to {_duration(max(samples))},"
    yield f"{_duration(result.seconds)}{spread * (len(samples) > 1)} on {result.device}"


def _as_json(buffers: dict[Any, Any]) -> dict[str, Any]:
    found = {}
    for path, array in arrays_in(buffers, split_records=True):
        values = array.ravel().tolist()
        if array.dtype.kind not in "iu":
            values = [json_number(item) if isinstance(item, float) else str(item) for item in values]
        found[path] = {"dtype": array.dtype.name, "shape": list(array.shape), "values": values}
    return found


def _result_json(result: runtime.Result) -> dict[str, Any]:
    """The keys that `--json` adds to those of the report."""
    faulty = result.faulty_pixels
    return {
        "device": result.device,
        "seconds": result.seconds,
        "samples": list(result.samples),
        "notes": list(map(str, result.notes)),
        "messages": result.messages,
        "buffers": _as_json(result.buffers),
        "images": _as_json(result.images),
        "attachments": _as_json(_attachments(result)),
        "unwritten": {
            path: numpy.flatnonzero(flags).tolist() for path, flags in arrays_in(result.unwritten, split_records=False)
        },
        "faulty_pixels": None if faulty is None else numpy.argwhere(faulty)[:, ::-1].tolist(),
    }


def _save(result: runtime.Result, folder: str, given_images: dict[Any, Any]) -> None:
    """A .npy file for each array, named by its path: `banks[1]` is banks.1.npy. Flat pictures get a .png too.

    An image that the run left as it was gets no .png, which could take the place of the file that it was read from.
    """
    contents: dict[str, bytes] = {}
    if result.faulty_pixels is not None:
        contents[os.path.join(folder, "faults.png")] = pictures.encode_faults(result.faulty_pixels, result.color)
    before = dict(arrays_in(given_images, split_records=False))
    for group in (_attachments(result), result.buffers, result.images):
        for path, array in arrays_in(group, split_records=False):
            stem = os.path.join(folder, re.sub(r"[^\w.-]", "_", re.sub(r"\[(\d+)\]", r".\1", path)).lstrip(".")[:200])
            while f"{stem}.npy" in contents or f"{stem}.png" in contents:
                stem += "_"
            numpy.save(stream := io.BytesIO(), array, allow_pickle=False)
            contents[f"{stem}.npy"] = stream.getvalue()
            is_unchanged = group is result.images and numpy.array_equal(array, before.get(path, ()))
            if group is not result.buffers and pictures.is_picture(array) and not is_unchanged:
                contents[f"{stem}.png"] = pictures.encode(array)
    make_folder(folder)
    write_files(contents)
