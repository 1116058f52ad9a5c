"""How a report words a command, and a resource that was bound for it."""

from collections.abc import Mapping
from typing import Any

from spvmod.command import Command, Resource

_NOUNS = {"Dispatch": ("dispatch", "dispatches"), "Draw": ("draw", "draws"), "Trace": ("trace", "traces")}
_INPUTS = {"vertex_buffer": "vertex buffer", "index_buffer": "index buffer"}
_MOST_PUSH_CONSTANTS = 12  # the JSON has them all


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def commands_like(command: Command, number: int) -> str:
    """As in `200 dispatches`."""
    return counted(number, *next((nouns for part, nouns in _NOUNS.items() if part in command.name), ("command",)))


def command_text(command: Command) -> str:
    """As in `command 137, vkCmdDispatch(4, 1, 1) of "scale", in "layer 13" > "head 6"`."""
    call = command.name + (f"({', '.join(map(str, command.sizes))})" if command.sizes else "")
    parts = [
        "" if command.number is None else f"command {command.number}",
        f'{call} of "{command.pipeline}"' if command.pipeline else call,
        "in " + " > ".join(f'"{label}"' for label in command.labels) if command.labels else "",
        f"in frame {command.frame}" if command.frame else "",
    ]
    return ", ".join(filter(None, parts))


def resource_text(resource: Resource) -> str:
    """As in `binding 0.0 is bytes 0 to 1,008 of "weights" (1,024 bytes)`."""
    noun = "image" if resource.size is None and resource.whole_size is None else "buffer"
    text = f'"{resource.name}"' if resource.name else f"an unnamed {noun}"
    if resource.whole_size is not None:
        text += f" ({counted(resource.whole_size, 'byte')})"
    if resource.is_destroyed:
        text += ", which has been destroyed"
    if resource.type == "device_address" and resource.address is not None:
        return f"the buffer at {resource.address:#x} is {text}"
    if resource.offset is not None and resource.size is not None:
        text = f"bytes {resource.offset:,} to {resource.offset + resource.size:,} of {text}"
    if resource.set is None:
        return f"the {_INPUTS.get(resource.type, noun)} is {text}"
    return f"binding {resource.set}.{resource.binding}{f'[{resource.index}]' if resource.index else ''} is {text}"


def _value_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.7g}"
    return f"{value:#x}" if isinstance(value, int) and value >= 1 << 32 else str(value)  # most likely an address


def push_constants_text(values: Mapping[str, Any]) -> str:
    shown = [f"{name} = {_value_text(value)}" for name, value in values.items()]
    if len(shown) > _MOST_PUSH_CONSTANTS:
        shown[_MOST_PUSH_CONSTANTS:] = [f"and {len(shown) - _MOST_PUSH_CONSTANTS} more"]
    return f"push constants: {', '.join(shown)}" if shown else ""
