"""Where an access goes, as far as a shadow can follow it, and what a finding calls that."""

import attrs

from spvmod.analysis.memory.pointers import literal_index, trace_pointer
from spvmod.edit.routes import Route
from spvmod.ir.instruction import Instruction
from spvmod.ir.values import Variable


@attrs.frozen
class Destination:
    variables: tuple[Variable, ...] = ()
    """There are none behind a device pointer."""
    name: str | None = None
    """As the source has it, in backquotes."""
    binding: Variable | None = None
    """The one for a finding to name."""
    element: Instruction | None = None
    """The index into that, if it is an array of descriptors."""


def destination_of(route: Route) -> Destination | None:
    """None for a pointer or image that comes from memory, from a heap, or from a whole array that is passed on."""
    if route.pointer.result_type.is_device_pointer:
        return Destination()
    is_direct = isinstance(trace_pointer(route.pointer).root, Variable)
    if route.has_unknown or not route.variables or (route.descriptor and not is_direct):
        return None
    names = dict.fromkeys(filter(None, (_name_in_source(variable, route) for variable in route.variables)))
    binding = route.resource if route.resource and (route.descriptor or not is_array(route.resource)) else None
    element = route.descriptor.value if binding and route.descriptor else None
    return Destination(route.variables, " or ".join(f"`{name}`" for name in names) or None, binding, element)


def is_array(binding: Variable) -> bool:
    return binding.data_type is not None and binding.data_type.is_array


def _name_in_source(variable: Variable, route: Route) -> str | None:
    """The members of a block without an instance name are known by their own names."""
    if route.root is variable and not variable.name and route.steps and route.steps[0].container.is_struct:
        return route.steps[0].container.member_name(literal_index(route.steps[0].value) or 0) or variable.display_name
    return variable.display_name
