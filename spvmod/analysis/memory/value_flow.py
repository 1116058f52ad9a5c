"""Where a value is copied from: through phis, selects, composites, local variables, arguments and results."""

from collections.abc import Callable, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from spvmod.analysis.dataflow import Equation, Solver, values_of
from spvmod.analysis.memory.call_contexts import CallContext
from spvmod.analysis.memory.pointers import literal_index
from spvmod.analysis.memory.summaries import MAX_PATH, Indices, Summary
from spvmod.enums import Op
from spvmod.errors import SpvmodError
from spvmod.ir.code import Code
from spvmod.ir.instruction import Instruction
from spvmod.ir.type_kinds import VectorType
from spvmod.ir.values import Variable

T = TypeVar("T")


class Cell(NamedTuple):
    """The memory of a root, as a source of values."""

    root: int
    aspect: Literal["contents", "writes", "stores"]
    """All that it may hold; what one context and its callees write to it; or what the stores to `part` write."""
    part: Indices = ()


# In one call context: a value by its id, or a cell; and the indices that lead to one scalar, pointer or handle in it.
Node = tuple[CallContext, int | Cell, Indices]
_LOAD, _PHI, _PARAMETER, _CALL = int(Op.Load), int(Op.Phi), int(Op.FunctionParameter), int(Op.FunctionCall)

# The nodes that a value may be a copy of; None where it can be something else.
Sources = Sequence[Node] | None


class _Stores:
    """The stores into one root, by path."""

    def __init__(self, path: Indices) -> None:
        self.path = path
        self.values: list[int] = []
        self.parts: dict[int | None, _Stores] = {}

    def at(self, index: int | None) -> list["_Stores"]:
        if index is None:
            return list(self.parts.values())
        return [self.parts[key] for key in (index, None) if key in self.parts]


class Flow:
    """Within a block, a load sees the store before it. Otherwise it sees every store to its variable."""

    def __init__(self, code: Code, contexts: Sequence[CallContext]) -> None:
        self.code, self.contexts = code, contexts
        self._stores: dict[tuple[Summary, int], _Stores] = {}
        self._users: dict[int, list[CallContext]] | None = None

    def sources(self, context: CallContext, item: int | Cell, path: Indices) -> Sources:
        if len(path) > MAX_PATH:
            return None
        if not isinstance(item, int):
            if item.aspect == "stores":
                return self._stored(context, item, path)
            return (self._held if item.aspect == "contents" else self._written)(context, item.root, path)
        opcode = self.code.opcode(item)
        if opcode == _PHI:
            return [(context, value, path) for value in self.code.operands(item)[::2]]
        if opcode == _LOAD:
            return [source] if (source := loaded(context, item, path)) else None
        if opcode == _PARAMETER:
            return _parameter(context, item, path)
        if opcode == _CALL:
            return _result(context, item, path)
        return _RULES[opcode](context, self.code[item], path) if opcode in _RULES else None

    def _held(self, context: CallContext, root: int, path: Indices) -> Sources:
        summary = context.summary
        if root in self.code.starts and summary.is_own(root) and root not in summary.initialized:
            return self._written(context, root, path)
        if isinstance(variable := self.code[root], Variable):
            initial: list[Node] = [(context, initializer.id, path)] if (initializer := variable.initializer) else []
            if variable.function:
                written = self._written(context, root, path)
                return None if written is None else [*initial, *written]
            if context is not self.contexts[0]:  # so that a Private variable is worked out once
                return [(self.contexts[0], Cell(root, "contents"), path)]
            return initial + [(user, Cell(root, "writes"), path) for user in self._contexts_using(root)]
        arguments = _parameter(context, root, ())
        if arguments is None or any(argument not in caller.summary.roots for caller, argument, _ in arguments):
            return None
        return [_contents(caller, argument, path) for caller, argument, _ in arguments]

    def _stored(self, context: CallContext, cell: Cell, path: Indices) -> Sources:
        stores = self._stores_into(context.summary, cell.root)
        for index in cell.part:
            stores = stores.parts[index]
        return [(context, value, path) for value in stores.values]

    def _contexts_using(self, variable: int) -> list[CallContext]:
        if self._users is None:
            self._users = {}
            for context in self.contexts:
                for used in context.summary.globals:
                    self._users.setdefault(used, []).append(context)
        return self._users.get(variable, [])

    def _written(self, context: CallContext, root: int, path: Indices) -> Sources:
        summary = context.summary
        if root in summary.clobbered:
            return None
        found: list[Node] = []
        if not path:
            found += [(context, value, ()) for _, value in summary.stores.get(root, ())]
        else:
            level = [self._stores_into(summary, root)]
            for depth in range(len(path) + 1):
                # A store with a computed index is a source of every element. One node for all keeps that linear.
                found += [(context, Cell(root, "stores", item.path), path[depth:]) for item in level if item.values]
                level = [part for stores in level for index in path[depth : depth + 1] for part in stores.at(index)]
        for call, position, prefix in summary.passed.get(root, ()):
            if all(a == b or a is None or b is None for a, b in zip(prefix, path, strict=False)):
                callee = context.callees[call]
                parameters = list(callee.summary.parameters)
                if position >= len(parameters) or not callee.summary.has_body:
                    return None
                found.append((callee, Cell(parameters[position], "writes"), path[len(prefix) :]))
        return found

    def _stores_into(self, summary: Summary, root: int) -> _Stores:
        if (summary, root) not in self._stores:
            top = self._stores[summary, root] = _Stores(())
            for pointer, value in summary.stores.get(root, ()):
                stores = top
                for index in summary.path(pointer):
                    stores = stores.parts.setdefault(index, _Stores((*stores.path, index)))
                stores.values.append(value)
        return self._stores[summary, root]


class FlowAnalysis(Generic[T]):
    """A property of values, worked out backwards from where it is wanted. A copy has the union of its sources'."""

    nothing: T
    anything: T

    def __init__(self, flow: Flow) -> None:
        self.flow, self.code = flow, flow.code
        self._merges: set[Node] = set()
        self._solver = Solver(self._equation, start=self.nothing, widen=self.widen, is_merge=self._merges.__contains__)

    def solve(self, context: CallContext, value: int) -> T:
        return self._solver[context, value, ()]

    def _equation(self, node: Node) -> Equation[Node, T]:
        context, item, path = node
        try:
            if (sources := self.flow.sources(context, item, path)) is None:
                return (yield from self.compute(context, item, path)) if isinstance(item, int) else self.anything
        except SpvmodError:
            return self.anything
        if len(sources) < 2:
            return (yield sources[0]) if sources else self.nothing
        self._merges.add(node)
        return self.union((yield from values_of(sources)))

    def compute(self, context: CallContext, item: int, path: Indices) -> Equation[Node, T]:
        """The property of a value that is no copy."""
        raise NotImplementedError

    def union(self, values: list[T]) -> T:
        raise NotImplementedError

    def widen(self, old: T, new: T) -> T:
        """`old` if it covers `new`; or else a value that covers both, such that widening comes to rest."""
        raise NotImplementedError


def loaded(context: CallContext, load: int, path: Indices) -> Node | None:
    """What a load gives, if it is from a local variable."""
    summary = context.summary
    pointer = summary.loads.get(load)
    if pointer is None:
        return None
    # The store before it counts only for the function's own variable, since a parameter may be an alias of another.
    if (store := summary.forwarded.get(load)) and summary.is_own(summary.roots[pointer]):
        return context, store, path
    return _contents(context, pointer, path)


def _contents(context: CallContext, pointer: int, path: Indices) -> Node:
    root = context.summary.roots[pointer]
    return context, Cell(root, "contents"), path if pointer == root else (*context.summary.path(pointer), *path)


def _parameter(context: CallContext, parameter: int, path: Indices) -> list[tuple[CallContext, int, Indices]] | None:
    at = context.summary.parameters.get(parameter)
    found = []
    for caller, call in context.callers:
        arguments = caller.summary.arguments.get(call, ())
        if at is None or at >= len(arguments):
            return None
        found.append((caller, arguments[at], path))
    return found or None


def _result(context: CallContext, call: int, path: Indices) -> Sources:
    callee = context.callees.get(call)
    return ([(callee, value, path) for value in callee.summary.returned] or None) if callee else None


def _components(context: CallContext, vectors: Sequence[Instruction]) -> list[Node]:
    found: list[Node] = []
    for vector in vectors:
        type = vector.result_type
        if isinstance(type, VectorType):
            found += [(context, vector.id, (at,)) for at in range(min(type.component_count, 16))]
        else:
            found.append((context, vector.id, ()))
    return found


def _construct(context: CallContext, item: Instruction, path: Indices) -> Sources:
    if not path:
        return None
    type, index = item.result_type, path[0]
    if isinstance(type, VectorType):
        parts = _components(context, item.constituents)
        return parts if index is None else parts[index : index + 1] or None
    if not (type.is_struct or type.is_array):
        return None
    chosen = item.constituents if index is None else item.constituents[index : index + 1]
    return [(context, part.id, path[1:]) for part in chosen] or None


def _shuffle(context: CallContext, item: Instruction, path: Indices) -> Sources:
    if len(path) != 1:
        return None
    parts = _components(context, (item.vector_1, item.vector_2))
    chosen = item.components if path[0] is None else item.components[path[0] : path[0] + 1]
    return [parts[at] for at in chosen] if chosen and max(chosen) < len(parts) else None


def _insert(context: CallContext, item: Instruction, path: Indices) -> Sources:
    where = item.indexes
    kept, inserted = (context, item.composite.id, path), (context, item.object.id, path[len(where) :])
    if path[: len(where)] == where:
        return [inserted]
    return [kept, inserted] if all(b is None or a == b for a, b in zip(where, path, strict=False)) else [kept]


def _component(context: CallContext, item: Instruction, path: Indices) -> Sources:
    return [(context, item.vector.id, (literal_index(item.index),))]


def _copy(name: str) -> Callable[[CallContext, Instruction, Indices], Sources]:
    return lambda context, item, path: [(context, getattr(item, name).id, path)]


_RULES: dict[int, Callable[[CallContext, Instruction, Indices], Sources]] = {
    Op.Select: lambda context, item, path: [(context, item.object_1.id, path), (context, item.object_2.id, path)],
    Op.CopyObject: _copy("operand"),
    Op.CopyLogical: _copy("operand"),
    Op.GroupNonUniformBroadcast: _copy("value"),
    Op.GroupNonUniformBroadcastFirst: _copy("value"),
    Op.CompositeConstruct: _construct,
    Op.ConstantComposite: _construct,
    Op.SpecConstantComposite: _construct,
    Op.CompositeConstructReplicateEXT: lambda context, item, path: [(context, item.value.id, path[1:])],
    Op.CompositeExtract: lambda context, item, path: [(context, item.composite.id, (*item.indexes, *path))],
    Op.CompositeInsert: _insert,
    Op.VectorShuffle: _shuffle,
    Op.VectorExtractDynamic: _component,
    Op.VectorInsertDynamic: lambda context, item, path: [
        (context, item.vector.id, path),
        (context, item.component.id, ()),
    ],
}
