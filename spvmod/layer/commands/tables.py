"""The records by which shaders find their host words, slots and regions. rewrite/lookup.py reads them."""

import bisect
from collections.abc import Sequence
from typing import Any

import attrs

from spvmod.instrument.format import descriptions as layout
from spvmod.instrument.format import host_data
from spvmod.instrument.format.descriptions import UNKNOWN, BoundSizes, DescriptorCount, Gap, HostWord, Shadow
from spvmod.instrument.format.host_data import BoundBuffer
from spvmod.instrument.placement import symbols
from spvmod.layer.channel import orders
from spvmod.layer.commands.follower import Follower, overriding
from spvmod.layer.commands.memory import SINK, SINK_REGION, UNKNOWN_WORDS
from spvmod.layer.commands.submission import MORE_ROOM, OutOfRoom, Run, Submission
from spvmod.layer.rewrite.lookup import DEFAULTS, RECORD_WORDS, Shared, region_names, tag_of
from spvmod.layer.state.addresses import Addresses
from spvmod.layer.state.descriptors import Bound, Descriptor
from spvmod.layer.state.pipelines import Variant

_NULL = BoundBuffer(UNKNOWN - 1, None)  # Vulkan makes every access through a null descriptor safe
_SMALL_LOG = 1 << 20


def _sized(item: Descriptor | None) -> BoundBuffer | None:
    if item is None or item.is_gone:
        return None
    return BoundBuffer(max(1, item.size), None) if item.buffer or item.contents is not None else _NULL


def sizes_of(bound: Bound) -> host_data.Descriptors:
    if "sizes" not in bound.memo:
        bound.memo["sizes"] = list(map(_sized, bound.descriptors))
    return bound.memo["sizes"]  # type: ignore[no-any-return]


@attrs.define(eq=False)
class Module:
    """A variant in one submission."""

    shared: int
    tag: int
    block_words: int
    """Of one command's slots in the pool."""
    quiet: int | None = None
    """As `shared`, without the log, for commands that were not chosen."""
    part: int = 0
    """The position of its overflow in what the submission returns."""
    has_log: bool = False


class Tables:
    """Those of one submission."""

    def __init__(
        self, submission: Submission, addresses: Addresses, followers: Sequence[Follower], is_busy: bool
    ) -> None:
        """`is_busy` says that many outboxes are in use, so that this one has to be small."""
        self._submission, self._addresses, self._is_busy = submission, addresses, is_busy
        self._followers = overriding(followers, Follower.host_words)
        self.address_changes = addresses.changes
        self.modules: dict[Variant, Module] = {}
        self.rows: list[Run] = []
        """Those that have one, in its order."""
        self.first_sites: list[int] = []
        self.loggers: list[tuple[Run | None, Variant]] = []
        """With `first_sites`, from a log entry's number to who wrote it."""
        self.pool, self.log = range(0), range(0)
        self.pool_part = self.log_part = self.sink_part = -1
        self._sites = self._wanted = self._kept = 0
        self._limits: list[int] = []
        self._defaults: set[Variant] = set()
        self._tables: dict[object, Any] = {}
        self._hosts: dict[tuple[int, ...], int] = {}

    def add_row(self, run: Run) -> int:
        """Returns its place, or 0 if no module of the command looks for one."""
        row: list[int] = []
        for variant in run.call.variants:
            if variant.needs and variant.knows_command:
                module = self.modules.get(variant) or self._add_module(variant)
                shared = module.shared if run.is_chosen else self._quiet(module, variant)
                first_site = self._first_site(run, variant) if module.has_log else 0
                at = variant.position * RECORD_WORDS
                row += [0] * (at - len(row))
                row[at : at + RECORD_WORDS] = module.tag, 0, 0, self._host(run, variant), first_site, shared
                self._wanted += module.block_words
            elif variant.needs:
                self.add_default(variant)
        if not row:
            return 0
        run.row = self._submission.add_words(row)
        self.rows.append(run)
        return run.row

    def owner_of(self, record: int) -> tuple[Run, Variant] | None:
        """Of the record at a place."""
        at = bisect.bisect_right(self.rows, record, key=lambda run: run.row)
        if not at:
            return None
        run = self.rows[at - 1]
        owners = (x for x in run.call.variants if x.needs and run.row + x.position * RECORD_WORDS == record)
        return next(((run, variant) for variant in owners), None)

    def add_default(self, variant: Variant) -> None:
        """For the runs of a module that cannot tell their command. They share its overflow."""
        if variant in self._defaults or variant.needs is None:
            return
        submission, module = self._submission, self.modules.get(variant) or self._add_module(variant)
        first_site, host = self._first_site(None, variant), self._host(None, variant)
        place = submission.add_words([module.tag, 0, 0, host, first_site, self._copy(module, variant)])
        submission.orders[0].append(orders.Write(4 * (DEFAULTS + variant.number), host_data.words(place)))
        self._defaults.add(variant)

    def _first_site(self, run: Run | None, variant: Variant) -> int:
        self.first_sites.append(self._sites)
        self.loggers.append((run, variant))
        self._sites += len(variant.member.sites)
        return self.first_sites[-1]

    def _host(self, run: Run | None, variant: Variant) -> int:
        given: dict[int, int] = {}
        bound = run.bound if run and variant.knows_descriptors else {}
        if run and variant.knows_descriptors:
            for follower in self._followers:
                given |= follower.host_words(self._submission, run, variant)
        words = tuple(
            [
                given.get(item.offset)
                or (self._bound_word(item, found) if (found := bound.get(slot)) else self._unbound(run, variant, item))
                for slot, item in variant.host_words
            ]
        )
        return self._hosts.get(words) or self._hosts.setdefault(words, self._submission.add_words(words))

    def _bound_word(self, item: HostWord, bound: Bound) -> int:
        """It is kept with the binding, unless it is the place of a table in this submission."""
        kind = type(item)
        if kind is Shadow:
            return UNKNOWN
        memo, key = (self._tables, bound) if isinstance(item, BoundSizes) and item.is_array else (bound.memo, kind)
        if (word := memo.get(key)) is None:
            word = memo[key] = host_data.host_word(item, sizes_of(bound), _no_shadow, self._submission.add_words)
        return word

    def _unbound(self, run: Run | None, variant: Variant, item: HostWord) -> int:
        if isinstance(item, DescriptorCount) and item.slot in variant.layout_counts:
            return variant.layout_counts[item.slot]
        if run and variant.knows_descriptors and not isinstance(item, Shadow):  # nothing is bound there
            return host_data.host_word(item, [], _no_shadow, self._submission.add_words)
        return UNKNOWN

    def _add_module(self, variant: Variant) -> Module:
        """Overflows lie at the end of the pool, which is all zeros between submissions."""
        assert variant.needs
        submission, size = self._submission, variant.member.slot_words
        self.pool = self.pool or submission.region("pool", submission.records.words // 16) or range(0)
        if self._kept + 1 + size >= len(self.pool) or self.pool.start < submission.room.start:
            raise OutOfRoom
        regions = [word for name in region_names(variant.needs) for word in self._region(name, variant)]
        overflow = self.pool.stop - self._kept - 1 - size
        module = Module(
            submission.add_words([size, self.pool.start, 0, overflow, *regions]), tag_of(variant.number), 1 + size
        )
        module.part, module.has_log = submission.drain(overflow, size), symbols.LOG in variant.needs.regions
        self._kept += 1 + size
        self._limits.append(module.shared + Shared.LIMIT)
        self.modules[variant] = module
        return module

    def _copy(self, module: Module, variant: Variant) -> int:
        """Another `Shared`, whose limit is still 0."""
        assert variant.needs
        start = module.shared - self._submission.room.start
        return self._submission.add_words(
            self._submission.words[start:][: len(Shared) + 2 * len(region_names(variant.needs))]
        )

    def _quiet(self, module: Module, variant: Variant) -> int:
        assert variant.needs
        if module.quiet is None:
            module.quiet = self._copy(module, variant)
            self._limits.append(module.quiet + Shared.LIMIT)
            if module.has_log:
                at = module.quiet + len(Shared) + 2 * region_names(variant.needs).index(symbols.LOG)
                self._submission.set_word(at, SINK_REGION)
                self._submission.set_word(at + 1, 0)
        return module.quiet

    def _region(self, name: str, variant: Variant) -> tuple[int, int]:
        """Its offset and capacity."""
        assert variant.needs
        submission, capacity = self._submission, variant.needs.regions.get(name)
        if name == symbols.ADDRESS_TABLE:
            return (UNKNOWN_WORDS, 0) if capacity is None else self._address_table()
        if name == symbols.LOG:
            return self._log(capacity or 0)
        if found := submission.region((name, capacity), capacity or 0):
            return found.start, len(found)
        submission.gaps.append(Gap(f"a check had no room for its {name}; {MORE_ROOM}"))
        return SINK_REGION, 0

    def _log(self, asked: int) -> tuple[int, int]:
        """It takes what it can get, since a line that does not fit is lost."""
        submission, records = self._submission, self._submission.records
        if not self.log:
            length = min(max(asked + layout.LOG_HEADER_WORDS, records.words // 4), records.largest_free * 3 // 4)
            found = submission.region("log", length) or range(SINK_REGION, SINK_REGION + layout.LOG_HEADER_WORDS)
            self.log = found[: max(asked, _SMALL_LOG) + layout.LOG_HEADER_WORDS] if self._is_busy else found
            self.log_part = submission.drain(self.log.start, len(self.log) - layout.LOG_HEADER_WORDS, extra=1)
        return self.log.start, len(self.log) - layout.LOG_HEADER_WORDS

    def _address_table(self) -> tuple[int, int]:
        submission, queue = self._submission, self._submission.queue
        if queue.address_changes != self._addresses.changes:
            ranges = [(item.address or 0, item.size) for item in self._addresses]
            table = host_data.range_list(ranges, len(ranges))
            # An outgrown table may still be in use, so it stays. Each is twice as long as the last.
            length = 1 << max(12, (len(table) // 4 + layout.RANGE_WORDS).bit_length())
            found = submission.region((symbols.ADDRESS_TABLE, length), length, is_zeroed=False)
            if found is None:
                submission.gaps.append(
                    Gap(f"device addresses were not checked, as their table did not fit; {MORE_ROOM}")
                )
                return UNKNOWN_WORDS, 0
            submission.orders[0].append(orders.Write(4 * found.start, table + bytes(4 * layout.RANGE_WORDS)))
            queue.regions[symbols.ADDRESS_TABLE], queue.address_changes = found, self._addresses.changes
        found = queue.regions[symbols.ADDRESS_TABLE]
        return found.start, (len(found) - 1) // layout.RANGE_WORDS

    def end(self) -> None:
        submission = self._submission
        if self.modules:
            chain = min(self._wanted, len(self.pool) - self._kept - 1)
            for place in self._limits:
                submission.set_word(place, self.pool.start + 1 + chain)
            self.pool_part = submission.drain(self.pool.start, chain)
        self.sink_part = submission.drain(SINK, 1)


def _no_shadow(shadow: Shadow, bound: host_data.Descriptors) -> None:
    return None
