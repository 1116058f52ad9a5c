"""Whether one module can stand in for another, in pipelines that were laid out for the other."""

from collections.abc import Iterable, Iterator, Mapping

from spvmod.errors import UsageError
from spvmod.module import Module
from spvmod.reflection import InterfaceVariable, Stage, pipeline_layout, reflect
from spvmod.text import plain

Layout = Mapping[tuple[int, int], tuple[str | None, int | None]]
"""By set and binding: the type of the descriptors, and their number if it is bounded."""
# The types of variable that a descriptor of each type serves, beside its own.
_SERVES = {"combined_image_sampler": ("sampled_image", "sampler"), "inline_uniform_block": ("uniform_buffer",)}


def fit(
    replacement: Module,
    original: Module,
    entry_point: str | None = None,
    *,
    layout: Layout | None = None,
    push_end: int | None = None,
) -> None:
    """Raise UsageError, with every reason, unless the replacement can run wherever the original does.

    With `entry_point`, only that one has to be replaced. A stage's only entry point is renamed if its name differs.
    Without the pipeline's real `layout` and the end of its push constants, it may use only what the original uses.
    """
    reasons = []
    for old in reflect(original, entry_point=entry_point).entry_points:
        alike = [item for item in replacement.entry_points if item.stage == old.stage]
        if len(alike) == 1 and sum(item.stage == old.stage for item in original.entry_points) == 1:
            alike[0].set_operand("name", old.name)
        if all(item.name != old.name for item in alike):
            reasons.append(f"it has no {old.stage} entry point called {old.name!r}")
        else:
            new = reflect(replacement).entry_point(old.name, old.stage)
            reasons += [*_binding_misfits(new, old, layout), *_interface_misfits(new, old, push_end)]
    if reasons:
        raise UsageError(f"the replacement does not fit the layout: {plain('; '.join(dict.fromkeys(reasons)))}")


def _binding_misfits(new: Stage, old: Stage, layout: Layout | None) -> Iterator[str]:
    owner = "the original" if layout is None else "the pipeline"
    if layout is None:
        layout = {(item.set, item.binding): (item.type, item.count) for item in pipeline_layout(old).bindings}
    images = {(item.set, item.binding): (item.image.dim, item.image.arrayed) for item in old.bindings if item.image}
    for binding in new.bindings:
        slot = binding.set, binding.binding
        title, (type, count) = f"{binding.name or 'the variable'} at {slot[0]}.{slot[1]}", layout.get(slot, ("", 0))
        type = type and type.removesuffix("_dynamic")
        if slot not in layout:
            yield f"it uses {title}, and {owner} has nothing there"
        elif type not in (None, "mutable") and binding.type not in (type, *_SERVES.get(type or "", ())):
            yield f"{title} is a {binding.type}, and {owner} has a {type}"
        elif count and (binding.count or 0) > count:
            yield f"{title} has {binding.count} descriptors, and {owner} has {count}"
        elif binding.image and images.get(slot) not in (None, (binding.image.dim, binding.image.arrayed)):
            yield f"{title} is another kind of image than the original's"


def _interface_misfits(new: Stage, old: Stage, push_end: int | None) -> Iterator[str]:
    wanted, given = _push_range(new), _push_range(old)
    given = given if push_end is None else range(max(push_end, given.stop))
    if wanted and (wanted.start < given.start or wanted.stop > given.stop):
        had = f"those from {given.start} to {given.stop}" if given else "none"
        yield f"its push constants are the bytes from {wanted.start} to {wanted.stop}, and there are {had}"
    for location, format in sorted(_locations(new.inputs) - _locations(old.inputs)):
        yield f"it reads {format} at input location {location}, and the original does not"
    for location, format in sorted(_locations(old.outputs) - _locations(new.outputs)):
        yield f"the original writes {format} at output location {location}, and it does not"


def _push_range(stage: Stage) -> range:
    block = stage.push_constant
    return range(block.offset or 0, (block.offset or 0) + (block.size or 0)) if block else range(0)


def _locations(variables: Iterable[InterfaceVariable]) -> set[tuple[int, str]]:
    found, pending = set(), list(variables)
    while pending:
        item = pending.pop()
        pending += item.members or ()
        if item.location is not None and item.format:
            found |= {(item.location + at, item.format) for at in range(item.locations or 1)}
    return found
