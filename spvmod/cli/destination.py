"""Where `rewrite` puts its binaries and manifests: a file, a folder, standard output or nowhere."""

import os
import re
import sys
import tempfile
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from spvmod import binary
from spvmod.cli import batch
from spvmod.cli.output.console import send
from spvmod.errors import UsageError
from spvmod.files import is_stream, make_folder, write_files
from spvmod.instrument.format.manifest import Manifest, manifest_path
from spvmod.instrument.placement.record_set import SET_MANIFEST


@attrs.frozen
class Destination:
    path: str
    is_folder: bool

    @staticmethod
    def of(path: str, is_single: bool) -> "Destination":
        """From what -o says, for one input or for several."""
        if path == "-" and (not is_single or sys.stdout.isatty()):
            raise UsageError("`-o -` writes one binary, to a pipe or a file")
        if os.path.normcase(path) == os.devnull:
            return Destination(os.devnull, is_folder=False)
        if not is_single and (os.path.isfile(path) or (path.endswith(".spv") and not os.path.isdir(path))):
            raise UsageError(f"several inputs need a folder for -o, not the file {path}")
        return Destination(path, not is_single or os.path.isdir(path) or path.endswith(("/", os.sep)))

    def named(self, sources: Sequence[batch.Source]) -> list[batch.Source]:
        """With the names of their binaries. In a folder, `a.spvasm` gives `a.spv`, and `a.frag` gives `a.frag.spv`."""
        if not self.is_folder:
            return list(sources)
        named = [
            attrs.evolve(item, relative=re.sub(r"(?i)\.spv(asm)?$", "", item.relative) + ".spv")
            if is_text(item)
            else item
            for item in sources
        ]
        alike: dict[str, list[batch.Source]] = {}
        for source in named:
            others = alike.setdefault(unicodedata.normalize("NFC", source.relative).casefold(), [])
            for other in others:
                if other.path != source.path and (other.relative == source.relative or _ignores_case(self.path)):
                    raise UsageError(f"{other.path} and {source.path} would both be written to {self.target(source)}")
            others.append(source)
        return named

    def target(self, source: batch.Source) -> str:
        return os.path.join(self.path, source.relative) if self.is_folder else self.path

    def manifest_of_set(self) -> str:
        return os.path.join(self.path, SET_MANIFEST) if self.is_folder else manifest_path(self.path)

    def write(self, binaries: Mapping[str, bytes], manifests: Mapping[str, Manifest]) -> None:
        """Files by their paths, all or none."""
        if self.path == os.devnull:
            return
        if manifests and any(target == "-" or is_stream(target) for target in binaries):
            raise UsageError("an instrumented module needs its manifest beside it; give -o a file")
        if self.path == "-":
            return send(binaries["-"])
        for target in binaries if self.is_folder else ():
            make_folder(os.path.dirname(target))
        write_files({**binaries, **{path: manifest.to_json().encode() for path, manifest in manifests.items()}})


def is_text(source: batch.Source) -> bool:
    """Whether it is a file of source or assembly. One that cannot be read is reported when its turn comes."""
    with suppress(OSError):
        if os.path.isfile(source.path):  # a pipe can be read only once
            with open(source.path, "rb") as file:
                return not binary.is_binary(file.read(4))
    return False


def _ignores_case(folder: str) -> bool:
    """As the usual file systems of Windows and macOS do, also where Linux mounts one."""
    path = Path(folder).absolute()
    existing = next(item for item in (path, *path.parents) if item.is_dir())
    with tempfile.TemporaryDirectory(prefix=".spvmod-", dir=existing) as probe:
        return (existing / os.path.basename(probe).upper()).exists()
