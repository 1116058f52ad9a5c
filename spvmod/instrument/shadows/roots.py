"""Which variables an access goes to, as far as a shadow's place can be carried along with its pointer or image."""

import attrs

from spvmod.analysis.dataflow import Equation, Solver
from spvmod.analysis.memory.operands import HANDLES
from spvmod.analysis.memory.pointers import literal_index, trace_pointer
from spvmod.edit.carrying import sources_of
from spvmod.enums import Op
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable

_FORWARDING = (Op.SampledImage, Op.Image, Op.ImageTexelPointer)  # each takes the image first
_NOWHERE = (Op.ConstantNull, Op.Undef, Op.FunctionParameter)  # the last if nothing calls its function


@attrs.frozen
class Destination:
    """Where an access can go."""

    variables: tuple[Variable, ...]
    name: str | None
    """As the source has it, in backquotes."""
    binding: Variable | None
    """The binding for a finding to name, if there is just one."""
    element: Instruction | None
    """The index into that binding, if it is an array."""


def root_of(value: Instruction) -> tuple[Instruction, Instruction | None]:
    """Where a pointer or an image starts within its function, and the index if that is an array of descriptors."""
    while True:
        root, steps, _ = trace_pointer(value)
        if root.opcode not in _FORWARDING and not (root.opcode == Op.Load and root.result_type.opcode in HANDLES):
            return root, steps[0].value if steps and is_descriptor_array(root) else None
        value = root.operands[0]


def is_descriptor_array(root: Instruction) -> bool:
    return isinstance(root, Variable) and bool(root.slot and root.data_type and root.data_type.is_array)


class Destinations:
    def __init__(self) -> None:
        self._variables: Solver[Instruction, frozenset[Variable | None]] = Solver(_variables, start=frozenset())

    def of(self, value: Instruction) -> Destination | None:
        """None for a pointer or image that comes from memory, from a heap, or from a whole array that is passed on."""
        root, element = root_of(value)
        found = self._variables[root]
        variables = sorted(filter(None, found), key=lambda variable: variable.id)
        if not found or None in found:
            return None
        first = variables[0]
        is_one = first.slot and not variables[1:] and (element or not is_descriptor_array(first))
        names = dict.fromkeys(filter(None, (_name_in_source(variable, value) for variable in variables)))
        name = " or ".join(f"`{name}`" for name in names) or None
        return Destination(tuple(variables), name, first if is_one else None, element)


def _variables(root: Instruction) -> Equation[Instruction, frozenset[Variable | None]]:
    """None stands for anything else."""
    sources = sources_of(root)
    if not sources:
        return frozenset(() if root.opcode in _NOWHERE else [root if isinstance(root, Variable) else None])
    found: set[Variable | None] = set()
    for source, element in (root_of(value) for value, _ in sources):
        found |= {None} if is_descriptor_array(source) and element is None else (yield source)
    return frozenset(found)


def _name_in_source(variable: Variable, pointer: Instruction) -> str | None:
    """The members of a block without an instance name are known by their own names."""
    root, steps, _ = trace_pointer(pointer)
    if root is variable and not variable.name and steps and steps[0].container.is_struct:
        return steps[0].container.member_name(literal_index(steps[0].value) or 0) or variable.display_name
    return variable.display_name
