"""The shaders of one pipeline after their passes, with their specialization values.

None of this depends on the buffers, so an open device keeps it, and a repeated call costs only a look-up.
"""

import hashlib
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import attrs
from cachetools import LRUCache

from spvmod.command import CommandShader
from spvmod.errors import SpvmodError, UsageError
from spvmod.gpu.prepare import prepare
from spvmod.gpu.push_constants import PushField, push_fields
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.placement.binding_slots import taken_slots
from spvmod.instrument.placement.record_set import RecordSet
from spvmod.instrument.probes.instrumenter import manifest_of
from spvmod.module import Module, Pass, load
from spvmod.pipeline import Note, is_pure
from spvmod.reflection import InlineBlock, Reflection, Requirement, Stage, check_stages, device_requirements, reflect
from spvmod.runtime.execute import limits, shaders
from spvmod.runtime.execute.shaders import LoadedShader
from spvmod.runtime.graphics.faulty_pixels import add_marking
from spvmod.runtime.graphics.fullscreen_vertex import fullscreen_vertex
from spvmod.runtime.inputs.kernel_arguments import KernelArguments
from spvmod.runtime.inputs.spec_constants import SpecValue, conflicting_defaults, specialization
from spvmod.runtime.process.protocol import BindingKey
from spvmod.target import Target
from spvmod.text import plain
from spvmod.types.evaluate import Evaluator
from spvmod.validation import ValidationOptions, default_target, diagnose

_KEPT_PROGRAMS = 128


@attrs.frozen
class StageSource:
    """One stage, before the passes."""

    stage: str
    shader: LoadedShader
    entry: str | None


@attrs.frozen(kw_only=True)
class ProgramRequest:
    """All that a Program follows from."""

    sources: Sequence[StageSource]
    passes: Sequence[Pass]
    spec: Mapping[Any, Any]
    target: Target
    validation: ValidationOptions | None
    may_be_invalid: bool = False
    """Whether the shaders have run in a program, so that a rule which they break already is no reason to refuse."""
    is_layered: bool = False
    """Whether the runtime's own vertex shader has to send each instance to a layer."""

    def cache_key(self) -> Hashable | None:
        """None if a pass may act differently each time."""
        stages = [(item.stage, item.entry, *item.shader.identity()) for item in self.sources]
        # By repr, because 1 and 1.0 are equal in Python, and so are the two zeros.
        key = (
            *stages,
            *self.passes,
            repr(list(self.spec.items())),
            self.target,
            self.validation,
            self.may_be_invalid,
            self.is_layered,
        )
        try:
            hash(key)
        except TypeError:  # an option of a pass is a list
            return None
        return key if all(map(is_pure, self.passes)) else None


@attrs.frozen(kw_only=True, eq=False)
class PreparedStage:
    """One stage, after the passes. The reflection has the specialization values."""

    module: Module
    summary: CommandShader
    values: dict[int, SpecValue]
    evaluator: Evaluator
    reflection: Reflection
    stage: Stage
    code: bytes
    """What the driver gets."""
    requirements: tuple[Requirement, ...]


@attrs.frozen(kw_only=True, eq=False)
class Program:
    request: ProgramRequest
    stages: list[PreparedStage]
    manifest: Manifest | None
    marks_slot: BindingKey | None
    """Where the fragment shader marks its faulty pixels."""
    notes: list[Note]
    arguments: KernelArguments

    @property
    def records_slot(self) -> BindingKey | None:
        return shaders.records_slot(self.manifest) if self.manifest else None

    @property
    def push_blocks(self) -> list[InlineBlock]:
        """The blocks of push constants that the stages use."""
        return [item.stage.push_constant for item in self.stages if item.stage.push_constant]

    @property
    def log_words(self) -> int:
        return self.manifest.log.capacity if self.manifest and self.manifest.log else 0

    @property
    def uses_pointers(self) -> bool:
        return any("PhysicalStorageBufferAddresses" in item.reflection.capabilities for item in self.stages)

    @cached_property
    def push_fields(self) -> list[PushField]:
        return [field for block in self.push_blocks for field in push_fields(block.members)]

    @property
    def reserved(self) -> list[BindingKey]:
        """The bindings that the runtime fills itself."""
        return [slot for slot in (self.records_slot, self.marks_slot) if slot]


class Programs:
    """The programs that a device has run lately."""

    def __init__(self) -> None:
        self._recent: LRUCache[Hashable, Program] = LRUCache(_KEPT_PROGRAMS)

    def get(self, request: ProgramRequest) -> Program:
        if (key := request.cache_key()) is None:
            return _prepare(request)
        if key not in self._recent:
            self._recent[key] = _prepare(request)
        return self._recent[key]


def _prepare(request: ProgramRequest) -> Program:
    sources, validation = request.sources, request.validation
    modules, notes = [item.shader.module.copy() for item in sources], []
    for source, module, fixed in zip(sources, modules, _fixed_values(request, modules), strict=True):
        if not request.passes:
            shaders.find_entry(module, source.stage, source.entry)  # a clearer error than the validator's
        target = attrs.evolve(request.target, specialization=fixed)
        options = validation and _for_vulkan(validation, module)
        is_invalid = bool(options and request.may_be_invalid and diagnose(module, options))
        notes += prepare(module, request.passes, target, validation=options, carry_on=is_invalid)
        notes += map(Note, shaders.remarks(module))
    marks_slot = add_marking(modules[-1], modules) if sources[-1].stage == "fragment" else None
    manifest = _shared_manifest(sources, modules)
    reflections = list(map(reflect, modules))
    chosen = _chosen_values(sources, modules, reflections, request.spec)
    stages = list(map(_specialized, sources, modules, reflections, chosen))
    notes += [
        Note(text) for item in stages for text in conflicting_defaults(item.reflection.spec_constants, item.values)
    ]
    if [source.stage for source in sources] == ["fragment"]:
        vertex = LoadedShader(fullscreen_vertex(stages[0].stage, is_layered=request.is_layered))
        stages.insert(0, _specialized(StageSource("vertex", vertex, None), vertex.module, reflect(vertex.module), {}))
    elif stages[1:]:
        notes += _mismatches(stages, is_fatal=validation is not None)
    arguments = KernelArguments(stages[0].reflection, stages[0].stage)
    return Program(
        request=request, stages=stages, manifest=manifest, marks_slot=marks_slot, notes=notes, arguments=arguments
    )


def _fixed_values(request: ProgramRequest, modules: list[Module]) -> list[dict[int, bytes] | None]:
    """What the passes may know of each stage's specialization. Nothing, if a value is for a constant that one adds."""
    if not request.spec:
        return [{} for _ in modules]
    with suppress(SpvmodError):
        if request.passes:
            chosen = _chosen_values(request.sources, modules, list(map(reflect, modules)), request.spec)
            return [{spec_id: value.data for spec_id, value in values.items()} for values in chosen]
    return [None for _ in modules]


def _for_vulkan(validation: ValidationOptions, module: Module) -> ValidationOptions:
    """A module for OpenCL or OpenGL is usually judged by their rules, but this one is going to a Vulkan driver."""
    if validation.target_env or default_target(module).startswith("vulkan"):
        return validation
    return attrs.evolve(validation, target_env="vulkan1.4")


def _shared_manifest(sources: Sequence[StageSource], modules: list[Module]) -> Manifest | None:
    """The manifest of the one record buffer that all stages use. Several instrumented modules become a set."""
    own, stored = [manifest_of(module) for module in modules], [source.shader.manifest for source in sources]
    on_file = {item.fingerprint: item for item in stored if item}
    if len(on_file) + any(own) > 1:
        raise UsageError(
            "the stages were instrumented separately, and a draw has one record buffer: give the original shaders "
            "with the passes, or files that were rewritten together as a set"
        )
    if on_file:
        (manifest,) = on_file.values()
        plain = [module for module, item in zip(modules, stored, strict=True) if item is None]
        if any(taken[:2] == shaders.records_slot(manifest) for module in plain for taken in taken_slots(module)):
            raise UsageError("one stage has its record buffer on a binding that another stage uses")
        return manifest
    if len(modules) == 1 or not any(own):
        return own[0]
    records = RecordSet(beside=modules)
    for source, module in zip(sources, modules, strict=True):
        records.add(module, source.stage)
    return records.manifest()


def _entry_of(source: StageSource, module: Module, reflection: Reflection) -> Stage:
    return reflection.entry_point(shaders.find_entry(module, source.stage, source.entry).name, source.stage)


def _chosen_values(
    sources: Sequence[StageSource], modules: list[Module], reflections: list[Reflection], spec: Mapping[Any, Any]
) -> list[dict[int, SpecValue]]:
    """For each stage, by SpecId."""
    names = KernelArguments(reflections[0], _entry_of(sources[0], modules[0], reflections[0])).spec_ids
    by_id = {names.get(key, key): value for key, value in spec.items()}
    return specialization([item.spec_constants for item in reflections], by_id)


def _specialized(
    source: StageSource, module: Module, defaults: Reflection, values: dict[int, SpecValue]
) -> PreparedStage:
    evaluator = Evaluator({spec_id: item.value for spec_id, item in values.items()})
    reflection = reflect(module, spec=evaluator.spec) if values else defaults
    stage = _entry_of(source, module, reflection)
    limits.check_sizes(module, stage, evaluator)
    code = shaders.driver_code(trimmed := load(module.to_bytes()))
    return PreparedStage(
        module=module,
        summary=CommandShader(
            stage=source.stage,
            hash=hashlib.sha256(source.shader.module.to_bytes()).hexdigest()[:16],
            entry_point=str(stage.name),
            specialization={spec_id: value.data for spec_id, value in values.items()},
        ),
        values=values,
        evaluator=evaluator,
        reflection=reflection,
        stage=stage,
        code=code,
        requirements=device_requirements(trimmed),
    )


def _mismatches(stages: list[PreparedStage], *, is_fatal: bool) -> list[Note]:
    """Raise where the stages do not fit together, since a driver would draw with undefined values."""
    found = check_stages(*(item.stage for item in stages))
    if is_fatal and (errors := [item.message for item in found if item.severity == "error"]):
        raise UsageError(f"the stages do not fit together: {plain('; '.join(errors))}")
    return [Note(item.message) for item in found]
