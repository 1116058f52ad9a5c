"""CheckBarriers: have each command record what it really touches, for `exec` to hold commands against each other.

Strategy
    Whether two commands are ordered follows from the program's synchronization, which only the host sees. So this pass
    makes no finding itself. For each access to a buffer or an image it adds code that records the position, if the
    host has given the binding a block for this command. The host does so only where another command may meet it.
    Neighbouring accesses share one loop for that.

Assumptions
    It comes before CheckBounds, whose guards would hide how much of a loaded value is used. The host leaves out what
    lies outside a binding.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, partial
from pathlib import Path

import attrs

from spvmod import (
    Builder,
    Decoration,
    Function,
    Instruction,
    InstrumentingPass,
    LayoutError,
    MemoryAccess,
    MemoryAnalysis,
    Module,
    Note,
    Op,
    Selection,
    Variable,
    paused_collector,
    source_location,
    trace_pointer,
)
from spvmod.analysis.integers import known_values
from spvmod.analysis.layout import address_of
from spvmod.analysis.memory.pointers import literal_index
from spvmod.edit.carrying import Carrier
from spvmod.edit.routes import Route, Routes, is_handle
from spvmod.edit.words import Word, apply, as_word, offset_of
from spvmod.instrument.format.descriptions import Shadow
from spvmod.instrument.format.touches import TOUCHED, Touch, axes_of
from spvmod.instrument.shadows.bound import entry_for_pointer, request, table_entry
from spvmod.instrument.shadows.routines import call_routine
from spvmod.types.layout import ExplicitLayout
from spvmod.types.layout_tree import Sizes

from ..common.loads import condition_of
from ..common.neighbours import MOST_IN_LOOP, call_for_each, stretches_of, waiting
from ..common.unrolling import keep_rolled
from .positions import image_type_of, narrowest_scalar, runs_of, texel_position, unit_of

_ROUTINES = Path(__file__).with_name("routines.spv")
_FLUSHING = "make_pointer_available", "make_pointer_visible", "make_texel_available", "make_texel_visible"
_UNSEEN = "missing barriers are not looked for"
Slot = tuple[int, int] | None  # None stands for device pointers


@attrs.frozen(kw_only=True)
class CheckBarriers(InstrumentingPass):
    """Report commands that touch the same bytes or texels with no barrier between them. It only acts under `exec`."""

    is_check = True

    def __call__(self, module: Module) -> list[Note]:
        if not module.target.follows_commands:
            return []
        with paused_collector():
            selection = Selection(self, module)
            _Recorder(selection).run()
            return selection.probes.notes


@attrs.frozen
class _Probe:
    access: MemoryAccess
    route: Route
    variable: Variable | None
    """One of those that the route may lead to; None for a device pointer."""
    touch: Touch
    site: int
    """Among those of its binding."""
    kept_if: tuple[Instruction, bool] | None
    """For a load that only a select takes."""

    @property
    def is_lone(self) -> bool:
        return self.variable is not None and not (self.route.is_carried or self.route.descriptor)

    @property
    def slot(self) -> Slot:
        return self.variable.slot if self.variable else None


def _call(builder: Builder, routine: str, *words: Word) -> Instruction:
    return call_routine(builder, _ROUTINES, routine, *[as_word(builder, word) for word in words])


def _open_room(builder: Builder, plan: Instruction, block: Instruction) -> tuple[Instruction, Instruction]:
    found = _call(builder, "open_room", plan, block)
    return builder.composite_extract(found, 0), builder.composite_extract(found, 1)


def _is_coherent(access: MemoryAccess, variable: Variable | None) -> bool:
    """Whether the shader itself makes the access available or visible."""
    item, steps = (
        access.instruction,
        trace_pointer(access.operand).steps if access.operand.result_type.is_pointer else (),
    )
    members = [(step.container, literal_index(step.value)) for step in steps if step.container.is_struct]
    return (
        access.kind == "atomic"
        or any(item.has_operand(name) and item.get_operand(name) for name in _FLUSHING)
        or (variable is not None and variable.has_decoration(Decoration.Coherent))
        or any(struct.has_decoration(Decoration.Coherent, member=member) for struct, member in members)
    )


class _Recorder:
    def __init__(self, selection: Selection) -> None:
        self._selection, self._module = selection, selection.probes.module
        self._routes, self._layouts = Routes(), ExplicitLayout(sizes=Sizes(known_values(self._module)))
        self._carrier = Carrier(3, lambda builder, value: self._place(builder, self._routes[value][0]))
        self._touches: dict[Slot, list[Touch]] = {}
        self._sites: dict[Hashable, int] = {}
        self._probes = list(self._find_probes())
        self._cell_bytes = min((narrowest_scalar(probe.access) for probe in self._probes), default=4)

    def _find_probes(self) -> Iterator[_Probe]:
        selection, users = self._selection, [op for op in Op if MemoryAnalysis.role_of(op) in ("load", "store", "use")]
        # An interlock orders a fragment's accesses after those of earlier draws, so they meet as atomics do.
        is_interlocked = any(self._module.instructions(Op.BeginInvocationInterlockEXT))
        for item in (item for function in selection.functions for item in function.instructions(*users)):
            if not selection.probes.is_original(item) or (item.opcode == Op.Load and is_handle(item.type)):
                continue
            for access in MemoryAnalysis.accesses_by(item):
                if access.kind == "query" or not selection.has_line(item):
                    continue
                route = self._routes[access.operand][-1 if access.operand.result_type.is_pointer else 0]
                for variable in self._variables_of(access, route):
                    touch = Touch(
                        reads=access.kind != "write" and item.opcode != Op.AtomicStore,
                        writes=access.kind != "read" and item.opcode != Op.AtomicLoad,
                        is_atomic=access.kind == "atomic" or is_interlocked,
                        is_coherent=_is_coherent(access, variable),
                        unit=unit_of(access, self._layouts),
                    )
                    kept_if = condition_of(selection.probes, item) if item.opcode == Op.Load else None
                    yield _Probe(access, route, variable, touch, self._site(item, variable, touch), kept_if)

    def _site(self, item: Instruction, variable: Variable | None, touch: Touch) -> int:
        """Like accesses on one line share a site, since each costs a bitmap."""
        slot, location = variable.slot if variable else None, source_location(item)
        key = slot, touch, (location.file, location.line) if location else item.word_offset
        if key not in self._sites:
            self._sites[key] = len(self._touches.setdefault(slot, []))
            self._touches[slot].append(touch)
            self._selection.probes.mark(item, touch.label, resource=variable)
        return self._sites[key]

    def _variables_of(self, access: MemoryAccess, route: Route) -> list[Variable | None]:
        selected = self._selection.variables
        if access.operand.result_type.is_device_pointer:
            return [] if selected else [None]
        if not (route.is_in_buffer or image_type_of(access)):
            return []
        bound = [variable for variable in route.variables if variable.slot]
        if route.has_unknown or not bound:
            self._selection.probes.note(access.instruction, f"{_UNSEEN}: its descriptor is not known here")
        return [variable for variable in bound if not selected or variable in selected]

    def run(self) -> None:
        if not self._probes:
            return
        shadow = request(self._module, Shadow(name=TOUCHED, subject="pointers", cell_bytes=self._cell_bytes), None)
        forms = {slot: (number, axes_of(touches)) for number, (slot, touches) in enumerate(self._touches.items())}

        @cache
        def given(function: Function, number: int, is_lone: bool) -> tuple[Instruction, Instruction]:
            """A form's table and block. For a lone descriptor, what `_open_room` gives, which all its sites share."""
            table, block = table_entry(start := Builder.at_entry(function), shadow, number)
            return _open_room(start, _call(start, "descriptor_plan", table, 0), block) if is_lone else (table, block)

        by_instruction = defaultdict[Instruction, list[_Probe]](list)
        for probe in self._probes:
            by_instruction[probe.access.instruction].append(probe)
        functions, probes = self._selection.functions, self._selection.probes
        keep_rolled(functions, by_instruction)
        for stretch in [x for function in functions for x in stretches_of(probes, function, by_instruction)]:
            calls: list[list[Word]] = []
            for neighbour in stretch:
                builder = Builder.before(neighbour.instruction)
                for probe in by_instruction[neighbour.instruction]:
                    number, axes = forms[probe.slot]
                    made = self._calls_for(builder, probe, axes, given(builder.function, number, probe.is_lone))
                    calls += [waiting(builder, neighbour, arguments) for arguments in made]
                if calls and (neighbour is stretch[-1] or len(calls) >= MOST_IN_LOOP):
                    builder = Builder.before(neighbour.point)
                    call_for_each(builder, partial(_call, builder, "touch"), calls)
                    calls = []

    def _calls_for(
        self, builder: Builder, probe: _Probe, axes: int, given: tuple[Instruction, Instruction]
    ) -> Iterator[list[Word]]:
        """The arguments of `touch`, for the calls that can wait. Those for a run that repeats are made here."""
        room, cells, offset = self._find(builder, probe, given)
        if probe.kept_if:
            condition, is_kept = probe.kept_if
            room = builder.select(condition if is_kept else builder.logical_not(condition), as_word(builder, room), 0)
        head = room, cells, probe.site, axes
        if probe.touch.unit != "byte":
            position, *others = texel_position(builder, probe.access, probe.touch.unit)
            yield [*head, 1, position, 1, *others]
            return
        for run in runs_of(self._selection.probes, builder, probe.access, self._layouts):
            start = apply(builder, Op.IAdd, offset, run.start)
            if run.repeats == 1:
                yield [*head, self._cell_bytes, start, run.size, 0, 0, 0]
                continue
            repeats = apply(builder, Op.Select, apply(builder, Op.IEqual, room, 0), 0, run.repeats)
            with builder.for_(as_word(builder, repeats)) as row:
                position = apply(builder, Op.IAdd, start, apply(builder, Op.IMul, row, run.stride))
                _call(builder, "touch", *head, self._cell_bytes, position, run.size, 0, 0, 0)

    def _find(self, builder: Builder, probe: _Probe, given: tuple[Instruction, Instruction]) -> tuple[Word, Word, Word]:
        """Where the probe's room starts, or 0 if it has none; the cells of its bitmaps; and its pointer's offset."""
        table, block = given
        if probe.variable is None:
            with builder.if_(builder.i_not_equal(table, 0)) as branch:
                found, size, start = entry_for_pointer(builder, table, probe.access.operand)
                found = builder.select(builder.u_less_than(start, size), found, 0)
            plan, offset = branch.value(found, 0), branch.value(start, 0)
            return *_open_room(builder, plan, block), offset
        variable, element, place = self._place(builder, probe.route)
        room, cells = (
            given if probe.is_lone else _open_room(builder, _call(builder, "descriptor_plan", table, element), block)
        )
        return apply(builder, Op.Select, apply(builder, Op.IEqual, variable, probe.variable.id), room, 0), cells, place

    def _place(self, builder: Builder, route: Route) -> tuple[Word, Word, Word]:
        """The id of a route's variable, the index of its descriptor, and its offset."""
        variable, element, start = self._carrier.beside(route.root) if route.is_carried else (route.root.id, 0, 0)
        if step := route.descriptor:
            element = as_word(builder, step.value)
        if not route.is_in_buffer:
            return variable, element, 0
        try:
            offset, _ = offset_of(builder, address_of(route.pointer, self._layouts), judged=False)
        except LayoutError as error:
            self._selection.probes.note(route.pointer, f"{_UNSEEN} through this pointer: {error}")
            return 0, 0, 0
        return variable, element, apply(builder, Op.IAdd, start, offset)
