"""The manifest: all that a host needs to bind, fill and read a record buffer. docs/formats.md gives the format."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import attrs

from spvmod.errors import FileError
from spvmod.files import StrPath, read_file, write_file
from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import host_data, schema
from spvmod.instrument.format.descriptions import MAX_BYTES, DescriptorCount, Entry, Mark, Member, Region, Shadow, Site
from spvmod.instrument.format.host_data import BoundBuffer
from spvmod.instrument.format.schema import ADDED_LATER
from spvmod.module import Module

FORMAT = "spvmod-manifest"

# Version 1 describes its one module at the top level, with these keys. Version 2 has `modules` in their place.
_OF_ONE_MODULE: dict[str, Any] = {
    "module_crc32": 0,
    "sources": {},
    **{key: [] for key in ("entry_points", "sites", "marks", "descriptor_counts", "shadows", "notes")},
}
_OF_A_SET: dict[str, Any] = {"modules": None, "address_spec_id": None}


@attrs.frozen(kw_only=True)
class Manifest:
    """Where the record buffer is bound, how large it is, what the device needs, and what each part of it means.

    That of a `RecordSet` has `modules`, each with its own sites, entry points, sources and notes, and leaves the
    attributes of those names empty.
    """

    set: int | None
    """None, as is `binding`, where the modules reach the buffer by its device address."""
    binding: int | None
    size: int
    """In bytes."""
    features: tuple[str, ...]
    """The Vulkan features that the probes need beyond those that the shader did."""
    module_crc32: int
    entry_points: tuple[Entry, ...]
    sites: tuple[Site, ...]
    log: Region | None
    address_table: Region | None
    descriptor_counts: tuple[DescriptorCount, ...]
    sources: Mapping[str, Mapping[str, str]]
    """The text that the module embeds, by file and line number."""
    notes: tuple[str, ...]
    """What was left unchecked, and why."""
    fingerprint: int
    """Stands in the buffer's header too, so that a buffer is never read with another build's manifest."""
    properties: tuple[str, ...] = attrs.field(default=(), metadata=ADDED_LATER)
    """The Vulkan device properties that have to be true, beyond those that the shader needed."""
    marks: tuple[Mark, ...] = attrs.field(default=(), metadata=ADDED_LATER)
    shadows: tuple[Shadow, ...] = attrs.field(default=(), metadata=ADDED_LATER)
    modules: tuple[Member, ...] | None = attrs.field(default=None, metadata=ADDED_LATER)
    address_spec_id: int | None = attrs.field(default=None, metadata=ADDED_LATER)
    """The SpecId that takes the low word of the buffer's address. The next one takes the high word."""

    @cached_property
    def version(self) -> int:
        """Of the format: 1 for one module with a buffer of its own, and 2 for a set."""
        return 1 if self.modules is None else 2

    def initial_contents(
        self,
        address_ranges: Iterable[tuple[int, int]] | None = None,
        descriptor_counts: Mapping[tuple[int, int], int] | None = None,
        *,
        buffers: Mapping[tuple[int, int], Sequence[BoundBuffer]] | None = None,
        max_size: int = MAX_BYTES,
    ) -> bytes:
        """What the buffer has to hold before a run.

        `address_ranges` gives (address, size) of every buffer that the shader may reach through a device pointer, and
        `descriptor_counts` the length of each unbounded descriptor array by (set, binding). `buffers` describes what
        is bound, for the checks that keep a shadow of each buffer: the contents are then longer than `size`, up to
        `max_size` bytes, and serve one dispatch. What is not given is not checked, and the report says so.
        """
        runs, size = initial_runs(self, address_ranges, descriptor_counts or {}, buffers or {}, max_size)
        data = bytearray(size)
        for offset, run in runs:
            data[4 * offset : 4 * offset + len(run)] = run
        return bytes(data)

    def check_module(self, module: Module) -> None:
        """Raise unless this is the very module that the manifest was written for, or one of them."""
        if checksum(module) not in [member.crc32 for member in members_of(self)]:
            raise FileError("the manifest was written for another build of this module; instrument it again")

    def to_dict(self) -> dict[str, Any]:
        head = {"format": FORMAT, "version": self.version, "initial_words": initial_words(self)}
        left_out = _OF_A_SET if self.modules is None else _OF_ONE_MODULE
        body = {key: item for key, item in attrs.asdict(self).items() if key not in left_out}
        return json.loads(json.dumps(head | body))  # type: ignore[no-any-return]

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


def members_of(manifest: Manifest) -> tuple[Member, ...]:
    """The modules of a manifest of either version, so that one piece of code serves both."""
    if manifest.modules is not None:
        return manifest.modules
    fields = {name: getattr(manifest, name) for name in _OF_ONE_MODULE if name != "module_crc32"}
    return (Member(crc32=manifest.module_crc32, **fields),)


def initial_words(manifest: Manifest) -> list[tuple[int, int]]:
    """The offset and value of each word that does not start as zero."""
    unknown = [offset for member in members_of(manifest) for offset in member.host_words]
    if manifest.address_table:
        unknown.append(layout.table_count_offset(manifest.address_table, manifest.version))
    header = layout.MAGIC, manifest.version, manifest.fingerprint, manifest.size // 4
    return [*enumerate(header), *((offset, layout.UNKNOWN) for offset in sorted(unknown))]


def initial_runs(
    manifest: Manifest,
    address_ranges: Iterable[tuple[int, int]] | None,
    descriptor_counts: Mapping[tuple[int, int], int],
    buffers: Mapping[tuple[int, int], Sequence[BoundBuffer]],
    max_size: int = MAX_BYTES,
) -> tuple[list[host_data.WordRun], int]:
    """`Manifest.initial_contents` as what to write, in order, into a buffer of zeros; and that buffer's size."""
    members, table = members_of(manifest), manifest.address_table
    runs = [(offset, host_data.words(word)) for offset, word in initial_words(manifest)]
    runs += host_data.descriptor_words(members, descriptor_counts)
    if table and address_ranges is not None:
        offset = layout.table_count_offset(table, manifest.version)
        runs.append((offset, host_data.range_list(address_ranges, table.capacity)))
    shadows, end = host_data.lay_out_shadows(members, buffers, manifest.size // 4, min(max_size, MAX_BYTES) // 4)
    return runs + shadows, 4 * end


def manifest_path(module_path: StrPath) -> str:
    """Where the manifest of `shader.spv` goes: `shader.manifest.json`."""
    return os.fspath(module_path).removesuffix(".spv") + ".manifest.json"


def checksum(module: Module) -> int:
    return zlib.crc32(module.to_bytes(byte_order="little"))


def with_fingerprint(manifest: Manifest) -> Manifest:
    return attrs.evolve(manifest, fingerprint=zlib.crc32(ascii(attrs.evolve(manifest, fingerprint=0)).encode()))


def _from_dict(data: Any) -> Manifest:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'it lacks "format": "{FORMAT}"')
    version = data.get("version")
    if version not in (1, 2):
        raise ValueError(f"it has version {str(version)[:20]}, and this spvmod reads versions 1 and 2")
    manifest: Manifest = schema.read(data | (_OF_A_SET if version == 1 else _OF_ONE_MODULE), Manifest, "manifest")
    if manifest.version != version:
        raise ValueError("it has version 2, and lacks `modules`")
    if (manifest.set is None) != (manifest.binding is None) or (version == 1 and manifest.set is None):
        raise ValueError("it lacks its set or its binding")
    if manifest.size > MAX_BYTES or manifest.size % 4:
        raise ValueError(f"its size of {manifest.size} is not a number of words within the limit of {MAX_BYTES} bytes")
    _check_members(members_of(manifest))
    _check_extents(manifest)
    return manifest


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
    slots: set[tuple[int, int]] = set()  # a set, since sites that always count the same share one
    extents = [(0, layout.HEADER_WORDS)]
    for member in members_of(manifest):
        extents += [(offset, 1) for offset in member.host_words]
        slots.update((member.base + site.offset, site.words) for site in member.sites if site.offset is not None)
    if manifest.log:
        extents.append((manifest.log.offset, layout.LOG_HEADER_WORDS + manifest.log.capacity))
    if table := manifest.address_table:
        extents.append((table.offset, layout.table_words(table.capacity, manifest.version)))
    end = 0
    for offset, words in sorted([*extents, *slots]):
        if offset < end or offset + words > manifest.size // 4:
            raise ValueError(f"the part at word {offset} overlaps another or lies outside the buffer")
        end = offset + words
