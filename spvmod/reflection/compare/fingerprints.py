"""What a module declares to its host and to its neighbouring stages, as a fingerprint and as a readable difference.

Both are made from one outline of the declarations. The outline leaves out all that follows from the code: which things
are used and how, built-ins, capabilities, shared memory and ids. So an edit to a function's body changes neither.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spvmod.enums import StorageClass
from spvmod.module import Module
from spvmod.reflection.extract.reflector import reflection_of
from spvmod.reflection.model.layouts import Member
from spvmod.reflection.model.resources import Binding
from spvmod.reflection.model.result import Reflection
from spvmod.reflection.model.stages import InterfaceVariable, Stage, declared_blocks
from spvmod.reflection.model.vocabulary import joined, view_of, with_dims
from spvmod.text import plain


class _Entry(NamedTuple):
    """One declaration in an outline. Two modules' entries are compared where their keys are equal."""

    key: str
    description: str
    parts: "Sequence[_Entry]" = ()


def interface_fingerprint(module: Module | Reflection, *, names: bool = True) -> str:
    """32 hexadecimal digits that change when the module's interface does, but not when only its code does.

    With `names=False`, it is also the same for a module whose variables and members were renamed or stripped.
    """
    return hashlib.sha256(json.dumps(_Outliner(reflection_of(module), names).outline()).encode()).hexdigest()[:32]


def interface_changes(old: Module | Reflection, new: Module | Reflection, *, names: bool = True) -> tuple[str, ...]:
    """A line for each difference between two interfaces. There is none exactly when their fingerprints are equal."""
    before, after = (_Outliner(reflection_of(item), names).outline() for item in (old, new))
    return tuple(map(plain, _changes("", before, after)))


def _changes(owner: str, before: Sequence[_Entry], after: Sequence[_Entry]) -> Iterator[str]:
    olds, news = ({entry.key: entry for entry in entries} for entries in (before, after))
    for key in {**olds, **news}:
        if key not in news:
            yield f"removed {owner}{key}: {olds[key].description}"
        elif key not in olds:
            yield f"added {owner}{key}: {news[key].description}"
        else:
            if olds[key].description != news[key].description:
                yield f"changed {owner}{key}: {olds[key].description} -> {news[key].description}"
            yield from _changes(f"{owner}{key}, ", olds[key].parts, news[key].parts)


def _in_order(entries: Iterable[_Entry]) -> list[_Entry]:
    """Sorted, so that the order of declaration does not count. Different entries with one key get a number each."""
    counts: dict[str, int] = {}
    found: list[_Entry] = []
    previous = None
    for entry in sorted(entries):
        if entry != previous:
            count = counts[entry.key] = counts.get(entry.key, 0) + 1
            found.append(entry if count == 1 else entry._replace(key=f"{entry.key} ({count})"))
        previous = entry
    return found


def _qualifiers(qualifiers: Sequence[str]) -> list[str]:
    """Those that concern a host or another stage. Compilers add the others according to the code."""
    return [item for item in qualifiers if item not in ("aliased", "relaxed_precision", "restrict", "volatile")]


class _Outliner:
    def __init__(self, reflection: Reflection, names: bool) -> None:
        self._reflection, self._has_names = reflection, names
        self._pointees = {item.name: item for item in reflection.pointees}
        # The structs that declared pointers lead to, in the order met. Those that only the code casts to are left out.
        self._reached: dict[str, int] = {}

    def outline(self) -> list[_Entry]:
        reflection = self._reflection
        entries = [self._binding(item) for item in reflection.bindings]
        for block in reflection.push_constants:
            description = joined(self._name(block.name), f"{block.size} bytes from byte {block.offset}")
            entries.append(_Entry("push constants", description, self._members(block.members)))
        for constant in reflection.spec_constants:
            description = joined(self._name(constant.name), constant.type, f"default {constant.default}")
            entries.append(_Entry(f"specialization constant {constant.spec_id}", description))
        entries += map(self._stage, sorted(reflection.entry_points, key=lambda stage: (stage.stage, stage.name)))
        done = 0
        while pending := list(self._reached)[done:]:  # their members may point to further structs
            for name in pending:
                layout = self._pointees[name]
                entries.append(
                    _Entry(f"pointee {self._pointee(name)}", f"{layout.size} bytes", self._members(layout.members))
                )
            done += len(pending)
        return _in_order(entries)

    def _name(self, name: str | None) -> str:
        return (name or "") if self._has_names else ""

    def _pointee(self, name: str) -> str:
        """A name for the struct that owes nothing to its id, which reflection uses to tell equal names apart."""
        number = self._reached.setdefault(name, len(self._reached) + 1)
        return self._name(self._pointees[name].declaration.name) or f"struct {number}"

    def _binding(self, binding: Binding) -> _Entry:
        image = binding.image
        description = joined(
            self._name(binding.name),
            with_dims(binding.type or "unknown", binding.dims),
            image and view_of(image),
            image and (image.format or image.sampled_type),
            binding.input_attachment_index is not None and f"attachment {binding.input_attachment_index}",
            binding.layout and f"{binding.size} bytes",
            *_qualifiers(binding.qualifiers),
        )
        return _Entry(f"set {binding.set} binding {binding.binding}", description, self._members(binding.members))

    def _members(self, members: Sequence[Member]) -> list[_Entry]:
        entries = []
        for member in sorted(members, key=lambda member: member.offset or 0):
            type = "struct" if member.members is not None else member.type_name
            if member.pointer_to in self._pointees:
                type = f"pointer to {self._pointee(member.pointer_to or '')}"
            description = joined(
                f"{with_dims(type, member.dims)} at byte {member.offset}",
                member.dims and "stride " + "/".join(map(str, member.array_strides)),
                member.columns and f"{'row' if member.row_major else 'column'} stride {member.matrix_stride}",
            )
            key = f"member {self._name(member.name) or f'at byte {member.offset}'}"
            entries.append(_Entry(key, description, self._members(member.members or ())))
        return _in_order(entries)

    def _stage(self, stage: Stage) -> _Entry:
        description = joined(
            stage.stage,
            stage.local_size and "local size " + " x ".join(map(str, stage.local_size)),
            set(stage.local_size_spec_ids or ()) - {None} and f"by SpecIds {stage.local_size_spec_ids}",
            stage.output_vertices and f"{stage.output_vertices} vertices",
            stage.output_primitives and f"{stage.output_primitives} primitives",
            stage.output_topology,
        )
        parts = [*self._variables("input", stage.inputs), *self._variables("output", stage.outputs)]
        for payload in stage.payloads:
            key = payload.kind.replace("_", " ") + ("" if payload.location is None else f" {payload.location}")
            parts.append(_Entry(key, joined(self._name(payload.name), f"{payload.size} bytes")))
        for record in declared_blocks(stage, StorageClass.ShaderRecordBufferKHR):
            parts.append(_Entry("shader record", f"{record.layout.size} bytes", self._members(record.members)))
        return _Entry(f"{stage.stage} entry point {stage.name}", description, _in_order(parts))

    def _variables(self, kind: str, variables: Sequence[InterfaceVariable]) -> list[_Entry]:
        entries = []
        for item in variables:
            if item.location is None:
                continue
            place = joined(
                f"{kind} at location {item.location}",
                item.component and f"component {item.component}",
                item.blend_index and f"index {item.blend_index}",
            )
            description = joined(
                self._name(item.name),
                with_dims("struct" if item.members is not None else item.type_name, item.dims),
                item.patch and "per patch",
                item.per_primitive and "per primitive",
                *_qualifiers(item.qualifiers),
            )
            entries.append(_Entry(place, description, _in_order(self._variables("member", item.members or ()))))
        return entries
