"""Texture feedback: which mip levels of each texture the fragments ask for, and so which need to be resident.

spvmod exec -p examples/tools/texture_feedback.py:TextureFeedback -- ./program
"""

from spvmod import Builder, Command, Instrumenter, MemoryAnalysis, Module, Op, Recorded


class TextureFeedback:
    def __call__(self, module: Module) -> None:
        probes, memory = Instrumenter(module), MemoryAnalysis(module)
        for sample in probes.instructions(Op.ImageSampleImplicitLod):
            for texture in memory.origin_of(sample.sampled_image).variables:
                if texture.slot and texture.resource_type.opcode != Op.TypeSampler:
                    at = Builder.before(sample)
                    level = at.composite_extract(at.image_query_lod(sample.sampled_image, sample.coordinate), 0)
                    label = "levels of {}.{}".format(*texture.slot)
                    probes.accumulate(at, label, at.convert_f_to_u(at.glsl.f_max(level, 0.0)), length=16)

    def on_command(self, command: Command, recorded: Recorded) -> None:
        for texture in command.resources:
            levels = recorded.arrays.get(f"levels of {texture.set}.{texture.binding}")
            if levels is not None and levels.any():
                name = texture.name or f"{texture.set}.{texture.binding}"
                recorded.print(f"command {command.number} needs {name} from level {levels.nonzero()[0][0]} on")
