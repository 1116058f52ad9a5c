"""Files that list known findings, so that a run fails only for new ones. docs/exec.md gives the format."""

import codecs
import os
import re
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase
from glob import escape
from typing import NamedTuple

from spvmod.errors import UsageError
from spvmod.files import read_file
from spvmod.instrument.report.findings import Finding
from spvmod.layer.rewrite.shaders import Shader
from spvmod.text import listing, plain

_FIELDS = ("module", "name", "file", "line", "function", "word")


def _texts(field: str, shader: Shader | None, finding: Finding) -> Iterable[object]:
    """What a pattern is tried on. A file goes by every end of its path, and a module by a hash's beginning."""
    if field == "file":
        parts = [] if finding.file is None else finding.file.replace("\\", "/").split("/")
        return [finding.file, *(slash.join(parts[at:]) for at in range(len(parts)) for slash in "/\\")]
    if field == "module":
        return [shader.hash[:length] for length in range(1, len(shader.hash) + 1)] if shader else []
    if field == "name":
        return shader.names if shader else []
    return [getattr(finding, "word_offset" if field == "word" else field)]


class Suppression(NamedTuple):
    place: str
    """Its file and line."""
    patterns: tuple[tuple[str, str], ...]
    """By field. All have to match."""

    def matches(self, shader: Shader | None, finding: Finding) -> bool:
        return all(
            any(text is not None and fnmatchcase(str(text), pattern) for text in _texts(field, shader, finding))
            for field, pattern in self.patterns
        )


def _parsed(place: str, words: list[str]) -> Suppression:
    kind, *conditions = words
    if "=" in kind:
        raise UsageError(f"{place}: a line begins with a kind of finding, or with *")
    patterns = [("kind", kind)]
    for condition in conditions:
        field, _, pattern = condition.partition("=")
        if field not in _FIELDS or not pattern:
            raise UsageError(f"{place}: {condition!r} is not FIELD=PATTERN; the fields are: {listing(_FIELDS)}")
        patterns.append((field, pattern))
    return Suppression(place, tuple(patterns))


def _text_of(path: str) -> str:
    data = read_file(path)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell's `>` writes
    return data.decode("utf-16" if is_wide else "utf-8-sig", "replace")


def _words(line: str) -> list[str]:
    """As a shell splits it, but a backslash before an ordinary character stays, as in a path of Windows."""
    kept = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\[\s"'#\\]"""
    return shlex.split(re.sub(rf"({kept})|\\", lambda found: found[1] or r"\\", line), comments=True)


def read_suppressions(path: str) -> list[Suppression]:
    found = []
    for number, line in enumerate(_text_of(path).splitlines(), 1):
        try:
            words = _words(line)
        except ValueError as error:
            raise UsageError(f"{path}:{number}: {str(error).lower()}") from None
        if words:
            found.append(_parsed(f"{path}:{number}", words))
    return found


def _line_for(shader: Shader | None, finding: Finding) -> str:
    """A line that matches this finding. It goes by source line where there is one, since that outlasts a rebuild."""

    def literal(text: str) -> str:
        pattern = "".join(c if c.isprintable() else "?" for c in escape(text))
        return pattern if pattern.replace("-", "").isalnum() else shlex.quote(pattern)

    if finding.file and finding.line:
        place = f"file={literal(finding.file)} line={finding.line}"
    elif shader is None:
        place = ""
    else:
        place = f"module={shader.hash}" + ("" if finding.word_offset is None else f" word={finding.word_offset}")
    return f"{literal(finding.kind)} {place}  # {plain(finding.label)}".removesuffix("  # ")


def updated_suppressions(path: str, findings: Iterable[tuple[Shader | None, Finding]]) -> bytes:
    """The file as it is, and then a line for each finding that it does not match. Somebody has reviewed the lines that
    are there, and a run that ended early or took another path says nothing against them."""
    is_there = os.path.isfile(path)
    known, old = (read_suppressions(path), read_file(path)) if is_there else ([], b"")
    lines = dict.fromkeys(_line_for(*found) for found in findings if not any(item.matches(*found) for item in known))
    if not lines:
        return old
    if old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        old = _text_of(path).encode()
    return old + b"\n" * (old[-1:] not in b"\n") + "".join(f"{line}\n" for line in lines).encode()
