"""From a binary's words to linked instructions. This loop sets the speed of everything else."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spvmod import binary
from spvmod.binary import Words
from spvmod.enums import Op
from spvmod.errors import MalformedModuleError
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.chain import Chain
from spvmod.ir.instruction import Function, Instruction, Place, Type
from spvmod.ir.nodes import shape_of
from spvmod.ir.sections import Section, home_of

# An instruction's role is the number of its home section, or one of these.
_ANYWHERE, _LABEL, _END, _CALL, _UNKNOWN, _NEUTRAL, _NOTHING = 0, -1, -2, -3, -4, -5, -6
_GLOBALS, _FUNCTIONS = int(Section.GLOBALS), int(Section.FUNCTIONS)
_ROLES: dict[int, int] = {Op.Label: _LABEL, Op.FunctionEnd: _END, Op.FunctionCall: _CALL, Op.Nop: _NEUTRAL}

# By first word: opcode, class, word count, index of the result id, role.
_Row = tuple[Op, type[Instruction], int, int, int]
_ROWS: dict[int, _Row] = {}


@contextmanager
def paused_collector() -> Iterator[None]:
    """For work that makes many objects and frees none, which the cycle collector would only walk again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _row(head: int, at: int) -> _Row:
    opcode, count = head & 0xFFFF, head >> 16
    syntax = syntax_of(opcode)
    least = syntax.first + sum(not operand.quantifier for operand in syntax.operands)
    if count < least:
        cause = (
            "zeros stand where an instruction should" if not head else f"Op{syntax.name} has a word count of {count}"
        )
        raise MalformedModuleError(f"{cause}; it takes at least {least} word{'s' * (least > 1)}", word_offset=at)
    member, kind, id_at = shape_of(opcode)
    if syntax.category == "Unknown":
        return member, kind, count, id_at, _UNKNOWN
    row = member, kind, count, id_at, _ROLES.get(opcode) or int(home_of(opcode) or _ANYWHERE)
    if count < 128:
        _ROWS[head] = row
    return row


def parse(module: Chain, data: bytes) -> None:
    """Fill an empty module. Instructions keep their order even where it breaks the rules."""
    with paused_collector():
        header, words = binary.unpack(data)
        module._version, module.generator, module._bound, module._schema, module.byte_order = header
        calls, unknown = _link_all(module, words)
    for node in unknown:
        _guess_result(module, node)
    _check_whole(module, calls, len(words))


def _link_all(module: Chain, words: Words) -> tuple[list[Instruction], list[Instruction]]:
    definitions, starts, rows = module._definitions, module._starts, _ROWS
    previous = starts[1]
    place = previous._place
    section = expected = 1
    calls, unknown = [], []
    at, end = binary.HEADER_WORDS, len(words)
    node: Any = None
    while at < end:
        try:
            opcode, kind, count, id_at, role = rows[words[at]]
        except KeyError:
            opcode, kind, count, id_at, role = _row(words[at], at)
        stop = at + count
        if stop > end:
            raise MalformedModuleError(
                f"truncated: Op{opcode.name} takes {count} words, but only {end - at} remain", word_offset=at
            )
        node = kind()
        node.opcode = opcode
        node.word_offset = at
        node._words = own = words[at:stop]
        if id_at:
            node.id = result = own[id_at]
            if result in definitions or not result:
                cause = f"the id %{result} is defined twice" if result else f"Op{opcode.name} has the result id 0"
                raise MalformedModuleError(cause, word_offset=at)
            definitions[result] = node
        else:
            node.id = 0
        if role != expected:
            if role in (_LABEL, _END):
                function = place.function
                if function is None or function._place.last is not None:
                    raise MalformedModuleError(f"Op{opcode.name} stands outside a function", word_offset=at)
                if place.block is not None:
                    place.last = previous
                if role == _LABEL:
                    place = Place(place.owner, definitions, place.section, function, node)
                else:
                    place = function._place
                    place.last = node
                    expected = _NOTHING  # whatever comes next has to leave the function's place
            elif role == _UNKNOWN:
                unknown.append(node)
            elif role != _NEUTRAL:
                if role == _CALL:
                    calls.append(node)
                home = role if role > 0 else max(section, _GLOBALS)
                while section < home:
                    section += 1
                    previous._next, starts[section]._previous = starts[section], previous
                    previous = starts[section]
                    place = previous._place
                if home < section:
                    module._has_strays = True
                if kind is Function:
                    if place.function is not None and place.function._place.last is None:
                        raise MalformedModuleError("OpFunction stands inside another function", word_offset=at)
                    place = Place(place.owner, definitions, place.section, node)
                expected = section if section < _FUNCTIONS else _ANYWHERE
            if role != _END and place.last is not None:
                place = starts[_FUNCTIONS]._place
        node._place = place
        node._previous = previous
        previous._next = previous = node
        at = stop
    for marker in list(starts.values())[section:]:
        previous._next, marker._previous = marker, previous
        previous = marker
    if place.function is not None and place.function._place.last is None:
        raise MalformedModuleError("truncated: the last function has no OpFunctionEnd", word_offset=end)
    return calls, unknown


def _guess_result(module: Chain, node: Instruction) -> None:
    """Let references to the result of an opcode newer than the grammar resolve, where its form leaves little doubt."""
    words, definitions = node._words, module._definitions
    if len(words) > 2 and isinstance(definitions.get(words[1]), Type):
        result = words[2]
    elif len(words) > 1 and node.section == Section.GLOBALS:
        result = words[1]
    else:
        return
    if 0 < result < module._bound and result not in definitions:
        if result == words[1]:
            node.__class__ = Type
        node.id, definitions[result] = result, node


def _check_whole(module: Chain, calls: list[Instruction], end: int) -> None:
    """Notice a file that was cut between two instructions."""
    if not module._scan(Op.MemoryModel):
        raise MalformedModuleError("truncated: the module has no OpMemoryModel", word_offset=end)
    wanted = [(entry, entry._words[2]) for entry in module._scan(Op.EntryPoint)]
    for user, function in wanted + [(call, call._words[3]) for call in calls]:
        if function not in module._definitions:
            raise MalformedModuleError(
                f"truncated or damaged: Op{user.opcode.name} names the function %{function}, which is not defined",
                word_offset=user.word_offset,
            )
