"""The shaders of one pipeline after their passes, and all that follows from them and their specialization values.

None of this depends on the buffers, so an open device keeps it, and a repeated call costs only a look-up.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from spvmod.errors import UsageError
from spvmod.gpu.prepare import prepare
from spvmod.instrument.format.manifest import Manifest
from spvmod.instrument.placement.binding_slots import taken_slots
from spvmod.instrument.placement.record_set import RecordSet
from spvmod.instrument.probes.instrumenter import manifest_of
from spvmod.module import Module, Pass, load
from spvmod.pipeline import Note, is_pure
from spvmod.reflection import InlineBlock, Reflection, Requirement, Stage, check_stages, device_requirements, reflect
from spvmod.runtime.execute import limits, shaders
from spvmod.runtime.execute.recent import Recent
from spvmod.runtime.execute.shaders import Loaded
from spvmod.runtime.graphics.faulty_pixels import add_marking
from spvmod.runtime.graphics.fullscreen_vertex import covering_shader
from spvmod.runtime.inputs.kernel_arguments import KernelArguments
from spvmod.runtime.inputs.spec_constants import SpecValue, conflicting_defaults, specialization
from spvmod.runtime.process.protocol import BindingKey
from spvmod.target import Target
from spvmod.text import plain
from spvmod.toolchain.sources import SourceOptions
from spvmod.types.evaluate import Evaluator
from spvmod.validation import ValidationOptions, default_target

_KEPT_PROGRAMS = 64
_KEPT_VARIANTS = 32


class Source(NamedTuple):
    """One stage, as the caller gave it."""

    stage: str
    shader: shaders.Shader
    entry: str | None
    options: SourceOptions = SourceOptions()
    """For a shader that has to be compiled."""


class DriverCode(NamedTuple):
    binary: bytes
    requirements: tuple[Requirement, ...]


@attrs.define(eq=False)
class Part:
    """One stage, after the passes."""

    stage: str
    module: Module
    entry: str
    reflection: Reflection
    """With the defaults of the specialization constants."""

    @cached_property
    def code(self) -> DriverCode:
        module = load(self.module.to_bytes())
        return DriverCode(shaders.driver_code(module), device_requirements(module))


class Specialized(NamedTuple):
    """One stage, with the values of its specialization constants."""

    part: Part
    values: dict[int, SpecValue]
    evaluator: Evaluator
    reflection: Reflection
    stage: Stage


@attrs.define(eq=False)
class Variant:
    """A program with one set of specialization values."""

    stages: list[Specialized]
    manifest: Manifest | None
    marks_slot: BindingKey | None
    """Where the fragment shader marks its faulty pixels."""
    validation: ValidationOptions | None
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
    def reserved(self) -> list[BindingKey]:
        """The bindings that the runtime fills itself."""
        return [slot for slot in (self.records_slot, self.marks_slot) if slot]


@attrs.define(eq=False)
class Program:
    parts: list[Part]
    manifest: Manifest | None
    marks_slot: BindingKey | None
    validation: ValidationOptions | None
    notes: list[Note]
    is_fragment_alone: bool
    """Whether the vertex shader is the runtime's own, which is made to fit."""
    _variants: Recent[Hashable, Variant] = attrs.Factory(lambda: Recent(_KEPT_VARIANTS))

    def variant(self, spec: Mapping[Any, Any]) -> Variant:
        # By repr, because 1 and 1.0 are equal in Python, and so are the two zeros.
        return self._variants.get(repr(list(spec.items())), lambda: self._specialize(spec))

    def _specialize(self, spec: Mapping[Any, Any]) -> Variant:
        first = self.parts[0]
        names = KernelArguments(first.reflection, first.reflection.entry_point(first.entry, first.stage)).spec_ids
        spec = {names.get(key, key): value for key, value in spec.items()}
        chosen = specialization([part.reflection.spec_constants for part in self.parts], spec)
        stages, notes = [], list(self.notes)
        for part, values in zip(self.parts, chosen, strict=True):
            evaluator = Evaluator({spec_id: item.value for spec_id, item in values.items()})
            reflection = reflect(part.module, spec=evaluator.spec) if values else part.reflection
            stage = reflection.entry_point(part.entry, part.stage)
            limits.check_sizes(part.module, stage, evaluator)
            stages.append(Specialized(part, values, evaluator, reflection, stage))
            notes += map(Note, conflicting_defaults(reflection.spec_constants, values))
        notes += self._mismatches([item.stage for item in stages])
        arguments = KernelArguments(stages[0].reflection, stages[0].stage)
        return Variant(stages, self.manifest, self.marks_slot, self.validation, notes, arguments)

    def _mismatches(self, stages: list[Stage]) -> list[Note]:
        """Raise where the stages do not fit together, since a driver would draw with undefined values."""
        found = check_stages(*stages) if len(stages) > 1 and not self.is_fragment_alone else ()
        if self.validation and (errors := [item.message for item in found if item.severity == "error"]):
            raise UsageError(f"the stages do not fit together: {plain('; '.join(errors))}")
        return [Note(item.message) for item in found]


def _can_be_cached(step: Pass) -> bool:
    try:
        return is_pure(step) and hash(step) is not None
    except TypeError:  # an option holds a list
        return False


class Programs:
    """The programs that a device has run lately."""

    def __init__(self) -> None:
        self._recent: Recent[Hashable, Program] = Recent(_KEPT_PROGRAMS)
        self._loader = shaders.Loader()

    def get(
        self, sources: Sequence[Source], passes: Sequence[Pass], target: Target, validation: ValidationOptions | None
    ) -> Program:
        if wrong := [source.entry for source in sources if not isinstance(source.entry, str | None)]:
            raise UsageError(f"entry takes the name of an entry point, not {wrong[0]!r}")
        loaded = [
            self._loader.load(shader, options._replace(stage=stage, entry_point=entry))
            for stage, shader, entry, options in sources
        ]
        if not all(map(_can_be_cached, passes)):
            return _prepare(sources, loaded, passes, target, validation)
        key: list[Hashable] = [validation, target, *passes]
        for source, (module, stored) in zip(sources, loaded, strict=True):
            manifest = manifest_of(module) or stored
            key.append((source.stage, source.entry, module.to_bytes(), manifest.fingerprint if manifest else None))
        return self._recent.get(tuple(key), lambda: _prepare(sources, loaded, passes, target, validation))


def _shared_manifest(
    sources: Sequence[Source], modules: list[Module], stored: list[Manifest | None]
) -> Manifest | None:
    """The manifest of the one record buffer that all stages use. Several instrumented modules become a set."""
    own = [manifest_of(module) for module in modules]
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


def _for_vulkan(validation: ValidationOptions, module: Module) -> ValidationOptions:
    """A module for OpenCL or OpenGL is usually judged by their rules, but this one is going to a Vulkan driver."""
    if validation.target_env or default_target(module).startswith("vulkan"):
        return validation
    return attrs.evolve(validation, target_env="vulkan1.4")


def _prepare(
    sources: Sequence[Source],
    loaded: Sequence[Loaded],
    passes: Sequence[Pass],
    target: Target,
    validation: ValidationOptions | None,
) -> Program:
    modules, notes = [item.module.copy() for item in loaded], []
    for source, module in zip(sources, modules, strict=True):
        if not passes:
            shaders.find_entry(module, source.stage, source.entry)  # a clearer error than the validator's
        notes += prepare(module, passes, target, validation=validation and _for_vulkan(validation, module))
        notes += map(Note, shaders.remarks(module))
    marks_slot = add_marking(modules[-1], modules) if sources[-1].stage == "fragment" else None
    manifest = _shared_manifest(sources, modules, [item.manifest for item in loaded])
    parts = [
        Part(source.stage, module, str(shaders.find_entry(module, source.stage, source.entry).name), reflect(module))
        for source, module in zip(sources, modules, strict=True)
    ]
    if is_alone := [part.stage for part in parts] == ["fragment"]:
        vertex = load(covering_shader(parts[0].reflection.entry_point(parts[0].entry, "fragment")))
        parts.insert(0, Part("vertex", vertex, "main", reflect(vertex)))
    return Program(parts, manifest, marks_slot, validation, notes, is_alone)
