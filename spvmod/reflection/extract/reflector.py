"""Reflecting a module: its declarations once, then the use that each entry point makes of them."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

import attrs

from spvmod.analysis.local_size import evaluated_local_size
from spvmod.analysis.memory.locations import Geometry
from spvmod.analysis.memory.summaries import Summaries
from spvmod.enums import BuiltIn, Op, StorageClass
from spvmod.errors import LimitError, MalformedModuleError, SpvmodError, UsageError
from spvmod.ir.collector import paused_collector
from spvmod.ir.contents import editor_of
from spvmod.ir.instruction import Instruction
from spvmod.ir.sections import Section
from spvmod.ir.type_kinds import NumberType, PointerType
from spvmod.ir.values import Constant, EntryPoint, Variable
from spvmod.module import Module
from spvmod.reflection.extract import modes
from spvmod.reflection.extract.descriptors import Descriptors, block_of
from spvmod.reflection.extract.interfaces import Interfaces
from spvmod.reflection.extract.shared_memory import shared_memory
from spvmod.reflection.extract.struct_layouts import Layouts
from spvmod.reflection.extract.usage import Usage, Use, combined
from spvmod.reflection.model.layouts import Layout
from spvmod.reflection.model.resources import Binding, InlineBlock, SpecConstant
from spvmod.reflection.model.result import Reflection
from spvmod.reflection.model.stages import InterfaceVariable, Stage, matching
from spvmod.reflection.model.vocabulary import generator_name
from spvmod.types.evaluate import Evaluator, SpecValues
from spvmod.types.layout import ExplicitLayout

T = TypeVar("T")

_BOUND = frozenset(
    {StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.UniformConstant}
    | {StorageClass.AtomicCounter, StorageClass.TileAttachmentQCOM}
)
_INLINE = (StorageClass.PushConstant, StorageClass.ShaderRecordBufferKHR)
_SPECIALIZABLE = frozenset({Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse})
_PREAMBLE = (Op.Capability, Op.Extension, Op.ExtInstImport, Op.ExecutionMode, Op.ExecutionModeId, Op.Source)
_OF_INTEREST = _SPECIALIZABLE | {Op.Variable, Op.UntypedVariableKHR, Op.TypeForwardPointer}


def reflect(
    module: Module, spec: SpecValues | None = None, *, entry_point: str | None = None, stage: str | None = None
) -> Reflection:
    """Describe a module, with the specialization constants that `spec` gives by SpecId and the defaults of the rest.

    `entry_point` and `stage` leave out the other entry points, and what only they use counts as unused.
    A module that is invalid, or newer than the grammar, is described as far as it can be: see `Reflection.problems`.
    """
    if not isinstance(module, Module):
        raise UsageError(f"reflect takes a Module, such as spvmod.load gives, not {type(module).__name__}")
    if spec is not None and not (isinstance(spec, Mapping) and all(isinstance(key, int) for key in spec)):
        raise UsageError(f"spec gives values by SpecId, as in {{4: 5}}, not {spec!r}")
    entries: list[EntryPoint] = module.entry_points
    if entry_point is not None or stage is not None:
        names = [(entry.get_operand("name"), entry.stage) for entry in entries]
        entries = [entries[at] for at in matching(names, entry_point, stage)]
    with paused_collector():
        return _Reflector(module, spec or {}).reflection(entries)


def reflection_of(source: Module | Reflection) -> Reflection:
    return source if isinstance(source, Reflection) else reflect(source)


class _Reflector:
    def __init__(self, module: Module, spec: SpecValues) -> None:
        self.module, self.summaries = module, Summaries(module)
        self.problems: list[str] = []
        self.evaluator = Evaluator(spec)
        self.geometry = Geometry(ExplicitLayout(self.evaluator))
        self.layouts = Layouts(self.geometry, self.problems)
        self.descriptors = Descriptors(self.summaries, self.layouts, self.problems)
        self.interfaces = Interfaces(self.layouts)
        self.spec_constants: list[SpecConstant] = []
        self.inline: list[Variable] = []
        self.forward: list[Instruction] = []
        self.modes: dict[int, list[Instruction]] = {}

    def attempt(self, work: Callable[..., T], *arguments: Any) -> T | None:
        """The result of `work`, or None if the module is faulty there, which is then listed among the problems."""
        try:
            return work(*arguments)
        except (LimitError, UsageError):
            raise
        except SpvmodError as error:
            self.problems.append(str(error))
            return None

    def each(self, work: Callable[..., T | None], items: Iterable[Any], *arguments: Any) -> tuple[T, ...]:
        """`attempt` for every item, keeping the results that are not None."""
        results = [self.attempt(work, item, *arguments) for item in items]
        return tuple([found for found in results if found is not None])

    def reflection(self, entries: list[EntryPoint]) -> Reflection:
        module = self.module
        preamble: dict[int, list[Instruction]] = {opcode: [] for opcode in _PREAMBLE}
        for item in module.instructions(*_PREAMBLE):
            preamble[item.opcode].append(item)
        self.each(self._declare, editor_of(module).run(Section.GLOBALS, Section.GLOBALS, _OF_INTEREST))
        self.descriptors.pair_counters()
        for mode in (*preamble[Op.ExecutionMode], *preamble[Op.ExecutionModeId]):
            self.attempt(lambda mode: self.modes.setdefault(self.summaries.entry_function(mode), []).append(mode), mode)
        for spec_id in sorted(set(self.evaluator.spec) - {constant.spec_id for constant in self.spec_constants}):
            self.problems.append(f"no specialization constant has the SpecId {spec_id}, so its value is ignored")

        usages: list[Usage] = []
        stages = self.each(self._stage, entries, usages)
        if not entries:  # a library, any of whose functions may be called
            usages += self.each(
                lambda function: Usage([function], self.summaries, self.geometry), self.summaries.functions
            )
        used = set[Variable]().union(*(usage.variables for usage in usages))
        gathered: dict[Instruction, list[Use]] = {}
        for usage in usages:
            for variable, use in usage.uses.items():
                gathered.setdefault(variable, []).append(use)
        uses = {variable: combined(parts) for variable, parts in gathered.items()}
        only = stages[0] if len(stages) == len(usages) == 1 else None
        bindings = self.descriptors.bindings(used, uses, only.bindings if only else ())
        push_constants = [
            only.push_constant
            if only and only.push_constant and only.push_constant.variable is variable
            else self.descriptors.block(variable, used, uses)
            for variable in self.inline
            if variable.storage_class == StorageClass.PushConstant
        ]
        pointees = self._pointees(usages)
        language, language_version, file = next(iter(self.each(_source, preamble[Op.Source][:1])), (None, None, None))
        extensions = self.each(lambda item: item.name, preamble[Op.Extension])
        imports = self.each(lambda item: item.name, preamble[Op.ExtInstImport])
        is_clspv = any(name.startswith("NonSemantic.ClspvReflection") for name in imports)
        clspv = self.attempt(_clspv, module) if is_clspv else None
        memory_model = module.memory_model
        self.problems += [problem for summary in self.summaries.values() for problem in summary.problems]
        for usage in usages:
            self.problems += usage.tracer.problems
            usage.tracer.release()
        return Reflection(
            entry_points=stages,
            bindings=tuple(bindings),
            push_constants=tuple(push_constants),
            spec_constants=tuple(sorted(self.spec_constants, key=lambda constant: constant.spec_id)),
            pointees=pointees,
            version=module.version,
            generator=generator_name(module.generator),
            generator_version=module.generator & 0xFFFF,
            source_language=language,
            source_version=language_version,
            source_file=file,
            addressing_model=memory_model.addressing_model.name,
            memory_model=memory_model.memory_model.name,
            capabilities=tuple(sorted({item.capability.name for item in preamble[Op.Capability]})),
            extensions=tuple(sorted(set(extensions))),
            imports=imports,
            clspv=clspv,
            problems=tuple(dict.fromkeys(self.problems)),
        )

    def _declare(self, item: Instruction) -> None:
        if isinstance(item, Variable):
            storage = item.storage_class
            if storage in _INLINE:
                self.layouts.declare(block_of(item))
                self.inline.append(item)
            elif storage in _BOUND and (storage != StorageClass.UniformConstant or item.builtin is None):
                self.descriptors.declare(item)
        elif not isinstance(item, Constant):
            self.forward.append(item.pointer_type)
        elif (spec_id := item.spec_id) is not None:
            if not (type := item.result_type).is_scalar:
                raise MalformedModuleError(f"{item!r} is not a scalar", word_offset=item.word_offset)
            size = (type.format.width + 7) // 8 if isinstance(type, NumberType) else 4
            default = item.value
            value = self.evaluator.value(item) if spec_id in self.evaluator.spec else default
            constant = SpecConstant(item.name or None, spec_id, type.spelling, size, default, value, item)
            self.spec_constants.append(constant)

    def _stage(self, entry: EntryPoint, usages: list[Usage]) -> Stage:
        name, stage = entry.name or "", entry.stage
        function = self.summaries.entry_function(entry)
        usage = Usage([function], self.summaries, self.geometry)
        usages.append(usage)
        used = sorted(usage.variables, key=lambda item: item.id)
        listed = [item for item in self.attempt(lambda: entry.interface) or () if isinstance(item, Variable)]
        by_storage: dict[StorageClass, list[Variable]] = {}
        for variable in dict.fromkeys([*listed, *used]):
            by_storage.setdefault(variable.storage_class, []).append(variable)

        def interface(storage: StorageClass) -> tuple[InterfaceVariable, ...]:
            found = self.each(self.interfaces.variable, by_storage.get(storage, ()), stage, usage.variables)
            return tuple(sorted(found, key=lambda item: (item.location is None, item.location, item.component)))

        def inline(storage: StorageClass) -> InlineBlock | None:
            found = [item for item in by_storage.get(storage, ()) if item in usage.variables and item in self.inline]
            if len(found) > 1:
                self.problems.append(f"{name} uses several {storage.name} blocks; only the first is listed with it")
            return self.descriptors.block(found[0], usage.variables, usage.uses) if found else None

        operands: dict[str, tuple[Any, ...]] = {}
        for mode in self.modes.get(function, ()):
            values = self.attempt(modes.mode_operands, mode, self.evaluator) or ()
            operands[mode.mode.name] = (*operands.get(mode.mode.name, ()), *values)
        size = shared = None
        if stage in modes.WITH_WORKGROUPS:
            size = self.attempt(evaluated_local_size, entry, self.evaluator)
            workgroup = [variable for variable in used if variable.storage_class == StorageClass.Workgroup]
            shared = self.attempt(shared_memory, workgroup, self.geometry.layout)
        byte_ranges = self.descriptors.byte_ranges(usage.uses)
        for variable in used:
            if variable.storage_class in _INLINE and variable in usage.uses:
                byte_ranges += usage.uses[variable].byte_ranges(None, variable.display_name)
        keys = sorted(
            usage.heaps, key=lambda key: (key[0].id, *(part.id if part else 0 for part in key[1][:2]), key[1].path)
        )
        heaps = self.each(lambda key: self.descriptors.heap_access(key[0], key[1], usage), keys)
        payloads = [item for storage, items in by_storage.items() if storage in modes.PAYLOADS for item in items]
        return Stage(
            name=name,
            stage=stage,
            local_size=size or None,
            local_size_spec_ids=modes.local_size_spec_ids(entry) if size else None,
            execution_modes=MappingProxyType(operands),
            output_vertices=next(iter(operands.get("OutputVertices", ())), None),
            output_primitives=next(iter(operands.get("OutputPrimitivesEXT", ())), None),
            output_topology=next((topology for mode, topology in modes.TOPOLOGIES.items() if mode in operands), None),
            shared_memory_size=shared.size if shared else None,
            inputs=interface(StorageClass.Input),
            outputs=interface(StorageClass.Output),
            bindings=tuple(self.descriptors.bindings_among(usage.variables, usage.variables, usage.uses)),
            push_constant=inline(StorageClass.PushConstant),
            shader_record=inline(StorageClass.ShaderRecordBufferKHR),
            payloads=self.each(modes.payload, payloads, self.evaluator),
            sampler_pairs=usage.pairs,
            byte_ranges=tuple(byte_ranges),
            resource_heap_accesses=tuple(item for item in heaps if item.variable.builtin != BuiltIn.SamplerHeapEXT),
            sampler_heap_accesses=tuple(item for item in heaps if item.variable.builtin == BuiltIn.SamplerHeapEXT),
            instruction=entry,
            shared_memory_bound=shared.bound if shared else None,
            listed_only=self._listed_only([item for item in listed if item not in usage.variables]),
        )

    def _listed_only(self, variables: list[Variable]) -> tuple[Binding | InlineBlock, ...]:
        blocks = [self.descriptors.block(item, (), {}) for item in variables if item in self.inline]
        return *self.descriptors.bindings_among(set(variables), (), {}), *blocks

    def _pointees(self, usages: list[Usage]) -> tuple[Layout, ...]:
        layouts, use = self.layouts, combined([usage.device for usage in usages])
        reached = sorted({pointer for usage in usages for pointer in usage.device_types}, key=lambda item: item.id)
        self.each(
            layouts.describe_pointee, [item for item in (*self.forward, *reached) if isinstance(item, PointerType)]
        )
        for struct in sorted((view for view in use.paths if view), key=lambda view: view.id):
            layouts.pointee_name(struct)
        found = []
        for struct in layouts.pointees:  # which grows as their members name further ones
            if self.attempt(layouts.declare, struct):
                found.append(attrs.evolve(layouts.marked(struct, use), name=layouts.pointee_name(struct)))
        return tuple(found)


def _source(source: Instruction) -> tuple[str, int, str | None]:
    file = source.file.string if source.file and source.file.opcode == Op.String else None
    return source.source_language.name, source.version, file


def _clspv(module: Module) -> Any:
    from spvmod.clspv import reflect_clspv  # few modules need it, and it takes long to import

    return reflect_clspv(module)
