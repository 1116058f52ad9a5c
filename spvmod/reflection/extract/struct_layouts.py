"""Making the records of struct layouts, marking what is used in them, and naming what device pointers point to."""

from functools import lru_cache
from typing import Any

from spvmod.analysis.memory.locations import MAX_DEPTH, Geometry, decided, peeled
from spvmod.enums import Decoration
from spvmod.errors import LayoutError, LimitError, MalformedModuleError
from spvmod.grammar.numbers import NumberFormat
from spvmod.ir.accessors import parent_of
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import MatrixType, NumberType, PointerType, RuntimeArrayType, StructType
from spvmod.reflection.extract.usage import Use
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.reflection.model.resources import overlaps
from spvmod.reflection.model.vocabulary import spelling_of
from spvmod.types.layout import vector_length

MAX_MEMBERS = 250_000
_OFFSET = Decoration.Offset
_UNDECORATED: dict[int, Any] = {}
_new = tuple.__new__  # with every field in order, and twice as fast as calling a NamedTuple
_USED = Member._fields.index("used")
_OPEN = (0, 0)  # stands for a struct's extent while it is being measured, so that one that holds itself is noticed

QUALIFIERS: dict[int, str] = {
    Decoration.Aliased: "aliased",
    Decoration.Centroid: "centroid",
    Decoration.Coherent: "coherent",
    Decoration.Flat: "flat",
    Decoration.Invariant: "invariant",
    Decoration.NoPerspective: "no_perspective",
    Decoration.NonReadable: "non_readable",
    Decoration.NonWritable: "non_writable",
    Decoration.RelaxedPrecision: "relaxed_precision",
    Decoration.Restrict: "restrict",
    Decoration.Sample: "sample",
    Decoration.Volatile: "volatile",
}

Members = tuple[Member, ...]
# The decorations of one target, by kind. The value is the decoration's first operand, or True where it has none.
Decorated = dict[int, Any]
# The members of a struct that are used, by index, each with its own used members. None means that all of it is used.
Marks = dict[int, "Marks"] | None


@lru_cache(maxsize=256)
def qualifiers_of(*kinds: int) -> tuple[str, ...]:
    return tuple(sorted(QUALIFIERS[kind] for kind in kinds if kind in QUALIFIERS))


class Layouts:
    """The layouts of one module's structs.

    Nested structs can expand to far more members than the module has instructions. So a struct's record is made once
    and shared wherever it appears, and only the parts that are marked as used are copied.
    """

    def __init__(self, geometry: Geometry, problems: list[str]) -> None:
        self.geometry = geometry
        self._problems = problems
        self._unused: dict[Type, Layout] = {}
        self._used: dict[int, Members] = {}
        self._extents: dict[Type, tuple[int, int]] = {}
        self._traits: dict[Type, tuple[Any, ...]] = {}
        self._expanded = self._repeated = 0
        self._pointee_names: dict[StructType, str] = {}
        self.pointees: list[StructType] = []
        self._names: set[str] = set()

    def declare(self, struct: StructType) -> Layout:
        """The layout of a struct, with no member marked as used. Each call counts against the limit on members."""
        self.count(struct)
        return self._unused.get(struct) or self._build(struct)

    def count(self, struct: Type) -> None:
        """Add the struct's members, nested ones too, to the number that reflection lists. Raises past the limit."""
        self._expanded += self._extent(struct, struct, MAX_DEPTH)[0]
        if self._expanded > MAX_MEMBERS:
            raise LimitError(f"with {struct.spelling}, the layouts expand past the limit of {MAX_MEMBERS:,} members")

    def _extent(self, outermost: Type, struct: Type, room: int) -> tuple[int, int]:
        """How many members a struct expands to, and how deep it goes."""
        found = self._extents.get(struct)
        if found is None and room:
            self._extents[struct] = _OPEN
            try:
                size, depth = len(parts := struct.parts), 0
                for part in parts:
                    if (inner := peeled(part)[1] if part.is_array else part).is_struct:
                        more, below = self._extent(outermost, inner, room - 1)
                        size, depth = size + more, max(depth, below)
            finally:
                del self._extents[struct]
            found = self._extents[struct] = min(size, MAX_MEMBERS + 1), depth + 1
        if found is _OPEN:
            raise MalformedModuleError(f"{struct!r} is defined in terms of itself", word_offset=struct.word_offset)
        if found is None or found[1] > room:
            raise LimitError(f"{outermost.spelling} nests structs deeper than the limit of {MAX_DEPTH}")
        return found

    def marked(self, struct: StructType, use: Use) -> Layout:
        """The layout of a struct that was given to `declare`, with the members that `use` reaches marked as used."""
        layout, paths = self._unused[struct], use.paths.get(struct, ())
        marks = _marks([*paths, *(_overlapped(layout.members, use.retyped) if use.retyped else ())])
        if marks == {}:
            return layout
        self._repeated += self._extents[struct][0]
        if self._repeated > 10 * MAX_MEMBERS:
            raise LimitError(f"the entry points use layouts of more than the limit of {10 * MAX_MEMBERS:,} members")
        return Layout(layout.name, layout.size, layout.runtime_stride, self._marked(layout.members, marks), struct)

    def _marked(self, members: Members, marks: Marks) -> Members:
        if marks is None and id(members) in self._used:
            return self._used[id(members)]
        found = list(members)
        for at in range(len(members)) if marks is None else marks:
            if at < len(members):
                member = members[at]
                inner = member.members and self._marked(member.members, marks and marks[at])
                fields: list[Any] = list(member)
                fields[_USED], fields[-1] = True, inner
                found[at] = _new(Member, fields)
        return self._used.setdefault(id(members), tuple(found)) if marks is None else tuple(found)

    def _measure(self, measure: Any, *arguments: Any) -> int | None:
        try:
            return measure(*arguments)  # type: ignore[no-any-return]
        except LayoutError as error:
            self._problems.append(str(error))
            return None

    def _build(self, struct: StructType) -> Layout:
        geometry, decorations = self.geometry, self.geometry.decorations(struct)
        members = []
        end: int | None = 0
        runtime_stride = None
        names, traits = parent_of(struct).owner.names.all(struct.id), self._traits
        for at, type in enumerate(struct.parts):
            own = decorations.get(at, _UNDECORATED)
            if type not in traits:
                if (held := peeled(type)[1] if type.is_array else type).is_struct and held not in self._unused:
                    self._build(held)  # type: ignore[arg-type]
                traits[type] = self._traits_of(type)
            size, shape, pointer, inner = traits[type]
            order: tuple[int | None, bool | None] = None, None
            if _OFFSET in own and shape[-1] is None:
                offset = own[_OFFSET]
            else:
                offset, matrix = geometry.member(struct, at)[1:]
                if _OFFSET not in own:  # this records the missing Offset as a problem, unless OffsetIdEXT gives it
                    self._measure(geometry.layout.offset, struct, at)
                if type.is_matrix:
                    size = self._measure(geometry.layout.member_size, struct, at)
                if shape[-1] is not None:
                    order = matrix or (None, False)
            name, qualifiers = names.get(at) or None, qualifiers_of(*own)
            members.append(_new(Member, (name, offset, size, False, *shape, *order, *pointer, qualifiers, type, inner)))
            if end is None or offset is None or size is None:
                end = None
            elif offset + size > end:
                end = offset + size
            if isinstance(type, RuntimeArrayType):
                runtime_stride = members[-1].array_stride
        layout = self._unused[struct] = Layout(struct.name or None, end, runtime_stride, tuple(members), struct)
        return layout

    def _traits_of(self, type: Type) -> tuple[Any, ...]:
        """The fields of a Member that depend only on its type: its size, shape, pointer fields and own members."""
        if isinstance(type, NumberType):
            return _number_traits(type.format)
        explicit = self.geometry.layout
        levels, inner = peeled(type)
        dims: tuple[int | None, ...] = ()
        strides: tuple[int | None, ...] = ()
        for level in levels:
            dims += (self._measure(explicit.length, level),)
            strides += (self._measure(explicit.stride, level),)
        scalar = inner.scalar_type
        components = self._measure(vector_length, inner, explicit.evaluator)
        columns, rows = (inner.column_count, inner.row_count) if isinstance(inner, MatrixType) else (None, None)
        pointer = (self.describe_pointee(inner), decided(explicit.stride, inner)) if inner.is_pointer else (None, None)
        name = f"pointer to {pointer[0]}" if inner.is_pointer else spelling_of(inner, components)
        shape = name, scalar.spelling if isinstance(scalar, NumberType) else None, components, dims, strides
        if isinstance(type, RuntimeArrayType):
            size: int | None = 0
        else:
            size = self._unused[type].size if type.is_struct else self._measure(explicit.size, type)
        return size, (*shape, columns, rows), pointer, self._unused[inner].members if inner.is_struct else None

    def describe_pointee(self, pointer: Type) -> str:
        """What a pointer points to. A struct behind a device pointer is added to `pointees`."""
        prefix = suffix = ""
        for _ in range(16):  # pointers can point to each other with no struct between them
            if not isinstance(pointer, PointerType):
                return f"{prefix}void{suffix}"
            levels, inner = peeled(pointer.pointee)
            suffix = "".join(f"[{decided(self.geometry.layout.length, level) or ''}]" for level in levels) + suffix
            if isinstance(inner, StructType) and pointer.is_device_pointer:
                return prefix + self.pointee_name(inner) + suffix
            if not inner.is_pointer:
                return prefix + inner.spelling + suffix
            prefix, pointer = prefix + "pointer to ", inner
        return prefix + "..."

    def pointee_name(self, struct: StructType) -> str:
        if struct not in self._pointee_names:
            name = struct.spelling
            while name in self._names:
                name += f"#{struct.id}"
            self._names.add(name)
            self._pointee_names[struct] = name
            self.pointees.append(struct)
        return self._pointee_names[struct]


@lru_cache(maxsize=64)
def _number_traits(number: NumberFormat) -> tuple[Any, ...]:
    return (number.width + 7) // 8, (number.name, number.name, None, (), (), None, None), (None, None), None


def _marks(paths: list[tuple[int, ...]]) -> Marks:
    top: dict[int, Marks] = {}
    for path in paths:
        if not path:
            return None
        level: Marks = top
        for index in path[:-1]:
            level = level if level is None else level.setdefault(index, {})
        if level is not None:
            level[path[-1]] = None
    return top


def _overlapped(members: Members, spans: set[tuple[int, int, int]]) -> list[tuple[int, ...]]:
    """The paths to the members that share a byte with any (offset, size, stride). An array counts as one."""
    found = []
    stack: list[tuple[tuple[int, ...], int, Members]] = [((), 0, members)]
    while stack:
        path, base, level = stack.pop()
        for at, member in enumerate(level):
            if member.offset is None or member.size is None:
                found.append((*path, at))
                continue
            start = base + member.offset
            end = None if member.dims[:1] == (None,) else start + member.size
            if member.members is not None and not member.dims:
                stack.append(((*path, at), start, member.members))
            elif any(overlaps(*span, start, end) for span in spans):
                found.append((*path, at))
    return found
