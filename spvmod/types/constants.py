"""Find, Get and Create for constants. Constants match by bit pattern, so 0.0, -0.0 and each NaN are all distinct."""

from collections.abc import Callable, Sequence
from typing import Any

from spvmod.binary import Words
from spvmod.enums import Decoration, Op
from spvmod.errors import EditError, OperandError
from spvmod.grammar.operands import finish
from spvmod.ir.contents import ModuleContents, editor_of
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.requirements import arithmetic_capability
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import NumberType, RuntimeArrayType, VectorLikeType, length_constant, types_within
from spvmod.ir.values import Constant, literal_count
from spvmod.types.keyed import KeyedIndex
from spvmod.types.table import Table

_NULLABLE = frozenset(
    {Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypePointer, Op.TypeUntypedPointerKHR, Op.TypeTensorARM}
    | {Op.TypeEvent, Op.TypeDeviceEvent, Op.TypeReserveId, Op.TypeQueue}
)
_SPECIALIZED = {
    Op.Constant: Op.SpecConstant,
    Op.ConstantTrue: Op.SpecConstantTrue,
    Op.ConstantFalse: Op.SpecConstantFalse,
    Op.ConstantComposite: Op.SpecConstantComposite,
}


class _SpecIds(KeyedIndex):
    def keys_of(self, instruction: Instruction) -> list[int]:
        spec_id = instruction.spec_id if isinstance(instruction, Constant) else None
        return [] if spec_id is None else [spec_id]


class Constants:
    """The part of the TypeManager that makes constants."""

    def __init__(self, module: ModuleContents) -> None:
        self._module, self._editor, self._table = module, editor_of(module), Table(module)

    def find_constant(self, type: Type, value: Any = None, *, bits: int | None = None) -> Constant | None:
        """The ordinary, undecorated constant with this value, as for `get_constant`."""
        words = self._constant_words(type, value, bits, lambda _, part: self._table.find_words(part))
        return None if words is None else self._table.find_words(words)

    def get_constant(self, type: Type, value: Any = None, *, bits: int | None = None) -> Constant:
        """The constant with a Python value, or with the bit pattern `bits`. Never a specialization constant.

        A composite takes a sequence of values or constants; a vector also takes one value for all its components.
        """
        if value.__class__ is not int or bits is not None:  # as keys, 0.0 and -0.0 would be the same
            return self._get_constant(type, self._made_words(type, value, bits))
        answers = self._table.declarations.answers
        if (found := answers.get((type, value))) is None:
            found = answers[type, value] = self._get_constant(type, self._made_words(type, value, None))
        return found

    def _get_constant(self, type: Type, words: Words) -> Constant:
        if words[0] & 0xFFFF == Op.SpecConstantComposite:
            raise OperandError("a composite of specialization constants is one itself; use create_spec_constant")
        found: Constant | None = self._table.find_words(words)
        return found or self._declare_constant(type, words)

    def create_constant(self, type: Type, value: Any = None, *, bits: int | None = None) -> Constant:
        """A constant of the caller's own, which is safe to decorate or change."""
        created = self._declare_constant(type, self._made_words(type, value, bits))
        self._table.set_exclusive(created)
        return created

    def find_spec_constant(self, spec_id: int) -> Constant | None:
        """The first specialization constant with a SpecId. Several may share one."""
        return next(iter(self._editor.index(_SpecIds).lookup(spec_id)), None)  # type: ignore[return-value]

    def create_spec_constant(
        self, type: Type, default: Any, *, spec_id: int | None = None, name: str | None = None
    ) -> Constant:
        """A specialization constant. Only a scalar takes a `spec_id`; a composite is made of others."""
        if spec_id is not None and not type.is_scalar:
            raise OperandError(f"only a scalar takes a SpecId, and {type.spelling} is none")
        if spec_id is not None and self.find_spec_constant(spec_id):
            raise EditError(f"the SpecId {spec_id} is taken")
        words = self._made_words(type, default, None)
        opcode = Op(words[0] & 0xFFFF)
        created = self._declare_constant(type, finish([_SPECIALIZED.get(opcode, opcode), *words[1:]]))
        if spec_id is not None:
            created.decorate(Decoration.SpecId, spec_id)
        created.name = name
        return created

    def find_null(self, type: Type) -> Constant | None:
        """The OpConstantNull of a type."""
        return self._table.find_words(self._editor.encode(Op.ConstantNull, (), type))  # type: ignore[no-any-return]

    def get_null(self, type: Type) -> Constant:
        """The OpConstantNull of a type. Images, runtime arrays and device pointers have none."""
        if found := self.find_null(type):
            return found
        for part in types_within(type):
            has_parts = part.is_struct or (part.parts and not isinstance(part, RuntimeArrayType))
            if part.is_device_pointer or not (has_parts or part.opcode in _NULLABLE):
                raise EditError(f"SPIR-V has no null constant of {part.spelling}")
        return self._declare_constant(type, self._editor.encode(Op.ConstantNull, (), type))

    def get_zero(self, type: Type) -> Constant:
        """The zero of any type that has one: a literal for a scalar, and OpConstantNull otherwise."""
        if not type.is_scalar:
            return self.get_null(type)
        return self.get_constant(type, False) if type.is_bool else self.get_constant(type, 0)

    def get_undef(self, type: Type) -> Instruction:
        """A global OpUndef."""
        words = self._editor.encode(Op.Undef, (), type)
        return self._table.find_words(words) or self._declare_constant(type, words)

    def require_arithmetic(self, type: Type) -> None:
        """Declare Int8, Float16 and their like for the numbers in a type. Storage capabilities allow no constants."""
        for part in types_within(type) if type.parts else (type,):
            if capability := arithmetic_capability(part):
                self._module.require_capability(capability)

    def _declare_constant(self, type: Type, words: Words) -> Constant:
        self.require_arithmetic(type)
        return self._editor.put_last(Section.GLOBALS, words[0] & 0xFFFF, type, words[3:])  # type: ignore[no-any-return]

    def _made_words(self, type: Type, value: Any, bits: int | None) -> Words:
        words = self._constant_words(type, value, bits, self._get_constant)
        assert words is not None
        return words

    def _constant_words(
        self, type: Type, value: Any, bits: int | None, part: Callable[[Type, Words], Constant | None]
    ) -> Words | None:
        """`part` turns the words of a constituent into its constant; where it finds none, the result is None."""
        if not isinstance(type, Type) or self._editor.definitions.get(type.id) is not type:
            raise OperandError(f"a constant needs a type of this module, got {type!r}")
        if type.is_scalar or bits is not None:
            return _scalar_words(type, value, bits)
        # Each composite in the making: its type, its values, and the constituents so far.
        stack: list[tuple[Type, Sequence[Any], list[Instruction]]] = [(type, _spread(type, value), [])]
        while True:
            type, values, constituents = stack[-1]
            if len(constituents) == len(values):
                words = self._composite_words(type, constituents)
                stack.pop()
                if not stack:
                    return words
            else:
                type, value = type.part(len(constituents)), values[len(constituents)]
                if isinstance(value, Instruction):
                    constituents.append(value)
                    continue
                if not type.is_scalar:
                    stack.append((type, _spread(type, value), []))
                    continue
                words = _scalar_words(type, value, None)
            if (made := part(type, words)) is None:
                return None
            stack[-1][2].append(made)

    def _composite_words(self, type: Type, constituents: list[Instruction]) -> Words:
        for index, item in enumerate(constituents):
            if not (isinstance(item, Constant) or item.opcode == Op.Undef) or item.type is not type.part(index):
                raise OperandError(
                    f"part {index} of {type.spelling} takes a constant {type.part(index).spelling}, not {item!r}"
                )
        is_special = any(isinstance(item, Constant) and item.is_specialization for item in constituents)
        return self._editor.encode(Op.SpecConstantComposite if is_special else Op.ConstantComposite, constituents, type)


def _scalar_words(type: Type, value: Any, bits: int | None) -> Words:
    if (value is None) == (bits is None):
        raise OperandError("give a constant either a value or bits")
    if isinstance(type, NumberType):
        number = type.format
        if bits is not None and not 0 <= bits < 1 << number.width:
            raise OperandError(f"the bit pattern {bits:#x} does not fit in {type.spelling}")
        pattern = number.bits_of(value) if bits is None else int(bits)
        return finish([Op.Constant, type.id, 0, *number.words_of(pattern)])
    if not type.is_bool:
        raise OperandError(f"a constant of {type.spelling} cannot be made from bits")
    truth = bits if value is None else value
    if truth not in (False, True):
        raise OperandError(f"{truth!r} is not a value of bool")
    return finish([Op.ConstantTrue if truth else Op.ConstantFalse, type.id, 0])


def _spread(type: Type, value: Any) -> Sequence[Any]:
    if not (type.is_struct or type.parts) or isinstance(value, str):
        raise OperandError(f"a constant of {type.spelling} cannot be made from {value!r}")
    if (length := length_constant(type)) and length.opcode != Op.Constant and hasattr(value, "__len__"):
        return list(value)  # specialization decides the length, so any count may be right
    count = literal_count(type)
    if not hasattr(value, "__len__") and isinstance(type, VectorLikeType):
        return [value] * count
    if not hasattr(value, "__len__") or len(value) != count:
        raise OperandError(f"a constant of {type.spelling} takes {count} values, not {value!r}")
    return list(value)
