"""The probes: each adds an access to its cells' histories, and looks there for an access that is unordered with it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import attrs

from spvmod import Builder, Check, Function, Instruction, Instrumenter, Op, Related
from spvmod.edit.words import Word, apply, as_word
from spvmod.enums import LoopControl, Scope
from spvmod.instrument.shadows.matrices import own_lines, scope_of

from .accesses import Access, Kind
from .clocks import Clock, call
from .neighbours import Neighbour
from .shadows import Histories, RaceShadow
from .touches import Touch, place_of, touches_of, value_written
from .values import hash_of
from .verdicts import Verdict, possible_verdicts

_MOST_IN_LOOP = 16  # touches. Each waits in a register, and each iteration chooses among them all.
_SITE_BITS = 16  # of the word that tells a probe its access. Above them is the access's place among those of its form.
_WRITES = (Kind.WRITE, Kind.LATE_WRITE)


@attrs.frozen
class _Form:
    """All that the code of a probe depends on. Accesses of one form share a function."""

    histories: Histories
    kind: Kind
    rivals: frozenset[Kind]
    verdicts: tuple[Verdict, ...]
    doubt: Scope
    place_words: int
    """How many it takes to name the resource: one for an index into an array of descriptors, and two for an address."""


class Prober:
    """For the accesses of one space."""

    def __init__(self, probes: Instrumenter, clock: Clock, shadows: Mapping[Access, RaceShadow]) -> None:
        self._probes, self._clock, self._shadows = probes, clock, shadows
        self._accesses: dict[Instruction, list[Access]] = {}
        self._scopes = {scope_of(access.memory) for access in shadows}
        self._forms = {access: self._form_of(access) for access in shadows}
        marks = {x: probes.mark(x.instruction, f"the other access is this {x.description}") for x in shadows}
        # A witness keeps a mark as its distance from the one before these, to leave more bits for the value.
        self._base = min(marks.values()) - 1
        self._site_bits = (max(marks.values()) - self._base).bit_length() + 1
        self._members: dict[_Form, list[Access]] = {}
        self._sites: dict[Access, int] = {}
        for access, form in self._forms.items():
            members = self._members.setdefault(form, [])
            self._sites[access] = (
                len(members) << _SITE_BITS | marks[access] - self._base << 1 | bool(scope_of(access.memory))
            )
            members.append(access)
            self._accesses.setdefault(access.instruction, []).append(access)
        self._functions: dict[_Form, Function] = {}

    def _form_of(self, access: Access) -> _Form:
        has_other_barriers, has_matrices = bool(self._clock.ordering.other_barriers), any(self._scopes)
        return _Form(
            self._shadows[access].histories,
            access.kind,
            access.rivals,
            possible_verdicts(access, has_other_barriers=has_other_barriers, has_matrices=has_matrices),
            access.doubt.reach if access.doubt else Scope.Device,
            bool(access.destination.binding and access.destination.element) if access.destination.variables else 2,
        )

    def probe(self, stretch: Sequence[Neighbour]) -> None:
        """One loop for each form, or more if there are many of it."""
        waiting: dict[_Form, list[list[Word]]] = {}
        points: dict[_Form, Instruction] = {}
        for neighbour in stretch:
            for access in self._accesses.get(neighbour.instruction, ()):
                form, calls = (
                    self._forms[access],
                    self._calls_for(access, is_conditional=neighbour.point is not access.instruction),
                )
                if len(waiting.get(form, ())) + len(calls) > _MOST_IN_LOOP and form in waiting:
                    self._call_all(Builder.before(points[form]), form, waiting.pop(form))
                if calls:
                    waiting[form], points[form] = [*waiting.get(form, ()), *calls], neighbour.point
        for form, calls in waiting.items():
            self._call_all(Builder.before(points[form]), form, calls)

    def _calls_for(self, access: Access, *, is_conditional: bool) -> list[list[Word]]:
        """The arguments of each call of its form's function, apart from those that are made here and now."""
        builder, shadow = Builder.before(access.instruction), self._shadows[access]
        place, naming = place_of(builder, access, shadow), self._naming(builder, access)
        if access.kind.writes and not access.destination.variables:
            label = "races through this pointer were not looked for: the host gave its buffer no shadow"
            has_shadow = builder.i_not_equal(as_word(builder, place.length), 0)
            if any(access.kind.conflicts_with(x.kind) for x in self._shadows if not x.destination.variables):
                self._probes.check(
                    builder, has_shadow, "unchecked", label, severity="warning", about=access.instruction
                )

        def arguments(touch: Touch, is_last: bool) -> list[Word]:
            return [touch.first, touch.count, touch.value, self._sites[access], int(is_last), *naming]

        if scope_of(access.memory):
            value = hash_of(builder, written) if (written := value_written(builder, access)) else 0
            with own_lines(builder, access.memory, shadow.memory, place) as (line, size):
                count = apply(
                    builder, Op.UDiv, apply(builder, Op.IAdd, size, shadow.memory.unit - 1), shadow.memory.unit
                )
                touch = Touch(shadow.reach(builder, line, count)(0), count, value)
                builder.call(self._function(self._forms[access]), *arguments(touch, True))
            return []
        touches = touches_of(self._probes, builder, access, shadow, place)
        calls = [arguments(touch, touch is touches[-1]) for touch in touches]
        if is_conditional:  # the first word says whether it ran, so that has to be kept even if it is a constant
            calls = [
                [_kept(builder, x) if isinstance(x, Instruction) or not at else x for at, x in enumerate(words)]
                for words in calls
            ]
        return calls

    def _naming(self, builder: Builder, access: Access) -> list[Word]:
        if not access.destination.variables:
            address = builder.address_of(access.memory.operand)
            return [builder.composite_extract(address, at) for at in range(2)]
        element = access.destination.element
        return [as_word(builder, element)] if element and self._forms[access].place_words else []

    def _call_all(self, builder: Builder, form: _Form, calls: Sequence[Sequence[Word]]) -> None:
        columns = [[_taken(builder, word) for word in column] for column in zip(*calls, strict=True)]
        function = self._function(form)
        if not calls[1:]:
            builder.call(function, *(column[0] for column in columns))
            return
        some: Word = 0
        for first in columns[0]:
            some = apply(builder, Op.BitwiseOr, some, first)
        # Most buffers that are only read have no shadow, and then the loop does not run at all.
        with _repeated(builder, apply(builder, Op.Select, apply(builder, Op.IEqual, some, 0), 0, len(calls))) as turn:
            is_turn = [builder.i_equal(turn, at) for at in range(1, len(calls))]
            arguments = []
            for chosen, *others in columns:
                for condition, other in zip(is_turn, others, strict=True) if set(others) != {chosen} else ():
                    chosen = apply(builder, Op.Select, condition, other, chosen)
                arguments.append(chosen)
            builder.call(function, *arguments)

    def _function(self, form: _Form) -> Function:
        if form not in self._functions:
            module = self._probes.module
            parameters = [module.types.get_int(32)] * (5 + form.place_words)
            with Builder.new_function(module, None, parameters, name="spvmod.races.probe") as builder:
                self._build(builder, form)
            self._functions[form] = builder.function
        return self._functions[form]

    def _build(self, builder: Builder, form: _Form) -> None:
        first, count, value, site, is_last, *naming = builder.parameters
        histories, possible = form.histories, sum(1 << verdict for verdict in form.verdicts)
        # A write that was displaced has been reported already, so only the latest is worth a read's time.
        rivals = histories.mask(lambda kind: kind in form.rivals and (kind not in _WRITES or form.kind is Kind.WRITE))
        masks = (
            histories.mask(_WRITES.__contains__),
            histories.mask(lambda kind: not kind.is_atomic),
            histories.mask(lambda kind: not kind.writes),
            rivals | histories.mask(form.rivals.__contains__, depth=1),
        )
        scopes = form.doubt, Scope.Workgroup if Scope.Workgroup in self._scopes else Scope.Subgroup
        shape = self._clock.number, histories.words, histories.latest(form.kind), form.kind is Kind.LATE_WRITE
        own = builder.bitwise_and(site, (1 << _SITE_BITS) - 1)
        call(
            builder,
            "probe",
            *shape,
            masks,
            possible,
            tuple(map(int, scopes)),
            self._site_bits,
            first,
            count,
            own,
            value,
        )
        if not form.verdicts:
            return
        worst = call(builder, "conclude", builder.i_not_equal(is_last, 0))
        verdict, stamp, number = (builder.composite_extract(worst, at) for at in range(3))
        with builder.if_(builder.i_not_equal(verdict, 0)):
            mark = builder.select(builder.i_equal(number, 0), 0, builder.i_add(number, self._base))
            related = Related(mark, "the other access", call(builder, "invocation_of", self._clock.number, stamp))
            rank = builder.bit_count(builder.bit_field_u_extract(builder.constant(possible), 0, verdict))
            member = builder.shift_right_logical(site, _SITE_BITS)
            choice = builder.i_add(builder.i_mul(member, len(form.verdicts)), rank)
            self._probes.fail_one_of(builder, choice, list(self._choices(builder, form, related, naming)))

    def _choices(
        self, builder: Builder, form: _Form, related: Related, naming: Sequence[Instruction]
    ) -> Iterator[tuple[Instruction, Check]]:
        never, element = builder.constant(False), naming[0] if len(naming) == 1 else None
        related = related._replace(address=builder.composite_construct(*naming)) if len(naming) == 2 else related
        for access in self._members[form]:
            for verdict in form.verdicts:
                check = Check(
                    never,
                    access.space.finding,
                    verdict.label(access),
                    None,
                    "error" if verdict is Verdict.RACE else "warning",
                    related,
                    resource=access.destination.binding,
                    element=element,
                )
                yield access.instruction, check


def _kept(builder: Builder, word: Word) -> Instruction:
    """A variable that takes a word out of a selection. It is 0 where that side did not run."""
    start = Builder.at_entry(builder.function)
    variable = start.variable(builder.types.get_int(32), 0)
    builder.store(variable, word)
    return variable


def _taken(builder: Builder, word: Word) -> Word:
    """The contents of what `_kept` gave, which is then cleared for the next time. Any other word is itself."""
    if isinstance(word, int) or word.opcode != Op.Variable:
        return word
    value = builder.load(word)
    builder.store(word, 0)
    return value


@contextmanager
def _repeated(builder: Builder, count: Word) -> Iterator[Instruction]:
    with builder.for_(as_word(builder, count)) as turn:
        yield turn
    assert turn.block is not None and turn.block.merge is not None
    turn.block.merge.loop_control = LoopControl.DontUnroll
