"""A capture as a folder of JSON, .spv and .npy files. Reading one runs nothing, and opens nothing outside it."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import attrs
import cattrs
from cattrs.gen import make_dict_unstructure_fn, override

from spvmod.causes import cause_of
from spvmod.command import Command
from spvmod.errors import FileError, MissingToolError, UsageError
from spvmod.files import StrPath, make_folder, read_file
from spvmod.gpu.capture import Capture, Contents, bytes_of
from spvmod.gpu.images import FORMATS
from spvmod.text import plain

VERSION = 1
_INDEX, _SHADER = "capture.json", "shader.spv"
_OWN_FILES = re.compile(r"capture\.json|shader\.spv|data-\d+\.npy")


def require_numpy() -> None:
    """Call this before the work that leads to a capture."""
    if find_spec("numpy") is None:
        raise MissingToolError("captures need NumPy: install spvmod with its `run` extra, as spvmod[run]")


def save(capture: Capture, folder: StrPath) -> None:
    """An earlier capture in the folder is replaced, once the new one has been written whole. Other files stay."""
    require_numpy()
    make_folder(os.fspath(folder))
    try:
        earlier = [path for path in Path(folder).iterdir() if _OWN_FILES.fullmatch(path.name)]
        if earlier and not Path(folder, _INDEX).exists():
            raise FileError(f"{earlier[0]} is in the way, and belongs to no capture; choose another folder")
        with tempfile.TemporaryDirectory(prefix=".new-", dir=folder) as scratch:
            _write(_without_repeats(capture), Path(scratch))
            for path in earlier:
                path.unlink()
            for path in Path(scratch).iterdir():
                path.replace(Path(folder, path.name))
    except OSError as error:
        raise FileError(f"cannot write the capture {os.fspath(folder)}: {cause_of(error)}") from None


def _without_repeats(capture: Capture) -> Capture:
    def shortened(item: Any) -> Any:
        return attrs.evolve(item, after=None) if item.after == item.before else item

    return attrs.evolve(
        capture, spans=tuple(map(shortened, capture.spans)), images=tuple(map(shortened, capture.images))
    )


def _write(capture: Capture, folder: Path) -> None:
    import numpy

    names: list[str] = []

    def stored(contents: Contents) -> str:
        names.append(f"data-{len(names)}.npy")
        numpy.save(folder / names[-1], numpy.frombuffer(contents, numpy.uint8))
        return names[-1]

    converter, omitted = cattrs.Converter(), override(omit=True)
    converter.register_unstructure_hook(bytes, bytes.hex)
    converter.register_unstructure_hook_func(lambda kind: kind is Contents, stored)
    converter.register_unstructure_hook(Command, make_dict_unstructure_fn(Command, converter, push_constants=omitted))
    fields = make_dict_unstructure_fn(Capture, converter, code=omitted)(capture)
    (folder / _SHADER).write_bytes(capture.code)
    (folder / _INDEX).write_text(json.dumps({"version": VERSION, **fields}, indent=1) + "\n")


def load(folder: StrPath) -> Capture:
    """Raises FileError for a folder that is no capture, or whose parts do not fit together."""
    require_numpy()
    if not isinstance(folder, str | os.PathLike):
        raise UsageError(f"a capture is given by the path of its folder, not as {type(folder).__name__}")
    root = Path(folder)
    if not (root / _INDEX).exists():
        inner = sorted(path.parent for path in root.glob(f"*/{_INDEX}"))
        raise FileError(f"{root} is no capture, since it has no {_INDEX}" + (f"; try {inner[0]}" if inner else ""))
    try:
        fields = json.loads(read_file(_inside(root, _INDEX)))
    except (ValueError, RecursionError) as error:
        raise FileError(f"{root / _INDEX} is not JSON: {error}") from None
    if (version := fields.get("version") if isinstance(fields, dict) else None) != VERSION:
        raise FileError(f"{root / _INDEX} has the version {version!r}, and this spvmod reads captures of {VERSION}")
    converter = cattrs.Converter()
    converter.register_structure_hook(bytes, lambda text, _: bytes.fromhex(text))
    converter.register_structure_hook(int, _whole_number)
    converter.register_structure_hook(bool, lambda value, _: value is True)  # or the hook for int would get it
    converter.register_structure_hook_func(lambda kind: kind is Contents, _array_reader(root))
    try:
        capture = converter.structure(fields | {"code": read_file(_inside(root, _SHADER)).hex()}, Capture)
    except cattrs.BaseValidationError as error:
        faults = cattrs.transform_error(error, format_exception=_fault_text)
    else:
        faults = list(_contradictions(capture))
    if faults:
        raise FileError(f"the capture {root} is damaged: {plain(faults[0])}")
    return capture


def _fault_text(error: BaseException, _: type | None) -> str:
    return f"the key {error} is missing" if isinstance(error, KeyError) else str(error)


def _whole_number(value: Any, _: type) -> int:
    """The keys of a JSON object are strings."""
    if not re.fullmatch("[0-9]{1,20}", str(value)) or int(value) >> 64:
        raise ValueError(f"{str(value)[:40]} is not a whole number")
    return int(value)


def _inside(root: Path, name: str) -> Path:
    path = (root / name).resolve()
    if path.parent != root.resolve() or not path.is_file():
        raise FileError(f"{plain(name)} is not a file in {root}")
    return path


def _array_reader(root: Path) -> Callable[[Any, Any], memoryview]:
    import numpy

    def read(name: Any, _: Any) -> memoryview:
        array = numpy.lib.format.open_memmap(_inside(root, name), mode="r")  # which refuses pickles
        return memoryview(array.tobytes())

    return read


def _contradictions(capture: Capture) -> Iterator[str]:
    """What would make a replay hand the driver sizes that its data does not have."""
    if len(capture.command.shaders) != 1:
        yield "its command does not have one shader"
    for at, span in enumerate(capture.spans):
        if any(other is not None and len(other) != len(span.before) for other in (span.after, span.written)):
            yield f"the files of span {at} differ in size"
    for resource in capture.command.resources:
        if bytes_of(resource) and capture.locate(resource) is None:
            yield f"no span holds the {resource.size:,} bytes of {resource.name or resource.type}"
    for at, image in enumerate(capture.images):
        shape = image.shape
        if shape.format not in FORMATS[1:] or not 1 <= shape.dimensions <= 3 or 0 in (*shape.extent, shape.layers):
            yield f"image {at} has an unknown format, or no texels"
        elif not 1 <= shape.levels <= max(shape.extent).bit_length() or any(
            list(map(len, levels)) != list(map(shape.level_size, range(shape.levels)))
            for levels in (image.before, image.after or image.before)
        ):
            yield f"the files of image {at} do not have the sizes of its levels"
        elif any(x is not None and len(x) != 4 * shape.texel_count(level) for level, x in enumerate(image.written)):
            yield f"a file of image {at} does not have a word for each texel"
    typed = {(item.set, item.binding, item.index) for item in capture.texel_descriptors if item.format in FORMATS[1:]}
    for x in capture.command.resources:
        if "texel" in x.type and bytes_of(x) and (x.set, x.binding, x.index) not in typed:
            yield f"the texel buffer at binding {x.set}.{x.binding} lacks a known format"
    for item in capture.texel_descriptors:
        if item.image is None:
            continue
        if item.image >= len(capture.images) or (view := item.view) is None:
            yield f"binding {item.set}.{item.binding} lacks its image or its view"
            continue
        shape = capture.images[item.image].shape
        if view.base_level + (view.levels or 1) > shape.levels or view.base_layer + (view.layers or 1) > shape.layers:
            yield f"the view at binding {item.set}.{item.binding} leaves its image"
