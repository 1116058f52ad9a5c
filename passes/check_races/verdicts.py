"""What two unordered accesses can amount to."""

from enum import IntEnum

from spvmod.enums import Scope

from .accesses import Access, Kind


class Verdict(IntEnum):
    """As in routines.glsl, from the mildest to the worst. Only the last is an error."""

    ATOMIC_ORDER = 1
    MATRIX_LANES = 2
    UNPUBLISHED = 3
    DOUBTED = 4
    SAME_VALUE = 5
    RACE = 6

    def label(self, access: Access) -> str:
        if self is Verdict.ATOMIC_ORDER:
            return f"nothing orders this {access.description} with another invocation's atomic, so the result varies"
        endings = {
            Verdict.MATRIX_LANES: "access, unless the driver gives both parts of the cooperative matrix to one of them",
            Verdict.UNPUBLISHED: "read: the barrier between them does not name this memory",
            Verdict.DOUBTED: f"access, unless {access.doubt and access.doubt.reason} orders them",
            Verdict.SAME_VALUE: "write, of the same value as far as is known",
        }
        return f"this {access.description} races with another invocation's {endings.get(self, 'access')}"


def possible_verdicts(access: Access, *, has_other_barriers: bool, has_matrices: bool) -> tuple[Verdict, ...]:
    kind, doubt = access.kind, access.doubt
    racing = [rival for rival in access.rivals if not (kind.is_atomic and rival.is_atomic)]
    can_be_sure = racing and not (doubt and doubt.reach == Scope.Device)
    conditions = {
        Verdict.ATOMIC_ORDER: len(racing) < len(access.rivals),
        Verdict.MATRIX_LANES: racing and has_matrices,
        Verdict.UNPUBLISHED: has_other_barriers and not all(rival.writes for rival in racing),
        Verdict.DOUBTED: racing and doubt,
        Verdict.SAME_VALUE: can_be_sure and kind is Kind.WRITE and Kind.WRITE in racing,
        Verdict.RACE: can_be_sure,
    }
    return tuple(verdict for verdict, holds in conditions.items() if holds)
