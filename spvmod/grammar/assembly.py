"""One instruction as assembly text, in the dialect of spirv-dis and spirv-as."""

from collections.abc import Callable

from spvmod.binary import Words
from spvmod.errors import SpvmodError
from spvmod.grammar import operands
from spvmod.grammar.numbers import NumberFormat
from spvmod.grammar.operands import Definitions, Field
from spvmod.grammar.syntax import ID_KINDS, enumerant_rows, enumerants_of, extended_syntax, syntax_of

# spirv-as takes the instructions of these sets only by number.
_NUMBERED_SETS = ("NonSemantic.DebugPrintf", "NonSemantic.DebugBreak")


def render(words: Words, definitions: Definitions, label: Callable[[int], str]) -> str:
    """Never raises: words that cannot be decoded come out as `!word`, which spirv-as copies as they are."""
    syntax = syntax_of(words[0] & 0xFFFF)
    try:
        fields, _ = operands.split(words, definitions)
        if syntax.category == "Unknown" or any(field.kind == "Opaque" for field in fields):
            return _raw(words)
        parts = [_field_text(field, words, definitions, label) for field in fields]
    except SpvmodError:
        return _raw(words)
    is_extended = syntax.has_type and syntax.name.startswith("ExtInst")
    if is_extended and operands.imported_name(definitions, words[3]).startswith(_NUMBERED_SETS):
        parts = [parts[0], str(words[4]), *parts[2:], ";", parts[1]]
    result = [label(words[syntax.first - 1]), "="] if syntax.has_result else []
    return " ".join([*result, f"Op{syntax.name}", *([label(words[1])] if syntax.has_type else []), *parts])


def _raw(words: Words) -> str:
    return " ".join([f"!{words[0]:#010x}", *(f"!{word}" for word in words[1:])])


def _field_text(field: Field, words: Words, definitions: Definitions, label: Callable[[int], str]) -> str:
    kind, word = field.kind, words[field.start]
    if kind in ID_KINDS:
        return label(word)
    if kind == "LiteralString":
        text: str = operands.decode(field, words, definitions)
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if kind in (operands.NUMBER, "LiteralFloat"):
        is_float = kind == "LiteralFloat"
        number = NumberFormat(32, floating=True) if is_float else operands.literal_format(words, definitions)
        return number.text_of(number.bits_in(words[field.start : field.end]))
    if kind == "LiteralExtInstInteger":
        return extended_syntax(operands.imported_name(definitions, words[field.start - 1]), word).name
    if kind == "LiteralSpecConstantOpInteger":
        return syntax_of(word & 0xFFFF).name
    if not (rows := enumerant_rows(kind)):
        return str(word)
    enumerants = enumerants_of(kind, word)
    if enumerants is None:
        return f"!{word}"
    return "|".join(item.name for item in enumerants) or (rows[0][0].split()[0] if 0 in rows else "None")
