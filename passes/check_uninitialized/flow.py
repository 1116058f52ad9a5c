"""The walk over a function that builds the shadow of each value, and carries variables' cells along every path."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from spvmod import Block, ControlFlow, Function, Instruction, MemoryAnalysis, Op, Variable, memory_operands_of
from spvmod.analysis.loops import Loop, Loops
from spvmod.ir.debug_info import has_no_effect
from spvmod.ir.walk import post_order

from .accesses import Accesses
from .calls import EMITS, Mail, Reach
from .cells import DEFINED, Cell, Cells, Values, cellwise, entry_points_of, is_logical_pointer, origins
from .effects import INDEX, Effects
from .graph import UNWRITTEN, Node, Point
from .images import READS_OR_WRITES
from .operations import Operations
from .outputs import Output, outputs_of
from .storage import Form, Storage, pointee_of
from .variable_cells import VariableCells

_NOT_CODE = frozenset({Op.Line, Op.NoLine, Op.Phi, Op.Variable, Op.UntypedVariableKHR})
_STRUCTURE = _NOT_CODE | {Op.SelectionMerge, Op.LoopMerge, Op.Branch, Op.Nop, Op.Undef}
_BARRIERS = (Op.ControlBarrier, Op.MemoryBarrier)
_COMPOSITES = (Op.ConstantComposite, Op.SpecConstantComposite)
_UNDEF_LABEL = (
    "the value is undefined from here on: a compiler puts OpUndef where it sees that nothing wrote a variable"
)


class Flow:
    def __init__(self, values: Values, effects: Effects, storage: Storage, accesses: Accesses, reach: Reach) -> None:
        self._values, self._graph, self._effects, self._storage = values, values.graph, effects, storage
        self._accesses, self._reach = accesses, reach
        self._operations, self._mail = Operations(values, effects), Mail(values)
        module = values.probes.module
        self._outputs = {entry: list(outputs_of(values, entry)) for entry in module.entry_points}
        self._undefs = set(module.instructions(Op.Undef))
        for constant in module.instructions(*_COMPOSITES) if self._undefs else ():
            self._undefs.update([] if self._undefs.isdisjoint(constant.constituents) else [constant])
        self._points = 0
        self._ends: dict[Block, Point] = {}
        self._unfinished: list[Callable[[], None]] = []

    def follow(self, function: Function) -> None:
        flow, written = ControlFlow(function), self._written_in_loops(function)
        self._accesses.state = VariableCells(flow)
        for block in flow.reverse_post_order():
            # A printf is left out with the debug information: printing an undefined value is how people look for one.
            code = [item for item in block.instructions() if item.opcode not in _NOT_CODE and not has_no_effect(item)]
            self._accesses.state.enter(block)
            self._accesses.writes += 1
            self._move_before(code[0])
            if block is function.entry_block:
                self._enter(function)
            else:
                self._merge(flow, block, written.get(block))
            for item, following in zip(code, [*code[1:], code[-1]], strict=True):
                if item.opcode not in _STRUCTURE:
                    self._move_before(item)
                    self._follow(item, following)
            self._move_before(code[-1])
            self._ends[block] = self._graph.point
        while self._unfinished:
            self._unfinished.pop()()

    def _move_before(self, item: Instruction) -> None:
        assert item.block is not None
        self._points += 1
        self._graph.point = Point(self._points, item, item.block)

    def _follow(self, item: Instruction, following: Instruction) -> None:
        values, accesses, opcode = self._values, self._accesses, item.opcode
        operands = item.references
        self._name_undefs(item, operands)
        large = [value for value in operands if value in accesses.large and opcode != Op.Store]
        for value in large:
            accesses.follow_large(item, value)
        if opcode == Op.FunctionCall:
            self._call(item, following)
        elif opcode in (Op.Return, Op.ReturnValue):
            self._leave(item)
        elif opcode in EMITS:
            self._emit_vertex(item)
        elif opcode in _BARRIERS:
            accesses.writes += 1
        elif memory_operands_of(item):
            accesses.follow(item, MemoryAnalysis.accesses_by(item))
        elif MemoryAnalysis.role_of(opcode) == "index":
            self._chain(item, operands)
        elif opcode == Op.Select and is_logical_pointer(item.type):
            self._effects.use(item, values.of(item.condition), INDEX)
        elif not large and (any(value in values.shadows for value in operands) or Operations.may_be_source(item)):
            self._operations.follow(item)
        if opcode in READS_OR_WRITES:
            accesses.follow_image(item)

    def _name_undefs(self, user: Instruction, operands: Iterable[Instruction]) -> None:
        """An OpUndef has no line of its own, so each instruction that uses one counts as its source."""
        for value in self._undefs.intersection(operands):
            if self._values.probes.is_original(user) and not is_logical_pointer(value.type):
                cell = Cell(self._values.source(user, _UNDEF_LABEL, UNWRITTEN))
                self._values.set(
                    value, self._constant_cells(value, cell) if self._values.count(value.result_type) else ()
                )
            else:
                self._values.shadows.pop(value, None)

    def _constant_cells(self, constant: Instruction, undefined: Cell) -> Cells:
        def parts(item: Instruction) -> Sequence[Instruction]:
            return item.constituents if item.opcode in _COMPOSITES and item in self._undefs else ()

        cells: dict[Instruction, Cells] = {}
        for item in post_order([constant], parts):
            whole = (undefined if item in self._undefs else DEFINED,) * self._values.count(item.result_type)
            cells[item] = tuple(cell for part in parts(item) for cell in cells[part]) or whole
        return cells[constant]

    def _chain(self, chain: Instruction, operands: Iterable[Instruction]) -> None:
        """An undefined index is reported at the access, since an optimiser may move a chain to where it is not used."""
        cells = [cell for value in operands for cell in self._values.shadows.get(value, ())]
        if cells and any(MemoryAnalysis.role_of(user.opcode) in ("call", "choose") for user in chain.uses):
            self._effects.use(chain, cells, INDEX)
        else:
            self._values.set(chain, [Cell(self._graph.worst(origins(cells)))])

    # Where paths meet

    def _merge(self, flow: ControlFlow, block: Block, written_in_loop: Mapping[Instruction, None] | None) -> None:
        sources, state, in_loop = flow.predecessors(block), self._accesses.state, written_in_loop or {}
        for root in dict.fromkeys([*state.changed_on_the_way(), *in_loop] if sources[1:] else ()):
            cells = self._phis(sources, len(state[root]), partial(state.at_end, root), root in in_loop)
            if cells != state[root]:
                state[root] = cells
        for phi in (item for item in block.phis if not is_logical_pointer(item.type)):
            count, is_loop = self._values.count(phi.result_type), written_in_loop is not None
            self._values.set(phi, self._phis(sources, count, partial(self._incoming, phi), is_loop))

    def _written_in_loops(self, function: Function) -> dict[Block, dict[Instruction, None]]:
        """By header, for the loops that go round."""
        loops = Loops(function)
        written: dict[Loop | None, dict[Instruction, None]] = {loop: {} for loop in (None, *loops)}
        for block in function.blocks:
            written[loops.innermost(block)] |= self._reach.written[block]
        for loop in reversed(list(loops)):
            written[loop.parent] |= written[loop]
        return {loop.header: written[loop] for loop in loops if loop.back_edge}

    def _incoming(self, phi: Instruction, source: Block) -> Cells:
        value = next(value for value, parent in phi.incoming if parent is source)
        point, self._graph.point = self._graph.point, self._ends[source]
        self._name_undefs(phi, [value])
        if value in self._accesses.large:
            self._accesses.follow_large(phi, value)
        self._graph.point = point
        return self._values.of(value)

    def _phis(self, sources: Sequence[Block], count: int, arriving: Callable[[Block], Cells], is_loop: bool) -> Cells:
        """In a loop, some of what arrives is known only at the end of the walk."""
        terminators = [source.terminator or source for source in sources]

        def shadows() -> list[Cells]:
            known = {source: arriving(source) for source in sources if source in self._ends}
            return [
                known.get(source, next(iter(known.values()))) if not is_loop or source in known else (DEFINED,) * count
                for source in sources
            ]

        def join(nodes: list[Node]) -> Node:
            if nodes.count(nodes[0]) == len(nodes):
                return nodes[0]
            phi = self._graph.phi(terminators)
            phi.inputs = nodes
            return phi

        def finish() -> None:
            for (origin, bits), cells in zip(made, zip(*shadows(), strict=True), strict=True):
                origin.inputs, bits.inputs = [cell.origin for cell in cells], [cell.bits for cell in cells]

        if not is_loop:
            return cellwise(join, shadows())
        made = tuple(Cell(self._graph.phi(terminators), self._graph.phi(terminators)) for _ in range(count))
        self._unfinished.append(finish)
        return made

    # Calls

    def _form_of(self, root: Instruction) -> Form:
        return self._storage.groups[root].form if root in self._storage.groups else Form.UNCHECKED

    def _enter(self, function: Function) -> None:
        values, accesses, mail = self._values, self._accesses, self._mail
        if any(entry.function is function for entry in self._outputs):
            for variable in values.probes.module.types.variables:
                accesses.start(variable)
        for root in (*function.parameters, *self._reach.globals[function]):
            if self._form_of(root) is Form.CELLS and root not in accesses.state:
                accesses.state[root] = mail.fetch(("in", function, root), values.count(pointee_of(root)))
            elif not is_logical_pointer(root.type):
                values.set(root, mail.fetch(("in", function, root), values.count(root.result_type)))
        for local in function.instructions(Op.Variable):
            assert isinstance(local, Variable)
            accesses.start(local)

    def _call(self, call: Instruction, following: Instruction) -> None:
        values, accesses, mail, callee = self._values, self._accesses, self._mail, call.callee
        if callee not in self._reach.globals:
            return
        accesses.writes += 1
        pairs = [*zip(callee.parameters, call.arguments, strict=True), *((x, x) for x in self._reach.globals[callee])]
        lent = []
        for inner, argument in pairs:
            root, group = self._storage.group_of(argument)
            if self._form_of(inner) is Form.CELLS and group:
                mail.post(("in", callee, inner), accesses.state[root][span := accesses.span(argument)])
                lent += [(inner, root, span)] if inner in self._reach.written[callee] else []
            elif not is_logical_pointer(inner.type):
                mail.post(("in", callee, inner), values.of(argument))
        self._move_before(following)
        for inner, root, span in lent:
            accesses.replace(root, span, mail.fetch(("out", callee, inner), span.stop - span.start))
        if not is_logical_pointer(call.type):
            values.set(call, mail.fetch(("out", callee, callee), values.count(call.result_type)))

    def _leave(self, exit: Instruction) -> None:
        function = exit.function
        assert function is not None
        for root in (*function.parameters, *self._reach.globals[function]):
            if root in self._reach.written[function]:
                self._mail.post(("out", function, root), self._accesses.state[root])
        if exit.opcode == Op.ReturnValue and not is_logical_pointer(function.return_type):
            self._mail.post(("out", function, function), self._values.of(exit.value))
        for entry, outputs in self._outputs.items():
            if entry.function is function and entry.stage != "geometry":
                self._require_written(exit, outputs)

    # Outputs

    def _emit_vertex(self, emit: Instruction) -> None:
        """With several streams, each vertex takes only some of the outputs."""
        entries = entry_points_of(emit)
        outputs = [output for entry in entries for output in self._outputs[entry]]
        if emit.opcode == Op.EmitVertex and len(entries) == 1:
            self._require_written(emit, outputs)
            for variable in dict.fromkeys(output.variable for output in outputs):
                self._accesses.start(variable)

    def _require_written(self, item: Instruction, outputs: Iterable[Output]) -> None:
        for variable, span, name, severity in outputs:
            label = f"the output {name} is left unwritten, wholly or in part"
            self._effects.require_zero(item, self._accesses.contents(variable)[span], label, severity)
