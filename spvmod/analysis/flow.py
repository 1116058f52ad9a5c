"""Where a value is copied from: through phis, selects, composites, local variables, arguments and results."""

from collections.abc import Callable, Sequence

from spvmod.analysis.frames import Frame
from spvmod.analysis.pointers import literal_index
from spvmod.analysis.summaries import MAX_PATH, Indices, Summary
from spvmod.enums import Op
from spvmod.ir.instruction import Instruction
from spvmod.ir.quick import is_bare_local
from spvmod.ir.type_kinds import VectorType
from spvmod.ir.values import Variable

# One scalar, pointer or handle within a value. For a root, a path that starts with _HELD stands for whatever it may
# hold, and one that starts with _WRITTEN for what the frame and its callees write to it. One that starts with
# _STORED stands for the stores to one part: the length of that part's path follows, then the whole path.
Node = tuple[Frame, Instruction, Indices]
_HELD, _WRITTEN, _STORED = -1, -2, -3
_CALL = Op.FunctionCall

# The nodes that a value may be a copy of; None where it can be something else.
Sources = list[Node] | None


class _Stores:
    """The stores into one root, by path."""

    def __init__(self, path: Indices) -> None:
        self.path = path
        self.values: list[Instruction] = []
        self.parts: dict[int | None, _Stores] = {}

    def at(self, index: int | None) -> list["_Stores"]:
        if index is None:
            return list(self.parts.values())
        return [self.parts[key] for key in (index, None) if key in self.parts]


class Flow:
    """Within a block, a load sees the store before it. Otherwise it sees every store to its variable."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.frames = frames
        self._stores: dict[tuple[Summary, Instruction], _Stores] = {}
        self._users: dict[Instruction, list[Frame]] | None = None

    def sources(self, frame: Frame, item: Instruction, path: Indices) -> Sources:
        if path:
            if len(path) > MAX_PATH:
                return None
            if path[0] == _HELD:
                return self._held(frame, item, path[1:])
            if path[0] == _WRITTEN:
                return self._written(frame, item, path[1:])
            if path[0] == _STORED:
                return self._stored(frame, item, path[1] or 0, path[2:])
        rule = _RULES.get(item.opcode)
        return rule(frame, item, path) if rule else None

    def _held(self, frame: Frame, root: Instruction, path: Indices) -> Sources:
        summary = frame.summary
        if not path and is_bare_local(root) and root not in summary.passed and root not in summary.clobbered:
            return [(frame, value, ()) for _, value in summary.stores.get(root, ())]
        if isinstance(root, Variable):
            initial = [(frame, initializer, path)] if (initializer := root.initializer) else []
            if root.function:
                written = self._written(frame, root, path)
                return None if written is None else initial + written
            if frame is not self.frames[0]:  # so that a Private variable is worked out once
                return [(self.frames[0], root, (_HELD, *path))]
            return initial + [(user, root, (_WRITTEN, *path)) for user in self._frames_using(root)]
        arguments = _parameter(frame, root, ())
        if arguments is None or any(argument not in caller.summary.roots for caller, argument, _ in arguments):
            return None
        return [
            (caller, caller.summary.roots[argument], (_HELD, *caller.summary.path(argument), *path))
            for caller, argument, _ in arguments
        ]

    def _stored(self, frame: Frame, root: Instruction, length: int, path: Indices) -> Sources:
        stores = self._stores_into(frame.summary, root)
        for index in path[:length]:
            stores = stores.parts[index]
        return [(frame, value, path[length:]) for value in stores.values]

    def _frames_using(self, variable: Variable) -> list[Frame]:
        if self._users is None:
            self._users = {}
            for frame in self.frames:
                for used in frame.summary.globals:
                    self._users.setdefault(used, []).append(frame)
        return self._users.get(variable, [])

    def _written(self, frame: Frame, root: Instruction, path: Indices) -> Sources:
        summary = frame.summary
        if root in summary.clobbered:
            return None
        found: list[Node] = []
        if not path:
            found += [(frame, value, ()) for _, value in summary.stores.get(root, ())]
        else:
            level = [self._stores_into(summary, root)]
            for depth in range(len(path) + 1):
                # As one node, since a store with a computed index is a source of every element.
                found += [(frame, root, (_STORED, depth, *item.path, *path[depth:])) for item in level if item.values]
                level = [part for stores in level for index in path[depth : depth + 1] for part in stores.at(index)]
        for call, position, prefix in summary.passed.get(root, ()):
            if all(a == b or a is None or b is None for a, b in zip(prefix, path, strict=False)):
                callee = frame.callees[call]
                parameters = list(callee.summary.parameters)
                if position >= len(parameters) or not callee.summary.function.entry_block:
                    return None
                found.append((callee, parameters[position], (_WRITTEN, *path[len(prefix) :])))
        return found

    def _stores_into(self, summary: Summary, root: Instruction) -> _Stores:
        if (summary, root) not in self._stores:
            top = self._stores[summary, root] = _Stores(())
            for pointer, value in summary.stores.get(root, ()):
                stores = top
                for index in summary.path(pointer):
                    stores = stores.parts.setdefault(index, _Stores((*stores.path, index)))
                stores.values.append(value)
        return self._stores[summary, root]


def loaded(frame: Frame, load: Instruction, path: Indices) -> Node | None:
    """What a load gives, if it is from a local variable."""
    summary = frame.summary
    pointer = summary.loads.get(load)
    if pointer is None:
        return None
    root, store = summary.roots[pointer], summary.forwarded.get(load)
    # A parameter can be another name for a Private variable or for another parameter.
    if store and not (root in summary.globals or root in summary.parameters or root in summary.clobbered):
        return frame, store, path
    return frame, root, (_HELD, *path) if pointer is root else (_HELD, *summary.path(pointer), *path)


def _parameter(frame: Frame, parameter: Instruction, path: Indices) -> Sources:
    at = frame.summary.parameters.get(parameter)
    if at is None or any(call.opcode != _CALL or at >= len(call.arguments) for _, call in frame.callers):
        return None
    return [(caller, call.arguments[at], path) for caller, call in frame.callers] or None


def _result(frame: Frame, call: Instruction, path: Indices) -> Sources:
    callee = frame.callees.get(call)
    return ([(callee, value, path) for value in callee.summary.returned] or None) if callee else None


def _components(frame: Frame, vectors: Sequence[Instruction]) -> list[Node]:
    found: list[Node] = []
    for vector in vectors:
        type = vector.result_type
        if isinstance(type, VectorType):
            found += [(frame, vector, (at,)) for at in range(min(type.component_count, 16))]
        else:
            found.append((frame, vector, ()))
    return found


def _construct(frame: Frame, item: Instruction, path: Indices) -> Sources:
    if not path:
        return None
    type, index = item.result_type, path[0]
    if isinstance(type, VectorType):
        parts = _components(frame, item.constituents)
        return parts if index is None else parts[index : index + 1] or None
    if not (type.is_struct or type.is_array):
        return None
    chosen = item.constituents if index is None else item.constituents[index : index + 1]
    return [(frame, part, path[1:]) for part in chosen] or None


def _shuffle(frame: Frame, item: Instruction, path: Indices) -> Sources:
    if len(path) != 1:
        return None
    parts = _components(frame, (item.vector_1, item.vector_2))
    chosen = item.components if path[0] is None else item.components[path[0] : path[0] + 1]
    return [parts[at] for at in chosen] if chosen and max(chosen) < len(parts) else None


def _insert(frame: Frame, item: Instruction, path: Indices) -> Sources:
    where = item.indexes
    kept, inserted = (frame, item.composite, path), (frame, item.object, path[len(where) :])
    if path[: len(where)] == where:
        return [inserted]
    return [kept, inserted] if all(b is None or a == b for a, b in zip(where, path, strict=False)) else [kept]


def _component(frame: Frame, item: Instruction, path: Indices) -> Sources:
    return [(frame, item.vector, (literal_index(item.index),))]


def _copy(name: str) -> Callable[[Frame, Instruction, Indices], Sources]:
    return lambda frame, item, path: [(frame, getattr(item, name), path)]


_RULES: dict[int, Callable[[Frame, Instruction, Indices], Sources]] = {
    Op.Load: lambda frame, item, path: [source] if (source := loaded(frame, item, path)) else None,
    Op.FunctionParameter: _parameter,
    Op.FunctionCall: _result,
    Op.Phi: lambda frame, item, path: [(frame, value, path) for value, _ in item.incoming],
    Op.Select: lambda frame, item, path: [(frame, item.object_1, path), (frame, item.object_2, path)],
    Op.CopyObject: _copy("operand"),
    Op.CopyLogical: _copy("operand"),
    Op.GroupNonUniformBroadcast: _copy("value"),
    Op.GroupNonUniformBroadcastFirst: _copy("value"),
    Op.CompositeConstruct: _construct,
    Op.ConstantComposite: _construct,
    Op.SpecConstantComposite: _construct,
    Op.CompositeConstructReplicateEXT: lambda frame, item, path: [(frame, item.value, path[1:])],
    Op.CompositeExtract: lambda frame, item, path: [(frame, item.composite, (*item.indexes, *path))],
    Op.CompositeInsert: _insert,
    Op.VectorShuffle: _shuffle,
    Op.VectorExtractDynamic: _component,
    Op.VectorInsertDynamic: lambda frame, item, path: [(frame, item.vector, path), (frame, item.component, ())],
}
