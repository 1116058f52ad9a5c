"""The format language of NonSemantic.DebugPrintf: C's, with `v2` to `v4` for vectors and `l` for 64 bits.

A value is printed as the type that it really has, so `%f` takes a half or a double, and `%u` a vector or 64 bits.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

from spvmod.instrument.format.descriptions import Value

# To the validation layer, `%ul` is a 64-bit number in hexadecimal, whatever text follows it.
_SPECIFIER = re.compile(
    r"%(?:%|(?P<flags>[-+ #0]*)(?P<width>\d{0,3})(?:\.(?P<precision>\d{0,3}))?"
    r"(?:hh?|ll?)?(?:v(?P<count>[2-4]))?(?:hh?|ll?)?(?P<letter>ul|[diouxXaAeEfFgGcsp]))"
)
_FLOAT_LETTERS = "aAeEfFgG"


def specifiers(format: str) -> list[re.Match[str]]:
    return [match for match in _SPECIFIER.finditer(format) if match["letter"]]


def mismatches(format: str, values: Sequence[Value]) -> list[str]:
    """How a format and its arguments disagree."""
    found = specifiers(format)
    problems = [] if len(found) == len(values) else [f"it has {len(found)} specifiers for {len(values)} arguments"]
    for match, value in zip(found, values, strict=False):
        if (match["letter"] in _FLOAT_LETTERS) != (value.type == "float") or int(match["count"] or 1) != value.count:
            problems.append(f"{match[0]} is given {value.count} of {value.type}{value.width}")
    return problems


def with_strings(format: str, strings: Sequence[str | None]) -> str:
    """`format` with the specifiers of constant string arguments replaced by their text."""
    pending = iter(strings)

    def substitute(match: re.Match[str]) -> str:
        text = next(pending, None) if match["letter"] else None
        return match[0] if text is None else _padded(match, text).replace("%", "%%")

    return _SPECIFIER.sub(substitute, format)


def render(format: str, values: Sequence[Value], data: Sequence[Any]) -> str:
    """A specifier without an argument stays as it is. A vector's components are separated by ", "."""
    pending = zip(values, data, strict=True)

    def substitute(match: re.Match[str]) -> str:
        if not match["letter"]:
            return "%"
        argument = next(pending, None)
        if argument is None:
            return match[0]
        value, item = argument
        letter, rest = match["letter"], ""
        if letter == "ul":  # For a narrower number it is C's `%u`, followed by a letter.
            letter, rest = ("x", "") if value.width == 64 else ("u", "l")
        parts = item if isinstance(item, tuple) else (item,)
        return ", ".join(_one(match, letter, value, part) for part in parts) + rest

    return _SPECIFIER.sub(substitute, format)


def _padded(match: re.Match[str], text: str) -> str:
    width = int(match["width"] or 0)
    return text.ljust(width) if "-" in match["flags"] else text.rjust(width)


def _one(match: re.Match[str], letter: str, value: Value, item: Any) -> str:
    flags, precision = match["flags"], match["precision"]
    if letter not in _FLOAT_LETTERS and value.type != "float":
        return _integer(match, letter, int(item), max(value.width, 32) if value.type == "uint" else value.width)
    number = float(item)
    letter = letter if letter in _FLOAT_LETTERS else "g"
    if letter in "aA" and math.isfinite(number):
        text = _hexadecimal(number, precision, flags)
        if "0" in flags and "-" not in flags:
            sign, _, rest = text.partition("0x")
            text = f"{sign}0x" + rest.zfill(int(match["width"] or 0) - len(sign) - 2)
        return _padded(match, text.upper() if letter == "A" else text)
    flags = flags if math.isfinite(number) else flags.replace("0", "")
    letter = {"a": "f", "A": "F"}.get(letter, letter)
    return f"%{flags}{match['width']}{'' if precision is None else '.' + precision}{letter}" % number


def _sign(is_negative: bool, flags: str) -> str:
    return "-" if is_negative else "+" if "+" in flags else " " if " " in flags else ""


def _integer(match: re.Match[str], letter: str, number: int, width: int) -> str:
    """By hand, since Python's `%` differs from C's for `#`, for precision with `0`, and for negative hexadecimals."""
    flags, precision = match["flags"], match["precision"]
    number &= (1 << width) - 1
    if letter == "c":
        return _padded(match, chr(number & 0xFF))
    if letter in "dis" and number >> width - 1:
        number -= 1 << width
    digits = format(abs(number), {"o": "o", "x": "x", "X": "X", "p": "x"}.get(letter, "d"))
    if precision is not None:
        digits = digits.lstrip("0").zfill(int(precision or 0))
    prefix = _sign(number < 0, flags) if letter in "dis" else "0x" if letter == "p" else ""
    if "#" in flags and letter == "o" and not digits.startswith("0"):
        prefix = "0"
    elif "#" in flags and letter in "xX" and number:
        prefix = "0" + letter
    if "0" in flags and "-" not in flags and precision is None:
        digits = digits.zfill(int(match["width"] or 0) - len(prefix))
    return _padded(match, prefix + digits)


def _hexadecimal(number: float, precision: str | None, flags: str) -> str:
    mantissa, exponent = abs(number).hex()[2:].split("p")
    digits = mantissa.replace(".", "").ljust(14, "0")
    if precision is None:
        digits = digits[0] + digits[1:].rstrip("0")
    else:
        places = int(precision or 0)
        scaled, rest = divmod(int(digits, 16) << 4 * places, 1 << 52)
        digits = f"{scaled + (rest + (scaled & 1) > 1 << 51):0{places + 1}x}"
    point = "." if digits[1:] or "#" in flags else ""
    return f"{_sign(math.copysign(1, number) < 0, flags)}0x{digits[0]}{point}{digits[1:]}p{exponent}"
