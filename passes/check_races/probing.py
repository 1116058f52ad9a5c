"""The probes: each adds an access to its cells' histories, and looks there for an access that is unordered with it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import attrs

from spvmod import Builder, Check, Function, Instruction, Instrumenter, Op, Related
from spvmod.edit.words import Word, apply, as_word
from spvmod.enums import Scope
from spvmod.instrument.shadows.matrices import own_lines, scope_of

from ..common.neighbours import MOST_IN_LOOP, Neighbour, call_for_each, waiting
from .accesses import Access, Kind
from .clocks import Clock, call
from .shadows import Histories, RaceShadow
from .touches import Touch, place_of, touches_of, value_written
from .values import hash_of
from .verdicts import Verdict, possible_verdicts

_SITE_BITS = 16  # of the word that names an access. Above them is the number of its first choice of finding.
_OWN_AT, _IS_LATE, _IS_LAST = 8, 1 << 16, 1 << 17  # in a touch's traits, as in the routines
_WRITES = (Kind.WRITE, Kind.LATE_WRITE)

_Arguments = list[Word]
"""For one touch: its first word, count and value; the site, traits and rivals; and the form's `place_words`."""


@attrs.frozen
class _Form:
    """All that the code of a probe depends on. Accesses of one form share a function."""

    histories: Histories
    doubt: Scope
    place_words: int
    """To name the resource: one for an index into an array of descriptors, and two for an address."""


class Prober:
    """For the accesses of one space."""

    def __init__(self, probes: Instrumenter, clock: Clock, shadows: Mapping[Access, RaceShadow]) -> None:
        self._probes, self._clock, self._shadows = probes, clock, shadows
        self._scopes = {scope_of(access.memory) for access in shadows}
        self._pointer_kinds = {access.kind for access in shadows if not access.destination.variables}
        marks = {x: probes.mark(x.instruction, f"the other access is this {x.description}") for x in shadows}
        # A witness keeps a mark as its distance from the one before these, to leave more bits for the value.
        self._base = min(marks.values()) - 1
        self._site_bits = (max(marks.values()) - self._base).bit_length() + 1
        self._accesses: dict[Instruction, list[Access]] = {}
        self._choices: dict[_Form, list[tuple[Access, Verdict]]] = {}
        self._constants: dict[Access, tuple[int, int, int]] = {}  # the site, the traits and the rivals
        self._functions: dict[_Form, Function] = {}
        has_other_barriers = bool(clock.ordering.other_barriers)
        for access, shadow in shadows.items():
            verdicts = possible_verdicts(access, has_other_barriers=has_other_barriers, has_matrices=any(self._scopes))
            choices = self._choices.setdefault(self._form_of(access), [])
            site = len(choices) << _SITE_BITS | marks[access] - self._base << 1 | bool(scope_of(access.memory))
            traits = sum(1 << verdict for verdict in verdicts) | shadow.histories.latest(access.kind) << _OWN_AT
            is_late = _IS_LATE * (access.kind is Kind.LATE_WRITE)
            self._constants[access] = site, traits | is_late, _rival_records(access, shadow.histories)
            choices += [(access, verdict) for verdict in verdicts]
            self._accesses.setdefault(access.instruction, []).append(access)

    def _form_of(self, access: Access) -> _Form:
        destination = access.destination
        place_words = bool(destination.element) if destination.variables else 2
        return _Form(self._shadows[access].histories, access.doubt.reach if access.doubt else Scope.Device, place_words)

    def probe(self, stretch: Sequence[Neighbour]) -> None:
        """With one loop for each form, or more if there are many of it."""
        pending: dict[_Form, list[_Arguments]] = {}
        points: dict[_Form, Instruction] = {}
        for neighbour in stretch:
            for access in self._accesses.get(neighbour.instruction, ()):
                form, calls = self._form_of(access), self._calls_for(access, neighbour)
                if form in pending and len(pending[form]) + len(calls) > MOST_IN_LOOP:
                    self._call(Builder.before(points[form]), form, pending.pop(form))
                if calls:
                    pending[form], points[form] = [*pending.get(form, ()), *calls], neighbour.point
        for form, calls in pending.items():
            self._call(Builder.before(points[form]), form, calls)

    def _call(self, builder: Builder, form: _Form, calls: Sequence[_Arguments]) -> None:
        call_for_each(builder, partial(builder.call, self._function(form)), calls)
        if calls[1:]:
            call(builder, "end_probes")

    def _calls_for(self, access: Access, neighbour: Neighbour) -> list[_Arguments]:
        """A matrix has none to wait for: its calls are made here and now."""
        builder, shadow, item = Builder.before(access.instruction), self._shadows[access], access.instruction
        place, naming = place_of(builder, access, shadow), self._naming(builder, access)
        if (
            access.kind.writes
            and not access.destination.variables
            and any(map(access.kind.conflicts_with, self._pointer_kinds))
        ):
            label = "races through this pointer were not looked for: the host gave its buffer no shadow"
            has_shadow = builder.i_not_equal(as_word(builder, place.length), 0)
            self._probes.check(builder, has_shadow, "unchecked", label, severity="warning", about=item)

        def arguments(touch: Touch, is_last: bool) -> _Arguments:
            site, traits, rivals = self._constants[access]
            return [touch.first, touch.count, touch.value, site, traits | _IS_LAST * is_last, rivals, *naming]

        if scope_of(access.memory):
            value = hash_of(builder, written) if (written := value_written(builder, access)) else 0
            with own_lines(builder, access.memory, shadow.memory, place) as (line, size):
                unit = shadow.memory.unit
                count = apply(builder, Op.UDiv, apply(builder, Op.IAdd, size, unit - 1), unit)
                touch = Touch(shadow.reach(builder, line, count)(0), count, value)
                builder.call(self._function(self._form_of(access)), *arguments(touch, is_last=True))
            return []
        touches = touches_of(self._probes, builder, access, shadow, place)
        return [waiting(builder, neighbour, arguments(touch, touch is touches[-1])) for touch in touches]

    def _naming(self, builder: Builder, access: Access) -> list[Word]:
        if not access.destination.variables:
            address = builder.address_of(access.memory.operand)
            return [builder.composite_extract(address, at) for at in range(2)]
        element = access.destination.element
        return [as_word(builder, element)] if element else []

    def _function(self, form: _Form) -> Function:
        if form not in self._functions:
            module = self._probes.module
            parameters = [module.types.get_int(32)] * (6 + form.place_words)
            with Builder.new_function(module, None, parameters, name="spvmod.races.probe") as builder:
                self._build(builder, form)
            self._functions[form] = builder.function
        return self._functions[form]

    def _build(self, builder: Builder, form: _Form) -> None:
        first, count, value, site, traits, rivals, *naming = builder.parameters
        histories, space = form.histories, self._clock.number
        classes = _WRITES.__contains__, lambda kind: not kind.is_atomic, lambda kind: not kind.writes
        masks = builder.composite_construct(*(builder.constant(histories.mask(is_in)) for is_in in classes), rivals)
        # The mask lets a driver drop the code for verdicts that no access of this form can get.
        verdicts = sum({1 << verdict for _, verdict in self._choices[form]})
        possible, own_site = builder.bitwise_and(traits, verdicts), builder.bitwise_and(site, (1 << _SITE_BITS) - 1)
        scopes = int(form.doubt), int(Scope.Workgroup if Scope.Workgroup in self._scopes else Scope.Subgroup)
        shape = space, histories.words, masks, scopes, self._site_bits
        worst = call(builder, "probe", *shape, possible, traits, own_site, first, count, value)
        verdict, stamp, number = (builder.composite_extract(worst, at) for at in range(3))
        with builder.if_(builder.i_not_equal(verdict, 0)):
            mark = builder.select(builder.i_equal(number, 0), 0, builder.i_add(number, self._base))
            address = builder.composite_construct(*naming) if len(naming) == 2 else None
            related = Related(mark, "the other access", call(builder, "invocation_of", space, stamp), address=address)
            rank = builder.bit_count(builder.bit_field_u_extract(possible, 0, verdict))
            choice = builder.i_add(builder.shift_right_logical(site, _SITE_BITS), rank)
            check = partial(
                Check, builder.constant(False), related=related, element=naming[0] if len(naming) == 1 else None
            )
            if choices := list(self._findings(form, check)):
                self._probes.fail_one_of(builder, choice, choices)

    def _findings(self, form: _Form, check: partial[Check]) -> Iterator[tuple[Instruction, Check]]:
        for access, verdict in self._choices[form]:
            kind, label, binding = access.space.finding, verdict.label(access), access.destination.binding
            severity = "error" if verdict is Verdict.RACE else "warning"
            yield access.instruction, check(kind, label, severity=severity, resource=binding)


def _rival_records(access: Access, histories: Histories) -> int:
    """A write that was displaced has been reported already, so only the latest is worth a read's time."""
    whole = histories.mask(lambda kind: kind in access.rivals and (kind not in _WRITES or access.kind is Kind.WRITE))
    return whole | histories.mask(access.rivals.__contains__, depth=1)
