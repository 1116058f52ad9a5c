"""What a dispatch or draw reads without a shader: indirect arguments, indexes and vertices."""

from collections.abc import Iterator
from typing import NamedTuple

import attrs

from spvmod.layer.channel.messages import words_of
from spvmod.layer.commands.submission import Run
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.recording import Call, Recording
from spvmod.layer.state.regions import Bytes
from spvmod.layer.state.vertices import Fetch
from spvmod.layer.sync.footprints import Access, Doubt, Strided, fixed_access
from spvmod.layer.sync.places import Aliases
from spvmod.layer.sync.scopes import accesses, stages
from spvmod.layer.sync.states import kind_of

_ARGUMENTS = stages("DRAW_INDIRECT"), accesses("INDIRECT_COMMAND_READ")
_INDEXES = stages("INDEX_INPUT"), accesses("INDEX_READ")
_VERTICES = stages("VERTEX_ATTRIBUTE_INPUT"), accesses("VERTEX_ATTRIBUTE_READ")
_SOME = Doubt("which part of a buffer an indexed or indirect draw fetches is not followed", is_worth_warning=False)


class _Read(NamedTuple):
    how: tuple[int, int]
    """Its stage and its access type."""
    region: Bytes
    doubt: Doubt | None = None
    stride: int = 0
    """Where it reads only one byte of so many."""


class DispatchArguments(NamedTuple):
    """A step that comes just before its vkCmdDispatchIndirect."""

    region: Bytes


def add_dispatch_arguments(recording: Recording, objects: Objects) -> None:
    call = recording.steps[-1]
    if type(call) is Call and call.name == "vkCmdDispatchIndirect":
        handle, offset = words_of(call.arguments)
        if buffer := objects.buffers.get(handle):
            recording.steps.insert(-1, DispatchArguments(Bytes(buffer, offset, 12)))


def _part(region: Bytes, start: int, size: int) -> Bytes:
    return attrs.evolve(region, offset=region.offset + start, size=max(0, min(size, region.size - start)))


def _vertex_reads(run: Run, fetch: Fetch, arguments: list[int]) -> Iterator[_Read]:
    """An attribute's first byte stands for all of it."""
    state = fetch.state
    taken = next((variant.input_locations for variant in run.call.variants if variant.stage == "vertex"), ())
    for item in state.input.attributes if state.input else ():
        region, binding = state.buffers.get(item.binding), state.input and state.input.bindings.get(item.binding)
        if not (region and binding and item.location in taken):
            continue
        stride = state.strides.get(item.binding, 0)
        if run.call.name == "vkCmdDraw" and not binding.is_per_instance:
            first, count = arguments[2], arguments[0]
        elif run.call.name in ("vkCmdDraw", "vkCmdDrawIndexed") and binding.is_per_instance:
            first, count = arguments[-1], -(-arguments[1] // binding.divisor) if binding.divisor else 1
        else:
            yield _Read(_VERTICES, region, _SOME)
            continue
        yield _Read(_VERTICES, _part(region, first * stride + item.offset, (count - 1) * stride + 1), stride=stride)


def _draw_reads(run: Run, fetch: Fetch) -> Iterator[_Read]:
    arguments, state = words_of(run.call.arguments), fetch.state
    if run.call.name in ("vkCmdDraw", "vkCmdDrawIndexed") and 0 in arguments[:2]:
        return
    if fetch.count:
        yield _Read(_ARGUMENTS, fetch.count)
    if fetch.indirect:
        yield _Read(_ARGUMENTS, fetch.indirect, _SOME if fetch.count else None)
    if state.indexes and run.call.name == "vkCmdDrawIndexed":
        yield _Read(_INDEXES, _part(state.indexes, arguments[2] * state.index_bytes, arguments[0] * state.index_bytes))
    elif state.indexes and "Indexed" in run.call.name:
        yield _Read(_INDEXES, state.indexes, _SOME)
    yield from _vertex_reads(run, fetch, arguments)


def accesses_of(run: Run, arguments: DispatchArguments | None, queue: int, aliases: Aliases) -> list[Access]:
    reads = [_Read(_ARGUMENTS, arguments.region)] if arguments else []
    if isinstance(run.call.fetch, Fetch):
        reads += dict.fromkeys(_draw_reads(run, run.call.fetch))
    made = []
    for read in reads:
        made.append(access := fixed_access(kind_of(queue, *read.how, 0), run, [read.region], aliases, read.doubt))
        for piece in access.footprints if read.stride else ():
            piece.owner.bitmap = Strided(piece.start, read.stride)
    return made
