"""The arguments of an OpenCL kernel by name. clspv gives its variables no names, but its reflection places each."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import attrs
import numpy

from spvmod.errors import UsageError
from spvmod.reflection import Binding, Member, Reflection, Stage
from spvmod.runtime.inputs.member_values import member_keys
from spvmod.runtime.process.protocol import BindingKey


@attrs.frozen
class Value:
    slot: BindingKey | None
    """Of the buffer that holds it; None for the push constants."""
    path: list[str]
    """The keys of the members that lead to it."""
    member: Member
    type_name: str | None
    """As in the kernel's source, where clspv was asked to keep it."""


class KernelArguments:
    """It knows no names for a module that clspv did not compile."""

    def __init__(self, reflection: Reflection, stage: Stage) -> None:
        self.bindings: dict[BindingKey, str] = {}
        """The names of the buffers, images and samplers."""
        self.spec_ids: dict[str, int] = {}
        self.values: dict[str, Value] = {}
        """The arguments that are passed by value, and the push constants that clspv adds."""
        self.unused: set[str] = set()
        """The arguments that have no place in the module, since the kernel ignores them."""
        self.has_signless_integers = reflection.clspv is not None
        """clspv declares every integer as unsigned."""
        clspv = reflection.clspv
        if clspv is None:
            return
        self.spec_ids = {item.name: item.spec_id for item in clspv.spec_constants}
        blocks = {(item.set, item.binding): item.members for item in stage.bindings}
        pushed = stage.push_constant.members if stage.push_constant else ()
        for constant in clspv.push_constants:
            self._add_value(constant.name, None, pushed, constant.offset, constant.size, None)
        for argument in (item for kernel in clspv.kernels if kernel.name == stage.name for item in kernel.arguments):
            name = argument.name or f"argument{argument.ordinal}"
            slot = None if argument.set is None or argument.binding is None else (argument.set, argument.binding)
            if argument.spec_id is not None:
                self.spec_ids[name] = argument.spec_id
            elif argument.offset is not None and argument.size is not None:
                block = pushed if slot is None else blocks.get(slot, ())
                self._add_value(name, slot, block, argument.offset, argument.size, argument.type_name)
            elif all(slot != (item.set, item.binding) for item in reflection.bindings):
                self.unused.add(name)
            elif slot is not None:
                self.bindings[slot] = name
        # clspv can pack the arguments into an array of words, where a wide or narrow one has no member of its own. Such
        # a block has to be given whole.
        paths = sorted((str(item.slot), *item.path) for item in self.values.values())
        packed = {first[0] for first, second in pairwise(paths) if second[: len(first)] == first}
        self.values = {name: item for name, item in self.values.items() if str(item.slot) not in packed}

    def _add_value(
        self,
        name: str,
        slot: BindingKey | None,
        block: tuple[Member, ...],
        offset: int,
        size: int,
        type_name: str | None,
    ) -> None:
        """Follow the structs that hold those bytes, down to the last member that holds them all."""
        path: list[str] = []
        found, parts = None, block
        while parts and (found is None or not found.dims):
            keyed = zip(member_keys(parts), parts, strict=True)
            holders = [(key, item) for key, item in keyed if 0 <= offset - (item.offset or 0) < (item.size or 0)]
            if not holders or _is_spread(parts, offset, size):
                break
            key, found = holders[0]
            path.append(key)
            offset, parts = offset - (found.offset or 0), found.members or ()
        if found is not None:
            self.values[name] = Value(slot, path, found, type_name)
        elif not block:
            self.unused.add(name)

    def named(self, binding: Binding) -> Binding:
        name = None if binding.name else self.bindings.get((binding.set, binding.binding))
        return attrs.evolve(binding, name=name) if name else binding

    def translate(self, buffers: Mapping[Any, Any], push: Mapping[Any, Any]) -> tuple[dict[Any, Any], dict[Any, Any]]:
        """Move each value that is given by its argument's name, in either dictionary, to the block that holds it."""
        known = {*self.values, *self.unused}
        buffers_left = {key: value for key, value in buffers.items() if key not in known}
        push_left = {key: value for key, value in push.items() if key not in known}
        blocks: dict[BindingKey | None, dict[Any, Any]] = {}
        for name, value in (*buffers.items(), *push.items()):
            if name in self.values:
                slot, path = self.values[name].slot, self.values[name].path
                holder = blocks.setdefault(slot, {})
                for key in path[:-1]:
                    holder = holder.setdefault(key, {})
                holder[path[-1]] = _as_stored(value, self.values[name])
        pushed = blocks.pop(None, {})
        if blocks.keys() & buffers_left.keys() or pushed.keys() & set(map(str, push_left)):
            raise UsageError("give a kernel's values either by their arguments' names or as a whole block, not both")
        return buffers_left | blocks, push_left | pushed

    def missing(self, buffers: Mapping[Any, Any], push: Mapping[Any, Any]) -> dict[str, Member]:
        """The values that the kernel uses and was not given, by name or within their block."""
        whole = {*buffers, *map(str, push)}
        return {
            name: item.member
            for name, item in self.values.items()
            if item.member.used and name not in whole and (item.slot or item.path[0]) not in whole
        }


def _as_stored(value: Any, argument: Value) -> Any:
    """A float that clspv has packed among the words is declared as a uint32."""
    is_packed = argument.member.type_name == "uint32" and argument.type_name == "float"
    return numpy.float32(value).view("uint32") if is_packed and isinstance(value, int | float | numpy.number) else value


def _is_spread(parts: tuple[Member, ...], offset: int, size: int) -> bool:
    """Whether the bytes take in several members, so that the value is the struct itself."""
    return sum(offset <= (item.offset or 0) < offset + size for item in parts) > 1
