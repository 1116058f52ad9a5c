"""Keeping text that came from a module inert wherever it is shown."""

from collections.abc import Iterable


def plain(text: str, keep: str = "") -> str:
    """`text` with escape codes, line breaks and direction overrides spelled out, except the characters in `keep`."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


def listing(items: Iterable[object]) -> str:
    """What exists, for an error message."""
    return ", ".join(dict.fromkeys(plain(str(item)) for item in items)) or "none"
