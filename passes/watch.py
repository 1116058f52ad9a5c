"""Watch: log the values that variables or source lines take, in chosen invocations.

A variable is watched at each store to it. Optimised code has few stores left, so the values that carry the variable's
name, and those that debug information says it has, are watched too. A line is watched at its stores and returns, and
where it has neither, at the results that leave it for another line.

It assumes nothing about the program, and changes none of its results. A variable that an optimiser has removed without
a trace cannot be seen, and gets a note.
"""

from collections.abc import Sequence
from functools import reduce

import attrs

from spvmod import (
    Builder,
    Instruction,
    InstrumentingPass,
    Module,
    Note,
    Op,
    OperandError,
    Selection,
    UsageError,
    Variable,
    source_location,
    trace_pointer,
)
from spvmod.ir.debug_info import debug_name

Coordinates = int | range | tuple[int, int] | tuple[int, int, int]

_BRANCHES = (Op.BranchConditional, Op.Switch)
_ARGUMENT_COPY = "param"  # glslang's name for the copy of an argument
_DEBUG_COPY = "_dbgvar_"  # Slang's prefix for the copy of a variable that it keeps for debuggers
_MOST_PARTS = 32  # of one struct or array, since each is a log entry of its own


@attrs.frozen
class _Sighting:
    """A place at which something that has a name gets a value."""

    where: Instruction
    name: str
    label: str
    """The name with the part that is written: `light.color[2]`."""
    value: Instruction


@attrs.frozen(kw_only=True)
class Watch(InstrumentingPass):
    """Record the values of variables, or of source lines, for each invocation: for a wrong value that is no NaN."""

    variables: Sequence[str] = attrs.field(default=(), metadata={"help": "by name; with lines, only on those"})
    invocations: Sequence[Coordinates] = attrs.field(
        default=(), metadata={"help": "only these: 5, 0-31, X.Y for a pixel, or X.Y.Z (default: all)"}
    )
    log_size: int | None = attrs.field(default=None, metadata={"help": "bytes kept for the log (default: 4 MiB)"})

    def __call__(self, module: Module) -> list[Note]:
        names = [self.variables] if isinstance(self.variables, str) else list(self.variables)
        if not names and not self.lines:
            raise UsageError("say what to watch, as in watch:variables=[sum] or watch:lines=12")
        chosen = [_ranges(item) for item in self.invocations]
        # Another stage or module of the program may have what is asked for, so its absence here is only a note.
        selection = Selection(self, module, may_lack_lines=True, log_size=self.log_size)
        code = [item for _, _, instructions in selection.blocks() for item in instructions]
        seen = _without_echoes([found for item in code if (found := _sighting(item))])
        watched = [item for item in seen if item.name in names] if names else _on_lines(code, seen)
        for sighting in watched:
            builder = (
                Builder.after(sighting.where) if sighting.where is sighting.value else Builder.before(sighting.where)
            )
            with builder.if_(_is_chosen(selection, builder, chosen)):
                _log(selection, builder, sighting)
        known = ", ".join(sorted({item.name for item in seen if item.name})) or "none; compile with -g"
        missing = [name for name in names if all(item.name != name for item in watched)]
        notes = [
            Note(f"nothing called {name!r} gets a value here, so it is not watched; these do: {known}")
            for name in missing
        ]
        if not names and not watched:
            notes.append(Note("no value is made on the lines given; was the module compiled with -g?"))
        return notes + selection.probes.notes


def _ranges(coordinates: Coordinates) -> list[range]:
    parts = coordinates if isinstance(coordinates, tuple | list) else (coordinates,)
    found = [
        item if isinstance(item, range) else range(item, item + 1) for item in parts if isinstance(item, int | range)
    ]
    if len(found) != len(parts) or not 1 <= len(parts) <= 3 or any(item.start < 0 or item.step != 1 for item in found):
        raise UsageError(f"an invocation is a number, a range, or up to three coordinates, not {coordinates!r}")
    return found


def _is_chosen(selection: Selection, builder: Builder, chosen: list[list[range]]) -> Instruction:
    """Coordinates that are left out match any."""
    if not chosen:
        return builder.constant(True)
    invocation = selection.probes.invocation(builder)
    axes = [builder.composite_extract(invocation, at) for at in range(max(map(len, chosen)))]

    def matches(ranges: list[range]) -> Instruction:
        pairs = zip(axes, ranges, strict=False)
        return reduce(builder.logical_and, [builder.u_less_than(builder.i_sub(x, r.start), len(r)) for x, r in pairs])

    return reduce(builder.logical_or, map(matches, chosen))


def _sighting(item: Instruction) -> _Sighting | None:
    if item.opcode == Op.Store:
        path = trace_pointer(item.pointer)
        names = [label := _root_name(item).removeprefix(_DEBUG_COPY)]
        for step in path.steps:
            if step.container.is_struct:
                names.append(step.container.member_name(step.value.bits) or str(step.value.bits))
                label += "." * bool(label) + names[-1]
            else:
                label += f"[{step.value.bits if step.value.opcode == Op.Constant else ''}]"
        # The members of a block without a name of its own are used as if they were variables.
        if (name := names[0] or ("" if path.root.block else "".join(names[1:2]))) != _ARGUMENT_COPY:
            return _Sighting(item, name, label or f"%{path.root.id}", item.object)
    elif debug_name(item) == "DebugValue":
        name = item.get_operand("local_variable").get_operand("name").string
        if item.value.type is not None and not item.value.result_type.is_pointer and item.value.opcode != Op.Undef:
            return _Sighting(item, name, name + "".join(f"[{index.bits}]" for index in item.indexes), item.value)
    elif _is_value(item) and item.name and item.name != _root_name(item):
        return _Sighting(item, item.name, item.name, item)
    return None


def _without_echoes(sightings: list[_Sighting]) -> list[_Sighting]:
    """A compiler may tell of one assignment in several ways. For each variable, only the most complete way is kept."""

    def key(item: _Sighting) -> tuple[Instruction | None, str]:
        return item.where.function, item.name

    copied = {key(item) for item in sightings if _root_name(item.where).startswith(_DEBUG_COPY)}
    tracked = {key(item) for item in sightings if debug_name(item.where)}
    named = {(item.name, item.value) for item in sightings if item.where is item.value}

    def is_echo(item: _Sighting) -> bool:
        if item.where.opcode != Op.Store:
            return key(item) in copied or (key(item) in tracked and item.where is item.value)
        root = trace_pointer(item.where.pointer).root
        if key(item) in copied or key(item) in tracked:
            return root.block is not None and not any(debug_name(user) == "DebugDeclare" for user in root.uses)
        return (item.name, item.value) in named

    return [item for item in sightings if not is_echo(item)]


def _root_name(item: Instruction) -> str:
    """The name of the variable that a load or store accesses."""
    return (trace_pointer(item.pointer).root.name or "") if item.opcode in (Op.Load, Op.Store) else ""


def _is_value(item: Instruction) -> bool:
    type = item.type
    return type is not None and not isinstance(item, Variable) and (type.is_scalar or bool(type.parts))


def _line_of(item: Instruction) -> tuple[str, int] | None:
    location = source_location(item)
    return location and (location.file, location.line)


def _on_lines(code: list[Instruction], seen: list[_Sighting]) -> list[_Sighting]:
    found = seen + [_Sighting(item, "", "return", item.value) for item in code if item.opcode == Op.ReturnValue]
    covered = {_line_of(item.where) for item in found}
    for item in code:
        if _is_value(item) and (line := _line_of(item)) not in covered:
            users = [user for user in item.uses if _line_of(user) != line or user.opcode in _BRANCHES]
            label = "condition" if any(user.opcode in _BRANCHES for user in users) else f"%{item.id}"
            found += [_Sighting(item, "", label, item)] * bool(users)
    return found


def _log(selection: Selection, builder: Builder, sighting: _Sighting) -> None:
    """A struct or an array is logged part by part."""
    pending, logged = [(sighting.label, sighting.value)], 0
    while pending and logged < _MOST_PARTS:
        label, value = pending.pop()
        type = value.result_type
        if type.is_struct or type.is_array:
            count = type.member_count if type.is_struct else builder.types.length_of(type) or 0
            for at in reversed(range(min(count, _MOST_PARTS + 1))):
                part = f".{type.member_name(at) or at}" if type.is_struct else f"[{at}]"
                pending.append((label + part, builder.composite_extract(value, at)))
            continue
        try:
            selection.probes.log(builder, value, label=label, kind="watch")
            logged += 1
        except OperandError:
            selection.probes.note(sighting.where, f"{label} is not watched: a {type.spelling} cannot be recorded")
    if pending:
        selection.probes.note(sighting.where, f"only the first {_MOST_PARTS} parts of {sighting.label} are watched")
