"""Files that list known findings, so that a run fails only for new ones. docs/exec.md gives the format."""

import codecs
import shlex
from collections.abc import Iterable
from fnmatch import fnmatchcase
from glob import escape
from typing import NamedTuple

from spvmod.errors import UsageError
from spvmod.files import read_file
from spvmod.instrument.report.findings import Finding
from spvmod.layer.shaders import Shader
from spvmod.text import listing, plain

_FIELDS = ("module", "name", "file", "line", "function", "word")


def _texts(field: str, shader: Shader, finding: Finding) -> Iterable[object]:
    """What a pattern is tried on. A file goes by every end of its path, and a module by a hash's beginning."""
    if field == "file":
        parts = [] if finding.file is None else finding.file.replace("\\", "/").split("/")
        return [finding.file, *("/".join(parts[at:]) for at in range(len(parts)))]
    if field == "module":
        return [shader.hash[:length] for length in range(1, len(shader.hash) + 1)]
    if field == "name":
        return shader.names
    return [getattr(finding, "word_offset" if field == "word" else field)]


class Suppression(NamedTuple):
    place: str
    """Its file and line."""
    patterns: tuple[tuple[str, str], ...]
    """By field. All have to match."""

    def matches(self, shader: Shader, finding: Finding) -> bool:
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


def read_suppressions(path: str) -> list[Suppression]:
    data = read_file(path)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    found = []
    for number, line in enumerate(data.decode("utf-16" if is_wide else "utf-8-sig", "replace").splitlines(), 1):
        try:
            words = shlex.split(line, comments=True)
        except ValueError as error:
            raise UsageError(f"{path}:{number}: {str(error).lower()}") from None
        if words:
            found.append(_parsed(f"{path}:{number}", words))
    return found


def suppression_for(shader: Shader, finding: Finding) -> str:
    """A line that matches this finding. It goes by source line where there is one, since that outlasts a rebuild."""

    def literal(text: str) -> str:
        pattern = "".join(c if c.isprintable() else "?" for c in escape(text))
        return pattern if pattern.replace("-", "").isalnum() else shlex.quote(pattern)

    if finding.file and finding.line:
        place = f"file={literal(finding.file)} line={finding.line}"
    else:
        place = f"module={shader.hash}" + ("" if finding.word_offset is None else f" word={finding.word_offset}")
    return f"{literal(finding.kind)} {place}  # {plain(finding.label)}".removesuffix("  # ")
