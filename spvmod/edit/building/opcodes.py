"""A method for every opcode, and for every GLSL.std.450 instruction. opcodes.pyi spells them out for editors."""

from collections.abc import Callable
from typing import Any

from spvmod.grammar.generated.methods import CORE, GLSL


class CoreMethods:
    def _emit_core(self, title: str, opcode: int, positional: tuple[Any, ...], named: dict[str, Any]) -> Any:
        raise NotImplementedError


class GlslMethods:
    def __init__(self, emit: Callable[[str, int, tuple[Any, ...], dict[str, Any]], Any]) -> None:
        self._emit_core = emit


def _method(title: str, number: int, signature: str, summary: str) -> Callable[..., Any]:
    def method(self: Any, *positional: Any, **named: Any) -> Any:
        return self._emit_core(title, number, positional, named)

    method.__name__ = method.__qualname__ = title
    method.__doc__ = summary
    method.__text_signature__ = signature  # type: ignore[attr-defined]  # parsed only when help() asks for it
    return method


for _owner, _table in ((CoreMethods, CORE), (GlslMethods, GLSL)):
    for _title, _row in _table.items():
        setattr(_owner, _title, _method(_title, *_row))
