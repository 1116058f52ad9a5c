"""The rules for instructions that read and write memory."""

from collections.abc import Sequence

import attrs

from spvmod import (
    ControlFlow,
    Instruction,
    MemoryAccess,
    MemoryAnalysis,
    Op,
    StorageClass,
    Type,
    Variable,
    trace_pointer,
)
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.words import Word
from spvmod.types.layout_tree import is_composite

from .bound_memory import BUFFERS, BoundMemory
from .cells import DEFINED, UNREAD_ORIGIN, Cell, Cells, Values, unwritten_label
from .code import Code
from .effects import INDEX, Effects, Severity
from .graph import UNREAD, UNWRITTEN, ZERO, Node, Point
from .memory import Contents, VariableContents, WorkgroupSlice
from .operations import TOO_LARGE
from .outputs import severity_of_store
from .storage import Form, Storage, pointee_of
from .variable_cells import VariableCells

_PLACES = {**dict.fromkeys(BUFFERS, "a buffer"), StorageClass.Image: "an image", StorageClass.Output: "an output"}
# OpAtomicAnd is how a compiler clears one byte of a word, when it has no 8-bit stores.
_REPLACING = (Op.AtomicStore, Op.AtomicExchange, Op.AtomicAnd)


@attrs.frozen
class Loaded:
    """A value with too many scalars to have cells. Its shadow stays in the memory that it was loaded from."""

    memory: Contents
    spot: Node
    if_unwritten: Node
    point: Point
    writes: int
    """How many writes had been seen at the load."""

    @property
    def origins(self) -> list[Node]:
        return [self.memory.channel, self.if_unwritten]


class Accesses:
    def __init__(
        self, values: Values, effects: Effects, storage: Storage, bound: BoundMemory, pool_bytes: int | None
    ) -> None:
        self._values, self._graph, self._effects, self._storage = values, values.graph, effects, storage
        self._bound = bound
        self.state: VariableCells
        self.large: dict[Instruction, Loaded] = {}
        self._read_from: dict[Node, Node] = {}
        self.writes = 0
        """Counts whatever may change shadow memory."""
        home = WorkgroupSlice(values, pool_bytes)
        groups = [group for group in dict.fromkeys(storage.groups.values()) if group.form is Form.MEMORY]
        self.memories = {group: VariableContents(group, values, home) for group in groups}
        self._whole_stores: dict[Instruction, Instruction] = {}  # the latest to each variable of an invocation's own

    def start(self, variable: Variable) -> None:
        """The variable's life begins."""
        _, group = self._storage.group_of(variable)
        if group in self.memories:
            self.memories[group].start(variable)
        elif group:
            first = DEFINED if variable.initializer else Cell(self._unread())
            self.state[variable] = (first,) * self._values.count(pointee_of(variable))

    def _unread(self) -> Node:
        return self._graph.add(lambda code: UNREAD_ORIGIN, holds=UNREAD | UNWRITTEN)

    def span(self, pointer: Instruction) -> slice:
        path = trace_pointer(pointer)
        return self._values.span(pointee_of(path.root), [literal_index(step.value) for step in path.steps])

    def contents(self, variable: Variable) -> Cells:
        """Its cells as they are now. Those that nothing has written have the origin UNREAD_ORIGIN."""
        _, group = self._storage.group_of(variable)
        if group not in self.memories:
            return self.state[variable] if group and variable in self.state else ()
        memory, type = self.memories[group], pointee_of(variable)
        unread = ZERO if variable.initializer else self._unread()
        return memory.read(memory.locate(variable, type), self._values.count(type), unread)

    def follow(self, item: Instruction, accesses: Sequence[MemoryAccess]) -> None:
        values, (first, *_) = self._values, accesses
        addresses = [cell for access in accesses for cell in values.shadows.get(access.operand, ())]
        self._effects.use(item, addresses, INDEX)
        if first.kind == "atomic" and first.extent == "whole":
            self._atomic(item, first.operand)
        elif item.opcode == Op.Load:
            self._keep(item, self._read(item, item.pointer, item.result_type))
        elif item.opcode == Op.CopyMemory and first.type:
            self._write(item, item.target, first.type, self._read(item, item.source, first.type))
        elif item.opcode == Op.Store:
            stored = self.large.get(item.object) or values.of(item.object)
            self._write(item, item.pointer, item.object.result_type, stored)
        elif item.opcode == Op.ExtInst:  # Modf and Frexp write a second result, and the interpolations only read
            if first.kind == "write" and first.type:
                values.set(item, cells := tuple(Cell(cell.origin) for cell in values.of(item.arguments[0])))
                self._write(item, first.operand, first.type, cells)
        else:
            for access in accesses:
                self._follow_open(item, access)

    def _follow_open(self, item: Instruction, access: MemoryAccess) -> None:
        """An access whose extent only the device knows. A group that is written in that way is unchecked."""
        place = _PLACES.get(access.operand.result_type.storage_class)
        root, group = self._storage.group_of(access.operand)
        if access.kind == "write" and place and item.has_operand("object"):
            self._effects.store(item, self._values.of(item.object), place)
            if self._bound.follows(access.operand):
                self._bound.write_matrix(access)
        elif access.kind == "read" and group:
            source = self._values.source(item, "", UNWRITTEN)
            reason = f"what Op{item.opcode.name} reads from {group.name_for(root)} counts as defined"
            self._effects.lose(item, [source], reason)

    def follow_image(self, item: Instruction) -> None:
        """After the rules for its operands. A sparse read's first cell is its status, which is always defined."""
        values, bound = self._values, self._bound
        for access in (x for x in MemoryAnalysis.accesses_by(item) if x.kind != "query" and bound.follows(x.operand)):
            if access.kind == "write":
                bound.write(bound.locate_texel(access))
            elif item.type:
                (texel,) = bound.read(bound.locate_texel(access), 1, bound.source(item, access.operand))
                cells, kept = values.of(item), int(item.result_type.is_struct)
                values.set(
                    item, [*cells[:kept], *(Cell(self._graph.worst([x.origin, texel.origin])) for x in cells[kept:])]
                )

    def _keep(self, item: Instruction, shadow: Cells | Loaded) -> None:
        if isinstance(shadow, Loaded):
            self.large[item] = shadow
        else:
            self._values.set(item, shadow)

    def _read(self, item: Instruction, pointer: Instruction, type: Type) -> Cells | Loaded:
        root, group = self._storage.group_of(pointer)
        values, graph = self._values, self._graph
        if group is None:
            if not self._bound.follows(pointer):
                return values.defined(type)
            spot, if_unwritten = self._bound.locate(pointer, type), self._bound.source(item, pointer)
            return self._cells_of(Loaded(self._bound, spot, if_unwritten, graph.point, self.writes), type)
        label = unwritten_label(group.name_for(root))
        if group.form is Form.CELLS:

            def named(code: Code, origin: Word, node: Node) -> Word:
                if not node.holds & UNREAD:
                    return origin
                return code.select(
                    code.apply(Op.IEqual, origin, UNREAD_ORIGIN), values.probes.mark(item, label), origin
                )

            def read(node: Node) -> Node:
                made = graph.add(lambda code, origin: named(code, origin, node), [node], drops=UNREAD)
                self._read_from[made] = node
                return made

            return tuple(Cell(read(cell.origin), cell.bits) for cell in self.state[root][self.span(pointer)])
        is_filled = self._follows_whole_store(item, root) or any(variable.initializer for variable in group.variables)
        memory, if_unwritten = self.memories[group], ZERO if is_filled else values.source(item, label, UNWRITTEN)
        return self._cells_of(
            Loaded(memory, memory.locate(pointer, type), if_unwritten, graph.point, self.writes), type
        )

    def _follows_whole_store(self, read: Instruction, root: Instruction) -> bool:
        """Compilers copy a constant table into a variable to index it, and that should need no shadow."""
        store = self._whole_stores.get(root)
        if store is None or read.function is None or store.function is not read.function:
            return False
        return store.block is read.block or ControlFlow(read.function).dominates(store, read)

    def _cells_of(self, loaded: Loaded, type: Type) -> Cells | Loaded:
        count = self._values.count(type)
        return loaded.memory.read(loaded.spot, count, loaded.if_unwritten) if count else loaded

    def follow_large(self, item: Instruction, operand: Instruction) -> None:
        """For an instruction other than a store that uses a large value."""
        loaded, graph = self.large[operand], self._graph
        if item.opcode in (Op.CopyObject, Op.CopyLogical):
            self.large[item] = loaded
        elif item.opcode == Op.CompositeExtract:
            point, graph.point = graph.point, loaded.point
            part = attrs.evolve(loaded, spot=loaded.memory.part(loaded.spot, item.indexes))
            self._keep(item, self._cells_of(part, item.result_type))
            graph.point = point
        else:
            self._effects.lose(item, loaded.origins, TOO_LARGE)

    def _write(self, item: Instruction, pointer: Instruction, type: Type, shadow: Cells | Loaded) -> None:
        root, group = self._storage.group_of(pointer)
        memory = self.memories.get(group) if group else None
        place = _PLACES.get(pointer.result_type.storage_class)
        if pointer is root and pointer.result_type.storage_class != StorageClass.Output:
            self._whole_stores[root] = item
        if isinstance(shadow, Loaded):
            source = shadow.memory
            is_plain = isinstance(source, VariableContents) and not source.is_overlaid and shadow.writes == self.writes
            if memory and not (place or memory.is_overlaid) and is_plain:
                assert isinstance(source, VariableContents)
                self.writes += 1
                return memory.copy(memory.locate(pointer, type), source, shadow.spot, shadow.if_unwritten)
            self._effects.lose(item, shadow.origins, TOO_LARGE)
            shadow = ()
        is_swizzle = item.opcode == Op.Store and item.object.opcode in (Op.VectorShuffle, Op.CompositeInsert)
        if place and group and not memory and is_swizzle:
            return self._write_swizzle(item, root, self.span(pointer), shadow)
        if place and shadow:
            severity: Severity = severity_of_store(item, root) if place == "an output" else "error"
            self._effects.store(item, shadow, place, severity)
        # What has been reported counts as defined from here on. So does a cooperative matrix once an element is set.
        if place or (
            group and not all(is_composite(x.container) or x.position < 0 for x in trace_pointer(pointer).steps)
        ):
            shadow = self._values.defined(type)
        if memory:
            self.writes += 1
            spot = memory.locate(pointer, type)
            memory.write(spot, type, shadow) if shadow else memory.fill(spot)
        elif group:
            self.replace(root, self.span(pointer), shadow)
        elif self._bound.follows(pointer):
            self._bound.write(self._bound.locate(pointer, type))

    def _write_swizzle(self, item: Instruction, root: Instruction, span: slice, cells: Cells) -> None:
        """Some compilers assign to a swizzle by storing the other components back, which leaves those as they were."""
        pairs = [
            (self._read_from.get(new.origin) is old.origin, old, new)
            for old, new in zip(self.state[root][span], cells, strict=True)
        ]
        changed = [new for is_kept, _, new in pairs if not is_kept or new.origin is ZERO]
        self._effects.store(item, changed, "an output", severity_of_store(item, root))
        self.replace(root, span, tuple(old if is_kept else DEFINED for is_kept, old, _ in pairs))

    def replace(self, root: Instruction, span: slice, cells: Cells) -> None:
        old = self.state[root]
        self.state[root] = old[: span.start] + cells + old[span.stop :]

    def _atomic(self, item: Instruction, pointer: Instruction) -> None:
        values, graph = self._values, self._graph
        type = item.type or (item.value.result_type if item.has_operand("value") else pointee_of(pointer))
        given = [item.get_operand(name) for name in ("value", "comparator") if item.has_operand(name)]
        operand = graph.worst(cell.origin for value in given for cell in values.of(value))
        old = self._read(item, pointer, type) if item.type else ()
        assert not isinstance(old, Loaded)
        _, group = self._storage.group_of(pointer)
        place = _PLACES.get(pointer.result_type.storage_class)
        if item.opcode in _REPLACING:
            self._write(item, pointer, type, (Cell(operand),) * values.count(type))
        elif item.opcode != Op.AtomicLoad and place:
            self._effects.use(item, [Cell(operand), *old], f"is stored in {place}")
            return
        elif group in self.memories:
            self.writes += 1
            self.memories[group].taint(self.memories[group].locate(pointer, type), operand)
        values.set(item, old)
