"""Answering the layer when the program makes pipelines: which variant each stage is, and the code that it gets."""

import os
import time
from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import attrs

from spvmod.errors import FileError
from spvmod.files import write_files
from spvmod.instrument.format.descriptions import Gap
from spvmod.instrument.report.decoding import Decoder
from spvmod.instrument.report.report import Report, baseline
from spvmod.layer.channel import events, orders
from spvmod.layer.channel.messages import text_of, words_of
from spvmod.layer.commands.memory import MOST_HOST_WORDS, RecordBuffer
from spvmod.layer.rewrite.lookup import MOST_VARIANTS, with_numbers
from spvmod.layer.rewrite.rewriting import Job, Rewritten
from spvmod.layer.rewrite.shaders import Shader
from spvmod.layer.rewrite.workers import SLOW_SECONDS
from spvmod.layer.session import Session
from spvmod.layer.state.descriptors import Descriptors
from spvmod.layer.state.objects import Objects, ObjectType
from spvmod.layer.state.pipelines import Pipeline, PipelineLayout, Variant
from spvmod.reflection.model.vocabulary import STAGE_FLAGS
from spvmod.target import Target

_STAGES = {flag: name for name, flag in STAGE_FLAGS.items()}
_FULL_SUBGROUPS = 2  # VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
# These bring dispatches or draws that the layer does not intercept, whose shaders would find another command's words.
_UNFOLLOWED = (
    "VK_KHR_device_address_commands VK_AMDX_shader_enqueue VK_HUAWEI_cluster_culling_shader VK_QCOM_tile_shading"
)
# Stages that never run together share a position in a command's row. Each ray stage gets one of its own, after these.
_POSITIONS = {"compute": 0, "vertex": 0, "mesh": 0, "fragment": 1, "task": 2, "tessellation_control": 2}
_POSITIONS |= {"tessellation_evaluation": 3, "geometry": 4}


@attrs.define
class _Wanted:
    """One stage of a call that makes pipelines."""

    event: events.Stage
    shader: Shader | None
    layout: PipelineLayout
    specialization: Mapping[int, bytes]
    knows_command: bool = True

    @property
    def knows_descriptors(self) -> bool:
        return self.knows_command and all(item.is_followed for item in self.layout.sets if item)


class Compiler:
    """For one device."""

    def __init__(
        self,
        session: Session,
        objects: Objects,
        descriptors: Descriptors,
        made: events.DeviceMade,
        records: RecordBuffer,
        target: Target,
    ) -> None:
        self._session, self._objects, self._descriptors = session, objects, descriptors
        self._push_offset, self._records, self._target = made.push_offset, records, target
        self._obstacle = text_of(made.data).rpartition("\n")[2]
        self._modules: dict[int, Shader] = objects.by_type[ObjectType.SHADER_MODULE]
        self._layouts: dict[int, PipelineLayout] = objects.by_type[ObjectType.PIPELINE_LAYOUT]
        self._unfollowed = [name for name in _UNFOLLOWED.split() if target.has(name)]
        if self._unfollowed:
            text = (
                f"the layer does not know the commands of {self._unfollowed[0]}, so it cannot tell any shader's command"
            )
            session.add(Report(gaps=[Gap(text, "limit")]))
        self.variants: dict[int, Variant] = {}
        self._by_key: dict[Hashable, Variant] = {}
        self._ray_stages = 0
        self._libraries: list[Pipeline] = []
        self._with_driver: dict[int, float] = {}
        """Since when the driver has been compiling each variant."""

    def _layout(self, event: events.PipelineLayoutMade) -> PipelineLayout:
        return PipelineLayout(
            [self._descriptors.layouts.get(handle) for handle in words_of(event.data)], event.push_end
        )

    def on_pipeline_layout_made(self, event: events.PipelineLayoutMade) -> None:
        self._layouts[event.layout] = self._layout(event)

    def on_module_made(self, event: events.ModuleMade) -> None:
        self._modules[event.module] = self._session.shaders.of(event.data)

    def on_named(self, event: events.Named) -> None:
        found, name = self._objects.by_type.get(event.type, {}).get(event.object), text_of(event.data)
        for shader in [variant.shader for variant in found.variants] if isinstance(found, Pipeline) else [found]:
            if name and isinstance(shader, Shader):
                shader.names[name] = None

    def codes(self, described: Iterable[Any]) -> list[orders.Code]:
        """The reply to the events that follow a `Compiling`. The passes run while the session's lock is free."""
        with self._session.lock:
            stages = self._read_stages(described)
            self._decide_pushing(stages)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            results = list(threads.map(self._rewritten, stages))
        with self._session.lock:
            pairs = zip(stages, results, strict=True)
            variants = [self.variants.get(x.event.variant) or self._variant(x, result) for x, result in pairs]
            self._with_driver |= {variant.number: time.monotonic() for variant in variants if variant.code}
        codes = (b"" if x.event.variant else variant.code for x, variant in zip(stages, variants, strict=True))
        return [orders.Code(variant.number, code) for variant, code in zip(variants, codes, strict=True)]

    def _read_stages(self, described: Iterable[Any]) -> list[_Wanted]:
        stages, constants, held, layout = [], dict[int, bytes](), None, PipelineLayout([], 0)
        for event in described:
            match event:
                case events.ModuleMade():
                    held = self._session.shaders.of(event.data)
                case events.Named() if held and event.data:
                    held.names[text_of(event.data)] = None
                case events.Constant():
                    constants[event.id] = event.data
                case events.PipelineLayoutMade():
                    layout = self._layout(event)
                case events.Stage():
                    shader, used = held or self._modules.get(event.module), self._layouts.get(event.layout, layout)
                    shader = shader and self._session.replacements(shader, text_of(event.data), used)
                    stages.append(_Wanted(event, shader, used, constants))
                    constants, held = {}, None
                    if shader:
                        shader.is_in_pipeline = True
        return stages

    def _decide_pushing(self, stages: list[_Wanted]) -> None:
        """The layer's two words are pushed unless some stage of the pipeline may read those bytes itself."""
        crowded = set()
        for stage in stages:
            reflection = stage.layout.push_end > self._push_offset and stage.shader and stage.shader.reflection
            ends = [(x.offset or 0) + (x.size or 0) for x in reflection.push_constants] if reflection else []
            is_known_to_fit = reflection and stage.event.is_whole and max(ends, default=0) <= self._push_offset
            if stage.event.uses_heaps or (stage.layout.push_end > self._push_offset and not is_known_to_fit):
                crowded.add(stage.event.pipeline)
        for stage in stages:
            stage.knows_command = stage.event.pipeline not in crowded and not self._unfollowed

    def _rewritten(self, stage: _Wanted) -> Rewritten | None:
        if stage.shader is None:
            return None
        target, is_known = self._target, stage.knows_descriptors
        target = attrs.evolve(
            target,
            gives_sizes=is_known,
            gives_shadows=target.gives_shadows and is_known,
            follows_memory=target.follows_memory and is_known,
            follows_commands=target.follows_commands and is_known,
            specialization=stage.specialization,
            uses_descriptor_heaps=bool(stage.event.uses_heaps),
        )
        code = stage.shader.code
        return self._session.shaders.rewritten(
            stage.shader, Job(code, target, self._push_offset if stage.knows_command else None)
        )

    def _variant(self, stage: _Wanted, result: Rewritten | None) -> Variant:
        name, entry_point = _STAGES.get(stage.event.stage, "other"), text_of(stage.event.data)
        lacking = result and self._lacking_binding(stage, result)
        subgroups = stage.event.subgroup_size or None, bool(stage.event.flags & _FULL_SUBGROUPS)
        key = (
            stage.shader,
            id(result),
            name,
            entry_point,
            subgroups,
            tuple(stage.specialization.items()),
            stage.knows_command,
            lacking,
        )
        variant = self._by_key.get(key)
        if variant is None:
            self._ray_stages += name not in _POSITIONS
            position = _POSITIONS.get(name, max(_POSITIONS.values()) + self._ray_stages)
            variant = Variant(
                len(self.variants) + 1, stage.shader, name, entry_point, stage.specialization, position, *subgroups
            )
            variant.knows_command, variant.knows_descriptors = stage.knows_command, stage.knows_descriptors
            self.variants[variant.number] = self._by_key[key] = variant
            if stage.shader and result:
                self._give_code(variant, stage.shader, result, lacking or self._why_not(variant, result))
        for number, layout in enumerate(stage.layout.sets if not variant.knows_descriptors else ()):
            for binding, item in layout.bindings.items() if layout else ():
                variant.layout_counts[number, binding] = max(
                    item.count, variant.layout_counts.get((number, binding), 0)
                )
        return variant

    def _lacking_binding(self, stage: _Wanted, result: Rewritten) -> str | None:
        """A driver may crash on a binding that the pipeline's layout lacks."""
        sets = dict(enumerate(stage.layout.sets))
        for set, binding in () if stage.event.uses_heaps else result.added_bindings:
            if not ((layout := sets.get(set)) and binding in layout.bindings):
                return f"the passes added the binding {set}.{binding}, which its pipeline's layout lacks"
        return None

    def _why_not(self, variant: Variant, result: Rewritten) -> str | None:
        """What keeps the device from running the rewritten code."""
        if result.placeable is None or not result.placeable.constants:
            return None
        needs, device = result.placeable.needs, self._target.device
        if not self._records.address:
            return f"{device} has no memory for records, since {self._obstacle}"
        if missing := sorted({*needs.features, *needs.properties} - (self._target.features or set())):
            return f"its checks need {', '.join(missing)}, which the layer cannot get from {device}"
        if needs.member.slot_words > self._records.most_slot_words:
            return "its records do not fit; make room with --records-size"
        if len(needs.member.host_words) > MOST_HOST_WORDS or variant.number >= MOST_VARIANTS:
            return "it has more bindings, or the program more pipelines, than the layer can follow"
        return None

    def _give_code(self, variant: Variant, shader: Shader, result: Rewritten, refusal: str | None) -> None:
        shader.is_selected = result.is_selected
        shader.reason = shader.reason or refusal or result.reason
        if refusal or result.placeable is None:
            variant.code = shader.code if shader.replaces else b""
            if result.is_selected:
                self._ran_unchanged(shader, refusal or result.reason)
        else:
            constants, needs = result.placeable.constants, result.placeable.needs
            variant.code = with_numbers(result.code, constants, self._records.address, variant.number, variant.position)
            variant.needs = needs if constants else None
            shader.is_changed, shader.site_count = True, max(shader.site_count, len(needs.member.sites))
            gaps = [
                attrs.evolve(gap, module_name=shader.hash)
                for gap in (*result.gaps, *_limits(variant) * (not self._unfollowed))
            ]
            self._session.add(baseline(Decoder(needs.member, shader.number, shader.hash)))
            self._session.add(Report(gaps=gaps))
        self._dump(shader, variant.code or shader.code)

    def _ran_unchanged(self, shader: Shader, reason: str | None) -> None:
        self._session.add(Report(gaps=[Gap(f"it ran unchanged: {reason}", module_name=shader.hash)]))

    def _dump(self, shader: Shader, after: bytes) -> None:
        if (folder := self._session.options.dump_folder) is not None:
            stem = os.path.join(folder, shader.hash)
            try:
                write_files({f"{stem}.before.spv": shader.code, f"{stem}.after.spv": after})
            except FileError as error:
                self._session.add(Report(gaps=[Gap(str(error))]))

    def on_library(self, event: events.Library) -> None:
        if found := self._objects.by_type[ObjectType.PIPELINE].get(event.pipeline):
            self._libraries.append(found)

    def on_pipeline_made(self, event: events.PipelineMade) -> list[orders.PushWords]:
        variants = [self.variants[number] for number in words_of(event.data) if number]
        for variant in variants:
            self._with_driver.pop(variant.number, None)
        if event.refusal:
            variants = [self._refused(variant, event) for variant in variants]
        libraries, self._libraries = self._libraries, []
        variants += [variant for library in libraries for variant in library.variants]
        if event.pipeline:
            self._objects.by_type[event.type][event.pipeline] = Pipeline(tuple(variants))
        return [orders.PushWords()] if all(variant.knows_command for variant in variants) else []

    def _refused(self, variant: Variant, event: events.PipelineMade) -> Variant:
        if variant.shader and variant.code and event.pipeline:  # the original did work
            variant.shader.reason = f"the driver refused the checked code, with VkResult {event.refusal - (1 << 64)}"
            self._ran_unchanged(variant.shader, variant.shader.reason)
        return attrs.evolve(variant, code=b"", needs=None)

    def poll(self) -> None:
        for number, start in list(self._with_driver.items()):
            if time.monotonic() - start > SLOW_SECONDS and (shader := self.variants[number].shader):
                del self._with_driver[number]
                self._session.say(
                    f"the driver has taken {SLOW_SECONDS} seconds to compile the checked {shader.title}; "
                    f"--skip {shader.hash} leaves it out"
                )


def _limits(variant: Variant) -> list[Gap]:
    if variant.needs is None or variant.knows_descriptors:
        return []
    if variant.knows_command:
        return [Gap("its descriptors lie in descriptor buffers, so its findings name no resource", "limit")]
    text = "its pipeline uses descriptor heaps or all the push constants, so its findings name no command or resource"
    return [Gap(text, "limit")]
