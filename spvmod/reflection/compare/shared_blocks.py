"""Whether stages agree on what is in a buffer, or in the push constants, that they share.

Vulkan has no rule for this: each stage reads the same bytes through its own declaration. So members are compared by the
bytes that they occupy. A stage may declare only some of the members, give them other names, or declare an array with
another length. Two members disagree where they overlap and differ in type or layout, or have swapped places.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf

import attrs

from spvmod.reflection.compare.sides import Side, mismatch
from spvmod.reflection.model.layouts import Member
from spvmod.reflection.model.mismatches import Mismatch, Severity, title
from spvmod.reflection.model.resources import Binding, InlineBlock
from spvmod.reflection.model.stages import Stage
from spvmod.reflection.model.vocabulary import with_dims


@attrs.frozen
class Needs:
    """What a pipeline layout has to provide for one stage."""

    stage: Stage
    bindings: Sequence[Binding]
    push_constants: Sequence[InlineBlock]


@attrs.frozen
class _Field:
    """A member that is not a plain struct, with its place in the outermost block."""

    path: str
    is_named: bool
    start: int
    end: float
    member: Member


@attrs.frozen
class _Conflict:
    first: _Field
    second: _Field
    severity: Severity


def block_mismatches(needs: Sequence[Needs]) -> Iterator[Mismatch]:
    """One for each pair of stages and each block that they disagree on."""
    buffers: dict[tuple[int, int], dict[int, list[Binding]]] = {}
    for at, item in enumerate(needs):
        for binding in item.bindings:
            if binding.layout:
                buffers.setdefault((binding.set, binding.binding), {}).setdefault(at, []).append(binding)
    for slot, users in sorted(buffers.items()):
        for (one, ours), (other, theirs) in combinations(users.items(), 2):
            what = "set {}, binding {}".format(*slot)
            yield from _compare("block", what, needs[one].stage, ours, needs[other].stage, theirs)
    for first, second in combinations([item for item in needs if item.push_constants], 2):
        sides = first.stage, first.push_constants, second.stage, second.push_constants
        yield from _compare("push-constant", "the push constants", *sides)


def _compare(
    kind: str,
    what: str,
    first: Stage,
    ours: Sequence[Binding | InlineBlock],
    second: Stage,
    theirs: Sequence[Binding | InlineBlock],
) -> Iterator[Mismatch]:
    # A stage may view one buffer through several variables. It is enough that one of its views agrees.
    attempts = [(one, other, _conflicts(one.members, other.members)) for one in ours for other in theirs]
    one, other, conflicts = min(attempts, key=lambda attempt: len(attempt[2]))
    if not conflicts:
        return
    worst = next((item for item in conflicts if item.severity == "error"), conflicts[0])
    message = (
        f"in {what}, {title(first)} has {_described(one, worst.first)}, "
        f"but {title(second)} has {_described(other, worst.second)}"
    )
    message += f" (and {len(conflicts) - 1} more)" * (len(conflicts) > 1)
    is_deliberate = len(attempts) > 1 or _is_reinterpreted(one) or _is_reinterpreted(other)
    sides = Side(first, one.variable, worst.first.member.name), Side(second, other.variable, worst.second.member.name)
    yield mismatch(kind, message, *sides, severity="warning" if is_deliberate else worst.severity)


def _is_reinterpreted(block: Binding | InlineBlock) -> bool:
    """Whether it is usual to see this buffer under other types: it is raw words, or one of a bindless array."""
    if not isinstance(block, Binding):
        return False
    return block.count is None or [(item.type_name, item.dims) for item in block.members] == [("uint32", (None,))]


def _described(block: Binding | InlineBlock, field: _Field) -> str:
    member, layout = field.member, block.layout
    details = [with_dims(member.type_name, member.dims)]
    details += [f"stride {member.array_stride}"] if member.dims else []
    details += [f"{'row' if member.row_major else 'column'} stride {member.matrix_stride}"] if member.columns else []
    owner = f"{layout.name}." if layout and layout.name else ""
    return f"{owner}{field.path} ({', '.join(details)}) at byte {field.start}"


def _fields(members: Sequence[Member], prefix: str, base: int) -> list[_Field]:
    """In the order of their offsets. A member whose place the module does not decide cannot be compared."""
    fields = []
    pending = [(prefix, base, members)]
    while pending:
        prefix, base, members = pending.pop()
        for at, member in enumerate(members):
            if member.offset is None or member.size is None:
                continue
            path, start = f"{prefix}{member.name or at}", base + member.offset
            if member.members is not None and not member.dims:
                pending.append((f"{path}.", start, member.members))
            else:
                end = inf if member.dims[:1] == (None,) else start + member.size
                fields.append(_Field(path, bool(member.name), start, end, member))
    return sorted(fields, key=lambda field: field.start)


def _conflicts(ours: Sequence[Member], theirs: Sequence[Member]) -> list[_Conflict]:
    conflicts = []
    pending = [(_fields(ours, "", 0), _fields(theirs, "", 0))]
    while pending:
        first, second = pending.pop()
        shared_names = {item.path for item in first if item.is_named} & {item.path for item in second}
        for one, other in _overlapping(first, second):
            is_name_shared = one.path in shared_names or other.path in shared_names
            has_moved = is_name_shared and one.path != other.path
            if has_moved or one.start != other.start or _shape(one.member) != _shape(other.member):
                # A member that nothing reads, under a name of its own, is usually there only as padding.
                uses = one.member.used + other.member.used
                conflicts.append(_Conflict(one, other, "error" if uses + is_name_shared >= 2 else "warning"))
            elif one.member.members and other.member.members:
                elements = [_fields(item.member.members or (), f"{item.path}[].", item.start) for item in (one, other)]
                pending.append((elements[0], elements[1]))
    return conflicts


def _overlapping(first: list[_Field], second: list[_Field]) -> Iterator[tuple[_Field, _Field]]:
    at = other_at = 0
    while at < len(first) and other_at < len(second):
        one, other = first[at], second[other_at]
        if one.start < other.end and other.start < one.end:
            yield one, other
        if one.end <= other.end:
            at += 1
        else:
            other_at += 1


def _shape(member: Member) -> tuple[object, ...]:
    """What has to be equal for two members to read the same values. The outermost length of an array need not be."""
    if member.pointer_to is not None or member.type_name == "uint64":  # either may hold a device address
        element = "address"
    else:
        element = member.type_name if member.members is None else "struct"
    return element, member.dims[1:], member.array_strides, member.matrix_stride, member.row_major
