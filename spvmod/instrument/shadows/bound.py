"""The shadows that the host keeps beside buffers and images. format/shadows.py lays them out, and has the tables."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import attrs

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.memory.operands import MemoryAccess, Texel
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.building.builder import Builder
from spvmod.edit.carrying import Carrier
from spvmod.edit.extents import texel_coordinates
from spvmod.edit.routes import Routes
from spvmod.edit.words import Truth, Word, apply, as_word
from spvmod.enums import Dim, ImageFormat, ImageOperands, Op
from spvmod.errors import EditError, OperandError
from spvmod.instrument.codegen import device_memory
from spvmod.instrument.codegen.address_lookup import FIND_RANGE
from spvmod.instrument.codegen.declarations import private_variable
from spvmod.instrument.codegen.values import words_of
from spvmod.instrument.format.descriptions import UNKNOWN, Shadow
from spvmod.instrument.placement import symbols
from spvmod.instrument.shadows.destinations import is_array
from spvmod.instrument.shadows.memory import Place, ShadowMemory
from spvmod.instrument.shadows.routines import records_of
from spvmod.ir.instruction import Function, Instruction, Type
from spvmod.ir.values import Variable
from spvmod.module import Module
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Sizes

_AXES = {Dim.Dim1D: 1, Dim.Dim2D: 2, Dim.Rect: 2, Dim.Dim3D: 3, Dim.Cube: 3}


def request(module: Module, shadow: Shadow, variable: Variable | None) -> Shadow:
    """List a shadow in the manifest, and return it as it stands there. Pointers and generations have no variable."""
    records = records_of(module)
    if variable and variable.slot is None:
        raise OperandError(f"{variable!r} has no binding")
    if min(shadow.cell_bytes, shadow.cell_words) < 1:
        raise OperandError("a shadow's cells stand for at least one byte, and take at least one word")
    slot = slot_of(variable) or shadow.slot
    if (key := (shadow.name, shadow.subject, slot)) not in records.shadows:
        first = next((x for x in records.shadows.values() if (x.name, x.subject) == key[:2]), shadow)
        if (first.cell_bytes, first.cell_words, first.undefined_only) != (
            shadow.cell_bytes,
            shadow.cell_words,
            shadow.undefined_only,
        ):
            raise EditError(f"the shadows called {shadow.name!r} need cells of one size, since bindings may share them")
        offset = records.linkage.allocate_host_word()
        records.shadows[key] = attrs.evolve(shadow, set=slot[0], binding=slot[1], offset=offset)
    return records.shadows[key]


def slot_of(variable: Variable | None) -> tuple[int, int] | None:
    """Variables on one binding share a shadow. None stands for device pointers."""
    return variable.slot if variable else None


def _load(builder: Builder, index: Word, offset: int) -> Instruction:
    return builder.load(device_memory.word(records_of(builder.module), builder, apply(builder, Op.IAdd, index, offset)))


def _table(builder: Builder, shadow: Shadow) -> Instruction:
    return _load(builder, builder.load(records_of(builder.module).linkage.get(symbols.HOST)), shadow.offset)


def table_entry(builder: Builder, shadow: Shadow, element: Word = 0) -> list[Instruction]:
    """The words for one descriptor of a shadow that has been requested. The second, its length, is 0 if it has none."""
    # Where there is no such entry, the buffer's first words are read in its place, so that no branch is needed.
    table, element = _table(builder, shadow), as_word(builder, element)
    is_given = builder.i_not_equal(table, UNKNOWN)
    count = _load(builder, builder.select(is_given, table, 0), 0)
    is_given = builder.logical_and(is_given, builder.u_less_than(element, count))
    entry = builder.select(is_given, builder.i_add(table, builder.i_mul(element, shadow.entry_words)), 0)
    first, length, *more = (_load(builder, entry, 1 + at) for at in range(shadow.entry_words))
    return [first, builder.select(is_given, length, 0), *more]


def pointer_entry(builder: Builder, shadow: Shadow, pointer: Instruction) -> list[Instruction]:
    """The first word and the length of the shadow at or before a device pointer, and the pointer's offset into that."""
    return entry_for_pointer(builder, _table(builder, shadow), pointer)


def entry_for_pointer(builder: Builder, table: Instruction, pointer: Instruction) -> list[Instruction]:
    """As `pointer_entry`, from the place of a table."""
    # Where there is no entry, the buffer's first words are read in its place, and count for nothing.
    low, high = words_of(builder, pointer)
    with builder.if_(builder.i_not_equal(table, UNKNOWN)) as branch:
        found = builder.call(records_of(builder.module).linkage.routine(FIND_RANGE), table, low, high)
    entry = branch.value(found, 0)
    start_low, start_high, first, length = (_load(builder, entry, at) for at in range(4))
    is_near = builder.i_equal(
        builder.i_sub(high, start_high), builder.select(builder.u_less_than(low, start_low), 1, 0)
    )
    length = builder.select(builder.logical_and(is_near, builder.i_not_equal(entry, 0)), length, 0)
    return [first, length, builder.i_sub(low, start_low)]


def generation(builder: Builder, stamp_bits: int, default: int) -> Word:
    """The first of this dispatch's stamps, under a host that does not clear shadows between dispatches."""
    if not builder.module.target.follows_commands:
        return default
    shadow = request(builder.module, Shadow(name="generation", subject="generation", stamp_bits=stamp_bits), None)
    given, length = table_entry(builder, shadow)
    return builder.select(builder.i_equal(length, 0), default, given)


class BoundShadow(ShadowMemory):
    """Those of some bindings, and under None that of the memory behind device pointers. A texel counts as one cell."""

    def __init__(self, module: Module, shadows: Mapping[Variable | None, Shadow], unit: int) -> None:
        super().__init__(ExplicitLayout(sizes=Sizes()), unit, max((x.cell_words for x in shadows.values()), default=1))
        entry_words = 4 if module.target.gives_shadows else 2  # a stored manifest's host knows only the short form
        self._shadows = {
            variable: request(module, attrs.evolve(shadow, entry_words=entry_words), variable)
            for variable, shadow in shadows.items()
        }
        self._module = module
        self._variables: dict[Shadow, Variable] = {}
        self._fetched: dict[tuple[Shadow, Function], list[Instruction]] = {}
        self._routes, self._images = Routes(), Carrier(4, self._window_of_image)

    def start_of(self, builder: Builder, variable: Variable, descriptor: Instruction | None) -> Place:
        first, length, start, _ = self._window(builder, variable, descriptor)
        return Place(first, length, start)

    def place_of(self, builder: Builder, pointer: Instruction) -> Place:
        if not pointer.result_type.is_device_pointer:
            return super().place_of(builder, pointer)
        first, length, offset = pointer_entry(builder, self._shadows[None], pointer)
        return Place(first, builder.u_div(length, self.cell_words), offset)

    def place_of_sample(self, builder: Builder, item: Instruction, image: Instruction) -> Place:
        """That of the texel under a sample of a plain 2D image's first level, which counts under any filter.

        It `is_inside` only where that is certain: not for any other read, nor near a texel's edge.
        """
        first, length, *sizes = self._window_of_image(builder, image)
        type, is_first_level = image_type(image), item.opcode == Op.ImageSampleExplicitLod and is_zero(item.lod)
        if not is_first_level or item.image_operands != ImageOperands.Lod or type.dim != Dim.Dim2D or type.arrayed:
            return Place(first, length, 0, False)
        is_inside: Truth = True
        indexes = []
        for axis, size in enumerate(as_word(builder, size) for size in sizes):
            fraction = builder.convert(builder.composite_extract(item.coordinate, axis), builder.types.get_float(32))
            position = builder.f_mul(builder.glsl.n_clamp(fraction, 0.0, 1.0), builder.convert_u_to_f(size))
            off_center = builder.glsl.f_abs(builder.f_sub(builder.glsl.fract(position), 0.5))
            is_inside = apply(builder, Op.LogicalAnd, is_inside, builder.f_ord_less_than(off_center, 0.49))
            indexes.append(builder.convert_f_to_u(position))
        texel = builder.i_add(indexes[0], builder.i_mul(indexes[1], as_word(builder, sizes[0])))
        return Place(first, length, builder.i_mul(texel, self.unit), is_inside)

    def place_of_texel(self, builder: Builder, texel: Texel) -> Place:
        """Only the first level of a view has a shadow."""
        first, length, width, height = self._window_of_image(builder, texel.image)
        type, compute = image_type(texel.image), partial(apply, builder)
        axes, has_layer = _AXES[type.dim], bool(type.arrayed) and type.dim != Dim.Cube
        parts: list[Word] = [as_word(builder, x) for x in texel_coordinates(builder, texel, axes + has_layer)]
        x, y, z = parts[0], parts[1] if axes > 1 else 0, parts[-1] if has_layer or axes == 3 else 0
        is_inside: Truth = compute(Op.IEqual, as_word(builder, texel.level), 0) if texel.level else True
        for index, limit in ((x, width), (y, height), (z, length)):
            is_inside = compute(Op.LogicalAnd, is_inside, compute(Op.ULessThan, index, limit))
        row = compute(Op.IAdd, y, compute(Op.IMul, z, height))
        return Place(
            first, length, compute(Op.IMul, compute(Op.IAdd, x, compute(Op.IMul, row, width)), self.unit), is_inside
        )

    def _window_of_image(self, builder: Builder, image: Instruction) -> Sequence[Word]:
        route = self._routes[image][0]
        if isinstance(route.root, Variable):
            return self._window(builder, route.root, route.descriptor.value if route.descriptor else None)
        return list(self._images.beside(route.root)) if route.is_carried else [0] * 4

    def _window(self, builder: Builder, variable: Variable, element: Instruction | None) -> Sequence[Word]:
        """As `_read`. A lone descriptor's is read once, as the invocation starts, and fetched once in each function."""
        shadow, function = self._shadows.get(variable), builder.function
        if shadow is None or (element is None and is_array(variable)):
            return [0] * 4
        if element:
            return self._read(builder, shadow, element)
        if (shadow, function) not in self._fetched:
            entries = CallGraph(builder.module).entry_points_of(function)
            for entry in (item.function for item in entries if (shadow, item.function) not in self._fetched):
                start = Builder.at_entry(entry)
                words = self._fetched[shadow, entry] = self._read(start, shadow, 0)
                start.store(self._kept(shadow), start.composite_construct(*words))
            if (shadow, function) not in self._fetched:
                start = Builder.at_entry(function)
                window = start.load(self._kept(shadow))
                self._fetched[shadow, function] = [start.composite_extract(window, at) for at in range(4)]
        return self._fetched[shadow, function]

    def _read(self, builder: Builder, shadow: Shadow, element: Word) -> list[Instruction]:
        """The first word and the cells; then a buffer's offset from the first cell, or an image's width and height."""
        zero: Instruction = builder.constant(0)
        first, length, third, fourth = [*table_entry(builder, shadow, element), zero, zero][:4]
        third = builder.i_sub(0, third) if shadow.subject == "buffer" and shadow.entry_words > 2 else third
        return [first, builder.u_div(length, self.cell_words), third, fourth]

    def _kept(self, shadow: Shadow) -> Variable:
        if shadow not in self._variables:
            types = self._module.types
            self._variables[shadow] = private_variable("window", types.get_null(types.get_vector(types.get_int(32), 4)))
        return self._variables[shadow]


def image_type(image: Instruction) -> Type:
    """That of an image, a sampled image, or a pointer to either."""
    type = image.result_type
    type = type.pointee if type.opcode == Op.TypePointer else type
    return type.image_type if type.opcode == Op.TypeSampledImage else type


def is_zero(level: Instruction | None) -> bool:
    return level is not None and literal_index(level) == 0


def has_texel_shadow(access: MemoryAccess) -> bool:
    """Texel buffers, attachments and multisampled images have none."""
    type = image_type(access.texel.image) if access.texel else None
    return type is not None and type.opcode == Op.TypeImage and type.dim in _AXES and not type.ms


def channel_count(write: Instruction) -> int:
    """How many components of its texel an OpImageWrite stores."""
    format = image_type(write.image).image_format
    return 4 if format == ImageFormat.Unknown else len(re.findall("[rgba]", format.name.lower().removesuffix("snorm")))
