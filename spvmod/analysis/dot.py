"""Text for Graphviz."""

from spvmod.text import plain


def dot_string(*lines: str) -> str:
    """A quoted label of left-aligned lines, in which no escape or entity takes effect."""
    escaped = (plain(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "".join(line + "\\l" for line in escaped) + '"'
