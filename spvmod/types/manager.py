"""The TypeManager: Find, Get and Create, with the questions that can be asked of any type or constant."""

from collections.abc import Iterator
from typing import Any, TypeVar

from spvmod.errors import OperandError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import ArrayLikeType
from spvmod.ir.values import Constant, Variable
from spvmod.types.compare import correspondence
from spvmod.types.evaluate import Evaluator, SpecValues
from spvmod.types.importing import import_declaration
from spvmod.types.layout import ExplicitLayout, LayoutRule, Placement, place
from spvmod.types.variables import Variables

T = TypeVar("T", bound=Instruction)


class TypeManager(Variables):
    """A module's types, constants and global variables, at `module.types`.

    `find_*` searches and may return None, `get_*` finds or creates, and `create_*` always creates. What `create_*`
    makes is never handed to another caller. Whatever something new needs (a capability, an extension, an interface
    entry) is added with it.
    """

    def __iter__(self) -> Iterator[Type]:
        """Every type, in order of declaration."""
        return (item for item in self._module.section(Section.GLOBALS) if isinstance(item, Type))

    @property
    def constants(self) -> list[Constant]:
        """Every constant, specialization constants included."""
        return [item for item in self._module.section(Section.GLOBALS) if isinstance(item, Constant)]

    def _by_id(self, result_id: int, kind: type[T]) -> T | None:
        found = self._editor.definitions.get(result_id)
        return found if isinstance(found, kind) and found.function is None else None

    def find_type_by_id(self, result_id: int) -> Type | None:
        return self._by_id(result_id, Type)

    def find_constant_by_id(self, result_id: int) -> Constant | None:
        return self._by_id(result_id, Constant)

    def find_variable_by_id(self, result_id: int) -> Variable | None:
        return self._by_id(result_id, Variable)

    def type_of(self, value: Instruction | int) -> Type:
        """The type of a value, given as an instruction or an id."""
        return (self._module[value] if isinstance(value, int) else value).result_type

    def evaluate(self, constant: Instruction, spec: SpecValues | None = None) -> Any:
        """The Python value of any constant, through OpSpecConstantOp, with the defaults or the values by SpecId."""
        return Evaluator(spec).value(constant)

    def length_of(self, array: Type, spec: SpecValues | None = None) -> int | None:
        """The number of elements; None for a runtime array."""
        if not isinstance(array, ArrayLikeType):
            raise OperandError(f"{array!r} is not an array")
        return ExplicitLayout(Evaluator(spec)).length(array)

    def size_of(self, type: Type, spec: SpecValues | None = None) -> int:
        """The byte length under the type's explicit layout. Raises LayoutError where a decoration is missing.

        A struct ends with its highest member, not rounded up. A runtime array counts as 0.
        """
        return ExplicitLayout(Evaluator(spec)).size(type)

    def layout_of(self, type: Type, rule: LayoutRule, spec: SpecValues | None = None) -> Placement:
        """The size, alignment, stride and member offsets that a rule gives a type, whatever layout it has."""
        return place(type, rule, Evaluator(spec))[type, False]

    @staticmethod
    def is_same(a: Instruction, b: Instruction, *, decorations: bool = True, names: bool = False) -> bool:
        """Whether two types or constants, perhaps of different modules, have the same structure. Cycles are fine."""
        return correspondence(a, b, decorations=decorations, names=names) is not None

    def import_type(self, foreign: Type) -> Type:
        """This module's counterpart of another module's type, made from what is here as far as possible."""
        return foreign if foreign.module is self._module else import_declaration(self, foreign, {})  # type: ignore[return-value]

    def import_constant(self, foreign: Constant) -> Constant:
        """As `import_type`. A SpecId that means something else here raises EditError."""
        return foreign if foreign.module is self._module else import_declaration(self, foreign, {})  # type: ignore[return-value]
