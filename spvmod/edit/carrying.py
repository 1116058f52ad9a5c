"""Carrying words beside a pointer or handle, through phis, selects, calls and returns.

A logical pointer cannot be taken apart, so what a check knows about one has to travel next to it. Signatures stay as
they are: across a call each word waits in a Private variable, which a driver removes when it inlines the call. One
variable for each is enough, since a shader has no recursion.
"""

from collections.abc import Callable, Sequence

from spvmod.analysis.calls import CallGraph
from spvmod.edit.building.builder import Builder
from spvmod.enums import Op
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable

Words = tuple[Instruction, ...]
WordsOf = Callable[[Builder, Instruction], Sequence[Instruction | int]]
"""Gives the uint32 words for a pointer. The Builder stands where that pointer is passed on."""


def sources_of(value: Instruction) -> list[tuple[Instruction, Instruction]]:
    """For a parameter, phi, select or call: each value that it can take, and the instruction that passes that on."""
    if value.opcode == Op.FunctionParameter and value.function:
        at, calls = value.function.parameters.index(value), CallGraph(value.module).calls_of(value.function)
        return [(call.arguments[at], call) for call in calls if call.opcode == Op.FunctionCall]
    if value.opcode == Op.FunctionCall:
        return [(item.value, item) for item in value.callee.instructions(Op.ReturnValue)]
    if value.opcode == Op.Phi:
        return [(source, block.terminator or block) for source, block in value.incoming]
    return [(value.object_1, value), (value.object_2, value)] if value.opcode == Op.Select else []


class Carrier:
    """Carries `count` words, and adds code only for the pointers that are asked about.

    `words_of` usually follows a pointer back to its root, and asks `beside` again if that root has sources.
    """

    def __init__(self, count: int, words_of: WordsOf) -> None:
        self._count, self._words_of = count, words_of
        self._received: dict[Instruction, Words] = {}
        self._mailboxes: dict[Instruction, list[Variable]] = {}  # by parameter, or by the function that returns
        self._unsent: list[Callable[[], None]] = []
        self._is_sending = False

    def beside(self, value: Instruction) -> Words:
        """The words that come with a value for which `sources_of` finds any. They are defined just after it."""
        if value not in self._received:
            self._received[value] = self._receive(value)
            # The sources are served from a list, since they can form a cycle, or a chain deeper than Python's stack.
            if not self._is_sending:
                self._is_sending = True
                while self._unsent:
                    self._unsent.pop()()
                self._is_sending = False
        return self._received[value]

    def _sent(self, source: Instruction, point: Instruction) -> tuple[Builder, list[Instruction]]:
        builder = Builder.before(point)
        return builder, [builder.constant(x) if isinstance(x, int) else x for x in self._words_of(builder, source)]

    def _receive(self, value: Instruction) -> Words:
        builder = Builder.after(value)
        if value.opcode not in (Op.Phi, Op.Select):
            return tuple(map(builder.load, self._mailbox(value)))
        zero = builder.constant(0)
        if value.opcode == Op.Phi:
            words = [builder.phi(*[(zero, block) for _, block in value.incoming]) for _ in range(self._count)]
        else:
            words = [builder.select(value.condition, zero, zero) for _ in range(self._count)]
        self._unsent.append(lambda: self._join(value, words))
        return tuple(words)

    def _join(self, choice: Instruction, words: list[Instruction]) -> None:
        sides = [self._sent(source, point)[1] for source, point in sources_of(choice)]
        for word, values in zip(words, zip(*sides, strict=True), strict=True):
            if choice.opcode == Op.Phi:  # its blocks are read now, since `words_of` may have split them
                word.incoming = tuple(zip(values, (block for _, block in choice.incoming), strict=True))
            else:
                word.object_1, word.object_2 = values

    def _mailbox(self, value: Instruction) -> list[Variable]:
        owner = value.callee if value.opcode == Op.FunctionCall else value
        if owner not in self._mailboxes:
            types = value.module.types
            self._mailboxes[owner] = [types.create_private_variable(types.get_int(32)) for _ in range(self._count)]
            self._unsent.append(lambda: self._post(value, self._mailboxes[owner]))
        return self._mailboxes[owner]

    def _post(self, value: Instruction, mailbox: list[Variable]) -> None:
        for source, point in sources_of(value):
            builder, words = self._sent(source, point)
            for variable, word in zip(mailbox, words, strict=True):
                builder.store(variable, word)
