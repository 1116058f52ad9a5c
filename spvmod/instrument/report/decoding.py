"""Reading the words of a record buffer: slots as findings and counts, and the log as lines."""

import struct
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress, islice
from operator import or_
from typing import Any

import attrs

from spvmod.command import Command
from spvmod.errors import FileError
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import printf
from spvmod.instrument.format.descriptions import Member, Position, Role, Site, Value
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.report.findings import ArrayCount, BlockCount, Count, Event, Finding, Invocation, LogLine

SiteCounts = dict[int, int]
"""By a site's position in its module."""


def checked_words(manifest: Manifest, data: bytes) -> memoryview:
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


@cache
def _components(values: tuple[Value, ...]) -> struct.Struct:
    """Narrow numbers were widened to 32 bits on the device."""
    letters = {"float": "fd", "int": "iq"}
    return struct.Struct("<" + "".join(letters.get(x.type, "IQ")[x.width == 64] * x.count for x in values))


def _values(site: Site, details: memoryview) -> list[Any]:
    numbers = iter(_components(site.values).unpack_from(details, 4 * layout.INVOCATION_WORDS))
    found = []
    for value in site.values:
        parts = tuple(islice(map(bool, numbers) if value.type == "bool" else numbers, value.count))
        found.append(parts[0] if value.count == 1 else parts)
    return found


class Decoder:
    """Reads what one module recorded. Its methods take the words of the record buffer from the module's base on.

    `module` and `name` are what the items call the module. A host makes one Decoder, and uses it for every command.
    """

    def __init__(self, member: Member, module: int | None = None, name: str | None = None) -> None:
        self.member, self.module, self.name = member, module, name or member.name or None
        self.gaps = [attrs.evolve(gap, module_name=self.name) for gap in member.gaps]
        self.is_checked = member.is_checked or any(
            x.role == "check" and x.kind != layout.UNCHECKED for x in member.sites
        )
        self._offsets = {at: site.offset for at, site in enumerate(member.sites) if site.offset is not None}
        self._highs = [offset + 1 for offset in self._offsets.values()]

    def zeros(self) -> SiteCounts:
        """Every site that has a slot, with the count 0."""
        return dict.fromkeys(self._offsets, 0)

    def counted(self, words: memoryview) -> SiteCounts:
        """The sites whose count is not 0. Most sites of most commands count nothing, so no Python runs for those."""
        fired = map(or_, map(words.__getitem__, self._offsets.values()), map(words.__getitem__, self._highs))
        return {at: words[offset] | words[offset + 1] << 32 for at, offset in compress(self._offsets.items(), fired)}

    def _of_role(self, role: Role, counts: SiteCounts) -> list[tuple[int, Site, int]]:
        sites = self.member.sites
        return [(at, sites[at], count) for at, count in counts.items() if sites[at].role == role]

    def findings(self, counts: SiteCounts, words: memoryview) -> list[Finding]:
        """One for each group and kind, in which an error outranks a warning.

        What was the first fault of its invocation comes first. The others are in the order of the code.
        """
        groups: dict[tuple[int, str], list[tuple[Site, int]]] = {}
        for _, site, count in self._of_role("check", counts):
            groups.setdefault((site.group, site.kind), []).append((site, count))
        found, firsts = [], set()
        for group in groups.values():
            site = min((site for site, _ in group), key=lambda site: site.severity != "error")
            details = words[site.offset :][layout.COUNT_WORDS : site.words]
            extra = dict(zip(reversed(site.extra_words), reversed(details), strict=False))
            firsts.add(extra.get(layout.FIRST_GROUP, site.group + 1) - 1)
            found.append((site, self._finding(site, sum(count for _, count in group), details, extra)))

        def rank(site: Site) -> tuple[Any, ...]:
            return site.group not in firsts, site.order, site.file or "", site.line or 0, site.word_offset or 0

        return [finding for _, finding in sorted(found, key=lambda pair: rank(pair[0]))]

    def _finding(self, site: Site, count: int, details: memoryview, extra: dict[str, int]) -> Finding:
        values = {value.name: item for value, item in zip(site.values, _values(site, details), strict=True)}
        related = None
        if site.related is not None:
            mark, other = values.pop(layout.RELATED_MARK, 0), values.pop(layout.RELATED_INVOCATION, ())
            is_known = isinstance(other, tuple) and other[:1] not in ((), (layout.UNKNOWN,))
            if isinstance(mark, int) and 0 < mark <= len(self.member.marks):
                place, who = self.member.marks[mark - 1], (details[0], *other) if is_known else (0,)
                low, high = (extra.get(name, 0) for name in layout.RELATED_ADDRESS)
                fields = self._event(place, place.label or site.related, who, extra.get(layout.RELATED_ELEMENT))
                related = Event(**fields, address=low | high << 32 or None)
        entries, address = self.member.entry_points, values.get("address")
        return Finding(
            kind=site.kind,
            count=count,
            severity=site.severity,
            values=values,
            related=related,
            address=address if isinstance(address, int) else None,
            may_be_hidden=0 < details[0] <= len(entries) and entries[details[0] - 1].may_be_hidden,
            **self._event(site, site.label, details, extra.get(layout.ELEMENT)),
        )

    def counts(self, counts: SiteCounts) -> list[Count]:
        sums: Counter[str] = Counter()
        for _, site, count in self._of_role("count", counts):
            sums[site.label] += count
        return [Count(label=key, count=count, module=self.module, module_name=self.name) for key, count in sums.items()]

    def blocks(self, counts: SiteCounts) -> list[BlockCount]:
        found = self._of_role("block", counts)
        return [BlockCount(count=count, lines=site.lines, site=at, **self._where(site)) for at, site, count in found]

    def arrays(self, words: memoryview | None) -> list[ArrayCount]:
        """With no words, as they start out."""
        return [
            ArrayCount(
                label=item.label,
                combine=item.combine,
                data=bytes(4 * item.words if words is None else words[item.offset :][: item.words]),
                module=self.module,
                module_name=self.name,
            )
            for item in self.member.arrays
        ]

    def log_line(self, site: Site, details: memoryview, command: Command | None) -> LogLine:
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
            command=command,
            **self._event(site, site.label, details),
        )

    def event_fields(self, place: Position, label: str) -> dict[str, Any]:
        """Those of an Event at a site or a mark, for a finding that the host makes."""
        return self._event(place, label, (0,))

    def _event(self, place: Position, label: str, who: Sequence[int], element: int | None = None) -> dict[str, Any]:
        invocation = None
        if 0 < who[0] <= len(self.member.entry_points):
            entry = self.member.entry_points[who[0] - 1]
            invocation = Invocation(entry.name, entry.stage, dict(zip(entry.coordinates, who[1:4], strict=False)))
        return {
            "label": label,
            "invocation": invocation,
            "source_text": self.member.sources.get(place.file or "", {}).get(str(place.line)),
            "column": place.column,
            "descriptor": place.descriptor and (*place.descriptor, None if element == layout.UNKNOWN else element),
            **self._where(place),
        }

    def _where(self, place: Position) -> dict[str, Any]:
        return {
            "function": place.function,
            "word_offset": place.word_offset,
            "file": place.file,
            "line": place.line,
            "module": self.module,
            "module_name": self.name,
        }


FindSite = Callable[[int], tuple[Decoder, int, Command | None]]
"""From a log entry's number to its module, its site's position there from 0, and its command if that is known."""


def read_log(entries: memoryview, find: FindSite) -> list[LogLine]:
    """`entries` are the log's words that are in use."""
    lines, at = [], 0
    while at < len(entries) and entries[at]:  # an entry that did not fit leaves zeros
        decoder, position, command = find(entries[at])
        site = decoder.member.sites[position] if 0 <= position < len(decoder.member.sites) else None
        if site is None or site.role != "log" or at + site.words > len(entries):
            raise FileError(f"the record buffer's log is damaged at word {at}")
        lines.append(decoder.log_line(site, entries[at + 1 : at + site.words], command))
        at += site.words
    return lines
