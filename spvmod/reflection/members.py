"""Making the records of struct layouts, marking what is used in them, and naming what device pointers point to."""

from typing import Any

from spvmod.analysis.places import MAX_DEPTH, Geometry, decided, peeled
from spvmod.enums import Decoration, StorageClass
from spvmod.errors import LayoutError, LimitError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import MatrixType, NumberType, PointerType, StructType, VectorType
from spvmod.ir.walk import post_order
from spvmod.reflection.layouts import Layout, Member
from spvmod.reflection.resources import overlaps
from spvmod.reflection.usage import Use

MAX_MEMBERS = 250_000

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
# The first operand, or True, by kind.
Decorated = dict[int, Any]
# The members in use, by index. None is all of them, all the way down.
Marks = dict[int, "Marks"] | None


def decorations_of(target: Instruction) -> dict[int | None, Decorated]:
    """By member; under None, those of the target itself."""
    found: dict[int | None, Decorated] = {None: {}}
    for kind, operands, member, _ in target.decorations:
        found.setdefault(member, {}).setdefault(kind, operands[0] if operands else True)
    return found


def qualifiers_of(decorated: Decorated) -> tuple[str, ...]:
    return tuple(sorted([QUALIFIERS[kind] for kind in decorated if kind in QUALIFIERS]))


def _structs_in(struct: Type) -> list[Type]:
    return [inner for part in struct.parts if (inner := peeled(part)[1]).is_struct]


class Layouts:
    """Equal parts of layouts are shared, so the records stay as small as the module however far they expand."""

    def __init__(self, geometry: Geometry, problems: list[str]) -> None:
        self.geometry = geometry
        self._problems = problems
        self._unused: dict[Type, Layout] = {}
        self._used: dict[int, Members] = {}
        self._extents: dict[Type, tuple[int, int]] = {}
        self._traits: dict[Type, tuple[Any, ...]] = {}
        self._expanded = 0
        self._pointee_names: dict[StructType, str] = {}
        self.pointees: list[StructType] = []
        self._names: set[str] = set()

    def declare(self, struct: StructType) -> Layout:
        """The layout of a struct that is listed once more, with nothing used."""
        self.count(struct)
        for item in post_order(list[Type]([struct]), _structs_in, done=self._unused):
            assert isinstance(item, StructType)
            self._unused[item] = self._build(item)
        return self._unused[struct]

    def count(self, struct: Type) -> None:
        """Note that a struct is listed once more, and refuse if that makes too many members in all."""
        for item in post_order([struct], _structs_in, done=self._extents):
            inner = [self._extents[part] for part in _structs_in(item)]
            size = min(len(item.parts) + sum(size for size, _ in inner), MAX_MEMBERS + 1)
            self._extents[item] = size, 1 + max((depth for _, depth in inner), default=0)
        size, depth = self._extents[struct]
        self._expanded += size
        if depth > MAX_DEPTH:
            raise LimitError(f"{struct.spelling} nests structs deeper than the limit of {MAX_DEPTH}")
        if self._expanded > MAX_MEMBERS:
            raise LimitError(f"with {struct.spelling}, the layouts expand past the limit of {MAX_MEMBERS:,} members")

    def marked(self, struct: StructType, use: Use) -> Layout:
        """The layout of a struct that has been declared, as it is used."""
        layout, paths = self._unused[struct], use.paths.get(struct, ())
        marks = _marks([*paths, *(_overlapped(layout.members, use.retyped) if use.retyped else ())])
        return layout if marks == {} else layout._replace(members=self._marked(layout.members, marks))

    def _marked(self, members: Members, marks: Marks) -> Members:
        if marks is None and id(members) in self._used:
            return self._used[id(members)]
        found = list(members)
        for at in range(len(members)) if marks is None else marks:
            if at < len(members):
                member = members[at]
                inner = member.members and self._marked(member.members, marks and marks[at])
                found[at] = Member(*member[:3], True, *member[4:-1], inner)  # type: ignore[call-arg, arg-type]
        return self._used.setdefault(id(members), tuple(found)) if marks is None else tuple(found)

    def _measure(self, measure: Any, *arguments: Any) -> int | None:
        try:
            return measure(*arguments)  # type: ignore[no-any-return]
        except LayoutError as error:
            self._problems.append(str(error))
            return None

    def _build(self, struct: StructType) -> Layout:
        explicit, decorations = self.geometry.layout, decorations_of(struct)
        members = []
        for at in range(struct.member_count):
            type, offset, matrix = self.geometry.member(struct, at)
            if type not in self._traits:
                self._traits[type] = self._traits_of(type)
            size, shape, pointer, inner = self._traits[type]
            if offset is None:
                self._measure(explicit.offset, struct, at)
            if type.is_matrix:
                size = self._measure(explicit.member_size, struct, at)
            order = (matrix or (None, False)) if shape[-1] else (None, None)
            qualifiers = qualifiers_of(decorations.get(at, {}))
            name = struct.member_name(at) or None
            members.append(Member(name, offset, size, False, *shape, *order, *pointer, qualifiers, type, inner))  # type: ignore[call-arg]
        ends = [None if item.offset is None or item.size is None else item.offset + item.size for item in members]
        size = None if None in ends else max((end or 0 for end in ends), default=0)
        stride = next((item.array_stride for item in reversed(members) if item.dims[:1] == (None,)), None)
        return Layout(struct.name or None, size, stride, tuple(members), struct)

    def _traits_of(self, type: Type) -> tuple[Any, ...]:
        """What a member's record owes to its type alone."""
        explicit = self.geometry.layout
        levels, inner = peeled(type)
        dims = tuple([self._measure(explicit.length, level) for level in levels])
        strides = tuple([self._measure(explicit.stride, level) for level in levels])
        scalar = inner.scalar_type
        components = inner.component_count if isinstance(inner, VectorType) else None
        columns, rows = (inner.column_count, inner.row_count) if isinstance(inner, MatrixType) else (None, None)
        pointer = (self.describe_pointee(inner), decided(explicit.stride, inner)) if inner.is_pointer else (None, None)
        name = f"pointer to {pointer[0]}" if inner.is_pointer else inner.spelling
        shape = name, scalar.spelling if isinstance(scalar, NumberType) else None, components, dims, strides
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
            if isinstance(inner, StructType) and pointer.storage_class == StorageClass.PhysicalStorageBuffer:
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
