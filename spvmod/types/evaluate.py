"""The values of constants, through OpSpecConstantOp, for the defaults or for given specialization values."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

from spvmod.enums import Op
from spvmod.errors import LayoutError, LimitError, OperandError, UsageError
from spvmod.grammar.numbers import NumberFormat
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import NumberType, length_constant
from spvmod.ir.values import (
    COMPOSITES,
    LITERALS,
    REPLICATED,
    TRUTHS,
    Constant,
    checked_count,
    literal_count,
)
from spvmod.ir.walk import post_order
from spvmod.types import integers
from spvmod.types.float_controls import FloatControls, float_controls

SpecValues = Mapping[int, bool | int | float | bytes]
"""By SpecId. Bytes are read as Vulkan reads a pipeline's specialization data."""

MAX_ELEMENTS = 1 << 22  # over all constants, since a few words can declare a null array of a million elements

_BOOL = NumberFormat(1)
_HALF = NumberFormat(16, floating=True)


def _quantize(value: float) -> float:
    try:
        rounded = _HALF.value_of(_HALF.bits_of(value))
    except OperandError:
        return math.copysign(math.inf, value)
    return math.copysign(0.0, value) if abs(rounded) < 2**-14 else rounded


def _float_divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


# For the operations on floats: how each reads its operands (unsigned, signed or floating), and what it does with them.
_FLOATING: dict[int, tuple[str, Callable[..., Any]]] = {
    Op.FConvert: ("f", float),
    Op.QuantizeToF16: ("f", _quantize),
    Op.ConvertFToS: ("f", int),
    Op.ConvertFToU: ("f", int),
    Op.ConvertSToF: ("s", float),
    Op.ConvertUToF: ("u", float),
    Op.FNegate: ("f", operator.neg),
    Op.FAdd: ("f", operator.add),
    Op.FSub: ("f", operator.sub),
    Op.FMul: ("f", operator.mul),
    Op.FDiv: ("f", _float_divide),
    Op.FRem: ("f", math.fmod),
    Op.FMod: ("f", operator.mod),
}
_SPEC_OP, _CONSTANT = Op.SpecConstantOp, Op.Constant
_ZEROS = frozenset({Op.ConstantNull, Op.Undef})


def _format(type: Type) -> NumberFormat:
    scalar = type.scalar_type
    if isinstance(scalar, NumberType):
        return scalar.format
    if scalar.is_bool:
        return _BOOL
    raise LayoutError(f"{type.spelling} is not made of numbers")


class Evaluator:
    """Remembers its results, so make a new one after editing constants.

    `spec` gives values by SpecId. What has no defined value, such as a division by zero or a size that the driver
    supplies, raises LayoutError.
    """

    def __init__(self, spec: SpecValues | None = None) -> None:
        self.spec = spec or {}

    @property
    def spec(self) -> SpecValues:
        return self._spec

    @spec.setter
    def spec(self, spec: SpecValues) -> None:
        self._spec = spec
        self._known: dict[Instruction, Any] = {}
        self._elements = 0

    def bits(self, constant: Instruction) -> Any:
        """The bit pattern of a scalar, or nested tuples of them for a composite."""
        known = self._known
        if constant not in known:
            if constant.opcode is _CONSTANT:
                known[constant] = constant.bits
            else:
                for item in post_order([constant], _ingredients, done=known):
                    known[item] = result = self._compute(item)
                    self._elements += len(result) if isinstance(result, tuple) else 0
                    if self._elements > MAX_ELEMENTS:
                        raise LimitError(f"the constants expand to more than the limit of {MAX_ELEMENTS:,} elements")
        return known[constant]

    def integer(self, constant: Instruction) -> int:
        """The unsigned value of an integer scalar."""
        if not (constant.result_type.is_int and isinstance(bits := self.bits(constant), int)):
            raise LayoutError(f"{constant!r} is not an integer")
        return bits

    def value(self, constant: Instruction) -> Any:
        """A bool, int or float, or nested tuples of them for a composite."""
        if isinstance(type := constant.result_type, NumberType) and isinstance(bits := self.bits(constant), int):
            return type.format.value_of(bits)
        # Keyed by identity, since hashing a tuple walks it and shared parts can make it exponentially large.
        parts: dict[tuple[Type, int], Any] = {}
        values: dict[tuple[Type, int], Any] = {}

        def key(type: Type, bits: Any) -> tuple[Type, int]:
            parts[type, id(bits)] = bits
            return type, id(bits)

        def children(node: tuple[Type, int]) -> list[tuple[Type, int]]:
            bits = parts[node]
            return [key(node[0].part(at), item) for at, item in enumerate(bits)] if isinstance(bits, tuple) else []

        root = key(constant.result_type, self.bits(constant))
        for node in post_order([root], children):
            if isinstance(parts[node], tuple):
                values[node] = tuple(values[child] for child in children(node))
            elif isinstance(node[0], NumberType):
                values[node] = node[0].format.value_of(parts[node])
            else:  # a null pointer is None
                values[node] = bool(parts[node]) if node[0].is_bool else None
        return values[root]

    def _count(self, type: Type) -> int:
        return checked_count(type, self._known[length]) if (length := length_constant(type)) else literal_count(type)

    def _compute(self, item: Instruction) -> Any:
        known, opcode = self._known, item.opcode
        if isinstance(item, Type):  # the value of its null constant
            if item.is_struct:
                return tuple(known[part] for part in item.parts)
            return (known[item.parts[0]],) * self._count(item) if item.parts else 0
        if opcode in LITERALS or opcode in TRUTHS:
            return self._literal(item)
        if opcode in COMPOSITES:
            if any(isinstance(part, Type) for part in item.constituents):
                raise LayoutError(f"{item!r} has a type where a constant should be")
            return tuple(known[part] for part in item.constituents)
        if opcode in REPLICATED:
            return (known[item.get_operand("value")],) * self._count(item.result_type)
        if opcode in _ZEROS:
            return known[item.result_type]
        if opcode != _SPEC_OP:
            raise LayoutError(f"the value of {item!r} is not known before a pipeline is created")
        try:
            return self._operate(item)
        except (ArithmeticError, ValueError, TypeError, LookupError, OperandError) as error:
            raise LayoutError(f"{item!r} has no defined value: {error}") from None

    def _literal(self, item: Instruction) -> int:
        assert isinstance(item, Constant)
        if not (self._spec and item.is_specialization and (spec_id := item.spec_id) in self._spec):
            return item.bits
        assert spec_id is not None
        value = self.spec[spec_id]
        if isinstance(value, bytes):
            bits, type = int.from_bytes(value, "little"), item.result_type
            return int(bits != 0) if type.is_bool else bits % (1 << _format(type).width)
        try:
            return _format(item.result_type).bits_of(value)
        except OperandError:
            name = item.name or f"%{item.id}"
            raise UsageError(
                f"specialization constant {spec_id} ({name}) is {item.result_type.spelling} and cannot be {value!r}"
            ) from None

    def _operate(self, item: Instruction) -> Any:
        operation, *operands = item.operands
        values = [self._known[operand] if isinstance(operand, Instruction) else operand for operand in operands]
        if operation in integers.OPERATIONS or operation in _FLOATING:
            formats = [_format(operand.result_type) for operand in operands]
            result = _format(item.result_type)
            controls = float_controls(item) if result.floating or formats[0].floating else FloatControls()
            if isinstance(values[0], tuple):
                return tuple(_scalar(operation, result, formats, row, controls) for row in zip(*values, strict=True))
            return _scalar(operation, result, formats, values, controls)
        if operation == Op.Select:
            if isinstance(values[0], tuple):
                return tuple(a if chosen else b for chosen, a, b in zip(*values, strict=True))
            return values[1] if values[0] else values[2]
        if operation == Op.VectorShuffle:
            return tuple(0 if index == 0xFFFFFFFF else (*values[0], *values[1])[index] for index in values[2:])
        if operation == Op.CompositeExtract:
            return _descend(values[0], values[1:])[-1]
        if operation == Op.CompositeInsert:
            inserted, path = values[0], values[2:]
            for outer, index in zip(_descend(values[1], path)[-2::-1], reversed(path), strict=True):
                inserted = (*outer[:index], inserted, *outer[index + 1 :])
            return inserted
        if operation == Op.Bitcast and item.result_type.is_scalar and operands[0].result_type.is_scalar:
            return values[0]
        raise LayoutError(f"the value of {item!r} is not known before a pipeline is created")


def _descend(composite: Any, path: list[int]) -> list[Any]:
    levels = [composite]
    for index in path:
        levels.append(levels[-1][index])
    return levels


def _scalar(
    operation: int, result: NumberFormat, formats: list[NumberFormat], operands: Any, controls: FloatControls
) -> int:
    if operation in integers.OPERATIONS:
        return int(integers.compute(operation, *operands, width=formats[0].width)) % (1 << result.width)
    reading, compute = _FLOATING[operation]
    if reading != "u":
        read = NumberFormat.as_signed if reading == "s" else controls.value_of
        operands = [read(number, bits) for number, bits in zip(formats, operands, strict=True)]
    value = compute(*operands)
    return controls.bits_of(result, value) if result.floating else int(value) & (1 << result.width) - 1


def _ingredients(item: Instruction) -> tuple[Instruction, ...]:
    if isinstance(item, Type):
        return (*item.parts, length) if (length := length_constant(item)) else item.parts
    if item.opcode in COMPOSITES or item.opcode == _SPEC_OP:
        operands = item.operands if item.opcode == _SPEC_OP else item.constituents
        return tuple([other for other in operands if isinstance(other, Instruction) and not isinstance(other, Type)])
    if item.opcode in REPLICATED:
        length = length_constant(item.result_type)
        return (item.get_operand("value"), *([length] if length else []))
    return (item.result_type,) if item.opcode in _ZEROS else ()
