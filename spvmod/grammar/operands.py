"""The codec: which words of an instruction make up which operand, in both directions."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from spvmod import binary
from spvmod.binary import Words
from spvmod.enums import Op, enum_class
from spvmod.errors import MalformedModuleError, OperandError
from spvmod.grammar.numbers import NumberFormat, number_format
from spvmod.grammar.syntax import (
    ID_KINDS,
    OPAQUE,
    Operand,
    enumerant_rows,
    enumerants_of,
    extended_syntax,
    syntax_of,
)


class Defined(Protocol):
    _id: int
    _words: Words


Definitions = Mapping[int, Defined]

NUMBER = "LiteralContextDependentNumber"
PAIRS = {
    "PairIdRefIdRef": ("IdRef", "IdRef"),
    "PairIdRefLiteralInteger": ("IdRef", "LiteralInteger"),
    "PairLiteralIntegerIdRef": (NUMBER, "IdRef"),  # OpSwitch: the literal is as wide as the selector
}
_FLOAT32 = NumberFormat(32, floating=True)


class Field(NamedTuple):
    """One value in an instruction. `operand` is the named operand that it is, is part of, or is a parameter of."""

    operand: Operand
    kind: str
    start: int
    end: int
    is_parameter: bool


class _Pending:
    """The operands still to come. Those that an enumerant or an embedded opcode brings are added when it is met."""

    def __init__(self, operands: Sequence[Operand], definitions: Definitions, done: int = 0) -> None:
        self.stack = [(item, item, False) for item in reversed(operands[done:])]
        self.declared = list(operands)
        self.definitions = definitions

    def next(self, more: bool) -> tuple[Operand, str, bool] | None:
        """The next value's operand, kind, and whether it is a parameter. Without `more`, optional ones are skipped."""
        stack = self.stack
        while stack:
            entry = item, owner, is_parameter = stack.pop()
            if item.quantifier and not more:
                continue
            if item.quantifier == "*":
                stack.append(entry)
            if item.kind not in PAIRS:
                return owner, item.kind, is_parameter
            first, second = PAIRS[item.kind]
            stack.append((Operand(second, item.name, ""), owner, is_parameter))
            return owner, first, is_parameter
        return None

    def follow(self, owner: Operand, kind: str, words: Sequence[int], at: int) -> None:
        if kind == "LiteralExtInstInteger":
            self._replace(extended_syntax(imported_name(self.definitions, words[at - 1]), words[at]).operands)
        elif kind == "LiteralSpecConstantOpInteger":
            # An operation that embeds itself would let a module nest without end.
            self._replace((OPAQUE,) if words[at] == Op.SpecConstantOp else syntax_of(words[at] & 0xFFFF).operands)
        elif enumerant_rows(kind):
            enumerants = enumerants_of(kind, words[at])
            if enumerants is None:
                self.stack.append((OPAQUE._replace(quantifier="?"), owner, True))
                return
            for enumerant in reversed(enumerants):
                self.stack += [(item, owner, True) for item in reversed(enumerant.parameters)]

    def _replace(self, operands: Sequence[Operand]) -> None:
        self.stack = [(item, item, False) for item in reversed(operands)]
        self.declared += operands


def imported_name(definitions: Definitions, set_id: int) -> str:
    found = definitions.get(set_id)
    if found is None or found._words[0] & 0xFFFF != Op.ExtInstImport:
        raise MalformedModuleError(f"%{set_id} is used as an extended instruction set but is no OpExtInstImport")
    return _string(found._words[2:])


_string = lru_cache(maxsize=64)(binary.decode_string)


def literal_format(words: Sequence[int], definitions: Definitions) -> NumberFormat:
    """The format of the literals in an OpConstant, OpSpecConstant or OpSwitch."""
    found = definitions.get(words[1])
    if found is not None and words[0] & 0xFFFF == Op.Switch:
        found = definitions.get(found._words[1])
    number = None if found is None else number_format(found._words)
    if number is None:
        raise MalformedModuleError(f"the literal in {title_of(words)} has no numeric type")
    return number


def split(words: Words, definitions: Definitions) -> tuple[list[Field], list[Operand]]:
    """The values after the result type and id, and every operand that the instruction could have had.

    Words that the grammar does not explain end up in one field of the kind "Opaque".
    """
    syntax = syntax_of(words[0] & 0xFFFF)
    pending = _Pending(syntax.operands, definitions)
    fields = []
    at, count = syntax.first, len(words)
    while coming := pending.next(at < count):
        owner, kind, is_parameter = coming
        end: int | None = at + 1
        if kind == "LiteralString":
            end = binary.string_end(words, at)
            if end is None and at < count:
                raise MalformedModuleError(f"the string in Op{syntax.name} is not terminated")
        elif kind == NUMBER:
            end = at + literal_format(words, definitions).word_count
        elif kind == "Opaque":
            end = max(count, at + 1)
        if end is None or end > count:
            raise MalformedModuleError(f"Op{syntax.name} ends before its operand `{owner.name}` is complete")
        fields.append(Field(owner, kind, at, end, is_parameter))
        if kind != "IdRef":
            pending.follow(owner, kind, words, at)
        at = end
    if at < count:
        fields.append(Field(OPAQUE, "Opaque", at, count, False))
    return fields, pending.declared


def decode(field: Field, words: Words, definitions: Definitions) -> Any:
    kind, word = field.kind, words[field.start]
    if kind in ID_KINDS:
        if word not in definitions:
            raise MalformedModuleError(
                f"{title_of(words)} uses %{word} as `{field.operand.name}`, but nothing defines that id"
            )
        return definitions[word]
    if kind == "LiteralString":
        return binary.decode_string(words[field.start : field.end])
    if kind == NUMBER:
        number = literal_format(words, definitions)
        return number.value_of(number.bits_in(words[field.start : field.end]))
    if kind == "LiteralFloat":
        return _FLOAT32.value_of(word)
    if kind == "LiteralSpecConstantOpInteger":
        return Op(word)
    if kind == "Opaque":
        return words[field.start : field.end]
    return enum_class(kind)(word) if enumerant_rows(kind) else word


def flatten(values: Iterable[Any]) -> list[Any]:
    flat = []
    for value in values:
        if isinstance(value, (tuple, list)):
            flat += flatten(value)
        else:
            flat.append(value)
    return flat


def encode(words: list[int], operands: Sequence[Operand], values: Iterable[Any], definitions: Definitions) -> None:
    """Append `values` to the start of an instruction, checking each against its operand's kind.

    Nested sequences are flattened, so an enumerant's parameters follow it either way. Trailing None is left out.
    """
    flat, done = flatten(values), 0
    while flat and flat[-1] is None:
        flat.pop()
    for (kind, _, quantifier), value in zip(operands, flat, strict=False):  # most instructions have nothing but these
        result_id = getattr(value, "_id", 0)
        if kind != "IdRef" or quantifier or not result_id or definitions.get(result_id) is not value:
            break
        words.append(result_id)
        done += 1
    if done == len(operands) == len(flat):
        return
    pending = _Pending(operands, definitions, done)
    for value in flat[done:]:
        if (coming := pending.next(True)) is None:
            takes = ", ".join(item.name for item in pending.declared if item.name != "arguments") or "no operands"
            raise OperandError(f"{title_of(words)} was given too many operands, from {value!r} on; it takes {takes}")
        owner, kind, _ = coming
        if kind == "Opaque":
            pending.stack.append((OPAQUE._replace(quantifier="?"), owner, True))
        at = len(words)
        try:
            words += _encode_value(kind, value, words, definitions)
        except OperandError as error:
            raise OperandError(f"{title_of(words)}, operand `{owner.name}`: {error}") from None
        if kind != "IdRef":
            pending.follow(owner, kind, words, at)
    if pending.stack and (missing := pending.next(False)):
        raise OperandError(f"{title_of(words)} lacks {'a parameter of ' * missing[2]}its operand `{missing[0].name}`")


def title_of(words: Sequence[int]) -> str:
    return f"Op{syntax_of(words[0] & 0xFFFF).name}"


def _encode_value(kind: str, value: Any, words: list[int], definitions: Definitions) -> Sequence[int]:
    if kind in ID_KINDS:
        if not hasattr(value, "_words"):
            hint = "; `builder.constant` makes one of a number" * isinstance(value, int | float)
            raise OperandError(f"expected an instruction, got {value!r}{hint}")
        result_id = value._id
        if definitions.get(result_id) is not value:
            cause = "is erased or belongs to another module" if result_id else "has no result"
            raise OperandError(f"{value!r} {cause}")
        return (result_id,)
    if kind == "LiteralString":
        if not isinstance(value, str):
            raise OperandError(f"expected a string, got {value!r}")
        return binary.encode_string(value)
    if kind in (NUMBER, "LiteralFloat"):
        number = literal_format(words, definitions) if kind == NUMBER else _FLOAT32
        return number.words_of(number.bits_of(value))
    wanted = kind.rpartition(".")[2] if enumerant_rows(kind) else None
    if not hasattr(value, "__index__") or (wanted and isinstance(value, Enum) and type(value).__name__ != wanted):
        raise OperandError(f"expected {f'a {wanted}' if wanted else 'a literal integer'}, got {value!r}")
    word = operator.index(value)
    if not 0 <= word <= 0xFFFFFFFF:
        raise OperandError(f"{word} does not fit in a 32-bit literal")
    return (word,)


def finish(words: list[int]) -> Words:
    """Set the word count."""
    if len(words) > binary.MAX_INSTRUCTION_WORDS:
        raise OperandError(f"{title_of(words)} would take {len(words):,} words; an instruction holds at most 65,535")
    words[0] = len(words) << 16 | words[0] & 0xFFFF
    return tuple(words)


# By first word, for instructions whose opcode and length alone say where the ids are.
FIXED_ID_POSITIONS: dict[int, tuple[tuple[int, ...], int]] = {}
# Where one word, such as a mask, decides where the ids are: that word's index, and the positions by `_selection`.
_SELECTORS: dict[int, int] = {}
_SELECTED: dict[tuple[int, int, str], tuple[tuple[int, ...], int]] = {}
_MAX_SELECTED = 4096
_ONE_WORD = ID_KINDS | {"LiteralInteger", "LiteralFloat"}
_EXTENDED = frozenset({Op.ExtInst, Op.ExtInstWithForwardRefsKHR})


def _selection(words: Words, definitions: Definitions, at: int) -> tuple[int, int, str]:
    return words[0], words[at], imported_name(definitions, words[at - 1]) if words[0] & 0xFFFF in _EXTENDED else ""


def id_positions(words: Words, definitions: Definitions) -> tuple[tuple[int, ...], int]:
    """The indexes of the words that refer to ids, result type included; and where opaque words start, or 0."""
    if known := FIXED_ID_POSITIONS.get(words[0]):
        return known
    if words[0] in _SELECTORS and (known := _SELECTED.get(_selection(words, definitions, _SELECTORS[words[0]]))):
        return known
    opcode = words[0] & 0xFFFF
    fields, _ = split(words, definitions)
    positions = (1,) * syntax_of(opcode).has_type + tuple(field.start for field in fields if field.kind in ID_KINDS)
    opaque = fields[-1].start if fields and fields[-1].kind == "Opaque" else 0
    if opaque or len(words) >= 64:
        return positions, opaque
    # The last word, or a kind without parameters, cannot change what the other words mean.
    deciding = [field for field in fields if field.kind not in _ONE_WORD and field.start != len(words) - 1]
    if not deciding or opcode == Op.Constant:
        FIXED_ID_POSITIONS[words[0]] = positions, 0
    elif len(deciding) == 1 and deciding[0].kind not in ("LiteralString", NUMBER) and len(_SELECTED) < _MAX_SELECTED:
        at = deciding[0].start
        if _SELECTORS.setdefault(words[0], at) == at:
            _SELECTED[_selection(words, definitions, at)] = positions, 0
    return positions, 0


def with_ids(words: Words, definitions: Definitions, new_ids: Mapping[int, int]) -> Words:
    """`words` with the ids that they refer to replaced, where `new_ids` has them. The result id stays."""
    changed = list(words)
    for position in id_positions(words, definitions)[0]:
        changed[position] = new_ids.get(words[position], words[position])
    return tuple(changed)


def with_result(words: Words, result_id: int) -> Words:
    at = syntax_of(words[0] & 0xFFFF).first - 1
    return (*words[:at], result_id, *words[at + 1 :])


def opcode_of(words: Words) -> int:
    return words[0] & 0xFFFF


def without_result(words: Words) -> Words:
    """The words without the result id, which are equal for two declarations of the same thing."""
    at = syntax_of(words[0] & 0xFFFF).first - 1
    return words[:at] + words[at + 1 :]
