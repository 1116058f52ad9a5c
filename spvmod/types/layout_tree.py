"""A tree that says where each part of a type lies. Every offset and size that the library works out comes from here.

A `Layouts` decides the distances: `ExplicitLayout` reads them from decorations, and `analysis.layout.DenseLayout` packs
scalars for a shadow. Nodes are shared and are measured on first use, so a type that lacks one decoration can still
answer every question that does not depend on it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import repeat

from spvmod.enums import Op
from spvmod.errors import LayoutError
from spvmod.ir.instruction import Instruction, Type
from spvmod.ir.type_kinds import MatrixType, VectorType, length_constant
from spvmod.ir.values import Constant
from spvmod.ir.walk import post_order
from spvmod.types.evaluate import Evaluator

Size = int | Instruction
"""A number, or a specialization constant where that depends on the length of an array."""


def is_composite(type: Type) -> bool:
    """A cooperative matrix is not, since only the driver knows how many of its components an invocation holds."""
    return type.is_vector or type.is_array or type.is_struct or type.is_matrix or type.opcode == Op.TypeVectorIdEXT


class Sizes:
    """Arithmetic on sizes. Without an evaluator, a specialization constant stays open and OpSpecConstantOp is added."""

    def __init__(self, evaluator: Evaluator | None = None) -> None:
        self._evaluator = evaluator
        self._made: dict[tuple[Op, Size, Size | None], Instruction] = {}

    def of(self, constant: Instruction) -> Size:
        if self._evaluator:
            return self._evaluator.integer(constant)
        return constant.bits if isinstance(constant, Constant) and not constant.is_specialization else constant

    def length_of(self, type: Type) -> Size | None:
        """How many elements, columns or components a type has. None for a runtime array, and for any other type."""
        if isinstance(type, VectorType):
            return type.component_count
        if isinstance(type, MatrixType):
            return type.column_count
        return self.of(length) if (length := length_constant(type)) else None

    def sum(self, *sizes: Size) -> Size:
        total: Size = sum(size for size in sizes if isinstance(size, int))
        for size in sizes:
            if not isinstance(size, int):
                total = size if total == 0 else self._compute(Op.IAdd, size, total)
        return total

    def product(self, count: Size, size: Size) -> Size:
        if isinstance(count, int) and isinstance(size, int):
            return count * size
        return self._word(count) if size == 1 else self._compute(Op.IMul, count, size)

    def quotient(self, size: Size, unit: int) -> Size:
        """Rounded up."""
        if isinstance(size, int):
            return -(-size // unit)
        return size if unit == 1 else self._compute(Op.UDiv, self.sum(size, unit - 1), unit)

    def _word(self, size: Size) -> Size:
        return size if isinstance(size, int) or size.result_type.width == 32 else self._compute(Op.SConvert, size)

    def _compute(self, opcode: Op, first: Size, second: Size | None = None) -> Instruction:
        if (key := (opcode, first, second)) not in self._made:
            sizes = [first] if second is None else [self._word(first), self._word(second)]
            module = next(size.module for size in sizes if not isinstance(size, int))
            word = module.types.get_int(32)
            operands = [module.types.get_constant(word, x % (1 << 32)) if isinstance(x, int) else x for x in sizes]
            self._made[key] = module.insert(Op.SpecConstantOp, opcode, *operands, type=word)
        return self._made[key]


class Layout:
    """One type as it lies in memory. What its `Layouts` does not decide raises LayoutError when it is asked for."""

    __slots__ = ("_end", "_parts", "context", "layouts", "type")

    def __init__(self, layouts: Layouts, type: Type, context: Hashable) -> None:
        self.layouts, self.type = layouts, type
        self.context = context
        """What an enclosing type says about this one, such as the stride of a matrix. Usually None."""
        self._parts: tuple[Layout, ...] | None = None
        self._end: Size | None = None

    @property
    def parts(self) -> tuple[Layout, ...]:
        """The members of a struct, or the one element, column or component of another composite."""
        if self._parts is None:
            types, layouts = self.type.parts if is_composite(self.type) else (), self.layouts
            self._parts = tuple([layouts.of(type, layouts.context_of(self, at)) for at, type in enumerate(types)])
        return self._parts

    def offset(self, member: int) -> Size:
        return self.layouts.offset_of(self, member)

    @property
    def stride(self) -> Size:
        """From one element, column or component to the next."""
        return self.layouts.stride_of(self)

    @property
    def length(self) -> Size | None:
        return self.layouts.sizes.length_of(self.type)

    @property
    def size(self) -> Size:
        """With the padding after an array's last element. A runtime array takes nothing."""
        known = self.layouts.known_sizes
        if self not in known:
            for node in post_order([self], self.layouts.sized_by, done=known):
                known[node] = self.layouts.size_of(node)
        return known[self]

    @property
    def end(self) -> Size:
        """Where the last scalar ends, which is as far as an access to the whole reaches."""
        if self._end is None:
            sizes, end = self.layouts.sizes, None
            for node in post_order([self], lambda item: [item.parts[item._last]] if item.parts else ()):
                if end is None:
                    end = node.size
                elif node.type.is_struct:
                    end = sizes.sum(node.offset(node.last_member), end)
                else:
                    end = sizes.sum(sizes.product(sizes.sum(node.length, -1), node.stride), end) if node.length else 0
            self._end = end
        return self._end or 0

    @property
    def _last(self) -> int:
        return self.last_member if self.type.is_struct else 0

    @property
    def last_member(self) -> int:
        """The member of a struct that lies last."""
        offsets = [self.offset(at) for at in range(len(self.parts))]
        numbers = [offset for offset in offsets if isinstance(offset, int)]
        return max(reversed(range(len(offsets))), key=numbers.__getitem__) if numbers == offsets else len(offsets) - 1

    def scalars(self) -> Iterator[tuple[int, Layout]]:
        """The offset and layout of each scalar, in the order of their indexes. It is for a type of few scalars."""
        pending: list[tuple[int, Layout]] = [(0, self)]
        while pending:
            start, node = pending.pop()
            if not is_composite(node.type):
                yield start, node
                continue
            offsets: Sequence[int]
            parts: Iterable[Layout]
            if node.type.is_struct:
                offsets, parts = [fixed(node.offset(at)) for at in range(len(node.parts))], node.parts
            else:
                offsets, parts = [at * fixed(node.stride) for at in range(fixed(node.length))], repeat(node.parts[0])
            pending += reversed([(start + offset, part) for offset, part in zip(offsets, parts, strict=False)])


def fixed(size: Size | None) -> int:
    """A size that has to be a number."""
    if not isinstance(size, int):
        raise LayoutError("its size is settled only when the pipeline is made or run")
    return size


class Layouts:
    """Makes the nodes of one tree. A subclass gives the distances, and nodes call it for those."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self.known_sizes: dict[Layout, Size] = {}
        self._nodes: dict[tuple[Type, Hashable], Layout] = {}

    def of(self, type: Type, context: Hashable = None) -> Layout:
        if (node := self._nodes.get((type, context))) is None:
            node = self._nodes[type, context] = Layout(self, type, context)
        return node

    def context_of(self, node: Layout, part: int) -> Hashable:
        raise NotImplementedError

    def offset_of(self, node: Layout, member: int) -> Size:
        raise NotImplementedError

    def stride_of(self, node: Layout) -> Size:
        raise NotImplementedError

    def pointer_stride(self, pointer: Type) -> Size:
        """How far one step of an OpPtrAccessChain moves a pointer of that type."""
        raise NotImplementedError

    def sized_by(self, node: Layout) -> Iterable[Layout]:
        """The parts whose sizes `size_of` reads. They are measured first, so that nothing recurses."""
        return node.parts

    def size_of(self, node: Layout) -> Size:
        raise NotImplementedError
