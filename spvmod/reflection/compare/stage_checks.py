"""Checking the stages of one pipeline against each other."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from spvmod.errors import LayoutError
from spvmod.ir.instruction import Type
from spvmod.ir.type_kinds import ArrayType, types_within
from spvmod.module import Module
from spvmod.reflection.compare.pipelines import descriptor_type, needs_of, users_by_slot
from spvmod.reflection.compare.shared_blocks import Needs, block_mismatches
from spvmod.reflection.compare.sides import Side, mismatch
from spvmod.reflection.compare.stage_inputs import input_mismatches
from spvmod.reflection.model.mismatches import Mismatch, title
from spvmod.reflection.model.resources import ImageTraits
from spvmod.reflection.model.result import Reflection
from spvmod.reflection.model.stages import Payload, Stage
from spvmod.reflection.model.vocabulary import view_of

_TESSELLATION = ("tessellation_control", "tessellation_evaluation")
_RAY_TRACING = ("raygen", "intersection", "any_hit", "closest_hit", "miss", "callable")
# The stages that each kind of pipeline can have, in the order in which they run.
_PIPELINES = (("vertex", *_TESSELLATION, "geometry", "fragment"), ("task", "mesh", "fragment"), _RAY_TRACING)
_ORDER = ("task", "mesh", *_PIPELINES[0], *_RAY_TRACING)
# The stages that cannot be in a pipeline without another.
_PARTNERS = {_TESSELLATION[0]: _TESSELLATION[1], _TESSELLATION[1]: _TESSELLATION[0], "task": "mesh"}
# Either tessellation stage may choose from each of these groups of execution modes. If both do, they have to agree.
_TESSELLATION_MODES = (
    ("Triangles", "Quads", "Isolines"),
    ("SpacingEqual", "SpacingFractionalEven", "SpacingFractionalOdd"),
    ("VertexOrderCw", "VertexOrderCcw"),
    ("OutputVertices",),
)
# The kind of payload that a caller declares, by the kind that the stage which it starts receives.
_CALLERS_PAYLOADS = {"incoming_ray_payload": "ray_payload", "incoming_callable_data": "callable_data"}


def check_stages(*parts: Module | Reflection | Stage) -> tuple[Mismatch, ...]:
    """How the entry points of some modules or reflections, or single entry points, fail to fit into one pipeline.

    They may be given in any order. Each stage's inputs are matched with the outputs of the one before it, and all are
    compared in the descriptors and push constants that they share.
    """
    needs = sorted(needs_of(parts), key=lambda item: (*_ORDER, item.stage.stage).index(item.stage.stage))
    stages = [item.stage for item in needs]
    # Where these are not the stages of one pipeline, it is not known which of them feeds which.
    if found := tuple(_wrong_stages(stages)):
        return found
    return (*_neighbours(stages), *_ray_payloads(stages), *_descriptors(needs), *block_mismatches(needs))


def _wrong_stages(stages: Sequence[Stage]) -> Iterator[Mismatch]:
    firsts: dict[str, Stage] = {}
    for stage in stages:
        first = firsts.setdefault(stage.stage, stage)
        if first is not stage and stage.stage not in _RAY_TRACING:
            message = f"a pipeline has one {stage.stage} stage, but there are two: {first.name} and {stage.name}"
            yield mismatch("stages", message, Side(first), Side(stage))
    for one, other in combinations(firsts.values(), 2):
        if not any(one.stage in pipeline and other.stage in pipeline for pipeline in _PIPELINES):
            yield mismatch(
                "stages", f"{title(one)} and {title(other)} cannot be in one pipeline", Side(one), Side(other)
            )
    for stage in firsts.values():
        if (partner := _PARTNERS.get(stage.stage)) and partner not in firsts:
            message = f"{title(stage)} needs a {partner.replace('_', ' ')} stage, and there is none"
            yield mismatch("stages", message, Side(stage))


def _neighbours(stages: Sequence[Stage]) -> Iterator[Mismatch]:
    for producer, consumer in pairwise(stage for stage in stages if stage.stage not in _RAY_TRACING):
        yield from (
            _task_payload(producer, consumer) if producer.stage == "task" else input_mismatches(producer, consumer)
        )
        if (producer.stage, consumer.stage) == _TESSELLATION:
            yield from _tessellation(producer, consumer)


def _tessellation(control: Stage, evaluation: Stage) -> Iterator[Mismatch]:
    def chosen(stage: Stage, group: tuple[str, ...]) -> str:
        modes = stage.execution_modes
        return ", ".join(" ".join(map(str, (name, *modes[name]))) for name in group if name in modes)

    for group in _TESSELLATION_MODES:
        first, second = chosen(control, group), chosen(evaluation, group)
        if first and second and first != second:
            message = f"{title(control)} asks for {first}, but {title(evaluation)} for {second}"
            yield mismatch("tessellation", message, Side(control), Side(evaluation))


def _structure(payload: Payload) -> int:
    """A number that is equal for payloads of the same structure, whatever their names and modules."""
    hashes: dict[Type, int] = {}
    root = payload.variable.data_type or payload.variable.result_type
    for type in types_within(root):
        own = type.module.types.length_of(type) if isinstance(type, ArrayType) else type.is_struct or type.spelling
        hashes[type] = hash((own, *(hashes[part] for part in type.parts))) if not type.is_pointer else 0
    # Compilers differ in whether they wrap a payload of one value in a struct.
    while root.is_struct and len(root.parts) == 1:
        root = root.parts[0]
    return hashes[root]


def _described(payload: Payload) -> str:
    return f"{payload.name or 'a payload'} ({payload.type_name}, {payload.size} bytes)"


def _task_payload(task: Stage, mesh: Stage) -> Iterator[Mismatch]:
    given = next((item for item in task.payloads if item.kind == "task_payload"), None)
    for taken in mesh.payloads:
        if given is None or _structure(given) != _structure(taken):
            other = f"gives the differently built {_described(given)}" if given else "gives no payload"
            message = f"{title(mesh)} takes {_described(taken)}, but {title(task)} {other}"
            yield mismatch(
                "payload", message, Side(task, given.variable if given else None), Side(mesh, taken.variable)
            )


def _ray_payloads(stages: Sequence[Stage]) -> Iterator[Mismatch]:
    """The shader binding table decides which stage a ray starts, so a payload is suspect only if it fits no caller."""
    if not any(stage.stage == "raygen" for stage in stages):  # then the callers are not all here
        return
    for stage in stages:
        for taken in stage.payloads:
            kind = _CALLERS_PAYLOADS.get(taken.kind)
            callers = [(other, item) for other in stages for item in other.payloads if item.kind == kind]
            if callers and _structure(taken) not in [_structure(item) for _, item in callers]:
                given = " and ".join(f"{title(other)} gives {_described(item)}" for other, item in callers)
                message = f"{title(stage)} takes {_described(taken)}, which is built like no caller's: {given}"
                caller, payload = callers[0]
                yield mismatch("payload", message, Side(caller, payload.variable), Side(stage, taken.variable))


def _descriptors(needs: Sequence[Needs]) -> Iterator[Mismatch]:
    for slot, users in users_by_slot(needs).items():
        try:
            descriptor_type(slot, users)
        except LayoutError as error:
            stages = {id(stage): Side(stage, item.variable) for stage, item in users}
            yield mismatch("descriptor", str(error), *stages.values())
            continue
        # One image view has to suit every stage. An array of descriptors may hold views of several kinds.
        images = [
            (Side(stage, item.variable), item.name or "an image", _view(item.image))
            for stage, item in users
            if item.image and item.used and not (item.aliased or item.dims)
        ]
        for (first, name, view), (second, other_name, other_view) in pairwise(images):
            if view != other_view:
                sides = (
                    f"{name} ({view}) in {title(first.stage)} but {other_name} ({other_view}) in {title(second.stage)}"
                )
                yield mismatch("descriptor", f"set {slot[0]}, binding {slot[1]} is {sides}", first, second)


def _view(image: ImageTraits) -> str:
    return f"{view_of(image)} of {image.sampled_type.rstrip('0123456789')}"
