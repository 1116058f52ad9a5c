"""Which descriptor of an array, or which device address, an undefined value was read from.

An origin names only an instruction. So each invocation also keeps the place of one such read: of the instruction whose
origin wins where values meet, the latest. A finding names that place if its origin is the same.
"""

from functools import cached_property

from spvmod import Instruction, Module, Op, Variable
from spvmod.edit.words import ALL_BITS, Truth, Word

from .code import Code


class LastRead:
    def __init__(self, module: Module) -> None:
        self._types = module.types

    @cached_property
    def _variables(self) -> list[Variable]:
        """The origin, the index, and the low and the high word of the address."""
        word = self._types.get_int(32)
        return [self._types.create_private_variable(word, initializer=self._types.get_zero(word)) for _ in range(4)]

    def note(self, code: Code, is_undefined: Truth, origin: Word, locator: Instruction) -> None:
        """`locator` is a device pointer or an index."""
        builder = code.builder
        place: list[Word]
        if locator.result_type.is_device_pointer:
            address = builder.address_of(locator)
            place = [0, *(builder.composite_extract(address, at) for at in range(2))]
        else:
            place = [code.word(locator), 0, 0]
        known = [builder.load(variable) for variable in self._variables]
        is_kept = code.both(is_undefined, code.apply(Op.ULessThanEqual, known[0], origin))
        for variable, new, old in zip(self._variables, (origin, *place), known, strict=True):
            builder.store(variable, code.select(is_kept, new, old))

    def place_of(self, code: Code, origin: Word) -> tuple[Word, Instruction]:
        """An index that is not known is all ones, and such an address is zero."""
        known, index, *address = map(code.builder.load, self._variables)
        is_same = code.apply(Op.IEqual, known, origin)
        halves = [code.instruction(code.select(is_same, half, 0)) for half in address]
        return code.select(is_same, index, ALL_BITS), code.builder.composite_construct(*halves)
