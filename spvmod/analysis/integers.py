"""The least and the greatest value that an integer can have, read as unsigned.

A range follows from the instructions that compute the integer, and is narrowed by the branches on the way to where it
is used. So the counter of `for (k = 0; k < 8; k++)` is below 8 in the loop's body. Specialization constants count only
where the module's target gives their values, since their defaults may still change.
"""

from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from itertools import count, permutations

from spvmod.analysis.calls import CallGraph
from spvmod.analysis.conditions import implied_comparisons
from spvmod.analysis.control_flow import ControlFlow
from spvmod.analysis.dataflow import Equation, Solver, values_of
from spvmod.analysis.local_size import local_size
from spvmod.analysis.local_variables import LocalVariables
from spvmod.analysis.loops import Loops
from spvmod.analysis.memory.pointers import literal_index, trace_pointer
from spvmod.enums import BuiltIn, Op
from spvmod.errors import LayoutError
from spvmod.ir.instruction import Block, Function, Instruction
from spvmod.ir.values import Constant, ExtendedInstruction, Variable
from spvmod.ir.walk import post_order
from spvmod.module import Module
from spvmod.types.evaluate import Evaluator
from spvmod.types.integers import compute

Range = tuple[int, int]
"""Both ends are included."""
# A value; and the block that it is seen from, or None for what holds wherever it is defined.
_Node = tuple[Instruction, Block | None]

_EMPTY: Range = (1, 0)  # nothing is known yet to reach the value
_MOST_TESTS = 12  # of one value; more seldom prove anything
_LARGEST_SUBGROUP = 128
_CONSTANT, _LOAD, _PHI, _SELECT = Op.Constant, Op.Load, Op.Phi, Op.Select


def _rising(opcode: Op, a: Range, b: Range, width: int) -> Range:
    """Computed in a type that is wide enough not to wrap."""
    return compute(opcode, a[0], b[0], width=256), compute(opcode, a[1], b[1], width=256)


def _falling(opcode: Op, a: Range, b: Range, width: int) -> Range:
    """For an operation that rises with its first operand, and falls with its second."""
    return compute(opcode, a[0], b[1], width=width), compute(opcode, a[1], b[0], width=width)


def _remainder(opcode: Op, a: Range, b: Range, width: int) -> Range:
    return (0, min(a[1], b[1] - 1)) if b[0] else (0, 1 << width)


def _any_bits(opcode: Op, a: Range, b: Range, width: int) -> Range:
    return 0, (1 << max(a[1], b[1]).bit_length()) - 1


_RULES: dict[Op | str, Callable[[Op, Range, Range, int], Range]] = {
    **dict.fromkeys((Op.IAdd, Op.IMul, Op.ShiftLeftLogical), _rising),
    **dict.fromkeys((Op.ISub, Op.UDiv, Op.SDiv, Op.ShiftRightLogical, Op.ShiftRightArithmetic), _falling),
    **dict.fromkeys((Op.UMod, Op.SMod, Op.SRem), _remainder),
    **dict.fromkeys((Op.BitwiseOr, Op.BitwiseXor), _any_bits),
    Op.BitwiseAnd: lambda opcode, a, b, width: (0, min(a[1], b[1])),
    **dict.fromkeys(("UMin", "SMin"), lambda opcode, a, b, width: (min(a[0], b[0]), min(a[1], b[1]))),
    **dict.fromkeys(("UMax", "SMax"), lambda opcode, a, b, width: (max(a[0], b[0]), max(a[1], b[1]))),
}
# These agree with their unsigned forms, as long as no operand is negative.
_SIGNED = {Op.SDiv, Op.SMod, Op.SRem, Op.ShiftRightArithmetic, Op.SConvert, "SMin", "SMax"}
_COPIES = (Op.CopyObject, Op.Bitcast, Op.UConvert, Op.SConvert)
# By comparison: whether it is signed, whether it bounds its left side from above, and how far off that stays.
_TESTS = {
    Op[f"{sign}{direction}Than{equal}"]: (sign == "S", direction == "Less", int(not equal))
    for sign in "US"
    for direction in ("Less", "Greater")
    for equal in ("", "Equal")
}


def known_values(module: Module) -> Evaluator | None:
    """An evaluator with the pipeline's specialization, if the module's target gives that."""
    given = module.target.specialization
    return None if given is None else Evaluator(given)


class IntegerRanges:
    """Given a function, it also uses that function's branches and local variables, which then must not change."""

    def __init__(self, module: Module, function: Function | None = None) -> None:
        self._module, self._function, self._evaluator = module, function, known_values(module)
        self._solver = Solver(self._equation, start=_EMPTY, widen=_widened, is_merge=_is_merge)
        self._positions: dict[Block, dict[Instruction, int]] = {}

    def of(self, value: Instruction, at: Instruction | None = None) -> Range:
        """The range of a scalar integer whenever `at` runs. For any other value it proves nothing."""
        low, high = self._solver[self._seen_from(at.block if at else None, value)]
        return (low, min(high, _everything(value)[1])) if low <= high else _everything(value)

    def largest(self, value: Instruction, at: Instruction | None = None) -> int:
        return self.of(value, at)[1]

    def is_below(self, index: Instruction, length: Instruction | int, at: Instruction) -> bool:
        """Whether `index` is below `length`, and is not negative, whenever `at` runs."""
        least = length if isinstance(length, int) else self.of(length)[0]
        if index.opcode is _CONSTANT:  # however it is specialized, an array has a first element
            return int(index.bits) < min(max(least, isinstance(length, Constant)), _sign_bit(index))
        if least:  # no range is below a length that is still open
            low, high = self._solver[self._seen_from(at.block, index)]
            if low > high or high < min(least, _sign_bit(index)):  # the first, where it is never reached
                return True
        return not isinstance(length, int) and self.is_tested_below(index, lambda bound: bound is length, at)

    def is_tested_below(self, index: Instruction, is_length: Callable[[Instruction], bool], at: Instruction) -> bool:
        """Whether a branch has shown an index to be below a value that `is_length`, whenever `at` runs."""
        return any(
            (opcode == Op.ULessThan and index.result_type.width >= 32) or self.largest(index, at) < _sign_bit(index)
            for opcode, _, _ in self._tests_before(index, at.block, is_length)
            if opcode in (Op.SLessThan, Op.ULessThan)
        )

    def is_dead(self, item: Instruction) -> bool:
        """Whether the pipeline's specialization keeps it from ever running."""
        return self._evaluator is not None and item.block not in self._live

    @cached_property
    def _live(self) -> set[Block]:
        def successors(block: Block) -> tuple[Block, ...]:
            branch = block.terminator
            if (
                branch
                and branch.opcode == Op.BranchConditional
                and (holds := self.constant(branch.condition)) is not None
            ):
                return (branch.true_label if holds else branch.false_label,)
            return block.successors

        return set(post_order(self._function.blocks[:1] if self._function else (), successors, allow_cycles=True))

    def constant(self, value: int | Instruction) -> int | None:
        """The bits of a scalar constant, if they are settled."""
        if isinstance(value, int):
            return value
        if not isinstance(value, Constant) or not value.result_type.is_scalar:
            return None
        if not value.is_specialization:
            return value.bits
        try:
            return self._evaluator.bits(value) if self._evaluator else None
        except LayoutError:
            return None

    # The equations

    def _seen_from(self, block: Block | None, value: Instruction) -> _Node:
        return value, block if block and self._function and _holder(value) in self._tests else None

    def _equation(self, node: _Node) -> Equation[_Node, Range]:
        value, block = node
        if block is not None:
            return (yield from self._narrowed(value, block))
        everything = _everything(value)
        if not value.result_type.is_int:
            return everything
        if (bits := self.constant(value)) is not None:
            return bits, bits
        ranges: list[Range]
        if sources := self._sources(value):
            ranges = list(filter(_EMPTY.__ne__, (yield from values_of(sources))))
            return (min(low for low, _ in ranges), max(high for _, high in ranges)) if ranges else _EMPTY
        is_glsl = isinstance(value, ExtendedInstruction) and value.set_family == "GLSL.std"
        operation = value.extended_name if is_glsl and isinstance(value, ExtendedInstruction) else value.opcode
        if operation not in _RULES and operation not in _COPIES:
            return self._of_builtin(value) or self._of_unpacked(value) or everything
        if operation == Op.ISub and (divisor := self._divisor_of_remainder(value)):
            return 0, divisor - 1
        operands = value.references[1 + is_glsl :]
        ranges = yield from values_of(self._seen_from(value.block, operand) for operand in operands)
        if _EMPTY in ranges:
            return _EMPTY
        if operation in _SIGNED and any(ranges[at][1] >= _sign_bit(item) for at, item in enumerate(operands)):
            return everything
        try:
            width = value.result_type.width
            low, high = _RULES[operation](value.opcode, ranges[0], ranges[1], width) if ranges[1:] else ranges[0]
        except ArithmeticError:
            return everything
        return (low, high) if low >= 0 and high <= everything[1] else everything  # past that, it wraps to anything

    def _sources(self, value: Instruction) -> list[_Node]:
        """The values that a phi, a select or a load from a local variable chooses from."""
        if (opcode := value.opcode) is _PHI:
            return [self._seen_from(block, source) for source, block in value.incoming]
        if opcode is _SELECT:
            return [self._seen_from(value.block, source) for source in (value.object_1, value.object_2)]
        stores = self._locals.stores_to(value.pointer) or () if opcode is _LOAD and self._function else ()
        if len(stores) > _MOST_TESTS or not any(self.precedes(store, value) for store in stores):
            return []
        return [self._seen_from(store.block, store.object) for store in stores]

    def _narrowed(self, value: Instruction, block: Block) -> Equation[_Node, Range]:
        low, high = yield value, None
        sign = _sign_bit(value)
        for opcode, other, branch in self._tests_before(value, block):
            (is_signed, is_upper, gap), (least, most) = _TESTS[opcode], (yield self._seen_from(branch.block, other))
            if least > most:
                return _EMPTY
            if is_signed and most >= sign:  # all that it shows is that a positive value is not the largest
                high = min(high, sign - 1 - gap) if is_upper and high < sign else high
            elif not is_upper:
                low, high = max(low, least + gap), min(high, sign - 1) if is_signed else high
            elif not is_signed or high < sign:
                high = min(high, most - gap)
        if low > high:
            return _EMPTY
        if value.opcode == Op.Phi and len(value.incoming) == 2 and high < _everything(value)[1]:
            high = yield from self._last_step(value, high)
        return (low, high) if low <= high else _EMPTY

    def _last_step(self, phi: Instruction, high: int) -> Generator[_Node, Range, int]:
        """The greatest value up to `high` that a counter takes, if it goes in equal steps from a fixed start."""
        for (start, _), (stepped, _) in permutations(phi.incoming):
            if stepped.opcode == Op.IAdd and stepped.operand_1 is phi:
                (first, last), (step, most) = (yield start, None), (yield stepped.operand_2, None)
                if first == last and step == most and step.bit_count() == 1:  # then wrapping round keeps the low bits
                    return high - (high - first) % step
        return high

    def _divisor_of_remainder(self, difference: Instruction) -> int | None:
        """The `c` of `x - c * (x / c)`."""
        product = difference.operand_2
        for factor, quotient in permutations(product.references[1:]) if product.opcode == Op.IMul else ():
            is_quotient = quotient.opcode == Op.UDiv and quotient.operand_1 is difference.operand_1
            if is_quotient and self.constant(factor) == self.constant(quotient.operand_2):
                return self.constant(factor)
        return None

    def _of_unpacked(self, value: Instruction) -> Range | None:
        """For a component of `unpack8(word & mask)`."""
        if value.opcode != Op.CompositeExtract or value.composite.opcode != Op.Bitcast:
            return None
        word, width = value.composite.operand, value.result_type.width
        mask = self.constant(word.operand_2) if word.opcode == Op.BitwiseAnd else None
        return None if mask is None else (0, mask >> width * value.indexes[0] & (1 << width) - 1)

    def _of_builtin(self, value: Instruction) -> Range | None:
        is_extracted = value.opcode == Op.CompositeExtract
        if (load := value.composite if is_extracted else value).opcode != Op.Load:
            return None
        variable, steps, _ = trace_pointer(load.pointer)
        builtin = variable.builtin if isinstance(variable, Variable) else None
        if builtin == BuiltIn.SubgroupLocalInvocationId:
            return 0, _LARGEST_SUBGROUP - 1
        if builtin not in (BuiltIn.LocalInvocationId, BuiltIn.LocalInvocationIndex) or value.function is None:
            return None
        axis = value.indexes[0] if is_extracted else literal_index(steps[0].value) if steps else None
        counts = []
        for entry in CallGraph(self._module).entry_points_of(value.function):
            sizes = [self.constant(size) or 1 << 32 for size in local_size(entry)]
            if len(sizes) != 3:
                return None
            counts.append(sizes[axis] if axis in (0, 1, 2) else sizes[0] * sizes[1] * sizes[2])
        return (0, max(counts) - 1) if counts and max(counts) < 1 << 32 else None

    # What branches show

    @cached_property
    def _flow(self) -> ControlFlow:
        return ControlFlow(self._function)  # type: ignore[arg-type]

    @cached_property
    def _loops(self) -> Loops:
        assert self._function is not None
        return Loops(self._function)

    @cached_property
    def _locals(self) -> LocalVariables:
        assert self._function is not None
        return LocalVariables(self._function)

    @cached_property
    def _tests(self) -> dict[Instruction, list[tuple[Op, Instruction, Instruction, Instruction, Block]]]:
        """By value or local variable: each comparison of it, with its branch and the block in which it holds."""
        tests: dict[Instruction, list[tuple[Op, Instruction, Instruction, Instruction, Block]]] = {}
        for branch in self._function.instructions(Op.BranchConditional) if self._function else ():
            first, second = branch.true_label, branch.false_label
            for holds, target in ((True, first), (False, second)) if first is not second else ():
                if len(self._flow.predecessors(target)) == 1:
                    for opcode, left, right in implied_comparisons(branch.condition, holds):
                        if opcode in _TESTS and left.opcode is not _CONSTANT:
                            tests.setdefault(_holder(left), []).append((opcode, left, right, branch, target))
        return tests

    def _tests_before(
        self, value: Instruction, block: Block | None, is_wanted: Callable[[Instruction], bool] = bool
    ) -> Iterator[tuple[Op, Instruction, Instruction]]:
        """The comparisons of a value that hold in a block: each opcode, other operand and branch."""
        for opcode, tested, other, branch, target in self._tests.get(_holder(value), ())[:_MOST_TESTS]:
            is_passed = block and is_wanted(other) and self.precedes(target, block)
            if is_passed and (tested is value or self._is_reloaded(tested, value)):
                yield opcode, other, branch

    def _is_reloaded(self, first: Instruction, second: Instruction) -> bool:
        """Whether two loads give the same value. Unoptimised code loads a variable again after each test of it."""
        stores = self._locals.stores_to(first.pointer)
        if stores is None or len(stores) > _MOST_TESTS or not self.precedes(first, second):
            return False

        def is_between(store: Instruction) -> bool:
            if not self.precedes(first, store):  # from there, the way to the second load leads through the first
                return False
            loop = self._loops.innermost(store)
            ends_turn = loop and store.block and store.block.successors == (loop.header,) and first in loop
            return not ends_turn or self.precedes(store, second)

        return not any(map(is_between, stores))

    def precedes(self, first: Instruction, second: Instruction) -> bool:
        """As `ControlFlow.dominates`, in constant time for instructions that the function had from the start."""
        if (block := first.block) is second.block and block is not None:
            if block not in self._positions:
                self._positions[block] = dict(zip([block, *block.instructions()], count()))
            if first in (positions := self._positions[block]) and second in positions:
                return positions[first] <= positions[second]
        return self._flow.dominates(first, second)


def _holder(value: Instruction) -> Instruction:
    return value.pointer if value.opcode is _LOAD else value


def _sign_bit(value: Instruction) -> int:
    return (_everything(value)[1] + 1) // 2


def _everything(value: Instruction) -> Range:
    type = value.result_type
    return 0, (1 << (type.width if type.is_int else 64)) - 1


def _is_merge(node: _Node) -> bool:
    return node[1] is None and node[0].opcode in (_PHI, _LOAD)


def _widened(old: Range, new: Range) -> Range:
    """It stops below the sign bit of a 32-bit integer first, so that a signed test can still bound a counter."""
    if _EMPTY in (old, new):
        return new if old == _EMPTY else old
    high = old[1] if new[1] <= old[1] else next(end for end in (0x7FFFFFFF, 0xFFFFFFFF, 1 << 256) if end >= new[1])
    return old[0] if new[0] >= old[0] else 0, high
