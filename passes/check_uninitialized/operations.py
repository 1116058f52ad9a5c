"""The rules for instructions that compute a value from other values."""

from collections.abc import Callable, Sequence
from functools import partial

from spvmod import ExtendedInstruction, Instruction, Op
from spvmod.edit.words import Truth, Word
from spvmod.instrument.shadows.bound import channel_count
from spvmod.types.layout_tree import is_composite

from . import bits, images, lanes
from .cells import DEFINED, Cell, Values, cellwise, origins
from .code import Code
from .effects import Effects
from .graph import UNWRITTEN, ZERO, Node

_NO_COMPONENT = 0xFFFFFFFF
# Their results have as many components as their operands, and yet each needs all of those.
_MIXING = frozenset({"Normalize", "Reflect", "Refract", "FaceForward", "MatrixInverse"})
_MATRIX_PRODUCTS = (Op.MatrixTimesVector, Op.VectorTimesMatrix, Op.MatrixTimesMatrix, Op.OuterProduct)
_FOR_ANY_TYPE = (Op.CopyObject, Op.CompositeExtract, Op.CompositeInsert, Op.CompositeConstruct)
_REARRANGING = (Op.VectorShuffle, Op.VectorInsertDynamic, Op.Select)
TOO_LARGE = "undefined parts are not followed through this value, which is too large"


class Operations:
    def __init__(self, values: Values, effects: Effects) -> None:
        self._values, self._graph, self._effects = values, values.graph, effects
        self._rules: dict[Op, Callable[[Instruction], Sequence[Cell] | None]] = {
            **dict.fromkeys((Op.CopyObject, Op.CopyLogical), lambda item: values.of(item.operand)),
            Op.CompositeExtract: self._extract,
            Op.CompositeInsert: self._insert,
            Op.CompositeConstruct: self._construct,
            Op.VectorShuffle: self._shuffle,
            Op.VectorExtractDynamic: self._extract_dynamic,
            Op.VectorInsertDynamic: self._insert_dynamic,
            Op.Select: self._select,
            Op.Transpose: self._transpose,
            Op.Bitcast: self._bitcast,
            Op.ExtInst: self._extended,
            **dict.fromkeys(_MATRIX_PRODUCTS, self._matrix_product),
            **dict.fromkeys(bits.RULES, self._bitwise),
            **dict.fromkeys((Op.IMul, Op.LogicalAnd, Op.LogicalOr), self._absorbing),
            **dict.fromkeys((Op.Any, Op.All), self._any_or_all),
            Op.ISub: self._difference,
            **dict.fromkeys(lanes.EXCHANGES, partial(lanes.exchange, values)),
            **dict.fromkeys(lanes.REDUCTIONS | lanes.VOTES, partial(lanes.reduction, values)),
        }

    @staticmethod
    def may_be_source(item: Instruction) -> bool:
        """Whether its result can be undefined although its operands are not."""
        return item.opcode in lanes.EXCHANGES or (item.opcode == Op.VectorShuffle and _NO_COMPONENT in item.components)

    def follow(self, item: Instruction) -> None:
        values = self._values
        if item.type is None or item.type.is_void:
            return self._consume(item)
        operands = [cell for value in _value_operands(item) for cell in values.shadows.get(value, ())]
        if item.opcode in images.BY_TEXEL:
            self._check_coordinate(item)
        elif not values.count(item.result_type):
            self._effects.lose(item, origins(operands), TOO_LARGE)
        elif any(value.opcode == Op.Function for value in item.references):
            return  # it maps a function over a cooperative matrix, and that may ignore the old elements
        elif item.opcode not in _FOR_ANY_TYPE and any(map(_has_one_cell, (item, *_value_operands(item)))):
            values.set(item, () if item.opcode in _REARRANGING else self._general(item))
        else:
            cells = self._rules[item.opcode](item) if item.opcode in self._rules else None
            values.set(item, self._general(item) if cells is None else cells)

    def _consume(self, item: Instruction) -> None:
        """An instruction without a result is there for its effect."""
        values, effects = self._values, self._effects
        if item.opcode in (Op.BranchConditional, Op.Switch):
            effects.use(item, values.of(item.operands[0]), "decides a branch")
            if item.operands[0].block is item.block:  # `u && x` branches on it again, and once is enough to report
                values.shadows.pop(item.operands[0], None)
        elif item.opcode == Op.ImageWrite:
            self._check_coordinate(item)
            effects.store(item, values.of(item.texel)[: channel_count(item)], "an image")
        elif not isinstance(item, ExtendedInstruction):
            cells = [cell for value in _value_operands(item) for cell in values.shadows.get(value, ())]
            effects.use(item, cells, f"is given to Op{item.opcode.name}")

    def _check_coordinate(self, item: Instruction) -> None:
        cells = self._used_cells(item, but=item.texel if item.opcode == Op.ImageWrite else None)
        self._effects.use(item, cells, "chooses a texel")

    def _used_cells(self, item: Instruction, but: Instruction | None = None) -> list[Cell]:
        coordinate = (
            item.coordinate if item.opcode.name.startswith("Image") and item.has_operand("coordinate") else None
        )
        used = [*self._values.of(coordinate)[: images.coordinate_count(item)]] if coordinate else []
        others = [value for value in _value_operands(item) if value is not coordinate and value is not but]
        return used + [cell for value in others for cell in self._values.shadows.get(value, ())]

    def _general(self, item: Instruction) -> list[Cell]:
        """Component by component where the shapes allow that. Otherwise each part of the result needs everything."""
        values, type = self._values, item.result_type
        count = values.count(type)
        shadows = [values.shadows[value] for value in _value_operands(item) if value in values.shadows]
        name = item.extended_name if isinstance(item, ExtendedInstruction) else item.opcode.name
        # A struct holds two results with the shape of the operands, such as a sum and its carry.
        shapes = (1, count, count // 2) if type.is_struct else (1, count)
        if name in _MIXING or name.startswith("Image") or any(len(cells) not in shapes for cells in shadows):
            return [Cell(self._graph.worst(origins(self._used_cells(item))))] * count
        return [Cell(self._graph.worst(cells[at % len(cells)].origin for cells in shadows)) for at in range(count)]

    # Moving parts about

    def _extract(self, item: Instruction) -> Sequence[Cell]:
        cells = self._values.shadows.get(item.composite)
        return cells[self._values.span(item.composite.result_type, item.indexes)] if cells else ()

    def _insert(self, item: Instruction) -> Sequence[Cell]:
        cells, span = list(self._values.of(item.composite)), self._values.span(item.result_type, item.indexes)
        type = item.result_type
        for index in item.indexes[:-1]:
            type = type.part(index)
        # One cell stands for all of a cooperative matrix, and counts as defined once any element has been set.
        cells[span] = self._values.of(item.object) if is_composite(type) else [DEFINED]
        return cells

    def _construct(self, item: Instruction) -> Sequence[Cell] | None:
        cells = [cell for part in item.constituents for cell in self._values.of(part)]
        return cells if is_composite(item.result_type) else None

    def _shuffle(self, item: Instruction) -> Sequence[Cell]:
        cells = self._values.of(item.vector_1) + self._values.of(item.vector_2)
        blank = DEFINED
        if _NO_COMPONENT in item.components:
            blank = Cell(self._values.source(item, "this shuffle leaves the component undefined", UNWRITTEN))
        return [cells[at] if at < len(cells) else blank for at in item.components]

    def _transpose(self, item: Instruction) -> Sequence[Cell]:
        cells, rows = self._values.of(item.matrix), item.result_type.column_count
        return [cell for row in range(rows) for cell in cells[row::rows]]

    def _choose(self, condition: Callable[[Code], Truth], first: Cell, second: Cell) -> Cell:
        def make(code: Code, if_true: Word, if_false: Word) -> Word:
            return if_true if if_true == if_false else code.select(condition(code), if_true, if_false)

        def choose(nodes: list[Node]) -> Node:
            return nodes[0] if nodes[0] is nodes[1] else self._graph.add(make, nodes)

        return cellwise(choose, [(first,), (second,)])[0]

    def _select(self, item: Instruction) -> Sequence[Cell]:
        values, graph, found = self._values, self._graph, []
        if item.object_1 is item.object_2:
            return values.of(item.object_1)
        conditions = values.of(item.condition)
        for at, pair in enumerate(zip(values.of(item.object_1), values.of(item.object_2), strict=True)):
            chosen = self._choose(partial(Code.truth, value=item.condition, index=at), *pair)
            doubt = conditions[at % len(conditions)].origin
            if item.result_type.scalar_type.is_bool:  # `u ? x : false` is an optimiser's way to write `u && x`
                doubt = graph.add(partial(_unless_alike, item, at), [doubt], origins(pair))
            found.append(self._in_doubt(chosen, doubt))
        return found

    def _is_index(self, item: Instruction, at: int) -> Callable[[Code], Truth]:
        return lambda code: code.apply(Op.IEqual, code.word(item.index), at)

    def _extract_dynamic(self, item: Instruction) -> Sequence[Cell]:
        found = DEFINED
        for at, cell in enumerate(self._values.of(item.vector)):
            found = self._choose(self._is_index(item, at), cell, found)
        return self._unless_undefined(item.index, [found])

    def _insert_dynamic(self, item: Instruction) -> Sequence[Cell]:
        (new,) = self._values.of(item.component)
        cells = [self._choose(self._is_index(item, at), new, x) for at, x in enumerate(self._values.of(item.vector))]
        return self._unless_undefined(item.index, cells)

    def _unless_undefined(self, index: Instruction, cells: list[Cell]) -> list[Cell]:
        """No memory is touched, so an undefined index is no fault until the result is used."""
        (doubt,) = origins(self._values.of(index))
        return [self._in_doubt(cell, doubt) for cell in cells]

    def _in_doubt(self, chosen: Cell, doubt: Node) -> Cell:
        """What has been chosen by a value that has the origin `doubt`."""
        if doubt is ZERO:
            return chosen
        bits = self._graph.add(lambda code, x, y: code.select(code.is_zero(y), x, 0), [chosen.bits], [doubt])
        return Cell(self._graph.worst([chosen.origin, doubt]), bits)

    def _bitcast(self, item: Instruction) -> Sequence[Cell] | None:
        cells, type = self._values.of(item.operand), item.result_type
        count = self._values.count(type)
        if count == len(cells) or type.is_pointer:
            return cells if count == len(cells) else None
        return bits.repacked(self._graph, cells, count, count * type.scalar_type.width, converts=False)

    # Arithmetic

    def _extended(self, item: Instruction) -> Sequence[Cell] | None:
        assert isinstance(item, ExtendedInstruction)
        name, values = item.extended_name, self._values
        if item.set_family != "GLSL.std":
            return None
        if name.startswith(("Pack", "Unpack")):
            width, count = 64 if "Double" in name else 32, values.count(item.result_type)
            return bits.repacked(self._graph, values.of(item.arguments[0]), count, width, converts=True)
        if name == "Cross":
            shadows = [values.of(vector) for vector in item.arguments]
            others = [[cell for cells in shadows for cell in (cells[at - 1], cells[at - 2])] for at in range(3)]
            return [Cell(self._graph.worst(origins(cells))) for cells in others]
        return None

    def _matrix_product(self, item: Instruction) -> Sequence[Cell]:
        """A vector counts as a matrix of one column or one row."""
        left, right = (origins(self._values.of(operand)) for operand in item.operands)
        depth = {Op.VectorTimesMatrix: len(left), Op.OuterProduct: 1}.get(item.opcode)
        depth = depth or item.operands[0].result_type.column_count
        height, worst = len(left) // depth, self._graph.worst
        rows = [worst(left[row::height]) for row in range(height)]
        columns = [worst(right[start : start + depth]) for start in range(0, len(right), depth)]
        return [Cell(worst([row, column])) for column in columns for row in rows]

    def _difference(self, item: Instruction) -> Sequence[Cell] | None:
        return () if item.operand_1 is item.operand_2 else None

    def _bitwise(self, item: Instruction) -> Sequence[Cell] | None:
        if item.opcode == Op.BitwiseXor and item.operand_1 is item.operand_2:
            return ()
        cells = bits.by_bits(self._values, item)
        return self._absorbing(item) if cells is None and item.opcode == Op.BitwiseAnd else cells

    def _absorbing(self, item: Instruction) -> Sequence[Cell] | None:
        if not (item.result_type.is_scalar or item.result_type.is_vector):
            return None
        shadows = zip(*map(self._values.of, item.operands), strict=True)
        return [
            Cell(self._graph.add(partial(_unless_decided, item, [(x, at) for x in item.operands]), origins(cells)))
            for at, cells in enumerate(shadows)
        ]

    def _any_or_all(self, item: Instruction) -> Sequence[Cell]:
        cells = self._values.of(item.vector)
        scalars = [(item.vector, at) for at in range(len(cells))]
        return [Cell(self._graph.add(partial(_unless_decided, item, scalars), origins(cells)))]


def _unless_decided(item: Instruction, scalars: list[tuple[Instruction, int]], code: Code, *words: Word) -> Word:
    """One defined operand can decide the result alone: a zero factor, a false in an "and", a true in an "or"."""
    is_decided: Truth = False
    for at, (value, index) in enumerate(scalars):
        if any(word not in (0, words[at]) for word in words):
            if not value.result_type.scalar_type.is_bool:
                decides = code.is_nothing(value, index)
            else:
                decides = code.truth(value, index)
                decides = decides if item.opcode in (Op.LogicalOr, Op.Any) else code.negated(decides)
            is_decided = code.either(is_decided, decides and code.both(decides, code.is_zero(words[at])))
    return code.select(is_decided, 0, code.largest(*words))


def _unless_alike(select: Instruction, at: int, code: Code, doubt: Word, *sides: Word) -> Word:
    """An undefined condition does not matter if both sides are defined and equal."""
    if doubt == 0:
        return 0
    is_alike = code.apply(Op.LogicalEqual, code.truth(select.object_1, at), code.truth(select.object_2, at))
    return code.select(code.both(is_alike, code.is_zero(code.largest(*sides))), 0, doubt)


def _has_one_cell(value: Instruction) -> bool:
    """Whether one cell stands for many scalars, as for a cooperative matrix."""
    return bool(value.result_type.parts) and not is_composite(value.result_type)


def _value_operands(item: Instruction) -> list[Instruction]:
    return [value for value in item.references if value.type]
