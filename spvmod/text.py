"""Keeping what came from a module inert and well-formed wherever it is shown."""

import math
from collections.abc import Iterable
from typing import Any


def plain(text: str, keep: str = "") -> str:
    """`text` with escape codes, line breaks and direction overrides spelled out, except the characters in `keep`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


def listing(items: Iterable[object]) -> str:
    """What exists, for an error message."""
    return ", ".join(dict.fromkeys(plain(str(item)) for item in items)) or "none"


def json_number(value: Any) -> Any:
    """JSON has no numbers that are not finite, so those become the strings that Python and JavaScript read back."""
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return value
