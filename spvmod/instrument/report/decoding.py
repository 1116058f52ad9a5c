"""Reading the words of a record buffer: slots as findings and counts, and the log as lines."""

import bisect
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from spvmod.errors import FileError
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import printf
from spvmod.instrument.format.descriptions import Member, Position, Region, Site, Value
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.report.findings import BlockCount, Event, Finding, Invocation, LogLine


def checked_words(manifest: Manifest, data: bytes) -> Sequence[int]:
    """A view of the buffer, not a copy, since most of it is often an empty log."""
    view = memoryview(data).cast("B")
    if len(view) < 4 * layout.HEADER_WORDS:
        raise FileError(f"the record buffer has {len(view)} bytes, and the manifest says {manifest.size}")
    magic, version, fingerprint, _ = struct.unpack_from("<4I", view)
    if magic != layout.MAGIC:
        raise FileError(
            "this is no record buffer, or it was not given the manifest's initial words before the run: "
            "it does not start with SPVR"
        )
    if version != manifest.version:
        raise FileError(f"the record buffer has version {version}, and the manifest has version {manifest.version}")
    if fingerprint != manifest.fingerprint:
        raise FileError("the record buffer was made for another manifest; use the one written with the module that ran")
    if len(view) < manifest.size:
        raise FileError(
            f"the record buffer is cut short: it has {len(view)} bytes, and the manifest says {manifest.size}"
        )
    return view[: manifest.size].cast("I")


def _scalar(value: Value, words: Sequence[int]) -> Any:
    # Narrow numbers were widened to 32 bits on the device.
    letter = {"float": "fd", "int": "iq"}.get(value.type, "IQ")[len(words) - 1]
    (number,) = struct.unpack(f"<{letter}", struct.pack(f"<{len(words)}I", *words))
    return bool(number) if value.type == "bool" else number


def _values(site: Site, details: Sequence[int]) -> list[Any]:
    found, at = [], layout.INVOCATION_WORDS
    for value in site.values:
        step = value.words // value.count
        parts = [_scalar(value, details[start : start + step]) for start in range(at, at + value.words, step)]
        found.append(parts[0] if value.count == 1 else tuple(parts))
        at += value.words
    return found


@attrs.frozen
class ModuleReader:
    """Reads what one module recorded."""

    member: Member
    words: Sequence[int]
    index: int | None
    """Its position among the modules of a set; None if it has the buffer to itself."""

    def _count(self, site: Site) -> int:
        at = self.member.base + (site.offset or 0)
        return self.words[at] | self.words[at + 1] << 32

    def _event(self, place: Position, label: str, entry: int, coordinates: Sequence[int]) -> dict[str, Any]:
        invocation = None
        if 0 < entry <= len(self.member.entry_points):
            name, stage, axes = attrs.astuple(self.member.entry_points[entry - 1], recurse=False)
            invocation = Invocation(name, stage, dict(zip(axes, coordinates, strict=False)))
        return {
            "label": label,
            "invocation": invocation,
            "source_text": self.member.sources.get(place.file or "", {}).get(str(place.line)),
            "column": place.column,
            **self._where(place),
        }

    def _where(self, place: Position) -> dict[str, Any]:
        fields = {name: getattr(place, name) for name in ("function", "word_offset", "file", "line")}
        return fields | {"module": self.index, "module_name": self.member.name or None}

    def findings(self) -> dict[tuple[int, str], Finding]:
        """By group and kind. Where checks of one group differ in severity, an error outranks a warning."""
        found: dict[tuple[int, str], Finding] = {}
        for site in self.member.sites:
            if site.role == "check" and (count := self._count(site)):
                earlier = found.get(key := (site.group, site.kind))
                is_kept = earlier is not None and (earlier.severity, site.severity) != ("warning", "error")
                finding = earlier if earlier and is_kept else self._finding(site)
                found[key] = attrs.evolve(finding, count=count + (earlier.count if earlier else 0))
        return found

    def _finding(self, site: Site) -> Finding:
        slot = self.member.base + (site.offset or 0)
        details = self.words[slot + layout.COUNT_WORDS : slot + site.words]
        values = {value.name: item for value, item in zip(site.values, _values(site, details), strict=True)}
        related = None
        if site.related is not None:
            mark, other = values.pop(layout.RELATED_MARK, 0), values.pop(layout.RELATED_INVOCATION, None)
            if isinstance(mark, int) and 0 < mark <= len(self.member.marks):
                who = (details[0], other) if isinstance(other, tuple) else (0, ())
                place = self.member.marks[mark - 1]
                related = Event(**self._event(place, place.label or site.related, *who))
        event = self._event(site, site.label, details[0], details[1:4])
        return Finding(kind=site.kind, count=0, severity=site.severity, values=values, related=related, **event)

    def counters(self) -> Iterator[tuple[str, int]]:
        return ((site.label, self._count(site)) for site in self.member.sites if site.role == "count")

    def blocks(self) -> Iterator[BlockCount]:
        sites = (site for site in self.member.sites if site.role == "block")
        return (BlockCount(count=self._count(site), **self._where(site)) for site in sites)

    def line_counts(self) -> dict[tuple[str, int], int]:
        counts: dict[tuple[str, int], int] = {}
        for site in self.member.sites:
            for file, line in site.lines:
                if line:  # line 0 is how a compiler marks code that belongs to no line
                    counts[file, line] = max(counts.get((file, line), 0), self._count(site))
        return counts

    def log_line(self, site: Site, details: Sequence[int]) -> LogLine:
        data = _values(site, details)
        if site.format is not None:
            text = printf.render(site.format, site.values, data)
        else:
            text = ": ".join(filter(None, (site.label, ", ".join(map(str, data)))))
        return LogLine(
            text=text,
            is_printf=site.format is not None,
            kind=site.kind,
            dtypes=tuple(value.dtype for value in site.values),
            values={value.name: item for value, item in zip(site.values, data, strict=True)},
            **self._event(site, site.label, details[0], details[1:4]),
        )

    def warnings(self) -> Iterator[str]:
        member = self.member
        texts = {
            item.offset: f"indexes into the descriptor array at {item.set}.{item.binding} were not checked: "
            "the host gave no count"
            for item in member.descriptor_counts
        }
        texts |= {item.offset: item.warning for item in member.shadows if item.warning}
        missed = [text for offset, text in texts.items() if self.words[member.base + offset] == layout.UNKNOWN]
        return (f"{member.name}: {text}" if member.name else text for text in dict.fromkeys(missed))


def read_log(readers: Sequence[ModuleReader], log: Region, start: int, end: int) -> tuple[list[LogLine], int]:
    """The entries between two numbers of used words, and the number at which reading stopped."""
    first = log.offset + layout.LOG_HEADER_WORDS
    at, end = first + start, first + min(end, log.capacity)
    lines = []
    # The site's number is written last, and an entry that did not fit leaves zeros.
    while at < end and readers and (number := readers[0].words[at]):
        reader = readers[bisect.bisect_left(readers, number, key=lambda item: item.member.first_site) - 1]
        sites, position = reader.member.sites, number - 1 - reader.member.first_site
        if position >= len(sites) or sites[position].role != "log" or at + sites[position].words > end:
            raise FileError(f"the record buffer's log is damaged at word {at}")
        lines.append(reader.log_line(sites[position], reader.words[at + 1 : at + sites[position].words]))
        at += sites[position].words
    return lines, at - first
