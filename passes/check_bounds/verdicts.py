"""All that can be wrong with a pointer or handle: on its route, and before it was passed to where the route starts.

What was found before travels as four words: the number of the first fault or else 0, its index, its length and its
descriptor's index.
"""

import attrs

from spvmod import Builder, Check, Instruction, Op, Type, Variable, trace_pointer
from spvmod.analysis.dataflow import Equation, Solver
from spvmod.edit.building.emitter import point_of
from spvmod.edit.carrying import Carrier, sources_of
from spvmod.edit.routes import Route
from spvmod.edit.words import Word, apply, as_word

from .bounds import DESCRIPTOR, UNWRITTEN, Bound
from .buffers import Buffers, is_moved, runtime_array_of
from .descriptors import Descriptors
from .indexes import index_bounds
from .workspace import Workspace

_ORDER = {DESCRIPTOR: 0, UNWRITTEN: 1}


@attrs.frozen
class _Fault:
    kind: str
    label: str
    resource: Variable | None
    is_indexed: bool
    is_substituted: bool


class Verdicts:
    def __init__(self, space: Workspace, selected: set[Variable]) -> None:
        self._space, self._selected = space, selected
        self.descriptors = Descriptors(space)
        self.buffers = Buffers(space, self.descriptors)
        self._indexes: dict[Route, list[Bound]] = {}
        self._numbers: dict[_Fault, int] = {}
        self._faults = Solver(self._faults_of, start=frozenset[_Fault]())
        self._is_unjudged = Solver(self._has_unjudged_source, start=False)
        self._carrier = Carrier(4, self._packed)

    def is_selected(self, route: Route) -> bool:
        """Under a limit by binding. A device pointer belongs to the buffer that it was loaded from."""
        if not self._selected or not self._selected.isdisjoint(route.variables):
            return True
        return route.root.opcode == Op.Load and trace_pointer(route.root.pointer).root in self._selected

    def of(
        self, value: Instruction, at: Instruction, type: Type | None = None, *, is_access: bool = True
    ) -> list[Bound]:
        """For an access to a `type` through a pointer or handle. Without `is_access`, no memory is touched yet."""
        bounds = []
        for route in filter(self.is_selected, self._space.routes[value]):
            bounds += [*self._received(route, at), *self._own(route, at, type, is_access)]
        return sorted(bounds, key=lambda bound: _ORDER.get(bound.check.kind, 2)) if bounds[1:] else bounds

    def _own(self, route: Route, at: Instruction, type: Type | None, is_access: bool) -> list[Bound]:
        if route not in self._indexes:
            self._indexes[route] = list(index_bounds(self._space, route, self.buffers.element_of(route)))
        sized = None
        if route.is_in_buffer and (_picks_element(route) or (is_access and self._may_be_short(route))):
            sized = self.buffers.bound_of(route, at, type, by_element=not is_access)
        descriptors = self.descriptors.bounds_of(route, at, is_sized=sized is not None)
        return [*descriptors, *self._indexes[route], *filter(None, [sized])]

    # Through parameters, phis, selects and returns

    def _may_be_short(self, route: Route) -> bool:
        """False if it stays within an element that was judged before its pointer was passed on."""
        is_typed = route.root.result_type.opcode == Op.TypePointer
        return not (route.is_carried and is_typed) or is_moved(route) or self._is_unjudged[route.root]

    def _has_unjudged_source(self, root: Instruction) -> Equation[Instruction, bool]:
        for route in (self._space.routes[source][-1] for source, _ in sources_of(root)):
            if not _picks_element(route) and (not route.is_carried or is_moved(route) or (yield route.root)):
                return True
        return False

    def _faults_of(self, root: Instruction) -> Equation[Instruction, frozenset[_Fault]]:
        faults = frozenset[_Fault]()
        for source, point in sources_of(root):
            for route in filter(self.is_selected, self._space.routes[source]):
                faults |= {self._fault(bound) for bound in self._own(route, point, None, is_access=False)}
                if route.is_carried:
                    faults |= _kept(route, (yield route.root))
        return faults

    def _fault(self, bound: Bound) -> _Fault:
        check = bound.check
        fault = _Fault(check.kind, check.label, check.resource, check.element is not None, bound.is_substituted)
        self._numbers.setdefault(fault, len(self._numbers) + 1)
        return fault

    def _received(self, route: Route, at: Instruction) -> list[Bound]:
        if not route.is_carried or not (faults := _kept(route, self._faults[route.root])):
            return []
        number, index, length, element = self._carrier.beside(route.root)
        bounds = []
        for fault in sorted(faults, key=self._numbers.__getitem__):
            holds = Builder.before(at).i_not_equal(number, self._numbers[fault])
            values = None if fault.kind == UNWRITTEN else {"index": index, "length": length}
            check = Check(holds, fault.kind, fault.label, values, resource=fault.resource)
            check = check._replace(element=element) if fault.is_indexed else check
            bounds.append(Bound(check, is_substituted=fault.is_substituted))
        return bounds

    def _packed(self, builder: Builder, value: Instruction) -> list[Word]:
        words: list[Word] = [0] * 4
        for bound in reversed(self.of(value, point_of(builder).origin, is_access=False)):  # so that the first wins
            check, values = bound.check, bound.check.values or {}
            details = values.get("index", 0), values.get("length", 0), check.element or 0
            failed: list[Word] = [self._numbers[self._fault(bound)], *(as_word(builder, detail) for detail in details)]
            words = [apply(builder, Op.Select, check.condition, *pair) for pair in zip(words, failed, strict=True)]
        return words


def _picks_element(route: Route) -> bool:
    return runtime_array_of(route) is not None and not is_moved(route)


def _kept(route: Route, faults: frozenset[_Fault]) -> frozenset[_Fault]:
    """Pointer arithmetic may step back from the end of a buffer, so only the bytes that it reaches are judged."""
    if route.is_in_buffer and is_moved(route):
        return frozenset(fault for fault in faults if fault.kind in _ORDER)
    return faults
