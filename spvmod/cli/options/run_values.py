"""The values that `spvmod run` takes on its command line: files, numbers, patterns, lists and members."""

import io
import math
import os
import re
from functools import partial
from typing import Any

import numpy

from spvmod import runtime
from spvmod.errors import FileError, UsageError
from spvmod.files import read_file
from spvmod.runtime.inputs.block_dtypes import MAX_BUFFER_BYTES, Array
from spvmod.runtime.inputs.member_values import Pattern
from spvmod.runtime.output import pictures

_FORMS = "a number, FILE.npy, FILE.bin, zeros:N, ones:N, iota:N, random:N, fill:X:N, [A,B,...] or {NAME=VALUE,...}"
_WORDS = {"true": True, "false": False, "null": None}
_CLOSING = {"[": "]", "{": "}"}
_SUFFIXES = (".npy", ".bin", *pictures.SUFFIXES)
# The settings of an image, whose values are words. All but the first are those of its sampler.
_SETTINGS = "format", "filter", "address", "border", "compare"


def parse_image(text: str) -> Any:
    """As `parse_value`, where {levels=...,filter=...} is an Image, and the same without levels is a Sampler."""
    value = parse_value(text, _SETTINGS)
    return [_image(item) for item in value] if isinstance(value, list) else _image(value)


def _image(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if unknown := value.keys() - {"levels", *_SETTINGS[0 if "levels" in value else 1 :]}:
        raise UsageError(f"an image takes levels, {', '.join(_SETTINGS)}; {min(unknown)} is out of place")
    levels, format = value.pop("levels", None), value.pop("format", None)
    sampler = runtime.Sampler(**value)
    if levels is None:
        return sampler
    return runtime.Image(*(levels if isinstance(levels, list) else [levels]), format=format, sampler=sampler)


def parse_value(text: str, word_keys: tuple[str, ...] = ()) -> Any:
    """The outermost list needs no brackets. The members named in `word_keys` take any word."""
    if text.lower().endswith(_SUFFIXES) and (os.path.exists(text) or not re.search(r"[][{},]", text)):
        return _from_file(text)
    # Each open bracket, what it holds so far, and the name that the next item of a {} takes.
    stack: list[tuple[str, Any, list[str]]] = [("", [], [])]
    wants_item = True
    for token in re.findall(r"""["']?[\w$.]+["']?\s*=|["'][^"']*["']\s*:|[][{},]|[^][{},\s][^][{},]*""", text):
        bracket, items, names = stack[-1]
        if token == "," and not wants_item:
            wants_item = True
        elif token == _CLOSING.get(bracket) and not names:
            stack.pop()
            _append(stack[-1], items)
            wants_item = False
        elif token[-1] in "=:" and bracket == "{" and wants_item and not names:
            names.append(token[:-1].strip().strip("\"'"))
        elif not wants_item or token in ("]", "}", ",") or (bracket == "{" and not names):
            raise UsageError(f"{token!r} is out of place; a value is {_FORMS}")
        elif token in _CLOSING:
            stack.append((token, [] if token == "[" else {}, []))
        else:
            word = token.strip().strip("\"'")
            _append(stack[-1], word if names and names[0] in word_keys else _word(word))
            wants_item = False
    bracket, items, _ = stack[-1]
    if bracket or not items:
        raise UsageError(f"{bracket} is not closed" if bracket else f"the value is missing; give {_FORMS}")
    return items[0] if len(items) == 1 and not wants_item else items


def _append(frame: tuple[str, Any, list[str]], value: Any) -> None:
    bracket, items, names = frame
    if bracket != "{":
        items.append(value)
    elif names[0] in items:
        raise UsageError(f"{names[0]} is given twice")
    else:
        items[names.pop()] = value


def _word(word: str) -> Any:
    if word.lower().endswith(_SUFFIXES):
        return _from_file(word)
    if word.lower() in _WORDS:
        return _WORDS[word.lower()]
    if (number := _number(word)) is not None:
        return number
    found = re.fullmatch(r"(zeros|iota|random|ones|fill:([^:]+))(?::([0-9]{1,20}(?:x[0-9]{1,20}){0,2}))?", word)
    constant = 1 if word.startswith("ones") else _number(found[2]) if found and found[2] else None
    if not found or (found[2] and constant is None):
        raise UsageError(f"{word!r} is not {_FORMS}")
    make = partial(_filled, constant) if constant is not None else {"iota": _iota, "random": _random}.get(found[1])
    if found[3] is None:
        return Pattern(None, make)
    shape = tuple(map(int, reversed(found[3].split("x"))))  # the width comes first, and is an array's last axis
    return Pattern(math.prod(shape), make, shape)


def _number(word: str) -> int | float | None:
    for convert in (int, partial(int, base=0), float):
        try:
            return convert(word)
        except ValueError:
            continue
    return None


def _filled(value: int | float, count: int, dtype: numpy.dtype[Any]) -> Array:
    try:
        if dtype.kind != "f" and not (
            isinstance(value, int) and numpy.iinfo(dtype).min <= value <= numpy.iinfo(dtype).max
        ):
            raise OverflowError
        with numpy.errstate(over="raise"):
            return numpy.full(count, value if dtype.kind != "f" else float(value), dtype)
    except (OverflowError, FloatingPointError):
        raise UsageError(f"{value} is not a value of {dtype.name}") from None


def _iota(count: int, dtype: numpy.dtype[Any]) -> Array:
    with numpy.errstate(over="ignore"):
        return numpy.arange(count).astype(dtype)


def _random(count: int, dtype: numpy.dtype[Any]) -> Array:
    """Every run gets the same numbers, and each use within a run gets different ones."""
    if dtype.kind == "f":
        return _generator.random(count).astype(dtype).clip(0, numpy.nextafter(dtype.type(1), dtype.type(0)))
    return _generator.integers(numpy.iinfo(dtype).max, size=count, dtype=dtype, endpoint=True)


_generator = numpy.random.default_rng(0)


def _from_file(path: str) -> Array:
    path = os.path.expanduser(path)
    data = read_file(path, MAX_BUFFER_BYTES)
    if path.lower().endswith(".bin"):
        return numpy.frombuffer(data, numpy.uint8)
    if path.lower().endswith(pictures.SUFFIXES):
        return pictures.decode(path, data)
    try:
        return numpy.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # NumPy lets through whatever parsing the header raises
        raise FileError(f"{path} is not an array as numpy.save writes it: {error}") from None
