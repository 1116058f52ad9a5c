"""Passing shadows between functions.

Signatures stay as they are. Each word travels in a Private variable of its own, which the driver removes when it
inlines the call. The cells of a variable that the callee can reach are copied in before the call, and out after it.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property

from spvmod import Function, Instruction, Op, StorageClass, Variable, memory_operands_of
from spvmod.edit.words import Word

from .cells import Cell, Cells, Values
from .code import Code
from .graph import EFFECT, Node
from .storage import Form, Storage

EMITS = (Op.EmitVertex, Op.EmitStreamVertex)


class _Mailbox:
    def __init__(self, values: Values) -> None:
        self._types, self._graph, self._channel = values.probes.module.types, values.graph, values.graph.channel()

    @cached_property
    def _variable(self) -> Variable:
        word = self._types.get_int(32)
        return self._types.create_private_variable(word, initializer=self._types.get_zero(word))

    def post(self, node: Node) -> None:
        def make(code: Code, word: Word) -> None:
            code.builder.store(self._variable, word)

        self._graph.write(self._channel, make, [node])

    def fetch(self) -> Node:
        return self._graph.add(lambda code, _: code.builder.load(self._variable), [self._channel], drops=EFFECT)


class Mail:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._boxes: dict[Hashable, list[tuple[_Mailbox, _Mailbox]]] = {}

    def _pairs(self, address: Hashable, count: int) -> list[tuple[_Mailbox, _Mailbox]]:
        if address not in self._boxes:
            self._boxes[address] = [(_Mailbox(self._values), _Mailbox(self._values)) for _ in range(count)]
        return self._boxes[address]

    def post(self, address: Hashable, cells: Cells) -> None:
        for (origin, bits), cell in zip(self._pairs(address, len(cells)), cells, strict=True):
            origin.post(cell.origin)
            bits.post(cell.bits)

    def fetch(self, address: Hashable, count: int) -> Cells:
        return tuple(Cell(origin.fetch(), bits.fetch()) for origin, bits in self._pairs(address, count))


class Reach:
    """Which variables and parameters of the form CELLS each block writes and each function uses, callees included."""

    def __init__(self, storage: Storage, callees_first: Sequence[Function]) -> None:
        self._storage = storage
        roots = [root for root, group in storage.groups.items() if group.form is Form.CELLS]
        self._outputs = [x for x in roots if isinstance(x, Variable) and x.storage_class == StorageClass.Output]
        self.written: dict[Instruction, dict[Instruction, None]] = {}
        """By block and by function."""
        self.globals: dict[Function, dict[Instruction, None]] = {}
        for function in callees_first:
            used: list[Instruction] = []
            self.written[function] = {}
            for block in function.blocks:
                written = self.written[block] = {}
                for item in block.instructions():
                    for root, is_written in self._touched(item):
                        used.append(root)
                        written.update({root: None} if is_written else {})
                self.written[function] |= written
            self.globals[function] = {root: None for root in used if root.function is None}

    def _touched(self, item: Instruction) -> list[tuple[Instruction, bool]]:
        pointers = [(item.get_operand(x.name), x.access != "read") for x in memory_operands_of(item)]
        if item.opcode in EMITS:
            pointers = [(output, True) for output in self._outputs]
        elif item.opcode == Op.FunctionCall and (callee := item.callee) in self.globals:
            pairs = [*zip(item.arguments, callee.parameters, strict=True), *((x, x) for x in self.globals[callee])]
            pointers = [(argument, root in self.written[callee]) for argument, root in pairs]
        found = [(self._storage.group_of(pointer), is_written) for pointer, is_written in pointers]
        return [(root, is_written) for (root, group), is_written in found if group and group.form is Form.CELLS]
