"""The values that would make a module invalid once they are no longer specialization constants.

A validator skips a rule while a constant in it is open, so a default can be a placeholder that breaks the rule.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from spvmod import (
    ArrayType,
    Constant,
    Decoration,
    Evaluator,
    ExecutionMode,
    Instruction,
    LayoutError,
    Module,
    Op,
    StorageClass,
    StructType,
    Type,
    VectorType,
    reflect,
)
from spvmod.analysis.local_size import local_size
from spvmod.analysis.memory.pointers import CHAINS
from spvmod.enums import CooperativeMatrixReduce, Scope
from spvmod.grammar.syntax import syntax_of
from spvmod.ir.type_kinds import types_within
from spvmod.types.evaluate import SpecValues

from ..common.locations import overlaps

Misfit = tuple[Instruction, str]  # the constant at fault, and what is wrong
# Numbers or constants, what they are, and a test that their values have to pass.
_Rule = tuple[Sequence[Any], str, Callable[..., object]]

_LISTING = (Op.ConstantComposite, Op.SpecConstantComposite, Op.CompositeConstruct)
_MATRICES = (Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV)
_SUBGROUP_OPERATIONS = [opcode for opcode in Op if opcode.name.startswith("GroupNonUniform")]
_VECTOR_PRODUCTS = (Op.CooperativeVectorMatrixMulNV, Op.CooperativeVectorMatrixMulAddNV)
_INTERFACE = (StorageClass.Input, StorageClass.Output)


def misfits(module: Module, spec: SpecValues) -> Iterator[Misfit]:
    evaluator = Evaluator(spec)
    for parts, what, is_allowed in (*_size_rules(module), *_type_rules(module), *_operand_rules(module)):
        with suppress(LayoutError):  # what has no value is not frozen either
            if any(map(is_open, parts)) and all(isinstance(part, int) or part.result_type.is_int for part in parts):
                values = [part if isinstance(part, int) else evaluator.value(part) for part in parts]
                problem = f"{what} would be {', '.join(map(str, values))}"
                yield from ((part, problem) for part in filter(is_open, parts) if not is_allowed(*values))
    lengths: dict[Type, int] = {}
    for type in module.types:
        if is_open(length := _length(type)) and length.result_type.is_int:
            with suppress(LayoutError):
                lengths[type] = evaluator.value(length)
                if lengths[type] < 1:
                    yield length, f"{type.spelling} would have {lengths[type]} elements"
    if lengths:
        yield from _overlapping_members(module, lengths, spec)
        yield from _overlapping_locations(module, lengths, spec)
        yield from _counts(module, lengths)


def _size_rules(module: Module) -> Iterator[_Rule]:
    for entry in module.entry_points:
        size, modes = local_size(entry), {mode.mode for mode in entry.execution_modes}
        yield from (([side], "the local size", bool) for side in size)
        if ExecutionMode.DerivativeGroupQuadsKHR in modes:
            yield from (([side], "a side of the quads' local size", lambda n: n % 2 == 0) for side in size[:2])
        if ExecutionMode.DerivativeGroupLinearKHR in modes:
            what = "the local size, which has to hold whole derivative groups of four,"
            yield size, what, lambda x, y, z: x * y * z % 4 == 0


def _type_rules(module: Module) -> Iterator[_Rule]:
    for type in module.types:
        if type.opcode in _MATRICES:
            yield from (([side], "a side of a cooperative matrix", bool) for side in (type.rows, type.columns))
            yield [type.operands[1]], "a cooperative matrix's scope", (Scope.Workgroup, Scope.Subgroup).__contains__
        elif type.opcode == Op.TypeTensorARM:
            sizes = [*filter(None, [type.rank]), *(type.shape.references[1:] if type.shape else ())]
            yield from (([size], "a tensor's rank or extent", bool) for size in sizes)
        elif type.opcode in (Op.TypeTensorLayoutNV, Op.TypeTensorViewNV):
            yield [type.get_operand("dim")], "the number of a tensor's dimensions", lambda n: 1 <= n <= 5


def _operand_rules(module: Module) -> Iterator[_Rule]:
    for item in module.instructions(*_SUBGROUP_OPERATIONS):
        if item.has_operand("cluster_size") and item.cluster_size:
            yield [item.cluster_size], "a cluster size, which has to be a power of two,", lambda n: n.bit_count() == 1
    for chain in module.instructions(*CHAINS):
        if not chain.result_type.is_device_pointer:
            yield from (([index], "an index", lambda n: n >= 0) for index in chain.indexes if is_open(index))
    for copy in module.instructions(Op.CopyMemorySized):
        yield [copy.size], "the size of a copy", lambda n: n > 0
    for type in module.types:
        for item in type.uses if any(map(is_open, _shape(type))) else ():
            for user in (item, *item.uses) if item.block and item.type is type else ():
                yield from _shape_rules(user)


def _shape_rules(item: Instruction) -> Iterator[_Rule]:
    """How the sides of an operation's cooperative matrices or long vectors have to fit each other."""
    opcode, what = item.opcode, f"the sizes that have to agree in {item!r}"
    if item.type is None or not (result := _shape(item.type)):
        return
    shapes = [shape for operand in item.references if operand.type and (shape := _shape(operand.type))]
    pairs: list[tuple[Any, Any]] = []
    if opcode in (Op.CooperativeMatrixMulAddKHR, Op.CooperativeMatrixMulAddNV):
        (m, k), (depth, n), addend = shapes
        pairs = [(k, depth), *zip((m, n), result, strict=True), *zip((m, n), addend, strict=True)]
    elif opcode in _VECTOR_PRODUCTS:
        pairs = [(result[0], item.get_operand("m"))]
        # The input may pack four numbers into each component.
        yield [*shapes[0], item.get_operand("k")], what, lambda count, k: count in (k, -(-k // 4))
    elif opcode == Op.CooperativeMatrixTransposeNV:
        pairs = list(zip(result, shapes[0][::-1], strict=True))
    elif opcode == Op.CooperativeMatrixReduceNV:
        kept = {CooperativeMatrixReduce.Row: [0], CooperativeMatrixReduce.Column: [1]}.get(item.reduce, [])
        pairs = [(result[axis], shapes[0][axis]) for axis in kept]
        for pair in zip(result, shapes[0], strict=True) if item.reduce.value & 4 else ():  # in squares of 2 by 2
            yield pair, what, lambda half, whole: half == whole // 2
    elif opcode != Op.Bitcast and syntax_of(opcode).category in ("Arithmetic", "Bit", "Conversion"):
        pairs = [pair for shape in shapes if len(shape) == len(result) for pair in zip(result, shape, strict=True)]
    yield from ((pair, what, operator.eq) for pair in pairs)


def _shape(type: Type) -> tuple[Any, ...]:
    """The constants for the sides of a cooperative matrix, or for the length of a long vector."""
    if type.opcode in _MATRICES:
        return type.rows, type.columns
    return (_length(type),) if type.opcode == Op.TypeVectorIdEXT else ()


def _length(type: Type) -> Any:
    """The constant for the length of an array or a long vector. None for other types."""
    if isinstance(type, ArrayType):
        return type.length
    return type.get_operand("component_count") if type.opcode == Op.TypeVectorIdEXT else None


def is_open(constant: object) -> bool:
    """Whether it is a specialization constant."""
    return isinstance(constant, Constant) and constant.is_specialization


def _overlapping_locations(module: Module, lengths: dict[Type, int], spec: SpecValues) -> Iterator[Misfit]:
    causes = {
        variable: [_length(type) for type in types_within(variable.data_type) if type in lengths]
        for variable in module.types.variables
        if variable.storage_class in _INTERFACE and variable.data_type
    }
    with suppress(LayoutError):
        for first, second, location in overlaps(reflect(module, spec=spec), {}) if any(causes.values()) else ():
            problem = f"{first.display_name!r} and {second.display_name!r} would clash at location {location}"
            yield from ((length, problem) for length in (*causes[first], *causes[second]))


def _overlapping_members(module: Module, lengths: dict[Type, int], spec: SpecValues) -> Iterator[Misfit]:
    """Offsets and strides are literals: they do not follow an array that grows."""
    causes = {type: _length(type) for type in lengths}  # the length that a type's size depends on
    for type in module.types:
        rooms: list[tuple[Type, int | None, str]] = []
        if isinstance(type, StructType):
            offsets = [type.get_decoration(Decoration.Offset, member=at) for at in range(type.member_count)]
            order = sorted(range(type.member_count), key=lambda at: offsets[at] or 0)
            for at, after in zip(order, [*order[1:], None], strict=False):
                is_bounded = after is not None and None not in (offsets[at], offsets[after])
                room = offsets[after] - offsets[at] if after is not None and is_bounded else None
                rooms.append((type.part(at), room, f"member {type.member_name(at) or at!r} of {type.spelling!r}"))
        elif type.is_array:
            rooms.append(
                (type.parts[0], type.get_decoration(Decoration.ArrayStride), f"an element of {type.spelling!r}")
            )
        for part, room, title in rooms:
            if part not in causes:
                continue
            if type not in lengths:
                causes[type] = causes[part]
            with suppress(LayoutError):
                if room is not None and (size := _occupied(module, part, spec)) > room:
                    yield causes[part], f"{title} would take {size} bytes, and its fixed layout leaves it {room}"


def _occupied(module: Module, type: Type, spec: SpecValues) -> int:
    """Under scalar layout the next member may start in the padding of an array's last element."""
    size = module.types.size_of(type, spec)
    if isinstance(type, ArrayType) and size and not type.element_type.is_matrix:
        size -= max((type.array_stride or 0) - module.types.size_of(type.element_type, spec), 0)
    return size


def _counts(module: Module, lengths: dict[Type, int]) -> Iterator[Misfit]:
    """Instructions that list the elements of an array or a long vector, or select one by a literal."""

    def components(type: Type) -> int:
        """A vector may be constructed from shorter ones."""
        if type in lengths or _length(type):
            return lengths[type] if type in lengths else _length(type).bits
        return type.component_count if isinstance(type, VectorType) else 1

    for item in module.instructions(*_LISTING, Op.VectorShuffle, Op.CompositeExtract, Op.CompositeInsert):
        if item.opcode in _LISTING:
            if (type := item.result_type) in lengths:
                parts = [part.result_type for part in item.constituents]
                count = len(parts) if type.is_array else sum(map(components, parts))
                if count != lengths[type]:
                    yield _length(type), f"{item!r} lists {count} elements, not {lengths[type]}"
            continue
        if item.opcode == Op.VectorShuffle:
            selected, sources = item.components, [item.vector_1.result_type, item.vector_2.result_type]
            if lengths.get(item.result_type, len(selected)) != len(selected):
                yield _length(item.result_type), f"{item!r} selects {len(selected)} components"
            for source in (source for source in sources if source in lengths):
                if any(sum(map(components, sources)) <= index < 0xFFFFFFFF for index in selected):
                    yield _length(source), f"{item!r} selects a component that does not exist"
            continue
        type = item.composite.result_type
        for index in item.indexes:
            if index >= lengths.get(type, index + 1):
                yield _length(type), f"{item!r} selects element {index} of {lengths[type]}"
            type = type.part(index)
