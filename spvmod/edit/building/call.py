"""One call of a Builder method: its operands bound to the grammar's names, and Python values made constants."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from operator import attrgetter
from typing import Any, NoReturn

from spvmod.enums import Op
from spvmod.errors import OperandError
from spvmod.grammar.syntax import Operand
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.type_kinds import PointerType, VectorType
from spvmod.types.evaluate import Evaluator
from spvmod.types.layout import vector_length
from spvmod.types.manager import TypeManager

_name_of = attrgetter("name")
_LONG_VECTOR = Op.TypeVectorIdEXT
_KIND_NAMES = {"f": "floating-point", "i": "integer", "b": "boolean"}


def kind_of(type: Type) -> str:
    """The letter f, i or b for numbers and booleans, alone or in vectors and matrices; otherwise empty."""
    scalar = type.scalar_type
    return "f" if scalar.is_float else "i" if scalar.is_int else "b" if scalar.is_bool else ""


def is_any_vector(type: Type) -> bool:
    """`Type.is_vector` leaves out the vectors whose length is an id, since their `component_count` is no number."""
    return type.is_vector or type.opcode is _LONG_VECTOR


def count_of(type: Type) -> int:
    """The number of a vector's components, by the defaults where specialization decides it. 1 for other types."""
    return 1 if type.is_scalar else vector_length(type, Evaluator()) or 1


def shaped_like(types: TypeManager, scalar: Type, model: Type) -> Type:
    """`scalar`, or a vector of it with as many components as `model` has."""
    if model.opcode is _LONG_VECTOR:
        return types.get_type(Op.TypeVectorIdEXT, scalar, model.component_count)
    return types.get_vector(scalar, model.component_count) if isinstance(model, VectorType) else scalar


def widest(values: Sequence[Any]) -> Any:
    """The one whose default type can hold them all: a float, or else a negative number."""
    return max(values, key=lambda item: (not isinstance(item, Integral), isinstance(item, Integral) and int(item) < 0))


def default_type(types: TypeManager, value: Any, kind: str = "") -> Type:
    """bool, float32 or uint32; int32 for a negative number; a vector for a sequence."""
    if value.__class__ is int and value >= 0 and kind in ("", "i"):  # asking an abstract class is slow
        return types.get_int(32)
    if isinstance(value, Sequence) and not isinstance(value, str) and value:
        model = widest(value)
        return types.get_vector(default_type(types, model, kind), len(value))
    if isinstance(value, Instruction):
        return value.result_type
    if kind == "b" or (isinstance(value, bool) and not kind):
        return types.get_bool()
    if not isinstance(value, Real):
        raise OperandError(f"expected an instruction or a number, got {value!r}")
    if kind == "f" or (not kind and not isinstance(value, Integral)):
        return types.get_float(32)
    return types.get_int(32, signed=value < 0)


def is_value(item: Instruction) -> bool:
    return (type := item.type) is not None and not type.is_void and not isinstance(item, Function)


class Call:
    """A call's operands by name, which the rules check and complete."""

    names: Sequence[str] = ()

    def __init__(
        self, title: str, types: TypeManager, operands: Sequence[Operand] = (), type: Type | None = None
    ) -> None:
        self.title, self.types, self.operands, self.type = title, types, operands, type
        self.values: dict[str, Any] = {}

    def bind(self, positional: Sequence[Any], named: Mapping[str, Any]) -> None:
        names = self.names = list(map(_name_of, self.operands))
        self.values.update(zip(names, positional, strict=False))
        if names and self.operands[-1].quantifier == "*":
            self.values[names[-1]] = list(named.get(names[-1], positional[len(names) - 1 :]))
        elif len(positional) > len(names):
            self.fail(f"it takes {self._signature()}, but was given {len(positional)} operands")
        for name, value in named.items():
            if name not in names[len(positional) :]:
                self.fail(
                    f"it takes {self._signature()}, and `{name}` is {'given twice' if name in names else 'unknown'}"
                )
            self.values.setdefault(name, value)
        if self.type is not None and not isinstance(self.type, Type):
            self.fail(f"`type` takes a type, not {self.type!r}")

    def _signature(self) -> str:
        return f"({', '.join(self.names)})"

    def fail(self, message: str) -> NoReturn:
        raise OperandError(f"{self.title}: {message}")

    def given(self, name: str) -> Any:
        if (value := self.values.get(name)) is None:
            self.fail(f"it takes {self._signature()}, and `{name}` is missing")
        return value

    def coerce(self, name: str, value: Any, type: Type | None = None, kind: str = "") -> Instruction:
        """`value` as an instruction: of exactly `type` if one is given, and of that `kind` of scalar."""
        if not isinstance(value, Instruction):
            try:
                value = self.types.get_constant(type or default_type(self.types, value, kind), value)
            except OperandError as error:
                self.fail(f"`{name}`: {error}")
        if (found := value.type) is None or found.is_void or value.__class__ is Function:
            self.fail(f"`{name}` takes a value, and {value!r} is none")
        if (type is not None and found is not type) or (kind and kind_of(found) != kind):
            wanted = type.spelling if type is not None and found is not type else f"of {_KIND_NAMES[kind]} type"
            twin = " (another type of the same shape)" if wanted == found.spelling else ""
            hint = "; load it first" if found.is_pointer and not (type and type.is_pointer) else ""
            self.fail(f"`{name}` has to be {wanted}, but {value!r} is {found.spelling}{twin}{hint}")
        return value  # type: ignore[no-any-return]

    def value(self, name: str, type: Type | None = None, kind: str = "") -> Instruction:
        self.values[name] = found = self.coerce(name, self.given(name), type, kind)
        return found

    def peers(self, names: Sequence[str], kind: str = "", fallback: Type | None = None) -> Type:
        """Operands of one type, which numbers among them take from the others. Integers may differ in signedness."""
        given = {name: self.given(name) for name in names}
        for lead, item in given.items():
            if isinstance(item, Instruction):
                type = self.coerce(lead, given.pop(lead), kind=kind).result_type
                break
        else:
            type = fallback or default_type(self.types, widest(list(given.values())), kind)
        for name, item in given.items():
            own = item.type if isinstance(item, Instruction) else None
            self.values[name] = self.coerce(name, item, own if own and same_bits(own, type, kind) else type)
        return type

    def pointee(self, name: str) -> Type | None:
        """What a pointer operand points to; None if it is untyped."""
        pointer = self.value(name)
        if not pointer.result_type.is_pointer:
            self.fail(f"`{name}` has to be a pointer, but {pointer!r} is {pointer.result_type.spelling}")
        type = pointer.result_type
        return type.pointee if isinstance(type, PointerType) else None


def same_bits(a: Type, b: Type, kind: str) -> bool:
    """Whether the types are the same, or differ only in signedness where an operation of that `kind` allows it."""
    return a is b or (
        kind == kind_of(a) == kind_of(b) == "i"
        and (a.scalar_type.width, count_of(a)) == (b.scalar_type.width, count_of(b))
    )
