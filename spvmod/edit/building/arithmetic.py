"""The Builder's methods that choose their opcode by the operands' types.

One compiler declares a built-in as signed and another as unsigned, so a pass cannot know which opcode it needs.
"""

from typing import Any

from spvmod.edit.building.call import count_of, is_any_vector, kind_of, shaped_like, widest
from spvmod.edit.building.emitter import Emitter
from spvmod.enums import Op
from spvmod.errors import OperandError
from spvmod.ir.instruction import Instruction, Type


class Arithmetic(Emitter):
    def convert(self, value: Any, type: Type) -> Instruction:
        """A number, bool or vector as another type, as a constructor of GLSL converts it.

        A vector stays a vector if `type` is a scalar. A value that has the type already is returned as it is.
        """
        found = self._number("convert", value)
        old, types = found.result_type, self.types
        type = shaped_like(types, type, old) if isinstance(type, Type) and type.is_scalar else type
        if not (isinstance(type, Type) and _is_number(type) and count_of(type) == count_of(old)):
            raise OperandError(f"convert: it cannot turn {old.spelling} into {getattr(type, 'spelling', type)}")
        match kind_of(old), kind_of(type):
            case _ if type is old:
                return found
            case "b", _:
                return self.select(found, types.get_constant(type, 1), types.get_zero(type))
            case _, "b":
                return self.not_equal(found, types.get_zero(old))
            case "f", "f":
                opcode = Op.FConvert
            case "f", "i":
                opcode = Op.ConvertFToS if type.is_signed else Op.ConvertFToU
            case "i", "f":
                opcode = Op.ConvertSToF if old.is_signed else Op.ConvertUToF
            case _ if old.scalar_type.width == type.scalar_type.width:
                opcode = Op.Bitcast
            case _:
                opcode = Op.SConvert if old.is_signed else Op.UConvert
        if opcode == Op.UConvert and type.is_signed:  # its result has to be unsigned
            unsigned = shaped_like(types, types.get_int(type.scalar_type.width), type)
            found, opcode = self.u_convert(found, type=unsigned), Op.Bitcast
        return self.emit(opcode, found, type=type)

    def divide(self, a: Any, b: Any) -> Instruction:
        """`a / b`, toward zero for integers. Operands of different types are first converted to one, as in GLSL."""
        return self._by_type("divide", a, b, Op.FDiv, Op.SDiv, Op.UDiv)

    def remainder(self, a: Any, b: Any) -> Instruction:
        """What `divide` leaves over. It has the sign of `a`."""
        a, b = self._alike("remainder", a, b)
        if a.result_type.is_signed:  # Vulkan leaves OpSRem of a negative number undefined
            return self.i_sub(a, self.i_mul(self.s_div(a, b), b))
        return self._by_type("remainder", a, b, Op.FRem, Op.SRem, Op.UMod)

    def equal(self, a: Any, b: Any) -> Instruction:
        """`a == b`, with operands as for `divide`."""
        return self._by_type("equal", a, b, Op.FOrdEqual, Op.IEqual, Op.IEqual, Op.LogicalEqual)

    def not_equal(self, a: Any, b: Any) -> Instruction:
        """`a != b`. It is the only comparison that holds for a NaN."""
        return self._by_type("not_equal", a, b, Op.FUnordNotEqual, Op.INotEqual, Op.INotEqual, Op.LogicalNotEqual)

    def less_than(self, a: Any, b: Any) -> Instruction:
        """`a < b`."""
        return self._by_type("less_than", a, b, Op.FOrdLessThan, Op.SLessThan, Op.ULessThan)

    def less_than_equal(self, a: Any, b: Any) -> Instruction:
        """`a <= b`."""
        return self._by_type("less_than_equal", a, b, Op.FOrdLessThanEqual, Op.SLessThanEqual, Op.ULessThanEqual)

    def greater_than(self, a: Any, b: Any) -> Instruction:
        """`a > b`."""
        return self._by_type("greater_than", a, b, Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan)

    def greater_than_equal(self, a: Any, b: Any) -> Instruction:
        """`a >= b`."""
        opcodes = Op.FOrdGreaterThanEqual, Op.SGreaterThanEqual, Op.UGreaterThanEqual
        return self._by_type("greater_than_equal", a, b, *opcodes)

    def _by_type(
        self, title: str, a: Any, b: Any, floating: Op, signed: Op, unsigned: Op, boolean: Op | None = None
    ) -> Instruction:
        a, b = self._alike(title, a, b)
        type = a.result_type
        opcode = {"f": floating, "i": signed if type.is_signed else unsigned, "b": boolean}[kind_of(type)]
        if opcode is None:
            raise OperandError(f"{title}: it takes numbers, not {type.spelling}")
        return self._emit_core(title, opcode, (a, b), {})

    def _alike(self, title: str, *operands: Any) -> list[Instruction]:
        """In one type: a float before an integer, then the wider, then the unsigned. Python numbers take that type."""
        values = [self._number(title, item) for item in operands if isinstance(item, Instruction)]
        types = [value.result_type for value in values or [self._number(title, widest(operands))]]
        if len({(count_of(type), kind_of(type) == "b") for type in types}) > 1:
            raise OperandError(f"{title}: {types[0].spelling} and {types[1].spelling} do not go together")
        common = max(types, key=_rank)
        return [
            self.convert(item, common)
            if isinstance(item, Instruction)
            else self._coerce(title, "operand", item, common)
            for item in operands
        ]

    def _number(self, title: str, value: Any) -> Instruction:
        found = self._coerce(title, "operand", value)
        if not _is_number(found.result_type):
            hint = "; load it first" if found.result_type.is_pointer else ""
            raise OperandError(f"{title}: it takes scalars or vectors, not {found.result_type.spelling}{hint}")
        return found


def _is_number(type: Type) -> bool:
    return type.is_scalar or is_any_vector(type)


def _rank(type: Type) -> tuple[bool, int, bool]:
    scalar = type.scalar_type
    return scalar.is_float, 0 if scalar.is_bool else scalar.width, not scalar.is_signed
