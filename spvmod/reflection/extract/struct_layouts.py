"""Making the records of struct layouts, marking what is used in them, and naming what device pointers point to."""

from collections.abc import Callable
from typing import Any

import attrs

from spvmod.analysis.memory.locations import MAX_DEPTH, Geometry, decided, peeled
from spvmod.enums import Decoration
from spvmod.errors import LayoutError, LimitError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import MatrixType, NumberType, PointerType, RuntimeArrayType, StructType
from spvmod.ir.walk import post_order
from spvmod.reflection.extract.usage import Use
from spvmod.reflection.model.layouts import Layout, Member
from spvmod.reflection.model.resources import overlaps
from spvmod.reflection.model.vocabulary import spelling_of
from spvmod.types.layout import vector_length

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
# The decorations of one target, by kind. The value is the decoration's first operand, or True where it has none.
Decorated = dict[int, Any]
# The members of a struct that are used, by index, each with its own used members. None means that all of it is used.
Marks = dict[int, "Marks"] | None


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
        self._unused: dict[StructType, Layout] = {}
        self._all_used: dict[int, Members] = {}  # by the id of the same members unmarked
        self._expansions: dict[StructType, int] = {}
        self._depths: dict[StructType, int] = {}
        self._expanded = self._repeated = 0
        self._pointee_names: dict[StructType, str] = {}
        self.pointees: list[StructType] = []
        self._names: set[str] = set()

    def declare(self, struct: StructType) -> Layout:
        """The layout of a struct, with no member marked as used. Each call counts against the limit on members."""
        self.count(struct)
        for item in post_order([struct], _structs_in, done=self._unused):
            self._unused[item] = self._layout(item)
        return self._unused[struct]

    def count(self, struct: StructType) -> None:
        """Add the struct's members, nested ones too, to the number that reflection lists. Raises past the limit."""
        for item in post_order([struct], _structs_in, done=self._expansions):
            inner = _structs_in(item)
            size = item.member_count + sum(self._expansions[part] for part in inner)
            self._expansions[item] = min(size, MAX_MEMBERS + 1)
            self._depths[item] = 1 + max((self._depths[part] for part in inner), default=0)
        if self._depths[struct] > MAX_DEPTH:
            raise LimitError(f"{struct.spelling} nests structs deeper than the limit of {MAX_DEPTH}")
        self._expanded += self._expansions[struct]
        if self._expanded > MAX_MEMBERS:
            raise LimitError(f"with {struct.spelling}, the layouts expand past the limit of {MAX_MEMBERS:,} members")

    def marked(self, struct: StructType, use: Use) -> Layout:
        """The layout of a struct that was given to `declare`, with the members that `use` reaches marked as used."""
        layout, paths = self._unused[struct], use.paths.get(struct, ())
        marks = _marks([*paths, *(_overlapped(layout.members, use.retyped) if use.retyped else ())])
        if marks == {}:
            return layout
        self._repeated += self._expansions[struct]
        if self._repeated > 10 * MAX_MEMBERS:
            raise LimitError(f"the entry points use layouts of more than the limit of {10 * MAX_MEMBERS:,} members")
        return attrs.evolve(layout, members=self._marked(layout.members, marks))

    def _marked(self, members: Members, marks: Marks) -> Members:
        if marks is None and id(members) in self._all_used:
            return self._all_used[id(members)]
        found = list(members)
        for at in range(len(members)) if marks is None else marks:
            if at < len(members):
                member = members[at]
                inner = member.members and self._marked(member.members, marks and marks[at])
                found[at] = attrs.evolve(member, used=True, members=inner)
        return self._all_used.setdefault(id(members), tuple(found)) if marks is None else tuple(found)

    def _measure(self, measure: Callable[..., int | None], *arguments: Any) -> int | None:
        """None, with a line among the problems, for what the module does not decide."""
        try:
            return measure(*arguments)
        except LayoutError as error:
            self._problems.append(str(error))
            return None

    def _layout(self, struct: StructType) -> Layout:
        """The structs within it have their layouts already."""
        members = tuple(self._member(struct, at) for at in range(struct.member_count))
        ends = [item.offset + item.size for item in members if item.offset is not None and item.size is not None]
        size = max(ends, default=0) if len(ends) == len(members) else None
        strides = [item.array_stride for item in members if isinstance(item.declaration, RuntimeArrayType)]
        return Layout(struct.name or None, size, strides[-1] if strides else None, members, struct)

    def _member(self, struct: StructType, at: int) -> Member:
        explicit, decorations = self.geometry.layout, self.geometry.decorations(struct).get(at, {})
        type, offset, order = self.geometry.member(struct, at)
        levels, inner = peeled(type)
        dims = tuple([self._measure(explicit.length, level) for level in levels])
        strides = tuple([self._measure(explicit.stride, level) for level in levels])
        held = self._unused[inner] if isinstance(inner, StructType) else None
        matrix = inner if isinstance(inner, MatrixType) else None
        components = self._measure(vector_length, inner, explicit.evaluator)
        pointee = self.describe_pointee(inner) if inner.is_pointer else None
        if Decoration.Offset not in decorations:  # a problem, unless OffsetIdEXT gives it
            self._measure(explicit.offset, struct, at)
        return Member(
            name=struct.member_name(at) or None,
            offset=offset,
            size=held.size if held and not levels else self._measure(explicit.member_size, struct, at),
            used=False,
            type_name=f"pointer to {pointee}" if pointee else spelling_of(inner, components),
            scalar=scalar.spelling if isinstance(scalar := inner.scalar_type, NumberType) else None,
            components=components,
            dims=dims,
            array_strides=strides,
            columns=matrix.column_count if matrix else None,
            rows=matrix.row_count if matrix else None,
            matrix_stride=order.stride if matrix and order else None,
            row_major=bool(order and order.is_row_major) if matrix else None,
            pointer_to=pointee,
            pointer_stride=decided(explicit.stride, inner) if pointee else None,
            qualifiers=qualifiers_of(*decorations),
            declaration=type,
            members=held.members if held else None,
        )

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


def _structs_in(struct: StructType) -> list[StructType]:
    """One for each member that is a struct or an array of them."""
    return [inner for part in struct.parts if isinstance(inner := peeled(part)[1], StructType)]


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
