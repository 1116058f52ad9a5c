"""Find, Get and Create for each kind of type."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, TypeVar

import attrs

from spvmod.enums import Decoration, Op, StorageClass
from spvmod.errors import LayoutError, OperandError
from spvmod.grammar import named
from spvmod.grammar.operands import finish
from spvmod.ir.accessors import raw_words
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import (
    ArrayLikeType,
    ArrayType,
    MatrixType,
    PointerType,
    StructType,
    is_block,
    types_within,
    without_arrays,
)
from spvmod.ir.values import Constant
from spvmod.ir.walk import post_order
from spvmod.types import layout, requests
from spvmod.types.constants import Constants
from spvmod.types.evaluate import Evaluator
from spvmod.types.layout import LayoutRule, Oriented, Placement
from spvmod.types.table import Decorate, Request, Table

P = ParamSpec("P")
T = TypeVar("T")

_LAYOUT = ("Offset", "OffsetIdEXT", "ArrayStride", "ArrayStrideIdEXT", "MatrixStride", "Block", "BufferBlock")


def _verb(verb: Callable[[Table, Any], Any], describe: Callable[..., Any]) -> Any:
    def method(self: Any, *arguments: Any, **options: Any) -> Any:
        return verb(self._table, describe(*arguments, **options))

    method.__doc__ = describe.__doc__
    return method


def _finding(describe: Callable[P, Request[T]]) -> Callable[Concatenate[Any, P], T | None]:
    return _verb(Table.find, describe)  # type: ignore[no-any-return]


def _getting(describe: Callable[P, Request[T]]) -> Callable[Concatenate[Any, P], T]:
    if describe in (requests.function, requests.general):  # their arguments may be lists, which cannot be keys
        return _verb(Table.get, describe)  # type: ignore[no-any-return]

    def method(self: Any, /, *arguments: Any, **options: Any) -> Any:
        key = (describe, arguments, *options.items()) if options else (describe, arguments)
        answers = self._table.declarations.answers
        if (found := answers.get(key)) is None:
            found = answers[key] = self._table.get(describe(*arguments, **options))
        return found

    method.__doc__ = describe.__doc__
    return method


def _creating(describe: Callable[P, Request[T]]) -> Callable[Concatenate[Any, P], T]:
    return _verb(Table.create, describe)  # type: ignore[no-any-return]


class Types(Constants):
    """The part of the TypeManager that makes types. `create_*` exists for those that a module may declare twice."""

    find_void = _finding(requests.void)
    get_void = _getting(requests.void)
    find_bool = _finding(requests.boolean)
    get_bool = _getting(requests.boolean)
    find_int = _finding(requests.integer)
    get_int = _getting(requests.integer)
    find_float = _finding(requests.floating)
    get_float = _getting(requests.floating)
    find_vector = _finding(requests.vector)
    get_vector = _getting(requests.vector)
    find_matrix = _finding(requests.matrix)
    get_matrix = _getting(requests.matrix)
    find_image = _finding(requests.image)
    get_image = _getting(requests.image)
    find_sampler = _finding(requests.sampler)
    get_sampler = _getting(requests.sampler)
    find_sampled_image = _finding(requests.sampled_image)
    get_sampled_image = _getting(requests.sampled_image)
    find_runtime_array = _finding(requests.runtime_array)
    get_runtime_array = _getting(requests.runtime_array)
    create_runtime_array = _creating(requests.runtime_array)
    find_struct = _finding(requests.struct)
    find_pointer = _finding(requests.pointer)
    get_pointer = _getting(requests.pointer)
    create_pointer = _creating(requests.pointer)
    find_untyped_pointer = _finding(requests.untyped_pointer)
    get_untyped_pointer = _getting(requests.untyped_pointer)
    create_untyped_pointer = _creating(requests.untyped_pointer)
    find_function = _finding(requests.function)
    get_function = _getting(requests.function)
    find_ray_query = _finding(requests.ray_query)
    get_ray_query = _getting(requests.ray_query)
    find_acceleration_structure = _finding(requests.acceleration_structure)
    get_acceleration_structure = _getting(requests.acceleration_structure)
    find_buffer = _finding(requests.buffer)
    get_buffer = _getting(requests.buffer)
    find_type = _finding(requests.general)
    get_type = _getting(requests.general)
    create_type = _creating(requests.general)

    # Arrays

    def find_array(self, element: Type, length: int | Instruction, *, stride: int | None = None) -> ArrayType | None:
        """An array with that length, given as a number or a constant, and exactly that stride."""
        if isinstance(length, Instruction):
            return self._table.find(requests.array(element, self._length(length), stride))
        for integer in filter(None, (self.find_int(32, signed=False), self.find_int(32, signed=True))):
            if 0 < length < 1 << 31:
                for constant in list(self._table.matches(self._made_words(integer, length, None))):
                    if found := self._table.find(requests.array(element, constant, stride)):
                        return found
        return None

    def get_array(self, element: Type, length: int | Instruction, *, stride: int | None = None) -> ArrayType:
        """As `find_array`, or else a new one."""
        found = self.find_array(element, length, stride=stride)
        return found or self._table.get(requests.array(element, self._length(length), stride))

    def create_array(self, element: Type, length: int | Instruction, *, stride: int | None = None) -> ArrayType:
        """A new array type, even if an equal one exists."""
        return self._table.create(requests.array(element, self._length(length), stride))

    def get_array_like(self, model: Type, element: Type) -> Type:
        """`element` inside the array levels of `model`, without strides. If `model` is no array, `element` itself."""
        lengths = []
        while isinstance(model, ArrayLikeType):
            lengths.append(model.length if isinstance(model, ArrayType) else None)
            model = model.element_type
        for length in reversed(lengths):
            element = self.get_array(element, length) if length else self.get_runtime_array(element)
        return element

    def _length(self, length: int | Instruction) -> Instruction:
        if isinstance(length, Constant) and length.result_type.is_int:
            return length
        if isinstance(length, Instruction) or length < 1:
            raise OperandError(f"an array's length is a positive number or an integer constant, not {length!r}")
        return self.get_constant(self.get_int(32, signed=False), length)

    # Structs

    def get_struct(
        self,
        members: requests.Members,
        *,
        offsets: Sequence[int] | None = None,
        block: bool = False,
        matrix_strides: Mapping[int, int] | None = None,
        row_major: Sequence[int] = (),
    ) -> StructType:
        """As `find_struct`, or else a new one, which takes the names in `members`."""
        request = requests.struct(
            members, offsets=offsets, block=block, matrix_strides=matrix_strides, row_major=row_major
        )
        return self._table.find(request) or _with_names(self._table.declare(request), members)

    def create_struct(
        self,
        members: requests.Members,
        *,
        offsets: Sequence[int] | None = None,
        layout: LayoutRule | None = None,
        block: bool = False,
        matrix_strides: Mapping[int, int] | None = None,
        row_major: Sequence[int] = (),
        name: str | None = None,
    ) -> StructType:
        """A new struct, from member types or from a mapping of names to types.

        Give `offsets` as for `find_struct`, or a `layout` rule, which also lays out the arrays and structs inside.
        """
        if layout is None:
            request = requests.struct(
                members, offsets=offsets, block=block, matrix_strides=matrix_strides, row_major=row_major
            )
            created = _with_names(self._table.create(request), members)
        elif offsets is not None or matrix_strides:
            raise OperandError("give a struct either a layout rule or its offsets and strides")
        else:
            draft = self.create_struct(members)
            try:
                for index in row_major:
                    draft.decorate(Decoration.RowMajor, member=index)
                created = self._relaid(draft, layout, block=block)  # type: ignore[assignment]
            finally:
                draft.erase()
        created.name = name
        return created

    def create_forward_pointer(self, storage_class: StorageClass | None = None) -> PointerType:
        """A pointer (by default a device pointer) to a struct that is yet to be made, so that types can form a cycle.

        Assign the struct to its `pointee` afterwards.
        """
        storage_class = StorageClass.PhysicalStorageBuffer if storage_class is None else storage_class
        # Until then it points to itself, which needs no placeholder type and cannot be mistaken for a finished one.
        pointer = self._editor.insert_words(finish([Op.TypePointer, 0, storage_class, 0]))
        self._editor.rewrite(pointer, named.replaced(raw_words(pointer), self._editor.definitions, "pointee", pointer))
        self._module.insert(Op.TypeForwardPointer, pointer, storage_class, before=pointer)
        self._table.allow(pointer)
        self._table.set_exclusive(pointer)
        return pointer  # type: ignore[return-value]

    # The same data under another layout

    def get_with_layout(self, type: Type, rule: LayoutRule) -> Type:
        """The type that holds the same data with the offsets and strides of a layout rule.

        A struct keeps its other decorations, such as Block and NonWritable. An array of blocks gets no stride.
        """
        return self._relaid(type, rule)

    def get_without_layout(self, type: Type) -> Type:
        """The type that holds the same data with no explicit layout, as Function and Private variables need."""
        return self._relaid(type, None) if has_layout(type) else type

    def _relaid(self, root: Type, rule: LayoutRule | None, block: bool | None = None) -> Type:
        """The type with another layout, or none. If `block` is not None, the outermost struct is always a new one."""
        if rule and any(part.is_bool for part in types_within(root)):
            raise LayoutError(f"{root.spelling} holds a bool, which has no size in a buffer; use an integer")
        placed = layout.place(root, rule, Evaluator()) if rule else {}
        made: dict[Oriented, Type] = {}
        for node in post_order([(root, False)], layout.oriented_parts):
            type, parts = node[0], [made[part] for part in layout.oriented_parts(node)]
            stride = placed[node].stride if rule and not is_block(without_arrays(type)) else None
            if isinstance(type, ArrayType):
                made[node] = self.get_array(parts[0], type.length, stride=stride)
            elif isinstance(type, ArrayLikeType):
                made[node] = self.get_runtime_array(parts[0], stride=stride)
            elif isinstance(type, StructType):
                is_own = block is not None and type is root
                request = _relaid_struct(type, parts, placed, block=is_own and bool(block))
                if rule:
                    request = attrs.evolve(request, decorations=[*request.decorations, *_kept(type, not is_own)])
                found = None if is_own else self._table.find(request)
                made[node] = found or _named_like(
                    self._table.create(request) if is_own else self._table.declare(request), type
                )
            else:
                made[node] = type
        return made[root, False]


table_of: Callable[[Types], Table] = attrgetter("_table")
"""How the rest of the library looks declarations up by their words, or reserves one as `create_*` does."""


def _relaid_struct(
    struct: StructType, members: list[Type], placed: dict[Oriented, Placement], block: bool
) -> Request[StructType]:
    if not placed:
        return requests.struct(members, block=block)
    strides, row_major = {}, []
    for index, node in enumerate(layout.oriented_parts((struct, False))):
        while node[0].is_array:
            (node,) = layout.oriented_parts(node)
        if isinstance(node[0], MatrixType):
            strides[index] = placed[node].stride or 0
            row_major += [index] * node[1]
    offsets = placed[struct, False].offsets
    return requests.struct(members, offsets=offsets, block=block, matrix_strides=strides, row_major=row_major)


def _kept(struct: StructType, keeps_block: bool) -> list[Decorate]:
    """The decorations that do not depend on layout. Those with strings or ids cannot be part of a request."""
    dropped = (*_LAYOUT[: -2 if keeps_block else None], "RowMajor", "ColMajor")
    return [
        Decorate(kind, operands, member)
        for kind, operands, member, _ in struct.decorations
        if kind.name not in dropped and all(isinstance(operand, int) for operand in operands)
    ]


def _with_names(struct: StructType, members: requests.Members) -> StructType:
    for index, name in enumerate(members if isinstance(members, Mapping) else ()):
        struct.set_member_name(index, name)
    return struct


def _named_like(struct: StructType, model: StructType) -> StructType:
    struct.name = model.name
    for index in range(model.member_count):
        struct.set_member_name(index, model.member_name(index))
    return struct


def has_layout(type: Type) -> bool:
    """Whether the type, or one inside it, has explicit layout."""
    parts = types_within(type)
    return any(item.kind.name in _LAYOUT for part in parts if not part.is_pointer for item in part.decorations)
