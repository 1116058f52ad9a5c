"""The manifest: all that a host needs to bind, fill and read a record buffer. docs/formats.md gives the format."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import attrs

from spvmod.errors import FileError, UsageError
from spvmod.files import StrPath, read_file, write_file
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import host_data
from spvmod.instrument.format.descriptions import MAX_BYTES, DescriptorCount, Entry, Mark, Member, Region, Shadow, Site
from spvmod.instrument.format.host_data import Bindings
from spvmod.instrument.format.shadows import Appendix
from spvmod.instrument.format.structuring import structure
from spvmod.module import Module

FORMAT = "spvmod-manifest"
_ONLY_IN_VERSION_2 = ("name", "base", "first_site", "address_spec_id")


@attrs.frozen(kw_only=True)
class Manifest:
    """Where the record buffer is bound, how large it is, what the device needs, and what each part of it means.

    `sites`, `entry_points` and the like are short for those of the one module in version 1, and empty in version 2.
    """

    version: Literal[1, 2]
    """How it is written: 1 for one module with a buffer of its own, and 2 for a `RecordSet`."""
    set: int | None
    """None, as is `binding`, where the modules reach the buffer by its device address."""
    binding: int | None
    address_spec_id: int | None = None
    """The SpecId that takes the low word of the buffer's address. The next one takes the high word."""
    size: int
    """In bytes."""
    features: tuple[str, ...]
    """The Vulkan features that the probes need beyond those that the shader did."""
    properties: tuple[str, ...] = ()
    """The Vulkan device properties that have to be true, beyond those that the shader needed."""
    log: Region | None
    address_table: Region | None
    fingerprint: int
    """Stands in the buffer's header too, so that a buffer is never read with another build's manifest."""
    members: tuple[Member, ...]
    """The modules that use the buffer, each with its sites, entry points, sources and gaps."""

    @property
    def modules(self) -> tuple[Member, ...] | None:
        """The `members` of a set. None in version 1."""
        return self.members if self.version > 1 else None

    @property
    def _only(self) -> Member:
        return self.members[0] if self.version == 1 else Member(sites=())

    @property
    def module_crc32(self) -> int:
        return self._only.crc32

    @property
    def entry_points(self) -> tuple[Entry, ...]:
        return self._only.entry_points

    @property
    def sites(self) -> tuple[Site, ...]:
        return self._only.sites

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self._only.marks

    @property
    def descriptor_counts(self) -> tuple[DescriptorCount, ...]:
        return self._only.descriptor_counts

    @property
    def shadows(self) -> tuple[Shadow, ...]:
        return self._only.shadows

    @property
    def sources(self) -> Mapping[str, Mapping[str, str]]:
        """The text that the module embeds, by file and line number."""
        return self._only.sources

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left unchecked, and why."""
        return self._only.notes

    def initial_contents(
        self,
        address_ranges: Iterable[tuple[int, int]] | None = None,
        descriptor_counts: Mapping[tuple[int, int], int] | None = None,
        *,
        buffers: Bindings | None = None,
        max_size: int = MAX_BYTES,
    ) -> bytes:
        """What the buffer has to hold before a run.

        `address_ranges` gives (address, size) of every buffer that the shader may reach through a device pointer, and
        `descriptor_counts` the length of each unbounded descriptor array by (set, binding). `buffers` describes what
        is bound, for the checks that need its size or a shadow of it: the contents are then longer than `size`, up to
        `max_size` bytes, and serve one dispatch. What is not given is not checked, and the run is incomplete.
        """
        runs, size = initial_runs(self, address_ranges, descriptor_counts or {}, buffers or {}, max_size)
        data = bytearray(size)
        for offset, run in runs:
            data[4 * offset : 4 * offset + len(run)] = run
        return bytes(data)

    def check_module(self, module: Module) -> None:
        """Raise unless this is the very module that the manifest was written for, or one of them."""
        if checksum(module) not in [member.crc32 for member in self.members]:
            raise FileError("the manifest was written for another build of this module; instrument it again")

    def to_dict(self) -> dict[str, Any]:
        data = {"format": FORMAT, **attrs.asdict(self), "initial_words": initial_words(self)}
        modules = [
            item | {"notes": member.notes} for item, member in zip(data.pop("members"), self.members, strict=True)
        ]
        if self.version == 1:
            data |= modules[0]
            data["module_crc32"] = data.pop("crc32")
            data = {key: item for key, item in data.items() if key not in _ONLY_IN_VERSION_2}
        else:
            data["modules"] = modules
        return json.loads(json.dumps(data))  # type: ignore[no-any-return]

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=1) + "\n"

    def save(self, path: StrPath) -> None:
        write_file(path, self.to_json().encode())

    @staticmethod
    def load(path: StrPath) -> Manifest:
        """Read a manifest of this or any earlier release."""
        try:
            return _from_dict(json.loads(read_file(path)))
        except (ValueError, RecursionError) as error:
            raise FileError(f"{os.fspath(path)} is not a usable manifest: {error}") from None


def initial_words(manifest: Manifest) -> list[tuple[int, int]]:
    """The offset and value of each word that does not start as zero."""
    unknown = [member.base + item.offset for member in manifest.members for item in member.host_words]
    if manifest.address_table:
        unknown.append(layout.table_count_offset(manifest.address_table, manifest.version))
    header = layout.MAGIC, manifest.version, manifest.fingerprint, manifest.size // 4
    return [*enumerate(header), *((offset, layout.UNKNOWN) for offset in sorted(unknown))]


def initial_runs(
    manifest: Manifest,
    address_ranges: Iterable[tuple[int, int]] | None,
    descriptor_counts: Mapping[tuple[int, int], int],
    buffers: Bindings,
    max_size: int = MAX_BYTES,
    addressed: Sequence[host_data.BoundBuffer] = (),
) -> tuple[list[host_data.WordRun], int]:
    """`Manifest.initial_contents` as what to write, in order, into a buffer of zeros; and that buffer's size."""
    appendix = Appendix(manifest.members, buffers, addressed, manifest.size // 4, min(max_size, MAX_BYTES) // 4)
    runs = [(offset, host_data.words(word)) for offset, word in initial_words(manifest)] + appendix.runs
    for member in manifest.members:
        for item in member.descriptor_counts:
            if (count := descriptor_counts.get(item.slot)) is not None:
                if not 0 <= count <= layout.UNKNOWN:
                    raise UsageError(f"{count} is not a number of descriptors")
                runs.append((member.base + item.offset, host_data.words(count)))
    if (table := manifest.address_table) and address_ranges is not None:
        offset = layout.table_count_offset(table, manifest.version)
        runs.append((offset, host_data.range_list(address_ranges, table.capacity)))
    return runs, 4 * appendix.end


def manifest_path(module_path: StrPath) -> str:
    """Where the manifest of `shader.spv` goes: `shader.manifest.json`."""
    return os.fspath(module_path).removesuffix(".spv") + ".manifest.json"


def checksum(module: Module) -> int:
    return zlib.crc32(module.to_bytes(byte_order="little"))


def _from_dict(data: Any) -> Manifest:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'it lacks "format": "{FORMAT}"')
    version = data.get("version")
    if version not in (1, 2):
        raise ValueError(f"it has version {str(version)[:20]}, and this spvmod reads versions 1 and 2")
    modules = [data | {"crc32": data.get("module_crc32")}] if version == 1 else data.get("modules")
    if not (isinstance(modules, list) and all(isinstance(item, dict) for item in modules)):
        raise ValueError("it has version 2, and lacks `modules`")
    manifest = structure(data | {"members": [_older_keys(item) | item for item in modules]}, Manifest)
    if (manifest.set is None) != (manifest.binding is None) or (version == 1 and manifest.set is None):
        raise ValueError("it lacks its set or its binding")
    if manifest.size > MAX_BYTES or manifest.size % 4:
        raise ValueError(f"its size of {manifest.size} is not a number of words within the limit of {MAX_BYTES} bytes")
    _check_members(manifest.members)
    _check_extents(manifest)
    return manifest


def _older_keys(module: dict[str, Any]) -> dict[str, Any]:
    """Up to release 0.2.0, a manifest had its gaps only as `notes`."""
    notes = module.get("notes")
    return {"gaps": [{"text": note, "weight": "limit"} for note in notes] if isinstance(notes, list) else None}


def _check_members(members: Sequence[Member]) -> None:
    earlier = 0
    for member in members:
        values = [value for site in member.sites for value in site.values]
        if any((site.offset is None) != (site.role == "log") for site in member.sites):
            raise ValueError("a site lacks its offset")
        if any(value.width not in (8, 16, 32, 64) or not value.count for value in values):
            raise ValueError("a value has an impossible width or count")
        if not all(shadow.cell_bytes for shadow in member.shadows):
            raise ValueError("a shadow has cells of no bytes")
        if member.first_site != earlier:
            raise ValueError(f"the module {member.name!r} does not follow on from the sites of those before it")
        earlier += len(member.sites)


def _check_extents(manifest: Manifest) -> None:
    extents = [(0, layout.HEADER_WORDS)]
    for member in manifest.members:
        extents += [(member.base + item.offset, 1) for item in member.host_words]
        extents += [(member.base + offset, words) for offset, words in member.slots]
    if manifest.log:
        extents.append((manifest.log.offset, layout.LOG_HEADER_WORDS + manifest.log.capacity))
    if table := manifest.address_table:
        extents.append((table.offset, layout.table_words(table.capacity, manifest.version)))
    end = 0
    for offset, words in sorted(extents):
        if offset < end or offset + words > manifest.size // 4:
            raise ValueError(f"the part at word {offset} overlaps another or lies outside the buffer")
        end = offset + words
