"""Khronos's enumerations, in Khronos's spelling. Each is built on first use, since all together take long to import.

`Op` leaves off the prefix (`Op.Load`), `None` is `None_`, and a name that starts with a digit takes its kind's name
(`Dim.Dim2D`). A value newer than the grammar becomes a member named `Unknown<value>`.
"""

from enum import IntEnum, IntFlag
from functools import cache
from typing import Any

from spvmod.grammar.generated import core
from spvmod.grammar.syntax import enumerant_rows, is_mask


class _OpenEnum(IntEnum):
    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_, member._value_ = f"Unknown{value}", value
        return member

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


@cache
def enum_class(kind: str) -> Any:
    rows = core.INSTRUCTIONS if kind == "Op" else enumerant_rows(kind)
    title = kind.rpartition(".")[2]
    members = {
        title + name if name[0].isdigit() else "None_" if name == "None" else name: value
        for value, row in rows.items()
        for name in row[0].split()
    }
    base: Any = IntFlag if is_mask(kind) else _OpenEnum
    return base(title, members, module=__name__)


def __getattr__(name: str) -> Any:
    if name != "Op" and name not in core.ENUMERANTS:
        raise AttributeError(f"SPIR-V has no enumeration called {name}")
    globals()[name] = enum_class(name)
    return globals()[name]


def __dir__() -> list[str]:
    return ["Op", *core.ENUMERANTS]
