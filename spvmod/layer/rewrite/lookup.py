"""The last rewrite under `exec`: each invocation looks its command up, and records into slots of that command's own.

The layer pushes a cell and an ordinal. The cell leads to a table for this run of the command buffer, and the table's
entry for the ordinal to a row of records, one for each stage. commands/tables.py writes all that. A shader that is
given no such words, or finds another module's record, takes its module's default record, or else the sink.

Most commands record nothing, so a command gets its slots only when an invocation has something to write. They lie in
a chain in the queue's pool, each behind a word that names its record. Every invocation of a command walks the chain
from the same place and takes the first block that is free or its own, so they agree without waiting for each other.
"""

import struct
from collections.abc import Mapping
from enum import IntEnum

import attrs

from spvmod.edit.building.builder import Builder
from spvmod.edit.reshape.struct_members import add_member
from spvmod.enums import LoopControl, Op, StorageClass
from spvmod.instrument.placement import symbols
from spvmod.instrument.placement.addressing import reach_by_address
from spvmod.instrument.placement.relocatable import Needs, detach
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.type_kinds import StructType
from spvmod.ir.values import EntryPoint, Variable
from spvmod.layer.channel.orders import CELLS
from spvmod.module import Module, load


class Record(IntEnum):
    """The words of a record, which is for one stage of one command."""

    TAG = 0
    SLOTS = 1  # 0 until they are claimed
    SEARCH_START = 2  # 0 until the first invocation has set it
    HOST = 3
    FIRST_SITE = 4
    SHARED = 5


class Shared(IntEnum):
    """The words that a module's records in one submission share. The offset and capacity of each region follow."""

    SIZE = 0  # of its slots
    POOL = 1  # a count of the words in use, and then the chain
    LIMIT = 2
    OVERFLOW = 3  # for the commands that the pool has no room for: a word that is set to SIZE, and then slots


RECORD_WORDS = len(Record)
DEFAULTS = 2 * CELLS
"""Where the words start that lead to each module's default record, by its number."""
MOST_VARIANTS = 1 << 18
SINK_RECORD = DEFAULTS + MOST_VARIANTS
_TAG_BITS = 0xA5C00000  # so that no other word passes for a tag
_MOST_STEPS = 4096  # a helper invocation's atomics give undefined values, and its search has to end too


def tag_of(number: int) -> int:
    return _TAG_BITS | number


def region_names(needs: Needs) -> list[str]:
    """In their order after `Shared`. The address table has a fixed place, which the sink's record relies on."""
    return list(dict.fromkeys([symbols.ADDRESS_TABLE, *needs.regions]))


@attrs.frozen
class Placeable:
    """A module that lacks only the numbers which depend on its device and pipeline."""

    needs: Needs
    constants: Mapping[str, int] = attrs.Factory(dict)
    """The id of each one's specialization constant, which has no SpecId."""


def with_numbers(code: bytes, constants: Mapping[str, int], address: int, number: int, position: int) -> bytes:
    """`position` is that of its record in a row."""
    values = {"low": address & 0xFFFFFFFF, "high": address >> 32, "number": number, "row": position * RECORD_WORDS}
    module, patched = load(code), bytearray(code)
    for name, id in constants.items():
        struct.pack_into("<I", patched, 4 * (module[id].word_offset or 0) + 12, values[name])
    return bytes(patched)


def look_commands_up(module: Module, push_offset: int | None) -> Placeable:
    """`push_offset` is that of the layer's two words, or None if the pipeline has no room for them."""
    needs = detach(module, by_address=False)
    if needs.variable is None:
        return Placeable(needs)
    lookup = _Lookup(module, needs)
    for entry in {entry.function: entry for entry in module.entry_points}.values():
        lookup.begin(entry, push_offset)
    lookup.claim_slots_lazily()
    low, high = reach_by_address(lookup.buffer)
    constants = {"low": low.id, "high": high.id, "number": lookup.number.id, "row": lookup.row.id}
    return Placeable(attrs.evolve(needs, features=(*needs.features, "bufferDeviceAddress")), constants)


class _Lookup:
    def __init__(self, module: Module, needs: Needs) -> None:
        self.module, self.needs, self.word = module, needs, module.types.get_int(32)
        buffer = module[needs.variable or 0]
        assert isinstance(buffer, Variable)
        self.buffer = buffer
        self.symbols = {name: module[id] for name, id in needs.symbols.items()}
        self.number, self.row = (module.insert(Op.SpecConstant, 0, type=self.word) for _ in range(2))
        self.record = module.types.create_private_variable(self.word, name="spvmod.record")
        self._push_members: dict[Type, int] = {}

    def _at(self, builder: Builder, index: Instruction, offset: int = 0) -> Instruction:
        return builder.access_chain(self.buffer, 0, builder.i_add(index, int(offset)) if offset else index)

    def _read(self, builder: Builder, index: Instruction, offset: int = 0) -> Instruction:
        return builder.load(self._at(builder, index, offset))

    def _pushed(self, builder: Builder, entry: EntryPoint, offset: int) -> Instruction:
        """An entry point has one block of push constants, so the two words join it."""
        types, pair = self.module.types, self.module.types.get_vector(self.word, 2)
        variable = types.find_push_constant(entry)
        if variable is None:
            block = types.create_struct({"spvmod.command": pair}, offsets=[offset], block=True)
            variable = types.create_variable(StorageClass.PushConstant, block, entry_points=[entry])
            self._push_members[block] = 0
        held = variable.data_type
        assert isinstance(held, StructType)
        if held not in self._push_members:
            self._push_members[held] = add_member(held, "spvmod.command", pair, offset=offset)
        return builder.load(builder.access_chain(variable, self._push_members[held]))

    def begin(self, entry: EntryPoint, push_offset: int | None) -> None:
        """Find the record, ahead of every probe, and give the symbols their values from it."""
        builder = Builder.before(entry.function.entry_block or entry)
        tag = builder.bitwise_or(self.number, _TAG_BITS)

        def own_or(record: Instruction, other: Instruction) -> Instruction:
            return builder.select(builder.i_equal(self._read(builder, record), tag), record, other)

        record = own_or(self._read(builder, self.number, DEFAULTS), builder.constant(SINK_RECORD))
        if push_offset is not None:
            pushed = self._pushed(builder, entry, push_offset)
            cell, ordinal = (builder.composite_extract(pushed, at) for at in (0, 1))
            table = self._read(builder, builder.i_mul(builder.bitwise_and(cell, CELLS - 1), 2))
            is_listed = builder.u_less_than(ordinal, self._read(builder, table))
            row = self._read(builder, builder.select(is_listed, builder.i_add(table, ordinal), 0), 1)
            record = own_or(builder.i_add(row, self.row), record)
        builder.store(self.record, record)
        places = {symbols.HOST: Record.HOST, symbols.FIRST_SITE: Record.FIRST_SITE}
        for name in places.keys() & self.symbols.keys():
            builder.store(self.symbols[name], self._read(builder, record, places[name]))
        names = [name for region in region_names(self.needs) for name in (region, symbols.capacity_of(region))]
        for at, name in enumerate(names, len(Shared)):
            if name in self.symbols:
                builder.store(self.symbols[name], self._read(builder, self._read(builder, record, Record.SHARED), at))

    def claim_slots_lazily(self) -> None:
        base = self.symbols.get(symbols.BASE)
        loads = [user for user in base.uses if user.opcode == Op.Load] if base else []
        if not loads:
            return
        claim = self._claiming_function()
        for item in loads:
            item.replace_uses_with(Builder.before(item).call(claim))
            item.erase()

    def _claiming_function(self) -> Function:
        with Builder.new_function(self.module, self.word, name="spvmod.slots") as builder:
            record = builder.load(self.record)
            slots = builder.variable(self.word, self._read(builder, record, Record.SLOTS))
            with builder.if_(builder.i_equal(builder.load(slots), 0)):
                builder.store(slots, self._claim(builder, record))
                builder.store(self._at(builder, record, Record.SLOTS), builder.load(slots))
            builder.return_value(builder.load(slots))
        for loop in builder.function.instructions(Op.LoopMerge):
            loop.loop_control = LoopControl.DontUnroll
        return builder.function

    def _claim(self, builder: Builder, record: Instruction) -> Instruction:
        shared = self._read(builder, record, Record.SHARED)
        size, pool, limit, overflow = (self._read(builder, shared, field) for field in Shared)
        end = builder.i_add(builder.i_add(builder.atomic_load(self._at(builder, pool)), pool), 1)
        agreed = builder.atomic_compare_exchange(
            self._at(builder, record, Record.SEARCH_START), value=end, comparator=0
        )
        place = builder.variable(self.word, builder.select(builder.i_equal(agreed, 0), end, agreed))
        found = builder.variable(self.word, overflow)
        with builder.for_(_MOST_STEPS):
            at = builder.load(place)
            last = builder.i_add(at, size)
            with builder.if_(builder.u_greater_than_equal(builder.glsl.u_max(at, last), limit)):
                builder.break_()
            owner = builder.atomic_compare_exchange(self._at(builder, at), value=record, comparator=0)
            with builder.if_(builder.logical_or(builder.i_equal(owner, 0), builder.i_equal(owner, record))):
                builder.atomic_u_max(self._at(builder, pool), value=builder.i_sub(last, pool))
                builder.store(found, at)
                builder.break_()
            # Records lie below the pool, and the minimums keep a helper invocation within the buffer.
            others = self._read(builder, builder.glsl.u_min(owner, pool), Record.SHARED)
            length = self._read(builder, builder.glsl.u_min(others, pool), Shared.SIZE)
            builder.store(place, builder.i_add(builder.i_add(at, length), 1))
        with builder.if_(builder.i_equal(builder.load(found), overflow)):
            builder.store(self._at(builder, overflow), size)
        return builder.i_add(builder.load(found), 1)
