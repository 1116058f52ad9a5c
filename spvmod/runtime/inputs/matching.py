"""Matching the caller's buffers, images and push constants to what the stages of a pipeline take."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import attrs
import numpy

from spvmod.command import Command
from spvmod.errors import UsageError
from spvmod.pipeline import Note
from spvmod.reflection import Binding, InlineBlock, Member
from spvmod.reflection.model.vocabulary import STAGE_FLAGS
from spvmod.runtime.execute.programs import Program
from spvmod.runtime.inputs import images
from spvmod.runtime.inputs.block_dtypes import Array, is_short
from spvmod.runtime.inputs.member_values import Pattern, member_keys, member_names
from spvmod.runtime.inputs.missing import MissingInputError
from spvmod.runtime.inputs.packing import Packer
from spvmod.runtime.inputs.resources import (
    BoundImage,
    Buffer,
    Descriptor,
    LayoutBinding,
    bind_image,
    bind_texel_buffer,
    described,
    triangles_from,
)
from spvmod.runtime.inputs.unwritten import unwritten_elements
from spvmod.runtime.process.protocol import BindingKey
from spvmod.runtime.resident import DeviceBuffer
from spvmod.text import listing, plain

BUFFER_TYPES = ("storage_buffer", "uniform_buffer")
# The types that are given in `buffers`. All others are given in `images`.
_IN_BUFFERS = (*BUFFER_TYPES, "acceleration_structure")


def _title(binding: Binding) -> str:
    return plain(binding.name) if binding.name else f"binding ({binding.set}, {binding.binding})"


def find_binding(bindings: list[Binding], key: Any) -> Binding:
    """By (set, binding), or by the name of the variable, of the block, or of a nameless block's only member."""
    found = [item for item in bindings if key in (item.name, (item.set, item.binding))]
    found = found or [item for item in bindings if item.layout and item.layout.name == key]
    found = found or [
        item for item in bindings if not item.variable.name and [member.name for member in item.members] == [key]
    ]
    if len({(item.set, item.binding) for item in found}) != 1:
        problem = f"more than one binding is {key!r}, so give (set, binding)" if found else f"no binding is {key!r}"
        raise UsageError(f"{problem}; there are: {listing(map(described, found or bindings))}")
    return found[0]


def _slot_of(binding: Binding) -> BindingKey:
    return binding.set, binding.binding


def _absent_members(blocks: list[InlineBlock], push: Mapping[Any, Any]) -> dict[str, Member]:
    members = [pair for block in blocks for pair in zip(member_keys(block.members), block.members, strict=True)]
    given = set(map(str, push))
    if given - {key for key, _ in members}:  # with a misspelt name, the error that lists the right ones helps more
        return {}
    return {key: item for key, item in members if item.used and key not in given}


def used_bindings(program: Program) -> dict[BindingKey, LayoutBinding]:
    """Those that the stages use, without the runtime's own, and with no descriptors yet."""
    bindings: dict[BindingKey, LayoutBinding] = {}
    for stage in (item.stage for item in program.stages):
        if stage.resource_heap_accesses or stage.sampler_heap_accesses:
            raise UsageError("the shader uses a descriptor heap, and only descriptor sets can be bound")
        compared = {part for pair in stage.sampler_pairs if pair.comparison for part in (pair.image, pair.sampler)}
        for binding in filter(_is_the_programs, stage.bindings):
            if (slot := _slot_of(binding)) not in program.reserved:
                entry = bindings.setdefault(slot, LayoutBinding())
                entry.variables.append(program.arguments.named(binding))
                entry.stages |= STAGE_FLAGS[stage.stage]
                entry.compares |= binding.variable in compared
    return bindings


class Inputs:
    """Everything that a run binds. The buffers are packed, but for the addresses in their pointers."""

    command: Command | None = None

    def __init__(
        self, program: Program, buffers: Mapping[Any, Any], images: Mapping[Any, Any], push: Mapping[Any, Any]
    ) -> None:
        self._packer = Packer(
            (layout for item in program.stages for layout in item.reflection.pointees),
            has_signless_integers=program.arguments.has_signless_integers,
        )
        self.buffers, self.bindings = self._packer.buffers, used_bindings(program)
        members = program.manifest.members if program.manifest else ()
        self._guarded = {item.slot for member in members for item in member.bound_sizes}
        self._results: dict[Any, Descriptor | list[Descriptor]] = {}
        self._given: dict[BindingKey, Any] = {}
        self._declared = declared = self._nameable(program)
        self._undefined: dict[Any, Descriptor | list[Descriptor]] = {}
        """What `mark_undefined` was given, by those keys."""
        absent_arguments = program.arguments.missing(buffers, push)
        buffers, push = program.arguments.translate(buffers, push)
        if not absent_arguments:  # otherwise the blocks that hold them are incomplete
            self._results = {key: self._bind(declared, key, value, "buffers") for key, value in buffers.items()}
        self._images = {key: self._bind(declared, key, value, "images") for key, value in images.items()}
        for slot, entry in self.bindings.items():
            if slot not in self._given and entry.type == "sampler":
                self._bind(declared, slot, Pattern(None), "images")
        blocks = program.push_blocks
        given = {*self._given, *(_slot_of(find_binding(declared, key)) for key in buffers)}
        holders = {value.slot for value in program.arguments.values.values()} if absent_arguments else set()
        self._refuse_missing(given | holders, absent_arguments, _absent_members(blocks, push))
        unused = [block for item in program.stages for block in item.reflection.push_constants] if push else []
        self._push = Buffer("the push constants", bytearray())
        self._is_push_used = bool(blocks)
        self._pushed = self._pack_push(blocks or unused[:1], push)
        self._packer.pack()
        paths = self._packer.pointer_titles(self._push)
        self._pushed = {
            key: holder
            for key, holder in self._pushed.items()
            if any(f"{path}.".startswith((f"{plain(str(key))}.", f"{key}[")) for path in paths)
        }
        if clashes := [key for key in self._pushed if key in self._results]:
            raise UsageError(
                f"{listing(clashes)} names a buffer and a push constant: give the buffer by (set, binding)"
            )

    def _nameable(self, program: Program) -> list[Binding]:
        # Those in use come first, since another entry point may have its own variable on the same binding.
        used = [binding for entry in self.bindings.values() for binding in entry.variables]
        others = [binding for item in program.stages for binding in filter(_is_the_programs, item.reflection.bindings)]
        return used + [program.arguments.named(item) for item in others if _slot_of(item) not in program.reserved]

    def _refuse_missing(
        self, given: Collection[BindingKey | None], arguments: dict[str, Member], pushed: dict[str, Member]
    ) -> None:
        """One error for all that is missing, so that the caller need not find out one run at a time."""
        bindings = [item.variables[0] for slot, item in self.bindings.items() if slot not in given]
        noun, absent = ("argument", arguments) if arguments else ("push constant", pushed)
        if bindings or absent:
            names = [f"the {'buffer' if item.type in _IN_BUFFERS else 'image'} {described(item)}" for item in bindings]
            names += [f"the {noun} {key} ({item.type_name})" for key, item in absent.items()]
            raise MissingInputError(f"no value was given for {listing(names)}, which the shader uses", bindings, absent)

    def _pack_push(self, blocks: list[InlineBlock], push: Mapping[Any, Any]) -> dict[Any, dict[str, Any]]:
        """Each stage sees the same bytes through its own block. Returns, for each key, where to read it back."""
        if push and not blocks:
            raise UsageError(f"the shader has no push constants, and was given {listing(push)}")
        if unknown := [key for key in push if all(str(key) not in member_keys(block.members) for block in blocks)]:
            known = ", ".join(member_names(block.members) for block in blocks)
            raise UsageError(f"there is no member {listing(unknown)} in the push constants; there are: {known}")
        self._push.data = bytearray(max((-(-block.layout.size_for(0) // 4) * 4 for block in blocks), default=0))
        holders: dict[Any, dict[str, Any]] = {}
        for block in blocks:
            keys = member_keys(block.members)
            own = {key: value for key, value in push.items() if str(key) in keys}
            holder = self._packer.add_members(self._push, own, block.layout, is_strict=self._is_push_used)
            holders |= dict.fromkeys(own, holder)
        return holders

    def _bind(self, declared: list[Binding], key: Any, value: Any, argument: str) -> Descriptor | list[Descriptor]:
        binding = find_binding(declared, key)
        slot, title = _slot_of(binding), _title(binding)
        if (earlier := self._given.setdefault(slot, key)) != key:
            raise UsageError(f"{earlier!r} and {key!r} are the same binding, so give only one of them")
        entry = self.bindings.get(slot) or LayoutBinding([binding])
        variables, type = [binding, *entry.variables], entry.type
        if (right := "buffers" if type in _IN_BUFFERS else "images") != argument:
            option = "--buffer" if right == "buffers" else "--image"
            raise UsageError(f"{title} is of type {type}, so give it in `{right}` ({option} on the command line)")
        add = self._adder(entry, type, variables)
        if not any(item.dims for item in variables):
            entry.descriptors = [add(title, value)]
            return entry.descriptors[0]
        count = max(item.count or 1 for item in variables)
        is_fixed = all(item.count for item in variables)
        is_bounded = is_fixed or (type == "sampler" and not any(item.dynamically_indexed for item in variables))
        if isinstance(value, Pattern | images.Sampler) and is_bounded:
            value = [value] * max(count, *(index + 1 for item in variables for index in (0, *item.indices)))
        if not isinstance(value, list | tuple):
            raise UsageError(f"{title} is an array of descriptors, so it takes a list of {argument}")
        if len(value) < count or (is_fixed and len(value) > count):
            wanted = count if is_fixed else f"at least {count}"
            raise UsageError(f"{title} is an array of {wanted} descriptor(s), and was given {len(value)}")
        entry.descriptors = [
            Descriptor(None) if item is None else add(f"{title}[{at}]", item) for at, item in enumerate(value)
        ]
        return entry.descriptors

    def _adder(self, entry: LayoutBinding, type: str, variables: list[Binding]) -> Callable[[str, Any], Descriptor]:
        """The function that makes one element of this binding from its title and the caller's value."""
        traits = next((item.image for item in variables if item.image), None)

        def add_buffer(title: str, value: Any) -> Descriptor:
            layouts = list({item.layout.declaration: item.layout for item in variables if item.layout}.values())
            names = "".join(f"{item.user_type}{item.layout and item.layout.name}" for item in variables)
            is_raw = "byteaddress" in names.lower()
            is_bytes = isinstance(value, numpy.ndarray | DeviceBuffer) and _slot_of(variables[0]) in self._guarded
            if is_bytes and all(is_short(layout, value) for layout in layouts):  # the check finds accesses past its end
                layouts, is_raw = [], True
            buffer = self._packer.add(title, value, layouts, is_strict=type == "uniform_buffer", is_raw=is_raw)
            if not buffer.size:
                raise UsageError(f"{title} is empty, and Vulkan cannot bind an empty buffer")
            return Descriptor(buffer)

        def add_sampler(title: str, value: Any) -> Descriptor:
            if not isinstance(value, images.Sampler | Pattern):
                raise UsageError(f"{title} is a sampler, so it takes a runtime.Sampler")
            sampler = value if isinstance(value, images.Sampler) else None
            return Descriptor(None, sampler=images.sampler_state(sampler, compares=entry.compares, is_integer=False))

        def add_image(title: str, value: Any) -> Descriptor:
            assert traits is not None
            if traits.dim == "buffer":
                image = bind_texel_buffer(title, value, traits, is_written=type == "storage_texel_buffer")
                return Descriptor(image, format=image.texture.format.name)
            wanted = attrs.evolve(traits, depth=entry.compares)
            image = bind_image(title, value, wanted, is_written=type == "storage_image")
            is_integer = image.texture.format.seen_as != "float"
            sampler = images.sampler_state(image.sampler, compares=entry.compares, is_integer=is_integer)
            return Descriptor(
                image, view=images.whole_view(traits), sampler=sampler if type == "combined_image_sampler" else None
            )

        if type == "acceleration_structure":
            return lambda title, value: Descriptor(triangles_from(title, value))
        if type not in (*BUFFER_TYPES, "sampler") and traits is None:
            raise UsageError(f"{_title(variables[0])} is of type {type}, which cannot be bound")
        return add_buffer if type in BUFFER_TYPES else add_sampler if type == "sampler" else add_image

    def add_pointees(self, residents: Iterable[DeviceBuffer]) -> None:
        """Buffers that were not given, and that an address in some buffer may lead to."""
        for resident in residents:
            self._packer.add_resident(repr(resident), resident).is_addressed = True

    def mark_undefined(self, keys: Iterable[Any]) -> tuple[BindingKey, ...]:
        """Returns every binding that holds one of these buffers or images."""
        for key in keys:
            binding = find_binding(self._declared, key)
            types = "storage_buffer", "storage_image", "sampled_image", "combined_image_sampler"
            if binding.type not in types or _slot_of(binding) not in self._given:
                raise UsageError(f"undefined takes storage buffers and images that are given, and {key!r} is not one")
            self._undefined[key] = result = (self._results | self._images)[self._given[_slot_of(binding)]]
            for content in filter(None, _contents(result)):
                content.is_undefined = True
        return tuple(
            slot
            for slot, item in self.bindings.items()
            if any(x and x.is_undefined for x in _contents(item.descriptors))
        )

    @property
    def push(self) -> bytes:
        """From byte 0. Empty unless a stage uses them."""
        return bytes(self._push.data) if self._is_push_used else b""

    def link(self, addresses: Mapping[Buffer, int]) -> Mapping[Buffer, int]:
        self._packer.link(addresses)
        return {buffer: address for buffer, address in addresses.items() if buffer.size == buffer.whole_size}

    def results(self, unwritten: Mapping[Buffer | BoundImage, Array]) -> dict[str, Any]:
        self._packer.unpack()
        notes, masks = list(map(Note, self._packer.notes)), {}
        for key, given in self._undefined.items():
            if all(content in unwritten for content in filter(None, _contents(given))):
                found = [content and unwritten_elements(content, unwritten[content]) for content in _contents(given)]
                masks[key] = found if isinstance(given, list) else found[0]
            else:
                text = f"{key!r} is marked as undefined, and no check follows it; check-uninitialized does that"
                notes.append(Note(text, is_incomplete=True))
        buffers = _values(self._results) | {key: holder[str(key)] for key, holder in self._pushed.items()}
        return {"buffers": buffers, "images": _values(self._images), "unwritten": masks, "notes": notes}


def _contents(given: Descriptor | list[Descriptor]) -> list[Any]:
    return [item.content for item in (given if isinstance(given, list) else [given])]


def _values(results: dict[Any, Descriptor | list[Descriptor]]) -> dict[Any, Any]:
    """Samplers hold nothing, so they are left out."""
    found = {}
    for key, result in results.items():
        if any(contents := _contents(result)):
            values = [content and content.value for content in contents]
            found[key] = values if isinstance(result, list) else values[0]
    return found


def _is_the_programs(binding: Binding) -> bool:
    """A check may view a buffer through a variable of its own, which says nothing about what the buffer holds."""
    return not (binding.name or "").startswith("spvmod.")
