"""A pass's keyword arguments as command-line options, converted by their annotations."""

import inspect
import re
import types
import typing
from collections import abc
from collections.abc import Callable
from enum import Enum
from typing import Any

import attrs

from spvmod.errors import UsageError
from spvmod.text import listing

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_COLLECTIONS = (list, set, frozenset, abc.Sequence, abc.Collection, abc.Iterable, abc.Set)


@attrs.frozen
class Option:
    name: str
    annotation: Any
    default: Any  # inspect.Parameter.empty where it is required
    help: str


def options_of(factory: Callable[..., object]) -> dict[str, Option]:
    """For a class, its constructor's parameters; for a function, those after the module."""
    try:
        signature = inspect.signature(factory, eval_str=True)
    except NameError:  # an annotation that only a type checker can see
        signature = inspect.signature(factory)
    parameters = list(signature.parameters.values())[0 if isinstance(factory, type) else 1 :]
    fields = attrs.fields_dict(factory) if isinstance(factory, type) and attrs.has(factory) else {}
    options = {}
    for item in parameters:
        if item.kind in (item.POSITIONAL_OR_KEYWORD, item.KEYWORD_ONLY):
            help = fields[item.name].metadata.get("help", "") if item.name in fields else ""
            options[item.name] = Option(item.name, item.annotation, item.default, help)
    return options


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    choices = typing.get_args(annotation) if is_union else (annotation,)
    return tuple(sorted((item for item in choices if item is not type(None)), key=lambda item: item is str))


def mapping_types(annotation: Any) -> tuple[Any, ...]:
    """(key, value) for a mapping; otherwise empty."""
    first = _alternatives(annotation)[0]
    return (typing.get_args(first) or (Any, Any)) if (typing.get_origin(first) or first) in (dict, abc.Mapping) else ()


def item_type(annotation: Any) -> Any:
    """The type of the items for a collection; otherwise None."""
    first = _alternatives(annotation)[0]
    arguments = typing.get_args(first)
    is_collection = (typing.get_origin(first) or first) in _COLLECTIONS or arguments[-1:] == (...,)
    return (arguments or (Any,))[0] if is_collection else None


def convert(text: str, annotation: Any) -> Any:
    """Raises ValueError where no alternative of the annotation fits."""
    is_open = annotation in (Any, inspect.Parameter.empty) or isinstance(annotation, str)
    for choice in (bool, int, float, str) if is_open else _alternatives(annotation):
        try:
            return _convert_one(text, choice)
        except (ValueError, KeyError):
            continue
    raise ValueError(text)


def _convert_one(text: str, kind: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is tuple:
        return tuple(convert(part, item) for part, item in zip(re.split("[.:]", text), arguments, strict=True))
    if origin is typing.Literal:
        return {str(item): item for item in arguments}[text]
    if kind is bool:
        return _TRUTHS[text.lower()]
    if kind is int:
        return int(text, 16 if "x" in text.lower() else 10)
    if kind is range:
        first, _, last = text.partition("-")
        return range(int(first), int(last or first) + 1)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {name.lower(): member for name, member in kind.__members__.items()}[text.lower()]
    return kind(text)


def split_items(text: str) -> list[str]:
    """Split at the commas outside brackets, since HLSL types and lists hold commas too."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "<[(") - (character in ">])")
        if character == "," and depth <= 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def parse_options(title: str, text: str, options: dict[str, Option]) -> dict[str, Any]:
    """Read `flag,name=value,list=[a,b],map.key=value`. A key that is no option goes to the first mapping."""
    values: dict[str, Any] = {}
    first_mapping = next((item for item in options.values() if mapping_types(item.annotation)), None)
    for item in split_items(text):
        key, has_value, value = (part.strip() for part in item.partition("="))
        name, _, entry = key.partition(".")
        option = options.get(name.replace("-", "_"))
        if option is None or (entry and not mapping_types(option.annotation)):
            option, entry = first_mapping if has_value else None, key
        if option is None:
            raise UsageError(f"{title} has no option {key!r}; it has: {listing(n.replace('_', '-') for n in options)}")
        try:
            _store(values, option, entry, value if has_value else None)
        except ValueError:
            raise UsageError(f"{title}: cannot read {item!r}; the form is {describe(option)}") from None
    for option in options.values():
        if option.default is inspect.Parameter.empty and option.name not in values:
            raise UsageError(f"{title} needs the option {describe(option)}")
    return values


def _store(values: dict[str, Any], option: Option, entry: str, text: str | None) -> None:
    annotation = option.annotation
    if text is None:
        if bool not in _alternatives(annotation) and not isinstance(option.default, bool):
            raise ValueError
        values[option.name] = True
    elif kinds := mapping_types(annotation):
        if not entry:
            raise ValueError
        key, value = convert(entry, kinds[0]), convert(text, kinds[1])
        if values.setdefault(option.name, {}).setdefault(key, value) != value:
            raise UsageError(f"{entry} is given twice, with different values")
    elif kind := item_type(annotation):
        parts = split_items(text[1:-1]) if text.startswith("[") and text.endswith("]") else [text]
        values[option.name] = [*values.get(option.name, ()), *(convert(part, kind) for part in parts)]
    else:
        values[option.name] = convert(text, annotation)


def _placeholder(annotation: Any) -> str:
    def one(kind: Any) -> str:
        if typing.get_origin(kind) is typing.Literal:
            return "|".join(map(str, typing.get_args(kind)))
        if typing.get_origin(kind) is tuple:
            return ".".join("N" for _ in typing.get_args(kind))
        if isinstance(kind, type) and issubclass(kind, Enum):
            return "|".join(kind.__members__) if len(kind) <= 4 else "NAME"
        return {bool: "true|false", int: "N", float: "X", str: "TEXT", range: "N-N"}.get(kind, "VALUE")

    return "|".join(map(one, _alternatives(annotation)))


def describe(option: Option) -> str:
    name = option.name.replace("_", "-")
    if kinds := mapping_types(option.annotation):
        return f"{name}.{_placeholder(kinds[0])}={_placeholder(kinds[1])}"
    if kind := item_type(option.annotation):
        return f"{name}=[{_placeholder(kind)},...]"
    return f"{name}={_placeholder(option.annotation)}"
