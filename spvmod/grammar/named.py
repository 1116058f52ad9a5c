"""Reading and replacing an instruction's operands by name."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from spvmod.binary import Words, decode_string, string_bytes, string_end
from spvmod.enums import Op, enum_class
from spvmod.errors import MalformedModuleError, OperandError
from spvmod.grammar import flags
from spvmod.grammar.operands import PAIRS, Definitions, Field, decode, encode, finish, id_positions, split, title_of
from spvmod.grammar.syntax import ID_KINDS, Operand, enumerant_rows, is_mask, syntax_of

Shortcut = Callable[[Words, Definitions, int], Any]
_SPEC_OP = Op.SpecConstantOp


@lru_cache(maxsize=256)
def _plain_operation(head: int, operation: int) -> Any:
    """The opcode that an OpSpecConstantOp embeds, if all its operands are ids. Compute kernels have hundreds."""
    operands = syntax_of(operation & 0xFFFF).operands
    is_plain = len(operands) == (head >> 16) - 4 and all(item[::2] == ("IdRef", "") for item in operands)
    return Op(operation) if is_plain and operands and operation <= 0xFFFF else None


def values(words: Words, definitions: Definitions) -> tuple[Any, ...]:
    if words[0] & 0xFFFF == _SPEC_OP and (operation := _plain_operation(words[0], words[3])):
        found = (operation, *map(definitions.get, words[4:]))
        if None not in found:
            return found
    return tuple([decode(field, words, definitions) for field in split(words, definitions)[0]])


def references(words: Words, definitions: Definitions) -> tuple[Any, ...]:
    try:
        return tuple([definitions[words[at]] for at in id_positions(words, definitions)[0]])
    except KeyError as error:
        raise MalformedModuleError(f"{title_of(words)} uses %{error.args[0]}, but nothing defines that id") from None


def declares(words: Words, definitions: Definitions, name: str) -> bool:
    return name in flags.flags_of(words[0] & 0xFFFF) or any(item.name == name for item in split(words, definitions)[1])


def _locate(words: Words, definitions: Definitions, name: str) -> tuple[Operand, list[Field]]:
    fields, declared = split(words, definitions)
    # From the end, since an extended instruction's own names hide those of OpExtInst.
    for operand in reversed(declared):
        if operand.name == name:
            return operand, [field for field in fields if field.operand is operand]
    names = ", ".join(dict.fromkeys(operand.name for operand in declared)) or "none"
    raise OperandError(f"{title_of(words)} has no operand `{name}`; it has {names}")


def get(words: Words, definitions: Definitions, name: str) -> Any:
    if flag := flags.flags_of(words[0] & 0xFFFF).get(name):
        return flags.read(flag, _mask(words, definitions, flag))
    operand, fields = _locate(words, definitions, name)
    found = [decode(field, words, definitions) for field in fields if not field.is_parameter]
    if operand.kind in PAIRS:
        found = list(zip(found[::2], found[1::2], strict=True))
    if operand.quantifier == "*":
        return tuple(found)
    return found[0] if found else None


def _mask(words: Words, definitions: Definitions, flag: flags.Flag) -> flags.Mask:
    return tuple([decode(field, words, definitions) for field in _locate(words, definitions, flag.operand)[1]]) or (0,)


def _with_flag(words: Words, definitions: Definitions, name: str, value: Any) -> Words:
    flag = flags.flags_of(opcode := words[0] & 0xFFFF)[name]
    mask = flags.changed(opcode, name, old := _mask(words, definitions, flag), value)
    if mask == old:
        return words
    words = replaced(words, definitions, flag.operand, mask)
    words = (words[0] - opcode + flags.suited_opcode(opcode, mask), *words[1:])
    last = split(words, definitions)[0][-1].operand
    return finish(list(words[:-1])) if not mask[0] and last == (flag.kind, flag.operand, "?") else words


@lru_cache(maxsize=4096)
def literal_parameters(opcode: int, rest: Words, name: str) -> tuple[Any, ...]:
    """`parameters` of an OpDecorate or OpExecutionMode from the words after its target, unless any of them is an id."""
    return parameters((opcode, 0, *rest), {}, name)


def parameters(words: Words, definitions: Definitions, name: str) -> tuple[Any, ...]:
    _, fields = _locate(words, definitions, name)
    return tuple([decode(field, words, definitions) for field in fields if field.is_parameter])


def raw_string(words: Words, definitions: Definitions, name: str) -> bytes:
    _, fields = _locate(words, definitions, name)
    return string_bytes(words[fields[0].start : fields[0].end]) if fields else b""


def replaced(words: Words, definitions: Definitions, name: str, value: Any) -> Words:
    if name in flags.flags_of(words[0] & 0xFFFF):
        return _with_flag(words, definitions, name, value)
    if name == "result_type" and syntax_of(words[0] & 0xFFFF).has_type:
        operand, start, end = Operand("IdRef", name, ""), 1, 2
    else:
        operand, fields = _locate(words, definitions, name)
        start, end = (fields[0].start, fields[-1].end) if fields else (len(words), len(words))
    changed = list(words[:start])
    if operand.kind in ("LiteralExtInstInteger", "LiteralSpecConstantOpInteger"):
        operand = operand._replace(kind="LiteralInteger")  # the operands that it selects stay as they are
    encode(changed, [operand], [value], definitions)
    is_present = len(changed) > start
    result = finish(changed + list(words[end:]))
    if name == "result_type":
        return result
    try:
        if bool(_locate(result, definitions, name)[1]) == is_present:
            return result
    except MalformedModuleError as error:
        raise OperandError(f"`{name}` cannot be {value!r}: {error}") from None
    raise OperandError(f"optional operands come in order, so `{name}` cannot be set or dropped on its own here")


def with_arguments(words: Words, definitions: Definitions, arguments: Any) -> Words:
    """An extended instruction with other arguments."""
    changed = list(words[:3])
    encode(changed, syntax_of(words[0] & 0xFFFF).operands, [definitions[words[3]], words[4], arguments], definitions)
    return finish(changed)


def read_word(words: Words, _: Definitions, at: int) -> int:
    return words[at]


def _ids_after_string(words: Words, definitions: Definitions, at: int) -> Any:
    if (end := string_end(words, at)) is None:
        raise LookupError  # the general path names the fault
    return tuple(map(definitions.__getitem__, words[end:]))


def _id_pairs(words: Words, definitions: Definitions, at: int) -> Any:
    return tuple([(definitions[words[index]], definitions[words[index + 1]]) for index in range(at, len(words), 2)])


def _string(words: Words, _: Definitions, at: int) -> str:
    if string_end(words, at) is None:
        raise LookupError  # the general path names the fault
    return decode_string(words[at:])


def _enumerant_reader(kind: str) -> Shortcut:
    if is_mask(kind):
        combined = lru_cache(maxsize=256)(enum_class(kind))
        return lambda words, _, at: combined(words[at]) if at < len(words) else None
    members = {int(member): member for member in enum_class(kind).__members__.values()}
    return lambda words, _, at: members[words[at]] if at < len(words) else None


_SHORTCUTS: dict[tuple[str, str], Shortcut] = {
    ("IdRef", "*"): lambda words, definitions, at: tuple([definitions[word] for word in words[at:]]),
    ("IdRef", "?"): lambda words, definitions, at: definitions[words[at]] if at < len(words) else None,
    ("LiteralInteger", ""): read_word,
    ("LiteralInteger", "*"): lambda words, _, at: words[at:],
    ("LiteralExtInstInteger", ""): read_word,
    ("PairIdRefIdRef", "*"): _id_pairs,
}


@lru_cache(maxsize=8192)
def shortcut(opcode: int, name: str) -> tuple[Shortcut | None, int] | None:
    """A quick reader and its word index, for an operand whose place is fixed. A plain id needs no reader.

    A reader raises LookupError for whatever it does not handle.
    """
    syntax = syntax_of(opcode)
    for at, (kind, title, quantifier) in enumerate(syntax.operands, syntax.first):
        rows = enumerant_rows(kind)
        if title == name:
            if kind in ID_KINDS and not quantifier:
                return None, at
            if rows or kind == "LiteralSpecConstantOpInteger":
                return _enumerant_reader(kind if rows else "Op"), at
            if kind == "LiteralString":
                return _string, at
            return (_SHORTCUTS[kind, quantifier], at) if (kind, quantifier) in _SHORTCUTS else None
        if (kind, quantifier) == ("LiteralString", "") and syntax.operands[at - syntax.first + 1 :] == (
            Operand("IdRef", name, "*"),
        ):
            return _ids_after_string, at
        is_one_word = (
            kind in ID_KINDS or kind == "LiteralInteger" or (rows and not any(row[1] for row in rows.values()))
        )
        if quantifier or not is_one_word:
            return None
    return None
