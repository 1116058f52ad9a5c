"""The instructions that declare constants, variables and entry points, and extended instructions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from spvmod.enums import BuiltIn, Decoration, ExecutionModel, Op, StorageClass
from spvmod.errors import LayoutError, LimitError
from spvmod.grammar import named
from spvmod.grammar.operands import imported_name, literal_format
from spvmod.grammar.syntax import extended_syntax, set_family
from spvmod.ir.instruction import Function, Instruction, MaybeNone, Snapshot, Type
from spvmod.ir.type_kinds import (
    MatrixType,
    NumberType,
    PointerType,
    StructType,
    VectorType,
    length_constant,
    without_arrays,
)

MAX_VALUE_LENGTH = 1 << 20

LITERALS = frozenset({Op.Constant, Op.SpecConstant})
COMPOSITES = frozenset({Op.ConstantComposite, Op.SpecConstantComposite})
REPLICATED = frozenset({Op.ConstantCompositeReplicateEXT, Op.SpecConstantCompositeReplicateEXT})
TRUTHS = {Op.ConstantTrue: True, Op.ConstantFalse: False, Op.SpecConstantTrue: True, Op.SpecConstantFalse: False}


class Constant(Instruction):
    """Any OpConstant* or OpSpecConstant* instruction."""

    __slots__ = ()

    @property
    def is_specialization(self) -> bool:
        return self._opcode.name.startswith("Spec")

    @property
    def spec_id(self) -> int | None:
        return self.get_decoration(_SPEC_ID)  # type: ignore[no-any-return]

    @property
    def bits(self) -> int:
        """The bit pattern of a scalar, which keeps what `value` cannot: the payload of a NaN."""
        if self._opcode in LITERALS:
            words = self._words
            declared = self._parent.definitions.get(words[1])
            if isinstance(declared, NumberType) and declared._words[2] == 32 and len(words) == 4:
                return words[3]
            return self._decoded(literal_format).bits_in(self._words[3:])  # type: ignore[no-any-return]
        if self._opcode in TRUTHS or (self._opcode == Op.ConstantNull and self.result_type.is_scalar):
            return int(TRUTHS.get(self._opcode, 0))
        raise LayoutError(f"{self!r} is not a scalar literal")

    @property
    def value(self) -> Any:
        """A bool, int or float, or a tuple for a composite; the default of a specialization constant.

        What OpSpecConstantOp computes is not known here: ask `TypeManager.evaluate`.
        """
        if self._opcode in LITERALS:
            return self._decoded(literal_format).value_of(self.bits)
        if self._opcode == Op.SpecConstantOp:
            raise LayoutError(
                f"{self!r} has no literal value; TypeManager.evaluate works out specialization operations"
            )
        return self.module.types.evaluate(self)

    @value.setter
    def value(self, value: Any) -> None:
        self.set_operand("value", value)


_VARIABLE, _SPEC_ID, _BINDING, _SET = Op.Variable, Decoration.SpecId, Decoration.Binding, Decoration.DescriptorSet


def literal_count(type: Type) -> int:
    """How many constituents a composite constant of `type` has."""
    match type:
        case StructType():
            count = type.member_count
        case VectorType(_, count) | MatrixType(_, count):
            pass
        case _ if isinstance(length := length_constant(type), Constant) and length._opcode in LITERALS:
            count = length.bits
        case _ if length or type.is_array:
            raise LayoutError(f"the length of {type.spelling} is not a literal")
        case _:
            count = 1  # a cooperative matrix is filled from one value
    return checked_count(type, count)


def checked_count(type: Type, count: object) -> int:
    if not isinstance(count, int):
        raise LayoutError(f"the length of {type.spelling} is not a number")
    if count > MAX_VALUE_LENGTH:
        raise LimitError(f"a value of {type.spelling} has more than the limit of {MAX_VALUE_LENGTH:,} elements")
    return count


class Variable(Instruction):
    """An OpVariable or OpUntypedVariableKHR."""

    __slots__ = ()
    storage_class: StorageClass

    @property
    def data_type(self) -> Type | MaybeNone:  # type: ignore[override]
        """The type of what it holds. Only an untyped variable can lack one."""
        if self._opcode is _VARIABLE:
            pointer = self._parent.definitions.get(self._words[1])
            if isinstance(pointer, PointerType):
                return pointer._type_at(3)
            if self.result_type:  # which has an error of its own
                raise self._malformed(f"the type of {self!r} is not a pointer")
        found = self.get_operand("data_type")
        if found is not None and not isinstance(found, Type):
            raise self._malformed(f"the data type of {self!r} is not a type")
        return found

    @property
    def resource_type(self) -> Type | MaybeNone:
        """The data type without its outer array levels: the block, image or sampler of each descriptor."""
        found = self.data_type
        return found and without_arrays(found)

    @property
    def display_name(self) -> str | None:
        """The variable's name, or its block's where it has none."""
        if name := self.name:
            return name
        block = self.resource_type
        return (block.name or None) if isinstance(block, StructType) else None

    @property
    def slot(self) -> tuple[int, int] | None:
        """(set, binding), where it has a binding. A missing DescriptorSet counts as set 0."""
        binding = self.get_decoration(_BINDING)
        return None if binding is None else (self.get_decoration(_SET) or 0, binding)

    @slot.setter
    def slot(self, slot: tuple[int, int]) -> None:
        set, binding = slot
        self.decorate(Decoration.DescriptorSet, set)
        self.decorate(Decoration.Binding, binding)

    @property
    def builtin(self) -> BuiltIn | None:
        return self.get_decoration(Decoration.BuiltIn)  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def _stage_name(model: str) -> str:
    name = re.sub("^GL|(KHR|EXT|NV)$", "", model).replace("RayGeneration", "Raygen")
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


class EntryPoint(Instruction):
    """An OpEntryPoint."""

    __slots__ = ()
    execution_model: ExecutionModel

    @property
    def function(self) -> Function:
        """The function that it starts in."""
        self._parent.owner.read_functions()
        found = self.entry_point
        if not isinstance(found, Function):
            raise self._malformed(f"{self!r} does not name a function")
        return found

    @property
    def stage(self) -> str:
        """Vulkan's name for the stage, in lower case and without a vendor suffix: `compute`, `closest_hit`."""
        return _stage_name(self.execution_model.name)

    @property
    def execution_modes(self) -> Snapshot[Instruction]:
        """The OpExecutionMode and OpExecutionModeId instructions of its function."""
        modes = self.module.instructions(Op.ExecutionMode, Op.ExecutionModeId)
        return Snapshot(mode for mode in modes if mode._words[1] == self._words[2])


class ExtendedInstruction(Instruction):
    """An OpExtInst or OpExtInstWithForwardRefsKHR. `get_operand` knows the names that its set gives the arguments."""

    __slots__ = ()

    @property
    def set_name(self) -> str:
        """The name of the set as imported, such as `NonSemantic.Shader.DebugInfo.100`."""
        return self._decoded(lambda words, definitions: imported_name(definitions, words[3]))  # type: ignore[no-any-return]

    @property
    def set_family(self) -> str:
        """The name of the set without its version, such as `NonSemantic.Shader.DebugInfo` or `GLSL.std`."""
        return set_family(self.set_name)

    @property
    def extended_name(self) -> str:
        """The instruction's name in its set, such as `Pow`; its number, where the grammar lacks it."""
        return extended_syntax(self.set_name, self._words[4]).name

    @property
    def is_non_semantic(self) -> bool:
        return self.set_name.startswith("NonSemantic.")

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.operands[2:]

    @arguments.setter
    def arguments(self, value: Sequence[Any]) -> None:
        self._parent.owner.set_operands(self, self._decoded(named.with_arguments, value))
