"""Whether each input of a stage has its output in the stage before, by "Interface Matching" in Vulkan's specification.

Inputs and outputs meet by Location and Component, never by name. Their types have to be the same, except that with the
maintenance4 feature an output vector may be longer than its input. Patch and PerPrimitiveEXT have to be the same too,
but interpolation and precision need not be. The array level with an element for each vertex does not count, and
reflection has left it out already. An output that nothing reads is allowed.
"""

from collections.abc import Iterator, Sequence

import attrs

from spvmod.enums import Decoration
from spvmod.reflection.compare.sides import Side, mismatch
from spvmod.reflection.model.mismatches import Mismatch, Severity, title
from spvmod.reflection.model.stages import InterfaceVariable, Stage
from spvmod.reflection.model.vocabulary import with_dims

_PASSTHROUGH = Decoration.PassthroughNV


@attrs.frozen
class _Named:
    """A variable or a member of one."""

    path: str
    item: InterfaceVariable

    def __str__(self) -> str:
        item = self.item
        rate = ", per patch" * item.patch + ", per primitive" * item.per_primitive
        place = f"location {item.location}" + (f", component {item.component}" if item.component else "")
        return f"{self.path} ({_spelled(item)}{rate}) at {place}"


def input_mismatches(producer: Stage, consumer: Stage) -> Iterator[Mismatch]:
    def differing(
        kind: str, output: _Named | None, input: _Named | str, how: str, severity: Severity = "error"
    ) -> Mismatch:
        sides = [
            Side(stage, part.item.variable, part.item.name) if isinstance(part, _Named) else Side(stage)
            for stage, part in ((producer, output), (consumer, input))
        ]
        message = f"{title(consumer)} takes {input}, but {title(producer)} {how}"
        return mismatch(kind, message, *sides, severity=severity)

    # A passthrough geometry shader hands on the inputs that are marked so, without declaring outputs for them.
    passed = [attrs.evolve(item, used=True) for item in producer.inputs if item.variable.has_decoration(_PASSTHROUGH)]
    outputs = _parts([*producer.outputs, *passed])
    by_place = {(part.item.location, part.item.component): part for part in outputs}
    for input in _parts(consumer.inputs):
        output = by_place.get((input.item.location, input.item.component))
        if output is None:
            near = next((part for part in outputs if _overlap(part.item, input.item)), None)
            yield differing("location", near, input, f"gives {near}" if near else "has no output there")
        elif _rate(output.item) != _rate(input.item):
            yield differing("type", output, input, f"gives {output}")
        elif _is_longer_vector(output.item, input.item):
            yield differing("type", output, input, f"gives {output}, which needs the maintenance4 feature", "warning")
        elif _spelled(output.item) != _spelled(input.item):
            yield differing("type", output, input, f"gives {output}")
        elif input.item.used and not output.item.used:
            yield differing("location", output, input, f"never writes {output}, so its value is undefined", "warning")

    # The members have been compared one by one. Two structs match only if the output has no further members, either.
    structs = {item.location: item for item in producer.outputs if _is_plain_struct(item)}
    for item in filter(_is_plain_struct, consumer.inputs):
        if (other := structs.get(item.location)) and len(other.members or ()) > len(item.members or ()):
            output = _Named(_name(other), other)
            yield differing("type", output, _Named(_name(item), item), f"gives {output}")

    # Fragment shaders get their built-ins from the rasterizer. Earlier stages get gl_PerVertex from the stage before.
    if consumer.stage != "fragment":
        given, taken = _built_in_block(producer.outputs), _built_in_block(consumer.inputs)
        if given and taken and given != taken:
            yield differing("built-in", None, f"a built-in block of {taken}", f"gives a block of {given}")
        elif _uses_position(consumer.inputs) and not _uses_position(producer.outputs):
            yield differing("built-in", None, "the built-in Position", "never writes it", "warning")


def _name(item: InterfaceVariable) -> str:
    return item.name or f"%{item.variable.id}"


def _is_plain_struct(item: InterfaceVariable) -> bool:
    return item.members is not None and not item.dims and item.location is not None


def _parts(variables: Sequence[InterfaceVariable]) -> list[_Named]:
    """What has a location. A struct gives its members instead, since a member may match a variable of its own."""
    parts = []
    pending = [_Named(_name(item), item) for item in reversed(variables)]
    while pending:
        part = pending.pop()
        path, item = part.path, part.item
        if _is_plain_struct(item):
            members = [_Named(f"{path}.{member.name or at}", member) for at, member in enumerate(item.members or ())]
            pending += reversed(members)
        elif item.location is not None:
            parts.append(part)
    return parts


def _spelled(item: InterfaceVariable) -> str:
    """The type, without the names of structs, which do not matter."""
    if item.members is None:
        return with_dims(item.type_name, item.dims)
    return with_dims("{" + ", ".join(map(_spelled, item.members)) + "}", item.dims)


def _rate(item: InterfaceVariable) -> tuple[bool, bool]:
    return item.patch, item.per_primitive


def _is_longer_vector(output: InterfaceVariable, input: InterfaceVariable) -> bool:
    if output.dims or input.dims or output.members is not None or input.members is not None:
        return False
    (scalar, _, given), (other_scalar, _, taken) = output.type_name.partition("x"), input.type_name.partition("x")
    is_vector = " mat" not in scalar and given.isdigit() and taken.isdigit()
    return is_vector and scalar == other_scalar and int(given) > int(taken)


def _overlap(first: InterfaceVariable, second: InterfaceVariable) -> bool:
    def meet(one: range, other: range) -> bool:
        return one.start < other.stop and other.start < one.stop

    return any(
        meet(locations, other_locations) and meet(components, other_components)
        for locations, components in first.occupied()
        for other_locations, other_components in second.occupied()
    )


def _built_in_block(variables: Sequence[InterfaceVariable]) -> str:
    return ", ".join(member.builtin for item in variables for member in item.members or () if member.builtin)


def _uses_position(variables: Sequence[InterfaceVariable]) -> bool:
    return any(part.builtin == "Position" and item.used for item in variables for part in (item, *(item.members or ())))
