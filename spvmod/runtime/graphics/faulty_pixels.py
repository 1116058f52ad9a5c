"""Marking each pixel in which a check fails. A finding itself names only the first such pixel."""

from collections.abc import Iterable

import numpy

from spvmod.analysis.calls import CallGraph
from spvmod.edit.building.builder import Builder
from spvmod.enums import BuiltIn, ExecutionModel
from spvmod.instrument.placement.binding_slots import free_slot, taken_slots
from spvmod.instrument.probes.instrumenter import failure_points, manifest_of
from spvmod.module import Module
from spvmod.runtime.inputs.block_dtypes import Array
from spvmod.runtime.inputs.resources import Buffer
from spvmod.runtime.process.protocol import BindingKey


def add_marking(fragment: Module, pipeline: Iterable[Module]) -> BindingKey | None:
    """Have an instrumented fragment shader mark its pixel in one more buffer. Returns that buffer's binding.

    The buffer holds the picture's width, and then a word for each pixel. A shader with no checks is left alone.
    """
    manifest = manifest_of(fragment)
    if manifest is None or all(site.role != "check" for site in manifest.sites):
        return None
    if not (points := [item for item in failure_points(fragment) if _is_in_fragment_code(item[0])]):
        return None
    types, slot = fragment.types, free_slot(taken for module in pipeline for taken in taken_slots(module))
    word = types.get_int(32, signed=False)
    members = {"width": word, "marks": types.get_runtime_array(word, stride=4)}
    block = types.create_struct(members, offsets=[0, 4], block=True)
    pixels = types.create_storage_buffer(block, set=slot[0], binding=slot[1], name="spvmod.pixels")
    for builder, has_failed in points:
        with builder.if_(has_failed):
            position = builder.builtin(BuiltIn.FragCoord)
            x, y = (builder.convert_f_to_u(builder.composite_extract(position, axis), type=word) for axis in (0, 1))
            index = builder.i_add(builder.i_mul(y, builder.load(builder.access_chain(pixels, "width"))), x)
            builder.store(builder.access_chain(pixels, "marks", index), 1)
    return slot


def empty_marks(size: tuple[int, int]) -> Buffer:
    data = bytearray(4 + 4 * size[0] * size[1])
    data[:4] = size[0].to_bytes(4, "little")
    return Buffer("the marks of faulty pixels", data)


def marked(marks: Buffer, size: tuple[int, int]) -> Array:
    return numpy.frombuffer(marks.data, "<u4", offset=4).reshape(size[::-1]).astype(bool)


def _is_in_fragment_code(builder: Builder) -> bool:
    """The module may have entry points of other stages too, and those have no pixel."""
    entries = CallGraph(builder.function.module).entry_points_of(builder.function)
    return {entry.execution_model for entry in entries} == {ExecutionModel.Fragment}
